// x86_64 encodings. An opcode is its last byte, combined with the flags below.
#ifndef BACKENDS_X86_64_ENCODER_H
#define BACKENDS_X86_64_ENCODER_H

#include "backends/x86_64/registers.h"
#include "vm/cogit/lir/backend.h"

// The LirExtensions. Without them, the code needs only SSE2.
enum { X64_AVX512 = LIR_EXTENSION_BITS, X64_AVX = 2, X64_BMI2 = 4 };

static inline bool x64_has(const LirEmitter *e, LirExtensions one) {
  return (e->extensions & one) != 0;
}

enum {
  X64_WIDE = 1 << 8,      // REX.W
  X64_BYTE_REG = 1 << 9,  // the register field names a byte register
  X64_BYTE_RM = 1 << 10,  // so does the r/m field, if a register
  X64_0F = 1 << 11,
  X64_0F38 = 1 << 12,  // these two only after VEX
  X64_0F3A = 1 << 13,
  X64_66 = 0x66 << 16,
  X64_F2 = 0xF2 << 16,
  X64_F3 = 0xF3 << 16,
};

// Opcodes with a register and an r/m operand.
enum {
  X64_MOV_STORE = 0x89,
  X64_MOV_LOAD = 0x8B,
  X64_LEA = X64_WIDE | 0x8D,
  X64_TEST = 0x85,
  X64_IMUL = X64_WIDE | X64_0F | 0xAF,
  X64_CMOV = X64_WIDE | X64_0F | 0x40,  // plus the condition
  X64_MOVZX8 = X64_BYTE_RM | X64_0F | 0xB6,
  X64_MOVZX16 = X64_0F | 0xB7,
  X64_MOVSX8 = X64_WIDE | X64_0F | 0xBE,
  X64_MOVSX16 = X64_WIDE | X64_0F | 0xBF,
  X64_MOVSX32 = X64_WIDE | 0x63,
  X64_RORX = X64_F2 | X64_WIDE | X64_0F3A | 0xF0,  // It takes a byte.

  X64_MOVAPS = X64_0F | 0x28,
  X64_MOVSS_LOAD = X64_F3 | X64_0F | 0x10,
  X64_MOVSS_STORE = X64_F3 | X64_0F | 0x11,
  X64_MOVSD_LOAD = X64_F2 | X64_0F | 0x10,
  X64_MOVSD_STORE = X64_F2 | X64_0F | 0x11,
  X64_MOVQ_TO_FLOAT = X64_66 | X64_WIDE | X64_0F | 0x6E,
  X64_MOVQ_FROM_FLOAT = X64_66 | X64_WIDE | X64_0F | 0x7E,
  X64_ADDSD = X64_F2 | X64_0F | 0x58,
  X64_MULSD = X64_F2 | X64_0F | 0x59,
  X64_SUBSD = X64_F2 | X64_0F | 0x5C,
  X64_DIVSD = X64_F2 | X64_0F | 0x5E,
  X64_SQRTSD = X64_F2 | X64_0F | 0x51,
  X64_UCOMISD = X64_66 | X64_0F | 0x2E,
  X64_ANDPS = X64_0F | 0x54,
  X64_XORPS = X64_0F | 0x57,
  X64_PCMPEQD = X64_66 | X64_0F | 0x76,
  X64_PADDQ = X64_66 | X64_0F | 0xD4,
  X64_VFMADD231SD = X64_66 | X64_WIDE | X64_0F38 | 0xB9,
  X64_CVTSI2SD = X64_F2 | X64_WIDE | X64_0F | 0x2A,
  X64_CVTTSD2SI = X64_F2 | X64_WIDE | X64_0F | 0x2C,
  X64_CVTSS2SD = X64_F3 | X64_0F | 0x5A,
  X64_CVTSD2SS = X64_F2 | X64_0F | 0x5A,
};

// Opcodes whose register field extends the opcode.
#define X64_GROUP(opcode, extension) ((opcode) | (extension) << 24)
enum {
  X64_NOT = X64_GROUP(X64_WIDE | 0xF7, 2),
  X64_NEG = X64_GROUP(X64_WIDE | 0xF7, 3),
  X64_MUL_RAX = X64_GROUP(X64_WIDE | 0xF7, 4),
  X64_IDIV = X64_GROUP(X64_WIDE | 0xF7, 7),
  X64_CALL = X64_GROUP(0xFF, 2),
  X64_JMP = X64_GROUP(0xFF, 4),
  X64_PUSH = X64_GROUP(0xFF, 6),
  X64_POP = X64_GROUP(0x8F, 0),
  // These take a byte.
  X64_BT = X64_GROUP(X64_WIDE | X64_0F | 0xBA, 4),
  X64_PSRLQ = X64_GROUP(X64_66 | X64_0F | 0x73, 2),
  X64_VPRORQ = X64_GROUP(X64_66 | X64_0F | 0x72, 0),
};

enum { X64_RET = 0xC3, X64_INT3 = 0xCC };

typedef enum { X64_ADD, X64_OR, X64_AND = 4, X64_SUB, X64_XOR, X64_CMP } X64Alu;
typedef enum { X64_ROR = 1, X64_SHL = 4, X64_SHR, X64_SAR = 7 } X64Shift;

// Flipping the lowest bit negates one.
typedef enum {
  X64_O,
  X64_NO,
  X64_B,
  X64_AE,
  X64_E,
  X64_NE,
  X64_BE,
  X64_A,
  X64_S,
  X64_NS,
  X64_P,
  X64_NP,
  X64_L,
  X64_GE,
  X64_LE,
  X64_G,
  X64_NO_CONDITION,
} X64Condition;

// An r/m operand.
typedef struct {
  int64_t offset;  // or the address, or the offset in the pool or the literals
  enum { X64_REGISTER, X64_BASED, X64_NEAR_ADDRESS, X64_IN_POOL, X64_LITERAL } mode;
  X64Reg base, index;
  uint8_t shift;
} X64Rm;

static inline X64Rm x64_direct(X64Reg reg) { return (X64Rm){0, X64_REGISTER, reg, X64_NO_REG, 0}; }
static inline X64Rm x64_based(X64Reg base, int64_t offset) {
  return (X64Rm){offset, X64_BASED, base, X64_NO_REG, 0};
}
static inline X64Rm x64_indexed(X64Reg base, X64Reg index, unsigned shift, int64_t offset) {
  return (X64Rm){offset, X64_BASED, base, index, (uint8_t)shift};
}
static inline X64Rm x64_displaced(X64Rm memory, int64_t bytes) {
  memory.offset += bytes;
  return memory;
}
static inline bool x64_uses(X64Rm rm, X64Reg reg) { return rm.base == reg || rm.index == reg; }

// A register, or memory that backend_has_address allows. It may be displaced by up to 16 bytes.
X64Rm x64_rm(LirOperand operand);
// False if the literals are full.
bool x64_try_literal(LirEmitter *e, int64_t word, X64Rm *rm);

void x64_emit(LirEmitter *e, uint32_t opcode, X64Reg reg, X64Rm rm);
void x64_emit_with_byte(LirEmitter *e, uint32_t opcode, X64Reg reg, X64Rm rm, unsigned byte);
// With a VEX prefix, which names one more register. A `byte` below 0 is left out.
void x64_emit_vex(LirEmitter *e, uint32_t opcode, X64Reg reg, X64Reg other, X64Rm rm, int byte);
// Likewise with an EVEX prefix, on two words. From memory, it reads one.
void x64_emit_evex(LirEmitter *e, uint32_t opcode, X64Reg reg, X64Reg other, X64Rm rm, int byte);

static inline void x64_rr(LirEmitter *e, uint32_t opcode, X64Reg reg, X64Reg rm) {
  x64_emit(e, opcode, reg, x64_direct(rm));
}
static inline void x64_group(LirEmitter *e, uint32_t opcode, X64Rm rm) {
  x64_emit(e, opcode, 0, rm);
}

// The opcode of `reg OP= r/m`, 32 bits wide.
static inline uint32_t x64_alu(X64Alu operation) { return (uint32_t)operation << 3 | 3; }

// Sizes are logarithms, 0 to 3. A 64-bit operation's immediate must fit 32 bits, signed.
void x64_store(LirEmitter *e, unsigned log_size, X64Rm memory, X64Reg value);
void x64_store_immediate(LirEmitter *e, unsigned log_size, X64Rm memory, int64_t value);
void x64_alu_immediate(LirEmitter *e, X64Alu operation, unsigned log_size, X64Rm rm, int64_t value);
void x64_test_immediate(LirEmitter *e, unsigned log_size, X64Rm rm, int64_t mask);
void x64_imul_immediate(LirEmitter *e, X64Reg d, X64Reg a, int64_t factor);
void x64_shift_immediate(LirEmitter *e, X64Shift shift, X64Reg reg, unsigned count);
void x64_shift_by_cl(LirEmitter *e, X64Shift shift, X64Reg reg);

// Neither changes the flags, but for a move of zero.
void x64_move(LirEmitter *e, X64Reg d, X64Rm source);
void x64_move_immediate(LirEmitter *e, X64Reg d, int64_t value);

void x64_push(LirEmitter *e, X64Reg reg);
void x64_pop(LirEmitter *e, X64Reg reg);
void x64_cqo(LirEmitter *e);

void x64_jump(LirEmitter *e, LirLabel label);
void x64_jump_if(LirEmitter *e, X64Condition condition, LirLabel label);
// Taken when the flags say equal, and parity is clear.
void x64_jump_if_ordered_equal(LirEmitter *e, LirLabel label);
void x64_call_label(LirEmitter *e, LirLabel label);
// False if a direct branch may not reach.
bool x64_try_transfer_to_address(LirEmitter *e, bool call, int64_t address);

#endif
