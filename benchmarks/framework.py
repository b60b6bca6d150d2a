"""Time the framework itself: `python benchmarks/framework.py`, on an otherwise idle machine."""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from cipherbench.flows.campaign.tasks import Request, run_tasks, tasks_of
from cipherbench.flows.engine.plan import Outcome, Plan
from cipherbench.flows.engine.runner import Runner, available_cores
from cipherbench.flows.measure.bench import Bench
from cipherbench.flows.measure.design import select_designs
from cipherbench.flows.targets.registry import find_target
from cipherbench.results_db.storage.store import Store

QUICK_SET = ("acorn", "ascon128a", "jambu_simon", "ketje_jr")
PROGRAM = Path(sys.executable).with_name("cipherbench")


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


class TallyingRunner(Runner):
    def __init__(self) -> None:
        super().__init__()
        self.cpu_seconds: Counter[bool] = Counter()  # by whether Yosys or nextpnr spent them

    def _execute(self, plan: Plan) -> Outcome:
        outcome = super()._execute(plan)
        self.cpu_seconds.update({bool({"yosys", "nextpnr"} & set(plan.tools)): outcome.cpu_seconds})
        return outcome


def command(folder: Path, *args: str | Path) -> Cost:
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([PROGRAM, *args], cwd=folder, stdout=quiet, stderr=quiet)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"cipherbench {' '.join(map(str, args))} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def five_seed_run(folder: Path) -> None:
    runner, start, own_start = TallyingRunner(), time.perf_counter(), time.process_time()
    with Store(folder / "cipherbench.sqlite") as store:
        run_tasks(
            Bench(runner, store), tasks_of([Request(select_designs(QUICK_SET), find_target("ecp5"), seeds=5)])
        )
    seconds = time.perf_counter() - start
    outside = runner.cpu_seconds[False] + time.process_time() - own_start
    total = outside + runner.cpu_seconds[True]
    print(f"five seeds of {', '.join(QUICK_SET)}: {seconds:.0f} s")
    print(f"  CPU time outside Yosys and nextpnr: {outside / total:.0%}")
    print(f"  cores busy: {total / seconds / available_cores():.0%}")
    again = [command(folder, "run", *QUICK_SET, "--seeds", "5").seconds for _ in range(5)]
    print(f"  again, with nothing changed: {median(again):.2f} s ({min(again):.2f} to {max(again):.2f})")


def every_core(folder: Path) -> None:
    cores = [design.core for design in select_designs(method="hls") if not design.core.cipher.manifest.source]
    compiles = {
        core.name: command(folder, "hls", core.folder / "core.cpp", "--top", "cipher_core", "--out", "out")
        for core in cores
    }
    slowest = max(compiles, key=lambda name: compiles[name].seconds)
    peak_mb = max(cost.peak_mb for cost in compiles.values())
    print(f"HLS compilation: at most {compiles[slowest].seconds:.1f} s ({slowest}) and {peak_mb:.0f} MB")
    pairs = {core.name: command(folder, "verify", core.name).seconds for core in cores}
    slowest = max(pairs, key=pairs.__getitem__)
    print(f"verify of a pair: at most {pairs[slowest]:.0f} s ({slowest})")
    print(f"  all {len(pairs)} pairs, one after another: {sum(pairs.values()):.0f} s")


def main() -> None:
    print(f"--help: {min(command(Path(), '--help').seconds for _ in range(5)):.2f} s")
    for part in (five_seed_run, every_core):
        with tempfile.TemporaryDirectory() as folder:
            # This process and the commands must share one cache, or a repeated run makes its vectors again.
            os.environ["CIPHERBENCH_CACHE"] = f"{folder}/cache"
            part(Path(folder))


if __name__ == "__main__":
    main()
