"""The stage scheduler on small bodies, and its check on schedules that are wrong on purpose."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from cipherbench.hls_compiler.errors import CompileError, Location
from cipherbench.hls_compiler.ir.arithmetic import add, less
from cipherbench.hls_compiler.ir.bitwise import bit_and, bit_xor, mux
from cipherbench.hls_compiler.ir.nodes import concat, const, fresh_graph, leaf, part, variable
from cipherbench.hls_compiler.ir.program import Port
from cipherbench.hls_compiler.scheduling.body import Body, Step
from cipherbench.hls_compiler.scheduling.delays import Clock, DelayModel, drivers
from cipherbench.hls_compiler.scheduling.loads import find_crowds
from cipherbench.hls_compiler.scheduling.pipelining import with_crowds
from cipherbench.hls_compiler.scheduling.retiming import retime
from cipherbench.hls_compiler.scheduling.stage_check import check_stages, faults
from cipherbench.hls_compiler.scheduling.stages import IntervalMissed, schedule_stages

HERE = Location("kernel.cpp", 1)
# Round figures, so that the cycles do not follow the fitted model: one adder fits a cycle, two do not.
MODEL = DelayModel(register=1, lut=1, fanout=0, carry=3, carry_bit=0, table_bit=1, dsp=4, block_ram=3)
CLOCK = Clock(MODEL, 5)


@pytest.fixture(autouse=True)
def graph():
    with fresh_graph():
        yield


def steps_in_order(*accesses):
    steps = []
    for kind, port, operand in accesses:
        value, result = (operand, None) if kind == "write" else (None, operand)
        steps.append(Step(kind, port, const(1, 1), value, result, HERE, list(steps)))
    return steps


@pytest.fixture
def counting():
    """for (i = 0; i < n; i++) { x = in.read(); out.write(table[x] += x + i); }"""
    x, old, i = leaf("input", "x", 32), leaf("input", "old", 32), variable("i", 32)
    address = Port("address", "output stream", 32, memory="table")
    offset, following = add(x, i), add(i, const(1, 32))
    new = add(old, offset)
    read, request, answer, store, write = steps = steps_in_order(
        ("read", Port("in", "input stream", 32), x),
        ("write", address, x),
        ("read", Port("word", "input stream", 32, answers=address, memory="table"), old),
        ("write", Port("store", "output stream", 32, memory="table", stores=True), new),
        ("write", Port("out", "output stream", 32), new),
    )
    body = Body([], [], steps, {i: following}, less(i, variable("n", 32)))
    parts = {"read": read, "request": request, "answer": answer, "store": store, "write": write}
    return SimpleNamespace(body=body, i=i, offset=offset, new=new, following=following, **parts)


def test_a_load_and_its_store_set_the_interval(counting):
    with pytest.raises(IntervalMissed, match="the order of the store to 'table'"):
        schedule_stages(counting.body, CLOCK, 1)
    stages = schedule_stages(counting.body, CLOCK, 2)
    assert [stages.cycle[step] for step in counting.body.steps] == [0, 0, 1, 1, 1]
    check_stages(counting.body, stages, CLOCK, HERE)


@pytest.mark.parametrize(
    ("moved", "interval", "fault"),
    [
        ({"new": 0}, 2, "add comes before its operand"),
        ({"new": 2}, 2, "an access to 'store' comes before its operand"),
        ({"offset": 1}, 2, "a chain ending in add takes 4.00 ns of 3.75"),
        ({"answer": 0}, 2, "the answer of 'word' is not taken in the cycle after the request"),
        ({"answer": 2, "new": 2, "store": 2, "write": 2}, 3, "is not taken in the cycle after the request"),
        ({}, 1, "an access to memory 'table' overtakes a store"),
        ({"store": 2}, 2, "an access to memory 'table' overtakes a store"),
        ({"read": 2}, 2, "'out' is used before 'in'"),
        ({"following": 1}, 2, "'i' changes too early"),
        ({"write": 9}, 2, "something has no cycle"),
    ],
)
def test_the_check_finds_a_bad_schedule(counting, moved, interval, fault):
    good = schedule_stages(counting.body, CLOCK, 2)
    cycle = good.cycle | {getattr(counting, name): to for name, to in moved.items()}
    bad = replace(good, cycle=cycle, length=3, interval=interval)
    assert any(fault in found for found in faults(counting.body, bad, CLOCK))
    with pytest.raises(CompileError, match="internal error: in the schedule"):
        check_stages(counting.body, bad, CLOCK, HERE)


def test_the_check_finds_a_late_recurrence_a_late_test_and_a_port_used_twice(counting):
    body, good = counting.body, schedule_stages(counting.body, CLOCK, 2)
    late = replace(good, written={counting.i: 2}, length=3)
    assert list(faults(body, late, CLOCK)) == ["the next iteration reads 'i' before it has changed"]
    late = replace(good, cycle=good.cycle | {body.again: 2}, length=3)
    assert list(faults(body, late, CLOCK)) == ["the next iteration starts before the loop's test"]
    body.steps.append(again := replace(counting.write, after=list(body.steps)))
    twice = replace(good, cycle=good.cycle | {again: 1})
    assert list(faults(body, twice, CLOCK)) == ["port 'out' is used twice in a cycle, or out of order"]


def test_an_operation_waits_for_its_user_where_that_saves_registers():
    x = leaf("input", "x", 32)
    total, terms = x, [bit_xor(x, const(k * 0x01234567, 32)) for k in range(1, 5)]
    for term in terms:
        total = add(total, term)
    stages = schedule_stages(Body([total], []), CLOCK)
    assert (stages.length, [stages.cycle[term] for term in terms]) == (4, [0, 1, 2, 3])


def turned(word, bits):
    return concat([part(word, bits, word.width - bits), part(word, 0, bits)])


def widening_rounds(count):
    """A round spreads a word over four and folds them back. It is four gates deep; a cycle holds seven."""
    x = word = leaf("input", "x", 32)
    for _ in range(count):
        mixed = bit_xor(word, turned(word, 1))
        a, b, c, d = (bit_and(mixed, turned(mixed, bits)) for bits in (2, 3, 5, 7))
        word = bit_xor(bit_xor(a, b), bit_xor(c, d))
    ports = Port("in", "input stream", 32), Port("out", "output stream", 32)
    return Body([], [], steps_in_order(("read", ports[0], x), ("write", ports[1], word)))


def crossing(body, stages):
    """The operations whose results a later cycle uses."""
    return {
        driver
        for node in body.operations()
        for arg in node.args
        for driver in drivers(arg)
        if stages.cycle[driver] < stages.cycle[node]
    }


def test_retiming_moves_the_cuts_away_from_where_four_words_cross():
    body = widening_rounds(24)
    filled = schedule_stages(body, CLOCK, 1)
    stages = retime(body, filled, CLOCK)
    check_stages(body, stages, CLOCK, HERE)
    assert {node.op for node in crossing(body, filled)} == {"xor", "and"}
    assert {node.op for node in crossing(body, stages)} == {"xor"}
    assert filled.length <= stages.length <= filled.length + 1


def test_retiming_leaves_accesses_and_recurrences_where_they_are(counting):
    before = schedule_stages(counting.body, CLOCK, 2)
    after = retime(counting.body, before, CLOCK)
    check_stages(counting.body, after, CLOCK, HERE)
    fixed = [*counting.body.steps, counting.i]
    assert [after.cycle[each] for each in fixed] == [before.cycle[each] for each in fixed]
    assert (after.length, after.written) == (before.length, before.written)


def test_a_write_to_a_fifo_with_spare_places_follows_the_last_read():
    x, y = leaf("input", "x", 8), leaf("input", "y", 8)
    ask, tell = (
        Port(name, "output stream", 8, is_inner_stream=True, takes_late_words=True)
        for name in ("ask", "tell")
    )
    first, second = (Port(name, "input stream", 8) for name in ("first", "second"))
    steps = steps_in_order(("read", first, x), ("write", ask, x), ("read", second, y), ("write", tell, y))
    stages = schedule_stages(Body([], [], steps), CLOCK, 1)
    assert [stages.cycle[step] for step in steps] == [0, 0, 0, 1]


@pytest.mark.parametrize(("width", "stage"), [(8, 0), (32, 1)])
def test_wide_logic_on_a_fifo_s_word_follows_the_last_read(width, stage):
    x = leaf("input", "x", width)
    mixed = bit_xor(x, variable("key", width))
    ports = Port("in", "input stream", width, is_inner_stream=True), Port("out", "output stream", width)
    body = Body([], [], steps_in_order(("read", ports[0], x), ("write", ports[1], mixed)))
    assert retime(body, schedule_stages(body, CLOCK, 1), CLOCK).cycle[mixed] == stage


def test_retiming_keeps_the_register_behind_a_slow_condition():
    """The operands are kept anyway, so comparing them in the write's own cycle would save a flip-flop."""
    clock, x = Clock(replace(MODEL, fanout=0.3), 5), leaf("input", "x", 32)
    total = add(x, turned(x, 3))
    ports = Port("in", "input stream", 32), Port("out", "output stream", 64)
    _, write = steps = steps_in_order(("read", ports[0], x), ("write", ports[1], concat([x, total])))
    write.when = less(total, x)
    body = Body([], [], steps)
    stages = retime(body, schedule_stages(body, clock, 1), clock)
    assert (stages.cycle[write.when], stages.cycle[write]) == (1, 2)


# Wires to 64 readers take 1.8 ns, which an adder's cycle does not have to spare.
WIRED = Clock(replace(MODEL, fanout=0.3), 5.5)


def storing(places, total):
    """for (k = 0; k < places; k++) if (chosen[k]) kept[k] = total;"""
    kept = [variable(f"kept_{k}", 32) for k in range(places)]
    return Body([], [], carried={each: mux(variable("chosen", 1), total, each) for each in kept})


@pytest.mark.parametrize(("places", "stored_in"), [(32, 0), (64, 1)])
def test_a_value_with_very_many_readers_gets_a_register_first(places, stored_in):
    total = add(variable("x", 32), variable("y", 32))
    body = with_crowds(storing(places, total), WIRED, 1)
    stages = schedule_stages(body, WIRED, 1)
    check_stages(body, stages, WIRED, HERE)
    assert (stages.cycle[total], set(stages.written.values())) == (0, {stored_in})


def test_the_check_counts_the_wires_to_many_readers():
    plain = storing(64, add(variable("x", 32), variable("y", 32)))
    stages = schedule_stages(plain, WIRED, 1)
    assert "a chain ending in mux" in next(faults(with_crowds(plain, WIRED, 1), stages, WIRED))


def test_many_readers_never_cost_a_recurrence_its_interval():
    x = variable("x", 32)
    body = storing(64, add(x, variable("y", 32)))
    body.carried[x] = next(iter(body.carried.values()))
    assert find_crowds(body)
    assert schedule_stages(with_crowds(body, WIRED, 1), WIRED, 1).length == 1


def test_readers_of_different_bits_are_no_crowd():
    word = variable("word", 128)
    pairs = [bit_and(part(word, k, 1), part(word, k + 1, 1)) for k in range(127)]
    assert not find_crowds(Body(pairs, []))
