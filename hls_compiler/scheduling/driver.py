"""From an elaborated program to its schedule, step by step."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from cipherbench.hls_compiler import limits
from cipherbench.hls_compiler.errors import CompileError
from cipherbench.hls_compiler.ir.program import Block, Loop, Program
from cipherbench.hls_compiler.loop_timing import LoopTiming, Pace, time_loops
from cipherbench.hls_compiler.passes import schedule as boundaries
from cipherbench.hls_compiler.passes.coalescing import coalesce_across_calls
from cipherbench.hls_compiler.passes.constants import fold_constants
from cipherbench.hls_compiler.passes.contexts import by_return_site
from cipherbench.hls_compiler.passes.copies import merge_copies
from cipherbench.hls_compiler.passes.counters import by_counter_value, narrow_counters
from cipherbench.hls_compiler.passes.liveness import Live, remove_dead_bits
from cipherbench.hls_compiler.passes.schedule_check import check_schedule
from cipherbench.hls_compiler.passes.threading import thread_jumps
from cipherbench.hls_compiler.passes.trips import count_trips
from cipherbench.hls_compiler.scheduling.arrivals import Survey
from cipherbench.hls_compiler.scheduling.body import Stages
from cipherbench.hls_compiler.scheduling.cutting import Budget, cut_long_paths
from cipherbench.hls_compiler.scheduling.decompose import decompose_slow_operations
from cipherbench.hls_compiler.scheduling.delays import Clock, DelayModel, delay_model
from cipherbench.hls_compiler.scheduling.gate import needs_stage_behind_gate, runs_free
from cipherbench.hls_compiler.scheduling.heads import start_at_test
from cipherbench.hls_compiler.scheduling.iteration import CannotOverlap, Iteration, convert_loop
from cipherbench.hls_compiler.scheduling.kernel import build_kernel
from cipherbench.hls_compiler.scheduling.lookahead import count_ahead
from cipherbench.hls_compiler.scheduling.loops import Circuit, circuits
from cipherbench.hls_compiler.scheduling.multipliers import share_multipliers
from cipherbench.hls_compiler.scheduling.overlap import overlap_iterations
from cipherbench.hls_compiler.scheduling.parking import unpark_reads
from cipherbench.hls_compiler.scheduling.period import natural_budget, steady_loops
from cipherbench.hls_compiler.scheduling.pipelining import best_overlap, with_crowds
from cipherbench.hls_compiler.scheduling.resting import rest_in_registers
from cipherbench.hls_compiler.scheduling.retiming import retime
from cipherbench.hls_compiler.scheduling.stage_check import check_stages

Trace = Callable[[str, str], None]  # gets a pass's name, and the IR after it

_LONG_ITERATION = 8  # cycles


@dataclass(frozen=True)
class Options:
    period: float | None = None  # in nanoseconds; without one, the slowest recurrence sets it
    model: DelayModel = field(default_factory=delay_model)
    trace: Trace | None = None

    def __post_init__(self) -> None:
        least = self.model.shortest_period
        if self.period is not None and not least <= self.period <= limits.PERIOD_NS:
            raise CompileError(
                f"the period must be from {least:g} to {limits.PERIOD_NS:,} nanoseconds, not {self.period:g}"
            )


@dataclass
class Scheduled:
    schedule: boundaries.Schedule
    live: Live
    clock: Clock
    is_period_given: bool
    timings: dict[Loop, LoopTiming]
    pipelines: dict[Loop, Stages]
    obstacles: dict[Loop, str]  # to the interval that PIPELINE asks for


def schedule_program(program: Program, loops: list[Loop], options: Options) -> Scheduled:
    """The first of the loops is the top function's own. Raises TooManyPoints."""
    return _Scheduler(program, loops, options).run()


class _Scheduler:
    def __init__(self, program: Program, loops: list[Loop], options: Options) -> None:
        self._program, self._loops, self._options = program, loops, options
        self._obstacles: dict[Loop, str] = {}

    def _done(self, name: str) -> Live:
        live = remove_dead_bits(self._program)
        self._show(name)
        return live

    def _show(self, name: str, text: object = None) -> None:
        if self._options.trace:
            self._options.trace(name, str(text or self._program))

    def run(self) -> Scheduled:
        program, model, period = self._program, self._options.model, self._options.period
        self._show("elaborate")
        self._simplify()
        if period:
            decompose_slow_operations(program, Clock(model, period))
            self._show("decompose slow operations")
        share_multipliers(program, model)
        apart = {each for loop in self._loops if loop.is_apart for each in (loop, loop.parent) if each}
        boundaries.skip_idle_cycles(program, apart)
        live = self._done("skip idle cycles")

        timings = time_loops(by_counter_value(program, live), self._loops, {})
        trips = count_trips(program, live, [loop for loop in timings if timings[loop].trips[1] is None])
        timings |= {loop: replace(timings[loop], trips=span) for loop, span in trips.items()}
        rounds = circuits(by_return_site(program))
        tops = {block.loop: block for block in program.blocks() if block.cycle_start == "loop"}
        for loop, circuit in rounds.items():
            if circuit.is_innermost and loop in tops and period:
                count_ahead(program, tops[loop], circuit.exits, Clock(model, period))
            if circuit.is_innermost and loop in tops and loop.interval:
                tops[loop] = start_at_test(program, tops[loop], circuit.exits)
        live = self._done("prepare innermost loops")
        rounds = circuits(by_return_site(program))
        iterations = self._iterations(live, rounds, tops)
        while period and unpark_reads(program, iterations, timings, Clock(model, period)):
            iterations = self._iterations(live, rounds, tops)  # they hold the times of the words
        steady = {loop: timings[loop] for loop in steady_loops(rounds, timings, self._loops[0])}
        has_handshake = any(port.kind == "start" for port in program.ports)
        for loop in reversed(steady):
            is_free = loop not in apart and not (has_handshake and loop is self._loops[0])
            if is_free and loop in tops and not rounds[loop].is_innermost:
                overlap_iterations(program, tops[loop], rounds[loop].exits)
        boundaries.separate_accesses(program)
        boundaries.break_feedback(program)
        self._show("overlap iterations and separate accesses")

        rounds = circuits(by_return_site(program))
        if period:
            budget = Budget(Clock(model, period), Clock(model, period))
        else:
            steady = {loop: timing for loop, timing in steady.items() if loop in rounds}
            budget = natural_budget(program, model, rounds, steady, iterations)
            live = self._done("choose the period")
            rest_in_registers(program, boundaries.break_feedback(program), live, budget)
        order = boundaries.break_feedback(program)
        pipelines = self._pipelines(iterations, rounds, order, budget.clock)
        scheduled = {
            block: [each.way for each in iterations[loop].leaving if each.way in block.exits]
            for loop in pipelines
            for block in iterations[loop].blocks
        }
        cut_long_paths(program, order, budget, scheduled)
        live = self._done("cut long paths")

        # A pipeline's valid bits would hide its trips, so the report follows the loops as they were written.
        unfolded = by_counter_value(program, live)
        paces = [
            Pace(iterations[loop].blocks, stages.interval, stages.length)
            for loop, stages in pipelines.items()
        ]
        for loop, stages in pipelines.items():
            build_kernel(program, iterations[loop], stages)
        if pipelines:
            boundaries.separate_accesses(program)
        timings = time_loops(unfolded, self._loops, trips, paces)

        merge_copies(program, self._done("build pipelines"))
        self._done("merge copies")
        coalesce_across_calls(program)
        live = self._done("coalesce across calls")
        schedule = boundaries.finish(program)
        check_schedule(schedule, program.return_sites)
        return Scheduled(schedule, live, budget.clock, bool(period), timings, pipelines, self._obstacles)

    def _simplify(self) -> None:
        program = self._program
        self._done("remove dead bits")
        thread_jumps(program)
        fold_constants(program, self._done("thread jumps"))
        narrow_counters(program, self._done("fold constants"))
        self._done("narrow counters")
        # Narrower counters make more blocks light enough to move.
        if thread_jumps(program):
            fold_constants(program, self._done("thread jumps"))
            self._done("fold constants")

    def _iterations(
        self, live: Live, rounds: dict[Loop, Circuit], tops: dict[Loop | None, Block]
    ) -> dict[Loop, Iteration]:
        iterations = {}
        for loop, circuit in rounds.items():
            if loop.interval and loop in tops:
                try:
                    iterations[loop] = convert_loop(
                        self._program, live, tops[loop], circuit, self._options.model
                    )
                except CannotOverlap as reason:
                    self._obstacles[loop] = reason.args[0]
        return iterations

    def _pipelines(
        self, iterations: dict[Loop, Iteration], rounds: dict[Loop, Circuit], order: list[Block], clock: Clock
    ) -> dict[Loop, Stages]:
        def fits(loop: Loop) -> bool:
            return Survey(clock.model, order, rounds[loop].exits).period <= clock.period

        pipelines = {}
        for loop, iteration in iterations.items():
            asked, body = loop.interval or 1, iteration.body
            if self._options.period and not loop.is_implied:
                body = with_crowds(body, clock, asked)
            cycles = sum(bool(block.cycle_start) for block in iteration.blocks)
            if cycles <= asked and not body.crowds and not needs_stage_behind_gate(body) and fits(loop):
                continue
            overlap = best_overlap(body, clock, asked)
            # States share their registers and stages do not, so a long pipeline must gain something.
            if loop.is_implied and _LONG_ITERATION <= cycles <= overlap.stages.interval and fits(loop):
                continue
            self._obstacles[loop] = overlap.obstacle
            stages = overlap.stages
            if runs_free(body, stages.interval):
                stages = retime(body, stages, clock)
            check_stages(body, stages, clock, loop.location)
            self._show(f"schedule the loop at {loop.location.short}", stages)
            pipelines[loop] = stages
        return pipelines
