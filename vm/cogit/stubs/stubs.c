// The passages between C and machine code.
#include "vm/cogit/stubs/stubs.h"

#include <stdlib.h>

#include "vm/cogit/eviction.h"
#include "vm/cogit/objects/objects.h"
#include "vm/cogit/perf_map.h"
#include "vm/runtime/calls.h"
#include "vm/runtime/frames/stack.h"
#include "vm/runtime/frames/unwind.h"
#include "vm/runtime/scheduling/events.h"

enum { STUB_ALIGNMENT = 16 };

typedef struct Passages {
  const void *enter;
  const void *with_value;
  const void *without_value;
  const void *base_with_value;
  const void *base;
} Passages;

LirLabel stub_mark(StubWriter *writer, const char *name, const void **address) {
  if (writer->count == MAX_STUBS) abort();
  const LirLabel label = lir_here(writer->lir);
  writer->stubs[writer->count].name = name;
  writer->stubs[writer->count].address = address;
  writer->stubs[writer->count++].label = label;
  return label;
}

LirLabel stub_begin(StubWriter *writer, const char *name, const void **address) {
  lir_align(writer->lir, STUB_ALIGNMENT);
  return stub_mark(writer, name, address);
}

static void leave_to_interpreter(Lir *lir) {
  lir_store(lir, LIR_I64, REG_FRAME, VM_FIELD(frame));
  lir_move(lir, LIR_C_RESULT, lir_reg(REG_RESULT));
  lir_leave_to_c(lir);
}

static void load_pending_call(Lir *lir) {
  lir_load(lir, LIR_I64, REG_ROUTINE, VM_FIELD(callee_routine));
  lir_load(lir, LIR_I64, REG_CALLEE, VM_FIELD(callee_frame));
  lir_load(lir, LIR_U8, R(4), ROUTINE_FIELD(REG_ROUTINE, argument_count));
  lir_neg(lir, R(4), R(4));
  lir_load(lir, LIR_I64, REG_RECEIVER,
           lir_indexed(REG_CALLEE, R(4), WORD_SHIFT, -OBJECT_SLOT_BYTES));
}

// R0 is an outcome that is no object, and no link is pending.
static void act_on_outcome(Lir *lir) {
  const LirLabel leave = lir_new_label(lir);
  const LirLabel body = lir_new_label(lir);
  lir_branch(lir, LIR_EQ, R(0), lir_imm((int64_t)OUTCOME_LEAVE), leave);
  lir_move(lir, R(3), lir_reg(R(0)));
  load_pending_call(lir);
  lir_restore_link(lir, FRAME_FIELD(REG_FRAME, resume));
  lir_branch(lir, LIR_NE, R(3), lir_imm((int64_t)OUTCOME_CALL), body);
  lir_jump_to(lir, ROUTINE_FIELD(REG_ROUTINE, entry));
  lir_bind(lir, body);
  lir_jump_to(lir, ROUTINE_FIELD(REG_ROUTINE, body_entry));
  lir_bind(lir, leave);
  leave_to_interpreter(lir);
}

static void take_outcome(Lir *lir, LirLabel no_object) {
  lir_move(lir, REG_RESULT, lir_reg(LIR_C_RESULT));
  lir_load(lir, LIR_I64, REG_FRAME, VM_FIELD(frame));
  lir_and(lir, R(1), REG_RESULT, lir_imm(TAG_MASK));
  lir_branch(lir, LIR_EQ, R(1), lir_imm(OUTCOME_TAG), no_object);
}

// The function may leave any frame on top, in any tier. Going on through that frame's `resume` is
// right in every case, and in the usual one it is the return that the CPU predicts.
static void return_if_object(Lir *lir, LirLabel no_object) {
  take_outcome(lir, no_object);
  lir_restore_link(lir, FRAME_FIELD(REG_FRAME, resume));
  lir_return(lir);
}

static void call_and_act(Lir *lir, LirOperand function) {
  const LirLabel no_object = lir_new_label(lir);
  lir_move(lir, LIR_C_ARGUMENT(0), lir_reg(REG_VM));
  lir_call_c(lir, function);
  return_if_object(lir, no_object);
  lir_bind(lir, no_object);
  act_on_outcome(lir);
}

void stub_call_runtime(StubWriter *writer, LirOperand function) {
  lir_save_link(writer->lir, FRAME_FIELD(REG_FRAME, resume));
  lir_store(writer->lir, LIR_I64, REG_FRAME, VM_FIELD(frame));
  call_and_act(writer->lir, function);
}

// A send from the interpreter is a real call, whose return address is the interpreter's `resume`.
static void emit_enter(StubWriter *writer, Passages *passages) {
  Lir *lir = writer->lir;
  const LirLabel no_object = lir_new_label(lir);
  const LirLabel general = lir_new_label(lir);
  stub_begin(writer, "enter machine code", &passages->enter);
  lir_enter_from_c(lir);
  lir_move(lir, REG_VM, lir_reg(LIR_C_ARGUMENT(0)));
  lir_move(lir, R(0), lir_reg(LIR_C_ARGUMENT(1)));
  lir_load(lir, LIR_I64, REG_NIL, VM_FIELD(heap.nil_object));
  lir_load(lir, LIR_I64, REG_FRAME, VM_FIELD(frame));
  lir_add_memory(lir, LIR_I64, VM_FIELD(statistics.machine_code_entries), 1);
  lir_load(lir, LIR_I64, R(1), FRAME_FIELD(REG_FRAME, resume));
  lir_branch(lir, LIR_EQ, R(0), lir_imm((int64_t)OUTCOME_CALL_BODY), no_object);
  lir_jump_to(lir, lir_reg(R(1)));
  lir_bind(lir, general);
  act_on_outcome(lir);

  lir_bind(lir, no_object);
  lir_branch(lir, LIR_NE, R(1), VM_FIELD(resume_interpreter_with_value), general);
  load_pending_call(lir);
  lir_call(lir, ROUTINE_FIELD(REG_ROUTINE, body_entry));
  stub_mark(writer, "return to interpreter", &passages->with_value);
  leave_to_interpreter(lir);
  stub_mark(writer, "resume interpreter", &passages->without_value);
  leave_to_interpreter(lir);
}

// Its context may get a baseline frame. No call led there, so it is jumped to.
static void emit_enter_base(StubWriter *writer, const char *name, const void **address) {
  Lir *lir = writer->lir;
  const LirLabel no_object = lir_new_label(lir);
  stub_begin(writer, name, address);
  lir_store(lir, LIR_I64, REG_FRAME, VM_FIELD(frame));
  lir_move(lir, LIR_C_ARGUMENT(1), lir_reg(REG_RESULT));
  lir_move(lir, LIR_C_ARGUMENT(0), lir_reg(REG_VM));
  lir_call_c(lir, lir_pointer(stack_enter_base));
  take_outcome(lir, no_object);
  lir_jump_to(lir, FRAME_FIELD(REG_FRAME, resume));
  lir_bind(lir, no_object);
  act_on_outcome(lir);
}

static Oop run_primitive(Vm *vm, Routine *routine, Frame *callee) {
  return send_run_primitive(vm, routine, callee);
}

// As send_run_primitive, which it leaves the work to while there are forwarders.
static void emit_call_primitive(StubWriter *writer) {
  Lir *lir = writer->lir;
  const LirLabel general = lir_new_label(lir);
  const LirLabel no_object = lir_new_label(lir);
  writer->call_primitive =
      stub_begin(writer, "call primitive", &writer->cogit->stubs.call_primitive);
  lir_branch_memory(lir, LIR_NE, LIR_U8, VM_FIELD(heap.has_forwarders), 0, general);
  lir_save_link(lir, FRAME_FIELD(REG_FRAME, resume));
  lir_store(lir, LIR_I64, REG_FRAME, VM_FIELD(frame));
  lir_store_pair(lir, REG_ROUTINE, REG_CALLEE, VM_FIELD(primitive_routine));
  lir_move(lir, KEPT(0), lir_reg(REG_ROUTINE));
  lir_move(lir, KEPT(1), lir_reg(REG_CALLEE));
  lir_move(lir, LIR_C_ARGUMENT(0), lir_reg(REG_VM));
  lir_load(lir, LIR_U8, LIR_C_ARGUMENT(2), ROUTINE_FIELD(KEPT(0), argument_count));
  lir_not(lir, R(3), LIR_C_ARGUMENT(2));
  lir_address(lir, LIR_C_ARGUMENT(1), lir_indexed(KEPT(1), R(3), WORD_SHIFT, 0));
  lir_call_c(lir, ROUTINE_FIELD(KEPT(0), function));
  lir_store_immediate(lir, LIR_I64, 0, VM_FIELD(primitive_frame));
  return_if_object(lir, no_object);
  lir_bind(lir, no_object);
  lir_move(lir, R(3), lir_reg(REG_RESULT));
  lir_move(lir, R(1), lir_reg(KEPT(0)));
  lir_move(lir, R(2), lir_reg(KEPT(1)));
  call_and_act(lir, lir_pointer(send_after_primitive));
  lir_bind(lir, general);
  stub_call_runtime(writer, lir_pointer(run_primitive));
}

static void emit_passages_to_c(StubWriter *writer) {
  Lir *lir = writer->lir;
  Stubs *stubs = &writer->cogit->stubs;
  stub_begin(writer, "call interpreter", &stubs->enter_interpreter);
  lir_save_link(lir, FRAME_FIELD(REG_FRAME, resume));
  lir_store(lir, LIR_I64, REG_ROUTINE, VM_FIELD(callee_routine));
  lir_store(lir, LIR_I64, REG_CALLEE, VM_FIELD(callee_frame));
  lir_move(lir, REG_RESULT, lir_imm((int64_t)OUTCOME_CALL_BODY));
  leave_to_interpreter(lir);

  emit_call_primitive(writer);
  stub_begin(writer, "call runtime", &stubs->call_runtime);
  stub_call_runtime(writer, lir_reg(R(3)));
  stub_begin(writer, "check events", &stubs->check_events);
  stub_call_runtime(writer, lir_pointer(events_check));
  stub_begin(writer, "return from home", &stubs->return_from_home);
  lir_move(lir, R(1), lir_reg(REG_RESULT));
  stub_call_runtime(writer, lir_pointer(unwind_return_from_home));
  stub_begin(writer, "wake method", &stubs->wake);
  stub_call_runtime(writer, lir_pointer(eviction_wake));
  stub_begin(writer, "call discarded method", &writer->cogit->entries->discarded);
  stub_call_runtime(writer, lir_pointer(send_to_replacement));
}

static void publish(StubWriter *writer, const uint8_t *code) {
  const size_t size = code_zone_code_size(writer->cogit->zone, code);
  for (uint32_t i = 0; i < writer->count; i++) {
    const size_t start = lir_label_offset(writer->lir, writer->stubs[i].label);
    const size_t end =
        i + 1 < writer->count ? lir_label_offset(writer->lir, writer->stubs[i + 1].label) : size;
    char name[64];
    *writer->stubs[i].address = code + start;
    snprintf(name, sizeof name, "%s [stub]", writer->stubs[i].name);
    perf_map_name(writer->cogit, code + start, end - start, name);
  }
}

bool stubs_install(Cogit *cogit) {
  cogit->entries = calloc(1, sizeof(EntryStubs));
  if (cogit->entries == NULL) return false;
  StubWriter writer = {.cogit = cogit, .lir = cogit->lir};
  Passages passages = {0};
  lir_reset(writer.lir);
  emit_enter(&writer, &passages);
  emit_enter_base(&writer, "return to base", &passages.base_with_value);
  emit_enter_base(&writer, "resume base", &passages.base);
  emit_passages_to_c(&writer);
  stubs_emit_sends(&writer);
  stubs_emit_slow_paths(&writer);
  stubs_emit_primitives(&writer);
  const uint8_t *code = code_zone_install(cogit->zone, writer.lir, NULL);
  if (code == NULL) return false;
  publish(&writer, code);

  Vm *vm = cogit->vm;
  cogit->enter = (Oop(*)(Vm *, Oop))passages.enter;
  vm->resume_interpreter_with_value = passages.with_value;
  vm->resume_interpreter = passages.without_value;
  vm->resume_base_with_value = passages.base_with_value;
  vm->resume_base = passages.base;
  return true;
}

const void *stubs_entry_for(const Cogit *cogit, const Routine *routine) {
  const EntryStubs *entries = cogit->entries;
  switch ((RoutineKind)routine->kind) {
    case ROUTINE_PLAIN:
      return routine->body_entry;
    case ROUTINE_QUICK_SELF:
      return entries->quick_self;
    case ROUTINE_QUICK_CONSTANT:
      return entries->quick_constant;
    case ROUTINE_QUICK_FIELD:
      return entries->quick_field;
    case ROUTINE_DISCARDED:
      return entries->discarded;
    default: {
      const void *entry = stubs_find_form(entries, routine);
      return entry != NULL ? entry : cogit->stubs.call_primitive;
    }
  }
}
