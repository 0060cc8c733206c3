// Small graphs, written as vm/cogit/optimizer/ir/text.h says.
#ifndef TESTS_UNIT_OPTIMIZER_GRAPHS_H_
#define TESTS_UNIT_OPTIMIZER_GRAPHS_H_

#include "tests/unit/unit.h"
#include "vm/cogit/optimizer/passes/passes.h"

// With its dominators and loops; call_routine(0x10) calls the graph itself. It lasts until the next
// one is made.
Graph *graph_from(const char *text);
void assert_prints_as(const Graph *graph, const char *text);
// Both graphs must verify.
void assert_pass_gives(void (*pass)(Graph *), const char *before, const char *after);

static inline void assert_pass_keeps(void (*pass)(Graph *), const char *text) {
  assert_pass_gives(pass, text, text);
}

#endif  // TESTS_UNIT_OPTIMIZER_GRAPHS_H_
