"""The bursts on which a unit's energy is measured."""

from math import ceil

import pytest

from cipherbench.api_wrappers.aead.messages import longest_bytes
from cipherbench.api_wrappers.axis.workload import EverydayBursts
from cipherbench.flows.measure.design import select_designs
from cipherbench.results_db.records import MOST_FRAME_BYTES


def unit(architecture):
    return select_designs(["ocb"], method="rtl", architectures=[architecture])[0].core


@pytest.mark.parametrize(
    ("architecture", "operation"), [("lanes4", "encrypt"), ("lanes4_decrypt", "decrypt")]
)
def test_the_latency_of_the_pipeline_is_charged_to_no_frame(architecture, operation):
    core = unit(architecture)
    everyday = EverydayBursts(core.cipher.model(), core.sizes, core.api)

    def taken(burst):
        """1,000 to fill and drain, 7 a frame, 5 a beat of data, and 3 for each block of AD."""
        return 1000 + sum(7 + 5 * ceil(len(m.plaintext) / 64) + 3 * ceil(len(m.ad) / 16) for m in burst)

    found = everyday.spending([*map(taken, everyday.bursts)])
    assert {name: tuple(vars(each).values()) for name, each in found.items()} == {
        operation: (512, 5, 7, {16: 12, 64: 12}),
        "ad": (128, 3, 7, {16: 10, 64: 19}),
    }
    for burst in everyday.bursts:
        assert len({message.nonce for message in burst}) == len(burst)
        assert {message.decrypt for message in burst} == {operation == "decrypt"}


def test_rankings_know_the_longest_frame():
    core = unit("lanes1")
    assert longest_bytes(core.sizes, core.api) == MOST_FRAME_BYTES
