// Inline caches, and the bookkeeping that finds them again when a lookup changes.
#ifndef VM_RUNTIME_SENDS_SEND_SITE_H_
#define VM_RUNTIME_SENDS_SEND_SITE_H_

#include "vm/memory/object/vector.h"
#include "vm/runtime/sends/routine.h"
#include "vm/runtime/state/state.h"

enum { LINK_BUCKET_COUNT = 8192 };
// Routine.link_bucket is a bucket's index plus one, or one of these.
#define LINK_BUCKET_NONE 0U
#define LINK_BUCKET_MANY UINT32_MAX

// Leads from each thing that can change to the sites that it may affect. A site stays in it when it
// is unlinked, and when its routine has died, until the index is built anew.
typedef struct SiteIndex {
  SendSite *by_selector[LINK_BUCKET_COUNT];
  WordVector *by_class;  // For each class index, the sites that have an entry for it.
  uint32_t class_capacity;
  // A super send starts from no class that its entries name, so any change to a class unlinks all
  // of these. That costs no more than linking them did.
  WordVector linked_supers;
} SiteIndex;

void send_sites_release(SiteIndex *index);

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

void send_sites_unlink_selector(Vm *vm, Oop selector);
void send_sites_unlink_routine(Vm *vm, const Routine *routine);
// The entries for receivers of this class.
void send_sites_unlink_class(Vm *vm, uint32_t class_index);
void send_sites_unlink_supers(Vm *vm);

// After a marking: removes the entries for dead classes, whose indices will be given to others.
void send_sites_forget_dead_classes(Vm *vm);
// To build the index anew: the first, and then the second for every routine that lives on.
void send_sites_empty_index(Vm *vm);
void send_sites_index_again(Vm *vm, Routine *routine);

#endif  // VM_RUNTIME_SENDS_SEND_SITE_H_
