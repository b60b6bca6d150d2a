"""Which HLS core stands against which published design: one of the same cipher and rounds per cycle."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from cipherbench.results_db.analysis.designs import MeasuredDesign
from cipherbench.results_db.analysis.notes import Note, joined, listed, name_of, with_remedy
from cipherbench.results_db.analysis.query import EVERY_ARCHITECTURE, Query
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.analysis.selection import Selection, select
from cipherbench.results_db.grouping import grouped
from cipherbench.results_db.records import DEFAULT_ARCHITECTURE, KnownCore, Provenance

CREDIT_KEYS = ("authors", "repository", "commit", "published_variant")
_Pair = tuple[MeasuredDesign, MeasuredDesign]  # the published design, and the HLS core


def credit(core: KnownCore) -> dict[str, Any]:
    """The keys of a row that say whose a published design is. They are null for any other."""
    known = core.provenance
    return {
        "published": known is not None,
        "authors": known and known.authors,
        "repository": known and known.repository,
        "commit": known and known.commit,
        "published_variant": known and known.variant,
        "published_rounds_per_cycle": known and known.rounds_per_cycle,
        "hashes": known and known.hashes,
    }


def hls_rounds(results: Results, core: KnownCore) -> float | None:
    is_at_hand = results.known_origins.get(core.cipher) == core.origin
    return results.sources.rounds_per_cycle(core.cipher, core.architecture) if is_at_hand else None


def select_published_pairs(results: Results, query: Query) -> Selection:
    """A pair for each cipher or, where the query names architectures, for each of those."""
    selection = select(results, replace(query, architectures=query.architectures or [EVERY_ARCHITECTURE]))
    figures = [d for d in selection.designs if d.value(selection.metric, selection.workload) is not None]
    pairs: list[_Pair] = []
    alone: list[MeasuredDesign] = []
    reasons: list[tuple[str, Note]] = []
    for designs in grouped(figures, lambda design: design.run.cipher).values():
        published, compiled = _sides(designs)
        found = _best_pairs(results, query, published, compiled)
        taken = {rtl.run.id for rtl, _ in found}
        pairs += found
        reasons += [(why, name_of(rtl.run)) for rtl, hls in found for why in _doubts(results, rtl, hls)]
        reasons += [
            (_why_unpaired(results, rtl, compiled), name_of(rtl.run))
            for rtl in published
            if rtl.run.id not in taken
        ]
        if not published:
            alone += sorted(compiled, key=lambda d: d.run.architecture != DEFAULT_ARCHITECTURE)[:1]
    notes: list[str] = [
        joined(f"{why}: ", listed([name for _, name in group], 40), ".")
        for why, group in grouped(reasons, lambda reason: reason[0]).items()
    ]
    if not any(design.run.provenance for design in figures):
        notes.append(
            f"No published design has a figure on {selection.target}; "
            "`cipherbench import` takes one in, and `cipherbench run` measures it."
        )
    elif not any(design.run.method == "hls" for design in figures):
        fact = f"No HLS core has a figure with the published designs' interface, {selection.interface}"
        remedy = f"`cipherbench run --method hls --interface {selection.interface}` measures them"
        notes.append(with_remedy(fact, remedy, None))
    return replace(
        selection,
        designs=[*(design for pair in pairs for design in pair), *alone],
        partners={rtl.run.id: hls.run.id for rtl, hls in pairs},
        notes=[*selection.notes, *notes],
    )


def partners_in(selection: Selection) -> dict[str, str]:
    """For a ranking of published designs: by id, the HLS core that shares a row with each."""
    if selection.rtl != "published":
        return {}
    every = Query(architectures=[EVERY_ARCHITECTURE])
    return {
        rtl.run.id: hls.run.id
        for designs in grouped(selection.designs, lambda design: design.run.cipher).values()
        for rtl, hls in _best_pairs(selection.results, every, *_sides(designs))
    }


def _sides(designs: Sequence[MeasuredDesign]) -> tuple[list[MeasuredDesign], list[MeasuredDesign]]:
    published = [design for design in designs if design.run.provenance]
    return published, [design for design in designs if design.run.method == "hls" and design.run.is_own]


def _best_pairs(
    results: Results, query: Query, published: Sequence[MeasuredDesign], compiled: Sequence[MeasuredDesign]
) -> list[_Pair]:
    """Chosen by what the designs are, never by their figures."""
    named = {name.casefold() for name in query.ciphers}

    def preference(pair: _Pair) -> tuple[object, ...]:
        rtl, hls = (design.run for design in pair)
        return (
            rtl.core.casefold() not in named,
            pair[0].measured_by == "shipped",
            not _is_known_alike(results, *pair),
            _provenance(pair[0]).hashes,
            hls.architecture != DEFAULT_ARCHITECTURE,
            rtl.id,
            hls.id,
        )

    chosen: list[_Pair] = []
    for rtl, hls in sorted(
        (p for p in product(published, compiled) if _may_pair(results, *p)), key=preference
    ):
        if all(rtl is not earlier[0] and hls is not earlier[1] for earlier in chosen):
            chosen.append((rtl, hls))
    return chosen if query.architectures else chosen[:1]


def _provenance(design: MeasuredDesign) -> Provenance:
    return design.run.provenance or Provenance()


def _is_known_alike(results: Results, rtl: MeasuredDesign, hls: MeasuredDesign) -> bool:
    rounds = _provenance(rtl).rounds_per_cycle
    return rounds is not None and rounds == hls_rounds(results, hls.run)


def _may_pair(results: Results, rtl: MeasuredDesign, hls: MeasuredDesign) -> bool:
    if rtl.measured_by != hls.measured_by or _provenance(rtl).masked:
        return False
    if None in (_provenance(rtl).rounds_per_cycle, hls_rounds(results, hls.run)):
        return hls.run.architecture == DEFAULT_ARCHITECTURE
    return _is_known_alike(results, rtl, hls)


def _doubts(results: Results, rtl: MeasuredDesign, hls: MeasuredDesign) -> list[str]:
    cases = {
        "Paired without knowing that the rounds per cycle are alike": not _is_known_alike(results, rtl, hls),
        "The published area includes hashing, which the HLS core lacks": _provenance(rtl).hashes,
        "Measured with other options than the HLS core": rtl.run.options != hls.run.options
        and rtl.run.summary == "median",
    }
    return [case for case, holds in cases.items() if holds]


def _why_unpaired(results: Results, rtl: MeasuredDesign, compiled: Sequence[MeasuredDesign]) -> str:
    rounds = _provenance(rtl).rounds_per_cycle
    if _provenance(rtl).masked:
        return "Not paired, being masked"
    if any(_may_pair(results, rtl, hls) for hls in compiled):
        return "Not paired, as another published design of the cipher is"
    if not any(hls.measured_by == rtl.measured_by for hls in compiled):
        whose = {"you": " of yours", "shipped": " among the shipped ones", None: ""}[rtl.measured_by]
        return f"Not paired, as the cipher's HLS core has no figure{whose}"
    if rounds is None:
        return "Not paired, as the rounds per cycle are not known"
    return f"Not paired, as no HLS core with a figure has {rounds:g} round{'s' * (rounds != 1)} per cycle"
