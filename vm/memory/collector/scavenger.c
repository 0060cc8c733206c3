// The collector of young objects. It copies depth first, which keeps an object near those that it
// refers to. An object that survives eden goes to a survivor space, and from there to old space.
// What is left behind becomes a forwarder, so those made by become need no case of their own.
//
// If far more survives than eden's size was chosen for, the scavenge stops copying and *promotes*
// eden whole: its pages become part of old space, so that all its objects move by one distance, and
// one walk updates them. That is several times cheaper, and leaves the garbage to a cycle.
#include "platform/virtual_memory.h"
#include "vm/memory/collector/phases.h"

enum {
  LARGEST_BUFFERED_BYTES = LARGE_HOLE_BYTES / 2,
  BY_CARDS = 1,    // Added to an entry of weak_objects.
  READ_AHEAD = 8,  // In the remembered set: twice so far for an object, then for what it refers to.
  // What things cost, in MOST_SCAVENGE_WORK's units.
  WORD_WORK = 3,
  COPY_WORK = 8,
  HOLE_WORK = 32,
  REMEMBERED_WORK = 40,
};

typedef struct Scavenger {
  HeapVisitor visitor;
  Heap *heap;
  HeapState *state;
  uint64_t from_start;  // Eden and the old survivors.
  size_t from_words;
  AddressRange aged;    // The old survivors.
  AddressRange to;      // The room left for new survivors.
  AddressRange buffer;  // The room left for tenured objects.
  WordVector stack;     // Copies whose slots have not been scanned.
  size_t tenured_objects;
  size_t tenured_bytes;
  size_t root_count;
  int64_t work;       // Of copying.
  int64_t most_work;  // Beyond which eden is promoted.
  AddressRange eden;
  uint64_t distance;      // By which eden has been promoted, or 0.
  AddressRange unwalked;  // What is promoted and has not been updated.
  bool reports_tenured;   // To the evacuator.
  bool fires_ephemerons;
} Scavenger;

// Rotating moves a tag to the top, so one comparison tests both tag and range.
ALWAYS_INLINE bool is_in_range(Oop oop, uint64_t start, size_t words) {
  uint64_t offset = oop - start;
  return ((offset >> TAG_BITS) | (offset << (64 - TAG_BITS))) < words;
}

ALWAYS_INLINE bool is_condemned(const Scavenger *scavenger, Oop oop) {
  return is_in_range(oop, scavenger->from_start, scavenger->from_words);
}

ALWAYS_INLINE bool is_promoted(const Scavenger *scavenger, Oop condemned) {
  return scavenger->distance != 0 && condemned >= scavenger->eden.start &&
         condemned < scavenger->eden.end;
}

// The walk turns a promoted forwarder into a free chunk, which still leads to the copy.
ALWAYS_INLINE bool leads_elsewhere(Oop object) {
  return object_class_index(object) <= CLASS_INDEX_FORWARDER;
}

// Where the object is now: condemned still, if it has not been reached.
ALWAYS_INLINE Oop current_place(const Scavenger *scavenger, Oop oop) {
  while (is_condemned(scavenger, oop)) {
    if (is_promoted(scavenger, oop)) oop += scavenger->distance;
    if (!leads_elsewhere(oop)) break;
    oop = object_slot(oop, 0);
  }
  return oop;
}

static uint64_t tenure_slowly(Scavenger *scavenger, size_t bytes) {
  HeapState *state = scavenger->state;
  if (scavenger->buffer.start + bytes == scavenger->buffer.end) {
    scavenger->buffer.start += bytes;
    return scavenger->buffer.start - bytes;
  }
  if (bytes > LARGEST_BUFFERED_BYTES && scavenger->buffer.start != scavenger->buffer.end) {
    // With the buffer returned, the top can rise without leaving a hole.
    if (scavenger->buffer.end == state->old.top) {
      old_space_return_buffer(state, scavenger->buffer);
      scavenger->buffer = (AddressRange){0};
    }
    uint64_t start = old_space_allocate(state, bytes);
    if (start == 0) heap_die_of_exhaustion(scavenger->heap);
    return start;
  }
  scavenger->work += HOLE_WORK;
  old_space_return_buffer(state, scavenger->buffer);
  scavenger->buffer = old_space_take_buffer(state, bytes);
  if (scavenger->buffer.start == 0) heap_die_of_exhaustion(scavenger->heap);
  scavenger->buffer.start += bytes;
  return scavenger->buffer.start - bytes;
}

// Finds room for a copy, and clears the flag in `header` if the copy will be old.
ALWAYS_INLINE uint64_t place_copy(Scavenger *scavenger, Oop object, size_t bytes,
                                  uint64_t *header) {
  scavenger->work += COPY_WORK + (int64_t)(bytes / OBJECT_SLOT_BYTES * WORD_WORK);
  uint64_t start = scavenger->to.start;
  if (start + bytes <= scavenger->to.end &&
      object - scavenger->aged.start >= scavenger->aged.end - scavenger->aged.start) {
    scavenger->to.start = start + bytes;
    return start;
  }
  *header &= ~HEADER_REMEMBERED;
  scavenger->tenured_objects++;
  scavenger->tenured_bytes += bytes;
  start = scavenger->buffer.start;
  // What is left of the buffer must be able to become a free chunk.
  if (UNLIKELY(start + bytes + OBJECT_MINIMUM_BYTES > scavenger->buffer.end))
    return tenure_slowly(scavenger, bytes);
  scavenger->buffer.start = start + bytes;
  return start;
}

ALWAYS_INLINE Oop finish_copy(Scavenger *scavenger, Oop object, Oop copy, uint64_t header) {
  object_set_header(copy, header);
  object_set_header(object, (header & ~OVERFLOW_SLOT_COUNT_MASK) |
                                header_make(CLASS_INDEX_FORWARDER, FORMAT_FORWARDER, 0));
  object_init_slot(object, 0, copy);
  // What was made at about the same time tends to survive with it, and has left the cache too.
  __builtin_prefetch(words_at(object - CACHE_LINE_BYTES), 1);
  __builtin_prefetch(words_at(object + CACHE_LINE_BYTES), 1);
  __builtin_prefetch(words_at(object + 8 * (uint64_t)CACHE_LINE_BYTES), 1);
  if (!format_is_bits(header_format(header))) word_vector_push(&scavenger->stack, copy);
  return copy;
}

// Large pages stay whole, since both places are aligned to them.
static void promote_eden(Scavenger *scavenger) {
  HeapState *state = scavenger->state;
  const size_t bytes = scavenger->eden.end - scavenger->eden.start;
  const size_t pages = platform_round_up_to_pages(bytes);
  const size_t room = pages + LARGE_PAGE + 2 * (size_t)OBJECT_MINIMUM_BYTES;
  const uint64_t place =
      room < heap_available_bytes(scavenger->heap) ? old_space_allocate(state, room) : 0;
  if (place == 0) {
    scavenger->most_work = INT64_MAX;
    return;
  }
  ephemerons_release_all(&state->young_ephemerons);
  const uint64_t start = round_up(place + OBJECT_MINIMUM_BYTES, LARGE_PAGE);
  for (size_t done = 0; done < pages; done += LARGE_PAGE) {
    platform_memory_move(words_at(start + done), words_at(scavenger->eden.start + done),
                         size_min(pages - done, LARGE_PAGE));
  }
  old_space_return_buffer(state, (AddressRange){start + bytes, place + room});
  old_space_return_buffer(state, (AddressRange){place, start});
  scavenger->distance = start - scavenger->eden.start;
  scavenger->unwalked = (AddressRange){start, start + bytes};
  scavenger->tenured_bytes += bytes;
  state->statistics.promotions++;
}

static __attribute__((noinline)) Oop evacuate_unusual(Scavenger *scavenger, Oop object) {
  if (scavenger->work > scavenger->most_work && scavenger->distance == 0) promote_eden(scavenger);
  object = current_place(scavenger, object);
  if (!is_condemned(scavenger, object)) return object;
  if (object_has_flag(object, HEADER_COLLECTOR))
    ephemerons_key_reached(&scavenger->state->young_ephemerons, object);
  uint64_t header = object_header(object);
  uint64_t start = object_start(object);
  size_t bytes = object_end(object) - start;
  uint64_t place = place_copy(scavenger, object, bytes, &header);
  memcpy(words_at(place), words_at(start), bytes);
  return finish_copy(scavenger, object, place + (object - start), header);
}

ALWAYS_INLINE Oop evacuate(Scavenger *scavenger, Oop object) {
  if (UNLIKELY(scavenger->work > scavenger->most_work)) return evacuate_unusual(scavenger, object);
  uint64_t header = object_header(object);
  if (header_class_index(header) == CLASS_INDEX_FORWARDER) {
    Oop target = object_slot(object, 0);
    return LIKELY(!is_condemned(scavenger, target)) ? target : evacuate_unusual(scavenger, target);
  }
  size_t slot_count = header >> HEADER_SLOT_COUNT_SHIFT;
  if (UNLIKELY(slot_count > 32 || (header & HEADER_COLLECTOR)))
    return evacuate_unusual(scavenger, object);
  size_t words = 1 + size_max(slot_count, 1);
  Oop copy = place_copy(scavenger, object, words * OBJECT_SLOT_BYTES, &header);
  // Two words at a time from the end. The header is either part of the last pair or not needed.
  for (size_t end = words; end >= 2; end -= 2) {
    memcpy(words_at(copy) + end - 2, words_at(object) + end - 2, 2 * OBJECT_SLOT_BYTES);
    __asm__("");  // Keeps the loop from becoming a call, which costs more at these sizes.
  }
  return finish_copy(scavenger, object, copy, header);
}

ALWAYS_INLINE void update_slot(Scavenger *scavenger, Oop object, Oop *slot, Oop value) {
  Barrier *barrier = &scavenger->heap->barrier;
  *slot = value;
  if (!object_has_flag(object, HEADER_REMEMBERED) && barrier_is_young(barrier, value))
    barrier_remember(barrier, object, slot);
}

ALWAYS_INLINE void scan_slots(Scavenger *scavenger, Oop object, Oop *slot, const Oop *end) {
  uint64_t from_start = scavenger->from_start;
  size_t from_words = scavenger->from_words;
  for (; slot < end; slot++) {
    if (is_in_range(*slot, from_start, from_words))
      update_slot(scavenger, object, slot, evacuate(scavenger, *slot));
  }
}

static void scan_weakly(Scavenger *scavenger, Oop object, Oop *slot, const Oop *end) {
  for (; slot < end; slot++) {
    if (!is_condemned(scavenger, *slot)) continue;
    Oop value = current_place(scavenger, *slot);
    if (is_condemned(scavenger, value)) {
      value = scavenger->heap->nil_object;
      scavenger->state->needs_finalization = true;
    }
    update_slot(scavenger, object, slot, value);
  }
}

// The cycle looks afterwards, when these slots and any forwarders in them are up to date.
static void report(Scavenger *scavenger, Oop object, const Oop *first, const Oop *end) {
  WordVector *written = &scavenger->state->written;
  uint64_t *latest = written->count != 0 ? written->words + written->count - 3 : NULL;
  if (latest != NULL && latest[0] == object && object_slots(object) + latest[2] == first) {
    latest[2] += (size_t)(end - first);
    return;
  }
  word_vector_push(written, object);
  word_vector_push(written, (size_t)(first - object_slots(object)));
  word_vector_push(written, (size_t)(end - object_slots(object)));
}

static void report_whole(Scavenger *scavenger, Oop object) {
  report(scavenger, object, object_slots(object),
         object_slots(object) + object_pointer_slot_count(object));
}

static bool cycle_must_hear_of(const Scavenger *scavenger, Oop object) {
  const HeapState *state = scavenger->state;
  return scavenger->reports_tenured ||
         (state->marker.is_incremental && marker_has_scanned(state, object));
}

typedef void SlotScanner(Scavenger *scavenger, Oop object, Oop *slot, const Oop *end);

// The slots are found first, with no branch that depends on them, so that what they refer to can be
// fetched all at once.
static void scan_cards(Scavenger *scavenger, Oop object, const AddressRange *cards,
                       size_t card_count, SlotScanner *scan) {
  const uint64_t from_start = scavenger->from_start;
  const size_t from_words = scavenger->from_words;
  Oop *found[CARD_BATCH * CARD_BYTES / OBJECT_SLOT_BYTES];
  size_t count = 0;
  for (const AddressRange *card = cards; card < cards + card_count; card++) {
    for (Oop *slot = words_at(card->start); slot < words_at(card->end); slot++) {
      found[count] = slot;
      count += is_in_range(*slot, from_start, from_words);
    }
  }
  for (size_t i = 0; i < count; i++) __builtin_prefetch(words_at(*found[i]), 1);
  for (size_t i = 0; i < count; i++) scan(scavenger, object, found[i], found[i] + 1);
}

static void scan_dirty_cards(Scavenger *scavenger, Oop object, SlotScanner *scan) {
  const bool reports = cycle_must_hear_of(scavenger, object);
  CardWalk walk = cards_start_walk(&scavenger->heap->barrier, object);
  for (CardBatch batch; cards_take_batch(&walk, &batch);) {
    for (size_t i = 0; reports && i < batch.count; i++)
      report(scavenger, object, words_at(batch.each[i].start), words_at(batch.each[i].end));
    for (size_t i = 0; i < batch.count; i += CARD_BATCH)
      scan_cards(scavenger, object, batch.each + i, size_min(batch.count - i, CARD_BATCH), scan);
  }
}

// Answers how many leading slots are to be scanned now.
static size_t defer_weak_slots(Scavenger *scavenger, Oop object, uint64_t by_cards) {
  size_t count = object_pointer_slot_count(object);
  if (object_format(object) == FORMAT_WEAK) {
    word_vector_push(&scavenger->state->weak_objects, object | by_cards);
    return heap_strong_slot_count(scavenger->heap, object);
  }
  if (object_format(object) != FORMAT_EPHEMERON || count == 0 || !scavenger->fires_ephemerons)
    return count;
  Oop key = current_place(scavenger, object_slot(object, EPHEMERON_KEY));
  if (!is_condemned(scavenger, key)) return count;
  ephemerons_await_key(&scavenger->state->young_ephemerons, object, key);
  return 0;
}

ALWAYS_INLINE void drain(Scavenger *scavenger) {
  while (scavenger->stack.count != 0) {
    Oop object = word_vector_pop(&scavenger->stack);
    uint64_t header = object_header(object);
    if (UNLIKELY(scavenger->reports_tenured) && !heap_is_young(scavenger->heap, object))
      report_whole(scavenger, object);
    size_t count = header >> HEADER_SLOT_COUNT_SHIFT;
    if (UNLIKELY(header_format(header) >= FORMAT_WEAK || count == HEADER_SLOT_COUNT_OVERFLOW)) {
      count = defer_weak_slots(scavenger, object, 0);
    } else if (UNLIKELY(header_class_index(header) == CLASS_INDEX_CONTEXT)) {
      count = object_pointer_slot_count(object);
    }
    scan_slots(scavenger, object, object_slots(object), object_slots(object) + count);
  }
}

// Each element is followed in memory by what it refers to, as a walk of the array will want it.
static void scan_and_drain(Scavenger *scavenger, Oop object, Oop *slot, const Oop *end) {
  for (; slot < end; slot++) {
    if (!is_condemned(scavenger, *slot)) continue;
    if (end - slot > 8 && is_condemned(scavenger, slot[8]))
      __builtin_prefetch(words_at(slot[8]), 1);
    update_slot(scavenger, object, slot, evacuate(scavenger, *slot));
    drain(scavenger);
  }
}

// What scattered old objects refer to is scattered in eden too.
ALWAYS_INLINE void prefetch_referents(const Scavenger *scavenger, Oop object) {
  const size_t count = size_min(object_header(object) >> HEADER_SLOT_COUNT_SHIFT, READ_AHEAD);
  for (size_t i = 0; i < count; i++) {
    // Choosing the address costs less than a branch that cannot be foreseen.
    const Oop value = object_slot(object, i);
    __builtin_prefetch(words_at(is_condemned(scavenger, value) ? value : object), 1);
  }
}

static void scan_remembered(Scavenger *scavenger, const WordVector *remembered) {
  for (size_t i = 0; i < remembered->count; i++) {
    if (i + 2 * (size_t)READ_AHEAD < remembered->count) {
      __builtin_prefetch(words_at(remembered->words[i + 2 * (size_t)READ_AHEAD]), 1);
      prefetch_referents(scavenger, remembered->words[i + READ_AHEAD]);
    }
    Oop object = remembered->words[i];
    bool by_cards = !object_has_flag(object, HEADER_REMEMBERED);
    object_clear_flag(object, HEADER_REMEMBERED | HEADER_HAS_DIRTY_CARDS);
    const uint32_t format = object_format(object);
    if (by_cards && format != FORMAT_WEAK && format != FORMAT_EPHEMERON) {
      scan_dirty_cards(scavenger, object, scan_and_drain);
      continue;
    }
    if ((!by_cards || format != FORMAT_WEAK) && cycle_must_hear_of(scavenger, object))
      report_whole(scavenger, object);
    const size_t count = defer_weak_slots(scavenger, object, by_cards ? BY_CARDS : 0);
    scan_and_drain(scavenger, object, object_slots(object), object_slots(object) + count);
  }
}

// Weak slots and ephemerons count as strong here.
static void walk_promoted(Scavenger *scavenger) {
  const uint64_t eden_start = scavenger->eden.start;
  const size_t eden_words = (scavenger->eden.end - eden_start) / OBJECT_SLOT_BYTES;
  const uint64_t from_start = scavenger->from_start;
  const size_t from_words = scavenger->from_words;
  const uint64_t distance = scavenger->distance;
  const AddressRange range = scavenger->unwalked;
  scavenger->unwalked = (AddressRange){0};
  for (uint64_t address = range.start; address < range.end;) {
    __builtin_prefetch(words_at(address + KILOBYTE), 1);
    const Oop object = object_starting_at(address);
    address = object_end(object);
    if (leads_elsewhere(object)) {
      object_turn_free(object);
      continue;
    }
    const Oop *end = object_slots(object) + object_pointer_slot_count(object);
    object_clear_flag(object, HEADER_REMEMBERED);
    for (Oop *slot = object_slots(object); slot < end; slot++) {
      if (!is_in_range(*slot, from_start, from_words)) continue;
      if (is_in_range(*slot, eden_start, eden_words) && !leads_elsewhere(*slot + distance)) {
        *slot += distance;
      } else {
        update_slot(scavenger, object, slot, evacuate_unusual(scavenger, *slot));
      }
    }
  }
  drain(scavenger);
}

static void visit_root(HeapVisitor *visitor, Oop *slot) {
  Scavenger *scavenger = (Scavenger *)visitor;
  scavenger->root_count++;
  if (is_condemned(scavenger, *slot)) *slot = evacuate(scavenger, *slot);
}

static bool visit_weak_root(HeapVisitor *visitor, Oop *slot) {
  Scavenger *scavenger = (Scavenger *)visitor;
  *slot = current_place(scavenger, *slot);
  return !is_condemned(scavenger, *slot);
}

// Young classes are strong: only a full collection learns which indices instances still carry.
static void scan_young_classes(Scavenger *scavenger) {
  WordVector *young = &scavenger->state->classes.young;
  size_t kept = 0;
  for (size_t i = 0; i < young->count; i++) {
    Oop *entry = &scavenger->heap->class_table[young->words[i]];
    heap_visit(&scavenger->visitor, entry);
    if (heap_is_young(scavenger->heap, *entry)) young->words[kept++] = young->words[i];
  }
  young->count = kept;
}

static void trace_the_rest(Scavenger *scavenger) {
  Ephemerons *ephemerons = &scavenger->state->young_ephemerons;
  for (;;) {
    if (scavenger->unwalked.start != 0) {
      walk_promoted(scavenger);
    } else if (ephemerons->ready.count != 0) {
      const Oop object = word_vector_pop(&ephemerons->ready);
      scan_and_drain(scavenger, object, object_slots(object),
                     object_slots(object) + object_pointer_slot_count(object));
    } else if (ephemerons_may_wait(ephemerons)) {
      ephemerons_fire_all(scavenger->state, ephemerons);
    } else {
      break;
    }
  }
  ephemerons_forget(ephemerons);
}

// The objects of a promoted eden are too many to show to the evacuator.
static void tell_cycle(const Scavenger *scavenger) {
  HeapState *state = scavenger->state;
  if (state->marker.is_incremental) {
    marker_review_writes(scavenger->heap);
  } else if (scavenger->distance != 0) {
    evacuator_end(scavenger->heap);
  } else {
    evacuator_review_writes(state);
  }
  word_vector_reset(&state->written);
}

static void clear_weak_slots(Scavenger *scavenger) {
  WordVector *weak_objects = &scavenger->state->weak_objects;
  for (size_t i = 0; i < weak_objects->count; i++) {
    Oop object = weak_objects->words[i] & ~(uint64_t)BY_CARDS;
    if (weak_objects->words[i] & BY_CARDS) {
      scan_dirty_cards(scavenger, object, scan_weakly);
    } else {
      scan_weakly(scavenger, object, object_slots(object),
                  object_slots(object) + object_pointer_slot_count(object));
    }
  }
  word_vector_reset(weak_objects);
}

// A stale reference to a young object then fails at once.
static void poison(AddressRange range) {
  memset(words_at(range.start), 0xF8, range.end - range.start);
}

ScavengeCost scavenger_run(Heap *heap, ScavengePlan plan) {
  HeapState *state = heap->state;
  Nursery *nursery = &state->nursery;
  bool aged_are_below = nursery->survivors.start < nursery->eden_start;
  uint64_t to_start =
      aged_are_below ? nursery->eden_end : nursery->eden_start - nursery->survivor_bytes;
  uint64_t from_start = aged_are_below ? nursery->survivors.start : nursery->eden_start;
  uint64_t from_end = aged_are_below ? nursery->eden_end : nursery->survivors.end;
  Scavenger scavenger = {
      .visitor = {HEAP_PASS_SCAVENGE, visit_root, visit_weak_root},
      .heap = heap,
      .state = state,
      .from_start = from_start,
      .from_words = (from_end - from_start) / OBJECT_SLOT_BYTES,
      .aged = nursery->survivors,
      .to = {to_start, to_start + plan.survivor_room},
      .stack = state->work,
      .most_work = INT64_MAX,  // The client reads the objects of its roots at once.
      .eden = {nursery->eden_start, heap->young_top},
      .reports_tenured = state->evacuator.stage == EVACUATION_INDEXING ||
                         state->evacuator.stage == EVACUATION_MOVING,
      .fires_ephemerons = plan.fires_ephemerons,
  };
  WordVector remembered = heap->barrier.remembered;
  heap->barrier.remembered = state->spare_remembered;
  const int64_t remembered_cost = BARRIER_ROOM - heap->barrier.room;
  heap->barrier.room = INT64_MAX;

  scan_young_classes(&scavenger);
  heap_visit_roots(heap, &scavenger.visitor);
  // A byte takes less than a unit of work, so a small eden cannot be to blame for much.
  if (plan.most_work != 0 && heap->young_top - nursery->eden_start > plan.most_work / 2)
    scavenger.most_work = (int64_t)plan.most_work;
  drain(&scavenger);
  scan_remembered(&scavenger, &remembered);
  trace_the_rest(&scavenger);
  clear_weak_slots(&scavenger);
  heap_visit_weak_roots(heap, &scavenger.visitor);

  if (scavenger.buffer.start != 0) state->old.frontier = scavenger.buffer;
  old_space_return_buffer(state, scavenger.buffer);
  tell_cycle(&scavenger);
  // What refers to survivors has stayed remembered.
  const size_t carried_over = (size_t)(INT64_MAX - heap->barrier.room);
  heap->barrier.room = (int64_t)size_max(size_beyond(BARRIER_ROOM, carried_over), BARRIER_ROOM / 4);
  state->is_scavenge_requested = false;
  const ScavengeCost cost = {
      .copied_bytes = scavenger.tenured_bytes + (scavenger.to.start - to_start),
      .aged_bytes = scavenger.aged.end - scavenger.aged.start,
      .root_bytes = (scavenger.root_count + remembered.count) * OBJECT_SLOT_BYTES,
      .work = (size_t)(scavenger.work + remembered_cost * REMEMBERED_WORK),
      .has_promoted = scavenger.distance != 0};
  word_vector_reset(&remembered);
  word_vector_reset(&scavenger.stack);
  state->spare_remembered = remembered;
  state->work = scavenger.stack;
  state->statistics.allocated_bytes += heap->young_top - nursery->eden_start;
  state->statistics.tenured_objects += scavenger.tenured_objects;
  state->statistics.tenured_bytes += scavenger.tenured_bytes;
  if (state->options.verify) {
    poison(nursery->survivors);
    poison((AddressRange){nursery->eden_start, heap->young_top});
  }
  nursery->survivors = (AddressRange){to_start, scavenger.to.start};
  nursery->touched_end = size_max(nursery->touched_end, heap->young_top);
  heap->young_top = nursery->eden_start;
  heap->has_forwarders = state->has_old_forwarders;
  return cost;
}
