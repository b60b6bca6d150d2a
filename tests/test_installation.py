"""The installed package holds all that the main job needs, with the checkout out of sight."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.command_line import cipherbench

CHECKOUT = Path(__file__).parents[1]


def repository(folder):
    """A repository of the present work tree, so that building leaves nothing in the checkout."""
    ignored = shutil.ignore_patterns(".*", "build", "__pycache__", "*.egg-info", "*.sqlite*", "tests")
    shutil.copytree(CHECKOUT, folder, ignore=ignored)
    for command in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm all"):
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
    return folder


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--quiet"], cwd=repository(folder), check=True)
    return next(folder.glob("dist/*.whl"))


def git_url(folder):
    return f"git+{repository(folder).as_uri()}"


@pytest.mark.exhaustive
@pytest.mark.parametrize(("source", "target"), [(wheel, "ecp5"), (git_url, "ecp5-estimate")])
def test_an_installed_copy_runs_the_main_job(tmp_path, source, target):
    environment, workspace = tmp_path / "environnement à part", tmp_path / "work"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    install = [
        environment / "bin/python",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        source(tmp_path / "source"),
    ]
    subprocess.run(install, check=True)
    shutil.rmtree(tmp_path / "source")
    # The libraries are borrowed. A path file does not start the editable install's own hook.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    workspace.mkdir()

    def installed(*args):
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        result = cipherbench(*args, cwd=workspace, env=env, program=environment / "bin/cipherbench")
        assert result.code == 0, result.err
        return result

    # No source may be missing from the package, or hash otherwise there.
    shipped = ("rank", "--reference", "--format", "json")
    assert installed(*shipped).json == cipherbench(*shipped, cwd=workspace).json
    installed("run", "ascon128a", "--seeds", "1", "--target", target)
    ranking = installed("rank", "--target", target, "--metric", "area", "--format", "json").json
    assert sorted((core["cipher"], core["method"]) for core in ranking) == [
        ("ascon128a", "hls"),
        ("ascon128a", "rtl"),
    ]
    installed("new", "sample")
    installed("verify", "sample")
    installed("export", "--html", "site")
