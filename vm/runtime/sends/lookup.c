#include "vm/runtime/sends/lookup.h"

#include "vm/runtime/sends/send_site.h"

// Deeper hierarchies are taken to be cyclic.
enum { MAX_HIERARCHY_DEPTH = 1 << 16, UNFIT_ARGUMENT_COUNT = 255, METHOD_STATE_SELECTOR = 1 };

// 0 if the dictionary does not have the selector.
static Oop dictionary_at(Vm *vm, Oop dictionary, Oop selector) {
  if (!oop_has_pointers(dictionary) || oop_is_context(dictionary)) return 0;
  const size_t slot_count = object_slot_count(dictionary);
  if (slot_count <= METHOD_DICTIONARY_FIRST_SELECTOR) return 0;
  const size_t size = slot_count - METHOD_DICTIONARY_FIRST_SELECTOR;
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

static void watch(Oop class_object) {
  if (!object_has_flag(class_object, HEADER_WATCHED)) object_set_flag(class_object, HEADER_WATCHED);
}

LookupResult lookup_in_hierarchy(Vm *vm, Oop start_class, Oop selector) {
  Oop class_object = start_class;
  for (int depth = 0; depth < MAX_HIERARCHY_DEPTH && oop_has_class_shape(class_object); depth++) {
    if (class_object == vm->lookups->changing) break;
    watch(class_object);
    const Oop dictionary = object_slot_followed(class_object, CLASS_METHOD_DICTIONARY);
    if (dictionary == vm_nil(vm)) return (LookupResult){LOOKUP_NO_DICTIONARY, class_object};
    const Oop found = dictionary_at(vm, dictionary, selector);
    if (found != 0 && found == vm->lookups->changing) break;
    if (found != 0) return (LookupResult){LOOKUP_FOUND, found};
    class_object = object_slot_followed(class_object, CLASS_SUPERCLASS);
  }
  return (LookupResult){LOOKUP_MISSING, 0};
}

static bool fits_instances_of(const Vm *vm, const Routine *routine, uint32_t class_index) {
  if (routine->field_count == 0) return true;
  const Oop class_object = heap_class_at(&vm->heap, class_index);
  return class_index > CLASS_INDEX_LAST_HIDDEN && class_object != 0 &&
         oop_has_class_shape(class_object) &&
         format_is_pointers(class_instance_format(class_object)) &&
         class_fixed_slot_count(class_object) >= routine->field_count;
}

static Routine *lookup_and_cache(Vm *vm, uint32_t class_index, Oop selector,
                                 MethodCacheEntry *entry) {
  const Oop class_object = heap_class_at(&vm->heap, class_index);
  if (class_object == 0) return NULL;
  const LookupResult result = lookup_in_hierarchy(vm, class_object, selector);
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
  vm->lookups->anything_cached = true;
  *entry = (MethodCacheEntry){.selector = selector,
                              .class_index = class_index,
                              .argument_count = fits_instances_of(vm, routine, class_index)
                                                    ? routine->argument_count
                                                    : UNFIT_ARGUMENT_COUNT,
                              .routine = routine};
  return routine;
}

Routine *lookup_routine(Vm *vm, uint32_t class_index, Oop selector) {
  MethodCacheEntry *entry = &vm->method_cache[lookup_cache_index(class_index, selector)];
  MethodCacheEntry *second = &vm->method_cache[lookup_cache_index(class_index, selector) ^ 1];
  if (entry->selector == selector && entry->class_index == class_index) return entry->routine;
  if (second->selector == selector && second->class_index == class_index) return second->routine;
  if (entry->selector != 0) *second = *entry;
  return lookup_and_cache(vm, class_index, selector, entry);
}

bool lookup_is_block_evaluation(const Vm *vm, const SendSite *site, uint32_t receiver_class_index) {
  if (receiver_class_index != CLASS_INDEX_FULL_BLOCK_CLOSURE ||
      site->operation != OP_SEND_SPECIAL || site->argument_count > 1) {
    return false;
  }
  const Oop table = vm_special(vm, SPECIAL_SELECTORS);
  const size_t index = 2 * ((size_t)SELECTOR_VALUE + site->argument_count);
  return oop_is_array(table) && index < object_slot_count(table) &&
         object_slot_followed(table, index) == site->selector;
}

Routine *lookup_for_site(Vm *vm, const SendSite *site, uint32_t start_class_index,
                         uint32_t receiver_class_index) {
  Routine *routine = lookup_routine(vm, start_class_index, site->selector);
  if (routine != NULL && routine->kind != ROUTINE_BLOCK_VALUE &&
      lookup_is_block_evaluation(vm, site, receiver_class_index)) {
    return NULL;
  }
  return routine != NULL && routine->argument_count == site->argument_count &&
                 fits_instances_of(vm, routine, receiver_class_index)
             ? routine
             : NULL;
}

uint32_t lookup_super_class_index(Vm *vm, const Routine *routine) {
  const Oop holder = routine_method_class(vm, routine);
  if (holder == vm_nil(vm) || holder == vm->lookups->changing) return 0;
  watch(holder);
  const Oop superclass = object_slot_followed(holder, CLASS_SUPERCLASS);
  return oop_has_class_shape(superclass) ? heap_class_index(&vm->heap, superclass) : 0;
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
  memset(vm->method_cache, 0, sizeof vm->method_cache);
  vm->lookups->cache_has_young_selector = false;
}

void lookup_flush_routine(Vm *vm, const Routine *routine) {
  if (routine->link_bucket == LINK_BUCKET_NONE) return;
  const Oop selector = lookup_selector_of_method(routine->method);
  if (selector != 0 && routine->link_bucket == send_site_bucket(vm, selector) + 1) {
    lookup_flush_selector(vm, selector);
  } else {
    lookup_flush_all(vm);
  }
}

void lookup_flush_class(Vm *vm, Oop class_object) {
  vm->lookups->changing = class_object;
  lookup_flush_all(vm);
  vm->lookups->changing = 0;
}

void lookup_flush_selector(Vm *vm, Oop selector) {
  // Every selector that a cache or a dependency holds has this flag.
  if (oop_is_pointer(selector) && !object_has_flag(selector, HEADER_KNOWN_TO_CODE)) return;
  for (uint32_t i = 0; i < METHOD_CACHE_ENTRIES; i++) {
    if (vm->method_cache[i].selector == selector) vm->method_cache[i] = (MethodCacheEntry){0};
  }
  send_sites_unlink(vm, selector);
  if (vm->optimizer != NULL) vm->optimizer->lookups_changed(vm, selector);
}

void lookup_flush_all(Vm *vm) {
  if (vm->lookups->anything_cached) {
    vm->lookups->anything_cached = false;
    lookup_clear_cache(vm);
    send_sites_unlink(vm, 0);
  }
  if (vm->optimizer != NULL) vm->optimizer->lookups_changed(vm, 0);
}
