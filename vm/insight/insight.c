#include "vm/insight/insight.h"

#include <errno.h>

#include "platform/alarm.h"
#include "vm/cogit/perf_map.h"
#include "vm/insight/inspect/metrics.h"
#include "vm/insight/inspect/server.h"
#include "vm/insight/inspect/turn.h"
#include "vm/insight/out_of_memory.h"
#include "vm/insight/sampler/sampler.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/foreign_call.h"

enum { LOG_WARNINGS = 2, PERF_INTERVAL_MICROSECONDS = 250000 };

static InsightOptions chosen;
static Profile whole_run;
static FILE *profile_file;
static PlatformAlarm *perf_alarm;
static atomic_bool is_perf_due;

static bool cannot_write(const char *path, const char *cause) {
  fprintf(stderr, "fresnel: cannot write %s: %s\n", path, cause);
  return false;
}

// Most runs are never asked, so this is no reason to stop.
static void start_server(Vm *vm) {
  if (chosen.refuses_inspection || server_start(vm) || vm->options.log_level < LOG_WARNINGS) return;
  fprintf(stderr, "fresnel: `fresnel inspect` will not reach this VM: %s\n", strerror(errno));
}

// perf may attach at any time.
static void ring_for_perf(void *vm) {
  is_perf_due = true;
  events_request(vm, EVENT_OBSERVE);
}

static void serve_perf(Vm *vm) {
  if (perf_alarm == NULL || !atomic_exchange(&is_perf_due, false)) return;
  perf_map_show_records(vm->cogit);
  platform_alarm_set(perf_alarm, PERF_INTERVAL_MICROSECONDS);
}

static void serve(Vm *vm) {
  serve_perf(vm);
  sampler_resolve();
  out_of_memory_serve(vm);
  turn_serve(vm);
}

static void before_collection(Vm *vm) {
  (void)vm;
  sampler_resolve();
}

static void after_collection(Vm *vm, HeapCollection kind, uint64_t nanoseconds) {
  metrics_note_pause(kind, nanoseconds);
  sampler_after_collection(kind);
  if (kind == HEAP_FULL_COLLECTION) out_of_memory_note_full_collection(vm);
}

static void note_fork(Vm *vm) {
  if (foreign_call_is_running(vm)) return;  // It only writes the heap.
  sampler_note_fork();
  turn_note_fork();
  if (perf_alarm != NULL) platform_alarm_abandon(perf_alarm);
  perf_alarm = NULL;
  if (profile_file != NULL) fclose(profile_file);
  profile_file = NULL;
  start_server(vm);
}

static bool finish(Vm *vm) {
  FILE *file = profile_file;
  if (file == NULL) return true;
  profile_file = NULL;
  sampler_stop(vm);
  if (!profile_write(&whole_run, file)) return cannot_write(chosen.profile_path, strerror(ENOMEM));
  const bool has_failed = ferror(file);
  return (fclose(file) == 0 && !has_failed) || cannot_write(chosen.profile_path, strerror(errno));
}

// The file is opened now, so that a bad name does not cost the run.
static bool start_profile(Vm *vm) {
  const char *problem = profile_create(&whole_run, chosen.profile);
  if (problem == NULL && (profile_file = fopen(chosen.profile_path, "we")) == NULL)
    problem = strerror(errno);
  if (problem == NULL) problem = sampler_start(vm, &whole_run);
  return problem == NULL || cannot_write(chosen.profile_path, problem);
}

bool insight_start(Vm *vm, const InsightOptions *options) {
  static const Observer observer = {.serve = serve,
                                    .before_collection = before_collection,
                                    .after_collection = after_collection,
                                    .before_freeing_code = sampler_before_freeing_code,
                                    .note_allocation = sampler_note_allocation,
                                    .note_shortage = out_of_memory_note_shortage,
                                    .entering_foreign_code = sampler_entering_foreign_code,
                                    .left_foreign_code = sampler_left_foreign_code,
                                    .note_fork = note_fork,
                                    .finish = finish};
  chosen = *options;
  vm->observer = &observer;
  sampler_adopt_thread(vm);
  if (chosen.out_of_memory_path != NULL && !out_of_memory_arm(chosen.out_of_memory_path))
    return cannot_write(chosen.out_of_memory_path, strerror(errno));
  if (chosen.profile_path != NULL && !start_profile(vm)) return false;
  if (vm->cogit != NULL && vm->cogit->perf_map != NULL) {
    perf_alarm = platform_alarm_create(ring_for_perf, vm);
    ring_for_perf(vm);
  }
  start_server(vm);
  return true;
}
