// Serpent with a key of 128 bits and all its rounds side by side. A block is four little-endian words.
#pragma once

#include <ap_int.h>
#include <stdint.h>

#include "bit_tools.h"

namespace serpent {

constexpr int ROUNDS = 32;

struct Sboxes {
  unsigned char image[8][16];
};

constexpr Sboxes sboxes(bool inverse) {
  constexpr uint64_t DIGITS[8] = {0x38F1A65BED42709C, 0xFC27905A1BE86D34, 0x86793CAFD1E40B52, 0x0FB8C963D124A75E,
                                  0x1F83C0B6254A9E7D, 0xF52B4A9C03E8D671, 0x72C5846BE91FD3A0, 0x1DF0E82B74CA9356};
  Sboxes boxes = {};
  for (int box = 0; box < 8; box++) {
    for (int x = 0; x < 16; x++) {
      const int y = DIGITS[box] >> (60 - 4 * x) & 15;
      boxes.image[box][inverse ? y : x] = inverse ? x : y;
    }
  }
  return boxes;
}

constexpr Sboxes FORWARD = sboxes(false), INVERSE = sboxes(true);

struct State {
  uint32_t a, b, c, d;

  State operator^(const State &other) const { return {a ^ other.a, b ^ other.b, c ^ other.c, d ^ other.d}; }
  State shifted(int right) const { return {a >> right, b >> right, c >> right, d >> right}; }
};

inline State state_of(ap_uint<128> block) {
#pragma HLS INLINE
  const ap_uint<128> words = reverse_bytes(block);
  return {words.to_uint(), (words >> 32).to_uint(), (words >> 64).to_uint(), (words >> 96).to_uint()};
}

inline ap_uint<128> block_of(State s) {
#pragma HLS INLINE
  using Wide = ap_uint<128>;
  return reverse_bytes<128>(Wide(s.d) << 96 | Wide(s.c) << 64 | Wide(s.b) << 32 | Wide(s.a));
}

inline uint32_t rotated(uint32_t word, int left) {
#pragma HLS INLINE
  return word << left | word >> (32 - left);
}

// An S-box takes one bit of every word. Only the lowest BITS of them are substituted.
template <int BITS = 32> State substitute(State s, const unsigned char (&box)[16]) {
#pragma HLS INLINE
  State out = {0, 0, 0, 0};
  for (int i = 0; i < BITS; i++) {
#pragma HLS UNROLL
    const uint32_t y = box[(s.a >> i & 1) | (s.b >> i & 1) << 1 | (s.c >> i & 1) << 2 | (s.d >> i & 1) << 3];
    out.a |= (y & 1) << i;
    out.b |= (y >> 1 & 1) << i;
    out.c |= (y >> 2 & 1) << i;
    out.d |= (y >> 3 & 1) << i;
  }
  return out;
}

inline State mix(State s) {
#pragma HLS INLINE
  const uint32_t a = rotated(s.a, 13), c = rotated(s.c, 3);
  const uint32_t b = rotated(s.b ^ a ^ c, 1), d = rotated(s.d ^ c ^ a << 3, 7);
  return {rotated(a ^ b ^ d, 5), b, rotated(c ^ d ^ b << 7, 22), d};
}

inline State unmix(State s) {
#pragma HLS INLINE
  const uint32_t a = rotated(s.a, 32 - 5) ^ s.b ^ s.d, c = rotated(s.c, 32 - 22) ^ s.d ^ s.b << 7;
  return {rotated(a, 32 - 13), rotated(s.b, 32 - 1) ^ a ^ c, rotated(c, 32 - 3), rotated(s.d, 32 - 7) ^ c ^ a << 3};
}

class Unrolled {
public:
  // A step makes one word of the prekey, and a quarter of the round key before that word's.
  explicit Unrolled(ap_uint<128> key) {
#pragma HLS INLINE
    constexpr uint32_t GOLDEN_RATIO = 0x9E3779B9;
    State older = state_of(key), newer = {1, 0, 0, 0}, prekey = {};
  serpent_key_loop:
    for (uint32_t step = 0; step < 4 * (ROUNDS + 2); step++) {
#pragma HLS PIPELINE II=1
      // Eight fixed S-boxes would tie rounds together that lie far apart, which hinders routing.
      const State quarter = substitute<8>(prekey.shifted(step % 4 * 8), FORWARD.image[(4 - step / 4) % 8]);
      const uint32_t bytes = quarter.a | quarter.b << 8 | quarter.c << 16 | quarter.d << 24;
      for (uint32_t i = 0; i < 4 * (ROUNDS + 1); i++) {
#pragma HLS UNROLL
        if (i + 4 == step) quarters[i] = bytes;
      }

      const uint32_t word = rotated(older.a ^ older.d ^ newer.b ^ newer.d ^ GOLDEN_RATIO ^ step, 11);
      older = {older.b, older.c, older.d, newer.a};
      newer = {newer.b, newer.c, newer.d, word};
      if (step % 4 == 3) prekey = newer;
    }
  }

  ap_uint<128> encrypt(ap_uint<128> block) const {
#pragma HLS INLINE
    State state = state_of(block);
    for (int round = 0; round < ROUNDS; round++) {
#pragma HLS UNROLL
      state = substitute(state ^ round_key(round), FORWARD.image[round % 8]);
      if (round < ROUNDS - 1) state = mix(state);
    }
    return block_of(state ^ round_key(ROUNDS));
  }

  ap_uint<128> decrypt(ap_uint<128> block) const {
#pragma HLS INLINE
    State state = state_of(block) ^ round_key(ROUNDS);
    for (int round = ROUNDS - 1; round >= 0; round--) {
#pragma HLS UNROLL
      if (round < ROUNDS - 1) state = unmix(state);
      state = substitute(state, INVERSE.image[round % 8]) ^ round_key(round);
    }
    return block_of(state);
  }

private:
  State round_key(int round) const {
#pragma HLS INLINE
    State key = {0, 0, 0, 0};
    for (int i = 0; i < 4; i++) {
#pragma HLS UNROLL
      const uint32_t bytes = quarters[4 * round + i];
      key.a |= (bytes & 0xff) << 8 * i;
      key.b |= (bytes >> 8 & 0xff) << 8 * i;
      key.c |= (bytes >> 16 & 0xff) << 8 * i;
      key.d |= (bytes >> 24) << 8 * i;
    }
    return key;
  }

  uint32_t quarters[4 * (ROUNDS + 1)]; // each has a byte of every word of a round key
};

} // namespace serpent
