"""How well the HLS ranking follows the RTL ranking, and where a pair's cores differ."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cipherbench.dashboard.address import ANALYSIS
from cipherbench.dashboard.blocks import Block, Findings, Grid, Page, Picture, Request, Tile, View
from cipherbench.dashboard.pages.shared import coefficient_tiles, credits_of
from cipherbench.results_db.analysis.correlation import (
    RATIO_KEYS,
    correlate,
    select_for_correlation,
)
from cipherbench.results_db.analysis.metrics import LOWER_IS_BETTER
from cipherbench.results_db.analysis.selection import Selection
from cipherbench.results_db.output import reports
from cipherbench.results_db.output.charts.correlation import ratio_bars, scatter
from cipherbench.results_db.output.charts.marks import explained
from cipherbench.results_db.output.correlation_report import correlation_findings, correlation_title
from cipherbench.results_db.output.subject import subject_of
from cipherbench.results_db.output.tables import Column, Row, cell
from cipherbench.results_db.output.uncertainty import RATIO_ENDS, with_interval
from cipherbench.results_db.records import Metric

_RATIO_METRICS: tuple[Metric, ...] = ("throughput", "throughput-per-area")
_FACTORS = (
    "A factor above 1 favours RTL. Cycles × Fmax is the RTL/HLS throughput (TP) ratio, and that × area is "
    "the throughput/area (TP/A) ratio."
)


def _build(request: Request) -> View:
    selection = select_for_correlation(request.results, request.query)
    answer = correlate(selection)
    rows = reports.ratio_rows(answer)
    blocks: list[Block | Findings] = []
    ratio_metrics = [selection.metric] if selection.metric in LOWER_IS_BETTER else _RATIO_METRICS
    if rows:
        blocks += [Picture.of(chart, "hls-against-rtl", half=True) for chart in scatter(selection, answer)]
        blocks.append(Findings("Findings", _findings(selection, answer, rows)))
        blocks += [
            Picture.of(chart, f"ratios-by-{metric}", half=True)
            for metric in ratio_metrics
            for chart in ratio_bars(selection, answer, metric)
        ]
        table = Grid(
            name="ratios",
            title="Where the ratios come from",
            subject=replace(subject_of(selection, selection.metric), workload=selection.workload),
            caption=explained(
                f"RTL and HLS in {selection.unit()}. " + _FACTORS * (selection.metric != "energy"), rows
            ),
            rows=rows,
            columns=reports.measured_columns(_columns(selection), rows),
        )
        blocks += [table, *credits_of(selection)]
    return View(
        title="Correlation",
        subtitle=correlation_title(selection),
        tiles=_tiles(selection, answer),
        blocks=blocks,
        notes=answer["notes"],
        footer=reports.small_print(selection),
    )


def _tiles(selection: Selection, answer: Mapping[str, Any]) -> list[Tile]:
    key = RATIO_KEYS[selection.metric]
    inside = answer["within_band"].get(key)
    band = "" if inside is None else f"{inside} within {reports.band_text(answer['band'])}"
    mean = Tile("RTL/HLS", cell(answer["geometric_mean"][key], ".2f"), "geometric mean")
    return [*coefficient_tiles(answer), Tile("Pairs", str(answer["n"]), band), mean]


def _findings(selection: Selection, answer: Mapping[str, Any], rows: Sequence[Row]) -> list[str]:
    outliers = [
        f"{row['name']}, at {_ratio(row)}: the {row['suboptimal'].upper()} core is probably suboptimal, "
        f"with the largest gap in {reports.CAUSE_NAMES[row['cause']]} "
        f"(factor {row[row['cause'] + '_factor']:.2f})."
        for row in rows
        if row["suboptimal"]
    ]
    return [*correlation_findings(selection, answer), *outliers] or ["One pair allows no comparison."]


def _ratio(row: Row) -> str:
    return with_interval(row["ratio"], row["ratio_low"] and [row["ratio_low"], row["ratio_high"]])


def _columns(selection: Selection) -> list[Column]:
    """The interval stands beside the ratio that it belongs to."""
    ranked_by = RATIO_KEYS[selection.metric]
    usual = reports.ratio_columns(selection)
    return [each for column in usual for each in [column, *RATIO_ENDS * (column.key == ranked_by)]]


PAGE = Page("correlation", "Correlation", ANALYSIS, _build)
