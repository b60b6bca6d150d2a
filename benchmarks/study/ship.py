"""Replace the shipped snapshot with the current runs of a database: python -m benchmarks.study.ship DB."""

import sys
from pathlib import Path

from cipherbench.flows.measure.known_sources import current_sources
from cipherbench.results_db.analysis.query import Query
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.analysis.selection import runs_to_keep, toolchain_id
from cipherbench.results_db.records import AXIS, Run
from cipherbench.results_db.storage import snapshot
from cipherbench.results_db.storage.locations import Location

PROJECT = Path(__file__).parents[2]


def read(path: Path) -> Results:
    return Results.read(Location(path), current_sources(PROJECT))


def is_of_blind_study(run: Run) -> bool:
    return (run.interface, run.target) == ("lwc", "ecp5")


def is_result(run: Run) -> bool:
    """The widest line-rate units are tried in order to learn whether they fit."""
    return run.status == "passed" or (run.status, run.interface) == ("did_not_fit", AXIS)


def runs_to_ship(measured: Results, shipped: Results) -> list[Run]:
    """The published designs are not at hand, so their runs stay until they are measured again."""
    current = runs_to_keep(measured.of_every_kind, Query(), current=True)
    # A newer compiler that makes the same logic leaves the older run current too.
    runs = list({(run.key, run.target, run.options, run.seed): run for run in current}.values())
    if failed := sorted({f"{run.id} ({run.method}) on {run.target}" for run in runs if not is_result(run)}):
        sys.exit(f"These runs failed, so nothing was shipped: {', '.join(failed)}.")
    cores = {run.core for run in runs}
    runs += [run for run in shipped.runs if run.provenance and run.core not in cores]
    if len({toolchain_id(run) for run in runs if is_of_blind_study(run)}) <= 1:
        return runs
    print("The blind study stays as it was, since its published designs had other tools.", file=sys.stderr)
    return [*(run for run in runs if not is_of_blind_study(run)), *filter(is_of_blind_study, shipped.runs)]


def main() -> None:
    measured, shipped = read(Path(sys.argv[1])), read(snapshot.REFERENCE)
    runs = runs_to_ship(measured, shipped)
    snapshot.write_snapshot(runs, snapshot.REFERENCE, measured.software or shipped.software)


if __name__ == "__main__":
    main()
