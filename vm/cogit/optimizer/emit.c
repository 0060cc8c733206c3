// The walk over the blocks, and the nodes of arithmetic and control.
#include "vm/cogit/optimizer/emitter.h"

static bool is_shift(LirOpcode opcode) { return opcode >= LIR_SHL && opcode <= LIR_ROR; }

static void emit_binary(Emitter *e, const Node *node) {
  const LirOpcode opcode = (LirOpcode)node->variant;
  const LirReg left = registers_use(e, node->inputs[0]);
  const bool needs_register =
      node->representation == REP_FLOAT || (is_shift(opcode) && !node_is_constant(node->inputs[1]));
  const LirOperand right = needs_register ? lir_reg(registers_use(e, node->inputs[1]))
                                          : registers_use_operand(e, node->inputs[1]);
  lir_binary(e->lir, opcode, registers_define(e, true), left, right);
}

static void emit_checked(Emitter *e, const Node *node) {
  Lir *lir = e->lir;
  const LirOpcode opcode = (LirOpcode)node->variant;
  const LirReg left = registers_use(e, node->inputs[0]);
  const LirOperand right = registers_use_operand(e, node->inputs[1]);
  LirLabel overflow;
  LirReg result;
  if (opcode != LIR_MUL_OVERFLOW && node->snapshot != NULL && node->inputs[0] != node->inputs[1] &&
      !registers_is_live_after(e, node->inputs[0]) && left != REG_NIL) {
    // The result takes the place of the operand, which the way out restores.
    const LirLabel leave = safepoints_failure_label(e);
    result = left;
    registers_define_as(e, result);
    lir_begin_cold(lir);
    overflow = lir_here(lir);
    lir_binary(lir, opcode == LIR_ADD_OVERFLOW ? LIR_SUB : LIR_ADD, left, left, right);
    lir_jump(lir, leave);
    lir_end_cold(lir);
  } else {
    result = registers_define(e, false);
    overflow = safepoints_failure_label(e);
  }
  (opcode == LIR_ADD_OVERFLOW   ? lir_add_overflow
   : opcode == LIR_SUB_OVERFLOW ? lir_sub_overflow
                                : lir_mul_overflow)(lir, result, left, right, overflow);
}

static void emit_tagging(Emitter *e, const Node *node) {
  const LirReg word = registers_use(e, node->inputs[0]);
  emit_tag(e->lir, registers_define(e, true), word, node->value);
}

static void emit_comparison(Emitter *e, const Node *node) {
  Lir *lir = e->lir;
  const LirCondition condition = (LirCondition)node->variant;
  const LirReg left = registers_use(e, node->inputs[0]);
  if (condition >= LIR_FEQ) {
    const LirReg right = registers_use(e, node->inputs[1]);
    const LirReg result = registers_define(e, false);
    const LirLabel done = lir_new_label(lir);
    emit_boolean(lir, result, true);
    lir_fbranch(lir, condition, left, right, done);
    emit_boolean(lir, result, false);
    lir_bind(lir, done);
    return;
  }
  const LirOperand right = registers_use_operand(e, node->inputs[1]);
  const LirReg result = registers_define(e, false);
  emit_boolean(lir, result, false);
  emit_boolean(lir, e->scratch, true);
  lir_select(lir, condition, result, left, right, e->scratch, result);
}

static void emit_check(Emitter *e, const Node *node) {
  const LirCondition failure = lir_negate((LirCondition)node->variant);
  const LirReg left = registers_use(e, node->inputs[0]);
  if (failure >= LIR_FEQ) {
    const LirReg right = registers_use(e, node->inputs[1]);
    lir_fbranch(e->lir, failure, left, right, safepoints_failure_label(e));
  } else {
    const LirOperand right = registers_use_operand(e, node->inputs[1]);
    lir_branch(e->lir, failure, left, right, safepoints_failure_label(e));
  }
}

static void emit_check_memory(Emitter *e, const Node *node) {
  const LirOperand memory = lir_mem(registers_use(e, node->inputs[0]), node->shift);
  lir_branch_memory(e->lir, lir_negate((LirCondition)node->variant), (LirType)node->width, memory,
                    node->value, safepoints_failure_label(e));
}

// At the end of a loop, the check itself is the jump back.
static void emit_check_stack(Emitter *e) {
  const LirLabel event = safepoints_failure_label(e);
  Block *quiet = e->block->successors[0];
  lir_branch(e->lir, LIR_BELOW, REG_FRAME, VM_FIELD(stack_limit), edges_branch_label(e, quiet));
  lir_jump(e->lir, event);
}

// ---- Calls

// Puts the receiver and arguments above all that this frame needs, and answers the word after them.
static uint32_t pass_operands(Emitter *e, const Node *node, uint32_t count) {
  const uint32_t first = safepoints_first_free_word(e);
  for (uint32_t i = 1; i < count; i++) {
    if (node->inputs[i]->reg == REG_RECEIVER)
      registers_store(e, node->inputs[i], frame_word(first + i));
  }
  registers_load(e, REG_RECEIVER, node->inputs[0]);
  lir_store(e->lir, LIR_I64, REG_RECEIVER, frame_word(first));
  for (uint32_t i = 1; i < count; i++) {
    if (node->inputs[i]->reg != REG_RECEIVER)
      registers_store(e, node->inputs[i], frame_word(first + i));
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
  lir_xor(lir, e->scratch, class_index, lir_shifted(selector, LIR_RIGHT_LOGICAL, TAG_BITS));
  lir_and(lir, e->scratch, e->scratch, lir_imm(METHOD_CACHE_ENTRIES - 1));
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

static void emit_cached_routine(Emitter *e, const Node *node) {
  Lir *lir = e->lir;
  const LirReg class_index = registers_use(e, node->inputs[0]);
  const LirReg selector = registers_use(e, node->inputs[1]);
  const LirReg result = registers_define(e, false);
  const LirLabel miss = lir_new_label(lir);
  probe_cache(e, result, class_index, selector, node->value, miss);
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
  lir_address(lir, REG_CALLEE, frame_word(callee));
  objects_load_any_class_index(e, REG_CLASS_INDEX, REG_RECEIVER);
  probe_cache(e, REG_ROUTINE, REG_CLASS_INDEX, REG_ROUTINE, operand_count - 1, miss);
  lir_load(lir, LIR_I64, e->scratch, ROUTINE_FIELD(REG_ROUTINE, entry));
  const LirLabel call = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, miss);
  lir_move(lir, REG_SITE, lir_pointer(node->target));
  lir_address(lir, e->scratch, lir_absolute(e->stubs->send_displaced));
  lir_jump(lir, call);
  lir_end_cold(lir);
  lir_call(lir, lir_reg(e->scratch));
}

static void emit_send(Emitter *e, const Node *node) {
  Lir *lir = e->lir;
  const bool is_directed = node->variant == CALL_DIRECTED;
  const uint32_t callee = pass_operands(e, node, node->input_count) - is_directed;
  if (is_directed) lir_load(lir, LIR_I64, REG_CLASS_INDEX, frame_word(callee));
  lir_address(lir, REG_CALLEE, frame_word(callee));
  if (node->variant != CALL_ROUTINE) {
    lir_move(lir, REG_SITE, lir_pointer(node->target));
    lir_call(lir, lir_pointer(is_directed                        ? e->stubs->send_directed
                              : node->variant == CALL_ARITHMETIC ? e->stubs->send_arithmetic
                                                                 : e->stubs->send));
  } else if (node->target == e->graph->routine && e->graph->loop_entry == NULL &&
             e->graph->routine->kind == ROUTINE_PLAIN) {
    lir_call_label(lir, e->entry);
  } else {
    lir_move(lir, REG_ROUTINE, lir_pointer(node->target));
    lir_call(lir, ROUTINE_FIELD(REG_ROUTINE, entry));
  }
}

static void emit_call(Emitter *e, const Node *node) {
  Lir *lir = e->lir;
  registers_spill_live(e);
  switch ((CallKind)node->variant) {
    case CALL_EVENTS:
      lir_call(lir, lir_pointer(e->stubs->check_events));
      break;
    case CALL_RETURN_FROM_HOME:
      registers_load(e, REG_RESULT, node->inputs[0]);
      lir_call(lir, lir_pointer(e->stubs->return_from_home));
      break;
    case CALL_RUNTIME:
      registers_load(e, e->scratch, node->inputs[1]);
      registers_load(e, LIR_R(1), node->inputs[0]);
      lir_move(lir, LIR_R(2), lir_reg(e->scratch));
      lir_move(lir, LIR_R(3), lir_pointer(node->target));
      lir_call(lir, lir_pointer(e->stubs->call_runtime));
      break;
    case CALL_CACHED:
      emit_cached_send(e, node);
      break;
    default:
      emit_send(e, node);
  }
  safepoints_record_call(e);
  registers_clobber(e, e->generals | e->floats);
  if (node->representation != REP_NONE) registers_define_as(e, REG_RESULT);
  if (node->variant == CALL_RETURN_FROM_HOME) lir_trap(lir);
}

static uint64_t volatile_registers(const Emitter *e) {
  return e->floats | (register_bit(LIR_R(lir_machine.volatile_count)) - register_bit(LIR_R(0)));
}

static void emit_call_math(Emitter *e, const Node *node) {
  registers_spill_live(e);
  registers_load(e, LIR_C_FLOAT_ARGUMENT(0), node->inputs[0]);
  lir_call_c(e->lir, lir_pointer(node->target));
  registers_clobber(e, volatile_registers(e));
  registers_define_as(e, LIR_C_FLOAT_RESULT);
}

static void emit_call_primitive(Emitter *e, const Node *node) {
  Lir *lir = e->lir;
  registers_spill_live(e);
  const uint32_t end = pass_operands(e, node, node->input_count);
  lir_move(lir, LIR_C_ARGUMENT(0), lir_reg(REG_VM));
  lir_address(lir, LIR_C_ARGUMENT(1), frame_word(end - node->input_count));
  lir_move(lir, LIR_C_ARGUMENT(2), lir_imm(node->input_count - 1));
  lir_call_c(lir, lir_pointer(node->target));
  registers_clobber(e, volatile_registers(e));
  registers_define_as(e, LIR_C_RESULT);
  lir_and(lir, e->scratch, LIR_C_RESULT, lir_imm(TAG_MASK));
  lir_branch(lir, LIR_EQ, e->scratch, lir_imm(OUTCOME_TAG), safepoints_failure_label(e));
}

static void emit_return(Emitter *e, const Node *node) {
  registers_load(e, REG_RESULT, node->inputs[0]);
  lir_load(e->lir, LIR_I64, REG_FRAME, FRAME_FIELD(REG_FRAME, caller));
  lir_restore_link(e->lir, FRAME_FIELD(REG_FRAME, resume));
  lir_return(e->lir);
}

static void emit_parameter(Emitter *e, Node *node) {
  node->slot = (int32_t)node->value;
  set_add(e->now->in_slot, node->id);
  if (e->graph->loop_entry == NULL && node->slot == frame_slot_offset(e->graph->routine, -1)) {
    e->now->holders[REG_RECEIVER] = node;
    node->reg = REG_RECEIVER;
  }
}

static void emit_node(Emitter *e, Node *node) {
  Lir *lir = e->lir;
  switch ((NodeOperation)node->operation) {
    case NODE_PARAMETER:
      emit_parameter(e, node);
      break;
    case NODE_BINARY:
      emit_binary(e, node);
      break;
    case NODE_UNARY: {
      const LirReg input = registers_use(e, node->inputs[0]);
      lir_unary(lir, (LirOpcode)node->variant, registers_define(e, true), input);
      break;
    }
    case NODE_CHECKED:
      emit_checked(e, node);
      break;
    case NODE_TAG:
      emit_tagging(e, node);
      break;
    case NODE_BOOLEAN:
      emit_comparison(e, node);
      break;
    case NODE_BOX_FLOAT:
      objects_emit_box_float(e);
      break;
    case NODE_UNBOX_FLOAT:
      objects_emit_unbox_float(e);
      break;
    case NODE_CLASS_INDEX:
      objects_emit_class_index(e);
      break;
    case NODE_SIZE:
      objects_emit_size(e);
      break;
    case NODE_COMPARE_BYTES:
      objects_emit_compare_bytes(e);
      break;
    case NODE_CACHED_ROUTINE:
      emit_cached_routine(e, node);
      break;
    case NODE_LOAD:
      objects_emit_load(e);
      break;
    case NODE_ALLOCATE:
      objects_emit_allocate(e);
      break;
    case NODE_ALLOCATE_FILLED:
      objects_emit_allocate_filled(e);
      break;
    case NODE_ENSURE_CONTEXT:
      objects_emit_ensure_context(e);
      break;
    case NODE_CALL_MATH:
      emit_call_math(e, node);
      break;
    case NODE_STORE:
      objects_emit_store(e);
      break;
    case NODE_FOLLOW:
      objects_emit_follow(e);
      break;
    case NODE_CHECK:
      emit_check(e, node);
      break;
    case NODE_CHECK_CLASS:
      objects_emit_check_class(e);
      break;
    case NODE_CHECK_MEMORY:
      emit_check_memory(e, node);
      break;
    case NODE_CHECK_STACK:
      emit_check_stack(e);
      break;
    case NODE_CHECK_STRESS:
      lir_count_down(lir, LIR_I64, lir_absolute(&e->optimizer->data->stress_countdown), 1,
                     safepoints_failure_label(e));
      break;
    case NODE_CALL:
      emit_call(e, node);
      break;
    case NODE_CALL_PRIMITIVE:
      emit_call_primitive(e, node);
      break;
    case NODE_GOTO:
      edges_move_to(e, e->block->successors[0]);
      lir_jump(lir, edges_label(e, e->block->successors[0]));
      break;
    case NODE_RETURN:
      emit_return(e, node);
      break;
    case NODE_DEOPTIMIZE:
      lir_jump(lir, safepoints_failure_label(e));
      break;
    default:
      arena_refuse(e->arena, "a node without code");
  }
}

static void describe_position(Emitter *e, const Node *node) {
  const Snapshot *snapshot = node->snapshot;
  const bool is_call = node->culprit_scope == NULL;
  const Routine *routine = (is_call ? snapshot->scope : node->culprit_scope)->routine;
  const uint32_t index = is_call ? snapshot->next - snapshot->awaits_value : node->culprit;
  if (e->described == &routine->instructions[index]) return;
  e->described = &routine->instructions[index];
  char name[120];
  routine_print_name(e->graph->vm, routine, name, sizeof name);
  lir_comment(e->lir, "%s, pc %u: %s", name, routine->pcs[index],
              operation_name(routine->instructions[index].operation));
}

static void emit_block(Emitter *e, Block *block) {
  if (block->is_loop_header && !block->is_cold) lir_comment(e->lir, "loop");
  lir_bind(e->lir, edges_label(e, block));
  registers_enter_block(e, block);
  for (Node *node = block->first; node != NULL; node = node->next) {
    e->node = node;
    e->position = node == block->first ? block->first_position : e->position + 1;
    e->locked = 0;
    if (e->lir->listing && node->snapshot != NULL) describe_position(e, node);
    emit_node(e, node);
  }
  if (block->successor_count == 2 && block->last->operation != NODE_CHECK_STACK)
    lir_jump(e->lir, edges_branch_label(e, block->successors[0]));
}

static void emit_prologue(Emitter *e) {
  Lir *lir = e->lir;
  e->entry = lir_here(lir);
  if (e->graph->loop_entry == NULL) {
    lir_save_link(lir, FRAME_FIELD(REG_FRAME, resume));
    lir_address(lir, e->scratch, lir_absolute((const char *)e->code + FRAME_OPTIMIZED));
    lir_store_pair(lir, REG_FRAME, e->scratch, FRAME_FIELD(REG_CALLEE, caller));
    lir_move(lir, REG_FRAME, lir_reg(REG_CALLEE));
    lir_store_immediate(lir, LIR_I64, 0, FRAME_FIELD(REG_FRAME, context));
  } else {
    lir_address(lir, e->scratch, lir_absolute((const char *)e->code + FRAME_OPTIMIZED));
    lir_store(lir, LIR_I64, e->scratch, FRAME_FIELD(REG_FRAME, code));
  }
}

bool graph_emit(Graph *graph, Code *code) {
  Cogit *cogit = graph->vm->cogit;
  Emitter *e = ARENA_NEW(graph->arena, Emitter, 1);
  e->graph = graph;
  e->arena = graph->arena;
  e->code = code;
  e->stubs = &cogit->stubs;
  e->optimizer = cogit->optimizer;
  e->lir = cogit_begin(cogit, graph->routine);
  registers_start(e);
  emit_prologue(e);
  for (Block **order = graph->order; *order != NULL; order++) {
    if ((*order)->allocation != NULL) emit_block(e, *order);
  }
  return safepoints_finish(e);
}
