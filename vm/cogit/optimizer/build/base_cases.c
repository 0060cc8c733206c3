#include "vm/cogit/optimizer/build/base_cases.h"

#include "vm/cogit/operators.h"
#include "vm/runtime/sends/short_cuts.h"

static const uint32_t recurs = UINT32_MAX;

static bool is_send(const Instruction *instruction) {
  return instruction->operation == OP_SEND || instruction->operation == OP_SEND_SPECIAL;
}

// Of the straight way from `first` to a return, or `recurs` if that sends the selector or loops.
static uint32_t size_of_arm(const Routine *routine, const RoutineView *view, uint32_t first,
                            Ref selector) {
  uint32_t size = 0;
  uint32_t furthest = first;  // That a jump so far leads to.
  for (uint32_t i = first; i < routine->instruction_count; i++, size++) {
    const Instruction *instruction = &routine->instructions[i];
    if (is_send(instruction) && view->operands[i].literal == selector) return recurs;
    if (instruction->operation == OP_RETURN && furthest <= i) break;
    if (!operation_is_jump(instruction->operation)) continue;
    if (instruction->index <= i) return recurs;
    if (instruction->operation == OP_JUMP && furthest <= i) i = instruction->index - 1U;
    if (instruction->index > furthest) furthest = instruction->index;
  }
  return size;
}

// The operand of the send that the instruction pushes in its target; or NULL.
static Node *pushed_operand(const Builder *b, const Send *send, const Instruction *instruction) {
  if (instruction->operation == OP_PUSH_SELF) return send_operand(b, send, 0);
  return instruction->operation == OP_PUSH_TEMP && instruction->index < send->message.argument_count
             ? send_operand(b, send, instruction->index + 1U)
             : NULL;
}

static bool find_condition(const Instruction *instruction, LirCondition *condition) {
  if (instruction->operation == OP_IDENTICAL || instruction->operation == OP_NOT_IDENTICAL) {
    *condition = instruction->operation == OP_IDENTICAL ? LIR_EQ : LIR_NE;
    return true;
  }
  if (instruction->operation != OP_SEND_SPECIAL ||
      !operator_compares(short_cut_operator(instruction)))
    return false;
  *condition = operator_integer_condition(short_cut_operator(instruction));
  return true;
}

// The comparison that the jump at `index` tests. `ifNil:` duplicates its operand first.
static bool find_test(Builder *b, const Send *send, const Routine *target, uint32_t index,
                      Comparison *test) {
  const Instruction *jump = &target->instructions[index];
  if (index < target->first_instruction + 3U || jump[-2].operation != OP_PUSH_CONSTANT ||
      !find_condition(&jump[-1], &test->condition))
    return false;
  const Ref constant = broker_routine(b->broker, target)->operands[index - 2].literal;
  const bool duplicates = jump[-3].operation == OP_DUPLICATE && index > 3;
  test->left = pushed_operand(b, send, jump - 3 - duplicates);
  if (test->left == NULL || test->left->representation != REP_TAGGED ||
      node_is_virtual(test->left) ||
      !(oop_is_small_integer(constant) || (constant == b->graph->nil && test->condition <= LIR_NE)))
    return false;
  test->right = value_constant(b, constant);
  return true;
}

BaseCase base_case_of(Builder *b, const Send *send, const Routine *target) {
  const RoutineView *view = broker_whole_routine(b->broker, target);
  uint32_t index = target->first_instruction;
  while (index < target->instruction_count &&
         !operation_is_jump(target->instructions[index].operation))
    index++;
  const Instruction *jump = &target->instructions[index];
  Comparison test;
  if (index == target->instruction_count || jump->operation == OP_JUMP ||
      !find_test(b, send, target, index, &test))
    return (BaseCase){0};
  const uint32_t staying = size_of_arm(target, view, index + 1, send->message.selector);
  const uint32_t jumping = size_of_arm(target, view, jump->index, send->message.selector);
  if ((staying == recurs) == (jumping == recurs)) return (BaseCase){0};
  const bool jumps = staying == recurs;
  if (jumps != (jump->operation == OP_JUMP_IF_TRUE)) test.condition = lir_negate(test.condition);
  const BranchFeedback seen = view->operands[index].branch;
  return (BaseCase){test,
                    (float)(jumps ? seen.taken : seen.not_taken) /
                        ((float)seen.taken + (float)seen.not_taken + 1),
                    index + (jumps ? jumping : staying)};
}
