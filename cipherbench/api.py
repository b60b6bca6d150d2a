"""The commands as functions. Each returns what the command prints with `--format json`."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from cipherbench.ciphers.manifest import Direction
from cipherbench.errors import InputError as InputError
from cipherbench.errors import unknown_name
from cipherbench.flows.campaign.tasks import Request, check_ready, run_row, run_tasks, tasks_of
from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.measure.bench import Bench
from cipherbench.flows.measure.design import select_designs
from cipherbench.flows.measure.known_sources import current_sources
from cipherbench.flows.measure.verdicts import verify_all
from cipherbench.flows.targets.registry import choose_target
from cipherbench.results_db.analysis import across_targets, correlation, ranking
from cipherbench.results_db.analysis.public_key import public_key_rows, select_public_key
from cipherbench.results_db.analysis.query import LONG, MessageBytes, Query, Rtl, is_of_public_key
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.analysis.selection import select_for_ranking
from cipherbench.results_db.errors import ResultsError as ResultsError
from cipherbench.results_db.records import Method, Metric, Operation
from cipherbench.results_db.storage.locations import locate
from cipherbench.results_db.storage.store import Store

Place = str | PathLike[str] | None
Row = dict[str, Any]


def verify(
    *ciphers: str,
    sets: Sequence[str] = (),
    arch: Sequence[str] = (),
    interface: str | None = None,
    operation: Direction | None = None,
    method: Method | None = None,
    hls_tool: str = "builtin",
    kat: Place = None,
    jobs: int | None = None,
    workspace: Place = None,
) -> list[Row]:
    """A row per core. A core that fails is a row with `passed` false, not an exception."""
    designs = select_designs(
        ciphers, _names(sets), method, hls_tool, _path(workspace), _names(arch), interface, operation
    )
    return [vars(verdict) for verdict in verify_all(designs, _runner(jobs), _path(kat))]


def run(
    *ciphers: str,
    sets: Sequence[str] = (),
    arch: Sequence[str] = (),
    interface: str | None = None,
    operation: Direction | None = None,
    method: Method | None = None,
    target: str | None = None,
    liberty: Place = None,
    hls_tool: str = "builtin",
    seeds: int = 3,
    jobs: int | None = None,
    db: Place = None,
    workspace: Place = None,
) -> list[Row]:
    """A row per run, each stored in `db`. The target is `ecp5` unless one is named, or a library is."""
    designs = select_designs(
        ciphers, _names(sets), method, hls_tool, _path(workspace), _names(arch), interface, operation
    )
    tasks = tasks_of([Request(designs, choose_target(target, None, "ecp5", _path(liberty)), seeds)])
    check_ready(tasks)
    runner = _runner(jobs)
    with Store(_path(db)) as store:
        return [
            run_row(each) for finished in run_tasks(Bench(runner, store), tasks) for each in finished.runs
        ]


def rank(
    *ciphers: str,
    sets: Sequence[str] = (),
    arch: Sequence[str] = (),
    metric: Metric | None = None,
    operation: Operation | None = None,
    message_bytes: MessageBytes | None = None,
    max_area: float | None = None,
    target: str | None = None,
    interface: str | None = None,
    hls_tool: str | None = None,
    db: Place = None,
    reference: bool = False,
    workspace: Place = None,
    rtl: Rtl | None = None,
) -> list[Row]:
    """A row per core, best first within each method."""
    query = _query(
        ciphers, sets, arch, metric, operation, message_bytes, max_area, target, interface, hls_tool, rtl
    )
    results = _results(db, reference, workspace)
    is_public_key = is_of_public_key(results, query)
    selection = (select_public_key if is_public_key else select_for_ranking)(results, query)
    _warn(selection.notes)
    return (public_key_rows if is_public_key else ranking.ranking_rows)(selection)


def correlate(
    *ciphers: str,
    sets: Sequence[str] = (),
    arch: Sequence[str] = (),
    metric: Metric | None = None,
    operation: Operation | None = None,
    message_bytes: MessageBytes | None = None,
    max_area: float | None = None,
    target: str | None = None,
    interface: str | None = None,
    hls_tool: str | None = None,
    db: Place = None,
    reference: bool = False,
    workspace: Place = None,
    rtl: Rtl | None = None,
    against_target: str | None = None,
    method: Method | None = None,
) -> Row:
    """How well the HLS ranking agrees with the RTL ranking, or one method's with that on another target."""
    query = _query(
        ciphers, sets, arch, metric, operation, message_bytes, max_area, target, interface, hls_tool, rtl
    )
    if method not in (None, *get_args(Method)):
        raise unknown_name("method", str(method), get_args(Method))
    if method and not against_target:
        raise InputError("method goes with against_target; without it, both are compared")
    results = _results(db, reference, workspace)
    if against_target:
        query = replace(query, against_target=against_target, method=method)
        return across_targets.correlate_targets(across_targets.select_two_targets(results, query))
    return correlation.correlate(correlation.select_for_correlation(results, query))


def _runner(jobs: int | None) -> Runner:
    if jobs is not None and jobs < 0:
        raise InputError(f"jobs must be at least 1, not {jobs}; leave it out for one per core")
    return Runner(jobs)


def _query(
    ciphers: Sequence[str],
    sets: Sequence[str],
    arch: Sequence[str],
    metric: Metric | None,
    operation: Operation | None,
    message_bytes: MessageBytes | None,
    max_area: float | None,
    target: str | None,
    interface: str | None,
    hls_tool: str | None,
    rtl: Rtl | None,
) -> Query:
    if rtl not in (None, *get_args(Rtl)):
        raise unknown_name("rtl", str(rtl), get_args(Rtl))
    if metric not in (None, *get_args(Metric)):
        raise unknown_name("metric", str(metric), get_args(Metric))
    if operation not in (None, *get_args(Operation)):
        raise unknown_name("operation", str(operation), get_args(Operation))
    if message_bytes not in (None, LONG) and (isinstance(message_bytes, str) or (message_bytes or 0) < 1):
        raise InputError(f"message_bytes must be at least 1, or {LONG!r}, not {message_bytes!r}")
    if max_area is not None and not max_area > 0:
        raise InputError(f"max_area must be positive, not {max_area}")
    return Query(
        metric=metric,
        operation=operation,
        message_bytes=message_bytes,
        max_area=max_area,
        target=target,
        interface=interface,
        hls_tool=hls_tool,
        rtl=rtl,
        ciphers=ciphers,
        sets=_names(sets),
        architectures=_names(arch),
    )


def _results(db: Place, reference: bool, workspace: Place) -> Results:
    if db and reference:
        raise InputError("give db or reference, not both")
    origin = locate(_path(db), reference=reference)
    _warn([origin.notice] if origin.notice and not reference else [])
    return Results.read(origin, current_sources(_path(workspace)))


def _warn(notes: Sequence[str]) -> None:
    for note in notes:
        logging.getLogger("cipherbench").warning(note)


def _names(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _path(place: Place) -> Path | None:
    return None if place is None else Path(place)
