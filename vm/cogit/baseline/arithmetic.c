// The short cuts that need no lookup (short_cuts.h): SmallInteger operators, and identity.
// The left operand is in R0 and the right one in R2; both survive until the answer is certain.
#include "vm/cogit/baseline/translator.h"
#include "vm/cogit/operators.h"
#include "vm/runtime/sends/short_cuts.h"

typedef struct Operands {
  uint32_t left;  // Slots
  bool right_is_constant;
  int64_t constant;  // Tagged. A constant is not loaded.
} Operands;

static Operands load_operands(Translator *translator, bool (*is_usable)(Oop)) {
  Operands operands = {.left = translator->depth - 2};
  Oop constant = 0;
  operands.right_is_constant =
      translator_constant(translator, operands.left + 1, &constant) && is_usable(constant);
  operands.constant = (int64_t)constant;
  translator_flush_below(translator, operands.left);
  if (!operands.right_is_constant) translator_load(translator, R(2), operands.left + 1);
  translator_load(translator, R(0), operands.left);
  translator->depth = operands.left;
  return operands;
}

static LirOperand right_operand(const Operands *operands) {
  return operands->right_is_constant ? lir_imm(operands->constant) : lir_reg(R(2));
}

// The right operand times 8, in R3 if it is not a constant.
static LirOperand right_untagged(Lir *lir, const Operands *operands) {
  if (operands->right_is_constant) return lir_imm(operands->constant - TAG_SMALL_INTEGER);
  lir_sub(lir, R(3), R(2), lir_imm(TAG_SMALL_INTEGER));
  return lir_reg(R(3));
}

// Only positive divisors; R1 gets the dividend times 8, and R3 the divisor times 8.
static void prepare_division(Lir *lir, const Operands *operands, LirLabel slow) {
  lir_move(lir, R(3), right_untagged(lir, operands));
  lir_branch(lir, LIR_LE, R(3), lir_imm(0), slow);
  lir_sub(lir, R(1), R(0), lir_imm(TAG_SMALL_INTEGER));
}

static void emit_division(Lir *lir, Operator operation, const Operands *operands, LirLabel slow) {
  const LirLabel rounded = lir_new_label(lir);
  prepare_division(lir, operands, slow);
  if (operation == OPERATOR_MODULO) {
    lir_rem(lir, R(1), R(1), lir_reg(R(3)));
    lir_branch(lir, LIR_GE, R(1), lir_imm(0), rounded);
    lir_add(lir, R(1), R(1), lir_reg(R(3)));
    lir_bind(lir, rounded);
    lir_add(lir, R(0), R(1), lir_imm(TAG_SMALL_INTEGER));
    return;
  }
  lir_div(lir, R(4), R(1), lir_reg(R(3)));
  lir_mul(lir, R(3), R(3), lir_reg(R(4)));
  if (operation == OPERATOR_DIVIDE) {
    lir_branch(lir, LIR_NE, R(3), lir_reg(R(1)), slow);
  } else {
    lir_branch(lir, LIR_LE, R(3), lir_reg(R(1)), rounded);
    lir_sub(lir, R(4), R(4), lir_imm(1));
  }
  lir_bind(lir, rounded);
  emit_tag(lir, R(0), R(4), TAG_SMALL_INTEGER);
}

static void emit_shift(Lir *lir, const Operands *operands, LirLabel slow) {
  const LirLabel rightward = lir_new_label(lir);
  const LirLabel done = lir_new_label(lir);
  lir_move(lir, R(3), right_operand(operands));
  lir_sar(lir, R(3), R(3), lir_imm(TAG_BITS));
  lir_branch(lir, LIR_LT, R(3), lir_imm(0), rightward);
  lir_branch(lir, LIR_GT, R(3), lir_imm(63), slow);
  lir_sub(lir, R(1), R(0), lir_imm(TAG_SMALL_INTEGER));
  lir_shl(lir, R(4), R(1), lir_reg(R(3)));
  lir_sar(lir, R(5), R(4), lir_reg(R(3)));
  lir_branch(lir, LIR_NE, R(5), lir_reg(R(1)), slow);
  lir_jump(lir, done);
  lir_bind(lir, rightward);
  lir_branch(lir, LIR_LT, R(3), lir_imm(-63), slow);
  lir_neg(lir, R(3), R(3));
  lir_sar(lir, R(4), R(0), lir_reg(R(3)));
  lir_and(lir, R(4), R(4), lir_imm(~(int64_t)TAG_MASK));
  lir_bind(lir, done);
  lir_add(lir, R(0), R(4), lir_imm(TAG_SMALL_INTEGER));
}

// Leaves the answer in R0.
static void emit_operation(Lir *lir, Operator operation, const Operands *operands, LirLabel slow) {
  switch (operation) {
    case OPERATOR_ADD:
    case OPERATOR_SUBTRACT:
      (operation == OPERATOR_ADD ? lir_add_overflow : lir_sub_overflow)(
          lir, R(1), R(0), right_untagged(lir, operands), slow);
      lir_move(lir, R(0), lir_reg(R(1)));
      break;
    case OPERATOR_MULTIPLY:
      lir_sar(lir, R(1), R(0), lir_imm(TAG_BITS));
      lir_mul_overflow(lir, R(1), R(1), right_untagged(lir, operands), slow);
      lir_add(lir, R(0), R(1), lir_imm(TAG_SMALL_INTEGER));
      break;
    case OPERATOR_BIT_AND:
    case OPERATOR_BIT_OR:
      lir_binary(lir, operation == OPERATOR_BIT_AND ? LIR_AND : LIR_OR, R(0), R(0),
                 right_operand(operands));
      break;
    case OPERATOR_BIT_SHIFT:
      emit_shift(lir, operands, slow);
      break;
    default:
      emit_division(lir, operation, operands, slow);
      break;
  }
}

static void check_integers(Lir *lir, const Operands *operands, LirLabel slow) {
  if (!operands->right_is_constant) lir_and(lir, R(1), R(0), lir_reg(R(2)));
  emit_branch_unless_integer(lir, operands->right_is_constant ? R(0) : R(1), slow);
}

static void send_instead(Translator *translator, const Instruction *send,
                         const Operands *operands) {
  Lir *lir = translator->lir;
  lir_move(lir, R(2), right_operand(operands));
  lir_store_pair(lir, R(0), R(2), translator_slot(translator, operands->left));
  translator_call_stub(translator, translator->stubs->send_arithmetic, send);
}

uint32_t translate_special_send(Translator *translator, const Instruction *send) {
  Lir *lir = translator->lir;
  const Operator operation = short_cut_operator(send);
  if (operation == OPERATOR_NONE) {
    translator_send(translator, send);
    return 1;
  }
  const Operands operands = load_operands(translator, oop_is_small_integer);

  // The mark is never cleared, so code need not set it again.
  const bool marks = translator->gathers_feedback && !send->site->saw_integers;
  const LirOperand mark =
      marks ? translator_data(translator, &send->site->saw_integers) : lir_imm(0);
  const bool data = translator->data_is_loaded;
  const bool self = translator->self_is_loaded;
  const Instruction *jump = operator_compares(operation) ? translator_following_jump(send) : NULL;
  const Outcomes outcomes = {lir_new_label(lir), lir_new_label(lir)};
  const LirLabel slow = lir_new_label(lir);
  const LirLabel done = lir_new_label(lir);

  lir_begin_cold(lir);
  lir_bind(lir, slow);
  send_instead(translator, send, &operands);
  translator_reload_registers(translator, data, self);
  if (jump != NULL) translator_test_boolean(translator, jump, outcomes);
  lir_jump(lir, jump != NULL ? outcomes.if_true : done);
  lir_end_cold(lir);

  check_integers(lir, &operands, slow);
  if (!operator_compares(operation)) emit_operation(lir, operation, &operands, slow);
  if (marks) lir_store_immediate(lir, LIR_U8, 1, mark);
  if (operator_compares(operation)) {
    lir_branch(lir, lir_negate(operator_integer_condition(operation)), R(0),
               right_operand(&operands), outcomes.if_false);
    translator_finish_condition(translator, jump, outcomes);
  } else {
    translator_push_accumulator(translator);
  }
  lir_bind(lir, done);
  return jump != NULL ? 2 : 1;
}

uint32_t translate_identity(Translator *translator, const Instruction *instruction) {
  Lir *lir = translator->lir;
  Oop ignored = 0;
  const bool has_constant = translator_constant(translator, translator->depth - 1, &ignored) ||
                            translator_constant(translator, translator->depth - 2, &ignored);
  const Operands operands = load_operands(translator, oop_is_immediate);
  const LirLabel follow = lir_new_label(lir);
  lir_branch_memory(
      lir, LIR_NE, LIR_U8,
      has_constant ? VM_FIELD(heap.has_forwarded_to_constant) : VM_FIELD(heap.has_forwarders), 0,
      follow);
  const LirLabel followed = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, follow);
  lir_move(lir, R(2), right_operand(&operands));
  lir_call(lir, lir_pointer(translator->stubs->follow_pair));
  lir_jump(lir, followed);
  lir_end_cold(lir);
  const Instruction *jump = translator_following_jump(instruction);
  const Outcomes outcomes = {lir_new_label(lir), lir_new_label(lir)};
  lir_branch(lir, instruction->operation == OP_IDENTICAL ? LIR_NE : LIR_EQ, R(0),
             right_operand(&operands), outcomes.if_false);
  translator_finish_condition(translator, jump, outcomes);
  return jump != NULL ? 2 : 1;
}
