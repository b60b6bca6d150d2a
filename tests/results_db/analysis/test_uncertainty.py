"""Seed noise, ties, intervals and close rivals, against values worked out on paper and a known truth."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from benchmarks.seed_noise import WORLDS, shares_right
from cipherbench.results_db.analysis import statistics
from cipherbench.results_db.analysis.across_targets import correlate_targets, select_two_targets
from cipherbench.results_db.analysis.query import Query
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.analysis.selection import select
from cipherbench.results_db.output import reports
from cipherbench.results_db.output.ranking_report import ranking_report
from cipherbench.results_db.output.uncertainty import interval_text
from tests.results_db.analysis.test_analysis import correlated, pairs, ranked
from tests.results_db.made_up import asic_run, run, sources, timing

EVERY_UNIT = {"interface": "axis", "architectures": ["all"]}


def seeded(**clocks):
    return [run(c, seed=seed, fmax_mhz=fmax) for c in clocks for seed, fmax in enumerate(clocks[c], 1)]


def ties(runs, **query):
    return {row["id"]: "".join(row["tied_with"]) for row in ranked(runs, **query)}


def test_with_one_seed_all_within_the_noise_are_tied_and_equals_share_a_rank():
    # exp(1.96 * sqrt(2) * 0.034) is 1.0988.
    runs = seeded(a=[109.9], b=[109.8], c=[104], d=[100], e=[50], f=[50], g=[40])
    assert ties(runs) == {"a": "bc", "b": "acd", "c": "abd", "d": "bc", "e": "f", "f": "e", "g": ""}
    assert [row["rank"] for row in ranked(runs)] == [1, 2, 3, 4, 5, 5, 7]


def test_seeds_are_pooled_with_the_prior_and_raise_only_their_own_design_further():
    runs = seeded(noisy=100 * np.exp([-0.1, 0, 0.1]), quiet=[50] * 3, once=[20])
    pooled = (20 * 0.034**2 + 0.02) / (20 + 4)
    own = (4 * pooled + 0.02) / (4 + 2)
    median_of_three = 1 - 3**0.5 / np.pi
    errors = np.sqrt([own * median_of_three, pooled * median_of_three, pooled])
    assert [row["relative_error"] for row in ranked(runs)] == approx(errors, rel=1e-3)
    assert correlated(runs)["seed_noise"] == {
        "deviation": approx(pooled**0.5),
        "repeats": 4,
        "borrowed": False,
    }


def units(lanes, target="ecp5", **clocks):
    unit = {"interface": "axis", "architecture": f"lanes{lanes}", "timing": timing(128 * lanes, lanes)}
    return [replace(each, target=target, **unit) for each in seeded(**clocks)]


def errors(runs):
    return {row["cipher"]: row["relative_error"] for row in ranked(runs, **EVERY_UNIT)}


@pytest.mark.parametrize(("lanes", "is_tied"), [(1, False), (2, True), (4, True)])
def test_a_gap_that_orders_units_with_one_lane_ties_wider_ones(lanes, is_tied):
    first, _ = ranked(units(lanes, a=[130], b=[100]), **EVERY_UNIT)
    assert bool(first["tied_with"]) == is_tied


def test_a_gap_that_orders_iterative_cores_ties_units_with_one_lane():
    assert not ranked(seeded(a=[120], b=[100]))[0]["tied_with"]
    assert ranked(units(1, a=[120], b=[100]), **EVERY_UNIT)[0]["tied_with"]


def test_wide_units_and_the_others_pool_their_seeds_apart():
    runs = [*units(1, a=[90], b=[80] * 3), *units(4, c=[70], d=100 * np.exp([-0.2, 0, 0.2]))]
    narrow, wide = (10 * 0.075**2 / 12) ** 0.5, ((4 * 0.11**2 + 0.08) / 6) ** 0.5
    assert [errors(runs)[name] for name in "ac"] == approx([narrow, wide])
    assert correlated(runs, **EVERY_UNIT)["seed_noise"] == {
        "deviation": approx(narrow),
        "repeats": 2,
        "borrowed": False,
        "wide_units": {"deviation": approx(wide), "repeats": 2, "borrowed": True},
    }


def test_iterative_cores_and_line_rate_units_never_share_a_noise():
    runs = [*seeded(a=[100]), *units(1, b=[100])]
    assert errors(runs) == {"b": approx(0.075)}
    [iterative] = ranked(runs, interface="caesar", architectures=["all"])
    assert iterative["relative_error"] == approx(0.034)
    assert len(ranked(runs, architectures=["all"])) == 1


def test_wide_units_have_the_usual_noise_where_they_have_the_usual_placer():
    assert errors(units(4, "artix7-open", a=[100])) == {"a": approx(0.075)}


def test_a_ranking_of_all_widths_names_both_noises():
    selection = select(Results([*units(1, a=[100]), *units(4, b=[99])]), Query(**EVERY_UNIT))
    words = "7.5% of one run's Fmax, or 11.0% with several lanes (a borrowed figure)."
    assert words in " ".join(ranking_report(selection, "table").split())


def test_a_noisy_design_is_tied_past_a_quiet_one_that_is_not():
    runs = seeded(a=[115] * 3, b=[101] * 3, c=[75, 100, 125], **{f"z{k}": [10] * 9 for k in range(20)})
    assert [ties(runs)[name] for name in "abc"] == ["c", "c", "ab"]


@pytest.mark.parametrize("seeds", [2, 3, 4, 5, 6, 7, 9, 25])
def test_the_error_of_a_median_is_that_of_simulated_medians(seeds):
    medians = np.median(np.random.default_rng(1).normal(size=(20_000, seeds)), axis=1)
    many, one = ranked(seeded(many=[200] * seeds, one=[100]))
    assert many["relative_error"] / one["relative_error"] == approx(medians.std(), rel=0.02)


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ({}, "3.4% of one run's Fmax."),
        ({"target": "artix7-open"}, "7.5% of one run's Fmax."),
        ({"target": "another-family"}, "7.5% of one run's Fmax (a borrowed figure)."),
        ({"target": "artix7", "summary": "best"}, "3.0% of one run's Fmax (a borrowed figure)."),
    ],
)
def test_a_ranking_names_the_noise_of_its_target(setting, words):
    selection = select(Results([run("a", **setting), run("b", fmax_mhz=99, **setting)]), Query())
    assert words in " ".join(ranking_report(selection, "table").split())


@pytest.mark.parametrize(
    ("make", "changes", "metric"),
    [
        (asic_run, {}, "throughput-per-area"),
        (run, {"target": "xc7-estimate", "fmax_mhz": None}, "area"),
        (run, {}, "area"),
    ],
)
def test_figures_without_placement_noise_get_none(make, changes, metric):
    areas = {"a": 1000, "b": 1001, "c": 1001}
    runs = [make(c, method, area=area, **changes) for c, area in areas.items() for method in ("rtl", "hls")]
    assert ties(runs, metric=metric) == {"a": "", "b": "c", "c": "b"}
    answer = correlated(runs, metric=metric)
    assert answer["seed_noise"] is None and answer["geometric_mean_interval"] == [1, 1]
    assert {(row["ratio_low"], row["ratio_high"]) for row in answer["ratios"]} == {(None, None)}


def test_a_swap_and_a_lead_are_tied_past_a_design_between():
    answer = correlated(pairs(a=(104, 100), b=(102, 102), aes_gcm=(100, 104), d=(50, 50)))
    assert [swap["tied"] for swap in answer["swaps"]] == [True] * 3
    assert answer["tied_with_aes_gcm"] == ["a", "b"]


def test_the_intervals_of_ratios():
    answer = correlated(pairs(a=(400, 100), b=(100, 50), c=(10, 10)))
    assert [answer["ratios"][0][end] for end in ("ratio_low", "ratio_high")] == approx(
        [3.640, 4.395], abs=1e-3
    )
    # The logarithms to base 2 are 2, 1 and 0, and Student's t for 2 degrees of freedom is 4.303.
    assert np.log2(answer["geometric_mean_interval"]) == approx([1 - 2.484, 1 + 2.484], abs=1e-3)
    # Equal ratios leave the noise: 4.303 * 0.034 * sqrt(2 / 3).
    answer = correlated(pairs(a=(400, 400), b=(100, 100), c=(10, 10)))
    assert np.log(answer["geometric_mean_interval"]) == approx([-0.1195, 0.1195], abs=1e-4)


def test_between_two_targets_each_has_its_own_noise():
    runs = [make(c, fmax_mhz=f) for make in (run, asic_run) for c, f in (("a", 100), ("b", 101))]
    query = Query(target="ecp5", against_target="osu018", metric="throughput")
    answer = correlate_targets(select_two_targets(Results(runs, sources(runs)), query))
    assert (answer["seed_noise"]["deviation"], answer["against_seed_noise"]) == (approx(0.034), None)
    assert answer["ratios"][0]["ratio_high"] == approx(1.0689, abs=1e-4)  # exp(1.96 * 0.034)


@pytest.mark.parametrize(
    ("count", "text"),
    [
        (3, "Spearman 1.000 (95%: -1.00 to 1.00), Kendall 1.000 (95%: -1.00 to 1.00)"),
        # tanh(atanh(1 - 1/84) - 1.96 * sqrt(1.5 / 5)) and tanh(atanh(1 - 1/28) - 1.96 * sqrt(0.437 / 4))
        (8, "Spearman 1.000 (95%: 0.90 to 1.00), Kendall 1.000 (95%: 0.88 to 1.00)"),
    ],
)
def test_equal_rankings_are_not_shown_as_certain(count, text):
    answer = correlated(pairs(**{f"c{k}": (2**k, 2**k) for k in range(count)}))
    assert reports.coefficients_text(answer).startswith(text)


def test_the_ends_of_an_interval_never_look_the_same():
    assert interval_text([0.99996, 1]) == "95%: 0.99996 to 1.0000"


def test_noise_widens_the_intervals_of_the_same_figures_and_they_repeat():
    runs = {
        make: [make(f"c{k}", method, fmax_mhz=100 + k) for k in range(12) for method in ("rtl", "hls")]
        for make in (run, asic_run)
    }
    noisy, exact = map(correlated, runs.values())
    for key in ("spearman_interval", "kendall_interval"):
        assert noisy[key][0] < 0.5 < 0.9 < exact[key][0]
    assert correlated(runs[run]) == noisy


def test_resampled_coefficients_are_scipys():
    x, y = np.random.default_rng(0).integers(6, size=(2, 30, 10)).astype(float)
    for ours, scipys in zip(statistics._coefficients(x, y), (stats.spearmanr, stats.kendalltau), strict=True):
        assert ours == approx([scipys(a, b).statistic for a, b in zip(x, y, strict=True)])


def test_close_rivals():
    # Tied by RTL: cd. Alike: ac, ad, bc and bd. Reversed within the noise: ab. Clearly reversed: ef.
    clocks = {"a": (150, 99), "b": (120, 100), "c": (101, 60), "d": (100, 70), "e": (60, 10), "f": (50, 20)}
    answer = correlated(pairs(**clocks))
    counts = {"tied": 1, "untied": 6, "alike": 4, "reversed": 1}
    assert answer["close_rivals"] == {"factor": 1.5, "share": approx(4 / 6), **counts}
    assert (
        "Close rivals, within a factor of 1.5 by RTL: HLS orders 4 of 6 pairs alike (67%), "
        "and clearly reverses 1. Left out as tied by RTL: 1."
    ) in reports.findings(answer)


def test_rivals_that_hls_finds_equal_are_not_ordered_alike():
    runs = [run("a", area=100), run("b", area=120), run("a", "hls"), run("b", "hls")]
    rivals = correlated(runs, metric="area")["close_rivals"]
    assert (rivals["untied"], rivals["alike"], rivals["reversed"]) == (1, 0, 0)


def test_without_close_rivals_there_is_no_share():
    answer = correlated(pairs(a=(151, 151), b=(100, 100)))
    assert answer["close_rivals"]["share"] is None
    assert "Close rivals, within a factor of 1.5 by RTL: none." in reports.findings(answer)


def test_intervals_hold_a_known_truth_and_equals_are_tied(monkeypatch):
    monkeypatch.setattr(statistics, "RESAMPLES", 200)
    shares = shares_right(WORLDS["8 close rivals"], studies=100)
    assert min(shares.values()) >= 0.9
    assert (shares["A ratio"], shares["Equals tied"]) == approx((0.95, 0.95), abs=0.025)


def test_the_example_of_the_manual():
    answer = correlated(pairs(a=(400, 360), b=(140, 100), c=(104, 120), d=(100, 90), e=(20, 20)))
    assert (answer["spearman"], answer["kendall"]) == (0.9, 0.8)
    # tanh(atanh(0.9 - 1/20) - 1.96 * sqrt(1.405 / 2))
    assert answer["spearman_interval"] == approx([-0.37, 1], abs=0.005)
    assert [answer["close_rivals"][key] for key in ("tied", "untied", "alike", "reversed")] == [1, 2, 1, 1]
    assert [row["suboptimal"] for row in answer["ratios"]] == [None, "hls", "rtl", None, None]
