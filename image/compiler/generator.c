#include "image/compiler/generator.h"

#include <string.h>

#include "image/compiler/code_unit.h"
#include "image/compiler/scopes.h"

enum {
  PRIMITIVE_PERFORM_WITH_ARGUMENTS = 84,
  QUICK_CONSTANT = 256,
  QUICK_ZERO = 261,
  QUICK_FIELD = 264,
  QUICK_FIELD_COUNT = 256,
  // A brace array that would take the stack deeper than this is filled element by element.
  BRACE_DEPTH_LIMIT = 40,
};

// Added to an ASM_PUSH_ operation on a variable.
typedef enum { ACCESS_PUSH, ACCESS_STORE, ACCESS_POP } Access;

typedef struct {
  Job *job;
  const CompileRequest *request;
  CodeUnit *unit;
  const Scope *frame;
  bool has_long_jump;
} Generator;

// With `for_value` each of these leaves one more value on the stack; without, none. That holds
// nominally for code that returns, too, so depths agree wherever paths meet.
static void generate(Generator *g, const Node *node, bool for_value);

static void emit(Generator *g, AsmOperation operation, int a, int effect) {
  code_emit(g->unit, operation, a, 0, effect);
}

static bool is_sista(const Generator *g) { return g->request->bytecodes == IMAGE_BYTECODES_SISTA; }
static bool is_named(const Node *node, const char *name) { return strcmp(node->name, name) == 0; }
static const Node *child(const Node *node, size_t index) { return node->children.items[index]; }
static void push_constant(Generator *g, AsmConstant c) { emit(g, ASM_PUSH_CONSTANT, (int)c, 1); }
static void duplicate(Generator *g) { emit(g, ASM_DUPLICATE, 0, 1); }
static void pop(Generator *g) { emit(g, ASM_POP, 0, -1); }

// An AsmConstant, or -1.
static int constant_of(const Node *node) {
  if (node->kind == NODE_VARIABLE) return is_named(node, "self") || node->is_super ? ASM_SELF : -1;
  if (node->kind != NODE_LITERAL) return -1;
  if (node->literal->kind == LITERAL_TRUE) return ASM_TRUE;
  if (node->literal->kind == LITERAL_FALSE) return ASM_FALSE;
  return node->literal->kind == LITERAL_NIL ? ASM_NIL : -1;
}

static bool is_integer_between(const Literal *literal, int low, int high) {
  return literal->kind == LITERAL_INTEGER && literal->integer >= low && literal->integer <= high;
}

static void push_literal(Generator *g, Literal *literal) {
  if (is_sista(g) ? is_integer_between(literal, 0, 1) : is_integer_between(literal, -1, 2)) {
    emit(g, ASM_PUSH_INTEGER, (int)literal->integer, 1);
  } else {
    emit(g, ASM_PUSH_LITERAL, code_literal_index(g->unit, literal), 1);
  }
}

static void send_as(Generator *g, AsmOperation operation, const char *selector, int arguments) {
  int literal = code_literal_index(g->unit, literal_symbol(g->job, selector));
  code_emit(g->unit, operation, literal, arguments, -arguments - (operation == ASM_SEND_DIRECTED));
}

static void send_message(Generator *g, const char *selector, int arguments) {
  // In V3 the bytecode of ~~ once meant blockCopy:, and VMs disagree about it.
  bool may_be_special = is_sista(g) || strcmp(selector, "~~") != 0;
  for (int i = 0; may_be_special && i < SPECIAL_SELECTOR_COUNT; i++) {
    if (strcmp(kSpecialSelectors[i], selector) == 0) {
      emit(g, ASM_SEND_SPECIAL, i, -arguments);
      return;
    }
  }
  send_as(g, ASM_SEND, selector, arguments);
}

// Variables

static void emit_access(Generator *g, AsmOperation push, Access access, int a, int b) {
  code_emit(g->unit, (AsmOperation)(push + access), a, b, 1 - (int)access);
}

static void access_temporary(Generator *g, const Variable *variable, Access access) {
  if (variable->is_remote) {
    int vector = scopes_slot(g->frame, variable->scope->vector);
    emit_access(g, ASM_PUSH_REMOTE, access, (int)variable->index, vector);
  } else {
    emit_access(g, ASM_PUSH_TEMP, access, scopes_slot(g->frame, variable), 0);
  }
}

static void access_shared(Generator *g, const char *name, size_t offset, Access access) {
  Literal *binding = literal_bytes(g->job, LITERAL_BINDING, name, strlen(name));
  binding->offset = offset;
  binding->is_written = access != ACCESS_PUSH;
  if (access == ACCESS_PUSH && list_find_name(&g->request->undeclared, name) >= 0) {
    push_literal(g, binding);
    send_message(g, "read", 0);
  } else {
    emit_access(g, ASM_PUSH_SHARED, access, code_literal_index(g->unit, binding), 0);
  }
}

static void access_name(Generator *g, const Node *node, Access access) {
  int field = list_find_name(&g->request->fields, node->name);
  if (node->variable != NULL) {
    access_temporary(g, node->variable, access);
  } else if (field >= 0) {
    emit_access(g, ASM_PUSH_FIELD, access, field, g->request->is_context);
  } else if (is_named(node, "thisContext")) {
    emit(g, ASM_PUSH_CONTEXT, 0, 1);
  } else if (!is_named(node, "thisProcess")) {
    access_shared(g, node->name, node->offset, access);
  } else if (is_sista(g)) {
    emit(g, ASM_PUSH_PROCESS, 0, 1);
  } else {
    access_shared(g, "Processor", node->offset, ACCESS_PUSH);
    send_message(g, "activeProcess", 0);
  }
}

// Scopes

static bool may_run_twice_in_frame(const Scope *scope) {
  for (; scope != scope->frame; scope = scope->outer) {
    if (scope->is_loop) return true;
  }
  return false;
}

static void enter_scope(Generator *g, const Scope *scope) {
  if (scope->vector != NULL) {
    emit(g, ASM_NEW_ARRAY, (int)scope->vector_size, 1);
    access_temporary(g, scope->vector, ACCESS_POP);
  }
  if (!may_run_twice_in_frame(scope)) return;
  for (size_t i = 0; i < scope->temporaries.count; i++) {
    const Variable *variable = scope->temporaries.items[i];
    if (variable->is_remote || variable->is_set_before_use || !variable->is_used) continue;
    push_constant(g, ASM_NIL);
    access_temporary(g, variable, ACCESS_POP);
  }
}

static void generate_statements(Generator *g, const List *statements, bool for_value) {
  if (statements->count == 0 && for_value) push_constant(g, ASM_NIL);
  for (size_t i = 0; i < statements->count; i++) {
    generate(g, statements->items[i], for_value && i + 1 == statements->count);
  }
}

static void generate_body(Generator *g, const Node *block, bool for_value) {
  enter_scope(g, block->scope);
  generate_statements(g, &block->scope->statements, for_value);
}

static void generate_full_block(Generator *g, const Node *block) {
  const Scope *scope = block->scope;
  CodeUnit unit = {.job = g->job, .request = g->request, .offset = block->offset};
  Generator inner = {g->job, g->request, &unit, scope, false};
  code_set_depth(&unit, (int)scope->slots.count);
  generate_body(&inner, block, true);
  emit(&inner, ASM_BLOCK_RETURN, 0, -1);
  Literal *code =
      code_finish(&unit, (CodeShape){scope->arguments.count, scope->slots.count, 1, false});
  g->has_long_jump |= inner.has_long_jump || code == NULL;
  int copied = (int)scope->copied.count;
  int literal = code == NULL ? 0 : code_literal_index(g->unit, code);
  code_emit(g->unit, ASM_CLOSURE, literal, copied, 1 - copied);
}

static void generate_embedded_block(Generator *g, const Node *block) {
  const Scope *scope = block->scope;
  Generator inner = {g->job, g->request, g->unit, scope, false};
  int depth_after = g->unit->depth - (int)scope->copied.count + 1;
  AsmInstruction *end = code_new_label(g->unit);
  code_begin_closure(g->unit, (int)scope->arguments.count, (int)scope->copied.count, end);
  code_set_depth(g->unit, (int)(scope->arguments.count + scope->copied.count));
  while (g->unit->depth < (int)scope->slots.count) push_constant(g, ASM_NIL);
  generate_body(&inner, block, true);
  emit(g, ASM_BLOCK_RETURN, 0, -1);
  code_place(g->unit, end);
  code_set_depth(g->unit, depth_after);
}

static void generate_closure(Generator *g, const Node *block) {
  const List *copied = &block->scope->copied;
  for (size_t i = 0; i < copied->count; i++) access_temporary(g, copied->items[i], ACCESS_PUSH);
  if (is_sista(g)) {
    generate_full_block(g, block);
  } else {
    generate_embedded_block(g, block);
  }
}

// Inlined messages

// One arm of a branch: a block, or when that is NULL a constant.
typedef struct {
  const Node *block;
  AsmConstant constant;
} Arm;

static void generate_arm(Generator *g, Arm arm, bool for_value) {
  if (arm.block != NULL) {
    generate_body(g, arm.block, for_value);
  } else if (for_value) {
    push_constant(g, arm.constant);
  }
}

// Pops a Boolean, and runs `first` if it equals `sense` and otherwise `second`.
static void generate_branch(Generator *g, bool sense, Arm first, Arm second, bool for_value) {
  AsmInstruction *otherwise = code_new_label(g->unit);
  AsmInstruction *end = code_new_label(g->unit);
  code_jump(g->unit, sense ? ASM_JUMP_IF_FALSE : ASM_JUMP_IF_TRUE, otherwise);
  int depth = g->unit->depth;
  generate_arm(g, first, for_value);
  if (for_value || second.block != NULL) code_jump(g->unit, ASM_JUMP, end);
  code_place(g->unit, otherwise);
  code_set_depth(g->unit, depth);
  generate_arm(g, second, for_value);
  code_place(g->unit, end);
}

static void generate_conditional(Generator *g, const Node *node, bool for_value) {
  bool sense = is_named(node, "and:") || strncmp(node->name, "ifTrue:", strlen("ifTrue:")) == 0;
  Arm second = {node->children.count == 2 ? child(node, 1) : NULL, ASM_NIL};
  if (node->inlining == INLINE_AND_OR) second.constant = sense ? ASM_FALSE : ASM_TRUE;
  generate(g, node->operand, true);
  generate_branch(g, sense, (Arm){child(node, 0), ASM_NIL}, second, for_value);
}

static void generate_nil_test(Generator *g, const Node *node, bool for_value) {
  bool nil_first = strncmp(node->name, "ifNil:", strlen("ifNil:")) == 0;
  Arm first = {child(node, 0), ASM_NIL};
  Arm second = {node->children.count == 2 ? child(node, 1) : NULL, ASM_NIL};
  const Node *not_nil = nil_first ? second.block : first.block;
  bool answers_receiver = for_value && not_nil == NULL;
  generate(g, node->operand, true);
  if (not_nil != NULL && not_nil->scope->arguments.count == 1) {
    access_temporary(g, not_nil->scope->arguments.items[0], ACCESS_STORE);
  }
  if (answers_receiver) duplicate(g);
  push_constant(g, ASM_NIL);
  send_message(g, "==", 1);
  if (!answers_receiver) {
    generate_branch(g, nil_first, first, second, for_value);
    return;
  }
  AsmInstruction *end = code_new_label(g->unit);
  code_jump(g->unit, ASM_JUMP_IF_FALSE, end);
  pop(g);
  generate_body(g, first.block, true);
  code_place(g->unit, end);
}

static void generate_loop(Generator *g, const Node *node, bool for_value) {
  AsmInstruction *start = code_new_label(g->unit);
  AsmInstruction *end = code_new_label(g->unit);
  code_place(g->unit, start);
  generate_body(g, node->operand, node->inlining == INLINE_WHILE);
  if (node->inlining == INLINE_WHILE) {
    bool sense = strncmp(node->name, "whileTrue", strlen("whileTrue")) == 0;
    code_jump(g->unit, sense ? ASM_JUMP_IF_FALSE : ASM_JUMP_IF_TRUE, end);
  }
  if (node->children.count == 1) generate_body(g, child(node, 0), false);
  code_jump(g->unit, ASM_JUMP, start);
  code_place(g->unit, end);
  if (for_value) push_constant(g, ASM_NIL);
}

// Its value is the receiver.
static void generate_counting_loop(Generator *g, const Node *node, bool for_value) {
  const Node *body = child(node, node->children.count - 1);
  const Variable *counter = body->scope->arguments.items[0];
  Literal *step = node->children.count == 3 ? child(node, 1)->literal : literal_integer(g->job, 1);
  AsmInstruction *start = code_new_label(g->unit);
  AsmInstruction *end = code_new_label(g->unit);
  generate(g, node->operand, true);
  if (node->variable != NULL) {
    generate(g, child(node, 0), true);
    access_temporary(g, node->variable, ACCESS_POP);
  }
  access_temporary(g, counter, for_value ? ACCESS_STORE : ACCESS_POP);
  code_place(g->unit, start);
  access_temporary(g, counter, ACCESS_PUSH);
  if (node->variable != NULL) {
    access_temporary(g, node->variable, ACCESS_PUSH);
  } else {
    generate(g, child(node, 0), true);
  }
  send_message(g, step->integer > 0 ? "<=" : ">=", 1);
  code_jump(g->unit, ASM_JUMP_IF_FALSE, end);
  generate_body(g, body, false);
  access_temporary(g, counter, ACCESS_PUSH);
  push_literal(g, step);
  send_message(g, "+", 1);
  access_temporary(g, counter, ACCESS_POP);
  code_jump(g->unit, ASM_JUMP, start);
  code_place(g->unit, end);
}

// Expressions

static void generate_send(Generator *g, const Node *node) {
  int arguments = (int)node->children.count;
  generate(g, node->operand, true);
  for (size_t i = 0; i < node->children.count; i++) generate(g, child(node, i), true);
  g->unit->offset = node->offset;
  if (!node->operand->is_super) {
    send_message(g, node->name, arguments);
  } else if (is_sista(g) && g->frame->outer != NULL) {
    // The last literal of a full block is not the class, so the send has to name it.
    Literal *binding = literal_new(g->job, LITERAL_CLASS_BINDING);
    emit(g, ASM_PUSH_SHARED, code_literal_index(g->unit, binding), 1);
    send_as(g, ASM_SEND_DIRECTED, node->name, arguments);
  } else {
    send_as(g, ASM_SEND_SUPER, node->name, arguments);
  }
}

static void generate_cascade(Generator *g, const Node *node) {
  generate(g, node->operand, true);
  for (size_t i = 0; i < node->children.count; i++) {
    bool is_last = i + 1 == node->children.count;
    if (!is_last) duplicate(g);
    generate(g, child(node, i), is_last);
  }
}

static void generate_brace(Generator *g, const Node *node) {
  int count = (int)node->children.count;
  if (g->unit->depth + count <= BRACE_DEPTH_LIMIT) {
    for (size_t i = 0; i < node->children.count; i++) generate(g, child(node, i), true);
    code_emit(g->unit, ASM_NEW_ARRAY, count, count > 0, 1 - count);
    return;
  }
  access_shared(g, "Array", node->offset, ACCESS_PUSH);
  push_literal(g, literal_integer(g->job, count));
  send_message(g, "new:", 1);
  for (size_t i = 0; i < node->children.count; i++) {
    duplicate(g);
    push_literal(g, literal_integer(g->job, (int64_t)i + 1));
    generate(g, child(node, i), true);
    send_message(g, "at:put:", 2);
    pop(g);
  }
}

static void generate_return(Generator *g, const Node *node) {
  int constant = constant_of(node->operand);
  if (constant >= 0) {
    emit(g, ASM_RETURN_CONSTANT, constant, 1);
  } else {
    generate(g, node->operand, true);
    emit(g, ASM_RETURN_TOP, 0, 0);
  }
}

static void generate_inlined(Generator *g, const Node *node, bool for_value) {
  if (node->inlining == INLINE_IF || node->inlining == INLINE_AND_OR) {
    generate_conditional(g, node, for_value);
  } else if (node->inlining == INLINE_IF_NIL) {
    generate_nil_test(g, node, for_value);
  } else if (node->inlining == INLINE_TO_DO) {
    generate_counting_loop(g, node, for_value);
  } else {
    generate_loop(g, node, for_value);
  }
}

static void generate(Generator *g, const Node *node, bool for_value) {
  if (node->inlining != INLINE_NONE) {
    generate_inlined(g, node, for_value);
    return;
  }
  g->unit->offset = node->offset;
  switch (node->kind) {
    case NODE_ASSIGNMENT:
      generate(g, node->operand, true);
      access_name(g, node, for_value ? ACCESS_STORE : ACCESS_POP);
      return;
    case NODE_LITERAL:
    case NODE_VARIABLE:
      if (constant_of(node) >= 0) {
        push_constant(g, (AsmConstant)constant_of(node));
      } else if (node->kind == NODE_LITERAL) {
        push_literal(g, node->literal);
      } else {
        access_name(g, node, ACCESS_PUSH);
      }
      break;
    case NODE_MESSAGE:
      generate_send(g, node);
      break;
    case NODE_CASCADE:
      generate_cascade(g, node);
      break;
    case NODE_CASCADE_RECEIVER:
      break;
    case NODE_BLOCK:
      generate_closure(g, node);
      break;
    case NODE_BRACE:
      generate_brace(g, node);
      break;
    case NODE_RETURN:
      generate_return(g, node);
      break;
  }
  if (!for_value) pop(g);
}

// Methods

// The number under which the VM runs a trivial method without a frame, or 0.
static int quick_primitive(const CompileRequest *request, const Scope *scope) {
  if (scope->slots.count > 0 || scope->statements.count > 1) return 0;
  if (scope->statements.count == 0) return QUICK_CONSTANT + ASM_SELF;
  const Node *statement = scope->statements.items[0];
  if (statement->kind != NODE_RETURN) return 0;
  const Node *value = statement->operand;
  if (constant_of(value) >= 0) return QUICK_CONSTANT + constant_of(value);
  if (value->kind == NODE_LITERAL && is_integer_between(value->literal, -1, 2)) {
    return QUICK_ZERO + (int)value->literal->integer;
  }
  if (value->kind != NODE_VARIABLE || request->is_context) return 0;
  int field = list_find_name(&request->fields, value->name);
  return field >= 0 && field < QUICK_FIELD_COUNT ? QUICK_FIELD + field : 0;
}

Literal *generator_generate(Job *job, const CompileRequest *request, const MethodNode *method) {
  const Scope *scope = method->scope;
  const Variable *error_code = method->error_code;
  CodeUnit unit = {.job = job, .request = request, .offset = scope->offset};
  Generator g = {job, request, &unit, scope, false};
  int primitive = (int)method->primitive;
  if (primitive == 0 && !request->is_expression) primitive = quick_primitive(request, scope);
  // This primitive spreads an Array over the caller's stack.
  if (primitive == PRIMITIVE_PERFORM_WITH_ARGUMENTS) code_set_depth(&unit, LARGE_FRAME_SLOTS);
  code_set_depth(&unit, (int)scope->slots.count);
  if (method->primitive_name != NULL) code_literal_index(&unit, method->primitive_name);
  if (primitive != 0) emit(&g, ASM_PRIMITIVE, primitive, 0);
  if (error_code != NULL) emit(&g, ASM_STORE_ERROR_CODE, scopes_slot(scope, error_code), 0);
  enter_scope(&g, scope);
  if (error_code != NULL && error_code->is_remote) {
    emit(&g, ASM_PUSH_TEMP, scopes_slot(scope, error_code), 1);
    access_temporary(&g, error_code, ACCESS_POP);
  }
  generate_statements(&g, &scope->statements, false);
  emit(&g, ASM_RETURN_CONSTANT, request->is_expression ? ASM_NIL : ASM_SELF, 0);
  if (g.has_long_jump) return NULL;
  unit.offset = scope->offset;
  return code_finish(&unit,
                     (CodeShape){scope->arguments.count, scope->slots.count, 2, primitive != 0});
}
