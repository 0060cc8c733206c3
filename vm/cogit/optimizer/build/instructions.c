#include "vm/cogit/optimizer/build/instructions.h"

#include "vm/cogit/objects/objects.h"
#include "vm/cogit/optimizer/build/loops.h"
#include "vm/cogit/optimizer/build/runtime_calls.h"
#include "vm/cogit/optimizer/build/sends.h"
#include "vm/runtime/sends/short_cuts.h"

enum { MAX_INSTRUCTIONS = 6000, MAX_VIRTUAL_ARRAY = 32 };

static Node **temporary(const Builder *b, uint32_t slot) {
  return builder_scope_value(b, SCOPE_FIRST_SLOT + slot);
}

static Node *context_of(const Builder *b, const Scope *scope) {
  return scope->caller == NULL ? b->root_context : b->state->values[scope->base + SCOPE_CONTEXT];
}

static void replace_top(Builder *b, uint32_t count, Node *value) {
  b->state->top -= count;
  builder_push(b, value);
}

static void go_to(Builder *b, uint32_t target) {
  Scope *scope = b->scope;
  if (b->state != NULL)
    builder_suspend(b,
                    target > scope->index ? &scope->pending[target] : &scope->back_edges[target]);
}

// ---- Variables

static Node *literal(Builder *b) { return value_constant(b, builder_operand(b)->literal); }

static void push_global(Builder *b) {
  Node *value = broker_global_value(b->broker, builder_operand(b));
  builder_push(b, value != NULL
                      ? value
                      : access_load(b, place_of_slot(literal(b), ASSOCIATION_VALUE, false)));
}

static Node *call_runtime(Builder *b, RuntimeFunction function, Node *object, uint32_t slot,
                          bool awaits_value) {
  Node *inputs[] = {object, value_integer(b, slot)};
  Node *call =
      value_call(b, NODE_CALL_RUNTIME, inputs, 2, b->scope->index + awaits_value, awaits_value);
  call->function = (const void *)function;
  return call;
}

// A married context has an integer as its sender.
static Comparison is_unmarried(Builder *b, Node *sender) {
  return (Comparison){LIR_TEST_ZERO, sender, value_raw(b, TAG_SMALL_INTEGER)};
}

static Node *own_field(Builder *b, uint32_t index) {
  Node *self = value_tagged(b, *builder_scope_value(b, SCOPE_SELF));
  return access_load(b, place_of_slot(self, index, false));
}

// Only the first three fields of a married context are not the truth.
static void push_context_field(Builder *b, uint32_t index) {
  State *married = index < CONTEXT_METHOD
                       ? branch_on(b, is_unmarried(b, own_field(b, CONTEXT_SENDER)), 0.5F)
                       : NULL;
  if (b->state != NULL) builder_push(b, own_field(b, index));
  if (married == NULL) return;
  go_to(b, b->scope->index + 1);
  builder_resume(b, married);
  Node *self = *builder_scope_value(b, SCOPE_SELF);
  builder_push(b, call_runtime(b, runtime_fetch_context_field, self, index, true));
}

// Leaves the code unless the store is a plain one: it must not concern a frame, make a context seem
// married, or change how many slots one has.
static void guard_context_store(Builder *b, uint32_t index) {
  Node *self = value_tagged(b, *builder_scope_value(b, SCOPE_SELF));
  if (index == CONTEXT_STACK_POINTER || index >= CONTEXT_FIXED_SLOTS) {
    guard_that(b, LIR_NE, value_class_index(b, self), value_raw(b, CLASS_INDEX_CONTEXT),
               REASON_PRIMITIVE);
    return;
  }
  const Comparison plain = is_unmarried(b, own_field(b, CONTEXT_SENDER));
  guard_that(b, plain.condition, plain.left, plain.right, REASON_PRIMITIVE);
  if (index == CONTEXT_SENDER) guard_kinds(b, builder_peek(b, 0), KIND_POINTER, REASON_PRIMITIVE);
}

// Stores the top of the stack into the slot of the object that `object_index` names among the
// state's values, or of `constant`.
static void store_into(Builder *b, uint32_t object_index, Node *constant, uint32_t slot,
                       bool is_indexed) {
  Fallback flagged = {NULL, 0.05F};
  b->fallback = builder_distrusts(b) ? &flagged : NULL;
  access_guard_writable(b, constant != NULL ? constant : b->state->values[object_index]);
  b->fallback = NULL;
  if (flagged.paths != NULL) {
    State *paths = NULL;
    builder_suspend(b, &paths);
    builder_resume(b, flagged.paths);
    // Should the runtime deoptimise this frame, the interpreter makes the whole store again.
    Node *is_allowed =
        call_runtime(b, runtime_announce_store,
                     constant != NULL ? constant : b->state->values[object_index], slot, false);
    guard_that(b, LIR_EQ, is_allowed, value_truth(b, true), REASON_STORE_CHECK);
    builder_suspend(b, &paths);
    merge_paths(b, paths);
  }
  access_store(
      b,
      place_of_slot(constant != NULL ? constant : b->state->values[object_index], slot, is_indexed),
      builder_peek(b, 0));
}

static Node *checked_vector(Builder *b, const Instruction *instruction) {
  Node *vector = *temporary(b, instruction->index);
  if (node_is_virtual(vector) && vector->type.class_index == CLASS_INDEX_ARRAY &&
      instruction->count < vector->field_count)
    return vector;
  vector = guard_class(b, value_tagged(b, vector), CLASS_INDEX_ARRAY, REASON_PRIMITIVE);
  guard_header(b, vector, LIR_ABOVE, HEADER_SLOT_COUNT_BYTE, instruction->count, REASON_PRIMITIVE);
  return vector;
}

// ---- New objects

static void push_array(Builder *b, uint32_t size, bool pops) {
  if (size >= HEADER_SLOT_COUNT_OVERFLOW) arena_refuse(b->arena, "a large literal array");
  Node *fields[HEADER_SLOT_COUNT_OVERFLOW];
  for (uint32_t i = 0; i < size; i++) fields[i] = pops ? builder_peek(b, size - 1 - i) : b->nil;
  Node *array =
      virtual_new(b, header_make(CLASS_INDEX_ARRAY, FORMAT_INDEXABLE, size), fields, size);
  replace_top(b, pops ? size : 0, size > MAX_VIRTUAL_ARRAY ? virtual_allocate(b, array) : array);
}

static void push_closure(Builder *b, const Instruction *instruction) {
  const uint32_t copied = instruction->count;
  Routine *routine = builder_operand(b)->block;
  if (routine == NULL || copied >= HEADER_SLOT_COUNT_OVERFLOW - FULL_CLOSURE_FIRST_COPIED)
    arena_refuse(b->arena, "a malformed block");
  broker_use_routine(b->broker, routine);
  const bool pops_receiver = (instruction->index & CLOSURE_RECEIVER_ON_STACK) != 0;
  const bool has_context = (instruction->index & CLOSURE_WITHOUT_CONTEXT) == 0;
  Node *fields[HEADER_SLOT_COUNT_OVERFLOW];
  fields[CLOSURE_OUTER_CONTEXT] = has_context ? context_of(b, b->scope) : b->nil;
  fields[FULL_CLOSURE_COMPILED_BLOCK] = literal(b);
  fields[CLOSURE_ARGUMENT_COUNT] = value_integer(b, routine->argument_count);
  fields[FULL_CLOSURE_RECEIVER] =
      pops_receiver ? builder_peek(b, copied) : *builder_scope_value(b, SCOPE_SELF);
  for (uint32_t i = 0; i < copied; i++)
    fields[FULL_CLOSURE_FIRST_COPIED + i] = builder_peek(b, copied - 1 - i);
  const uint32_t size = FULL_CLOSURE_FIRST_COPIED + copied;
  Node *closure =
      virtual_new(b, header_make(CLASS_INDEX_FULL_BLOCK_CLOSURE, FORMAT_FIXED_AND_INDEXABLE, size),
                  fields, size);
  closure->origin = ARENA_NEW(b->arena, ClosureOrigin, 1);
  *closure->origin = (ClosureOrigin){routine, has_context ? b->scope : NULL};
  replace_top(b, copied + pops_receiver, closure);
}

// ---- Jumps and returns

static bool leaves_loop(const Scope *scope, uint32_t target) {
  for (uint32_t header = 0; scope->loop_ends != NULL && header <= scope->index; header++) {
    if (scope->loop_ends[header] >= scope->index && scope->loop_ends[header] < target) return true;
  }
  return false;
}

// A Boolean that has been tested need not be made for what still holds it.
static void settle_boolean(Builder *b, Node *condition, Node *value) {
  if (condition->operation == NODE_BOOLEAN) state_replace(b, condition, value);
}

// Leaves the code unless the condition is `expected`.
static void guard_condition(Builder *b, Node *condition, Node *expected) {
  if (condition->operation != NODE_BOOLEAN || b->state->snapshot != NULL) {
    guard_that(b, LIR_EQ, condition, expected, REASON_UNREACHED);
    settle_boolean(b, condition, expected);
    return;
  }
  State *passed = b->state;
  builder_resume(b, state_copy(b, passed));
  state_replace(b, condition, value_truth(b, expected->type.kinds != KIND_TRUE));
  passed->snapshot = state_snapshot(b, b->scope->index, false);
  state_free(b, b->state);
  b->state = passed;
  guard_that(b, LIR_EQ, condition, expected, REASON_UNREACHED);
  passed->snapshot = NULL;
  state_replace(b, condition, expected);
}

static void jump_if(Builder *b, const Instruction *instruction, bool wanted) {
  Node *condition = value_tagged(b, builder_peek(b, 0));
  Node *jumps_on = value_truth(b, wanted);
  Node *stays_on = value_truth(b, !wanted);
  const uint32_t next = b->scope->index + 1;
  const BranchFeedback seen = builder_operand(b)->branch;
  const bool is_exit = leaves_loop(b->scope, instruction->index);
  const bool trusts_counts =
      !b->views->is_cautious && !builder_distrusts(b) && !node_is_constant(condition);
  // A loop that was entered while running has not ended yet, but will; if what follows it has
  // never run, its first send leaves this code.
  const bool never_jumps = seen.taken == 0 && !is_exit;
  if (trusts_counts && never_jumps != (seen.not_taken == 0) &&
      state_decide(b->state, (Comparison){LIR_EQ, condition, jumps_on}) < 0) {
    guard_condition(b, condition, never_jumps ? stays_on : jumps_on);
    b->state->top--;
    go_to(b, never_jumps ? next : instruction->index);
    return;
  }
  const float jumps = ((float)seen.taken + 1) / ((float)seen.taken + (float)seen.not_taken + 2);
  const bool expects_jump = jumps > 0.5F;
  State *other = branch_on(b, (Comparison){LIR_EQ, condition, expects_jump ? jumps_on : stays_on},
                           expects_jump ? 1 - jumps : jumps);
  if (b->state != NULL) {
    settle_boolean(b, condition, expects_jump ? jumps_on : stays_on);
    b->state->top--;
    go_to(b, expects_jump ? instruction->index : next);
  }
  if (other == NULL) return;
  builder_resume(b, other);
  if (!type_is(builder_type(b, condition), KIND_BOOLEAN)) {
    guard_that(b, LIR_EQ, condition, expects_jump ? stays_on : jumps_on, REASON_NOT_BOOLEAN);
  }
  settle_boolean(b, condition, expects_jump ? stays_on : jumps_on);
  b->state->top--;
  go_to(b, expects_jump ? next : instruction->index);
}

static void return_from(Builder *b, const Scope *scope) {
  Node *result = builder_peek(b, 0);
  if (scope->caller == NULL) {
    value_append(b, value_new(b, NODE_RETURN, REP_NONE, value_tagged(b, result), NULL));
    builder_abandon(b);
    return;
  }
  // A snapshot is not worth keeping dead values alive for.
  if (b->state->snapshot != NULL && b->state->snapshot->scope->depth >= scope->depth)
    b->state->snapshot = NULL;
  replace_top(b, b->state->top - scope->base, result);
  builder_suspend(b, &scope->caller->pending[scope->return_index]);
}

// The method that the current block was made in, if that and every block in between are running in
// this frame, and nothing on the way has to be unwound. Otherwise NULL.
static const Scope *inlined_home(const Builder *b) {
  const Scope *wanted = b->scope;
  for (const Scope *scope = b->scope; scope != NULL; scope = scope->caller) {
    if (scope == wanted) {
      if (!scope->routine->is_block) return scope;
      wanted = scope->creator;
    }
    if (scope->routine->marker == MARKER_UNWIND) break;
  }
  return NULL;
}

// A closure that has been allocated may have been given another outer context since.
static bool guard_way_home(Builder *b) {
  for (const Scope *scope = b->scope; scope->routine->is_block; scope = scope->creator) {
    Node *closure = b->state->values[scope->base + SCOPE_RECEIVER];
    if (node_is_virtual(closure)) continue;
    if (builder_distrusts(b)) return false;
    Node *outer = access_load(b, place_of_slot(closure, CLOSURE_OUTER_CONTEXT, false));
    guard_that(b, LIR_EQ, outer, value_tagged(b, context_of(b, scope->creator)), REASON_PRIMITIVE);
  }
  return true;
}

static void return_from_home(Builder *b) {
  const Scope *home = inlined_home(b);
  if (home != NULL && guard_way_home(b)) {
    return_from(b, home);
    return;
  }
  Node *result = value_tagged(b, builder_peek(b, 0));
  b->state->top--;
  value_call(b, NODE_RETURN_FROM_HOME, &result, 1, b->scope->index + 1, true);
  builder_abandon(b);
}

static void store(Builder *b, const Instruction *instruction) {
  const uint32_t base = b->scope->base;
  switch (instruction->operation) {
    case OP_STORE_TEMP:
      if (!node_is_constant(*temporary(b, instruction->index))) b->state->snapshot = NULL;
      *temporary(b, instruction->index) = builder_peek(b, 0);
      break;
    case OP_STORE_CONTEXT_FIELD:
    case OP_STORE_FIELD:
      if (instruction->operation == OP_STORE_CONTEXT_FIELD)
        guard_context_store(b, instruction->index);
      store_into(b, base + SCOPE_SELF, NULL, instruction->index, false);
      break;
    case OP_STORE_GLOBAL:
      store_into(b, 0, literal(b), ASSOCIATION_VALUE, false);
      break;
    default:
      checked_vector(b, instruction);
      store_into(b, base + SCOPE_FIRST_SLOT + instruction->index, NULL, instruction->count, true);
  }
  b->state->top -= instruction->pops;
}

static void interpret(Builder *b, const Instruction *instruction) {
  switch (instruction->operation) {
    case OP_NOP:
    case OP_CALL_PRIMITIVE:
      break;
    case OP_PUSH_SELF:
      builder_push(b, *builder_scope_value(b, SCOPE_SELF));
      break;
    case OP_PUSH_CONSTANT:
      builder_push(b, literal(b));
      break;
    case OP_PUSH_TEMP:
      builder_push(b, *temporary(b, instruction->index));
      break;
    case OP_PUSH_FIELD:
      builder_push(b, access_load(b, place_of_slot(*builder_scope_value(b, SCOPE_SELF),
                                                   instruction->index, false)));
      break;
    case OP_PUSH_CONTEXT_FIELD:
      push_context_field(b, instruction->index);
      break;
    case OP_PUSH_CONTEXT:
      builder_push(b, value_tagged(b, b->root_context));
      break;
    case OP_PUSH_PROCESS:
      builder_push(b, call_runtime(b, runtime_active_process, b->nil, 0, true));
      break;
    case OP_PUSH_GLOBAL:
      push_global(b);
      break;
    case OP_PUSH_REMOTE:
      builder_push(b, access_load(b, place_of_slot(checked_vector(b, instruction),
                                                   instruction->count, true)));
      break;
    case OP_PUSH_NEW_ARRAY:
    case OP_POP_INTO_ARRAY:
      push_array(b, instruction->count, instruction->operation == OP_POP_INTO_ARRAY);
      break;
    case OP_PUSH_CLOSURE:
      push_closure(b, instruction);
      break;
    case OP_DUPLICATE:
      builder_push(b, builder_peek(b, 0));
      break;
    case OP_POP:
      b->state->top--;
      break;
    case OP_STORE_TEMP:
    case OP_STORE_FIELD:
    case OP_STORE_CONTEXT_FIELD:
    case OP_STORE_GLOBAL:
    case OP_STORE_REMOTE:
      store(b, instruction);
      break;
    case OP_SEND:
    case OP_SEND_SPECIAL:
    case OP_SEND_SUPER:
    case OP_SEND_DIRECTED_SUPER:
      send_build(b);
      break;
    case OP_IDENTICAL:
    case OP_NOT_IDENTICAL:
      replace_top(b, 2,
                  value_identical(b, instruction->operation == OP_IDENTICAL ? LIR_EQ : LIR_NE,
                                  builder_peek(b, 1), builder_peek(b, 0)));
      break;
    case OP_CLASS:
      replace_top(b, 1, value_class(b, builder_peek(b, 0)));
      break;
    case OP_JUMP:
      go_to(b, instruction->index);
      break;
    case OP_JUMP_IF_TRUE:
    case OP_JUMP_IF_FALSE:
      jump_if(b, instruction, instruction->operation == OP_JUMP_IF_TRUE);
      break;
    case OP_RETURN:
      return_from(b, b->scope);
      break;
    case OP_RETURN_FROM_HOME:
      return_from_home(b);
      break;
    default:
      guard_never(b, REASON_UNREACHED);
  }
}

static void interpret_path(Builder *b, const Instruction *instruction) {
  if (b->state->object_count > MAX_VIRTUAL_OBJECTS * 3 / 4) virtual_collect(b);
  if (b->views->stresses_deoptimization && instruction->operation != OP_POP &&
      instruction->operation > OP_PUSH_TEMP) {
    guard_node(b, value_new(b, NODE_CHECK_STRESS, REP_NONE, NULL, NULL), REASON_STRESS);
  }
  interpret(b, instruction);
}

// Of an instruction, for paths that take it apart.
enum { MAX_COPIES = 3 };

static uint32_t count_paths(const State *paths) {
  uint32_t count = 0;
  for (; paths != NULL; paths = paths->next) count++;
  return count;
}

// Whether some paths send to a closure that joining them would have to allocate.
static bool sends_to_closure(const State *paths, const Instruction *send) {
  const uint32_t receiver = paths->top - 1 - send->count;
  bool has_closure = false;
  bool differs = false;
  for (const State *path = paths; path != NULL; path = path->next) {
    const Node *value = path->values[receiver];
    has_closure = has_closure || (node_is_virtual(value) && value->origin != NULL);
    differs = differs || value != paths->values[receiver];
  }
  return has_closure && differs && count_paths(paths) <= MAX_COPIES;
}

static bool compares_integers(const Scope *scope, const Instruction *instruction) {
  if (instruction->operation != OP_SEND_SPECIAL ||
      !operator_compares(short_cut_operator(instruction)))
    return false;
  const SiteFeedback *site = scope->view->operands[instruction - scope->routine->instructions].site;
  return site->saw_integers && site->class_count == 0 && !site->is_megamorphic;
}

static bool compares(const Scope *scope, const Instruction *instruction) {
  return instruction->operation == OP_IDENTICAL || instruction->operation == OP_NOT_IDENTICAL ||
         compares_integers(scope, instruction);
}

// Whether the instruction makes no code where its operands are constants.
static bool is_slight(const Scope *scope, const Instruction *instruction) {
  const uint8_t operation = instruction->operation;
  return operation == OP_POP || operation == OP_DUPLICATE || operation == OP_PUSH_SELF ||
         operation == OP_PUSH_CONSTANT || operation == OP_PUSH_TEMP || operation == OP_STORE_TEMP ||
         compares(scope, instruction);
}

// The first that is not slight, if that is near.
static uint8_t operation_ahead(const Scope *scope, const Instruction *instruction) {
  enum { FURTHEST = 5 };
  for (int i = 0; i < FURTHEST && is_slight(scope, instruction); i++) instruction++;
  return instruction->operation;
}

static bool is_known(const Node *value) {
  return type_is(value->type, KIND_NIL | KIND_BOOLEAN) ||
         (node_is_constant(value) && value->type.kinds == KIND_INTEGER);
}

// Joins the paths that have the same constant among their values at `index`.
static void join_alike(Builder *b, State **paths, uint32_t index) {
  for (State **place = paths; *place != NULL; place = &(*place)->next) {
    State *rest = (*place)->next;
    State *alike = *place;
    const Node *value = alike->values[index];
    if (!node_is_constant(value)) continue;
    alike->next = NULL;
    for (State **link = &rest; *link != NULL;) {
      State *path = *link;
      if (path->values[index] == value) {
        *link = path->next;
        path->next = alike;
        alike = path;
      } else {
        link = &path->next;
      }
    }
    merge_paths(b, alike);
    *place = b->state;
    b->state->next = rest;
    b->state = NULL;
  }
}

// Whether the instruction starts a test of a value, or hands one to a caller that may test it.
static bool leads_to_test(const Scope *scope, const Instruction *instruction) {
  const uint8_t ahead = operation_ahead(scope, instruction);
  if (instruction->is_loop_header || !is_slight(scope, instruction)) return false;
  return ahead == OP_JUMP_IF_TRUE || ahead == OP_JUMP_IF_FALSE ||
         (scope->caller != NULL && instruction->operation == OP_PUSH_TEMP &&
          instruction[1].operation == OP_RETURN);
}

// That value's index among a path's.
static uint32_t tested_index(const Scope *scope, const State *path, const Instruction *first) {
  return first->operation == OP_PUSH_TEMP ? scope->base + SCOPE_FIRST_SLOT + first->index
                                          : path->top - 1 - compares(scope, first);
}

// Whether the paths differ in the value at `index`, some know it, and the rest are few.
static bool some_paths_know(const State *paths, uint32_t index) {
  uint32_t knowing = 0;
  uint32_t others = 0;
  bool differs = false;
  for (const State *path = paths; path != NULL; path = path->next) {
    knowing += is_known(path->values[index]);
    others += !is_known(path->values[index]);
    differs = differs || path->values[index] != paths->values[index];
  }
  return differs && knowing > 0 && knowing + others <= (others == 0 ? 2 * MAX_COPIES : MAX_COPIES);
}

// Taking these on each path, before the paths join, lets a nil, a Boolean or an integer that one
// path knows steer it, and a path that has needed no frame return without one.
static bool is_taken_apart(const Scope *scope, const State *paths, const Instruction *instruction) {
  if (instruction->is_loop_header || paths->next == NULL) return false;
  if (operation_ahead(scope, instruction) == OP_RETURN && scope->caller == NULL)
    return count_paths(paths) <= MAX_COPIES;
  if ((instruction->operation == OP_SEND || instruction->operation == OP_SEND_SPECIAL) &&
      !is_slight(scope, instruction))
    return sends_to_closure(paths, instruction);
  if (instruction->operation == OP_RETURN || operation_is_jump(instruction->operation)) return true;
  return leads_to_test(scope, instruction) &&
         some_paths_know(paths, tested_index(scope, paths, instruction));
}

static void enter_loop(Builder *b, uint32_t header, uint32_t limit) {
  const Scope *scope = b->scope;
  bool is_structured = scope->loop_ends[header] <= limit;
  for (uint32_t i = header + 1; is_structured && i <= scope->loop_ends[header]; i++)
    is_structured = scope->pending[i] == NULL;
  if (!is_structured) arena_refuse(b->arena, "a jump into a loop");
  if (b->state != NULL) loop_build(b, header);
}

void instructions_run(Builder *b, uint32_t first, uint32_t last, bool is_in_loop) {
  Scope *scope = b->scope;
  for (uint32_t index = first; index <= last; index++) {
    const Instruction *instruction = &scope->routine->instructions[index];
    scope->index = index;
    if (b->state != NULL) builder_suspend(b, &scope->pending[index]);
    const bool starts_loop = instruction->is_loop_header && !(is_in_loop && index == first);
    State *paths = scope->pending[index];
    if (paths == NULL && !starts_loop) continue;
    if (++b->progress.instructions > MAX_INSTRUCTIONS) arena_refuse(b->arena, "too large");
    if (count_paths(paths) > MAX_COPIES && leads_to_test(scope, instruction))
      join_alike(b, &paths, tested_index(scope, paths, instruction));
    const bool is_apart = !starts_loop && is_taken_apart(scope, paths, instruction);
    scope->pending[index] = NULL;
    while (is_apart && paths->next != NULL) {
      builder_resume(b, paths);
      paths = paths->next;
      interpret_path(b, instruction);
      go_to(b, index + 1);
    }
    merge_paths(b, paths);
    if (starts_loop) {
      enter_loop(b, index, last);
      index = scope->loop_ends[index];
    } else {
      interpret_path(b, instruction);
    }
  }
}

// ---- Activations

Scope *instructions_enter(Builder *b, Routine *routine, uint32_t base) {
  Scope *caller = b->scope;
  Scope *scope = ARENA_NEW(b->arena, Scope, 1);
  scope->routine = routine;
  scope->view = broker_whole_routine(b->broker, routine);
  scope->base = base;
  scope->index = routine->first_instruction;
  scope->key = (uintptr_t)routine;
  if (caller != NULL) {
    scope->caller = caller;
    scope->depth = caller->depth + 1;
    scope->return_index = caller->index + 1;
    scope->key += builder_key(b);
  }
  scope->pending = ARENA_NEW(b->arena, State *, routine->instruction_count + 1);
  if (routine->has_loops) {
    scope->back_edges = ARENA_NEW(b->arena, State *, routine->instruction_count);
    scope->loop_ends = ARENA_NEW(b->arena, uint32_t, routine->instruction_count);
    for (uint32_t i = 0; i < routine->instruction_count; i++) {
      const Instruction *instruction = &routine->instructions[i];
      if (instruction->operation == OP_JUMP && instruction->index <= i)
        scope->loop_ends[instruction->index] = i;
    }
  }
  broker_use_routine(b->broker, routine);
  b->scope = scope;
  return scope;
}

void instructions_activate(Builder *b) {
  const Scope *scope = b->scope;
  while (b->state->top < scope->base + SCOPE_FIRST_SLOT + scope->routine->temp_count)
    builder_push(b, b->nil);
  if (scope->caller != NULL && scope->view->notes.makes_closures) {
    *builder_scope_value(b, SCOPE_CONTEXT) = virtual_new_context(b);
  }
}
