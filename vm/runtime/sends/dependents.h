// An index from what is depended on to what depends on it, so that a change costs in proportion to
// what it affects. Adding, removing and finding take constant time. The links belong to their
// owners, and must not move while they are in an index.
#ifndef VM_RUNTIME_SENDS_DEPENDENTS_H_
#define VM_RUNTIME_SENDS_DEPENDENTS_H_

#include <stddef.h>
#include <stdint.h>

#include "vm/runtime/state/state.h"

typedef struct Dependent {
  uint64_t key;
  void *owner;                        // NULL while the link is in no index.
  struct Dependent *next, *previous;  // Those with the same key.
} Dependent;

// All zero is an empty index.
typedef struct DependentIndex {
  Dependent **firsts;  // Open addressing, at most half full.
  size_t capacity;
  size_t key_count;
} DependentIndex;

void dependents_add(Vm *vm, DependentIndex *index, Dependent *link, uint64_t key, void *owner);
// Does nothing to a link that is in no index.
void dependents_remove(DependentIndex *index, Dependent *link);
// For when the object that is the key has moved.
void dependents_change_key(Vm *vm, DependentIndex *index, Dependent *link, uint64_t key);
// The first link with this key, or NULL.
Dependent *dependents_of(const DependentIndex *index, uint64_t key);
// Empties the index without touching its links.
void dependents_clear(DependentIndex *index);

#endif  // VM_RUNTIME_SENDS_DEPENDENTS_H_
