"""Commands that read, combine and export stored results."""

import gc
import inspect
import sys
from collections.abc import Callable, Collection, Iterable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from cipherbench.cli.options import (
    ArchitecturesOption,
    CiphersArgument,
    DatabaseOption,
    FormatOption,
    MethodOption,
    SetsOption,
)

if TYPE_CHECKING:
    from cipherbench.results_db.analysis.query import Query
    from cipherbench.results_db.analysis.results import Results
    from cipherbench.results_db.storage.locations import Location

app = typer.Typer()
_Command = Callable[..., None]
OF_TWO_TARGETS = ("against_target", "method")

ReferenceOption = Annotated[
    bool, typer.Option("--reference", help="Use the results shipped with cipherbench.")
]
TargetOption = Annotated[
    str | None, typer.Option("--target", metavar="NAME", help="One target of the results.")
]
InterfaceOption = Annotated[
    str | None, typer.Option("--interface", metavar="NAME", help="One interface of the results.")
]
ColumnsOption = Annotated[
    list[str] | None,
    typer.Option("--columns", metavar="KEY,...", help="Only these columns, by their names in CSV."),
]


def find_location(db: Path | None, reference: bool) -> "Location":
    from cipherbench.results_db.storage.locations import locate
    from cipherbench.results_db.storage.store import named_database

    if reference and db and db != named_database():
        raise typer.BadParameter("give --db or --reference, not both")
    location = locate(db, reference=reference)
    tell([location.notice] if location.notice else [])
    return location


def _read(db: Path | None, reference: bool) -> "Results":
    gc.disable()  # all that is read lives on, and collecting would go through it again and again
    from cipherbench.flows.measure.known_sources import current_sources
    from cipherbench.results_db.analysis.results import Results

    try:
        return Results.read(find_location(db, reference), current_sources())
    finally:
        gc.freeze()
        gc.enable()


def tell(notes: Iterable[str]) -> None:
    from cipherbench.results_db.output.tables import cell

    sys.stdout.flush()
    for note in notes:
        print(f"note: {cell(note)}", file=sys.stderr)


def _question(
    ciphers: CiphersArgument = None,
    *,
    metric: Annotated[
        Literal["throughput", "area", "throughput-per-area", "energy"] | None,
        typer.Option(case_sensitive=False, help="Default: the study's, or area without an Fmax."),
    ] = None,
    target: TargetOption = None,
    operation: Annotated[
        Literal["encrypt", "decrypt", "ad"] | None,
        typer.Option(case_sensitive=False, help="Default: the study's, usually encrypt."),
    ] = None,
    message_bytes: Annotated[
        str | None, typer.Option(metavar="N", help="Such as 64, or long. Default: the study's, usually long.")
    ] = None,
    max_area: Annotated[
        float | None,
        typer.Option(metavar="N", help="The fastest of any architecture within N, in the target's unit."),
    ] = None,
    sets: SetsOption = None,
    architectures: ArchitecturesOption = None,
    interface: InterfaceOption = None,
    rtl: Annotated[
        Literal["own", "published"] | None,
        typer.Option(case_sensitive=False, help="Whose RTL: the ciphers' own cores, or imported designs."),
    ] = None,
    against_target: Annotated[
        str | None, typer.Option(metavar="NAME", help="Compare one method's rankings on two targets.")
    ] = None,
    method: Annotated[
        Literal["rtl", "hls"] | None,
        typer.Option(case_sensitive=False, help="With --against-target. Default: rtl."),
    ] = None,
    hls_tool: Annotated[str | None, typer.Option(metavar="TOOL", help="Default: builtin.")] = None,
    hls_version: Annotated[str | None, typer.Option(metavar="VERSION", help="Default: the newest.")] = None,
    tools: Annotated[
        str | None, typer.Option(metavar="ID", help="Tool versions. Default: the newest.")
    ] = None,
    options: Annotated[
        str | None, typer.Option(metavar="NAME", help="A mapping or strategy. Default: each cipher's own.")
    ] = None,
    db: DatabaseOption = None,
    reference: ReferenceOption = False,
    with_reference: Annotated[
        bool, typer.Option("--with-reference", help="Your results, marked †, beside the shipped ones.")
    ] = False,
) -> tuple["Results", "Query"]:
    from cipherbench.results_db.analysis.query import Query, message_size

    query = Query(
        metric=metric,
        operation=operation,
        message_bytes=None if message_bytes is None else message_size(message_bytes),
        max_area=max_area,
        interface=interface,
        architectures=architectures or (),
        target=target,
        hls_tool=hls_tool,
        hls_version=hls_version,
        tools=tools,
        options=options,
        ciphers=ciphers or (),
        sets=sets or (),
        rtl=rtl,
        against_target=against_target,
        method=method,
    )
    results = _read(db, reference)
    return results.with_shipped if with_reference else results, query


def analysis(group: typer.Typer, without: Collection[str] = OF_TWO_TARGETS) -> Callable[[_Command], _Command]:
    """Registers a command whose first two parameters come from the options of `_question`."""
    shared = {name: p for name, p in inspect.signature(_question).parameters.items() if name not in without}

    def register(command: _Command) -> _Command:
        @wraps(command)
        def with_question(**values: Any) -> None:
            command(*_question(**{name: values.pop(name) for name in shared}), **values)

        own = list(inspect.signature(command).parameters.values())[2:]
        arguments = [p for p in own if p.kind is not p.KEYWORD_ONLY]
        parameters = [*arguments, *shared.values(), *own[len(arguments) :]]
        vars(with_question)["__signature__"] = inspect.Signature(parameters)
        with_question.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        group.command()(with_question)
        return command

    return register


@analysis(app)
def rank(
    results: "Results",
    query: "Query",
    *,
    imported: Annotated[bool, typer.Option("--imported", help="List imported figures instead.")] = False,
    columns: ColumnsOption = None,
    form: FormatOption = "table",
) -> None:
    """Rank the stored cores, each method apart."""
    from cipherbench.results_db.analysis.beside import shipped_query
    from cipherbench.results_db.analysis.public_key import select_public_key
    from cipherbench.results_db.analysis.query import is_of_public_key
    from cipherbench.results_db.analysis.selection import select, select_for_ranking
    from cipherbench.results_db.output import reports
    from cipherbench.results_db.output.column_choice import print_chosen
    from cipherbench.results_db.output.public_key_report import public_key_report
    from cipherbench.results_db.output.ranking_report import ranking_report

    if imported:
        rows = reports.published_rows(results.published)
        usual = reports.published_columns(rows)
        print_chosen(rows, form, usual, columns or (), caption=reports.PUBLISHED_CAPTION)
        return
    if is_of_public_key(results, query):
        selection = select_public_key(results, query)
        sys.stdout.write(public_key_report(selection, form, columns or ()))
        tell(selection.notes)
        return
    selection = select_for_ranking(results, query)
    sys.stdout.write(ranking_report(selection, form, columns or ()))
    tell(selection.notes)
    if results.public_key_runs and not (query.ciphers or query.sets):
        tell(["Left out: public-key cores; --set public-key ranks them."])
    if results.sides and selection.has_shipped_apart and form in ("table", "latex"):
        shipped = select(results.sides.shipped, shipped_query(selection, query))
        print("\n" + "% " * (form == "latex") + "Shipped with cipherbench, and ranked apart:")
        sys.stdout.write(ranking_report(shipped, form, columns or ()))
        tell(shipped.notes)
    if results.published:
        tell([f"{len(results.published)} imported figures are not ranked; --imported lists them."])


@analysis(app, without=())
def correlate(
    results: "Results", query: "Query", *, columns: ColumnsOption = None, form: FormatOption = "table"
) -> None:
    """Compare the HLS ranking with the RTL ranking, or one method's rankings on two targets."""
    from cipherbench.results_db.analysis import across_targets, correlation
    from cipherbench.results_db.output.correlation_report import correlation_report
    from cipherbench.results_db.output.targets_report import targets_report

    if query.against_target is not None:
        both = across_targets.select_two_targets(results, query)
        answer = across_targets.correlate_targets(both)
        sys.stdout.write(targets_report(both, answer, form, columns or ()))
    elif query.method:
        raise typer.BadParameter("--method goes with --against-target; without it, both are compared")
    else:
        selection = correlation.select_for_correlation(results, query)
        answer = correlation.correlate(selection)
        sys.stdout.write(correlation_report(selection, answer, form, columns or ()))
    tell(answer["notes"])


@analysis(app, without=())
def export(
    results: "Results",
    query: "Query",
    *,
    html: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a static copy of the site.")] = None,
    snapshot: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help="Write the runs as text that diffs well.")
    ] = None,
    replication: Annotated[
        Path | None,
        typer.Option(metavar="FILE.zip", help="Pack the runs with their sources, for `replicate`."),
    ] = None,
    current: Annotated[bool, typer.Option("--current", help="Keep stale runs out of the snapshot.")] = False,
    columns: ColumnsOption = None,
    form: FormatOption = "csv",
) -> None:
    """Write a static site, a snapshot or a replication package, or else print the ranking."""
    from cipherbench.results_db.analysis.selection import runs_to_keep
    from cipherbench.results_db.errors import ResultsError
    from cipherbench.results_db.storage.snapshot import write_snapshot

    if (query.against_target or query.method) and not html:
        raise typer.BadParameter("--against-target and --method go with --html, or with `correlate`")
    if query.rtl and (snapshot or replication):
        raise typer.BadParameter("--rtl narrows neither a snapshot nor a package; name ciphers or sets")
    if (snapshot or replication) and results.sides:
        what = "snapshot" if snapshot else "package"
        raise ResultsError(f"a {what} holds your runs or the shipped ones; leave out --with-reference")
    if snapshot and results.is_fallback:
        # It could replace the only copy of the user's own runs.
        raise ResultsError("no snapshot was written; name a database with --db, or add --reference")
    if replication and results.is_fallback:
        raise ResultsError("no package was written; name a database with --db, or add --reference")
    if replication:
        from cipherbench.ciphers.catalogue import Catalogue
        from cipherbench.flows.campaign.replication.packing import pack

        packed = pack(results.of_every_kind, query, replication, Catalogue())
        tell(packed.notes)
        print(f"Wrote {len(packed.runs)} runs and their sources to {replication}", file=sys.stderr)
    if snapshot:
        runs = runs_to_keep(results.of_every_kind, query, current=current)
        kept = {(run.cipher, run.origin) for run in runs}
        write_snapshot(runs, snapshot, [run for run in results.software if (run.cipher, run.origin) in kept])
        print(f"Wrote {len(runs)} runs to {snapshot}", file=sys.stderr)
    if html:
        from cipherbench.dashboard.static_site import write_site

        print(f"Wrote {write_site(results, query, html)}", file=sys.stderr)
    if not (snapshot or html or replication):
        rank(results, query, columns=columns, form=form)


@app.command()
def runs(
    ciphers: CiphersArgument = None,
    architectures: Annotated[
        list[str] | None, typer.Option("--arch", metavar="NAME", help="Repeatable. Default: all.")
    ] = None,
    interface: InterfaceOption = None,
    method: MethodOption = None,
    target: TargetOption = None,
    status: Annotated[Literal["passed", "failed", "timed_out", "did_not_fit"] | None, typer.Option()] = None,
    sets: SetsOption = None,
    db: DatabaseOption = None,
    reference: ReferenceOption = False,
    columns: ColumnsOption = None,
    form: FormatOption = "table",
) -> None:
    """List the stored runs, oldest first."""
    from cipherbench.results_db.analysis.query import Query
    from cipherbench.results_db.analysis.scope import runs_of
    from cipherbench.results_db.output import reports
    from cipherbench.results_db.output.column_choice import print_chosen

    results = _read(db, reference).of_every_kind
    query = Query(
        ciphers=ciphers or (),
        sets=sets or (),
        architectures=architectures or (),
        interface=interface,
        target=target,
    )
    named = runs_of(results, query)
    found = [run for run in named if method in (None, run.method) and status in (None, run.status)]
    rows = reports.run_rows(results, found)
    caption = "The stored runs, oldest first. A run is stale if its sources or settings have changed since."
    print_chosen(rows, form, reports.run_columns(rows), columns or (), caption=caption)


@app.command()
def merge(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Databases or snapshots; only read.")
    ],
    db: DatabaseOption = None,
) -> None:
    """Add the runs of other databases or snapshots to yours."""
    from cipherbench.results_db.analysis.notes import some
    from cipherbench.results_db.storage import merging
    from cipherbench.results_db.storage.locations import read_contents
    from cipherbench.results_db.storage.store import Store

    others = [read_contents(file) for file in files]
    with Store(db) as store, store.transaction():
        outcomes = [merging.merge(store, other) for other in others]
    for file, merged in zip(files, outcomes, strict=True):
        counts = f"{merged.added} runs added, {merged.replaced} replaced, {merged.kept} already there"
        print(f"{file}: {counts}", file=sys.stderr)
        tell(
            f"{run.id} ({run.method}, {run.target}, seed {run.seed}) has other figures in {file} "
            "from the same inputs; yours were kept."
            for run in merged.conflicts
        )
        tell(
            f"The figures imported from {source!r} differ in {file} ({some(names)}); yours were kept. "
            "`cipherbench import-figures` replaces them."
            for source, names in merged.differing_imports.items()
        )


@app.command("import-figures")
def import_figures(
    file: Annotated[Path, typer.Argument(metavar="FILE.csv")],
    source: Annotated[
        str, typer.Option(metavar="TEXT", help="The publication. Replaces its earlier figures.")
    ],
    decimal: Annotated[
        Literal["point", "comma"] | None,
        typer.Option(help="The decimal mark, where the file leaves it open."),
    ] = None,
    db: DatabaseOption = None,
    form: FormatOption = "table",
) -> None:
    """Store published figures, to show beside the measured ones."""
    from cipherbench.results_db.output import reports, tables
    from cipherbench.results_db.storage.published import read_published
    from cipherbench.results_db.storage.store import Store

    figures, notes = read_published(file, source, decimal)
    with Store(db) as store:
        store.set_published(figures[0].source, figures)
    rows = reports.published_rows(figures)
    tables.print_rows(rows, form, reports.published_columns(rows), caption=reports.PUBLISHED_CAPTION)
    tell(notes)
