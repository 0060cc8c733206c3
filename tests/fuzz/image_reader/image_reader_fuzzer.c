// The libFuzzer target. An image is too long to be an input, so the input is a list of edits to a
// sound one. Whatever check-image accepts must then load, collect and stay sound.
#include "tests/fuzz/image_reader/image_reader_fuzzer.h"

#include <stdlib.h>
#include <unistd.h>

#include "tests/unit/memory/world.h"
#include "vm/snapshot/format.h"

typedef struct Edit {
  uint16_t place;
  uint8_t kind;
  uint8_t small;
  uint32_t large;
} Edit;

static uint64_t *sound_image;
static size_t word_count;
static WordVector places;  // The words that are not nil, and a few that are.
static FILE *sink;
size_t image_reader_accepted_count;

static void make_sound_image(void) {
  World world;
  world_open(&world, (HeapOptions){.max_old_space_bytes = 8 * MEGABYTE});
  Heap *heap = &world.heap;
  world.roots[0] = world_new_pair(&world, WORLD_EPHEMERON, heap_new_array(heap, 300),
                                  heap_new_float(heap, 1e300));
  world.roots[1] = world_new_pair(&world, WORLD_EPHEMERON, world.roots[0], character_from('a'));
  world.roots[2] = world_new(&world, WORLD_WEAK, 3);
  world.roots[3] = heap_pin(heap, world_new_method(&world, 3, 10));
  world.roots[4] = world_new(&world, WORLD_BYTES, 3000);
  const char *path = world_scratch_path("sound.image");
  world_save(&world, path);
  world_close(&world);
  size_t size = 0;
  sound_image = (uint64_t *)world_read_file(path, &size);
  ((FileHeader *)sound_image)->checksum_mark = 0;  // Or no edit would get past the checksum.
  unlink(path);
  rmdir(world_scratch_path(""));
  word_count = size / sizeof(uint64_t);
  for (size_t i = 0; i < word_count; i++) {
    if (i < 16 || sound_image[i] != sound_image[i - 2]) word_vector_push(&places, i);
  }
  sink = fopen("/dev/null", "w");
}

static void apply(uint64_t *image, size_t *size, Edit edit) {
  uint64_t *word = image + places.words[edit.place % places.count];
  size_t other = places.words[edit.large % places.count];
  switch (edit.kind % 8) {
    case 0:
      *word ^= UINT64_C(1) << (edit.small % 64);
      break;
    case 1:
      ((uint8_t *)word)[edit.large % 8] = edit.small;
      break;
    case 2:
      *word = (uint64_t)(int32_t)edit.large << (edit.small % 64);
      break;
    case 3:
      *word += (uint64_t)(int8_t)edit.small * OBJECT_SLOT_BYTES;
      break;
    case 4:
      *word = image[other];
      break;
    case 5:
      *word = USUAL_OLD_START + other * sizeof *word - sizeof(FileHeader);
      break;
    case 6:
      *word = header_make(edit.large % 1040, edit.small % 32, *word >> HEADER_SLOT_COUNT_SHIFT);
      break;
    default:
      if (edit.small < 16) *size = size_min(*size, other * sizeof *word + edit.small);
      *word =
          header_make(CLASS_INDEX_FORWARDER, FORMAT_FORWARDER, *word >> HEADER_SLOT_COUNT_SHIFT);
  }
}

static void run_accepted(const uint64_t *image, size_t size) {
  Heap heap = {0};
  SnapshotSettings settings;
  SnapshotError error;
  HeapOptions options = {.max_old_space_bytes = 1024 * MEGABYTE, .eden_bytes = 1, .verify = true};
  if (!snapshot_load_memory(&heap, &options, image, size, &settings, &error)) abort();
  heap_all_instances(&heap, heap_class_at(&heap, CLASS_INDEX_ARRAY));
  heap_collect_full(&heap);
  heap_destroy(&heap);
  image_reader_accepted_count++;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t data_size) {
  if (sound_image == NULL) make_sound_image();
  size_t size = word_count * sizeof(uint64_t);
  uint64_t *image = malloc(size);
  memcpy(image, sound_image, size);
  for (size_t i = 0; i + sizeof(Edit) <= data_size; i += sizeof(Edit)) {
    Edit edit;
    memcpy(&edit, data + i, sizeof edit);
    apply(image, &size, edit);
  }
  SnapshotError error;
  if (snapshot_check_memory(image, size, sink, &error)) {
    run_accepted(image, size);
  } else if (error.message[0] == '\0' || strchr(error.message, '\n') != NULL) {
    abort();
  }
  free(image);
  return 0;
}
