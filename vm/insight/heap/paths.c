#include "vm/insight/heap/paths.h"

#include "vm/runtime/sends/names.h"

// A longer path is shown by so many steps at each end.
enum { STEPS_SHOWN = 8 };

void paths_begin(Paths *paths) {
  memset(paths->referrers, 0, paths->graph->end * sizeof(uint32_t));
  paths->reached = 0;
}

static inline void reach(Paths *paths, uint32_t number, uint32_t referrer) {
  if (paths->referrers[number] != 0) return;
  paths->referrers[number] = referrer;
  paths->queue[paths->reached++] = number;
}

void paths_add_root(Paths *paths, uint32_t number) { reach(paths, number, number); }

static bool is_searched(const Graph *graph, uint32_t number) {
  return graph->is_tangled[number] || graph->dominators[number] == GRAPH_TOP;
}

void paths_search(Paths *paths, uint32_t goal) {
  enum { LOOK_AHEAD = 8 };
  const Graph graph = *paths->graph;
  Paths own = *paths;
  while (!is_searched(&graph, goal)) goal = graph.dominators[goal];
  for (uint32_t next = 0; next < own.reached && own.referrers[goal] == 0; next++) {
    if (next + 2 * LOOK_AHEAD < own.reached) {
      __builtin_prefetch(&graph.places[own.queue[next + 2 * LOOK_AHEAD]]);
      __builtin_prefetch(words_at(graph_object(&graph, own.queue[next + LOOK_AHEAD])));
    }
    const Oop object = graph_object(&graph, own.queue[next]);
    const Slots slots = graph_strong_slots(&graph, object);
    for (size_t slot = slots.first; slot < slots.end; slot++) {
      if (!graph_is_reference(&graph, object_slot(object, slot))) continue;
      const uint32_t entry = *graph_entry_of(&graph, object_slot(object, slot));
      if ((entry & GRAPH_IS_ROOT) == 0 && graph.is_tangled[entry])
        reach(&own, entry, own.queue[next]);
    }
  }
  paths->reached = own.reached;
}

static uint32_t referrer_of(const Paths *paths, uint32_t number) {
  return is_searched(paths->graph, number) ? paths->referrers[number]
                                           : paths->graph->dominators[number];
}

uint32_t paths_root_of(const Paths *paths, uint32_t number) {
  while (referrer_of(paths, number) != number) number = referrer_of(paths, number);
  return number;
}

static void print_step(const Paths *paths, Vm *vm, uint32_t number, FILE *out) {
  const Oop object = graph_object(paths->graph, number);
  const Oop referrer = graph_object(paths->graph, referrer_of(paths, number));
  size_t slot = graph_strong_slots(paths->graph, referrer).first;
  while (object_slot(referrer, slot) != object) slot++;
  char text[3 * NAME_SIZE];
  if (names_of_variable(vm, referrer, slot, text, sizeof text)) {
    fprintf(out, " -> %s: ", text);
  } else {
    const size_t named = oop_is_compiled_code(referrer)
                             ? METHOD_FIRST_LITERAL_SLOT
                             : heap_strong_slot_count(&vm->heap, referrer);
    fprintf(out, " -> [%zu] ", slot + 1 - (slot < named ? 0 : named));
  }
  names_describe(vm, object, text, sizeof text);
  fputs(text, out);
  if (!oop_is_compiled_code(object) &&
      !(oop_is_context(object) && object_slot_count(object) > CONTEXT_METHOD))
    return;
  names_of_method(vm, oop_is_context(object) ? object_slot(object, CONTEXT_METHOD) : object, false,
                  text, sizeof text);
  fprintf(out, " (%s)", text);
}

char *paths_describe(const Paths *paths, Vm *vm, const char *start, uint32_t number) {
  uint32_t last[STEPS_SHOWN], first[STEPS_SHOWN];  // The second is a ring.
  size_t steps = 0;
  for (; referrer_of(paths, number) != number; number = referrer_of(paths, number), steps++)
    (steps < STEPS_SHOWN ? last : first)[steps % STEPS_SHOWN] = number;
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (out == NULL) return NULL;
  fputs(start, out);
  for (size_t step = steps; step-- > 0;) {
    if (step >= STEPS_SHOWN && step + STEPS_SHOWN < steps) {
      fprintf(out, " -> (%zu more steps)", step + 1 - STEPS_SHOWN);
      step = STEPS_SHOWN - 1;
    }
    print_step(paths, vm, (step < STEPS_SHOWN ? last : first)[step % STEPS_SHOWN], out);
  }
  fclose(out);
  return text;
}
