"""Looks through multiplexers to what they choose from."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from cipherbench.hls_compiler.ir.conditions import ALWAYS, NEVER, Condition, Conditions
from cipherbench.hls_compiler.ir.nodes import WIRING, Node, mask, part, pieces
from cipherbench.hls_compiler.ir.rewrite import cone

Choices = dict[Node, Condition]  # all of one width
Segment = tuple[int, Choices]  # a number of bits, and where they come from

# A multiplexer with more behind it stays as it is.
_MOST_SOURCES = 64
_DEEPEST = 24
_LARGEST_CONDITION = 400


class Sources:
    def __init__(self, conditions: Conditions, opaque: Collection[Node] = ()) -> None:
        self._conditions = conditions
        self._opaque = opaque
        self._heights: dict[Node, int] = {}
        self._found: dict[tuple[Node, int, int], list[Segment]] = {}

    def of(self, value: Node) -> list[Segment]:
        segments: list[Segment] = []
        for _, width, base, low in pieces(value):
            if base.op == "mux" and base not in self._opaque:
                segments += self.behind(base, low, width)
            else:
                segments.append((width, {} if base.op == "undefined" else {part(base, low, width): ALWAYS}))
        return segments

    def behind(self, mux: Node, low: int, width: int) -> list[Segment]:
        if self._height(mux) > _DEEPEST:
            return [(width, {part(mux, low, width): ALWAYS})]
        if (mux, low, width) not in self._found:
            conditions = self._conditions
            select, yes, no = conditions.of(mux.args[0]), *[part(arm, low, width) for arm in mux.args[1:]]
            segments = self.of_choice([(select, yes), (conditions.negation(select), no)])
            reasons = {condition for _, choices in segments for condition in choices.values()}
            if any(len(choices) > _MOST_SOURCES for _, choices in segments) or any(
                conditions.is_larger(reason, _LARGEST_CONDITION) for reason in reasons
            ):
                segments = [(width, {part(mux, low, width): ALWAYS})]
            self._found[mux, low, width] = segments
        return self._found[mux, low, width]

    def _height(self, mux: Node) -> int:
        if mux not in self._heights:
            below = [base for arm in mux.args[1:] for _, _, base, _ in pieces(arm) if base.op == "mux"]
            self._heights[mux] = 1 + max([self._height(b) for b in below if b not in self._opaque], default=0)
        return self._heights[mux]

    def of_choice(self, options: list[tuple[Condition, Node]]) -> list[Segment]:
        """Each distinct source comes once, with all the conditions under which it is chosen."""
        conditions, segments = self._conditions, []
        for width, columns in self.aligned([self.of(value) for _, value in options]):
            merged: Choices = {}
            for (outer, _), choices in zip(options, columns, strict=True):
                for source, inner in choices.items():
                    if (condition := conditions.both(outer, inner)) != NEVER:
                        merged[source] = conditions.either(merged.get(source, NEVER), condition)
            segments.append((width, merged))
        return segments

    def aligned(self, rows: list[list[Segment]]) -> Iterator[tuple[int, list[Choices]]]:
        """Cuts the rows at each other's boundaries."""
        index, used = [0] * len(rows), [0] * len(rows)
        while index[0] < len(rows[0]):
            width = min(row[k][0] - done for row, k, done in zip(rows, index, used, strict=True))
            columns = []
            for r, row in enumerate(rows):
                whole, choices = row[index[r]]
                columns.append(choices if width == whole else self._cut(choices, used[r], width))
                index[r], used[r] = (
                    (index[r] + 1, 0) if used[r] + width == whole else (index[r], used[r] + width)
                )
            yield width, columns

    def _cut(self, choices: Choices, low: int, width: int) -> Choices:
        cut: Choices = {}
        for source, condition in choices.items():
            piece = part(source, low, width)  # different constants may have equal parts
            cut[piece] = self._conditions.either(cut.get(piece, NEVER), condition)
        return cut


def needed_multiplexers(groups: list[list[Node]], outputs: list[Node]) -> dict[Node, None]:
    """Those that exist whatever is done to the registers' inputs, of which each group lists one's values.

    They feed logic or an output, or reach more than one destination.
    """
    needed: dict[Node, None] = {}
    for value in _inputs_of_logic(groups, outputs):
        needed |= {base: None for _, _, base, _ in pieces(value) if base.op == "mux"}

    reached: dict[Node, dict[tuple[object, int], int]] = defaultdict(dict)

    def visit(value: Node, destination: object, offset: int) -> None:
        for at, width, base, low in pieces(value):
            if base.op != "mux" or base in needed:
                continue
            key, bits = (destination, offset + at - low), mask(width) << low
            if any(other != key and seen & bits for other, seen in reached[base].items()):
                needed[base] = None
                unvisited.append(base)
            elif bits & ~reached[base].get(key, 0):
                reached[base][key] = reached[base].get(key, 0) | bits
                for arm in base.args[1:]:
                    visit(part(arm, low, width), destination, offset + at)

    unvisited = list(needed)
    while unvisited:
        for arm in (root := unvisited.pop()).args[1:]:
            visit(arm, root, 0)
    for k, group in enumerate(groups):
        for value in group:
            visit(value, k, 0)
    return needed


def read_values(groups: list[list[Node]], outputs: list[Node]) -> set[Node]:
    """Those that reach logic or an output, directly or through multiplexers, and not registers alone."""
    read: set[Node] = set()
    pending = _inputs_of_logic(groups, outputs)
    while pending:
        for _, _, base, _ in pieces(pending.pop()):
            if base not in read:
                read.add(base)
                pending += base.args[1:] if base.op == "mux" else ()
    return read


def _inputs_of_logic(groups: list[list[Node]], outputs: list[Node]) -> list[Node]:
    nodes = cone([*outputs, *[value for group in groups for value in group]])
    return [*outputs, *[arg for node in nodes for arg in _operands(node)]]


def _operands(node: Node) -> tuple[Node, ...]:
    if node.op == "mux":
        return node.args[:1]
    return () if node.op in WIRING and node.op != "repeat" else node.args
