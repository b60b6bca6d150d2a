"""How far two rankings of the same designs agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import hypot
from typing import Any

from cipherbench.results_db.analysis.noise import SeedNoise, margin
from cipherbench.results_db.analysis.ranking import Place

FEWEST_PAIRS = 3
RIVALS_FACTOR = 1.5  # two designs are close rivals if their figures are within it


@dataclass(frozen=True)
class Swap:
    ahead_in_first: Place
    ahead_in_second: Place  # both places are those of the first ranking
    is_tied: bool


def coefficients(pairs: Sequence[tuple[Place, Place]], side: str) -> tuple[dict[str, Any], list[str]]:
    """With the reason where there are none. `side` is what the rankings differ in, such as "method"."""
    first, second = ([pair[index].value or 0 for pair in pairs] for index in (0, 1))
    none = dict.fromkeys(["spearman", "kendall", "spearman_interval", "kendall_interval"])
    if len(pairs) < FEWEST_PAIRS:
        return none, [f"A correlation needs at least {FEWEST_PAIRS} pairs, and there are {len(pairs)}."]
    if len(set(first)) == 1 or len(set(second)) == 1:
        return none, [f"One {side} gives every cipher the same value, so there is no order to correlate."]
    from cipherbench.results_db.analysis.statistics import Figures, rank_correlations

    rho, tau = rank_correlations(
        Figures(first, [place.error for place, _ in pairs]),
        Figures(second, [place.error for _, place in pairs]),
    )
    return dict(zip(none, [rho.value, tau.value, list(rho.interval), list(tau.interval)], strict=True)), []


def ratio_ends(ratio: float | None, first: Place, second: Place) -> dict[str, float | None]:
    """The 95% interval that seed noise leaves to the ratio of two figures; none where there is no noise."""
    if ratio is None or not (first.error or second.error):
        return {"ratio_low": None, "ratio_high": None}
    factor = margin(first.error, second.error)
    return {"ratio_low": ratio / factor, "ratio_high": ratio * factor}


def mean_interval(ratios: Sequence[float | None], pairs: Sequence[tuple[Place, Place]]) -> list[float] | None:
    """Of the geometric mean of the pairs' ratios."""
    known = [(ratio, hypot(a.error, b.error)) for ratio, (a, b) in zip(ratios, pairs, strict=True) if ratio]
    if len(known) < FEWEST_PAIRS:
        return None
    from cipherbench.results_db.analysis.statistics import Figures, geometric_mean_interval

    return geometric_mean_interval(Figures(*zip(*known, strict=True)))


def noise_keys(noise: SeedNoise | None) -> dict[str, Any] | None:
    if noise is None:
        return None
    keys = {"deviation": noise.deviation, "repeats": noise.repeats, "borrowed": noise.is_borrowed}
    return keys | ({"wide_units": noise_keys(noise.wide_units)} if noise.wide_units else {})


def swaps(pairs: Sequence[tuple[Place, Place]]) -> list[Swap]:
    """Every two designs in opposite orders. The pairs are in the order of the first ranking."""
    return [
        Swap(upper[0], lower[0], any(map(Place.is_tied_with, upper, lower)))
        for upper, lower in combinations(pairs, 2)
        if upper[0].rank != lower[0].rank and (upper[1].rank or 0) > (lower[1].rank or 0)
    ]


def close_rivals(pairs: Sequence[tuple[Place, Place]]) -> dict[str, Any]:
    """How the second ranking orders every two designs that are close in the first, yet not tied.

    The first ranking alone picks them, since leaving out those tied in the second would raise the share.
    """
    close = [(a, b) for a, b in combinations(pairs, 2) if a[0].is_within(RIVALS_FACTOR, b[0])]
    untied = [(upper[1], lower[1]) for upper, lower in close if not upper[0].is_tied_with(lower[0])]
    unlike = [(upper, lower) for upper, lower in untied if (upper.rank or 0) >= (lower.rank or 0)]
    alike = len(untied) - len(unlike)
    return {
        "factor": RIVALS_FACTOR,
        "tied": len(close) - len(untied),
        "untied": len(untied),
        "alike": alike,
        "reversed": sum(not upper.is_tied_with(lower) for upper, lower in unlike),
        "share": alike / len(untied) if untied else None,
    }
