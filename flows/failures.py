"""How a step says that a design failed, as opposed to the user's input or the machine."""

import re
import signal
from collections.abc import Mapping
from pathlib import Path

from cipherbench.flows.plan import Outcome, Plan
from cipherbench.results_db.records import MACHINE, Status

_ERROR_LINE = re.compile(
    r"\berror\b|\(assertion|\(report (error|failure)|^\S+:\d+:\d+: ?(?!warning|note)\S", re.I
)


class StepFailedError(Exception):
    def __init__(self, step: str, message: str, status: Status = "failed") -> None:
        super().__init__(message)
        self.step = step
        self.status = status


def was_stopped(outcome: Outcome) -> bool:
    """By the time limit or from outside, so that what the tool wrote may be cut short."""
    return outcome.exit_code in (None, -signal.SIGKILL)


def require_success(plan: Plan, outcome: Outcome, origins: Mapping[str, Path] | None = None) -> Outcome:
    """Raise with the log's first errors. `origins` turns the plan's file names back into the user's."""
    if outcome.exit_code is None:
        message = f"ran past its time limit; raise it with --time-limit (log: {outcome.log_path})"
        raise StepFailedError(plan.step, message, "timed_out")
    if outcome.exit_code == -signal.SIGKILL:
        message = f"{plan.step} was killed, perhaps for lack of memory; try fewer --jobs"
        raise StepFailedError(MACHINE, f"{message} (log: {outcome.log_path})")
    if outcome.exit_code != 0:
        lines = [line.strip()[:300] for line in outcome.log.splitlines() if line.strip()]
        errors = [line for line in lines if _ERROR_LINE.search(line)][:5] or lines[-3:]
        text = "\n".join(errors) or f"the tool ended with code {outcome.exit_code}"
        for name, path in (origins or {}).items():
            text = re.sub(rf"(?<![\w/.])(\./)?{re.escape(name)}(?=:)", str(path).replace("\\", r"\\"), text)
        raise StepFailedError(plan.step, f"{text}\n(log: {outcome.log_path})")
    return outcome
