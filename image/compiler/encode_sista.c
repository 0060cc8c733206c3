// The Sista V1 bytecode set, with full blocks.
#include "image/compiler/assembler.h"

enum { EXTEND_A = 224, EXTEND_B = 225, DIRECTED = 64 };

static void add(AsmEncoding *encoding, int opcode, int operand) {
  encoding->bytes[encoding->size++] = (uint8_t)opcode;
  encoding->bytes[encoding->size++] = (uint8_t)operand;
}

static AsmEncoding one(int opcode) { return ASM_BYTES((uint8_t)opcode); }

// A two-byte instruction after the prefixes that it needs.
static AsmEncoding extended(int a, int b, int opcode, int operand) {
  if (b < INT8_MIN || b > INT8_MAX) return ASM_OUT_OF_RANGE;
  AsmEncoding encoding = {0};
  if (a > UINT8_MAX) add(&encoding, EXTEND_A, a >> 8);
  if (a > 0) add(&encoding, EXTEND_A, a);
  if (b != 0) add(&encoding, EXTEND_B, b);
  add(&encoding, opcode, operand);
  return encoding;
}

static AsmEncoding indexed(int opcode, int index) { return extended(index >> 8, 0, opcode, index); }

static AsmEncoding with_byte(AsmEncoding encoding, int byte) {
  encoding.bytes[encoding.size++] = (uint8_t)byte;
  return encoding;
}

static AsmEncoding long_send(int opcode, int literal, int arguments, int flags) {
  return extended(literal >> 5, (arguments >> 3) + flags, opcode,
                  (literal & 31) << 3 | (arguments & 7));
}

static AsmEncoding jump(int kind, int distance) {
  if (distance >= 1 && distance <= 8) return one(176 + 8 * kind + distance - 1);
  return extended(0, distance >> 8, 237 + kind, distance);
}

AsmEncoding assembler_encode_sista(const AsmInstruction *instruction, int distance) {
  int a = instruction->a;
  int b = instruction->b;
  switch (instruction->operation) {
    case ASM_PUSH_FIELD:
      return a < 16 && !b ? one(a) : indexed(226, a);
    case ASM_STORE_FIELD:
      return indexed(243, a);
    case ASM_POP_FIELD:
      return a < 8 && !b ? one(200 + a) : indexed(240, a);
    case ASM_PUSH_TEMP:
      return a < 12 ? one(64 + a) : indexed(229, a);
    case ASM_STORE_TEMP:
    case ASM_STORE_ERROR_CODE:
      return indexed(245, a);
    case ASM_POP_TEMP:
      return a < 8 ? one(208 + a) : indexed(242, a);
    case ASM_PUSH_SHARED:
      return a < 16 ? one(16 + a) : indexed(227, a);
    case ASM_STORE_SHARED:
      return indexed(244, a);
    case ASM_POP_SHARED:
      return indexed(241, a);
    case ASM_PUSH_REMOTE:
    case ASM_STORE_REMOTE:
    case ASM_POP_REMOTE:
      return with_byte(indexed(251 + (int)(instruction->operation - ASM_PUSH_REMOTE), a), b);
    case ASM_PUSH_LITERAL:
      return a < 32 ? one(32 + a) : indexed(228, a);
    case ASM_PUSH_CONSTANT:
      return one(76 + a);
    case ASM_PUSH_INTEGER:
      return one(80 + a);
    case ASM_PUSH_CONTEXT:
      return one(82);
    case ASM_PUSH_PROCESS:
      return ASM_BYTES(EXTEND_B, 1, 82);
    case ASM_NEW_ARRAY:
      return indexed(231, b << 7 | a);
    case ASM_DUPLICATE:
      return one(83);
    case ASM_POP:
      return one(216);
    case ASM_RETURN_CONSTANT:
      return one(88 + a);
    case ASM_RETURN_TOP:
      return one(92);
    case ASM_BLOCK_RETURN:
      return one(94);
    case ASM_SEND_SPECIAL:
      return one(96 + a);
    case ASM_SEND:
      return a < 16 && b < 3 ? one(128 + 16 * b + a) : long_send(234, a, b, 0);
    case ASM_SEND_SUPER:
      return long_send(235, a, b, 0);
    case ASM_SEND_DIRECTED:
      return long_send(235, a, b, DIRECTED);
    case ASM_JUMP:
    case ASM_JUMP_IF_TRUE:
    case ASM_JUMP_IF_FALSE:
      return jump((int)(instruction->operation - ASM_JUMP), distance);
    case ASM_CLOSURE:
      return with_byte(indexed(249, a), b);
    case ASM_PRIMITIVE:
      return ASM_BYTES(248, (uint8_t)a, (uint8_t)(a >> 8));
    case ASM_LABEL:
      break;
  }
  return ASM_OUT_OF_RANGE;
}
