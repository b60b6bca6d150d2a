"""Gives each operation its cycle: as soon as the clock allows, then later where that saves registers.

With an interval this is modulo scheduling. What the next iteration would reach too early is pushed later, and
the pass is repeated until nothing moves. If something never stops moving, it is the cause of the miss.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from heapq import heappop, heappush

from cipherbench.hls_compiler.ir.nodes import Node
from cipherbench.hls_compiler.ir.program import Port
from cipherbench.hls_compiler.scheduling.body import Body, Stages, Step
from cipherbench.hls_compiler.scheduling.delays import Clock
from cipherbench.hls_compiler.scheduling.gate import better_behind_gate, gate_of, runs_free
from cipherbench.hls_compiler.scheduling.loads import Wires

Item = Node | Step

_MOST_REPEATS = 4  # of the very same pushes, which then go round in a circle


class IntervalMissed(Exception):
    """The argument says what stands in the way."""


def schedule_stages(body: Body, clock: Clock, interval: int | None = None) -> Stages:
    """Without an interval, iterations do not overlap. Raises IntervalMissed."""
    if runs_free(body, interval):
        with suppress(IntervalMissed):  # the interval matters more
            return _schedule(body, clock, interval, better_behind_gate(body))
    return _schedule(body, clock, interval, [])


def _schedule(body: Body, clock: Clock, interval: int | None, behind_gate: list[Item]) -> Stages:
    placer = _Placer(body, clock)
    placer.place()
    if interval:
        _make_room(placer, body, interval)
        if behind_gate:
            least = gate_of(body, placer.cycle) + 1
            placer.earliest |= {item: max(least, placer.cycle[item]) for item in behind_gate}
            placer.place()
            _make_room(placer, body, interval)
    written = {name: placer.written(name) for name in body.carried}
    length = 1 + max(
        [*placer.cycle.values(), *written.values(), *map(placer.steers_from, body.tests)], default=0
    )
    if body.again:
        length = max(length, 1 + placer.ready_in(body.again))
    soonest = dict(placer.cycle)
    placer.sink(length - 1, written)
    return Stages(placer.cycle, written, length, min(interval or length, length), soonest)


def _make_room(placer: "_Placer", body: Body, interval: int) -> None:
    horizon = 2 * max(placer.cycle.values(), default=0) + 2 * len(body.steps) + 2
    windows = _windows(body.steps)
    requests = [(request, step) for step in body.steps if step.port.answers and (request := _request(step))]
    causes: Counter[str] = Counter()
    moves: Counter[frozenset[tuple[Item, int]]] = Counter()
    while pushes := list(_too_early(placer, body, interval, windows, requests)):
        move = frozenset((item, cycle - placer.cycle[item]) for item, cycle, _ in pushes)
        moves[move] += 1
        for item, cycle, cause in pushes:
            placer.earliest[item] = max(cycle, placer.earliest.get(item, 0))
            causes[cause] += bool(cause)
        if moves[move] > _MOST_REPEATS or max(placer.earliest.values()) > horizon:
            raise IntervalMissed(causes.most_common(1)[0][0] or "the order of the accesses")
        placer.place()
    if body.again and placer.ready_in(body.again) >= interval:
        raise IntervalMissed(f"the loop's test, which is known in cycle {placer.ready_in(body.again) + 1}")


def _too_early(
    placer: "_Placer",
    body: Body,
    interval: int,
    windows: dict[str, list[Step]],
    requests: list[tuple[Step, Step]],
) -> Iterator[tuple[Item, int, str]]:
    cycle = placer.cycle
    for name in body.carried:
        if (least := placer.written(name) - interval + 1) > cycle[name]:
            place = f" ({name.origin.short})" if name.origin else ""
            yield name, least, f"the recurrence through '{name.name}'{place}"
    for cause, steps in windows.items():
        least = max(cycle[step] for step in steps) - interval + 1
        yield from ((step, least, cause) for step in steps if cycle[step] < least)
    # A memory keeps its answer only until the next request.
    yield from (
        (request, cycle[answer] - 1, "") for request, answer in requests if cycle[request] < cycle[answer] - 1
    )


def _windows(steps: list[Step]) -> dict[str, list[Step]]:
    """Groups of steps between which no step of the next iteration may come, by the reason."""
    stored = {step.port.memory for step in steps if step.port.stores}
    groups: dict[Port | str, list[Step]] = defaultdict(list)
    for step in steps:
        if not step.port.answers:
            groups[step.port.memory if step.port.memory in stored else step.port].append(step)
    windows: dict[str, list[Step]] = defaultdict(list)
    for group in groups.values():
        port, name = group[0].port, group[0].port.memory or group[0].port.name
        places = " and ".join(dict.fromkeys([group[0].location.short, group[-1].location.short]))
        if all(step.port is port for step in group):
            windows[f"the port '{name}', used at {places}"] += group
        else:
            windows[f"the order of the store to '{name}' and another access to it, at {places}"] += group
    return windows


def _is_hazard(first: Step, second: Step) -> bool:
    a, b = first.port, second.port
    return bool(a.memory) and a.memory == b.memory and (a.stores or b.stores) and not (a.answers or b.answers)


def _request(step: Step) -> Step | None:
    return next((other for other in reversed(step.after) if other.port is step.port.answers), None)


def _distance(first: Step, second: Step) -> int | None:
    """The fewest cycles from a step to a later one on its path; None if their order does not matter."""
    if first.port is second.port:
        return int(first.kind in ("read", "write"))
    if second.port.answers is first.port or _is_hazard(first, second):
        return 1
    if first.port.answers is second.port:
        return 0
    # Whoever is at the other end of a stream may wait for one word before it gives or takes another.
    memories = [port for port in (first.port, second.port) if port.memory]
    return 0 if len(memories) < 2 and all(port.stores for port in memories) else None


class _Placer:
    def __init__(self, body: Body, clock: Clock) -> None:
        self._body, self._clock = body, clock
        self._operations = body.operations()
        self._wires = Wires(body, clock.model)
        self._behind = self._wires.behind
        self._finish: dict[Node, float] = {}
        self.earliest: dict[Item, int] = {}
        self.cycle: dict[Item, int] = {}

    def ready_in(self, value: Node) -> int:
        return max([self.cycle.get(driver, 0) for driver in self._behind(value)], default=0)

    def steers_from(self, test: Node) -> int:
        cycle = self.ready_in(test)
        return cycle + (self._wires.arrival(test, cycle, self.cycle, self._finish) > self._clock.for_control)

    def written(self, name: Node) -> int:
        return max(self.cycle[name], self.ready_in(self._body.carried[name]))

    def _finish_in(self, node: Node, cycle: int) -> float:
        return self._wires.finish(node, cycle, self.cycle, self._finish)

    def place(self) -> None:
        self.cycle = {name: self.earliest.get(name, 0) for name in self._body.carried}
        self._finish = dict(self._body.late)
        for step in self._body.steps:
            self._place_step(step)
        for node in self._operations:
            self._place(node)

    def _place_step(self, step: Step) -> None:
        operands = [node for node in (step.when, step.value) if node]
        for driver in [driver for operand in operands for driver in self._behind(operand)]:
            self._place(driver)
        bounds = [self.earliest.get(step, 0), self.steers_from(step.when), *map(self.ready_in, operands)]
        bounds += [self.cycle[s] + gap for s in step.after if (gap := _distance(s, step)) is not None]
        self.cycle[step] = max(bounds)
        if step.result:
            self.cycle[step.result] = self.cycle[step]

    def _place(self, node: Node) -> None:
        if node in self.cycle or not node.args:
            return
        behind = [driver for arg in node.args for driver in self._behind(arg)]
        for driver in behind:
            self._place(driver)
        cycle = max([self.earliest.get(node, 0), *(self.cycle.get(driver, 0) for driver in behind)])
        finish = self._finish_in(node, cycle)
        if finish > self._clock.for_data and (alone := self._finish_in(node, cycle + 1)) < finish:
            cycle, finish = cycle + 1, alone
        self.cycle[node], self._finish[node] = cycle, finish

    def sink(self, last: int, written: dict[Node, int]) -> None:
        """Moves an operation to its first user's cycle if that keeps fewer bits in registers."""
        body = self._body
        users: dict[Node, list[Node]] = defaultdict(list)
        for node in self._operations:
            for driver in dict.fromkeys(driver for arg in node.args for driver in self._behind(arg)):
                users[driver].append(node)
        ends = [(value, last, False) for value in body.results] + [(test, last, True) for test in body.tests]
        ends += [(value, written[name], False) for name, value in body.carried.items()]
        ends += [(body.again, self.ready_in(body.again), True)] if body.again else []
        ends += [(step.when, self.cycle[step], True) for step in body.steps]
        ends += [(step.value, self.cycle[step], False) for step in body.steps if step.value]
        wanted: dict[Node, list[int]] = defaultdict(list)
        steering: set[Node] = set()
        for value, cycle, steers in ends:
            for driver in self._behind(value):
                wanted[driver].append(cycle)
                steering |= {driver} if steers else set()

        def uses(node: Node) -> list[int]:
            return wanted[node] + [self.cycle[user] for user in users[node]]

        for node in reversed(self._operations):
            if (goal := min(uses(node), default=0)) <= self.cycle[node]:
                continue
            cost = sum(
                min(driver.width, arg.width) * max(goal - max(uses(driver)), 0)
                for arg in node.args
                for driver in self._behind(arg)
                if driver in self.cycle or driver.op == "input"
            )
            saving = node.width * (goal - self.cycle[node]) - cost
            # A gate can share a LUT with the gates before it, but not with a table after it.
            feeds_tables = {user.op for user in users[node]} == {"pick"}
            if saving > 0 or (saving == 0 and not feeds_tables):
                for cycle in range(goal, max(goal - 2, self.cycle[node]), -1):
                    if self._move(node, cycle, users, steering):
                        break

    def _move(self, node: Node, cycle: int, users: dict[Node, list[Node]], steering: set[Node]) -> bool:
        """Whether it could be moved without making anything in that cycle too late."""
        home, before = self.cycle[node], {}
        self.cycle[node] = cycle
        queue = [(node.serial, node)]
        while queue:
            if (each := heappop(queue)[1]) in before:
                continue
            old = before[each] = self._finish[each]
            new = self._finish[each] = self._finish_in(each, cycle)
            limit = self._clock.for_control if each in steering else self._clock.for_data
            if new > limit and (each is node or new > old):
                self.cycle[node] = home
                self._finish |= before
                return False
            for user in users[each] if each is node or new != old else ():
                if self.cycle[user] == cycle:
                    heappush(queue, (user.serial, user))
        return True
