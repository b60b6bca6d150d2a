"""Bursts of random frames, on which a unit's switching activity is recorded.

A lone frame would bear the whole pipeline's clock while it is under way. Frames back to back share that.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from cipherbench.api_wrappers.aead.message_maker import MessageMaker
from cipherbench.api_wrappers.aead.messages import Message, ad_block_bytes
from cipherbench.api_wrappers.aead.probes import GROUP_BLOCKS, SHORT_BYTES
from cipherbench.api_wrappers.aead.workload import LONG_BLOCKS
from cipherbench.api_wrappers.axis.rates import COUNTED_BEATS
from cipherbench.api_wrappers.interface import Spending
from cipherbench.ciphers.manifest import AxisApi, Sizes
from cipherbench.ciphers.reference import Model

_FRAMING_BEATS = 2  # the header and the trailer


class _Place(NamedTuple):
    """Of a burst among all. The next one has the same frames and then as many again."""

    burst: int
    frames: int


class EverydayBursts:
    def __init__(self, model: Model, sizes: Sizes, api: AxisApi) -> None:
        self._maker, self._decrypts = MessageMaker(model, sizes, api, "workload"), api.operation == "decrypt"
        self._block_bytes = {api.operation: sizes.block // 8, "ad": ad_block_bytes(sizes, api)}
        self.opening = self._maker.draw(0, sizes.block // 8, decrypt=self._decrypts, new_key=True)
        self.bursts: list[list[Message]] = []
        self._places = {
            (operation, size): self._add(operation, size)
            for operation, block in self._block_bytes.items()
            for size in (*SHORT_BYTES, GROUP_BLOCKS * block, LONG_BLOCKS * block)
        }

    def spending(self, amounts: Sequence[float]) -> dict[str, Spending]:
        """By operation, from what each burst took. Filling and draining the pipeline cancel out."""
        per_frame = {
            case: (amounts[place.burst + 1] - amounts[place.burst]) / place.frames
            for case, place in self._places.items()
        }
        found = {}
        for operation, block in self._block_bytes.items():
            few, many = (per_frame[operation, blocks * block] for blocks in (GROUP_BLOCKS, LONG_BLOCKS))
            per_block = (many - few) / (LONG_BLOCKS - GROUP_BLOCKS)
            short = {size: per_frame[operation, size] for size in SHORT_BYTES}
            found[operation] = Spending(8 * block, per_block, few - GROUP_BLOCKS * per_block, short)
        return found

    def _add(self, operation: str, size: int) -> _Place:
        count = ceil(COUNTED_BEATS / (ceil(size / self._block_bytes[operation]) + _FRAMING_BEATS))
        lengths = (size, 0) if operation == "ad" else (0, size)
        frames = [self._maker.draw(*lengths, decrypt=self._decrypts) for _ in range(2 * count)]
        self.bursts += [frames[:count], frames]
        return _Place(len(self.bursts) - 2, count)
