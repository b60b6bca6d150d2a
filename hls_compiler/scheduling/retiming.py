"""Moves the cuts of a pipeline to where the fewest bits cross them.

A stage that is filled to the brim ends in the middle of some function, and each of the many partial results
then needs a LUT of its own. So the operations' cycles are the unknowns of a linear programme that counts
flip-flops. Each chain that its solution makes too slow gets a constraint, and it is solved again.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from cipherbench.hls_compiler.ir.nodes import Node
from cipherbench.hls_compiler.scheduling.body import Body, Stages, Step
from cipherbench.hls_compiler.scheduling.delays import Clock
from cipherbench.hls_compiler.scheduling.differences import Differences
from cipherbench.hls_compiler.scheduling.loads import Wires, bits_behind, by_readers

_MOST_SOLUTIONS = 200
_STAGES_PER_SPARE = 12  # a short pipeline may be part of a loop through a stream, so it keeps its length
_BIT_PRICE = 100_000  # against a cycle of one operation, which only makes the best solution unique
_ROUNDING = 1e-6


def retime(body: Body, stages: Stages, clock: Clock) -> Stages:
    """Accesses and recurrences keep their cycles, but a last stage that only writes may come later."""
    return _Retimer(body, stages, clock).solve()


class _Retimer:
    def __init__(self, body: Body, stages: Stages, clock: Clock) -> None:
        self._body, self._stages, self._clock = body, stages, clock
        self._operations = body.operations()
        self._wires = Wires(body, clock.model)
        self._programme = programme = Differences()
        last = stages.length - 1
        self._tail = [step for step in body.steps if stages.cycle[step] == last]
        is_free = last not in stages.written.values() and all(map(_is_plain_write, self._tail))
        spare = stages.length // _STAGES_PER_SPARE if is_free else 0
        # The unknown that stands for each cycle of the given schedule.
        self._due = [programme.unknown(cycle, cycle) for cycle in range(last)]
        self._due.append(programme.unknown(last, last + spare))
        # Further moves gain little, and would take many more solutions to rule out.
        self._unknown = {
            node: programme.unknown(stages.soonest[node], stages.cycle[node] + 1 + spare)
            for node in self._operations
        }
        self._count_flip_flops()
        self._before: dict[Node | Step, int] = {node: stages.cycle.get(node, 0) for node in self._unknown}
        self._limit = self._set_limits()

    def _count_flip_flops(self) -> None:
        programme, cycle = self._programme, self._stages.cycle
        read: dict[Node, dict[int, int]] = defaultdict(lambda: defaultdict(int))  # each reader's bits
        uses = [(arg, self._unknown[node]) for node in self._operations for arg in node.args]
        for value, reader in [*uses, *self._ends()]:
            for driver, bits in bits_behind([value]):
                read[driver][reader] |= bits
        tables = {self._unknown[node] for node in self._operations if node.op == "pick"}
        for driver, readers in read.items():
            if driver not in cycle and driver.op != "input":
                continue  # it lasts through the loop
            source = self._unknown.setdefault(driver, self._due[cycle.get(driver, 0)])
            for reader in readers:
                programme.require(source, reader)
            for count, group in by_readers(readers):
                # A table fills its LUTs, so a cut beside one splits none.
                is_by_table = source in tables or tables.issuperset(group)
                price = count * _BIT_PRICE // (2 if is_by_table else 1)
                kept_until = group[0] if len(group) == 1 else programme.unknown(0)
                for reader in group:
                    programme.require(reader, kept_until)
                programme.prices[kept_until] += price
                programme.prices[source] -= price

    def _conditions(self) -> list[tuple[Node, int]]:
        """Each with the cycle that it steers."""
        body, stages = self._body, self._stages
        found = [(test, stages.length - 1) for test in body.tests]
        found += [(step.when, stages.cycle[step]) for step in body.steps]
        return found + ([(body.again, stages.interval - 1)] if body.again else [])

    def _ends(self) -> list[tuple[Node, int]]:
        """What the body must have ready, and the unknown for when."""
        body, stages = self._body, self._stages
        data = [(value, stages.length - 1) for value in body.results]
        data += [(step.value, stages.cycle[step]) for step in body.steps if step.value]
        data += [(value, stages.written[name]) for name, value in body.carried.items()]
        return [(value, self._due[cycle]) for value, cycle in self._conditions() + data]

    def _set_limits(self) -> dict[Node, float]:
        """When each operation must settle. One that was later in the given schedule may stay so."""
        clock, settles = self._clock, dict(self._body.late)
        for node in self._operations:
            settles[node] = self._wires.finish(node, self._before[node], self._before, settles)
        limits = dict.fromkeys(self._operations, clock.for_data)
        for condition, cycle in self._conditions():
            for node in filter(limits.__contains__, self._wires.behind(condition)):
                limits[node] = clock.for_control
                if settles[node] > clock.for_control and self._before[node] < cycle:
                    self._programme.require(self._unknown[node], self._due[cycle], 1)
        return {node: max(limit, settles[node]) + _ROUNDING for node, limit in limits.items()}

    def solve(self) -> Stages:
        stages = self._stages
        for _ in range(_MOST_SOLUTIONS):
            found = self._programme.cheapest()
            cycle: dict[Node | Step, int] = {node: found[unknown] for node, unknown in self._unknown.items()}
            chains = list(self._slow_chains(cycle))
            if not chains:
                last = found[self._due[-1]]
                moved = {node: cycle[node] for node in self._operations} | dict.fromkeys(self._tail, last)
                return replace(stages, cycle=stages.cycle | moved, length=last + 1)
            for first, final in chains:
                self._programme.require(self._unknown[first], self._unknown[final], 1)
        return stages

    def _slow_chains(self, cycle: dict[Node | Step, int]) -> Iterator[tuple[Node, Node]]:
        """The ends of each, chosen so that the given schedule has a cut between them and stays a solution."""
        before, settles = self._before, dict(self._body.late)
        oldest = dict(before)  # the least of `before` along the chains that end in a node

        def chained(node: Node) -> list[Node]:
            behind = (driver for arg in node.args for driver in self._wires.behind(arg))
            return [d for d in behind if d in settles and cycle.get(d, 0) == cycle[node] and d in oldest]

        for node in self._operations:
            settles[node] = self._wires.finish(node, cycle[node], cycle, settles)
            oldest[node] = min([before[node], *(oldest[driver] for driver in chained(node))])
            if settles[node] > self._limit[node]:
                first = node
                while earlier := [driver for driver in chained(first) if oldest[driver] < before[node]]:
                    first = max(earlier, key=settles.__getitem__)
                yield first, node
                settles[node], oldest[node] = self._wires.finish(node, cycle[node], cycle, {}), before[node]


def _is_plain_write(step: Step) -> bool:
    return step.kind == "write" and step.can_wait
