// The permutation F of NORX32-4-1. The state is a little-endian number, so word i is bits 32 i + 31 to 32 i.
#pragma once

#include "common/bit_tools.h"

using State = ap_uint<512>;
using Word = ap_uint<32>;

constexpr int ROUNDS = 4;

inline Word h(Word x, Word y) { return x ^ y ^ ((x & y) << 1); }

// G on four words, one from each row of the state. It takes column i, or the diagonal that starts there.
inline void g(State &s, int i, int slant) {
  const int a_low = 32 * i, b_low = 32 * (4 + (i + slant) % 4);
  const int c_low = 32 * (8 + (i + 2 * slant) % 4), d_low = 32 * (12 + (i + 3 * slant) % 4);
  Word a = s >> a_low, b = s >> b_low, c = s >> c_low, d = s >> d_low;
  a = h(a, b);
  d = rotate_right(Word(d ^ a), 8);
  c = h(c, d);
  b = rotate_right(Word(b ^ c), 11);
  a = h(a, b);
  d = rotate_right(Word(d ^ a), 16);
  c = h(c, d);
  b = rotate_right(Word(b ^ c), 31);
  s.range(a_low + 31, a_low) = a;
  s.range(b_low + 31, b_low) = b;
  s.range(c_low + 31, c_low) = c;
  s.range(d_low + 31, d_low) = d;
}

inline void norx_round(State &s) {
columns_then_diagonals:
  for (int i = 0; i < 8; i++) {
#pragma HLS UNROLL
    g(s, i % 4, i / 4);
  }
}
