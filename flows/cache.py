"""Outcomes by the digest of their plans. A damaged entry is a miss."""

import zlib
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from cipherbench.flows.files import draft_of
from cipherbench.flows.plan import Outcome, Plan


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, plan: Plan, suffix: str) -> Path:
        return self._folder / plan.digest[:2] / f"{plan.digest[:32]}{suffix}"

    def get(self, plan: Plan) -> Outcome | None:
        log_path = self.path(plan, ".log")
        try:
            with ZipFile(self.path(plan, ".zip")) as archive:
                files = {name: archive.read(name) for name in archive.namelist()}
                return Outcome(
                    0, log_path.read_text(encoding="utf-8"), files, float(archive.comment), log_path
                )
        except (OSError, BadZipFile, zlib.error, ValueError, EOFError):
            return None

    def discard(self, plan: Plan) -> None:
        """For a tool that exited with 0 although it failed. The log stays."""
        self.path(plan, ".zip").unlink(missing_ok=True)

    def put(self, plan: Plan, outcome: Outcome) -> Outcome:
        """Keep the log, and the files if the commands succeeded."""
        log_path = self.path(plan, ".log")
        log_path.parent.mkdir(parents=True, exist_ok=True)
        log_path.write_text(outcome.log, encoding="utf-8")
        if outcome.exit_code == 0:
            with (
                draft_of(self.path(plan, ".zip")) as draft,
                ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive,
            ):
                archive.comment = str(outcome.cpu_seconds).encode()
                for name, content in outcome.files.items():
                    archive.writestr(name, content)
        return replace(outcome, log_path=log_path)
