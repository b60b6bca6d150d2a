"""The rate that line-rate units sustain by size of frame, against the rates of links."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

from cipherbench.results_db.analysis.designs import marked
from cipherbench.results_db.analysis.line_rate import LINKS_GBPS
from cipherbench.results_db.analysis.selection import Selection
from cipherbench.results_db.grouping import grouped
from cipherbench.results_db.output.charts import values
from cipherbench.results_db.output.charts.marks import explained
from cipherbench.results_db.output.charts.software import subject_over_sizes
from cipherbench.results_db.output.charts.values import Chart, Label, Marker, Plot, Point, Series
from cipherbench.results_db.output.subject import Subject
from cipherbench.results_db.output.tables import Column, Row
from cipherbench.results_db.records import DECRYPTION_SUFFIX

RATE_COLUMNS = (
    Column("name", "Design"),
    Column("method_name", "Method"),
    Column("frame_bytes", "Frame bytes", ","),
    Column("cycles_per_frame", "Cycles", ","),
    Column("percent_of_peak", "% of peak", ".1f"),
    Column("gbps", "Gbit/s", ".1f"),
)
_LOOKS: Sequence[tuple[str, Marker]] = (
    (values.BLUE, "circle"),
    (values.VERMILION, "diamond"),
    (values.GREEN, "square"),
    (values.PURPLE, "up"),
)
_CAPTION = (
    "Frames back to back under one key. Only their payload counts, and a link spends some of its rate on "
    "headers, tags and gaps. Each unit that has a clock on this target has a curve, labelled with its width."
)


def subject_of_rates(selection: Selection) -> Subject:
    return replace(subject_over_sizes(selection), unit="Gbit/s")


def rate_by_size(selection: Selection, rows: Sequence[Row]) -> list[Chart]:
    """Empty without a clock."""
    if not (rows := [row for row in rows if row["gbps"]]):
        return []
    sizes = sorted({row["frame_bytes"] for row in rows})
    looks = dict(zip(sorted({row["cipher"] for row in rows}), cycle(_LOOKS)))
    links = [values.line([(sizes[0], g), (sizes[-1], g)], values.GREY, "dotted") for g in LINKS_GBPS]
    labels = [Label(sizes[0], rate, f"Link of {rate} Gbit/s") for rate in LINKS_GBPS]
    curves = []
    for points in grouped(rows, lambda row: (row["id"], row["method"])).values():
        last = points[-1]
        name, (colour, marker) = marked(last["name"], last), looks[last["cipher"]]
        marks = [Point(p["frame_bytes"], p["gbps"], f"{name}: {p['gbps']:.1f} Gbit/s", p) for p in points]
        legend = f"{selection.results.cipher_names[last['cipher']]}, {last['method_name']}"
        curves.append(
            Series(
                name=legend,
                points=marks,
                colour=colour,
                marker=marker,
                stroke="solid" if last["method"] == "rtl" else "dashed",
            )
        )
        width = marked(last["architecture"].removesuffix(DECRYPTION_SUFFIX), last)
        labels.append(Label(last["frame_bytes"], last["gbps"], width))
    plot = Plot(
        x=replace(values.log_axis("Frame size (bytes)", sizes), ticks=[(n, f"{n:,}") for n in sizes]),
        y=values.log_axis(f"Rate {selection.on_target('Gbit/s')}", [*LINKS_GBPS, *(r["gbps"] for r in rows)]),
        series=[*links, *curves],
        labels=labels,
    )
    return [
        Chart(
            name="line-rate",
            title="Sustained rate by frame size",
            subject=subject_of_rates(selection),
            caption=explained(_CAPTION, rows),
            picture=plot,
            rows=rows,
            columns=RATE_COLUMNS,
        )
    ]
