"""When a cycle waits for a port. Each port has one signal for that, which all clock enables share."""

from cipherbench.hls_compiler.ir.bitwise import bit_and, bit_or, invert
from cipherbench.hls_compiler.ir.conditions import ALWAYS, NEVER, Condition, Conditions
from cipherbench.hls_compiler.ir.nodes import Node


class Stalls:
    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._ports: list[tuple[Condition, Node]] = []  # when each stalls, and the signal that it does not

    def add(self, needed: Condition, served: Node) -> None:
        conditions = self._conditions
        stalls = conditions.without(needed, conditions.of(served))
        self._ports.append((stalls, bit_or(invert(conditions.simplest(needed, ALWAYS)), served)))

    def unless_stalled(self, wanted: Node, care: Condition = ALWAYS) -> Node:
        """Gates `wanted` by the ports that can stall while both it and `care` hold."""
        exposed = self._conditions.both(self._conditions.of(wanted), care)
        for stalls, passes in self._ports:
            if self._conditions.both(exposed, stalls) != NEVER:
                wanted = bit_and(wanted, passes)
        return wanted
