"""C simulation of an HLS core: the input of csim_driver.cpp, and the judgement of its output."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cipherbench.api_wrappers.cipher_core.core_blocks import CoreMessage, Output, core_messages
from cipherbench.api_wrappers.cipher_core.hls_streams import core_streams
from cipherbench.api_wrappers.csim_support.stops import CUT_SHORT, STOPS
from cipherbench.api_wrappers.segments.vector_files import VectorSet
from cipherbench.api_wrappers.segments.words import pieces
from cipherbench.ciphers.manifest import Api, Sizes
from cipherbench.errors import InputError

CSIM_DRIVER = Path(__file__).with_name("csim_driver.cpp")


@dataclass(frozen=True)
class CsimFailure:
    message_index: int  # from 0
    reason: str

    def __str__(self) -> str:
        return f"message {self.message_index}: {self.reason}"


@dataclass
class _Call:
    """What one call of the core did."""

    bdo: list[int] = field(default_factory=list)
    verdict: list[int] = field(default_factory=list)
    fault: str | None = None


def csim_input(vectors: VectorSet, sizes: Sizes, api: Api) -> str:
    """The text of the file that the driver takes as its one argument."""
    streams = core_streams(sizes, api)
    lines = []
    for message in _messages(vectors, sizes, api):
        if message.key is not None:
            lines += [f"key {piece.hex()}" for piece in pieces(message.key, api.key_port_bits // 8)]
            # The wrapper's `decrypt` may be anything at this point.
            lines.append(f"command {streams['command'].pack(key_update=1, decrypt=not message.decrypt):x}")
        for block in message.blocks:
            word = streams["bdi"].pack(
                bdi=int.from_bytes(block.data),
                bdi_type=block.type,
                bdi_size=block.size,
                bdi_valid_bytes=block.valid_bytes,
                bdi_pad_loc=block.pad_loc,
                bdi_eot=block.eot,
                bdi_eoi=block.eoi,
                bdi_partial=block.partial,
            )
            lines.append(f"bdi {word:x}")
        lines.append(f"command {streams['command'].pack(key_update=0, decrypt=message.decrypt):x}")
    return "\n".join(lines) + "\n"


def check_csim(output_text: str, vectors: VectorSet, sizes: Sizes, api: Api) -> CsimFailure | None:
    """The first thing wrong with the driver's standard output, or None if the core passed."""
    calls = _calls(output_text)
    for index, message in enumerate(_messages(vectors, sizes, api)):
        fault = _key_fault(next(calls)) if message.key is not None else None
        fault = fault or _message_fault(next(calls), message, sizes, api)
        if fault:
            return CsimFailure(index, fault)
    return None


def _messages(vectors: VectorSet, sizes: Sizes, api: Api) -> list[CoreMessage]:
    messages = core_messages(vectors, sizes, api)
    if not messages:
        raise InputError("the vectors hold no message, so C simulation would check nothing")
    return messages


def _calls(output_text: str) -> Iterator[_Call]:
    """The last call is always one with a fault."""
    call, remark = _Call(), ""
    for line in output_text.splitlines():
        match line.split():
            case ["@bdo", word]:
                call.bdo.append(int(word, 16))
            case ["@verdict", word]:
                call.verdict.append(int(word, 16))
            case ["@returned", command, key, bdi]:
                counts = {"command": command, "key": key, "bdi": bdi}
                if unread := [f"{count} on {name}" for name, count in counts.items() if count != "0"]:
                    call.fault = f"the core returned with input words unread: {', '.join(unread)}"
                yield call
                call, remark = _Call(), ""
            case ["@stopped", reason] if reason in STOPS:
                yield _Call(fault=STOPS[reason] + remark)
            case [_, *_]:
                remark = f" ({line.strip()})"
    yield _Call(fault=CUT_SHORT + remark)


def _key_fault(call: _Call) -> str | None:
    if call.fault:
        return f"while taking the key, {call.fault}"
    if call.bdo or call.verdict:
        return "surplus output: the core wrote while taking the key"
    return None


def _message_fault(call: _Call, message: CoreMessage, sizes: Sizes, api: Api) -> str | None:
    if call.fault:
        return call.fault
    bdo = core_streams(sizes, api)["bdo"]
    for number, (owed, word) in enumerate(zip(message.outputs, call.bdo, strict=False)):
        if difference := _difference(owed, bdo.unpack(word), api):
            return f"bdo block {number} ({'tag' if owed.tag else 'data'}): {difference}"
    verdicts = [] if message.authentic is None else [message.authentic]
    for name, expected, actual in (("bdo", message.outputs, call.bdo), ("verdict", verdicts, call.verdict)):
        if len(actual) != len(expected):
            kind = "surplus" if len(actual) > len(expected) else "missing"
            return f"{kind} output on {name}: expected {len(expected)} words, got {len(actual)}"
    if call.verdict != verdicts:
        return "the core refused a correct tag" if message.authentic else "the core accepted a forgery"
    return None


def _difference(owed: Output, signals: dict[str, int], api: Api) -> str | None:
    if api.ciphertext_expansion and not owed.tag and signals["bdo_size"] != owed.size:
        return f"expected size {owed.size}, got {signals['bdo_size']}"
    expected = _shown(owed.data, owed)
    actual = _shown(signals["bdo"].to_bytes(len(owed.data)), owed)
    return None if actual == expected else f"expected {expected}, got {actual}"


def _shown(data: bytes, owed: Output) -> str:
    """The payload in hex, with X for each digit that may hold anything."""
    digits = zip(data[: owed.size].hex().upper(), owed.care.hex(), strict=False)
    return "".join("X" if care == "0" else digit for digit, care in digits)
