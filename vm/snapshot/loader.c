// Reads an image's objects into a new heap.
//
// The file is copied, not mapped, so nothing that later happens to it can harm this process. Each
// piece is hashed and then walked once while it is still in the cache: that checks the sizes and
// headers, builds the instance index, and relocates if it must. Segments keep their saved addresses
// where they can, and then the walk reads no slot at all.
#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "platform/helper.h"
#include "platform/system.h"
#include "vm/snapshot/format.h"

#define SHARED_SEGMENT_BYTES (6 * MEGABYTE)
#define PORTION_BYTES (2 * MEGABYTE)  // Whole pieces and, in a first segment, one large page.

// One thread's reading.
typedef struct Reader {
  const ImageSource *source;
  const FileHeader *header;
  SnapshotError *error;
  uint64_t sum;  // The share in the checksum of what it has read.
} Reader;

// Most of the time goes to the system's copying and clearing of pages, so a second thread reads
// ahead in a large segment. Each thread takes the next portion that nobody has, and so a helper
// that gets little of a CPU holds up no more than one.
typedef struct Helper {
  PlatformHelper *thread;  // NULL unless it is running.
  Reader reader;
  SnapshotError error;
  uint64_t file_offset;
  AddressRange range;
  size_t portion_count;
  _Atomic size_t next_portion;
  atomic_bool *is_read;  // By portion; NULL if the segment is not shared.
} Helper;

// What an ordinary object of one format must satisfy.
typedef struct FormatRule {
  uint64_t header_mask, header;  // For the first slot, which is a header in compiled code.
  uint32_t census;               // With no slots.
  uint32_t literals_mask;
  uint64_t least_slots;  // Beyond those literals.
} FormatRule;

typedef struct Loader {
  Helper helper;
  Heap *heap;
  Reader reader;
  ImageOutline *outline;
  SnapshotError *error;
  FormatRule rules[HEADER_FORMAT_MASK + 1];
  bool relocates;
  uint32_t highest_class_index;
  uint64_t read_end;  // The file has been read up to this address of the heap,
  uint64_t own_end;   // and the helper leaves it alone up to this one.
} Loader;

// Answers the bytes of heap needed. The gaps between segments become free chunks.
static uint64_t place_segments(ImageOutline *outline, const HeapOptions *options) {
  const FileHeader *header = &outline->header;
  const Segment *last = &outline->segments[outline->segment_count - 1];
  const bool keeps_gaps = outline->segment_count == 1 ||
                          last->saved_address + last->bytes - header->base_address <=
                              size_min(heap_planned_limit(options, header->base_address) / 2,
                                       header->heap_bytes * 2 + 256 * MEGABYTE);
  uint64_t end = 0;
  for (size_t i = 0; i < outline->segment_count; i++) {
    Segment *segment = &outline->segments[i];
    segment->heap_offset = keeps_gaps ? segment->saved_address - outline->header.base_address : end;
    end = segment->heap_offset + segment->bytes;
  }
  return end;
}

Oop loader_relocate(const Heap *heap, const ImageOutline *outline, uint64_t saved_address) {
  const Segment *segment = outline->segments;
  for (size_t count = outline->segment_count; count > 1; count -= count / 2) {
    if (segment[count / 2].saved_address <= saved_address) segment += count / 2;
  }
  uint64_t offset = saved_address - segment->saved_address;
  return offset < segment->bytes ? heap->nil_object + segment->heap_offset + offset : 0;
}

static uint64_t file_offset_of(const Loader *loader, const Segment *segment, uint64_t address) {
  return segment->file_offset + (address - loader->heap->nil_object - segment->heap_offset);
}

static bool refuse_object(const Loader *loader, const Segment *segment, uint64_t address,
                          const char *fault) {
  return snapshot_fail_as_damaged(loader->error, "the object at byte %" PRIu64 " %s",
                                  file_offset_of(loader, segment, address), fault);
}

static bool read_piece(Reader *reader, uint64_t file_offset, uint64_t address, size_t bytes) {
  if (!image_source_read(reader->source, file_offset, words_at(address), bytes, reader->error))
    return false;
  if (image_source_is_verified(reader->source, reader->header)) {
    reader->sum += checksum_of(words_at(address), bytes,
                               file_offset - file_header_heap_offset(reader->header));
  }
  return true;
}

static uint64_t portion_end(const Helper *helper, size_t portion) {
  return size_min(helper->range.start + (portion + 1) * PORTION_BYTES, helper->range.end);
}

static bool read_portion(Reader *reader, const Helper *helper, size_t portion) {
  const size_t end = portion_end(helper, portion) - helper->range.start;
  for (size_t done = portion * PORTION_BYTES; done < end; done += CHECKSUM_PIECE_BYTES) {
    if (!read_piece(reader, helper->file_offset + done, helper->range.start + done,
                    size_min(CHECKSUM_PIECE_BYTES, end - done)))
      return false;
  }
  helper->is_read[portion] = true;
  return true;
}

static void run_helper(void *argument) {
  Helper *helper = argument;
  for (size_t portion; (portion = helper->next_portion++) < helper->portion_count;) {
    if (!read_portion(&helper->reader, helper, portion)) break;
  }
}

static void start_helper(Loader *loader, const Segment *segment) {
  const uint64_t start = loader->heap->nil_object + segment->heap_offset;
  loader->own_end = start + segment->bytes;
  if (segment->bytes < SHARED_SEGMENT_BYTES || !platform_has_second_core()) return;
  const size_t count = round_up(segment->bytes, PORTION_BYTES) / PORTION_BYTES;
  Helper *helper = &loader->helper;
  *helper = (Helper){.reader = {loader->reader.source, loader->reader.header, &helper->error, 0},
                     .file_offset = segment->file_offset,
                     .range = {start, start + segment->bytes},
                     .portion_count = count,
                     .next_portion = 1,
                     .is_read = calloc(count, sizeof *helper->is_read)};
  if (helper->is_read != NULL)
    helper->thread = platform_helper_start(256 * KILOBYTE, run_helper, helper);
  if (helper->thread != NULL) loader->own_end = portion_end(helper, 0);
}

static void join_helper(Loader *loader) {
  Helper *helper = &loader->helper;
  if (helper->thread == NULL) return;
  helper->next_portion = helper->portion_count;
  platform_helper_join(helper->thread);
  helper->thread = NULL;
  loader->reader.sum += helper->reader.sum;
}

static void stop_helper(Loader *loader) {
  join_helper(loader);
  free(loader->helper.is_read);
  loader->helper.is_read = NULL;
}

// The walk needs the portion at `read_end`. While the helper is busy with that, this reads others.
static bool obtain_portion(Loader *loader) {
  Helper *helper = &loader->helper;
  const size_t wanted = (loader->read_end - helper->range.start) / PORTION_BYTES;
  loader->own_end = portion_end(helper, wanted);
  while (!helper->is_read[wanted]) {
    if (helper->thread == NULL) {
      *loader->error = helper->error;
      return false;
    }
    const size_t portion = helper->next_portion++;
    if (portion == wanted) return true;
    if (portion >= helper->portion_count) {
      join_helper(loader);
    } else if (!read_portion(&loader->reader, helper, portion)) {
      return false;
    }
  }
  loader->read_end = loader->own_end;
  return true;
}

static bool read_next_piece(Loader *loader, const Segment *segment) {
  const uint64_t start = loader->read_end;
  const size_t bytes = size_min(CHECKSUM_PIECE_BYTES, loader->own_end - start);
  loader->read_end += bytes;
  return read_piece(&loader->reader, file_offset_of(loader, segment, start), start, bytes);
}

static bool read_up_to(Loader *loader, const Segment *segment, uint64_t address) {
  uint64_t segment_end = loader->heap->nil_object + segment->heap_offset + segment->bytes;
  while (loader->read_end < size_min(address, segment_end)) {
    if (loader->read_end == loader->own_end ? !obtain_portion(loader)
                                            : !read_next_piece(loader, segment))
      return false;
  }
  return true;
}

ALWAYS_INLINE bool relocate_slots(const Loader *loader, Oop object) {
  const Segment first = loader->outline->segments[0];
  uint64_t start = loader->heap->nil_object;
  Oop *end = object_slots(object) + object_pointer_slot_count(object);
  for (Oop *slot = object_slots(object); slot < end; slot++) {
    if (oop_is_immediate(*slot)) continue;
    uint64_t offset = *slot - first.saved_address;
    *slot = LIKELY(offset < first.bytes) ? start + offset
                                         : loader_relocate(loader->heap, loader->outline, *slot);
    if (UNLIKELY(*slot == 0)) return false;
  }
  return true;
}

// Takes one object with every check. Answers its end, or 0 on failure.
static uint64_t load_carefully(Loader *loader, const Segment *segment, uint64_t address,
                               uint64_t *filter) {
  Heap *heap = loader->heap;
  uint64_t segment_end = heap->nil_object + segment->heap_offset + segment->bytes;
  if (!read_up_to(loader, segment, address + OBJECT_MINIMUM_BYTES)) return 0;
  Oop object = object_starting_at(address);
  if (object + OBJECT_MINIMUM_BYTES > segment_end || object_start(object) != address ||
      object_slot_count(object) >= (segment_end - object) / OBJECT_SLOT_BYTES) {
    return refuse_object(loader, segment, address, "has an impossible size");
  }
  uint64_t end = object_end(object);
  if (!read_up_to(loader, segment, end)) return 0;
  uint32_t class_index = object_class_index(object);
  if (class_index == CLASS_INDEX_FREE) {
    old_space_free(&heap->state->old, address, end);
    return end;
  }
  object_clear_flag(object, HEADER_TRANSIENT_BITS);
  const char *fault = object_shape_fault(object);
  if (fault != NULL) return refuse_object(loader, segment, address, fault);
  if (oop_is_compiled_code(object)) method_set_vm_index(object, 0);
  if (class_index == CLASS_INDEX_FORWARDER) heap->has_forwarders = true;
  if (loader->relocates && !relocate_slots(loader, object)) {
    return refuse_object(loader, segment, address, "refers to nothing");
  }
  shapes_add_to_census(heap, object);
  loader->highest_class_index = (uint32_t)size_max(loader->highest_class_index, class_index);
  span_filter_add(filter, class_index);
  return end;
}

static FormatRule rule_for(uint32_t format) {
  const bool is_code = format_is_compiled_code(format);
  const bool is_ordinary = format_is_pointers(format) || format >= FORMAT_WORDS_64;
  return (FormatRule){.header_mask = is_code ? METHOD_VM_INDEX_BITS | TAG_MASK : 0,
                      .header = is_code ? TAG_SMALL_INTEGER : 0,
                      .census = census_of(format, 0),
                      .literals_mask = is_code ? METHOD_LITERAL_COUNT_MASK : 0,
                      .least_slots = !is_ordinary ? HEADER_SLOT_COUNT_OVERFLOW
                                     : is_code    ? 2
                                                  : format_unused_elements(format) != 0};
}

// As load_carefully, for a run of small, ordinary objects like others seen before, all of which
// have been read. It stops before any other. Nothing here branches on the kind of an object.
ALWAYS_INLINE uint64_t load_quickly(const Loader *loader, uint64_t address, uint64_t end,
                                    uint8_t *classes, bool relocates) {
  const uint32_t *censuses = loader->heap->instance_shapes;
  while (address < end) {
    __builtin_prefetch(words_at(address + 2 * KILOBYTE));
    const uint64_t header = object_header(address);
    const uint64_t first_slot = object_slot(address, 0);
    const size_t count = header >> HEADER_SLOT_COUNT_SHIFT;
    const uint32_t class_index = header_class_index(header);
    const FormatRule *rule = &loader->rules[header_format(header)];
    if (UNLIKELY((header & HEADER_TRANSIENT_BITS) != 0)) break;
    if (UNLIKELY(count == HEADER_SLOT_COUNT_OVERFLOW)) break;
    if (UNLIKELY((first_slot & rule->header_mask) != rule->header)) break;
    if (UNLIKELY(count < rule->least_slots +
                             (first_slot >> METHOD_LITERAL_COUNT_SHIFT & rule->literals_mask)))
      break;
    if (UNLIKELY(!census_admits(censuses[class_index], census_with_slots(rule->census, count))))
      break;
    if (relocates && !relocate_slots(loader, address)) return 0;
    classes[span_filter_bit(class_index, false)] = classes[span_filter_bit(class_index, true)] = 1;
    address += OBJECT_HEADER_BYTES + size_max(count, 1) * OBJECT_SLOT_BYTES;
  }
  return address;
}

static uint64_t load_span(Loader *loader, const Segment *segment, uint64_t address) {
  const size_t largest_small = object_bytes_for_slots(HEADER_SLOT_COUNT_OVERFLOW - 1);
  uint64_t segment_end = loader->heap->nil_object + segment->heap_offset + segment->bytes;
  uint64_t span_end = size_min(address + SPAN_BYTES, segment_end);
  uint64_t quick_end = size_min(span_end, size_beyond(segment_end, largest_small));
  if (!read_up_to(loader, segment, span_end + largest_small)) return 0;
  uint64_t *filter = instance_index_add_span(&loader->heap->state->instances, address);
  uint8_t classes[SPAN_FILTER_WORDS * 64] = {0};
  while (address != 0 && address < span_end) {
    address = loader->relocates ? load_quickly(loader, address, quick_end, classes, true)
                                : load_quickly(loader, address, quick_end, classes, false);
    if (address == 0) return snapshot_fail_as_damaged(loader->error, "an object refers to nothing");
    if (address < span_end) address = load_carefully(loader, segment, address, filter);
  }
  for (size_t i = 0; i < sizeof classes / 8; i++) {
    uint64_t flags;
    memcpy(&flags, classes + i * 8, sizeof flags);
    filter[i / 8] |= ((flags * UINT64_C(0x0102040810204080)) >> 56)
                     << (i % 8 * 8);  // Bytes to bits.
  }
  return address;
}

static bool load_segments(Loader *loader) {
  HeapState *state = loader->heap->state;
  const ImageOutline *outline = loader->outline;
  for (size_t i = 0; i < outline->segment_count; i++) {
    loader->relocates |=
        outline->segments[i].saved_address != state->old.start + outline->segments[i].heap_offset;
  }
  for (uint32_t format = 0; format <= HEADER_FORMAT_MASK; format++)
    loader->rules[format] = rule_for(format);
  heap_begin_settling(loader->heap);
  uint64_t address = state->old.start;
  for (size_t i = 0; i < outline->segment_count; i++) {
    const Segment *segment = &outline->segments[i];
    uint64_t start = state->old.start + segment->heap_offset;
    if (address != start) old_space_free(&state->old, address, start);
    loader->read_end = address = start;
    start_helper(loader, segment);
    while (address != 0 && address < start + segment->bytes)
      address = load_span(loader, segment, address);
    stop_helper(loader);
    if (address == 0) return false;
  }
  state->instances.end = state->old.top;
  heap_end_settling(loader->heap);
  return true;
}

static bool check_sum(const Loader *loader) {
  const Reader *reader = &loader->reader;
  return !image_source_is_verified(reader->source, reader->header) ||
         file_header_matches(reader->header, reader->sum + loader->outline->bridges_sum) ||
         snapshot_fail(loader->error, 0,
                       "the image is damaged: it does not match its checksum; restore it from a "
                       "backup, or open it regardless with --ignore-checksum");
}

static bool check_classes_exist(const Loader *loader) {
  const Heap *heap = loader->heap;
  for (uint32_t i = CLASS_INDEX_FIRST_FREE; i <= loader->highest_class_index; i++) {
    if (heap->instance_shapes[i] != 0 && heap_class_at(heap, i) == 0) {
      return snapshot_fail_as_damaged(
          loader->error, "there are objects of class %" PRIu32 ", but no such class", i);
    }
  }
  return true;
}

// The two repairs that few images need.
static bool mend_objects(const Loader *loader) {
  Heap *heap = loader->heap;
  bool swaps_floats = (loader->outline->header.flags & SNAPSHOT_FLAG_LITTLE_ENDIAN_FLOATS) == 0;
  if (!swaps_floats && !heap->has_forwarders) return true;
  for (uint64_t address = heap->state->old.start; address < heap->state->old.top;) {
    Oop object = object_starting_at(address);
    address = object_end(object);
    if (swaps_floats && oop_is_boxed_float(object) && oop_is_bits(object)) {
      object_init_slot(object, 0, (object_slot(object, 0) << 32) | (object_slot(object, 0) >> 32));
    } else if (object_is_forwarder(object) && roots_resolve(heap, object) == 0) {
      return snapshot_fail_as_damaged(loader->error, "a forwarder leads nowhere");
    }
  }
  if (!heap->has_forwarders) return true;
  char fault[200];
  if (!heap_verify(heap, fault, sizeof fault))
    return snapshot_fail_as_damaged(loader->error, "%s", fault);
  heap_remove_forwarders(heap);
  return true;
}

bool loader_run(Heap *heap, const HeapOptions *options, const ImageSource *source,
                ImageOutline *outline, SnapshotError *error) {
  const uint64_t bytes = place_segments(outline, options);
  // The client knows nothing of this heap yet.
  HeapClient client = heap->client;
  if (!heap_open(heap, options, outline->header.base_address, bytes)) {
    const size_t limit = heap_planned_limit(options, outline->header.base_address);
    return snapshot_fail(error, ENOMEM,
                         "the image needs %zu MB and the heap can have %zu MB; raise "
                         "--maxOldSpaceSize or the memory limit",
                         (size_t)((bytes + MEGABYTE - 1) / MEGABYTE),
                         bytes > limit ? limit / MEGABYTE : 0);
  }
  heap->client = (HeapClient){0};
  heap->state->hash_seed = (uint32_t)outline->header.hash_seed | 1;
  Loader loader = {.heap = heap,
                   .reader = {source, &outline->header, error, 0},
                   .outline = outline,
                   .error = error};
  bool is_loaded =
      load_segments(&loader) && image_source_is_steady(source, error) && check_sum(&loader) &&
      roots_install(heap, loader_relocate(heap, outline, outline->header.special_objects), outline,
                    error) &&
      check_classes_exist(&loader) && mend_objects(&loader);
  heap->client = client;
  if (!is_loaded) {
    heap_destroy(heap);
    return false;
  }
  budget_plan(heap);
  return true;
}

typedef struct Destination {
  Heap *heap;
  const HeapOptions *options;
  SnapshotSettings *settings;
} Destination;

static bool load(const ImageSource *source, void *argument, SnapshotError *error) {
  const Destination *destination = argument;
  ImageOutline outline;
  bool is_loaded = image_source_read_outline(source, &outline, error) &&
                   loader_run(destination->heap, destination->options, source, &outline, error);
  free(outline.segments);
  const FileHeader *header = &outline.header;
  *destination->settings = (SnapshotSettings){
      .flags = header->flags | SNAPSHOT_FLAG_LITTLE_ENDIAN_FLOATS,
      .extra_vm_memory = header->extra_vm_memory,
      .eden_bytes = header->eden_bytes,
      .stack_pages = header->stack_pages,
      .code_zone_kilobytes = header->code_zone_kilobytes,
      .external_semaphores = header->external_semaphores,
      .pharo_version = header->pharo_version,
  };
  return is_loaded;
}

bool snapshot_load_file(Heap *heap, const HeapOptions *options, const char *path,
                        ChecksumUse checksum_use, SnapshotSettings *settings,
                        SnapshotError *error) {
  return image_source_with_file(path, checksum_use, load, &(Destination){heap, options, settings},
                                error);
}

bool snapshot_load_memory(Heap *heap, const HeapOptions *options, const void *bytes, size_t size,
                          SnapshotSettings *settings, SnapshotError *error) {
  return load(&(ImageSource){.descriptor = -1, .bytes = bytes, .size = size},
              &(Destination){heap, options, settings}, error);
}
