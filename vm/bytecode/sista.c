// The Sista V1 encoding, with full blocks.
#include "vm/bytecode/reader.h"

enum { EXTEND_A = 224, EXTEND_B = 225, DIRECTED_SUPER_FLAG = 64, MAX_PREFIXES = 6 };

static Bytecode one_byte(Reader *reader, uint32_t code, int64_t b) {
  switch (code) {
    case 0 ... 15:
      return bytecode_indexed(OP_PUSH_FIELD, code, 0);
    case 16 ... 31:
      return bytecode_with_literal(reader, OP_PUSH_GLOBAL, code - 16, 0);
    case 32 ... 63:
      return bytecode_with_literal(reader, OP_PUSH_CONSTANT, code - 32, 0);
    case 64 ... 75:
      return bytecode_indexed(OP_PUSH_TEMP, code - 64, 0);
    case 76 ... 79:
      return bytecode_pseudo_variable(reader, code - 76);
    case 80 ... 81:
      return bytecode_constant(small_integer_from(code - 80));
    case 82:
      if (b == 0) return bytecode_plain(OP_PUSH_CONTEXT);
      return bytecode_plain(b == 1 ? OP_PUSH_PROCESS : OP_INVALID);
    case 83:
      return bytecode_plain(OP_DUPLICATE);
    case 88 ... 91:
      return bytecode_returning(bytecode_pseudo_variable(reader, code - 88), RETURN_METHOD);
    case 92:
      return bytecode_returning(bytecode_plain(OP_NOP), RETURN_METHOD);
    case 93:
      return bytecode_returning(bytecode_constant(reader->request->nil_object), RETURN_BLOCK);
    case 94:
      return bytecode_returning(bytecode_plain(OP_NOP), RETURN_BLOCK);
    case 95:
      return bytecode_plain(OP_NOP);
    case 96 ... 127:
      return bytecode_special_send(reader, code - 96);
    case 128 ... 175:
      return bytecode_with_literal(reader, OP_SEND, code & 15, (code - 128) / 16);
    case 176 ... 199:
      return bytecode_jump(OP_JUMP + (code - 176) / 8, (code & 7) + 1);
    case 200 ... 207:
      return bytecode_popping(bytecode_indexed(OP_STORE_FIELD, code & 7, 0), true);
    case 208 ... 215:
      return bytecode_popping(bytecode_indexed(OP_STORE_TEMP, code & 7, 0), true);
    case 216:
      return bytecode_plain(OP_POP);
    default:
      return bytecode_plain(OP_INVALID);
  }
}

static Bytecode long_send(Reader *reader, Operation operation, uint32_t operand, uint64_t a,
                          int64_t b) {
  if (operation == OP_SEND_SUPER && b >= DIRECTED_SUPER_FLAG) {
    operation = OP_SEND_DIRECTED_SUPER;
    b -= DIRECTED_SUPER_FLAG;
  }
  return bytecode_with_literal(reader, operation, (operand >> 3) + 32 * a,
                               (operand & 7) + 8 * (uint64_t)b);
}

static Bytecode two_bytes(Reader *reader, uint32_t code, uint64_t a, int64_t b) {
  const uint32_t operand = reader_byte(reader);
  const uint64_t index = operand + 256 * a;
  const int64_t number = operand + 256 * b;
  const bool pops = code <= 242;
  switch (code) {
    case 226:
      return bytecode_long_field(false, index);
    case 227:
      return bytecode_with_literal(reader, OP_PUSH_GLOBAL, index, 0);
    case 228:
      return bytecode_with_literal(reader, OP_PUSH_CONSTANT, index, 0);
    case 229:
      return bytecode_indexed(OP_PUSH_TEMP, operand, 0);
    case 231:
      return bytecode_new_array(operand);
    case 232:
      return bytecode_constant(small_integer_from(number));
    case 233:
      return bytecode_constant(character_from((uint32_t)number & CHARACTER_MAX));
    case 234:
      return long_send(reader, OP_SEND, operand, a, b);
    case 235:
      return long_send(reader, OP_SEND_SUPER, operand, a, b);
    case 237 ... 239:
      return bytecode_jump(OP_JUMP + (code - 237), number);
    case 240:
    case 243:
      return bytecode_popping(bytecode_long_field(true, index), pops);
    case 241:
    case 244:
      return bytecode_popping(bytecode_with_literal(reader, OP_STORE_GLOBAL, index, 0), pops);
    case 242:
    case 245:
      return bytecode_popping(bytecode_indexed(OP_STORE_TEMP, operand, 0), pops);
    default:
      return bytecode_plain(OP_INVALID);
  }
}

static Bytecode three_bytes(Reader *reader, uint32_t code, uint64_t a) {
  const uint32_t first = reader_byte(reader);
  const uint32_t second = reader_byte(reader);
  switch (code) {
    case 248:
      return bytecode_indexed(OP_CALL_PRIMITIVE, first + 256 * second, 0);
    case 249: {
      Bytecode closure =
          bytecode_with_literal(reader, OP_PUSH_CLOSURE, first + 256 * a, second & 63);
      closure.instruction.index = second >> 6;
      return closure;
    }
    case 251:
      return bytecode_indexed(OP_PUSH_REMOTE, second, first);
    case 252 ... 253:
      return bytecode_popping(bytecode_indexed(OP_STORE_REMOTE, second, first), code == 253);
    default:
      return bytecode_plain(OP_INVALID);
  }
}

Bytecode reader_next_sista(Reader *reader) {
  uint64_t a = 0;
  int64_t b = 0;
  bool has_b = false;
  uint32_t code = reader_byte(reader);
  for (int prefixes = 0; code == EXTEND_A || code == EXTEND_B; prefixes++) {
    if (prefixes == MAX_PREFIXES) return bytecode_plain(OP_INVALID);
    const uint32_t operand = reader_byte(reader);
    if (code == EXTEND_A) {
      a = a * 256 + operand;
    } else {
      b = has_b ? b * 256 + operand : (int8_t)operand;
      has_b = true;
    }
    code = reader_byte(reader);
  }
  if (code < EXTEND_A) return one_byte(reader, code, b);
  return code < 248 ? two_bytes(reader, code, a, b) : three_bytes(reader, code, a);
}
