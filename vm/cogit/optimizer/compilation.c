#include "vm/cogit/optimizer/compilation.h"

#include <inttypes.h>
#include <stdlib.h>

#include "platform/clock.h"
#include "vm/cogit/optimizer/build/builder.h"
#include "vm/cogit/optimizer/codegen/codegen.h"
#include "vm/cogit/optimizer/passes/passes.h"
#include "vm/cogit/perf_map.h"

static FILE *trace_of(const Compilation *c, uint32_t topics) {
  return (c->vm->options.trace & topics) != 0 ? stderr : NULL;
}

Compilation *compilation_create(Vm *vm) {
  Compilation *c = calloc(1, sizeof *c);
  if (c == NULL) return NULL;
  c->vm = vm;
  c->lir = code_zone_new_lir(vm->cogit->zone);
  if (c->lir == NULL) {
    free(c);
    return NULL;
  }
  lir_set_checking(c->lir, vm->cogit->lir->checking);
  lir_set_extensions(c->lir, vm->cogit->lir->extensions);
  return c;
}

bool compilation_begin(Compilation *c, Routine *routine, const Instruction *loop_entry,
                       void (*ask)(void *context, Question question), void *context) {
  Vm *vm = c->vm;
  c->code = cogit_allocate_data(vm->cogit, sizeof(Code));
  if (c->code == NULL) return false;
  c->routine = c->code->header.routine = routine;
  c->code->loop_entry = loop_entry;
  c->graph = (Graph){.arena = &c->arena,
                     .routine = routine,
                     .loop_entry = loop_entry,
                     .converts_in_float_registers = lir_has_extension(c->lir, LIR_EXTENSION_BITS)};
  c->broker =
      (Broker){.views = &c->capture.views, .graph = &c->graph, .ask = ask, .context = context};
  c->nanoseconds = 0;
  atomic_store(&c->arena.is_cancelled, false);
  cogit_begin(vm->cogit, c->lir, routine);
  if (capture_start(&c->capture, vm, &c->capture_arena, routine)) return true;
  compilation_abandon(c, "out of memory");
  return false;
}

// Answers NULL, or why it could not.
static const char *compile(Compilation *c) {
  if (sigsetjmp(c->arena.on_refusal, 0) != 0) return c->arena.refusal;
  const VmOptions *options = &c->vm->options;
  const Cogit *cogit = c->vm->cogit;
  FILE *trace = trace_of(c, TRACE_OPTIMIZER | TRACE_PASSES);
  if (trace != NULL) {
    fprintf(trace, "optimizing %s%s\n", broker_name(&c->broker, c->routine),
            c->graph.loop_entry != NULL ? " from a loop" : "");
  }
  graph_build(&c->broker, trace_of(c, TRACE_OPTIMIZER));
  // With --disassemble, only that method's graphs are shown.
  const bool is_shown = options->disassemble == NULL || c->lir->listing;
  passes_run(&c->graph, (PassOptions){options->skipped_passes, c->lir->checking,
                                      is_shown ? trace_of(c, TRACE_PASSES) : NULL});
  graph_emit(&c->broker, (Target){c->lir, c->code, &cogit->stubs, cogit->optimizer});
  return assumptions_copy_to(c->code, c->broker.assumptions) ? NULL : "out of memory";
}

// The VM's thread allocates in that arena only to answer a question, and there are no more.
static const char *keep_for_installation(Compilation *c) {
  if (sigsetjmp(c->capture_arena.on_refusal, 0) != 0) return c->capture_arena.refusal;
  VECTOR_MOVE(&c->capture_arena, c->graph.pool);
  assumptions_move(&c->broker.assumptions, &c->capture_arena);
  return NULL;
}

void compilation_run(Compilation *c, Arena *workspace) {
  const int64_t start = platform_thread_cpu_nanoseconds();
  arena_hand_over(workspace, &c->arena);
  c->refusal = compile(c);
  if (c->refusal == NULL) c->refusal = keep_for_installation(c);
  arena_hand_over(&c->arena, workspace);
  c->nanoseconds = (uint64_t)(platform_thread_cpu_nanoseconds() - start);
}

void compilation_answer(Compilation *c, Question question) {
  optimizer_of(c->vm)->statistics.questions++;
  if (!capture_answer(&c->capture, question)) compilation_cancel(c);
}

void compilation_cancel(Compilation *c) { atomic_store(&c->arena.is_cancelled, true); }

static void end(Compilation *c) {
  optimizer_of(c->vm)->statistics.nanoseconds += c->nanoseconds;
  c->routine = NULL;
  arena_reset(&c->capture_arena);
}

static void end_without_code(Compilation *c, const char *verb, const char *cause) {
  FILE *trace = trace_of(c, TRACE_OPTIMIZER);
  if (trace != NULL) fprintf(trace, "  %s: %s\n", verb, cause);
  code_free(c->vm, c->code);
  end(c);
}

void compilation_abandon(Compilation *c, const char *cause) {
  optimizer_of(c->vm)->statistics.cancellations++;
  end_without_code(c, "abandoned", cause);
}

static bool place_in_zone(Compilation *c) {
  Cogit *cogit = c->vm->cogit;
  const Graph *graph = &c->graph;
  Code *code = c->code;
  code->countdowns =
      cogit_allocate_data(cogit, codegen_pool_offset(graph) + VECTOR_BYTES(graph->pool));
  if (code->countdowns == NULL) return false;
  code->has_holes = graph->has_holes;
  code->probe_count = graph->probes.count;
  code->pool = (Oop *)((char *)code->countdowns + codegen_pool_offset(graph));
  code->pool_count = graph->pool.count;
  for (uint32_t i = 0; i < code->pool_count; i++)
    code->pool[i] = capture_object_of(&c->capture, graph->pool.items[i]);
  lir_set_pool(c->lir, code->countdowns);
  code->start = cogit_finish(cogit, c->lir, c->routine, TIER_OPTIMIZING, code);
  return code->start != NULL;
}

static void put_to_use(const Compilation *c) {
  Vm *vm = c->vm;
  const Graph *graph = &c->graph;
  OptimizerNotes *notes = c->routine->optimizer;
  if (graph->loop_entry == NULL) {
    notes->compiled_size = graph->instruction_count;
    notes->spared = graph->spared;
  }
  notes->wants_receiver_class |= graph->wants_receiver_class;
  vm->compares_short_class_indices |= c->capture.views.has_few_classes;
  profile_start(vm, c->code, graph->nodes_made);
  code_register(vm, c->code);
  perf_map_name_optimized(vm->cogit, &c->code->header, c->code->start);
  const size_t bytes = code_zone_code_size(vm->cogit->zone, c->code->start);
  FILE *trace = trace_of(c, TRACE_OPTIMIZER);
  if (trace != NULL)
    fprintf(trace, "  %zu bytes in %" PRIu64 " us\n", bytes, c->nanoseconds / 1000);
  OptimizerStatistics *statistics = &optimizer_of(vm)->statistics;
  statistics->compilations++;
  statistics->loop_entries += graph->loop_entry != NULL;
  statistics->with_inlining += graph->inlined_count > 0;
  statistics->inlined += graph->inlined_count;
  statistics->code_bytes += bytes;
}

Code *compilation_install(Compilation *c) {
  OptimizerNotes *notes = c->routine->optimizer;
  const char *change = c->refusal == NULL ? assumptions_check(&c->broker.assumptions, &c->capture,
                                                              c->graph.pool.items)
                                          : NULL;
  if (change != NULL) {
    // As if the code had been dropped, so that what keeps changing stops being assumed.
    notes_record_invalidation(notes);
    compilation_abandon(c, change);
    return NULL;
  }
  if (c->refusal != NULL || !place_in_zone(c)) {
    notes->refusals += c->refusal != NULL;
    if (c->refusal != NULL) profile_note_refusal(notes);
    optimizer_of(c->vm)->statistics.refusals++;
    end_without_code(c, "gave up", c->refusal != NULL ? c->refusal : "the code zone is full");
    return NULL;
  }
  put_to_use(c);
  end(c);
  return c->code;
}
