"""Sweeps through the real flow, on one machine and on a Dask cluster on loopback."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from cipherbench.flows.campaign.sweep_file import read_sweep
from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.measure.bench import Bench, blank_run
from cipherbench.results_db.storage.store import Store
from tests.command_line import PROGRAM, cipherbench, copy_cipher, edit

SWEEP = 'ciphers = ["mine"]\nmethods = ["rtl"]\ntargets = ["ecp5-estimate"]\n'
DASK = Path(sys.executable).with_name("dask")


def stored(workspace):
    with Store(workspace / "cipherbench.sqlite", read_only=True) as store:
        return store.runs()


def test_one_failure_stops_nothing_and_a_second_sweep_resumes(workspace):
    copy_cipher(workspace, name="broken")
    (workspace / "ciphers/broken/model.py").write_text("encrypt = decrypt = lambda *args: 1 // 0")
    (workspace / "s.toml").write_text(SWEEP.replace('["mine"]', '["broken", "mine"]'))

    def sweep(*options):
        return cipherbench("sweep", "s.toml", "--format", "json", *options, cwd=workspace)

    assert [row["status"] for row in sweep("--dry-run").json] == ["to run"] * 2
    assert not (workspace / "cipherbench.sqlite").exists()
    first = sweep()
    assert first.code == 1
    assert {row["core"]: row["status"] for row in first.json} == {"broken": "failed", "mine": "passed"}
    assert [row["status"] for row in sweep("--dry-run").json] == ["failed", "passed"]
    again, retried = sweep(), sweep("--retry-failed")
    assert "(2 already stored)" in again.err
    assert "ZeroDivisionError" not in again.err
    assert "(1 already stored)" in retried.err
    assert "ZeroDivisionError" in retried.err
    assert len(stored(workspace)) == 2


def test_a_second_sweep_repeats_a_run_that_the_machine_ended(workspace):
    (workspace / "s.toml").write_text(SWEEP)
    (job,) = read_sweep(workspace / "s.toml", workspace)
    for kind, status in [("verification", "failed"), ("machine", "to run")]:
        with Store(workspace / "cipherbench.sqlite") as store:
            store.add(replace(blank_run(job), failure_kind=kind, failed_step=kind, message="It stopped."))
            assert bool(Bench(Runner(), store, retry_failed=False).stored(job)) == (status == "failed")
        (row,) = cipherbench("sweep", "s.toml", "--dry-run", "--format", "json", cwd=workspace).json
        assert row["status"] == status


def test_two_sweeps_share_one_database_and_one_cache(workspace):
    copy_cipher(workspace, name="twin")
    (workspace / "a.toml").write_text(SWEEP)
    (workspace / "b.toml").write_text(SWEEP.replace('["mine"]', '["mine", "twin"]'))
    sweeps = [subprocess.Popen([PROGRAM, "sweep", name], cwd=workspace) for name in ("a.toml", "b.toml")]
    assert [sweep.wait() for sweep in sweeps] == [0, 0]
    runs = sorted((run.core, run.status) for run in stored(workspace))
    assert runs == [("mine", "passed"), ("twin", "passed")]


def test_a_dry_run_needs_no_vendor_tool(workspace):
    (workspace / "s.toml").write_text(SWEEP.replace("ecp5-estimate", "artix7"))
    result = cipherbench(
        "sweep", "s.toml", "--dry-run", "--format", "json", cwd=workspace, env=os.environ | {"PATH": ""}
    )
    assert [(row["runs"], row["status"]) for row in result.json] == [(20, "tool missing")]


class Cluster:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        file = folder / "scheduler.json"
        self._start("scheduler", "--port=0", "--no-dashboard", f"--scheduler-file={file}")
        while not (file.exists() and file.read_text().endswith("}")):
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, name, **env):
        """With a folder and a cache of its own, as on another machine."""
        env = {"CIPHERBENCH_CACHE": str(self._folder / name), **env}
        options = ("--nthreads=1", "--no-nanny", "--no-dashboard", f"--name={name}")
        worker = self._start("worker", self.address, *options, env=env)
        while "Registered to" not in (self._folder / f"{worker.pid}.log").read_text():
            time.sleep(0.05)
        return psutil.Process(worker.pid)

    def _start(self, *args, env=None):
        log = self._folder / "starting.log"
        command = [DASK, *args, "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]
        with log.open("w") as output:
            process = subprocess.Popen(command, cwd=self._folder, env=os.environ | (env or {}), stderr=output)
        log.rename(self._folder / f"{process.pid}.log")
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(tmp_path, stack)


def start_sweep(workspace, cluster):
    return subprocess.Popen(
        [PROGRAM, "sweep", "s.toml", "--scheduler", cluster.address],
        cwd=workspace,
        env=os.environ | {"CIPHERBENCH_CACHE": str(workspace / "cache")},
        stderr=subprocess.PIPE,
        text=True,
    )


def wait_for_tool(workers, word, sweep):
    while sweep.poll() is None:
        for worker in workers:
            for child in worker.children():
                try:
                    if word in " ".join(child.cmdline()):
                        return worker, child
                except psutil.NoSuchProcess:
                    pass
        time.sleep(0.02)
    pytest.fail(f"no worker ran {word}: {sweep.stderr.read()}")


@pytest.mark.parametrize("copied_cipher", ["ketje_jr"])
def test_a_worker_killed_mid_run_loses_nothing_and_other_tools_are_not_mixed_in(workspace, cluster, tmp_path):
    # This worker's Yosys claims another version.
    metadata = tmp_path / "other/pyosys-0.1.dist-info/METADATA"
    metadata.parent.mkdir(parents=True)
    metadata.write_text("Metadata-Version: 2.1\nName: pyosys\nVersion: 0.1\n")
    cluster.add_worker("other", PYTHONPATH=str(metadata.parents[1]))
    workers = [cluster.add_worker("one"), cluster.add_worker("two")]
    copy_cipher(workspace, "ketje_jr", "twin")
    (workspace / "s.toml").write_text(SWEEP.replace('["mine"]', '["mine", "twin"]'))
    with start_sweep(workspace, cluster) as sweep:
        victim, _ = wait_for_tool(workers, "pyosys", sweep)
        victim.kill()
        messages = sweep.stderr.read()
    assert sweep.returncode == 0, messages
    assert "it has version 0.1, not" in messages
    remote = sorted((run.core, run.status, run.luts, run.tools["yosys"]) for run in stored(workspace))

    (workspace / "cipherbench.sqlite").unlink()
    assert cipherbench("sweep", "s.toml", cwd=workspace).code == 0
    assert remote == sorted((run.core, "passed", run.luts, run.tools["yosys"]) for run in stored(workspace))
    assert len(remote) == 2


def test_a_killed_coordinator_leaves_no_tool_running_on_a_worker(workspace, cluster):
    worker = cluster.add_worker("one")
    edit(workspace / "rtl/mine/ascon128a_core.vhd", "    v := r;", "    v := r;\n    loop\n    end loop;")
    (workspace / "s.toml").write_text(SWEEP)
    with start_sweep(workspace, cluster) as sweep:
        _, tool = wait_for_tool([worker], "--elab-run", sweep)
        sweep.kill()
    assert psutil.wait_procs([tool], timeout=60)[1] == []
