"""The units of a batch: single runs, and searches that choose their own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cipherbench.errors import InputError
from cipherbench.flows.campaign.frequency_search import DEFAULT_BUDGET, DEFAULT_GOAL, Goal
from cipherbench.flows.campaign.searching import needs_search, search, takes_seeds
from cipherbench.flows.engine.threads import run_all
from cipherbench.flows.measure.bench import Bench, Job, chosen_options, jobs_for
from cipherbench.flows.measure.design import Design
from cipherbench.flows.measure.staleness import fingerprint_of
from cipherbench.flows.targets.protocol import Target
from cipherbench.flows.tools.figures import Setting
from cipherbench.results_db.privacy import public_runs
from cipherbench.results_db.records import Run

MAX_RUNS = 100_000
TUNING_SEEDS_AFTER = 100  # so that no design is chosen on the seeds that its figures are reported for


@dataclass(frozen=True)
class Search:
    design: Design
    target: Target
    budget: int
    goal: Goal
    options: tuple[str, ...]


Task = Job | Search


@dataclass(frozen=True)
class Request:
    """What to do with some designs on one target."""

    designs: Sequence[Design]
    target: Target
    seeds: int = 3
    options: Sequence[str] = ()
    budget: int | None = None
    goal: Goal = DEFAULT_GOAL
    period_ns: float | None = None
    is_tuning: bool = False

    def __post_init__(self) -> None:
        if self.budget and self.period_ns is not None:
            raise InputError("a budget is for a search and a period for one run; give one of them")
        if self.searches and (
            others := [each.core.name for each in self.designs if not each.core.cipher.is_aead]
        ):
            raise InputError(
                f"{others[0]} is a public-key core, for which there is no search; "
                "use an open FPGA target, with --seeds in place of --budget"
            )
        if self.seeds < 1:
            raise InputError(f"seeds must be at least 1, not {self.seeds}")
        if self.is_tuning and (self.searches or not takes_seeds(self.target)):
            raise InputError("--tuning changes the seeds, so it needs a target such as ecp5, and no --budget")

    @property
    def searches(self) -> bool:
        return bool(self.budget) or (needs_search(self.target) and self.period_ns is None)

    @property
    def most_runs(self) -> int:
        if self.searches:
            return len(self.designs) * (self.budget or DEFAULT_BUDGET)
        options = len(chosen_options(self.target, self.options)) or 1
        return len(self.designs) * options * (self.seeds if takes_seeds(self.target) else 1)

    def tasks(self) -> Sequence[Task]:
        if not self.searches:
            jobs = jobs_for(self.designs, self.target, self.seeds, self.options, self.period_ns)
            return [replace(job, setting=for_tuning(job.setting)) for job in jobs] if self.is_tuning else jobs
        options = tuple(chosen_options(self.target, self.options))
        budget = self.budget or DEFAULT_BUDGET
        designs = (design.in_forms(self.target.forms) for design in self.designs)
        return [Search(design, self.target, budget, self.goal, options) for design in designs]


def for_tuning(setting: Setting) -> Setting:
    return replace(setting, seed=setting.seed and setting.seed + TUNING_SEEDS_AFTER)


@dataclass(frozen=True)
class Finished:
    task: Task
    runs: Sequence[Run]


def all_measured(runs: Sequence[Run]) -> bool:
    """Whether each design has a run that passed, and none that shows it wrong. Missed periods are normal."""
    passed = {run.key for run in runs if run.status == "passed"}
    return all(run.key in passed and run.failure_kind != "netlist" for run in runs)


def run_row(run: Run) -> dict[str, Any]:
    """What `run` and `sweep` report of a run."""
    names = (
        "cipher",
        "variant",
        "core",
        "method",
        "hls_tool",
        "target",
        "options",
        "seed",
        "period_ns",
        "status",
    )
    figures = ("luts", "ffs", "fmax_mhz", "slack_ns", "critical_path", "message")
    further = ("architecture", "interface", "origin", "area", "area_unit", "brams", "dsps", "failure_kind")
    of_asics = ("area_um2", "library", "library_digest", "stage")
    (shown,) = public_runs([run])
    row = {key: getattr(shown, key) for key in (*names, *figures, *further, *of_asics)}
    return row | shown.energy_figures() | {"caveat": shown.caveat, "findings": list(shown.findings)}


def tasks_of(requests: Sequence[Request]) -> list[Task]:
    if (runs := sum(request.most_runs for request in requests)) > MAX_RUNS:
        raise InputError(f"that makes {runs:,} runs, and the limit is {MAX_RUNS:,}; split it up")
    return [task for request in requests for task in request.tasks()]


def most_runs(task: Task) -> int:
    return task.budget if isinstance(task, Search) else 1


def check_ready(tasks: Sequence[Task]) -> None:
    """Raise for a missing tool or source now, not hours into the batch."""
    for target in dict.fromkeys(task.target for task in tasks):
        target.tools()
    for design in dict.fromkeys(task.design for task in tasks):
        _ = fingerprint_of(design).of_run(), design.hls_tool_version


def run_tasks(
    bench: Bench, tasks: Sequence[Task], on_run: Callable[[Run], None] | None = None
) -> list[Finished]:
    def finish(task: Task) -> Finished:
        if isinstance(task, Search):
            budget, goal, options = task.budget, task.goal, task.options
            runs = search(
                bench, task.design, task.target, budget=budget, goal=goal, options=options, on_run=on_run
            )
            return Finished(task, runs)
        run = bench.measure(task)
        if on_run:
            on_run(run)
        return Finished(task, [run])

    return run_all(finish, tasks, bench.runner)
