// Takes the page faults of the places that scavenges copy to on another thread, so that they need
// not. Under a hypervisor the first use of a large page can take longer than any other pause.
//
// Of the heap's pages, the thread only asks the system to supply them. That changes no contents and
// cannot fault, so nothing waits for it to end: not a trim, the heap's destruction, or a child that
// lacks it.
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "platform/clock.h"
#include "platform/helper.h"
#include "platform/virtual_memory.h"
#include "vm/memory/heap/state.h"

#define LEAST_LEAD (4 * MEGABYTE)
#define MOST_LEAD (8 * MEGABYTE)
#define LEAST_EXPECTED (512 * KILOBYTE)  // The faults for less do no harm.
#define PIECE_BYTES (256 * KILOBYTE)     // While one is supplied, no mapping can change.
#define PATIENCE_NANOSECONDS 8000000     // After a scavenge. The thread may be starved, or gone.
#define WAIT_NANOSECONDS 100000

struct PagerJob {
  AddressRange survivors;  // These come first.
  uint64_t start;          // The rest is in old space.
  _Atomic uint64_t done_to;
  uint64_t end;
  uint64_t large_pages_start;
  atomic_bool is_abandoned;  // By one of the two threads. The other frees it.
};

static void leave(PagerJob *job) {
  if (atomic_exchange(&job->is_abandoned, true)) free(job);
}

static void supply_pages(void *argument) {
  PagerJob *job = argument;
  for (uint64_t at = job->survivors.start; at < job->survivors.end; at += PIECE_BYTES)
    platform_memory_prefault(words_at(at), size_min(PIECE_BYTES, job->survivors.end - at));
  while (job->done_to < job->end && !job->is_abandoned) {
    if (job->done_to % LARGE_PAGE == 0 && job->done_to >= job->large_pages_start)
      platform_memory_prepare_large_page(LARGE_PAGE);
    platform_memory_prefault(words_at(job->done_to), PIECE_BYTES);
    job->done_to += PIECE_BYTES;
  }
  leave(job);
}

void pager_stop(Pager *pager) {
  if (pager->job != NULL) leave(pager->job);
  pager->job = NULL;
}

static void start_job(OldSpace *space, AddressRange survivors, AddressRange old) {
  Pager *pager = &space->pager;
  pager_stop(pager);
  PagerJob *job = malloc(sizeof *job);
  if (job == NULL) return;
  *job = (PagerJob){.survivors = survivors,
                    .start = old.start,
                    .done_to = old.start,
                    .end = old.end,
                    .large_pages_start = space->modest_end};
  PlatformHelper *thread = platform_helper_start(256 * KILOBYTE, supply_pages, job);
  if (thread == NULL) {
    free(job);
    return;
  }
  platform_helper_detach(thread);
  pager->job = job;
}

// The part of the empty survivor space that is about to be used for the first time.
static AddressRange survivor_pages(HeapState *state, size_t bytes) {
  const Nursery *nursery = &state->nursery;
  const bool is_upper = nursery->survivors.start < nursery->eden_start;
  const uint64_t start =
      is_upper ? nursery->eden_end : nursery->eden_start - nursery->survivor_bytes;
  size_t *supplied = &state->old.pager.supplied_survivor_bytes[is_upper];
  bytes = size_min(round_up(bytes, PIECE_BYTES), nursery->survivor_bytes);
  if (bytes < *supplied + LEAST_EXPECTED) return (AddressRange){0};
  const AddressRange pages = {start + *supplied, start + bytes};
  *supplied = bytes;
  return pages;
}

// Where tenuring goes on: in the hole that it last used if that is large, and otherwise at the top
// once no holes are left.
static uint64_t next_tenured_address(const OldSpace *old) {
  const bool is_in_hole = old->frontier.end < old->top;
  return is_in_hole && old->holes.bytes >= LEAST_EXPECTED ? old->frontier.start : old->top;
}

// A heap that has grown little may be about to stop, and one near its limit has nothing to spare.
static AddressRange old_pages(HeapState *state, size_t bytes) {
  OldSpace *old = &state->old;
  const uint64_t next = next_tenured_address(old);
  size_t lead = bytes >= LEAST_EXPECTED ? size_max(bytes * 2, LEAST_LEAD / 2) : 0;
  if (bytes != 0 && old->top + LEAST_LEAD >= old->modest_end) {
    lead = size_max(lead, size_min(size_beyond(old->top, old->modest_end) / 8, MOST_LEAD));
    if (bytes >= LEAST_EXPECTED) lead = size_max(lead, LEAST_LEAD);
  }
  if (lead < LEAST_LEAD / 2 || (next != old->top && old->released_bytes == 0) ||
      old->top - old->start + 4 * lead > state->budget.limit / 8 * 7) {
    return (AddressRange){0};
  }
  uint64_t start = round_up(next, PIECE_BYTES);
  const PagerJob *job = old->pager.job;
  if (job != NULL && job->end > start && job->start <= start + 2 * MOST_LEAD) {
    if (job->done_to < job->end || job->end > start + lead) return (AddressRange){0};
    start = job->end;
  }
  uint64_t end = round_up(start + lead, PIECE_BYTES);
  if (next != old->top) end = size_min(end, round_down(old->frontier.end, PIECE_BYTES));
  return start < end && old_space_commit(old, end) ? (AddressRange){start, end} : (AddressRange){0};
}

void pager_run_ahead(HeapState *state, size_t survivor_bytes, size_t tenured_bytes) {
  Pager *pager = &state->old.pager;
  pager->patience_end = platform_high_resolution_nanoseconds() + PATIENCE_NANOSECONDS;
  const AddressRange survivors = survivor_pages(state, survivor_bytes);
  AddressRange old = old_pages(state, tenured_bytes);
  if (survivors.start == 0 && old.start == 0) return;
  if (old.start == 0 && pager->job != NULL)
    old = (AddressRange){pager->job->done_to, pager->job->end};
  start_job(&state->old, survivors, old);
}

bool pager_is_behind(const HeapState *state) {
  const Pager *pager = &state->old.pager;
  if (pager->job == NULL || !state->nursery.tenures_at_once) return false;
  const uint64_t next = next_tenured_address(&state->old);
  const uint64_t needed = next + state->nursery.eden_bytes + PIECE_BYTES;
  return pager->job->start < needed && pager->job->done_to < size_min(needed, pager->job->end) &&
         platform_high_resolution_nanoseconds() < pager->patience_end;
}

// It does not sleep, since on a busy machine the wait for a core would be longer than this one.
void pager_wait_a_little(void) {
  const int64_t end = platform_high_resolution_nanoseconds() + WAIT_NANOSECONDS;
  while (platform_high_resolution_nanoseconds() < end) sched_yield();
}
