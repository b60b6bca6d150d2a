"""AEAD_AXIS against an independent model of AXI4-Stream. link.py has the checks."""

from pathlib import Path

import pytest

from cipherbench.flows.measure.design import select_designs
from tests.api_wrappers.bus_model import run_cocotb

LIBRARY_NAMES = {"ocb": "AESOCB3", "aes_gcm": "AESGCM"}


@pytest.mark.parametrize(
    ("cipher", "architecture", "operation", "method"),
    [
        ("ocb", "lanes2", "encrypt", "rtl"),
        ("aes_gcm", "lanes1", "decrypt", "rtl"),
        pytest.param("ocb", "lanes1", "decrypt", "hls", marks=pytest.mark.exhaustive),
        pytest.param("aes_gcm", "lanes1", "encrypt", "hls", marks=pytest.mark.exhaustive),
    ],
)
def test_a_unit_works_in_a_link(cipher, architecture, operation, method, ghdl, tmp_path, monkeypatch):
    (design,) = select_designs([cipher], method=method, architectures=[architecture], operation=operation)
    environment = {"LINK_CIPHER": LIBRARY_NAMES[cipher], "LINK_OPERATION": operation}
    link = Path(__file__).with_name("link.py")
    assert run_cocotb(design, "aead_axis", link, ghdl, tmp_path, monkeypatch, environment) == (3, 0)
