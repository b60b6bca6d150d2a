"""Write docs/results.md, the README's figures and the pictures from the shipped snapshot."""

import re
import sys
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from benchmarks.screenshot import take_picture
from cipherbench.flows.sources import current_sources
from cipherbench.results_db import snapshot
from cipherbench.results_db.correlation import correlate
from cipherbench.results_db.designs import grouped
from cipherbench.results_db.metrics import Metric, Workload
from cipherbench.results_db.query import Query
from cipherbench.results_db.ranking import ranking_rows
from cipherbench.results_db.reports import interval_text
from cipherbench.results_db.results import Origin, Results
from cipherbench.results_db.selection import select
from cipherbench.results_db.tables import Row, cell

PROJECT = Path(__file__).parents[2]
STUDY_SET = "caesar"
CHARTS = {"results-agreement.png": "correlation", "results-area.png": f"area?set={STUDY_SET}"}

_HEADLINE = re.compile(r"(?<=<!-- written by `make study` -->\n).*?(?=<!-- end -->)", re.DOTALL)


def shipped() -> Results:
    return Results.read(Origin(snapshot.REFERENCE), current_sources(PROJECT))


def agreement(results: Results, metric: Metric, *workload: str | int, target: str = "ecp5") -> Row:
    query = Query(metric=metric, workload=Workload(*workload), target=target, sets=[STUDY_SET])
    return correlate(select(results, query))


def least_rho(results: Results, metric: Metric) -> float:
    """Over every choice of one seed for the RTL cores and one for the HLS cores."""
    seeds = {run.seed for run in results.runs if run.seed}
    choices = (
        [run for run in results.runs if (run.method, run.seed) in (("rtl", rtl), ("hls", hls))]
        for rtl, hls in product(seeds, repeat=2)
    )
    return min(agreement(replace(results, runs=runs), metric)["spearman"] for runs in choices)


def cores(results: Results, target: str) -> dict[str, dict[str, Row]]:
    """By cipher, best first by RTL, and then by method."""
    pairs = grouped(ranking_rows(select(results, Query(target=target))), lambda row: row["cipher"])
    return {cipher: {row["method"]: row for row in pair} for cipher, pair in pairs.items()}


def pages(results: Results) -> dict[Path, str]:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"cell": cell, "interval": interval_text}
    templates.globals |= {
        "agreement": partial(agreement, results),
        "least_rho": partial(least_rho, results),
        "routed": cores(results, "ecp5"),
        "xc7": cores(results, "xc7-estimate"),
    }
    readme, headline = PROJECT / "README.md", templates.get_template("headline.md.j2").render()
    return {
        PROJECT / "docs/results.md": templates.get_template("results.md.j2").render(),
        readme: _HEADLINE.sub(lambda _: f"\n{headline}\n", readme.read_text(encoding="utf-8")),
    }


def main() -> None:
    results = shipped()
    if unfit := {run.core for run in results.runs if run.status != "passed" or results.is_stale(run)}:
        sys.exit(f"The snapshot has stale or failed runs of {', '.join(sorted(unfit))}; nothing was written.")
    for path, text in pages(results).items():
        path.write_text(text, encoding="utf-8")
    take_picture(snapshot.REFERENCE, PROJECT / "docs/dashboard.png", "correlation")
    for name, address in CHARTS.items():
        take_picture(snapshot.REFERENCE, PROJECT / "docs" / name, address, chart=True)


if __name__ == "__main__":
    main()
