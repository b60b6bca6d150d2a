"""How each FIFO is built. With a period, the streams of tasks are built for the clock."""

from dataclasses import dataclass

from cipherbench.hls_compiler.ir.program import Port, Program
from cipherbench.hls_compiler.scheduling.delays import DelayModel
from cipherbench.hls_compiler.structure import Fifo

_LUT_RAM_WORDS = 16
_LEAST_BLOCK_RAM_BITS = 1024
# Timing more bits would cost a loop its interval, where its test needs only one of them.
_WIDEST_TIMED_WORD = 128
# From the cycle in which a reader makes room to that in which a word written for it can be read.
_SHALLOW_LAG, _DEEP_LAG = 1, 6


@dataclass(frozen=True)
class FifoPlan:
    places: int
    limit: int  # with this many words it reports that it is full
    is_deep: bool = False  # it has registers before and after its memory
    is_block_ram: bool = False


def time_streams(fifos: list[Fifo], programs: list[Program], model: DelayModel) -> None:
    """Tells the tasks' ports, before they are scheduled, what the FIFOs can do."""
    accesses = [block.access for program in programs for block in program.blocks() if block.access]
    polled = {access.resource for access in accesses if access.kind == "poll"}
    for fifo in [fifo for fifo in fifos if fifo.is_stream]:
        # A poll must see a word as soon as it is written, and no room that is kept for late words.
        fifo.may_lag = polled.isdisjoint([*fifo.source.ports, *fifo.sink.ports])
        for port in fifo.sink.ports:
            port.is_inner_stream, port.takes_late_words = True, polled.isdisjoint(fifo.sink.ports)
        for port in fifo.source.ports:
            port.is_inner_stream, port.delay = True, _word_delay(port, model)
            port.is_read_parked = plan_fifo(fifo).is_deep  # until the scheduler finds that it cannot be


def plan_fifo(fifo: Fifo) -> FifoPlan:
    # A read frees its place only when the reader's cycle completes, so a stream gets one more.
    asked = fifo.depth + fifo.is_stream
    late = max([port.late_words for port in fifo.sink.ports], default=0)
    # A pipeline that was held asks early, so that its first word comes before the reader has run dry.
    limit = max(asked + 1, late + _SHALLOW_LAG + 1) if late else asked
    places = limit + late
    if not fifo.may_lag or places <= _LUT_RAM_WORDS:
        return FifoPlan(places, limit)
    # Its flag is two cycles old, and one more place keeps its count from wrapping.
    spare = late + 3
    places = max(asked, late + _DEEP_LAG + 1) + spare
    return FifoPlan(places, places - spare, True, places * fifo.sink.width >= _LEAST_BLOCK_RAM_BITS)


def _word_delay(port: Port, model: DelayModel) -> float:
    """An address, or the choice between two registers, goes to a LUT for each bit."""
    return model.spread(min(port.width, _WIDEST_TIMED_WORD)) + model.lut
