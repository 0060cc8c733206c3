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

// For when eden is full. The header is in STUB_WORD(0).
static void allocate_slowly(Lir *lir, const Stubs *stubs, LirReg result) {
  lir_call(lir, lir_pointer(stubs->allocate));
  lir_load(lir, LIR_I64, result, STUB_WORD(0));
}

void emit_allocate_together(Lir *lir, const Stubs *stubs, const NewObject *objects, uint32_t count,
                            LirReg scratch) {
  const LirLabel full = lir_new_label(lir);
  const LirReg first = objects[0].result;
  int64_t bytes = 0;
  lir_load(lir, LIR_I64, first, VM_FIELD(heap.young_top));
  for (uint32_t i = 0; i < count; i++) {
    if (i > 0) lir_add(lir, objects[i].result, first, lir_imm(bytes));
    bytes += (int64_t)object_bytes_for_slots(objects[i].header >> HEADER_SLOT_COUNT_SHIFT);
  }
  lir_add(lir, scratch, first, lir_imm(bytes));
  claim_up_to(lir, scratch, full);
  for (uint32_t i = 0; i < count; i++)
    lir_store_immediate(lir, LIR_I64, (int64_t)objects[i].header, lir_mem(objects[i].result, 0));
  const LirLabel done = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, full);
  for (uint32_t i = 0; i < count; i++) {
    lir_store_immediate(lir, LIR_I64, (int64_t)objects[i].header, STUB_WORD(0));
    allocate_slowly(lir, stubs, objects[i].result);
  }
  lir_jump(lir, done);
  lir_end_cold(lir);
}

// The end of a loop of a few turns is seldom predicted. So a small object is filled as if it had
// this many slots, into eden's free room, and the rest of a larger one from its end backward.
enum { WORDS_FILLED_AT_ONCE = HEAP_SCRIBBLE_BYTES / OBJECT_SLOT_BYTES, WORDS_FILLED_PER_TURN = 4 };

void emit_allocate_filled(Lir *lir, const Stubs *stubs, LirReg result, LirReg header, LirReg words,
                          LirReg filler, const LirReg scratches[2]) {
  const LirReg end = scratches[0];
  const LirReg filled = scratches[1];
  const LirLabel full = lir_new_label(lir);
  const LirLabel done = lir_new_label(lir);
  lir_load(lir, LIR_I64, result, VM_FIELD(heap.young_top));
  lir_address(lir, end, lir_indexed(result, words, WORD_SHIFT, OBJECT_HEADER_BYTES));
  lir_address(lir, filled, slot_operand(result, WORDS_FILLED_AT_ONCE));
  claim_up_to(lir, end, full);
  lir_store(lir, LIR_I64, header, lir_mem(result, 0));
  for (int64_t i = 0; i < WORDS_FILLED_AT_ONCE; i++)
    lir_store(lir, LIR_I64, filler, slot_operand(result, i));
  lir_branch(lir, LIR_BELOW_EQ, end, lir_reg(filled), done);
  const LirLabel next = lir_here(lir);
  lir_sub(lir, end, end, lir_imm((int64_t)WORDS_FILLED_PER_TURN * OBJECT_SLOT_BYTES));
  for (int64_t i = 0; i < WORDS_FILLED_PER_TURN; i++)
    lir_store(lir, LIR_I64, filler, lir_mem(end, i * OBJECT_SLOT_BYTES));
  lir_branch(lir, LIR_ABOVE, end, lir_reg(filled), next);
  lir_bind(lir, done);
  lir_begin_cold(lir);
  lir_bind(lir, full);
  lir_store(lir, LIR_I64, header, STUB_WORD(0));
  allocate_slowly(lir, stubs, result);
  lir_move(lir, end, lir_reg(words));
  emit_fill_slots(lir, result, end, filler);
  lir_jump(lir, done);
  lir_end_cold(lir);
}

void emit_fill_slots(Lir *lir, LirReg object, LirReg count, LirReg filler) {
  const LirLabel next = lir_here(lir);
  lir_store(lir, LIR_I64, filler, lir_indexed(object, count, WORD_SHIFT, 0));
  lir_sub(lir, count, count, lir_imm(1));
  lir_branch(lir, LIR_NE, count, lir_imm(0), next);
}
