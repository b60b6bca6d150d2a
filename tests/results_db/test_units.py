"""Gate equivalents, energy, and the targets whose figures need a label, in every output."""

import csv
import json
import re
from dataclasses import replace

import pytest

from cipherbench.cli.run_reports import describe_run, print_runs
from cipherbench.dashboard.static_site import write_site
from cipherbench.results_db.analysis.query import Query
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.errors import ResultsError
from cipherbench.results_db.output.charts import CHARTS
from cipherbench.results_db.output.charts.values import Plot
from cipherbench.results_db.records import Energy, Published
from cipherbench.results_db.storage.store import Store
from tests.results_db.commands import as_json, cli
from tests.results_db.made_up import asic_run, energy, failure, line_rate_results, run, software

# GE, and pJ for a block of 128 bits. Each message costs 2,560 pJ more, and static energy adds a hundredth.
FIGURES = {"alpha": (4000, 1280), "beta": (8000, 640), "gamma": (16000, 2560)}
ASIC = [
    asic_run(cipher, method, area=area * more, area_um2=24 * area * more, energy=energy(block * more))
    for cipher, (area, block) in FIGURES.items()
    for method, more in (("rtl", 1), ("hls", 1.25))
]
OPEN = [
    run(c, m, target="artix7-open", area=area) for c, (area, _) in FIGURES.items() for m in ("rtl", "hls")
]
LUT = re.compile(r"(?<![a-z])luts?(?![a-z])|FPGA", re.IGNORECASE)


@pytest.fixture(autouse=True)
def database(no_catalogue):
    with Store() as store:
        store.add_all([*ASIC, *OPEN, run(), failure("delta", target="osu018", kind="implementation")])
        store.add_software([software(64, 900)])


@pytest.mark.parametrize("form", ["table", "csv", "json", "latex"])
@pytest.mark.parametrize(
    "command",
    [
        *(f"{name} --metric {m}" for name in ("rank", "correlate") for m in ("area", "energy", "throughput")),
        *("rank", "correlate", "rank --max-area 9000", "crossover", "crossover --by-size"),
        "runs --status passed",
    ],
)
def test_no_command_says_luts_of_an_asic_or_drops_its_label(command, form):
    answer = cli(f"{command} --target osu018 --format {form}")
    assert not LUT.search(re.sub(r'luts": null', "", answer.output)), answer.output
    assert "before layout" in " ".join(answer.stdout.split())
    if "energy" not in command:
        assert "not Vivado" in " ".join(cli(f"{command} --target artix7-open --format {form}").stdout.split())


@pytest.mark.parametrize(("finished", "label"), [(ASIC[0], "before layout"), (OPEN[0], "not Vivado")])
def test_a_run_that_has_just_finished_is_labelled_once(finished, label, capsys):
    assert describe_run(finished).endswith(label)
    for form in ("table", "latex"):
        print_runs([finished], form)
        assert " ".join(capsys.readouterr().out.split()).count(label) == 1
    print_runs([finished], "json")
    assert json.loads(capsys.readouterr().out)[0]["caveat"] == label


@pytest.mark.parametrize(
    ("architecture", "operation"), [("lanes1", "encrypt"), ("lanes1_decrypt", "decrypt")]
)
def test_a_finished_line_rate_unit_shows_the_energy_of_its_direction(architecture, operation, capsys):
    both = energy()
    own = Energy({operation: both.dynamic[operation]}, {operation: both.static[operation]})
    unit = asic_run(interface="axis", architecture=architecture, energy=own)
    assert "10.1 pJ/bit" in describe_run(unit)
    print_runs([unit], "json")
    assert json.loads(capsys.readouterr().out)[0]["energy_pj_per_bit"] == pytest.approx(10.1)


@pytest.mark.parametrize("metric", [None, "area", "energy"])
def test_nor_does_a_page_a_download_or_the_name_of_one(metric, tmp_path):
    paper = Published(
        source="A paper", name="Theirs", target="osu018", gate_equivalents=900, throughput_mbps=9
    )
    results = Results(ASIC, published=[paper], software=[software(64, 900)])
    write_site(results, Query(metric=metric, max_area=9000), tmp_path / "site")
    files = [*tmp_path.glob("site/*.html"), *tmp_path.glob("site/data/*")]
    assert [path.name for path in files if LUT.search(path.name + path.read_text())] == []
    unlabelled = [path.name for path in files if "before layout" not in path.read_text()]
    of_no_asic_run = "coverage|imported|beside-the-paper|^(targets|public-key).html"
    assert [name for name in unlabelled if not re.search(of_no_asic_run, name)] == []
    assert "Imported: A paper" in (tmp_path / "site/area.html").read_text()


def test_beside_the_paper_only_our_rows_are_labelled_as_before_layout(tmp_path):
    runs, known = line_rate_results()
    units = [
        replace(unit, target="osu018", area=1000.5, area_unit="GE", stage="before layout") for unit in runs
    ]
    write_site(Results(units, known), Query(target="osu018"), tmp_path / "site")
    [table] = tmp_path.glob("site/data/*beside-the-paper*.csv")
    rows = csv.DictReader(table.read_text().splitlines())
    assert {("Stratix" in row["device"], row["caveat"]) for row in rows} == {
        (True, ""),
        (False, "before layout"),
    }


@pytest.mark.parametrize("name", sorted(CHARTS.keys() - {"coverage", "targets"}))
def test_a_picture_without_its_caption_keeps_the_label(name):
    results = Results([*OPEN, *ASIC], software=[software(64, 900)])
    for target, label in {"osu018": "before layout", "artix7-open": "not Vivado"}.items():
        picture = CHARTS[name](results, Query(target=target)).charts[0].picture
        assert label in picture.x.title + (picture.y.title if isinstance(picture, Plot) else "")


def test_areas_and_limits_are_in_gate_equivalents():
    rows = as_json("rank --target osu018 --max-area 8000 --metric throughput-per-area")
    assert [(row["cipher"], row["area"], row["area_unit"], row["area_um2"]) for row in rows] == [
        ("alpha", 4000, "GE", 96000),
        ("beta", 8000, "GE", 192000),
        ("alpha", 5000, "GE", 120000),
    ]
    assert rows[0]["throughput_per_area"] == 0.4
    assert "within 8,000 GE" in cli("rank --target osu018 --max-area 8000").stdout
    assert re.search(r"4,000 +96,000", cli("rank --target osu018 --metric area").stdout)


def test_the_least_energy_ranks_first_for_long_and_short_messages():
    def ranked(options):
        rows = as_json(f"rank --metric energy {options}")[:3]
        assert [row["rank"] for row in rows] == [1, 2, 3] and rows[0]["target"] == "osu018"
        assert [row["cipher"] for row in rows] == ["beta", "alpha", "gamma"]
        return [rows[0][f"{part}energy_pj_per_bit"] for part in ("", "dynamic_", "static_")]

    assert ranked("") == pytest.approx([5.05, 5, 0.05])
    assert ranked("--message-bytes 64") == pytest.approx([10.1, 10, 0.1])  # (2,560 + 4 × 640) / 512
    answer = as_json("correlate --metric energy")
    assert (answer["spearman"], answer["unit"]) == (1, "pJ/bit")
    assert [row["ratio"] for row in answer["ratios"]] == pytest.approx([0.8] * 3)
    assert [row["suboptimal"] for row in answer["ratios"]] == [None] * 3
    row = next(csv.DictReader(cli("rank --metric energy --columns id,energy --format csv").stdout.split()))
    assert json.loads(row["energy_pj_per_bit"]) == pytest.approx(5.05)


def test_energy_on_a_target_without_any_names_one_that_has_it():
    with pytest.raises(ResultsError, match=r"ecp5 gives no energy.*osu018"):
        cli("rank --metric energy --target ecp5")
