"""The design as a control-flow graph over variables.

A block makes at most one access and then takes exactly one of its exits. Every expression in it speaks
of the variables as they were on entry, and an exit makes its assignments all at once.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from cipherbench.hls_compiler.errors import Location
from cipherbench.hls_compiler.ir.nodes import Node, const, leaf
from cipherbench.hls_compiler.ir.rewrite import logic

CycleStart = Literal[
    "", "reset", "loop", "wait", "poll", "start", "conflict", "feedback", "timing", "rest", "pipeline"
]
CYCLE_STARTS = {
    "reset": "after reset",
    "loop": "start of the function or of a loop's body",
    "wait": "ap_wait()",
    "poll": "a non-blocking call must see what the task itself did to the stream",
    "start": "a task of a DATAFLOW region has just been started",
    "conflict": "the stream or shared function is already used in the cycle, or a memory has yet to answer",
    "feedback": "a path would otherwise loop within one cycle",
    "timing": "the path would be too long for the clock",
    "rest": "a wide value is used from its register, which saves multiplexers",
    "pipeline": "a pipelined loop, with all its stages",
}


@dataclass(eq=False)
class Port:
    """`start` and `done` are the halves of the ap_ctrl_hs handshake; a `stream` is one not yet used."""

    name: str
    kind: Literal["stream", "input stream", "output stream", "scalar", "start", "done"]
    width: int
    answers: "Port | None" = None  # its word comes a cycle after a write to that port, at the earliest
    # Overlapped iterations keep the order between a port that `stores` and the others of its `memory`.
    memory: str = ""
    stores: bool = False
    is_block_ram: bool = False  # its word comes late in the cycle
    delay: float = 0.0  # how late, in nanoseconds, if it is a multiplier's or a FIFO's
    is_inner_stream: bool = False  # an end of a FIFO that is built for the clock
    is_read_parked: bool = False  # wide logic takes the word a stage later, from the FIFO's own register
    takes_late_words: bool = False  # that FIFO can keep places for words that come after it is full
    late_words: int = 0  # how many it must keep

    def __post_init__(self) -> None:
        self.data = leaf("input", self.name, self.width)
        self.ready = leaf("input", self.name, 1)


@dataclass(eq=False)
class Access:
    """`poll` looks at `ready` and `sample` at a scalar; `call` uses a shared combinational function."""

    kind: Literal["read", "write", "poll", "sample", "call"]
    resource: Port | str
    value: Node | None = None  # what is written
    is_ready: bool = False  # a pipeline has looked at the port already, so this never stalls


@dataclass(frozen=True)
class Counting:
    """A loop's variables and tests as they were written."""

    starts: dict[Node, Node]
    following: dict[Node, Node]
    enters: Node  # the test before the body
    repeats: Node  # and the one after it
    sources: Mapping[Node, tuple["Block", Node]]  # of the variables that only carry a value between blocks
    has_one_exit: bool


@dataclass(eq=False)
class Loop:
    """A rolled loop. The outermost one stands for the top function, which restarts."""

    location: Location
    label: str
    parent: "Loop | None"
    depth: int  # of its function in the graph of shared calls
    interval: int | None = None  # asked for by PIPELINE
    is_implied: bool = False  # the interval is a default, so missing it deserves no warning
    is_apart: bool = False  # LOOP_FLATTEN off: it shares no cycle with the loops around and inside it
    counting: Counting | None = None

    def holds(self, other: "Loop | None") -> bool:
        while other is not None and other is not self:
            other = other.parent
        return other is self


@dataclass(eq=False)
class Exit:
    guard: Node
    assigns: dict[Node, Node]
    target: "Block"
    # What happens to loops on the way; the report counts cycles between these.
    events: tuple[tuple[Literal["enter", "iterate"], Loop], ...] = ()
    # The guard as it was before registers cut it, which still shows to which caller the exit returns.
    uncut_guard: Node | None = None


@dataclass(eq=False)
class Block:
    location: Location
    loop: Loop | None  # the innermost that holds it
    access: Access | None = None
    exits: list[Exit] = field(default_factory=list)
    # Why a clock cycle starts here, if one does.
    cycle_start: CycleStart = ""
    is_shared_entry: bool = False

    def expressions(self) -> Iterator[Node]:
        if self.access and self.access.value:
            yield self.access.value
        for way in self.exits:
            yield way.guard
            yield from way.assigns.values()

    def rewrite(self, change: Callable[[Node], Node]) -> None:
        if self.access and self.access.value:
            self.access.value = change(self.access.value)
        for way in self.exits:
            way.guard = change(way.guard)
            way.assigns = {target: change(value) for target, value in way.assigns.items()}

    def drop_impossible_exits(self) -> None:
        self.exits = [way for way in self.exits if way.guard.ones] or self.exits[:1]
        if len(self.exits) == 1:
            self.exits[0].guard = const(1, 1)


@dataclass(eq=False)
class Multiplier:
    """One that several products share. Its ports are inside the circuit."""

    request: Port
    answer: Port
    factors: list[Node]  # the registers that a request loads
    product: Node


@dataclass(eq=False)
class Program:
    reset: Block
    ports: list[Port]
    return_sites: list[Node]  # a variable for each shared function: the number of the call in progress
    limits: dict[str, int] = field(default_factory=dict)  # ALLOCATION's most instances of an operation
    multipliers: list[Multiplier] = field(default_factory=list)

    def blocks(self) -> list[Block]:
        """The reachable blocks in reverse postorder."""
        order: list[Block] = []
        seen = {self.reset}
        stack = [(self.reset, reversed(self.reset.exits))]
        while stack:
            way = next(stack[-1][1], None)
            if way is None:
                order.append(stack.pop()[0])
            elif way.target not in seen:
                seen.add(way.target)
                stack.append((way.target, reversed(way.target.exits)))
        return order[::-1]

    def entries(self) -> dict[Block, list[tuple[Block, Exit]]]:
        """The ways into each block."""
        entries: dict[Block, list[tuple[Block, Exit]]] = {block: [] for block in self.blocks()}
        for block in entries:
            for way in block.exits:
                entries[way.target].append((block, way))
        return entries

    def __str__(self) -> str:
        numbers = {block: k for k, block in enumerate(self.blocks())}
        lines = []
        for block, number in numbers.items():
            access = block.access
            action = (
                f"{access.kind} {getattr(access.resource, 'name', '')} {access.value or ''}" if access else ""
            )
            lines.append(f"block {number} ({block.location.short}) {block.cycle_start} {action}")
            for way in block.exits:
                lines.append(f"  if {way.guard} to {numbers[way.target]}")
                lines += [f"    {target} := {value}" for target, value in way.assigns.items()]
            lines += [f"  @{node.serial} = {node}" for node in logic(block.expressions())]
        return "\n".join(lines)


def jump(target: Block, assigns: dict[Node, Node] | None = None) -> Exit:
    return Exit(const(1, 1), assigns or {}, target)
