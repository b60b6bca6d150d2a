"""Which reads of deep FIFOs get the stage that lets them take their word from the FIFO's own register."""

from collections.abc import Mapping

from cipherbench.hls_compiler.ir.program import Loop, Port, Program
from cipherbench.hls_compiler.loop_timing import LoopTiming
from cipherbench.hls_compiler.scheduling.body import Body
from cipherbench.hls_compiler.scheduling.delays import Clock
from cipherbench.hls_compiler.scheduling.iteration import Iteration
from cipherbench.hls_compiler.scheduling.stages import IntervalMissed, schedule_stages

_LONG_RUN = 64  # trips; that stage costs each run of a loop two cycles


def unpark_reads(
    program: Program, iterations: Mapping[Loop, Iteration], timings: Mapping[Loop, LoopTiming], clock: Clock
) -> bool:
    """Only a port that long, free pipelines alone read stays parked. Tells whether any other was found."""
    keeping = {
        loop
        for loop, iteration in iterations.items()
        if loop.interval == 1
        and _may_run_long(timings.get(loop))
        and _parks_at_full_rate(iteration.body, clock)
    }
    used = [block.access.resource for block in program.blocks() if block.access and block.loop not in keeping]
    ports = [port for port in used if isinstance(port, Port) and port.is_read_parked]
    for port in ports:
        port.is_read_parked = False
    return bool(ports)


def _may_run_long(timing: LoopTiming | None) -> bool:
    most_trips = timing.trips[1] if timing else None
    return most_trips is None or most_trips >= _LONG_RUN


def _parks_at_full_rate(body: Body, clock: Clock) -> bool:
    if not any(step.port.is_read_parked for step in body.steps):
        return False
    try:
        schedule_stages(body, clock, 1)
    except IntervalMissed:
        return False
    return True
