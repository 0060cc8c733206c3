// The abstract instructions. This header is their specification.
//
// Values are 64 bits wide and wrap. `d` is the destination; any registers may coincide unless
// stated. No condition flags are visible. A right operand `b` is a register, an immediate, a
// shifted register or memory (64 bits), unless stated. Every combination is legal and changes
// nothing but `d`; the back end picks the shortest form, and drops what has no effect.
#ifndef VM_COGIT_LIR_INSTRUCTIONS_H
#define VM_COGIT_LIR_INSTRUCTIONS_H

#include <string.h>

#include "vm/cogit/lir/buffer.h"

#define LIR_EMIT(op, ...) lir_emit(lir, (LirInstruction){.opcode = (uint8_t)(op), __VA_ARGS__})

// ---- Moves and memory

static inline void lir_move(Lir *lir, LirReg d, LirOperand b) {
  LIR_EMIT(LIR_MOVE, .d = d, .operand = b);
}

// d = the address that `memory` names.
static inline void lir_address(Lir *lir, LirReg d, LirOperand memory) {
  LIR_EMIT(LIR_ADDRESS, .d = d, .operand = memory);
}

// The register is a float register for LIR_F32 and LIR_F64. On ARM64, consecutive 64-bit loads (or
// stores) of adjacent words from one base become a pair by themselves, links and right
// operands included.
static inline void lir_load(Lir *lir, LirType type, LirReg d, LirOperand memory) {
  LIR_EMIT(LIR_LOAD, .type = (uint8_t)type, .d = d, .operand = memory);
}
static inline void lir_store(Lir *lir, LirType type, LirReg a, LirOperand memory) {
  LIR_EMIT(LIR_STORE, .type = (uint8_t)type, .a = a, .operand = memory);
}
// Integer types only; `value` is truncated.
static inline void lir_store_immediate(Lir *lir, LirType type, int64_t value, LirOperand memory) {
  LIR_EMIT(LIR_STORE_IMMEDIATE, .type = (uint8_t)type, .immediate = value, .operand = memory);
}

// Two words, `first` at the lower address. Loaded registers differ; either may be the base.
static inline void lir_load_pair(Lir *lir, LirReg first, LirReg second, LirOperand memory) {
  LIR_EMIT(LIR_LOAD_PAIR, .d = first, .a = second, .operand = memory);
}
static inline void lir_store_pair(Lir *lir, LirReg first, LirReg second, LirOperand memory) {
  LIR_EMIT(LIR_STORE_PAIR, .a = first, .b = second, .operand = memory);
}

// memory += amount, for any integer type. Not atomic. `amount` fits 32 bits, signed.
static inline void lir_add_memory(Lir *lir, LirType type, LirOperand memory, int32_t amount) {
  LIR_EMIT(LIR_ADD_MEMORY, .type = (uint8_t)type, .immediate = amount, .operand = memory);
}
// memory -= amount, and branch if the stored result is negative. LIR_S32 or LIR_I64.
static inline void lir_count_down(Lir *lir, LirType type, LirOperand memory, int32_t amount,
                                  LirLabel negative) {
  LIR_EMIT(LIR_COUNT_DOWN, .type = (uint8_t)type, .immediate = amount, .operand = memory,
           .label = negative);
}

// ---- Integers

// d = a OP b, for the opcodes LIR_ADD to LIR_ROR.
static inline void lir_binary(Lir *lir, LirOpcode opcode, LirReg d, LirReg a, LirOperand b) {
  LIR_EMIT(opcode, .d = d, .a = a, .operand = b);
}

#define LIR_BINARY(name, opcode)                                        \
  static inline void name(Lir *lir, LirReg d, LirReg a, LirOperand b) { \
    lir_binary(lir, opcode, d, a, b);                                   \
  }
LIR_BINARY(lir_add, LIR_ADD)
LIR_BINARY(lir_sub, LIR_SUB)
LIR_BINARY(lir_and, LIR_AND)
LIR_BINARY(lir_or, LIR_OR)
LIR_BINARY(lir_xor, LIR_XOR)
LIR_BINARY(lir_mul, LIR_MUL)
// The upper 64 bits of the 128-bit product.
LIR_BINARY(lir_mul_high_unsigned, LIR_MUL_HIGH_UNSIGNED)
// Signed and truncating, as in C. A zero divisor and INT64_MIN / -1 must not reach them.
LIR_BINARY(lir_div, LIR_DIV)
LIR_BINARY(lir_rem, LIR_REM)
// Shift left, right (logical), right (arithmetic), rotate right. `b` is a register or an
// immediate, taken modulo 64: rotate left by n is rotate right by 64 - n.
LIR_BINARY(lir_shl, LIR_SHL)
LIR_BINARY(lir_shr, LIR_SHR)
LIR_BINARY(lir_sar, LIR_SAR)
LIR_BINARY(lir_ror, LIR_ROR)

// d = OP a, for any opcode with two registers and nothing else.
static inline void lir_unary(Lir *lir, LirOpcode opcode, LirReg d, LirReg a) {
  LIR_EMIT(opcode, .d = d, .a = a);
}

#define LIR_UNARY(name, opcode) \
  static inline void name(Lir *lir, LirReg d, LirReg a) { lir_unary(lir, opcode, d, a); }
LIR_UNARY(lir_neg, LIR_NEG)
LIR_UNARY(lir_not, LIR_NOT)

// d = `width` bits of `a` from bit `low`, where width >= 1 and low + width <= 64.
static inline void lir_extract(Lir *lir, LirReg d, LirReg a, unsigned low, unsigned width) {
  LIR_EMIT(LIR_EXTRACT, .d = d, .a = a, .immediate = low | width << 8);
}

// d = a OP b, and branch on signed overflow. `d` then holds the wrapped result, so when d == a
// (and b is not d) the opposite operation undoes an addition or a subtraction.
#define LIR_CHECKED(name, opcode)                                                          \
  static inline void name(Lir *lir, LirReg d, LirReg a, LirOperand b, LirLabel overflow) { \
    LIR_EMIT(opcode, .d = d, .a = a, .operand = b, .label = overflow);                     \
  }
LIR_CHECKED(lir_add_overflow, LIR_ADD_OVERFLOW)
LIR_CHECKED(lir_sub_overflow, LIR_SUB_OVERFLOW)
LIR_CHECKED(lir_mul_overflow, LIR_MUL_OVERFLOW)

// d = (a CONDITION b) ? if_true : if_false, without a branch if the CPU can.
static inline void lir_select(Lir *lir, LirCondition condition, LirReg d, LirReg a, LirOperand b,
                              LirReg if_true, LirReg if_false) {
  LIR_EMIT(LIR_SELECT, .condition = (uint8_t)condition, .d = d, .a = a, .operand = b, .b = if_true,
           .c = if_false);
}

// ---- Branches. They reach any label. LIR_TEST_ZERO and LIR_TEST_NONZERO make them bit tests.

static inline void lir_branch(Lir *lir, LirCondition condition, LirReg a, LirOperand b,
                              LirLabel target) {
  LIR_EMIT(LIR_BRANCH, .condition = (uint8_t)condition, .a = a, .operand = b, .label = target);
}
// Looks at the low 32 bits of each side; reads 32 bits of memory. `b` is not a shifted register.
static inline void lir_branch32(Lir *lir, LirCondition condition, LirReg a, LirOperand b,
                                LirLabel target) {
  LIR_EMIT(LIR_BRANCH32, .condition = (uint8_t)condition, .a = a, .operand = b, .label = target);
}
// As a load of `type` followed by lir_branch against `value`, which is in the range of `type`.
// A bit test may read only the bytes that matter.
static inline void lir_branch_memory(Lir *lir, LirCondition condition, LirType type,
                                     LirOperand memory, int64_t value, LirLabel target) {
  LIR_EMIT(LIR_BRANCH_MEMORY, .condition = (uint8_t)condition, .type = (uint8_t)type,
           .operand = memory, .immediate = value, .label = target);
}

// A jump to the very next instruction costs nothing, and a branch over a jump becomes one branch.
static inline void lir_jump(Lir *lir, LirLabel target) { LIR_EMIT(LIR_JUMP, .label = target); }
// To an address given as an immediate, in a register or in memory.
static inline void lir_jump_to(Lir *lir, LirOperand target) {
  LIR_EMIT(LIR_JUMP_TO, .operand = target);
}

// ---- Calls between pieces of generated code
//
// The native stack pointer stays on the C stack, and generated code keeps nothing there. A call
// leaves its return address as the *pending link*: in a link register, or on top of x86's stack. At
// most one link is pending: it must be consumed (saved or returned through) before the next call of
// any kind. All other instructions, jumps included, leave it pending. Calls change no register.

static inline void lir_call_label(Lir *lir, LirLabel target) {
  LIR_EMIT(LIR_CALL_LABEL, .label = target);
}
// To an address given as an immediate, in a register or in memory.
static inline void lir_call(Lir *lir, LirOperand target) { LIR_EMIT(LIR_CALL, .operand = target); }
static inline void lir_return(Lir *lir) { LIR_EMIT(LIR_RETURN); }
// Stores the link as a plain code address, and consumes it.
static inline void lir_save_link(Lir *lir, LirOperand memory) {
  LIR_EMIT(LIR_SAVE_LINK, .operand = memory);
}
// Makes the code address in `memory` the pending link. None may be pending.
static inline void lir_restore_link(Lir *lir, LirOperand memory) {
  LIR_EMIT(LIR_RESTORE_LINK, .operand = memory);
}

// ---- C

// Calls a C function (immediate, register or memory) with no link pending. Arguments are in
// LIR_C_ARGUMENT(i) and LIR_C_FLOAT_ARGUMENT(i). Every volatile register is lost. A result narrower
// than 64 bits (a bool, an int) has garbage above it. A narrow argument is extended to 64 bits by
// the caller and, as conventions disagree about the rest, is below 2^31. Not for variadic
// functions.
static inline void lir_call_c(Lir *lir, LirOperand function) {
  LIR_EMIT(LIR_CALL_C, .operand = function);
}
// The first instruction of code that C calls as a function: saves the registers that C expects to
// keep. The arguments stay in place, and no link is pending. C called from here may enter again.
static inline void lir_enter_from_c(Lir *lir) { LIR_EMIT(LIR_ENTER_FROM_C); }
// Returns LIR_C_RESULT or LIR_C_FLOAT_RESULT from the innermost entry. No link may be pending.
static inline void lir_leave_to_c(Lir *lir) { LIR_EMIT(LIR_LEAVE_TO_C); }

// For a stub that calls C without disturbing its caller. With a link pending, puts that link and
// the volatile registers on the C stack; the registers keep their values, and no link is pending.
// The link is within LIR_SAVED_LINK_WORDS of the stack pointer, where a signal handler may seek it.
static inline void lir_save_volatile(Lir *lir, LirSaveSet set) {
  LIR_EMIT(LIR_SAVE_VOLATILE, .immediate = set);
}
// Brings back the link and the same set, except `result` (general, float or LIR_NO_REG), which
// keeps its present value. Every path from the save must pass through a restore.
static inline void lir_restore_volatile(Lir *lir, LirSaveSet set, LirReg result) {
  LIR_EMIT(LIR_RESTORE_VOLATILE, .immediate = set, .d = result);
}

// ---- Doubles (IEEE 754, rounding to nearest)
//
// Moves, LIR_F64 and lir_fabs keep every bit of a NaN. LIR_F32 keeps its sign and the top of its
// payload, and makes it quiet. Arithmetic answers whichever NaN C would on this CPU.

static inline void lir_fconstant(Lir *lir, LirReg d, double value) {
  int64_t bits;
  memcpy(&bits, &value, sizeof bits);
  LIR_EMIT(LIR_FCONSTANT, .d = d, .immediate = bits);
}

// d = a OP b, for the opcodes LIR_FADD to LIR_FDIV.
static inline void lir_fbinary(Lir *lir, LirOpcode opcode, LirReg d, LirReg a, LirReg b) {
  lir_binary(lir, opcode, d, a, lir_reg(b));
}

#define LIR_FBINARY(name, opcode)                                   \
  static inline void name(Lir *lir, LirReg d, LirReg a, LirReg b) { \
    lir_fbinary(lir, opcode, d, a, b);                              \
  }
LIR_FBINARY(lir_fadd, LIR_FADD)
LIR_FBINARY(lir_fsub, LIR_FSUB)
LIR_FBINARY(lir_fmul, LIR_FMUL)
LIR_FBINARY(lir_fdiv, LIR_FDIV)

LIR_UNARY(lir_fmove, LIR_FMOVE)
LIR_UNARY(lir_fsqrt, LIR_FSQRT)
LIR_UNARY(lir_fabs, LIR_FABS)
LIR_UNARY(lir_int_to_float, LIR_INT_TO_FLOAT)
// Truncates. What lies beyond 64 bits gives INT64_MIN or INT64_MAX; a NaN gives anything.
LIR_UNARY(lir_float_to_int, LIR_FLOAT_TO_INT)
LIR_UNARY(lir_bits_to_float, LIR_BITS_TO_FLOAT)
LIR_UNARY(lir_float_to_bits, LIR_FLOAT_TO_BITS)

// These three need LIR_EXTENSION_BITS. The first two are as lir_add and lir_ror.
static inline void lir_add_to_bits(Lir *lir, LirReg d, LirReg a, int64_t amount) {
  LIR_EMIT(LIR_ADD_TO_BITS, .d = d, .a = a, .immediate = amount);
}
static inline void lir_rotate_bits(Lir *lir, LirReg d, LirReg a, unsigned count) {
  LIR_EMIT(LIR_ROTATE_BITS, .d = d, .a = a, .immediate = count);
}
// d += a * factor, which is rounded only once.
static inline void lir_fadd_product(Lir *lir, LirReg d, LirReg a, double factor) {
  int64_t bits;
  memcpy(&bits, &factor, sizeof bits);
  LIR_EMIT(LIR_FADD_PRODUCT, .d = d, .operand = lir_reg(a), .immediate = bits);
}

static inline void lir_fbranch(Lir *lir, LirCondition condition, LirReg a, LirReg b,
                               LirLabel target) {
  LIR_EMIT(LIR_FBRANCH, .condition = (uint8_t)condition, .a = a, .operand = lir_reg(b),
           .label = target);
}

// ---- Layout

// Pads with no-ops to a multiple of `bytes`, a power of two up to 64.
static inline void lir_align(Lir *lir, unsigned bytes) { LIR_EMIT(LIR_ALIGN, .immediate = bytes); }
// Raises SIGTRAP or SIGILL.
static inline void lir_trap(Lir *lir) { LIR_EMIT(LIR_TRAP); }

#undef LIR_BINARY
#undef LIR_UNARY
#undef LIR_CHECKED
#undef LIR_FBINARY
#undef LIR_EMIT

#endif
