"""Straight-line work to be spread over cycles, and the schedule that says how."""

from dataclasses import dataclass, field
from typing import Literal

from cipherbench.hls_compiler.errors import Location
from cipherbench.hls_compiler.ir.nodes import Node
from cipherbench.hls_compiler.ir.program import Port
from cipherbench.hls_compiler.ir.rewrite import logic


@dataclass(eq=False)
class Step:
    """An access that is made if `when` holds."""

    kind: Literal["read", "write", "poll", "sample"]
    port: Port
    when: Node
    value: Node | None  # what is written
    result: Node | None  # a leaf of its own for the word that is read, or for the answer to a poll
    location: Location
    after: list["Step"] = field(default_factory=list)  # the earlier steps that one path can take with it

    @property
    def can_wait(self) -> bool:
        return self.kind in ("read", "write") and not self.port.memory and self.port.kind != "done"


@dataclass
class Body:
    """A block, or one iteration of a loop. Its other leaves keep their values throughout."""

    results: list[Node]  # wanted at the end
    tests: list[Node]  # the same, but they steer the machine
    steps: list[Step] = field(default_factory=list)  # in program order
    carried: dict[Node, Node] = field(default_factory=dict)  # each variable's value in the next iteration
    again: Node | None = None  # whether there is one
    late: dict[Node, float] = field(default_factory=dict)  # leaves that settle late in their first cycle
    crowds: dict[tuple[Node, str], int] = field(default_factory=dict)  # see `find_crowds`

    def roots(self) -> list[Node]:
        operands = [node for step in self.steps for node in (step.when, step.value) if node]
        return [*self.results, *self.tests, *operands, *self.carried.values(), *filter(None, [self.again])]

    def operations(self) -> list[Node]:
        """Operands come first."""
        return logic(self.roots())


@dataclass
class Stages:
    """Cycles count from the start of an iteration, as if nothing stalled."""

    cycle: dict[Node | Step, int]  # of each operation and step, and of the reading of each carried variable
    written: dict[Node, int]  # the cycle at whose end each carried variable changes
    length: int
    interval: int  # from the start of one iteration to that of the next
    soonest: dict[Node | Step, int] = field(default_factory=dict)  # the cycles, were nothing put off

    def __str__(self) -> str:
        lines = [f"{self.length} cycles, and a new iteration every {self.interval}"]
        for item, cycle in sorted(self.cycle.items(), key=lambda entry: entry[1]):
            what = f"{item.kind} {item.port.name}" if isinstance(item, Step) else f"@{item.serial} = {item}"
            lines.append(f"  cycle {cycle}: {what}")
        return "\n".join(lines)
