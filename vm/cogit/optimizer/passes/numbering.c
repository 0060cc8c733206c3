// Value numbering, and the elimination of loads: a node that repeats one which dominates it gives
// way to that one. The builder remembers only its last few expressions, and nothing of memory
// across a call or a loop's header.
//
//   v2 = load_field(8) v0                 v2 = load_field(8) v0
//   check_class(51) v2                    check_class(51) v2
//   store_field(16) v1 nil                store_field(16) v1 nil
//   v4 = load_field(8) v0                 v5 = size v2
//   check_class(51) v4
//   v5 = size v4
//
// A node that reads memory repeats another only if no path between them may change what they read
// (memory.h). No register survives a call, so what is cheap to compute is computed again after one,
// rather than kept in the frame; it keeps its number, so the checks of it still go.
#include "vm/cogit/optimizer/passes/memory.h"
#include "vm/cogit/optimizer/passes/passes.h"

// How many nodes the walks between readers may visit: each, and all for a node of the graph.
enum { LONGEST_WALK = 800, WALK_PER_NODE = 12 };

typedef struct Entry {
  Node *value;
  const Node *latest;    // The value, or the last reader that gave way to it,
  const Block *block;    // and where that is.
  struct Entry *hidden;  // An earlier one of the same number, which dominates this.
} Entry;

typedef struct Numbering {
  Graph *graph;
  Entry **table;  // Open, with at least twice as many places as nodes.
  uint32_t mask;
  uint32_t *numbers;  // By Node.number: that of the first node with its value, plus 1; or 0.
  const uint32_t *epochs;
  const bool *is_checked;

  // The walk back from one reader.
  uint32_t *visits;  // By Block.id.
  uint32_t visit;
  int64_t steps_left, all_steps_left;
  float gain;
  VECTOR(const Block *) work;
  VECTOR(Node *) calls;
} Numbering;

// ---- Between two readers

static bool leave_alone(Numbering *n, const Block *block, Node *first, const Node *end,
                        const Node *reader) {
  for (Node *node = first; node != end; node = node->next) {
    if (--n->steps_left < 0) return false;
    if (node_info(node)->writes == 0) continue;
    const Interference interference = memory_interference(n->graph, node, reader);
    if (interference == LEAVES_ALONE) continue;
    if (interference == MAY_CHANGE || reader->may_be_key) return false;
    if (memory_is_rechecked(node, reader)) continue;
    n->gain -= memory_recheck_cost(node) * block->frequency;
    if (n->gain < 0) return false;
    VECTOR_ADD(n->graph->arena, n->calls, node);
  }
  return true;
}

static void visit_predecessors(Numbering *n, const Block *block) {
  for (uint32_t i = 0; i < block->predecessor_count; i++) {
    const Block *from = block->predecessors[i];
    if (n->visits[from->id] != n->visit) VECTOR_ADD(n->graph->arena, n->work, from);
    n->visits[from->id] = n->visit;
  }
}

static bool all_paths_leave_alone(Numbering *n, const Entry *entry, const Block *block,
                                  const Node *node) {
  if (entry->block == block) return leave_alone(n, block, entry->latest->next, node, entry->value);
  if (!leave_alone(n, block, block->first, node, entry->value)) return false;
  visit_predecessors(n, block);
  while (n->work.count > 0) {
    const Block *from = n->work.items[--n->work.count];
    Node *first = from == entry->block ? entry->latest->next : from->first;
    if (!leave_alone(n, from, first, NULL, entry->value)) return false;
    if (from != entry->block) visit_predecessors(n, from);
  }
  return true;
}

// If so, the calls between them have been given their rechecks.
static bool reads_the_same(Numbering *n, const Entry *entry, const Block *block, const Node *node) {
  const int64_t steps = smaller_of(LONGEST_WALK, n->all_steps_left);
  n->steps_left = steps;
  n->visit++;
  n->work.count = n->calls.count = 0;
  const Node *judged = n->is_checked[node->number] ? entry->value : node;
  n->gain = memory_saving(n->is_checked, judged) * block->frequency;
  const bool is_same = all_paths_leave_alone(n, entry, block, node);
  n->all_steps_left -= steps - n->steps_left;
  for (uint32_t i = 0; is_same && i < n->calls.count; i++)
    memory_recheck(n->graph, n->calls.items[i], entry->value);
  return is_same;
}

// ---- Numbers

static uint32_t number_of(const Numbering *n, const Node *value) {
  return n->numbers[value->number] != 0 ? n->numbers[value->number] - 1 : value->number;
}

// What was known of a subject only decides how it is looked at.
static uint64_t meaning_of(const Node *node) {
  return node_info(node)->attribute == ATTRIBUTE_SUBJECT ? node->subject.class_index
                                                         : node->attribute;
}

static bool are_equivalent(const Numbering *n, const Node *a, const Node *b) {
  if (a->operation != b->operation || meaning_of(a) != meaning_of(b) ||
      a->representation != b->representation || a->input_count != b->input_count)
    return false;
  for (uint32_t i = 0; i < a->input_count; i++) {
    if (number_of(n, a->inputs[i]) != number_of(n, b->inputs[i])) return false;
  }
  return true;
}

static Entry **place_of(const Numbering *n, const Node *node) {
  uint64_t hash = meaning_of(node) + node->operation;
  for (uint32_t i = 0; i < node->input_count; i++)
    hash = (hash ^ hash >> 29) * UINT64_C(0x9E3779B97F4A7C15) + number_of(n, node->inputs[i]);
  uint32_t place = (uint32_t)(hash * UINT64_C(0x9E3779B97F4A7C15) >> 32) & n->mask;
  while (n->table[place] != NULL && !are_equivalent(n, n->table[place]->value, node))
    place = (place + 1) & n->mask;
  return &n->table[place];
}

static void number_node(Numbering *n, const Block *block, Node *node) {
  for (uint32_t i = 0; i < node->input_count; i++) node->inputs[i] = node_resolved(node->inputs[i]);
  Entry **place = place_of(n, node);
  Entry *entry = *place;
  while (entry != NULL && !block_dominates(entry->block, block)) entry = entry->hidden;
  if (entry == NULL) {
    // It is the first.
  } else if (node_info(node)->reads != 0) {
    if (reads_the_same(n, entry, block, node)) node->replacement = entry->value;
  } else if (node_has(node, DERIVED) && !node_has(node, MAY_FAIL) &&
             n->epochs[node->number] != n->epochs[entry->value->number]) {
    n->numbers[node->number] = number_of(n, entry->value) + 1;
  } else {
    node->replacement = entry->value;
    *place = entry;
    return;
  }
  *place = ARENA_NEW(n->graph->arena, Entry, 1);
  **place = (Entry){node_resolved(node), node, block, entry};
}

static bool is_numbered(const Block *block, const Node *node) {
  return node != block->last && node_has(node, REPEATABLE) && !node_is_float_with_identity(node) &&
         node->reason != REASON_CHANGED && !(node->is_unstable && node_info(node)->reads != 0);
}

// Blocks come in the order of the dominator tree, so an entry that does not serve one block serves
// no later one.
void pass_numbering(Graph *graph) {
  Block **order = ARENA_NEW(graph->arena, Block *, graph->blocks.count);
  uint32_t count = 1;
  FOR_EACH_BLOCK(block, graph) {
    order[block->first_dominated] = block;
    FOR_EACH_NODE(node, block->first) count += node_has(node, REPEATABLE);
  }
  const uint32_t places = 4U << (31 - __builtin_clz(count));
  Numbering n = {.graph = graph,
                 .table = ARENA_NEW(graph->arena, Entry *, places),
                 .mask = places - 1,
                 .numbers = ARENA_NEW(graph->arena, uint32_t, graph->nodes_made),
                 .epochs = flow_epochs(graph, CLOBBERS_REGISTERS),
                 .is_checked = memory_find_checked(graph),
                 .visits = ARENA_NEW(graph->arena, uint32_t, graph->blocks.count),
                 .all_steps_left = LONGEST_WALK + (int64_t)count * WALK_PER_NODE};
  bool has_replaced = false;
  for (uint32_t i = 0; i < graph->blocks.count; i++) {
    FOR_EACH_NODE(node, order[i]->first) {
      if (is_numbered(order[i], node)) number_node(&n, order[i], node);
      has_replaced = has_replaced || node->replacement != NULL;
    }
  }
  if (has_replaced) graph_apply_replacements(graph);
}
