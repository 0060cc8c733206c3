// Reading, writing and making objects.
#include "vm/cogit/baseline/translator.h"
#include "vm/runtime/operations.h"

// Hands the instruction to the runtime, out of line, and rejoins at `done`.
static void emit_general_case(Translator *translator, const Instruction *instruction, bool is_store,
                              LirLabel start, LirLabel done) {
  Lir *lir = translator->lir;
  const bool data = translator->data_is_loaded;
  const bool self = translator->self_is_loaded;
  lir_begin_cold(lir);
  lir_bind(lir, start);
  translator_call_runtime(translator,
                          is_store ? (const void *)operation_store : (const void *)operation_fetch,
                          instruction);
  translator_resume_at(translator, instruction + 1, !is_store);
  translator_reload_registers(translator, data, self);
  lir_jump(lir, done);
  lir_end_cold(lir);
}

// Leaves the object that the instruction reaches in R0, and answers the slot's index. It branches
// to `general` unless that is a plain access, with none of `forbidden` in the header.
static uint32_t reach(Translator *translator, const Instruction *instruction, uint64_t forbidden,
                      LirLabel general) {
  Lir *lir = translator->lir;
  const uint8_t operation = instruction->operation;
  if (operation == OP_PUSH_REMOTE || operation == OP_STORE_REMOTE) {
    lir_load(lir, LIR_I64, R(0), translator_slot(translator, instruction->index));
    emit_branch_if_immediate(lir, R(0), general);
    emit_header_bits(lir, R(1), R(0), HEADER_CLASS_INDEX_MASK | forbidden);
    lir_branch(lir, LIR_NE, R(1), lir_imm(CLASS_INDEX_ARRAY), general);
    emit_branch_on_slot_count(lir, LIR_BELOW_EQ, R(0), instruction->count, general);
    return instruction->count;
  }
  if (operation == OP_STORE_GLOBAL) {
    lir_load(lir, LIR_I64, R(0), translator_data(translator, &instruction->literal));
  } else {
    lir_move(lir, R(0), lir_reg(translator_self(translator)));
  }
  const uint32_t index = instruction->index;
  const bool stores = operation == OP_STORE_CONTEXT_FIELD;
  if (stores && (index == CONTEXT_STACK_POINTER || index >= CONTEXT_FIXED_SLOTS)) {
    emit_object_class_index(lir, R(1), R(0), false);
    lir_branch(lir, LIR_EQ, R(1), lir_imm(CLASS_INDEX_CONTEXT), general);
  } else if (stores || (operation == OP_PUSH_CONTEXT_FIELD && index < CONTEXT_METHOD)) {
    // Only the first three fields of a married context are not the truth, but its frame must hear
    // of any store. An integer as its sender would make a context seem married.
    lir_branch_memory(lir, LIR_TEST_NONZERO, LIR_U8, slot_operand(R(0), CONTEXT_SENDER),
                      TAG_SMALL_INTEGER, general);
    if (stores && index == CONTEXT_SENDER) emit_branch_if_immediate(lir, R(2), general);
  }
  if (forbidden != 0) emit_branch_if_flagged(lir, R(0), forbidden, general);
  return operation == OP_STORE_GLOBAL ? ASSOCIATION_VALUE : index;
}

void translate_fetch(Translator *translator, const Instruction *instruction) {
  Lir *lir = translator->lir;
  const LirLabel general = lir_new_label(lir);
  translator_flush_below(translator, translator->depth);
  emit_load_slot(lir, R(0), R(0), reach(translator, instruction, 0, general));
  emit_general_case(translator, instruction, false, general, lir_here(lir));
  translator_push_accumulator(translator);
}

// The value is in R2, where the runtime call wants it too.
void translate_store(Translator *translator, const Instruction *instruction) {
  Lir *lir = translator->lir;
  const uint32_t top = translator->depth - 1;
  const LirLabel general = lir_new_label(lir);
  Oop constant = 0;
  const bool needs_barrier = !translator_constant(translator, top, &constant);
  translator_load(translator, R(2), top);
  translator->depth -= instruction->pops;
  translator_flush_below(translator, translator->depth);
  const uint32_t index = reach(translator, instruction, HEADER_STORE_CHECK, general);
  if (needs_barrier) {
    emit_store(lir, translator->stubs, slot_operand(R(0), index), R(2), STORED_ANY, R(1));
  } else {
    lir_store(lir, LIR_I64, R(2), slot_operand(R(0), index));
  }
  emit_general_case(translator, instruction, true, general, lir_here(lir));
}

void translate_class(Translator *translator) {
  Lir *lir = translator->lir;
  const LirLabel forwarded = lir_new_label(lir);
  translator_load(translator, R(2), --translator->depth);
  translator_free_accumulator(translator);
  const LirLabel again = lir_here(lir);
  emit_class_index(lir, R(1), R(2));
  lir_branch(lir, LIR_EQ, R(1), lir_imm(CLASS_INDEX_FORWARDER), forwarded);
  emit_class_at(lir, R(0), R(1));
  translator_push_accumulator(translator);

  lir_begin_cold(lir);
  lir_bind(lir, forwarded);
  emit_step_past_forwarder(lir, R(2), NULL);
  lir_jump(lir, again);
  lir_end_cold(lir);
}

static void fill_from_stack(Translator *translator, uint32_t first_slot, uint32_t first_index) {
  for (uint32_t slot = first_slot; slot < translator->depth; slot++) {
    translator_load(translator, R(1), slot);
    lir_store(translator->lir, LIR_I64, R(1), slot_operand(R(0), first_index + slot - first_slot));
  }
}

static void make_array(Translator *translator, const Instruction *instruction, uint32_t first) {
  emit_allocate(translator->lir, translator->stubs, R(0),
                fresh_header(CLASS_INDEX_ARRAY, FORMAT_INDEXABLE, instruction->count), R(1));
  fill_from_stack(translator, first, 0);
  for (uint32_t i = translator->depth - first; i < instruction->count; i++) {
    lir_store(translator->lir, LIR_I64, REG_NIL, slot_operand(R(0), i));
  }
}

static void make_full_closure(Translator *translator, const Instruction *instruction,
                              uint32_t first) {
  Lir *lir = translator->lir;
  const bool has_context = (instruction->index & CLOSURE_WITHOUT_CONTEXT) == 0;
  if (has_context) lir_call(lir, lir_pointer(translator->stubs->marry_frame));
  lir_move(lir, R(2), lir_reg(has_context ? R(0) : REG_NIL));
  emit_allocate(lir, translator->stubs, R(0),
                fresh_header(CLASS_INDEX_FULL_BLOCK_CLOSURE, FORMAT_FIXED_AND_INDEXABLE,
                             FULL_CLOSURE_FIRST_COPIED + instruction->count),
                R(1));
  lir_load(lir, LIR_I64, R(3), translator_data(translator, &instruction->literal));
  lir_store_pair(lir, R(2), R(3), slot_operand(R(0), CLOSURE_OUTER_CONTEXT));
  lir_store_immediate(lir, LIR_I64,
                      (int64_t)small_integer_from(method_argument_count(instruction->literal)),
                      slot_operand(R(0), CLOSURE_ARGUMENT_COUNT));
  if ((instruction->index & CLOSURE_RECEIVER_ON_STACK) != 0) {
    fill_from_stack(translator, first, FULL_CLOSURE_RECEIVER);
  } else {
    lir_store(lir, LIR_I64, translator_self(translator), slot_operand(R(0), FULL_CLOSURE_RECEIVER));
    fill_from_stack(translator, first, FULL_CLOSURE_FIRST_COPIED);
  }
}

static void make_v3_closure(Translator *translator, const Instruction *instruction,
                            uint32_t first) {
  Lir *lir = translator->lir;
  translator_flush_below(translator, translator->depth);
  lir_move(lir, LIR_C_ARGUMENT(0), lir_reg(REG_VM));
  lir_move(lir, LIR_C_ARGUMENT(1), lir_reg(REG_FRAME));
  lir_address(lir, LIR_C_ARGUMENT(2), translator_data(translator, instruction));
  lir_address(lir, LIR_C_ARGUMENT(3), translator_slot(translator, first));
  emit_call_helper(lir, lir_pointer(operation_new_closure));
  lir_move(lir, R(0), lir_reg(LIR_C_RESULT));
}

void translate_creation(Translator *translator, const Instruction *instruction) {
  const uint32_t first = instruction[1].depth - 1U;
  translator_free_accumulator(translator);
  if (instruction->operation == OP_PUSH_CONTEXT) {
    lir_call(translator->lir, lir_pointer(translator->stubs->marry_frame));
  } else if (instruction->operation == OP_PUSH_CLOSURE) {
    make_full_closure(translator, instruction, first);
  } else if (instruction->operation == OP_PUSH_V3_CLOSURE) {
    make_v3_closure(translator, instruction, first);
  } else {
    make_array(translator, instruction, first);
  }
  translator->depth = first;
  translator_push_accumulator(translator);
}
