import pytest

from tests.command_line import copy_cipher


@pytest.fixture
def copied_cipher():
    """Tests that map or route choose Ketje Jr, which has half the LUTs."""
    return "ascon128a"


@pytest.fixture
def workspace(tmp_path, copied_cipher):
    folder = tmp_path / "mes clés 2"
    copy_cipher(folder, copied_cipher)
    return folder
