"""Render tool scripts. An undefined name fails here, not an hour into a run."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cipherbench.flows.plan import digest_of
from cipherbench.flows.tcl import tcl_word

TEMPLATES = Path(__file__).with_name("templates")


@cache
def _environment() -> Environment:
    scripts = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    scripts.filters["tcl"] = tcl_word
    return scripts


def render(template: str, **values: object) -> bytes:
    return _environment().get_template(template).render(values).encode()


@cache
def _template_bytes(name: str) -> bytes:
    return (TEMPLATES / name).read_bytes()


def templates_version(names: Iterable[str]) -> str:
    """Stands for the scripts among a target's tool versions, since figures depend on them too."""
    return digest_of([_template_bytes(name) for name in names])[:8]
