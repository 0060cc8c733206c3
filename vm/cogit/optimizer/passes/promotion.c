// A loop that sums floats in an instance variable would decode and encode the sum in every turn.
// Here the sum stays in a register instead, and its store is *owed*: it is made where the loop ends
// or serves events, and by deoptimisation, before anything else can look at the slot.
//
//   b0: goto -> b1                        b0: v1 = load_field(8) v0
//   b1: v1 = load_field(8) v0                 check(test_nonzero) v1 #4 [b1's entry]
//       v2 = unbox_float v1 [...]             v6 = decode_float v1
//       v3 = float_binary(fadd) v2 v9         goto -> b1
//       v4 = box_float v3                 b1: v2 = phi v6 v3
//       store_field(8) v0 v4                  v3 = float_binary(fadd) v2 v9
//       check(...) [s] ...                    check(...) [s; store: v0 0 v3] ...
//   b2: ...                               b2: v4 = box_float v3
//                                             store_field(8) v0 v4
//
// Only an immediate is taken from the slot, so that storing it back unchanged does not show.
// Another object whose slot the loop uses at that offset is checked to be another indeed. These
// checks fail as those of hoisting.c do, and the store is left alone next time.
#include "vm/cogit/optimizer/passes/memory.h"
#include "vm/cogit/optimizer/passes/passes.h"

// For one graph. Each attempt takes a walk of a loop, and each slot a register.
enum { MOST_ATTEMPTS = 24, MOST_PROMOTED = 9, MOST_EXITS = 8, MOST_OTHERS = 4 };
// For each entry of the loop, which costs about as much as one.
static const float least_stores = 1.5F;

// An object that must differ from the slot's, and the check in the loop after which that is made
// sure; NULL if it can be before the loop.
typedef struct Other {
  Node *object;
  Node *check;
} Other;

// Of one value.
typedef struct Uses {
  uint32_t as_operand;
  const Block *holder;  // The last whose snapshots hold it.
  bool is_held_widely;  // By those of several blocks, of a call or of a loop's entry.
} Uses;

typedef struct Promotion {
  Graph *graph;
  Block **homes;  // By Node.number.
  Uses *uses;     // Likewise.
  const Loop *loop;
  const Node *store;  // One of the slot's.
  Node *object;
  Other others[MOST_OTHERS];
  uint32_t other_count;
  Node **at_ends, **phis;  // By Block.id: the slot's value.
  // The last snapshot that was copied, and its copy with the owed store. Neighbours share them.
  const Snapshot *plain;
  Snapshot *owing;
} Promotion;

// `block` is NULL for a snapshot that counts as wide.
static void note_held(Uses *uses, const Snapshot *snapshot, const Block *block) {
  for (uint32_t i = 0; snapshot != NULL && i < snapshot->value_count; i++) {
    if (!node_is_variable(snapshot->values[i])) continue;
    Uses *own = &uses[snapshot->values[i]->number];
    own->is_held_widely |= block == NULL || (own->holder != NULL && own->holder != block);
    own->holder = block;
  }
}

static void note_uses(Uses *uses, const Block *block, const Node *list) {
  const Snapshot *previous = NULL;
  for (const Node *node = list; node != NULL; node = node->next) {
    for (uint32_t i = 0; i < node->input_count; i++) {
      if (node_is_variable(node->inputs[i])) uses[node->inputs[i]->number].as_operand++;
    }
    const bool is_call = node_has(node, SAFEPOINT);
    if (node->snapshot != previous || is_call)
      note_held(uses, node->snapshot, is_call ? NULL : block);
    if (node->snapshot != NULL) previous = node->snapshot;
  }
}

static Uses *find_uses(const Graph *graph) {
  Uses *uses = ARENA_NEW(graph->arena, Uses, graph->nodes_made);
  FOR_EACH_BLOCK(block, graph) {
    note_held(uses, block->entry_snapshot, NULL);
    note_uses(uses, block, block->phis);
    note_uses(uses, block, block->first);
  }
  return uses;
}

static bool has_same_offset(const Promotion *p, const Node *node) {
  return (node->operation == NODE_LOAD_FIELD || node->operation == NODE_STORE_FIELD) &&
         node->access.offset == p->store->access.offset;
}

static bool is_own(const Promotion *p, const Node *node) {
  return has_same_offset(p, node) && node->inputs[0] == p->object;
}

static Node *slot_number(const Promotion *p) {
  const int64_t index = (p->store->access.offset - OBJECT_HEADER_BYTES) / OBJECT_SLOT_BYTES;
  return graph_constant(p->graph, REP_TAGGED, small_integer_from(index));
}

// ---- Whether a slot can be promoted

// A box that others have too has to be made anyway.
static bool stores_unboxed(const Promotion *p, const Node *node) {
  if (node->is_unstable || node->inputs[1]->operation != NODE_BOX_FLOAT) return false;
  const Uses *uses = &p->uses[node->inputs[1]->number];
  return uses->as_operand == 1 && uses->holder == NULL && !uses->is_held_widely;
}

static bool unboxes(const Node *node, const Node *load) {
  return node->operation == NODE_UNBOX_FLOAT && node->inputs[0] == load && node->snapshot != NULL;
}

// The checks of its own block may hold it too. Elsewhere the slot's value may be a phi or have been
// boxed, and deoptimisation would make two objects of one float.
static bool is_only_unboxed(const Promotion *p, const Block *block, const Node *load) {
  const Uses *uses = &p->uses[load->number];
  uint32_t count = 0;
  for (const Node *node = load->next; node != NULL && count < uses->as_operand; node = node->next)
    count += unboxes(node, load);
  return !load->is_unstable && count == uses->as_operand && !uses->is_held_widely &&
         (uses->holder == NULL || uses->holder == block);
}

static bool tests(const Node *node, const Node *object) {
  if (!node_has(node, PROVES) || node->reason == REASON_SAME) return false;
  for (uint32_t i = 0; i < node->input_count; i++) {
    const Node *input = node->inputs[i];
    if (input == object || (node_has(input, DERIVED) && input->inputs[0] == object)) return true;
  }
  return false;
}

// If the loop tests an object, that may be a forwarder before the loop, or lack the slot.
static bool is_settled(const Promotion *p, const Node *object) {
  if (!flow_is_invariant(p->homes, p->loop, object)) return false;
  FOR_EACH_BLOCK_IN(block, p->graph, p->loop) {
    FOR_EACH_NODE(node, block->first) {
      if (tests(node, object)) return false;
    }
  }
  return true;
}

// The check of its object's class that comes before the access on every path; or NULL.
static Node *class_check_before(const Promotion *p, const Block *block, const Node *access) {
  for (; block_is_in_loop(block, p->loop); block = block->dominator) {
    for (Node *node = block->first; node != NULL && node != access; node = node->next) {
      if (node->operation == NODE_CHECK_CLASS && node->inputs[0] == access->inputs[0] &&
          node->snapshot != NULL && node->reason != REASON_UNREACHED)
        return node;
    }
  }
  return NULL;
}

static bool can_keep_apart(Promotion *p, const Block *block, const Node *access) {
  if (access->owner_class != 0 && p->store->owner_class != 0 &&
      access->owner_class != p->store->owner_class)
    return true;
  for (uint32_t i = 0; i < p->other_count; i++) {
    const Other *known = &p->others[i];
    if (known->object == access->inputs[0] &&
        (known->check == NULL || block_dominates(p->homes[known->check->number], block)))
      return true;
  }
  const Other other = {access->inputs[0], class_check_before(p, block, access)};
  if (p->other_count == MOST_OTHERS || (other.check == NULL && !is_settled(p, other.object)))
    return false;
  p->others[p->other_count++] = other;
  return true;
}

// As it is once an inner loop has promoted the slot.
static bool is_owed_already(const Promotion *p, const Snapshot *snapshot) {
  for (uint32_t i = 1; snapshot != NULL && i <= snapshot->owed_store_count; i++) {
    Node *const *store = &snapshot->values[snapshot->value_count - i * OWED_STORE_VALUES];
    if (store[OWED_OBJECT] == p->object && store[OWED_SLOT] == slot_number(p)) return true;
  }
  return false;
}

static bool allows(Promotion *p, const Block *block, const Node *node) {
  if (is_owed_already(p, node->snapshot)) return false;
  if (is_own(p, node))
    return node->operation == NODE_LOAD_FIELD ? is_only_unboxed(p, block, node)
                                              : stores_unboxed(p, node);
  if (has_same_offset(p, node)) return can_keep_apart(p, block, node);
  if (node->operation == NODE_SERVE_EVENTS)
    return block->successor_count == 1 && block->successors[0]->id <= block->id;
  return !node_has(node, CLOBBERS_REGISTERS) || node_info(node)->reads == 0;
}

static bool is_worth_promoting(Promotion *p) {
  float stores = 0;
  uint32_t loads = 0;
  uint32_t exits = 0;
  p->other_count = 0;
  FOR_EACH_BLOCK_IN(block, p->graph, p->loop) {
    FOR_EACH_NODE(node, block->first) {
      if (!allows(p, block, node)) return false;
      if (is_own(p, node) && node->operation == NODE_STORE_FIELD) stores += block->frequency;
      loads += is_own(p, node) && node->operation == NODE_LOAD_FIELD;
    }
    for (uint32_t i = 0; i < block->successor_count; i++)
      exits += !block_is_in_loop(block->successors[i], p->loop);
  }
  return loads > 0 && exits <= MOST_EXITS &&
         stores >= least_stores * p->loop->header->predecessors[0]->frequency &&
         is_settled(p, p->object);
}

// ---- New nodes. Each is put at `*link`, which then leads to the node after it.

static Node *add(const Promotion *p, Node ***link, NodeOperation operation,
                 Representation representation, Node *first, Node *second) {
  Node *node = graph_derive(p->graph, p->store, operation, representation, first, second);
  node->next = **link;
  **link = node;
  *link = &node->next;
  return node;
}

static void add_check(const Promotion *p, Node ***link, LirCondition condition, Node *left,
                      Node *right, Snapshot *snapshot) {
  Node *check = add(p, link, NODE_CHECK, REP_NONE, left, right);
  check->condition = condition;
  check->snapshot = snapshot;
  check->reason = condition == LIR_NE ? REASON_SAME : REASON_HOISTED;
  check->is_unstable = true;
}

static Node *add_load(const Promotion *p, Node ***link, Snapshot *snapshot) {
  Node *load = add(p, link, NODE_LOAD_FIELD, REP_TAGGED, p->object, NULL);
  load->access = (Access){p->store->access.offset, LIR_I64, 0, 0};
  load->owner_class = p->store->owner_class;
  add_check(p, link, LIR_TEST_NONZERO, load, graph_constant(p->graph, REP_RAW, TAG_SMALL_FLOAT),
            snapshot);
  return add(p, link, NODE_DECODE_FLOAT, REP_FLOAT, load, NULL);
}

static void add_store(const Promotion *p, Node ***link, Node *value) {
  if (value == NULL) return;
  Node *box = add(p, link, NODE_BOX_FLOAT, REP_TAGGED, value, NULL);
  box->type = type_of_floats();
  Node *store = add(p, link, NODE_STORE_FIELD, REP_NONE, p->object, box);
  store->access = (Access){p->store->access.offset, LIR_I64, 0, box->type.kinds};
  store->owner_class = p->store->owner_class;
}

static Node **link_to_last(Block *block) {
  Node **link = &block->first;
  while (*link != block->last) link = &(*link)->next;
  return link;
}

static Snapshot *owing(Promotion *p, Snapshot *snapshot, Node *value) {
  if (snapshot == NULL || value == NULL) return snapshot;
  const uint32_t count = snapshot->value_count;
  if (snapshot == p->plain && p->owing->values[count + OWED_VALUE] == value) return p->owing;
  Snapshot *copy = arena_copy(p->graph->arena, snapshot, sizeof *snapshot);
  copy->owed_store_count++;
  copy->value_count += OWED_STORE_VALUES;
  copy->values = ARENA_NEW(p->graph->arena, Node *, copy->value_count);
  memcpy(copy->values, snapshot->values, count * sizeof(Node *));
  copy->values[count + OWED_OBJECT] = p->object;
  copy->values[count + OWED_SLOT] = slot_number(p);
  copy->values[count + OWED_VALUE] = value;
  p->plain = snapshot;
  return p->owing = copy;
}

// ---- Promoting it. A value of NULL says that the slot is up to date, and has to be read.

// Answers the slot's value at the end of the block, given that at its start.
static Node *promote_in(Promotion *p, Block *block, Node *value) {
  for (Node **link = &block->first; *link != NULL;) {
    Node *node = *link;
    if (node->operation == NODE_SERVE_EVENTS) {
      add_store(p, &link, value);
      do {
        link = &(*link)->next;
      } while (memory_is_part_of_recheck(*link));
      value = p->phis[block->successors[0]->id] != NULL
                  ? add_load(p, &link, memory_snapshot_after(p->graph, node))
                  : NULL;
    } else if (is_own(p, node) && node->operation == NODE_STORE_FIELD) {
      value = node->inputs[1]->inputs[0];
      *link = node->next;
    } else {
      if (is_own(p, node)) node->replacement = value;
      if (node->operation == NODE_UNBOX_FLOAT && is_own(p, node->inputs[0]))
        node->replacement = node->inputs[0]->replacement;
      node->snapshot = owing(p, node->snapshot, value);
      link = &node->next;
    }
  }
  return value;
}

static bool is_kept_apart(const Promotion *p, const Other *other) {
  for (const Node *node = other->check->next; node->reason == REASON_SAME; node = node->next) {
    if (node->inputs[0] == other->object && node->inputs[1] == p->object) return true;
  }
  return false;
}

static void keep_others_apart(const Promotion *p) {
  const Block *header = p->loop->header;
  for (uint32_t i = 0; i < p->other_count; i++) {
    const Other *other = &p->others[i];
    if (other->check == NULL) {
      Node **link = link_to_last(header->predecessors[0]);
      add_check(p, &link, LIR_NE, other->object, p->object, header->entry_snapshot);
    } else if (!is_kept_apart(p, other)) {
      Node **link = &other->check->next;
      add_check(p, &link, LIR_NE, other->object, p->object, other->check->snapshot);
    }
  }
}

// A first turn that the builder has written out comes back only after serving events. Leaving its
// load where it is spares a loop without turns all the work.
static bool turns_without_events(const Block *header) {
  for (uint32_t i = 1; i < header->predecessor_count; i++) {
    const Node *node = header->predecessors[i]->first;
    while (node != NULL && node->operation != NODE_SERVE_EVENTS) node = node->next;
    if (node == NULL) return true;
  }
  return false;
}

static Node *value_at_start(Promotion *p, Block *block) {
  Node **entering = &p->at_ends[block->predecessors[0]->id];
  if (block->predecessor_count == 1) return *entering;
  if (block->is_loop_header) {
    Snapshot *snapshot = block->entry_snapshot;
    block->entry_snapshot = owing(p, snapshot, *entering);
    Node **link = link_to_last(block->predecessors[0]);
    if (*entering == NULL && snapshot != NULL && turns_without_events(block))
      *entering = add_load(p, &link, snapshot);
  }
  for (uint32_t i = 0; i < (block->is_loop_header ? 1 : block->predecessor_count); i++) {
    if (p->at_ends[block->predecessors[i]->id] == NULL) return NULL;
  }
  Node *phi = graph_new_node(p->graph, NODE_PHI, REP_FLOAT, block->predecessor_count);
  phi->block = block;
  phi->next = block->phis;
  return p->phis[block->id] = block->phis = phi;
}

// Hands the value at the block's end to a phi, or stores it where it goes no further.
static void pass_on(const Promotion *p, Block *block) {
  Node *value = p->at_ends[block->id];
  for (uint32_t i = 0; i < block->successor_count; i++) {
    Block *next = block->successors[i];
    if (p->phis[next->id] != NULL) {
      p->phis[next->id]->inputs[block_predecessor_index(next, block)] = value;
    } else if (next->predecessor_count > 1 || !block_is_in_loop(next, p->loop)) {
      Node **link = next->predecessor_count > 1 ? link_to_last(block) : &next->first;
      add_store(p, &link, value);
    }
  }
}

// The phis that are needless go at the end.
static void promote(Promotion *p) {
  Graph *graph = p->graph;
  p->at_ends = ARENA_NEW(graph->arena, Node *, graph->blocks.count);
  p->phis = ARENA_NEW(graph->arena, Node *, graph->blocks.count);
  p->plain = NULL;
  keep_others_apart(p);
  FOR_EACH_BLOCK_IN(block, graph, p->loop) {
    p->at_ends[block->id] = promote_in(p, block, value_at_start(p, block));
  }
  pass_on(p, p->loop->header->predecessors[0]);
  FOR_EACH_BLOCK_IN(block, graph, p->loop) pass_on(p, block);
  graph_apply_replacements(graph);
  pass_phis(graph);
}

// Answers whether it promoted the store's slot, in the outermost loop around it that allows that.
static bool try_loops(Promotion *p, const Loop *loop) {
  if (loop == NULL) return false;
  p->loop = loop;
  if (!flow_is_invariant(p->homes, p->loop, p->object)) return false;
  if (try_loops(p, loop->outer)) return true;
  p->loop = loop;
  if (loop->header->entry_snapshot == NULL || !is_worth_promoting(p)) return false;
  promote(p);
  return true;
}

void pass_promotion(Graph *graph) {
  typedef struct Candidate {
    Node *store;
    const Loop *loop;
  } Candidate;
  VECTOR(Candidate) candidates = {0};
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(node, block->first) {
      if (block->loop != NULL && node->operation == NODE_STORE_FIELD &&
          node->inputs[1]->operation == NODE_BOX_FLOAT && candidates.count < MOST_ATTEMPTS)
        VECTOR_ADD(graph->arena, candidates, (Candidate){node, block->loop});
    }
  }
  Promotion p = {.graph = graph};
  for (uint32_t i = 0, promoted = 0; i < candidates.count && promoted < MOST_PROMOTED; i++) {
    if (p.uses == NULL) {
      p.homes = flow_blocks_of_nodes(graph);
      p.uses = find_uses(graph);
    }
    p.store = candidates.items[i].store;
    p.object = p.store->inputs[0];
    // One that has been promoted already has left its box unused.
    if (!stores_unboxed(&p, p.store) || !try_loops(&p, candidates.items[i].loop)) continue;
    promoted++;
    p.uses = NULL;
  }
}
