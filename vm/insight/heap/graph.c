// Lengauer and Tarjan's algorithm ("A fast algorithm for finding dominators in a flowgraph", 1979),
// with path halving. The usual shortcut, climbing the tree from each object, takes quadratic time
// on something as common as a linked list whose elements are also in a table.
//
// It needs each object's referrers. Most objects have only the one by which the search found them,
// so only the other references are stored, and only those that can matter.
#include "vm/insight/heap/graph.h"

#include "platform/virtual_memory.h"

// In an object's list: a referrer; or, with this bit, an object whose semidominator it is.
#define CELL_IS_DEPENDENT (UINT32_C(1) << 31)

enum { LARGE_TABLE_BYTES = 32 << 20 };

typedef struct Cell {
  uint32_t number, next;
} Cell;

typedef struct Search {
  Graph *graph;
  uint32_t *ancestors;  // At first, the parent in the search.
  uint32_t *semidominators;
  uint32_t *labels;  // At first, the next slot to search.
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
static void add_cell(Search *search, uint32_t list, uint32_t cell, uint32_t number) {
  search->cells[cell] = (Cell){number, search->lists[list]};
  search->lists[list] = cell;
}

static uint32_t enter(Search *search, Oop object, uint32_t parent) {
  Graph *graph = search->graph;
  const uint32_t number = graph->end++;
  *graph_entry_of(graph, object) |= number;
  graph->places[number] = (uint32_t)((object - graph->heap->nil_object) / OBJECT_SLOT_BYTES);
  search->ancestors[number] = search->semidominators[number] = parent;
  search->labels[number] = 0;
  return number;
}

static void note_reference(Search *search, uint32_t root, uint32_t from, uint32_t to) {
  uint32_t *semidominator = &search->semidominators[to];
  if (to < root) {
    *semidominator = GRAPH_TOP;  // Two roots lead to it.
  } else if (from < to) {
    if (from < *semidominator) *semidominator = from;
  } else if (from != to) {
    add_cell(search, to, (uint32_t)++search->cell_count, from);
  }
}

// Depth first. A reference to a root changes no dominator, and is passed over.
static void search_from(Search *search, Oop root_object) {
  enum { LOOK_AHEAD = 8 };
  Graph *graph = search->graph;
  const uint32_t root = enter(search, root_object, GRAPH_TOP);
  for (uint32_t number = root; number != GRAPH_TOP;) {
    const Oop object = graph_object(graph, number);
    const Slots slots = graph_strong_slots(graph, object);
    size_t slot = search->labels[number] > slots.first ? search->labels[number] : slots.first;
    for (; slot < slots.end; slot++) {
      const Oop later = slot + LOOK_AHEAD < slots.end ? object_slot(object, slot + LOOK_AHEAD) : 0;
      if (graph_is_reference(graph, later)) {
        __builtin_prefetch(graph_entry_of(graph, later));
        __builtin_prefetch(words_at(later));
      }
      const Oop value = object_slot(object, slot);
      if (!graph_is_reference(graph, value)) continue;
      const uint32_t entry = *graph_entry_of(graph, value);
      if (entry == 0) break;
      if ((entry & GRAPH_IS_ROOT) == 0) note_reference(search, root, number, entry);
    }
    if (slot < slots.end) {
      search->labels[number] = (uint32_t)slot + 1;
      number = enter(search, object_slot(object, slot), number);
    } else {
      search->labels[number] = number;
      number = search->ancestors[number];
    }
  }
}

// Of `number` and its ancestors that come after `limit`: the one with the least semidominator.
static uint32_t least_above(Search *search, uint32_t number, uint32_t limit) {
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

static void find_dominators(Search *search) {
  uint32_t *semidominators = search->semidominators, *dominators = search->graph->dominators;
  for (uint32_t number = search->graph->end - 1; number != GRAPH_TOP; number--) {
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
  for (uint32_t number = 1; number < search->graph->end; number++) {
    if (dominators[number] != semidominators[number])
      dominators[number] = dominators[dominators[number]];
  }
}

const char *graph_create(Graph *graph, const Heap *heap, const WordVector *roots) {
  const size_t words = heap_old_extent(heap) / OBJECT_SLOT_BYTES;
  *graph = (Graph){.heap = heap, .end = 1, .capacity = words / 2 + 1};
  if (words >= UINT32_MAX) return "it has over 32 GB, more than can be analysed";
  bool has_memory = true;
  uint32_t **tables[] = {&graph->numbers,  &graph->places,   &graph->dominators,
                         &graph->spare[0], &graph->spare[1], &graph->spare[2]};
  for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
    has_memory &= (*tables[i] = new_table(graph->capacity * sizeof(uint32_t))) != NULL;
  Search search = {graph,
                   graph->spare[0],
                   graph->spare[1],
                   graph->spare[2],
                   graph->dominators,
                   new_table(words * sizeof(Cell)),
                   0};
  if (has_memory && search.cells != NULL) {
    for (size_t i = 0; i < roots->count; i++)
      *graph_entry_of(graph, roots->words[i]) = GRAPH_IS_ROOT;
    for (size_t i = 0; i < roots->count; i++) {
      if (graph_number_of(graph, roots->words[i]) == 0) search_from(&search, roots->words[i]);
    }
    find_dominators(&search);
  }
  free_table(search.cells, words * sizeof(Cell));
  return has_memory && search.cells != NULL ? NULL : "there is not enough memory to analyse it";
}

void graph_destroy(Graph *graph) {
  uint32_t *tables[] = {graph->numbers,  graph->places,   graph->dominators,
                        graph->spare[0], graph->spare[1], graph->spare[2]};
  for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
    free_table(tables[i], graph->capacity * sizeof(uint32_t));
}
