#include "vm/cogit/tiering/policy.h"

#include <stdlib.h>

#include "platform/clock.h"
#include "platform/system.h"
#include "vm/cogit/eviction.h"
#include "vm/cogit/optimizer/deopt/deoptimize.h"
#include "vm/cogit/optimizer/warm_up/warm_up.h"
#include "vm/cogit/tiering/backlog.h"
#include "vm/cogit/tiering/statistics.h"
#include "vm/cogit/tiering/survey.h"
#include "vm/runtime/scheduling/events.h"

enum {
  // A routine with code for one of its loops comes back to ask for it this soon.
  LOOP_REENTRY_BUDGET = 20,
  REENTRIES_PER_BUDGET = 64,  // So many of those count as one whole budget.
  MAX_REFUSALS = 4,
  SEARCHED_FRAMES = 256,  // A routine that may be deeper than this is taken to be running.
  SEARCHED_CALLERS = 4,   // For one that may inline it.
  // Heat counts budgets. Probes ask for new code after about this many.
  REPLACEMENT_HEAT = 16,
  // A routine that has not asked again while so many others ran for the first time belongs to a
  // phase that is over, such as the image's start-up.
  PHASE_ROUTINES = 100,
  LONGEST_STRESS_DELAY_BITS = 11,
  // With a core of its own the compiler costs the program little, so it starts sooner.
  OWN_CORE_BUDGET = 150,
  // That budget is slow if more routines than this ran for the first time meanwhile.
  BRISK_ROUTINES = 16,
  SLOW_BUDGETS = 30,
  // Work that no budget has asked for is done while all of it stays within this fraction of the
  // run.
  SPARE_FRACTION = 4,
  EXPECTED_AT_ONCE = 8,
  // A run that has done little may be about to end. Until the queue has counted so many calls, it
  // gives up only routines that are this hot.
  SHORT_RUN_CALLS = 250 * 1000,
  SHORT_RUN_HEAT = 53,
};

// In microseconds.
enum {
  FIRST_SURVEY = 125 * 1000,  // Each later one comes at twice the age.
  LAST_SURVEY = 32 * 1000 * 1000,
  STEADY_INTERVAL = 50 * 1000,  // Between calls; such a routine is hot by the last survey anyway.
  LONG_RUN = 1000 * 1000,
  USUAL_COMPILATION = 400,
  INTERLEAVED_TICK = 1000,
};

#define NEVER INT64_MAX

typedef struct Tiering {
  Pace pace;
  Queue queue;
  Backlog backlog;
  bool has_own_core;        // The compiler runs beside the program.
  uint32_t delay;           // Interleaved: the checks that are left of this turn.
  int64_t short_run_calls;  // Those that are left.
  Survey survey;
  uint32_t last_survey_time;           // A notes_time.
  int64_t start;                       // By the clock.
  int64_t next_survey, next_expected;  // Ages of the run.
} Tiering;

static Tiering *tiering_of(const Vm *vm) { return optimizer_of(vm)->tiering; }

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

static Code *find_code(const Routine *routine, const Instruction *loop_entry) {
  Code *code = routine->optimizer->codes;
  while (code != NULL && code->loop_entry != loop_entry) code = code->next_of_routine;
  return code;
}

static bool lacks_good_code(const Routine *routine, const Instruction *loop_entry) {
  const Code *code = find_code(routine, loop_entry);
  return code == NULL || code->is_outdated;
}

// ---- Time to spare

static int64_t age_of_run(const Vm *vm) {
  const Tiering *t = tiering_of(vm);
  return t->pace == PACE_INTERLEAVED ? (int64_t)notes_time(vm) * INTERLEAVED_TICK
                                     : platform_high_resolution_nanoseconds() / 1000 - t->start;
}

static int64_t time_spent(const Vm *vm) {
  const OptimizerStatistics *s = &optimizer_of(vm)->statistics;
  return (int64_t)(tiering_of(vm)->pace == PACE_INTERLEAVED
                       ? s->compilations * USUAL_COMPILATION
                       : (s->nanoseconds + s->stall_nanoseconds) / 1000);
}

static bool is_time_to_look_ahead(const Vm *vm) {
  const Tiering *t = tiering_of(vm);
  const int64_t next = t->next_survey < t->next_expected ? t->next_survey : t->next_expected;
  return next != NEVER && age_of_run(vm) >= next && !image_is_profiling(vm);
}

// Takes the routines that run steadily, and then those that this command made hot last time.
static void look_ahead(Vm *vm) {
  Tiering *t = tiering_of(vm);
  t->short_run_calls = 0;
  warm_up_read(vm);
  const int64_t age = age_of_run(vm);
  const int64_t spare = age / SPARE_FRACTION - time_spent(vm);
  if (age >= t->next_survey) {
    // Nothing is steady in a program that keeps moving on. Interleaved, that is what tells the
    // time.
    const bool has_moved_on =
        t->pace == PACE_THREADED && notes_time(vm) > t->last_survey_time + PHASE_ROUTINES;
    survey_take(&t->survey, vm, (uint32_t)(t->next_survey / 2 / STEADY_INTERVAL) + 1,
                spare > 0 && !has_moved_on ? (uint32_t)(spare / USUAL_COMPILATION) : 0);
    t->last_survey_time = notes_time(vm);
    t->next_survey = age < LAST_SURVEY ? 2 * age : NEVER;
    if (t->next_survey == NEVER) survey_release(&t->survey);
  }
  if (age < t->next_expected) return;
  t->next_expected = spare > 0 ? age : SPARE_FRACTION * time_spent(vm) + SPARE_FRACTION;
  for (int i = 0; spare > 0 && i < EXPECTED_AT_ONCE && t->queue.count < EXPECTED_AT_ONCE &&
                  t->next_expected != NEVER;
       i++) {
    Routine *routine;
    if (!warm_up_take_expected(vm, &routine)) t->next_expected = NEVER;
    if (routine != NULL) queue_add(&t->queue, (Request){.routine = routine});
  }
}

static void note_time(Vm *vm) {
  if (tiering_of(vm)->pace == PACE_THREADED && is_time_to_look_ahead(vm))
    events_request(vm, EVENT_OPTIMIZER);
}

// ---- Taking turns with the compiler

static bool has_work(const Tiering *t) {
  return t->queue.count > 0 &&
         (t->short_run_calls <= 0 || t->queue.requests[0].heat >= SHORT_RUN_HEAT);
}

static bool is_running(const Vm *vm, const Routine *routine) {
  const Frame *frame = vm->frame;
  for (int depth = 0; frame != NULL && frame_routine(frame) != routine; frame = frame->caller) {
    if (++depth == SEARCHED_FRAMES) return true;
  }
  return frame != NULL;
}

static void begin(Vm *vm, Request request) {
  Tiering *t = tiering_of(vm);
  if (request_has_lapsed(request, notes_time(vm))) return;
  // A loop that ended while it waited will next be reached by a call.
  if (request.loop_entry != NULL && lacks_good_code(request.routine, NULL) &&
      !is_running(vm, request.routine))
    request.loop_entry = NULL;
  if (!is_candidate(request.routine) || !lacks_good_code(request.routine, request.loop_entry) ||
      backlog_has(&t->backlog, request.routine) ||
      eviction_refuses(vm->cogit, request.routine, TIER_OPTIMIZING))
    return;
  backlog_add(&t->backlog, request);
}

static void take_turn(Vm *vm) {
  Tiering *t = tiering_of(vm);
  Worker *worker = &t->backlog.worker;
  backlog_install_finished(&t->backlog);
  if (is_time_to_look_ahead(vm)) look_ahead(vm);
  while (backlog_has_room(&t->backlog) && has_work(t)) begin(vm, queue_take_hottest(&t->queue));
  worker_expect_more(worker, has_work(t) && t->has_own_core);
  if (worker_count(worker) == 0 && is_time_to_look_ahead(vm)) events_request(vm, EVENT_OPTIMIZER);
}

static bool is_turn_due(const Vm *vm) {
  const Tiering *t = tiering_of(vm);
  return worker_is_running_out(&t->backlog.worker) &&
         (worker_finished_count(&t->backlog.worker) != 0 ||
          (backlog_has_room(&t->backlog) && (has_work(t) || is_time_to_look_ahead(vm))));
}

// The seed also decides whether a turn comes while the compiler waits for an answer.
static void interleave(Vm *vm) {
  Tiering *t = tiering_of(vm);
  Worker *worker = &t->backlog.worker;
  Optimizer *optimizer = optimizer_of(vm);
  const bool has_asked = worker_asker(worker) != NULL;
  if (!has_asked || optimizer_random(optimizer, 2) == 0) take_turn(vm);
  if (worker_count(worker) == 0) return;
  worker_give(worker);
  if (has_asked) backlog_answer(&t->backlog);
  worker_await(worker);
  t->delay =
      optimizer_random(optimizer, 1U << optimizer_random(optimizer, LONGEST_STRESS_DELAY_BITS));
  events_request(vm, EVENT_OPTIMIZER);
}

// Every running frame has its position saved, and may be deoptimised.
static void serve(Vm *vm) {
  Tiering *t = tiering_of(vm);
  if (worker_asker(&t->backlog.worker) == NULL && !is_turn_due(vm)) return;
  if (t->delay > 0) {
    t->delay--;
    events_request(vm, EVENT_OPTIMIZER);
    return;
  }
  const int64_t start = platform_high_resolution_nanoseconds();
  const Activity interrupted = vm_set_activity(vm, ACTIVITY_OPTIMIZING);
  const bool was_poll_due = events_begin_compiling(vm);
  // A named file is this program's. The default one is every program's, and waits for a survey.
  if (t->short_run_calls <= 0 && vm->options.warm_up_path != NULL) warm_up_read(vm);
  worker_attend(&t->backlog.worker, t->has_own_core);
  if (t->pace == PACE_INTERLEAVED) {
    interleave(vm);
  } else {
    backlog_answer(&t->backlog);
    if (is_turn_due(vm)) take_turn(vm);
  }
  worker_attend(&t->backlog.worker, false);
  events_end_compiling(vm, was_poll_due);
  vm_set_activity(vm, interrupted);
  const uint64_t stall = (uint64_t)(platform_high_resolution_nanoseconds() - start);
  OptimizerStatistics *statistics = &optimizer_of(vm)->statistics;
  statistics->stall_nanoseconds += stall;
  if (stall > statistics->longest_stall_nanoseconds) statistics->longest_stall_nanoseconds = stall;
}

// ---- Asking for code

static void enqueue(Vm *vm, Request request) {
  Tiering *t = tiering_of(vm);
  OptimizerNotes *notes = request.routine->optimizer;
  if (notes->hot_since == 0) notes->hot_since = notes_time(vm);
  if (!backlog_has(&t->backlog, request.routine)) queue_add(&t->queue, request);
}

static void ask_for(Vm *vm, Routine *routine, const Instruction *loop_entry) {
  enqueue(vm, (Request){routine, loop_entry, 1, notes_time(vm) + PHASE_ROUTINES});
  tiering_of(vm)->short_run_calls -= vm->frame->routine->budget;
  serve(vm);
}

static bool may_ask(Vm *vm, Routine *routine) {
  if (!is_candidate(routine)) return false;
  notes_renew_budget(vm, routine);
  return !image_is_profiling(vm);
}

// The small budget is for code that is hot now. Code that is only called now and then, while the
// program moves on from one thing to the next, has to use up many: even the VM's own part of a
// compilation takes thousands of calls to repay.
static bool has_earned_code(Vm *vm, Routine *routine) {
  const uint32_t taken = (uint32_t)vm->statistics.routines_decoded - routine->budget_time;
  if (!may_ask(vm, routine)) return false;
  OptimizerNotes *notes = routine->optimizer;
  return !tiering_of(vm)->has_own_core || routine->is_known_hot || taken <= BRISK_ROUTINES ||
         notes->slow_budgets == SLOW_BUDGETS || ++notes->slow_budgets == SLOW_BUDGETS;
}

static bool is_awaited(const Vm *vm, const Routine *routine) {
  return routine->optimizer != NULL &&
         (routine->optimizer->queue_place != 0 || backlog_has(&tiering_of(vm)->backlog, routine));
}

// The running routine; or a caller whose code is about to inline it, and would leave its own
// unused. If that proves wrong, it will ask again.
static Routine *routine_to_heat(const Vm *vm) {
  const Frame *frame = vm->frame;
  Routine *running = frame->routine;
  if (is_awaited(vm, running)) return running;
  for (int depth = 0; depth < SEARCHED_CALLERS; depth++) {
    const Routine *callee = frame_routine(frame);
    frame = frame->caller;
    if (frame_is_sentinel(frame) || (!callee->is_block && (callee->instruction_count > SMALL_SIZE ||
                                                           frame_is_optimized(frame))))
      break;
    // A block's maker may lie beyond the method that evaluates it.
    if (!frame_is_optimized(frame) && is_awaited(vm, frame->routine)) return frame->routine;
  }
  return running;
}

static void hot_entry(Vm *vm, Routine *routine) {
  if (has_earned_code(vm, routine) && lacks_good_code(routine, NULL))
    ask_for(vm, routine_to_heat(vm), NULL);
}

static void known_hot(Vm *vm, Routine *routine) {
  if (!may_ask(vm, routine) || !lacks_good_code(routine, NULL)) return;
  enqueue(vm, (Request){.routine = routine, .heat = 1});
  events_request(vm, EVENT_OPTIMIZER);
}

static void meet(Vm *vm, Routine *routine) {
  warm_up_meet(vm, routine);
  if (tiering_of(vm)->pace == PACE_INTERLEAVED && is_time_to_look_ahead(vm))
    events_request(vm, EVENT_OPTIMIZER);
}

static const void *hot_loop(Vm *vm, Frame *frame, Instruction *header) {
  Routine *routine = frame->routine;
  if (!may_ask(vm, routine)) return NULL;
  if (lacks_good_code(routine, header)) {
    ask_for(vm, routine, header);
  } else if (routine->optimizer->loop_entries % REENTRIES_PER_BUDGET == 1 &&
             lacks_good_code(routine, NULL)) {
    ask_for(vm, routine, NULL);  // It has been called again.
  }
  Code *code = find_code(routine, header);
  if (code == NULL) return NULL;
  code->header.is_used = true;
  routine->optimizer->loop_entries++;
  if (routine->budget > LOOP_REENTRY_BUDGET) routine->budget = LOOP_REENTRY_BUDGET;
  return code->start;
}

static void wants_replacement(Vm *vm, Code *code) {
  if ((vm->options.trace & TRACE_OPTIMIZER) != 0) {
    char name[160];
    routine_print_name(vm, code->header.routine, name, sizeof name);
    fprintf(stderr, "the code of %s is outdated: its probes found more to inline\n", name);
  }
  queue_add(&tiering_of(vm)->queue,
            (Request){code->header.routine, code->loop_entry, REPLACEMENT_HEAT, 0});
  events_request(vm, EVENT_OPTIMIZER);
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

// ---- What finished code is told, and a compilation must hear too

static Backlog *backlog_of(const Vm *vm) { return &tiering_of(vm)->backlog; }

static void object_replaced(Vm *vm, Oop object) {
  backlog_cancel_for_object(backlog_of(vm), object);
  code_object_replaced(vm, object);
}

static void release(Vm *vm, Routine *routine) {
  backlog_cancel_for_routine(backlog_of(vm), routine);
  queue_remove(&tiering_of(vm)->queue, routine);
  code_release_routine(vm, routine);
}

static void release_all(Vm *vm) {
  backlog_cancel_for_all_code(backlog_of(vm));
  code_release_all(vm);
}

static void visit_code(Vm *vm, HeapVisitor *visitor) {
  backlog_visit(backlog_of(vm), visitor);
  code_visit_all(vm, visitor);
}

static void visit_users(Vm *vm, HeapVisitor *visitor, const WordVector *objects) {
  backlog_visit(backlog_of(vm), visitor);
  code_visit_users(vm, visitor, objects);
}

// A compilation keeps nothing alive, so it cannot outlast a marking.
static void sweep(Vm *vm, HeapVisitor *visitor) {
  backlog_cancel(backlog_of(vm), "a full collection");
  code_sweep(vm, visitor);
}

static void before_fork(Vm *vm) {
  backlog_cancel(backlog_of(vm), "the VM forks");
  worker_stop(&backlog_of(vm)->worker);
}

static void before_exit(Vm *vm) { warm_up_close(vm, age_of_run(vm) >= LONG_RUN); }

static const OptimizerInterface interface = {
    .prepare = meet,
    .hot_entry = hot_entry,
    .hot_loop = hot_loop,
    .known_hot = known_hot,
    .note_time = note_time,
    .serve = serve,
    .before_fork = before_fork,
    .before_exit = before_exit,
    .describe = deoptimize_describe,
    .activations_at = deoptimize_activations_at,
    .innermost_activation = deoptimize_innermost_activation,
    .outer_activation = deoptimize_outer_activation,
    .innermost_context = deoptimize_innermost_context,
    .outermost_self = deoptimize_outermost_self,
    .keeps_objects = deoptimize_keeps_objects,
    .visit_frame = deoptimize_visit_frame,
    .deoptimize = deoptimize_frame,
    .context_demanded = context_demanded,
    .lookups_changed = code_lookups_changed,
    .object_written = code_object_written,
    .object_replaced = object_replaced,
    .release = release,
    .release_all = release_all,
    .use_entry = use_entry,
    .evict_unused = code_evict_unused,
    .visit_code = visit_code,
    .visit_users = visit_users,
    .sweep = sweep,
    .print_statistics = statistics_print_optimizer,
};

static Pace pace_for(const VmOptions *options) {
  if ((options->stress & STRESS_INTERLEAVE) != 0) return PACE_INTERLEAVED;
  return options->stress != 0 || options->trace != 0 || options->disassemble != NULL
             ? PACE_IN_LINE
             : PACE_THREADED;
}

static bool prepare(Vm *vm, Optimizer *optimizer, Tiering *tiering) {
  CodeZone *zone = vm->cogit->zone;
  optimizer->tiering = tiering;
  optimizer->wants_replacement = wants_replacement;
  optimizer->seed = vm->options.stress_seed;
  optimizer->data = code_zone_allocate_data(zone, sizeof(OptimizerData));
  if (optimizer->data == NULL) return false;
  optimizer->leave_stub = deoptimize_make_stub(vm, optimizer->data);
  optimizer->probe_stub = profile_make_stub(vm);
  if (optimizer->leave_stub == NULL || optimizer->probe_stub == NULL) return false;
  tiering->pace = pace_for(&vm->options);
  tiering->short_run_calls = tiering->pace == PACE_THREADED ? SHORT_RUN_CALLS : 0;
  tiering->start = platform_high_resolution_nanoseconds() / 1000;
  tiering->next_survey = tiering->next_expected =
      tiering->pace == PACE_IN_LINE ? NEVER : FIRST_SURVEY;
  tiering->has_own_core = tiering->pace == PACE_THREADED && platform_has_second_core();
  backlog_open(&tiering->backlog, vm, tiering->pace, &tiering->queue);
  return true;
}

void tiering_install(Vm *vm) {
  Optimizer *optimizer = calloc(1, sizeof *optimizer);
  Tiering *tiering = calloc(1, sizeof *tiering);
  if (optimizer == NULL || tiering == NULL || !prepare(vm, optimizer, tiering)) {
    free(optimizer);
    free(tiering);
    return;
  }
  vm->cogit->optimizer = optimizer;
  vm->optimizer = &interface;
  if (tiering->has_own_core) vm->thresholds.optimizer = vm->thresholds.renewal = OWN_CORE_BUDGET;
  // A run that has to repeat must not depend on what other runs have left.
  if (vm->options.warm_up_path != NULL ||
      (vm->options.uses_default_warm_up && tiering->pace == PACE_THREADED))
    warm_up_open(vm, tiering->pace == PACE_THREADED && !tiering->has_own_core);
  if (tiering->short_run_calls == 0) warm_up_read(vm);
}
