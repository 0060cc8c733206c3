#include "vm/cogit/optimizer/codegen/frames.h"

static void load_code(const Emitter *e) {
  lir_address(e->lir, e->scratch, lir_absolute((const char *)e->code + FRAME_OPTIMIZED));
}

static void save_link(Lir *lir) { lir_save_link(lir, FRAME_FIELD(REG_FRAME, resume)); }

static void fill_header(const Emitter *e) {
  Lir *lir = e->lir;
  load_code(e);
  lir_store_pair(lir, REG_FRAME, e->scratch, FRAME_FIELD(REG_CALLEE, caller));
  lir_move(lir, REG_FRAME, lir_reg(REG_CALLEE));
  lir_store_immediate(lir, LIR_I64, 0, FRAME_FIELD(REG_FRAME, context));
}

void frames_ensure(Emitter *e) {
  if (!e->is_frameless) return;
  e->is_frameless = false;
  save_link(e->lir);
  fill_header(e);
}

void frames_emit_prologue(Emitter *e) {
  if (e->graph->loop_entry != NULL) {
    load_code(e);
    lir_store(e->lir, LIR_I64, e->scratch, FRAME_FIELD(REG_FRAME, code));
    return;
  }
  e->entry = lir_here(e->lir);
  e->is_frameless = true;
  if (!e->graph->blocks.items[0]->is_frameless) frames_ensure(e);
}

void frames_emit_leave(Emitter *e) {
  Lir *lir = e->lir;
  if (!e->is_frameless) {
    lir_call(lir, lir_pointer(e->optimizer->leave_stub));
    return;
  }
  if (e->frameless_exit == LIR_NO_LABEL) {
    lir_begin_cold(lir);
    e->frameless_exit = lir_here(lir);
    fill_header(e);
    lir_jump_to(lir, lir_pointer(e->optimizer->leave_stub));
    lir_end_cold(lir);
  }
  save_link(lir);
  lir_call_label(lir, e->frameless_exit);
}

void frames_emit_return(Emitter *e) {
  if (!e->is_frameless) {
    lir_load(e->lir, LIR_I64, REG_FRAME, FRAME_FIELD(REG_FRAME, caller));
    lir_restore_link(e->lir, FRAME_FIELD(REG_FRAME, resume));
  }
  lir_return(e->lir);
}
