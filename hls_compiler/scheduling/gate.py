"""The gate of a pipeline that runs free is the stage in which it last reads.

Only that stage decides whether to go on, which takes much of a cycle. Behind it, a write to a FIFO with spare
places never waits, and the enable of a variable or a memory comes straight from a flip-flop.
"""

from cipherbench.hls_compiler.ir.nodes import Node
from cipherbench.hls_compiler.ir.rewrite import cone
from cipherbench.hls_compiler.scheduling.body import Body, Step
from cipherbench.hls_compiler.scheduling.loads import bits_behind

_WIDE = 32  # a narrower variable's enable has few loads


def runs_free(body: Body, interval: int | None) -> bool:
    return interval == 1 and any(step.port.is_inner_stream for step in body.steps)


def needs_stage_behind_gate(body: Body) -> bool:
    return bool(_wide_logic_on_words(body, [step for step in _reads(body) if step.port.is_read_parked]))


def gate_of(body: Body, cycle: dict[Node | Step, int]) -> int:
    return max([cycle[step] for step in _reads(body)], default=0)


def better_behind_gate(body: Body) -> list[Node | Step]:
    """The accesses, wide variables and wide logic that no read needs, in this iteration or a later one."""
    reads = _reads(body)
    early = {*reads, *(step for read in reads for step in read.after)}
    needed: set[Node] = set()
    roots = [body.again, *(node for step in early for node in (step.when, step.value))]
    while found := set(cone(filter(None, roots))) - needed:
        needed |= found
        roots = [body.carried.get(node) for node in found]
    steps = [s for s in body.steps if (s.port.takes_late_words or s.port.memory) and s not in early]
    wide = [*(name for name in body.carried if name.width >= _WIDE), *_wide_logic_on_words(body, reads)]
    return [*steps, *(node for node in wide if node not in needed)]


def _wide_logic_on_words(body: Body, reads: list[Step]) -> list[Node]:
    """A word that goes straight into a register shares it with its FIFO, which saves a LUT for each bit."""
    words = {step.result for step in reads if step.port.is_inner_stream}
    return [
        node
        for node in body.operations()
        if sum(bits.bit_count() for driver, bits in bits_behind(node.args) if driver in words) >= _WIDE
    ]


def _reads(body: Body) -> list[Step]:
    return [step for step in body.steps if step.kind == "read" and step.can_wait]
