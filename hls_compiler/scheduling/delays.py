"""How long logic takes on a target. A time is in nanoseconds after the registers' outputs have settled."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil, log, log2
from pathlib import Path

from cipherbench.hls_compiler.errors import CompileError
from cipherbench.hls_compiler.ir.arithmetic import factor_widths
from cipherbench.hls_compiler.ir.nodes import Node, pieces
from cipherbench.hls_compiler.ir.program import Port

DEFAULT_TARGET = "ecp5"
DSP_BITS = 18
_LUT_INPUTS = 4
_SUMS = ("add", "sub")


@dataclass(frozen=True)
class DelayModel:
    register: float  # clock to output, and set-up
    lut: float  # one level of logic
    fanout: float  # each doubling of the bits that one signal steers
    carry: float  # into and out of a carry chain
    carry_bit: float  # along it
    table_bit: float  # each address bit of a ROM beyond a LUT's inputs
    dsp: float  # one multiplier block, unregistered
    block_ram: float  # how much later than a register's its word comes

    @property
    def shortest_period(self) -> float:
        """The handshakes alone take about this long."""
        return ceil(2 * (self.register + 2 * self.lut)) / 2

    def merged(self, times: Iterable[float], copies: int = 1) -> float:
        """When a tree of LUTs has combined the signals, if the late ones enter near its root."""
        times = list(times)
        if not times:
            return 0.0
        last = max(times)
        inputs = copies * sum(_LUT_INPUTS ** ((time - last) / self.lut) for time in times)
        return last + self.lut * log(inputs, _LUT_INPUTS)

    def spread(self, bits: int) -> float:
        return self.fanout * log2(max(bits, 1))

    def word(self, port: Port) -> float:
        if port.is_read_parked:
            return self.lut
        return self.block_ram if port.is_block_ram else port.delay

    def adder(self, bits: int) -> float:
        return self.carry + self.carry_bit * bits

    def finish(self, node: Node, times: Sequence[float]) -> float:
        """When a node that is not wiring settles, given when its operands do."""
        varying = [time for time, arg in zip(times, node.args, strict=True) if arg.support]
        last, width = max(varying, default=0.0), node.args[0].width
        match node.op:
            case "mux":
                return self.merged([times[0] + self.spread(node.width), *varying[1:]])
            case "eq":
                return self.merged(varying, width)
            case "pick" if node.args[1].support:
                steered = times[0] + self.spread(node.args[1].width // 2)
                return self.merged([steered, times[1]], 1 << width)
            case "pick":
                return last + self.lut + self.table_bit * max(width - _LUT_INPUTS, 0)
            case "add" | "sub" | "ult" if width * len(varying) <= _LUT_INPUTS:
                return self.merged(varying, width)
            case "add" | "sub":
                # Synthesis makes a sum of sums one level of full adders more, with no second carry chain.
                starts = [
                    max(time - self.adder(width) + self.lut, 0.0) if arg.op in _SUMS and time else time
                    for time, arg in zip(times, node.args, strict=True)
                ]
                return max(max(starts) + self.adder(width), last)
            case "ult":
                return last + self.adder(width)
            case "mul":
                return last + self._multiplier(node)
            case "udiv" | "urem":
                return last + width * (self.adder(width) + self.lut)
        return self.merged(varying)

    def _multiplier(self, node: Node) -> float:
        rows, columns = [ceil(width / DSP_BITS) for width in factor_widths(node)[1]]
        if rows * columns == 1:
            return self.dsp
        return self.dsp + self.adder(node.width) + self.lut * log2(rows * columns / 2)


@cache
def delay_model(target: str = DEFAULT_TARGET) -> DelayModel:
    models = tomllib.loads(Path(__file__).with_name("delay_models.toml").read_text(encoding="utf-8"))
    if target.casefold() not in models:
        raise CompileError(f"there is no delay model for '{target}'; choose from {', '.join(models)}")
    return DelayModel(**models[target.casefold()])


def drivers(value: Node) -> dict[Node, int]:
    """The logic and the leaves behind the wiring, with the number of bits that one of their bits drives."""
    found: dict[Node, int] = {}
    for _, width, base, _ in pieces(value):
        if base.op == "repeat":
            for driver in drivers(base.args[0]):
                found[driver] = found.get(driver, 0) + width
        elif base.support:
            found.setdefault(base, 1)
    return found


class Times:
    """When each expression settles within one cycle, given the leaves that are late."""

    def __init__(self, model: DelayModel, leaves: Mapping[Node, float]) -> None:
        self._model = model
        self._known = dict(leaves)

    def of(self, node: Node) -> float:
        time = self._known.get(node)
        if time is None:
            if not node.args or not node.support:
                time = 0.0
            elif node.op in ("slice", "concat", "repeat"):
                spread = self._model.spread
                time = max([self.of(driver) + spread(loads) for driver, loads in drivers(node).items()])
            else:
                time = self._model.finish(node, [self.of(arg) for arg in node.args])
            self._known[node] = time
        return time


@dataclass(frozen=True)
class Clock:
    """A period, and what it leaves for logic."""

    model: DelayModel
    period: float

    @property
    def for_data(self) -> float:
        """A value still passes its register's multiplexer."""
        return self.period - self.model.register - data_margin(self.model)

    @property
    def for_control(self) -> float:
        """A condition still joins the handshakes, and goes to many clock enables."""
        return max(self.period - self.model.register - control_margin(self.model), self.model.lut)


def data_margin(model: DelayModel) -> float:
    return model.lut / 4


def control_margin(model: DelayModel) -> float:
    return model.lut / 2 + model.spread(32)
