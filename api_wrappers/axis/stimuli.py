"""The frames that a line-rate unit is put through. It gets the messages of its own direction."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cipherbench.api_wrappers.aead.corner_cases import corner_messages
from cipherbench.api_wrappers.aead.known_answers import answers_in, require_agreement
from cipherbench.api_wrappers.aead.message_maker import MessageMaker
from cipherbench.api_wrappers.aead.messages import Message, longest_bytes
from cipherbench.api_wrappers.aead.suites import forged_tags, functional_messages
from cipherbench.api_wrappers.axis.frames import Frames
from cipherbench.api_wrappers.axis.rates import COUNTED_BEATS, RateProbes
from cipherbench.api_wrappers.axis.workload import EverydayBursts
from cipherbench.api_wrappers.interface import Counts, Stimuli, Workload
from cipherbench.ciphers.cipher import Core
from cipherbench.ciphers.manifest import AxisApi, Sizes
from cipherbench.ciphers.reference import Model
from cipherbench.errors import InputError

# A pipeline that interleaves its blocks has a case for each length up to a few times its depth.
_MOST_BEATS = 14


def stimuli_for(core: Core, api: AxisApi, kat: Path | None) -> Stimuli[Frames]:
    """Known answers take the place of the functional messages."""
    sizes, model = core.sizes, core.cipher.model()
    known, notes = _known_answers(kat, core, model) if kat else (None, ())
    try:
        stalled = frames_for(known or functional_frames(model, sizes, api), sizes, api)
        full_rate = frames_for(extreme_frames(model, sizes, api), sizes, api)
        probes = RateProbes(model, sizes, api)
    except InputError as error:
        raise InputError(f"{core.cipher.id}: {error}") from None
    if not stalled.count:
        raise InputError(f"{kat} holds only forgeries, so it has nothing for a unit that encrypts")
    timed = Frames(probes.bursts, sizes.block // 8)

    def count(run: Callable[[Frames], Sequence[int]]) -> Counts:
        return probes.counts(run(timed))

    def workload() -> Workload[Frames]:
        everyday = EverydayBursts(model, sizes, api)
        cases = [frames_for([everyday.opening, *burst], sizes, api) for burst in everyday.bursts]
        return Workload(frames_for([everyday.opening], sizes, api), cases, everyday.spending)

    return Stimuli(stalled, full_rate, timed, count, workload, notes)


def all_frames(model: Model, sizes: Sizes, api: AxisApi) -> Frames:
    """For another testbench."""
    return frames_for([*functional_frames(model, sizes, api), *extreme_frames(model, sizes, api)], sizes, api)


def frames_for(messages: Iterable[Message], sizes: Sizes, api: AxisApi) -> Frames:
    """Those of the unit's direction as one burst, each with its key if that has changed."""
    kept: list[Message] = []
    for message in messages:
        if message.decrypt == (api.operation == "decrypt"):
            kept.append(replace(message, new_key=not kept or message.key != kept[-1].key))
    return Frames([kept], sizes.block // 8)


def functional_frames(model: Model, sizes: Sizes, api: AxisApi) -> list[Message]:
    """After the usual messages come enough under one key to fill every FIFO while the output stalls."""
    maker, beat = MessageMaker(model, sizes, api, "frames"), sizes.block // 8
    draw = maker.random.randrange
    lengths = [
        (draw(3 * beat) * (beats % 2), beats * beat - draw(beat) * (beats % 3 > 0))
        for beats in range(4, _MOST_BEATS)
    ]
    lengths += [(_MOST_BEATS * beat // 2 + 1, 1), *((draw(2), draw(2)) for _ in range(2 * COUNTED_BEATS))]
    more = (maker.draw(*pair, decrypt=api.operation == "decrypt") for pair in lengths)
    return [*functional_messages(model, sizes, api), *more]


def extreme_frames(model: Model, sizes: Sizes, api: AxisApi) -> list[Message]:
    """Forged tags, the model's corner cases, and a frame in which every bit of every counter is used."""
    decrypt, longest = api.operation == "decrypt", longest_bytes(sizes, api)
    corners = (replace(message, decrypt=decrypt) for message in corner_messages(model, sizes, api))
    long = MessageMaker(model, sizes, api, "longest").draw(longest // 2 + 2, longest, decrypt=decrypt)
    return [*forged_tags(model, sizes, api), *corners, long]


def _known_answers(source: Path, core: Core, model: Model) -> tuple[list[Message], tuple[str, ...]]:
    if source.is_dir():
        raise InputError(
            f"{source} is a folder, as for the CAESAR and LWC interfaces; a line-rate unit needs a KAT file"
        )
    messages, notes = answers_in(source, core.sizes, core.api)
    require_agreement(model, messages, core.cipher.id, source)
    return messages, notes
