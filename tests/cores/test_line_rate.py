"""The line-rate units. A whole `verify` of all takes minutes, so most get a few frames.

Compiling a unit in C++ takes 20 seconds a lane or so, so most of those are only simulated in C.
"""

from dataclasses import replace

import pytest

import cipherbench
from cipherbench.api_wrappers.aead.known_answers import answers_in
from cipherbench.api_wrappers.aead.message_maker import MessageMaker
from cipherbench.api_wrappers.axis.stimuli import frames_for
from cipherbench.ciphers.cipher import BUILT_IN
from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.hdl.source_files import SourceFiles
from cipherbench.flows.measure.c_simulation import simulate_cpp
from cipherbench.flows.measure.design import select_designs
from cipherbench.flows.measure.known_sources import current_sources, known_core
from cipherbench.flows.measure.simulation import Simulation
from cipherbench.flows.measure.staleness import Fingerprint

CIPHERS = ("aes_gcm", "ocb", "serpent_gcm", "serpent_ocb")
WIDTHS = ["lanes1", *(pytest.param(name, marks=pytest.mark.exhaustive) for name in ("lanes2", "lanes4"))]


def unit(cipher, architecture, operation, method="rtl"):
    (design,) = select_designs(
        [cipher], method=method, workspace=BUILT_IN, architectures=[architecture], operation=operation
    )
    return design


def as_synthesised(hardware):
    """In hardware `in_use` is always true, so registers lose the values that a simulation keeps."""
    files = dict(hardware.files.by_name)
    [name] = [name for name in files if name.endswith("AXIS_pkg.vhd")]
    text, skipping = files[name].content, b"return valid = '1';"
    assert skipping in text
    files[name] = replace(files[name], content=text.replace(skipping, b""))
    return replace(hardware, files=SourceFiles(files))


def simulate(design, messages, pace, change=lambda hardware: hardware):
    core, runner = design.core, Runner()
    frames = frames_for(messages, core.sizes, core.api)
    return Simulation(core, change(design.build(runner)[0]), runner).run(frames, pace).cycles


def maker_for(core):
    return MessageMaker(core.cipher.model(), core.sizes, core.api, "few")


def few_messages(core):
    maker, beat, decrypt = maker_for(core), core.sizes.block // 8, core.operation == "decrypt"
    lengths = [(0, 0), (1, 0), (0, 1), (17, beat + 17), (beat + 16, 9 * beat - 1), (0, 0), (3, 4 * beat)]
    messages = [maker.draw(*pair, decrypt=decrypt) for pair in lengths]
    messages += [maker.forge(messages[3], "AD", 16)] * decrypt
    return [*messages, maker.draw(0, 20, decrypt=decrypt, new_key=True)]


@pytest.mark.parametrize("operation", ["encrypt", "decrypt"])
@pytest.mark.parametrize("architecture", WIDTHS)
@pytest.mark.parametrize("cipher", CIPHERS)
def test_a_unit_passes_under_stalls(cipher, architecture, operation):
    design = unit(cipher, architecture, operation)
    messages = few_messages(design.core)
    assert len(simulate(design, messages, "stalled")) == len(messages)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("cipher", "operation"),
    [("ocb", "decrypt"), ("serpent_ocb", "encrypt"), ("aes_gcm", "encrypt"), ("serpent_gcm", "decrypt")],
)
def test_no_unit_counts_on_a_stage_to_keep_its_value(cipher, operation):
    design = unit(cipher, "lanes1", operation)
    messages = few_messages(design.core)
    assert len(simulate(design, messages, "stalled", as_synthesised)) == len(messages)


@pytest.mark.parametrize(
    ("cipher", "architecture", "operation"),
    [
        ("serpent_ocb", "lanes1", "decrypt"),
        ("aes_gcm", "lanes1", "encrypt"),
        pytest.param("ocb", "lanes2", "encrypt", marks=pytest.mark.exhaustive),
        pytest.param("ocb", "lanes4", "decrypt", marks=pytest.mark.exhaustive),
        pytest.param("serpent_gcm", "lanes4", "decrypt", marks=pytest.mark.exhaustive),
    ],
)
def test_a_unit_in_cpp_passes_its_c_simulation(cipher, architecture, operation):
    design = unit(cipher, architecture, operation, "hls")
    core = design.core
    simulate_cpp(design, [frames_for(few_messages(core), core.sizes, core.api)], Runner())


@pytest.mark.exhaustive
@pytest.mark.parametrize(("cipher", "operation"), [("serpent_ocb", "encrypt"), ("serpent_gcm", "decrypt")])
def test_a_compiled_unit_passes_under_stalls_and_takes_a_beat_every_cycle(cipher, operation):
    design = unit(cipher, "lanes1", operation, "hls")
    messages = few_messages(design.core)
    assert len(simulate(design, messages, "stalled", as_synthesised)) == len(messages)
    message = maker_for(design.core).draw(0, 1500, decrypt=operation == "decrypt")
    first, second, *_ = simulate(design, [message] * 3, "full rate")
    assert second - first == 94 + 2


def test_a_run_of_a_unit_in_cpp_is_judged_by_its_own_sources():
    design = unit("aes_gcm", "lanes1", "decrypt", "hls")
    key, current_hash = (
        known_core(design.core).key_with(design.hls_tool),
        current_sources(BUILT_IN).current_hash,
    )
    own, other = (
        Fingerprint(each).of_run() for each in (design, unit("aes_gcm", "lanes1", "encrypt", "hls"))
    )
    assert current_hash(key, own, "ecp5") == own
    assert current_hash(key, other, "ecp5") not in (None, other)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("cipher", "operation", "method"),
    [
        ("serpent_ocb", "encrypt", "rtl"),
        ("ocb", "decrypt", "rtl"),
        ("serpent_gcm", "encrypt", "rtl"),
        ("serpent_ocb", "decrypt", "hls"),  # the most rounds of any unit
        ("aes_gcm", "encrypt", "hls"),  # it must get its products back in time
    ],
)
def test_four_lanes_take_a_1500_byte_frame_every_26_cycles(cipher, operation, method):
    """24 beats of data, a header and a trailer: 90% of the peak."""
    design = unit(cipher, "lanes4", operation, method)
    if method == "hls":
        assert {each["interval"] for each in design.build(Runner())[1].report["pipelines"]} == {1}
    message = maker_for(design.core).draw(0, 1500, decrypt=operation == "decrypt")
    first, second, *_ = simulate(design, [message] * 4, "full rate")
    assert second - first == 26


@pytest.mark.shared
def test_a_whole_verify_with_the_independent_answers(shared):
    kat = shared / "vectors/serpent128ocb.txt"
    (row,) = cipherbench.verify(
        "serpent128ocb", method="rtl", operation="decrypt", kat=kat, jobs=1, workspace=BUILT_IN
    )
    assert row["passed"], row["message"]
    assert (row["architecture"], row["interface"], row["constant_time"]) == ("lanes1_decrypt", "axis", True)
    assert (row["cycles_per_block"], row["ad_cycles_per_block"], row["fixed_cycles"]) == (1, 1, 2)
    assert row["percent_of_peak"] == 100 * 1500 / 16 / (94 + 2)


@pytest.mark.shared
def test_ghash_on_four_lanes_gives_the_independent_answers(shared):
    design = unit("serpent_gcm", "lanes4", "encrypt")
    messages, _ = answers_in(shared / "vectors/serpent128gcm.txt", design.core.sizes, design.core.api)
    assert len(simulate(design, messages[-60:], "stalled")) > 20


@pytest.mark.parametrize(("architecture", "is_large"), [("lanes1", False), ("lanes2", True)])
def test_both_cores_of_a_pair_get_the_same_placer(architecture, is_large):
    rtl, hls = (unit("ocb", architecture, "decrypt", method) for method in ("rtl", "hls"))
    assert rtl.build(Runner())[0].is_large == hls.is_large == is_large
