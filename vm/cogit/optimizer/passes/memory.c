#include "vm/cogit/optimizer/passes/memory.h"

static SlotSet slots_of(const Node *load) {
  return slot_set_at(load->access.offset, load->operation == NODE_LOAD_ELEMENT);
}

static bool may_overlap(const Node *store, const Node *load) {
  const bool have_no_index = store->input_count == 2 && load->input_count == 1;
  if (have_no_index && store->access.offset != load->access.offset) return false;
  return store->owner_class == 0 || load->owner_class == 0 ||
         store->owner_class == load->owner_class;
}

static bool is_given(const Node *call, const Node *object) {
  for (uint32_t i = 0; i < call->input_count; i++) {
    if (node_resolved(call->inputs[i]) == object) return true;
  }
  return false;
}

static SlotSet spared_by(const Graph *graph, const Node *call) {
  return call->operation == NODE_CALL_ROUTINE && call->routine == graph->routine ? graph->spared
                                                                                 : call->spared;
}

// A callee is expected to leave alone the objects that it is not given.
static bool is_likely_to_outlast(const Graph *graph, const Node *call, const Node *reader) {
  if (!node_loads_slot(reader)) return node_info(reader)->reads == SETTLED;
  return (spared_by(graph, call) & slots_of(reader)) != 0 ||
         (reader->operation == NODE_LOAD_FIELD &&
          !is_given(call, node_resolved(reader->inputs[0])));
}

Interference memory_interference(const Graph *graph, const Node *writer, const Node *reader) {
  if ((node_info(writer)->writes & node_info(reader)->reads) == 0) return LEAVES_ALONE;
  if (node_has(writer, SAFEPOINT)) {
    return !reader->is_unstable && is_likely_to_outlast(graph, writer, reader) ? NEEDS_RECHECK
                                                                               : MAY_CHANGE;
  }
  if (!node_loads_slot(reader)) return MAY_CHANGE;
  const bool is_apart = node_has(writer, CLOBBERS_REGISTERS)
                            ? (writer->spared & slots_of(reader)) != 0
                            : !may_overlap(writer, reader);
  return is_apart ? LEAVES_ALONE : MAY_CHANGE;
}

// ---- Whether it pays

const bool *memory_find_checked(const Graph *graph) {
  bool *is_checked = ARENA_NEW(graph->arena, bool, graph->nodes_made);
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(node, block->first) {
      const uint8_t attribute = node_info(node)->attribute;
      if (attribute == ATTRIBUTE_SUBJECT || attribute == ATTRIBUTE_CONVERSION)
        is_checked[node->inputs[0]->number] = true;
    }
  }
  return is_checked;
}

float memory_saving(const bool *is_checked, const Node *reader) {
  if (reader->representation == REP_FLOAT || is_checked[reader->number]) return 7;
  return node_has(reader, MAY_FAIL) ? 2 : 1;
}

// A guess about a callee of which nothing is known is more often wrong, and costs a compilation.
float memory_recheck_cost(const Node *call) {
  return call->spared != 0 || call->operation == NODE_CALL_ROUTINE ? 4 : 16;
}

// ---- Rechecks

// A load's recheck ends with the value; another reader's is about its operand.
bool memory_is_rechecked(const Node *call, const Node *reader) {
  for (const Node *node = call->next; memory_is_part_of_recheck(node); node = node->next) {
    if (node_loads_slot(reader)
            ? node->operation == NODE_CHECK_SAME && node_resolved(node->inputs[1]) == reader
            : node->snapshot != NULL && node->operation != NODE_CHECK_SAME &&
                  node_resolved(node->inputs[0]) == reader->inputs[0] &&
                  (node->operation == NODE_CHECK) == (reader->representation == REP_FLOAT))
      return true;
  }
  return false;
}

Snapshot *memory_snapshot_after(Graph *graph, Node *call) {
  for (const Node *node = call->next; memory_is_part_of_recheck(node); node = node->next) {
    if (node->snapshot != NULL) return node->snapshot;
  }
  Snapshot *during = call->snapshot;
  if (!during->awaits_value) return during;
  if (during->slot_count == MAX_SCOPE_VALUES) arena_refuse(graph->arena, "too many temporaries");
  Snapshot *after = arena_copy(graph->arena, during, sizeof *during);
  after->awaits_value = false;
  after->values = ARENA_NEW(graph->arena, Node *, ++after->value_count);
  memcpy(after->values, during->values, during->slot_count * sizeof(Node *));
  after->values[after->slot_count++] = call;
  memcpy(after->values + after->slot_count, during->values + during->slot_count,
         (during->value_count - during->slot_count) * sizeof(Node *));
  return after;
}

static void insert_after(Node *call, Node *node) {
  node->is_unstable = true;
  node->reason = REASON_CHANGED;
  node->next = call->next;
  call->next = node;
}

static Node *repeat(Graph *graph, const Node *reader) {
  Node *node = graph_derive(graph, reader, (NodeOperation)reader->operation,
                            (Representation)reader->representation, reader->inputs[0],
                            reader->input_count > 1 ? reader->inputs[1] : NULL);
  node->attribute = reader->attribute;
  return node;
}

void memory_recheck(Graph *graph, Node *call, Node *reader) {
  if (memory_is_rechecked(call, reader)) return;
  Node *again = node_loads_slot(reader) ? repeat(graph, reader) : NULL;
  Node *check;
  if (again != NULL) {
    check = graph_derive(graph, reader, NODE_CHECK_SAME, REP_NONE, again, reader);
  } else if (reader->representation == REP_FLOAT) {
    // Only a boxed float can change.
    check = graph_derive(graph, reader, NODE_CHECK, REP_NONE, reader->inputs[0],
                         graph_constant(graph, REP_RAW, TAG_MASK));
    check->condition = LIR_TEST_NONZERO;
  } else {
    check = repeat(graph, reader);
  }
  check->snapshot = memory_snapshot_after(graph, call);
  insert_after(call, check);
  if (again != NULL) insert_after(call, again);
}
