"""Which operations read each bit of a value, and what the wires to them add to a path."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import TypeVar

from cipherbench.hls_compiler.ir.nodes import Node, mask, pieces
from cipherbench.hls_compiler.scheduling.body import Body, Step
from cipherbench.hls_compiler.scheduling.delays import DelayModel, drivers

Reader = TypeVar("Reader")

_MOST_NEIGHBOURS = 32  # so many readers can lie close together, and a LUT's delay allows for their wires


class Wires:
    def __init__(self, body: Body, model: DelayModel) -> None:
        self._crowds, self._model = body.crowds, model
        self.behind = cache(drivers)

    def finish(
        self, node: Node, own: int, cycle: Mapping[Node | Step, int], settles: Mapping[Node, float]
    ) -> float:
        """When an operation would settle in the cycle `own`, given the others' cycles and times."""
        times = [self.arrival(arg, own, cycle, settles, node.op) for arg in node.args]
        return self._model.finish(node, times)

    def arrival(
        self,
        value: Node,
        own: int,
        cycle: Mapping[Node | Step, int],
        settles: Mapping[Node, float],
        reader: str = "",
    ) -> float:
        time = 0.0
        for driver, loads in self.behind(value).items():
            start = settles.get(driver, 0.0) if cycle.get(driver, 0) == own else 0.0
            time = max(time, start + self._model.spread(loads * self._crowds.get((driver, reader), 1)))
        return time


def find_crowds(body: Body) -> dict[tuple[Node, str], int]:
    """Each value with a bit that very many operations of one kind read, with that kind and their number.

    Unrolling makes such crowds. A lone reader beside one, such as a counter's adder, can lie near the value.
    """
    read: dict[tuple[Node, str], dict[Node, int]] = defaultdict(lambda: defaultdict(int))
    for node in body.operations():
        for driver, bits in bits_behind(node.args):
            read[driver, node.op][node] |= bits
    sizes = {
        key: max(len(group) for _, group in by_readers(readers))
        for key, readers in read.items()
        if len(readers) > _MOST_NEIGHBOURS
    }
    return {key: size for key, size in sizes.items() if size > _MOST_NEIGHBOURS}


def bits_behind(values: Iterable[Node]) -> Iterator[tuple[Node, int]]:
    """The logic and the leaves behind the wiring, each with a mask of the bits that are used."""
    for value in values:
        for _, width, base, low in pieces(value):
            if base.op == "repeat":
                yield from bits_behind(base.args)
            elif base.support:
                yield base, mask(width) << low


def by_readers(readers: Mapping[Reader, int]) -> list[tuple[int, list[Reader]]]:
    """Splits the bits into groups that have the same readers, and counts each group's."""
    groups: dict[int, list[Reader]] = {}
    for reader, bits in readers.items():
        split: dict[int, list[Reader]] = {}
        for group, others in groups.items():
            split |= {group & bits: [*others, reader], group & ~bits: others}
            bits &= ~group
        groups = split | {bits: [reader]}
        groups.pop(0, None)
    return [(bits.bit_count(), group) for bits, group in groups.items()]
