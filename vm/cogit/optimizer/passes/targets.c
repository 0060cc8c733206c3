// An object's class and the flags that forbid a plain store lie side by side in its header. So the
// check of the class of an object that is about to be written can test both.
//
//   check_class(51) v1 [s1]               check_target(51) v1 [s1]
//   ...                                   ...
//   check_writable v1 [s2]                store_field(8) v1 v2
//   store_field(8) v1 v2
//
// Where it meets a read-only object it fails as a hoisted check does, and is left alone next time.
#include "vm/cogit/optimizer/passes/passes.h"

// The store must have this share of the check's runs.
static const float least_share = 0.4F;

typedef struct Checked {
  Node *check;
  const Block *block;
  uint32_t epoch;
} Checked;

static bool serves(const Checked *checked, const Block *block, uint32_t epoch) {
  return checked->check != NULL && checked->epoch == epoch &&
         block_dominates(checked->block, block) &&
         block->frequency >= least_share * checked->block->frequency;
}

void pass_targets(Graph *graph) {
  const uint32_t *epochs = flow_epochs(graph, SAFEPOINT);
  Checked *checked = ARENA_NEW(graph->arena, Checked, graph->nodes_made);
  FOR_EACH_BLOCK(block, graph) {
    for (Node **link = &block->first; *link != block->last;) {
      Node *node = *link;
      const uint32_t epoch = epochs[node->number];
      if (node->operation == NODE_CHECK_CLASS && !node->is_unstable &&
          node->reason != REASON_UNREACHED)
        checked[node->inputs[0]->number] = (Checked){node, block, epoch};
      if (node->operation == NODE_CHECK_WRITABLE &&
          serves(&checked[node->inputs[0]->number], block, epoch)) {
        checked[node->inputs[0]->number].check->operation = NODE_CHECK_TARGET;
        *link = node->next;
      } else {
        link = &node->next;
      }
    }
  }
}
