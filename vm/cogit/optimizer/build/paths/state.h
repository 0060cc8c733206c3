// What the builder knows on each path through the code. This folder makes nodes from that; each of
// its headers builds on the one that it includes.
//
// A State is one path so far. An instruction leaves its operands on the stack until its last check
// has passed, so that a failure can run the instruction again. A failure may also go back further,
// over instructions that changed nothing outside the frame.
#ifndef VM_COGIT_OPTIMIZER_BUILD_PATHS_STATE_H_
#define VM_COGIT_OPTIMIZER_BUILD_PATHS_STATE_H_

#include "vm/cogit/optimizer/broker/feedback.h"

typedef struct VirtualObject {
  Node *identity;
  Node **fields;  // identity->field_count of them; never changed once shared.
  Node *real;     // Set once it has been allocated.
} VirtualObject;

// Where a closure was made. Once it is allocated a program may edit it, and this is only a guess.
typedef struct ClosureOrigin {
  Routine *routine;
  Scope *creator;  // NULL if it has no outer context.
} ClosureOrigin;

typedef struct TypeFact {
  Node *node;
  Type type;
} TypeFact;

typedef struct Comparison {
  LirCondition condition;
  Node *left, *right;
} Comparison;

// A slot of an object. Named and indexed slots never overlap.
typedef struct Place {
  Node *object;
  Node *index;  // A tagged SmallInteger added to the offset, or NULL.
  int32_t offset;
  bool is_indexed;
} Place;

static inline Place place_of_slot(Node *object, uint32_t index, bool is_indexed) {
  return (Place){object, NULL, (int32_t)(OBJECT_HEADER_BYTES + index * OBJECT_SLOT_BYTES),
                 is_indexed};
}

typedef struct SlotFact {
  Place place;
  Node *value;
} SlotFact;

// When one of these lists is full, its oldest entry is forgotten.
enum { MAX_TYPE_FACTS = 48, MAX_EXPRESSIONS = 48, MAX_COMPARISONS = 16, MAX_SLOT_FACTS = 32 };

typedef struct State {
  struct State *next;  // In a list of paths.
  Block *block;        // Still open.
  Snapshot *snapshot;  // Where a failed check goes on. NULL if the heap has been written since.
  float frequency;     // Per run of the compiled routine.
  uint32_t top, object_count, type_count, expression_count, comparison_count, slot_fact_count;
  Node *values[MAX_SCOPE_VALUES];  // Of every scope, outermost first.
  VirtualObject objects[MAX_VIRTUAL_OBJECTS];
  TypeFact types[MAX_TYPE_FACTS];
  Node *expressions[MAX_EXPRESSIONS];
  Comparison comparisons[MAX_COMPARISONS];  // That hold.
  SlotFact slot_facts[MAX_SLOT_FACTS];
} State;

// Collects the paths on which checks fail, which then do not deoptimise.
typedef struct Fallback {
  State *paths;
  float probability;
} Fallback;

typedef struct Builder {
  Graph *graph;
  Broker *broker;
  const Views *views;
  const RoutineView *root;
  Arena *arena;
  Scope *scope;
  State *state;  // NULL where no path leads.
  Fallback *fallback;
  State *spare_states;
  Node *nil, *frame_address, *root_context;
  float hot_frequency;  // Inside a send that a probe found hot: half of its frequency. Else 0.
  bool has_inlined_hot;
  bool is_all_unstable;  // The passes' guesses have been wrong too often for this routine.
  bool is_coercing;      // Inside the image's code for a SmallInteger and a float.

  // These go back when an attempt at a loop is abandoned.
  struct Progress {
    uint32_t instructions;  // Interpreted so far: the measure of size.
    uint32_t calls;
    uint32_t inlined;
    uint32_t trace_lines;
    uint32_t probes;
    SlotSet written;
  } progress;
  bool is_tracing;
  VECTOR(char *) trace;
  struct LoopHint **loop_hints;
} Builder;

State *state_new(Builder *b, Block *block);
State *state_copy(Builder *b, const State *state);
void state_free(Builder *b, State *state);
static inline Type state_type(const State *state, const Node *node) {
  for (uint32_t i = node_is_variable(node) ? state->type_count : 0; i-- > 0;) {
    if (state->types[i].node == node) return state->types[i].type;
  }
  return node->type;
}
void state_refine(State *state, Node *node, Type type);
Node *state_find_expression(const State *state, const Node *pattern);
void state_add_expression(State *state, Node *node);
// 1 if it is known to hold, 0 if known not to, otherwise -1.
int state_decide(const State *state, Comparison comparison);
void state_assume(State *state, Comparison comparison);
Node *state_find_slot(const State *state, Place place);
void state_add_slot(State *state, Place place, Node *value);
// Forgets the slots that a store to `place` may change.
void state_note_store(State *state, Place place);
static inline SlotSet place_as_set(Place place) {
  return slot_set_at(place.offset, place.is_indexed);
}
void state_forget_slots(State *state, SlotSet slots);
// Forgets what other code could change.
void state_forget_heap(State *state);
void state_replace(Builder *b, Node *old, Node *replacement);

VirtualObject *state_find_object(State *state, const Node *identity);
void state_store_field(Builder *b, Node *identity, uint32_t index, Node *value);
// Drops the virtual objects that no value leads to.
void state_drop_unreachable(State *state);
// The current state, for an activation that goes on at its instruction `next`.
Snapshot *state_snapshot(Builder *b, uint32_t next, bool awaits_value);

static inline Type builder_type(const Builder *b, const Node *node) {
  return state_type(b->state, node);
}
static inline Instruction *builder_instruction(const Builder *b) {
  return &b->scope->routine->instructions[b->scope->index];
}
static inline const OperandView *builder_operand(const Builder *b) {
  return &b->scope->view->operands[b->scope->index];
}
static inline Node **builder_scope_value(const Builder *b, uint32_t index) {
  return &b->state->values[b->scope->base + index];
}
static inline Node *builder_peek(const Builder *b, uint32_t depth) {
  return b->state->values[b->state->top - 1 - depth];
}
static inline void builder_push(Builder *b, Node *value) {
  if (b->state->top == MAX_SCOPE_VALUES) arena_refuse(b->arena, "too many temporaries");
  b->state->values[b->state->top++] = value;
}
static inline void builder_resume(Builder *b, State *state) { b->state = state; }
// Ends the current path by adding it to a list.
static inline void builder_suspend(Builder *b, State **paths) {
  b->state->next = *paths;
  *paths = b->state;
  b->state = NULL;
}
// Ends the current path.
static inline void builder_abandon(Builder *b) {
  state_free(b, b->state);
  b->state = NULL;
}
static inline Failure builder_failure(const Builder *b) {
  return feedback_failure(b->root, b->scope->view, builder_instruction(b));
}
// Whether checks have failed here before, so that they should lead to general code.
static inline bool builder_distrusts(const Builder *b) {
  return builder_failure(b).weight >= DISTRUST;
}
// Names the current instruction and the sends that led to it, in any compilation.
static inline uint64_t builder_key(const Builder *b) {
  const uint64_t key = b->scope->key;
  return (key ^ key >> 31) * UINT64_C(0xD6E8FEB86659FD93) +
         b->scope->index * UINT64_C(0x9E3779B97F4A7C15);
}

#endif  // VM_COGIT_OPTIMIZER_BUILD_PATHS_STATE_H_
