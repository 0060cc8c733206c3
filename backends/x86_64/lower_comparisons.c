// Integer comparisons and bit tests. Each sets the flags and answers the condition to look for.
#include "backends/x86_64/lowering.h"

static const uint8_t conditions[] = {
    [LIR_EQ] = X64_E,        [LIR_NE] = X64_NE,       [LIR_LT] = X64_L,
    [LIR_GE] = X64_GE,       [LIR_GT] = X64_G,        [LIR_LE] = X64_LE,
    [LIR_BELOW] = X64_B,     [LIR_ABOVE_EQ] = X64_AE, [LIR_ABOVE] = X64_A,
    [LIR_BELOW_EQ] = X64_BE, [LIR_TEST_ZERO] = X64_E, [LIR_TEST_NONZERO] = X64_NE,
};

static uint32_t opcode_for(LirCondition condition) {
  return lir_is_bit_test(condition) ? X64_TEST : x64_alu(X64_CMP);
}

// X64_NO_CONDITION for an operand that no instruction takes.
static X64Condition compare(LirEmitter *e, LirCondition condition, bool wide, X64Reg a,
                            LirOperand operand) {
  uint32_t width = wide ? X64_WIDE : 0;
  bool test = lir_is_bit_test(condition);
  bool immediate = operand.kind == LIR_OPERAND_IMMEDIATE;
  uint64_t mask = wide ? (uint64_t)operand.value : (uint32_t)operand.value;
  X64Rm rm;
  if (immediate && operand.value == (test ? -1 : 0)) {
    x64_rr(e, width | X64_TEST, a, a);
  } else if (immediate && test && mask <= UINT32_MAX) {
    x64_test_immediate(e, mask <= UINT8_MAX ? 0 : 2, x64_direct(a), (int64_t)mask);
  } else if (immediate && test && lir_is_single_bit(mask)) {
    x64_emit_with_byte(e, X64_BT, 0, x64_direct(a), (unsigned)__builtin_ctzll(mask));
    return condition == LIR_TEST_ZERO ? X64_AE : X64_B;
  } else if (x64_is_small_immediate(operand) && test) {
    x64_test_immediate(e, 3, x64_direct(a), operand.value);
  } else if (x64_is_small_immediate(operand)) {
    x64_alu_immediate(e, X64_CMP, wide ? 3 : 2, x64_direct(a), operand.value);
  } else if (x64_try_rm(e, operand, &rm)) {
    x64_emit(e, width | opcode_for(condition), a, rm);
  } else {
    return X64_NO_CONDITION;
  }
  return conditions[condition];
}

// For a value that is no immediate. If the address took the scratch register, rax is borrowed.
static X64Condition compare_word(LirEmitter *e, LirCondition condition, X64Rm memory,
                                 int64_t value) {
  uint32_t opcode = X64_WIDE | opcode_for(condition);
  if (!x64_uses(memory, X64_SCRATCH)) {
    x64_move_immediate(e, X64_SCRATCH, value);
    x64_emit(e, opcode, X64_SCRATCH, memory);
    return conditions[lir_commute(condition)];
  }
  x64_move(e, X64_SCRATCH, memory);
  x64_push(e, X64_RAX);
  x64_move_immediate(e, X64_RAX, value);
  x64_rr(e, opcode, X64_SCRATCH, X64_RAX);
  x64_pop(e, X64_RAX);
  return conditions[condition];
}

// Tests the narrowest aligned part of the value that holds the whole mask. But a test that has no
// displacement is not given one, since it would then not fuse with its jump.
static bool try_test_part(LirEmitter *e, unsigned log_size, X64Rm memory, uint64_t mask) {
  for (unsigned part = 0; part <= log_size && part < 3; part++) {
    unsigned bits = 8U << part;
    unsigned low = mask == 0 ? 0 : (unsigned)__builtin_ctzll(mask) & ~(bits - 1);
    // A 16-bit immediate stalls the decoder.
    if (mask >> low > lir_low_bits(bits) || (part == 1 && log_size > 1) ||
        (low != 0 && log_size == 2 && memory.mode == X64_BASED && memory.offset == 0))
      continue;
    x64_test_immediate(e, part, x64_displaced(memory, low / 8), (int64_t)(mask >> low));
    return true;
  }
  return false;
}

static LirCondition as_unsigned(LirCondition condition) {
  return condition >= LIR_LT && condition <= LIR_LE ? (LirCondition)(condition - LIR_LT + LIR_BELOW)
                                                    : condition;
}

static X64Condition compare_memory(LirEmitter *e, LirCondition condition, LirType type,
                                   X64Rm memory, int64_t value) {
  unsigned log_size = lir_type_log_size(type);
  bool test = lir_is_bit_test(condition);
  if (test && try_test_part(e, log_size, memory, (uint64_t)value & lir_low_bits(8U << log_size)))
    return conditions[condition];
  if (type == LIR_I64 && !lir_fits_signed(value, 32))
    return compare_word(e, condition, memory, value);
  if (test) {
    x64_test_immediate(e, log_size, memory, value);
  } else {
    x64_alu_immediate(e, X64_CMP, log_size, memory, value);
  }
  return conditions[type == LIR_I64 || lir_type_is_signed(type) ? condition
                                                                : as_unsigned(condition)];
}

static void lower_select(LirEmitter *e, const LirInstruction *in, X64Condition condition) {
  X64Reg d = x64_reg(in->d), if_true = x64_reg(in->b), if_false = x64_reg(in->c);
  if (d == if_true) {
    x64_rr(e, X64_CMOV | (condition ^ 1U), d, if_false);
  } else {
    x64_move(e, d, x64_direct(if_false));
    x64_rr(e, X64_CMOV | condition, d, if_true);
  }
}

bool x64_lower_comparison(LirEmitter *e, const LirInstruction *in) {
  X64Condition condition =
      in->opcode == LIR_BRANCH_MEMORY
          ? compare_memory(e, in->condition, in->type, x64_rm(in->operand), in->immediate)
          : compare(e, in->condition, in->opcode != LIR_BRANCH32, x64_reg(in->a), in->operand);
  if (condition == X64_NO_CONDITION) return false;
  if (in->opcode == LIR_SELECT) {
    lower_select(e, in, condition);
  } else {
    x64_jump_if(e, condition, in->label);
  }
  return true;
}

bool x64_try_branch_on_result(LirEmitter *e, const LirInstruction *in,
                              const LirInstruction *branch) {
  if (in->opcode != LIR_SUB || in->a != in->d || !x64_is_small_immediate(in->operand) ||
      branch->a != in->d || branch->condition != LIR_GE ||
      branch->operand.kind != LIR_OPERAND_IMMEDIATE || branch->operand.value != 0)
    return false;
  x64_alu_immediate(e, X64_SUB, 3, x64_direct(x64_reg(in->d)), in->operand.value);
  x64_jump_if(e, X64_NS, branch->label);
  return true;
}
