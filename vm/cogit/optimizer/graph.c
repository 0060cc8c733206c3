#include "vm/cogit/optimizer/graph.h"

// Counts the nodes of abandoned attempts too, so it bounds the time that one compilation takes.
enum { MAX_NODES_MADE = 40000 };

Node *graph_new_node(Graph *graph, NodeOperation operation, Representation representation,
                     uint32_t input_count) {
  if (++graph->nodes_made > MAX_NODES_MADE) arena_refuse(graph->arena, "too large");
  Node *node = arena_allocate(graph->arena, sizeof(Node) + input_count * sizeof(Node *));
  node->operation = (uint8_t)operation;
  node->representation = (uint8_t)representation;
  node->reg = LIR_NO_REG;
  node->input_count = (uint16_t)input_count;
  node->inputs = (Node **)(node + 1);
  node->type = representation == REP_FLOAT ? type_of_floats() : type_of_kinds(KIND_ANY);
  return node;
}

Block *graph_new_block(Graph *graph, uint32_t predecessor_capacity) {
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

bool node_has_effect(const Node *node) {
  static const bool effects[] = {
#define X(name, has_effect) has_effect,
      NODE_OPERATIONS(X)
#undef X
  };
  return effects[node->operation];
}

static Type type_of_constant(const Heap *heap, Oop value) {
  if (oop_is_small_integer(value))
    return type_of_range(small_integer_value(value), small_integer_value(value));
  if (oop_is_immediate(value)) return type_of_kinds(value & TAG_MASK);
  if (value == heap->nil_object) return type_of_kinds(KIND_NIL);
  if (value == heap->false_object) return type_of_kinds(KIND_FALSE);
  if (value == heap->true_object) return type_of_kinds(KIND_TRUE);
  return type_of_instance(object_class_index(value), 0);
}

Node *graph_constant(Graph *graph, Representation representation, uint64_t bits) {
  if (representation == REP_TAGGED) bits = object_follow(bits);
  Node **bucket = &graph->constants[(bits * UINT64_C(0x9E3779B97F4A7C15) >> 32) % CONSTANT_BUCKETS];
  for (Node *node = *bucket; node != NULL; node = node->next) {
    if ((uint64_t)node->value == bits && node->representation == representation) return node;
  }
  Node *node = graph_new_node(graph, NODE_CONSTANT, representation, 0);
  node->value = (int64_t)bits;
  node->next = *bucket;
  *bucket = node;
  if (representation == REP_TAGGED) {
    node->type = type_of_constant(&graph->vm->heap, bits);
    node->sample = bits;
    // Being in the pool is what keeps its class from changing unnoticed.
    if (node->type.kinds == KIND_OBJECT) graph_pool_index(graph, node);
  }
  return node;
}

uint32_t graph_pool_index(Graph *graph, Node *constant) {
  if (constant->pool_index == 0) {
    VECTOR_ADD(graph->arena, graph->pool, (Oop)constant->value);
    constant->pool_index = graph->pool.count;
  }
  return constant->pool_index - 1;
}

static uint32_t pool_index_of(Graph *graph, Oop object) {
  return graph_pool_index(graph, graph_constant(graph, REP_TAGGED, object));
}

void graph_use_routine(Graph *graph, Routine *routine) {
  for (uint32_t i = 0; i < graph->routines.count; i++) {
    if (graph->routines.items[i] == routine) return;
  }
  VECTOR_ADD(graph->arena, graph->routines, routine);
}

void graph_use_class(Graph *graph, uint32_t class_index) {
  for (uint32_t i = 0; i < graph->class_indices.count; i++) {
    if (graph->class_indices.items[i] == class_index) return;
  }
  VECTOR_ADD(graph->arena, graph->class_indices, class_index);
  const Oop class_object = heap_class_at(&graph->vm->heap, class_index);
  if (class_object != 0) graph_watch_slot(graph, class_object, CLASS_FORMAT);
}

void graph_watch_slot(Graph *graph, Oop object, uint32_t index) {
  const SlotDependency wanted = {pool_index_of(graph, object), index};
  for (uint32_t i = 0; i < graph->watched_slots.count; i++) {
    const SlotDependency *known = &graph->watched_slots.items[i];
    if (known->object == wanted.object && known->index == index) return;
  }
  VECTOR_ADD(graph->arena, graph->watched_slots, wanted);
}

Routine *graph_lookup(Graph *graph, Oop selector, uint32_t argument_count,
                      uint32_t start_class_index, uint32_t receiver_class_index) {
  LookupDependency wanted = {pool_index_of(graph, selector), argument_count, start_class_index,
                             receiver_class_index, NULL};
  for (uint32_t i = 0; i < graph->lookups.count; i++) {
    const LookupDependency *known = &graph->lookups.items[i];
    if (memcmp(known, &wanted, offsetof(LookupDependency, target)) == 0) return known->target;
  }
  wanted.target = dependency_look_up(graph->vm, &wanted, selector);
  if (wanted.target != NULL) {
    VECTOR_ADD(graph->arena, graph->lookups, wanted);
    graph_use_routine(graph, wanted.target);
    graph_use_class(graph, start_class_index);
    graph_use_class(graph, receiver_class_index);
  }
  return wanted.target;
}
