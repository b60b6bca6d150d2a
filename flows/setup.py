"""Get the open tools ready, and say what is missing."""

from collections.abc import Callable
from dataclasses import dataclass

from cipherbench.ciphers.errors import InputError
from cipherbench.flows.execution import execute
from cipherbench.flows.ghdl_finder import supplied_ghdl
from cipherbench.flows.ghdl_install import install_ghdl
from cipherbench.flows.plan import Command, Plan
from cipherbench.flows.toolchain import MissingToolError, find_tool

# nextpnr compiles itself at its first start, and Clang builds its C library at its first link.
_FIRST_STARTS = {
    "ghdl": Command("ghdl", ("--version",)),
    "yosys": Command("yosys", ("empty.ys",)),
    "nextpnr": Command("nextpnr", ("--version",)),
    "clang": Command("clang", ("-O1", "main.c", "-o", "main")),
}
_OPTIONAL = ("vivado", "vitis")


@dataclass(frozen=True)
class Finding:
    tool: str
    required: bool
    version: str | None
    problem: str | None


def set_up(say: Callable[[str], None]) -> None:
    try:
        find_tool("ghdl")
    except MissingToolError:
        say("Fetching GHDL 5 into the user's cache")
        install_ghdl(supplied_ghdl())
    for name in _FIRST_STARTS:
        finding = _examine(name)
        if finding.problem:
            raise InputError(finding.problem)
        say(f"{name} is ready ({finding.version})")


def examine() -> list[Finding]:
    return [_examine(name) for name in (*_FIRST_STARTS, *_OPTIONAL)]


def _examine(name: str) -> Finding:
    required = name in _FIRST_STARTS
    try:
        version = find_tool(name).version
    except MissingToolError as error:
        return Finding(name, required, None, str(error))
    if required:
        files = {"empty.ys": b"", "main.c": b"int main(void) { return 0; }\n"}
        outcome = execute(Plan("start", files, (_FIRST_STARTS[name],), (), {}, time_limit_s=1800))
        if outcome.exit_code != 0:
            return Finding(name, required, None, f"{name} does not start: {outcome.log.strip()[-300:]}")
    return Finding(name, required, version, None)
