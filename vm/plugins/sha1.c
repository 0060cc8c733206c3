// DSAPrims: the two halves of SHA-1's block function (FIPS 180-4). The image pads the message and
// keeps the state.
#include "vm/primitives/support.h"

enum { BLOCK_WORDS = 16, SCHEDULE_WORDS = 80, STATE_WORDS = 5 };

static uint32_t rotate_left(uint32_t word, int count) {
  return word << count | word >> (32 - count);
}

// The first argument is read and the second written.
static PrimitiveError check_arguments(Vm *vm, const Oop *args, size_t words_in, size_t words_out) {
  if (!support_is_bits_of_size(args[1], 4 * words_in) ||
      !support_is_bits_of_size(args[2], 4 * words_out)) {
    return ERROR_BAD_ARGUMENT;
  }
  return primitive_prepare_write(vm, args[2], -1) ? NO_ERROR : ERROR_NO_MODIFICATION;
}

PRIMITIVE(expand_block) {
  PrimitiveError error = check_arguments(vm, args, BLOCK_WORDS, SCHEDULE_WORDS);
  if (error != NO_ERROR) return primitive_fail(error);
  const uint32_t *block = (const uint32_t *)object_bytes(args[1]);
  uint32_t *w = (uint32_t *)object_bytes(args[2]);
  for (int i = 0; i < BLOCK_WORDS; i++) w[i] = __builtin_bswap32(block[i]);
  for (int i = BLOCK_WORDS; i < SCHEDULE_WORDS; i++) {
    w[i] = rotate_left(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 1);
  }
  return args[0];
}

static uint32_t mix(int step, uint32_t b, uint32_t c, uint32_t d) {
  switch (step / 20) {
    case 0:
      return ((b & c) | (~b & d)) + 0x5A827999U;
    case 1:
      return (b ^ c ^ d) + 0x6ED9EBA1U;
    case 2:
      return ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDCU;
    default:
      return (b ^ c ^ d) + 0xCA62C1D6U;
  }
}

PRIMITIVE(hash_block) {
  PrimitiveError error = check_arguments(vm, args, SCHEDULE_WORDS, STATE_WORDS);
  if (error != NO_ERROR) return primitive_fail(error);
  const uint32_t *schedule = (const uint32_t *)object_bytes(args[1]);
  uint32_t *state = (uint32_t *)object_bytes(args[2]);
  uint32_t v[STATE_WORDS];
  memcpy(v, state, sizeof v);
  for (int i = 0; i < SCHEDULE_WORDS; i++) {
    uint32_t sum = rotate_left(v[0], 5) + mix(i, v[1], v[2], v[3]) + v[4] + schedule[i];
    v[4] = v[3];
    v[3] = v[2];
    v[2] = rotate_left(v[1], 30);
    v[1] = v[0];
    v[0] = sum;
  }
  for (int i = 0; i < STATE_WORDS; i++) state[i] += v[i];
  return args[0];
}

PRIMITIVE(is_available) { return vm_boolean(vm, true); }

NAMED_PRIMITIVES("DSAPrims", {"primitiveExpandBlock", expand_block, 2, 2},
                 {"primitiveHasSecureHashPrimitive", is_available, 0, 0},
                 {"primitiveHashBlock", hash_block, 2, 2})
