#include "vm/cogit/optimizer/codegen/emit_calls.h"

#include "vm/cogit/optimizer/codegen/frames.h"
#include "vm/runtime/sends/lookup.h"
#include "vm/runtime/sends/primitive_table.h"

enum { ENTRY_ALIGNMENT = 32 };

// The receiver comes in the first register, and the arguments in those after REG_CALLEE.
static LirReg direct_register(uint32_t operand) { return LIR_R(operand == 0 ? 0 : operand + 2); }

// The parameters are in the frame as well, so any of them can be loaded again.
void calls_emit_direct_entry(Emitter *e) {
  const Node *node = e->node;
  const LirLabel entered = lir_new_label(e->lir);
  registers_clobber(e, e->generals);
  for (uint32_t i = 0; i < node->input_count; i++) {
    registers_load(e, direct_register(i), node->inputs[i]);
    registers_assign(e, direct_register(i), node->inputs[i]);
  }
  if (!e->is_frameless) {
    lir_jump(e->lir, entered);
    lir_align(e->lir, ENTRY_ALIGNMENT);
  }
  frames_emit_prologue(e);
  e->is_entry_direct = true;
  lir_bind(e->lir, entered);
}

// After pass_operands, so that one whose register has been taken is found in the callee's frame.
static void pass_in_registers(Emitter *e, const Node *node, uint32_t callee) {
  uint64_t taken = register_bit(REG_RECEIVER);
  for (uint32_t i = 1; i < node->input_count; i++) {
    const LirReg held = node->inputs[i]->reg;
    if (held != LIR_NO_REG && (taken & register_bit(held)) != 0) {
      lir_load(e->lir, LIR_I64, direct_register(i), frame_word(e, callee - node->input_count + i));
    } else {
      registers_load(e, direct_register(i), node->inputs[i]);
    }
    if (held != direct_register(i)) taken |= register_bit(direct_register(i));
  }
}

// Puts the receiver and arguments above all that this frame needs, and answers the word after them.
static uint32_t pass_operands(Emitter *e, const Node *node, uint32_t count) {
  const uint32_t first = safepoints_first_free_word(e);
  for (uint32_t i = 1; i < count; i++) {
    if (node->inputs[i]->reg == REG_RECEIVER)
      registers_store(e, node->inputs[i], frame_word(e, first + i));
  }
  registers_load(e, REG_RECEIVER, node->inputs[0]);
  lir_store(e->lir, LIR_I64, REG_RECEIVER, frame_word(e, first));
  for (uint32_t i = 1; i < count; i++) {
    if (node->inputs[i]->reg != REG_RECEIVER)
      registers_store(e, node->inputs[i], frame_word(e, first + i));
  }
  return first + count;
}

// Leaves the global cache's routine in `result`, which may be the selector's register.
static void probe_cache(Emitter *e, LirReg result, LirReg class_index, LirReg selector,
                        int64_t argument_count, LirLabel miss) {
#define ENTRY_FIELD(field) \
  lir_mem(e->scratch, offsetof(Vm, method_cache) + offsetof(MethodCacheEntry, field))
  Lir *lir = e->lir;
  // As lookup_cache_index.
  lir_mul(lir, e->scratch, class_index, lir_imm(CACHE_CLASS_FACTOR));
  lir_xor(lir, e->scratch, e->scratch, lir_shifted(selector, LIR_RIGHT_LOGICAL, TAG_BITS));
  lir_and(lir, e->scratch, e->scratch, VM_FIELD(method_cache_mask));
  lir_add(lir, e->scratch, REG_VM,
          lir_shifted(e->scratch, LIR_LEFT, __builtin_ctz(sizeof(MethodCacheEntry))));
  lir_branch(lir, LIR_NE, selector, ENTRY_FIELD(selector), miss);
  _Static_assert(offsetof(MethodCacheEntry, argument_count) ==
                     offsetof(MethodCacheEntry, class_index) + sizeof(uint32_t),
                 "both are compared as one word");
  lir_add(lir, result, class_index, lir_imm(argument_count << 32));
  lir_branch(lir, LIR_NE, result, ENTRY_FIELD(class_index), miss);
  lir_load(lir, LIR_I64, result, ENTRY_FIELD(routine));
#undef ENTRY_FIELD
}

void calls_emit_cached_routine(Emitter *e) {
  const Node *node = e->node;
  Lir *lir = e->lir;
  const LirReg class_index = registers_use(e, node->inputs[0]);
  const LirReg selector = registers_use(e, node->inputs[1]);
  const LirReg result = registers_define(e, NO_INPUT);
  const LirLabel miss = lir_new_label(lir);
  probe_cache(e, result, class_index, selector, node->argument_count, miss);
  const LirLabel done = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, miss);
  lir_move(lir, result, lir_imm(0));
  lir_jump(lir, done);
  lir_end_cold(lir);
}

// With a call instruction of its own, each site has its own history in the CPU's predictor.
static void emit_cached_send(Emitter *e, const Node *node) {
  Lir *lir = e->lir;
  const uint32_t operand_count = node->input_count - 1U;
  const uint32_t callee = pass_operands(e, node, operand_count);
  const LirLabel miss = lir_new_label(lir);
  registers_clobber(e, e->generals);
  registers_load(e, REG_ROUTINE, node->inputs[operand_count]);
  lir_address(lir, REG_CALLEE, frame_word(e, callee));
  objects_load_any_class_index(e, REG_CLASS_INDEX, REG_RECEIVER);
  probe_cache(e, REG_ROUTINE, REG_CLASS_INDEX, REG_ROUTINE, operand_count - 1, miss);
  lir_load(lir, LIR_I64, e->scratch, ROUTINE_FIELD(REG_ROUTINE, entry));
  const LirLabel call = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, miss);
  lir_move(lir, REG_SITE, lir_pointer(node->site));
  lir_address(lir, e->scratch, lir_absolute(e->stubs->send_displaced));
  lir_jump(lir, call);
  lir_end_cold(lir);
  lir_call(lir, lir_reg(e->scratch));
}

static void emit_send(Emitter *e, const Node *node) {
  Lir *lir = e->lir;
  const bool is_directed = node->operation == NODE_SEND_DIRECTED;
  const uint32_t callee = pass_operands(e, node, node->input_count) - is_directed;
  if (is_directed) lir_load(lir, LIR_I64, REG_CLASS_INDEX, frame_word(e, callee));
  const bool is_own = graph_is_called_by(e->graph, node);
  if (is_own && e->is_entry_direct) pass_in_registers(e, node, callee);
  lir_address(lir, REG_CALLEE, frame_word(e, callee));
  if (node->operation != NODE_CALL_ROUTINE) {
    lir_move(lir, REG_SITE, lir_pointer(node->site));
    lir_call(lir, lir_pointer(is_directed                               ? e->stubs->send_directed
                              : node->operation == NODE_SEND_ARITHMETIC ? e->stubs->send_arithmetic
                                                                        : e->stubs->send));
  } else if (is_own) {
    lir_call_label(lir, e->entry);
  } else {
    lir_move(lir, REG_ROUTINE, lir_pointer(node->routine));
    lir_call(lir, ROUTINE_FIELD(REG_ROUTINE, entry));
  }
}

void calls_emit_call(Emitter *e) {
  const Node *node = e->node;
  Lir *lir = e->lir;
  registers_spill_live(e);
  switch (node->operation) {
    case NODE_SERVE_EVENTS:
      lir_call(lir, lir_pointer(e->stubs->check_events));
      break;
    case NODE_RETURN_FROM_HOME:
      registers_load(e, REG_RESULT, node->inputs[0]);
      lir_call(lir, lir_pointer(e->stubs->return_from_home));
      break;
    case NODE_CALL_RUNTIME:
      registers_load(e, e->scratch, node->inputs[1]);
      registers_load(e, LIR_R(1), node->inputs[0]);
      lir_move(lir, LIR_R(2), lir_reg(e->scratch));
      lir_move(lir, LIR_R(3), lir_pointer(node->function));
      lir_call(lir, lir_pointer(e->stubs->call_runtime));
      break;
    case NODE_SEND_CACHED:
      emit_cached_send(e, node);
      break;
    default:
      emit_send(e, node);
  }
  safepoints_record_call(e);
  registers_clobber(e, e->generals | e->floats);
  if (node->representation != REP_NONE) registers_define_as(e, REG_RESULT);
  if (node_has(node, ENDS_BLOCK)) lir_trap(lir);
}

static uint64_t volatile_registers(const Emitter *e) {
  return e->floats | (register_bit(LIR_R(lir_machine.volatile_count)) - register_bit(LIR_R(0)));
}

void calls_emit_math(Emitter *e) {
  const Node *node = e->node;
  registers_spill_live(e);
  registers_load(e, LIR_C_FLOAT_ARGUMENT(0), node->inputs[0]);
  emit_call_helper(e->lir, lir_pointer(node->function));
  registers_clobber(e, volatile_registers(e));
  registers_define_as(e, LIR_C_FLOAT_RESULT);
}

void calls_emit_primitive(Emitter *e) {
  const Node *node = e->node;
  Lir *lir = e->lir;
  registers_spill_live(e);
  const uint32_t end = pass_operands(e, node, node->input_count);
  lir_move(lir, LIR_C_ARGUMENT(0), lir_reg(REG_VM));
  lir_address(lir, LIR_C_ARGUMENT(1), frame_word(e, end - node->input_count));
  lir_move(lir, LIR_C_ARGUMENT(2), lir_imm(node->input_count - 1));
  // The primitive is an activation too, for the sampler alone.
  Scope *callee = ARENA_NEW(e->arena, Scope, 1);
  *callee =
      (Scope){.caller = node->scope, .routine = node->routine, .depth = node->scope->depth + 1};
  if (callee->depth < MAX_INLINING_DEPTH) safepoints_enter_scope(e, callee);
  emit_call_helper(lir, lir_pointer(node->routine->primitive->function));
  safepoints_enter_scope(e, node->scope);
  registers_clobber(e, volatile_registers(e));
  registers_define_as(e, LIR_C_RESULT);
  lir_and(lir, e->scratch, LIR_C_RESULT, lir_imm(TAG_MASK));
  lir_branch(lir, LIR_EQ, e->scratch, lir_imm(OUTCOME_TAG), safepoints_failure_label(e));
}

void calls_emit_return(Emitter *e) {
  const Node *node = e->node;
  registers_load(e, REG_RESULT, node->inputs[0]);
  frames_emit_return(e);
}

void calls_emit_probe(Emitter *e) {
  Lir *lir = e->lir;
  const LirLabel due = lir_new_label(lir);
  lir_count_down(lir, LIR_S32, lir_pool(e->node->probe * (uint32_t)sizeof(int32_t)), 1, due);
  const LirLabel done = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, due);
  registers_store(e, e->node->inputs[0], STUB_WORD(0));
  lir_store_immediate(lir, LIR_I64, e->node->probe, STUB_WORD(1));
  lir_call(lir, lir_pointer(e->optimizer->probe_stub));
  lir_jump(lir, done);
  lir_end_cold(lir);
}
