// Shortest paths from the roots of a graph.
#ifndef VM_INSIGHT_HEAP_PATHS_H_
#define VM_INSIGHT_HEAP_PATHS_H_

#include "vm/insight/heap/graph.h"
#include "vm/runtime/vm.h"

// A search leaves out plain objects, to which there is only one way. Both tables are the caller's,
// and have room for every object.
typedef struct Paths {
  const Graph *graph;
  uint32_t *queue;      // The objects that were reached, the nearest first.
  uint32_t *referrers;  // By number. A root is its own; one that was not reached has 0.
  uint32_t reached;
} Paths;

void paths_begin(Paths *paths);
void paths_add_root(Paths *paths, uint32_t number);
// Passes through no root. It stops at `goal`, unless that is GRAPH_TOP.
void paths_search(Paths *paths, uint32_t goal);

// Of any object: where its path starts, or GRAPH_TOP if none was found.
uint32_t paths_root_of(const Paths *paths, uint32_t number);
// The steps from that root, after `start`. From malloc, or NULL.
char *paths_describe(const Paths *paths, Vm *vm, const char *start, uint32_t number);

#endif  // VM_INSIGHT_HEAP_PATHS_H_
