"""A sweep file: every combination of the ciphers, designs, targets and settings that it lists."""

from collections.abc import Sequence
from math import prod
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from cipherbench.ciphers.catalogue import Catalogue
from cipherbench.ciphers.cipher import METHODS
from cipherbench.ciphers.manifest import LARGEST_PARAMETER, Section
from cipherbench.ciphers.toml_files import read_toml
from cipherbench.errors import InputError, unknown_name
from cipherbench.flows.campaign.frequency_search import DEFAULT_GOAL, GOALS
from cipherbench.flows.campaign.searching import can_search, needs_search
from cipherbench.flows.campaign.tasks import Request, Task, tasks_of
from cipherbench.flows.hls.registry import DEFAULT_HLS_TOOL
from cipherbench.flows.measure.design import designs_in, for_operation
from cipherbench.flows.targets.registry import find_target, liberty_target

Names = Annotated[
    tuple[str, ...],
    Field(max_length=10_000),
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    AfterValidator(lambda names: tuple(dict.fromkeys(name.strip().casefold() for name in names))),
]
SomeNames = Annotated[Names, Field(min_length=1)]
Values = Annotated[
    tuple[Annotated[int, Field(ge=0, le=LARGEST_PARAMETER, strict=True)], ...],
    Field(min_length=1),
    BeforeValidator(lambda values: values if isinstance(values, list) else [values]),
]
Paths = Annotated[
    tuple[Path, ...],
    Field(min_length=1, max_length=100),
    BeforeValidator(lambda paths: [paths] if isinstance(paths, str) else paths),
]
MAX_POINTS = 1000


def _checked_parameters(choices: dict[str, tuple[int, ...]]) -> dict[str, tuple[int, ...]]:
    if (points := prod(map(len, choices.values()))) > MAX_POINTS:
        raise ValueError(f"that makes {points:,} combinations, and the limit is {MAX_POINTS:,}")
    if len(folded := {name.casefold(): values for name, values in choices.items()}) < len(choices):
        raise ValueError("a parameter is given twice, in different letter case")
    return folded


class SweepFile(Section):
    format: Literal[1] = 1
    ciphers: SomeNames = ()
    sets: SomeNames = ()
    architectures: SomeNames = ()
    interfaces: SomeNames = ()
    operation: Annotated[str, Field(min_length=1)] | None = None
    parameters: Annotated[dict[str, Values], AfterValidator(_checked_parameters)] = Field(
        default_factory=dict
    )
    methods: SomeNames = METHODS
    targets: SomeNames = ("ecp5",)
    liberty: Paths = ()
    hls_tools: SomeNames = (DEFAULT_HLS_TOOL,)
    strategies: Names = ()
    seeds: Annotated[int, Field(ge=1, strict=True)] = 3
    budget: Annotated[int, Field(ge=1, le=1000, strict=True)] | None = None
    goal: str = DEFAULT_GOAL
    period_ns: Annotated[float, Field(gt=0, strict=True)] | None = None


def read_sweep(path: Path, workspace: Path | None = None, libraries: Sequence[Path] = ()) -> list[Task]:
    """Every name is checked here, before anything runs."""
    sweep = read_toml(path, SweepFile)
    catalogue = Catalogue(workspace)
    if not sweep.model_fields_set - {"format"}:
        raise InputError(f'{path}: the sweep is empty; start with a line such as ciphers = ["acorn"]')
    try:
        return tasks_of(
            _requests(sweep, catalogue, [*(path.parent / own for own in sweep.liberty), *libraries])
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _requests(sweep: SweepFile, catalogue: Catalogue, libraries: Sequence[Path]) -> list[Request]:
    designs = designs_in(
        catalogue,
        sweep.ciphers,
        sweep.sets,
        sweep.methods,
        sweep.hls_tools,
        sweep.architectures,
        sweep.parameters,
        sweep.interfaces,
    )
    designs = for_operation(designs, sweep.operation and sweep.operation.casefold())
    named = () if libraries and "targets" not in sweep.model_fields_set else sweep.targets
    targets = list({target.name: target for target in map(find_target, named)}.values())
    targets += {target.library.digest: target for target in map(liberty_target, libraries)}.values()
    known = {choice.casefold(): choice for target in targets for choice in ("all", *target.option_choices)}
    for strategy in sweep.strategies:
        if strategy not in known:
            raise unknown_name("strategy", strategy, known.values())
    strategies = [known[strategy] for strategy in sweep.strategies]
    goal = next((goal for goal in GOALS if goal == sweep.goal.casefold()), None)
    if goal is None:
        raise unknown_name("goal", sweep.goal, GOALS)
    if sweep.period_ns and not any(map(needs_search, targets)):
        raise InputError("period_ns is for the Vivado targets, and the sweep has none")
    # Each target takes the settings that mean something to it.
    return [
        Request(
            designs,
            target,
            sweep.seeds,
            options=[choice for choice in strategies if choice in ("all", *target.option_choices)],
            budget=sweep.budget if can_search(target) else None,
            goal=goal,
            period_ns=sweep.period_ns if needs_search(target) else None,
        )
        for target in targets
    ]
