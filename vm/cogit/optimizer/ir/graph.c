#include "vm/cogit/optimizer/ir/graph.h"

// Counts the nodes of abandoned attempts too, so it bounds the time that one compilation takes.
enum { MAX_NODES_MADE = 40000 };

Node *graph_new_node(Graph *graph, NodeOperation operation, Representation representation,
                     uint32_t input_count) {
  if (graph->nodes_made == MAX_NODES_MADE) arena_refuse(graph->arena, "too large");
  Node *node = arena_allocate(graph->arena, sizeof(Node) + input_count * sizeof(Node *));
  node->operation = (uint8_t)operation;
  node->representation = (uint8_t)representation;
  node->number = graph->nodes_made++;
  node->reg = LIR_NO_REG;
  node->input_count = (uint16_t)input_count;
  node->inputs = (Node **)(node + 1);
  node->type = representation == REP_FLOAT ? type_of_floats() : type_of_kinds(KIND_ANY);
  return node;
}

Block *graph_new_block(Graph *graph, uint32_t predecessor_capacity) {
  arena_heed_cancellation(graph->arena);
  Block *block = ARENA_NEW(graph->arena, Block, 1);
  block->id = graph->blocks.count;
  block->predecessors = ARENA_NEW(graph->arena, Block *, predecessor_capacity);
  VECTOR_ADD(graph->arena, graph->blocks, block);
  return block;
}

void block_append(Block *block, Node *node) {
  *(block->last == NULL ? &block->first : &block->last->next) = node;
  block->last = node;
}

void block_link(Block *from, Block *to) {
  from->successors[from->successor_count++] = to;
  to->predecessors[to->predecessor_count++] = from;
}

Node *graph_derive(Graph *graph, const Node *origin, NodeOperation operation,
                   Representation representation, Node *first, Node *second) {
  Node *node = graph_new_node(graph, operation, representation, 1 + (second != NULL));
  node->inputs[0] = first;
  if (second != NULL) node->inputs[1] = second;
  node->scope = origin->scope;
  node->instruction = origin->instruction;
  return node;
}

void block_insert(Block *block, Node *node) {
  Node **link = &block->first;
  while (*link != block->last) link = &(*link)->next;
  node->next = block->last;
  *link = node;
}

// ---- Constants

static Type type_of_constant(const Graph *graph, Oop value) {
  if (oop_is_small_integer(value))
    return type_of_range(small_integer_value(value), small_integer_value(value));
  if (oop_is_immediate(value)) return type_of_kinds(value & TAG_MASK);
  return type_of_kinds(value == graph->nil            ? KIND_NIL
                       : value == graph->false_object ? KIND_FALSE
                                                      : KIND_TRUE);
}

Node *graph_constant(Graph *graph, Representation representation, uint64_t bits) {
  Node **bucket = &graph->constants[(bits * UINT64_C(0x9E3779B97F4A7C15) >> 32) % CONSTANT_BUCKETS];
  FOR_EACH_NODE(node, *bucket) {
    if ((uint64_t)node->bits == bits && node->representation == representation) return node;
  }
  Node *node = graph_new_node(graph, NODE_CONSTANT, representation, 0);
  node->bits = (int64_t)bits;
  node->next = *bucket;
  *bucket = node;
  if (representation == REP_TAGGED) node->type = type_of_constant(graph, bits);
  return node;
}

Node *graph_object(Graph *graph, uint64_t name, uint32_t class_index) {
  Node *node = graph_constant(graph, REP_TAGGED, name);
  node->type = type_of_instance(class_index, 0);
  graph_pool_index(graph, node);
  return node;
}

uint32_t graph_pool_index(Graph *graph, Node *constant) {
  if (constant->pool_index == 0) {
    VECTOR_ADD(graph->arena, graph->pool, (uint64_t)constant->bits);
    constant->pool_index = graph->pool.count;
  }
  return constant->pool_index - 1;
}

// ---- Replacing nodes

static void resolve_all(Node **values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) values[i] = node_resolved(values[i]);
}

static void resolve_snapshot(const Graph *graph, Snapshot *snapshot) {
  if (graph_first_visit(graph, snapshot)) resolve_all(snapshot->values, snapshot->value_count);
}

// Answers the last node that stays.
static Node *apply_to_list(const Graph *graph, Node **link) {
  Node *last = NULL;
  while (*link != NULL) {
    if ((*link)->replacement != NULL) {
      *link = (*link)->next;
      continue;
    }
    last = *link;
    resolve_all(last->inputs, last->input_count);
    resolve_snapshot(graph, last->snapshot);
    link = &last->next;
  }
  return last;
}

void graph_apply_replacements(Graph *graph) {
  graph_begin_visit(graph);
  FOR_EACH_BLOCK(block, graph) {
    apply_to_list(graph, &block->phis);
    block->last = apply_to_list(graph, &block->first);
    resolve_snapshot(graph, block->entry_snapshot);
  }
}

static void count_all(uint32_t *counts, Node *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (node_is_variable(values[i])) counts[values[i]->number]++;
  }
}

uint32_t *graph_count_uses(Graph *graph) {
  uint32_t *counts = ARENA_NEW(graph->arena, uint32_t, graph->nodes_made);
  graph_begin_visit(graph);
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(phi, block->phis) count_all(counts, phi->inputs, phi->input_count);
    FOR_EACH_NODE(node, block->first) {
      count_all(counts, node->inputs, node->input_count);
      if (graph_first_visit(graph, node->snapshot))
        count_all(counts, node->snapshot->values, node->snapshot->value_count);
    }
  }
  return counts;
}
