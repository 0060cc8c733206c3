// check-image: loads a file, verifies every object, and prints a summary.
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "vm/snapshot/format.h"

enum { CLASSES_LISTED = 10, LONGEST_NAME = 60 };

typedef struct ClassCensus {
  size_t instances;
  size_t bytes;
} ClassCensus;

typedef struct Census {
  ClassCensus *classes;  // By class index.
  size_t objects;
  size_t bytes;
  size_t pinned;
  size_t sista_methods;
  size_t v3_methods;
} Census;

// What the verifier cannot ask of every heap, but any image must satisfy.
static const char *class_fault(const Heap *heap, Oop object) {
  uint32_t class_index = object_class_index(object);
  Oop class_object = heap_class_at(heap, class_index);
  if (class_object == 0 || !oop_has_class_shape(class_object)) return "has no class";
  uint32_t format = class_instance_format(class_object);
  if (format_is_pointers(format) != oop_has_pointers(object))
    return "does not have the format of its class";
  if (format_is_pointers(format) &&
      object_slot_count(object) < class_fixed_slot_count(class_object)) {
    return "has fewer slots than its class has variables";
  }
  if (class_index == CLASS_INDEX_CONTEXT &&
      (object_slot_count(object) < CONTEXT_FIXED_SLOTS ||
       oop_is_small_integer(object_slot(object, CONTEXT_SENDER)))) {
    return "is a context that was not saved properly";
  }
  return NULL;
}

static bool take_census(const Heap *heap, Census *census, SnapshotError *error) {
  for (Oop object = heap_first_object(heap); object != 0; object = heap_next_object(heap, object)) {
    const char *fault = class_fault(heap, object);
    if (fault != NULL)
      return snapshot_fail_as_damaged(error, "the object at %#" PRIx64 " %s", object, fault);
    size_t bytes = object_end(object) - object_start(object);
    census->classes[object_class_index(object)].instances++;
    census->classes[object_class_index(object)].bytes += bytes;
    census->objects++;
    census->bytes += bytes;
    census->pinned += object_is_pinned(object);
    if (oop_is_compiled_code(object)) {
      ++*(method_header_is_sista(method_header(object)) ? &census->sista_methods
                                                        : &census->v3_methods);
    }
  }
  return true;
}

// Dialects differ on the slot, so take the first string.
static Oop name_of(Oop class_object) {
  for (size_t i = CLASS_MINIMUM_SLOTS; i < object_pointer_slot_count(class_object); i++) {
    if (oop_is_bytes(object_slot(class_object, i))) return object_slot(class_object, i);
  }
  return 0;
}

static void print_class_name(const Heap *heap, uint32_t class_index, FILE *out) {
  Oop class_object = heap_class_at(heap, class_index);
  Oop name = name_of(class_object);
  const char *suffix = "";
  // A metaclass has no name, but holds its only instance.
  for (size_t i = CLASS_MINIMUM_SLOTS; name == 0 && i < object_pointer_slot_count(class_object);
       i++) {
    Oop part = object_slot(class_object, i);
    if (oop_class_index(part) == class_index && oop_has_pointers(part)) name = name_of(part);
    suffix = " class";
  }
  if (name == 0) {
    fprintf(out, "class %" PRIu32 "\n", class_index);
    return;
  }
  for (size_t i = 0; i < size_min(object_byte_count(name), LONGEST_NAME); i++) {
    uint8_t byte = object_bytes(name)[i];
    fputc(byte >= ' ' && byte <= '~' ? byte : '?', out);
  }
  fprintf(out, "%s\n", suffix);
}

static void print_largest_classes(const Heap *heap, Census *census, FILE *out) {
  fprintf(out, "Largest classes:\n  %14s %12s  %s\n", "bytes", "instances", "class");
  for (size_t listed = 0; listed < CLASSES_LISTED; listed++) {
    uint32_t largest = 0;
    for (uint32_t i = 0; i < heap_class_index_end(heap); i++) {
      if (census->classes[i].bytes > census->classes[largest].bytes) largest = i;
    }
    if (largest == 0) return;
    fprintf(out, "  %14zu %12zu  ", census->classes[largest].bytes,
            census->classes[largest].instances);
    print_class_name(heap, largest, out);
    census->classes[largest].bytes = 0;
  }
}

static void print_summary(const Heap *heap, const ImageSource *source, const ImageOutline *outline,
                          Census *census, FILE *out) {
  const FileHeader *header = &outline->header;
  fprintf(out, "Format:        Spur, 64-bit (%" PRIu32 ")", header->format);
  if (header->pharo_version != 0)
    fprintf(out, ", Pharo %d.%d", header->pharo_version / 10, header->pharo_version % 10);
  fprintf(out, "\nHeap:          %" PRIu64 " bytes in %zu segment%s\n", header->heap_bytes,
          outline->segment_count, outline->segment_count == 1 ? "" : "s");
  fprintf(out, "Checksum:      %s\n",
          image_source_is_verified(source, header) ? "matches"
          : file_header_is_sealed(header)          ? "ignored"
                                                   : "none");
  size_t classes = 0;
  for (uint32_t i = 0; i < heap_class_index_end(heap); i++) {
    classes += heap_class_at(heap, i) != 0 && object_hash(heap_class_at(heap, i)) == i;
  }
  fprintf(out, "Objects:       %zu (%zu pinned) in %zu bytes\n", census->objects, census->pinned,
          census->bytes);
  fprintf(out, "Class table:   %zu classes and metaclasses\n", classes);
  fprintf(out, "Bytecode sets: Sista V1 in %zu methods and blocks, V3PlusClosures in %zu\n",
          census->sista_methods, census->v3_methods);
  print_largest_classes(heap, census, out);
  fputs("Every object is sound.\n", out);
}

bool snapshot_verify(Heap *heap, SnapshotError *error) {
  char fault[200];
  return heap_verify(heap, fault, sizeof fault) || snapshot_fail_as_damaged(error, "%s", fault);
}

static bool check_heap(Heap *heap, const ImageSource *source, const ImageOutline *outline,
                       FILE *out, SnapshotError *error) {
  if (!snapshot_verify(heap, error)) return false;
  Census census = {.classes = calloc(heap_class_index_end(heap), sizeof(ClassCensus))};
  if (census.classes == NULL)
    return snapshot_fail(error, ENOMEM, "there is no memory to check the image");
  bool is_sound = take_census(heap, &census, error);
  if (is_sound) print_summary(heap, source, outline, &census, out);
  free(census.classes);
  return is_sound;
}

static bool check(const ImageSource *source, void *out, SnapshotError *error) {
  ImageOutline outline;
  Heap heap = {0};
  bool is_sound = image_source_read_outline(source, &outline, error) &&
                  loader_run(&heap, &(HeapOptions){.eden_bytes = 1}, source, &outline, error) &&
                  check_heap(&heap, source, &outline, out, error);
  heap_destroy(&heap);
  free(outline.segments);
  return is_sound;
}

bool snapshot_check_file(const char *path, ChecksumUse checksum_use, FILE *out,
                         SnapshotError *error) {
  return image_source_with_file(path, checksum_use, check, out, error);
}

bool snapshot_check_memory(const void *bytes, size_t size, FILE *out, SnapshotError *error) {
  return check(&(ImageSource){.descriptor = -1, .bytes = bytes, .size = size}, out, error);
}
