// What to inline, and how an inlined activation begins.
#include "vm/cogit/optimizer/builder.h"

// Sizes count instructions.
enum {
  TINY_SIZE = 14,  // No larger than the call that it replaces.
  SMALL_SIZE = 40,
  ORDINARY_SIZE = 130,
  CLOSURE_SIZE = 320,  // For a block, or a method that is given one: that saves its allocation.
  // What has code of its own is compiled again only if, with all that it inlined, it was this
  // small.
  COMPILED_SIZE = 80,
  COMPILED_LOOP_SIZE = 300,  // When called from a loop.
  ORDINARY_TOTAL = 700,
  CLOSURE_TOTAL = 1200,
  TINY_TOTAL = 1800,
  MAX_DEPTH = 16,
  MAX_RECURSION = 2,
  NAME_BYTES = 120,
};

static void trace(Builder *b, const Routine *routine, const char *refusal) {
  if (!b->is_tracing) return;
  char name[NAME_BYTES];
  routine_print_name(b->vm, routine, name, sizeof name);
  const size_t size = (size_t)2 * NAME_BYTES;
  char *line = arena_allocate(b->arena, size);
  snprintf(line, size, "%*s%s %s%s%s\n", 2 * (int)b->scope->depth + 2, "",
           refusal == NULL ? "inlined" : "called", name, refusal == NULL ? "" : ": ",
           refusal == NULL ? "" : refusal);
  b->trace.count = b->progress.trace_lines++;
  VECTOR_ADD(b->arena, b->trace, line);
}

static bool is_closure(const Node *node) {
  if (node_is_virtual(node)) return node->origin != NULL;
  return node_is_constant(node) && node->type.kinds == KIND_OBJECT &&
         oop_has_pointers((Oop)node->value) &&
         object_format((Oop)node->value) == FORMAT_FIXED_AND_INDEXABLE &&
         object_slot_count((Oop)node->value) >= FULL_CLOSURE_FIRST_COPIED &&
         oop_is_compiled_code(object_slot_followed((Oop)node->value, FULL_CLOSURE_COMPILED_BLOCK));
}

// The methods that pass a SmallInteger and a float along leave little or no code, whatever their
// size, since both types are known.
static bool is_step_of_coercion(const Builder *b, const Send *send) {
  if (!b->is_coercing || send->argument_count == 0) return false;
  const Type first = builder_type(b, send_operand(b, send, 0));
  const Type second = builder_type(b, send_operand(b, send, 1));
  return (first.kinds == KIND_INTEGER && type_is_float(second)) ||
         (second.kinds == KIND_INTEGER && type_is_float(first));
}

static const char *size_refusal(const Builder *b, const Send *send, const Routine *routine) {
  bool has_closure = routine->is_block;
  bool has_unboxed = false;
  for (uint32_t i = 0; i <= send->argument_count; i++) {
    const Node *operand = send_operand(b, send, i);
    has_closure = has_closure || is_closure(operand);
    has_unboxed = has_unboxed || node_is_virtual(operand) || operand->representation == REP_FLOAT;
  }
  uint32_t copies = 0;
  for (const Scope *scope = b->scope; scope != NULL; scope = scope->caller)
    copies += scope->routine == routine;
  const uint32_t size = routine->instruction_count;
  if (copies > (has_closure ? 2 * MAX_RECURSION : size <= SMALL_SIZE ? MAX_RECURSION : 0))
    return "recursive";
  if (copies == 0 && size <= ORDINARY_SIZE && is_step_of_coercion(b, send)) return NULL;
  const uint32_t total = b->progress.instructions + size;
  const float frequency = b->state->frequency;
  const bool is_specialized = routine->optimizer->wants_receiver_class &&
                              value_known_class(b, send_operand(b, send, 0)) != 0;
  if (!has_closure && !has_unboxed && !is_specialized && copies == 0 &&
      routine->optimizer->compiled_size > (frequency > 1.5F ? COMPILED_LOOP_SIZE : COMPILED_SIZE))
    return "its own code is large";
  if (size <= TINY_SIZE && copies == 0 && frequency >= 0.005F)
    return total <= TINY_TOTAL ? NULL : "out of budget";
  if (has_closure) {
    if (frequency < 0.005F && !routine->is_block) return "rarely run";
    return size > CLOSURE_SIZE                                        ? "too large"
           : total > (routine->is_block ? TINY_TOTAL : CLOSURE_TOTAL) ? "out of budget"
                                                                      : NULL;
  }
  if (frequency < (size <= SMALL_SIZE || has_unboxed ? 0.04F : 0.2F)) return "rarely run";
  if (size > (has_unboxed ? CLOSURE_SIZE : ORDINARY_SIZE)) return "too large";
  return total > (size <= SMALL_SIZE || has_unboxed ? CLOSURE_TOTAL : ORDINARY_TOTAL)
             ? "out of budget"
             : NULL;
}

static bool is_accepted(Builder *b, const Send *send, Routine *routine, const char *refusal) {
  const OptimizerNotes *notes = notes_of(routine);
  if (notes == NULL) arena_refuse(b->arena, "out of memory");
  if (!notes->is_supported || routine->uses_context) {
    refusal = "needs a frame of its own";
  } else if (builder_failure(b).demands >= DEMAND_LIMIT) {
    refusal = "its context is often needed";
  } else if (b->scope->depth >= MAX_DEPTH ||
             b->state->top + SCOPE_FIRST_SLOT + routine->max_depth > MAX_SCOPE_VALUES * 3 / 4) {
    refusal = "too deep";
  } else if (refusal == NULL) {
    refusal = size_refusal(b, send, routine);
  }
  trace(b, routine, refusal);
  return refusal == NULL;
}

// Replaces the send's operands with the start of a new activation.
static Scope *enter(Builder *b, const Send *send, Routine *routine, Node *self) {
  Node *operands[METHOD_ARGUMENT_COUNT_MASK + 1];
  for (uint32_t i = 0; i <= send->argument_count; i++) operands[i] = send_operand(b, send, i);
  b->state->top = send->first;
  builder_push(b, NULL);
  builder_push(b, self);
  for (uint32_t i = 0; i <= send->argument_count; i++) builder_push(b, operands[i]);
  b->progress.inlined++;
  return instructions_enter(b, routine, send->first);
}

static void run(Builder *b, const Scope *scope) {
  instructions_activate(b);
  instructions_run(b, scope->routine->first_instruction, scope->routine->instruction_count - 1,
                   false);
  b->scope = scope->caller;
}

// Leaving an unwind-protected block early runs Smalltalk code that needs every context on the way.
static const char *unwinding_refusal(const Builder *b, const Send *send, const Routine *target) {
  const Node *block = send_operand(b, send, 0);
  if (target->marker != MARKER_UNWIND || !node_is_virtual(block) || block->origin == NULL)
    return NULL;
  const OptimizerNotes *notes = notes_of(block->origin->routine);
  return notes == NULL || notes->returns_from_home ? "its block returns through it" : NULL;
}

bool inline_method(Builder *b, const Send *send, Routine *target) {
  if (!is_accepted(b, send, target, unwinding_refusal(b, send, target))) return false;
  if (target->field_count > 0) value_followed(b, send_operand(b, send, 0));
  run(b, enter(b, send, target, send_operand(b, send, 0)));
  return true;
}

// The routine of the closure that was made or seen here, if it is worth guessing that it comes.
static Routine *guess_block(Builder *b, const Node *closure, const ClosureOrigin *origin) {
  if (builder_failure(b).guessed_wrong) return NULL;
  if (origin != NULL) return origin->routine;
  const Oop sample = closure->sample;
  if (sample == 0 || value_known_class(b, closure) != oop_class_index(sample)) return NULL;
  Routine *routine = routine_of_closure(b->vm, sample);
  return routine != NULL && routine->start_pc == 0 &&
                 object_slot_count(sample) < HEADER_SLOT_COUNT_OVERFLOW
             ? routine
             : NULL;
}

static Node *closure_field(Builder *b, Node *closure, uint32_t index) {
  return access_load(b, place_of_slot(closure, index, index >= FULL_CLOSURE_FIRST_COPIED));
}

static void guard_block(Builder *b, Node *closure, const Routine *routine) {
  if (!node_is_constant(closure) && closure->operation != NODE_ALLOCATE) {
    guard_header(b, closure, LIR_EQ, HEADER_SLOT_COUNT_SHIFT / 8,
                 FULL_CLOSURE_FIRST_COPIED + routine->copied_count, REASON_GUESS);
  }
  guard_that(b, LIR_EQ, closure_field(b, closure, FULL_CLOSURE_COMPILED_BLOCK),
             value_constant(b, routine->method), REASON_GUESS);
  guard_that(b, LIR_EQ, closure_field(b, closure, CLOSURE_ARGUMENT_COUNT),
             value_integer(b, routine->argument_count), REASON_GUESS);
}

bool inline_block(Builder *b, const Send *send) {
  Node *closure = send_operand(b, send, 0);
  const ClosureOrigin *origin =
      node_is_virtual(closure) || closure->operation == NODE_ALLOCATE ? closure->origin : NULL;
  const bool is_certain = origin != NULL && node_is_virtual(closure);
  Routine *routine = is_certain ? origin->routine : guess_block(b, closure, origin);
  if (routine == NULL || routine->argument_count != send->argument_count ||
      notes_of(routine) == NULL)
    return false;
  const char *refusal = NULL;
  if (origin == NULL && routine->optimizer->returns_from_home)
    refusal = "returns from another frame";
  if (routine->field_count > 0 && builder_distrusts(b)) refusal = "its receiver may not fit";
  if (!is_accepted(b, send, routine, refusal)) return false;
  // Outside a loop little is lost by keeping a path for other blocks.
  Fallback others = {NULL, 0.3F};
  if (!is_certain) {
    const bool may_vary = origin == NULL && !node_is_constant(closure);
    b->fallback = may_vary && b->state->frequency <= 1 ? &others : NULL;
    guard_block(b, closure, routine);
    b->fallback = NULL;
  }
  access_guard_fits(b, closure_field(b, closure, FULL_CLOSURE_RECEIVER), routine);
  closure = send_operand(b, send, 0);
  Scope *scope = enter(b, send, routine, closure_field(b, closure, FULL_CLOSURE_RECEIVER));
  if (origin != NULL) scope->creator = origin->creator;
  for (uint32_t i = 0; i < routine->copied_count; i++)
    builder_push(b, closure_field(b, closure, FULL_CLOSURE_FIRST_COPIED + i));
  run(b, scope);
  merge_paths(b, others.paths);
  return b->state == NULL;
}
