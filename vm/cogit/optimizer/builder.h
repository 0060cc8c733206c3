// Building the graph by abstract interpretation of instructions. Inlining, constant folding, the
// removal of checks and loads, unboxing and escape analysis all happen on the way.
//
// A State is one path through the code so far. An instruction leaves its operands on the stack
// until its last check has passed, so that a failure can run the instruction again. A failure may
// also go back further, over instructions that changed nothing outside the frame.
#ifndef VM_COGIT_OPTIMIZER_BUILDER_H_
#define VM_COGIT_OPTIMIZER_BUILDER_H_

#include "vm/cogit/operators.h"
#include "vm/cogit/optimizer/graph.h"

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

// A set of slots that are written to: a bit for each named slot, and the top one for all indexed.
typedef uint64_t SlotSet;

typedef struct Builder {
  Graph *graph;
  Vm *vm;
  Arena *arena;
  Scope *scope;
  State *state;  // NULL where no path leads.
  Fallback *fallback;
  State *spare_states;
  Node *nil, *frame_address, *root_context;
  bool is_cautious;  // This routine's code has been dropped many times.
  bool is_coercing;  // Inside the image's code for a SmallInteger and a float.

  // These go back when an attempt at a loop is abandoned.
  struct Progress {
    uint32_t instructions;  // Interpreted so far: the measure of size.
    uint32_t calls;
    uint32_t inlined;
    uint32_t trace_lines;
    SlotSet written;
  } progress;
  bool is_tracing;
  VECTOR(char *) trace;
  struct LoopHint **loop_hints;
} Builder;

// ---- state.c: paths and what is known on them

State *state_new(Builder *b, Block *block);
State *state_copy(Builder *b, const State *state);
void state_free(Builder *b, State *state);
Type state_type(const State *state, const Node *node);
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
SlotSet place_as_set(Place place);
void state_forget_slots(State *state, SlotSet slots);
// Forgets what other code could change.
void state_forget_heap(State *state);
void state_replace(Builder *b, Node *old, Node *replacement);

static inline Type builder_type(const Builder *b, const Node *node) {
  return state_type(b->state, node);
}
static inline Instruction *builder_instruction(const Builder *b) {
  return &b->scope->routine->instructions[b->scope->index];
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
static inline Failure builder_failure(const Builder *b) {
  return notes_failure_at(b->graph->routine, builder_instruction(b));
}
// Whether checks have failed here before, so that they should lead to general code.
static inline bool builder_distrusts(const Builder *b) {
  return builder_failure(b).weight >= DISTRUST ||
         notes_failure_at(b->scope->routine, builder_instruction(b)).weight >= DISTRUST;
}

// ---- values.c: nodes, checks and branches

static inline Node *value_constant(Builder *b, Oop value) {
  return graph_constant(b->graph, REP_TAGGED, value);
}
static inline Node *value_integer(Builder *b, int64_t value) {
  return value_constant(b, small_integer_from(value));
}
static inline Node *value_raw(Builder *b, int64_t value) {
  return graph_constant(b->graph, REP_RAW, (uint64_t)value);
}

// A node with up to two inputs, in no block yet.
Node *value_new(Builder *b, NodeOperation operation, Representation representation, Node *first,
                Node *second);
Node *value_append(Builder *b, Node *node);
// Appends it, unless an equal one is at hand.
Node *value_share(Builder *b, Node *node);
Node *value_binary(Builder *b, LirOpcode opcode, Representation representation, Node *left,
                   Node *right);
Node *value_unary(Builder *b, LirOpcode opcode, Representation representation, Node *input);
Node *value_tag(Builder *b, Node *raw, uint8_t tag, int64_t min, int64_t max);
Node *value_untag(Builder *b, Node *tagged);
// As an object: boxes a float, allocates a virtual object.
Node *value_tagged(Builder *b, Node *node);
Node *value_boolean(Builder *b, Comparison comparison);
Node *value_identical(Builder *b, LirCondition condition, Node *left, Node *right);
Node *value_followed(Builder *b, Node *node);
// Followed, if a forwarder could lead to another kind of value: nil, a Boolean or an immediate.
Node *value_to_test(Builder *b, Node *node);
// Its class index if that is known, else 0.
uint32_t value_known_class(const Builder *b, const Node *node);
Node *value_class_index(Builder *b, Node *node);
Node *value_class(Builder *b, Node *node);

// Appends a node that can fail.
Node *guard_node(Builder *b, Node *node, Reason reason);
void guard_that(Builder *b, LirCondition condition, Node *left, Node *right, Reason reason);
// `kinds` is KIND_POINTER or a set of immediate kinds.
Node *guard_kinds(Builder *b, Node *node, uint8_t kinds, Reason reason);
void guard_range(Builder *b, Node *integer, int64_t min, int64_t max, Reason reason);
Node *guard_class(Builder *b, Node *node, uint32_t class_index, Reason reason);
void guard_header(Builder *b, Node *object, LirCondition condition, uint32_t byte, int64_t value,
                  Reason reason);
// Ends the path in the interpreter.
void guard_never(Builder *b, Reason reason);

// Ends the block with a node that can fail. Goes on where it does not; answers the other path.
State *branch_on_node(Builder *b, Node *node, float failure_probability);
// Goes on where it holds, and answers the other path. Either may be NULL.
State *branch_on(Builder *b, Comparison comparison, float failure_probability);
// Ends the block with a jump.
void branch_to(Builder *b, State *state, Block *target);

// Appends a call, for the time of which the activation waits before its instruction `next`.
Node *value_call(Builder *b, CallKind kind, const void *target, Node **inputs, uint32_t input_count,
                 uint32_t next, bool awaits_value);

// ---- floats.c

// Whether it is unboxed, and may turn out to be an object. NULL is not.
bool float_has_identity(const Node *node);
// Appends an operation, as value_share does, and answers a float of its own.
Node *float_result(Builder *b, Node *node);
// The state's values stay unboxed only if the float has no identity.
Node *float_box(Builder *b, Node *node);
// Whether an unboxed node can take its place in a state, and that node.
bool float_can_be_unboxed(const State *state, const Node *node);
Node *float_unboxed(Builder *b, Node *node);
// Its present value, as an operand. Checks that it is a float, or of `other_kinds` (KIND_INTEGER
// or none).
Node *value_unbox(Builder *b, Node *node, uint8_t other_kinds);

// ---- virtuals.c: objects that exist only in the state

Node *virtual_new(Builder *b, uint64_t header, Node **fields, uint32_t field_count);
VirtualObject *virtual_find(State *state, const Node *identity);
void virtual_store(Builder *b, Node *identity, uint32_t index, Node *value);
Node *virtual_allocate(Builder *b, Node *identity);
// Drops the objects that no value leads to. Only between instructions.
void virtual_collect(Builder *b);
// Whether one can stand for the other where paths join.
bool virtual_are_alike(const Node *first, const Node *second);
// The context of the current scope, whose receiver and arguments are in place.
Node *virtual_new_context(Builder *b);
Node *virtual_root_context(Builder *b);
Snapshot *virtual_snapshot(Builder *b, uint32_t next, bool awaits_value);

// ---- access.c: slots

Node *access_load(Builder *b, Place place);
void access_store(Builder *b, Place place, Node *value);
void access_guard_writable(Builder *b, Node *object);
// Checks that `object` has the slots that `routine` uses, and is no forwarder.
void access_guard_fits(Builder *b, Node *object, const Routine *routine);

static inline Place place_of_slot(Node *object, uint32_t index, bool is_indexed) {
  return (Place){object, NULL, (int32_t)(OBJECT_HEADER_BYTES + index * OBJECT_SLOT_BYTES),
                 is_indexed};
}

// ---- merge.c and loops.c

// Goes on from all the paths of a list, which may be empty.
void merge_paths(Builder *b, State *paths);
// Builds the loop at `header` from the current state, and leaves none.
void loop_build(Builder *b, uint32_t header);

// ---- instructions.c

// Interprets the current scope's instructions `first` to `last`, leaving paths in its lists.
// `is_in_loop` says that the loop headed by `first` is already being built.
void instructions_run(Builder *b, uint32_t first, uint32_t last, bool is_in_loop);
// Makes the scope whose values start at `base` the current one.
Scope *instructions_enter(Builder *b, Routine *routine, uint32_t base);
// Fills the rest of the new scope's temporaries, and gives it a context.
void instructions_activate(Builder *b);

// ---- Sends. Each of these functions ends the current path, unless it answers false.

typedef struct Send {
  SendSite *site;
  Oop selector;
  uint32_t argument_count;
  uint32_t first;         // The receiver's index among the state's values.
  uint32_t skipped;       // Values between it and the arguments: the selector of a perform:.
  bool numbers_are_done;  // What arithmetic can do inline has been tried on this path.
} Send;

// 0 is the receiver.
static inline Node *send_operand(const Builder *b, const Send *send, uint32_t index) {
  return b->state->values[send->first + (index == 0 ? 0 : index + send->skipped)];
}

// sends.c
void send_build(Builder *b);
void send_answer(Builder *b, const Send *send, Node *result);
// Sends to a receiver whose class is known, or is one of those that find `target`.
void send_to_target(Builder *b, const Send *send, Routine *target);
void send_call(Builder *b, const Send *send, CallKind kind, const void *target);
// What the send finds for this class, or NULL. The code depends on that.
Routine *send_look_up(Builder *b, const Send *send, uint32_t class_index);
// The method of immediate floats, if boxed ones find the same primitive; else NULL.
const Routine *send_float_target(Builder *b, const Send *send);
// The target if the receiver's type decides it, else NULL.
Routine *send_known_target(Builder *b, const Send *send);

// inlining.c
bool inline_method(Builder *b, const Send *send, Routine *target);
bool inline_block(Builder *b, const Send *send);

// numbers.c. Answers true if no path is left for a real send.
bool numbers_send_special(Builder *b, Send *send, Operator operation);
// integers.c. Takes two SmallIntegers.
Node *integers_operate(Builder *b, Operator operation, Node *left, Node *right);
// leaves.c. Answers the result, or NULL having emitted nothing.
Node *leaves_call(Builder *b, const Send *send, const Primitive *primitive);

#endif  // VM_COGIT_OPTIMIZER_BUILDER_H_
