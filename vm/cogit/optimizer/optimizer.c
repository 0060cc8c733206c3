// When to compile, and the interface to the runtime.
#include "vm/cogit/optimizer/optimizer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "platform/clock.h"
#include "vm/cogit/eviction.h"
#include "vm/cogit/optimizer/compilation.h"
#include "vm/cogit/optimizer/deopt/deoptimize.h"
#include "vm/cogit/optimizer/deopt/profile.h"
#include "vm/cogit/pacing.h"

// A routine with code for one of its loops comes back to ask for it this soon.
enum { LOOP_REENTRY_BUDGET = 20, MAX_REFUSALS = 4 };

// An image smaller than this has no start-up to speak of.
enum { SMALL_IMAGE_BYTES = 4 << 20 };

// If not, it is left alone for as long as a budget can say. A marker that was not inlined is one
// that exceptions look into.
static bool is_candidate(Routine *routine) {
  const OptimizerNotes *notes = notes_of(routine);
  if (notes != NULL && notes->is_supported && notes->demands < DEMAND_LIMIT &&
      routine->marker == MARKER_NONE && notes->refusals < MAX_REFUSALS &&
      routine->kind != ROUTINE_DISCARDED) {
    return true;
  }
  routine->budget = INT32_MAX;
  return false;
}

// Much of what runs as an image starts gets warm once and never runs again. So at first a routine
// has to use up its budget several times. An image that has had time to rest has started.
static bool waits_for_start_up(Vm *vm, Routine *routine) {
  enum {
    START_UP_NANOSECONDS = 200 * 1000 * 1000,
    START_UP_IDLE_MICROSECONDS = 100 * 1000,
    START_UP_REQUESTS = 12
  };
  Optimizer *optimizer = optimizer_of(vm);
  if (optimizer->has_started || routine->optimizer->early_requests == START_UP_REQUESTS)
    return false;
  optimizer->has_started = vm->statistics.idle_microseconds > START_UP_IDLE_MICROSECONDS ||
                           platform_thread_cpu_nanoseconds() > START_UP_NANOSECONDS;
  if (optimizer->has_started) return false;
  routine->optimizer->early_requests++;
  routine->budget = vm->thresholds.optimizer;
  return true;
}

static Code *find_code(const Routine *routine, const Instruction *loop_entry) {
  Code *code = routine->optimizer->codes;
  while (code != NULL && code->loop_entry != loop_entry) code = code->next_of_routine;
  return code;
}

// Another routine's draft comes first, since it holds the arena.
static void work_on(Vm *vm, Routine *routine, Frame *frame, const Instruction *loop_entry) {
  if (eviction_refuses(vm->cogit, routine, TIER_OPTIMIZING) ||
      pacing_postpones(vm->cogit, routine, TIER_OPTIMIZING))
    return;
  if (optimizer_of(vm)->draft == NULL) {
    compilation_start(vm, routine, frame, loop_entry);
  } else {
    pacing_ask_again(vm->cogit, routine, TIER_OPTIMIZING);
    compilation_finish_draft(vm);
  }
}

static void hot_entry(Vm *vm, Routine *routine) {
  if (!is_candidate(routine) || waits_for_start_up(vm, routine)) return;
  Frame *frame = vm->frame;
  const bool is_its_frame =
      frame != NULL && !frame_is_optimized(frame) && frame->routine == routine;
  if (find_code(routine, NULL) == NULL) {
    work_on(vm, routine, is_its_frame ? frame : NULL, NULL);
  } else {
    notes_renew_budget(vm, routine);
  }
}

static const void *hot_loop(Vm *vm, Frame *frame, Instruction *header) {
  Routine *routine = frame->routine;
  if (!is_candidate(routine) || waits_for_start_up(vm, routine)) return NULL;
  if (find_code(routine, header) == NULL) {
    work_on(vm, routine, frame, header);
  } else if (find_code(routine, NULL) == NULL) {
    // It has been called again, or will be.
    work_on(vm, routine, frame, NULL);
  } else {
    notes_renew_budget(vm, routine);
  }
  Code *code = find_code(routine, header);
  if (code == NULL) return NULL;
  code->header.is_used = true;
  if (routine->budget > LOOP_REENTRY_BUDGET) routine->budget = LOOP_REENTRY_BUDGET;
  return code->start;
}

static const void *use_entry(Routine *routine) {
  Code *code = routine->optimizer != NULL ? find_code(routine, NULL) : NULL;
  if (code == NULL) return NULL;
  code->header.is_used = true;
  return code->start;
}

// The code stays until it is safe to drop it, but is no longer entered.
static void context_demanded(Vm *vm, Frame *frame, const Instruction *send) {
  optimizer_of(vm)->statistics.contexts_demanded++;
  if (notes_record_demand(frame_routine(frame), send) == DEMAND_LIMIT)
    code_retire(vm, code_of_frame(frame), "its contexts are often needed");
}

static void print_statistics(Vm *vm, FILE *out) {
  const OptimizerStatistics *s = &optimizer_of(vm)->statistics;
  uint64_t total = 0;
  for (uint32_t reason = 0; reason < REASON_COUNT; reason++) total += s->deoptimizations[reason];
  fprintf(out,
          "optimized compilations: %" PRIu64 " (%" PRIu64 " from loops, %" PRIu64
          " with inlining, %" PRIu64 " given up)\n",
          s->compilations, s->loop_entries, s->with_inlining, s->refusals);
  if (s->drafts != 0) fprintf(out, "optimizer drafts: %" PRIu64 "\n", s->drafts);
  fprintf(out, "optimizer time: %.1f ms (longest %.2f ms)\n", (double)s->nanoseconds / 1e6,
          (double)s->longest_nanoseconds / 1e6);
  fprintf(out,
          "optimized code: %" PRIu64 " bytes, %" PRIu64 " inlined sends, %" PRIu64
          " invalidations\n",
          s->code_bytes, s->inlined, s->invalidations);
  fprintf(out, "compiled again for new feedback: %" PRIu64 "\n", s->reoptimizations);
  fprintf(out, "deoptimizations: %" PRIu64 "\n", total + s->contexts_demanded);
  for (uint32_t reason = 0; reason < REASON_COUNT; reason++) {
    if (s->deoptimizations[reason] != 0)
      fprintf(out, "  %s: %" PRIu64 "\n", reason_text((Reason)reason), s->deoptimizations[reason]);
  }
  if (s->contexts_demanded != 0)
    fprintf(out, "  context needed: %" PRIu64 "\n", s->contexts_demanded);
}

static const OptimizerInterface interface = {
    .hot_entry = hot_entry,
    .hot_loop = hot_loop,
    .describe = deoptimize_describe,
    .activations_at = deoptimize_activations_at,
    .innermost_activation = deoptimize_innermost_activation,
    .outer_activation = deoptimize_outer_activation,
    .outermost_self = deoptimize_outermost_self,
    .visit_frame = deoptimize_visit_frame,
    .deoptimize = deoptimize_frame,
    .context_demanded = context_demanded,
    .lookups_changed = code_lookups_changed,
    .object_written = code_object_written,
    .object_replaced = code_object_replaced,
    .release = code_release_routine,
    .release_all = code_release_all,
    .drop_retired = code_drop_retired,
    .use_entry = use_entry,
    .evict_unused = code_evict_unused,
    .visit_code = code_visit_all,
    .visit_users = code_visit_users,
    .sweep = code_sweep,
    .print_statistics = print_statistics,
};

void optimizer_install(Vm *vm) {
  Optimizer *optimizer = calloc(1, sizeof *optimizer);
  if (optimizer == NULL) return;
  optimizer->data = code_zone_allocate_data(vm->cogit->zone, sizeof(OptimizerData));
  optimizer->leave_stub =
      optimizer->data == NULL ? NULL : deoptimize_make_stub(vm, optimizer->data);
  optimizer->probe_stub = profile_make_stub(vm);
  if (optimizer->leave_stub == NULL || optimizer->probe_stub == NULL) {
    free(optimizer);
    return;
  }
  optimizer->has_started =
      vm->options.stress != 0 || heap_statistics(&vm->heap).old_used_bytes < SMALL_IMAGE_BYTES;
  vm->cogit->optimizer = optimizer;
  vm->optimizer = &interface;
}
