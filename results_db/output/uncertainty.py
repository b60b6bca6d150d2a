"""The sentences on seed noise, ties and close rivals."""

from collections.abc import Mapping, Sequence
from typing import Any

from cipherbench.results_db.analysis.noise import SeedNoise
from cipherbench.results_db.analysis.selection import Selection
from cipherbench.results_db.output.tables import Column

RATIO_ENDS = [Column("ratio_low", "95%\nfrom", ".2f"), Column("ratio_high", "95%\nto", ".2f")]


def interval_text(interval: Sequence[float], spec: str = ".2f") -> str:
    """With more digits where the ends would look the same, which would read as certainty."""
    specs = [spec, *(f"#.{digits}g" for digits in range(3, 13))]
    texts = [[format(end, each) for end in interval] for each in specs]
    low, high = next((ends for ends in texts if ends[0] != ends[1]), texts[0])
    return f"95%: {low} to {high}"


def with_interval(value: float, interval: Sequence[float] | None, spec: str = ".2f") -> str:
    return format(value, spec) + (f" ({interval_text(interval, spec)})" if interval else "")


def tie_sentence(selection: Selection) -> str:
    if selection.noise is None:
        return "= marks a tie of equal figures."
    return f"= marks a tie: a gap within the seed noise, which is {_amount(selection.noise)}."


def noise_sentences(selections: Sequence[Selection], rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """What a correlation takes the noise to be, and what that does to its ratios."""
    margins = [row["ratio_high"] / row["ratio"] for row in rows if row["ratio_high"]]
    if not margins:
        return []
    amounts = " and ".join(f"{_amount(each.noise)} on {each.target}" for each in selections if each.noise)
    factors = " to ".join(dict.fromkeys(f"{end(margins):.2f}" for end in (min, max)))
    return [f"Seed noise is {amounts}, so a ratio may be off by a factor of {factors} (95%)."]


def rivals_sentence(rivals: Mapping[str, Any], first: str, second: str) -> str:
    """`first` and `second` name the two rankings."""
    untied, tied = rivals["untied"], rivals["tied"]
    opening = f"Close rivals, within a factor of {rivals['factor']:g} by {first}:"
    if not untied:
        return f"{opening} none{' but ties' * bool(tied)}."
    sentence = f"{opening} {second} orders {rivals['alike']} of {untied} pairs alike ({rivals['share']:.0%})"
    if rivals["alike"] < untied:
        sentence += f", and clearly reverses {rivals['reversed'] or 'none'}"
    return sentence + f". Left out as tied by {first}: {tied}" * bool(tied) + "."


def _amount(noise: SeedNoise) -> str:
    amount = f"{noise.deviation:.1%} of one run's Fmax{_basis(noise)}"
    if wide := noise.wide_units:
        amount += f", or {wide.deviation:.1%} with several lanes{_basis(wide)}"
    return amount


def _basis(noise: SeedNoise) -> str:
    return f" (a {'partly ' * bool(noise.repeats)}borrowed figure)" * noise.is_borrowed
