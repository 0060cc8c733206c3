// A CPU gets through fewer branches than other instructions, and most arithmetic tests two tags.
// Only a SmallInteger has the lowest bit set, so one test of the values' conjunction does for both.
//
//   check(test_nonzero) v1 #1 [s1]        v3 = binary(and) v1 v2
//   ...                                   check(test_nonzero) v3 #1 [s1]
//   check(test_nonzero) v2 #1 [s2]        ...
//
// If the second fails, the first's instruction is blamed. The interpreter goes on to the second and
// records what it finds there.
#include "vm/cogit/optimizer/passes/passes.h"

enum { FURTHEST_TEST = 8 };

// Answers the link that leads to the test afterwards.
static Node **absorb_later_tests(Graph *graph, Node **place) {
  Node *test = *place;
  const Node *made_since[FURTHEST_TEST];
  uint32_t count = 0;
  for (Node **link = &test->next; *link != NULL && count < FURTHEST_TEST;) {
    Node *later = *link;
    if (node_has(later, SAFEPOINT)) break;
    bool is_absorbed = node_guards_integer(later) && later->reason == test->reason;
    for (uint32_t i = 0; i < count && is_absorbed; i++)
      is_absorbed = made_since[i] != later->inputs[0];
    if (!is_absorbed) {
      made_since[count++] = later;
      link = &later->next;
      continue;
    }
    *link = later->next;
    Node *both = graph_derive(graph, test, NODE_BINARY, REP_RAW, test->inputs[0], later->inputs[0]);
    both->opcode = LIR_AND;
    both->next = test;
    test->inputs[0] = *place = both;
    place = &both->next;
  }
  return place;
}

// Of a check that has moved, or that repeats one after a call, only the blame tells that it must
// not be made again. That of a jump may have a snapshot that holds only if it has itself failed.
static bool may_answer_for_others(const Node *test) {
  return test->reason != REASON_HOISTED && test->reason != REASON_CHANGED &&
         test->reason != REASON_UNREACHED;
}

void pass_tags(Graph *graph) {
  FOR_EACH_BLOCK(block, graph) {
    for (Node **link = &block->first; *link != NULL; link = &(*link)->next) {
      if (node_guards_integer(*link) && may_answer_for_others(*link))
        link = absorb_later_tests(graph, link);
    }
  }
}
