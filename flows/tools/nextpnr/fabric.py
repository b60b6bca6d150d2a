"""What nextpnr must be told of an FPGA family."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cipherbench.flows.engine.plan import Tool


@dataclass(frozen=True)
class Device:
    name: str
    nextpnr: Tool
    luts: int
    clock_pin: str | None = None  # None where nextpnr works out of context, with no pins
    memory_mb: int = 1500  # what a run is expected to take


@dataclass(frozen=True)
class Cell:
    """One that is added to a mapped netlist, between a net at `source` and a net at `result`."""

    type: str
    source: str
    result: str
    clock: str | None = None
    tied: Mapping[str, str] = field(default_factory=dict)  # inputs at "0" or "1"
    parameters: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ReportedLuts:
    resource: str  # a key of `utilization` in nextpnr's report


@dataclass(frozen=True)
class LutSites:
    """For LUTs that split in two, whose halves the report counts apart."""

    bel: str  # a pattern for a LUT's NEXTPNR_BEL, whose groups are the same for the halves of a site


@dataclass(frozen=True)
class Fabric:
    devices: tuple[Device, ...]  # a design goes on the first that holds it
    arguments: str  # a template
    flip_flop: Cell
    area: ReportedLuts | LutSites
    constraints: tuple[str, ...] = ()  # templates, which become files without their last suffix
    # No hash covers these. If they change, change the mark "large" in measure/staleness.py too.
    arguments_if_large: tuple[str, ...] = ()
    clock_buffers: tuple[Cell, ...] = ()  # from the clock's pin inwards
    untimed_inputs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # pins by type of cell
