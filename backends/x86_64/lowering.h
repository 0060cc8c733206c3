// The parts of the lowering, a file each.
#ifndef BACKENDS_X86_64_LOWERING_H
#define BACKENDS_X86_64_LOWERING_H

#include "backends/x86_64/encoder.h"

// d = rm, extended from an integer type.
void x64_lower_extend(LirEmitter *e, LirType type, X64Reg d, X64Rm rm);

static inline bool x64_is_small_immediate(LirOperand operand) {
  return operand.kind == LIR_OPERAND_IMMEDIATE && lir_fits_signed(operand.value, 32);
}

static inline bool x64_is_rm(LirOperand operand) {
  return operand.kind == LIR_OPERAND_REGISTER || lir_is_memory(operand);
}

// An immediate becomes a literal, if there is room.
static inline bool x64_try_rm(LirEmitter *e, LirOperand operand, X64Rm *rm) {
  if (operand.kind == LIR_OPERAND_IMMEDIATE) return x64_try_literal(e, operand.value, rm);
  if (x64_is_rm(operand)) *rm = x64_rm(operand);
  return x64_is_rm(operand);
}

// As backend_lower, for LIR_MOVE and LIR_ADD to LIR_MUL_OVERFLOW.
bool x64_lower_integer(LirEmitter *e, const LirInstruction *in);
// A small shift to the left, and a constant that is added to its result, as one instruction.
bool x64_try_scale_and_add(LirEmitter *e, const LirInstruction *in, const LirInstruction *sum);
// For LIR_SELECT to LIR_BRANCH_MEMORY.
bool x64_lower_comparison(LirEmitter *e, const LirInstruction *in);
// For LIR_FMOVE to LIR_FADD_PRODUCT.
bool x64_lower_float(LirEmitter *e, const LirInstruction *in);
// A LIR_ROTATE_BITS, with `source` for its operand.
void x64_rotate_bits(LirEmitter *e, const LirInstruction *in, X64Rm source);
// A branch on the result of the arithmetic just before it, from the flags that this leaves.
bool x64_try_branch_on_result(LirEmitter *e, const LirInstruction *in,
                              const LirInstruction *branch);

#endif
