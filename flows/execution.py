"""Execute one plan in a fresh folder, leaving no process behind."""

import errno
import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from cipherbench.flows.files import write_files
from cipherbench.flows.plan import Outcome, Plan
from cipherbench.flows.toolchain import MissingToolError, find_tool

# Leads the tool's process group and ends it when its input closes. That holds even after `kill -9` of us.
_GUARD = ("/bin/sh", "-c", "read _; kill -s KILL 0")
_POLL_S = 0.02
MAX_LOG_BYTES = 8_000_000


class CancelledError(Exception):
    """The run was stopped on purpose, so nothing is known about the design."""


def execute(plan: Plan, cancelled: threading.Event | None = None) -> Outcome:
    for name, version in plan.tools.items():
        if (here := find_tool(name).version) != version:
            raise MissingToolError(f"the run needs {name} {version}, but this machine has {here}")
    deadline = time.monotonic() + plan.time_limit_s
    exit_code: int | None = 0
    cpu_seconds = 0.0
    with tempfile.TemporaryDirectory(prefix="cipherbench-") as folder_name, tempfile.TemporaryFile() as log:
        folder = Path(folder_name)
        write_files(plan.files, folder)
        for command in plan.commands:
            program = (command.tool,) if command.tool.startswith("./") else find_tool(command.tool).command
            with ExitStack() as stack:
                stdout = stack.enter_context((folder / command.stdout).open("wb")) if command.stdout else log
                exit_code, used = _run([*program, *command.args], folder, stdout, log, deadline, cancelled)
            cpu_seconds += used
            if exit_code != 0:
                break
        kept = sorted(path for pattern in plan.outputs for path in folder.glob(pattern) if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in kept}
        log.seek(max(0, log.seek(0, os.SEEK_END) - MAX_LOG_BYTES))
        log_text = log.read().decode(errors="replace")
        # A tool may exit with 0 although its files were cut short, and those must not reach the cache.
        if shutil.disk_usage(folder).free < 2**20 or (
            exit_code != 0 and os.strerror(errno.ENOSPC) in log_text
        ):
            raise OSError(
                errno.ENOSPC, "the disk is full; make room and run the command again", str(folder.parent)
            )
        return Outcome(exit_code, log_text, files, cpu_seconds)


def _run(
    command: Sequence[str],
    folder: Path,
    stdout: IO[bytes],
    stderr: IO[bytes],
    deadline: float,
    cancelled: threading.Event | None,
) -> tuple[int | None, float]:
    """The exit code (None past the deadline) and the CPU seconds."""
    cancelled = cancelled or threading.Event()
    with subprocess.Popen(_GUARD, stdin=subprocess.PIPE, process_group=0) as guard:
        tool = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            process_group=guard.pid,
        )
        # Only wait4 tells the CPU time of one child among many.
        while not (ended := os.wait4(tool.pid, os.WNOHANG))[0]:
            if cancelled.wait(_POLL_S) or time.monotonic() > deadline:
                break
    timed_out = not ended[0]
    _, status, usage = os.wait4(tool.pid, 0) if timed_out else ended
    tool.returncode = os.waitstatus_to_exitcode(status)
    # A batch system that ends a job signals the tool along with us.
    if cancelled.is_set() and (timed_out or tool.returncode):
        raise CancelledError
    return None if timed_out else tool.returncode, usage.ru_utime + usage.ru_stime
