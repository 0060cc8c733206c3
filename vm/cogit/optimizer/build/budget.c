#include "vm/cogit/optimizer/build/budget.h"

// Sizes count instructions.
enum {
  TINY_SIZE = 14,  // No larger than the call that it replaces.
  ORDINARY_SIZE = 130,
  CLOSURE_SIZE = 320,  // For a block, or a method that is given one: that saves its allocation.
  HOT_SIZE = 400,
  // What has code of its own is compiled again only if, with all that it inlined, it was this
  // small.
  COMPILED_SIZE = 80,
  COMPILED_LOOP_SIZE = 300,  // When called from a loop.
  COMPILED_HOT_SIZE = 800,
  HOT_TOTAL = 2000,
  // What a hot method goes on to call must not be starved by it.
  HOT_TINY_TOTAL = 3500,
  MAX_DEPTH = 16,
  MAX_RECURSION = 2,
};

// A base case's: of the recursion's calls, and for each run of the code.
static const float least_base_share = 0.25F, least_base_frequency = 0.02F;

// The sizes of the graph at which inlining stops, for each kind of callee.
typedef struct Totals {
  uint32_t ordinary, closure, tiny;
} Totals;

// A large compilation holds up dozens of small ones, so a routine gets one only once its probes
// have shown that it stays hot.
static Totals totals_for(const Builder *b) {
  if (b->broker->views->contexts.count == 0) return (Totals){400, 650, 1000};
  return (Totals){700, 1200, b->has_inlined_hot ? HOT_TINY_TOTAL : 1800};
}

static bool is_closure(const Builder *b, const Node *node) {
  return node_is_virtual(node)
             ? node->origin != NULL
             : node_is_constant(node) && broker_object(b->broker, node).block != NULL;
}

// The methods that pass a SmallInteger and a float along leave little or no code, whatever their
// size, since both types are known.
static bool is_step_of_coercion(const Builder *b, const Send *send) {
  if (!b->is_coercing || send->message.argument_count == 0) return false;
  const Type first = builder_type(b, send_operand(b, send, 0));
  const Type second = builder_type(b, send_operand(b, send, 1));
  return (first.kinds == KIND_INTEGER && type_is_float(second)) ||
         (second.kinds == KIND_INTEGER && type_is_float(first));
}

typedef struct Candidate {
  const Routine *routine;
  const OptimizerNotes *notes;
  uint32_t copies;  // Of it, among the activations around the send.
  uint32_t total;   // The size of the graph with it.
  bool has_closure, has_unboxed;
} Candidate;

static const char *refusal_when_warm(const Builder *b, const Send *send, const Candidate *c) {
  const uint32_t size = c->routine->instruction_count;
  if (c->copies > (c->has_closure ? 2 * MAX_RECURSION : size <= SMALL_SIZE ? MAX_RECURSION : 0))
    return "recursive";
  if (c->copies == 0 && size <= ORDINARY_SIZE && is_step_of_coercion(b, send)) return NULL;
  const float frequency = b->state->frequency;
  const bool is_specialized =
      c->notes->wants_receiver_class && value_known_class(b, send_operand(b, send, 0)) != 0;
  if (!c->has_closure && !c->has_unboxed && !is_specialized && c->copies == 0 &&
      c->notes->compiled_size > (frequency > 1.5F ? COMPILED_LOOP_SIZE : COMPILED_SIZE))
    return "its own code is large";
  const Totals totals = totals_for(b);
  if (size <= TINY_SIZE && c->copies == 0 && (frequency >= 0.005F || c->routine->site_count == 0))
    return c->total <= totals.tiny ? NULL : "out of budget";
  if (c->has_closure) {
    if (frequency < 0.005F && !c->routine->is_block) return "rarely run";
    if (size > CLOSURE_SIZE) return "too large";
    return c->total > (c->routine->is_block ? totals.tiny : totals.closure) ? "out of budget"
                                                                            : NULL;
  }
  const bool is_cheap = size <= SMALL_SIZE || c->has_unboxed;
  if (frequency < (is_cheap ? 0.04F : 0.2F)) return "rarely run";
  if (size > (c->has_unboxed ? CLOSURE_SIZE : ORDINARY_SIZE)) return "too large";
  return c->total > (is_cheap ? totals.closure : totals.ordinary) ? "out of budget" : NULL;
}

static bool suits_when_hot(const Candidate *c) {
  const uint32_t size = c->routine->instruction_count;
  if (size <= TINY_SIZE && c->copies == 0) return c->total <= HOT_TINY_TOTAL;
  return c->total <= HOT_TOTAL && size <= HOT_SIZE &&
         c->copies <= (size <= ORDINARY_SIZE ? MAX_RECURSION : 0) &&
         (c->has_closure || c->copies > 0 || c->notes->compiled_size <= COMPILED_HOT_SIZE);
}

static uint32_t copies_around(const Builder *b, const Routine *routine) {
  uint32_t copies = 0;
  for (const Scope *scope = b->scope; scope != NULL; scope = scope->caller)
    copies += scope->routine == routine;
  return copies;
}

Verdict budget_judge(const Builder *b, const Send *send, Routine *routine, bool is_hot) {
  if (b->scope->depth >= MAX_DEPTH ||
      b->state->top + SCOPE_FIRST_SLOT + routine->max_depth > MAX_SCOPE_VALUES * 3 / 4)
    return (Verdict){.refusal = "too deep"};
  Candidate c = {.routine = routine,
                 .notes = broker_notes(b->broker, routine),
                 .copies = copies_around(b, routine),
                 .total = b->progress.instructions + routine->instruction_count,
                 .has_closure = routine->is_block};
  for (uint32_t i = 0; i <= send->message.argument_count; i++) {
    const Node *operand = send_operand(b, send, i);
    c.has_closure = c.has_closure || is_closure(b, operand);
    c.has_unboxed =
        c.has_unboxed || node_is_virtual(operand) || operand->representation == REP_FLOAT;
  }
  const char *refusal = refusal_when_warm(b, send, &c);
  const bool heat_helps = refusal != NULL && suits_when_hot(&c);
  return is_hot && heat_helps ? (Verdict){0} : (Verdict){refusal, heat_helps, c.copies > 0};
}

bool budget_allows_base_case(const Builder *b, const Routine *routine, uint32_t size, float share) {
  return copies_around(b, routine) <= MAX_RECURSION + 1 && share >= least_base_share &&
         share * b->state->frequency >= least_base_frequency && size <= SMALL_SIZE &&
         b->progress.instructions + size <= totals_for(b).tiny;
}
