"""The command line. Each group of commands is a module that imports what it needs only when it runs."""

import atexit
import gc
import io
import os
import signal
import sys
import traceback
from importlib import import_module
from typing import Annotated

import typer

GROUPS = [
    "tools",
    "measure",
    "sweep",
    "new",
    "importing",
    "results",
    "plot",
    "replicate",
    "dashboard",
    "software",
    "handshake",
    "vectors",
    "hls",
    "vendor",
]

app = typer.Typer(
    help="Rank authenticated ciphers on FPGAs, by high-level synthesis and by hand-written RTL.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for group in GROUPS:
    app.add_typer(import_module(f"{__name__}.{group}").app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"cipherbench {version('cipherbench')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print it and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(20_000)  # the usual 700 spends a tenth of a short command on its imports
    atexit.register(gc.freeze)  # or Python searches every module for garbage as it ends
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads double the cost of importing NumPy
    # A polite kill winds down like Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale: tables, names and JSON need it
    try:
        app(prog_name="cipherbench")
    except Exception as error:
        is_expected = isinstance(error, _expected_errors())
        if is_expected and not os.environ.get("CIPHERBENCH_TRACEBACK"):
            print(f"error: {error}", file=sys.stderr)
        else:
            traceback.print_exc()
        sys.exit(2 if is_expected else 3)  # Python's own 1 would say that a design failed


def _expected_errors() -> tuple[type[Exception], ...]:
    from cipherbench.errors import InputError
    from cipherbench.hls_compiler.errors import CompileError
    from cipherbench.results_db.errors import ResultsError

    return (InputError, CompileError, ResultsError, OSError)
