#include "vm/cogit/objects/objects.h"

// Turned right by this much, an immediate float has a double's sign and fraction in their places,
// and its tag on top of its exponent. Only the two zeros are otherwise.
enum { SMALL_FLOAT_ROTATION = TAG_BITS + 1 };
#define EXPONENT_OFFSET (SMALL_FLOAT_EXPONENT_OFFSET >> 1)
#define ROTATED_TAG ((uint64_t)TAG_SMALL_FLOAT << (64 - SMALL_FLOAT_ROTATION))

void emit_small_float_value(Lir *lir, LirReg result, LirReg value, LirReg scratch) {
  const LirLabel is_zero = lir_new_label(lir);
  lir_branch(lir, LIR_BELOW, value, lir_imm(1 << SMALL_FLOAT_ROTATION), is_zero);
  lir_ror(lir, scratch, value, lir_imm(SMALL_FLOAT_ROTATION));
  lir_sub(lir, scratch, scratch, lir_imm((int64_t)(ROTATED_TAG - EXPONENT_OFFSET)));
  const LirLabel has_bits = lir_here(lir);
  lir_bits_to_float(lir, result, scratch);

  lir_begin_cold(lir);
  lir_bind(lir, is_zero);
  lir_shr(lir, scratch, value, lir_imm(TAG_BITS));
  lir_shl(lir, scratch, scratch, lir_imm(63));
  lir_jump(lir, has_bits);
  lir_end_cold(lir);
}

void emit_small_float_from(Lir *lir, LirReg result, LirReg value, LirReg scratch,
                           LirLabel must_be_boxed) {
  const LirLabel unusual = lir_new_label(lir);
  lir_float_to_bits(lir, result, value);
  lir_sub(lir, result, result, lir_imm((int64_t)EXPONENT_OFFSET));
  lir_ror(lir, result, result, lir_imm(64 - SMALL_FLOAT_ROTATION));
  emit_branch_if_immediate(lir, result, unusual);
  lir_branch(lir, LIR_BELOW_EQ, result, lir_imm(1 << TAG_BITS), unusual);
  const LirLabel tag = lir_here(lir);
  lir_add(lir, result, result, lir_imm(TAG_SMALL_FLOAT));

  lir_begin_cold(lir);
  lir_bind(lir, unusual);
  lir_float_to_bits(lir, scratch, value);
  lir_ror(lir, scratch, scratch, lir_imm(63));
  lir_shl(lir, result, scratch, lir_imm(TAG_BITS));
  lir_branch(lir, LIR_BELOW_EQ, scratch, lir_imm(1), tag);
  lir_jump(lir, must_be_boxed);
  lir_end_cold(lir);
}
