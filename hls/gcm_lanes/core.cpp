// GCM at a beat a cycle: see "GCM" in docs/line-rate.md.
//
// GHASH runs as STRIDE interleaved Horner chains in each lane. A block is multiplied by H to the number of blocks from
// it to the next of its chain or, if the frame's data end before that, to the end of the frame.
#include "common/line_core.h"
#include "common/unrolled_cipher.h"
#include "multiplier.h"

namespace {

// A product has this many beats to pass the stages and the FIFO that lead back to its chain.
constexpr int STRIDE = LANES == 1 ? 7 : 11;
constexpr int HIGHEST_POWER = STRIDE * LANES + 1;
constexpr int PLACE_BITS = HIGHEST_POWER < 16 ? 4 : HIGHEST_POWER < 32 ? 5 : 6;
static_assert(HIGHEST_POWER < 1 << PLACE_BITS, "the table of powers is too small");

using Place = ap_uint<PLACE_BITS>; // of a block in its frame; only differences matter, so it may wrap
using Counter = ap_uint<LENGTH_BITS - 3>;
using Length = ap_uint<LENGTH_BITS>;

struct CounterBlock {
  ap_uint<96> nonce;
  Counter counter; // of the first lane
  bool ends_key;
};

// Where the chains of a beat go on.
struct Targets {
  Place place[LANES];
  bool is_end; // they end instead, as do those of all later beats
};

// A beat that waits for its keystream, with what GHASH must know of it.
struct Placed {
  Beat beat;
  Place place[LANES];
  bool follows;
};

// Counts the beats that GHASH takes: AD, data, and the trailer, which stands for the block of lengths.
class Walk {
public:
  // Whether the beat goes on with the chains of an earlier one.
  bool follows(const Beat &beat) const { return beats == STRIDE && !beat.is_trailer(); }

  // A lane with no block shares the place of the last that has one.
  Place place(const Beat &beat, int lane) const {
#pragma HLS INLINE
    const Place last = blocks_in(beat) - 1;
    return blocks + (last < lane ? last : Place(lane));
  }

  void pass(const Beat &beat) {
#pragma HLS INLINE
    blocks += blocks_in(beat);
    if (beat.is_trailer())
      beats = 0;
    else if (beats != STRIDE)
      beats++;
  }

private:
  static ap_uint<3> blocks_in(const Beat &beat) {
#pragma HLS INLINE
    ap_uint<3> count = 1;
    for (int i = 1; i < LANES; i++) {
#pragma HLS UNROLL
      if (!beat.is_trailer() && (beat.is_full(i) || beat.is_short(i))) count = i + 1;
    }
    return count;
  }

  Place blocks = 0;
  ap_uint<4> beats = 0; // up to STRIDE
};

// Every beat but a header gets a keystream and, unless its frame is ending, a target, even if it has no use for them.
// So `authenticate` has little to decide before it reads.
void count_blocks(BeatStream &beats, hls::stream<CounterBlock> &counters, hls::stream<Targets> &targets,
                  hls::stream<Placed> &waiting) {
  counters.write({0, 0, false}); // H is the encryption of zero
  ap_uint<96> nonce = 0;
  Counter counter = 0;
  Walk walk;
  bool ends_key;
count_loop:
  do {
#pragma HLS PIPELINE II=1
    const Beat beat = read_beat(beats);
    ends_key = beat.ends_key;
    if (!ends_key && beat.kind == KIND_HEADER) {
      nonce = top_bits<96>(beat.data.lane[0]);
      counter = 2;
      continue;
    }
    counters.write({nonce, beat.is_trailer() ? Counter(1) : counter, ends_key});
    if (beat.kind == KIND_DATA) counter += LANES;

    Placed placed = {beat, {}, walk.follows(beat)};
    Targets ahead = {{}, beat.is_trailer() || ends_key};
    for (int i = 0; i < LANES; i++) {
#pragma HLS UNROLL
      placed.place[i] = walk.place(beat, i);
      ahead.place[i] = placed.place[i] + ahead.is_end;
    }
    waiting.write(placed);
    if (ahead.is_end || placed.follows) targets.write(ahead);
    walk.pass(beat);
  } while (!ends_key);
}

void run_cipher(KeyStream &keys, hls::stream<CounterBlock> &counters, hls::stream<Lanes> &keystream) {
  const UnrolledCipher cipher(keys.read());
  bool ends_key;
cipher_loop:
  do {
#pragma HLS PIPELINE II=1
    const CounterBlock first = counters.read();
    ends_key = first.ends_key;
    Lanes pads;
    for (int i = 0; i < LANES; i++) {
#pragma HLS UNROLL
      pads.lane[i] = cipher.encrypt(left_align<128>(first.nonce) | Counter(first.counter + i));
    }
    keystream.write(pads);
  } while (!ends_key);
}

void authenticate(hls::stream<Placed> &waiting, hls::stream<Lanes> &keystream, hls::stream<Targets> &targets,
                  ReadyStream &ready, ResultStream &results) {
  Element powers[LANES][1 << PLACE_BITS];
#pragma HLS ARRAY_PARTITION variable=powers dim=1 complete
#pragma HLS BIND_STORAGE variable=powers type=ram_1p impl=bram
  const Element h = keystream.read().lane[0];
  Element power = h;
power_loop:
  for (int exponent = 1; exponent <= HIGHEST_POWER; exponent++) {
#pragma HLS PIPELINE off
    for (int i = 0; i < LANES; i++) {
#pragma HLS UNROLL
      powers[i][exponent] = power;
    }
    power = multiply_slowly(h, power);
  }
  ready.write(1);

  hls::stream<Lanes, STRIDE + 1> chains;
  Targets ahead = {};
  bool is_ending = false, ends_key;
  Length ad_bytes = 0, data_bytes = 0;
  Element hash = 0;
hash_loop:
  do {
#pragma HLS PIPELINE II=1
    const Placed placed = waiting.read();
    Beat beat = placed.beat;
    ends_key = beat.ends_key;
    const bool is_ad = beat.kind == KIND_AD, is_tag = beat.is_trailer();
    if (!is_ending) ahead = targets.read();
    const Lanes pads = keystream.read();
    const Lanes carried = placed.follows ? chains.read() : Lanes{};

    const Block lengths = Block(ad_bytes) << (64 + 3) | Block(data_bytes) << 3;
    Lanes products;
    for (int i = 0; i < LANES; i++) {
#pragma HLS UNROLL
      const Block given = beat.data.lane[i];
      beat.data.lane[i] ^= block_if(!is_ad, pads.lane[i]);
      const Block ciphertext = DECRYPT ? given : Block(beat.data.lane[i] & beat.mask(i));
      const Block hashed = is_tag ? block_if(i == 0, lengths) : ciphertext;
      products.lane[i] = multiply(hashed ^ carried.lane[i], powers[i][Place(ahead.place[i] - placed.place[i])]);
    }
    if (!ahead.is_end) chains.write(products);

    const Element total = hash ^ block_if(ahead.is_end, products.sum());
    beat.data.lane[0] ^= block_if(is_tag, total);
    if (!is_ad && !ends_key) write_result(results, beat);

    hash = block_if(!is_tag, total);
    ad_bytes = is_tag ? Length(0) : is_ad ? Length(ad_bytes + beat.size) : ad_bytes;
    data_bytes = is_tag ? Length(0) : is_ad ? data_bytes : Length(data_bytes + beat.size);
    is_ending = ahead.is_end && !is_tag;
  } while (!ends_key);
}

} // namespace

void line_core(KeyStream &keys, BeatStream &beats, ReadyStream &ready, ResultStream &results) {
#pragma HLS INTERFACE ap_ctrl_none port=return
#pragma HLS DATAFLOW
  hls::stream<CounterBlock> counters;
  hls::stream<Targets, BESIDE_CIPHER> targets;
  hls::stream<Placed, BESIDE_CIPHER> waiting;
  // A beat waits until the one STRIDE after it has come, and meanwhile the cipher must not stop.
  hls::stream<Lanes, 2 * (STRIDE + 1)> keystream;

  count_blocks(beats, counters, targets, waiting);
  run_cipher(keys, counters, keystream);
  authenticate(waiting, keystream, targets, ready, results);
}
