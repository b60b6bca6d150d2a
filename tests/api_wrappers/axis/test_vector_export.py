"""`vectors` chooses a line-rate unit as `verify` does."""

import pytest

from tests.command_line import cipherbench


def written(folder, *arguments):
    done = cipherbench("vectors", "serpent_gcm", "--out", folder, *arguments, cwd=folder.parent)
    assert done.code == 0, done.err
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_a_cipher_with_only_units_gets_frames_for_one_lane(tmp_path):
    frames = written(tmp_path / "named", "--arch", "lanes1")
    assert frames == written(tmp_path / "plain") == written(tmp_path / "axis", "--interface", "axis")
    assert "pdi.txt" in written(tmp_path / "caesar", "--interface", "caesar").keys() - frames.keys()
    decrypting = written(tmp_path / "decrypt", "--operation", "decrypt")
    assert decrypting == written(tmp_path / "unit", "--arch", "lanes1_decrypt") != frames


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--arch", "lanes2_decrypt", "--operation", "encrypt"], "not a unit to encrypt"),
        (["--arch", "all"], "name one width"),
    ],
)
def test_no_single_unit_is_an_error(arguments, cause, tmp_path):
    done = cipherbench("vectors", "serpent_gcm", "--out", "frames", *arguments, cwd=tmp_path)
    assert done.code == 2 and cause in done.err and not list(tmp_path.iterdir())
