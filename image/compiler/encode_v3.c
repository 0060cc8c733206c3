// The V3PlusClosures bytecode set of Pharo 8 and earlier.
#include "image/compiler/assembler.h"

// The kinds of variable in the operand of bytecodes 128-130.
enum { FIELD = 0, TEMP = 64, LITERAL = 128, SHARED = 192 };

// The operations of bytecode 132.
enum {
  LONG_SEND,
  LONG_SEND_SUPER,
  LONG_PUSH_FIELD,
  LONG_PUSH_LITERAL,
  LONG_PUSH_SHARED,
  LONG_STORE_FIELD,
  LONG_POP_FIELD,
  LONG_STORE_SHARED,
};

static AsmEncoding one(int opcode) { return ASM_BYTES((uint8_t)opcode); }

static AsmEncoding two(int opcode, int operand) {
  return ASM_BYTES((uint8_t)opcode, (uint8_t)operand);
}

static AsmEncoding long_form(int operation, int arguments, int index) {
  if (index > UINT8_MAX) return ASM_OUT_OF_RANGE;
  return ASM_BYTES(132, (uint8_t)(operation << 5 | arguments), (uint8_t)index);
}

static AsmEncoding variable(int opcode, int kind, int long_operation, int index, bool is_long) {
  return index < 64 && !is_long ? two(opcode, kind + index) : long_form(long_operation, 0, index);
}

static AsmEncoding pop_shared(int index) {
  if (index < 64) return two(130, SHARED + index);
  AsmEncoding encoding = long_form(LONG_STORE_SHARED, 0, index);
  if (encoding.size > 0) encoding.bytes[encoding.size++] = 135;
  return encoding;
}

static AsmEncoding plain_send(int literal, int arguments) {
  if (literal < 16 && arguments < 3) return one(208 + 16 * arguments + literal);
  if (literal < 32 && arguments < 8) return two(131, arguments << 5 | literal);
  if (literal < 64 && arguments < 4) return two(134, arguments << 6 | literal);
  return long_form(LONG_SEND, arguments, literal);
}

// `short_opcode` is 0 where there is no one-byte form.
static AsmEncoding jump(int short_opcode, int long_opcode, int distance) {
  if (short_opcode != 0 && distance >= 1 && distance <= 8) return one(short_opcode + distance - 1);
  if (distance < -1024 || distance > 1023) return ASM_OUT_OF_RANGE;
  return two(long_opcode + (distance >> 8), distance);
}

static AsmEncoding closure(int arguments, int copied, int size) {
  if (copied > 15 || size > UINT16_MAX) return ASM_OUT_OF_RANGE;
  return ASM_BYTES(143, (uint8_t)(copied << 4 | arguments), (uint8_t)(size >> 8), (uint8_t)size);
}

AsmEncoding assembler_encode_v3(const AsmInstruction *instruction, int distance) {
  int a = instruction->a;
  int b = instruction->b;
  switch (instruction->operation) {
    case ASM_PUSH_FIELD:
      return a < 16 && !b ? one(a) : variable(128, FIELD, LONG_PUSH_FIELD, a, b);
    case ASM_STORE_FIELD:
      return variable(129, FIELD, LONG_STORE_FIELD, a, b);
    case ASM_POP_FIELD:
      return a < 8 && !b ? one(96 + a) : variable(130, FIELD, LONG_POP_FIELD, a, b);
    case ASM_PUSH_TEMP:
      return a < 16 ? one(16 + a) : two(128, TEMP + a);
    case ASM_STORE_TEMP:
    case ASM_STORE_ERROR_CODE:
      return two(129, TEMP + a);
    case ASM_POP_TEMP:
      return a < 8 ? one(104 + a) : two(130, TEMP + a);
    case ASM_PUSH_SHARED:
      return a < 32 ? one(64 + a) : variable(128, SHARED, LONG_PUSH_SHARED, a, false);
    case ASM_STORE_SHARED:
      return variable(129, SHARED, LONG_STORE_SHARED, a, false);
    case ASM_POP_SHARED:
      return pop_shared(a);
    case ASM_PUSH_REMOTE:
    case ASM_STORE_REMOTE:
    case ASM_POP_REMOTE:
      return ASM_BYTES((uint8_t)(140 + instruction->operation - ASM_PUSH_REMOTE), (uint8_t)a,
                       (uint8_t)b);
    case ASM_PUSH_LITERAL:
      return a < 32 ? one(32 + a) : variable(128, LITERAL, LONG_PUSH_LITERAL, a, false);
    case ASM_PUSH_CONSTANT:
      return one(112 + a);
    case ASM_PUSH_INTEGER:
      return one(117 + a);
    case ASM_PUSH_CONTEXT:
      return one(137);
    case ASM_NEW_ARRAY:
      return two(138, b << 7 | a);
    case ASM_DUPLICATE:
      return one(136);
    case ASM_POP:
      return one(135);
    case ASM_RETURN_CONSTANT:
      return one(120 + a);
    case ASM_RETURN_TOP:
      return one(124);
    case ASM_BLOCK_RETURN:
      return one(125);
    case ASM_SEND_SPECIAL:
      return one(176 + a);
    case ASM_SEND:
      return plain_send(a, b);
    case ASM_SEND_SUPER:
      return a < 32 && b < 8 ? two(133, b << 5 | a) : long_form(LONG_SEND_SUPER, b, a);
    case ASM_JUMP:
      return jump(144, 164, distance);
    case ASM_JUMP_IF_TRUE:
      return jump(0, 168, distance);
    case ASM_JUMP_IF_FALSE:
      return jump(152, 172, distance);
    case ASM_CLOSURE:
      return closure(a, b, distance);
    case ASM_PRIMITIVE:
      return ASM_BYTES(139, (uint8_t)a, (uint8_t)(a >> 8));
    case ASM_LABEL:
    case ASM_PUSH_PROCESS:
    case ASM_SEND_DIRECTED:
      break;
  }
  return ASM_OUT_OF_RANGE;
}
