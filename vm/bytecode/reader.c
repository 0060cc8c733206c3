#include "vm/bytecode/reader.h"

enum { MAX_SEND_ARGUMENTS = 31, MAX_FIELD_INDEX = 0xFFFF };

Bytecode bytecode_pseudo_variable(const Reader *reader, uint32_t which) {
  const Oop nil = reader->request->nil_object;
  const Oop values[] = {0, nil + 2 * OBJECT_MINIMUM_BYTES, nil + OBJECT_MINIMUM_BYTES, nil};
  return which == 0 ? bytecode_plain(OP_PUSH_SELF) : bytecode_constant(values[which]);
}

Bytecode bytecode_with_literal(const Reader *reader, Operation operation, uint64_t literal_index,
                               uint64_t count) {
  const Oop method = reader->request->method;
  if (literal_index >= method_literal_count(method) ||
      (operation_is_send(operation) && count > MAX_SEND_ARGUMENTS)) {
    return bytecode_plain(OP_INVALID);
  }
  Bytecode bytecode = bytecode_indexed(operation, 0, (uint32_t)count);
  bytecode.instruction.literal = method_literal(method, literal_index);
  return bytecode;
}

Bytecode bytecode_long_field(bool is_store, uint64_t index) {
  if (index > MAX_FIELD_INDEX) return bytecode_plain(OP_INVALID);
  if (index < CONTEXT_FIXED_SLOTS) {
    return bytecode_indexed(is_store ? OP_STORE_CONTEXT_FIELD : OP_PUSH_CONTEXT_FIELD,
                            (uint32_t)index, 0);
  }
  return bytecode_indexed(is_store ? OP_STORE_FIELD : OP_PUSH_FIELD, (uint32_t)index, 0);
}

Bytecode bytecode_special_send(const Reader *reader, uint32_t which) {
  static const uint8_t argument_counts[SELECTOR_COUNT] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
                                                          1, 1, 1, 1, 1, 1, 2, 0, 0, 1, 0,
                                                          1, 0, 1, 0, 1, 1, 0, 1, 0, 0};
  if (which == SELECTOR_IDENTICAL) return bytecode_plain(OP_IDENTICAL);
  if (which == SELECTOR_CLASS) return bytecode_plain(OP_CLASS);
  // V3 images may have another selector in this place.
  if (which == SELECTOR_NOT_IDENTICAL &&
      method_header_is_sista(method_header(reader->request->method))) {
    return bytecode_plain(OP_NOT_IDENTICAL);
  }
  const Oop table = reader->request->special_selectors;
  if (!oop_is_array(table) || object_slot_count(table) <= 2 * which) {
    return bytecode_plain(OP_INVALID);
  }
  Bytecode bytecode = bytecode_indexed(OP_SEND_SPECIAL, which, argument_counts[which]);
  bytecode.instruction.literal = object_slot_followed(table, 2 * which);
  return bytecode;
}

Bytecode bytecode_new_array(uint32_t operand) {
  return bytecode_indexed(operand >= 128 ? OP_POP_INTO_ARRAY : OP_PUSH_NEW_ARRAY, 0, operand & 127);
}
