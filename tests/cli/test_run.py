import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from cipherbench.results_db.storage.store import Store
from tests.command_line import PROGRAM, cipherbench, edit


def stored(workspace):
    with Store(workspace / "cipherbench.sqlite", read_only=True) as store:
        return store.runs()


@pytest.mark.parametrize("copied_cipher", ["ketje_jr"])
def test_from_source_to_a_routed_ranking(workspace):
    assert cipherbench("run", "mine", "--seeds", "1", cwd=workspace).code == 0
    ranking = cipherbench("rank", "--format", "json", cwd=workspace).json
    assert sorted(core["method"] for core in ranking) == ["hls", "rtl"]
    for core in ranking:
        assert (core["cipher"], core["target"], core["rank"], core["seeds"]) == ("mine", "ecp5", 1, 1)
        assert core["stale"] is False
        # The state and the key need 296 flip-flops, and a round more than a LUT per state bit.
        assert core["ffs"] > 296
        assert 400 < core["luts"] <= 1400
        assert core["throughput_mbps"] == pytest.approx(32 * core["fmax_mhz"] / 2, rel=1e-3)
        assert core["throughput_per_area"] == pytest.approx(core["throughput_mbps"] / core["luts"], rel=1e-3)

    first = stored(workspace)
    assert cipherbench("run", "mine", "--seeds", "1", cwd=workspace).code == 0
    assert stored(workspace) == first

    # An edit makes one core stale. Once it is known to be wrong, it has no place.
    edit(workspace / "rtl/mine/ketje_jr_core.vhd", 'x"0E" & r.key', 'x"0F" & r.key')
    ranking = cipherbench("rank", "--format", "json", cwd=workspace).json
    assert {core["method"]: core["stale"] for core in ranking} == {"rtl": True, "hls": False}
    failed = cipherbench("run", "mine", "--seeds", "1", cwd=workspace)
    assert failed.code == 1
    assert "`cipherbench verify mine --method rtl` writes the waveform" in failed.err
    assert [core["method"] for core in cipherbench("rank", "--format", "json", cwd=workspace).json] == ["hls"]
    assert [(run.status, run.luts) for run in stored(workspace)[2:]] == [("failed", None)]


@pytest.mark.parametrize("copied_cipher", ["ketje_jr"])
def test_tuning_uses_other_seeds_and_leaves_no_run_behind(workspace):
    command = "run", "mine", "--method", "rtl", "--seeds", "1", "--tuning"
    (run,) = cipherbench(*command, "--format", "json", cwd=workspace).json
    assert (run["seed"], run["status"]) == (101, "passed")
    assert not (workspace / "cipherbench.sqlite").exists()
    for seedless in (("--target", "ecp5-estimate"), ("--budget", "4")):
        refused = cipherbench(*command, *seedless, cwd=workspace)
        assert refused.code == 2 and "--tuning changes the seeds" in refused.err


def test_wrong_ports_fail_the_core_and_not_the_command(workspace):
    edit(workspace / "hls/mine/core.cpp", "#pragma HLS INTERFACE ap_ctrl_none port=return", "")
    result = cipherbench("run", "mine", "--method", "hls", "--seeds", "1", cwd=workspace)
    assert result.code == 1
    assert "mine/core.cpp: the generated entity cipher_core has an input ap_start" in result.err
    assert [run.failed_step for run in stored(workspace)] == ["verify: bind ports"]


def test_a_killed_simulator_does_not_show_the_core_wrong(workspace):
    edit(workspace / "rtl/mine/ascon128a_core.vhd", "    v := r;", "    v := r;\n    loop\n    end loop;")
    command = [PROGRAM, "run", "mine", "--method", "rtl", "--seeds", "1"]
    with subprocess.Popen(command, cwd=workspace) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                for child in psutil.Process(process.pid).children():
                    if "--elab-run" in child.cmdline():
                        child.kill()
            time.sleep(0.05)
    (run,) = stored(workspace)
    assert "simulate: ghdl was killed" in run.message
    assert run.failure_kind == "machine"


def test_a_tool_past_its_time_limit_is_stored_as_timed_out(workspace):
    edit(workspace / "rtl/mine/ascon128a_core.vhd", "    v := r;", "    v := r;\n    loop\n    end loop;")
    result = cipherbench("run", "mine", "--method", "rtl", "--seeds", "1", "--time-limit", "1", cwd=workspace)
    assert result.code == 1
    assert [run.status for run in stored(workspace)] == ["timed_out"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_keeps_finished_runs_and_leaves_no_process(workspace, stop):
    # The HLS core fails at once, which is a finished run; the RTL core's simulation never ends.
    edit(workspace / "hls/mine/core.cpp", "  bool in_data = false;", "  nonsense")
    edit(workspace / "rtl/mine/ascon128a_core.vhd", "    v := r;", "    v := r;\n    loop\n    end loop;")
    command = [PROGRAM, "run", "mine", "--seeds", "1", "--jobs", "2"]
    with subprocess.Popen(
        command,
        cwd=workspace,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # background jobs ignore it
    ) as process:
        assert "mine hls" in process.stderr.readline()
        while not (children := psutil.Process(process.pid).children(recursive=True)):
            time.sleep(0.05)
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode != 0
    _, alive = psutil.wait_procs(children, timeout=5)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert [(run.method, run.status) for run in stored(workspace)] == [("hls", "failed")]


@pytest.mark.parametrize(
    ("option", "advice"),
    [
        (["--target", "epc5"], "did you mean 'ecp5'"),
        (["--hls-tool", "built-in"], "did you mean 'builtin'"),
        (["--options", "narow"], "did you mean 'narrow'"),
        (["--set", "ceasar"], "did you mean 'caesar'"),
        (["--seeds", "0"], "--seeds"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_stored(workspace, option, advice):
    result = cipherbench("run", "mine", *option, cwd=workspace)
    assert result.code == 2
    assert advice in result.err
    assert not (workspace / "cipherbench.sqlite").exists()
