"""What an answer left out, worded once for a terminal and once for a visitor of the site."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from cipherbench.results_db.records import KnownCore


class Note(str):
    """Its own text has the ids and options that one types; `plain` has names, and no options."""

    plain: str
    option: str | None  # the one that shows what was left out

    def __new__(cls, text: str, plain: str, option: str | None = None) -> Self:
        note = super().__new__(cls, text)
        note.plain, note.option = plain, option
        return note


class Finding(Note):
    """What verification found in a design that has a figure all the same."""


def plain_text(note: str) -> str:
    return note.plain if isinstance(note, Note) else note


def joined(*parts: str, option: str | None = None) -> Note:
    return Note("".join(parts), "".join(map(plain_text, parts)), option)


def with_remedy(fact: str, remedy: str, option: str | None) -> Note:
    return joined(fact, Note(f"; {remedy}.", "."), option=option)


def some(names: Sequence[str], limit: int = 8) -> str:
    separator = "; " if any("," in name for name in names) else ", "
    return separator.join(names[:limit]) + (f" and {len(names) - limit} more" if len(names) > limit else "")


def listed(names: Sequence[str], limit: int = 8) -> Note:
    return Note(some(names, limit), some(list(map(plain_text, names)), limit))


def name_of(core: KnownCore) -> Note:
    return Note(core.id, core.label)


def design_names(cores: Iterable[KnownCore]) -> Note:
    return listed([joined(name_of(core), f" ({core.method.upper()})") for core in cores])


def differences(versions: Mapping[str, str], chosen: Mapping[str, str]) -> str:
    tools = sorted(tool for tool in {*versions, *chosen} if versions.get(tool) != chosen.get(tool))
    return ", ".join(f"{tool} {versions[tool]}" if tool in versions else f"no {tool}" for tool in tools)
