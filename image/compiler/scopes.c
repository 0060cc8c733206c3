#include "image/compiler/scopes.h"

#include <string.h>

typedef struct {
  Job *job;
  const Source *source;
  bool may_inline;
  Scope *scope;
  List scopes;
} Analysis;

// `operands` has a letter for the receiver and for each argument:
//   .  any expression       0  a block without arguments   1  a block with one
//   s  a literal step       ?  a block with at most one
static const struct {
  const char *selector;
  const char *operands;
  InlineKind kind;
} kInlined[] = {
    {"ifTrue:", ".0", INLINE_IF},
    {"ifFalse:", ".0", INLINE_IF},
    {"ifTrue:ifFalse:", ".00", INLINE_IF},
    {"ifFalse:ifTrue:", ".00", INLINE_IF},
    {"ifNil:", ".0", INLINE_IF_NIL},
    {"ifNotNil:", ".?", INLINE_IF_NIL},
    {"ifNil:ifNotNil:", ".0?", INLINE_IF_NIL},
    {"ifNotNil:ifNil:", ".?0", INLINE_IF_NIL},
    {"and:", ".0", INLINE_AND_OR},
    {"or:", ".0", INLINE_AND_OR},
    {"whileTrue:", "00", INLINE_WHILE},
    {"whileFalse:", "00", INLINE_WHILE},
    {"whileTrue", "0", INLINE_WHILE},
    {"whileFalse", "0", INLINE_WHILE},
    {"repeat", "0", INLINE_REPEAT},
    {"to:do:", "..1", INLINE_TO_DO},
    {"to:by:do:", "..s1", INLINE_TO_DO},
};

static void visit(Analysis *a, Node *node);

static Node *operand_at(const Node *message, size_t index) {
  return index == 0 ? message->operand : message->children.items[index - 1];
}

static bool fits(const Node *node, char shape) {
  if (shape == '.') return !node->is_super;
  if (shape == 's') {
    return node->kind == NODE_LITERAL && node->literal->kind == LITERAL_INTEGER &&
           node->literal->integer != 0;
  }
  if (node->kind != NODE_BLOCK) return false;
  size_t count = node->scope->arguments.count;
  return shape == '?' ? count <= 1 : count == (size_t)(shape - '0');
}

// Marks the message if it can be inlined, and then answers the shapes of its operands.
static const char *choose_inlining(Node *message) {
  if (message->operand->kind == NODE_CASCADE_RECEIVER) return NULL;
  for (size_t i = 0; i < sizeof kInlined / sizeof *kInlined; i++) {
    if (strcmp(kInlined[i].selector, message->name) != 0) continue;
    for (size_t j = 0; j <= message->children.count; j++) {
      if (!fits(operand_at(message, j), kInlined[i].operands[j])) return NULL;
    }
    message->inlining = kInlined[i].kind;
    return kInlined[i].operands;
  }
  return NULL;
}

static int index_of(const List *list, const void *item) {
  for (size_t i = 0; i < list->count; i++) {
    if (list->items[i] == item) return (int)i;
  }
  return -1;
}

static Variable *variable_named(const List *variables, const char *name) {
  for (size_t i = 0; i < variables->count; i++) {
    Variable *variable = variables->items[i];
    if (strcmp(variable->name, name) == 0) return variable;
  }
  return NULL;
}

static Variable *look_up(const Scope *scope, const char *name) {
  for (; scope != NULL; scope = scope->outer) {
    Variable *variable = variable_named(&scope->temporaries, name);
    if (variable == NULL) variable = variable_named(&scope->arguments, name);
    if (variable != NULL) return variable;
  }
  return NULL;
}

static void note_write(Analysis *a, const Node *node, Variable *variable) {
  if (variable->is_argument) {
    source_fail(a->job, a->source, node->offset, "the argument '%s' cannot be assigned",
                node->name);
  }
  variable->is_set_before_use |= !variable->is_used && variable->scope == a->scope;
  variable->is_remote |= variable->is_captured;
  for (const Scope *scope = a->scope; scope != variable->scope; scope = scope->outer) {
    variable->is_written_in_loop |= scope->is_loop;
  }
}

static void visit_name(Analysis *a, Node *node) {
  Variable *variable = node->variable = look_up(a->scope, node->name);
  if (variable == NULL) return;
  Scope *home = variable->scope->frame;
  for (Scope *frame = a->scope->frame; frame != home; frame = frame->outer->frame) {
    variable->is_captured = true;
    if (index_of(&frame->captured, variable) >= 0) break;
    list_add(a->job, &frame->captured, variable);
  }
  if (node->kind == NODE_ASSIGNMENT) note_write(a, node, variable);
  variable->is_remote |= variable->is_captured && variable->is_written_in_loop;
  variable->is_used = true;
}

static void visit_all(Analysis *a, const List *nodes) {
  for (size_t i = 0; i < nodes->count; i++) visit(a, nodes->items[i]);
}

static void visit_scope(Analysis *a, Scope *scope, bool is_inlined) {
  scope->outer = a->scope;
  scope->frame = is_inlined ? a->scope->frame : scope;
  if (is_inlined) list_add(a->job, &scope->frame->inlined, scope);
  list_add(a->job, &a->scopes, scope);
  a->scope = scope;
  visit_all(a, &scope->statements);
  a->scope = scope->outer;
}

static Variable *hidden_variable(Job *job, Scope *scope) {
  Variable *variable = JOB_NEW(job, Variable);
  *variable = (Variable){.name = "", .scope = scope, .is_set_before_use = true};
  return variable;
}

// The limit of a counting loop is evaluated once, so it needs a temporary unless it is constant.
static void reserve_limit(Analysis *a, Node *loop) {
  const Node *limit = operand_at(loop, 1);
  if (limit->kind == NODE_LITERAL) return;
  if (limit->kind == NODE_VARIABLE && limit->variable && limit->variable->is_argument) return;
  Scope *body = operand_at(loop, loop->children.count)->scope;
  loop->variable = hidden_variable(a->job, body);
  list_add(a->job, &body->temporaries, loop->variable);
}

static void visit_message(Analysis *a, Node *message) {
  const char *shapes = a->may_inline ? choose_inlining(message) : NULL;
  for (size_t i = 0; i <= message->children.count; i++) {
    Node *operand = operand_at(message, i);
    if (shapes == NULL || shapes[i] == '.' || shapes[i] == 's') {
      visit(a, operand);
    } else {
      operand->scope->is_loop = message->inlining >= INLINE_WHILE;
      visit_scope(a, operand->scope, true);
    }
  }
  if (message->inlining == INLINE_TO_DO) reserve_limit(a, message);
}

static void visit(Analysis *a, Node *node) {
  if (node->kind == NODE_MESSAGE) {
    visit_message(a, node);
  } else if (node->kind == NODE_BLOCK) {
    visit_scope(a, node->scope, false);
  } else {
    if (node->operand != NULL) visit(a, node->operand);
    visit_all(a, &node->children);
    if (node->kind == NODE_VARIABLE || node->kind == NODE_ASSIGNMENT) visit_name(a, node);
  }
}

static void make_vector(Job *job, Scope *scope) {
  for (size_t i = 0; i < scope->temporaries.count; i++) {
    Variable *variable = scope->temporaries.items[i];
    if (variable->is_remote) variable->index = scope->vector_size++;
  }
  if (scope->vector_size > 0) scope->vector = hidden_variable(job, scope);
}

static void add_slot(Analysis *a, Scope *frame, const Variable *variable) {
  if (frame->slots.count == LARGE_FRAME_SLOTS) {
    source_fail(a->job, a->source, frame->offset,
                "more variables than the limit of %d that a frame holds", LARGE_FRAME_SLOTS);
  }
  list_add(a->job, &frame->slots, variable);
}

static void add_slots(Analysis *a, Scope *frame, const List *variables, const Variable *except) {
  for (size_t i = 0; i < variables->count; i++) {
    const Variable *variable = variables->items[i];
    if (!variable->is_remote && variable != except) add_slot(a, frame, variable);
  }
}

static void add_locals(Analysis *a, const Scope *scope, const Variable *except) {
  if (scope->vector != NULL) add_slot(a, scope->frame, scope->vector);
  add_slots(a, scope->frame, &scope->temporaries, except);
}

static void lay_out(Analysis *a, Scope *frame, const Variable *error_code) {
  for (size_t i = 0; i < frame->captured.count; i++) {
    const Variable *variable = frame->captured.items[i];
    if (variable->is_remote) variable = variable->scope->vector;
    if (index_of(&frame->copied, variable) < 0) list_add(a->job, &frame->copied, variable);
  }
  add_slots(a, frame, &frame->arguments, NULL);
  add_slots(a, frame, &frame->copied, NULL);
  add_locals(a, frame, error_code);
  for (size_t i = 0; i < frame->inlined.count; i++) {
    const Scope *scope = frame->inlined.items[i];
    add_slots(a, frame, &scope->arguments, NULL);
    add_locals(a, scope, NULL);
  }
  // The Pharo VM puts a primitive's error code in the last temporary, whatever the bytecode says.
  if (error_code != NULL) add_slot(a, frame, error_code);
}

void scopes_analyze(Job *job, const Source *source, MethodNode *method, bool may_inline) {
  Analysis a = {.job = job, .source = source, .may_inline = may_inline};
  visit_scope(&a, method->scope, false);
  for (size_t i = 0; i < a.scopes.count; i++) make_vector(job, a.scopes.items[i]);
  for (size_t i = 0; i < a.scopes.count; i++) {
    Scope *scope = a.scopes.items[i];
    if (scope->frame == scope) lay_out(&a, scope, i == 0 ? method->error_code : NULL);
  }
}

int scopes_slot(const Scope *frame, const Variable *variable) {
  return index_of(&frame->slots, variable);
}
