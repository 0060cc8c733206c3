#include "vm/cogit/objects/objects.h"

void emit_format(Lir *lir, LirReg result, LirReg object) {
  lir_load(lir, LIR_U8, result, lir_mem(object, HEADER_FORMAT_BYTE));
  lir_and(lir, result, result, lir_imm(HEADER_FORMAT_MASK));
}

void emit_hash(Lir *lir, LirReg result, LirReg object) {
  lir_load(lir, LIR_U32, result, lir_mem(object, HEADER_HASH_BYTE));
  lir_and(lir, result, result, lir_imm(HEADER_HASH_MASK));
}

void emit_element_count(Lir *lir, LirReg result, LirReg object, uint32_t shift, LirReg scratch) {
  const LirLabel large = lir_new_label(lir);
  emit_short_slot_count(lir, result, object);
  lir_branch(lir, LIR_EQ, result, lir_imm(HEADER_SLOT_COUNT_OVERFLOW), large);
  const LirLabel counted = lir_here(lir);
  if (shift != 0) {
    lir_load(lir, LIR_U8, scratch, lir_mem(object, HEADER_FORMAT_BYTE));
    lir_and(lir, scratch, scratch, lir_imm((1 << shift) - 1));
    lir_shl(lir, result, result, lir_imm(shift));
    lir_sub(lir, result, result, lir_reg(scratch));
  }

  lir_begin_cold(lir);
  lir_bind(lir, large);
  emit_long_slot_count(lir, result, object);
  lir_jump(lir, counted);
  lir_end_cold(lir);
}

// ---- Classes. An immediate's class index is its tag.

void emit_class_index(Lir *lir, LirReg result, LirReg value) {
  const LirLabel done = lir_new_label(lir);
  lir_and(lir, result, value, lir_imm(TAG_MASK));
  lir_branch(lir, LIR_NE, result, lir_imm(0), done);
  emit_object_class_index(lir, result, value, false);
  lir_bind(lir, done);
}

void emit_skip_with_tag(Lir *lir, LirReg result, LirReg value, LirLabel done) {
  const LirLabel immediate = lir_new_label(lir);
  emit_branch_if_immediate(lir, value, immediate);
  lir_begin_cold(lir);
  lir_bind(lir, immediate);
  lir_and(lir, result, value, lir_imm(TAG_MASK));
  lir_jump(lir, done);
  lir_end_cold(lir);
}

void emit_object_class_index(Lir *lir, LirReg result, LirReg object, bool is_short) {
  if (is_short) {
    lir_load(lir, LIR_U16, result, lir_mem(object, 0));
  } else {
    emit_header_bits(lir, result, object, HEADER_CLASS_INDEX_MASK);
  }
}

void emit_class_at(Lir *lir, LirReg result, LirReg class_index) {
  lir_load(lir, LIR_I64, result, VM_FIELD(heap.class_table));
  lir_load(lir, LIR_I64, result, lir_indexed(result, class_index, WORD_SHIFT, 0));
}

// ---- Forwarders

void emit_step_past_forwarder(Lir *lir, LirReg value, const LirOperand *home) {
  emit_load_slot(lir, value, value, 0);
  if (home != NULL) lir_store(lir, LIR_I64, value, *home);
}

// No other object that a program holds has a hidden class.
void emit_follow(Lir *lir, LirReg value, bool may_be_immediate, const LirOperand *home) {
  const LirLabel done = lir_new_label(lir);
  const LirLabel forwarded = lir_new_label(lir);
  const LirLabel again = lir_here(lir);
  if (may_be_immediate) emit_branch_if_immediate(lir, value, done);
  emit_branch_unless_flagged(lir, value, HEADER_CLASS_INDEX_MASK & ~CLASS_INDEX_LAST_HIDDEN,
                             forwarded);
  lir_bind(lir, done);

  lir_begin_cold(lir);
  lir_bind(lir, forwarded);
  emit_step_past_forwarder(lir, value, home);
  lir_jump(lir, again);
  lir_end_cold(lir);
}
