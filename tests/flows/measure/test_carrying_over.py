"""A run takes its figures from a stored one only if the tools would get the very same hardware."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from cipherbench.flows.engine.cache import Cache
from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.measure.bench import Bench, jobs_for
from cipherbench.flows.measure.design import select_designs
from cipherbench.flows.targets.registry import find_target
from cipherbench.results_db.storage.store import Store

MARKED_LUTS = 12_345  # no synthesis of this core gives it


def measure(database, runner):
    [job] = jobs_for(select_designs(["acorn"], method="hls"), find_target("ecp5-estimate"), seeds=1)
    with Store(database) as store:
        return Bench(runner, store).measure(job)


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    return measure(tmp_path_factory.mktemp("first") / "runs.sqlite", Runner())


def after_an_older_compiler(run, folder, runner, **changes):
    with Store(folder / "runs.sqlite") as store:
        store.add(replace(run, input_hash="older", hls_tool_version="older", area=MARKED_LUTS, **changes))
    return measure(folder / "runs.sqlite", runner)


def with_other_part(source_hash, index):
    parts = source_hash.split(".")
    parts[index] += "0"
    return ".".join(parts)


def test_a_new_compiler_that_makes_the_same_hardware_verifies_it_but_maps_nothing(measured, tmp_path):
    steps = set()

    @contextmanager
    def note(plan):
        steps.add(plan.step)
        yield

    runner = Runner(cache=Cache(tmp_path / "cache"), watcher=note)
    run = after_an_older_compiler(
        measured, tmp_path, runner, source_hash=with_other_part(measured.source_hash, 3), message="older"
    )
    assert run == replace(measured, area=MARKED_LUTS, date=run.date)
    assert "simulate" in steps and "synthesise" not in steps


@pytest.mark.parametrize("part", range(3), ids=["wrapper", "names of signals", "vectors"])
def test_other_hardware_is_measured_again(measured, tmp_path, part):
    other = with_other_part(measured.source_hash, part)
    assert after_an_older_compiler(measured, tmp_path, Runner(), source_hash=other).area == measured.area


@pytest.mark.parametrize(
    "change",
    [
        {"tools": {"yosys": "0.1"}},
        {"target": "xc7-estimate"},
        {"options": "other"},
        {"seed": 7},
        {"architecture": "x2"},
        {"status": "failed", "failure_kind": "implementation"},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_run_of_another_kind_gives_no_figure(measured, tmp_path, change):
    assert after_an_older_compiler(measured, tmp_path, Runner(), **change).area == measured.area


def test_an_edit_that_changes_no_hardware_renews_the_hash_of_every_run_of_the_design(measured, tmp_path):
    old = replace(measured, area=MARKED_LUTS, source_hash=with_other_part(measured.source_hash, 3))
    elsewhere = replace(old, input_hash="elsewhere", target="ecp5")
    of_another = replace(old, input_hash="another", architecture="x2")
    with Store(tmp_path / "runs.sqlite") as store:
        store.add_all([old, elsewhere, of_another])
        assert measure(store.path, Runner()) == replace(measured, area=MARKED_LUTS)
        assert store.get("elsewhere") == replace(elsewhere, source_hash=measured.source_hash)
        assert store.get("another") == of_another
