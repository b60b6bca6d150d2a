"""Place and route, and read nextpnr's report."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cipherbench.flows.engine.failures import StepFailedError, require_success
from cipherbench.flows.engine.plan import Command, Installation, Outcome, Plan, Tool
from cipherbench.flows.engine.rendering import Templates
from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.engine.toolchain import python_command, versions
from cipherbench.flows.hdl.hardware import Hardware
from cipherbench.flows.tools.nextpnr.fabric import Device, Fabric, LutSites
from cipherbench.flows.tools.nextpnr.ports import with_registered_ports

TEMPLATES = Templates(Path(__file__).with_name("templates"))
_REPORT, _ROUTED, _SITES = "report.json", "routed.json", "sites.txt"
_SITE_COUNTER = Path(__file__).with_name("lut_sites.py")
_NO_PLACE = re.compile(r"Unable to (find legal placement|place cell)|Failed to expand region")
_UTILISATION = re.compile(r"^Info:\s+(\w+):\s+(\d+)/\s*(\d+)\s", re.MULTILINE)


def _find_python() -> Installation:
    return Installation(python_command(), "any")


_PYTHON = Tool("python", _find_python)


@dataclass(frozen=True)
class Routed:
    luts: int
    fmax_mhz: float
    critical_path: str
    device: Device


def place_and_route(
    hardware: Hardware, netlist: bytes, fabric: Fabric, seed: int, runner: Runner, mapped_luts: int = 0
) -> Routed:
    """On the first device that holds it. `mapped_luts` spares the placer those that clearly cannot."""

    def on(device: Device) -> Routed:
        plan = place_and_route_plan(hardware, netlist, fabric, device, seed)
        return read_routed(plan, runner.run(plan), fabric, device)

    *smaller, largest = fabric.devices
    for device in smaller:
        try:
            if mapped_luts <= device.luts:
                return on(device)
        except StepFailedError as failure:
            if failure.status != "did_not_fit":
                raise
    return on(largest)


def place_and_route_plan(
    hardware: Hardware, netlist: bytes, fabric: Fabric, device: Device, seed: int
) -> Plan:
    values = {"device": device, "clock": hardware.clock, "seed": seed, "report": _REPORT}
    files = {name.removesuffix(".j2"): TEMPLATES.render(name, **values) for name in fabric.constraints}
    files["netlist.json"] = with_registered_ports(netlist, hardware.top, hardware.clock, fabric)
    arguments = tuple(TEMPLATES.render(fabric.arguments, **values).decode().split())
    arguments += fabric.arguments_if_large if hardware.is_large else ()
    commands, outputs = [Command(device.nextpnr, arguments)], [_REPORT]
    if isinstance(fabric.area, LutSites):
        files[_SITE_COUNTER.name] = _SITE_COUNTER.read_bytes()
        commands = [
            Command(device.nextpnr, (*arguments, "--write", _ROUTED)),
            Command(_PYTHON, (_SITE_COUNTER.name, _ROUTED, fabric.area.bel), stdout=_SITES),
        ]
        outputs.append(_SITES)
    return Plan(
        step="place and route",
        label=f"{hardware.label}, seed {seed}",
        files=files,
        commands=tuple(commands),
        outputs=tuple(outputs),
        tools=versions(device.nextpnr),
        time_limit_s=4 * 3600,
        memory_mb=device.memory_mb,
    )


def read_routed(plan: Plan, outcome: Outcome, fabric: Fabric, device: Device) -> Routed:
    for resource, used, available in _UTILISATION.findall(outcome.log):
        if int(used) > int(available):
            raise StepFailedError(
                plan.step, f"needs {used} {resource}; the device has {available}", "did_not_fit"
            )
    if outcome.exit_code and _NO_PLACE.search(outcome.log):
        raise StepFailedError(plan.step, f"no legal placement (log: {outcome.log_path})", "did_not_fit")
    report = json.loads(require_success(plan, outcome).files[_REPORT])
    if len(report["fmax"]) != 1:
        raise StepFailedError(plan.step, f"has {len(report['fmax'])} timed clocks, not one")
    ((clock, fmax),) = report["fmax"].items()
    path = next(path for path in report["critical_paths"] if path["from"] == path["to"] == f"posedge {clock}")
    if isinstance(fabric.area, LutSites):
        luts = int(outcome.files[_SITES])
    else:
        luts = report["utilization"][fabric.area.resource]["used"]
    return Routed(luts, fmax["achieved"], _describe(path["path"]), device)


def _describe(steps: list[dict[str, Any]]) -> str:
    nets = [step["net"] for step in steps if step["type"] == "routing"]
    routing = sum(step["delay"] for step in steps if step["type"] == "routing")
    total = sum(step["delay"] for step in steps)
    named = " -> ".join(net for net in nets if "$" not in net)
    levels = sum(step["type"] == "logic" for step in steps)
    return (
        f"{total:.2f} ns ({routing:.2f} ns routing) through {levels} logic cells: {named or 'unnamed nets'}"
    )
