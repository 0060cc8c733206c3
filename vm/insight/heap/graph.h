// The objects of a loaded image as a graph of strong references, with their dominators.
//
// An object *dominates* another if every path from the roots to that one passes through it. It then
// *retains* the other: without it, both would be garbage. A 2 GB image may have 128 million
// objects, so there are only 24 bytes of tables for each, and references are read from the heap
// itself.
#ifndef VM_INSIGHT_HEAP_GRAPH_H_
#define VM_INSIGHT_HEAP_GRAPH_H_

#include "vm/memory/heap/heap.h"
#include "vm/memory/object/vector.h"

// Objects are numbered from 1, each after its dominator. Number 0 stands above the roots.
enum { GRAPH_TOP = 0, GRAPH_SPARE_TABLES = 3 };
#define GRAPH_IS_ROOT (UINT32_C(1) << 31)

typedef struct Graph {
  const Heap *heap;
  uint32_t end;       // Of the numbers.
  size_t capacity;    // Of each table.
  uint32_t *numbers;  // By address; with GRAPH_IS_ROOT.
  // By number:
  uint32_t *places;
  uint32_t *dominators;
  uint32_t *spare[GRAPH_SPARE_TABLES];  // For the user.
} Graph;

// The heap must be verified, and have nothing young. Answers why it cannot, or NULL. Either way
// graph_destroy is due.
const char *graph_create(Graph *graph, const Heap *heap, const WordVector *roots);
void graph_destroy(Graph *graph);

static inline uint32_t *graph_entry_of(const Graph *graph, Oop object) {
  return &graph->numbers[(object - graph->heap->nil_object) / OBJECT_MINIMUM_BYTES];
}
static inline uint32_t graph_number_of(const Graph *graph, Oop object) {
  return *graph_entry_of(graph, object) & ~GRAPH_IS_ROOT;
}
static inline Oop graph_object(const Graph *graph, uint32_t number) {
  return graph->heap->nil_object + (Oop)graph->places[number] * OBJECT_SLOT_BYTES;
}

// nil, false and true are in no graph.
static inline bool graph_is_reference(const Graph *graph, Oop value) {
  return oop_is_pointer(value) && value > graph->heap->true_object;
}

// The slots that keep their values alive. An ephemeron counts as holding all but its key.
typedef struct Slots {
  size_t first, end;
} Slots;

static inline Slots graph_strong_slots(const Graph *graph, Oop object) {
  const uint32_t format = object_format(object);
  return (Slots){format == FORMAT_EPHEMERON ? EPHEMERON_KEY + 1 : 0,
                 format == FORMAT_WEAK ? heap_strong_slot_count(graph->heap, object)
                                       : object_pointer_slot_count(object)};
}

#endif  // VM_INSIGHT_HEAP_GRAPH_H_
