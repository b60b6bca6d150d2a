"""Rows as a terminal table, JSON, CSV or LaTeX. Names stay text in each of them."""

import csv
import io
import json
import re
import shutil
import sys
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from cipherbench.results_db.output.latex import floats
from cipherbench.results_db.output.latex.fitting import Field
from cipherbench.results_db.records import GE

Format = Literal["table", "json", "csv", "latex"]
Row = Mapping[str, Any]

MISSING = "–"

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


@dataclass(frozen=True)
class Column:
    """A column for people. `spec` is the format of its numbers; a line break in the title is kept."""

    key: str
    title: str
    spec: str = ""
    group: str = ""  # in LaTeX, a heading over the neighbours that share it


def print_rows(
    rows: Sequence[Row],
    form: Format,
    columns: Sequence[Column] | None = None,
    title: str | None = None,
    *,
    caption: str = "",
) -> None:
    sys.stdout.write(render(rows, form, columns, title, caption=caption))


def render(
    rows: Sequence[Row],
    form: Format,
    columns: Sequence[Column] | None = None,
    title: str | None = None,
    *,
    caption: str = "",
    notes: Sequence[str] = (),
) -> str:
    """JSON and CSV hold every key at full precision; a table and LaTeX show `columns` (default: all).

    LaTeX has the `caption`, or else the title, above the table and the `notes` under it.
    """
    if form == "json":
        return to_json(rows)
    rows = in_their_unit(rows)
    keys = list(dict.fromkeys(key for row in rows for key in row)) or [c.key for c in columns or ()]
    if form == "csv":
        return _csv(rows, keys)
    shown = columns or [Column(key, key.replace("_", " ")) for key in keys]
    if form == "latex":
        fields = [_latex_field(rows, column) for column in shown]
        return floats.table(fields, cell(caption or title or ""), [cell(note) for note in notes])
    return _table(rows, shown, title)


def in_their_unit(rows: Sequence[Row]) -> Sequence[Row]:
    """Rows in gate equivalents lose the keys for LUTs, which a script finds null."""
    return [
        {key: row[key] for key in row if not key.endswith("luts")} if row.get("area_unit") == GE else row
        for row in rows
    ]


def to_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def cell(value: object, spec: str = "") -> str:
    """A value as people read it."""
    if value is None:
        return MISSING
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return format(value, spec or ("g" if isinstance(value, float) else ""))
    if isinstance(value, Mapping):
        return ", ".join(f"{cell(key)} {cell(item)}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(cell, value))
    return _CONTROL.sub(" ", str(value))


def paragraph(text: str) -> str:
    """Text that fits the terminal."""
    return textwrap.fill(cell(text), _width(), break_on_hyphens=False, break_long_words=False) + "\n"


def _width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def is_numeric(rows: Sequence[Row], column: Column) -> bool:
    return bool(column.spec) or any(type(row.get(column.key)) in (int, float) for row in rows)


def _csv(rows: Sequence[Row], keys: Sequence[str]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(keys)
    writer.writerows([_csv_cell(row.get(key)) for key in keys] for row in rows)
    return text.getvalue()


def _csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if value is None or isinstance(value, int | float):
        return value
    text = cell(value)
    # A spreadsheet would run it as a formula.
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _latex_field(rows: Sequence[Row], column: Column) -> Field:
    def text(value: object) -> str:
        shown = cell(value, column.spec)
        return shown.replace("-", "−") if isinstance(value, int | float) else shown

    title, group = ("\n".join(map(cell, heading.split("\n"))) for heading in (column.title, column.group))
    return Field(title, [text(row.get(column.key)) for row in rows], is_numeric(rows, column), group)


def _table(rows: Sequence[Row], columns: Sequence[Column], title: str | None) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        numeric = is_numeric(rows, column)
        # Text folds, but a number is never cut or split.
        table.add_column(
            Text(column.title), justify="right" if numeric else "left", no_wrap=numeric, overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(cell(row.get(column.key), column.spec)) for column in columns))
    console = Console()
    unbounded = console.options.update_width(10_000)
    needed = console.measure(table, options=unbounded)
    if needed.maximum > _width():
        table.padding = (0, 0, 0, 0)
        needed = console.measure(table, options=unbounded)
    # Wider than the terminal rather than unreadable; a file or pipe has no width.
    console.width = max(_width(), needed.minimum if console.is_terminal else needed.maximum)
    with console.capture() as captured:
        if title:
            console.print(Text(cell(title), style="bold"), soft_wrap=True)
        console.print(table)
    return "".join(line.rstrip() + "\n" for line in captured.get().splitlines())
