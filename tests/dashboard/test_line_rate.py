"""In Chromium: the page of the line-rate units, with made-up runs."""

import csv

from playwright.sync_api import expect

from tests.dashboard.browsing import choose, downloaded
from tests.results_db.made_up import line_rate_results


def test_a_visitor_reads_the_rates_of_both_units_beside_the_paper(site_of, page):
    runs, known = line_rate_results()
    page.goto(f"{site_of(runs, sources=lambda: known)}/line-rate")
    for link in ("10 Gbit/s", "40 Gbit/s", "100 Gbit/s"):
        expect(page.locator("#rate-by-size")).to_contain_text(link)
    beside = page.locator("#beside-the-paper")
    # 512 bits at 200 MHz; 12,000 bits in 26 cycles; the paper's Serpent-OCB.
    for text in ("102.4", "92.3", "38,312", "(another device)"):
        expect(beside).to_contain_text(text)
    expect(beside).to_contain_text("Throughput (Gbit/s)")
    expect(page.locator("main")).not_to_contain_text("Mbit/s")
    choose(page, "operation", "Decryption")
    expect(beside).to_contain_text("76.8")
    expect(beside).not_to_contain_text("102.4")
    expect(page.locator("#rate-by-size").get_by_text("lanes4", exact=True)).to_be_visible()
    rows = csv.DictReader(downloaded(page, "beside-the-paper", "CSV").splitlines())
    assert {(row["peak_gbps"], row["target"], row["interface"], row["operation"]) for row in rows} >= {
        ("76.8", "ecp5", "axis", "decrypt"),
        ("141", "", "", "encrypt"),
    }
    beside.get_by_role("link", name="Ocb lanes4_decrypt").click()
    expect(page.locator("#figures")).to_contain_text("76,800 Mbit/s")
