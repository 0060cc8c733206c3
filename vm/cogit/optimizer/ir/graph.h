// The optimiser's SSA form: blocks of nodes (nodes.h), close to the abstract instructions.
//
// No operand records that a node relies on a check. It may rely on any that it follows, so a pass
// that moves nodes must find out which (passes/hoisting.c).
#ifndef VM_COGIT_OPTIMIZER_IR_GRAPH_H_
#define VM_COGIT_OPTIMIZER_IR_GRAPH_H_

#include "vm/cogit/optimizer/ir/arena.h"
#include "vm/cogit/optimizer/ir/exits.h"
#include "vm/cogit/optimizer/ir/nodes.h"
#include "vm/cogit/optimizer/ir/type.h"
#include "vm/runtime/sends/routine.h"

typedef struct Node Node;
typedef struct Block Block;

// An activation: the routine being compiled, or one inlined into it. Its values start at `base`,
// with the SCOPE_* ones of exits.h.
typedef struct Scope {
  struct Scope *caller;
  struct Scope *creator;  // Of a block's closure, if that is known.
  Routine *routine;
  uint32_t base;
  uint32_t depth;
  uint32_t return_index;  // The caller's instruction after the send.
  uint32_t number;        // In the finished code's table, from 1; 0 until it is needed there.

  // The builder's own.
  const struct RoutineView *view;
  uint32_t index;             // The current instruction.
  uint64_t key;               // Names the chain of sends that led here, in any compilation.
  struct State **pending;     // By instruction: the paths that reach it going forward.
  struct State **back_edges;  // ... and going backward.
  uint32_t *loop_ends;        // By loop header: its last backward jump.
} Scope;

// All that is needed to go on in the interpreter. Nodes share one where they can.
typedef struct Snapshot {
  Scope *scope;
  uint32_t next;  // The innermost activation's instruction.
  bool awaits_value;
  uint8_t owed_store_count;
  uint16_t visit;  // See graph_first_visit.
  uint32_t slot_count;
  // The slots (NULL for no context), then the fields of each object, then the owed stores.
  uint32_t value_count;
  Node **values;
  uint32_t object_count;
  Node **objects;
} Snapshot;

struct Node {
  uint8_t operation;
  uint8_t representation;
  uint8_t reason;  // Why it would deoptimise.
  uint16_t input_count;
  uint16_t field_count;  // VIRTUAL
  uint32_t number;       // Unique, and below Graph.nodes_made; it indexes a pass's own tables.
  uint32_t instruction;  // What it was made for, in `scope`; a failure is blamed on that.
  Scope *scope;
  Node **inputs;
  // The table of nodes says which member is in use. The rest of `attribute` is zero.
  union {
    uint64_t attribute;
    int64_t bits;
    uint64_t header;
    int32_t frame_word;
    LirOpcode opcode;
    LirCondition condition;
    uint8_t tag;
    bool accepts_integer;
    uint32_t argument_count;
    uint32_t probe;  // An index in Graph.probes.
    Subject subject;
    Layout layout;
    ShapeTest shape;
    Access access;
    const void *function;
    Routine *routine;
    SendSite *site;
  };
  Type type;  // What holds everywhere; of a raw word, only the range means anything.
  Snapshot *snapshot;
  Node *next;
  Node *replacement;  // Set by a pass; its users change over at graph_apply_replacements.

  // What the builder tells the passes.
  bool is_unstable;      // It stays where it is, and reads memory each time.
  bool may_be_key;       // It loads a slot that would be weak, were the object an ephemeron.
  uint32_t owner_class;  // Of the object whose slot it loads or stores; 0 if unknown.
  SlotSet spared;        // What a call leaves alone. Of a SAFEPOINT, this is only a guess.

  uint8_t owed_tag;  // A raw word's: snapshots that hold it mean the immediate with this tag.

  // The builder's own.
  union {
    struct ClosureOrigin *origin;  // VIRTUAL and ALLOCATE
    Node *size;                    // ALLOCATE_FILLED
    Block *block;                  // PHI; for the code generator, any node
  };

  // The code generator's own. Positions count nodes in the order of emission.
  LirReg reg;
  LirReg phi_register;  // Where a phi is at the start of its block, or 0.
  uint32_t pool_index;  // Constants: from 1.
  uint32_t id;
  uint32_t first_position, last_position;  // It is dead outside these.
  uint32_t last_use;                       // In the block being emitted.
  uint32_t use_count;
  int32_t slot;    // Its word in the frame, or 0.
  bool is_read;    // By more than snapshots.
  Node *sharer;    // The next in a ring of values that have one word of the frame; or NULL.
  uint32_t *uses;  // Ascending; snapshots do not count.
  Node *phi;       // One that it flows into.
};

typedef struct Loop {
  struct Loop *outer;
  Block *header;
  uint32_t last_id;  // Of its blocks, which lie among others between the header and that one.
  float turns;       // For each entry.
  bool has_inner_loops;

  // The code generator's own.
  uint32_t last_position;  // Of the blocks as warm as its header.
  float calls_per_turn;
  uint32_t pressures[2];  // The most general and float values that a turn makes and needs at once.
} Loop;

struct Block {
  uint32_t id;  // Its index in the graph. Every edge but a loop's back edges leads to a higher one.
  Node *phis;
  Node *first, *last;
  Block **predecessors;  // A loop header's first is its entry, which leads nowhere else.
  uint32_t predecessor_count;
  uint32_t successor_count;
  Block *successors[2];  // A block with two is the only predecessor of each.
  float failure_probability;
  bool is_loop_header;
  bool is_frameless;  // It starts before the frame has been built.
  // A loop header's: where a check goes on that fails before the loop. NULL if none may move there.
  Snapshot *entry_snapshot;

  // From flow.h.
  Block *dominator;
  uint32_t first_dominated, last_dominated;
  Loop *loop;
  float frequency;  // For each run of the code.

  // The code generator's own.
  bool is_cold;
  bool is_ready;
  uint32_t first_position, last_position;
  uint64_t *live_in, *live_out;  // By Node.id; a block's own phis are not live in.
  struct Allocation *allocation;
  LirLabel label;
};

enum { CONSTANT_BUCKETS = 128 };

typedef struct Graph {
  Arena *arena;
  Routine *routine;
  const Instruction *loop_entry;  // NULL if it is entered by a call.
  const Routine *own_callee;      // The routine, if calling it is to enter this code; or NULL.
  Oop nil, false_object, true_object;
  uint32_t first_spill_slot;
  uint32_t nodes_made;
  uint32_t inlined_count;
  uint32_t instruction_count;        // That were built, inlined ones included.
  bool wants_receiver_class;         // As the routine's notes.
  SlotSet spared;                    // Likewise.
  bool has_holes;                    // See FLOAT_HOLE.
  bool converts_in_float_registers;  // The CPU can turn and add bits there.
  uint16_t visit;
  VECTOR(Block *) blocks;
  Node *constants[CONSTANT_BUCKETS];
  VECTOR(uint64_t) pool;  // The objects that the code will hold on to.
  VECTOR(ProbeSite) probes;

  // The code generator's own.
  Block **order;  // Of emission.
  Node **nodes;   // By position.
  Node **values;  // By id.
  uint32_t value_count;
  uint32_t set_words;  // In a set of values.
} Graph;

// ---- Asking about a node

static inline const NodeInfo *node_info(const Node *node) { return &node_table[node->operation]; }
// Whether it has any of these NodeTraits.
static inline bool node_has(const Node *node, uint32_t traits) {
  return (node_info(node)->traits & traits) != 0;
}
// Whether it is computed by the code, and so needs a place. NULL is not.
static inline bool node_is_variable(const Node *node) {
  return node != NULL && node->operation >= NODE_PARAMETER;
}
static inline bool node_is_constant(const Node *node) { return node->operation == NODE_CONSTANT; }
static inline bool node_is_virtual(const Node *node) {
  return node != NULL && node->operation == NODE_VIRTUAL;
}
// Whether the code needs it even if nothing uses its result.
static inline bool node_has_effect(const Node *node) {
  return node_info(node)->writes != 0 || node_has(node, MAY_FAIL | ENDS_BLOCK | STAYS);
}
static inline bool node_needs_frame(const Node *node) {
  return node_has(node, CLOBBERS_REGISTERS | HAS_SLOW_PATH) ||
         (node_info(node)->attribute == ATTRIBUTE_ACCESS && node->access.barrier_kinds != 0);
}
// Whether it is an unboxed float that may turn out to be an object. NULL is not.
static inline bool node_is_float_with_identity(const Node *node) {
  return node != NULL && node->representation == REP_FLOAT && node_has(node, HAS_IDENTITY);
}
static inline bool node_loads_slot(const Node *node) {
  return node->operation == NODE_LOAD_FIELD || node->operation == NODE_LOAD_ELEMENT;
}
// Whether the next node stores it in a slot.
static inline bool node_is_stored_at_once(const Node *node) {
  const Node *next = node->next;
  return (next->operation == NODE_STORE_FIELD || next->operation == NODE_STORE_ELEMENT) &&
         next->inputs[1] == node && next->inputs[0] != node;
}
// Whether it deoptimises unless its first operand is a SmallInteger.
static inline bool node_guards_integer(const Node *node) {
  return node->operation == NODE_CHECK && node->snapshot != NULL &&
         node->condition == LIR_TEST_NONZERO && node_is_constant(node->inputs[1]) &&
         node->inputs[1]->bits == TAG_SMALL_INTEGER;
}
// Whether they do the same to the same operands.
static inline bool nodes_are_alike(const Node *a, const Node *b) {
  if (a->operation != b->operation || a->attribute != b->attribute ||
      a->representation != b->representation || a->input_count != b->input_count)
    return false;
  for (uint32_t i = 0; i < a->input_count; i++) {
    if (a->inputs[i] != b->inputs[i]) return false;
  }
  return true;
}
static inline Node *node_resolved(Node *node) {
  while (node != NULL && node->replacement != NULL) node = node->replacement;
  return node;
}

// Whether the node calls the very code that is being made.
static inline bool graph_is_called_by(const Graph *graph, const Node *node) {
  return node->operation == NODE_CALL_ROUTINE && node->routine == graph->own_callee;
}

static inline uint32_t block_predecessor_index(const Block *block, const Block *predecessor) {
  uint32_t index = 0;
  while (block->predecessors[index] != predecessor) index++;
  return index;
}

#define FOR_EACH_BLOCK(block, graph)                                     \
  for (Block **block##_place = (graph)->blocks.items, *block;            \
       block##_place != (graph)->blocks.items + (graph)->blocks.count && \
       ((block) = *block##_place, true);                                 \
       block##_place++)
#define FOR_EACH_NODE(node, list) for (Node *node = (list); (node) != NULL; (node) = (node)->next)

// ---- Making and changing it

Node *graph_new_node(Graph *graph, NodeOperation operation, Representation representation,
                     uint32_t input_count);
Block *graph_new_block(Graph *graph, uint32_t predecessor_capacity);
void block_append(Block *block, Node *node);
void block_link(Block *from, Block *to);
// A node with the operands that are not NULL, made for the same instruction as `origin`.
Node *graph_derive(Graph *graph, const Node *origin, NodeOperation operation,
                   Representation representation, Node *first, Node *second);
// Puts the node before the block's last one.
void block_insert(Block *block, Node *node);

// Equal constants are one node. A tagged one is an immediate, nil or a Boolean.
Node *graph_constant(Graph *graph, Representation representation, uint64_t bits);
// Any other object, by a name that looks like a pointer. It joins the pool, which keeps its class
// from changing unnoticed.
Node *graph_object(Graph *graph, uint64_t name, uint32_t class_index);
// The index of a tagged constant in the pool.
uint32_t graph_pool_index(Graph *graph, Node *constant);

// Takes the nodes that have a replacement out of their blocks, and points their users at it.
void graph_apply_replacements(Graph *graph);
// By Node.number: how many operands and snapshots refer to each variable.
uint32_t *graph_count_uses(Graph *graph);
// For walks that meet a shared snapshot several times: true once after each graph_begin_visit.
static inline void graph_begin_visit(Graph *graph) { graph->visit++; }
static inline bool graph_first_visit(const Graph *graph, Snapshot *snapshot) {
  if (snapshot == NULL || snapshot->visit == graph->visit) return false;
  snapshot->visit = graph->visit;
  return true;
}

#endif  // VM_COGIT_OPTIMIZER_IR_GRAPH_H_
