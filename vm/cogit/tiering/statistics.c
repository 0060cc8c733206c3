#include "vm/cogit/tiering/statistics.h"

#include <inttypes.h>

#include "vm/cogit/optimizer/deopt/code.h"

void statistics_print_optimizer(Vm *vm, FILE *out) {
  const OptimizerStatistics *s = &optimizer_of(vm)->statistics;
  uint64_t total = 0;
  for (uint32_t reason = 0; reason < REASON_COUNT; reason++) total += s->deoptimizations[reason];
  // These come with the clock, and say nothing of the code's guesses.
  const uint64_t events = s->deoptimizations[REASON_EVENT];
  fprintf(out,
          "optimized compilations: %" PRIu64 " (%" PRIu64 " from loops, %" PRIu64
          " with inlining, %" PRIu64 " given up)\n",
          s->compilations, s->loop_entries, s->with_inlining, s->refusals);
  fprintf(out, "abandoned compilations: %" PRIu64 "\n", s->cancellations);
  fprintf(out, "optimizer time: %.1f ms\n", (double)s->nanoseconds / 1e6);
  fprintf(out, "waiting for it: %.1f ms (longest %.2f ms, %" PRIu64 " questions)\n",
          (double)s->stall_nanoseconds / 1e6, (double)s->longest_stall_nanoseconds / 1e6,
          s->questions);
  fprintf(out,
          "optimized code: %" PRIu64 " bytes, %" PRIu64 " inlined sends, %" PRIu64
          " invalidations\n",
          s->code_bytes, s->inlined, s->invalidations);
  fprintf(out, "compiled again for new feedback: %" PRIu64 "\n", s->reoptimizations);
  fprintf(out, "recalled from the warm-up file: %" PRIu64 "\n", s->recalled_routines);
  fprintf(out, "events met by frameless code: %" PRIu64 "\n", events);
  fprintf(out, "deoptimizations: %" PRIu64 "\n", total - events + s->contexts_demanded);
  for (uint32_t reason = 0; reason < REASON_COUNT; reason++) {
    if (reason != REASON_EVENT && s->deoptimizations[reason] != 0)
      fprintf(out, "  %s: %" PRIu64 "\n", reason_text((Reason)reason), s->deoptimizations[reason]);
  }
  if (s->contexts_demanded != 0)
    fprintf(out, "  context needed: %" PRIu64 "\n", s->contexts_demanded);
}
