"""What the pages of the studies ask of the shipped results."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any, get_args

from scipy.stats import spearmanr

from cipherbench.ciphers.manifest import Direction
from cipherbench.results_db.analysis.across_targets import correlate_targets, select_two_targets
from cipherbench.results_db.analysis.correlation import correlate, select_for_correlation
from cipherbench.results_db.analysis.line_rate import select_units, unit_rows
from cipherbench.results_db.analysis.metrics import Metric
from cipherbench.results_db.analysis.noise import margin
from cipherbench.results_db.analysis.public_key import public_key_rows, select_public_key
from cipherbench.results_db.analysis.query import EVERY_ARCHITECTURE, Query, study_of
from cipherbench.results_db.analysis.ranking import ranking_rows
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.analysis.selection import Selection, select
from cipherbench.results_db.grouping import grouped
from cipherbench.results_db.output.tables import Row
from cipherbench.results_db.records import KnownCore
from cipherbench.results_db.study import Study

TARGET = "ecp5"
SIXTEEN = Query(sets=["caesar"], rtl="own", target=TARGET)
BLIND = Query(sets=["lwc"], rtl="published", target=TARGET)
PUBLIC_KEY = Query(sets=["public-key"], target=TARGET)
_GCM_BESIDE = {"ocb": "aes_gcm", "serpent_ocb": "serpent_gcm"}


@dataclass(frozen=True)
class Questions:
    """Each method takes further fields of a `Query` by name."""

    results: Results

    def blind(self, metric: Metric, **asked: Any) -> Row:
        return correlate(select_for_correlation(self.results, replace(BLIND, metric=metric, **asked)))

    def blind_designs(self) -> list[Row]:
        return ranking_rows(select_for_correlation(self.results, BLIND))

    def blind_spread(self) -> float:
        """The greatest RTL/HLS ratio of throughput/area over the least."""
        ratios = [row["ratio"] for row in self.blind("throughput-per-area")["ratios"]]
        return float(max(ratios) / min(ratios))

    def blind_rules(self) -> Study:
        return select_for_correlation(self.results, BLIND).study

    def sixteen(self, metric: Metric, **asked: Any) -> Row:
        return correlate(select(self.results, replace(SIXTEEN, metric=metric, **asked)))

    def designs(self, **asked: Any) -> list[Row]:
        return ranking_rows(select(self.results, replace(SIXTEEN, **asked)))

    def pairs(self, **asked: Any) -> dict[str, dict[str, Row]]:
        """By cipher, best first by RTL, and then by method."""
        return _pairs(self.designs(**asked), "cipher")

    def against(self, target: str, metric: Metric, **asked: Any) -> Row:
        query = replace(SIXTEEN, against_target=target, metric=metric, **asked)
        return correlate_targets(select_two_targets(self.results, query))

    def finalists(self, target: str = TARGET) -> dict[str, Row]:
        """The HLS cores of the final versions, best first."""
        ciphers = self.results.sources.sets["lwc"]
        rows = self.designs(sets=[], ciphers=list(ciphers), interface="lwc", target=target)
        return {row["cipher"]: row for row in rows if row["method"] == "hls"}

    def architectures(self) -> dict[str, dict[str, dict[str, Row]]]:
        """By cipher, then by architecture from small to large, and then by method."""
        rows = self.designs(sets=["caesar", "tls"], architectures=[EVERY_ARCHITECTURE])
        by_cipher = grouped(sorted(rows, key=itemgetter("luts")), itemgetter("cipher"))
        found = {cipher: _pairs(own, "architecture") for cipher, own in sorted(by_cipher.items())}
        return {cipher: pairs for cipher, pairs in found.items() if len(pairs) > 1}

    def architecture_ratios(self) -> dict[str, Row]:
        answer = self.sixteen(
            "throughput-per-area", sets=["caesar", "tls"], architectures=[EVERY_ARCHITECTURE]
        )
        return {row["id"]: row for row in answer["ratios"]}

    def best_architecture(self, cipher: str, method: str, metric: Metric) -> tuple[str, list[str]]:
        """With those that are tied with it."""
        rows = self.designs(sets=[], ciphers=[cipher], architectures=[EVERY_ARCHITECTURE], metric=metric)
        first, *others = (row for row in rows if row["method"] == method)
        tied = [row["architecture"] for row in others if row["id"] in first["tied_with"]]
        return first["architecture"], tied

    def same_architecture(self) -> list[bool]:
        """For each cipher and metric, whether both methods have the same best."""
        metrics: tuple[Metric, ...] = ("throughput", "throughput-per-area")
        return [
            self.best_architecture(cipher, "rtl", metric)[0]
            == self.best_architecture(cipher, "hls", metric)[0]
            for cipher in self.architectures()
            for metric in metrics
        ]

    def public_key(self) -> list[Row]:
        return public_key_rows(select_public_key(self.results, PUBLIC_KEY))

    def public_key_margin(self, cipher: str) -> float:
        """The factor by which seed noise may move the ratio of the two cores."""
        selection = select_public_key(self.results, PUBLIC_KEY)
        assert selection.noise
        return margin(*(selection.noise.error_of(d) for d in selection.designs if d.run.cipher == cipher))

    def line_rate(self, target: str = TARGET, operation: Direction | None = None) -> list[Row]:
        """Our units of one operation or both, each with its RTL first."""
        ours = [row for units in self._units(target, operation) for row in unit_rows(units)]
        return sorted(ours, key=lambda row: (row["name"], row["method"] != "rtl"))

    def line_rate_mapped_only(self) -> list[Row]:
        """The units that have an estimate for the ECP5, but no route."""
        unit = itemgetter("id", "method")
        routed = set(map(unit, self.line_rate()))
        return [row for row in self.line_rate("ecp5-estimate") if unit(row) not in routed]

    def line_rate_agreement(self, target: str, operation: Direction, width: str = EVERY_ARCHITECTURE) -> Row:
        query = Query(sets=["line-rate"], target=target, operation=operation, architectures=[width])
        return correlate(select(self.results, replace(query, metric="throughput-per-area")))

    def line_rate_ratios(self, target: str = TARGET) -> dict[str, Row]:
        """RTL/HLS in throughput/area, for the units that have both."""
        answers = (self.line_rate_agreement(target, operation) for operation in get_args(Direction))
        return {row["id"]: row for answer in answers for row in answer["ratios"]}

    def line_rate_fastest_seeds(self, method: str) -> list[int | None]:
        """For each unit with several seeds, the one that gave the fastest clock."""
        designs = (design for units in self._units(TARGET, None) for design in units.designs)
        repeated = [each.counted for each in designs if each.run.method == method and len(each.counted) > 1]
        return [max(seeds, key=lambda run: run.fmax_mhz or 0).seed for seeds in repeated]

    def line_rate_wrapper_shares(self, target: str) -> list[float]:
        runs = (design.run for units in self._units(target, None) for design in units.designs)
        return [run.wrapper_area / run.area for run in runs if run.wrapper_area and run.area]

    def ocb_against_gcm(self, target: str, operation: Direction) -> dict[str, int]:
        """Among units that differ only in the mode."""
        found = self._units(target, operation)
        rows = (row for each in found for row in ranking_rows(replace(each, metric="throughput")))
        units = {(row["cipher"], row["architecture"], row["method"]): row for row in rows}
        rivals = [
            (ocb, gcm)
            for (cipher, *rest), ocb in units.items()
            if (gcm := units.get((_GCM_BESIDE.get(cipher), *rest)))
        ]
        clear = [(ocb, gcm) for ocb, gcm in rivals if gcm["id"] not in ocb["tied_with"]]
        return {
            "cases": len(rivals),
            "smaller": sum(ocb["area"] < gcm["area"] for ocb, gcm in rivals),
            "faster": sum(ocb["fmax_mhz"] > gcm["fmax_mhz"] for ocb, gcm in clear),
            "tied": len(rivals) - len(clear),
        }

    def line_rate_too_large(self) -> list[KnownCore]:
        absent = (absence for units in self._units(TARGET, None) for absence in units.absent)
        return [absence.core for absence in absent if absence.state == "did_not_fit"]

    def line_rate_rules(self) -> Study:
        return study_of(self.results, Query(sets=["line-rate"]))

    def _units(self, target: str, operation: Direction | None) -> list[Selection]:
        if target not in self.results.targets:
            return []
        operations = [operation] if operation else get_args(Direction)
        found = (select_units(self.results, Query(target=target, operation=each)) for each in operations)
        return [units for units in found if units]


def _pairs(rows: Iterable[Row], key: str) -> dict[str, dict[str, Row]]:
    by_key = grouped(rows, itemgetter(key))
    return {name: {row["method"]: row for row in pair} for name, pair in by_key.items()}


def rho_without(answer: Row, cipher: str) -> float:
    rows = [row for row in answer["ratios"] if row["cipher"] != cipher]
    return float(spearmanr([row["rtl"] for row in rows], [row["hls"] for row in rows]).statistic)


def seeds_text(rows: Iterable[Row]) -> str:
    least, *others = sorted({row["seeds"] for row in rows})
    if others:
        return f"the median of {least} to {others[-1]} seeds"
    return "one seed" if least == 1 else f"the median of {least} seeds"
