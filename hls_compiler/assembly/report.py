"""One report for the whole design, from those of its tasks."""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypedDict, cast

from cipherbench.hls_compiler.assembly.pinout import Pinout
from cipherbench.hls_compiler.elaborate.task import Design
from cipherbench.hls_compiler.fifos import plan_fifo
from cipherbench.hls_compiler.report import TaskReport


class PortReport(TypedDict):
    name: str
    direction: str
    type: str


class MemoryReport(TypedDict):
    name: str
    source: str
    kind: str
    words: int
    built_words: int  # with the spare places of a FIFO
    width: int


class TaskSummary(TypedDict):
    name: str
    entity: str
    states: int


class AddressReport(TypedDict):
    bundle: str
    name: str
    address: int
    bits: int


class CosimReport(TypedDict):
    passed: bool
    reason: str  # why not
    calls: int
    cycles: int
    min_latency: int | None
    max_latency: int | None


class Report(TaskReport):
    top: str
    ports: list[PortReport]
    tasks: list[TaskSummary]
    memories: list[MemoryReport]
    s_axilite: list[AddressReport]
    implementation: NotRequired[Mapping[str, object]]  # added by whoever routes the design
    cosim: NotRequired[CosimReport]


def whole_report(top: str, pinout: Pinout, designs: list[Design], reports: Sequence[TaskReport]) -> Report:
    ports = [{"name": pin.name, "direction": pin.direction, "type": pin.type} for pin in pinout.pins]
    tasks = [
        {"name": design.name, "entity": report["entity"], "states": len(report["states"])}
        for design, report in zip(designs, reports, strict=True)
    ]
    whole = {"top": top, "entity": pinout.entity, "ports": ports}
    parts = {"tasks": tasks, "memories": _memories(pinout), "s_axilite": _addresses(pinout)}
    return cast(Report, whole | _merged(reports) | whole | parts)


def _merged(reports: Sequence[Any]) -> dict[str, Any]:
    """Lists are joined and bits added up. The slowest task sets the clock."""
    merged = dict(reports[0])
    for key, first in reports[0].items():
        values = [report[key] for report in reports]
        if isinstance(first, list):
            joined = [item for value in values for item in value]
            merged[key] = list(dict.fromkeys(joined)) if key in ("hints", "warnings") else joined
        elif not isinstance(first, str):
            merged[key] = max(values) if key.endswith("_ns") else sum(values)
    return merged


def _memories(pinout: Pinout) -> list[MemoryReport]:
    rams: list[MemoryReport] = [
        {
            "name": ram.bank.name,
            "source": ram.location.short,
            "kind": f"{'block' if ram.bank.is_block_ram else 'LUT'} {'RAM' if ram.bank.is_stored else 'ROM'}",
            "words": ram.bank.depth,
            "built_words": ram.bank.depth,
            "width": ram.bank.width,
        }
        for ram in pinout.structure.rams
        if ram.bank.request.ports
    ]
    return rams + [
        {
            "name": fifo.name,
            "source": fifo.location.short,
            "kind": "FIFO",
            "words": fifo.depth,
            "built_words": plan_fifo(fifo).places,
            "width": fifo.sink.width,
        }
        for fifo in pinout.structure.fifos
        if fifo.is_stream
    ]


def _addresses(pinout: Pinout) -> list[AddressReport]:
    return [
        {"bundle": bundle.name, "name": each.name, "address": each.address or 0, "bits": each.width}
        for bundle in pinout.bundles
        for each in sorted(bundle.registers, key=lambda register: register.address or 0)
    ]
