// The objects of a loaded image as a graph of strong references, with their dominators.
//
// An object *dominates* another if every path from the roots to that one passes through it. It then
// *retains* the other: without it, both would be garbage. A 2 GB image may have 128 million
// objects, so there are only 25 bytes of tables for each, and references are read from the heap
// itself.
#ifndef VM_INSIGHT_HEAP_GRAPH_H_
#define VM_INSIGHT_HEAP_GRAPH_H_

#include "platform/helper.h"
#include "vm/memory/heap/heap.h"
#include "vm/memory/object/vector.h"

// Objects are numbered from 1, each after its dominator. Number 0 stands above the roots.
enum { GRAPH_TOP = 0, GRAPH_SPARE_TABLES = 3 };
#define GRAPH_IS_ROOT (UINT32_C(1) << 31)

#define GRAPH_NO_MEMORY "there is not enough memory to analyse it"

// Hot loops work on a copy of it, whose fields the compiler can keep in registers.
typedef struct Graph {
  const Heap *heap;
  Oop nil;
  uint32_t end;       // Of the numbers.
  size_t capacity;    // Of each table.
  uint32_t *numbers;  // By address; with GRAPH_IS_ROOT.
  // By number:
  uint32_t *places;
  uint32_t *dominators;
  uint32_t *spare[GRAPH_SPARE_TABLES];  // For the user.
  // Most objects are *plain*: they and all that they lead to, roots apart, have one referrer each,
  // which is thus their dominator. This is 0 for those.
  uint8_t *is_tangled;

  PlatformHelper *helper;  // Or NULL.
} Graph;

// The heap must have nothing young. Answers why it cannot, or NULL; either way graph_destroy is
// due. The system takes as long to supply the tables' pages as the search takes, so from now on
// another thread asks for them.
const char *graph_create(Graph *graph, const Heap *heap);
// The heap must have been verified. False if memory is short.
bool graph_search(Graph *graph, const WordVector *roots);
void graph_destroy(Graph *graph);

static inline uint32_t *graph_entry_of(const Graph *graph, Oop object) {
  return &graph->numbers[(object - graph->nil) / OBJECT_MINIMUM_BYTES];
}
static inline uint32_t graph_number_of(const Graph *graph, Oop object) {
  return *graph_entry_of(graph, object) & ~GRAPH_IS_ROOT;
}
static inline Oop graph_object(const Graph *graph, uint32_t number) {
  return graph->nil + (Oop)graph->places[number] * OBJECT_SLOT_BYTES;
}

// nil, false and true are in no graph.
static inline bool graph_is_reference(const Graph *graph, Oop value) {
  return oop_is_pointer(value) && value > graph->nil + 2 * OBJECT_MINIMUM_BYTES;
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
