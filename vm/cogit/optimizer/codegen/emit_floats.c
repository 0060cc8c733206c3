#include "vm/cogit/optimizer/codegen/emit_floats.h"

#include "vm/cogit/optimizer/codegen/emit_objects.h"
#include "vm/cogit/optimizer/codegen/frames.h"

// Only the rare float that is an object needs the barrier. So if `store` is not NULL, the slow path
// makes that store too, and the node itself needs none.
static void box(Emitter *e, LirReg result, LirReg value, LirOperand bias, Node *store,
                LirOperand slot) {
  Lir *lir = e->lir;
  const LirLabel must_be_boxed = lir_new_label(lir);
  emit_small_float_from(lir, result, value, bias, e->scratch, must_be_boxed);
  const LirLabel done = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, must_be_boxed);
  emit_allocate(lir, e->stubs, result, fresh_header(CLASS_INDEX_BOXED_FLOAT, FORMAT_WORDS_32, 1),
                e->scratch);
  lir_store(lir, LIR_F64, value, slot_operand(result, 0));
  if (store != NULL && store->access.barrier_kinds != 0) {
    emit_store(lir, e->stubs, slot, result, STORED_POINTER, e->scratch);
    store->access.barrier_kinds = 0;
  }
  lir_jump(lir, done);
  lir_end_cold(lir);
}

// A boxed float or, if the node accepts one, an integer that a double holds exactly.
static void unbox_other(Emitter *e, LirReg result, LirReg object, LirLabel failure, LirLabel done) {
  Lir *lir = e->lir;
  if (e->node->accepts_integer) {
    const LirLabel not_integer = lir_new_label(lir);
    emit_branch_unless_integer(lir, object, not_integer);
    lir_sar(lir, e->scratch, object, lir_imm(TAG_BITS));
    lir_int_to_float(lir, result, e->scratch);
    lir_sar(lir, e->scratch, e->scratch, lir_imm(53));
    lir_add(lir, e->scratch, e->scratch, lir_imm(1));
    lir_branch(lir, LIR_ABOVE, e->scratch, lir_imm(1), failure);
    lir_jump(lir, done);
    lir_bind(lir, not_integer);
  }
  emit_branch_if_immediate(lir, object, failure);
  objects_load_class_index(e, e->scratch, object);
  lir_branch(lir, LIR_NE, e->scratch, lir_imm(CLASS_INDEX_BOXED_FLOAT), failure);
  emit_branch_on_slot_count(lir, LIR_NE, object, 1, failure);
  lir_load(lir, LIR_F64, result, slot_operand(object, 0));
  lir_jump(lir, done);
}

// Where a value that is no immediate float goes on, out of line, and later comes back to `done`.
static LirLabel other_operand_label(Emitter *e, LirReg result, LirReg object, LirLabel done) {
  if (!node_has(e->node, MAY_FAIL)) return LIR_NO_LABEL;
  const LirLabel failure = safepoints_failure_label(e);
  lir_begin_cold(e->lir);
  const LirLabel other = lir_here(e->lir);
  unbox_other(e, result, object, failure, done);
  lir_end_cold(e->lir);
  return other;
}

// ---- Floats that only a slot wants, and that therefore need not pass through a general register

static bool serves_only_next(const Node *node) {
  return node->last_position == node->first_position + 1 &&
         !set_has(node->block->live_out, node->id);
}

static bool is_only_stored(const Graph *graph, const Node *node) {
  return node->operation == NODE_BOX_FLOAT && graph->converts_in_float_registers &&
         node_is_stored_at_once(node) && serves_only_next(node);
}

// Whether the node unboxes a float from a slot, and the next three only add to it and store that.
static bool starts_stored_sum(const Graph *graph, const Node *node) {
  const Node *sum = node->next;
  if (node->operation != NODE_UNBOX_FLOAT || node->input_count == 1 || node->snapshot == NULL ||
      sum->operation != NODE_FLOAT_BINARY || sum->inputs[0] == sum->inputs[1])
    return false;
  return ((sum->opcode == LIR_FSUB && sum->inputs[0] == node) ||
          (sum->opcode == LIR_FADD && (sum->inputs[0] == node || sum->inputs[1] == node))) &&
         serves_only_next(node) && serves_only_next(sum) && is_only_stored(graph, sum->next) &&
         sum->next->inputs[0] == sum;
}

// Ask after all that must have a register.
static FloatStore begin_store(Emitter *e, LirOperand slot, int64_t shift) {
  const LirOperand shift_operand = registers_use_word(e, shift);
  return (FloatStore){slot,       shift_operand,    registers_use_word(e, MIDDLE_FLOAT_MASK),
                      e->scratch, e->float_scratch, lir_new_label(e->lir)};
}

static void store_slowly(Emitter *e, Node *store, LirOperand slot, LirReg value, LirReg temporary) {
  box(e, temporary, value, lir_imm(SMALL_FLOAT_BIAS), store, slot);
  lir_store(e->lir, LIR_I64, temporary, slot);
}

static void emit_stored_box(Emitter *e) {
  Lir *lir = e->lir;
  Node *store = e->node->next;
  const LirOperand slot = objects_address_of(e, store, 2);
  const LirReg value = registers_use(e, e->node->inputs[0]);
  const LirReg temporary = registers_temporary(e);
  const FloatStore quick = begin_store(e, slot, MIDDLE_FLOAT_SHIFT);
  emit_store_small_float(lir, &quick, value);
  const LirLabel done = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, quick.unusual);
  store_slowly(e, store, slot, value, temporary);
  lir_jump(lir, done);
  lir_end_cold(lir);
  e->done_ahead = store;
}

static void emit_stored_sum(Emitter *e) {
  Lir *lir = e->lir;
  const Node *sum = e->node->next;
  Node *store = sum->next->next;
  const bool is_left = sum->inputs[0] == e->node;
  frames_ensure(e);
  const LirReg object = registers_use(e, e->node->inputs[0]);
  const LirReg bits = registers_use(e, e->node->inputs[1]);
  const LirReg operand = registers_use(e, sum->inputs[is_left]);
  const LirOperand slot = objects_address_of(e, store, 2);
  const LirReg temporary = registers_temporary(e);
  const FloatStore quick = begin_store(e, slot, MIDDLE_SUM_SHIFT);
  const LirLabel unboxed = lir_new_label(lir);
  const LirLabel other = other_operand_label(e, bits, object, unboxed);
  emit_store_small_float_sum(lir, &quick, object, bits, sum->opcode, operand);
  const LirLabel done = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, quick.unusual);
  emit_branch_unless_tagged(lir, object, TAG_SMALL_FLOAT, other);
  emit_small_float_value(lir, bits, object, lir_imm(SMALL_FLOAT_BIAS),
                         (LirReg[]){temporary, e->scratch}, LIR_NO_LABEL);
  lir_bind(lir, unboxed);
  lir_fbinary(lir, sum->opcode, bits, is_left ? bits : operand, is_left ? operand : bits);
  store_slowly(e, store, slot, bits, temporary);
  lir_jump(lir, done);
  lir_end_cold(lir);
  e->done_ahead = store;
}

// ---- The nodes

uint32_t floats_implied_words(const Graph *graph, const Node *node, int64_t words[2]) {
  const bool is_sum = starts_stored_sum(graph, node);
  if (is_sum || is_only_stored(graph, node)) {
    words[0] = MIDDLE_FLOAT_MASK;
    words[1] = is_sum ? MIDDLE_SUM_SHIFT : MIDDLE_FLOAT_SHIFT;
    return 2;
  }
  words[0] = SMALL_FLOAT_BIAS;
  return (node->operation == NODE_BOX_FLOAT || node->operation == NODE_UNBOX_FLOAT ||
          node->operation == NODE_DECODE_FLOAT) &&
         node->input_count == 1;
}

void floats_emit_box(Emitter *e) {
  const Node *node = e->node;
  if (is_only_stored(e->graph, node)) {
    emit_stored_box(e);
    return;
  }
  Node *store = node_is_stored_at_once(node) ? node->next : NULL;
  const LirOperand slot = store != NULL ? objects_address_of(e, store, 2) : lir_imm(0);
  const LirReg value = registers_use(e, node->inputs[0]);
  const LirReg result = registers_define(e, NO_INPUT);
  box(e, result, value, registers_use_word(e, SMALL_FLOAT_BIAS), store, slot);
}

void floats_emit_unbox(Emitter *e) {
  if (starts_stored_sum(e->graph, e->node)) {
    emit_stored_sum(e);
    return;
  }
  Lir *lir = e->lir;
  Node *const *inputs = e->node->inputs;
  const LirReg object = registers_use(e, inputs[0]);
  const LirLabel done = lir_new_label(lir);
  if (e->node->input_count > 1) {
    const LirReg bits = registers_use(e, inputs[1]);
    registers_define_as(e, bits);
    emit_small_float_bits_value(lir, bits, object, e->scratch,
                                other_operand_label(e, bits, object, done));
  } else {
    const bool is_used_up = node_is_variable(inputs[0]) && !registers_is_live_after(e, inputs[0]);
    const LirReg scratches[] = {is_used_up ? object : registers_temporary(e), e->scratch};
    const LirReg result = registers_define(e, NO_INPUT);
    const LirOperand bias = registers_use_word(e, SMALL_FLOAT_BIAS);
    emit_small_float_value(lir, result, object, bias, scratches,
                           other_operand_label(e, result, object, done));
  }
  lir_bind(lir, done);
}
