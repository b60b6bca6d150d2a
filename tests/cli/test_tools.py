import os
import subprocess
import sys

import pytest

from tests.command_line import cipherbench, edit


def test_list_shows_built_in_and_own_ciphers(workspace):
    variants = {
        row["cipher"]: row["variant"] for row in cipherbench("list", "--format", "json", cwd=workspace).json
    }
    assert variants.items() >= {"aes_gcm": "aes128gcmv1", "mine": "mine-v1"}.items()
    assert len(cipherbench("list", "--set", "caesar", "--format", "json", cwd=workspace).json) == 16


def test_data_is_utf_8_in_any_locale(workspace):
    edit(workspace / "ciphers/mine/cipher.toml", '"Ascon-128a"', r'"\u03c0-Cipher"')
    env = os.environ | {"PYTHONIOENCODING": "latin-1"}
    assert "π-Cipher" in cipherbench("list", "--format", "csv", cwd=workspace, env=env).out


@pytest.mark.parametrize(
    ("error", "traceback", "code"),
    [("InputError", "", 2), ("InputError", "1", 2), ("KeyError", "", 3)],
)
def test_no_error_exits_as_a_failed_design_does(error, traceback, code):
    program = f"""
from cipherbench.cli import app, main
from cipherbench.errors import InputError

@app.command()
def broken():
    raise {error}("the cause")

main()
"""
    env = os.environ | {"CIPHERBENCH_TRACEBACK": traceback}
    done = subprocess.run([sys.executable, "-Pc", program, "broken"], env=env, capture_output=True, text=True)
    assert done.returncode == code and "the cause" in done.stderr
    assert ("Traceback" in done.stderr) == bool(traceback or code == 3)


def test_doctor_finds_the_open_tools(tmp_path):
    result = cipherbench("doctor", "--format", "json", cwd=tmp_path)
    assert result.code == 0
    found = {row["tool"] for row in result.json if row["version"]}
    assert found >= {"ghdl", "yosys", "nextpnr", "clang"}


def test_a_ghdl_that_writes_wrong_verilog_is_refused(tmp_path, ghdl):
    # GHDL 2.0 turns the arithmetic shift into a logical one, like this.
    faulty = tmp_path / "ghdl"
    faulty.write_text(f'#!/bin/sh\n"{ghdl}" "$@" | sed "s/>>>/>>/"\n')
    faulty.chmod(0o755)
    result = cipherbench(
        "doctor", "--format", "json", cwd=tmp_path, env=os.environ | {"CIPHERBENCH_GHDL": str(faulty)}
    )
    assert result.code == 2
    assert "fails the probe" in result.json[0]["problem"]


def test_help_imports_no_heavy_library():
    loaded = subprocess.check_output(
        [sys.executable, "-c", "import sys, cipherbench.cli; print(*sys.modules)"], text=True
    )
    assert not {"pydantic", "scipy", "pandas", "numpy", "dash", "jinja2", "llvmlite", "rich"} & set(
        loaded.split()
    )


def test_hls_compiles_the_architecture_that_is_named(tmp_path):
    def round_loop_trips(*options):
        loops = cipherbench("hls", "ascon128a", *options, "--format", "json", cwd=tmp_path).json["loops"]
        return max(loop["max_trips"] or 0 for loop in loops)

    assert round_loop_trips() > round_loop_trips("--arch", "x4")
