#include "vm/cogit/objects/objects.h"

// Each sequence has one branch, for everything unusual: a CPU gets through fewer branches than
// other instructions.

enum { EXPONENT_SHIFT = 52, EXPONENT_BITS = 11, EXPONENTS = 256 };

// Turned, the tag is the second highest bit. Taking one away clears it only if the rest is a zero.
void emit_small_float_value(Lir *lir, LirReg result, LirReg value, LirOperand bias,
                            const LirReg scratches[2], LirLabel other) {
  const LirReg bits = scratches[0];
  const LirReg less = scratches[1];
  const LirLabel unusual = lir_new_label(lir);
  lir_ror(lir, bits, value, lir_imm(SMALL_FLOAT_ROTATION));
  if (lir_machine.two_address) {
    lir_address(lir, less, lir_indexed(bits, bits, 0, -1));
    lir_branch(lir, LIR_GE, less, lir_imm(0), unusual);
  } else {
    lir_sub(lir, less, bits, lir_imm(1));
    lir_branch(lir, LIR_TEST_ZERO, less, lir_imm(INT64_C(1) << 62), unusual);
  }
  lir_sub(lir, bits, bits, bias);
  const LirLabel has_bits = lir_here(lir);
  lir_bits_to_float(lir, result, bits);
  lir_begin_cold(lir);
  lir_bind(lir, unusual);
  lir_ror(lir, bits, bits, lir_imm(64 - SMALL_FLOAT_ROTATION));
  if (other != LIR_NO_LABEL) emit_branch_unless_tagged(lir, bits, TAG_SMALL_FLOAT, other);
  lir_shr(lir, bits, bits, lir_imm(TAG_BITS));
  lir_shl(lir, bits, bits, lir_imm(63));
  lir_jump(lir, has_bits);
  lir_end_cold(lir);
}

// The least exponent is left to the slow path, since its first number would look like a zero.
void emit_small_float_from(Lir *lir, LirReg result, LirReg value, LirOperand bias, LirReg scratch,
                           LirLabel must_be_boxed) {
  const int64_t least = SMALL_FLOAT_EXPONENT_OFFSET >> (EXPONENT_SHIFT + 1);
  const LirLabel unusual = lir_new_label(lir);
  lir_float_to_bits(lir, result, value);
  lir_extract(lir, scratch, result, EXPONENT_SHIFT, EXPONENT_BITS);
  lir_sub(lir, scratch, scratch, lir_imm(least + 1));
  lir_branch(lir, LIR_ABOVE_EQ, scratch, lir_imm(EXPONENTS - 1), unusual);
  const LirLabel fits = lir_here(lir);
  lir_add(lir, result, result, bias);
  lir_ror(lir, result, result, lir_imm(64 - SMALL_FLOAT_ROTATION));
  const LirLabel done = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, unusual);
  const LirLabel not_least = lir_new_label(lir);
  lir_branch(lir, LIR_NE, scratch, lir_imm(-1), not_least);
  lir_extract(lir, scratch, result, 0, EXPONENT_SHIFT);
  lir_branch(lir, LIR_NE, scratch, lir_imm(0), fits);
  lir_bind(lir, not_least);
  lir_ror(lir, scratch, result, lir_imm(63));
  emit_tag(lir, result, scratch, TAG_SMALL_FLOAT);
  lir_branch(lir, LIR_BELOW_EQ, scratch, lir_imm(1), done);
  lir_jump(lir, must_be_boxed);
  lir_end_cold(lir);
}
