// The block cipher of a line-rate core, which the parameter `serpent` chooses. Its round keys are made once, and
// each call of `encrypt` or `decrypt` builds all the rounds.
#pragma once

#include <stdint.h>

#include "aes.h"
#include "cipher_config.h"
#include "serpent.h"

class UnrolledAes {
public:
  explicit UnrolledAes(AesBlock key) {
#pragma HLS INLINE
  aes_key_loop:
    for (AesRoundIndex round = 0; round <= ROUNDS; round++) {
#pragma HLS PIPELINE off
      // Passed from round to round, a key needs no wire across the whole pipeline.
      for (int i = 0; i < ROUNDS; i++) {
#pragma HLS UNROLL
        keys[i] = keys[i + 1];
      }
      keys[ROUNDS] = key;
      key = next_round_keys(key, round);
    }
  }

  AesBlock encrypt(AesBlock block) const {
#pragma HLS INLINE
    AesBlock state = block ^ keys[0];
    for (int round = 1; round < ROUNDS; round++) {
#pragma HLS UNROLL
      state = mix(move_rows(sub_bytes(state), 1)) ^ keys[round];
    }
    return move_rows(sub_bytes(state), 1) ^ keys[ROUNDS];
  }

  AesBlock decrypt(AesBlock block) const {
#pragma HLS INLINE
    AesBlock state = block ^ keys[ROUNDS];
    for (int round = ROUNDS - 1; round >= 0; round--) {
#pragma HLS UNROLL
      state = sub_bytes(move_rows(state, 3), true) ^ keys[round];
      if (round > 0) state = mix(state ^ quadrupled(state ^ move_up(state, 2)));
    }
    return state;
  }

private:
  // The linear steps of aes.h, with masks in place of its loops over bytes. The logic is the same, but fifty rounds
  // of those loops are more operations than the built-in compiler will unroll.
  static AesBlock in_each_column(uint64_t word) {
#pragma HLS INLINE
    const AesBlock half = word << 32 | word;
    return half << 64 | half;
  }

  // Each row moves left by `step` times its number.
  static AesBlock move_rows(AesBlock state, int step) {
#pragma HLS INLINE
    AesBlock moved = state & in_each_column(0xff000000);
    for (int row = 1; row < 4; row++) {
#pragma HLS UNROLL
      moved |= rotate_left(state, 32 * (step * row % 4)) & in_each_column(0xff000000 >> 8 * row);
    }
    return moved;
  }

  static AesBlock move_up(AesBlock state, int rows) {
#pragma HLS INLINE
    const AesBlock wrapped = in_each_column((1u << 8 * rows) - 1);
    return (state << 8 * rows & ~wrapped) | (state >> (32 - 8 * rows) & wrapped);
  }

  static AesBlock doubled(AesBlock bytes) {
#pragma HLS INLINE
    const AesBlock lowest = in_each_column(0x01010101), carries = bytes >> 7 & lowest;
    return (bytes << 1 & ~lowest) ^ (carries << 4 | carries << 3 | carries << 1 | carries);
  }

  // Doubling twice gives the same, but by a longer path.
  static AesBlock quadrupled(AesBlock bytes) {
#pragma HLS INLINE
    const AesBlock lowest = in_each_column(0x03030303), carries = bytes >> 6 & lowest;
    return ((bytes << 2 & ~lowest) | carries) ^ carries << 1 ^ (carries << 3 ^ carries << 4);
  }

  static AesBlock mix(AesBlock state) {
#pragma HLS INLINE
    const AesBlock below = move_up(state, 1), pairs = state ^ below;
    return doubled(pairs) ^ (below ^ move_up(pairs, 2));
  }

  static constexpr int ROUNDS = aes_rounds(128);
  AesBlock keys[ROUNDS + 1];
};

template <bool IS_SERPENT> struct CipherChoice { using type = UnrolledAes; };
template <> struct CipherChoice<true> { using type = serpent::Unrolled; };
using UnrolledCipher = CipherChoice<SERPENT != 0>::type;

// A queue that runs beside the cipher holds a word for each of its stages, and for those of the tasks around it.
constexpr int BESIDE_CIPHER = 64;
