#include "vm/cogit/optimizer/compilation.h"

#include <inttypes.h>
#include <stdlib.h>

#include "platform/clock.h"
#include "vm/cogit/optimizer/graph.h"
#include "vm/cogit/pacing.h"

typedef struct Draft {
  Code code;  // First, so that Optimizer.draft leads here. Its tables are the graph's.
  Graph graph;
  uint64_t nanoseconds;
} Draft;

static uint64_t cpu_nanoseconds(void) { return (uint64_t)platform_thread_cpu_nanoseconds(); }

static FILE *trace_of(const Vm *vm) {
  return (vm->options.trace & TRACE_OPTIMIZER) != 0 ? stderr : NULL;
}

static void trace_step(const Graph *graph, const char *step) {
  FILE *trace = trace_of(graph->vm);
  if (trace == NULL) return;
  char name[160];
  routine_print_name(graph->vm, graph->routine, name, sizeof name);
  fprintf(trace, "%s %s%s\n", step, name, graph->loop_entry != NULL ? " from a loop" : "");
}

// Each half answers NULL, or why it could not.
static const char *make_graph(Graph *graph, Frame *frame) {
  if (sigsetjmp(graph->arena->on_refusal, 0) != 0) return graph->arena->refusal;
  graph_build(graph, frame, trace_of(graph->vm));
  graph_simplify(graph);
  graph_lay_out(graph);
  return NULL;
}

static const char *make_code(Graph *graph, Code *code) {
  if (sigsetjmp(graph->arena->on_refusal, 0) != 0) return graph->arena->refusal;
  code->header.routine = graph->routine;
  code->loop_entry = graph->loop_entry;
  graph_compute_liveness(graph);
  return graph_emit(graph, code) ? NULL : "the code zone is full";
}

// Since `start`, which is an answer of cpu_nanoseconds.
static uint64_t count_stall(Vm *vm, uint64_t start) {
  OptimizerStatistics *statistics = &optimizer_of(vm)->statistics;
  const uint64_t nanoseconds = cpu_nanoseconds() - start;
  statistics->nanoseconds += nanoseconds;
  if (nanoseconds > statistics->longest_nanoseconds) statistics->longest_nanoseconds = nanoseconds;
  pacing_note_compilation(vm->cogit, TIER_OPTIMIZING, nanoseconds);
  return nanoseconds;
}

static void give_up(const Graph *graph, const char *refusal) {
  Vm *vm = graph->vm;
  if (trace_of(vm) != NULL) fprintf(trace_of(vm), "  gave up: %s\n", refusal);
  graph->routine->optimizer->refusals += !vm->cogit->zone_is_full;
  optimizer_of(vm)->statistics.refusals++;
}

static void put_to_use(const Graph *graph, Code *code, uint64_t nanoseconds) {
  Vm *vm = graph->vm;
  const size_t bytes = code_zone_code_size(vm->cogit->zone, code->start);
  code_register(vm, code);
  if (trace_of(vm) != NULL)
    fprintf(trace_of(vm), "  %zu bytes in %" PRIu64 " us\n", bytes, nanoseconds / 1000);
  OptimizerStatistics *statistics = &optimizer_of(vm)->statistics;
  statistics->compilations++;
  statistics->loop_entries += graph->loop_entry != NULL;
  statistics->with_inlining += graph->inlined_count > 0;
  statistics->inlined += graph->inlined_count;
  statistics->code_bytes += bytes;
}

// `refusal` is the first half's answer.
static void finish(Graph *graph, const char *refusal, uint64_t start,
                   uint64_t earlier_nanoseconds) {
  Vm *vm = graph->vm;
  Code *code = refusal == NULL ? cogit_allocate_data(vm->cogit, sizeof(Code)) : NULL;
  if (refusal == NULL) refusal = code != NULL ? make_code(graph, code) : "the code zone is full";
  const uint64_t nanoseconds = earlier_nanoseconds + count_stall(vm, start);
  if (refusal == NULL) {
    put_to_use(graph, code, nanoseconds);
  } else {
    if (code != NULL) code_free(vm, code);
    give_up(graph, refusal);
  }
  notes_renew_budget(vm, graph->routine);
  arena_reset(graph->arena);
}

static bool keep_as_draft(const Graph *graph, uint64_t start) {
  Draft *draft = malloc(sizeof *draft);
  if (draft == NULL) return false;
  *draft = (Draft){.code = {.header.routine = graph->routine,
                            .pool = graph->pool.items,
                            .pool_count = graph->pool.count,
                            .routines = graph->routines.items,
                            .routine_count = graph->routines.count,
                            .lookups = graph->lookups.items,
                            .lookup_count = graph->lookups.count,
                            .watched_slots = graph->watched_slots.items,
                            .watched_slot_count = graph->watched_slots.count,
                            .class_indices = graph->class_indices.items,
                            .class_count = graph->class_indices.count},
                   .graph = *graph,
                   .nanoseconds = count_stall(graph->vm, start)};
  code_register_draft(graph->vm, &draft->code);
  pacing_ask_again(graph->vm->cogit, graph->routine, TIER_OPTIMIZING);
  optimizer_of(graph->vm)->statistics.drafts++;
  trace_step(graph, "drafted");
  return true;
}

void compilation_start(Vm *vm, Routine *routine, Frame *frame, const Instruction *loop_entry) {
  const uint64_t start = cpu_nanoseconds();
  Graph graph = {
      .vm = vm, .arena = &optimizer_of(vm)->arena, .routine = routine, .loop_entry = loop_entry};
  trace_step(&graph, "optimizing");
  const char *refusal = make_graph(&graph, frame);
  const bool stops = refusal == NULL && pacing_wants_break(vm->cogit, graph.nodes_made);
  if (!stops || !keep_as_draft(&graph, start)) finish(&graph, refusal, start, 0);
}

void compilation_finish_draft(Vm *vm) {
  const uint64_t start = cpu_nanoseconds();
  Draft *draft = (Draft *)code_withdraw_draft(vm);
  trace_step(&draft->graph, "finishing");
  finish(&draft->graph, NULL, start, draft->nanoseconds);
  free(draft);
}
