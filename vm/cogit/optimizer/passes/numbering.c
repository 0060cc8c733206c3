// Value numbering: a node that repeats one which dominates it gives way to that one. The builder
// remembers only its last few expressions, and no bits that it has loaded; hoisting brings together
// checks that calls had kept apart.
//
//   v2 = load_bits(7 u8 0 0) v0 v1        v2 = load_bits(7 u8 0 0) v0 v1
//   store_field(8 i64 0 0) v3 nil         store_field(8 i64 0 0) v3 nil
//   v4 = load_bits(7 u8 0 0) v0 v1        v5 = tag(1) v2
//   v5 = tag(1) v4
//
// Memory is numbered too: each kind has a *version*, which changes where it may be written, and a
// load repeats only one that saw the same. No register survives a call, so what is cheap to compute
// is computed again after one, rather than kept in the frame.
#include "vm/cogit/optimizer/passes/passes.h"

enum { MEMORY_KINDS = 4 };
_Static_assert(ANYTHING == (1 << MEMORY_KINDS) - 1, "each kind of memory has a version");

typedef struct Versions {
  uint32_t of[MEMORY_KINDS];
} Versions;

typedef struct Entry {
  Node *node;
  const Block *block;
  uint32_t version;
} Entry;

typedef struct Numbering {
  Entry *table;  // Open, with at least twice as many places as nodes.
  uint32_t mask;
  uint32_t last_version;
  uint32_t *seen;  // By Node.number: the newest version of anything that the node depends on.
} Numbering;

static void note_writes(Numbering *n, Versions *versions, uint32_t memory) {
  if (memory != 0) n->last_version++;
  for (uint32_t kind = 0; kind < MEMORY_KINDS; kind++) {
    if ((memory >> kind & 1) != 0) versions->of[kind] = n->last_version;
  }
}

static uint32_t version_seen(const Versions *versions, const Node *node) {
  const uint32_t memory = node_info(node)->reads | (node_has_effect(node) ? 0 : OUTSIDE);
  uint32_t newest = 0;
  for (uint32_t kind = 0; kind < MEMORY_KINDS; kind++) {
    if ((memory >> kind & 1) != 0 && versions->of[kind] > newest) newest = versions->of[kind];
  }
  return newest;
}

static uint32_t differences(const Block *block, const Versions *at_ends) {
  // Other processes may run at a back edge.
  if (block->is_loop_header) return ANYTHING;
  uint32_t memory = 0;
  for (uint32_t i = 1; i < block->predecessor_count; i++) {
    for (uint32_t kind = 0; kind < MEMORY_KINDS; kind++) {
      if (at_ends[block->predecessors[i]->id].of[kind] !=
          at_ends[block->predecessors[0]->id].of[kind])
        memory |= 1U << kind;
    }
  }
  return memory;
}

static void number_memory(Numbering *n, const Graph *graph) {
  Versions *at_ends = ARENA_NEW(graph->arena, Versions, graph->blocks.count);
  FOR_EACH_BLOCK(block, graph) {
    Versions *versions = &at_ends[block->id];
    if (block->id != 0) *versions = at_ends[block->predecessors[0]->id];
    note_writes(n, versions, differences(block, at_ends));
    FOR_EACH_NODE(node, block->first) {
      n->seen[node->number] = version_seen(versions, node);
      note_writes(n, versions, node_info(node)->writes);
    }
  }
}

static void number_node(const Numbering *n, const Block *block, Node *node) {
  const uint32_t version = n->seen[node->number];
  uint64_t hash = node->attribute + node->operation + ((uint64_t)version << 32);
  for (uint32_t i = 0; i < node->input_count; i++) {
    node->inputs[i] = node_resolved(node->inputs[i]);
    hash = (hash ^ hash >> 29) * UINT64_C(0x9E3779B97F4A7C15) + node->inputs[i]->number;
  }
  uint32_t place = (uint32_t)(hash * UINT64_C(0x9E3779B97F4A7C15) >> 32) & n->mask;
  while (n->table[place].node != NULL &&
         !(n->table[place].version == version && nodes_are_alike(n->table[place].node, node)))
    place = (place + 1) & n->mask;
  Entry *entry = &n->table[place];
  if (entry->node != NULL && block_dominates(entry->block, block)) {
    node->replacement = entry->node;
  } else {
    *entry = (Entry){node, block, version};
  }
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
  Numbering n = {.table = ARENA_NEW(graph->arena, Entry, places),
                 .mask = places - 1,
                 .seen = ARENA_NEW(graph->arena, uint32_t, graph->nodes_made)};
  number_memory(&n, graph);
  bool has_replaced = false;
  for (uint32_t i = 0; i < graph->blocks.count; i++) {
    FOR_EACH_NODE(node, order[i]->first) {
      if (node != order[i]->last && node_has(node, REPEATABLE) &&
          !node_is_float_with_identity(node))
        number_node(&n, order[i], node);
      has_replaced = has_replaced || node->replacement != NULL;
    }
  }
  if (has_replaced) graph_apply_replacements(graph);
}
