#include "vm/insight/inspect/metrics.h"

#include <dirent.h>
#include <errno.h>
#include <sys/resource.h>

#include "platform/clock.h"
#include "platform/virtual_memory.h"
#include "vm/runtime/scheduling/diagnostics.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/version/version.h"

static const double PAUSE_BOUNDS[] = {0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3};
enum { BOUND_COUNT = sizeof PAUSE_BOUNDS / sizeof *PAUSE_BOUNDS };

typedef struct Pauses {
  const char *kind;
  double seconds, longest;
  uint64_t counts[BOUND_COUNT + 1];
} Pauses;

static Pauses pauses[] = {[HEAP_SCAVENGE] = {.kind = "scavenge"},
                          [HEAP_FULL_COLLECTION] = {.kind = "full"},
                          [HEAP_MARKING_START] = {.kind = "cycle"}};
enum { KIND_COUNT = sizeof pauses / sizeof *pauses };

void metrics_note_pause(HeapCollection kind, uint64_t nanoseconds) {
  const double seconds = (double)nanoseconds / 1e9;
  if (kind > HEAP_MARKING_START) kind = HEAP_MARKING_START;
  int bucket = 0;
  while (bucket < BOUND_COUNT && seconds > PAUSE_BOUNDS[bucket]) bucket++;
  pauses[kind].counts[bucket]++;
  pauses[kind].seconds += seconds;
  if (seconds > pauses[kind].longest) pauses[kind].longest = seconds;
}

// By Prometheus's convention, the name tells a counter.
static void declare(FILE *out, const char *name, const char *help) {
  fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
          strstr(name, "_total") != NULL ? "counter" : "gauge");
}

static void print_one(FILE *out, const char *name, double value, const char *help) {
  declare(out, name, help);
  fprintf(out, "%s %.15g\n", name, value);
}

typedef struct Series {
  const char *label;  // NULL ends a list.
  double value;
} Series;

static void print_each(FILE *out, const char *name, const char *key, const char *help,
                       const Series *series) {
  declare(out, name, help);
  for (; series->label != NULL; series++)
    fprintf(out, "%s{%s=\"%s\"} %.15g\n", name, key, series->label, series->value);
}

static void print_pauses(FILE *out) {
  static const char name[] = "fresnel_gc_pause_seconds";
  Series longest[KIND_COUNT + 1] = {0};
  fprintf(out, "# HELP %s How long collections stopped the image.\n# TYPE %s histogram\n", name,
          name);
  for (int kind = 0; kind < KIND_COUNT; kind++) {
    const Pauses *each = &pauses[kind];
    double count = 0;
    for (int bucket = 0; bucket <= BOUND_COUNT; bucket++) {
      char bound[16] = "+Inf";
      if (bucket < BOUND_COUNT) snprintf(bound, sizeof bound, "%g", PAUSE_BOUNDS[bucket]);
      count += (double)each->counts[bucket];
      fprintf(out, "%s_bucket{kind=\"%s\",le=\"%s\"} %.0f\n", name, each->kind, bound, count);
    }
    fprintf(out, "%s_sum{kind=\"%s\"} %.9f\n", name, each->kind, each->seconds);
    fprintf(out, "%s_count{kind=\"%s\"} %.0f\n", name, each->kind, count);
    longest[kind] = (Series){each->kind, each->longest};
  }
  print_each(out, "fresnel_gc_longest_pause_seconds", "kind", "The longest since the start.",
             longest);
}

static void print_heap(Vm *vm, FILE *out) {
  const HeapStatistics heap = heap_statistics(&vm->heap);
  print_each(
      out, "fresnel_heap_used_bytes", "space", "Objects, with garbage not yet collected.",
      (Series[]){
          {"young", (double)heap.young_used_bytes}, {"old", (double)heap.old_used_bytes}, {0}});
  print_one(out, "fresnel_heap_limit_bytes", (double)heap.old_limit_bytes,
            "The size of old space at which OutOfMemory is raised.");
  print_one(out, "fresnel_heap_allocated_bytes_total", (double)heap.allocated_bytes,
            "All objects ever made.");
  print_one(out, "fresnel_heap_tenured_bytes_total", (double)heap.tenured_bytes,
            "Objects that were moved to old space.");
}

static void print_compilers(const VmStatistics *statistics, FILE *out) {
  print_each(out, "fresnel_compilations_total", "tier",
             "Methods and blocks compiled to machine code.",
             (Series[]){{"baseline", (double)statistics->baseline_compilations},
                        {"optimized", (double)statistics->optimized_compilations},
                        {0}});
  print_one(out, "fresnel_generated_code_bytes_total", (double)statistics->machine_code_bytes,
            "Machine code made.");
  print_one(out, "fresnel_deoptimized_frames_total", (double)statistics->frames_deoptimized,
            "Frames that left optimised code.");
}

static void count_process(void *series, Oop process, ProcessState state) {
  (void)process;
  ((Series *)series)[state].value++;
}

static void print_scheduler(Vm *vm, FILE *out) {
  Series states[PROCESS_STATE_COUNT + 1] = {[PROCESS_RUNNING] = {"running", 0},
                                            [PROCESS_READY] = {"ready", 0},
                                            [PROCESS_WAITING] = {"waiting", 0},
                                            [PROCESS_SUSPENDED] = {"suspended", 0}};
  diagnostics_each_process(vm, count_process, states);
  print_each(out, "fresnel_processes", "state", "Smalltalk processes that have not ended.", states);
  print_one(out, "fresnel_process_switches_total", (double)vm->statistics.process_switches,
            "Switches between Smalltalk processes.");
  print_one(out, "fresnel_idle_seconds_total", (double)vm->statistics.idle_microseconds / 1e6,
            "Time with no process to run.");
}

static double count_descriptors(double limit) {
  DIR *folder = opendir("/dev/fd");
  if (folder == NULL) return errno == EMFILE ? limit : __builtin_nan("");
  double count = -1;  // The folder's own.
  for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
    count += entry->d_name[0] != '.';
  closedir(folder);
  return count;
}

// Under the names that all of Prometheus's clients use.
void metrics_print_system(const Vm *vm, FILE *out) {
  struct rlimit descriptors = {0};
  struct rusage usage = {0};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  getrusage(RUSAGE_SELF, &usage);
  const int64_t age = (int64_t)(events_clock() - vm->statistics.start_microseconds);
  print_one(out, "process_open_fds", count_descriptors((double)descriptors.rlim_cur),
            "Open file descriptors.");
  print_one(out, "process_max_fds", (double)descriptors.rlim_cur,
            "The limit on open file descriptors.");
  print_one(out, "process_resident_memory_bytes", (double)platform_resident_memory(),
            "Resident memory.");
  print_one(out, "process_cpu_seconds_total",
            (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
            "User and system CPU time.");
  const int64_t start_seconds = (platform_utc_microseconds() - age) / 1000000;
  print_one(out, "process_start_time_seconds", (double)start_seconds,
            "When the VM started, since 1970.");
}

void metrics_print_vm(Vm *vm, FILE *out) {
  print_each(out, "fresnel_build_info", "version", "The VM's release.",
             (Series[]){{FRESNEL_VERSION, 1}, {0}});
  print_heap(vm, out);
  print_pauses(out);
  print_compilers(&vm->statistics, out);
  print_scheduler(vm, out);
}
