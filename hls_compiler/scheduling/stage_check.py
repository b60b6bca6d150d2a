"""Checks the stages of a body by playing two iterations against each other. It shares no scheduler logic."""

from collections.abc import Iterator
from itertools import combinations, product

from cipherbench.hls_compiler.errors import CompileError, Location
from cipherbench.hls_compiler.ir.nodes import WIRING, Node
from cipherbench.hls_compiler.ir.rewrite import cone
from cipherbench.hls_compiler.scheduling.body import Body, Stages, Step
from cipherbench.hls_compiler.scheduling.delays import Clock, drivers

_ROUNDING = 1e-6


def check_stages(body: Body, stages: Stages, clock: Clock, location: Location) -> None:
    for fault in faults(body, stages, clock):
        raise CompileError(f"internal error: in the schedule, {fault}", location)


def faults(body: Body, stages: Stages, clock: Clock) -> Iterator[str]:
    items: list[Node | Step] = [*body.operations(), *body.steps, *body.carried]
    if any(not 0 <= stages.cycle.get(item, -1) < stages.length for item in items):
        yield "something has no cycle"
        return
    exists: dict[Node, int] = {}  # the first cycle in which each value does
    own = {step.result: stages.cycle[step] for step in body.steps if step.result}
    for node in cone(body.roots()):
        operands = max([exists[arg] for arg in node.args], default=0)
        exists[node] = operands if node.op in WIRING else own.get(node, stages.cycle.get(node, 0))
        if exists[node] < operands:
            yield f"{node.op} comes before its operand"
    for step in body.steps:
        if any(exists[node] > stages.cycle[step] for node in (step.when, step.value) if node):
            yield f"an access to '{step.port.name}' comes before its operand"
    for name, value in body.carried.items():
        if not max(exists[value], stages.cycle[name]) <= stages.written[name] < stages.length:
            yield f"'{name.name}' changes too early"
        if stages.written[name] >= stages.interval + stages.cycle[name]:
            yield f"the next iteration reads '{name.name}' before it has changed"
    if body.again and exists[body.again] >= stages.interval:
        yield "the next iteration starts before the loop's test"
    yield from _access_faults(body, stages)
    yield from _slow_chains(body, exists, clock)


def _access_faults(body: Body, stages: Stages) -> Iterator[str]:
    cycle = stages.cycle
    pairs = [(a, b, cycle[b] - cycle[a], True) for a, b in combinations(body.steps, 2) if a in b.after]
    pairs += [(a, b, cycle[b] + stages.interval - cycle[a], False) for a, b in product(body.steps, repeat=2)]
    for first, second, gap, is_one_iteration in pairs:
        a, b = first.port, second.port
        if a is b and gap < (first.kind in ("read", "write")):
            yield f"port '{a.name}' is used twice in a cycle, or out of order"
        is_request = not a.answers and not b.answers
        if a.memory and a.memory == b.memory and is_request and (a.stores or b.stores) and gap < 1:
            yield f"an access to memory '{a.memory}' overtakes a store, or is overtaken by one"
        if is_one_iteration and not a.memory and not b.memory and gap < 0:
            yield f"'{b.name}' is used before '{a.name}'"
    for step in body.steps:
        requests = [cycle[other] for other in step.after if other.port is step.port.answers]
        if requests and cycle[step] != max(requests) + 1:
            yield f"the answer of '{step.port.name}' is not taken in the cycle after the request"


def _slow_chains(body: Body, exists: dict[Node, int], clock: Clock) -> Iterator[str]:
    """One operation may be too slow by itself, as nothing can be done about that."""
    settles = dict(body.late)
    for node in body.operations():
        finishes = []
        for chained in (settles, {}):
            times = [
                max(
                    [
                        clock.model.spread(loads * body.crowds.get((d, node.op), 1))
                        + (chained.get(d, 0.0) if exists[d] == exists[node] else 0.0)
                        for d, loads in drivers(arg).items()
                    ],
                    default=0.0,
                )
                for arg in node.args
            ]
            finishes.append(clock.model.finish(node, times))
        settles[node] = finishes[0]
        if finishes[0] > max(clock.for_data, finishes[1]) + _ROUNDING:
            yield f"a chain ending in {node.op} takes {finishes[0]:.2f} ns of {clock.for_data:.2f}"
