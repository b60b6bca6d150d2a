"""A view as HTML elements. What differs between the live site and a static copy is in `Medium`."""

import json
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Protocol

from cipherbench.dashboard import downloads, drawing
from cipherbench.dashboard.blocks import Block, Command, Findings, Grid, Picture, View
from cipherbench.dashboard.markup import Node, html
from cipherbench.dashboard.pages import PAGES
from cipherbench.results_db.analysis.notes import Finding, Note, plain_text
from cipherbench.results_db.output import tables

_TOOLS = {"zoom": "Zoom", "pan": "Move", "reset": "Reset axes"}
_MOST_OPEN_FINDINGS = 3


class Medium(Protocol):
    def link(self, text: str, address: str, style: str = "") -> Node: ...

    def page_address(self, path: str) -> str: ...

    def design_address(self, block: Block, design: tables.Row) -> str:
        """The page of its cipher, showing what the block does."""

    def download(self, view: View, block: Block, suffix: str) -> dict[str, str]:
        """The attributes of the link to a block's data."""

    def grid(self, block: Grid) -> Node: ...

    def menu_label(self, option: str) -> str | None:
        """None unless the page has that menu."""


def header(current: str | None, medium: Medium) -> Node:
    links = [
        medium.link(page.title, medium.page_address(path), "current" * (path == current))
        for path, page in PAGES.items()
    ]
    brand = medium.link("cipherbench", medium.page_address(""), "brand")
    return html.Div([brand, html.Nav(links)], className="bar")


def content(view: View, notice: str | None, medium: Medium, faults: Sequence[str] = ()) -> list[Node]:
    parts = [
        *(html.P(fault, className="fault", role="alert") for fault in faults),
        *[html.P(_with_code(notice or ""), className="notice")] * bool(notice),
        html.H1(view.title),
        *_section(view, medium),
    ]
    if view.shipped:
        parts.append(html.Div([html.H2(view.shipped.title), *_section(view.shipped, medium)], id="shipped"))
    return parts


def _section(view: View, medium: Medium) -> list[Node]:
    tiles = [
        html.Div([html.Span(tile.label), html.Strong(tile.value), html.Small(tile.detail)], className="tile")
        for tile in view.tiles
    ]
    parts = [
        view.subtitle and html.P(view.subtitle, className="subtitle"),
        view.introduction and html.P(view.introduction, className="introduction"),
        view.shipped and html.P(html.A("The shipped results follow below.", href="#shipped")),
        view.command and _copyable(view.command),
        view.notes and _notes(view.notes, medium),
        tiles and html.Div(tiles, className="tiles"),
        html.Div([_card(view, block, medium) for block in view.blocks], className="cards"),
        view.footer and html.Footer([html.P(line) for line in view.footer]),
    ]
    return [part for part in parts if not isinstance(part, str | list | tuple | None)]


def column_title(column: tables.Column) -> str:
    return tables.cell(f"{column.title} {column.group}".strip()).replace(" /", "/")


def plain_table(block: Block, medium: Medium, style: str) -> Node:
    numeric = ["number" * tables.is_numeric(block.rows, column) for column in block.columns]

    def cell(row: tables.Row, column: tables.Column) -> Node:
        value = row.get(column.key)
        if column.key == "name" and row.get("cipher"):
            return medium.link(tables.cell(value), medium.design_address(block, row))
        return _copyable(value) if isinstance(value, Command) else tables.cell(value, column.spec)

    kinds = list(zip(block.columns, numeric, strict=True))
    head = html.Tr([html.Th(column_title(column), className=kind) for column, kind in kinds])
    body = [html.Tr([html.Td(cell(row, c), className=kind) for c, kind in kinds]) for row in block.rows]
    return html.Div(html.Table([html.Thead(head), html.Tbody(body)], className=style), className="scroll")


def _copyable(command: str) -> Node:
    return html.Div([html.Code(str(command)), html.Button("Copy", className="copy")], className="command")


def _notes(notes: Sequence[str], medium: Medium) -> Node:
    """Many findings are folded, as they would push the figures off the screen."""

    def items(some: Iterable[str]) -> list[Node]:
        return [html.Li(_note(note, medium)) for note in some]

    findings = [note for note in notes if isinstance(note, Finding)]
    if len(findings) <= _MOST_OPEN_FINDINGS:
        return html.Ul(items(notes), className="notes")
    summary = html.Summary(f"Verification made {len(findings)} findings about the designs on this page.")
    folded = html.Li(html.Details([summary, html.Ul(items(findings))]))
    return html.Ul([folded, *items(note for note in notes if note not in findings)], className="notes")


def _note(note: str, medium: Medium) -> list[Node]:
    menu = medium.menu_label(note.option) if isinstance(note, Note) and note.option else None
    return _with_code(plain_text(note) + f" See the menu “{menu}”." * bool(menu))


def _with_code(text: str) -> list[Node]:
    """Commands stand in backticks."""
    return [html.Code(part) if index % 2 else part for index, part in enumerate(text.split("`"))]


def _card(view: View, block: Block | Findings, medium: Medium) -> Node:
    if isinstance(block, Findings):
        sentences = html.Ul([html.Li(sentence) for sentence in block.sentences], className="findings")
        return html.Section([html.Header(html.H2(block.title)), sentences], className="card half")
    name = downloads.file_name(block)
    saves: list[Node] = []
    for suffix, (label, _) in downloads.FORMATS.items():
        attributes: dict[str, Any] = medium.download(view, block, suffix)
        saves.append(html.A(label, download=f"{name}.{suffix}", **attributes))
    if isinstance(block, Picture):
        saves += [html.Button(k.upper(), value=k, name=name, className="save-figure") for k in ("svg", "png")]
        body = _picture(block, medium)
    else:
        body = [medium.grid(block) if isinstance(block, Grid) else plain_table(block, medium, "sheet")]
    subject = html.P(str(block.subject), className="subject")
    head = html.Header([html.H2(block.title), html.Div(saves, className="saves", title="Download"), subject])
    caption = [html.P(block.caption, className="caption")] if block.caption else []
    return html.Section([head, *body, *caption], id=block.name, className="card" + " half" * block.half)


def _picture(block: Picture, medium: Medium) -> list[Node]:
    """assets/charts.js draws it. Its buttons stand above it, where they cover nothing."""
    figure = drawing.figure_of(block.picture, partial(medium.design_address, block), half=block.half)
    size = {
        "height": f"{figure['layout']['height']}px",
        "minWidth": f"{drawing.least_width(block.picture)}px",
    }
    data: dict[str, Any] = {"data-figure": json.dumps(figure)}
    buttons = [html.Button(label, value=tool) for tool, label in _TOOLS.items()]
    return [
        *[html.Div(buttons, className="tools")] * drawing.can_zoom(block.picture),
        html.Div(html.Div(className="figure", style=size, **data), className="scroll"),
    ]
