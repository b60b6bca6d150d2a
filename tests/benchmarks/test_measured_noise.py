"""The figures that the priors of seed noise are taken from."""

from math import exp

from benchmarks.measured_noise import between_seeds, between_twins, placed_designs
from tests.results_db.made_up import run, timing


def unit(cipher, lanes, suffix, mhz):
    name = f"lanes{lanes}{suffix}"
    return run(cipher, interface="axis", architecture=name, timing=timing(128 * lanes), fmax_mhz=mhz)


def test_seeds_give_the_noise_of_the_clock_and_the_span_of_the_area():
    seeds = [(1, -0.1, 1000), (2, 0, 1020), (3, 0.1, 1050)]
    runs = [run(seed=seed, fmax_mhz=100 * exp(gap), area=area) for seed, gap, area in seeds]
    summary, _ = between_seeds(placed_designs([*runs, run("once")]))
    assert summary.startswith("ecp5: 1 designs with 2 repeats, 10.00% pooled")
    assert summary.endswith("Area spans 5.0% in the median design and 5.0% at most.")


def test_only_the_two_units_of_one_gcm_design_are_twins():
    gaps = {("aes_gcm", 1): 0.02, ("aes_gcm", 4): 0.2, ("serpent_gcm", 2): 0, ("ocb", 4): 0.9}
    runs = [unit("serpent_gcm", 4, "", 50)]
    for design, gap in gaps.items():
        runs += [unit(*design, "", 100), unit(*design, "_decrypt", 100 * exp(gap))]
    # A gap holds the noise of two runs: 0.02 / sqrt(2), and sqrt((0.2 ** 2 + 0) / 4).
    assert sorted(between_twins(placed_designs(runs))) == [
        "ecp5, one lane: 1 pairs of twin units give 1.4%.",
        "ecp5, several lanes: 2 pairs of twin units give 10.0%.",
    ]
