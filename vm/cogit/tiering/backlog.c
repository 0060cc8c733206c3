#include "vm/cogit/tiering/backlog.h"

#include "platform/system.h"
#include "vm/cogit/optimizer/deopt/code.h"
#include "vm/runtime/scheduling/events.h"

void backlog_open(Backlog *backlog, Vm *vm, Pace pace, Queue *queue) {
  // On one core nothing is gained by overlapping, and a long turn would hold the program up.
  const uint32_t length = pace != PACE_THREADED || platform_has_second_core() ? WORKER_CAPACITY : 1;
  *backlog = (Backlog){.vm = vm,
                       .pace = pace,
                       .queue = queue,
                       .worker = {.vm = vm},
                       .length = length,
                       .greatest_length = length};
}

bool backlog_has(const Backlog *backlog, const Routine *routine) {
  for (uint32_t i = 0; i < worker_count(&backlog->worker); i++) {
    if (worker_at(&backlog->worker, i)->routine == routine) return true;
  }
  return false;
}

// Frames that run the old code leave it, or a loop might never get the new.
static void retire_outdated(Vm *vm, const Routine *routine) {
  bool any = false;
  for (Code *code = routine->optimizer->codes, *next; code != NULL; code = next) {
    next = code->next_of_routine;
    any = any || code->is_outdated;
    if (code->is_outdated) code_retire(vm, code, NULL);
  }
  if (any) code_drop_retired(vm);
}

static void finish(Vm *vm, Compilation *c) {
  if (image_is_profiling(vm)) {
    compilation_abandon(c, "the image's profiler has started");
    return;
  }
  Routine *routine = c->routine;
  const Code *code = compilation_install(c);
  const bool is_for_loop = code != NULL && code->loop_entry != NULL;
  retire_outdated(vm, routine);
  notes_renew_budget(vm, routine);
  if (is_for_loop) routine->budget = 0;
}

bool backlog_answer(Backlog *backlog) {
  Compilation *asker = worker_asker(&backlog->worker);
  if (asker == NULL) return false;
  compilation_answer(asker, backlog->worker.question);
  worker_resume(&backlog->worker);
  return true;
}

// Between the steps of a long turn.
static void keep_compiler_busy(Backlog *backlog) {
  if (backlog->pace != PACE_THREADED) return;
  worker_give(&backlog->worker);
  backlog_answer(backlog);
}

static void answer_at_once(void *compilation, Question question) {
  compilation_answer(compilation, question);
}

void backlog_add(Backlog *backlog, Request request) {
  Worker *worker = &backlog->worker;
  Compilation *c = worker_spare(worker);
  if (c == NULL) return;
  if (backlog->pace != PACE_IN_LINE && worker_start(worker)) {
    if (!compilation_begin(c, request.routine, request.loop_entry, worker_ask, worker)) return;
    backlog->heats[worker_place(worker, worker_count(worker))] = request.heat;
    worker_add(worker);
    keep_compiler_busy(backlog);
  } else if (compilation_begin(c, request.routine, request.loop_entry, answer_at_once, c)) {
    compilation_run(c, &worker->workspace);
    finish(backlog->vm, c);
  }
}

// Changing the protection of code pages costs more than the rest of an installation.
void backlog_install_finished(Backlog *backlog) {
  CodeZone *zone = backlog->vm->cogit->zone;
  const uint32_t count = worker_finished_count(&backlog->worker);
  if (count == 0) return;
  if (count > 1) code_zone_begin_batch(zone);
  for (uint32_t i = 0; i < count; i++) {
    finish(backlog->vm, worker_take(&backlog->worker));
    keep_compiler_busy(backlog);
  }
  code_zone_end_batch(zone);
  backlog->length += backlog->length < backlog->greatest_length;
}

// ---- Cancelling

typedef bool Concern(const Capture *capture, uint64_t subject);

// `concerns` may be NULL.
static void cancel(Backlog *backlog, const char *cause, Concern *concerns, uint64_t subject) {
  Vm *vm = backlog->vm;
  Worker *worker = &backlog->worker;
  if (worker_count(worker) == 0) return;
  worker_cancel_all(worker);
  while (worker_count(worker) != 0) {
    const uint32_t heat = backlog->heats[worker_place(worker, 0)];
    Compilation *c = worker_take(worker);
    const Request request = {c->routine, c->code->loop_entry, heat, 0};
    const bool is_concerned = concerns != NULL && concerns(&c->capture, subject);
    compilation_abandon(c, cause);
    if (!is_concerned) {
      queue_add(backlog->queue, request);
      continue;
    }
    queue_remove(backlog->queue, request.routine);
    notes_record_invalidation(request.routine->optimizer);
    retire_outdated(vm, request.routine);
    notes_renew_budget(vm, request.routine);
  }
  backlog->length = 1;
  events_request(vm, EVENT_OPTIMIZER);
}

static void cancel_if(Backlog *backlog, const char *cause, Concern *concerns, uint64_t subject) {
  for (uint32_t i = 0; i < worker_count(&backlog->worker); i++) {
    if (concerns(&worker_at(&backlog->worker, i)->capture, subject))
      cancel(backlog, cause, concerns, subject);
  }
}

void backlog_cancel(Backlog *backlog, const char *cause) { cancel(backlog, cause, NULL, 0); }

static bool is_any(const Capture *capture, uint64_t subject) {
  (void)capture;
  (void)subject;
  return true;
}

void backlog_cancel_for_all_code(Backlog *backlog) {
  cancel(backlog, "all code was dropped", is_any, 0);
}

void backlog_cancel_for_object(Backlog *backlog, Oop object) {
  cancel_if(backlog, "a constant changed its identity or class", capture_has_object, object);
}

static bool has_routine(const Capture *capture, uint64_t routine) {
  return capture_has_routine(capture, (const Routine *)routine);
}

void backlog_cancel_for_routine(Backlog *backlog, const Routine *routine) {
  cancel_if(backlog, "a method was rewritten", has_routine, (uintptr_t)routine);
}

void backlog_visit(Backlog *backlog, HeapVisitor *visitor) {
  for (uint32_t i = 0; i < worker_count(&backlog->worker); i++)
    capture_visit(&worker_at(&backlog->worker, i)->capture, visitor);
}
