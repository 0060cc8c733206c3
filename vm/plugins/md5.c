// MD5Plugin: the block function of RFC 1321. The image pads the message and keeps the state.
#include "vm/plugins/crypto.h"
#include "vm/primitives/support.h"

enum { BLOCK_BYTES = 64, STATE_BYTES = 16 };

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
  if (!crypto_load()) return primitive_fail(ERROR_NOT_FOUND);
  Oop state = unshared_state(vm, args[0], args[2]);
  if (!outcome_is_object(state)) return state;
  if (!primitive_prepare_write(vm, state, -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  MD5_CTX context;
  memcpy(&context, object_bytes(state), STATE_BYTES);
  crypto.MD5_Transform(&context, object_bytes(args[1]));
  memcpy(object_bytes(state), &context, STATE_BYTES);
  return args[0];
}

PRIMITIVE(is_available) { return vm_boolean(vm, crypto_load()); }

NAMED_PRIMITIVES("MD5Plugin", {"primitivePluginAvailable", is_available, 0, 0},
                 {"primitiveProcessBufferWithState", process_block, 2, 2})
