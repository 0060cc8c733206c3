#include "tests/unit/memory/world.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static void require(bool condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "world: %s\n", what);
  abort();
}

static void visit_roots(Heap *heap, HeapVisitor *visitor) {
  for (size_t i = 0; i < WORLD_ROOTS; i++) heap_visit(visitor, &((World *)heap)->roots[i]);
}

static void visit_weak_roots(Heap *heap, HeapVisitor *visitor) {
  World *world = (World *)heap;
  if (!heap_visit_weak(visitor, &world->weak_root)) world->weak_root = 0;
}

static void note_request(Heap *heap) { ((World *)heap)->collection_requests++; }
static void note_finalization(Heap *heap) { ((World *)heap)->finalization_signals++; }
static void note_low_space(Heap *heap) { ((World *)heap)->low_space_signals++; }
static void note_become(Heap *heap, Oop object __attribute__((unused))) {
  ((World *)heap)->become_notices++;
}

Oop world_new_class(World *world, uint32_t format, uint32_t fixed_slots) {
  Oop class_object =
      heap_new_pointers(&world->heap, WORLD_METACLASS, FORMAT_FIXED, CLASS_MINIMUM_SLOTS + 1);
  object_init_slot(class_object, CLASS_FORMAT, small_integer_from((format << 16) | fixed_slots));
  return class_object;
}

static void make_classes(World *world) {
  static const struct {
    uint32_t index, format, fixed_slots;
    const char *name;
  } classes[] = {
      {CLASS_INDEX_BOXED_FLOAT, FORMAT_WORDS_32, 0, "Float"},
      {CLASS_INDEX_CONTEXT, FORMAT_FIXED_AND_INDEXABLE, CONTEXT_FIXED_SLOTS, "Context"},
      {CLASS_INDEX_ARRAY, FORMAT_INDEXABLE, 0, "Array"},
      {CLASS_INDEX_FIRST_FREE, FORMAT_EMPTY, 0, "UndefinedObject"},
      {CLASS_INDEX_FIRST_FREE + 1, FORMAT_EMPTY, 0, "False"},
      {CLASS_INDEX_FIRST_FREE + 2, FORMAT_EMPTY, 0, "True"},
      {WORLD_METACLASS, FORMAT_FIXED, CLASS_MINIMUM_SLOTS + 1, "Class"},
      {WORLD_PAIR, FORMAT_FIXED, 2, "Pair"},
      {WORLD_WEAK, FORMAT_WEAK, 1, "Weak"},
      {WORLD_EPHEMERON, FORMAT_EPHEMERON, 2, "Ephemeron"},
      {WORLD_BYTES, FORMAT_BYTES, 0, "Bytes"},
      {WORLD_METHOD, FORMAT_COMPILED_CODE, 0, "Method"},
  };
  Heap *heap = &world->heap;
  Oop all = heap_new_array(heap, sizeof classes / sizeof classes[0]);
  for (size_t i = 0; i < object_slot_count(all); i++) {
    Oop class_object = world_new_class(world, classes[i].format, classes[i].fixed_slots);
    object_init_slot(class_object, CLASS_MINIMUM_SLOTS,
                     heap_new_bytes(heap, WORLD_BYTES, classes[i].name, strlen(classes[i].name)));
    heap_set_class_at(heap, classes[i].index, class_object);
    object_init_slot(all, i, class_object);
  }
  object_init_slot(heap->special_objects, SPECIAL_WORLD_CLASSES, all);
}

static void make_scheduler(World *world) {
  Heap *heap = &world->heap;
  Oop context = world_new(world, CLASS_INDEX_CONTEXT, CONTEXT_SMALL_STACK_SLOTS);
  object_init_slot(context, CONTEXT_METHOD, world_new_method(world, 0, 1));
  Oop process = heap_new_array(heap, PROCESS_LIST + 1);
  object_init_slot(process, PROCESS_SUSPENDED_CONTEXT, context);
  Oop scheduler = world_new_pair(world, WORLD_PAIR, heap_new_array(heap, 1), process);
  object_init_slot(heap->special_objects, SPECIAL_SCHEDULER_ASSOCIATION,
                   world_new_pair(world, WORLD_PAIR, heap->nil_object, scheduler));
}

void world_open(World *world, HeapOptions options) {
  *world = (World){.options = options};
  Heap *heap = &world->heap;
  heap->client = (HeapClient){.visit_roots = visit_roots,
                              .visit_weak_roots = visit_weak_roots,
                              .request_collection = note_request,
                              .before_become = note_become,
                              .signal_finalization = note_finalization,
                              .signal_low_space = note_low_space};
  require(heap_create(heap, &options), "no heap");
  heap->special_objects = heap_new_array(heap, SPECIAL_OBJECT_COUNT);
  object_init_slot(heap->special_objects, SPECIAL_FALSE, heap->false_object);
  object_init_slot(heap->special_objects, SPECIAL_TRUE, heap->true_object);
  object_init_slot(heap->special_objects, SPECIAL_WORLD_ROOTS, heap_new_array(heap, WORLD_ROOTS));
  make_classes(world);
  make_scheduler(world);
  for (size_t i = 0; i < WORLD_ROOTS; i++) world->roots[i] = heap->nil_object;
  heap_collect_full(heap);
  world->collection_requests = 0;
}

void world_close(World *world) { heap_destroy(&world->heap); }

void world_verify(World *world) {
  char message[256];
  require(heap_verify(&world->heap, message, sizeof message), message);
}

static Oop saved_roots(const World *world) {
  return object_slot(world->heap.special_objects, SPECIAL_WORLD_ROOTS);
}

void world_prepare_to_save(World *world) {
  for (size_t i = 0; i < WORLD_ROOTS; i++)
    heap_store(&world->heap, saved_roots(world), i, world->roots[i]);
}

static void take_saved_roots(World *world) {
  for (size_t i = 0; i < WORLD_ROOTS; i++) {
    world->roots[i] = object_slot(saved_roots(world), i);
    object_init_slot(saved_roots(world), i, world->heap.nil_object);
  }
}

void world_save(World *world, const char *path) {
  SnapshotError error;
  world_prepare_to_save(world);
  require(snapshot_save(&world->heap, &(SnapshotSettings){0}, path, &error), error.message);
  take_saved_roots(world);
}

void world_load(World *world, const char *path) {
  SnapshotError error;
  SnapshotSettings settings;
  heap_destroy(&world->heap);
  require(
      snapshot_load_file(&world->heap, &world->options, path, CHECKSUM_VERIFY, &settings, &error),
      error.message);
  world->weak_root = 0;
  take_saved_roots(world);
}

static Oop new_placed(World *world, uint32_t class_index, size_t indexable_count,
                      HeapPlacement placement) {
  Oop object = 0;
  heap_instantiate(&world->heap, heap_class_at(&world->heap, class_index), indexable_count,
                   placement, &object);
  require(object != 0, "no room for an object");
  return object;
}

Oop world_new(World *world, uint32_t class_index, size_t indexable_count) {
  return new_placed(world, class_index, indexable_count, HEAP_ANYWHERE);
}

Oop world_new_old(World *world, uint32_t class_index, size_t indexable_count) {
  return new_placed(world, class_index, indexable_count, HEAP_OLD);
}

Oop world_new_pair(World *world, uint32_t class_index, Oop first, Oop second) {
  Oop pair = world_new(world, class_index, 0);
  object_init_slot(pair, 0, first);
  object_init_slot(pair, 1, second);
  return pair;
}

Oop world_new_method(World *world, size_t literal_count, size_t byte_count) {
  Oop method = heap_new_bits(&world->heap, WORLD_METHOD, FORMAT_COMPILED_CODE,
                             (literal_count + 1) * OBJECT_SLOT_BYTES + byte_count);
  object_init_slot(method, 0, small_integer_from(SMALL_INTEGER_MIN + (int64_t)literal_count));
  for (size_t i = 1; i <= literal_count; i++) object_init_slot(method, i, world->heap.nil_object);
  return method;
}

HeapStatus world_become(World *world, Oop source, Oop target, HeapBecome kind) {
  Oop sources = heap_new_array(&world->heap, 1);
  Oop targets = heap_new_array(&world->heap, 1);
  object_init_slot(sources, 0, source);
  object_init_slot(targets, 0, target);
  return heap_become(&world->heap, sources, targets, kind);
}

static void count_one(void *count, Oop instance __attribute__((unused))) { ++*(size_t *)count; }

size_t world_count_instances(World *world, uint32_t class_index) {
  size_t count = 0;
  heap_each_instance(&world->heap, heap_class_at(&world->heap, class_index), count_one, &count);
  return count;
}

const char *world_scratch_path(const char *name) {
  static char folder[PATH_MAX / 2];
  static char path[PATH_MAX];
  if (folder[0] == '\0') {
    const char *parent = getenv("TEST_TMPDIR");
    snprintf(folder, sizeof folder, "%s/heap.XXXXXX", parent != NULL ? parent : "/tmp");
    require(mkdtemp(folder) != NULL, "no scratch folder");
  }
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return path;
}

uint8_t *world_read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  require(file != NULL && fseek(file, 0, SEEK_END) == 0, path);
  *size = (size_t)ftell(file);
  rewind(file);
  uint8_t *bytes = malloc(*size + 1);
  require(bytes != NULL && fread(bytes, 1, *size, file) == *size, path);
  fclose(file);
  return bytes;
}
