"""How much the stored runs of one design differ, which is where the priors of seed noise come from.

Usage: python -m benchmarks.measured_noise SNAPSHOT_OR_DATABASE
"""

import argparse
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import log, sqrt
from pathlib import Path
from statistics import fmean, median

from cipherbench.results_db.analysis.designs import MeasuredDesign
from cipherbench.results_db.analysis.noise import margin, noise_group, prior_for
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.grouping import grouped
from cipherbench.results_db.records import DECRYPTION_SUFFIX, Run
from cipherbench.results_db.storage.locations import Location

# GCM decrypts with the logic that encrypts, so its two units differ little more than two seeds do.
_WITH_TWIN_UNITS = ("aes_gcm", "serpent_gcm")


def placed_designs(runs: Sequence[Run]) -> list[MeasuredDesign]:
    placed = [run for run in runs if run.fmax_mhz and run.seed]
    by_design = grouped(placed, lambda run: (run.key, run.target, run.options, run.source_hash))
    return [MeasuredDesign.of(seeds, "throughput", stale=False) for seeds in by_design.values()]


def between_seeds(designs: Sequence[MeasuredDesign]) -> Iterator[str]:
    repeated = [design for design in designs if len(design.clocks) > 1]
    for group, alike in grouped(repeated, lambda design: noise_group(design.run)).items():
        yield f"{group}: {_clock_noise(alike)} {_area_spans(alike)}"
        for interface, behind in grouped(alike, lambda design: design.run.interface).items():
            yield f"  {interface}: {_clock_noise(behind)}"


def between_twins(designs: Sequence[MeasuredDesign]) -> Iterator[str]:
    units = [design for design in designs if design.run.unit_for and design.run.core in _WITH_TWIN_UNITS]
    for group, alike in grouped(units, lambda unit: noise_group(unit.run)).items():
        both = grouped(alike, _without_direction).values()
        twins = [[unit.counted[0].fmax_mhz for unit in pair] for pair in both if len(pair) == 2]
        if gaps := [log(first / second) for first, second in twins if first and second]:
            deviation = sqrt(fmean(gap**2 for gap in gaps) / 2)
            yield f"{group}: {len(gaps)} pairs of twin units give {deviation:.1%}."


def _without_direction(unit: MeasuredDesign) -> tuple[str, str, str]:
    return unit.run.core, unit.run.method, unit.run.architecture.removesuffix(DECRYPTION_SUFFIX)


def _clock_noise(designs: Sequence[MeasuredDesign]) -> str:
    own = [sqrt(design.scatter / (len(design.clocks) - 1)) for design in designs]
    repeats = sum(len(design.clocks) - 1 for design in designs)
    pooled = sqrt(sum(design.scatter for design in designs) / repeats)
    prior = prior_for(designs[0].run).deviation
    gaps = [abs(log(a / b)) for design in designs for a, b in combinations(design.clocks, 2)]
    tied = sum(gap <= log(margin(prior, prior)) for gap in gaps) / len(gaps)
    return (
        f"{len(designs)} designs with {repeats} repeats, {pooled:.2%} pooled and {min(own):.1%} to "
        f"{max(own):.1%} each. By the prior, {tied:.0%} of the gaps between two seeds of one design are ties."
    )


def _area_spans(designs: Sequence[MeasuredDesign]) -> str:
    areas = [[run.area for run in design.counted if run.area] for design in designs]
    spans = [max(seeds) / min(seeds) - 1 for seeds in areas]
    return f"Area spans {median(spans):.1%} in the median design and {max(spans):.1%} at most."


def main() -> None:
    parser = argparse.ArgumentParser(description="Print the seed noise of stored runs.")
    parser.add_argument("results", type=Path, help="a snapshot or a database")
    path = parser.parse_args().results
    designs = placed_designs(Results.read(Location(path)).of_every_kind.runs)
    if not (lines := [*between_seeds(designs), *between_twins(designs)]):
        raise SystemExit(f"No design in {path} has two seeds.")
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
