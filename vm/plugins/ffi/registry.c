#include "vm/plugins/ffi/registry.h"

#include <stdlib.h>

typedef struct Entry {
  const void *resource;
  ResourceKind kind;
} Entry;

// Open addressing with linear probing, at most half full.
static Entry *entries;
static size_t capacity, count;

static size_t home_of(const void *resource) {
  return (size_t)((uintptr_t)resource * UINT64_C(0x9E3779B97F4A7C15) >> 32) & (capacity - 1);
}

static Entry *probe(const void *resource) {
  size_t index = home_of(resource);
  while (entries[index].resource != NULL && entries[index].resource != resource)
    index = (index + 1) & (capacity - 1);
  return &entries[index];
}

static bool grow(void) {
  Entry *old = entries;
  size_t old_capacity = capacity, new_capacity = capacity == 0 ? 64 : 2 * capacity;
  Entry *fresh = calloc(new_capacity, sizeof *fresh);
  if (fresh == NULL) return false;
  entries = fresh;
  capacity = new_capacity;
  for (size_t i = 0; i < old_capacity; i++) {
    if (old[i].resource != NULL) *probe(old[i].resource) = old[i];
  }
  free(old);
  return true;
}

bool registry_add(const void *resource, ResourceKind kind) {
  if (2 * count >= capacity && !grow()) return false;
  Entry *entry = probe(resource);
  count += entry->resource == NULL;
  *entry = (Entry){resource, kind};
  return true;
}

void registry_remove(const void *resource) {
  size_t mask = capacity - 1, hole = (size_t)(probe(resource) - entries);
  count--;
  // Later entries that had to probe past the hole move into it.
  for (size_t i = (hole + 1) & mask; entries[i].resource != NULL; i = (i + 1) & mask) {
    if (((i - home_of(entries[i].resource)) & mask) < ((i - hole) & mask)) continue;
    entries[hole] = entries[i];
    hole = i;
  }
  entries[hole] = (Entry){0};
}

void *registry_at_address(Vm *vm, Oop address, ResourceKind kind) {
  void *resource;
  return count != 0 && support_to_address(vm, address, &resource) && probe(resource)->kind == kind
             ? resource
             : NULL;
}

bool foreign_prepare_address(Vm *vm, Oop address) {
  void *value;
  return support_to_address(vm, address, &value) && primitive_prepare_write(vm, address, -1);
}
