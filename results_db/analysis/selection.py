"""Which runs make each figure. Nothing unlike is mixed, and whatever is left out is reported."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter

from cipherbench.results_db.analysis.beside import select_beside
from cipherbench.results_db.analysis.chooser import Absence, Chooser, refutation
from cipherbench.results_db.analysis.metrics import Workload
from cipherbench.results_db.analysis.notes import Note, design_names, differences, joined, with_remedy
from cipherbench.results_db.analysis.query import EVERY_ARCHITECTURE, Query, is_of_public_key, study_of
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.analysis.scope import choose, left_out, runs_of, scope_of
from cipherbench.results_db.analysis.setting import Selection as Selection
from cipherbench.results_db.analysis.targets import energy_targets, kind_of
from cipherbench.results_db.errors import ResultsError
from cipherbench.results_db.grouping import grouped
from cipherbench.results_db.records import (
    AXIS,
    DECRYPTION_SUFFIX,
    MOST_FRAME_BYTES,
    PUBLIC_KEY,
    HardBlock,
    Metric,
    Run,
    design_id,
)
from cipherbench.results_db.study import Study

DEFAULT_TARGET = "ecp5"
DEFAULT_HLS_TOOL = "builtin"
HARD_BLOCK_NAMES: dict[HardBlock, str] = {"brams": "block RAM", "dsps": "DSP blocks"}


def select(results: Results, query: Query) -> Selection:
    """The designs that have a place under the study's rules and the query's limit."""
    selection = _without_hard_blocks(measured(results, query))
    if query.max_area is None:
        return selection
    fitted = [design.within(query.max_area, selection.metric) for design in selection.designs]
    designs = [design for design in fitted if design]
    notes = list(selection.notes)
    if not designs and (areas := [design.area for design in selection.designs if design.area]):
        limit = f"{query.max_area:,.10g} {selection.unit('area')}"
        notes.append(f"No design is within {limit}; the smallest has {min(areas):,.10g}.")
    return replace(selection, designs=designs, max_area=query.max_area, notes=notes)


def select_for_ranking(results: Results, query: Query) -> Selection:
    """Where the query names ciphers or sets, a note tells which of their cores have not been run."""
    selection = select(results, query)
    # Nobody can run a published design without importing it first.
    missing = [a.core for a in selection.absent if a.state == "missing" and not a.core.provenance]
    if not (missing and selection.designs and (query.ciphers or query.sets)) or selection.has_shipped_apart:
        return selection
    note = joined(f"Not run on {selection.target}, and so not ranked: ", design_names(missing), ".")
    return replace(selection, notes=[*selection.notes, note])


def measured(results: Results, query: Query) -> Selection:
    """Every design of the query that has a figure."""
    if is_of_public_key(results, query):
        raise ResultsError("public-key cores are shown only by `rank`, and on the site's page Public key")
    study, limited = study_of(results, query), query.max_area is not None
    if study.interface == AXIS and query.architectures and not query.operation:
        decrypts = all(name.casefold().endswith(DECRYPTION_SUFFIX) for name in query.architectures)
        query = replace(query, operation="decrypt" if decrypts else None)
    wanted = query.metric or ("throughput" if limited else study.metric)
    if wanted == "energy":
        query = replace(query, target=_target_for_energy(results, query))
    # The workload decides no runs but a line-rate unit's, and the metric none but a search's probes.
    operation = query.workload(study).operation
    picks_unit = results.has_units or study.interface == AXIS
    essence = replace(
        query,
        metric=query.metric if results.has_searches else None,
        operation=("decrypt" if operation == "decrypt" else "encrypt") if picks_unit else None,
        message_bytes=None,
        max_area=None,
        against_target=None,
        method=None,
        ciphers=tuple(query.ciphers),
        sets=tuple(query.sets),
        architectures=tuple(query.architectures or [EVERY_ARCHITECTURE] * limited),
    )

    def from_one(held: Results, asked: Query) -> Selection:
        asked = replace(asked, ciphers=tuple(asked.ciphers), architectures=tuple(asked.architectures))
        key = asked, study, held.has_searches and wanted
        return held.remembered(key, lambda: _select(held, asked, study, wanted))

    if sides := results.sides:
        key = "beside", essence, results.has_searches and wanted
        chosen = results.remembered(key, lambda: select_beside(results, sides, essence, from_one))
    else:
        chosen = from_one(results, essence)
    if chosen.interface == AXIS and (size := query.workload(study).message_bytes or 0) > MOST_FRAME_BYTES:
        raise ResultsError(f"a line-rate unit takes frames of up to {MOST_FRAME_BYTES:,} bytes, not {size:,}")
    metric = query.metric or ("area" if chosen.area_only else wanted)
    notes: list[str] = []
    if metric == "energy" and chosen.target not in energy_targets(results):
        if query.metric:
            raise _no_energy(results, chosen.target)
        metric = Study().metric
        notes.append(f"{chosen.target} gives no energy, so it ranks by throughput/area.")
    elif chosen.area_only and metric != "area":
        fact = f"{chosen.target} gives no Fmax, so there is no throughput to rank by"
        notes.append(with_remedy(fact, "--metric area ranks its designs", "metric"))
    elif chosen.area_only and not query.metric:
        notes.append(f"{chosen.target} gives no Fmax, so it ranks by area only.")
    if study.baseline and study.architecture:
        suffix = DECRYPTION_SUFFIX * (chosen.interface == AXIS and operation == "decrypt")
        baseline = design_id(study.baseline, study.architecture + suffix)
        chosen = replace(chosen, study=study.model_copy(update={"baseline": baseline}))
    return replace(chosen, metric=metric, workload=query.workload(study), notes=[*notes, *chosen.notes])


def _target_for_energy(results: Results, query: Query) -> str | None:
    own = energy_targets(results.sides.own) if results.sides else []
    return query.target or next(iter(own or energy_targets(results)), None)


def _no_energy(results: Results, target: str) -> ResultsError:
    if others := energy_targets(results):
        return ResultsError(f"{target} gives no energy; the targets that do are: {', '.join(others)}")
    return ResultsError("no stored run has a figure of energy; runs on an ASIC target, such as osu018, do")


def _without_hard_blocks(selection: Selection) -> Selection:
    """Area does not count them, so a design that uses them against the study's rules would gain."""
    study = selection.study
    for block, name in HARD_BLOCK_NAMES.items():
        if block not in study.hard_blocks and (
            users := [d.run for d in selection.designs if vars(d.run)[block]]
        ):
            reason = f"uses {name}, which {f'the study {study.name}' if study.name else 'area'} leaves out"
            selection = replace(
                selection,
                designs=[design for design in selection.designs if not vars(design.run)[block]],
                absent=[*selection.absent, *(Absence(run, "left_out", reason) for run in users)],
                notes=[*selection.notes, joined("No place for ", design_names(users), f": {reason}.")],
            )
    return selection


def _select(results: Results, query: Query, study: Study, wanted: Metric) -> Selection:
    target = choose("target", query.target, results.targets, DEFAULT_TARGET) or DEFAULT_TARGET
    scope = scope_of(results, query, study, target)
    runs = scope.runs
    advice = "." if results.is_shipped else Note(", and --reference shows the shipped results.", ".")
    behind = f" with the interface {scope.interface}" * bool(query.interface and scope.interface)
    command = "cipherbench run" + " --set public-key" * any(core.kind == PUBLIC_KEY for core in scope.cores)
    which = " of these designs" * (target in results.targets)
    nothing = joined(f"No runs{which} on {target}{behind} are stored; `{command}` makes them", advice)
    is_unmeasured = not runs and bool(scope.cores or not scope.notes)
    notes = [*[nothing] * is_unmeasured, *scope.notes]

    hls_tools = _newest_first(results, runs, "hls_tool")
    asked_tool = query.hls_tool and choose("HLS tool", query.hls_tool, results.hls_tools)
    hls_tool = asked_tool or choose("HLS tool", None, hls_tools, DEFAULT_HLS_TOOL)
    notes += left_out("other HLS tools", "--hls-tool", query.hls_tool, hls_tool, hls_tools)
    runs = [run for run in runs if run.hls_tool in (None, hls_tool)]

    passed = [run for run in runs if run.status == "passed"]
    by_tools = grouped(passed, toolchain_id)
    tools = choose(
        "tool versions",
        query.tools,
        _newest_first(results, passed, toolchain_id) if len(by_tools) > 1 else list(by_tools),
    )
    toolchains = {name: group[0].tools for name, group in by_tools.items()}
    if tools and not query.tools:
        notes += [
            with_remedy(
                f"Left out: {len(results.whole_series(by_tools[name]))} runs "
                f"with {differences(versions, toolchains[tools])}",
                f"--tools {name} shows them",
                "tools",
            )
            for name, versions in toolchains.items()
            if name != tools
        ]
    passed = by_tools.get(tools or "", [])
    hls_versions = _newest_first(results, passed, "hls_tool_version")
    hls_version = choose("HLS tool version", query.hls_version, hls_versions)
    notes += left_out(
        f"other versions of {hls_tool}", "--hls-version", query.hls_version, hls_version, hls_versions
    )

    option_choices = sorted({run.options for run in runs})
    options = None if query.options is None else choose("options", query.options, option_choices)
    area_only = bool(passed) and all(run.fmax_mhz is None for run in passed)
    metric = query.metric or ("area" if area_only else wanted)

    versions = toolchains.get(tools or "")

    def comparable(run: Run) -> bool:
        # A failure may come before the tools' versions are known.
        same_tools = versions is None or not run.tools or run.tools == versions
        same_compiler = hls_version is None or run.hls_tool_version in (None, hls_version)
        return same_tools and same_compiler and options in (None, run.options)

    chooser = Chooser(results, metric, target, hls_tool, comparable, options is not None)
    stored = grouped(runs, attrgetter("core", "architecture"))
    for name, cores in grouped(scope.cores, lambda core: (core.core, core.architecture)).items():
        chooser.add(cores, stored.get(name, []))
    return Selection(
        results=results,
        metric=metric,
        study=study,
        workload=Workload(),
        target=target,
        interface=scope.interface,
        target_kind=kind_of(results, target),
        rtl=query.rtl,
        area_only=area_only,
        hls_tool=hls_tool,
        hls_version=hls_version,
        tools=tools,
        hls_versions=hls_versions,
        toolchains=toolchains,
        option_choices=option_choices,
        designs=chooser.designs,
        absent=chooser.absent,
        notes=[*notes, *chooser.notes()],
    )


def runs_to_keep(results: Results, query: Query, *, current: bool) -> list[Run]:
    """For a snapshot: with the failures on other targets that deny these cores a place."""
    runs = [run for run in runs_of(results, query) if not (current and results.is_stale(run))]
    if not runs:
        raise ResultsError("no run matches, so no snapshot was written")
    failures = filter(None, (refutation(results, key) for key in {run.key for run in runs}))
    return list({run.input_hash: run for run in [*runs, *failures]}.values())


def toolchain_id(run: Run) -> str:
    """A short name for the run's tool versions."""
    return _digest(tuple(run.tools.items()))


def _newest_first(results: Results, runs: Sequence[Run], key: str | Callable[[Run], str]) -> list[str]:
    """The values that a field takes, led by that of the newest run of current sources."""
    value_of: Callable[[Run], str | None] = attrgetter(key) if isinstance(key, str) else key
    values = [value for value in dict.fromkeys(map(value_of, reversed(runs))) if value]
    if len(values) > 1:
        current = next((run for run in reversed(runs) if value_of(run) and not results.is_stale(run)), None)
        values.sort(key=lambda value: not current or value != value_of(current))
    return values


@lru_cache(maxsize=1024)
def _digest(versions: tuple[tuple[str, str], ...]) -> str:
    return hashlib.sha256(json.dumps(sorted(versions)).encode()).hexdigest()[:8]
