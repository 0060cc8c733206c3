// The V3PlusClosures encoding, whose blocks lie inside their method.
#include "vm/bytecode/reader.h"

static Bytecode extended_push(Reader *reader) {
  const uint32_t operand = reader_byte(reader);
  const uint32_t kind = operand >> 6;
  const uint32_t index = operand & 63;
  if (kind < 2) return bytecode_indexed(kind == 0 ? OP_PUSH_FIELD : OP_PUSH_TEMP, index, 0);
  return bytecode_with_literal(reader, kind == 2 ? OP_PUSH_CONSTANT : OP_PUSH_GLOBAL, index, 0);
}

static Bytecode extended_store(Reader *reader) {
  const uint32_t operand = reader_byte(reader);
  const uint32_t kind = operand >> 6;
  const uint32_t index = operand & 63;
  if (kind < 2) return bytecode_indexed(kind == 0 ? OP_STORE_FIELD : OP_STORE_TEMP, index, 0);
  if (kind == 2) return bytecode_plain(OP_INVALID);
  return bytecode_with_literal(reader, OP_STORE_GLOBAL, index, 0);
}

static Bytecode extended_send(Reader *reader, Operation operation, uint32_t index_bits) {
  const uint32_t operand = reader_byte(reader);
  return bytecode_with_literal(reader, operation, operand & ((1U << index_bits) - 1),
                               operand >> index_bits);
}

static Bytecode double_extended(Reader *reader) {
  const uint32_t operand = reader_byte(reader);
  const uint32_t index = reader_byte(reader);
  switch (operand >> 5) {
    case 0:
      return bytecode_with_literal(reader, OP_SEND, index, operand & 31);
    case 1:
      return bytecode_with_literal(reader, OP_SEND_SUPER, index, operand & 31);
    case 2:
      return bytecode_long_field(false, index);
    case 3:
      return bytecode_with_literal(reader, OP_PUSH_CONSTANT, index, 0);
    case 4:
      return bytecode_with_literal(reader, OP_PUSH_GLOBAL, index, 0);
    case 5 ... 6:
      return bytecode_popping(bytecode_long_field(true, index), operand >> 5 == 6);
    default:
      return bytecode_with_literal(reader, OP_STORE_GLOBAL, index, 0);
  }
}

static Bytecode three_bytes(Reader *reader, uint32_t code) {
  const uint32_t first = reader_byte(reader);
  const uint32_t second = reader_byte(reader);
  if (code == 139) return bytecode_indexed(OP_CALL_PRIMITIVE, first + 256 * second, 0);
  if (code == 140) return bytecode_indexed(OP_PUSH_REMOTE, second, first);
  return bytecode_popping(bytecode_indexed(OP_STORE_REMOTE, second, first), code == 142);
}

static Bytecode closure(Reader *reader) {
  const uint32_t counts = reader_byte(reader);
  const uint32_t high = reader_byte(reader);
  const uint32_t low = reader_byte(reader);
  Bytecode bytecode = bytecode_indexed(OP_PUSH_V3_CLOSURE, reader->offset + 1, counts >> 4);
  bytecode.instruction.block_arguments = counts & 15;
  bytecode.distance = high * 256 + low;
  return bytecode;
}

Bytecode reader_next_v3(Reader *reader) {
  const uint32_t code = reader_byte(reader);
  switch (code) {
    case 0 ... 15:
      return bytecode_indexed(OP_PUSH_FIELD, code, 0);
    case 16 ... 31:
      return bytecode_indexed(OP_PUSH_TEMP, code - 16, 0);
    case 32 ... 63:
      return bytecode_with_literal(reader, OP_PUSH_CONSTANT, code - 32, 0);
    case 64 ... 95:
      return bytecode_with_literal(reader, OP_PUSH_GLOBAL, code - 64, 0);
    case 96 ... 103:
      return bytecode_popping(bytecode_indexed(OP_STORE_FIELD, code & 7, 0), true);
    case 104 ... 111:
      return bytecode_popping(bytecode_indexed(OP_STORE_TEMP, code & 7, 0), true);
    case 112 ... 115:
      return bytecode_pseudo_variable(reader, code - 112);
    case 116 ... 119:
      return bytecode_constant(small_integer_from((int64_t)code - 117));
    case 120 ... 123:
      return bytecode_returning(bytecode_pseudo_variable(reader, code - 120), RETURN_METHOD);
    case 124 ... 125:
      return bytecode_returning(bytecode_plain(OP_NOP), code == 124 ? RETURN_METHOD : RETURN_BLOCK);
    case 128:
      return extended_push(reader);
    case 129 ... 130:
      return bytecode_popping(extended_store(reader), code == 130);
    case 131:
      return extended_send(reader, OP_SEND, 5);
    case 132:
      return double_extended(reader);
    case 133:
      return extended_send(reader, OP_SEND_SUPER, 5);
    case 134:
      return extended_send(reader, OP_SEND, 6);
    case 135:
      return bytecode_plain(OP_POP);
    case 136:
      return bytecode_plain(OP_DUPLICATE);
    case 137:
      return bytecode_plain(OP_PUSH_CONTEXT);
    case 138:
      return bytecode_new_array(reader_byte(reader));
    case 139 ... 142:
      return three_bytes(reader, code);
    case 143:
      return closure(reader);
    case 144 ... 159:
      return bytecode_jump(code < 152 ? OP_JUMP : OP_JUMP_IF_FALSE, (code & 7) + 1);
    case 160 ... 167:
      return bytecode_jump(OP_JUMP, ((int64_t)code - 164) * 256 + reader_byte(reader));
    case 168 ... 175:
      return bytecode_jump(code < 172 ? OP_JUMP_IF_TRUE : OP_JUMP_IF_FALSE,
                           (code & 3) * 256 + reader_byte(reader));
    case 176 ... 207:
      return bytecode_special_send(reader, code - 176);
    case 208 ... 255:
      return bytecode_with_literal(reader, OP_SEND, code & 15, (code - 208) / 16);
    default:
      return bytecode_plain(OP_INVALID);
  }
}
