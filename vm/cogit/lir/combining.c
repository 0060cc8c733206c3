// Two neighbours as one instruction, where the second overwrites the first one's result, which
// nothing else can then read. The compilers emit each operation by itself, and so leave these:
//
//   shl t, x, 3;  add t, y, t     becomes   add t, y, x shl 3
//   sar t, x, 3;  sar t, t, 2               move t, x sar 5
//   sar t, x, 3;  and t, t, 255             extract t, x, 3, 8
//   add t, x, 1;  add t, t, 8               add t, x, 9
//
// A CPU that lacks the combined form gets two instructions again, from expansion.c.
#include "vm/cogit/lir/assembly.h"

static bool is_move_of(const LirInstruction *in, LirOperandKind kind) {
  return in->opcode == LIR_MOVE && in->operand.kind == kind;
}

static bool has_immediate(const LirInstruction *in, LirOpcode opcode) {
  return in->opcode == opcode && in->operand.kind == LIR_OPERAND_IMMEDIATE;
}

// `both` starts as the instruction that follows the shift.
static bool fold_shift(LirOperand shifted, LirInstruction *both) {
  const LirReg t = both->d;
  const LirOperand b = both->operand;
  if (is_move_of(both, LIR_OPERAND_SHIFTED)) {
    both->operand = lir_shifted(shifted.reg, shifted.direction, shifted.shift + b.shift);
    return b.reg == t && b.direction == shifted.direction && both->operand.shift < 64;
  }
  if (has_immediate(both, LIR_AND)) {
    const unsigned width = (unsigned)__builtin_popcountll((uint64_t)b.value);
    if (both->a != t || shifted.direction == LIR_LEFT || width == 0 ||
        (uint64_t)b.value != lir_low_bits(width) || shifted.shift + width > 64)
      return false;
    *both = (LirInstruction){
        .opcode = LIR_EXTRACT, .d = t, .a = shifted.reg, .immediate = shifted.shift | width << 8};
    return true;
  }
  if (both->opcode < LIR_ADD || both->opcode > LIR_XOR || b.kind != LIR_OPERAND_REGISTER ||
      (both->a == t) == (b.reg == t) || (both->a == t && both->opcode == LIR_SUB))
    return false;
  if (both->a == t) both->a = b.reg;
  both->operand = shifted;
  return true;
}

// Only small ones, which every CPU adds at once.
static bool fold_addition(const LirInstruction *first, LirInstruction *both) {
  const int64_t sum = (int64_t)((uint64_t)first->operand.value + (uint64_t)both->operand.value);
  if (!has_immediate(both, LIR_ADD) || both->a != first->d || !lir_fits_signed(sum, 12))
    return false;
  both->a = first->a;
  both->operand.value = sum;
  return true;
}

static bool is_arithmetic(const LirInstruction *in) {
  return in->opcode == LIR_MOVE || (in->opcode >= LIR_ADD && in->opcode <= LIR_SAR);
}

bool lir_combine(const LirInstruction *in, const LirInstruction *next, LirInstruction *both) {
  if (in->d != next->d || !is_arithmetic(in) || !is_arithmetic(next)) return false;
  LirInstruction first = *in;
  *both = *next;
  if (!lir_simplify(&first) || !lir_simplify(both)) return false;
  if (is_move_of(&first, LIR_OPERAND_SHIFTED)) return fold_shift(first.operand, both);
  return has_immediate(&first, LIR_ADD) && fold_addition(&first, both);
}
