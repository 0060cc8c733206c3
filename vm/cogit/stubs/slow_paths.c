// Helpers that never collect: allocation, the write barrier, forwarders, and marrying a frame.
#include "vm/cogit/objects/objects.h"
#include "vm/cogit/stubs/stubs.h"

static void emit_allocate_stub(StubWriter *writer) {
  Lir *lir = writer->lir;
  stub_begin(writer, "allocate", &writer->cogit->stubs.allocate);
  lir_save_volatile(lir, LIR_SAVE_ALL);
  lir_address(lir, LIR_C_ARGUMENT(0), VM_FIELD(heap));
  lir_load(lir, LIR_I64, LIR_C_ARGUMENT(1), STUB_WORD(0));
  emit_call_slow_path(lir, lir_pointer(heap_allocate_slow));
  lir_store(lir, LIR_I64, LIR_C_RESULT, STUB_WORD(0));
  lir_restore_volatile(lir, LIR_SAVE_ALL, LIR_NO_REG);
  lir_return(lir);
}

static void emit_remember(StubWriter *writer) {
  Lir *lir = writer->lir;
  stub_begin(writer, "remember", &writer->cogit->stubs.remember);
  lir_save_volatile(lir, LIR_SAVE_ALL);
  lir_address(lir, LIR_C_ARGUMENT(0), VM_FIELD(heap.barrier));
  lir_load_pair(lir, LIR_C_ARGUMENT(1), LIR_C_ARGUMENT(2), STUB_WORD(0));
  emit_call_slow_path(lir, lir_pointer(barrier_remember));
  lir_restore_volatile(lir, LIR_SAVE_ALL, LIR_NO_REG);
  lir_return(lir);
}

static void emit_follow_pair(StubWriter *writer) {
  Lir *lir = writer->lir;
  stub_begin(writer, "follow forwarders", &writer->cogit->stubs.follow_pair);
  emit_follow(lir, R(0), true, NULL);
  emit_follow(lir, R(2), true, NULL);
  lir_return(lir);
}

// As frame_context. R1: the routine, R2: the argument count, R3: the receiver's place.
static void emit_marry_frame(StubWriter *writer) {
  Lir *lir = writer->lir;
  const LirLabel done = lir_new_label(lir);
  const LirLabel full = lir_new_label(lir);
  const LirLabel is_method = lir_new_label(lir);
  stub_begin(writer, "marry frame", &writer->cogit->stubs.marry_frame);
  lir_load(lir, LIR_I64, R(0), FRAME_FIELD(REG_FRAME, context));
  lir_branch(lir, LIR_NE, R(0), lir_imm(0), done);
  lir_load(lir, LIR_I64, R(1), FRAME_FIELD(REG_FRAME, routine));
  lir_load(lir, LIR_U8, R(2), ROUTINE_FIELD(R(1), context_slots));
  emit_claim_room(lir, R(0), R(2), CONTEXT_FIXED_SLOTS, R(3), full);
  lir_move(lir, R(3),
           lir_imm((int64_t)fresh_header(CLASS_INDEX_CONTEXT, FORMAT_FIXED_AND_INDEXABLE,
                                         CONTEXT_FIXED_SLOTS)));
  lir_add(lir, R(3), R(3), lir_shifted(R(2), LIR_LEFT, HEADER_SLOT_COUNT_SHIFT));
  lir_add(lir, R(4), REG_FRAME, lir_imm(TAG_SMALL_INTEGER));
  lir_store_pair(lir, R(3), R(4), lir_mem(R(0), 0));
  lir_store(lir, LIR_I64, R(0), FRAME_FIELD(REG_FRAME, context));

  lir_load(lir, LIR_U8, R(2), ROUTINE_FIELD(R(1), argument_count));
  emit_tag(lir, R(4), R(2), TAG_SMALL_INTEGER);
  lir_store_pair(lir, REG_NIL, R(4), slot_operand(R(0), CONTEXT_PC));
  lir_sub(lir, R(3), REG_FRAME, lir_shifted(R(2), LIR_LEFT, WORD_SHIFT));
  lir_move(lir, R(5), lir_reg(REG_NIL));
  lir_branch_memory(lir, LIR_EQ, LIR_U8, ROUTINE_FIELD(R(1), is_block), 0, is_method);
  lir_load(lir, LIR_I64, R(5), lir_mem(R(3), -OBJECT_SLOT_BYTES));
  lir_bind(lir, is_method);
  lir_load(lir, LIR_I64, R(4), ROUTINE_FIELD(R(1), method));
  lir_store_pair(lir, R(4), R(5), slot_operand(R(0), CONTEXT_METHOD));
  lir_load(lir, LIR_I64, R(4), FRAME_FIELD(REG_FRAME, self));
  lir_store(lir, LIR_I64, R(4), slot_operand(R(0), CONTEXT_RECEIVER));
  lir_branch(lir, LIR_EQ, R(2), lir_imm(0), done);
  const LirLabel next_argument = lir_here(lir);
  lir_load(lir, LIR_I64, R(4), lir_indexed(R(3), R(2), WORD_SHIFT, -OBJECT_SLOT_BYTES));
  lir_store(lir, LIR_I64, R(4),
            lir_indexed(R(0), R(2), WORD_SHIFT, CONTEXT_FIXED_SLOTS * OBJECT_SLOT_BYTES));
  lir_sub(lir, R(2), R(2), lir_imm(1));
  lir_branch(lir, LIR_NE, R(2), lir_imm(0), next_argument);
  lir_bind(lir, done);
  lir_return(lir);

  lir_bind(lir, full);
  lir_save_volatile(lir, LIR_SAVE_GENERALS);
  lir_move(lir, LIR_C_ARGUMENT(0), lir_reg(REG_VM));
  lir_move(lir, LIR_C_ARGUMENT(1), lir_reg(REG_FRAME));
  emit_call_slow_path(lir, lir_pointer(frame_marry));
  lir_move(lir, R(0), lir_reg(LIR_C_RESULT));
  lir_restore_volatile(lir, LIR_SAVE_GENERALS, R(0));
  lir_return(lir);
}

void stubs_emit_slow_paths(StubWriter *writer) {
  emit_allocate_stub(writer);
  emit_remember(writer);
  emit_follow_pair(writer);
  emit_marry_frame(writer);
}
