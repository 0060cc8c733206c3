// A heap with a few classes, a row of roots and a process to resume, so that it can be saved.
#ifndef TESTS_UNIT_MEMORY_WORLD_H
#define TESTS_UNIT_MEMORY_WORLD_H

#include "vm/snapshot/snapshot.h"

enum { WORLD_ROOTS = 32 };

// Entries of the special objects array.
enum { SPECIAL_WORLD_CLASSES = 55, SPECIAL_WORLD_ROOTS = 56 };

// The class indices of the world, beside those that object.h names.
enum {
  WORLD_METACLASS = CLASS_INDEX_FIRST_FREE + 3,
  WORLD_PAIR,       // Two fixed slots.
  WORLD_WEAK,       // One strong slot, then weak ones.
  WORLD_EPHEMERON,  // Key and value.
  WORLD_BYTES,
  WORLD_METHOD,
};

typedef struct World {
  Heap heap;
  HeapOptions options;
  Oop roots[WORLD_ROOTS];
  Oop weak_root;  // Set to 0 when its object dies.
  int collection_requests;
  int finalization_signals;
  int low_space_signals;
  int become_notices;
} World;

// For a file of tests that defines these two functions.
#define CASE(name) cmocka_unit_test_setup_teardown(name, open_world, close_world)

// These abort on failure.
void world_open(World *world, HeapOptions options);
void world_close(World *world);
void world_verify(World *world);
// The roots go into the file, and come back from it.
void world_prepare_to_save(World *world);
void world_save(World *world, const char *path);
void world_load(World *world, const char *path);

Oop world_new_class(World *world, uint32_t format, uint32_t fixed_slots);
Oop world_new(World *world, uint32_t class_index, size_t indexable_count);
Oop world_new_old(World *world, uint32_t class_index, size_t indexable_count);
Oop world_new_pair(World *world, uint32_t class_index, Oop first, Oop second);
Oop world_new_method(World *world, size_t literal_count, size_t byte_count);
HeapStatus world_become(World *world, Oop source, Oop target, HeapBecome kind);
size_t world_count_instances(World *world, uint32_t class_index);

// A path in the test's own folder, good until the next call.
const char *world_scratch_path(const char *name);
// For the caller to free.
uint8_t *world_read_file(const char *path, size_t *size);

// xorshift*, from a state that is not 0.
static inline uint64_t world_random(uint64_t *state, uint64_t limit) {
  *state ^= *state >> 12;
  *state ^= *state << 25;
  *state ^= *state >> 27;
  return ((*state * UINT64_C(0x2545F4914F6CDD1D)) >> 11) % limit;
}

#endif
