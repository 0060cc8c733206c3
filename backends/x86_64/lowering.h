// The parts of the lowering, a file each.
#ifndef BACKENDS_X86_64_LOWERING_H
#define BACKENDS_X86_64_LOWERING_H

#include "backends/x86_64/encoder.h"

// d = operand.
void x64_lower_move(LirEmitter *e, X64Reg d, LirOperand operand);
// d = rm, extended from an integer type.
void x64_lower_extend(LirEmitter *e, LirType type, X64Reg d, X64Rm rm);
// Any operand as a register or memory; an immediate or a shifted register goes to X64_SCRATCH.
X64Rm x64_lower_operand(LirEmitter *e, LirOperand operand);

static inline bool x64_is_small_immediate(LirOperand operand) {
  return operand.kind == LIR_OPERAND_IMMEDIATE && lir_fits_signed(operand.value, 32);
}

// LIR_ADD to LIR_MUL_OVERFLOW.
void x64_lower_integer(LirEmitter *e, const LirInstruction *in);
// LIR_SELECT to LIR_BRANCH_MEMORY.
void x64_lower_comparison(LirEmitter *e, const LirInstruction *in);
// LIR_FMOVE to LIR_FLOAT_TO_BITS.
void x64_lower_float(LirEmitter *e, const LirInstruction *in);

#endif
