#include "vm/cogit/objects/objects.h"

static void claim_up_to(Lir *lir, LirReg end, LirLabel full) {
  lir_branch(lir, LIR_ABOVE, end, VM_FIELD(heap.young_limit), full);
  lir_store(lir, LIR_I64, end, VM_FIELD(heap.young_top));
}

void emit_claim_room(Lir *lir, LirReg result, LirReg slot_count, uint32_t more_slots,
                     LirReg scratch, LirLabel full) {
  lir_load(lir, LIR_I64, result, VM_FIELD(heap.young_top));
  lir_address(lir, scratch,
              lir_indexed(result, slot_count, WORD_SHIFT,
                          OBJECT_HEADER_BYTES + (int64_t)more_slots * OBJECT_SLOT_BYTES));
  claim_up_to(lir, scratch, full);
}

static void store_header(Lir *lir, LirOperand header, LirOperand place) {
  if (header.kind == LIR_OPERAND_IMMEDIATE) {
    lir_store_immediate(lir, LIR_I64, header.value, place);
  } else {
    lir_store(lir, LIR_I64, header.reg, place);
  }
}

static void finish(Lir *lir, const Stubs *stubs, LirReg result, LirOperand header, LirLabel full) {
  store_header(lir, header, lir_mem(result, 0));
  const LirLabel done = lir_here(lir);

  lir_begin_cold(lir);
  lir_bind(lir, full);
  store_header(lir, header, STUB_WORD(0));
  lir_call(lir, lir_pointer(stubs->allocate));
  lir_load(lir, LIR_I64, result, STUB_WORD(0));
  lir_jump(lir, done);
  lir_end_cold(lir);
}

void emit_allocate(Lir *lir, const Stubs *stubs, LirReg result, uint64_t header, LirReg scratch) {
  const LirLabel full = lir_new_label(lir);
  lir_load(lir, LIR_I64, result, VM_FIELD(heap.young_top));
  lir_add(lir, scratch, result,
          lir_imm((int64_t)object_bytes_for_slots(header >> HEADER_SLOT_COUNT_SHIFT)));
  claim_up_to(lir, scratch, full);
  finish(lir, stubs, result, lir_imm((int64_t)header), full);
}

void emit_allocate_variable(Lir *lir, const Stubs *stubs, LirReg result, LirReg header,
                            LirReg words, LirReg scratch) {
  const LirLabel full = lir_new_label(lir);
  emit_claim_room(lir, result, words, 0, scratch, full);
  finish(lir, stubs, result, lir_reg(header), full);
}

void emit_fill_slots(Lir *lir, LirReg object, LirReg count, LirReg filler) {
  const LirLabel next = lir_here(lir);
  lir_store(lir, LIR_I64, filler, lir_indexed(object, count, WORD_SHIFT, 0));
  lir_sub(lir, count, count, lir_imm(1));
  lir_branch(lir, LIR_NE, count, lir_imm(0), next);
}
