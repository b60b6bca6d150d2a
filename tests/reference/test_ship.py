"""What `make study` ships, on made-up runs."""

from dataclasses import replace

import pytest

from benchmarks.study.ship import runs_to_ship
from cipherbench.results_db.analysis.results import Results
from tests.results_db.made_up import TOOLS, failure, public_key_run, published_run, run, sources

THEIRS = published_run("alpha", "team", 1)
PARTNER = run("alpha", "hls", interface="lwc", source_hash="earlier")
SHIPPED = [THEIRS, PARTNER, run("beta", source_hash="earlier")]
NEWER_TOOLS = TOOLS | {"yosys": "0.99"}


def shipped_after(measured):
    known = sources(measured, current_hash=lambda key, *_: None if key.core == "team" else "now")
    return sorted(runs_to_ship(Results(measured, known), Results(SHIPPED, known)), key=lambda r: r.date)


def test_the_published_runs_stay_whether_or_not_the_study_started_from_them():
    new = [run("alpha", "hls", interface="lwc"), run("beta")]
    assert shipped_after(new) == shipped_after([*SHIPPED, *new]) == [THEIRS, *new]


def test_other_tools_leave_the_blind_study_whole():
    partner, other = run("alpha", "hls", interface="lwc", tools=NEWER_TOOLS), run("beta", tools=NEWER_TOOLS)
    assert shipped_after([partner, other]) == [THEIRS, PARTNER, other]
    again = published_run("alpha", "team", 1, tools=NEWER_TOOLS)
    assert shipped_after([partner, other, again]) == [partner, other, again]


def test_a_run_of_a_newer_compiler_replaces_one_of_the_same_logic():
    older = run("beta", "hls")
    newer = replace(run("beta", "hls"), hls_tool_version="2")
    assert shipped_after([older, newer]) == [THEIRS, newer]


def test_public_key_runs_are_shipped_with_the_ciphers():
    cipher, curve = run("beta"), public_key_run()
    known = sources([cipher], current_hash=lambda *_: "now")
    assert runs_to_ship(Results([cipher], known, public_key_runs=[curve]), Results([], known)) == [
        cipher,
        curve,
    ]


def test_a_line_rate_unit_that_does_not_fit_is_shipped():
    unit = failure(status="did_not_fit", kind="implementation", interface="axis", architecture="lanes4")
    assert shipped_after([unit]) == [THEIRS, unit]


@pytest.mark.parametrize(
    ("status", "interface"), [("failed", "axis"), ("timed_out", "axis"), ("did_not_fit", "caesar")]
)
def test_any_other_failure_stops_the_shipping(status, interface):
    lost = failure("beta", status=status, kind="implementation", interface=interface)
    with pytest.raises(SystemExit, match=r"nothing was shipped: beta \(rtl\) on ecp5"):
        shipped_after([run("gamma"), lost])
