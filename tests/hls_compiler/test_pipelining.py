"""PIPELINE under a clock target: the rate, draining, stalls, and what a missed interval is blamed on."""

import json
import re

import pytest

from cipherbench.hls_compiler import compile_file
from cipherbench.hls_compiler.errors import CompileError
from cipherbench.hls_compiler.ir.rewrite import cone
from tests.command_line import cipherbench
from tests.hls_compiler.differential import Design, NativeRun, compare, run_ghdl
from tests.hls_compiler.snippets import HEAD, compile_body, line_of, simulate_body, write_source

WORDS = [k * 0x9E3779B9 % 2**32 for k in range(1, 41)]
CHAIN = """static uint32_t chain(uint32_t x, int length = 16) {
  for (int i = 0; i < length; i++) {
#pragma HLS UNROLL
    x += (x >> 3) ^ 0x5bd1e995;
  }
  return x;
}"""


def chain(x, length=16):
    for _ in range(length):
        x = (x + (x >> 3 ^ 0x5BD1E995)) % 2**32
    return x


def pipeline(interval=1):
    return f"\n#pragma HLS PIPELINE II={interval}\n"


def run(ghdl, folder, body, expected, words=WORDS, **options):
    """The cycles without stalls, and the report."""
    cycles = simulate_body(ghdl, folder, body, words, expected, CHAIN, period=5, **options)
    return cycles, compile_body(folder, body, CHAIN, period=5).report


@pytest.mark.parametrize("interval", [1, 2, 3])
@pytest.mark.parametrize("form", ["{}", "for (;;) {{ {} }}"], ids=["function", "loop"])
def test_a_chain_of_additions_takes_a_word_each_interval_and_drains(form, interval, ghdl, tmp_path):
    body = form.format(f"{pipeline(interval)} out.write(chain(in.read()));")
    cycles, report = run(ghdl, tmp_path, body, [chain(word) for word in WORDS])
    [loop] = report["pipelines"]
    assert (loop["interval"], loop["limited_by"], report["warnings"]) == (interval, "", [])
    assert loop["stages"] >= 8 and report["estimated_period_ns"] <= 5
    assert cycles - interval * (len(WORDS) - 1) - loop["stages"] in (0, 1)


def test_a_producer_may_wait_for_each_answer(ghdl, tmp_path):
    run(
        ghdl, tmp_path, f"{pipeline()} out.write(chain(in.read()));", [chain(w) for w in WORDS], answers="out"
    )


def test_a_write_does_not_wait_for_a_read_in_its_stage(ghdl, tmp_path):
    body = f"uint32_t x = in.read(); for (;;) {{ {pipeline()} out.write(chain(x, 4)); x = in.read(); }}"
    run(ghdl, tmp_path, body, [chain(word, 4) for word in WORDS], answers="out")


def test_a_sum_after_a_long_path_is_no_obstacle(ghdl, tmp_path):
    body = (
        f"uint32_t sum = 0;\nsums: for (int i = 0; i < 10; i++) {{ {pipeline()} sum += chain(in.read()); }}"
    )
    sums = [sum(map(chain, WORDS[k : k + 10])) % 2**32 for k in range(0, 40, 10)]
    cycles, report = run(ghdl, tmp_path, f"{body} out.write(sum);", sums)
    top, inner = report["loops"]
    assert (inner["max_cycles"], inner["min_trips"], inner["max_trips"]) == (1, 10, 10)
    assert top["min_cycles"] == top["max_cycles"] < 10 + 20
    assert cycles - 4 * top["max_cycles"] in (0, 1)


def test_no_word_is_taken_past_the_last_iteration(ghdl, tmp_path):
    body = (
        f"""for (uint32_t i = 0, n = in.read(); i < n; i++) {{ {pipeline()} out.write(chain(in.read())); }}"""
    )
    words = [3, *WORDS[:3], 0, 1, WORDS[3], 6, *WORDS[4:10]]
    _, report = run(ghdl, tmp_path, body, [chain(word) for word in WORDS[:10]], words)
    assert report["pipelines"][0]["interval"] == 1  # although i + 1 < n is two carry chains


def test_a_loop_whose_test_reads_a_stream_takes_a_word_each_cycle(ghdl, tmp_path):
    body = f"uint32_t x; while ((x = in.read())) {{ {pipeline()} out.write(chain(x)); }} out.write(7);"
    expected = [*map(chain, WORDS), 7, 7, chain(5), 7]
    _, report = run(ghdl, tmp_path, body, expected, [*WORDS, 0, 0, 5, 0])
    assert (report["pipelines"][0]["interval"], report["loops"][1]["max_cycles"]) == (1, 1)


def test_a_perfect_nest_is_one_pipeline(ghdl, tmp_path):
    inner = f"for (int j = 0; j < 5; j++) {{ {pipeline()} out.write(chain(in.read()) ^ i * 8 + j); }}"
    expected = [chain(word) ^ k // 5 * 8 + k % 5 for k, word in enumerate(WORDS)]
    cycles, report = run(ghdl, tmp_path, f"for (int i = 0; i < 8; i++) {inner}", expected)
    assert cycles <= len(WORDS) + report["pipelines"][0]["stages"] + 1


def test_a_stream_that_is_polled_loses_no_word(ghdl, tmp_path):
    body = f"{pipeline()} uint32_t x; if (in.read_nb(x)) out.write(chain(x));"
    cycles, report = run(ghdl, tmp_path, body, [chain(word) for word in WORDS])
    assert cycles <= len(WORDS) + report["pipelines"][0]["stages"] + 1


MISSES = {
    "the recurrence through 's'": "static uint32_t s;\ns = chain(s ^ in.read(), 3); out.write(s);",
    "the port 'in', used at kernel.cpp": "const uint32_t a = in.read();\nout.write(chain(a ^ in.read()));",
    "the loop's test": "const uint32_t x = chain(in.read(), 3); out.write(chain(x)); if (x & 1) break;",
    r"the new cycle at \S+ \(ap_wait\(\)\)": "const uint32_t x = in.read(); ap_wait(); out.write(x);",
    r"the new cycle at \S+ \(a non-blocking call": (
        "static hls::stream<uint32_t> q; uint32_t x = 0; q.write(in.read()); q.read_nb(x); out.write(x);"
    ),
    "the function that is shared": "out.write(shared(shared(in.read())));",
}


@pytest.mark.parametrize("cause", MISSES)
def test_a_missed_interval_is_reported_with_its_cause(cause, tmp_path):
    shared = "static uint32_t shared(uint32_t x) {\n#pragma HLS INLINE off\nreturn x + 9; }"
    body = f"for (;;) {{ {pipeline()} {MISSES[cause]} }} out.write(0);"
    report = compile_body(tmp_path, body, CHAIN + shared, period=5).report
    [warning] = report["warnings"]
    assert warning.startswith(
        f"{line_of(tmp_path, 'for (;;)')}: PIPELINE II=1 is not met: an iteration takes"
    )
    assert re.search(f"because of {cause}", warning) and report["estimated_period_ns"] <= 5.5


def test_without_a_period_a_long_pipeline_is_cut_and_a_recurrence_is_not(tmp_path):
    ahead = compile_body(tmp_path, f"{pipeline()} out.write(chain(in.read()));", CHAIN).report
    assert ahead["period_ns"] == 10 and ahead["pipelines"][0]["interval"] == 1
    body = f"{pipeline()} static uint32_t x; x = chain(x ^ in.read()); out.write(x);"
    around = compile_body(tmp_path, body, CHAIN).report
    assert around["period_ns"] > 30 and (around["pipelines"], around["warnings"]) == ([], [])


@pytest.mark.parametrize(
    ("expression", "bits", "model"),
    [
        ("a * b", 64, lambda a, b: a * b),
        ("a / (b >> 9 | 1) ^ a % (b | 1) << 3", 24, lambda a, b: a // (b >> 9 | 1) ^ a % (b | 1) << 3),
        ("a < b ? Word(a - b) : Word(a + b)", 400, lambda a, b: a - b if a < b else a + b),
    ],
    ids=["product", "quotient", "wide sum"],
)
def test_an_operation_slower_than_the_clock_is_staged_inside(expression, bits, model, ghdl, tmp_path):
    arguments = "hls::stream<Word> &x, hls::stream<Word> &y, hls::stream<Word> &out"
    body = f"{pipeline()} const Word a = x.read(), b = y.read(); out.write({expression});"
    source = write_source(tmp_path, body, f"using Word = ap_uint<{bits}>;", arguments)
    edges = [0, 1, 2**bits - 1, 2 ** (bits - 1), pow(3, 999, 2**bits), pow(7, 999, 2**bits)]
    pairs = [(a, b) for a in edges for b in edges]
    design = Design(source, "top", {"x": [a for a, _ in pairs], "y": [b for _, b in pairs]}, period=6.5)
    expected = NativeRun(dict.fromkeys(design.streams, bits), {"out": [model(*p) % 2**bits for p in pairs]})
    compare(design, expected, ghdl, tmp_path, patience=200)
    report = compile_file(source, "top", period=6.5).report
    assert report["estimated_period_ns"] < 7 and report["pipelines"][0]["interval"] == 1


CALLS_BENCH = """\
library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;
entity bench is end;
architecture test of bench is
  signal clk, start, done, idle, ready : std_logic := '0';
  signal rst : std_logic := '1';
  signal x, result : std_logic_vector(31 downto 0);
begin
  design : entity work.top port map (ap_clk => clk, ap_rst => rst, ap_start => start, ap_done => done,
    ap_idle => idle, ap_ready => ready, ap_return => result, x => x);
  process is
  begin
    for cycle in 0 to 40 loop
      rst <= '1' when cycle = 0 else '0';
      start <= '1' when cycle >= 2 and cycle <= 4 else '0';
      x <= std_logic_vector(to_unsigned(cycle, 32));
      wait for 1 ns;
      report "@" & to_string(idle) & to_string(ready) & to_string(done) & " " & to_hstring(result);
      clk <= '1'; wait for 1 ns; clk <= '0';
    end loop;
    wait;
  end process;
end;
"""


def test_a_pipelined_function_takes_a_call_each_cycle(ghdl, tmp_path):
    (tmp_path / "top.cpp").write_text(
        f"{HEAD}{CHAIN}\nuint32_t top(uint32_t x) {{ {pipeline()} return chain(x); }}"
    )
    compiled = compile_file(tmp_path / "top.cpp", "top", period=5)
    compiled.write(tmp_path)
    (tmp_path / "bench.vhd").write_text(CALLS_BENCH)
    log = run_ghdl(ghdl, tmp_path, "-c", "top.vhd", "bench.vhd", "-r", "bench", "--ieee-asserts=disable")
    rows = [line.rpartition("@")[2].split() for line in log.splitlines()][1:]
    last = 3 + compiled.report["pipelines"][0]["stages"]
    idle, ready, done = ([k for k, (flags, _) in enumerate(rows, 1) if flags[n] == "1"] for n in range(3))
    assert (idle, ready, done) == ([1, *range(last + 1, 41)], [2, 3, 4], [last - 2, last - 1, last])
    assert [int(rows[k - 1][1], 16) for k in done] == [chain(x) for x in (2, 3, 4)]


@pytest.mark.parametrize("period", [0, -5, 1, 200_000, float("nan")])
def test_a_period_out_of_range_is_refused(period, tmp_path):
    with pytest.raises(CompileError, match="the period must be from 3 to 10,000 nanoseconds"):
        compile_body(tmp_path, "out.write(in.read());", period=period)


def test_the_command_routes_a_pipeline_at_its_period(tmp_path):
    source = write_source(tmp_path, f"{pipeline()} out.write(chain(in.read(), 4) * 40503);", CHAIN)
    options = ["--top", "top", "--period", "7", "--format", "json", "--out", tmp_path]
    done = cipherbench("hls", source, *options, "--implement", "ecp5", "--print-ir", cwd=tmp_path)
    report = done.json
    assert report == json.loads((tmp_path / "top.json").read_text())
    routed = report["implementation"]
    assert (routed["dsps"], routed["brams"]) == (2, 0) and routed["luts"] > 100 < routed["ffs"]
    assert (routed["device"], routed["caveat"]) == ("LFE5U-85F", None)
    assert routed["fmax_mhz"] > 1000 / 7 / 1.15
    assert routed["netlist_checked"] is False and "not checked" in done.err
    assert "== cut long paths\nblock 0" in done.err and "cycle 1: " in done.err


def test_a_target_with_faster_luts_needs_fewer_stages_for_one_period(tmp_path):
    gates = "x ^= (x >> 3 & x << 5) ^ x >> 7;" * 24
    source = write_source(tmp_path, f"{pipeline()} uint32_t x = in.read(); {gates} out.write(x);")
    command = ["hls", source, "--top", "top", "--period", "8", "--format", "json", "--out", tmp_path]

    def stages(*options):
        return cipherbench(*command, *options, cwd=tmp_path).json["pipelines"][0]["stages"]

    assert stages("--target", "Artix7-Open") < stages()
    refused = cipherbench(*command, "--target", "osu018", cwd=tmp_path)
    assert refused.code and "no delay model for 'osu018'; choose from ecp5, artix7-open" in refused.err


@pytest.mark.parametrize(
    ("pragma", "limit", "interval"), [("", 1, None), (pipeline(), 1, 4), (pipeline(2), 2, 2)]
)
def test_products_share_the_multipliers_that_allocation_allows(pragma, limit, interval, ghdl, tmp_path):
    body = f"""\n#pragma HLS ALLOCATION operation instances=mul limit={limit}{pragma}
      const uint32_t x = in.read(), a = x & 255, b = x >> 8 & 255, c = x >> 16 & 255, d = x >> 24;
      out.write(a * b + c * d + (a * d ^ b * c));"""
    expected = [a * b + c * d + (a * d ^ b * c) for a, b, c, d in (w.to_bytes(4, "little") for w in WORDS)]
    cycles = simulate_body(ghdl, tmp_path, body, WORDS, expected, period=10)
    compiled = compile_body(tmp_path, body, period=10)
    assert compiled.vhdl.count(" * ") == limit
    assert [loop["interval"] for loop in compiled.report["pipelines"]] == [interval] * bool(pragma)
    assert not interval or cycles <= interval * len(WORDS) + 3
    assert ["'multiplier_0'" in warning for warning in compiled.warnings] == [True] * (interval == 4)


def test_a_memory_that_each_iteration_updates_is_read_after_the_store(ghdl, tmp_path):
    body = f"""{pipeline()} static uint32_t counts[512];
      uint32_t &count = counts[in.read() % 512];
      count = chain(count + 1, 1);
      out.write(count);"""
    words, counts, expected = [5, 5, 5, 9, 5, 9, 9, 300, 5, 300, 300], {}, []
    for word in words:
        counts[word] = chain(counts.get(word, 0) + 1, 1)
        expected.append(counts[word])
    simulate_body(ghdl, tmp_path, body, words, expected, CHAIN, period=8)
    [warning] = compile_body(tmp_path, body, CHAIN, period=8).warnings
    assert "PIPELINE II=1 is not met" in warning and "'counts'" in warning


def test_many_accesses_to_one_memory_are_no_chain_of_multiplexers(tmp_path):
    lookups = "for (int k = 0; k < 32; k++) x = table[(x + k) % 1024]; table[x % 1024] = ~x;"
    body = f"{pipeline(33)} static uint32_t table[1024]; uint32_t x = in.read(); {lookups}"
    compiled = compile_body(tmp_path, f"for (;;) {{ {body} out.write(chain(x)); }}", CHAIN, period=12)
    [request] = [word for port, word in compiled.machines[0].words.items() if port.memory]
    depth = {}
    for node in cone([request]):
        below = max([depth[arg] for arg in node.args], default=0)
        depth[node] = below + (node.op == "mux" and node.width > 1)
    assert compiled.report["pipelines"] and 0 < depth[request] <= 8


@pytest.mark.parametrize(("places", "is_staged"), [(8, False), (40, True)])
def test_a_word_for_one_of_many_variables_gets_a_stage_to_reach_them(places, is_staged, ghdl, tmp_path):
    unrolled = f"for (int k = 0; k < {places}; k++) {{\n#pragma HLS UNROLL\n"
    body = f"""uint32_t kept[{places}], all = 0;
      for (int i = 0; i < {places}; i++) {{ {pipeline()}
        const uint32_t word = in.read() + 77;
        {unrolled} if (k == i) kept[k] = word; }}
      }}
      {unrolled} all ^= kept[k] >> k % 32; }}
      out.write(all);"""
    expected = 0
    for k, word in enumerate(WORDS[:places]):
        expected ^= (word + 77) % 2**32 >> k % 32
    _, report = run(ghdl, tmp_path, body, [expected], WORDS[:places])
    assert [(loop["interval"], loop["stages"] > 1) for loop in report["pipelines"]] == [(1, True)] * is_staged
