"""Which sources and options stand for each core, among runs with like tools."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from math import prod
from operator import attrgetter, itemgetter
from typing import Literal

from cipherbench.results_db.analysis.designs import MeasuredDesign
from cipherbench.results_db.analysis.metrics import quotient
from cipherbench.results_db.analysis.notes import Finding, Note, design_names, joined, listed, name_of
from cipherbench.results_db.analysis.results import Results
from cipherbench.results_db.grouping import grouped
from cipherbench.results_db.records import DesignKey, FailureKind, KnownCore, Metric, Run, Status, design_id
from cipherbench.results_db.verdicts import hung, missed_timing, refused, shown_wrong

_CURRENT = ""  # stands for every hash that counts as today's sources
_ANY_STRATEGY = "*"  # a frequency search tries strategies as it tries periods


@dataclass(frozen=True)
class Absence:
    """Why a core has no figure."""

    core: KnownCore
    state: Status | Literal["missing", "left_out"]
    reason: str
    run: Run | None = None  # the one that failed
    options: str | None = None  # those with which a run of it would count


def describe_failure(run: Run) -> str:
    outcome = run.status.replace("_", " ")
    return f"{outcome} ({run.failed_step})" if run.failed_step else outcome


class Chooser:
    """Settles the sources and options of each core, a pair at a time."""

    def __init__(
        self,
        results: Results,
        metric: Metric,
        target: str,
        hls_tool: str | None,
        comparable: Callable[[Run], bool],
        options_given: bool,
    ) -> None:
        self._results, self._metric, self._target, self._hls_tool = results, metric, target, hls_tool
        self._comparable, self._options_given = comparable, options_given
        self.designs: list[MeasuredDesign] = []
        self.absent: list[Absence] = []
        self._several_options: list[str] = []

    def add(self, pair: Sequence[KnownCore], runs: Sequence[Run]) -> None:
        """`pair` is the one or two cores of one name and architecture."""
        stored = {core: [run for run in runs if run.method == core.method] for core in pair}
        by_options = {core: grouped(filter(self._comparable, stored[core]), _options_of) for core in pair}
        offers = {
            core: {options: self._figure(core, group) for options, group in by_options[core].items()}
            for core in pair
        }
        tried = sorted({options for offer in offers.values() for options in offer})
        cipher = pair[0].cipher
        at_hand = self._results.known_origins.get(cipher) == pair[0].origin
        asked_of = design_id(cipher, pair[0].architecture), self._target
        wanted = self._results.sources.options.get(asked_of) if at_hand else None
        options = wanted
        if wanted not in tried:
            options = max(
                tried, key=lambda o: _worth(offer.get(o) for offer in offers.values()), default=None
            )
        if len(tried) > 1:
            self._several_options.append(joined(name_of(pair[0]), f" uses {options}"))
        # The manifest's options were chosen for the cipher's pair, and need not suit another team's design.
        is_bound = not self._options_given and wanted is not None and not pair[0].provenance
        outdated = is_bound and options not in (wanted, _ANY_STRATEGY)
        for core in pair:
            offer = self._refutation(core) or offers[core].get(options or "")
            if isinstance(offer, MeasuredDesign):
                self.designs.append(MeasuredDesign(offer.attempts, offer.counted, offer.stale or outdated))
            else:
                absence = offer or _without_runs(core, stored[core], bool(offers[core]), options)
                self.absent.append(replace(absence, options=None if options == _ANY_STRATEGY else options))

    def notes(self) -> list[str]:
        notes: list[str] = []
        if self._several_options:
            used, remedy = listed(self._several_options, 40), Note(". --options NAME shows another.", ".")
            notes.append(joined("Runs with several options are stored: ", used, remedy, option="options"))
        absent = [absence for absence in self.absent if absence.state != "missing"]
        for reason, group in grouped(absent, lambda absence: absence.reason).items():
            notes.append(joined("No place for ", design_names(each.core for each in group), f": {reason}."))
        return [*notes, *design_notes(self._results, self.designs)]

    def _refutation(self, core: KnownCore) -> Absence | None:
        """The latest sources that were tried are wrong, on whichever target that showed."""
        failure = refutation(self._results, core.key_with(self._hls_tool))
        return _failure(core, failure) if failure else None

    def _figure(self, core: KnownCore, runs: Sequence[Run]) -> MeasuredDesign | Absence:
        """From the current sources, or else the newest that passed."""
        key = core.key_with(self._hls_tool)
        by_sources = _by_sources(self._results, key, runs)
        anywhere = _by_sources(self._results, key, self._results.by_design[key])
        latest = next(iter(by_sources))
        for sources, group in by_sources.items():
            passed = any(run.status == "passed" for run in group)
            wrong = _unlifted(anywhere[sources], "verification")
            # Each probe of a search has a netlist of its own, while seeds share one.
            if not (passed and group[-1].summary == "best"):
                wrong = wrong or _unlifted(group, "netlist")
            if not passed:
                wrong = wrong or next(filter(refused, reversed(group)), None)
            if wrong and sources == latest:
                return _failure(core, wrong)
            if passed and not wrong:
                stale = sources != _CURRENT or group[-1].library_digest in self._results.edited_libraries
                return MeasuredDesign.of(self._results.whole_series(group), self._metric, stale=stale)
        return _failure(core, by_sources[latest][-1])


def design_notes(results: Results, designs: Sequence[MeasuredDesign], whose: str = "these") -> list[str]:
    """What a reader of these figures should know."""
    notes: list[str] = []
    if stale := [design.run for design in designs if design.stale]:
        which = f"all of {whose} figures" if len(stale) == len(designs) > 1 else design_names(stale)
        why = " They were measured with an earlier cipherbench; `cipherbench run` measures anew."
        notes.append(
            joined(
                "Stale, as sources or settings changed since the run: ", which, "." + why * results.is_shipped
            )
        )
    findings = grouped(
        ((text, design.run) for design in designs for text in design.run.findings), itemgetter(0)
    )
    for finding, found in findings.items():
        note = joined("Found in ", design_names(run for _, run in found), f": {finding.rstrip('.')}.")
        notes.append(Finding(note, note.plain))
    for design in designs:
        name = design_names([design.run])
        if lost := sorted(set(map(describe_failure, setbacks(design)))):
            notes.append(joined("Some runs of ", name, f" do not count: {', '.join(lost)}."))
        if design.stale and (latest := results.latest_attempt(design.run)):
            notes.append(joined("The current sources of ", name, f" {describe_failure(latest)}."))
    return notes


def refutation(results: Results, key: DesignKey) -> Run | None:
    """The run, on any target, which shows that the latest sources to be tried are wrong."""
    stored = results.by_design.get(key, ())
    if all(run.failure_kind != "verification" for run in stored):
        return None  # without asking which sources are current
    for runs in _by_sources(results, key, stored).values():
        # A broken machine or model tried nothing.
        if any(run.failure_kind not in ("machine", "model") for run in runs):
            # Of sources that have passed before, a time-out shows only that the machine was busy.
            hang = None if any(run.status == "passed" for run in runs) else next(filter(hung, runs), None)
            return _unlifted(runs, "verification") or hang
    return None


def _by_sources(results: Results, key: DesignKey, runs: Sequence[Run]) -> dict[str, list[Run]]:
    """The current sources come first, and then the most recently run. Within each, the oldest run."""
    source_of = attrgetter("source_hash", "target")
    sources = dict.fromkeys(map(source_of, reversed(runs)))
    names = {each: _CURRENT if results.is_current(key, *each) else each[0] for each in sources}
    if len(set(names.values())) == 1:
        return {name: list(runs) for name in names.values()}
    groups = grouped(runs, lambda run: names[source_of(run)])
    return {name: groups[name] for name in sorted(names.values(), key=lambda name: name != _CURRENT)}


def _unlifted(runs: Sequence[Run], kind: FailureKind) -> Run | None:
    """A failure of that kind that no run has passed since."""
    last = next((run for run in reversed(runs) if run.status == "passed" or shown_wrong(run, kind)), None)
    return last if last and last.status != "passed" else None


def setbacks(design: MeasuredDesign) -> list[Run]:
    """The seeds and probes that gave no answer."""
    return [run for run in design.attempts if run.status != "passed" and not missed_timing(run)]


def _options_of(run: Run) -> str:
    return _ANY_STRATEGY if run.summary == "best" else run.options


def _worth(offers: Iterable[MeasuredDesign | Absence | None]) -> tuple[int, int, float]:
    """How well one set of options serves a pair: current figures, any figures, then throughput/area."""
    designs = [offer for offer in offers if isinstance(offer, MeasuredDesign)]
    efficiency = prod(quotient(design.fmax_mhz or 1, design.area) or 0 for design in designs)
    return sum(not design.stale for design in designs), len(designs), efficiency


def _failure(core: KnownCore, run: Run) -> Absence:
    return Absence(core, run.status, describe_failure(run), run)


def _without_runs(
    core: KnownCore, stored: Sequence[Run], other_options: bool, options: str | None
) -> Absence:
    if not stored:
        return Absence(core, "missing", "not run")
    if other_options:
        return Absence(core, "left_out", f"not run with the options of its pair ({options})")
    if all(run.status != "passed" for run in stored):
        return _failure(core, stored[-1])
    return Absence(core, "left_out", "run only with other tool versions or options")
