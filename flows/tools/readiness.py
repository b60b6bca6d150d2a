"""Get the open tools ready, and say what is missing."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from cipherbench.errors import InputError
from cipherbench.flows.engine.execution import execute
from cipherbench.flows.engine.plan import Command, Plan, Tool
from cipherbench.flows.engine.toolchain import MissingToolError, find_tool
from cipherbench.flows.tools.amd.launching import VITIS, VIVADO
from cipherbench.flows.tools.clang import CLANG
from cipherbench.flows.tools.debian import without_fetching
from cipherbench.flows.tools.ghdl.finder import GHDL, GHDL_PACKAGES
from cipherbench.flows.tools.nextpnr.finder import NEXTPNR, nextpnr_xilinx
from cipherbench.flows.tools.opensta import finder as opensta
from cipherbench.flows.tools.yosys.finder import YOSYS

# nextpnr compiles itself at its first start, and Clang builds its C library at its first link.
_FIRST_STARTS = {
    GHDL: ("--version",),
    YOSYS: ("empty.ys",),
    NEXTPNR: ("--version",),
    CLANG: ("-O1", "main.c", "-o", "main"),
}
_OPTIONAL = (opensta.OPENSTA, nextpnr_xilinx("xc7a100t"), VIVADO, VITIS)


@dataclass(frozen=True)
class Finding:
    tool: str
    required: bool
    version: str | None
    problem: str | None


def set_up(say: Callable[[str], None]) -> None:
    """The first starts need the processor and the fetches the network, so they run side by side."""
    cancelled = threading.Event()
    with ThreadPoolExecutor() as pool:
        try:
            starts = [pool.submit(_examine, tool, cancelled) for tool in _FIRST_STARTS if tool is not GHDL]
            _supply_ghdl()
            say(_ready(_examine(GHDL)))
            for_asics = _supply_asic_tools()
            for start in starts:
                say(_ready(start.result()))
        finally:
            cancelled.set()
    say(for_asics)


def _supply_ghdl() -> None:
    try:
        find_tool(GHDL)
    except MissingToolError:
        GHDL_PACKAGES.reinstall()


def _supply_asic_tools() -> str:
    try:
        opensta.osu018_library()
        return f"opensta and the library of osu018 are ready ({find_tool(opensta.OPENSTA).version})"
    except MissingToolError as error:
        return f"Only the ASIC targets cannot run: {error}"


def _ready(finding: Finding) -> str:
    if finding.problem:
        raise InputError(finding.problem)
    return f"{finding.tool} is ready ({finding.version})"


def examine() -> list[Finding]:
    """Fetches nothing."""
    with without_fetching():
        return [_examine(tool) for tool in (*_FIRST_STARTS, *_OPTIONAL)]


def _examine(tool: Tool, cancelled: threading.Event | None = None) -> Finding:
    name, required = tool.name, tool in _FIRST_STARTS
    try:
        version = find_tool(tool).version
    except MissingToolError as error:
        return Finding(name, required, None, str(error))
    if required:
        files = {"empty.ys": b"", "main.c": b"int main(void) { return 0; }\n"}
        outcome = execute(
            Plan("start", files, (Command(tool, _FIRST_STARTS[tool]),), (), {}, time_limit_s=1800), cancelled
        )
        if outcome.exit_code != 0:
            return Finding(name, required, None, f"{name} does not start: {outcome.log.strip()[-300:]}")
    return Finding(name, required, version, None)
