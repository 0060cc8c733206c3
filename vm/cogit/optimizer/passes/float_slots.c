// A float that goes from its slot through a general register to a float register arrives late, and
// the steps on its way fill the CPU's short queue of waiting integer work. Where the CPU can decode
// it in the float register, the slot is read a second time, into that. The first reading is left
// with only the test of its tag, for which nothing waits.
//
//   v2:t = load_field(8) v0               v2:t = load_field(8) v0
//   ...                                   ...
//   v3:f = unbox_float v2 [s]             v4:f = load_field(8 f64) v0
//                                         v3:f = unbox_float v2 v4 [s]
#include "vm/cogit/optimizer/passes/passes.h"

static Node *load_as_float(Graph *graph, const Node *unboxing) {
  const Node *load = unboxing->inputs[0];
  Node *again = graph_derive(graph, unboxing, (NodeOperation)load->operation, REP_FLOAT,
                             load->inputs[0], load->input_count > 1 ? load->inputs[1] : NULL);
  again->access = load->access;
  again->access.width = LIR_F64;
  return again;
}

void pass_float_slots(Graph *graph) {
  if (!graph->converts_in_float_registers) return;
  // By Node.number. A load whose entry is `era` still has the bits that its slot has.
  uint32_t *eras = ARENA_NEW(graph->arena, uint32_t, graph->nodes_made);
  uint32_t era = 0;
  FOR_EACH_BLOCK(block, graph) {
    era++;
    for (Node **link = &block->first; *link != NULL; link = &(*link)->next) {
      Node *node = *link;
      if (node_loads_slot(node)) eras[node->number] = era;
      if (node_info(node)->writes != 0) era++;
      // That changes the value and not the slot.
      for (uint32_t i = 0; node_has(node, FOLLOWS) && i < node->input_count; i++)
        eras[node->inputs[i]->number] = 0;
      if ((node->operation != NODE_UNBOX_FLOAT && node->operation != NODE_DECODE_FLOAT) ||
          eras[node->inputs[0]->number] != era)
        continue;
      Node *bits = load_as_float(graph, node);
      Node *operands[] = {node->inputs[0], bits};
      node->inputs = arena_copy(graph->arena, operands, sizeof operands);
      node->input_count = 2;
      bits->next = node;
      *link = bits;
      link = &bits->next;
    }
  }
}
