#include "vm/runtime/sends/lookup.h"

#include <stdlib.h>

#include "platform/virtual_memory.h"
#include "vm/runtime/sends/short_cuts.h"

// Deeper hierarchies are taken to be cyclic.
enum { UNFIT_ARGUMENT_COUNT = 255, METHOD_STATE_SELECTOR = 1 };

// 0 if the dictionary does not have the selector.
static Oop dictionary_at(Vm *vm, Oop dictionary, Oop selector) {
  if (!lookup_is_dictionary(dictionary)) return 0;
  const size_t size = object_slot_count(dictionary) - METHOD_DICTIONARY_FIRST_SELECTOR;
  const Oop *selectors = object_slots(dictionary) + METHOD_DICTIONARY_FIRST_SELECTOR;
  const bool must_follow = vm->heap.has_forwarders;
  size_t index =
      (oop_is_pointer(selector) ? object_hash(selector) : selector >> TAG_BITS) & (size - 1);
  for (size_t probes = 0; probes < size && selectors[index] != vm_nil(vm); probes++) {
    if (selectors[index] == selector ||
        (must_follow && object_follow(selectors[index]) == selector)) {
      const Oop methods = object_slot_followed(dictionary, METHOD_DICTIONARY_METHODS);
      return oop_is_array(methods) && index < object_slot_count(methods)
                 ? object_slot_followed(methods, index)
                 : 0;
    }
    if (++index == size) index = 0;
  }
  return 0;
}

// Answers the class's index, or 0 if it cannot have one.
ALWAYS_INLINE uint32_t note_searched(Vm *vm, Oop class_object, uint32_t previous_index) {
  const uint32_t class_index = heap_class_index(&vm->heap, class_object);
  const uint32_t subclass_index = previous_index != class_index ? previous_index : 0;
  if (class_index != 0 &&
      !searched_classes_know(&vm->lookups->classes, class_index, subclass_index))
    searched_classes_note(vm, class_index, subclass_index);
  return class_index;
}

// `start_index` is 0 unless the answer is to be cached under it.
static LookupResult search(Vm *vm, Oop start_class, Oop selector, uint32_t start_index) {
  Oop class_object = start_class;
  uint32_t class_index = start_index;
  for (int depth = 0; depth < LOOKUP_MAX_CLASSES && heap_is_class(&vm->heap, class_object);
       depth++) {
    if (class_object == vm->lookups->changing) break;
    if (start_index != 0) {
      if (depth == 0 && !searched_classes_has(&vm->lookups->classes, start_index))
        searched_classes_note(vm, start_index, 0);
      class_index = note_searched(vm, class_object, class_index);
      if (class_index == 0) break;
    }
    const Oop dictionary = object_slot_followed(class_object, CLASS_METHOD_DICTIONARY);
    if (dictionary == vm_nil(vm)) return (LookupResult){LOOKUP_NO_DICTIONARY, class_object};
    const Oop found = dictionary_at(vm, dictionary, selector);
    if (found != 0 && found == vm->lookups->changing) break;
    if (found != 0) return (LookupResult){LOOKUP_FOUND, found};
    class_object = object_slot_followed(class_object, CLASS_SUPERCLASS);
  }
  return (LookupResult){LOOKUP_MISSING, 0};
}

LookupResult lookup_in_hierarchy(Vm *vm, Oop start_class, Oop selector) {
  return search(vm, start_class, selector, 0);
}

bool lookup_fits_instances(Vm *vm, const Routine *routine, uint32_t class_index) {
  if (routine->field_count == 0) return true;
  if (!heap_instances_fit(&vm->heap, class_index)) return false;
  // A super send may be the only one to have met this class.
  const Oop class_object = heap_class_at(&vm->heap, class_index);
  if (!object_has_flag(class_object, HEADER_WATCHED)) object_set_flag(class_object, HEADER_WATCHED);
  return format_is_pointers(class_instance_format(class_object)) &&
         class_fixed_slot_count(class_object) >= routine->field_count &&
         (routine->fits_contexts || class_index != CLASS_INDEX_CONTEXT);
}

static Routine *lookup_and_describe(Vm *vm, uint32_t class_index, Oop selector,
                                    MethodCacheEntry *entry) {
  const Oop class_object = heap_class_at(&vm->heap, class_index);
  if (class_object == 0) return NULL;
  const LookupResult result = search(vm, class_object, selector, class_index);
  if (result.kind != LOOKUP_FOUND || !oop_is_compiled_code(result.object)) return NULL;

  Routine *routine = routine_of_method(vm, result.object);
  const uint32_t bucket = send_site_bucket(vm, selector) + 1;
  routine->link_bucket = routine->link_bucket == LINK_BUCKET_NONE || routine->link_bucket == bucket
                             ? bucket
                             : LINK_BUCKET_MANY;
  if (oop_is_pointer(selector) && !object_has_flag(selector, HEADER_KNOWN_TO_CODE)) {
    object_set_flag(selector, HEADER_KNOWN_TO_CODE);
  }
  vm->lookups->cache_has_young_selector |= heap_is_young(&vm->heap, selector);
  const bool is_fit = lookup_fits_instances(vm, routine, class_index) &&
                      !short_cut_hides(vm, selector, class_index, routine);
  *entry =
      (MethodCacheEntry){.selector = selector,
                         .class_index = class_index,
                         .argument_count = is_fit ? routine->argument_count : UNFIT_ARGUMENT_COUNT,
                         .routine = routine,
                         .bucket = bucket - 1};
  return routine;
}

// The cache doubles when it is too small for what the program sends, and halves when it is mostly
// being flushed, which reads all of it. An entry is right wherever it lies, so growing moves none.
enum { FEWEST_ENTRIES = 2048, TURNOVERS_TO_RESIZE = 2, ENTRIES_READ_PER_MISS = 128 };

static uint32_t cache_entries(const Vm *vm) { return (uint32_t)vm->method_cache_mask + 1; }

// Probes of a cache that has grown so far would each miss the address translations too.
enum { LARGE_CACHE_ENTRIES = 1 << 16 };

static void prefer_large_pages_beyond(Vm *vm, uint32_t entries) {
  const size_t start = platform_round_up_to_pages((uintptr_t)(vm->method_cache + entries));
  const size_t end = (uintptr_t)(vm->method_cache + METHOD_CACHE_MOST_ENTRIES);
  platform_memory_prefer_large_pages((void *)start, end - end % platform_page_size() - start);
}

static void add_pressure(Vm *vm, int64_t misses) {
  const uint32_t entries = cache_entries(vm);
  int64_t *pressure = &vm->lookups->cache_pressure;
  *pressure += misses;
  if (llabs(*pressure) < TURNOVERS_TO_RESIZE * entries) return;
  if (*pressure > 0 && entries < METHOD_CACHE_MOST_ENTRIES) {
    vm->method_cache_mask = 2 * entries - 1;
    if (2 * entries == LARGE_CACHE_ENTRIES) prefer_large_pages_beyond(vm, entries);
  } else if (*pressure < 0 && entries > FEWEST_ENTRIES) {
    memset(vm->method_cache + entries / 2, 0, entries / 2 * sizeof(MethodCacheEntry));
    vm->method_cache_mask = entries / 2 - 1;
  }
  *pressure = 0;
}

// How many entries a flush has to read.
static uint32_t entries_to_flush(Vm *vm) {
  add_pressure(vm, -(int64_t)cache_entries(vm) / ENTRIES_READ_PER_MISS);
  return cache_entries(vm);
}

// Machine code tries two places. What they displace lies in the rest of their group, since even a
// roomy cache has many threes that collide, and a loop over all classes would miss on each of them.
enum { GROUP_ENTRIES = 8, CACHE_PARTS = 64 };

Routine *lookup_routine(Vm *vm, uint32_t class_index, Oop selector) {
  MethodCacheEntry *cache = vm->method_cache;
  const uint32_t first = lookup_cache_index(vm, class_index, selector);
  uint32_t way = 0;
  while (way < GROUP_ENTRIES &&
         (cache[first ^ way].selector != selector || cache[first ^ way].class_index != class_index))
    way++;
  if (way <= 1) return cache[first ^ way].routine;
  const bool displaces = cache[first].selector != 0 && cache[first ^ 1].selector != 0;
  MethodCacheEntry entry = {0};
  if (way < GROUP_ENTRIES) {
    entry = cache[first ^ way];
  } else {
    if (lookup_and_describe(vm, class_index, selector, &entry) == NULL) return NULL;
    for (way = 0; way < GROUP_ENTRIES - 1 && cache[first ^ way].selector != 0;) way++;
    if (cache[first ^ way].selector != 0) way -= class_index % (GROUP_ENTRIES - 2);
  }
  if (way > 1) cache[first ^ way] = cache[first ^ 1];
  if (way > 0) cache[first ^ 1] = cache[first];
  cache[first] = entry;
  vm->lookups->cache_parts[entry.bucket] |= UINT64_C(1) << (first / GROUP_ENTRIES % CACHE_PARTS);
  if (displaces) add_pressure(vm, 1);
  return entry.routine;
}

Routine *lookup_for_site(Vm *vm, const SendSite *site, uint32_t start_class_index,
                         uint32_t receiver_class_index) {
  Routine *routine = lookup_routine(vm, start_class_index, site->selector);
  if (routine != NULL && short_cut_hides_at(site, receiver_class_index, routine)) return NULL;
  return routine != NULL && routine->argument_count == site->argument_count &&
                 lookup_fits_instances(vm, routine, receiver_class_index)
             ? routine
             : NULL;
}

uint32_t lookup_super_class_index(Vm *vm, const Routine *routine) {
  const Oop holder = routine_method_class(vm, routine);
  if (holder == vm_nil(vm) || holder == vm->lookups->changing) return 0;
  if (note_searched(vm, holder, 0) == 0) return 0;
  const Oop superclass = object_slot_followed(holder, CLASS_SUPERCLASS);
  return heap_is_class(&vm->heap, superclass) ? heap_class_index(&vm->heap, superclass) : 0;
}

Oop lookup_selector_of_method(Oop method) {
  const uint32_t count = method_literal_count(method);
  if (count < 2 || count >= object_slot_count(method)) return 0;
  Oop selector = method_literal(method, count - 2);
  if (oop_has_pointers(selector) && object_slot_count(selector) > METHOD_STATE_SELECTOR) {
    selector = object_slot_followed(selector, METHOD_STATE_SELECTOR);
  }
  return oop_is_bits(selector) ? selector : 0;
}

void lookup_clear_cache(Vm *vm) {
  memset(vm->method_cache, 0, entries_to_flush(vm) * sizeof(MethodCacheEntry));
  vm->lookups->cache_has_young_selector = false;
}

// One that is unfit may be so only because of instances that have died.
static bool outlasts(Vm *vm, const MethodCacheEntry *entry, HeapVisitor *visitor) {
  Oop selector = entry->selector;
  Oop method = entry->routine->method;
  switch (visitor->pass) {
    case HEAP_PASS_SCAVENGE:
      return !heap_is_young(&vm->heap, selector);
    case HEAP_PASS_MARK:
      return entry->argument_count != UNFIT_ARGUMENT_COUNT &&
             heap_class_index_is_live(&vm->heap, entry->class_index) &&
             entry->routine->kind != ROUTINE_DISCARDED && heap_visit_weak(visitor, &method) &&
             heap_visit_weak(visitor, &selector) && selector == entry->selector;
    default:
      heap_visit(visitor, &selector);
      return selector == entry->selector;
  }
}

void lookup_visit_cache(Vm *vm, HeapVisitor *visitor) {
  if (visitor->pass == HEAP_PASS_SCAVENGE) {
    if (!vm->lookups->cache_has_young_selector) return;
    vm->lookups->cache_has_young_selector = false;
  }
  for (uint32_t i = entries_to_flush(vm); i-- > 0;) {
    MethodCacheEntry *entry = &vm->method_cache[i];
    if (entry->selector != 0 && !outlasts(vm, entry, visitor)) *entry = (MethodCacheEntry){0};
  }
}

static void tell_optimizer(Vm *vm, const uint64_t *subjects, size_t count) {
  if (vm->optimizer != NULL) vm->optimizer->lookups_changed(vm, subjects, count);
}

void lookup_flush_routine(Vm *vm, const Routine *routine) {
  if (routine->link_bucket == LINK_BUCKET_NONE) return;
  for (uint32_t i = entries_to_flush(vm); i-- > 0;) {
    if (vm->method_cache[i].routine == routine) vm->method_cache[i] = (MethodCacheEntry){0};
  }
  send_sites_unlink_routine(vm, routine);
  const uint64_t subject = (uintptr_t)routine;
  tell_optimizer(vm, &subject, 1);
}

static void flush_bucket(Vm *vm, uint32_t bucket) {
  uint64_t parts = vm->lookups->cache_parts[bucket];
  vm->lookups->cache_parts[bucket] = 0;
  if (parts == 0) return;
  add_pressure(vm, -(int64_t)cache_entries(vm) / CACHE_PARTS * __builtin_popcountll(parts) /
                       ENTRIES_READ_PER_MISS);
  MethodCacheEntry *end = vm->method_cache + cache_entries(vm);
  for (; parts != 0; parts &= parts - 1) {
    for (MethodCacheEntry *group = vm->method_cache + __builtin_ctzll(parts) * GROUP_ENTRIES;
         group < end; group += CACHE_PARTS * GROUP_ENTRIES) {
      for (MethodCacheEntry *entry = group; entry < group + GROUP_ENTRIES; entry++) {
        if (entry->bucket == bucket && entry->selector != 0) *entry = (MethodCacheEntry){0};
      }
    }
  }
}

void lookup_flush_selector(Vm *vm, Oop selector) {
  // Every selector that a cache or a dependency holds has this flag.
  if (oop_is_pointer(selector) && !object_has_flag(selector, HEADER_KNOWN_TO_CODE)) return;
  if (!oop_is_pointer(selector) || object_hash(selector) != 0)
    flush_bucket(vm, send_site_bucket(vm, selector));
  send_sites_unlink_selector(vm, selector);
  tell_optimizer(vm, &selector, 1);
}

// Takes the indices of classes that no longer count as searched, and frees the vector.
static void flush_taken(Vm *vm, WordVector *taken) {
  send_sites_unlink_supers(vm);
  if (taken->count == 0) return;
  // The classes that change are mostly the newest, so this rules out most entries.
  uint64_t lowest = UINT64_MAX;
  for (size_t i = 0; i < taken->count; i++) {
    if (taken->words[i] < lowest) lowest = taken->words[i];
  }
  for (uint32_t i = entries_to_flush(vm); i-- > 0;) {
    MethodCacheEntry *entry = &vm->method_cache[i];
    if (entry->class_index >= lowest && entry->selector != 0 &&
        !searched_classes_has(&vm->lookups->classes, entry->class_index))
      *entry = (MethodCacheEntry){0};
  }
  for (size_t i = 0; i < taken->count; i++) {
    send_sites_unlink_class(vm, (uint32_t)taken->words[i]);
    taken->words[i] = heap_class_at(&vm->heap, (uint32_t)taken->words[i]);
  }
  tell_optimizer(vm, taken->words, taken->count);
  word_vector_free(taken);
}

void lookup_flush_class(Vm *vm, Oop class_object) {
  WordVector taken = {0};
  const uint32_t class_index = object_hash(class_object);
  if (heap_class_at(&vm->heap, class_index) == class_object)
    searched_classes_take(vm, class_index, &taken);
  vm->lookups->changing = class_object;
  flush_taken(vm, &taken);
  vm->lookups->changing = 0;
}

void lookup_flush_stale_classes(Vm *vm) {
  WordVector taken = {0};
  searched_classes_take_stale(vm, &taken);
  flush_taken(vm, &taken);
}

bool lookups_create(Vm *vm) {
  vm->method_cache_mask = FEWEST_ENTRIES - 1;
  vm->lookups = calloc(1, sizeof(Lookups));
  return vm->lookups != NULL;
}

void lookups_destroy(Lookups *lookups) {
  if (lookups == NULL) return;
  send_sites_release(&lookups->sites);
  searched_classes_release(&lookups->classes);
  free(lookups);
}
