// Sends, calls of the runtime, and jumps.
#include "vm/cogit/baseline/translator.h"
#include "vm/runtime/operations.h"

static uint32_t index_of(const Translator *translator, const Instruction *instruction) {
  return (uint32_t)(instruction - translator->routine->instructions);
}

void translator_resume_at(Translator *translator, const Instruction *next, bool awaits_value) {
  translator->points[translator->point_count++] =
      (CodePoint){.offset = lir_here(translator->lir),
                  .instruction = index_of(translator, next),
                  .awaits_value = awaits_value};
  translator_forget_registers(translator);
}

void translator_call_runtime(Translator *translator, const void *function,
                             const Instruction *instruction) {
  lir_address(translator->lir, R(1), translator_data(translator, instruction));
  lir_move(translator->lir, R(3), lir_pointer(function));
  lir_call(translator->lir, lir_pointer(translator->stubs->call_runtime));
}

// Directly above the last argument, which is in the slots even if there are no others.
static void address_callee(Translator *translator, const Instruction *send) {
  const uint32_t end = send[1].depth + send->count;
  lir_address(translator->lir, REG_CALLEE, translator_slot(translator, end));
}

void translator_call_stub(Translator *translator, const void *stub, const Instruction *send) {
  address_callee(translator, send);
  lir_address(translator->lir, REG_SITE, translator_data(translator, send->site));
  lir_call(translator->lir, lir_pointer(stub));
  translator_resume_at(translator, send + 1, true);
}

static void count(Translator *translator, const uint32_t *counter) {
  if (translator->gathers_feedback) {
    lir_add_memory(translator->lir, LIR_U32, translator_data(translator, counter), 1);
  }
}

// The key is read from the site at each send, so relinking needs no change to the code.
static void call_through_first_entry(Translator *translator, const Instruction *send) {
  Lir *lir = translator->lir;
  const LirLabel other = lir_new_label(lir);
  const LirOperand key = translator_data(translator, &send->site->key);
  emit_branch_if_immediate(lir, REG_RECEIVER, other);
  emit_object_class_index(lir, REG_CLASS_INDEX, REG_RECEIVER, false);
  lir_branch32(lir, LIR_NE, REG_CLASS_INDEX, key, other);
  count(translator, &send->site->count);
  lir_load(lir, LIR_I64, REG_ROUTINE, translator_data(translator, &send->site->target));
  address_callee(translator, send);
  lir_call(lir, ROUTINE_FIELD(REG_ROUTINE, entry));
  translator_resume_at(translator, send + 1, true);
  const LirLabel done = lir_here(lir);

  lir_begin_cold(lir);
  lir_bind(lir, other);
  translator->data_is_loaded = true;
  translator_call_stub(translator, translator->stubs->send, send);
  lir_jump(lir, done);
  lir_end_cold(lir);
}

void translator_send(Translator *translator, const Instruction *send) {
  const uint32_t receiver = send[1].depth - 1U;
  const SendSite *site = send->site;
  const bool is_directed = send->operation == OP_SEND_DIRECTED_SUPER;
  if (is_directed) translator_load(translator, REG_CLASS_INDEX, --translator->depth);
  if (translator->stack[receiver].kind != VALUE_ACCUMULATOR) {
    translator_free_accumulator(translator);
    translator_load(translator, REG_RECEIVER, receiver);
    if (translator->stack[receiver].kind != VALUE_IN_PLACE)
      translator->stack[receiver].kind = VALUE_ACCUMULATOR;
  }
  translator_flush_below(translator, translator->depth);
  if (is_directed) {
    translator_call_stub(translator, translator->stubs->send_directed, send);
  } else if ((site->key & ~CACHE_KEY_FLUSHED) > CLASS_INDEX_LAST_HIDDEN && site->extra == NULL) {
    call_through_first_entry(translator, send);
  } else {
    translator_call_stub(translator, translator->stubs->send, send);
  }
  translator->depth = receiver;
  translator_push_accumulator(translator);
}

// The stack is flushed. Registers that were loaded stay loaded.
void translator_check_events(Translator *translator, const Instruction *next,
                             const void *when_hot) {
  Lir *lir = translator->lir;
  const LirLabel hot = lir_new_label(lir);
  const LirLabel event = lir_new_label(lir);
  const bool counts = translator->gathers_feedback;
  if (counts)
    lir_count_down(lir, LIR_S32, translator_data(translator, &translator->routine->budget), 1, hot);
  const bool data = translator->data_is_loaded;
  const bool self = translator->self_is_loaded;
  const LirLabel check = lir_here(lir);
  lir_branch(lir, LIR_ABOVE_EQ, REG_FRAME, VM_FIELD(stack_limit), event);
  const LirLabel done = lir_here(lir);

  lir_begin_cold(lir);
  if (counts) {
    lir_bind(lir, hot);
    translator_call_runtime(translator, when_hot, next);
    translator_resume_at(translator, next, false);
    translator_reload_registers(translator, data, self);
    lir_jump(lir, check);
  }
  lir_bind(lir, event);
  lir_call(lir, lir_pointer(translator->stubs->check_events));
  translator_resume_at(translator, next, false);
  translator_reload_registers(translator, data, self);
  lir_jump(lir, done);
  lir_end_cold(lir);
}

// The interpreter enters a loop at its backward jump, so that each turn is checked and counted.
void translator_jump(Translator *translator, const Instruction *jump) {
  translator_flush_below(translator, translator->depth);
  if (jump->index <= index_of(translator, jump)) {
    translator_forget_registers(translator);
    translator->points[translator->point_count++] = (CodePoint){
        .offset = lir_here(translator->lir), .instruction = jump->index, .is_loop_entry = true};
    translator_check_events(translator, &translator->routine->instructions[jump->index],
                            baseline_hot_loop);
  }
  lir_jump(translator->lir, translator->labels[jump->index]);
}

void translator_test_boolean(Translator *translator, const Instruction *jump, Outcomes outcomes) {
  Lir *lir = translator->lir;
  const LirLabel not_boolean = lir_new_label(lir);
  lir_sub(lir, R(1), R(0), lir_reg(REG_NIL));
  lir_branch(lir, LIR_EQ, R(1), lir_imm(FALSE_OFFSET), outcomes.if_false);
  lir_branch(lir, LIR_NE, R(1), lir_imm(TRUE_OFFSET), not_boolean);

  // The frame goes on in the interpreter.
  const bool data = translator->data_is_loaded;
  lir_begin_cold(lir);
  lir_bind(lir, not_boolean);
  lir_move(lir, R(2), lir_reg(R(0)));
  translator_call_runtime(translator, operation_must_be_boolean, jump);
  lir_trap(lir);
  lir_end_cold(lir);
  translator->data_is_loaded = data;
}

const Instruction *translator_following_jump(const Instruction *instruction) {
  const Instruction *next = instruction + 1;
  return (next->operation == OP_JUMP_IF_TRUE || next->operation == OP_JUMP_IF_FALSE) &&
                 !next->is_jump_target
             ? next
             : NULL;
}

void translator_finish_condition(Translator *translator, const Instruction *jump,
                                 Outcomes outcomes) {
  Lir *lir = translator->lir;
  if (jump == NULL) {
    const LirLabel done = lir_new_label(lir);
    lir_bind(lir, outcomes.if_true);
    emit_boolean(lir, R(0), true);
    lir_jump(lir, done);
    lir_bind(lir, outcomes.if_false);
    emit_boolean(lir, R(0), false);
    lir_bind(lir, done);
    translator_push_accumulator(translator);
    return;
  }
  const bool jumps_if_true = jump->operation == OP_JUMP_IF_TRUE;
  const bool data = translator->data_is_loaded;
  if (!jumps_if_true) lir_jump(lir, outcomes.if_true);
  lir_bind(lir, jumps_if_true ? outcomes.if_true : outcomes.if_false);
  count(translator, &jump->taken);
  lir_jump(lir, translator->labels[jump->index]);
  translator->data_is_loaded = data;
  lir_bind(lir, jumps_if_true ? outcomes.if_false : outcomes.if_true);
  count(translator, &jump->not_taken);
}
