// `x ifNil: [...]` and then a send to x: where x has never been nil, the send's check of its class
// shows that too. It takes the place of the test.
//
//   check(ne) v1 nil [s1]                 check_class(51) v1 [s1]
//   ...                                   ...
//   check_class(51) v1 [s2]
#include "vm/cogit/optimizer/passes/passes.h"

enum { FURTHEST_CHECK = 8 };

static bool takes(const Node *node, const Node *value) {
  for (uint32_t i = 0; i < node->input_count; i++) {
    if (node->inputs[i] == value && node->operation != NODE_BOOLEAN) return true;
  }
  return false;
}

// A snapshot at the jump itself has a constant for the condition, which is right only for nil.
static bool presumes_failure(const Snapshot *snapshot) {
  const Node *top = snapshot->slot_count > 0 ? snapshot->values[snapshot->slot_count - 1] : NULL;
  return top != NULL && node_is_constant(top);
}

static void replace_test(Node **place) {
  Node *test = *place;
  if (presumes_failure(test->snapshot)) return;
  const Node *value = test->inputs[0];
  Node **link = &test->next;
  for (int steps = 0; !takes(*link, value); link = &(*link)->next) {
    if ((*link)->next == NULL || ++steps == FURTHEST_CHECK) return;
  }
  Node *check = *link;
  if (check->operation != NODE_CHECK_CLASS || check->reason != REASON_CLASS) return;
  *link = check->next;
  check->snapshot = test->snapshot;
  check->next = test->next;
  *place = check;
}

void pass_nil_tests(Graph *graph) {
  FOR_EACH_BLOCK(block, graph) {
    for (Node **link = &block->first; *link != NULL; link = &(*link)->next) {
      if ((*link)->reason == REASON_UNREACHED && node_guards_against(*link, LIR_NE, graph->nil))
        replace_test(link);
    }
  }
}
