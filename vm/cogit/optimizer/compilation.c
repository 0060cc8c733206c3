#include "vm/cogit/optimizer/compilation.h"

#include <inttypes.h>
#include <stdlib.h>

#include "platform/clock.h"
#include "vm/cogit/optimizer/build/builder.h"
#include "vm/cogit/optimizer/codegen/codegen.h"
#include "vm/cogit/optimizer/codegen/layout.h"
#include "vm/cogit/optimizer/deopt/profile.h"
#include "vm/cogit/optimizer/passes/passes.h"
#include "vm/cogit/pacing.h"
#include "vm/cogit/perf_map.h"

typedef struct Compilation {
  Vm *vm;
  Graph graph;
  Assumptions assumptions;
  uint64_t nanoseconds;  // So far.
} Compilation;

static uint64_t cpu_nanoseconds(void) { return (uint64_t)platform_thread_cpu_nanoseconds(); }

static FILE *trace_of(const Vm *vm, uint32_t topics) {
  return (vm->options.trace & topics) != 0 ? stderr : NULL;
}

static void trace_step(const Compilation *c, const char *step) {
  FILE *trace = trace_of(c->vm, TRACE_OPTIMIZER | TRACE_PASSES);
  if (trace == NULL) return;
  char name[160];
  routine_print_name(c->vm, c->graph.routine, name, sizeof name);
  fprintf(trace, "%s %s%s\n", step, name, c->graph.loop_entry != NULL ? " from a loop" : "");
}

// With --disassemble, only that method's graphs are shown.
static PassOptions pass_options(const Compilation *c) {
  const VmOptions *options = &c->vm->options;
  const bool is_shown =
      options->disassemble == NULL || cogit_is_listed(c->vm->cogit, c->graph.routine);
  return (PassOptions){options->skipped_passes, c->vm->cogit->lir->checking,
                       is_shown ? trace_of(c->vm, TRACE_PASSES) : NULL};
}

// Each half answers NULL, or why it could not.
static const char *make_graph(Compilation *c, const Frame *frame) {
  Graph *graph = &c->graph;
  if (sigsetjmp(graph->arena->on_refusal, 0) != 0) return graph->arena->refusal;
  Broker broker = broker_for(c->vm, graph, frame);
  graph_build(&broker, trace_of(c->vm, TRACE_OPTIMIZER));
  c->assumptions = broker.assumptions;
  OptimizerNotes *notes = graph->routine->optimizer;
  if (graph->loop_entry == NULL) notes->compiled_size = graph->instruction_count;
  notes->wants_receiver_class |= graph->wants_receiver_class;
  passes_run(graph, pass_options(c));
  graph_lay_out(graph);
  return NULL;
}

static void set_assumptions(Code *code, const Assumptions *assumptions) {
  code->routines = assumptions->routines.items;
  code->routine_count = assumptions->routines.count;
  code->lookups = assumptions->lookups.items;
  code->lookup_count = assumptions->lookups.count;
  code->watched_slots = assumptions->watched_slots.items;
  code->watched_slot_count = assumptions->watched_slots.count;
  code->class_indices = assumptions->class_indices.items;
  code->class_count = assumptions->class_indices.count;
}

// In order of falling alignment.
static bool copy_assumptions(Code *code, Assumptions a) {
  char *next = malloc(VECTOR_BYTES(a.routines) + VECTOR_BYTES(a.lookups) +
                      VECTOR_BYTES(a.watched_slots) + VECTOR_BYTES(a.class_indices));
  if (next == NULL) return false;
  a.routines.items = VECTOR_COPY(&next, a.routines);
  a.lookups.items = VECTOR_COPY(&next, a.lookups);
  a.watched_slots.items = VECTOR_COPY(&next, a.watched_slots);
  a.class_indices.items = VECTOR_COPY(&next, a.class_indices);
  set_assumptions(code, &a);
  return true;
}

static const char *make_code(Compilation *c, Code *code) {
  Graph *graph = &c->graph;
  if (sigsetjmp(graph->arena->on_refusal, 0) != 0) return graph->arena->refusal;
  code->header.routine = graph->routine;
  code->loop_entry = graph->loop_entry;
  code->probe_count = graph->probes.count;
  if (!copy_assumptions(code, c->assumptions)) return "out of memory";
  return graph_emit(c->vm, graph, code) ? NULL : "the code zone is full";
}

// Since `start`, which is an answer of cpu_nanoseconds.
static void count_stall(Compilation *c, uint64_t start) {
  OptimizerStatistics *statistics = &optimizer_of(c->vm)->statistics;
  const uint64_t nanoseconds = cpu_nanoseconds() - start;
  c->nanoseconds += nanoseconds;
  statistics->nanoseconds += nanoseconds;
  if (nanoseconds > statistics->longest_nanoseconds) statistics->longest_nanoseconds = nanoseconds;
  pacing_note_compilation(c->vm->cogit, TIER_OPTIMIZING, nanoseconds);
}

static void give_up(const Compilation *c, const char *refusal) {
  FILE *trace = trace_of(c->vm, TRACE_OPTIMIZER);
  if (trace != NULL) fprintf(trace, "  gave up: %s\n", refusal);
  c->graph.routine->optimizer->refusals += !c->vm->cogit->zone_is_full;
  optimizer_of(c->vm)->statistics.refusals++;
}

static void put_to_use(const Compilation *c, Code *code) {
  Vm *vm = c->vm;
  const Graph *graph = &c->graph;
  const size_t bytes = code_zone_code_size(vm->cogit->zone, code->start);
  profile_start(vm, code, graph->nodes_made);
  code_register(vm, code);
  FILE *trace = trace_of(vm, TRACE_OPTIMIZER);
  if (trace != NULL)
    fprintf(trace, "  %zu bytes in %" PRIu64 " us\n", bytes, c->nanoseconds / 1000);
  OptimizerStatistics *statistics = &optimizer_of(vm)->statistics;
  statistics->compilations++;
  statistics->loop_entries += graph->loop_entry != NULL;
  statistics->with_inlining += graph->inlined_count > 0;
  statistics->inlined += graph->inlined_count;
  statistics->code_bytes += bytes;
}

// `refusal` is the first half's answer.
static void finish(Compilation *c, const char *refusal, uint64_t start) {
  Vm *vm = c->vm;
  const size_t size = sizeof(Code) + c->graph.probes.count * sizeof(int32_t);
  Code *code = refusal == NULL ? cogit_allocate_data(vm->cogit, size) : NULL;
  if (refusal == NULL) refusal = code != NULL ? make_code(c, code) : "the code zone is full";
  count_stall(c, start);
  if (refusal == NULL) {
    perf_map_name_optimized(vm->cogit, &code->header, code->start);
    put_to_use(c, code);
  } else {
    if (code != NULL) code_free(vm, code);
    give_up(c, refusal);
  }
  notes_renew_budget(vm, c->graph.routine);
  arena_reset(c->graph.arena);
}

// A draft is one block of memory: a Code whose tables lie in the arena, then the Compilation.
static Compilation *compilation_of(Code *draft) { return (Compilation *)(draft + 1); }

static bool keep_as_draft(Compilation *c, uint64_t start) {
  Code *draft = calloc(1, sizeof(Code) + sizeof(Compilation));
  if (draft == NULL) return false;
  count_stall(c, start);
  *compilation_of(draft) = *c;
  draft->header.routine = c->graph.routine;
  draft->pool = c->graph.pool.items;
  draft->pool_count = c->graph.pool.count;
  set_assumptions(draft, &c->assumptions);
  code_register_draft(c->vm, draft);
  pacing_ask_again(c->vm->cogit, c->graph.routine, TIER_OPTIMIZING);
  optimizer_of(c->vm)->statistics.drafts++;
  trace_step(c, "drafted");
  return true;
}

void compilation_start(Vm *vm, Routine *routine, Frame *frame, const Instruction *loop_entry) {
  const uint64_t start = cpu_nanoseconds();
  Compilation c = {
      .vm = vm,
      .graph = {.arena = &optimizer_of(vm)->arena, .routine = routine, .loop_entry = loop_entry}};
  trace_step(&c, "optimizing");
  const char *refusal = make_graph(&c, frame);
  const bool stops = refusal == NULL && pacing_wants_break(vm->cogit, c.graph.nodes_made);
  if (!stops || !keep_as_draft(&c, start)) finish(&c, refusal, start);
}

void compilation_finish_draft(Vm *vm) {
  const uint64_t start = cpu_nanoseconds();
  Code *draft = code_withdraw_draft(vm);
  trace_step(compilation_of(draft), "finishing");
  finish(compilation_of(draft), NULL, start);
  free(draft);
}
