"""How often the ties and the 95% intervals are right, in made-up studies whose truth is known. No tool runs.

Usage: python -m benchmarks.seed_noise [--studies N]
"""

import argparse
from collections import Counter
from collections.abc import Mapping
from math import asin, exp, hypot, pi, sqrt
from random import Random
from typing import NamedTuple

from cipherbench.results_db.analysis.agreement import coefficients, mean_interval, ratio_ends
from cipherbench.results_db.analysis.designs import MeasuredDesign
from cipherbench.results_db.analysis.metrics import Workload
from cipherbench.results_db.analysis.noise import prior_for, seed_noise
from cipherbench.results_db.analysis.ranking import Place, places
from tests.results_db.made_up import run, timing

MEAN_RATIO = 1.1
_TIMING = timing()
_PRIOR = prior_for(run(target="ecp5")).deviation


class World(NamedTuple):
    """The last three are standard deviations of logarithms."""

    ciphers: int
    seeds: int
    between_ciphers: float
    between_methods: float
    noise: float = _PRIOR  # the root mean square over the designs, each of which has its own


WORLDS = {
    "16 ciphers far apart, methods close": World(16, 1, 1.5, 0.08),
    "The same with 5 seeds": World(16, 5, 1.5, 0.08),
    "8 ciphers, methods far apart": World(8, 1, 1.1, 0.45),
    "8 close rivals": World(8, 1, 0.1, 0.03),
    "16 ciphers within twice the noise": World(16, 1, 2 * _PRIOR, 0.027),
    "30 ciphers, weak agreement": World(30, 1, 0.5, 0.8),
    "Noise twice the prior, 3 seeds": World(16, 3, 1.5, 0.08, 2 * _PRIOR),
    "Noise twice the prior, 1 seed": World(16, 1, 1.5, 0.08, 2 * _PRIOR),
}
CHECKS = ("ρ", "τ", "A ratio", "Mean ratio", "Equals tied")


def measured(name: str, true_mhz: float, world: World, chance: Random) -> MeasuredDesign:
    # The designs' variances follow an inverse gamma law, whose long tail stands for the odd noisy design.
    noise = world.noise * sqrt(2 / chance.gammavariate(3, 1))
    clocks = [true_mhz * exp(chance.gauss(0, noise)) for _ in range(world.seeds)]
    runs = [run(name, seed=seed, fmax_mhz=mhz, timing=_TIMING) for seed, mhz in enumerate(clocks)]
    return MeasuredDesign(runs, runs, stale=False)


def placed(truth: list[tuple[float, float]], world: World, chance: Random) -> list[tuple[Place, Place]]:
    """Each cipher's two places, in the order of `truth`, which holds its two true clocks."""
    sides = [
        [measured(f"c{k}", both[side], world, chance) for k, both in enumerate(truth)] for side in (0, 1)
    ]
    noise = seed_noise([*sides[0], *sides[1]], "throughput")
    rtl, hls = ({p.design.run.id: p for p in places(side, "throughput", Workload(), noise)} for side in sides)
    return [(rtl[f"c{k}"], hls[f"c{k}"]) for k in range(len(truth))]


def one_study(world: World, chance: Random) -> Mapping[str, float]:
    """For each check, the share of its answers that were right."""
    clocks = [100 * exp(chance.gauss(0, world.between_ciphers)) for _ in range(world.ciphers)]
    truth = [(mhz, mhz / MEAN_RATIO * exp(chance.gauss(0, world.between_methods))) for mhz in clocks]
    pairs = placed(truth, world, chance)
    ratios = [rtl.value / hls.value for rtl, hls in pairs]
    answer, _ = coefficients(pairs, "method")
    ends = [ratio_ends(ratio, *pair).values() for ratio, pair in zip(ratios, pairs, strict=True)]
    # Of a bivariate normal distribution, both rank correlations follow from Pearson's.
    pearson = world.between_ciphers / hypot(world.between_ciphers, world.between_methods)
    cases = [
        [(answer["spearman_interval"], 6 / pi * asin(pearson / 2))],
        [(answer["kendall_interval"], 2 / pi * asin(pearson))],
        [(each, rtl / hls) for each, (rtl, hls) in zip(ends, truth, strict=True)],
        [(mean_interval(ratios, pairs), MEAN_RATIO)],
    ]
    shares = [sum(low <= true <= high for (low, high), true in case) / len(case) for case in cases]
    equals = placed([(100, 100)] * world.ciphers, world, chance)
    tied = sum(len(place.tied_with) for place, _ in equals) / (world.ciphers * (world.ciphers - 1))
    return dict(zip(CHECKS, [*shares, tied], strict=True))


def shares_right(world: World, studies: int, seed: int = 0) -> dict[str, float]:
    chance, totals = Random(seed), Counter[str]()
    for _ in range(studies):
        totals.update(one_study(world, chance))
    return {check: totals[check] / studies for check in CHECKS}


def main() -> None:
    parser = argparse.ArgumentParser(description="Check the ties and intervals on made-up studies.")
    parser.add_argument("--studies", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    print(f"| Made-up study | {' | '.join(CHECKS)} |\n|---|{'--:|' * len(CHECKS)}")
    for name, world in WORLDS.items():
        shares = shares_right(world, arguments.studies, arguments.seed).values()
        print(f"| {name} | {' | '.join(f'{share:.0%}' for share in shares)} |")


if __name__ == "__main__":
    main()
