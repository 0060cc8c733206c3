// Checks the heap's invariants, trusting nothing that it reads. A first walk finds where objects
// start; a second checks every reference against that.
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "vm/memory/heap/state.h"

#define LISTED_FLAGS (HEADER_REMEMBERED | HEADER_HAS_DIRTY_CARDS)

typedef struct Verifier {
  HeapVisitor visitor;
  Heap *heap;
  AddressRange ranges[HEAP_RANGES];
  uint64_t *starts[HEAP_RANGES];  // A bit for each word that is the header of an object.
  size_t flagged_count;
  char *message;
  size_t message_size;
  bool has_failed;
} Verifier;

__attribute__((format(printf, 3, 4))) static bool fail(Verifier *verifier, Oop object,
                                                       const char *format, ...) {
  if (verifier->has_failed) return false;
  verifier->has_failed = true;
  char fault[160];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fault, sizeof fault, format, arguments);
  va_end(arguments);
  if (object == 0) {
    snprintf(verifier->message, verifier->message_size, "%s", fault);
  } else {
    snprintf(verifier->message, verifier->message_size,
             "the object at %#" PRIx64 " (header %#" PRIx64 ") %s", object, object_header(object),
             fault);
  }
  return false;
}

ALWAYS_INLINE bool is_object(const Verifier *verifier, Oop oop) {
  for (size_t i = 0; i < HEAP_RANGES; i++) {
    if (oop >= verifier->ranges[i].start && oop < verifier->ranges[i].end) {
      size_t word = (oop - verifier->ranges[i].start) / OBJECT_SLOT_BYTES;
      return oop_is_pointer(oop) && ((verifier->starts[i][word / 64] >> (word % 64)) & 1);
    }
  }
  return false;
}

ALWAYS_INLINE bool is_value(const Verifier *verifier, Oop oop) {
  switch (oop & TAG_MASK) {
    case TAG_POINTER:
      return is_object(verifier, oop);
    case TAG_SMALL_INTEGER:
    case TAG_SMALL_FLOAT:
      return true;
    case TAG_CHARACTER:
      return (oop >> TAG_BITS) <= UINT32_MAX;
    default:
      return false;
  }
}

// A reference to what a marking has missed is thus a fault from the moment that it ends.
static bool is_free(const Heap *heap, Oop object) {
  return object_class_index(object) == CLASS_INDEX_FREE || sweeper_will_free(heap->state, object);
}

static bool find_starts(Verifier *verifier, size_t index) {
  AddressRange range = verifier->ranges[index];
  uint64_t *starts = calloc((range.end - range.start) / OBJECT_SLOT_BYTES / 64 + 1, sizeof *starts);
  verifier->starts[index] = starts;
  if (starts == NULL) return fail(verifier, 0, "there is not enough memory to check the heap");
  for (uint64_t address = range.start; address < range.end;) {
    Oop object = object_starting_at(address);
    if (object + OBJECT_MINIMUM_BYTES > range.end || object_start(object) != address ||
        object_slot_count(object) >= (range.end - object) / OBJECT_SLOT_BYTES) {
      return fail(verifier, 0, "the object at %#" PRIx64 " has an impossible size", address);
    }
    __builtin_prefetch(words_at(address + 2 * KILOBYTE));
    size_t word = (object - range.start) / OBJECT_SLOT_BYTES;
    if (!is_free(verifier->heap, object)) starts[word / 64] |= UINT64_C(1) << (word % 64);
    address = object_end(object);
  }
  return true;
}

const char *object_shape_fault(Oop object) {
  uint32_t format = object_format(object);
  if (format == 6 || format == 8 || (format == FORMAT_FORWARDER) != object_is_forwarder(object)) {
    return "has an impossible format";
  }
  if (object_slot_count(object) == 0 &&
      (format_is_compiled_code(format) || format_unused_elements(format) != 0)) {
    return "is too short for its format";
  }
  if (format_is_compiled_code(format) &&
      ((object_slot(object, 0) & TAG_MASK) != TAG_SMALL_INTEGER ||
       method_first_bytecode_offset(object) > object_byte_count(object))) {
    return "is compiled code with a bad header";
  }
  return NULL;
}

static bool check_header(Verifier *verifier, Oop object) {
  Heap *heap = verifier->heap;
  uint32_t class_index = object_class_index(object);
  const char *fault = object_shape_fault(object);
  if (fault != NULL) return fail(verifier, object, "%s", fault);
  // A heap made by hand may leave the classes that the VM knows by index undefined.
  if (class_index >= CLASS_INDEX_FIRST_FREE && object > heap->true_object &&
      heap_class_at(heap, class_index) == 0) {
    return fail(verifier, object, "has no class");
  }
  if (object_has_flag(object, HEADER_COLLECTOR) &&
      (heap_is_young(heap, object) || !heap->state->marker.is_incremental))
    return fail(verifier, object, "has the collector's flag");
  if (!heap_is_young(heap, object)) {
    verifier->flagged_count += object_has_flag(object, LISTED_FLAGS);
  } else if ((object_header(object) & (LISTED_FLAGS | HEADER_PINNED)) != HEADER_REMEMBERED) {
    return fail(verifier, object, "is young, and has the flags of an old object");
  }
  return true;
}

static bool is_remembered(const Heap *heap, Oop object, size_t index) {
  if (object_has_flag(object, HEADER_REMEMBERED)) return true;
  const Barrier *barrier = &heap->barrier;
  const uint8_t *first = barrier_card(barrier, (uint64_t)object_slots(object));
  const uint8_t *last =
      barrier_card(barrier, object + object_pointer_slot_count(object) * OBJECT_SLOT_BYTES);
  const uint8_t *card = barrier_card(barrier, (uint64_t)(object_slots(object) + index));
  return object_has_flag(object, HEADER_HAS_DIRTY_CARDS) &&
         (card == first || card == last || *card == CARD_WHOLE ||
          *card == barrier_card_for_only(object_slots(object) + index));
}

static bool check_slots(Verifier *verifier, Oop object) {
  Heap *heap = verifier->heap;
  size_t count = object_pointer_slot_count(object);
  for (size_t i = 0; i < count; i++) {
    Oop value = object_slot(object, i);
    if (!is_value(verifier, value)) {
      return fail(verifier, object, "has %#" PRIx64 ", which is no object, in slot %zu", value, i);
    }
    if (heap_is_young(heap, value) && !is_remembered(heap, object, i)) {
      return fail(verifier, object, "has a young object in slot %zu and is not remembered", i);
    }
    if (!heap->has_forwarders && oop_is_forwarder(value) && !object_is_forwarder(object)) {
      return fail(verifier, object, "has a forwarder in slot %zu when there should be none", i);
    }
  }
  return true;
}

static bool check_objects(Verifier *verifier, AddressRange range) {
  for (uint64_t address = range.start; address < range.end;) {
    Oop object = object_starting_at(address);
    __builtin_prefetch(words_at(address + 2 * KILOBYTE));
    address = object_end(object);
    if (is_free(verifier->heap, object)) continue;
    if (!check_header(verifier, object) || !check_slots(verifier, object)) return false;
  }
  return true;
}

static bool check_remembered_set(Verifier *verifier) {
  const WordVector *remembered = &verifier->heap->barrier.remembered;
  for (size_t i = 0; i < remembered->count; i++) {
    if (!is_object(verifier, remembered->words[i]) ||
        !object_has_flag(remembered->words[i], LISTED_FLAGS)) {
      return fail(verifier, 0, "the remembered set holds %#" PRIx64 " wrongly",
                  remembered->words[i]);
    }
  }
  return remembered->count == verifier->flagged_count ||
         fail(verifier, 0, "%zu old objects are flagged as remembered, but the set holds %zu",
              verifier->flagged_count, remembered->count);
}

static bool check_holes(Verifier *verifier) {
  const HeapState *state = verifier->heap->state;
  const OldSpace *old = &state->old;
  size_t bytes = 0;
  for (size_t bin = 0; bin < HOLE_BINS; bin++) {
    for (uint64_t start = old->holes.first[bin]; start != 0 && bytes <= old->holes.bytes;) {
      if (start < old->start || start >= old->top || sweeper_will_free(state, start) ||
          object_class_index(object_starting_at(start)) != CLASS_INDEX_FREE) {
        return fail(verifier, 0, "a list of holes has %#" PRIx64 ", which is none", start);
      }
      bytes += object_end(object_starting_at(start)) - start;
      start = object_slot(object_starting_at(start), 0);
    }
  }
  return (bytes == old->holes.bytes && (cycle_is_running(state) || old->unswept_bytes == 0)) ||
         fail(verifier, 0, "the free memory of old space is miscounted");
}

static void check_root(Verifier *verifier, const Oop *slot, bool may_be_forwarder) {
  if (!is_object(verifier, *slot)) {
    fail(verifier, 0, "the root at %p holds %#" PRIx64 ", which is no object", (const void *)slot,
         *slot);
  } else if (object_is_forwarder(*slot) && !may_be_forwarder) {
    fail(verifier, 0, "the root at %p holds a forwarder", (const void *)slot);
  }
}

static void visit_root(HeapVisitor *visitor, Oop *slot) {
  Verifier *verifier = (Verifier *)visitor;
  check_root(verifier, slot, verifier->heap->has_forwarders);
}

static bool visit_weak_root(HeapVisitor *visitor, Oop *slot) {
  check_root((Verifier *)visitor, slot, false);
  return true;
}

bool heap_verify(Heap *heap, char *message, size_t message_size) {
  Verifier verifier = {.visitor = {HEAP_PASS_VERIFY, visit_root, visit_weak_root},
                       .heap = heap,
                       .message = message,
                       .message_size = message_size};
  heap_ranges(heap, verifier.ranges);
  bool is_sound = true;
  for (size_t i = 0; is_sound && i < HEAP_RANGES; i++) is_sound = find_starts(&verifier, i);
  for (size_t i = 0; is_sound && i < HEAP_RANGES; i++)
    is_sound = check_objects(&verifier, verifier.ranges[i]);
  if (is_sound && check_remembered_set(&verifier) && check_holes(&verifier))
    heap_visit_all_roots(heap, &verifier.visitor);
  for (size_t i = 0; i < HEAP_RANGES; i++) free(verifier.starts[i]);
  return !verifier.has_failed;
}
