// A recursive routine calls its own code. Such a call passes its operands in registers too, and
// comes in behind the checks of the parameters that every such call is known to pass.
//
//   b0: v0 = parameter(-2)                b0: v0 = parameter(-2)
//       v1 = parameter(-1)                    v1 = parameter(-1)
//       ...                                   check(test_nonzero) v1 #1 [the start]
//       check(test_nonzero) v1 #1 [...]       direct_entry v0 v1
//       v2 = checked(sub_overflow) v1 #8      ...
//       call_routine(own) v0 v2               v2 = checked(sub_overflow) v1 #8
//
// A check that has come forward may fail as one of hoisting.c may.
#include "vm/cogit/optimizer/passes/passes.h"

// A check that fewer of the runs reach does not come forward.
static const float least_frequency = 0.1F;

typedef struct Parameter {
  Node *node;
  const Node *check;  // Of its class, or that it is a SmallInteger; or NULL.
} Parameter;

typedef struct Entry {
  Graph *graph;
  Parameter parameters[DIRECT_OPERANDS];
  uint32_t count;
  VECTOR(const Node *) calls;
} Entry;

static Parameter *parameter_of(Entry *entry, const Node *value) {
  for (uint32_t i = 0; i < entry->count; i++) {
    if (entry->parameters[i].node == value) return &entry->parameters[i];
  }
  return NULL;
}

// The class that a parameter's check proves; 0 if the node is no such check.
static uint32_t class_proved_by(const Node *node) {
  if (node == NULL || node->snapshot == NULL) return 0;
  if (node->operation == NODE_CHECK_CLASS) return node->subject.class_index;
  return node_guards_integer(node) ? CLASS_INDEX_SMALL_INTEGER : 0;
}

static void find_checks_and_calls(Entry *entry) {
  FOR_EACH_BLOCK(block, entry->graph) {
    FOR_EACH_NODE(node, block->first) {
      if (graph_is_called_by(entry->graph, node))
        VECTOR_ADD(entry->graph->arena, entry->calls, node);
      if (class_proved_by(node) == 0 || node->is_unstable || block->frequency < least_frequency)
        continue;
      Parameter *parameter = parameter_of(entry, node->inputs[0]);
      if (parameter != NULL && parameter->check == NULL) parameter->check = node;
    }
  }
}

static uint32_t class_of(Entry *entry, const Node *value) {
  const Parameter *parameter = parameter_of(entry, value);
  if (parameter != NULL) return class_proved_by(parameter->check);
  if (value->type.kinds == KIND_INTEGER) return CLASS_INDEX_SMALL_INTEGER;
  return value->type.kinds == KIND_OBJECT ? value->type.class_index : 0;
}

// Answers whether it dropped any, which may leave others unproved.
static bool drop_unproved_checks(Entry *entry) {
  bool any = false;
  for (uint32_t i = 0; i < entry->count; i++) {
    const Node **check = &entry->parameters[i].check;
    for (uint32_t call = 0; call < entry->calls.count && *check != NULL; call++) {
      if (class_of(entry, entry->calls.items[call]->inputs[i]) == class_proved_by(*check)) continue;
      *check = NULL;
      any = true;
    }
  }
  return any;
}

static bool is_proved(Entry *entry, const Node *node) {
  const uint32_t class_index = class_proved_by(node);
  return class_index != 0 && parameter_of(entry, node->inputs[0]) != NULL &&
         class_of(entry, node->inputs[0]) == class_index;
}

static void remove_proved_checks(Entry *entry) {
  FOR_EACH_BLOCK(block, entry->graph) {
    for (Node **link = &block->first; *link != block->last;) {
      if (is_proved(entry, *link)) {
        *link = (*link)->next;
      } else {
        link = &(*link)->next;
      }
    }
  }
}

static void check_at_start(Graph *graph, const Parameter *parameter) {
  Block *start = graph->blocks.items[0];
  const Node *model = parameter->check;
  const bool is_class_check = model->operation == NODE_CHECK_CLASS;
  Node *check = graph_derive(graph, model, (NodeOperation)model->operation, REP_NONE,
                             parameter->node, is_class_check ? NULL : model->inputs[1]);
  check->attribute = model->attribute;
  if (is_class_check) check->subject = (Subject){model->subject.class_index, true, true};
  check->snapshot = flow_first_events(graph)->snapshot;
  check->reason = REASON_HOISTED;
  block_insert(start, check);
}

void pass_direct_entry(Graph *graph) {
  Block *start = graph->blocks.items[0];
  if (graph->own_callee == NULL || flow_first_events(graph) == NULL) return;
  Entry entry = {.graph = graph};
  for (Node *node = start->first; node != start->last; node = node->next) {
    if (node->operation != NODE_PARAMETER || entry.count == DIRECT_OPERANDS) return;
    entry.parameters[entry.count++].node = node;
  }
  find_checks_and_calls(&entry);
  if (entry.calls.count == 0) return;
  while (drop_unproved_checks(&entry)) {
  }
  remove_proved_checks(&entry);
  Node *marker = graph_new_node(graph, NODE_DIRECT_ENTRY, REP_NONE, entry.count);
  for (uint32_t i = 0; i < entry.count; i++) {
    marker->inputs[i] = entry.parameters[i].node;
    if (entry.parameters[i].check != NULL) check_at_start(graph, &entry.parameters[i]);
  }
  block_insert(start, marker);
}
