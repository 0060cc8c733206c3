// Inline caches, and the bookkeeping that finds them again when a lookup changes.
#ifndef VM_RUNTIME_SENDS_SEND_SITE_H_
#define VM_RUNTIME_SENDS_SEND_SITE_H_

#include "vm/runtime/sends/lookup.h"

enum { LINK_BUCKET_COUNT = 2048 };
// Routine.link_bucket is a bucket's index plus one, or one of these.
#define LINK_BUCKET_NONE 0U
#define LINK_BUCKET_MANY UINT32_MAX

typedef struct Lookups {
  SendSite *linked[LINK_BUCKET_COUNT];
  // A class or method that is about to be written. Optimised code checks its lookups again at once,
  // before the write, so those that pass through it must fail meanwhile.
  Oop changing;
  bool cache_has_young_selector;
  bool anything_cached;
} Lookups;

uint32_t send_site_bucket(Vm *vm, Oop selector);

// The cached target for a receiver class, or NULL.
static inline Routine *send_site_find(const SendSite *site, uint32_t class_index) {
  if (site->key == class_index) return site->target;
  if (site->extra == NULL) return NULL;
  for (const CacheEntry *entry = site->extra; entry->key != 0; entry++) {
    if (entry->key == class_index) return entry->target;
  }
  return NULL;
}

// With no target, it only records the class as feedback.
void send_site_link(Vm *vm, SendSite *site, uint32_t class_index, Routine *target);

// Unlinks the sites of one selector, or all if it is 0.
void send_sites_unlink(Vm *vm, Oop selector);

// A full collection calls the first, then the second for every routine that lives on.
void send_sites_begin_sweep(Vm *vm);
void send_sites_sweep(Vm *vm, Routine *routine);

#endif  // VM_RUNTIME_SENDS_SEND_SITE_H_
