"""Finds the shortest interval at which a loop's iterations can overlap, and what stands in the way."""

from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass, replace

from cipherbench.hls_compiler.scheduling.body import Body, Stages
from cipherbench.hls_compiler.scheduling.delays import Clock, DelayModel
from cipherbench.hls_compiler.scheduling.loads import find_crowds
from cipherbench.hls_compiler.scheduling.stages import IntervalMissed, schedule_stages

_PERIOD_STEP = 0.25


@dataclass(frozen=True)
class Overlap:
    stages: Stages
    obstacle: str  # to a shorter interval, if the one asked for is missed


def with_crowds(body: Body, clock: Clock, asked: int) -> Body:
    """Counts the long wires to a value's many readers, unless that rough estimate would cost the interval."""
    if crowds := find_crowds(body):
        with suppress(IntervalMissed):
            crowded = replace(body, crowds=crowds)
            schedule_stages(crowded, clock, asked)
            return crowded
    return body


def best_overlap(body: Body, clock: Clock, asked: int) -> Overlap:
    found: dict[int, Stages] = {}
    obstacles: dict[int, str] = {}

    def is_met(interval: int) -> bool:
        try:
            found[interval] = schedule_stages(body, clock, interval)
        except IntervalMissed as missed:
            obstacles[interval] = missed.args[0]
        return interval in found

    if is_met(asked):
        return Overlap(found[asked], "")
    alone = schedule_stages(body, clock)
    bisect_left(range(alone.length), True, lo=min(asked + 1, alone.length), key=is_met)
    return Overlap(found[min(found)] if found else alone, obstacles[max(obstacles)])


def recurrence_period(body: Body, model: DelayModel, asked: int, least: float, most: float) -> float:
    """The shortest period from `least` up that costs the loop no longer an interval than `most` does."""
    interval = max(best_overlap(body, Clock(model, most), asked).stages.interval, asked)

    def is_met(steps: int) -> bool:
        try:
            schedule_stages(body, Clock(model, least + steps * _PERIOD_STEP), interval)
        except IntervalMissed:
            return False
        return True

    steps = bisect_left(range(int((most - least) / _PERIOD_STEP)), True, key=is_met)
    return min(least + steps * _PERIOD_STEP, most)
