// DSAPrims: SHA-1's block function (FIPS 180-4). The image pads the message and keeps the state.
//
// It has a block expanded into a schedule, and then has that hashed. The library does both at once,
// so it is given the block that the schedule begins with.
#include "vm/plugins/crypto.h"
#include "vm/primitives/support.h"

enum { BLOCK_WORDS = 16, SCHEDULE_WORDS = 80, STATE_BYTES = 20 };

static uint32_t scheduled_word(const uint32_t *schedule, int i) {
  const uint32_t word = schedule[i - 3] ^ schedule[i - 8] ^ schedule[i - 14] ^ schedule[i - 16];
  return word << 1 | word >> 31;
}

// The first argument is read and the second written.
static PrimitiveError check_arguments(Vm *vm, const Oop *args, size_t size_in, size_t size_out) {
  if (!support_is_bits_of_size(args[1], size_in) || !support_is_bits_of_size(args[2], size_out)) {
    return ERROR_BAD_ARGUMENT;
  }
  return primitive_prepare_write(vm, args[2], -1) ? NO_ERROR : ERROR_NO_MODIFICATION;
}

PRIMITIVE(expand_block) {
  PrimitiveError error = check_arguments(vm, args, 4 * BLOCK_WORDS, 4 * SCHEDULE_WORDS);
  if (error != NO_ERROR) return primitive_fail(error);
  const uint32_t *block = (const uint32_t *)object_bytes(args[1]);
  uint32_t *schedule = (uint32_t *)object_bytes(args[2]);
  for (int i = 0; i < BLOCK_WORDS; i++) schedule[i] = __builtin_bswap32(block[i]);
  for (int i = BLOCK_WORDS; i < SCHEDULE_WORDS; i++) schedule[i] = scheduled_word(schedule, i);
  return args[0];
}

PRIMITIVE(hash_block) {
  PrimitiveError error = check_arguments(vm, args, 4 * SCHEDULE_WORDS, STATE_BYTES);
  if (error != NO_ERROR) return primitive_fail(error);
  if (!crypto_load()) return primitive_fail(ERROR_NOT_FOUND);
  const uint32_t *schedule = (const uint32_t *)object_bytes(args[1]);
  uint32_t difference = 0;
  for (int i = BLOCK_WORDS; i < SCHEDULE_WORDS; i++)
    difference |= schedule[i] ^ scheduled_word(schedule, i);
  if (difference != 0) return primitive_fail(ERROR_BAD_ARGUMENT);  // It is no block's schedule.
  uint32_t block[BLOCK_WORDS];
  for (int i = 0; i < BLOCK_WORDS; i++) block[i] = __builtin_bswap32(schedule[i]);
  SHA_CTX context;
  memcpy(&context, object_bytes(args[2]), STATE_BYTES);
  crypto.SHA1_Transform(&context, (const unsigned char *)block);
  memcpy(object_bytes(args[2]), &context, STATE_BYTES);
  return args[0];
}

PRIMITIVE(is_available) { return vm_boolean(vm, crypto_load()); }

NAMED_PRIMITIVES("DSAPrims", {"primitiveExpandBlock", expand_block, 2, 2},
                 {"primitiveHasSecureHashPrimitive", is_available, 0, 0},
                 {"primitiveHashBlock", hash_block, 2, 2})
