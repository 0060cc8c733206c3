#include "vm/cogit/optimizer/codegen/emit_objects.h"

void objects_load_class_index(Emitter *e, LirReg result, LirReg object) {
  emit_object_class_index(e->lir, result, object, e->broker->views->has_few_classes);
}

// The value's word of the frame, through `storage`; NULL if that is not in use.
static const LirOperand *home_of(const Emitter *e, const Node *value, LirOperand *storage) {
  *storage = frame_word(e, value->slot);
  return node_is_variable(value) && set_has(e->now->in_slot, value->id) ? storage : NULL;
}

static void step_past_forwarder(Emitter *e, const Node *value, LirReg reg) {
  LirOperand home;
  emit_step_past_forwarder(e->lir, reg, home_of(e, value, &home));
}

// ---- Allocation

static void store_inputs(Emitter *e, LirReg object) {
  for (uint32_t i = 0; i < e->node->input_count; i++)
    registers_store(e, e->node->inputs[i], slot_operand(object, i));
}

// An object and those that it holds are made one straight after the other. The first takes the room
// of them all, and each fills its own slots.
void objects_emit_allocate(Emitter *e) {
  enum { MOST_TOGETHER = 3 };
  Node *first = e->node;
  if (e->allocated_ahead > 0) {
    e->allocated_ahead--;
    store_inputs(e, first->reg);
    return;
  }
  NewObject objects[MOST_TOGETHER];
  uint32_t count = 0;
  for (; count < MOST_TOGETHER && e->node->operation == NODE_ALLOCATE; e->node = e->node->next)
    objects[count++] = (NewObject){registers_define(e, NO_INPUT), e->node->header};
  e->node = first;
  e->allocated_ahead = count - 1;
  emit_allocate_together(e->lir, e->stubs, objects, count, e->scratch);
  store_inputs(e, first->reg);
}

void objects_emit_ensure_context(Emitter *e) {
  Lir *lir = e->lir;
  const LirReg result = registers_define(e, NO_INPUT);
  const LirLabel done = lir_new_label(lir);
  lir_load(lir, LIR_I64, result, FRAME_FIELD(REG_FRAME, context));
  lir_branch(lir, LIR_NE, result, lir_imm(0), done);
  emit_allocate(lir, e->stubs, result, e->node->header, e->scratch);
  store_inputs(e, result);
  lir_store(lir, LIR_I64, result, FRAME_FIELD(REG_FRAME, context));
  lir_bind(lir, done);
}

void objects_emit_allocate_filled(Emitter *e) {
  enum { MOST_UNROLLED_WORDS = 16 };
  Node *const *inputs = e->node->inputs;
  if (node_is_constant(inputs[0]) && node_is_constant(inputs[1]) && inputs[1]->bits > 0 &&
      inputs[1]->bits <= MOST_UNROLLED_WORDS) {
    const LirReg result = registers_define(e, NO_INPUT);
    emit_allocate(e->lir, e->stubs, result, (uint64_t)inputs[0]->bits, e->scratch);
    for (int64_t i = 0; i < inputs[1]->bits; i++)
      registers_store(e, inputs[2], slot_operand(result, i));
    return;
  }
  const LirReg header = registers_use(e, inputs[0]);
  const LirReg words = registers_use(e, inputs[1]);
  const LirReg filler = registers_use(e, inputs[2]);
  const LirReg temporary = registers_temporary(e);
  emit_allocate_filled(e->lir, e->stubs, registers_define(e, NO_INPUT), header, words, filler,
                       (LirReg[]){e->scratch, temporary});
}

// ---- Classes and forwarders

void objects_load_any_class_index(Emitter *e, LirReg result, LirReg value) {
  const LirLabel done = lir_new_label(e->lir);
  emit_skip_with_tag(e->lir, result, value, done);
  objects_load_class_index(e, result, value);
  lir_bind(e->lir, done);
}

void objects_emit_class_index(Emitter *e) {
  Lir *lir = e->lir;
  const Node *value = e->node->inputs[0];
  const LirReg object = registers_use(e, e->node->inputs[0]);
  const LirReg result = registers_define(e, NO_INPUT);
  const LirLabel done = lir_new_label(lir);
  const LirLabel forwarded = lir_new_label(lir);
  if (e->node->subject.may_be_immediate) emit_skip_with_tag(lir, result, object, done);
  const LirLabel again = lir_here(lir);
  objects_load_class_index(e, result, object);
  if (e->node->subject.may_be_forwarder) {
    lir_branch(lir, LIR_EQ, result, lir_imm(CLASS_INDEX_FORWARDER), forwarded);
    lir_begin_cold(lir);
    lir_bind(lir, forwarded);
    step_past_forwarder(e, value, object);
    lir_jump(lir, again);
    lir_end_cold(lir);
  }
  lir_bind(lir, done);
}

// Of a CHECK_TARGET too.
void objects_emit_check_class(Emitter *e) {
  Lir *lir = e->lir;
  Node *node = e->node;
  const Subject subject = node->subject;
  const bool is_target = node->operation == NODE_CHECK_TARGET;
  const LirReg value = registers_use(e, node->inputs[0]);
  const LirOperand wanted = registers_use_word(e, subject.class_index);
  const LirLabel failure = safepoints_failure_label(e);
  const LirLabel mismatch = is_target || subject.may_be_forwarder ? lir_new_label(lir) : failure;
  const LirLabel again = lir_here(lir);
  if (subject.may_be_immediate) emit_branch_if_immediate(lir, value, failure);
  if (is_target) {
    emit_header_bits(lir, e->scratch, value, HEADER_CLASS_INDEX_MASK | HEADER_STORE_CHECK);
  } else {
    objects_load_class_index(e, e->scratch, value);
  }
  lir_branch(lir, LIR_NE, e->scratch, wanted, mismatch);
  if (mismatch == failure) return;
  lir_begin_cold(lir);
  lir_bind(lir, mismatch);
  if (is_target) {
    node->reason = REASON_HOISTED;
    lir_and(lir, e->scratch, e->scratch, lir_imm(HEADER_CLASS_INDEX_MASK));
    lir_branch(lir, LIR_EQ, e->scratch, lir_imm(subject.class_index), safepoints_failure_label(e));
  }
  lir_branch(lir, LIR_NE, e->scratch, lir_imm(CLASS_INDEX_FORWARDER), failure);
  step_past_forwarder(e, node->inputs[0], value);
  lir_jump(lir, again);
  lir_end_cold(lir);
}

static void follow_inputs(Emitter *e) {
  for (uint32_t i = 0; i < e->node->input_count; i++) {
    const Node *value = e->node->inputs[i];
    LirOperand home;
    if (node_is_variable(value))
      emit_follow(e->lir, value->reg, type_may_be(value->type, KIND_IMMEDIATE),
                  home_of(e, value, &home));
  }
}

// Forwarders last until the next full collection, so if there are some now there will be later.
void objects_emit_follow(Emitter *e) {
  Lir *lir = e->lir;
  for (uint32_t i = 0; i < e->node->input_count; i++) registers_use(e, e->node->inputs[i]);
  if (e->broker->views->has_forwarders || e->node->input_count == 1) {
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

void objects_emit_check_same(Emitter *e) {
  Lir *lir = e->lir;
  const LirReg first = registers_use(e, e->node->inputs[0]);
  const LirReg second = registers_use(e, e->node->inputs[1]);
  const LirLabel failure = safepoints_failure_label(e);
  const LirLabel look = lir_new_label(lir);
  lir_branch(lir, LIR_NE, first, lir_reg(second), look);
  const LirLabel done = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, look);
  follow_inputs(e);
  lir_branch(lir, LIR_NE, first, lir_reg(second), failure);
  lir_jump(lir, done);
  lir_end_cold(lir);
}

// ---- Slots

LirOperand objects_address_of(Emitter *e, const Node *access, uint32_t index_operand) {
  Node *index = access->input_count > index_operand ? access->inputs[index_operand] : NULL;
  const LirReg base = registers_use(e, access->inputs[0]);
  const int64_t offset = access->access.offset;
  if (index == NULL) return lir_mem(base, offset);
  if (node_is_constant(index) &&
      (index->representation == REP_RAW || oop_is_immediate((Oop)index->bits))) {
    return lir_mem(base, offset + (int64_t)((uint64_t)index->bits << access->access.shift));
  }
  return lir_indexed(base, registers_use(e, index), access->access.shift, offset);
}

// `left` is a tagged index for LIR_LE, and one less for LIR_BELOW. The count is in the scratch.
static void branch_if_beyond(const Emitter *e, LirReg left, LirLabel target) {
  Lir *lir = e->lir;
  if (e->node->condition == LIR_LE) {
    lir_branch(lir, LIR_LT, e->scratch, lir_shifted(left, LIR_RIGHT_ARITHMETIC, TAG_BITS), target);
  } else if (lir_machine.two_address) {
    lir_shl(lir, e->scratch, e->scratch, lir_imm(TAG_BITS));
    lir_branch(lir, LIR_ABOVE_EQ, left, lir_reg(e->scratch), target);
  } else {
    lir_branch(lir, LIR_ABOVE_EQ, left, lir_shifted(e->scratch, LIR_LEFT, TAG_BITS), target);
  }
}

void objects_emit_check_index(Emitter *e) {
  Lir *lir = e->lir;
  const Node *index = e->node->inputs[0];
  const LirReg object = registers_use(e, e->node->inputs[1]);
  if (node_is_constant(index) && e->node->condition == LIR_LE && index->type.min >= 0 &&
      index->type.kinds == KIND_INTEGER && index->type.max < HEADER_SLOT_COUNT_OVERFLOW) {
    emit_branch_on_slot_count(lir, LIR_BELOW, object, (uint8_t)index->type.min,
                              safepoints_failure_label(e));
    return;
  }
  const LirReg left = registers_use(e, e->node->inputs[0]);
  const LirLabel failure = safepoints_failure_label(e);
  const LirLabel beyond = lir_new_label(lir);
  emit_short_slot_count(lir, e->scratch, object);
  branch_if_beyond(e, left, beyond);
  const LirLabel done = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, beyond);
  emit_branch_on_slot_count(lir, LIR_NE, object, HEADER_SLOT_COUNT_OVERFLOW, failure);
  emit_long_slot_count(lir, e->scratch, object);
  branch_if_beyond(e, left, failure);
  lir_jump(lir, done);
  lir_end_cold(lir);
}

void objects_emit_size(Emitter *e) {
  const Node *node = e->node;
  const LirReg object = registers_use(e, node->inputs[0]);
  const LirReg result = registers_define(e, NO_INPUT);
  emit_element_count(e->lir, result, object, node->layout.element_shift, e->scratch);
  emit_tag(e->lir, result, result,
           TAG_SMALL_INTEGER - (int64_t)node->layout.fixed_slots * OBJECT_SLOT_BYTES);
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
  const LirReg result = registers_define(e, NO_INPUT);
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

void objects_emit_load(Emitter *e) {
  const Node *node = e->node;
  const LirOperand memory = objects_address_of(e, node, 1);
  lir_load(e->lir, (LirType)node->access.width, registers_define(e, ANY_INPUT), memory);
}

static StoredValue stored_value(uint8_t kinds) {
  if (kinds == (KIND_SMALL_FLOAT | KIND_OBJECT)) return STORED_FLOAT;
  return (kinds & KIND_IMMEDIATE) != 0 ? STORED_ANY : STORED_POINTER;
}

void objects_emit_store(Emitter *e) {
  const Node *node = e->node;
  Node *value = node->inputs[1];
  const LirOperand memory = objects_address_of(e, node, 2);
  if (node->access.barrier_kinds != 0) {
    emit_store(e->lir, e->stubs, memory, registers_use(e, value),
               stored_value((uint8_t)node->access.barrier_kinds), e->scratch);
  } else if (node->access.width == LIR_I64) {
    registers_offer(e, value);
    registers_store(e, value, memory);
  } else {
    lir_store(e->lir, (LirType)node->access.width, registers_use(e, value), memory);
  }
}
