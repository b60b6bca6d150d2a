"""C simulation of a line-rate core: the input of csim_driver.cpp, and the verdict on what it prints."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import zip_longest
from pathlib import Path

from cipherbench.api_wrappers.aead.messages import Message
from cipherbench.api_wrappers.axis.frames import TAG_BYTES, Beat, Frames
from cipherbench.api_wrappers.csim_support.stops import CUT_SHORT, STOPS
from cipherbench.api_wrappers.segments.words import pieces

DRIVER = Path(__file__).with_name("csim_driver.cpp")
_SIZE_BITS = 7


class _Kind(IntEnum):
    """The bits above a beat's size."""

    HEADER = 0
    AD = 1
    DATA = 2
    TRAILER = 3
    ENDS_KEY = 4


def csim_input(frames: Frames, ad_bytes: int) -> str:
    """The beats that the wrapper would hand over. One of AD has at most `ad_bytes`."""
    lines = []
    for indices in _by_key(frames):
        messages = [frames.messages[index] for index in indices]
        beats = [beat for message in messages for beat in _beats(message, frames.bus_bytes, ad_bytes)]
        lines.append(f"key {messages[0].key.hex()}")
        for kind, data in (*beats, (_Kind.ENDS_KEY, b"")):
            lines.append(f"beat {kind << _SIZE_BITS | len(data):x}{data.hex():0<{2 * frames.bus_bytes}}")
        lines.append("run -")
    return "".join(f"{line}\n" for line in lines)


def csim_fault(frames: Frames, output: str) -> str | None:
    """The first thing wrong with what the driver printed."""
    calls = _calls(output)
    for indices in _by_key(frames):
        words, ending = next(calls)
        results = iter(words)
        for index in indices:
            for number, owed in enumerate(frames.expected(frames.messages[index]), start=1):
                if (word := next(results, None)) is None:
                    cause = f"under this key, {ending}" if isinstance(ending, str) else "the core gave none"
                    return f"{frames.describe(index)}: result {number}: {cause}"
                if fault := _difference(owed, word, frames.bus_bytes):
                    return f"{frames.describe(index)}: result {number}: {fault}"
        if fault := _ending_fault(ending, len(list(results))):
            return f"{frames.describe(indices[-1])}: {fault}"
    return None


def _by_key(frames: Frames) -> list[range]:
    starts = [index for index, message in enumerate(frames.messages) if message.new_key]
    return [range(*ends) for ends in zip_longest(starts, starts[1:], fillvalue=frames.count)]


def _beats(message: Message, bus_bytes: int, ad_bytes: int) -> Iterator[tuple[_Kind, bytes]]:
    text, tag = message.plaintext, b""
    if message.decrypt:
        text, tag = message.ciphertext[:-TAG_BYTES], message.ciphertext[-TAG_BYTES:]
    yield _Kind.HEADER, message.nonce
    yield from ((_Kind.AD, piece) for piece in pieces(message.ad, ad_bytes))
    yield from ((_Kind.DATA, piece) for piece in pieces(text, bus_bytes))
    yield _Kind.TRAILER, tag


def _calls(output: str) -> Iterator[tuple[list[int], Sequence[int] | str]]:
    """The results of each call, with its counts if it returned, or else the reason. The last one did not."""
    words: list[int] = []
    reason = CUT_SHORT
    for line in output.splitlines():
        match line.split():
            case ["@result", word]:
                words.append(int(word, 16))
            case ["@returned", readies, unread]:
                yield words, (int(readies), int(unread))
                words = []
            case ["@stopped", stop] if stop in STOPS:
                reason = STOPS[stop]
    yield words, reason


def _difference(owed: Beat, word: int, bus_bytes: int) -> str | None:
    side, *data = word.to_bytes(1 + bus_bytes)
    is_last, size = divmod(side, 1 << _SIZE_BITS)
    if is_last != owed.last:
        return "expected the trailer, got data" if owed.last else "expected data, got the trailer"
    if owed.last and not owed.data:
        if any(data[:TAG_BYTES]) == bool(owed.user):
            return None
        return "the core accepted a forgery" if owed.user else "the core refused a correct tag"
    if not owed.last and size != len(owed.data):
        return f"expected {len(owed.data)} bytes, got {size}"
    if owed.is_known and (found := bytes(data[: len(owed.data)])) != owed.data:
        return f"expected {owed.data.hex().upper()}, got {found.hex().upper()}"
    return None


def _ending_fault(ending: Sequence[int] | str, surplus: int) -> str | None:
    if isinstance(ending, str):
        return f"after it, {ending}"
    readies, unread = ending
    if surplus:
        return f"surplus results after it: {surplus}"
    if unread:
        return f"input words unread after it: {unread}"
    return None if readies == 1 else f"its key needs one word on ready, but got {readies}"
