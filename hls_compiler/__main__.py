"""The compiler as a tool of its own, which the flows run in a child process."""

import argparse
import gc
import sys
from pathlib import Path

from cipherbench.hls_compiler import compile_file
from cipherbench.hls_compiler.errors import CompileError


def main() -> None:
    gc.set_threshold(20_000)  # expressions are never freed, and the usual 700 spends a sixth on them
    parser = argparse.ArgumentParser(description="Compile a C++ function to DIR/NAME.vhd and DIR/NAME.json.")
    parser.add_argument("sources", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--top", required=True, metavar="NAME")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR")
    parser.add_argument("-I", dest="include_dirs", action="append", default=[], type=Path, metavar="DIR")
    arguments = parser.parse_args()
    try:
        compiled = compile_file(arguments.sources, arguments.top, arguments.include_dirs)
        compiled.write(arguments.out)
    except (CompileError, OSError) as error:
        parser.exit(2, f"error: {error}\n")
    for warning in compiled.warnings:
        print(f"warning: {warning}", file=sys.stderr)


if __name__ == "__main__":
    main()
