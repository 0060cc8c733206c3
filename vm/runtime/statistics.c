#include "vm/runtime/statistics.h"

#include <inttypes.h>
#include <time.h>

#include "platform/signals.h"
#include "vm/memory/collector/collector.h"
#include "vm/runtime/scheduling/events.h"

static void *sample(void *vm) {
  const struct timespec interval = {.tv_nsec = 1000000};
  for (;;) {
    nanosleep(&interval, NULL);
    events_request(vm, EVENT_PROFILE);
  }
  return NULL;
}

void statistics_start_sampling(Vm *vm) {
  pthread_t thread;
  if (platform_thread_start(&thread, 0, sample, vm)) pthread_detach(thread);
}

static double milliseconds(uint64_t nanoseconds) { return (double)nanoseconds / 1e6; }

// Samples are taken at the next activation or backward jump, so a primitive's time goes to the tier
// that runs after it.
static void print_tiers(const VmStatistics *statistics, double running, FILE *out) {
  static const char *const names[TIER_COUNT] = {"interpreter", "baseline", "optimized"};
  uint64_t total = 0;
  for (int tier = 0; tier < TIER_COUNT; tier++) total += statistics->tier_samples[tier];
  for (int tier = 0; tier < TIER_COUNT; tier++) {
    const double share = total == 0 ? 0 : (double)statistics->tier_samples[tier] / (double)total;
    fprintf(out, "  %-12s %9.1f ms (%" PRIu64 " samples)\n", names[tier], share * running,
            statistics->tier_samples[tier]);
  }
}

void statistics_print(Vm *vm, FILE *out) {
  const VmStatistics *statistics = &vm->statistics;
  const HeapStatistics heap = heap_statistics(&vm->heap);
  const double total = (double)(events_clock() - statistics->start_microseconds) / 1e3;
  const double idle = (double)statistics->idle_microseconds / 1e3;
  const double collecting = milliseconds(heap.scavenge_nanoseconds + heap.cycle_nanoseconds +
                                         heap.full_collection_nanoseconds);
  fprintf(out, "time: %.1f ms, of which %.1f ms idle and %.1f ms collecting\n", total, idle,
          collecting);
  if (vm->options.print_statistics) print_tiers(statistics, total - idle - collecting, out);
  fprintf(out, "scavenges: %" PRIu64 ", %.1f ms, longest %.2f ms\n", heap.scavenges,
          milliseconds(heap.scavenge_nanoseconds), milliseconds(heap.longest_scavenge_nanoseconds));
  fprintf(out, "cycles: %" PRIu64 ", in %" PRIu64 " pauses, %.1f ms, longest %.2f ms\n",
          heap.cycles, heap.cycle_pauses, milliseconds(heap.cycle_nanoseconds),
          milliseconds(heap.longest_cycle_pause_nanoseconds));
  fprintf(out, "partial markings: %" PRIu64 ", markings on two threads: %" PRIu64 "\n",
          heap.partial_markings, heap.shared_markings);
  fprintf(out, "edens promoted whole: %" PRIu64 ", bytes evacuated: %" PRIu64 "\n", heap.promotions,
          heap.evacuated_bytes);
  fprintf(out, "full collections: %" PRIu64 ", %.1f ms, longest %.2f ms\n", heap.full_collections,
          milliseconds(heap.full_collection_nanoseconds),
          milliseconds(heap.longest_full_collection_nanoseconds));
  fprintf(out, "pauses: median %.2f ms, 99%% %.2f ms, 99.9%% %.2f ms\n",
          milliseconds(heap_pause_percentile(&vm->heap, 50)),
          milliseconds(heap_pause_percentile(&vm->heap, 99)),
          milliseconds(heap_pause_percentile(&vm->heap, 99.9)));
  fprintf(out,
          "process switches: %" PRIu64 ", stack overflows: %" PRIu64 ", stack flushes: %" PRIu64
          "\n",
          statistics->process_switches, statistics->stack_overflows, statistics->segment_flushes);
  fprintf(out, "methods decoded: %" PRIu64 "\n", statistics->routines_decoded);
  fprintf(out, "baseline compilations: %" PRIu64 ", %.1f ms\n", statistics->baseline_compilations,
          milliseconds(statistics->baseline_nanoseconds));
  fprintf(out, "machine code entries: %" PRIu64 ", code zone reclamations: %" PRIu64 "\n",
          statistics->machine_code_entries, statistics->code_reclamations);
  fprintf(out, "generated: %" PRIu64 " bytes of machine code\n", statistics->machine_code_bytes);
  fprintf(out, "frames deoptimized: %" PRIu64 "\n", statistics->frames_deoptimized);
  if (statistics->effect_checks != 0)
    fprintf(out, "effect checks: %" PRIu64 "\n", statistics->effect_checks);
  if (vm->optimizer != NULL) vm->optimizer->print_statistics(vm, out);
}
