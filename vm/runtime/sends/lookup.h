// Finding methods, and the caches that remember them.
#ifndef VM_RUNTIME_SENDS_LOOKUP_H_
#define VM_RUNTIME_SENDS_LOOKUP_H_

#include <stdint.h>

#include "vm/runtime/sends/routine.h"
#include "vm/runtime/sends/searched_classes.h"
#include "vm/runtime/sends/send_site.h"
#include "vm/runtime/state/state.h"

// A search ends after so many, since the chain may be a cycle.
enum { LOOKUP_MAX_CLASSES = 1 << 16 };

typedef struct Lookups {
  SiteIndex sites;
  SearchedClasses classes;
  // A class or method that is about to be written. Optimised code checks its lookups again at once,
  // before the write, so those that pass through it must fail meanwhile.
  Oop changing;
  bool cache_has_young_selector;
  // By link bucket: a bit for each 64th of the cache that may have an entry, so that most flushes
  // read little of it. The parts are interleaved, and so stay the same when it is resized.
  uint64_t cache_parts[LINK_BUCKET_COUNT];
  int64_t cache_pressure;  // Entries displaced, less a share of those that flushes have read.
} Lookups;

// False if memory is short.
bool lookups_create(Vm *vm);
void lookups_destroy(Lookups *lookups);

// The routine that a send finds, starting at the class with this index; NULL if the send would
// lead to doesNotUnderstand:, cannotInterpret: or run:with:in:. It is cached, and every class on
// the way is noted as searched, so whatever could change the answer leads to lookup_flush_*.
Routine *lookup_routine(Vm *vm, uint32_t class_index, Oop selector);

// As routine_fits_receiver, for every object with this class index. If they all fit, the class is
// WATCHED, and they do until it changes.
bool lookup_fits_instances(Vm *vm, const Routine *routine, uint32_t class_index);

// As lookup_routine for `site`, but NULL too unless the routine takes the site's argument count and
// fits instances of `receiver_class_index`. For ordinary sends the two indices are equal. It is
// NULL too for a method that a short cut hides (short_cuts.h).
Routine *lookup_for_site(Vm *vm, const SendSite *site, uint32_t start_class_index,
                         uint32_t receiver_class_index);

// The class index at which `routine`'s super sends start, or 0 if it has no superclass.
uint32_t lookup_super_class_index(Vm *vm, const Routine *routine);

typedef enum LookupKind {
  LOOKUP_FOUND,  // `object` is what the dictionary holds, which may be no method.
  LOOKUP_MISSING,
  LOOKUP_NO_DICTIONARY,  // `object` is the class whose dictionary is nil.
} LookupKind;

typedef struct LookupResult {
  LookupKind kind;
  Oop object;
} LookupResult;

// Searches the dictionaries, from any value. A malformed or cyclic hierarchy ends the search.
LookupResult lookup_in_hierarchy(Vm *vm, Oop start_class, Oop selector);

// Whether a lookup would search it.
static inline bool lookup_is_dictionary(Oop oop) {
  return oop_has_pointers(oop) && !oop_is_context(oop) &&
         object_slot_count(oop) > METHOD_DICTIONARY_FIRST_SELECTOR;
}

// The selector that a method's literals name, or 0.
Oop lookup_selector_of_method(Oop method);

// Empties the global cache only.
void lookup_clear_cache(Vm *vm);
// The global cache keeps nothing alive, and forgets what a pass of the collector moves or finds
// dead. For marking, this belongs with the weak roots, before dead routines are freed.
void lookup_visit_cache(Vm *vm, HeapVisitor *visitor);
// Every cache that leads to `routine` forgets it.
void lookup_flush_routine(Vm *vm, const Routine *routine);
// The class's superclass, dictionary, format or identity is about to change.
void lookup_flush_class(Vm *vm, Oop class_object);
void lookup_flush_selector(Vm *vm, Oop selector);
// The image may have changed any dictionary: flushes the classes of those that it did change.
void lookup_flush_stale_classes(Vm *vm);

// Classes that were made together have neighbouring indices, and their selectors neighbouring
// addresses. Without an odd factor all their pairs would share a few entries.
enum { CACHE_CLASS_FACTOR = 2533 };

// An entry that has been displaced is at this index with its lowest bit flipped.
static inline uint32_t lookup_cache_index(const Vm *vm, uint32_t class_index, Oop selector) {
  return (uint32_t)((class_index * CACHE_CLASS_FACTOR ^ (selector >> 3)) & vm->method_cache_mask);
}

#endif  // VM_RUNTIME_SENDS_LOOKUP_H_
