"""A run goes stale when what decided it changes, and not otherwise."""

import shutil
import sys
from types import SimpleNamespace

import pytest

from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.hdl.essence import essence
from cipherbench.flows.hdl.languages import Language
from cipherbench.flows.hdl.source_files import SourceFile
from cipherbench.flows.measure import staleness
from cipherbench.flows.measure.design import select_designs
from cipherbench.flows.measure.known_sources import current_sources, known_core
from tests.command_line import cipherbench, copy_cipher, edit

MODEL = "ciphers/mine/model.py"
VHDL = "rtl/mine/ascon128a_core.vhd"
BOTH = {"rtl", "hls"}
# The model's tag is masked with what it finds in a data file, a module beside it, and a library.
MASKED = """
from pathlib import Path

import outside_library
from masks import inner

_plain = encrypt, decrypt
corner_cases = lambda **_: outside_library.CASES
_MASK = int(Path(__file__).with_name("mask.txt").read_text())


def _masked(data):
    return data[:-1] + bytes([data[-1] ^ _MASK ^ inner.mask(len(data)) ^ outside_library.mask(len(data))])


def encrypt(key, nonce, ad, plaintext, **_):
    return _masked(_plain[0](key, nonce, ad, plaintext))


def decrypt(key, nonce, ad, ciphertext, **_):
    return _plain[1](key, nonce, ad, _masked(ciphertext))
"""


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    copy_cipher(tmp_path)
    folder = tmp_path / "ciphers/mine"
    with (folder / "model.py").open("a") as model:
        model.write(MASKED)
    (folder / "mask.txt").write_text("0")
    (folder / "masks").mkdir()
    (folder / "masks/__init__.py").write_text("")
    (folder / "masks/inner.py").write_text("def mask(length):\n    return 0\n")
    monkeypatch.setitem(sys.modules, "outside_library", SimpleNamespace(mask=lambda _: 0, CASES=[]))
    return tmp_path


def outdated_by(change, workspace):
    """The methods whose runs `change` makes stale."""
    stored = {
        known_core(design.core).key_with("builtin"): staleness.Fingerprint(design).of_run(
            design.build(Runner())[0]
        )
        for design in select_designs(["mine"], workspace=workspace)
    }
    change()
    known = current_sources(workspace)
    return {key.method for key, old in stored.items() if known.current_hash(key, old, "ecp5") != old}


@pytest.mark.parametrize(
    ("file", "old", "new", "stale"),
    [
        (VHDL, 'x"80800C0800000000"', 'x"80800C0800000001"', {"rtl"}),
        (VHDL, "v := r;", "v  := r; -- a remark\n", set()),
        (VHDL, "v := r;", "v := r; -- pragma translate_off\n", {"rtl"}),
        (
            "hls/mine/core.cpp",
            "Block((s.x0, s.x1)) ^ block.data",
            "Block((s.x1, s.x0)) ^ block.data",
            {"hls"},
        ),
        (
            "hls/mine/permutation.h",
            "#pragma once",
            "// A remark.\n\n#pragma once\ntypedef int unused;",
            set(),
        ),
        ("ciphers/mine/cipher.toml", "bus_bits = 32", "bus_bits = 64", BOTH),
        ("ciphers/mine/cipher.toml", 'name = "', '# A remark.\nname = "New ', set()),
        (MODEL, "_plain = ", "# A remark.\n_plain = ", set()),
        (MODEL, "_plain = ", "1 / 0\n_plain = ", BOTH),
        (MODEL, "outside_library.CASES", '[{"label": "new"}]', BOTH),
        ("ciphers/mine/mask.txt", "0", "1", BOTH),
        ("ciphers/mine/masks/inner.py", "return 0", "return length > 4000", BOTH),
    ],
    ids=range(12),
)
def test_an_edit_outdates_just_the_runs_that_it_decides(workspace, file, old, new, stale):
    assert outdated_by(lambda: edit(workspace / file, old, new), workspace) == stale


@pytest.mark.parametrize(
    "change",
    [
        {"mask": lambda length: length % 16 == 7},
        {"mask": lambda length: length > 4000},
        {"CASES": [{"label": "new"}]},
    ],
    ids=["one size of a last block", "long messages", "corner cases"],
)
def test_a_library_that_the_model_uses_counts(workspace, change):
    assert outdated_by(lambda: vars(sys.modules["outside_library"]).update(change), workspace) == BOTH


def test_moved_files_and_what_editors_leave_outdate_nothing(workspace):
    def change():
        (workspace / VHDL).rename(workspace / "rtl/mine/z.vhd")
        (workspace / "hls/mine/permutation.h").rename(workspace / "hls/mine/rounds.h")
        edit(workspace / "hls/mine/core.cpp", "permutation.h", "rounds.h")
        for lock in ("rtl/mine/.#z.vhd", "ciphers/mine/.#model.py"):
            (workspace / lock).symlink_to("nowhere")
        for name in ("rtl/mine/z.vhd", "hls/mine/core.cpp"):
            (workspace / name).write_text((workspace / name).read_text(), "utf-8-sig", newline="\r\n")

    assert outdated_by(change, workspace) == set()


def test_signals_with_new_names_outdate_no_run_but_are_other_hardware_to_the_placer(workspace):
    def present_hash():
        [design] = select_designs(["mine"], method="hls", workspace=workspace)
        return staleness.Fingerprint(design).of_run(design.build(Runner())[0])

    first = present_hash()
    edit(workspace / "hls/mine/permutation.h", "#pragma once", "#pragma once // a remark")
    assert staleness.is_same_hardware(first, present_hash())
    edit(workspace / "hls/mine/permutation.h", "#pragma once", "// A line more.\n#pragma once")
    assert not staleness.is_same_hardware(first, present_hash())


@pytest.fixture
def installation(tmp_path):
    """A copy of the program that a test may edit, and a function that gives a core's hash in it."""
    package = tmp_path / "site/cipherbench"
    shutil.copytree(staleness.BUILT_IN / "cipherbench", package)
    for folder in ("api_wrappers", "ciphers", "flows", "hls", "hls_compiler", "results_db", "rtl"):
        shutil.copytree(staleness.BUILT_IN / folder, package / folder)
    script = (
        "import sys; sys.meta_path[:] = [f for f in sys.meta_path if 'editable' not in repr(f).lower()]\n"
        f"sys.path.insert(0, {str(package.parent)!r})\n"
        "from cipherbench.flows.measure import design, staleness\n"
        "mine = staleness.Fingerprint(*design.select_designs(['ketje_jr'], method='rtl'))\n"
        "print(mine.holds(sys.argv[1]) if sys.argv[1:] else mine.of_run())"
    )
    return package, lambda *args: cipherbench(
        "-c", script, *args, cwd=tmp_path, program=sys.executable
    ).out.strip()


@pytest.mark.parametrize(
    ("file", "old", "new", "holds"),
    [
        ("api_wrappers/aead/message_maker.py", "Random(seed)", 'Random(seed + "!")', False),
        ("api_wrappers/segments/words.py", "self.eoi << 2", "self.eoi << 3", False),
        ("api_wrappers/aead/cycle_counts.py", "TOLERANCE = 0.02", "TOLERANCE = 0.2", False),
        ("api_wrappers/aead/cycle_counts.py", '"""The figures', '# A remark.\n"""These figures', True),
        (
            "api_wrappers/vhdl/cipherbench_driver.vhd",
            "RESET_CYCLES : positive := 5",
            "RESET_CYCLES : positive := 6",
            False,
        ),
        ("api_wrappers/vhdl/AEAD_FIFO.vhd", "-- A FIFO", "-- This FIFO", True),
        ("ciphers/primitives/tags.py", "return ciphertext + tag", "return ciphertext[::-1] + tag", False),
        ("ciphers/primitives/aes.py", "0x63", "0x64", True),
    ],
    ids=range(8),
)
def test_an_upgrade_outdates_a_run_only_by_what_it_changes(installation, file, old, new, holds):
    package, ask = installation
    stored = ask()
    edit(package / file, old, new)
    assert ask(stored) == str(holds)


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        (Language.VHDL_2008, b'report "a -- b";', b'report "a -- c";'),
        (Language.VHDL_2008, b'report "a  b";', b'report "a b";'),
        (Language.VHDL_2008, b'c := \'"\'; x := "--1";', b'c := \'"\'; x := "--0";'),
        (Language.VHDL_2008, b"x <= t'('-'); y <= \"--1\";", b"x <= t'('-'); y <= \"--0\";"),
        (None, b'f("http://a");', b'f("http://b");'),
        (None, b"#define A 1\nint b;", b"#define A 1 int b;"),
        (None, b"// a \\\nint b;", b"// a\nint b;"),
    ],
)
def test_what_only_looks_like_a_comment_or_layout_is_kept(language, one, other):
    assert essence(SourceFile(one, language)) != essence(SourceFile(other, language))
