#include "vm/cogit/stubs/objects.h"

void emit_class_index(Lir *lir, LirReg result, LirReg value) {
  const LirLabel done = lir_new_label(lir);
  lir_and(lir, result, value, lir_imm(TAG_MASK));
  lir_branch(lir, LIR_NE, result, lir_imm(0), done);
  emit_header_bits(lir, result, value, HEADER_CLASS_INDEX_MASK);
  lir_bind(lir, done);
}

void emit_allocate(Lir *lir, const Stubs *stubs, uint32_t class_index, uint32_t format,
                   uint32_t slot_count, LirReg scratch) {
  const int64_t header =
      (int64_t)(header_make(class_index, format, slot_count) | HEADER_REMEMBERED);
  const LirLabel full = lir_new_label(lir);
  lir_load(lir, LIR_I64, R(0), VM_FIELD(heap.young_top));
  lir_add(lir, scratch, R(0), lir_imm((int64_t)object_bytes_for_slots(slot_count)));
  lir_branch(lir, LIR_ABOVE, scratch, VM_FIELD(heap.young_limit), full);
  lir_store(lir, LIR_I64, scratch, VM_FIELD(heap.young_top));
  lir_store_immediate(lir, LIR_I64, header, lir_mem(R(0), 0));
  const LirLabel done = lir_here(lir);

  lir_begin_cold(lir);
  lir_bind(lir, full);
  lir_move(lir, R(0), lir_imm(header));
  lir_call(lir, lir_pointer(stubs->allocate));
  lir_jump(lir, done);
  lir_end_cold(lir);
}

void emit_branch_unless_young(Lir *lir, LirReg value, LirReg scratch, LirLabel done) {
  emit_branch_if_immediate(lir, value, done);
  lir_sub(lir, scratch, value, VM_FIELD(heap.barrier.young_start));
  lir_branch(lir, LIR_ABOVE_EQ, scratch, VM_FIELD(heap.barrier.young_size), done);
}

void emit_check_receiver_fits(Lir *lir, LirReg routine, LirOperand receiver, LirLabel unfit) {
  const LirLabel fits = lir_new_label(lir);
  lir_load(lir, LIR_U32, R(7), ROUTINE_FIELD(routine, field_count));
  lir_branch(lir, LIR_EQ, R(7), lir_imm(0), fits);
  lir_move(lir, R(5), receiver);
  emit_branch_if_immediate(lir, R(5), unfit);
  lir_load(lir, LIR_I64, R(4), lir_mem(R(5), 0));
  lir_extract(lir, R(5), R(4), HEADER_FORMAT_SHIFT, FORMAT_BITS);
  lir_branch(lir, LIR_ABOVE, R(5), lir_imm(FORMAT_EPHEMERON), unfit);
  lir_branch(lir, LIR_ABOVE, R(7), lir_shifted(R(4), LIR_RIGHT_LOGICAL, HEADER_SLOT_COUNT_SHIFT),
             unfit);
  lir_bind(lir, fits);
}
