"""In Chromium: two targets, energy, and published designs."""

import csv

from playwright.sync_api import expect

from tests.dashboard.browsing import choose, names_in, saved, visit
from tests.results_db.made_up import asic_run, energy, published_run, run, sources

# LUTs, GE, and pJ for a block. B and C change order from LUTs to GE, so ρ = 1 - 6 × 2 / (3 × 8).
FIGURES = {"a": (1000, 4000, 3000), "b": (2000, 16000, 1000), "c": (3000, 12000, 2000)}
RUNS = [
    *(run(cipher, area=luts) for cipher, (luts, _, _) in FIGURES.items()),
    *(asic_run(cipher, area=gates, energy=energy(block)) for cipher, (_, gates, block) in FIGURES.items()),
    published_run("light", "theirs", 1, area=500),
    run("light", "hls", interface="lwc"),
]


def test_a_visitor_goes_from_energy_to_two_targets_to_a_published_design(site_of, page):
    site = site_of(RUNS, sources=lambda: sources(RUNS))
    page.goto(f"{site}/?interface=caesar")
    choose(page, "metric", "Energy")
    expect(page.locator("#choose-target")).to_have_text("osu018")
    expect(page.locator("#ranking .ag-row[row-index='0'] a")).to_have_text("B")
    assert names_in(page, "ranking") == ["B", "C", "A"]
    assert "LUT" not in page.locator("main").inner_text()
    choose(page, "target", "ecp5")
    expect(page.locator("main .fault")).to_contain_text("ecp5 gives no energy")
    expect(page.locator("#choose-metric")).to_have_text("Throughput/area")

    visit(page, "Targets", "From target to target")
    choose(page, "metric", "Area")
    expect(page.locator("#targets .ytitle")).to_have_text("RTL on osu018 (GE, before layout)")
    expect(page.locator("#choose-against-target")).to_have_text("osu018")
    expect(page.locator(".tile strong").first).to_have_text("0.500")
    name, text = saved(page, "on-both-targets", "CSV")
    assert name == "on-both-targets_area_luts_ecp5_against-osu018-ge_caesar_rtl.csv"
    assert [row["against_value"] for row in csv.DictReader(text.splitlines())] == ["4000", "16000", "12000"]

    visit(page, "Correlation", "Correlation")
    choose(page, "rtl", "Published designs")
    expect(page.locator("#choose-interface")).to_have_text("lwc")
    expect(page.locator("#published")).to_contain_text("Team theirshttps://example.org/theirs0123456789")
    page.locator("#ratios .ag-row a").click()
    expect(page.locator("#evidence")).to_contain_text("variant v-theirs")


def test_many_findings_are_folded_until_a_visitor_opens_them(site_of, page):
    runs = [run("a", findings=[f"fault {number}" for number in range(4)]), run("b", findings=["fault 9"])]
    page.goto(site_of(runs, sources=lambda: sources(runs)))
    last = page.get_by_text("Found in B (RTL): fault 9.")
    summary = page.get_by_text("Verification made 5 findings")
    expect(summary).to_be_visible()
    expect(last).to_be_hidden()
    summary.click()
    expect(last).to_be_visible()
