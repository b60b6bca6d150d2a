"""A reset leaves the steps of Serpent's key schedule running, which must not harm the next key."""

from pathlib import Path

from cipherbench.ciphers.cipher import BUILT_IN
from cipherbench.ciphers.primitives.serpent import Serpent
from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.hdl.hardware import Hardware
from cipherbench.flows.hdl.source_files import read_files
from cipherbench.flows.tools.ghdl import plans as ghdl

STEPS = (0, 1, 6, 70, 141, 142)  # as in the bench; 142 is the last


def test_a_key_is_right_after_a_reset_during_the_one_before():
    sources = [
        BUILT_IN / "api_wrappers/axis/vhdl/AXIS_pkg.vhd",
        *(BUILT_IN / f"rtl/common/serpent_{part}.vhd" for part in ("pkg", "key_schedule", "pipeline")),
        Path(__file__).with_name("serpent_bench.vhd"),
    ]
    bench = Hardware("Serpent", read_files("vhdl", sources), "serpent_bench", {}, "serpent_bench")
    blocks = Runner().require(ghdl.simulation_plan(bench, {}, ("blocks.txt",))).text("blocks.txt").split()
    assert blocks == [f"{Serpent(step.to_bytes(16)).encrypt(0):032X}" for step in STEPS]
