"""The FIFOs between tasks that are too deep for the next cycle's read."""

import pytest

from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.measure.standalone import find_family, implement_alone
from cipherbench.hls_compiler import compile_file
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
static void gather(Words &made, uint32_t *sum) {{
  uint32_t total = 1;
  for (int i = 0; i < {pause}; i++) {{
#pragma HLS PIPELINE II=1
    total = total << 1 ^ (total >> 31) * 0x8d;
  }}
  for (int i = 0; i < {words}; i++) {{
#pragma HLS PIPELINE II=1
    total = (total << 1 | total >> 31) ^ made.read();
  }}
  *sum = total;
}}
void top(uint32_t seed, uint32_t *sum) {{
#pragma HLS DATAFLOW
  hls::stream<uint32_t, {depth}> made;
  make(seed, made);
  gather(made, sum);
}}
int main() {{ uint32_t sum; top(77, &sum); printf("%u\\n", sum); }}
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
