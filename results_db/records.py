"""What is stored of one run. A figure that was not measured is None, never 0."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from math import ceil
from typing import Annotated, Final, Literal, NamedTuple

from pydantic import ConfigDict, Field, with_config

Method = Literal["rtl", "hls"]
Status = Literal["passed", "failed", "timed_out", "did_not_fit"]
Operation = Literal["encrypt", "decrypt", "ad"]
Metric = Literal["throughput", "area", "throughput-per-area", "energy"]
Origin = Literal["built-in", "workspace"]
HardBlock = Literal["brams", "dsps"]
# What a run that did not pass says of its design.
FailureKind = Literal[
    "verification",  # it does not build or pass its vectors, whatever the target
    "netlist",  # it is wrong after mapping, which says nothing of other targets and options
    "implementation",  # the target's tools gave it no figure
    "timing",  # it works, but not at the period asked for; that is a result, and no fault
    "model",  # nothing: the cipher's reference model is broken
    "machine",  # nothing: a tool was ended from outside, or its installation is broken
]

DEFAULT_ARCHITECTURE = "default"
AXIS = "axis"  # the interface whose designs have a unit for each direction
DECRYPTION_SUFFIX = "_decrypt"  # of the architecture of the one that decrypts
MOST_FRAME_BYTES = 16_383  # that such a unit takes
_LANE_BITS = 128  # that each of its lanes takes in a cycle
PUBLIC_KEY = "public-key"  # a kind of algorithm
LUT = "LUT"  # the unit of area on an FPGA
GE = "GE"  # on an ASIC: gate equivalents, each the area of the library's smallest two-input NAND
BEFORE_LAYOUT: Final = "before layout"
NOT_VIVADO = "not Vivado"
OPEN_SUFFIX = "-open"  # of the target of an AMD part that is taken through Yosys and nextpnr

_Whole = Annotated[int, Field(gt=-(2**63), lt=2**63)]  # as SQLite holds it
_Count = Annotated[int, Field(ge=0, lt=2**63)]
_Area = Annotated[int | float, Field(gt=0, lt=1e12)]
_EXACT = ConfigDict(extra="forbid", allow_inf_nan=False)


def caveat_of_fpga(target: str) -> str | None:
    return NOT_VIVADO if target.endswith(OPEN_SUFFIX) else None


def design_id(name: str, architecture: str) -> str:
    return name if architecture == DEFAULT_ARCHITECTURE else f"{name}:{architecture}"


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Cycles:
    """One operation's cost, counted at the ports: `fixed + blocks * per_block` for whole blocks."""

    per_block: float
    fixed: float
    # Short messages end inside a block or never fill the buffers, so they are counted one by one.
    by_message_bytes: Mapping[int, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Timing:
    block_bits: int
    ad_block_bits: int
    cycles: Mapping[Operation, Cycles]
    key_cycles: int
    constant_time: bool
    # Of a line-rate unit, whose `cycles` are those of frames back to back: a lone 64-byte frame's.
    latency_cycles: int | None = None


@dataclass(frozen=True)
class Operations:
    """What a public-key core has in place of a Timing. The cycles include the bus transfers."""

    cycles: _Count  # for RSA, of the private operation
    public_cycles: _Count | None
    constant_time: bool


@dataclass(frozen=True)
class Picojoules:
    """One operation's energy under a loaded key: `fixed + blocks * per_block`, or as measured for a size."""

    block_bits: Annotated[int, Field(gt=0)]
    per_block: float
    fixed: float
    by_message_bytes: Mapping[int, float] = field(default_factory=dict)

    def per_bit(self, message_bytes: int | None) -> float:
        if message_bytes is None:
            return self.per_block / self.block_bits
        line = self.fixed + ceil(8 * message_bytes / self.block_bits) * self.per_block
        return self.by_message_bytes.get(message_bytes, line) / (8 * message_bytes)


class EnergyPerBit(NamedTuple):
    """In pJ."""

    total: float
    dynamic: float
    static: float


@dataclass(frozen=True)
class Energy:
    dynamic: Mapping[Operation, Picojoules]  # of switching, whatever the clock's speed
    static: Mapping[Operation, Picojoules]  # leakage, for as long as the messages take at Fmax

    def per_bit(
        self, operation: Operation = "encrypt", message_bytes: int | None = None
    ) -> EnergyPerBit | None:
        """Without a size, for messages so long that only the slope counts."""
        if operation not in self.dynamic or operation not in self.static:
            return None
        dynamic, static = (part[operation].per_bit(message_bytes) for part in (self.dynamic, self.static))
        return EnergyPerBit(dynamic + static, dynamic, static)


class DesignKey(NamedTuple):
    """What tells one design from another, on whichever target."""

    core: str
    architecture: str
    interface: str
    method: Method
    hls_tool: str | None  # None for RTL
    origin: Origin


@dataclass(frozen=True)
class Provenance:
    """Of a published design that was imported. What its folder did not tell, nor the user, is None."""

    authors: str | None = None
    repository: str | None = None
    commit: str | None = None
    variant: str | None = None  # of the design, as its authors call it
    rounds_per_cycle: float | None = None
    hashes: bool = False  # its area includes a hash function
    masked: bool = False


@dataclass(frozen=True)
class KnownCore:
    """One architecture of a core behind one interface, whether or not it has been run."""

    cipher: str
    variant: str
    name: str  # for people
    core: str  # equals `cipher` for the cipher's own pair; further cores have their own names
    method: Method
    architecture: str = DEFAULT_ARCHITECTURE
    interface: str = "caesar"
    kind: str = "aead"  # of algorithm
    origin: Origin = "built-in"  # of the cipher: a workspace's may have the id of a built-in one
    provenance: Provenance | None = None

    @property
    def id(self) -> str:
        """Unique among the designs of one method in a ranking."""
        return design_id(self.core, self.architecture)

    @property
    def label(self) -> str:
        """What people call it."""
        name = self.name if self.core == self.cipher else f"{self.name} ({self.core})"
        return name if self.architecture == DEFAULT_ARCHITECTURE else f"{name} {self.architecture}"

    @property
    def is_own(self) -> bool:
        """Whether it is one of the cipher's pair, rather than imported."""
        return self.core == self.cipher and self.provenance is None

    @property
    def unit_for(self) -> Operation | None:
        """The direction of a line-rate unit. Any other core does both."""
        if self.interface != AXIS:
            return None
        return "decrypt" if self.architecture.endswith(DECRYPTION_SUFFIX) else "encrypt"

    def key_with(self, hls_tool: str | None) -> DesignKey:
        tool = hls_tool if self.method == "hls" else None
        return DesignKey(self.core, self.architecture, self.interface, self.method, tool, self.origin)


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class Run(KnownCore):
    """One design on one target, with one set of options and one seed."""

    input_hash: str  # everything that decided this run; one row for each (see Store.add)
    source_hash: str  # the core's sources and settings; the row is stale once they hash otherwise
    hls_tool: str | None = None
    hls_tool_version: str | None = None
    target: str
    tools: Mapping[str, str]  # versions of the target's tools, alike for both methods
    # Runs of one design make one figure: their median (nextpnr) or the best that met timing (Vivado).
    summary: Literal["median", "best"] = "median"
    options: str = ""  # the mapping or the strategy
    seed: _Whole | None = None
    period_ns: float | None = None  # the constraint, where the tool works to one
    status: Status
    failure_kind: FailureKind | None = None  # of every run that did not pass
    failed_step: str | None = None  # for people; nothing is concluded from it
    message: str | None = None
    findings: tuple[str, ...] = ()  # what a user should know of a design that passed, such as a leak
    vectors: _Count | None = None  # messages that the core passed
    stalls_tolerated: bool | None = None
    timing: Timing | None = None
    operations: Operations | None = None
    area: _Area | None = None
    area_unit: str = LUT
    wrapper_area: _Area | None = None  # the wrapper synthesised without a core
    ffs: _Count | None = None
    brams: Annotated[int | float, Field(ge=0, lt=1e12)] | None = None  # Vivado counts halves
    dsps: _Count | None = None
    fmax_mhz: Annotated[float, Field(gt=0, lt=1e6)] | None = None
    slack_ns: float | None = None  # against period_ns; negative where timing was missed
    power_w: float | None = None
    # Of an ASIC. The library's content is never stored; `tools` has its name and digest too.
    area_um2: Annotated[float, Field(gt=0)] | None = None
    library: str | None = None
    library_digest: str | None = None
    library_file: str | None = None  # a user's own, which tells when the library has been edited
    stage: Literal["before layout"] | None = None  # a label that goes wherever the figures go
    energy: Energy | None = None
    critical_path: str | None = None
    command: str = ""  # reproduces this run
    date: str = field(default_factory=_now)

    @property
    def key(self) -> DesignKey:
        return self.key_with(self.hls_tool)

    @property
    def has_several_lanes(self) -> bool:
        return self.interface == AXIS and self.timing is not None and self.timing.block_bits > _LANE_BITS

    @property
    def luts(self) -> float | None:
        return self.area if self.area_unit == LUT else None

    @property
    def wrapper_luts(self) -> float | None:
        return self.wrapper_area if self.area_unit == LUT else None

    @property
    def caveat(self) -> str | None:
        """What its figures must not be taken for."""
        return self.stage or caveat_of_fpga(self.target)

    def energy_figures(
        self, operation: Operation | None = None, message_bytes: int | None = None
    ) -> dict[str, float | None]:
        """Under the names that they have in JSON and CSV. Encrypting is the default, if the core can."""
        operation = operation or self.unit_for or "encrypt"
        names = ("energy_pj_per_bit", "dynamic_energy_pj_per_bit", "static_energy_pj_per_bit")
        parts = self.energy and self.energy.per_bit(operation, message_bytes)
        return dict(zip(names, parts, strict=True)) if parts else dict.fromkeys(names)


# Those of a run that differ between the seeds or probes of one design.
SEED_FIELDS = (
    *("input_hash", "seed", "period_ns", "area", "ffs", "fmax_mhz"),
    *("slack_ns", "power_w", "critical_path", "command", "date"),
)


@dataclass(frozen=True, kw_only=True)
class Published:
    """A figure from a paper or another database. It was not measured here, and is never ranked."""

    source: str
    name: str
    method: Method | None = None
    target: str | None = None
    block_bits: int | None = None
    cycles_per_block: float | None = None
    luts: int | None = None
    ffs: int | None = None
    fmax_mhz: float | None = None
    throughput_mbps: float | None = None
    gate_equivalents: float | None = None  # a figure has these or LUTs, never both
    energy_pj_per_bit: float | None = None

    @property
    def area(self) -> float | None:
        return self.luts or self.gate_equivalents

    @property
    def area_unit(self) -> str | None:
        return LUT if self.luts else GE if self.gate_equivalents else None


@with_config(_EXACT)
@dataclass(frozen=True, kw_only=True)
class SoftwareRun:
    """One point of the software baseline, on one core of a processor."""

    cipher: str
    processor: str
    library: str  # with its version
    operation: Operation
    message_bytes: Annotated[int, Field(ge=1, le=10**12)]
    batch: _Count  # messages, each in its own buffer
    mbps: Annotated[float, Field(gt=0, lt=1e12)]  # the median of the repeats
    min_mbps: float
    max_mbps: float
    repeats: _Count
    openssl_speed_mbps: float | None = None  # the library's own benchmark, at the one point that is checked
    date: str = field(default_factory=_now)
    origin: Origin = "built-in"

    @property
    def machine(self) -> str:
        return f"{self.processor}, {self.library}"
