"""Everyday messages, on which a core's switching activity is recorded. All their bytes are random."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from cipherbench.api_wrappers.aead.message_maker import MessageMaker
from cipherbench.api_wrappers.aead.messages import Message, ad_block_bytes, longest_bytes
from cipherbench.api_wrappers.aead.probes import GROUP_BLOCKS, OPERATIONS, SHORT_BYTES, Operation
from cipherbench.api_wrappers.interface import Spending
from cipherbench.ciphers.manifest import Api, Sizes
from cipherbench.ciphers.reference import Model

SHORT_MESSAGES = 4  # of each size
LONG_BLOCKS = 5 * GROUP_BLOCKS


class _Places(NamedTuple):
    """Where an operation's messages are among all."""

    short: Mapping[int, Sequence[int]]  # by bytes
    line: Mapping[int, int]  # by blocks


class EverydayMessages:
    def __init__(self, model: Model, sizes: Sizes, api: Api) -> None:
        self._sizes, self._api = sizes, api
        self._maker = MessageMaker(model, sizes, api, "workload")
        self.opening = self._maker.draw(0, sizes.block // 8, decrypt=False, new_key=True)
        self.messages: list[Message] = []
        self._places = {operation: self._add_all(operation) for operation in OPERATIONS}

    def spending(self, amounts: Sequence[float]) -> dict[str, Spending]:
        """By operation, from what each message took."""
        found = {}
        for operation, places in self._places.items():
            (few, first), (many, second) = places.line.items()
            per_block = (amounts[second] - amounts[first]) / (many - few)
            short = {size: fmean(amounts[at] for at in each) for size, each in places.short.items()}
            fixed = amounts[first] - few * per_block
            found[str(operation)] = Spending(8 * self._block_bytes(operation), per_block, fixed, short)
        return found

    def _add_all(self, operation: Operation) -> _Places:
        draw, size = self._maker.random.randbytes, self._block_bytes(operation)
        nonce_bytes = self._sizes.nonce // 8

        def add(nonce: bytes, text: bytes) -> int:
            ad, data = (text, b"") if operation == "ad" else (b"", text)
            self.messages.append(self._maker.make(None, nonce, ad, data, decrypt=operation == "decrypt"))
            return len(self.messages) - 1

        add(draw(nonce_bytes), draw(size))  # bears what a core does once after a change of direction
        short = {
            length: [add(draw(nonce_bytes), draw(length)) for _ in range(SHORT_MESSAGES)]
            for length in SHORT_BYTES
        }
        # With one nonce and one text, the longer message differs in its extra blocks alone.
        most = min(LONG_BLOCKS, longest_bytes(self._sizes, self._api) // size // GROUP_BLOCKS * GROUP_BLOCKS)
        nonce, text = draw(nonce_bytes), draw(most * size)
        return _Places(short, {blocks: add(nonce, text[: blocks * size]) for blocks in (GROUP_BLOCKS, most)})

    def _block_bytes(self, operation: Operation) -> int:
        return ad_block_bytes(self._sizes, self._api) if operation == "ad" else self._sizes.block // 8
