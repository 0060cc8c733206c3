// The walk over the blocks, and the nodes of arithmetic and control.
#include "vm/cogit/optimizer/codegen/codegen.h"
#include "vm/cogit/optimizer/codegen/emit_calls.h"
#include "vm/cogit/optimizer/codegen/emit_floats.h"
#include "vm/cogit/optimizer/codegen/frames.h"
#include "vm/cogit/optimizer/codegen/layout.h"
#include "vm/cogit/optimizer/codegen/liveness.h"

static bool is_shift(LirOpcode opcode) { return opcode >= LIR_SHL && opcode <= LIR_ROR; }

static void emit_binary(Emitter *e, const Node *node) {
  const LirOpcode opcode = node->opcode;
  const LirReg left = registers_use(e, node->inputs[0]);
  const bool needs_register =
      node->representation == REP_FLOAT || (is_shift(opcode) && !node_is_constant(node->inputs[1]));
  const LirOperand right = needs_register ? lir_reg(registers_use(e, node->inputs[1]))
                                          : registers_use_operand(e, node->inputs[1]);
  const bool is_ordered = opcode == LIR_SUB || opcode == LIR_FSUB || opcode == LIR_FDIV;
  const uint32_t reusable = is_ordered && lir_machine.two_address ? FIRST_INPUT : ANY_INPUT;
  lir_binary(e->lir, opcode, registers_define(e, reusable), left, right);
}

static void emit_checked(Emitter *e, const Node *node) {
  Lir *lir = e->lir;
  const LirOpcode opcode = node->opcode;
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
    result = registers_define(e, NO_INPUT);
    overflow = safepoints_failure_label(e);
  }
  (opcode == LIR_ADD_OVERFLOW   ? lir_add_overflow
   : opcode == LIR_SUB_OVERFLOW ? lir_sub_overflow
                                : lir_mul_overflow)(lir, result, left, right, overflow);
}

static void emit_tagging(Emitter *e, const Node *node) {
  const LirReg word = registers_use(e, node->inputs[0]);
  emit_tag(e->lir, registers_define(e, ANY_INPUT), word, node->tag);
}

static void emit_comparison(Emitter *e, const Node *node) {
  Lir *lir = e->lir;
  const LirCondition condition = node->condition;
  const LirReg left = registers_use(e, node->inputs[0]);
  if (condition >= LIR_FEQ) {
    const LirReg right = registers_use(e, node->inputs[1]);
    const LirReg result = registers_define(e, NO_INPUT);
    const LirLabel done = lir_new_label(lir);
    emit_boolean(lir, result, true);
    lir_fbranch(lir, condition, left, right, done);
    emit_boolean(lir, result, false);
    lir_bind(lir, done);
    return;
  }
  const LirOperand right = registers_use_operand(e, node->inputs[1]);
  const LirReg result = registers_define(e, NO_INPUT);
  emit_boolean(lir, result, false);
  emit_boolean(lir, e->scratch, true);
  lir_select(lir, condition, result, left, right, e->scratch, result);
}

static void emit_check(Emitter *e, const Node *node) {
  const LirCondition failure = lir_negate(node->condition);
  const LirReg left = registers_use(e, node->inputs[0]);
  if (failure >= LIR_FEQ) {
    const LirReg right = registers_use(e, node->inputs[1]);
    lir_fbranch(e->lir, failure, left, right, safepoints_failure_label(e));
  } else {
    const LirOperand right = registers_use_operand(e, node->inputs[1]);
    lir_branch(e->lir, failure, left, right, safepoints_failure_label(e));
  }
}

static void emit_check_writable(Emitter *e, const Node *node) {
  const LirReg object = registers_use(e, node->inputs[0]);
  emit_branch_if_flagged(e->lir, object, HEADER_STORE_CHECK, safepoints_failure_label(e));
}

static void emit_check_shape(Emitter *e, const Node *node) {
  const ShapeTest test = node->shape;
  const LirOperand memory = lir_mem(registers_use(e, node->inputs[0]), test.byte);
  lir_branch_memory(e->lir, lir_negate((LirCondition)test.condition), LIR_U8, memory, test.value,
                    safepoints_failure_label(e));
}

static void emit_unary(Emitter *e, const Node *node, LirOpcode opcode) {
  const LirReg input = registers_use(e, node->inputs[0]);
  lir_unary(e->lir, opcode, registers_define(e, ANY_INPUT), input);
}

static void emit_lookup(Emitter *e, const Node *node, void (*emit)(Lir *, LirReg, LirReg)) {
  const LirReg input = registers_use(e, node->inputs[0]);
  emit(e->lir, registers_define(e, NO_INPUT), input);
}

// At the end of a loop, the check itself is the jump back. The stack cannot have grown there, and a
// pending event makes the limit 0.
static void emit_check_stack(Emitter *e) {
  const LirLabel event = safepoints_failure_label(e);
  if (e->node->snapshot != NULL) {
    lir_branch(e->lir, LIR_ABOVE_EQ, frame_register(e), VM_FIELD(stack_limit), event);
    return;
  }
  const LirLabel quiet = edges_branch_label(e, e->block->successors[0]);
  if (e->block->id == 0 || lir_machine.two_address) {
    lir_branch(e->lir, LIR_BELOW, REG_FRAME, VM_FIELD(stack_limit), quiet);
  } else {
    lir_branch_memory(e->lir, LIR_NE, LIR_I64, VM_FIELD(stack_limit), 0, quiet);
  }
  lir_jump(e->lir, event);
}

static void emit_parameter(Emitter *e, Node *node) {
  node->slot = node->frame_word;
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
    case NODE_PRIMITIVE_ERROR:
      lir_load(lir, LIR_I64, registers_define(e, NO_INPUT), VM_FIELD(primitive_error));
      break;
    case NODE_BINARY:
    case NODE_FLOAT_BINARY:
      emit_binary(e, node);
      break;
    case NODE_CHECKED:
      emit_checked(e, node);
      break;
    case NODE_NEGATE:
      emit_unary(e, node, LIR_NEG);
      break;
    case NODE_TAG:
      emit_tagging(e, node);
      break;
    case NODE_BOOLEAN:
      emit_comparison(e, node);
      break;
    case NODE_FLOAT_UNARY:
      emit_unary(e, node, node->opcode);
      break;
    case NODE_COPY_FLOAT:
      emit_unary(e, node, LIR_FMOVE);
      break;
    case NODE_INTEGER_TO_FLOAT:
      emit_unary(e, node, LIR_INT_TO_FLOAT);
      break;
    case NODE_TRUNCATE_FLOAT:
      emit_unary(e, node, LIR_FLOAT_TO_INT);
      break;
    case NODE_BOX_FLOAT:
      floats_emit_box(e);
      break;
    case NODE_DECODE_FLOAT:
    case NODE_UNBOX_FLOAT:
      floats_emit_unbox(e);
      break;
    case NODE_CALL_MATH:
      calls_emit_math(e);
      break;
    case NODE_CLASS_INDEX:
      objects_emit_class_index(e);
      break;
    case NODE_CLASS_AT:
      emit_lookup(e, node, emit_class_at);
      break;
    case NODE_SIZE:
      objects_emit_size(e);
      break;
    case NODE_HASH:
      emit_lookup(e, node, emit_hash);
      break;
    case NODE_CACHED_ROUTINE:
      calls_emit_cached_routine(e);
      break;
    case NODE_LOAD_FIELD:
    case NODE_LOAD_ELEMENT:
    case NODE_LOAD_BITS:
      objects_emit_load(e);
      break;
    case NODE_STORE_FIELD:
    case NODE_STORE_ELEMENT:
    case NODE_STORE_BITS:
      objects_emit_store(e);
      break;
    case NODE_COMPARE_BYTES:
      objects_emit_compare_bytes(e);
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
    case NODE_FOLLOW:
      objects_emit_follow(e);
      break;
    case NODE_CHECK:
      emit_check(e, node);
      break;
    case NODE_CHECK_CLASS:
    case NODE_CHECK_TARGET:
      objects_emit_check_class(e);
      break;
    case NODE_CHECK_SHAPE:
      emit_check_shape(e, node);
      break;
    case NODE_CHECK_WRITABLE:
      emit_check_writable(e, node);
      break;
    case NODE_CHECK_INDEX:
      objects_emit_check_index(e);
      break;
    case NODE_CHECK_SAME:
      objects_emit_check_same(e);
      break;
    case NODE_DIRECT_ENTRY:
      calls_emit_direct_entry(e);
      break;
    case NODE_CHECK_STACK:
      emit_check_stack(e);
      break;
    case NODE_CHECK_STRESS:
      lir_count_down(lir, LIR_I64, lir_absolute(&e->optimizer->data->stress_countdown), 1,
                     safepoints_failure_label(e));
      break;
    case NODE_PROBE:
      calls_emit_probe(e);
      break;
    case NODE_CALL_PRIMITIVE:
      calls_emit_primitive(e);
      break;
    case NODE_CALL_ROUTINE:
    case NODE_SEND:
    case NODE_SEND_ARITHMETIC:
    case NODE_SEND_CACHED:
    case NODE_SEND_DIRECTED:
    case NODE_SERVE_EVENTS:
    case NODE_CALL_RUNTIME:
    case NODE_RETURN_FROM_HOME:
      calls_emit_call(e);
      break;
    case NODE_GOTO:
      edges_move_to(e, e->block->successors[0]);
      lir_jump(lir, edges_label(e, e->block->successors[0]));
      break;
    case NODE_RETURN:
      calls_emit_return(e);
      break;
    case NODE_DEOPTIMIZE:
      lir_jump(lir, safepoints_failure_label(e));
      break;
    default:
      arena_refuse(e->arena, "a node without code");
  }
}

static void describe_position(Emitter *e, const Node *node) {
  const Routine *routine = node->scope->routine;
  const uint32_t index = node->instruction;
  if (e->described == &routine->instructions[index]) return;
  e->described = &routine->instructions[index];
  lir_comment(e->lir, "%s, pc %u: %s", broker_name(e->broker, routine), routine->pcs[index],
              operation_name(routine->instructions[index].operation));
}

static void emit_block(Emitter *e, Block *block) {
  if (block->is_loop_header && !block->is_cold) lir_comment(e->lir, "loop");
  arena_heed_cancellation(e->arena);
  lir_bind(e->lir, edges_label(e, block));
  registers_enter_block(e, block);
  e->is_frameless = block->is_frameless;
  for (Node *node = block->first; node != NULL; node = node->next) {
    e->node = node;
    e->position = node == block->first ? block->first_position : e->position + 1;
    if (e->done_ahead != NULL) {
      if (node == e->done_ahead) e->done_ahead = NULL;
      continue;
    }
    if (node_needs_frame(node)) frames_ensure(e);
    e->locked = e->is_frameless ? register_bit(REG_CALLEE) : 0;
    if (node->scope != NULL && node->scope != e->stretch_scope)
      safepoints_enter_scope(e, node->scope);
    if (e->lir->listing && node->snapshot != NULL) describe_position(e, node);
    emit_node(e, node);
  }
  if (block->successor_count == 2 && block->last->operation != NODE_CHECK_STACK)
    lir_jump(e->lir, edges_branch_label(e, block->successors[0]));
}

void graph_emit(const Broker *broker, Target target) {
  Graph *graph = broker->graph;
  graph_lay_out(graph);
  graph_compute_liveness(graph);
  Emitter *e = ARENA_NEW(graph->arena, Emitter, 1);
  e->broker = broker;
  e->graph = graph;
  e->arena = graph->arena;
  e->code = target.code;
  e->stubs = target.stubs;
  e->optimizer = target.optimizer;
  e->lir = target.lir;
  registers_start(e);
  safepoints_enter_scope(e, graph->blocks.items[0]->first->scope);
  frames_emit_prologue(e);
  for (Block **order = graph->order; *order != NULL; order++) {
    if ((*order)->allocation != NULL) emit_block(e, *order);
  }
  safepoints_finish(e);
}
