"""How far another placement would move a figure. docs/rankings.md gives the method and its sources."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import exp, hypot, pi, sqrt
from typing import NamedTuple

from cipherbench.results_db.analysis.designs import MeasuredDesign
from cipherbench.results_db.analysis.metrics import LOWER_IS_BETTER
from cipherbench.results_db.records import AXIS, GE, Metric, Run

Z_95 = 1.96  # 95% of a normal distribution is within this many standard deviations


class Prior(NamedTuple):
    deviation: float  # the standard deviation of ln(Fmax) from one run of a design to the next
    weight: int  # it counts as this many repeats, a repeat being a design's seed after its first
    is_borrowed: bool


_ONE_LANE, _SEVERAL_LANES = "ecp5, one lane", "ecp5, several lanes"
# The shipped designs have many more repeats, but differ so much in noise that they say less of another.
_PRIORS = {
    "ecp5": Prior(0.034, 20, is_borrowed=False),
    "artix7-open": Prior(0.075, 10, is_borrowed=False),
    # Even with the usual placer, line-rate units vary about twice as much as iterative cores.
    _ONE_LANE: Prior(0.075, 10, is_borrowed=False),
    # They have another placer. Its figure is from the gaps between units that are nearly the same circuit.
    _SEVERAL_LANES: Prior(0.11, 4, is_borrowed=True),
}
_OTHER_NEXTPNR = Prior(_PRIORS["artix7-open"].deviation, 4, is_borrowed=True)
_VIVADO = Prior(0.03, 4, is_borrowed=True)
# In repeats: what the target's noise counts for beside one design's own seeds.
_WEIGHT_OF_TARGET = 4
# Of the median of so many standard normal values. Beyond the table, pi / (2 n + 1) is near enough.
_MEDIAN_VARIANCES = {1: 1.0, 2: 0.5, 3: 0.4487, 4: 0.2982, 5: 0.2868, 6: 0.2147}


@dataclass(frozen=True)
class SeedNoise:
    """Of one run on a target: the prior, pooled with the seeds of the designs at hand."""

    deviation: float
    repeats: int
    is_borrowed: bool  # the prior, that is
    wide_units: "SeedNoise | None" = None  # theirs, where they stand beside other designs

    def error_of(self, design: MeasuredDesign) -> float:
        """The standard error of ln(Fmax). A few seeds that happen to agree never lower the noise."""
        if self.wide_units and _is_wide(design):
            return self.wide_units.error_of(design)
        seeds, usual = len(design.clocks), self.deviation**2
        own = (_WEIGHT_OF_TARGET * usual + design.scatter) / (_WEIGHT_OF_TARGET + seeds - 1)
        return sqrt(max(usual, own) * _MEDIAN_VARIANCES.get(seeds, pi / (2 * seeds + 1)))


def noise_group(run: Run) -> str:
    """The name of the runs that share a prior."""
    if (run.interface, run.target) != (AXIS, "ecp5"):
        return run.target
    return _SEVERAL_LANES if run.has_several_lanes else _ONE_LANE


def prior_for(run: Run) -> Prior:
    return _VIVADO if run.summary == "best" else _PRIORS.get(noise_group(run), _OTHER_NEXTPNR)


def seed_noise(designs: Sequence[MeasuredDesign], metric: Metric) -> SeedNoise | None:
    """Of designs on one target and interface. None unless the metric rests on a placed design's clock."""
    placed = [design for design in designs if design.clocks and design.run.area_unit != GE]
    if not placed or metric in LOWER_IS_BETTER:
        return None
    wide = [design for design in placed if _is_wide(design)]
    usual = [design for design in placed if not _is_wide(design)]
    return replace(_pooled(usual), wide_units=_pooled(wide)) if usual and wide else _pooled(placed)


def _is_wide(design: MeasuredDesign) -> bool:
    return noise_group(design.run) == _SEVERAL_LANES


def _pooled(placed: Sequence[MeasuredDesign]) -> SeedNoise:
    prior = prior_for(placed[0].run)
    repeats = sum(len(design.clocks) - 1 for design in placed)
    scatter = prior.weight * prior.deviation**2 + sum(design.scatter for design in placed)
    return SeedNoise(sqrt(scatter / (prior.weight + repeats)), repeats, prior.is_borrowed)


def margin(first_error: float, second_error: float) -> float:
    """Noise moves the ratio of two figures by less than this factor, up or down, 19 times in 20."""
    return exp(Z_95 * hypot(first_error, second_error))
