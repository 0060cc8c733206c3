#include "vm/cogit/optimizer/build/inlining.h"

#include "vm/cogit/objects/objects.h"
#include "vm/cogit/optimizer/build/base_cases.h"
#include "vm/cogit/optimizer/build/budget.h"
#include "vm/cogit/optimizer/build/calls.h"
#include "vm/cogit/optimizer/build/instructions.h"

enum { TRACE_LINE_BYTES = 256 };

static const float least_other_share = 0.01F;

static void trace(Builder *b, const Routine *routine, const char *refusal) {
  if (!b->is_tracing) return;
  const char *name = broker_name(b->broker, routine);
  const size_t size = TRACE_LINE_BYTES;
  char *line = arena_allocate(b->arena, size);
  snprintf(line, size, "%*s%s %s%s%s\n", 2 * (int)b->scope->depth + 2, "",
           refusal == NULL ? "inlined" : "called", name, refusal == NULL ? "" : ": ",
           refusal == NULL ? "" : refusal);
  b->trace.count = b->progress.trace_lines++;
  VECTOR_ADD(b->arena, b->trace, line);
}

static bool was_found_hot(const Builder *b) {
  return feedback_in_context(b->broker, builder_key(b))->is_hot;
}

// `refusal` is a reason against it that the caller knows, or NULL.
static Verdict judge(Builder *b, const Send *send, Routine *routine, const char *refusal) {
  Verdict verdict = {.refusal = refusal};
  if (!broker_notes(b->broker, routine)->is_supported || routine->uses_context ||
      routine->error_temp != NO_ERROR_TEMP) {
    verdict.refusal = "needs a frame of its own";
  } else if (builder_failure(b).demands >= DEMAND_LIMIT) {
    verdict.refusal = "its context is often needed";
  } else if (refusal == NULL) {
    const bool inherits_heat = b->hot_frequency > 0 && b->state->frequency >= b->hot_frequency;
    verdict = budget_judge(b, send, routine, inherits_heat || was_found_hot(b));
  }
  trace(b, routine, verdict.refusal);
  return verdict;
}

// Replaces the send's operands with a new activation, and builds that. `creator` is a block's.
static void activate(Builder *b, const Send *send, Routine *routine, Node *self, Scope *creator) {
  const float outer_heat = b->hot_frequency;
  if (was_found_hot(b)) {
    b->hot_frequency = b->state->frequency / 2;
    b->has_inlined_hot = true;
  }
  Node *operands[METHOD_ARGUMENT_COUNT_MASK + 1];
  for (uint32_t i = 0; i <= send->message.argument_count; i++)
    operands[i] = send_operand(b, send, i);
  b->state->top = send->first;
  builder_push(b, NULL);
  builder_push(b, self);
  for (uint32_t i = 0; i <= send->message.argument_count; i++) builder_push(b, operands[i]);
  b->progress.inlined++;
  Scope *scope = instructions_enter(b, routine, send->first);
  scope->creator = creator;
  for (uint32_t i = 0; i < routine->copied_count; i++)
    builder_push(b,
                 access_load(b, place_of_slot(operands[0], FULL_CLOSURE_FIRST_COPIED + i, true)));
  instructions_activate(b);
  instructions_run(b, routine->first_instruction, routine->instruction_count - 1, false);
  b->scope = scope->caller;
  b->hot_frequency = outer_heat;
}

// Leaving an unwind-protected block early runs Smalltalk code that needs every context on the way.
static const char *unwinding_refusal(const Builder *b, const Send *send, const Routine *target) {
  const Node *block = send_operand(b, send, 0);
  if (target->marker != MARKER_UNWIND || !node_is_virtual(block) || block->origin == NULL)
    return NULL;
  return broker_notes(b->broker, block->origin->routine)->returns_from_home
             ? "its block returns through it"
             : NULL;
}

static void activate_method(Builder *b, const Send *send, Routine *target) {
  if (target->field_count > 0) value_followed(b, send_operand(b, send, 0));
  activate(b, send, target, send_operand(b, send, 0), NULL);
}

// Goes on with the calls that are not of that case.
static void inline_base_case(Builder *b, const Send *send, Routine *target) {
  const BaseCase base = base_case_of(b, send, target);
  if (!budget_allows_base_case(b, target, base.size, base.share)) return;
  State *others = branch_on(b, base.test, 1 - base.share);
  if (b->state != NULL) {
    trace(b, target, "but its base case is inlined");
    activate_method(b, send, target);
  }
  builder_resume(b, others);
}

bool inline_method(Builder *b, const Send *send, Routine *target) {
  const Verdict verdict = judge(b, send, target, unwinding_refusal(b, send, target));
  if (verdict.heat_would_help) call_add_probe(b, send, PROBE_HEAT);
  if (verdict.refusal == NULL) {
    activate_method(b, send, target);
  } else if (verdict.is_recursive) {
    inline_base_case(b, send, target);
  }
  return b->state == NULL;
}

// ---- Blocks

static Node *closure_field(Builder *b, const Send *send, uint32_t index) {
  return access_load(b, place_of_slot(send_operand(b, send, 0), index, false));
}

static Verdict judge_block(Builder *b, const Send *send, Routine *routine,
                           const ClosureOrigin *origin) {
  if (routine->argument_count != send->message.argument_count) return (Verdict){.refusal = ""};
  const char *refusal = NULL;
  if (origin == NULL && broker_notes(b->broker, routine)->returns_from_home)
    refusal = "returns from another frame";
  if (routine->field_count > 0 && builder_distrusts(b)) refusal = "its receiver may not fit";
  return judge(b, send, routine, refusal);
}

static void activate_block(Builder *b, const Send *send, Routine *routine,
                           const ClosureOrigin *origin) {
  access_guard_fits(b, closure_field(b, send, FULL_CLOSURE_RECEIVER), routine);
  activate(b, send, routine, closure_field(b, send, FULL_CLOSURE_RECEIVER),
           origin != NULL ? origin->creator : NULL);
}

// Goes on with the closures that are not of this block, of which there are `other_share`; with 0,
// those leave the code.
static void try_guess(Builder *b, const Send *send, Routine *routine, const ClosureOrigin *origin,
                      float other_share) {
  if (judge_block(b, send, routine, origin).refusal != NULL) return;
  Fallback others = {NULL, other_share};
  b->fallback = other_share > 0 ? &others : NULL;
  guard_that(b, LIR_EQ, closure_field(b, send, FULL_CLOSURE_COMPILED_BLOCK),
             value_constant(b, broker_routine(b->broker, routine)->method), REASON_GUESS);
  // Only a closure that has been edited fails the rest.
  if (!builder_failure(b).guessed_wrong) b->fallback = NULL;
  others.probability = 0;
  Node *closure = send_operand(b, send, 0);
  if (origin == NULL) {
    guard_header(b, closure, LIR_EQ, HEADER_SLOT_COUNT_BYTE,
                 (uint8_t)(FULL_CLOSURE_FIRST_COPIED + routine->copied_count), REASON_GUESS);
  }
  guard_that(b, LIR_EQ, closure_field(b, send, CLOSURE_ARGUMENT_COUNT),
             value_integer(b, routine->argument_count), REASON_GUESS);
  b->fallback = NULL;
  activate_block(b, send, routine, origin);
  merge_paths(b, others.paths);
}

static void try_guesses(Builder *b, const Send *send) {
  const Node *closure = send_operand(b, send, 0);
  const Shape shape = value_shape(b, closure);
  if (shape.format != FORMAT_FIXED_AND_INDEXABLE || shape.fixed != FULL_CLOSURE_FIRST_COPIED)
    return;
  const bool guessed_wrong = builder_failure(b).guessed_wrong;
  const ClosureOrigin *origin = closure->operation == NODE_ALLOCATE ? closure->origin : NULL;
  Routine *known = origin != NULL              ? origin->routine
                   : node_is_constant(closure) ? broker_object(b->broker, closure).block
                                               : NULL;
  if (known != NULL && !guessed_wrong) {
    try_guess(b, send, known, origin, 0);
    return;
  }
  const ContextFeedback *context = feedback_in_context(b->broker, builder_key(b));
  float rest = 1;
  for (uint32_t i = 0; i < context->block_count && b->state != NULL; i++) {
    const SeenBlock *seen = &context->blocks[i];
    const float others =
        rest - seen->share > least_other_share ? rest - seen->share : least_other_share;
    const bool is_the_only = i == 0 && seen->share > 1 - 2 * least_other_share && !guessed_wrong;
    try_guess(b, send, seen->routine, NULL, is_the_only ? 0 : others / (others + seen->share));
    rest = others;
  }
}

bool inline_block(Builder *b, const Send *send) {
  const Node *closure = send_operand(b, send, 0);
  if (node_is_virtual(closure)) {
    const ClosureOrigin *origin = closure->origin;
    if (origin == NULL) return false;
    const Verdict verdict = judge_block(b, send, origin->routine, origin);
    if (verdict.heat_would_help) call_add_probe(b, send, PROBE_HEAT);
    if (verdict.refusal == NULL) activate_block(b, send, origin->routine, origin);
  } else {
    try_guesses(b, send);
    if (b->state != NULL) call_add_probe(b, send, PROBE_BLOCKS);
  }
  return b->state == NULL;
}
