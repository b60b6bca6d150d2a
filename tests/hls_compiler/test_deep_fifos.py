"""The FIFOs between tasks that are too deep for the next cycle's read."""

import random

import pytest

from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.measure.standalone import find_family, implement_alone
from cipherbench.hls_compiler import compile_file
from cipherbench.hls_compiler.cosim.simulator import simulated
from tests.hls_compiler.cosimulation import check_like_native, write_files

WORDS, FEW_WORDS, PAUSE = 300, 12, 150

PAUSES = """\
#include <hls_stream.h>
#include <stdint.h>
#include <stdio.h>
using Words = hls::stream<uint32_t>;
static void make(uint32_t seed, Words &made) {{
  for (uint32_t i = 0; i < {words}; i++) {{
#pragma HLS PIPELINE II=1
    uint32_t x = seed ^ i;
    for (int round = 0; round < {rounds}; round++) {{
#pragma HLS UNROLL
      x = (x << 7 | x >> 25) + (x ^ 0x9e3779b9);
    }}
    made.write(x);
  }}
}}
static void gather(uint32_t words, Words &made, uint32_t *sum) {{
  uint32_t total = 1;
  for (int i = 0; i < {pause}; i++) {{
#pragma HLS PIPELINE II=1
    total = total << 1 ^ (total >> 31) * 0x8d;
  }}
  for (uint32_t i = 0; i < words; i++) {{
#pragma HLS PIPELINE II=1
    total = (total << 1 | total >> 31) ^ made.read();
  }}
  *sum = total;
}}
void top(uint32_t seed, uint32_t words, uint32_t *sum) {{
#pragma HLS DATAFLOW
  hls::stream<uint32_t, {depth}> made;
  make(seed, made);
  gather(words, made, sum);
}}
int main() {{ uint32_t sum; top(77, {words}, &sum); printf("%u\\n", sum); }}
"""


def paused(ghdl, folder, rounds, depth, words):
    text = PAUSES.format(words=words, pause=PAUSE, rounds=rounds, depth=depth)
    [source] = write_files(folder, {"a.cpp": text})
    return check_like_native(ghdl, source, stalls=0, period=5)


def built_words(report):
    return next(each["built_words"] for each in report["memories"] if each["name"] == "made")


@pytest.mark.parametrize(("rounds", "depth"), [(12, 2), (21, 2), (2, 20), (2, 27)])
def test_a_reader_that_let_its_fifo_fill_then_gets_a_word_in_every_cycle(rounds, depth, ghdl, tmp_path):
    """The few words all fit, so their writer never stops. Each further word may add only its own cycle."""
    many, few = (paused(ghdl, tmp_path, rounds, depth, words) for words in (WORDS, FEW_WORDS))
    assert 16 < built_words(many) < PAUSE / 2
    assert many["cosim"]["max_latency"] - few["cosim"]["max_latency"] == WORDS - FEW_WORDS


def test_a_fifo_gets_only_the_places_that_its_depth_asks_for(tmp_path):
    def places(depth):
        text = PAUSES.format(words=WORDS, pause=PAUSE, rounds=2, depth=depth)
        return built_words(compile_file(write_files(tmp_path, {"a.cpp": text}), "top", period=5).report)

    assert 64 < places(64) == places(40) + 24 < 80


READS = """\
#include <ap_int.h>
#include <hls_stream.h>
using Word = ap_uint<64>;
using Words = hls::stream<Word>;
static void pass(Words &in, Words &out) {{
  for (;;) out.write(in.read());
}}
static void reader(Words &in, Words &out) {{
  for (;;) {{
{body}
  }}
}}
void top(Words &a, Words &y) {{
#pragma HLS INTERFACE ap_ctrl_none port=return
#pragma HLS DATAFLOW
  hls::stream<Word, {depth}> between;
  pass(a, between);
  reader(between, y);
}}
"""
FOLDS = """\
    Word total = 0;
    for (int i = 0; i < {trips}; i++) {{
#pragma HLS PIPELINE II=1
      total ^= in.read();
    }}
    out.write(total);"""


def reading(folder, body, depth):
    return compile_file(write_files(folder, {"a.cpp": READS.format(body=body, depth=depth)}), "top", period=5)


def reset(pins):
    pins["ap_rst"] = 1
    pins.cycle()
    pins["ap_rst"] = 0


@pytest.mark.parametrize("depth", [15, 16, 28, 29])
def test_a_fifo_keeps_its_depth_and_order_after_a_reset_in_traffic(depth, ghdl, tmp_path):
    compiled, chance = reading(tmp_path, "out.write(in.read());", depth), random.Random(1)
    with simulated(ghdl, compiled.vhdl, compiled.pinout, tmp_path) as pins:

        def run(cycles, offers, takes):
            for _ in range(cycles):
                pins["a_dout"] = word = chance.getrandbits(64)
                pins["a_empty_n"], pins["y_full_n"] = chance.random() < offers, chance.random() < takes
                pins.cycle()
                inside.extend([word] * pins["a_read"])
                assert not pins["y_write"] or (inside and pins["y_din"] == inside.pop(0))

        for _ in range(8):
            inside = []
            reset(pins)
            run(5, 0, 0)
            run(2 * depth, 1, 0)
            assert len(inside) >= depth
            run(2 * depth, 0, 1)
            assert not inside
            run(chance.randrange(50, 150), 0.9, 0.7)


@pytest.mark.parametrize("trips", [4, 16])
def test_a_short_loop_takes_a_word_in_every_cycle_from_a_deep_fifo(trips, ghdl, tmp_path):
    compiled, written = reading(tmp_path, FOLDS.format(trips=trips), 40), []
    with simulated(ghdl, compiled.vhdl, compiled.pinout, tmp_path) as pins:
        reset(pins)
        pins["a_dout"] = pins["a_empty_n"] = pins["y_full_n"] = 1
        for cycle in range(100):
            pins.cycle()
            written += [cycle] * pins["y_write"]
    assert written[-1] - written[-2] == trips


@pytest.mark.parametrize(
    "body",
    [
        "#pragma HLS PIPELINE II=1\nconst Word first = in.read(); out.write(ap_uint<16>(first + in.read()));",
        "out.write(in.read() + 1);\n" + FOLDS.format(trips=100),
    ],
    ids=["misses its interval", "reads outside its pipeline too"],
)
def test_a_word_from_a_deep_fifo_is_as_late_as_any_unless_a_stage_waits_for_it(body, tmp_path):
    deep, shallow = (reading(tmp_path, body, depth).report for depth in (40, 8))
    assert deep["estimated_period_ns"] == shallow["estimated_period_ns"]
    assert deep["pipelines"] == shallow["pipelines"]


COMBINES = """\
#include <ap_int.h>
#include <hls_stream.h>
using Word = ap_uint<WIDTH>;
using Words = hls::stream<Word>;
static void pass(Words &in, Words &out) {
  for (;;) out.write(in.read());
}
static void combine(Words &a, Words &b, Words &out) {
  for (;;) {
#pragma HLS PIPELINE II=1
    const Word first = a.read();
    out.write(first ^ b.read());
  }
}
void top(Words &a, Words &b, Words &out) {
#pragma HLS INTERFACE ap_ctrl_none port=return
#pragma HLS DATAFLOW
  hls::stream<Word, 40> first, second, both;
  pass(a, first);
  pass(b, second);
  combine(first, second, both);
  pass(both, out);
}
"""


@pytest.mark.exhaustive
def test_a_fifo_needs_no_lut_for_each_bit_that_a_free_pipeline_reads(tmp_path):
    def luts(width):
        [source] = write_files(tmp_path, {"a.cpp": COMBINES})
        compiled = compile_file(source, "top", defines={"WIDTH": width}, period=5)
        return implement_alone(compiled.vhdl, "top", find_family("ecp5"), Runner())["luts"]

    # A bit needs its XOR, and a multiplexer behind `both`, whose reader is no pipeline.
    assert round((luts(108) - luts(36)) / 72) == 2
