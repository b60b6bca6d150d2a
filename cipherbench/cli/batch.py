"""What `run` and `sweep` share: carry out tasks under a progress display, here or on a cluster."""

from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from cipherbench.cli.options import Format
from cipherbench.cli.progress import Display
from cipherbench.cli.run_reports import describe_run, print_runs
from cipherbench.errors import InputError
from cipherbench.flows.campaign.searching import best_run, needs_search
from cipherbench.flows.campaign.tasks import (
    Finished,
    Search,
    Task,
    all_measured,
    check_ready,
    most_runs,
    run_tasks,
)
from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.measure.bench import Bench, Job
from cipherbench.results_db.storage.store import Store


@dataclass(frozen=True)
class Machines:
    jobs: int | None
    time_limit_s: float | None
    scheduler: str | None

    def runner(self, display: Display) -> AbstractContextManager[Runner]:
        if not self.scheduler:
            return nullcontext(Runner(self.jobs, time_limit_s=self.time_limit_s, watcher=display.watch))
        if not find_spec("distributed"):
            raise InputError(
                "--scheduler needs Dask: install cipherbench with its extra, `pip install '.[cluster]'`"
            )
        from cipherbench.flows.engine.cluster import cluster_runner

        return cluster_runner(
            self.scheduler, self.jobs, self.time_limit_s, display.watch, display.console.print
        )


def run_batch(
    tasks: Sequence[Task], machines: Machines, db: Path | None, form: Format, retry_failed: bool
) -> bool:
    """Prints every run and a summary. False if any task failed."""
    check_ready(tasks)
    display = Display("Running", None)
    with machines.runner(display) as runner, Store(db) as store:
        bench = Bench(runner, store, retry_failed=retry_failed)
        known = {task: run for task in tasks if isinstance(task, Job) and (run := bench.stored(task))}
        open_tasks = [task for task in tasks if task not in known]
        with display:
            display.expect(sum(map(most_runs, open_tasks)))
            finished = run_tasks(bench, open_tasks, lambda run: display.tell(describe_run(run)))
    finished += [Finished(task, [run]) for task, run in known.items()]
    print_runs([run for each in finished for run in each.runs], form)
    for line in (*_conclusions(finished), _summary(finished, len(known), retry_failed)):
        typer.echo(line, err=True)
    return all(all_measured(each.runs) for each in finished)


def run_unstored(tasks: Sequence[Task], machines: Machines, form: Format) -> bool:
    """For runs that no ranking may rest on."""
    with TemporaryDirectory() as folder:
        passed = run_batch(tasks, machines, Path(folder) / "runs.sqlite", form, retry_failed=True)
    typer.echo("These runs were for tuning, and are not stored.", err=True)
    return passed


def _conclusions(finished: Sequence[Finished]) -> list[str]:
    return [_conclusion(each.task, each) for each in finished if isinstance(each.task, Search)]


def _conclusion(search: Search, finished: Finished) -> str:
    core, best = search.design.core, best_run(finished.runs, search.goal)
    if not best:
        return f"{core.label}: no run passed"
    if needs_search(search.target):
        return f"Best {search.goal}: {describe_run(best)}"
    advice = ""
    if best.options != search.target.default_options(core.manifest.synthesis):
        advice = f'; rankings use the mapping in cipher.toml, so set ecp5_mapping = "{best.options}" there'
    return f"Best {search.goal} with the mapping {best.options}: {describe_run(best)}{advice}"


def _summary(finished: Sequence[Finished], known: int, retried: bool) -> str:
    counts = Counter(
        "missed timing" if run.failure_kind == "timing" else run.status.replace("_", " ")
        for each in finished
        for run in each.runs
    )
    line = f"Runs: {', '.join(f'{count:,} {status}' for status, count in counts.most_common())}"
    if known:
        line += f" ({known:,} already stored)"
    if not retried and counts.keys() - {"passed", "missed timing"}:
        line += ". `cipherbench runs` says why; --retry-failed tries them again"
    return f"{line}."
