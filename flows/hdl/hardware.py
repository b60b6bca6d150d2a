"""A design as the FPGA tools see it, with nothing of ciphers in it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from cipherbench.flows.hdl.source_files import SourceFiles
from cipherbench.results_db.records import HardBlock

Generics = Mapping[str, int | bool | str]


@dataclass(frozen=True)
class Episode:
    """A piece of everyday work, with words as in a StreamTest. It starts when the one before has ended."""

    inputs: Mapping[str, Sequence[int]]
    outputs: Mapping[str, Sequence[tuple[int, int]]]


@dataclass(frozen=True)
class StreamTest:
    """Words for the valid/ready ports `<name>_data`, `<name>_valid` and `<name>_ready`."""

    inputs: Mapping[str, Sequence[int]]
    outputs: Mapping[str, Sequence[tuple[int, int]]]  # each word, and the mask of its bits that count
    stalls: bool = True
    widths: Mapping[str, int] = field(default_factory=dict)  # of every stream's data; Vivado needs them
    idle_zero: bool = False  # whether an output's data must be zero while it is not valid
    # What the switching activity is recorded on. It is made only for the targets that ask.
    workload: Callable[[], Sequence[Episode]] = field(default=tuple, compare=False)


@dataclass(frozen=True)
class PinTrace:
    """Cycles that were recorded on any ports, from power-up, when all inputs are zero.

    Each line is JSON: a number of cycles, the inputs that change before them, and the outputs in each of
    them, as a value and the mask of its bits that count.
    """

    gzipped_lines: bytes


@dataclass(frozen=True)
class Hardware:
    label: str
    files: SourceFiles  # in compile order
    top: str
    generics: Generics
    core_entity: str  # the rest of the design is the wrapper; a whole design may have no such entity
    by_vendor: bool = False  # AMD's HLS wrote some of it, which GHDL may refuse
    clock: str = "clk"
    reset: str = "rst"  # synchronous, high
    hard_blocks: frozenset[HardBlock] = frozenset()  # those that the tools may map to
    is_large: bool = False  # a family may then use another placer
    lenient: bool = False  # others wrote it for vendors' tools, which take liberties with VHDL-2008 too
