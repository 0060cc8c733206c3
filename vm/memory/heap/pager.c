// Takes the page faults of a growing old space on another thread, so that scavenges need not. Under
// a hypervisor the first use of a large page can take longer than any other pause.
//
// The thread only asks the system to supply pages. That changes no contents and cannot fault, so
// nothing waits for it to end: not a trim, the heap's destruction, or a child that lacks it.
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "platform/clock.h"
#include "platform/signals.h"
#include "platform/virtual_memory.h"
#include "vm/memory/heap/state.h"

#define LEAST_LEAD (4 * MEGABYTE)
#define MOST_LEAD (16 * MEGABYTE)
#define PIECE_BYTES (256 * KILOBYTE)  // While one is supplied, no mapping can change.
#define PATIENCE_NANOSECONDS 8000000  // After a scavenge. The thread may be starved, or gone.
#define NAP_NANOSECONDS 100000

struct PagerJob {
  _Atomic uint64_t done_to;
  uint64_t end;
  atomic_bool is_abandoned;  // By one of the two threads. The other frees it.
};

static void leave(PagerJob *job) {
  if (atomic_exchange(&job->is_abandoned, true)) free(job);
}

static void *supply_pages(void *argument) {
  PagerJob *job = argument;
  while (job->done_to < job->end && !job->is_abandoned) {
    platform_memory_prefault(words_at(job->done_to), PIECE_BYTES);
    job->done_to += PIECE_BYTES;
  }
  leave(job);
  return NULL;
}

void pager_stop(Pager *pager) {
  if (pager->job != NULL) leave(pager->job);
  pager->job = NULL;
}

static void start_job(Pager *pager, uint64_t start, uint64_t end) {
  pager_stop(pager);
  PagerJob *job = malloc(sizeof *job);
  if (job == NULL) return;
  *job = (PagerJob){.done_to = start, .end = end};
  pthread_t thread;
  if (!platform_thread_start(&thread, 256 * KILOBYTE, supply_pages, job)) {
    free(job);
    return;
  }
  pthread_detach(thread);
  pager->job = job;
}

// A heap that has grown little may be about to stop, and one near its limit has nothing to spare.
void pager_run_ahead(HeapState *state) {
  OldSpace *old = &state->old;
  Pager *pager = &old->pager;
  if (old->top + LEAST_LEAD < old->modest_end) return;
  size_t lead = size_min(size_beyond(old->top, old->modest_end) / 8, MOST_LEAD);
  if (state->nursery.tenures_at_once) lead = size_max(lead, LEAST_LEAD);
  if (lead < LEAST_LEAD || old->top - old->start + 4 * lead > state->budget.limit / 8 * 7) return;
  pager->patience_end = platform_high_resolution_nanoseconds() + PATIENCE_NANOSECONDS;
  uint64_t start = round_up(old->top, PIECE_BYTES);
  if (pager->job != NULL && pager->job->end > start) {
    if (pager->job->done_to < pager->job->end || pager->job->end > start + lead) return;
    start = pager->job->end;
  }
  const uint64_t end = round_up(start + lead, PIECE_BYTES);
  if (old_space_commit(old, end)) start_job(pager, start, end);
}

bool pager_is_behind(const HeapState *state) {
  const Pager *pager = &state->old.pager;
  if (pager->job == NULL || !state->nursery.tenures_at_once) return false;
  const uint64_t needed = state->old.top + state->nursery.eden_bytes + PIECE_BYTES;
  return pager->job->done_to < size_min(needed, pager->job->end) &&
         platform_high_resolution_nanoseconds() < pager->patience_end;
}

void pager_wait_a_little(void) { nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL); }
