"""A table or the data of a chart as a file, which names what it is of."""

import hashlib
from collections.abc import Sequence

from cipherbench.dashboard.blocks import Block, View
from cipherbench.results_db.output import tables
from cipherbench.results_db.output.reports import filtered_sentence
from cipherbench.results_db.output.tables import Format

FORMATS: dict[str, tuple[str, Format]] = {
    "csv": ("CSV", "csv"),
    "json": ("JSON", "json"),
    "tex": ("LaTeX", "latex"),
}


def file_name(block: Block) -> str:
    """Without a suffix. A block's own name may already hold part of its subject."""
    subject = block.subject
    name = block.name.replace(f"-by-{subject.metric}", "-chart").removesuffix(f"-of-{subject.cipher}")
    return subject.file_name(name)


def data_of(view: View, block: Block, suffix: str, order: Sequence[int] | None = None) -> str:
    """`order` holds the numbers of the rows that a filter and a sort have left."""
    form = FORMATS[suffix][1]
    if form == "latex" and block.latex:
        return block.latex(order)
    rows = block.rows if form == "latex" or block.data is None else block.data
    caption = f"{block.title}. {block.subject}".removesuffix(". ") + f". {block.caption}"
    if order is not None:
        caption += f" {filtered_sentence(len(order), len(rows))}"
        rows = [rows[number] for number in order]
    if form != "latex":
        # A row may be of something else, such as a paper's design, so its own values stand.
        rows = [{**row, **block.subject.fields, **row} for row in tables.in_their_unit(rows)]
    return tables.render(rows, form, block.columns, caption=caption.strip(), notes=view.footer)


def digest(block: Block) -> str:
    """Changes with what the block shows, and is alike in all processes of a server."""
    shown = [[row.get(column.key) for column in block.columns] for row in block.rows]
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:12]
