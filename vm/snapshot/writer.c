// Writes the heap as one segment with no free chunk, at the address that both this VM and the Pharo
// VM load without relocating. Objects are put into their saved form on the way through a buffer, so
// a failure leaves the heap as it was.
// The class table's pages come straight after the hidden roots, because the Pharo VM assumes that
// the first of them never moves. The mourners come last.
#include <errno.h>
#include <stdlib.h>

#include "vm/snapshot/saving.h"

enum {
  BUFFER_WORDS = CHECKSUM_PIECE_BYTES / sizeof(uint64_t),
  MOURNERS_PER_PAGE = STACK_PAGE_SLOTS - STACK_FIRST_ENTRY,
};

struct Writer {
  Heap *heap;
  const SnapshotSettings *settings;
  WordVector gaps;  // For each free chunk: its address, and the free bytes up to its end.
  uint64_t first_gap;
  size_t class_pages;
  size_t mourner_pages;
  size_t class_pages_bytes;
  uint64_t mourner_pages_start;  // These two are saved addresses.
  uint64_t end;

  // The heap that is being written.
  const DiskCalls *calls;
  int descriptor;
  int os_error;  // Once it is not 0, nothing more is written.
  uint64_t heap_offset;
  uint64_t written;
  uint64_t sum;
  size_t used;
  uint64_t buffer[BUFFER_WORDS];
};

static void flush(Writer *writer) {
  size_t bytes = writer->used * sizeof(uint64_t);
  writer->sum += checksum_of(writer->buffer, bytes, writer->written);
  if (writer->os_error == 0 &&
      !disk_write(writer->calls, writer->descriptor, writer->heap_offset + writer->written,
                  writer->buffer, bytes))
    writer->os_error = errno;
  writer->written += bytes;
  writer->used = 0;
}

ALWAYS_INLINE void put(Writer *writer, uint64_t word) {
  if (UNLIKELY(writer->used == BUFFER_WORDS)) flush(writer);
  writer->buffer[writer->used++] = word;
}

static void put_words(Writer *writer, const void *words, size_t count) {
  for (size_t done = 0; done < count;) {
    if (writer->used == BUFFER_WORDS) flush(writer);
    size_t part = size_min(count - done, BUFFER_WORDS - writer->used);
    memcpy(writer->buffer + writer->used, (const uint64_t *)words + done, part * sizeof(uint64_t));
    writer->used += part;
    done += part;
  }
}

static size_t free_bytes_below(const Writer *writer, uint64_t address) {
  const uint64_t *gap = writer->gaps.words;
  for (size_t count = writer->gaps.count / 2; count > 1; count -= count / 2) {
    if (gap[count / 2 * 2] < address) gap += count / 2 * 2;
  }
  return gap[1];
}

ALWAYS_INLINE Oop saved_form(const Writer *writer, Oop oop) {
  if (oop_is_immediate(oop)) return oop;
  if (UNLIKELY(oop > writer->first_gap)) oop -= free_bytes_below(writer, oop);
  uint64_t offset = oop - writer->heap->nil_object;
  return USUAL_OLD_START + offset + (offset < FIRST_OBJECTS_BYTES ? 0 : writer->class_pages_bytes);
}

static void plan(Writer *writer) {
  const HeapState *state = writer->heap->state;
  size_t free_bytes = 0;
  for (uint64_t address = state->old.start; address < state->old.top;) {
    Oop object = object_starting_at(address);
    if (object_class_index(object) == CLASS_INDEX_FREE) {
      free_bytes += object_end(object) - address;
      word_vector_push(&writer->gaps, address);
      word_vector_push(&writer->gaps, free_bytes);
    }
    address = object_end(object);
  }
  writer->first_gap = writer->gaps.count == 0 ? UINT64_MAX : writer->gaps.words[0];
  // The Pharo VM takes the first two pages for granted.
  writer->class_pages = size_max((state->classes.end + CLASS_PAGE_SLOTS - 1) / CLASS_PAGE_SLOTS, 2);
  size_t mourners = state->mourners.queue.count - state->mourners.first;
  // It makes its queue only in a full collection, and crashes if a scavenge needs one before that.
  writer->mourner_pages = size_max((mourners + MOURNERS_PER_PAGE - 1) / MOURNERS_PER_PAGE, 1);
  writer->class_pages_bytes = writer->class_pages * object_bytes_for_slots(CLASS_PAGE_SLOTS);
  writer->mourner_pages_start = USUAL_OLD_START + (state->old.top - state->old.start) - free_bytes +
                                writer->class_pages_bytes;
  writer->end = writer->mourner_pages_start +
                writer->mourner_pages * object_bytes_for_slots(STACK_PAGE_SLOTS) + sizeof(Bridge);
}

static FileHeader file_header(const Writer *writer) {
  const SnapshotSettings *settings = writer->settings;
  FileHeader header = {
      .format = SNAPSHOT_FORMAT,
      .heap_bytes = writer_heap_bytes(writer),
      .base_address = USUAL_OLD_START,
      .special_objects = saved_form(writer, writer->heap->special_objects),
      .hash_seed = writer->heap->state->hash_seed,
      .flags = settings->flags | SNAPSHOT_FLAG_LITTLE_ENDIAN_FLOATS,
      .extra_vm_memory = settings->extra_vm_memory,
      .stack_pages = settings->stack_pages,
      .code_zone_kilobytes = settings->code_zone_kilobytes,
      .eden_bytes = settings->eden_bytes,
      .external_semaphores = settings->external_semaphores,
      .pharo_version = settings->pharo_version,
      .first_segment_bytes = writer_heap_bytes(writer),
  };
  file_header_set_heap_offset(&header, writer->heap_offset);
  file_header_seal(&header, writer->sum);
  return header;
}

static void put_object(Writer *writer, Oop object) {
  if (object_start(object) != object) put(writer, *words_at(object_start(object)));
  put(writer, object_header(object) & ~HEADER_TRANSIENT_BITS);
  size_t count = object_slot_count(object);
  size_t pointers = object_pointer_slot_count(object);
  size_t i = 0;
  if (count == 0) {
    put(writer, 0);
  } else if (oop_is_compiled_code(object)) {
    put(writer, method_header(object));
    i = 1;
  }
  for (; i < pointers; i++) put(writer, saved_form(writer, object_slot(object, i)));
  if (!oop_has_pointers(object)) {
    put_words(writer, object_slots(object) + pointers, count - pointers);
    return;
  }
  for (; i < count; i++) put(writer, USUAL_OLD_START);  // nil, above a context's stack pointer.
}

static void put_long_header(Writer *writer, uint32_t class_index, uint32_t format,
                            size_t slot_count) {
  put(writer, ~OVERFLOW_SLOT_COUNT_MASK | slot_count);
  put(writer, header_make(class_index, format, HEADER_SLOT_COUNT_OVERFLOW));
}

static Oop page_address(uint64_t start, size_t slot_count, size_t page) {
  return start + page * object_bytes_for_slots(slot_count) + OBJECT_SLOT_BYTES;
}

static void put_hidden_roots(Writer *writer) {
  put_long_header(writer, CLASS_INDEX_HIDDEN_ARRAY, FORMAT_INDEXABLE, HIDDEN_ROOTS_SLOTS);
  for (size_t i = 0; i < HIDDEN_ROOTS_SLOTS; i++) {
    if (i < writer->class_pages) {
      put(writer, page_address(USUAL_OLD_START + FIRST_OBJECTS_BYTES, CLASS_PAGE_SLOTS, i));
    } else if (i == MOURNER_STACK_ROOT) {
      put(writer,
          page_address(writer->mourner_pages_start, STACK_PAGE_SLOTS, writer->mourner_pages - 1));
    } else {
      put(writer, USUAL_OLD_START);
    }
  }
}

static void put_class_pages(Writer *writer) {
  for (uint32_t i = 0; i < writer->class_pages * CLASS_PAGE_SLOTS; i++) {
    if (i % CLASS_PAGE_SLOTS == 0)
      put_long_header(writer, CLASS_INDEX_HIDDEN_ARRAY, FORMAT_INDEXABLE, CLASS_PAGE_SLOTS);
    Oop class_object = heap_class_at(writer->heap, i);
    put(writer, class_object == 0 ? USUAL_OLD_START : saved_form(writer, class_object));
  }
}

static void put_objects(Writer *writer) {
  const OldSpace *old = &writer->heap->state->old;
  for (uint64_t address = old->start; address < old->top && writer->os_error == 0;) {
    Oop object = object_starting_at(address);
    address = object_end(object);
    if (object == old->start + HIDDEN_ROOTS_OFFSET) {
      put_hidden_roots(writer);
      put_class_pages(writer);
    } else if (object_class_index(object) != CLASS_INDEX_FREE) {
      put_object(writer, object);
    }
  }
}

// Each page leads to the one before it, so only the top one is not full.
static void put_mourner_pages(Writer *writer) {
  const Mourners *mourners = &writer->heap->state->mourners;
  for (size_t page = 0; page < writer->mourner_pages; page++) {
    size_t first = mourners->first + page * MOURNERS_PER_PAGE;
    size_t count = size_min(mourners->queue.count - first, MOURNERS_PER_PAGE);
    put_long_header(writer, CLASS_INDEX_HIDDEN_WORDS_64, FORMAT_WORDS_64, STACK_PAGE_SLOTS);
    uint64_t fixed[STACK_FIRST_ENTRY] = {
        [STACK_COUNT] = count, [STACK_ROOT_INDEX] = MOURNER_STACK_ROOT};
    if (page != 0)
      fixed[STACK_NEXT_PAGE] =
          page_address(writer->mourner_pages_start, STACK_PAGE_SLOTS, page - 1);
    put_words(writer, fixed, STACK_FIRST_ENTRY);
    for (size_t i = 0; i < MOURNERS_PER_PAGE; i++) {
      put(writer, i < count ? saved_form(writer, mourners->queue.words[first + i]) : 0);
    }
  }
}

Writer *writer_create(Heap *heap, const SnapshotSettings *settings, SnapshotError *error) {
  heap_collect_thoroughly(heap);
  Writer *writer = calloc(1, sizeof *writer);
  if (writer == NULL) {
    snapshot_fail(error, ENOMEM, "there is no memory to save the image");
    return NULL;
  }
  writer->heap = heap;
  writer->settings = settings;
  plan(writer);
  return writer;
}

void writer_destroy(Writer *writer) {
  word_vector_free(&writer->gaps);
  free(writer);
}

uint64_t writer_heap_bytes(const Writer *writer) { return writer->end - USUAL_OLD_START; }

bool writer_write_heap(Writer *writer, const DiskCalls *calls, int descriptor, uint64_t offset,
                       FileHeader *header) {
  writer->calls = calls;
  writer->descriptor = descriptor;
  writer->heap_offset = offset;
  writer->os_error = 0;
  writer->written = writer->sum = 0;
  put_objects(writer);
  put_mourner_pages(writer);
  flush(writer);  // The bridge is a part of its own in the checksum.
  put(writer, header_make(CLASS_INDEX_BRIDGE, FORMAT_WORDS_64, 0) | HEADER_PINNED);
  put(writer, 0);
  flush(writer);
  *header = file_header(writer);
  errno = writer->os_error;
  return writer->os_error == 0;
}

bool writer_write_file(Writer *writer, const DiskCalls *calls, int descriptor) {
  FileHeader header;
  return writer_write_heap(writer, calls, descriptor, sizeof header, &header) &&
         disk_write(calls, descriptor, 0, &header, sizeof header);
}
