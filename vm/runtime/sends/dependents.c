#include "vm/runtime/sends/dependents.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 256 };

static size_t home_of(const DependentIndex *index, uint64_t key) {
  return (size_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 32) & (index->capacity - 1);
}

// Where the key is, or would be.
static size_t place_of(const DependentIndex *index, uint64_t key) {
  size_t place = home_of(index, key);
  while (index->firsts[place] != NULL && index->firsts[place]->key != key)
    place = (place + 1) & (index->capacity - 1);
  return place;
}

static void grow(Vm *vm, DependentIndex *index) {
  const DependentIndex old = *index;
  index->capacity = old.capacity == 0 ? FIRST_CAPACITY : 2 * old.capacity;
  index->firsts = calloc(index->capacity, sizeof(Dependent *));
  if (index->firsts == NULL) vm_fatal(vm, "out of memory for what code depends on");
  for (size_t i = 0; i < old.capacity; i++) {
    if (old.firsts[i] != NULL) index->firsts[place_of(index, old.firsts[i]->key)] = old.firsts[i];
  }
  free(old.firsts);
}

void dependents_add(Vm *vm, DependentIndex *index, Dependent *link, uint64_t key, void *owner) {
  if (2 * index->key_count >= index->capacity) grow(vm, index);
  Dependent **first = &index->firsts[place_of(index, key)];
  *link = (Dependent){.key = key, .owner = owner, .next = *first};
  if (*first != NULL) {
    (*first)->previous = link;
  } else {
    index->key_count++;
  }
  *first = link;
}

// Later keys move into the gap, unless that would put them before their home.
static void vacate(DependentIndex *index, size_t gap) {
  const size_t mask = index->capacity - 1;
  for (size_t place = (gap + 1) & mask; index->firsts[place] != NULL; place = (place + 1) & mask) {
    const size_t distance = (place - home_of(index, index->firsts[place]->key)) & mask;
    if (distance < ((place - gap) & mask)) continue;
    index->firsts[gap] = index->firsts[place];
    gap = place;
  }
  index->firsts[gap] = NULL;
  index->key_count--;
}

void dependents_remove(DependentIndex *index, Dependent *link) {
  if (link->owner == NULL) return;
  link->owner = NULL;
  if (link->next != NULL) link->next->previous = link->previous;
  if (link->previous != NULL) {
    link->previous->next = link->next;
  } else if (link->next != NULL) {
    index->firsts[place_of(index, link->key)] = link->next;
  } else {
    vacate(index, place_of(index, link->key));
  }
}

void dependents_change_key(Vm *vm, DependentIndex *index, Dependent *link, uint64_t key) {
  if (link->key == key) return;
  void *owner = link->owner;
  dependents_remove(index, link);
  dependents_add(vm, index, link, key, owner);
}

Dependent *dependents_of(const DependentIndex *index, uint64_t key) {
  return index->capacity == 0 ? NULL : index->firsts[place_of(index, key)];
}

void dependents_clear(DependentIndex *index) {
  free(index->firsts);
  *index = (DependentIndex){0};
}
