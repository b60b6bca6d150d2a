"""What the line-rate units sustain by size of frame, and the published designs that they follow."""

from dataclasses import replace
from typing import Any, NamedTuple

from cipherbench.results_db.analysis.designs import MeasuredDesign
from cipherbench.results_db.analysis.metrics import Workload, quotient
from cipherbench.results_db.analysis.query import EVERY_ARCHITECTURE, Query, named_ciphers
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.analysis.selection import Selection, select
from cipherbench.results_db.records import AXIS

LINKS_GBPS = (10, 40, 100)
ETHERNET_BYTES = 1500

PAPER = "Muehlberghuber et al., Table 1"
PAPER_DEVICE = "Stratix IV EP4S100G5F45"


class PaperDesign(NamedTuple):
    """Four lanes that encrypt."""

    name: str
    alms: int
    m9k_blocks: int
    fmax_mhz: int
    peak_gbps: int


PAPER_DESIGNS = (
    PaperDesign("Serpent-OCB", 38_312, 0, 275, 141),
    PaperDesign("AES-OCB", 11_948, 314, 250, 128),
    PaperDesign("Serpent-GCM", 56_474, 0, 203, 104),
    PaperDesign("AES-GCM", 24_313, 314, 206, 105),
)
_OF_THE_PAPER: dict[str, Any] = {
    "device": f"{PAPER_DEVICE} (another device)",
    "source": PAPER,
    "bits_per_cycle": 512,
    "operation": "encrypt",
    **dict.fromkeys(("target", "caveat", "interface")),
}


def select_units(results: Results, query: Query) -> Selection | None:
    """Every width. None if no run of the query's ciphers is of a unit."""
    ciphers = named_ciphers(results, query)
    units = [runs[-1] for key, runs in results.by_design.items() if key.interface == AXIS]
    if not any(run.cipher in ciphers for run in units):
        return None
    query = replace(query, metric=None, max_area=None, message_bytes=None)
    return select(results, replace(query, interface=AXIS, architectures=[EVERY_ARCHITECTURE]))


def rate_rows(selection: Selection) -> list[dict[str, Any]]:
    """A row for each design and each size of frame that was counted."""
    operation = selection.workload.operation
    return [
        _identity(selection, design)
        | {
            "frame_bytes": size,
            "cycles_per_frame": cycles,
            "percent_of_peak": _percent_of_peak(design, Workload(operation, size)),
            "gbps": _gbps(design, Workload(operation, size)),
        }
        for design in selection.designs
        if design.run.timing and (cost := design.run.timing.cycles.get(operation))
        for size, cycles in sorted(cost.by_message_bytes.items())
    ]


def unit_rows(selection: Selection) -> list[dict[str, Any]]:
    return [_summary(selection, design) for design in selection.designs]


def rows_beside_paper(selection: Selection | None) -> list[dict[str, Any]]:
    """Ours, and then the paper's. Their areas are in another unit, so each has a key of its own."""
    ours = unit_rows(selection) if selection else []
    theirs = [_OF_THE_PAPER | each._asdict() for each in PAPER_DESIGNS]
    keys = dict.fromkeys(key for row in [*ours, *theirs] for key in row)
    return [keys | row for row in [*ours, *theirs]]


def _summary(selection: Selection, design: MeasuredDesign) -> dict[str, Any]:
    run, long = design.run, Workload(selection.workload.operation)
    latency = run.timing and run.timing.latency_cycles
    return _identity(selection, design) | {
        "device": selection.target,
        "caveat": selection.target_kind.caveat,
        "operation": long.operation,
        "source": f"cipherbench, {selection.method_name(run.method)}",
        "bits_per_cycle": long.bits_per_cycle(run.timing),
        "area": design.area,
        "brams": run.brams,
        "fmax_mhz": design.fmax_mhz,
        "seeds": len(design.counted),
        "fmax_min_mhz": min(design.clocks, default=None),
        "fmax_max_mhz": max(design.clocks, default=None),
        "peak_gbps": _gbps(design, long),
        "ethernet_gbps": _gbps(design, replace(long, message_bytes=ETHERNET_BYTES)),
        "latency_cycles": latency,
        "latency_ns": quotient(1000 * latency, design.fmax_mhz) if latency else None,
    }


def _identity(selection: Selection, design: MeasuredDesign) -> dict[str, Any]:
    run = design.run
    names = ("cipher", "id", "architecture", "interface", "method", "target")
    known = {name: getattr(run, name) for name in names}
    return known | {"name": design.label, "method_name": selection.method_name(run.method), **design.marks}


def _gbps(design: MeasuredDesign, workload: Workload) -> float | None:
    return quotient(design.value("throughput", workload), 1000)


def _percent_of_peak(design: MeasuredDesign, workload: Workload) -> float | None:
    timing = design.run.timing
    peak = replace(workload, message_bytes=None).bits_per_cycle(timing)
    share = quotient(workload.bits_per_cycle(timing), peak)
    return share and 100 * share
