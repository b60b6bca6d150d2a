"""The columns, rows and sentences from which the commands and the site make their tables."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from cipherbench.results_db.analysis.beside import OWN_SENTENCE
from cipherbench.results_db.analysis.correlation import RATIO_KEYS
from cipherbench.results_db.analysis.designs import marked
from cipherbench.results_db.analysis.metrics import METRIC_NAMES, Workload, quotient, unit_of
from cipherbench.results_db.analysis.ranking import ranking_rows
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.analysis.selection import Selection, toolchain_id
from cipherbench.results_db.analysis.targets import target_name
from cipherbench.results_db.output import tables
from cipherbench.results_db.output.credits import credit_sentences
from cipherbench.results_db.output.tables import Column, Row
from cipherbench.results_db.output.uncertainty import interval_text, rivals_sentence
from cipherbench.results_db.records import (
    DEFAULT_ARCHITECTURE,
    GE,
    KnownCore,
    Metric,
    Published,
    Run,
)

VALUE_SPECS: dict[Metric, str] = {
    "throughput": ",.0f",
    "area": ",.0f",
    "throughput-per-area": ".3f",
    "energy": ",.2f",
}
CAUSE_NAMES = {"cycles": "cycles", "fmax": "Fmax", "area": "area"}
NAMING_KEYS = frozenset({"name", "cipher", "variant", "core", "id"})
STALE_SENTENCE = "* marks a stale figure: the sources or settings have changed since the run."

BLOCK_BITS = Column("block_bits", "Block\nbits", "d")
CYCLES = Column("cycles_per_block", "Cycles\n/block", ".4g")
CYCLES_PER_MESSAGE = Column("cycles_per_message", "Cycles\n/message", ",.0f")
FFS = Column("ffs", "FFs", ",d")
HARD_BLOCKS = [Column("brams", "Block\nRAMs", "g"), Column("dsps", "DSPs", ",d")]
FMAX = Column("fmax_mhz", "Fmax\nMHz", ".1f")
THROUGHPUT = Column("throughput_mbps", "Mbit/s", VALUE_SPECS["throughput"])
AREA_UM2 = Column("area_um2", "µm²", ",.0f")
ENERGY = Column("energy_pj_per_bit", "pJ\n/bit", VALUE_SPECS["energy"])
ENERGY_PARTS = [
    Column("dynamic_energy_pj_per_bit", "Dynamic\npJ/bit", ENERGY.spec),
    Column("static_energy_pj_per_bit", "Static\npJ/bit", ".3g"),  # often a millionth of the whole
]
ENERGY_SENTENCE = "Energy is from the switching of the netlist, without glitches, and its leakage at Fmax."
PUBLISHED_CAPTION = "Figures published elsewhere, with other devices and tools; not verified here."
CROSSOVER_SUMMARY_COLUMNS = [
    Column("name", "Cipher"),
    Column("method_name", "Method"),
    Column("verdict", "Crossover"),
    Column("sizes", "Rests on"),
    Column("cores_in_device", "Cores\nthat fit", ",d"),
    Column("cores_for_10_gbps", "For 10\nGbit/s", ",d"),
    Column("cores_for_100_gbps", "For 100\nGbit/s", ",d"),
]


def crossover_point_columns(selection: Selection) -> list[Column]:
    hardware = selection.target_kind.hardware
    return [
        *CROSSOVER_SUMMARY_COLUMNS[:2],
        Column("message_bytes", "Bytes", ",d"),
        Column("hardware_mbps", f"{hardware}\nMbit/s", ",.0f"),
        Column("hardware_messages_per_s", f"{hardware}\nmessages/s", ",.0f"),
        Column("software_mbps", "Software\nMbit/s", ",.0f"),
        Column("software_messages_per_s", "Software\nmessages/s", ",.0f"),
    ]


def value_spec(metric: Metric, area_unit: str) -> str:
    """A design has several times as many gates as LUTs."""
    return ".4f" if (metric, area_unit) == ("throughput-per-area", GE) else VALUE_SPECS[metric]


def spec_of(selection: Selection) -> str:
    return value_spec(selection.metric, selection.area_unit)


def setting(selection: Selection) -> str:
    """What a table or a figure shows, in one line."""
    workload = "" if selection.metric == "area" else f": {selection.workload}"
    limit = f" within {selection.max_area:,.10g} {selection.unit('area')}" if selection.max_area else ""
    return f"{METRIC_NAMES[selection.metric]}{limit} on {place_of(selection)}{workload}"


def setting_with_unit(selection: Selection) -> str:
    """For the middle of a caption. Cycles stand beside an area too, so it always names the workload."""
    limit = f" within {selection.max_area:,.10g} {selection.unit('area')}" if selection.max_area else ""
    metric = f"{METRIC_NAMES[selection.metric].lower()} ({selection.unit()})"
    return f"{metric}{limit} on {place_of(selection)}: {selection.workload}"


def method_sentences(selection: Selection, methods: Sequence[str]) -> list[str]:
    """How the figures came about, for a reader who has only the table."""
    compiler = "cipherbench's built-in compiler" if selection.hls_tool == "builtin" else selection.hls_tool
    authors = " by the teams named below" * (selection.rtl == "published")
    meanings = {"rtl": f"RTL is hand-written{authors}", "hls": f"HLS is compiled by {compiler}"}
    sentences = [" and ".join(meanings[method] for method in methods) + ".", "Area includes the wrapper."]
    sentences += ["A published design has its own."] * any(d.run.provenance for d in selection.designs)
    sentences += explanations(selection)
    sentences += [OWN_SENTENCE] * any(design.measured_by == "you" for design in selection.designs)
    clocked = [design for design in selection.designs if design.fmax_mhz and selection.area_unit != GE]
    counts = sorted({len(design.counted) for design in clocked})
    if any(design.run.summary == "best" for design in clocked):
        sentences.append("Fmax is that of the best run that met timing.")
    elif counts == [1]:
        sentences.append("Fmax is from one seed.")
    elif counts:
        seeds = f"{counts[0]} to " * (len(counts) > 1) + str(counts[-1])
        sentences.append(f"Fmax is the median of {seeds} seeds.")
    return sentences


def explanations(selection: Selection) -> list[str]:
    """What the target's figures are, and are not."""
    energy = ENERGY_SENTENCE * (selection.metric == "energy")
    return [sentence for sentence in (selection.target_kind.explanation, energy) if sentence]


def named_interface(selection: Selection) -> str | None:
    """Wherever a reader could take the figures for those of another."""
    stored = {key.interface for key in selection.results.by_design}
    return selection.interface if stored | {selection.interface} != {KnownCore.interface} else None


def rtl_name(selection: Selection) -> str:
    """For the middle of a sentence."""
    return "published RTL" if selection.rtl == "published" else "RTL"


def place_of(selection: Selection) -> str:
    interface = named_interface(selection)
    return target_name(selection.results, selection.target) + f", interface {interface}" * bool(interface)


def cycles_column(workload: Workload) -> Column:
    """A short message's time is mostly the fixed cost, which the cycles of a block do not show."""
    return CYCLES_PER_MESSAGE if workload.message_bytes else CYCLES


def area_column(unit: str) -> Column:
    return Column("area", unit_of("area", unit), VALUE_SPECS["area"])


def per_area_column(unit: str) -> Column:
    return Column("throughput_per_area", f"Mbit/s\n/{unit}", value_spec("throughput-per-area", unit))


def hard_block_columns(rows: Sequence[Row]) -> list[Column]:
    return [column for column in HARD_BLOCKS if any(row[column.key] for row in rows)]


def identity_columns(rows: Sequence[Row]) -> list[Column]:
    """Those that tell the rows of runs apart."""
    several = {key: len({row[key] for row in rows}) > 1 for key in ("interface", "origin")}
    return [
        Column("core", "Core"),
        *[Column("architecture", "Architecture")]
        * any(row["architecture"] != DEFAULT_ARCHITECTURE for row in rows),
        *(Column(key, key.title()) for key in several if several[key]),
        Column("method", "Method"),
        Column("hls_tool", "HLS tool"),
        Column("target", "Target"),
        Column("options", "Options"),
        Column("seed", "Seed", "d"),
    ]


def area_columns(rows: Sequence[Row]) -> list[Column]:
    """For rows of several targets, whose units may differ."""
    labels = [Column("caveat", "Caveat")] * any(row["caveat"] for row in rows)
    return [*_area_in_its_unit(rows), *hard_block_columns(rows), *labels]


def _area_in_its_unit(rows: Sequence[Row]) -> list[Column]:
    units = {row["area_unit"] for row in rows if row["area"]}
    if len(units) == 1:
        return [area_column(units.pop())]
    return [Column("area", "Area", VALUE_SPECS["area"]), *[Column("area_unit", "Unit")] * bool(units)]


def published_columns(rows: Sequence[Row]) -> list[Column]:
    unit, *others = {row["area_unit"] for row in rows if row["area"]} or ["area"]
    return [
        *(Column("name", "Imported"), Column("method", "Method"), Column("target", "Device")),
        *_area_in_its_unit(rows),
        *(FMAX, THROUGHPUT, per_area_column("unit" if others else unit)),
        *[ENERGY] * any(row[ENERGY.key] for row in rows),
        Column("source", "Source"),
    ]


def run_columns(rows: Sequence[Row]) -> list[Column]:
    columns = [
        *identity_columns(rows),
        Column("period_ns", "Period\nns", ".3f"),
        Column("status", "Status"),
        Column("failed_step", "Failed in"),
        *area_columns(rows),
        *(FMAX, ENERGY),
        Column("stale", "Stale"),
        Column("date", "Date"),
        Column("findings", "Findings"),
    ]
    return measured_columns(columns, rows)


def provenance(selection: Selection) -> str:
    versions = dict(selection.toolchains.get(selection.tools or "", {}))
    if selection.hls_version:
        versions[f"HLS by {selection.hls_tool}"] = selection.hls_version
    return f"Tools: {tables.cell(versions)}" if versions else ""


def target_print(selection: Selection) -> str:
    tools = provenance(selection)
    return " ".join([*explanations(selection), *[f"{tools}."] * bool(tools)])


def small_print(selection: Selection, cipher: str | None = None) -> list[str]:
    """What goes with any figure of the selection, or of one of its ciphers."""
    designs = [design for design in selection.designs if cipher in (None, design.run.cipher)]
    return [*filter(None, [target_print(selection)]), *credit_sentences(selection, designs)]


def filtered_sentence(shown: int, rows: int) -> str:
    return f"Filtered to {shown} of {rows} rows." * (shown < rows)


def place_text(row: Row) -> str:
    return ("=" if row["tied"] else "") + tables.cell(row["rank"])


def verdict(row: Row) -> str | None:
    """The core that is probably suboptimal, and the factor that costs it most."""
    return f"{row['suboptimal'].upper()}: {CAUSE_NAMES[row['cause']]}" if row["suboptimal"] else None


def design_rows(selection: Selection) -> list[dict[str, Any]]:
    """For a table of both methods."""
    return [
        flagged(row) | {"method_name": selection.method_name(row["method"])}
        for row in ranking_rows(selection)
    ]


def design_columns(selection: Selection, rows: Sequence[Row]) -> list[Column]:
    return [
        Column("name", "Cipher"),
        Column("method_name", "Method"),
        *(area_column(selection.area_unit), *hard_block_columns(rows)),
        *(FMAX, THROUGHPUT, per_area_column(selection.area_unit)),
        *[ENERGY] * selection.has_energy,
    ]


def ratio_columns(selection: Selection) -> list[Column]:
    metric = selection.metric
    figures = [
        Column("name", "Cipher"),
        Column("places", "Rank\nRTL,HLS", ">"),
        Column("rtl", "RTL", spec_of(selection)),
        Column("hls", "HLS", spec_of(selection)),
    ]
    if metric == "energy":
        return [*figures, Column("energy_ratio", "Energy\nratio", ".2f")]
    return [
        *figures,
        Column("cycles_factor", "Cycles\nfactor", ".2f"),
        Column("fmax_factor", "Fmax\nfactor", ".2f"),
        Column("area_factor", "Area\nfactor", ".2f"),
        Column("throughput_ratio", "TP\nratio", ".2f"),
        Column("throughput_per_area_ratio", "TP/A\nratio", ".2f"),
        *[Column("area_ratio", "Area\nratio", ".2f")] * (metric == "area"),
        Column("verdict", "Probably\nsuboptimal"),
    ]


def ratio_rows(correlation: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [
        flagged(row) | {"places": f"{row['rtl_rank']}, {row['hls_rank']}", "verdict": verdict(row) or ""}
        for row in correlation["ratios"]
    ]


def band_text(band: Sequence[float]) -> str:
    return f"{band[0]:g} to {band[1]:g}"


def coefficients_text(correlation: Mapping[str, Any]) -> str:
    if correlation["spearman"] is None:
        return f"No rank correlation (n = {correlation['n']})."
    parts = [
        f"{key.title()} {correlation[key]:.3f} ({interval_text(correlation[f'{key}_interval'])})"
        for key in ("spearman", "kendall")
    ]
    return f"{', '.join(parts)}, n = {correlation['n']}"


def coefficients_in_brief(correlation: Mapping[str, Any]) -> str:
    if correlation["spearman"] is None:
        return ""
    return f"ρ = {correlation['spearman']:.3f}, τ = {correlation['kendall']:.3f}, n = {correlation['n']}"


def findings(correlation: Mapping[str, Any]) -> list[str]:
    """The study's other questions, each answered in a sentence."""
    names = {row["id"]: row["name"] for row in correlation["ratios"]}
    counts = [
        f"{METRIC_NAMES[metric].lower()} {count} of {correlation['n']}"
        for metric, key in RATIO_KEYS.items()
        if (count := correlation["within_band"].get(key)) is not None
    ]
    lines = [f"Ratios within {band_text(correlation['band'])}: {', '.join(counts)}."] if counts else []
    swaps = [
        f"{names[swap['ahead_in_rtl']]} and {names[swap['ahead_in_hls']]}" + " (tied)" * swap["tied"]
        for swap in correlation["swaps"]
    ]
    if correlation["n"] > 1:
        lines.append(f"Pairs that swap places: {at_most(swaps, '; ')}.")
        lines.append(rivals_sentence(correlation["close_rivals"], "RTL", "HLS"))
    return [*lines, *_against_baseline(correlation)]


def _against_baseline(correlation: Mapping[str, Any]) -> list[str]:
    """Being ahead by one method "only" takes a figure by the other that is not."""
    names = {row["id"]: row["name"] for row in [*correlation["ratios"], *correlation["unpaired"]]}
    unpaired = {row["id"] for row in correlation["unpaired"]}
    ahead, cases = correlation["ahead_of_baseline"], {}
    if ahead["both"] is None:
        cases = {key.upper(): ahead[key] for key in ("rtl", "hls") if ahead[key]}
    else:
        cases["both methods"] = ahead["both"]
        for key, other in (("rtl", "HLS"), ("hls", "RTL")):
            rest = [cipher for cipher in ahead[key] if cipher not in ahead["both"]]
            cases[f"{key.upper()} only"] = [cipher for cipher in rest if cipher not in unpaired]
            cases[f"{key.upper()}, with no {other} figure"] = [
                cipher for cipher in rest if cipher in unpaired
            ]
    tied = correlation["tied_with_baseline"]
    return [
        f"Ahead of {correlation['baseline_name']} by {how}: "
        + f"{at_most([names[c] + ' (tied)' * (c in tied) for c in ciphers], ', ')}."
        for how, ciphers in cases.items()
        if ciphers or how == "both methods"
    ]


def run_rows(results: Results, runs: Sequence[Run]) -> list[dict[str, Any]]:
    """Flat objects; a snapshot has the cycle counts in full."""
    rows = []
    for run in runs:
        cost = run.timing and run.timing.cycles.get(run.unit_for or "encrypt")
        row = {
            name: value for name, value in vars(run).items() if name not in ("timing", "operations", "energy")
        }
        row |= {
            **run.energy_figures(),
            "findings": list(run.findings),
            "provenance": run.provenance and asdict(run.provenance),
            "caveat": run.caveat,
            "luts": run.luts,
            "wrapper_luts": run.wrapper_luts,
            "block_bits": run.timing and run.timing.block_bits,
            "cycles_per_block": cost and cost.per_block,
            "cycles_per_operation": run.operations and run.operations.cycles,
        }
        row |= {"tools_id": toolchain_id(run), "stale": results.is_stale(run)}
        rows.append(row)
    return rows


def published_rows(figures: Sequence[Published]) -> list[dict[str, Any]]:
    rows = []
    for figure in figures:
        row = {"imported": True, **asdict(figure), "area": figure.area, "area_unit": figure.area_unit}
        row["throughput_per_area"] = quotient(figure.throughput_mbps, figure.area)
        rows.append(row)
    return rows


def measured_columns(columns: Sequence[Column], rows: Sequence[Row]) -> list[Column]:
    """Without the columns that the rows hold and leave empty."""
    return [c for c in columns if not rows or any(row.get(c.key, True) not in (None, "", []) for row in rows)]


def flagged(row: Row) -> dict[str, Any]:
    return {**row, "name": marked(row["name"], row)}


def footer(selection: Selection, rows: Sequence[Row]) -> list[str]:
    stale = ["* stale: sources or settings changed since the run"] * any(row["stale"] for row in rows)
    return [*stale, *credit_sentences(selection), *explanations(selection), provenance(selection)]


def at_most(items: Sequence[str], separator: str, limit: int = 20) -> str:
    more = [f"{len(items) - limit} more"] * (len(items) > limit)
    return separator.join([*items[:limit], *more]) or "none"


def framed(title: str, body: str, footer: Sequence[str]) -> str:
    """For a terminal."""
    return f"{tables.paragraph(title)}\n{body}\n{''.join(map(tables.paragraph, footer))}"
