"""A packaged run against the same run measured here."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from cipherbench.flows.measure.staleness import SourceHash
from cipherbench.results_db.privacy import without_paths
from cipherbench.results_db.records import Run
from cipherbench.results_db.verdicts import hung

Verdict = Literal["same", "different", "not measured"]

_IDENTITY = ("cipher", "core", "architecture", "interface", "method", "hls_tool", "target", "options", "seed")
# Another version of a tool moves these a little. Cycles and outcomes never have an excuse.
_BY_THE_TOOLS = (
    "area",
    "wrapper_area",
    "ffs",
    "brams",
    "dsps",
    "fmax_mhz",
    "slack_ns",
    "power_w",
    "area_um2",
)
_SOURCE_PARTS = {"frame": "the wrapper or testbench", "logic": "the core's HDL", "vectors": "the vectors"}


@dataclass(frozen=True)
class Difference:
    figure: str
    packaged: object
    measured: object
    change_percent: float | None = None


@dataclass(frozen=True)
class Comparison:
    packaged: Run
    verdict: Verdict
    differences: Sequence[Difference] = ()  # those within the tolerance too
    changes: Sequence[str] = ()  # in the tools and inputs, which may explain them
    failure: str | None = None  # why it did not pass here, or was not measured

    def rows(self) -> list[dict[str, Any]]:
        """One for each difference, and one for a run that has none."""
        run = {key: getattr(self.packaged, key) for key in (*_IDENTITY, "period_ns", "origin")}
        figures = [vars(each) for each in self.differences] or [dict.fromkeys(Difference.__annotations__)]
        context = {"changes": list(self.changes), "failure": self.failure and without_paths(self.failure)}
        return [run | {"verdict": self.verdict} | figure | context for figure in figures]


def is_verdict(run: Run) -> bool:
    """Whether it says anything of its design that another machine should find too."""
    was_slow = run.status == "timed_out" and run.failure_kind != "verification"
    return not was_slow and run.failure_kind not in ("machine", "model")


def compare(packaged: Run, measured: Run, tolerance_percent: float = 0) -> Comparison:
    failure = None if measured.status == "passed" else f"{measured.failed_step}: {measured.message}"
    # Where the authors' simulation ended, one that runs out of time shows only a slower machine.
    if not is_verdict(measured) or (hung(measured) and not hung(packaged)):
        return Comparison(packaged, "not measured", failure=failure)
    differences = list(_differences(packaged, measured))

    def is_tolerated(each: Difference) -> bool:
        change = each.change_percent
        is_by_tools = each.figure in _BY_THE_TOOLS or "_pj_per_bit" in each.figure
        return is_by_tools and change is not None and abs(change) <= tolerance_percent

    verdict: Verdict = "same" if all(map(is_tolerated, differences)) else "different"
    return Comparison(packaged, verdict, differences, _changes(packaged, measured), failure)


def _differences(packaged: Run, measured: Run) -> Iterator[Difference]:
    if _outcome(packaged) != _outcome(measured):
        yield Difference("status", _outcome(packaged), _outcome(measured))
        return
    before, after = _figures(packaged), _figures(measured)
    for figure in before | after:
        old, new = before.get(figure), after.get(figure)
        if old != new:
            # A slack lies near zero, so its change is taken as a share of the period.
            whole = packaged.period_ns if figure == "slack_ns" else old
            are_numbers = all(type(value) in (int, float) for value in (old, new))
            change = 100 * (new - old) / abs(whole) if are_numbers and whole else None  # type: ignore[operator]
            yield Difference(figure, old, new, change)


def _outcome(run: Run) -> str:
    return run.status + f" ({run.failure_kind})" * bool(run.failure_kind)


def _figures(run: Run) -> dict[str, Any]:
    figures = {name: getattr(run, name) for name in (*_BY_THE_TOOLS, "area_unit", "stalls_tolerated")}
    timing = asdict(run.timing) if run.timing else {}
    for operation, cost in timing.pop("cycles", {}).items():
        figures[f"{operation}_cycles_per_block"] = cost["per_block"]
        figures[f"{operation}_fixed_cycles"] = cost["fixed"]
        figures |= {f"{operation}_cycles_{size}_bytes": n for size, n in cost["by_message_bytes"].items()}
    for operation, spent in run.energy.dynamic.items() if run.energy else ():
        for size in (None, *spent.by_message_bytes):
            name = f"{operation}_pj_per_bit" + f"_{size}_bytes" * bool(size)
            figures[name] = run.energy_figures(operation, size)["energy_pj_per_bit"]
    return figures | timing | (asdict(run.operations) if run.operations else {})


def _changes(packaged: Run, measured: Run) -> list[str]:
    before, after = _versions(packaged), _versions(measured)
    changes = [
        f"{tool} was {before.get(tool, 'absent')} and is {after.get(tool, 'absent')}"
        for tool in sorted({*before, *after})
        if before.get(tool) != after.get(tool)
    ]
    old, new = (SourceHash.read(run.source_hash)._asdict() for run in (packaged, measured))
    # The hash of a core that failed its vectors is that of its C++, and not of the HDL made from it.
    skipped = (
        {"logic"} if (packaged.vectors is None) != (measured.vectors is None) and packaged.hls_tool else set()
    )
    return changes + [
        f"{name} changed"
        for part, name in _SOURCE_PARTS.items()
        if part not in skipped and old[part] != new[part]
    ]


def _versions(run: Run) -> Mapping[str, str]:
    return {**run.tools, **({f"HLS by {run.hls_tool}": run.hls_tool_version} if run.hls_tool_version else {})}
