// Lengauer and Tarjan's algorithm ("A fast algorithm for finding dominators in a flowgraph", 1979),
// with path halving. The usual shortcut, climbing the tree from each object, takes quadratic time
// on something as common as a linked list whose elements are also in a table.
//
// It needs each object's referrers. Most objects have only the one by which the search found them,
// so only the other references are stored, and only those that can matter.
#include "vm/insight/heap/graph.h"

#include "platform/system.h"
#include "platform/virtual_memory.h"

// In an object's list: a referrer; or, with this bit, an object whose semidominator it is.
#define CELL_IS_DEPENDENT (UINT32_C(1) << 31)

// All into one function, so that no store seems able to change the Search.
#define INLINE static inline __attribute__((always_inline))

enum { LARGE_TABLE_BYTES = 32 << 20, LOOK_AHEAD = 8, NUMBERS_AHEAD = 128 };

typedef struct Cell {
  uint32_t number, next;
} Cell;

typedef struct Search {
  Graph graph;
  uint32_t *ancestors;  // At first, the parent in the search.
  uint32_t *semidominators;
  uint32_t *labels;  // At first, the next slot to search, or 0 if there is none.
  uint32_t *lists;   // Each is used up before the object's dominator takes its place.
  Cell *cells;
  size_t cell_count;
} Search;

// Pages cost nothing until they are touched.
static void *new_table(size_t bytes) {
  bytes = platform_round_up_to_pages(bytes);
  void *table = platform_memory_reserve(NULL, bytes);
  if (table != NULL && platform_memory_commit(table, bytes)) {
    if (bytes >= LARGE_TABLE_BYTES) platform_memory_prefer_large_pages(table, bytes);
    return table;
  }
  if (table != NULL) platform_memory_release(table, bytes);
  return NULL;
}

static void free_table(void *table, size_t bytes) {
  if (table != NULL) platform_memory_release(table, platform_round_up_to_pages(bytes));
}

// There is room: each cell stands for a slot, or takes the place of one that did.
INLINE void add_cell(Search *search, uint32_t list, uint32_t cell, uint32_t number) {
  search->cells[cell] = (Cell){number, search->lists[list]};
  search->lists[list] = cell;
}

INLINE uint32_t enter(Search *search, Oop object, uint32_t parent) {
  Graph *graph = &search->graph;
  const uint32_t number = graph->end++;
  *graph_entry_of(graph, object) |= number;
  graph->places[number] = (uint32_t)((object - graph->nil) / OBJECT_SLOT_BYTES);
  search->ancestors[number] = search->semidominators[number] = parent;
  return number;
}

INLINE void note_reference(Search *search, uint32_t root, uint32_t from, uint32_t to) {
  uint32_t *semidominator = &search->semidominators[to];
  search->graph.is_tangled[from] = search->graph.is_tangled[to] = true;
  if (to < root) {
    *semidominator = GRAPH_TOP;  // Two roots lead to it.
  } else if (from < to) {
    if (from < *semidominator) *semidominator = from;
  } else if (from != to) {
    add_cell(search, to, (uint32_t)++search->cell_count, from);
  }
}

INLINE void prefetch_referent(const Graph *graph, Oop object, size_t slot) {
  const Oop value = object_slot(object, slot);
  if (!graph_is_reference(graph, value)) return;
  __builtin_prefetch(graph_entry_of(graph, value));
  __builtin_prefetch(words_at(value));
}

// Depth first. A reference to a root changes no dominator, and is passed over.
INLINE void search_from(Search *search, Oop object) {
  Graph *graph = &search->graph;
  const uint32_t root = enter(search, object, GRAPH_TOP);
  uint32_t number = root;
  for (Slots slots = graph_strong_slots(graph, object);;) {
    while (slots.first >= slots.end) {
      search->labels[number] = number;
      if (number == root) return;
      number = search->ancestors[number];
      if (search->labels[number] == 0) continue;
      object = graph_object(graph, number);
      slots = (Slots){search->labels[number], graph_strong_slots(graph, object).end};
    }
    const size_t slot = slots.first++;
    if (slot + LOOK_AHEAD < slots.end) prefetch_referent(graph, object, slot + LOOK_AHEAD);
    const Oop value = object_slot(object, slot);
    if (!graph_is_reference(graph, value)) continue;
    const uint32_t entry = *graph_entry_of(graph, value);
    if (entry == 0) {
      search->labels[number] = slots.first < slots.end ? (uint32_t)slots.first : 0;
      object = value;
      number = enter(search, object, number);
      slots = graph_strong_slots(graph, object);
      for (size_t i = 0; i < slots.end && i < LOOK_AHEAD; i++) prefetch_referent(graph, object, i);
    } else if ((entry & GRAPH_IS_ROOT) == 0) {
      note_reference(search, root, number, entry);
    }
  }
}

// Of `number` and its ancestors that come after `limit`: the one with the least semidominator.
INLINE uint32_t least_above(Search *search, uint32_t number, uint32_t limit) {
  uint32_t *labels = search->labels, *ancestors = search->ancestors;
  const uint32_t *semidominators = search->semidominators;
  uint32_t least = labels[number];
  for (; number > limit; number = ancestors[number]) {
    const uint32_t ancestor = ancestors[number];
    if (ancestor > limit) {
      if (semidominators[labels[ancestor]] < semidominators[labels[number]])
        labels[number] = labels[ancestor];
      ancestors[number] = ancestors[ancestor];
    }
    if (semidominators[labels[number]] < semidominators[least]) least = labels[number];
  }
  return least;
}

// Referrers may be anywhere, and waiting for memory is most of the time.
INLINE void prefetch_referrers(const Search *search, uint32_t number) {
  if (number <= 2 * NUMBERS_AHEAD) return;
  __builtin_prefetch(&search->cells[search->lists[number - 2 * NUMBERS_AHEAD]]);
  const uint32_t cell = search->lists[number - NUMBERS_AHEAD];
  if (cell == 0) return;
  const uint32_t other = search->cells[cell].number & ~CELL_IS_DEPENDENT;
  __builtin_prefetch(&search->labels[other]);
  __builtin_prefetch(&search->ancestors[other]);
  __builtin_prefetch(&search->semidominators[other]);
}

INLINE void find_dominators(Search *search) {
  uint32_t *semidominators = search->semidominators, *dominators = search->graph.dominators;
  for (uint32_t number = search->graph.end - 1; number != GRAPH_TOP; number--) {
    if (search->graph.is_tangled[number])
      search->graph.is_tangled[search->ancestors[number]] = true;
    prefetch_referrers(search, number);
    const uint32_t first_cell = search->lists[number];
    for (uint32_t cell = first_cell; cell != 0; cell = search->cells[cell].next) {
      const uint32_t other = search->cells[cell].number & ~CELL_IS_DEPENDENT;
      const uint32_t least = least_above(search, other, number);
      if ((search->cells[cell].number & CELL_IS_DEPENDENT) != 0) {
        dominators[other] = semidominators[least] < number ? least : number;
      } else if (semidominators[least] < semidominators[number]) {
        semidominators[number] = semidominators[least];
      }
    }
    const uint32_t semidominator = dominators[number] = semidominators[number];
    if (semidominator != GRAPH_TOP && semidominator != search->ancestors[number])
      add_cell(search, semidominator, first_cell != 0 ? first_cell : (uint32_t)++search->cell_count,
               number | CELL_IS_DEPENDENT);
  }
  for (uint32_t number = 1; number < search->graph.end; number++) {
    if (dominators[number] != semidominators[number])
      dominators[number] = dominators[dominators[number]];
  }
}

enum { TABLES_BY_NUMBER = 2 + GRAPH_SPARE_TABLES };

static uint32_t **table_by_number(Graph *graph, int index) {
  return index < GRAPH_SPARE_TABLES    ? &graph->spare[index]
         : index == GRAPH_SPARE_TABLES ? &graph->places
                                       : &graph->dominators;
}

// It counts the objects as it goes, so as to ask for no more than will be used.
static void supply_pages(void *argument) {
  enum { STEP = 512 * 1024 };
  Graph *graph = argument;
  platform_memory_prefault(graph->numbers, graph->capacity * sizeof(uint32_t));
  size_t count = 0;
  for (Oop object = graph->nil; object != 0; object = heap_next_object(graph->heap, object)) {
    if (++count % STEP != 0) continue;
    for (int i = 0; i < TABLES_BY_NUMBER; i++)
      platform_memory_prefault(*table_by_number(graph, i) + count - STEP, STEP * sizeof(uint32_t));
  }
}

const char *graph_create(Graph *graph, const Heap *heap) {
  const size_t words = heap_old_extent(heap) / OBJECT_SLOT_BYTES;
  *graph = (Graph){.heap = heap, .nil = heap->nil_object, .end = 1, .capacity = words / 2 + 1};
  if (words >= UINT32_MAX) return "it has over 32 GB, more than can be analysed";
  const size_t bytes = graph->capacity * sizeof(uint32_t);
  graph->numbers = new_table(bytes);
  graph->is_tangled = new_table(graph->capacity);
  bool has_memory = graph->numbers != NULL && graph->is_tangled != NULL;
  for (int i = 0; i < TABLES_BY_NUMBER; i++)
    has_memory &= (*table_by_number(graph, i) = new_table(bytes)) != NULL;
  if (!has_memory) return GRAPH_NO_MEMORY;
  if (bytes >= LARGE_TABLE_BYTES && platform_has_second_core())
    graph->helper = platform_helper_start(0, supply_pages, graph);
  return NULL;
}

bool graph_search(Graph *graph, const WordVector *roots) {
  const size_t cell_bytes = 2 * graph->capacity * sizeof(Cell);
  Search search = {*graph,
                   graph->spare[0],
                   graph->spare[1],
                   graph->spare[2],
                   graph->dominators,
                   new_table(cell_bytes),
                   0};
  if (search.cells == NULL) return false;
  for (size_t i = 0; i < roots->count; i++) *graph_entry_of(graph, roots->words[i]) = GRAPH_IS_ROOT;
  for (size_t i = 0; i < roots->count; i++) {
    if (graph_number_of(graph, roots->words[i]) == 0) search_from(&search, roots->words[i]);
  }
  find_dominators(&search);
  graph->end = search.graph.end;
  free_table(search.cells, cell_bytes);
  return true;
}

void graph_destroy(Graph *graph) {
  if (graph->helper != NULL) platform_helper_join(graph->helper);
  free_table(graph->numbers, graph->capacity * sizeof(uint32_t));
  free_table(graph->is_tangled, graph->capacity);
  for (int i = 0; i < TABLES_BY_NUMBER; i++)
    free_table(*table_by_number(graph, i), graph->capacity * sizeof(uint32_t));
}
