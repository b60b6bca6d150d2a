"""Architectures, interfaces, kinds, origins and a study's rules: what is compared, and what never mixes."""

import pytest

from cipherbench.results_db.analysis.correlation import correlate
from cipherbench.results_db.analysis.coverage import coverage
from cipherbench.results_db.analysis.crossover import compare
from cipherbench.results_db.analysis.query import Query
from cipherbench.results_db.analysis.ranking import ranking_rows
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.analysis.selection import select, select_for_ranking
from cipherbench.results_db.errors import ResultsError
from cipherbench.results_db.study import Study
from tests.results_db.made_up import STUDY, failure, run, software, sources


def shown(results, *keys, **query):
    selection = select(results, Query(**query))
    return [tuple(row[key] for key in keys) for row in ranking_rows(selection)], " ".join(selection.notes)


def test_a_ranking_of_named_ciphers_tells_which_of_their_cores_were_not_run():
    runs = [run("alpha"), run("alpha", "hls"), run("beta"), run("beta", "hls"), run("gamma")]
    results = Results(runs[:3], sources(runs, sets={"two": ["alpha", "beta"]}))

    def notes(**query):
        return select_for_ranking(results, Query(**query)).notes

    assert notes(sets=["two"]) == ["Not run on ecp5, and so not ranked: beta (HLS)."]
    assert notes(ciphers=["alpha", "gamma"]) == ["Not run on ecp5, and so not ranked: gamma (RTL)."]
    assert notes(ciphers=["alpha"]) == notes() == []


def test_architectures_are_designs_of_their_own():
    runs = [run(), run(architecture="x2", area=1500, fmax_mhz=180), failure(architecture="x4")]
    rows, notes = shown(Results(runs), "id", "luts")
    assert rows == [("alpha", 1000)] and "other architectures (x2, x4); --arch" in notes
    rows, notes = shown(Results(runs), "name", "luts", "seeds", architectures=["all"])
    assert rows == [("Alpha x2", 1500, 1), ("Alpha", 1000, 1)] and "No place for alpha:x4 (RTL)" in notes
    with pytest.raises(ResultsError, match="architecture 'x3'; there are: all, default, x2, x4"):
        shown(Results(runs), architectures=["x3"])


def test_a_point_is_found_by_whatever_the_catalogue_takes_for_its_name():
    runs = [run(architecture="x2"), run("beta", architecture="rounds=2"), run("gamma", architecture="x2")]
    names = {("alpha", "rounds = 2"): ["x2"], ("beta", "rounds = 2"): ["rounds=2"]}
    known = sources(runs, architectures_named=lambda *asked: names.get(asked, []))
    assert shown(Results(runs, known), "id", architectures=["rounds = 2"])[0] == [
        ("alpha:x2",),
        ("beta:rounds=2",),
    ]


def test_an_architecture_is_held_to_its_own_mapping():
    runs = [run(), run(architecture="x2", options="wide"), run(architecture="x4")]
    options = {("alpha", "ecp5"): "narrow", ("alpha:x2", "ecp5"): "wide", ("alpha:x4", "ecp5"): "wide"}
    rows, _ = shown(Results(runs, sources(runs, options=options)), "id", "stale", architectures=["all"])
    assert dict(rows) == {"alpha": False, "alpha:x2": False, "alpha:x4": True}


def test_pairs_match_by_architecture_and_a_cipher_has_one_vote_unless_asked():
    clocks = {
        ("default", "rtl"): 100,
        ("default", "hls"): 50,
        ("x2", "rtl"): 90,
        ("x2", "hls"): 30,
        ("x4", "rtl"): 9,
    }
    results = Results([run(method=m, architecture=a, fmax_mhz=mhz) for (a, m), mhz in clocks.items()])
    assert [row["ratio"] for row in correlate(select(results, Query()))["ratios"]] == [2]
    answer = correlate(select(results, Query(architectures=["all"])))
    assert {row["architecture"]: row["ratio"] for row in answer["ratios"]} == {
        "default": 2,
        "x2": pytest.approx(3),
    }
    notes = " ".join(answer["notes"])
    assert "one method only: alpha:x4" in notes and "more than once: alpha" in notes


@pytest.mark.parametrize(
    ("limit", "ids"), [(1500, ["alpha:x2", "alpha", "beta"]), (1499, ["alpha", "beta"]), (99, [])]
)
def test_the_fastest_within_an_area_is_of_any_architecture(limit, ids):
    runs = [run(), run(architecture="x2", area=1500, fmax_mhz=110), run("beta", area=100, fmax_mhz=90)]
    rows, notes = shown(Results(runs), "id", max_area=limit)
    assert [row[0] for row in rows] == ids
    assert ("the smallest has 100" in notes) == (not ids)


def test_a_slower_probe_of_a_search_answers_where_the_fastest_is_too_large():
    runs = [run(summary="best", period_ns=1000 / mhz, fmax_mhz=mhz, area=10 * mhz) for mhz in (100, 200, 250)]
    assert shown(Results(runs), "fmax_mhz", "luts", max_area=2400)[0] == [(200, 2000)]


def test_interfaces_and_kinds_never_mix_and_the_study_chooses():
    runs = [run(), run(interface="lwc", area=700), run("curve", kind="public-key", area=9)]
    studies = [
        Study(kind="aead", interface="caesar"),
        Study(name="keys", members=("curve",), kind="public-key"),
    ]
    results = Results(runs, sources(runs, studies=studies))
    rows, notes = shown(results, "luts")
    assert (
        rows == [(1000,)] and "interfaces (lwc); --interface" in notes and "algorithm (public-key)" in notes
    )
    assert shown(results, "luts", interface="LWC")[0] == [(700,)]
    assert shown(results, "luts", ciphers=["curve"])[0] == [(9,)]
    assert [row["state"] for row in coverage(results)] == ["passed"] * 3


def test_hard_blocks_have_a_place_only_in_a_study_that_allows_them():
    runs = [run(brams=0, dsps=0), run("wide", brams=8, dsps=0, area=10)]
    studies = [STUDY, Study(name="fast", hard_blocks=("brams",))]
    results = Results(runs, sources(runs, studies=studies, sets={"fast": ["alpha", "wide"]}))
    rows, notes = shown(results, "cipher")
    assert rows == [("alpha",)] and "wide (RTL): uses block RAM" in notes
    assert shown(results, "cipher", "brams", sets=["fast"])[0] == [("wide", 8), ("alpha", 0)]


THEIRS, MINE = run(area=500), run(origin="workspace", seed=2)


@pytest.mark.parametrize(
    ("stored", "known", "shipped", "luts", "note"),
    [
        ([THEIRS, MINE], MINE, False, [1000], "Left out: runs of the built-in cipher"),
        ([THEIRS, MINE], THEIRS, False, [500], "Left out: runs of a workspace's cipher"),
        ([THEIRS], MINE, False, [], "Left out: runs of the built-in cipher"),
        ([THEIRS], MINE, True, [500], "those of the built-in cipher, not this workspace's"),
        ([MINE], THEIRS, False, [1000], "those of a workspace's cipher, not the built-in one"),
        ([MINE, failure()], MINE, False, [1000], "Left out"),
    ],
)
def test_a_workspaces_cipher_never_mixes_with_a_built_in_one_of_its_id(stored, known, shipped, luts, note):
    rows, notes = shown(Results(stored, sources([known]), is_shipped=shipped), "luts", "seeds")
    assert rows == [(each, 1) for each in luts] and note in notes


def test_nor_does_its_software_baseline_and_its_variant_name_is_its_own():
    results = Results([MINE, run("beta", variant="alphav1")], software=[software(64, 900)])
    assert shown(results, "cipher", ciphers=["alphav1"])[0] == [("alpha",)]
    assert [core["machine"] for core in compare(select(results, Query())).cores] == [None, None]


def test_only_shown_designs_are_checked_for_staleness_and_each_once():
    runs = [run(seed=1), run(seed=2), run("beta"), run(architecture="x2"), run("gamma", target="other")]
    asked = []
    results = Results(runs, sources(runs, current_hash=lambda key, stored, _: asked.append(key) or stored))
    assert not asked
    shown(results, ciphers=["alpha", "gamma"])
    assert asked == [("alpha", "default", "caesar", "rtl", None, "built-in")]


def test_runs_under_different_hashes_that_are_both_current_make_one_figure():
    runs = [run(source_hash="a"), run(source_hash="b", seed=2), run(source_hash="old", seed=3)]
    known = sources(runs, current_hash=lambda key, stored, _: "a" if stored == "old" else stored)
    assert shown(Results(runs, known), "seeds", "stale")[0] == [(2, False)]


def test_a_broken_machine_does_not_clear_a_core_that_was_shown_wrong():
    runs = [run(source_hash="oldest"), failure(source_hash="old", target="other"), failure(kind="machine")]
    assert shown(Results(runs, sources(runs)), "cipher")[0] == []
