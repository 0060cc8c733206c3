// MD5Plugin: the block function of RFC 1321. The image pads the message and keeps the state.
#include <math.h>

#include "vm/primitives/support.h"

enum { BLOCK_BYTES = 64, STATE_BYTES = 16, STEPS = 64 };

static const uint32_t *sine_table(void) {
  static uint32_t table[STEPS];
  if (table[0] == 0) {
    for (int i = 0; i < STEPS; i++) table[i] = (uint32_t)ldexp(fabs(sin(i + 1)), 32);
  }
  return table;
}

static void digest_block(uint32_t state[4], const uint32_t block[16]) {
  static const uint8_t rotations[4][4] = {
      {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  const uint32_t *sines = sine_table();
  uint32_t a = state[0];
  uint32_t b = state[1];
  uint32_t c = state[2];
  uint32_t d = state[3];
  for (int i = 0; i < STEPS; i++) {
    uint32_t sum = a + sines[i];
    switch (i / 16) {
      case 0:
        sum += ((b & c) | (~b & d)) + block[i];
        break;
      case 1:
        sum += ((d & b) | (~d & c)) + block[(5 * i + 1) % 16];
        break;
      case 2:
        sum += (b ^ c ^ d) + block[(3 * i + 5) % 16];
        break;
      default:
        sum += (c ^ (b | ~d)) + block[7 * i % 16];
    }
    int rotation = rotations[i / 16][i % 4];
    a = d;
    d = c;
    c = b;
    b += sum << rotation | sum >> (32 - rotation);
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
}

// Pharo starts every digest from one literal, which it keeps in the receiver's first slot. Updating
// that in place would spoil all later digests, so the receiver is given a state of its own.
static Oop unshared_state(Vm *vm, Oop receiver, Oop state) {
  static const uint32_t initial[] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
  if (memcmp(object_bytes(state), initial, sizeof initial) != 0 || !oop_has_pointers(receiver) ||
      oop_is_context(receiver) || object_slot_count(receiver) == 0 ||
      object_slot_followed(receiver, 0) != state) {
    return state;
  }
  Oop copy = heap_clone(&vm->heap, state);
  if (copy == 0) return primitive_fail(ERROR_NO_OBJECT_MEMORY);
  if (!primitive_prepare_write(vm, receiver, 0)) return primitive_fail(ERROR_NO_MODIFICATION);
  heap_store(&vm->heap, receiver, 0, copy);
  return copy;
}

PRIMITIVE(process_block) {
  if (!support_is_bits_of_size(args[1], BLOCK_BYTES) ||
      !support_is_bits_of_size(args[2], STATE_BYTES)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  Oop state = unshared_state(vm, args[0], args[2]);
  if (!outcome_is_object(state)) return state;
  if (!primitive_prepare_write(vm, state, -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  digest_block((uint32_t *)object_bytes(state), (const uint32_t *)object_bytes(args[1]));
  return args[0];
}

PRIMITIVE(is_available) { return vm_boolean(vm, true); }

NAMED_PRIMITIVES("MD5Plugin", {"primitivePluginAvailable", is_available, 0, 0},
                 {"primitiveProcessBufferWithState", process_block, 2, 2})
