"""Line-rate units among the results, which are made up."""

import pytest

from cipherbench.results_db.analysis.coverage import coverage
from cipherbench.results_db.analysis.query import Query
from cipherbench.results_db.analysis.ranking import ranking_rows
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.analysis.selection import select
from cipherbench.results_db.errors import ResultsError
from tests.results_db.made_up import line_rate_results


def ranked(results, **choices):
    return [(row["id"], row["throughput_mbps"]) for row in ranking_rows(select(results, Query(**choices)))]


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({}, [("ocb", 1600)]),
        ({"operation": "decrypt"}, [("ocb", 1600)]),
        ({"sets": ["line-rate"]}, [("ocb:lanes1", 128 * 200)]),
        ({"sets": ["line-rate"], "operation": "decrypt"}, [("ocb:lanes1_decrypt", 128 * 150)]),
        ({"sets": ["line-rate"], "interface": "caesar"}, [("ocb", 1600)]),
        ({"interface": "axis"}, [("ocb:lanes1", 128 * 200)]),
        ({"architectures": ["lanes4"], "operation": "decrypt"}, [("ocb:lanes4_decrypt", 512 * 150)]),
        (
            {"architectures": ["lanes4"], "message_bytes": 1500},
            [("ocb:lanes4", pytest.approx(12000 / 26 * 200))],
        ),
    ],
)
def test_the_question_picks_the_unit(choices, expected):
    assert ranked(Results(*line_rate_results()), **choices) == expected


def test_both_operations_are_answered_by_one_results():
    results = Results(*line_rate_results())
    found = [ranked(results, interface="axis", operation=each)[0][0] for each in ("encrypt", "decrypt", "ad")]
    assert found == ["ocb:lanes1", "ocb:lanes1_decrypt", "ocb:lanes1"]


def test_a_unit_that_decrypts_has_no_figure_of_encryption():
    results = Results(*line_rate_results())
    assert ranked(results, architectures=["lanes4_decrypt"]) == [("ocb:lanes4_decrypt", 512 * 150)]
    selection = select(results, Query(architectures=["lanes4_decrypt"], operation="encrypt"))
    assert not selection.designs and "--operation decrypt shows it" in selection.notes[0]


def test_there_is_no_rate_for_a_frame_that_a_unit_refuses():
    results = Results(*line_rate_results())
    assert ranked(results, interface="axis", message_bytes=16_383)
    assert ranked(results, interface="caesar", message_bytes=16_384)
    with pytest.raises(ResultsError, match="up to 16,383 bytes, not 16,384"):
        ranked(results, interface="axis", message_bytes=16_384)


def test_a_unit_with_no_run_is_not_taken_for_an_empty_target():
    runs, known = line_rate_results()
    results = Results([run for run in runs if run.architecture != "lanes4"], known, is_shipped=True)
    note, *_ = select(results, Query(architectures=["lanes4"])).notes
    assert note == "No runs of these designs on ecp5 are stored; `cipherbench run` makes them."


def test_other_architectures_do_not_hide_that_the_units_have_no_run():
    runs, known = line_rate_results()
    results = Results([run for run in runs if run.interface != "axis"], known, is_shipped=True)
    missing, others = select(results, Query(sets=["line-rate"])).notes
    assert missing.startswith("No runs of these designs on ecp5") and "(default)" in others


def test_coverage_has_both_units():
    rows = coverage(Results(*line_rate_results()))
    assert [row["state"] for row in rows] == 5 * ["passed"]
