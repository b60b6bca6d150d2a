"""The shipped results: whole, written by the tool, repeatable, and the source of the docs' figures."""

import json
from collections import Counter
from dataclasses import replace
from itertools import product
from statistics import median

import pytest
from scipy.stats import spearmanr

from benchmarks.study import write_up
from cipherbench.dashboard.static_site import write_site
from cipherbench.flows.measure.known_sources import current_sources
from cipherbench.results_db.analysis.correlation import correlate, select_for_correlation
from cipherbench.results_db.analysis.query import Query
from cipherbench.results_db.analysis.ranking import ranking_rows
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.analysis.selection import select
from cipherbench.results_db.grouping import grouped
from cipherbench.results_db.output.ranking_report import ranking_report
from cipherbench.results_db.storage import snapshot
from cipherbench.results_db.storage.locations import locate
from tests.command_line import cipherbench

STUDY = """acorn aegis128l aes_gcm aes_otr ascon128a cloc_aes colm deoxys jambu_aes jambu_simon ketje_jr morus
norx ocb silc_aes tiaoxin""".split()  # noqa: SIM905
TLS = ["aes256_gcm", "aes_ccm", "aes_ccm12", "aes_ccm8", "chacha20_poly1305"]
BLIND = "ascon128a elephant_v1 gift_cofb photon_beetle romulus_n schwaemm tinyjambu_v1 xoodyak".split()  # noqa: SIM905
PUBLISHED_CAESAR = [
    ("aes_gcm", "aes_gcm"),
    ("ascon128a_v11_team", "ascon128a"),
    ("ketje_jr_team", "ketje_jr"),
]
FINALISTS = """ascon_aead128 elephant gift_cofb grain isap photon_beetle romulus_n schwaemm tinyjambu
xoodyak""".split()  # noqa: SIM905
ARCHITECTURES = [
    *((cipher, name) for cipher in ("aes_gcm", "aes256_gcm") for name in ("x2", "folded")),
    *[("aes_otr", "x2"), ("ascon128a", "x2"), ("ascon128a", "x4")],
]
FURTHER_TARGETS = [("osu018", None), *product(["artix7-open"], range(1, 6))]
LINE_RATE_CIPHERS = ("aes_gcm", "ocb", "serpent_gcm", "serpent_ocb")
UNITS = [f"lanes{lanes}{suffix}" for lanes in (1, 2, 4) for suffix in ("", "_decrypt")]
LINE_RATE = [
    *product(LINE_RATE_CIPHERS, ("lanes1", "lanes1_decrypt"), ["ecp5"]),
    *product(LINE_RATE_CIPHERS, UNITS, ["osu018"]),
    ("ocb", "lanes4", "ecp5"),
    ("aes_gcm", "lanes4", "ecp5"),
    ("aes_gcm", "lanes4_decrypt", "ecp5"),
    ("serpent_gcm", "lanes2", "ecp5"),
    ("serpent_gcm", "lanes2_decrypt", "ecp5"),
]
METHODS = ("rtl", "hls")


def shipped_lines(interface):
    records = map(json.loads, snapshot.REFERENCE.read_text().splitlines()[1:])
    return [record for record in records if record.get("interface") == interface]


@pytest.fixture(scope="module")
def lines():
    return [line for line in shipped_lines("caesar") if "provenance" not in line]


def design(line):
    return line["cipher"], line["architecture"], line["method"]


def by_hand(lines, cipher, method, target="ecp5"):
    """From the raw lines, with none of the product's arithmetic."""
    runs = [run for run in lines if design(run) == (cipher, "default", method) and run["target"] == target]
    timing = runs[0]["timing"]
    luts, mhz = (median(run[key] for run in runs) for key in ("luts", "fmax_mhz"))
    throughput = timing["block_bits"] * mhz / timing["cycles"]["encrypt"]["per_block"]
    return {"luts": luts, "mhz": mhz, "throughput": throughput, "throughput-per-area": throughput / luts}


def test_every_design_of_the_study_passed_with_its_seeds(lines):
    lines = [*lines, *shipped_lines("axi_lite")]
    seeds = dict.fromkeys([*STUDY, *TLS], 5) | dict.fromkeys(["p256", "p384", "rsa2048"], 3)
    settings = [(cipher, "ecp5", seed) for cipher, count in seeds.items() for seed in range(1, count + 1)]
    settings += [(cipher, *setting) for cipher in STUDY for setting in FURTHER_TARGETS]
    wanted = [(cipher, "default", method, *setting) for cipher, *setting in settings for method in METHODS]
    wanted += [(*each, *rest) for each in ARCHITECTURES for rest in product(METHODS, ["ecp5"], (1, 2, 3))]
    assert Counter((*design(run), run["target"], run.get("seed")) for run in lines) == Counter(wanted)
    for run in lines:
        assert (run["status"], run.get("message")) == ("passed", None)
        assert run["input_hash"] and run["tools"]["yosys"] and run["vectors"]


def test_every_finalist_passed_on_every_target():
    runs = [run for run in shipped_lines("lwc") if run["method"] == "hls" and run["cipher"] in FINALISTS]
    settings = [*(("ecp5", seed) for seed in range(1, 6)), *FURTHER_TARGETS]
    found = [(run["cipher"], run["target"], run.get("seed"), run["status"]) for run in runs]
    assert Counter(found) == Counter((cipher, *each, "passed") for cipher in FINALISTS for each in settings)


def test_every_unit_with_several_lanes_is_mapped_to_the_ecp5():
    mapped = {design(run) for run in shipped_lines("axis") if run["target"] == "ecp5-estimate"}
    assert mapped == set(product(LINE_RATE_CIPHERS, (u for u in UNITS if "lanes1" not in u), METHODS))


def test_every_line_rate_unit_has_a_size_on_the_ecp5():
    sized = {design(run) for run in shipped_lines("axis") if run["target"] != "osu018" and run.get("luts")}
    assert sized == set(product(LINE_RATE_CIPHERS, UNITS, METHODS))


def test_a_routed_line_rate_unit_has_three_seeds_unless_it_is_large():
    routed = grouped([run for run in shipped_lines("axis") if run["target"] == "ecp5"], design)
    assert routed.keys() >= set(product(LINE_RATE_CIPHERS, ("lanes1", "lanes1_decrypt"), METHODS))
    for unit, runs in routed.items():
        wanted = [1] if runs[0]["luts"] > 25_000 else [1, 2, 3]
        assert sorted(run["seed"] for run in runs) == wanted, unit


def test_the_snapshot_is_as_the_tool_writes_it(tmp_path):
    assert cipherbench("export", "--reference", "--snapshot", "copy.jsonl", cwd=tmp_path).code == 0
    assert (tmp_path / "copy.jsonl").read_text() == snapshot.REFERENCE.read_text()


@pytest.mark.parametrize("metric", ["throughput", "throughput-per-area"])
def test_a_new_user_sees_the_coefficients_of_the_shipped_runs(lines, metric, tmp_path):
    rtl, hls = ([by_hand(lines, cipher, method)[metric] for cipher in STUDY] for method in METHODS)
    within_band = sum(0.9 <= a / b <= 1.3 for a, b in zip(rtl, hls, strict=True))
    shown = cipherbench("correlate", "--metric", metric, "--format", "json", cwd=tmp_path)
    assert "reference results" in shown.err
    assert shown.json["n"] == 16
    assert shown.json["spearman"] == pytest.approx(spearmanr(rtl, hls).statistic)
    assert shown.json["within_band"][f"{metric.replace('-', '_')}_ratio"] == within_band
    assert not list(tmp_path.iterdir())


def test_a_correlation_credits_no_design_that_it_does_not_show(tmp_path):
    shown = cipherbench("correlate", cwd=tmp_path)
    assert "Not paired here" in shown.err and "is a published design" not in shown.out


def test_the_blind_study_pairs_each_published_design_with_its_like():
    runs = shipped_lines("lwc")
    rtl, hls = ([by_hand(runs, c, method)["throughput-per-area"] for c in BLIND] for method in METHODS)
    results = write_up.unjudged(write_up.shipped())
    answer = correlate(select_for_correlation(results, Query(sets=["lwc"], rtl="published")))
    pairs = sorted(answer["ratios"], key=lambda row: row["cipher"])
    assert [row["ratio"] for row in pairs] == pytest.approx([a / b for a, b in zip(rtl, hls, strict=True)])
    assert answer["spearman"] == pytest.approx(spearmanr(rtl, hls).statistic)
    assert all(row["published_rounds_per_cycle"] == row["hls_rounds_per_cycle"] for row in pairs)


def test_of_a_published_design_only_figures_and_credit_are_shipped():
    published = [run for run in (*shipped_lines("lwc"), *shipped_lines("caesar")) if "provenance" in run]
    assert {run["cipher"] for run in published} == {*BLIND, *(cipher for cipher, _ in PUBLISHED_CAESAR)}
    for run in published:
        assert all(run["provenance"][key] for key in ("authors", "repository", "commit", "variant"))
        assert not any(run.get(key) for key in ("command", "critical_path", "message"))


def test_a_new_user_sees_hardware_against_the_shipped_software(tmp_path):
    shown = cipherbench("crossover", "--set", "tls", "--format", "json", cwd=tmp_path)
    assert "another processor will differ" in shown.err
    assert {tuple(core["compared_at"]) for core in shown.json} == {
        (64, 128, 256, 512, 1024, 2048, 4096, 8192)
    }


def test_shipped_runs_of_earlier_sources_keep_their_places_and_are_marked(tmp_path):
    outdated = replace(current_sources(tmp_path), current_hash=lambda *_: "newer")
    results = Results.read(locate(reference=True), outdated)
    selection = select(results, Query(sets=["caesar"], rtl="own"))
    assert [row["stale"] for row in ranking_rows(selection)] == [True] * 32
    assert correlate(selection)["n"] == 16
    assert "ACORN*" in ranking_report(selection, "table")
    write_site(results, Query(), tmp_path / "site")
    for page in ("index", "correlation", "area", "software"):
        text = (tmp_path / f"site/{page}.html").read_text()
        assert "ACORN*" in text and "measured with an earlier cipherbench" in text


@pytest.mark.parametrize(("their_cipher", "cipher"), PUBLISHED_CAESAR)
def test_the_rtl_is_no_worse_than_published_cores(lines, their_cipher, cipher):
    published = [run for run in shipped_lines("caesar") if "provenance" in run]
    ours, theirs = by_hand(lines, cipher, "rtl"), by_hand(published, their_cipher, "rtl")
    assert ours["luts"] <= theirs["luts"] and ours["mhz"] >= theirs["mhz"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", METHODS)
def test_an_empty_cache_gives_the_shipped_figures(method, tmp_path, monkeypatch):
    monkeypatch.setenv("CIPHERBENCH_CACHE", str(tmp_path / "cache"))
    core = ("ketje_jr", "--method", method, "--target", "ecp5")
    shipped = cipherbench("runs", *core, "--arch", "default", "--reference", "--format", "json", cwd=tmp_path)
    [first] = [run for run in shipped.json if run["seed"] == 1]
    if first["stale"]:
        pytest.skip("the sources have changed since `make study`")
    assert cipherbench("run", *core, "--seeds", 1, cwd=tmp_path).code == 0
    [again] = cipherbench("runs", "--format", "json", cwd=tmp_path).json
    if first["tools"] != again["tools"]:
        pytest.skip("the tools have changed since `make study`")
    # A newer compiler that makes the same logic leaves the run current.
    is_newer = first["hls_tool_version"] != again["hls_tool_version"]
    ignored = dict.fromkeys(["date", *["hls_tool_version", "input_hash", "source_hash"] * is_newer])
    assert again | ignored == first | ignored


def test_the_docs_hold_the_figures_of_the_snapshot(lines):
    pages = write_up.pages(write_up.shipped())
    for path, text in pages.items():
        assert path.read_text() == text, "`make study` writes it"
    texts = {path.name: text for path, text in pages.items()}
    for page, runs, ciphers in ("results.md", lines, STUDY), ("blind-study.md", shipped_lines("lwc"), BLIND):
        rtl, hls = ([by_hand(runs, c, method)["throughput-per-area"] for c in ciphers] for method in METHODS)
        rho = f"{spearmanr(rtl, hls).statistic:.3f}"
        assert rho in texts[page] and rho in texts["README.md"]
    gates = {
        run["cipher"]: run["area"] for run in lines if (run["target"], run["method"]) == ("osu018", "rtl")
    }
    rho = spearmanr([by_hand(lines, c, "rtl")["luts"] for c in STUDY], [gates[c] for c in STUDY]).statistic
    assert f"{rho:.3f}" in texts["results-asic.md"]
    ecp5, artix7 = (
        [by_hand(lines, cipher, "rtl", target)["throughput-per-area"] for cipher in STUDY]
        for target in ("ecp5", "artix7-open")
    )
    rho = f"{spearmanr(ecp5, artix7).statistic:.3f}"
    assert rho in texts["results-artix7.md"] and rho in texts["README.md"]
    for cipher in FINALISTS:
        figures = by_hand(shipped_lines("lwc"), cipher, "hls")
        cells = f"| {figures['throughput']:,.0f} | {figures['throughput-per-area']:.3f} |"
        assert cells in texts["results-finalists.md"]
    units = grouped(shipped_lines("axis"), lambda run: (*design(run), run["target"]))
    for cipher, architecture, target in LINE_RATE:
        area, cell_end = ("luts", "(") if target == "ecp5" else ("area", "|")
        rtl, hls = (
            median(run["fmax_mhz"] / run[area] for run in units[cipher, architecture, method, target])
            for method in METHODS
        )
        assert f"| {rtl / hls:.2f} {cell_end}" in texts["results-line-rate.md"]


def test_the_manual_has_the_handshake_engines_clock(lines):
    lines = [*lines, *shipped_lines("axi_lite")]
    mhz = min(
        median(
            run["fmax_mhz"] for run in lines if (*design(run), run["target"]) == (c, "default", "rtl", "ecp5")
        )
        for c in ("aes_gcm", "aes256_gcm", "p256", "p384", "rsa2048")
    )
    text = (write_up.PROJECT / "docs/handshake.md").read_text()
    ms = 536_500 / mhz / 1000
    for figure in ("| 536,500 |", f"{mhz:.1f} MHz", f"{ms:.2f} ms", f" {round(300_000 / ms, -3):,.0f}."):
        assert figure in text


def test_the_line_rate_page_tells_of_units_that_are_only_mapped_or_do_not_fit():
    results = write_up.shipped()
    wide = next(run for run in results.runs if run.key[:4] == ("ocb", "lanes4", "axis", "rtl") and run.luts)
    other = replace(wide, architecture="lanes2")
    mapped = replace(other, target="ecp5-estimate", seed=None, fmax_mhz=None, area=12_345, brams=7)
    too_large = replace(other, status="did_not_fit", failure_kind="implementation", area=None, fmax_mhz=None)
    rest = [run for run in results.runs if run.architecture != "lanes2"]
    pages = write_up.pages(replace(results, runs=[*rest, mapped, too_large]))
    text = pages[write_up.PROJECT / "docs/results-line-rate.md"]
    assert "| OCB lanes2 | RTL | 512 | 12,345 | 7 |\n" in text
    assert "do not fit on the device:\n\n- OCB lanes2 in RTL\n" in text
