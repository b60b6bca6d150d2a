"""Write the pages of the studies, the README's figures and the pictures from the shipped snapshot."""

import re
import sys
from dataclasses import replace
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from benchmarks.screenshot import take_picture
from benchmarks.study.questions import Questions, rho_without, seeds_text
from benchmarks.study.ship import PROJECT, is_of_blind_study, read
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.output.reports import CAUSE_NAMES
from cipherbench.results_db.output.tables import cell
from cipherbench.results_db.output.uncertainty import interval_text, with_interval
from cipherbench.results_db.storage import snapshot

WORKLOADS = [
    ("Decryption", {"operation": "decrypt"}),
    ("Associated data", {"operation": "ad"}),
    *((f"Encrypting {size:,} bytes", {"message_bytes": size}) for size in (1536, 64, 16)),
]
_STUDIES = ("architectures", "artix7", "asic", "finalists", "line-rate", "public-key")
PAGES = ("blind-study.md", "results.md", *(f"results-{study}.md" for study in _STUDIES))
CHARTS = {"results-agreement.png": "correlation", "results-area.png": "area?set=caesar&rtl=own"}

_HEADLINE = re.compile(r"(?<=<!-- written by `make study` -->\n).*?(?=<!-- end -->)", re.DOTALL)


def shipped() -> Results:
    return read(snapshot.REFERENCE)


def unjudged(results: Results) -> Results:
    """Telling whether the runs are stale may compile every core."""
    return replace(results, sources=replace(results.sources, current_hash=lambda *_: None))


def pages(results: Results) -> dict[Path, str]:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("pages")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "cell": cell,
        "interval": interval_text,
        "with_interval": with_interval,
        "seeds": seeds_text,
        "rho_without": rho_without,
    }
    templates.globals |= {
        "ask": Questions(unjudged(results)),
        "workloads": WORKLOADS,
        "cause_names": CAUSE_NAMES,
    }
    readme, headline = PROJECT / "README.md", templates.get_template("headline.md.j2").render()
    return {
        **{PROJECT / "docs" / name: templates.get_template(f"{name}.j2").render() for name in PAGES},
        readme: _HEADLINE.sub(lambda _: f"\n{headline}\n", readme.read_text(encoding="utf-8")),
    }


def main() -> None:
    results = shipped()
    every = results.of_every_kind
    if stale := {run.core for run in every.runs if not is_of_blind_study(run) and every.is_stale(run)}:
        sys.exit(f"The snapshot has stale runs of {', '.join(sorted(stale))}; nothing was written.")
    for path, text in pages(results).items():
        path.write_text(text, encoding="utf-8")
    take_picture(snapshot.REFERENCE, PROJECT / "docs/dashboard.png", "correlation?set=lwc&rtl=published")
    for name, address in CHARTS.items():
        take_picture(snapshot.REFERENCE, PROJECT / "docs" / name, address, chart=True)


if __name__ == "__main__":
    main()
