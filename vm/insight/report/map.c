#include "vm/insight/report/map.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 256 };

static bool grow(Map *map) {
  Map grown = {.count = map->count,
               .capacity = map->capacity == 0 ? FIRST_CAPACITY : 2 * map->capacity};
  grown.entries = calloc(grown.capacity, sizeof(MapEntry));
  if (grown.entries == NULL) return false;
  for (size_t i = 0; i < map->capacity; i++) {
    if (map->entries[i].value != 0) *map_probe(&grown, map->entries[i].key) = map->entries[i];
  }
  free(map->entries);
  *map = grown;
  return true;
}

bool map_add(Map *map, uint64_t key, uint32_t value) {
  if (2 * map->count >= map->capacity && !grow(map)) return false;
  *map_probe(map, key) = (MapEntry){key, value};
  map->count++;
  return true;
}

void map_clear(Map *map) {
  free(map->entries);
  *map = (Map){0};
}

bool array_make_room(void *pointer_to_array, size_t count, size_t element_size) {
  void **array = pointer_to_array;
  if ((count & (count - 1)) != 0) return true;
  void *grown = realloc(*array, (count == 0 ? 1 : 2 * count) * element_size);
  if (grown != NULL) *array = grown;
  return grown != NULL;
}
