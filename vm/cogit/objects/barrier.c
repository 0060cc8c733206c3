// The machine form of vm/memory/object/barrier.h, which has the invariant.
#include "vm/cogit/objects/objects.h"

// `scratch` has the slot's address. Falls through if the barrier has no room left.
static void mark_card(Lir *lir, LirOperand slot, LirReg value, LirReg scratch, LirLabel done) {
  const LirLabel clean = lir_new_label(lir);
  const LirOperand card = lir_mem(scratch, 0);
  lir_shr(lir, scratch, scratch, lir_imm(CARD_SHIFT));
  lir_add(lir, scratch, scratch, VM_FIELD(heap.barrier.card_base));
  lir_branch_memory(lir, LIR_EQ, LIR_U8, card, 0, clean);
  lir_store_immediate(lir, LIR_U8, CARD_WHOLE, card);
  lir_jump(lir, done);
  lir_bind(lir, clean);
  // The value's register is borrowed. Reading it back from the slot would wait for that cache line.
  lir_store(lir, LIR_I64, value, STUB_WORD(0));
  lir_address(lir, value, slot);
  lir_or(lir, value, value, lir_imm(CARD_ONE_SLOT));
  lir_store(lir, LIR_U8, value, card);
  lir_load(lir, LIR_I64, value, STUB_WORD(0));
  lir_load(lir, LIR_I64, scratch, VM_FIELD(heap.barrier.room));
  lir_sub(lir, scratch, scratch, lir_imm(BARRIER_CARD_COST));
  lir_store(lir, LIR_I64, scratch, VM_FIELD(heap.barrier.room));
  lir_branch(lir, LIR_GT, scratch, lir_imm(0), done);
}

// All that needs no call. At `unfinished`, `scratch` has the slot's address. Answers the end.
//
// Most stores are into young objects and few floats are boxed, so one test in line is enough.
static LirLabel store_and_mark(Lir *lir, LirOperand slot, LirReg value, StoredValue known,
                               LirReg scratch, LirLabel unfinished) {
  const LirReg object = slot.reg;
  const LirLabel unusual = lir_new_label(lir);
  lir_store(lir, LIR_I64, value, slot);
  if (known == STORED_FLOAT) {
    emit_branch_unless_tagged(lir, value, TAG_SMALL_FLOAT, unusual);
  } else {
    emit_branch_unless_flagged(lir, object, HEADER_REMEMBERED, unusual);
  }
  const LirLabel done = lir_here(lir);

  lir_begin_cold(lir);
  lir_bind(lir, unusual);
  if (known == STORED_FLOAT) emit_branch_if_flagged(lir, object, HEADER_REMEMBERED, done);
  lir_sub(lir, scratch, value, VM_FIELD(heap.barrier.noticed_start));
  lir_branch(lir, LIR_ABOVE_EQ, scratch, VM_FIELD(heap.barrier.noticed_size), done);
  if (known == STORED_ANY) emit_branch_if_immediate(lir, value, done);
  lir_address(lir, scratch, slot);
  // An object that has cards is seldom written at a fixed place.
  if (slot.index != LIR_NO_REG) {
    emit_branch_unless_flagged(lir, object, HEADER_HAS_DIRTY_CARDS, unfinished);
    mark_card(lir, slot, value, scratch, done);
    lir_address(lir, scratch, slot);
  }
  lir_jump(lir, unfinished);
  lir_end_cold(lir);
  return done;
}

void emit_store_or_branch(Lir *lir, LirOperand slot, LirReg value, LirReg scratch,
                          LirLabel unfinished) {
  store_and_mark(lir, slot, value, STORED_ANY, scratch, unfinished);
}

void emit_store(Lir *lir, const Stubs *stubs, LirOperand slot, LirReg value, StoredValue known,
                LirReg scratch) {
  const LirLabel unfinished = lir_new_label(lir);
  const LirLabel done = store_and_mark(lir, slot, value, known, scratch, unfinished);
  lir_begin_cold(lir);
  lir_bind(lir, unfinished);
  lir_store_pair(lir, slot.reg, scratch, STUB_WORD(0));
  lir_call(lir, lir_pointer(stubs->remember));
  lir_jump(lir, done);
  lir_end_cold(lir);
}
