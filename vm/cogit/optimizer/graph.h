// The optimiser's SSA form: blocks of nodes, close to the abstract instructions.
//
// A SmallInteger stays tagged, since that makes overflow checks free; raw words appear only between
// the steps of one operation. Floats are unboxed. No pass moves a node, so one may rely on any
// check that precedes it.
#ifndef VM_COGIT_OPTIMIZER_GRAPH_H_
#define VM_COGIT_OPTIMIZER_GRAPH_H_

#include "vm/cogit/cogit.h"
#include "vm/cogit/objects/objects.h"
#include "vm/cogit/optimizer/arena.h"
#include "vm/cogit/optimizer/code.h"
#include "vm/cogit/optimizer/type.h"

// X(name, has an effect). A node that can fail either has a snapshot, and deoptimises, or ends its
// block, and goes to the second successor.
#define NODE_OPERATIONS(X)                                                                      \
  /* These are in no block. */                                                                  \
  X(CONSTANT, false)      /* value: the bits */                                                 \
  X(FRAME_ADDRESS, false) /* as a married context's sender holds it */                          \
  X(VIRTUAL, false)       /* An object not allocated yet. value: its header */                  \
  X(ROOT_CONTEXT, false)  /* The outermost activation's context, which may not exist yet. */    \
                                                                                                \
  X(PARAMETER, false) /* value: its word in the frame */                                        \
  X(PHI, false)                                                                                 \
  X(BINARY, false)  /* variant: LirOpcode, integer or float */                                  \
  X(UNARY, false)   /* variant: LirOpcode */                                                    \
  X(CHECKED, false) /* variant: LirOpcode. Fails on overflow. */                                \
  X(TAG, false)     /* value: the tag */                                                        \
  X(BOOLEAN, false) /* variant: LirCondition */                                                 \
  X(BOX_FLOAT, false)                                                                           \
  X(UNBOX_FLOAT, false)     /* variant: the kinds to accept. Fails on others. */                \
  X(CLASS_INDEX, false)     /* variant: the kinds it may be */                                  \
  X(SIZE, false)            /* value: the fixed slots; shift: log2 of the elements in a slot */ \
  X(COMPARE_BYTES, false)   /* two objects, then their sizes; answers their difference */       \
  X(CACHED_ROUTINE, false)  /* class index, selector; value: the argument count. Or 0. */       \
  X(LOAD, false)            /* base [index]; width, shift, value: the offset */                 \
  X(ALLOCATE, false)        /* the leading slots; value: the header */                          \
  X(ALLOCATE_FILLED, false) /* header, words after it, filler */                                \
  X(ENSURE_CONTEXT, false)  /* the leading slots, should the frame have no context */           \
  X(CALL_MATH, false)       /* target: a C function of one double */                            \
  X(STORE, true)  /* base, value [index]; as LOAD. variant: the value's kinds, for a barrier */ \
  X(FOLLOW, true) /* Leads its inputs past forwarders, in place. So do class checks. */         \
  X(CHECK, true)  /* variant: the LirCondition that must hold */                                \
  X(CHECK_CLASS, true)  /* of a pointer; value: the class index */                              \
  X(CHECK_MEMORY, true) /* variant, width; shift: the offset; value: what to compare with */    \
  X(CHECK_STACK, true)                                                                          \
  X(CHECK_STRESS, true)                                                                         \
  X(CALL, true) /* variant: CallKind. Its snapshot is for the time of the call. */              \
  X(CALL_PRIMITIVE,                                                                             \
    true) /* target: a function that neither collects nor sends. Fails as it does. */           \
  X(GOTO, true)                                                                                 \
  X(RETURN, true)                                                                               \
  X(DEOPTIMIZE, true)

typedef enum NodeOperation {
#define X(name, has_effect) NODE_##name,
  NODE_OPERATIONS(X)
#undef X
} NodeOperation;

typedef enum Representation { REP_NONE, REP_TAGGED, REP_RAW, REP_FLOAT } Representation;

typedef enum CallKind {
  CALL_ROUTINE,     // receiver, arguments; target: the Routine
  CALL_SITE,        // The same; target: the SendSite
  CALL_ARITHMETIC,  // The same
  CALL_CACHED,      // The same, then the selector: straight through the global cache
  CALL_DIRECTED,    // The same, then the class
  CALL_EVENTS,
  CALL_RUNTIME,  // two values; target: the RuntimeFunction
  CALL_RETURN_FROM_HOME,
} CallKind;

typedef struct Node Node;
typedef struct Block Block;

// An activation: the routine being compiled, or one inlined into it. Its values start at `base`,
// with the SCOPE_* ones of code.h.
typedef struct Scope {
  struct Scope *caller;
  struct Scope *creator;  // Of a block's closure, if that is known.
  Routine *routine;
  uint32_t base;
  uint32_t depth;
  uint32_t return_index;  // The caller's instruction after the send.
  uint32_t number;        // In the finished code's table, from 1; 0 until it is needed there.

  // For building.
  uint32_t index;             // The current instruction.
  uint64_t key;               // Names the chain of sends that led here, whichever attempt this is.
  struct State **pending;     // By instruction: the paths that reach it going forward.
  struct State **back_edges;  // ... and going backward.
  uint32_t *loop_ends;        // By loop header: its last backward jump.
} Scope;

typedef struct VirtualObject {
  Node *identity;
  Node **fields;  // identity->field_count of them; never changed once shared.
  Node *real;     // Set once it has been allocated.
} VirtualObject;

// All that is needed to go on in the interpreter.
typedef struct Snapshot {
  Scope *scope;
  uint32_t next;  // The innermost activation's instruction.
  bool awaits_value;
  bool is_simplified;
  uint32_t slot_count;
  uint32_t value_count;  // The slots (NULL for no context), then the fields of each object.
  Node **values;
  uint32_t object_count;
  Node **objects;
} Snapshot;

// Where a closure was made. Once it is allocated a program may edit it, and this is only a guess.
typedef struct ClosureOrigin {
  Routine *routine;
  Scope *creator;  // NULL if it has no outer context.
} ClosureOrigin;

struct Node {
  uint8_t operation;
  uint8_t representation;
  uint8_t variant;
  uint8_t width;  // LirType
  uint8_t shift;
  uint8_t reason;  // Why it would deoptimise.
  bool is_live;
  bool may_see_forwarder;  // CLASS_INDEX and CHECK_CLASS
  LirReg reg;              // During emission.
  uint16_t input_count;
  uint16_t field_count;
  uint32_t pool_index;  // Constants: from 1.
  Node **inputs;
  int64_t value;
  Type type;  // What holds everywhere; of a raw word, only the range means anything.
  Snapshot *snapshot;
  Scope *culprit_scope;  // The instruction that a failure is blamed on.
  uint32_t culprit;
  Node *next;
  Node *replacement;
  union {
    const void *target;
    ClosureOrigin *origin;  // VIRTUAL and ALLOCATE
    Node *size;             // ALLOCATE_FILLED
  };
  Oop sample;  // What it was in the frame that asked for this compilation, or 0.

  // Liveness. Positions count nodes in the order of emission.
  uint32_t id;
  uint32_t first_position, last_position;  // It is dead outside these.
  uint32_t last_use;                       // In the block being emitted.
  uint32_t use_count;
  uint32_t *uses;  // Ascending; snapshots do not count.
  int32_t slot;    // Its word in the frame, or 0.
  Node *phi;       // One that it flows into.
};

typedef struct Loop {
  struct Loop *outer;
  Block *header;
  uint32_t last_position;  // Of the blocks as warm as its header.
  bool has_calls;          // Likewise.
  bool has_inner_loops;
} Loop;

struct Block {
  uint32_t id;  // Every edge but a loop's back edges leads to a higher one.
  Node *phis;
  Node *first, *last;
  Block **predecessors;  // A loop header's first is its entry.
  uint32_t predecessor_count;
  uint32_t successor_count;
  Block *successors[2];  // A block with two is the only predecessor of each.
  float failure_probability;
  bool is_loop_header;

  bool is_cold;
  uint32_t scratch;
  Loop *loop;
  uint32_t first_position, last_position;
  uint64_t *live_in, *live_out;  // By Node.id; a block's own phis are not live in.
  struct Allocation *allocation;
  LirLabel label;
};

enum { CONSTANT_BUCKETS = 128 };

typedef struct Graph {
  Vm *vm;
  Arena *arena;
  Routine *routine;
  const Instruction *loop_entry;  // NULL if it is entered by a call.
  uint32_t first_spill_slot;
  uint32_t nodes_made;
  uint32_t inlined_count;
  VECTOR(Block *) blocks;
  Node *constants[CONSTANT_BUCKETS];

  // What the code will hold on to, and what it assumes.
  VECTOR(Oop) pool;
  VECTOR(Routine *) routines;
  VECTOR(uint32_t) class_indices;
  VECTOR(LookupDependency) lookups;
  VECTOR(SlotDependency) watched_slots;

  Block **order;  // Of emission.
  Node **nodes;   // By position.
  Node **values;  // By id.
  uint32_t value_count;
  uint32_t set_words;  // In a set of values.
} Graph;

Node *graph_new_node(Graph *graph, NodeOperation operation, Representation representation,
                     uint32_t input_count);
Block *graph_new_block(Graph *graph, uint32_t predecessor_capacity);
void block_append(Block *block, Node *node);
void block_link(Block *from, Block *to);
bool node_has_effect(const Node *node);

// Equal constants are one node.
Node *graph_constant(Graph *graph, Representation representation, uint64_t bits);
// The index of a tagged constant in the pool.
uint32_t graph_pool_index(Graph *graph, Node *constant);
void graph_use_routine(Graph *graph, Routine *routine);
void graph_use_class(Graph *graph, uint32_t class_index);
// The code is dropped when that slot is written to.
void graph_watch_slot(Graph *graph, Oop object, uint32_t index);
// Looks up, and if that finds a routine, drops the code when the answer changes.
Routine *graph_lookup(Graph *graph, Oop selector, uint32_t argument_count,
                      uint32_t start_class_index, uint32_t receiver_class_index);

// Whether it is computed by the code, and so needs a place.
static inline bool node_is_variable(const Node *node) {
  return node != NULL && node->operation >= NODE_PARAMETER;
}
static inline bool node_is_constant(const Node *node) { return node->operation == NODE_CONSTANT; }
static inline bool node_is_virtual(const Node *node) {
  return node != NULL && node->operation == NODE_VIRTUAL;
}
// Whether no register survives it.
static inline bool node_is_call(const Node *node) {
  return node->operation == NODE_CALL || node->operation == NODE_CALL_PRIMITIVE ||
         node->operation == NODE_CALL_MATH;
}

static inline uint32_t block_predecessor_index(const Block *block, const Block *predecessor) {
  uint32_t index = 0;
  while (block->predecessors[index] != predecessor) index++;
  return index;
}

static inline bool set_has(const uint64_t *set, uint32_t id) {
  return (set[id / 64] >> (id % 64) & 1) != 0;
}
static inline void set_add(uint64_t *set, uint32_t id) { set[id / 64] |= UINT64_C(1) << (id % 64); }
static inline void set_remove(uint64_t *set, uint32_t id) {
  set[id / 64] &= ~(UINT64_C(1) << (id % 64));
}
// The first member from `id` on, or UINT32_MAX.
static inline uint32_t set_next(const uint64_t *set, uint32_t words, uint32_t id) {
  for (uint32_t word = id / 64; word < words; word++) {
    const uint64_t bits = word == id / 64 ? set[word] >> (id % 64) << (id % 64) : set[word];
    if (bits != 0) return word * 64 + (uint32_t)__builtin_ctzll(bits);
  }
  return UINT32_MAX;
}
#define SET_FOR_EACH(id, set, words)                              \
  for (uint32_t id = set_next(set, words, 0); (id) != UINT32_MAX; \
       (id) = set_next(set, words, (id) + 1))

// ---- The passes, in order

// `frame`, if not NULL, is a baseline frame of the routine, about to run its first instruction or
// the loop entry. Decisions about inlining are added to `trace`, if that is not NULL.
void graph_build(Graph *graph, Frame *frame, FILE *trace);
// Removes phis with one input and nodes that nothing needs.
void graph_simplify(Graph *graph);
// Finds loops and cold blocks, and fills `order`.
void graph_lay_out(Graph *graph);
void graph_compute_liveness(Graph *graph);
// Allocates registers and installs machine code in `code`. False if the zone is full.
bool graph_emit(Graph *graph, Code *code);

#endif  // VM_COGIT_OPTIMIZER_GRAPH_H_
