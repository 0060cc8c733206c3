#include "vm/cogit/objects/objects.h"

// Each sequence has one branch, for everything unusual: a CPU gets through fewer branches than
// other instructions.

enum { EXPONENT_SHIFT = 52, EXPONENT_BITS = 11, EXPONENTS = 256 };
enum { LEAST_EXPONENT = SMALL_FLOAT_EXPONENT_OFFSET >> (EXPONENT_SHIFT + 1) };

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
  const LirLabel unusual = lir_new_label(lir);
  lir_float_to_bits(lir, result, value);
  lir_extract(lir, scratch, result, EXPONENT_SHIFT, EXPONENT_BITS);
  lir_sub(lir, scratch, scratch, lir_imm(LEAST_EXPONENT + 1));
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

// ---- In float registers. The tests run beside the conversion, and nothing waits for them.

// With its tag on top, only a float is negative, and the zeros are the two least.
void emit_small_float_bits_value(Lir *lir, LirReg result, LirReg value, LirReg scratch,
                                 LirLabel other) {
  const LirLabel unusual = lir_new_label(lir);
  lir_rotate_bits(lir, result, result, SMALL_FLOAT_ROTATION);
  lir_add_to_bits(lir, result, result, -SMALL_FLOAT_BIAS);
  lir_ror(lir, scratch, value, lir_imm(TAG_BITS));
  lir_sub(lir, scratch, scratch, lir_imm(2));
  lir_branch(lir, LIR_GE, scratch, lir_imm(0), unusual);
  const LirLabel done = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, unusual);
  if (other != LIR_NO_LABEL) emit_branch_unless_tagged(lir, value, TAG_SMALL_FLOAT, other);
  lir_shl(lir, scratch, scratch, lir_imm(63));
  lir_bits_to_float(lir, result, scratch);
  lir_jump(lir, done);
  lir_end_cold(lir);
}

static void branch_unless_middle(Lir *lir, const FloatStore *store, LirReg value) {
  lir_float_to_bits(lir, store->scratch, value);
  lir_add(lir, store->scratch, store->scratch, store->shift);
  lir_branch(lir, LIR_TEST_NONZERO, store->scratch, store->mask, store->unusual);
}

static void store_biased(Lir *lir, const FloatStore *store, LirReg biased) {
  lir_rotate_bits(lir, biased, biased, 64 - SMALL_FLOAT_ROTATION);
  lir_store(lir, LIR_F64, biased, store->slot);
}

void emit_store_small_float(Lir *lir, const FloatStore *store, LirReg value) {
  branch_unless_middle(lir, store, value);
  lir_add_to_bits(lir, store->float_scratch, value, SMALL_FLOAT_BIAS);
  store_biased(lir, store, store->float_scratch);
}

// With the bias in it, a float is a double that is a power of two too large. The operand is made as
// much larger, which is exact, and a sum in the middle range is then rounded as the true one is.
// A zero counts as the least immediate, which is too small to change a sum in that range.
void emit_store_small_float_sum(Lir *lir, const FloatStore *store, LirReg value, LirReg bits,
                                LirOpcode opcode, LirReg operand) {
  const double scale = double_from_bits(double_to_bits(1) + (uint64_t)SMALL_FLOAT_BIAS);
  lir_rotate_bits(lir, bits, bits, SMALL_FLOAT_ROTATION);
  emit_branch_unless_tagged(lir, value, TAG_SMALL_FLOAT, store->unusual);
  lir_fadd_product(lir, bits, operand, opcode == LIR_FADD ? scale : -scale);
  branch_unless_middle(lir, store, bits);
  store_biased(lir, store, bits);
}
