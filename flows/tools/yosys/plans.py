"""Plans for Yosys, and the figures in its netlists."""

import json
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from cipherbench.flows.engine.plan import Command, Outcome, Plan
from cipherbench.flows.engine.rendering import Templates
from cipherbench.flows.engine.toolchain import versions
from cipherbench.flows.hdl.hardware import Hardware
from cipherbench.flows.tools.yosys.finder import YOSYS
from cipherbench.flows.tools.yosys.output_registers import BLOCK_RAM, with_output_registers
from cipherbench.flows.tools.yosys.wrapper_alone import wrapper_alone
from cipherbench.results_db.records import HardBlock

TEMPLATES = Templates(Path(__file__).with_name("templates"))
NETLIST = "netlist.json"
GATES = "gates.blif"
_STATISTICS = "statistics.json"
_DESIGN = "design.v"
_SOURCE_COMMENT = re.compile(rb"^\s*/\*.*?\*/\s*\n", re.MULTILINE)


@dataclass(frozen=True)
class Family:
    """An FPGA family as Yosys maps to it. A cell type that is not listed here is refused."""

    name: str
    lut_cost: Mapping[str, int]
    flip_flops: tuple[str, ...]
    # Only those that the netlist check can simulate, each with the blocks that it counts as.
    hard_cells: Mapping[HardBlock, Mapping[str, float]]
    models: tuple[str, ...] = ()  # templates, for cells of which Yosys has no model
    script: str | None = None  # a template in place of the family's own
    # Whether a pair's wrapper is synthesised once. That renames nets, which moves stored figures a little.
    shares_wrapper: bool = False

    @property
    def template(self) -> str:
        return self.script or f"synthesise_{self.name}.ys.j2"


# A TRELLIS_DPR16X4 stores in four LUTs, and its write port takes the places of two more.
ECP5 = Family(
    "ecp5",
    {"LUT4": 1, "CCU2C": 2, "TRELLIS_DPR16X4": 6, "PFUMX": 0, "L6MUX21": 0},
    flip_flops=("TRELLIS_FF",),
    hard_cells={"brams": {BLOCK_RAM: 1}, "dsps": {"MULT18X18D": 1}},
    models=("ecp5_hard_blocks.v.j2",),
)
XC7 = Family(
    "xc7",
    {f"LUT{inputs}": 1 for inputs in range(1, 7)}
    | {"INV": 1, "SRL16E": 1, "SRLC32E": 1, "CARRY4": 0, "MUXF7": 0, "MUXF8": 0}
    | {"RAM32M": 4, "RAM64M": 4, "RAM32X1D": 2, "RAM64X1D": 2, "RAM128X1D": 4}
    | {"RAM32X1S": 1, "RAM64X1S": 1, "RAM128X1S": 2, "RAM256X1S": 4},
    flip_flops=("FDRE", "FDSE", "FDCE", "FDPE"),
    hard_cells={"brams": {"RAMB18E1": 0.5, "RAMB36E1": 1}, "dsps": {"DSP48E1": 1}},  # as Vivado counts
    models=("xc7_hard_blocks.v.j2",),
)


@dataclass(frozen=True)
class Cells:
    luts: int
    ffs: int
    brams: float
    dsps: int
    forbidden: Mapping[str, int]  # latches, hard blocks that are not allowed, and anything else


def synthesis_plan(
    hardware: Hardware, verilog: bytes, family: Family, mapping: str, *, wrapper_only: bool = False
) -> Plan:
    """`verilog` is the whole of the hardware."""
    # GHDL's comments hold line numbers. Without them, an edit that changes no logic is a cache hit.
    verilog = _SOURCE_COMMENT.sub(b"", verilog)
    core = core_module(hardware, verilog) if wrapper_only else None
    if core and family.shares_wrapper and hardware.files.vhdl == hardware.files:
        verilog = wrapper_alone(verilog, hardware.top, core)
    script = TEMPLATES.render(
        family.template,
        sources={_DESIGN: "read_verilog"},
        top=hardware.top,
        mapping=mapping,
        hard_blocks=hardware.hard_blocks & family.hard_cells.keys(),
        black_box=core,
        netlist=NETLIST,
        statistics=_STATISTICS,
    )
    return _plan(
        "synthesise wrapper" if wrapper_only else "synthesise",
        hardware,
        {_DESIGN: verilog, "run.ys": script},
        outputs=(_STATISTICS,) if wrapper_only else (_STATISTICS, NETLIST),
    )


def gates_plan(hardware: Hardware, netlist: bytes, family: Family) -> Plan:
    """Lower a mapped netlist to truth tables and plain flip-flops, by Yosys's own models of the cells."""
    models = {
        name.removesuffix(".j2"): TEMPLATES.render(name) for name in family.models if hardware.hard_blocks
    }
    script = TEMPLATES.render(
        "gates.ys.j2", top=hardware.top, family=family.name, models=models, netlist=NETLIST, gates=GATES
    )
    luts = TEMPLATES.render("luts.v.j2", family=family.name)
    files = {NETLIST: netlist, "run.ys": script, "luts.v": luts, **models}
    return _plan("lower netlist", hardware, files, outputs=(GATES,))


def read_cells(outcome: Outcome, family: Family, hard_blocks: Collection[HardBlock] = ()) -> Cells:
    counts = Counter(json.loads(outcome.files[_STATISTICS])["design"]["num_cells_by_type"])
    brams, dsps = (family.hard_cells.get(b, {}) if b in hard_blocks else {} for b in get_args(HardBlock))
    allowed = {*family.lut_cost, *family.flip_flops, *brams, *dsps, "$scopeinfo"}
    return Cells(
        luts=sum(counts[cell] * cost for cell, cost in family.lut_cost.items()),
        ffs=sum(counts[cell] for cell in family.flip_flops),
        brams=sum(counts[cell] * share for cell, share in brams.items() if counts[cell]),
        dsps=sum(counts[cell] for cell in dsps),
        forbidden={cell: count for cell, count in counts.items() if cell not in allowed},
    )


def read_netlist(outcome: Outcome, family: Family, hardware: Hardware) -> tuple[Cells, bytes]:
    """The netlist as it is checked and routed, and its cells."""
    cells, netlist = read_cells(outcome, family, hardware.hard_blocks), outcome.files[NETLIST]
    if cells.brams and BLOCK_RAM in family.hard_cells["brams"]:
        netlist, saved = with_output_registers(netlist, hardware.top)
        cells = replace(cells, ffs=cells.ffs - saved)
    return cells, netlist


def core_module(hardware: Hardware, verilog: bytes) -> str | None:
    """GHDL names a module after its entity and generics, and writes Core after its part Core_Control.

    None for a whole design that has no such entity.
    """
    found: list[bytes] = re.findall(
        rb"^module (%s(?:_\w+)?)\s" % hardware.core_entity.encode(), verilog, re.I | re.M
    )
    return found[-1].decode() if found else None


def _plan(step: str, hardware: Hardware, files: Mapping[str, bytes], outputs: tuple[str, ...]) -> Plan:
    return Plan(
        step=step,
        label=hardware.label,
        files=files,
        commands=(Command(YOSYS, ("run.ys",)),),
        outputs=outputs,
        tools=versions(YOSYS),
        time_limit_s=7200,
        memory_mb=6000 if hardware.is_large else 2000,  # Serpent on four lanes takes over 5 GB
    )
