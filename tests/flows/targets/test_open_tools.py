"""GHDL, Yosys, the netlist simulator and nextpnr on a design that is no cipher."""

import json
import random
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import pytest

from cipherbench.flows.engine.failures import StepFailedError
from cipherbench.flows.engine.plan import Outcome
from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.hdl.hardware import Hardware, StreamTest
from cipherbench.flows.hdl.languages import Language
from cipherbench.flows.hdl.source_files import generated_files
from cipherbench.flows.targets.families.ecp5 import ECP5
from cipherbench.flows.targets.registry import find_target
from cipherbench.flows.tools.figures import Setting
from cipherbench.flows.tools.ghdl import plans as ghdl
from cipherbench.flows.tools.ghdl.translation import to_verilog
from cipherbench.flows.tools.netlist.check import check_netlist
from cipherbench.flows.tools.nextpnr import plans as nextpnr
from cipherbench.flows.tools.nextpnr.ports import with_registered_ports
from cipherbench.flows.tools.yosys import plans as yosys

VHDL = Path(__file__).with_name("accumulator.vhd").read_text()
WORDS = random.Random(1).choices(range(2**16), k=700)
SUMS = [(5 + total) % 2**16 for total in accumulate(WORDS)]
# The memory holds nothing known for the first 16 words.
EXPECTED = [(0, 0)] * 16 + [(total ^ old, 0xFFFF) for total, old in zip(SUMS[16:], WORDS, strict=False)]
TEST = StreamTest({"x": WORDS}, {"y": EXPECTED})
FLIP_FLOPS = 16 + 2 * 4  # Yosys gives the memory's read port its own address register


def hardware(vhdl=VHDL):
    return Hardware(
        "accumulator",
        generated_files({"a.vhd": vhdl.encode()}, Language.VHDL_2008),
        "accumulator",
        {},
        "adder",
    )


@pytest.fixture(scope="module")
def runner():
    return Runner(1)


@pytest.fixture(scope="module")
def netlist(runner):
    verilog = runner.require(ghdl.verilog_plan(hardware())).files[ghdl.VERILOG]
    return runner.require(yosys.synthesis_plan(hardware(), verilog, yosys.ECP5, "narrow")).files[
        yosys.NETLIST
    ]


def test_ecp5_routes_and_times_the_paths_through_the_ports(runner):
    figures = find_target("ecp5").implement(hardware(), TEST, Setting("narrow", seed=1), runner)
    assert figures.ffs == FLIP_FLOPS
    # At least the adder, the XORs and the memory; the wrapper alone lacks the adder.
    assert 16 + 16 + 16 <= figures.luts < 100
    assert figures.wrapper_luts <= figures.luts - 16
    assert 100 < figures.fmax_mhz < 600
    assert "y_data" in figures.critical_path


def test_xc7_estimate_has_area_but_no_clock(runner):
    figures = find_target("xc7-estimate").implement(hardware(), TEST, Setting("default"), runner)
    assert figures.fmax_mhz is None
    assert figures.ffs == FLIP_FLOPS
    assert 16 + 8 <= figures.luts < 70


def test_every_port_bit_but_the_clock_gets_one_register(netlist):
    before = json.loads(netlist)["modules"]["accumulator"]
    after = json.loads(with_registered_ports(netlist, "accumulator", "clk", ECP5.fabric))["modules"][
        "accumulator"
    ]
    added = [cell for name, cell in after["cells"].items() if name not in before["cells"]]
    assert [cell["type"] for cell in added] == ["TRELLIS_FF"] * (1 + 2 * (16 + 2))
    assert all(after["cells"][name] == cell for name, cell in before["cells"].items())


def test_a_netlist_with_one_wrong_lut_is_refused(netlist, runner):
    design = json.loads(netlist)
    module = design["modules"]["accumulator"]
    output = module["ports"]["y_data"]["bits"][9]
    lut = next(cell for cell in module["cells"].values() if cell["connections"].get("Z") == [output])
    lut["parameters"]["INIT"] = lut["parameters"]["INIT"].translate(str.maketrans("01", "10"))
    with pytest.raises(StepFailedError, match=f"y word 17 should be {EXPECTED[16][0]:X} but is"):
        check_netlist(hardware(), TEST, json.dumps(design).encode(), yosys.ECP5, runner)


@pytest.mark.parametrize(
    ("expected", "message"),
    [
        (EXPECTED[:-1], "y word 700 is surplus"),
        ([*EXPECTED, (0, 0)], "hangs with 1 words of y"),
        ([], "no output"),
    ],
)
def test_the_netlist_must_give_exactly_the_expected_words(netlist, runner, expected, message):
    with pytest.raises(StepFailedError, match=message):
        check_netlist(hardware(), replace(TEST, outputs={"y": expected}), netlist, yosys.ECP5, runner)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("if x_valid and y_ready then", "if x_valid then", "fails its vectors"),
        ("sum <= a + b;", "sum <= a + b when a(0);", "latch"),
        (
            "a + b;",
            'a + b when std_logic_vector(a(1 downto 0)) <= "111" else a;',
            "a.vhd:16: comparing non-numeric",
        ),
        ("rising_edge(clk)", "falling_edge(clk)", "rising edge"),
    ],
)
def test_unsound_hardware_gets_no_figures(runner, old, new, message):
    with pytest.raises(StepFailedError, match=message):
        find_target("ecp5-estimate").implement(
            hardware(VHDL.replace(old, new)), TEST, Setting("narrow"), runner
        )


def test_a_netlist_that_ghdl_got_wrong_is_made_again_with_more_care(runner):
    """GHDL adds the second condition to the multiplexer of `p`."""
    adder = """process (a, b) variable p, q : unsigned(sum'range); begin
      if a(0) = '1' then p := a; else p := b; end if;
      if b(0) = '1' then q := p; else q := b; end if;
      if a(0) = '1' then sum <= p + b; elsif b(0) = '1' then sum <= a + q; else sum <= a + b; end if;
    end process;"""
    design = hardware(VHDL.replace("sum <= a + b;", adder))
    plain = runner.require(yosys.synthesis_plan(design, to_verilog(design, runner), yosys.ECP5, "narrow"))
    with pytest.raises(StepFailedError, match="fails its vectors"):
        check_netlist(design, TEST, plain.files[yosys.NETLIST], yosys.ECP5, runner)
    assert find_target("ecp5-estimate").implement(design, TEST, Setting("narrow"), runner).ffs == FLIP_FLOPS


def test_the_wrappers_share_leaves_out_the_core_and_not_a_part_named_like_it():
    verilog = b"module adder_control\nendmodule\nmodule adder_16\nendmodule\n"
    plan = yosys.synthesis_plan(hardware(), verilog, yosys.ECP5, "narrow", wrapper_only=True)
    assert b"blackbox adder_16\n" in plan.files["run.ys"]


def test_a_part_in_systemverilog_is_synthesised_with_the_vhdl(runner):
    vhdl = VHDL.replace(
        "sum <= a + b;",
        """part : block is
             component plus is
               port (a, b : in unsigned(15 downto 0); sum : out unsigned(15 downto 0));
             end component;
           begin inner : plus port map (a, b, sum); end block;""",
    )
    plus = (
        b"module plus(input logic [15:0] a, b, output logic [15:0] sum); always_comb sum = a + b; endmodule"
    )
    design = hardware(vhdl)
    design = replace(design, files=design.files | generated_files({"plus": plus}, Language.SYSTEM_VERILOG))
    assert find_target("ecp5-estimate").implement(design, TEST, Setting("narrow"), runner).ffs == FLIP_FLOPS


def test_block_ram_and_dsp_cells_are_noticed():
    cells = {"LUT4": 5, "CCU2C": 2, "TRELLIS_FF": 3, "DP16KD": 1, "MULT18X18D": 2}
    outcome = Outcome(
        0, "", {"statistics.json": json.dumps({"design": {"num_cells_by_type": cells}}).encode()}
    )
    assert yosys.read_cells(outcome, yosys.ECP5) == yosys.Cells(9, 3, 0, 0, {"DP16KD": 1, "MULT18X18D": 2})


def test_a_distributed_ram_counts_as_nextpnr_packs_it(runner):
    estimate = find_target("ecp5-estimate").implement(hardware(), TEST, Setting("narrow"), runner)
    routed = find_target("ecp5").implement(hardware(), TEST, Setting("narrow", seed=1), runner)
    # The memory is four cells. nextpnr also opens and closes each of the three carry chains.
    assert 0 <= routed.luts - estimate.luts <= 3 * 4


def test_a_design_too_large_for_the_device_did_not_fit(netlist, runner):
    design = json.loads(netlist)
    cells = design["modules"]["accumulator"]["cells"]
    cells |= {
        f"product{n}": {"type": "MULT18X18D", "port_directions": {}, "connections": {}} for n in range(157)
    }
    with pytest.raises(StepFailedError, match="needs 157 MULT18X18D; the device has 156") as failure:
        nextpnr.place_and_route(hardware(), json.dumps(design).encode(), ECP5.fabric, 1, runner)
    assert failure.value.status == "did_not_fit"


@pytest.mark.parametrize("is_large", [False, True])
def test_only_a_large_design_gets_the_other_placer(is_large, netlist, runner):
    design, [device] = replace(hardware(), is_large=is_large), ECP5.fabric.devices
    plan = nextpnr.place_and_route_plan(design, netlist, ECP5.fabric, device, 1)
    outcome = runner.run(plan)
    assert ("HeAP Placer" in outcome.log, "system potential" in outcome.log) == (not is_large, is_large)
    assert 100 < nextpnr.read_routed(plan, outcome, ECP5.fabric, device).fmax_mhz < 600
