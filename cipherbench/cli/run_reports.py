"""How finished runs are shown."""

from collections.abc import Sequence

from cipherbench.cli.options import Format
from cipherbench.flows.campaign.tasks import run_row
from cipherbench.results_db.analysis.metrics import unit_of
from cipherbench.results_db.output import reports
from cipherbench.results_db.output.tables import Column, print_rows
from cipherbench.results_db.records import Run

_PERIOD_COLUMNS = [Column("period_ns", "Period (ns)", ".3f"), Column("slack_ns", "Slack (ns)", ".3f")]
_ASIC_COLUMNS = [
    Column("area_um2", "Area (µm²)", ",.0f"),
    Column("energy_pj_per_bit", "Energy (pJ/bit)", ".4g"),
]


def run_title(run: Run) -> str:
    title = f"{run.id} {run.method}" + (f" ({run.hls_tool})" if run.hls_tool else "") + f" on {run.target}"
    if "--interface" in run.command.split():
        title += f", interface {run.interface}"
    if run.seed is not None:
        title += f", seed {run.seed}"
    if run.period_ns:
        title += f", {run.options} at {run.period_ns:g} ns"
    return title


def describe_run(run: Run) -> str:
    title = run_title(run)
    if run.failure_kind == "timing":
        return f"{title}: {run.message}"
    if run.status != "passed":
        return f"{title}: {run.status.replace('_', ' ')} at {run.failed_step}: {run.message}"
    clock = f", {run.fmax_mhz:.1f} MHz" if run.fmax_mhz else ""
    energy = run.energy_figures()["energy_pj_per_bit"]
    further = (f", {energy:.4g} pJ/bit" if energy else "") + f", {run.caveat}" * bool(run.caveat)
    figures = f"{run.area:,.0f} {unit_of('area', run.area_unit)}{clock}{further}"
    return "; ".join([f"{title}: {figures}", *run.findings])


def print_runs(runs: Sequence[Run], form: Format) -> None:
    ordered = sorted(
        runs, key=lambda run: (run.core, run.architecture, run.interface, run.options, run.method != "rtl")
    )
    rows = [run_row(run) for run in ordered]
    columns = [
        *reports.identity_columns(rows),
        Column("status", "Status"),
        *reports.area_columns(rows),
        reports.FFS,
        Column("fmax_mhz", "Fmax (MHz)", ".1f"),
        *_PERIOD_COLUMNS * any(run.period_ns for run in runs),
        *_ASIC_COLUMNS * any(run.stage for run in runs),
    ]
    print_rows(rows, form, columns, caption="Each run's area, wrapper included, and clock.")
