from pathlib import Path

import pytest

from cipherbench.errors import InputError
from cipherbench.flows.campaign.sweep_file import read_sweep
from cipherbench.flows.campaign.tasks import Search

STUDY = Path(__file__).parents[3] / "benchmarks/study/sweeps"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "sweep.toml").write_bytes(text.encode())
        return read_sweep(tmp_path / "sweep.toml", tmp_path)

    return read


def names(job):
    return job.design.core.name, job.design.hls_tool, job.target.name, job.setting.options, job.setting.seed


def test_a_sweep_is_the_product_of_what_applies_to_each_target(read):
    jobs = read(
        'ciphers = ["acorn", "morus"]\ntargets = ["ecp5", "xc7-estimate"]\nhls_tools = ["builtin", "vitis"]\n'
        'strategies = ["wide", "narrow"]\nseeds = 2'
    )
    settings = [("ecp5", mapping, seed) for mapping in ("wide", "narrow") for seed in (1, 2)]
    expected = [
        (cipher, tool, *setting)
        for cipher in ("acorn", "morus")
        for tool in (None, "builtin", "vitis")
        for setting in [*settings, ("xc7-estimate", "default", None)]
    ]
    assert sorted(map(names, jobs), key=str) == sorted(expected, key=str)


def test_an_operation_picks_one_unit_of_a_line_rate_design(read):
    wide = 'ciphers = "ocb"\narchitectures = ["default", "lanes4"]\nmethods = "rtl"\nseeds = 1\noperation = '
    assert {job.design.core.architecture for job in read(wide + '"Encrypt"')} == {"default", "lanes4"}
    with pytest.raises(InputError, match="operation 'sign'"):
        read(wide + '"sign"')


@pytest.mark.parametrize("name", sorted(path.name for path in STUDY.glob("*.toml")))
def test_each_sweep_of_the_shipped_study_selects_runs(name, tmp_path):
    assert read_sweep(STUDY / name, tmp_path)


def test_vivado_targets_are_searched(read):
    (search,) = read(
        'ciphers = "acorn"\nmethods = "rtl"\ntargets = "artix7"\nbudget = 12\ngoal = "throughput"'
    )
    assert isinstance(search, Search)
    assert (search.budget, search.goal) == (12, "throughput")


def test_spelling_and_repeats_do_not_change_a_sweep(read):
    clean = read('ciphers = ["acorn"]\nmethods = ["rtl"]\ntargets = ["ecp5"]')
    typed = read(
        '\ufeff\r\nciphers = ["ACORN", "acorn128v3 "]\r\nmethods = "RTL"\r\ntargets = ["ECP5", "ecp5"]'
    )
    assert list(map(names, typed)) == list(map(names, clean))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\ncipher = ["acorn"]', "sweep.toml:2: unknown key 'cipher'; did you mean 'ciphers'"),
        ('ciphers = ["acron"]', "unknown cipher 'acron'; did you mean 'acorn'"),
        ('sets = ["cesar"]', "did you mean 'caesar'"),
        ('methods = ["hsl"]', "unknown method 'hsl'; did you mean 'hls'"),
        ('targets = ["artix"]', "did you mean 'artix7'"),
        ('hls_tools = ["vitus"]', "did you mean 'vitis'"),
        ('strategies = ["narow"]', "did you mean 'narrow'"),
        ('goal = "thruput"', "did you mean 'throughput'"),
        ("seeds = 0", "seeds = 0: Input should be greater"),
        ("seeds = [1, 2]", "Input should be a valid integer"),
        ("ciphers = []", "at least 1 item"),
        ('targets = "artix7"\nperiod_ns = true', "Input should be a valid number"),
        ("period_ns = 4", "for the Vivado targets"),
        ("", "the sweep is empty"),
        ('ciphers = "acorn"\nseeds = 1_000_000_000_000', "2,000,000,000,000 runs, and the limit is 100,000"),
    ],
)
def test_a_bad_sweep_is_refused_with_its_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
