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

// As backend_lower, for LIR_MOVE and LIR_ADD to LIR_MUL_OVERFLOW.
bool x64_lower_integer(LirEmitter *e, const LirInstruction *in);
// For LIR_SELECT to LIR_BRANCH_MEMORY.
bool x64_lower_comparison(LirEmitter *e, const LirInstruction *in);
// For LIR_FMOVE to LIR_FLOAT_TO_BITS.
bool x64_lower_float(LirEmitter *e, const LirInstruction *in);

#endif
