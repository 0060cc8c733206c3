// A hash table from words to numbers. All zero is an empty one.
#ifndef VM_INSIGHT_REPORT_MAP_H_
#define VM_INSIGHT_REPORT_MAP_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct MapEntry {
  uint64_t key;
  uint32_t value;  // 0 in a free entry.
} MapEntry;

typedef struct Map {
  MapEntry *entries;
  size_t count, capacity;
} Map;

// Where the key is or would be. The map must have a capacity.
static inline MapEntry *map_probe(const Map *map, uint64_t key) {
  for (size_t i = key * UINT64_C(0x9E3779B97F4A7C15) >> 32;; i++) {
    MapEntry *entry = &map->entries[i & (map->capacity - 1)];
    if (entry->value == 0 || entry->key == key) return entry;
  }
}

// 0 if it is absent.
static inline uint32_t map_get(const Map *map, uint64_t key) {
  return map->count == 0 ? 0 : map_probe(map, key)->value;
}

// For an absent key, and a value other than 0. False if memory is short.
bool map_add(Map *map, uint64_t key, uint32_t value);
void map_clear(Map *map);

// Makes room for element `count` of an array from malloc, whose capacity is the least power of two
// that holds its elements. False, changing nothing, if memory is short.
bool array_make_room(void *pointer_to_array, size_t count, size_t element_size);

#endif  // VM_INSIGHT_REPORT_MAP_H_
