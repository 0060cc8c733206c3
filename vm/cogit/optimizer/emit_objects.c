// The nodes that know the object format: floats, classes, slots and allocation.
#include "vm/cogit/optimizer/emitter.h"

static LirOperand spare_word(const Emitter *e, uint32_t index) {
  return lir_absolute(&e->optimizer->data->spare[index]);
}

static void load_class_index(Emitter *e, LirReg result, LirReg object) {
  Vm *vm = e->graph->vm;
  if (heap_class_index_end(&vm->heap) <= HEAP_FEW_CLASSES) {
    vm->compares_short_class_indices = true;
    lir_load(e->lir, LIR_U16, result, lir_mem(object, 0));
  } else {
    lir_load(e->lir, LIR_U32, result, lir_mem(object, 0));
    lir_and(e->lir, result, result, lir_imm(HEADER_CLASS_INDEX_MASK));
  }
}

// Replaces a forwarder by its target, in its register and in the frame.
static void step_past_forwarder(Emitter *e, const Node *value, LirReg reg, bool is_in_slot) {
  lir_load(e->lir, LIR_I64, reg, slot_operand(reg, 0));
  if (is_in_slot) lir_store(e->lir, LIR_I64, reg, frame_word(value->slot));
}

static bool is_in_slot(const Emitter *e, const Node *value) {
  return node_is_variable(value) && set_has(e->now->in_slot, value->id);
}

// ---- Allocation

// The slow path; `header` must not be `result`. Every other register survives.
static void call_allocator(Emitter *e, LirReg result, LirOperand header) {
  Lir *lir = e->lir;
  if (result != LIR_R(0)) lir_store(lir, LIR_I64, LIR_R(0), spare_word(e, 0));
  lir_move(lir, LIR_R(0), header);
  lir_call(lir, lir_pointer(e->stubs->allocate));
  lir_move(lir, result, lir_reg(LIR_R(0)));
  if (result != LIR_R(0)) lir_load(lir, LIR_I64, LIR_R(0), spare_word(e, 0));
}

// `result` has the nursery's top, and `scratch` the end of the new object.
static void claim(Emitter *e, LirReg result, LirOperand header) {
  Lir *lir = e->lir;
  const LirLabel full = lir_new_label(lir);
  lir_branch(lir, LIR_ABOVE, e->scratch, VM_FIELD(heap.young_limit), full);
  lir_store(lir, LIR_I64, e->scratch, VM_FIELD(heap.young_top));
  if (header.kind == LIR_OPERAND_IMMEDIATE) {
    lir_store_immediate(lir, LIR_I64, header.value, lir_mem(result, 0));
  } else {
    lir_store(lir, LIR_I64, header.reg, lir_mem(result, 0));
  }
  const LirLabel done = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, full);
  call_allocator(e, result, header);
  lir_jump(lir, done);
  lir_end_cold(lir);
}

static void allocate(Emitter *e, LirReg result, uint64_t header) {
  lir_load(e->lir, LIR_I64, result, VM_FIELD(heap.young_top));
  lir_add(e->lir, e->scratch, result,
          lir_imm((int64_t)object_bytes_for_slots(header >> HEADER_SLOT_COUNT_SHIFT)));
  claim(e, result, lir_imm((int64_t)header));
}

static void allocate_with_inputs(Emitter *e, LirReg result) {
  const Node *node = e->node;
  allocate(e, result, (uint64_t)node->value);
  for (uint32_t i = 0; i < node->input_count; i++)
    registers_store(e, node->inputs[i], slot_operand(result, i));
}

void objects_emit_allocate(Emitter *e) { allocate_with_inputs(e, registers_define(e, false)); }

void objects_emit_ensure_context(Emitter *e) {
  Lir *lir = e->lir;
  const LirReg result = registers_define(e, false);
  const LirLabel done = lir_new_label(lir);
  lir_load(lir, LIR_I64, result, FRAME_FIELD(REG_FRAME, context));
  lir_branch(lir, LIR_NE, result, lir_imm(0), done);
  allocate_with_inputs(e, result);
  lir_store(lir, LIR_I64, result, FRAME_FIELD(REG_FRAME, context));
  lir_bind(lir, done);
}

void objects_emit_allocate_filled(Emitter *e) {
  Lir *lir = e->lir;
  const LirReg header = registers_use(e, e->node->inputs[0]);
  const LirReg words = registers_use(e, e->node->inputs[1]);
  const LirReg filler = registers_use(e, e->node->inputs[2]);
  const LirReg result = registers_define(e, false);
  lir_load(lir, LIR_I64, result, VM_FIELD(heap.young_top));
  lir_address(lir, e->scratch, lir_indexed(result, words, 3, OBJECT_HEADER_BYTES));
  claim(e, result, lir_reg(header));
  lir_move(lir, e->scratch, lir_reg(words));
  const LirLabel next = lir_here(lir);
  lir_store(lir, LIR_I64, filler, lir_indexed(result, e->scratch, 3, 0));
  lir_sub(lir, e->scratch, e->scratch, lir_imm(1));
  lir_branch(lir, LIR_NE, e->scratch, lir_imm(0), next);
}

// ---- Floats

// Turned right by this much, an immediate float has a double's sign and fraction in their places,
// and its tag on top of its exponent.
enum { SMALL_FLOAT_ROTATION = TAG_BITS + 1 };
#define ROTATED_SMALL_FLOAT_EXCESS \
  (((uint64_t)TAG_SMALL_FLOAT << (64 - SMALL_FLOAT_ROTATION)) - (SMALL_FLOAT_EXPONENT_OFFSET >> 1))

void objects_emit_box_float(Emitter *e) {
  Lir *lir = e->lir;
  const LirReg value = registers_use(e, e->node->inputs[0]);
  const LirReg result = registers_define(e, false);
  const LirLabel unusual = lir_new_label(lir);
  lir_float_to_bits(lir, result, value);
  lir_sub(lir, result, result, lir_imm((int64_t)(SMALL_FLOAT_EXPONENT_OFFSET >> 1)));
  lir_ror(lir, result, result, lir_imm(64 - SMALL_FLOAT_ROTATION));
  lir_branch(lir, LIR_TEST_NONZERO, result, lir_imm(TAG_MASK), unusual);
  lir_branch(lir, LIR_BELOW_EQ, result, lir_imm(1 << TAG_BITS), unusual);
  const LirLabel tag = lir_here(lir);
  lir_add(lir, result, result, lir_imm(TAG_SMALL_FLOAT));
  const LirLabel done = lir_here(lir);

  lir_begin_cold(lir);
  lir_bind(lir, unusual);
  lir_float_to_bits(lir, e->scratch, value);
  lir_ror(lir, e->scratch, e->scratch, lir_imm(63));
  lir_shl(lir, result, e->scratch, lir_imm(TAG_BITS));
  lir_branch(lir, LIR_BELOW_EQ, e->scratch, lir_imm(1), tag);
  allocate(e, result, header_make(CLASS_INDEX_BOXED_FLOAT, FORMAT_WORDS_32, 1) | HEADER_REMEMBERED);
  lir_store(lir, LIR_F64, value, slot_operand(result, 0));
  lir_jump(lir, done);
  lir_end_cold(lir);
}

// A boxed float or, if the node accepts one, an integer that a double holds exactly.
static void unbox_other(Emitter *e, LirReg result, LirReg object, LirLabel failure, LirLabel done) {
  Lir *lir = e->lir;
  if ((e->node->variant & KIND_INTEGER) != 0) {
    const LirLabel not_integer = lir_new_label(lir);
    lir_branch(lir, LIR_TEST_ZERO, object, lir_imm(TAG_SMALL_INTEGER), not_integer);
    lir_sar(lir, e->scratch, object, lir_imm(TAG_BITS));
    lir_int_to_float(lir, result, e->scratch);
    lir_sar(lir, e->scratch, e->scratch, lir_imm(53));
    lir_add(lir, e->scratch, e->scratch, lir_imm(1));
    lir_branch(lir, LIR_ABOVE, e->scratch, lir_imm(1), failure);
    lir_jump(lir, done);
    lir_bind(lir, not_integer);
  }
  lir_branch(lir, LIR_TEST_NONZERO, object, lir_imm(TAG_MASK), failure);
  load_class_index(e, e->scratch, object);
  lir_branch(lir, LIR_NE, e->scratch, lir_imm(CLASS_INDEX_BOXED_FLOAT), failure);
  lir_load(lir, LIR_F64, result, slot_operand(object, 0));
  lir_jump(lir, done);
}

void objects_emit_unbox_float(Emitter *e) {
  Lir *lir = e->lir;
  const LirReg object = registers_use(e, e->node->inputs[0]);
  const LirReg result = registers_define(e, false);
  const LirLabel done = lir_new_label(lir);
  if (e->node->variant != KIND_SMALL_FLOAT) {
    const LirLabel failure = safepoints_failure_label(e);
    lir_begin_cold(lir);
    const LirLabel other = lir_here(lir);
    unbox_other(e, result, object, failure, done);
    lir_end_cold(lir);
    lir_branch(lir, LIR_TEST_ZERO, object, lir_imm(TAG_SMALL_FLOAT), other);
  }
  const LirLabel is_zero = lir_new_label(lir);
  lir_branch(lir, LIR_BELOW, object, lir_imm(1 << SMALL_FLOAT_ROTATION), is_zero);
  lir_ror(lir, e->scratch, object, lir_imm(SMALL_FLOAT_ROTATION));
  lir_sub(lir, e->scratch, e->scratch, lir_imm((int64_t)ROTATED_SMALL_FLOAT_EXCESS));
  const LirLabel has_bits = lir_here(lir);
  lir_bits_to_float(lir, result, e->scratch);
  lir_bind(lir, done);

  lir_begin_cold(lir);
  lir_bind(lir, is_zero);
  lir_shr(lir, e->scratch, object, lir_imm(TAG_BITS));
  lir_shl(lir, e->scratch, e->scratch, lir_imm(63));
  lir_jump(lir, has_bits);
  lir_end_cold(lir);
}

// ---- Classes and forwarders

// An immediate's class index is its tag.
static void skip_with_tag(Lir *lir, LirReg result, LirReg value, LirLabel done) {
  const LirLabel immediate = lir_new_label(lir);
  lir_branch(lir, LIR_TEST_NONZERO, value, lir_imm(TAG_MASK), immediate);
  lir_begin_cold(lir);
  lir_bind(lir, immediate);
  lir_and(lir, result, value, lir_imm(TAG_MASK));
  lir_jump(lir, done);
  lir_end_cold(lir);
}

void objects_load_any_class_index(Emitter *e, LirReg result, LirReg value) {
  const LirLabel done = lir_new_label(e->lir);
  skip_with_tag(e->lir, result, value, done);
  load_class_index(e, result, value);
  lir_bind(e->lir, done);
}

void objects_emit_class_index(Emitter *e) {
  Lir *lir = e->lir;
  const Node *value = e->node->inputs[0];
  const LirReg object = registers_use(e, e->node->inputs[0]);
  const LirReg result = registers_define(e, false);
  const LirLabel done = lir_new_label(lir);
  const LirLabel forwarded = lir_new_label(lir);
  if (e->node->variant != KIND_POINTER) skip_with_tag(lir, result, object, done);
  const LirLabel again = lir_here(lir);
  load_class_index(e, result, object);
  if (e->node->may_see_forwarder) {
    lir_branch(lir, LIR_EQ, result, lir_imm(CLASS_INDEX_FORWARDER), forwarded);
    lir_begin_cold(lir);
    lir_bind(lir, forwarded);
    step_past_forwarder(e, value, object, is_in_slot(e, value));
    lir_jump(lir, again);
    lir_end_cold(lir);
  }
  lir_bind(lir, done);
}

void objects_emit_check_class(Emitter *e) {
  Lir *lir = e->lir;
  const Node *value = e->node->inputs[0];
  const LirReg object = registers_use(e, e->node->inputs[0]);
  LirLabel mismatch = safepoints_failure_label(e);
  if (e->node->may_see_forwarder) {
    const LirLabel again = lir_here(lir);
    const LirLabel failure = mismatch;
    lir_begin_cold(lir);
    mismatch = lir_here(lir);
    lir_branch(lir, LIR_NE, e->scratch, lir_imm(CLASS_INDEX_FORWARDER), failure);
    step_past_forwarder(e, value, object, is_in_slot(e, value));
    lir_jump(lir, again);
    lir_end_cold(lir);
  }
  load_class_index(e, e->scratch, object);
  lir_branch(lir, LIR_NE, e->scratch, lir_imm(e->node->value), mismatch);
}

static void follow_inputs(Emitter *e) {
  Lir *lir = e->lir;
  for (uint32_t i = 0; i < e->node->input_count; i++) {
    const Node *value = e->node->inputs[i];
    if (!node_is_variable(value)) continue;
    const LirLabel done = lir_new_label(lir);
    const LirLabel forwarded = lir_new_label(lir);
    if (type_may_be(value->type, KIND_IMMEDIATE))
      lir_branch(lir, LIR_TEST_NONZERO, value->reg, lir_imm(TAG_MASK), done);
    const LirLabel again = lir_here(lir);
    lir_branch_memory(lir, LIR_TEST_ZERO, LIR_U32, lir_mem(value->reg, 0),
                      HEADER_CLASS_INDEX_MASK & ~CLASS_INDEX_LAST_HIDDEN, forwarded);
    lir_bind(lir, done);
    lir_begin_cold(lir);
    lir_bind(lir, forwarded);
    step_past_forwarder(e, value, value->reg, is_in_slot(e, value));
    lir_jump(lir, again);
    lir_end_cold(lir);
  }
}

// Forwarders last until the next full collection, so if there are some now there will be later.
// No other object that a program holds has a hidden class.
void objects_emit_follow(Emitter *e) {
  Lir *lir = e->lir;
  for (uint32_t i = 0; i < e->node->input_count; i++) registers_use(e, e->node->inputs[i]);
  if (e->graph->vm->heap.has_forwarders || e->node->input_count == 1) {
    follow_inputs(e);
    return;
  }
  const LirLabel look = lir_new_label(lir);
  lir_branch_memory(lir, LIR_NE, LIR_U8, VM_FIELD(heap.has_forwarders), 0, look);
  const LirLabel done = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, look);
  follow_inputs(e);
  lir_jump(lir, done);
  lir_end_cold(lir);
}

// ---- Slots

void objects_emit_size(Emitter *e) {
  Lir *lir = e->lir;
  const Node *node = e->node;
  const LirReg object = registers_use(e, node->inputs[0]);
  const LirReg result = registers_define(e, false);
  const LirLabel large = lir_new_label(lir);
  lir_load(lir, LIR_U8, result, lir_mem(object, HEADER_SLOT_COUNT_SHIFT / 8));
  lir_branch(lir, LIR_EQ, result, lir_imm(HEADER_SLOT_COUNT_OVERFLOW), large);
  const LirLabel counted = lir_here(lir);
  if (node->shift != 0) {
    lir_load(lir, LIR_U8, e->scratch, lir_mem(object, HEADER_FORMAT_SHIFT / 8));
    lir_and(lir, e->scratch, e->scratch, lir_imm((1 << node->shift) - 1));
    lir_shl(lir, result, result, lir_imm(node->shift));
    lir_sub(lir, result, result, lir_reg(e->scratch));
  }
  lir_shl(lir, result, result, lir_imm(TAG_BITS));
  lir_add(lir, result, result, lir_imm(TAG_SMALL_INTEGER - node->value * OBJECT_SLOT_BYTES));

  lir_begin_cold(lir);
  lir_bind(lir, large);
  lir_load(lir, LIR_I64, result, lir_mem(object, -OBJECT_HEADER_BYTES));
  lir_extract(lir, result, result, 0, HEADER_SLOT_COUNT_SHIFT);
  lir_jump(lir, counted);
  lir_end_cold(lir);
}

// Skips equal words, then equal bytes. A last word may differ only in its padding.
void objects_emit_compare_bytes(Emitter *e) {
  Lir *lir = e->lir;
  Node *const *inputs = e->node->inputs;
  const LirReg left = registers_use(e, inputs[0]);
  const LirReg right = registers_use(e, inputs[1]);
  const LirReg left_size = registers_use(e, inputs[2]);
  const LirReg right_size = registers_use(e, inputs[3]);
  const LirReg index = registers_temporary(e);
  const LirReg common = registers_temporary(e);
  const LirReg result = registers_define(e, false);
  const LirOperand left_bytes = lir_indexed(left, index, 0, OBJECT_HEADER_BYTES);
  const LirOperand right_bytes = lir_indexed(right, index, 0, OBJECT_HEADER_BYTES);
  const LirLabel by_bytes = lir_new_label(lir);
  const LirLabel by_sizes = lir_new_label(lir);
  const LirLabel done = lir_new_label(lir);
  lir_select(lir, LIR_LT, common, left_size, lir_reg(right_size), left_size, right_size);
  lir_shr(lir, common, common, lir_imm(TAG_BITS));
  lir_move(lir, index, lir_imm(0));
  lir_branch(lir, LIR_EQ, common, lir_imm(0), by_sizes);
  const LirLabel by_words = lir_here(lir);
  lir_load(lir, LIR_I64, result, left_bytes);
  lir_branch(lir, LIR_NE, result, right_bytes, by_bytes);
  lir_add(lir, index, index, lir_imm(sizeof(uint64_t)));
  lir_branch(lir, LIR_LT, index, lir_reg(common), by_words);
  lir_jump(lir, by_sizes);
  lir_bind(lir, by_bytes);
  lir_load(lir, LIR_U8, result, left_bytes);
  lir_load(lir, LIR_U8, e->scratch, right_bytes);
  lir_sub(lir, result, result, lir_reg(e->scratch));
  lir_shl(lir, result, result, lir_imm(TAG_BITS));
  lir_branch(lir, LIR_NE, result, lir_imm(0), done);
  lir_add(lir, index, index, lir_imm(1));
  lir_branch(lir, LIR_LT, index, lir_reg(common), by_bytes);
  lir_bind(lir, by_sizes);
  lir_sub(lir, result, left_size, lir_reg(right_size));
  lir_bind(lir, done);
  lir_add(lir, result, result, lir_imm(TAG_SMALL_INTEGER));
}

static LirOperand address_of(Emitter *e, Node *index) {
  const Node *node = e->node;
  const LirReg base = registers_use(e, node->inputs[0]);
  if (index == NULL) return lir_mem(base, node->value);
  if (node_is_constant(index) &&
      (index->representation == REP_RAW || oop_is_immediate((Oop)index->value))) {
    return lir_mem(base, node->value + (int64_t)((uint64_t)index->value << node->shift));
  }
  return lir_indexed(base, registers_use(e, index), node->shift, node->value);
}

void objects_emit_load(Emitter *e) {
  const Node *node = e->node;
  const LirOperand memory = address_of(e, node->input_count > 1 ? node->inputs[1] : NULL);
  lir_load(e->lir, (LirType)node->width, registers_define(e, true), memory);
}

// Otherwise it goes on, or to `done`.
static void branch_if_needs_remembering(Emitter *e, LirReg object, LirReg value, LirLabel remember,
                                        LirLabel done) {
  Lir *lir = e->lir;
  lir_branch_memory(lir, LIR_TEST_NONZERO, LIR_U32, lir_mem(object, 0), HEADER_REMEMBERED, done);
  if ((e->node->variant & KIND_IMMEDIATE) != 0)
    lir_branch(lir, LIR_TEST_NONZERO, value, lir_imm(TAG_MASK), done);
  lir_sub(lir, e->scratch, value, VM_FIELD(heap.barrier.young_start));
  lir_branch(lir, LIR_BELOW, e->scratch, VM_FIELD(heap.barrier.young_size), remember);
}

static void emit_barrier(Emitter *e, LirOperand memory, LirReg value) {
  Lir *lir = e->lir;
  const LirReg object = memory.reg;
  const LirLabel done = lir_new_label(lir);
  const LirLabel remember = lir_new_label(lir);
  // Few floats are boxed, so for them one test in line is enough.
  const bool is_float = e->node->variant == (KIND_SMALL_FLOAT | KIND_OBJECT);
  if (is_float) {
    lir_branch(lir, LIR_TEST_ZERO, value, lir_imm(TAG_SMALL_FLOAT), remember);
  } else {
    branch_if_needs_remembering(e, object, value, remember, done);
  }
  lir_bind(lir, done);

  lir_begin_cold(lir);
  lir_bind(lir, remember);
  if (is_float) {
    const LirLabel is_needed = lir_new_label(lir);
    branch_if_needs_remembering(e, object, value, is_needed, done);
    lir_jump(lir, done);
    lir_bind(lir, is_needed);
  }
  lir_address(lir, e->scratch, memory);
  if (memory.index != LIR_NO_REG) {
    const LirLabel has_no_cards = lir_new_label(lir);
    lir_branch_memory(lir, LIR_TEST_ZERO, LIR_U32, lir_mem(object, 0),
                      (int64_t)HEADER_HAS_DIRTY_CARDS, has_no_cards);
    lir_shr(lir, e->scratch, e->scratch, lir_imm(CARD_SHIFT));
    lir_add(lir, e->scratch, e->scratch, VM_FIELD(heap.barrier.card_base));
    lir_store_immediate(lir, LIR_U8, 1, lir_mem(e->scratch, 0));
    lir_jump(lir, done);
    lir_bind(lir, has_no_cards);
  }
  lir_store_pair(lir, LIR_R(0), LIR_R(1), spare_word(e, 0));
  lir_move(lir, LIR_R(0), lir_reg(object));
  lir_move(lir, LIR_R(1), lir_reg(e->scratch));
  lir_call(lir, lir_pointer(e->stubs->remember));
  lir_load_pair(lir, LIR_R(0), LIR_R(1), spare_word(e, 0));
  lir_jump(lir, done);
  lir_end_cold(lir);
}

void objects_emit_store(Emitter *e) {
  const Node *node = e->node;
  Node *value = node->inputs[1];
  const LirOperand memory = address_of(e, node->input_count > 2 ? node->inputs[2] : NULL);
  if (node->variant == 0 && node->width == LIR_I64) {
    registers_store(e, value, memory);
    return;
  }
  const LirReg reg = registers_use(e, value);
  lir_store(e->lir, (LirType)node->width, reg, memory);
  if (node->variant != 0) emit_barrier(e, memory, reg);
}
