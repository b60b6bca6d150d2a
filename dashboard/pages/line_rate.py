"""The line-rate units: their rate by size of frame, and the published designs beside them."""

from dataclasses import replace

from cipherbench.dashboard.blocks import Block, Grid, Page, Picture, Request, View
from cipherbench.results_db.analysis import line_rate
from cipherbench.results_db.analysis.metrics import OPERATION_NAMES
from cipherbench.results_db.output import reports
from cipherbench.results_db.output.charts.line_rate import RATE_COLUMNS, rate_by_size, subject_of_rates
from cipherbench.results_db.output.charts.marks import explained
from cipherbench.results_db.output.tables import Column

_BESIDE = (
    "The paper's designs encrypt, on another device with other tools. Its ALMs and M9K blocks are not our "
    "units, so compare the order of the four, not their figures."
)


def _build(request: Request) -> View:
    units = line_rate.select_units(request.results, replace(request.query, target=request.selection.target))
    selection = units or request.selection
    subject = subject_of_rates(selection)
    rates = line_rate.rate_rows(units) if units else []
    blocks: list[Block] = [Picture.of(chart, "rate-by-size") for chart in rate_by_size(selection, rates)]
    rows = line_rate.rows_beside_paper(units)
    columns = [
        *(Column("name", "Design"), Column("source", "Source"), Column("device", "Device")),
        Column("bits_per_cycle", "Bits/cycle", "g"),
        *(reports.area_column(selection.area_unit), Column("brams", "Block RAMs", "g")),
        *(Column("alms", "ALMs", ","), Column("m9k_blocks", "M9K blocks", ",")),
        *(reports.FMAX, Column("peak_gbps", "Peak Gbit/s", ".1f")),
        Column("ethernet_gbps", "Gbit/s at 1,500 bytes", ".1f"),
        Column("latency_cycles", "Latency at 64 bytes, cycles", ","),
        Column("latency_ns", "Latency at 64 bytes, ns", ",.0f"),
    ]
    blocks.append(
        Grid(
            name="beside-the-paper",
            title=f"Beside {line_rate.PAPER}",
            subject=subject,
            caption=explained(_BESIDE, rows),
            rows=rows,
            columns=[column for column in columns if any(row.get(column.key) is not None for row in rows)],
        )
    )
    if rates:
        blocks.append(
            Grid(
                name="by-size",
                title="By frame size",
                subject=subject,
                caption=explained("Cycles from one frame to the next, counted in simulation.", rates),
                rows=rates,
                columns=reports.measured_columns(RATE_COLUMNS, rates),
            )
        )
    missing = f"No unit has a figure on {selection.target}; `cipherbench run --set line-rate` makes some."
    operation = OPERATION_NAMES[selection.workload.operation]
    return View(
        title="Line rate",
        subtitle=f"Pipelined units on {reports.place_of(selection)}: {operation}",
        blocks=blocks,
        notes=[*(units.notes if units else ()), *[missing] * (not rates)],
        footer=reports.small_print(units) if units and rates else (),
    )


PAGE = Page("line-rate", "Line rate", ["runs", "operation", "target"], _build)
