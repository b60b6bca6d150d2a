"""Lattice's ECP5."""

from cipherbench.flows.targets.families import Family
from cipherbench.flows.tools.nextpnr.fabric import Cell, Device, Fabric, ReportedLuts
from cipherbench.flows.tools.nextpnr.finder import NEXTPNR
from cipherbench.flows.tools.yosys import plans as yosys

_PLAIN = {"CEMUX": "1 ", "CLKMUX": "CLK", "GSR": "DISABLED", "LSRMUX": "LSR", "REGSET": "RESET"}

ECP5 = Family(
    "ecp5",
    yosys.ECP5,
    Fabric(
        devices=(Device("LFE5U-85F", NEXTPNR, 83_640),),
        arguments="ecp5.args.j2",
        flip_flop=Cell("TRELLIS_FF", "DI", "Q", clock="CLK", parameters=_PLAIN),
        area=ReportedLuts("TRELLIS_COMB"),
        # The usual placer crowds such a design so much that routing takes hours.
        arguments_if_large=("--placer", "static"),
    ),
)
