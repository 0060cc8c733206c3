#include "vm/runtime/sends/searched_classes.h"

#include <stdlib.h>

#include "vm/runtime/sends/lookup.h"

typedef struct SearchedClass {
  uint32_t class_index;
  bool is_listed_as_stale;
  Dependent on_superclass;
  Dependent on_dictionary, on_methods;  // Out of the index while the class is stale.
} SearchedClass;

// Dictionaries are known by their hashes, which stay when they move.
static uint64_t subclasses_key(uint32_t class_index) { return (uint64_t)class_index << 1; }
static uint64_t holders_key(uint32_t hash) { return (uint64_t)hash << 1 | 1; }

static SearchedClass *find(const SearchedClasses *classes, uint32_t class_index) {
  return class_index < classes->capacity ? classes->by_index[class_index] : NULL;
}

// It frees the old table.
static void *lengthened(Vm *vm, void *table, size_t old_bytes, size_t bytes) {
  void *longer = calloc(1, bytes);
  if (longer == NULL) vm_fatal(vm, "out of memory for what code depends on");
  if (table != NULL) memcpy(longer, table, old_bytes);
  free(table);
  return longer;
}

static SearchedClass *create(Vm *vm, SearchedClasses *classes, uint32_t class_index) {
  if (class_index >= classes->capacity) {
    const uint32_t capacity = class_index + heap_class_index_end(&vm->heap);
    classes->by_index =
        lengthened(vm, classes->by_index, classes->capacity * sizeof(SearchedClass *),
                   capacity * sizeof(SearchedClass *));
    classes->states = lengthened(vm, classes->states, classes->capacity, capacity);
    classes->capacity = capacity;
  }
  SearchedClass *searched = classes->by_index[class_index] = calloc(1, sizeof(SearchedClass));
  if (searched == NULL) vm_fatal(vm, "out of memory for what code depends on");
  searched->class_index = class_index;
  return searched;
}

static void watch_holder(Vm *vm, SearchedClass *searched, Dependent *link, Oop holder) {
  object_set_flag(holder, HEADER_WATCHED);
  dependents_add(vm, &vm->lookups->classes.index, link,
                 holders_key(heap_identity_hash(&vm->heap, holder)), searched);
}

static void watch_class(Vm *vm, SearchedClass *searched) {
  const Oop class_object = heap_class_at(&vm->heap, searched->class_index);
  object_set_flag(class_object, HEADER_WATCHED);
  const Oop dictionary = object_slot_followed(class_object, CLASS_METHOD_DICTIONARY);
  if (!lookup_is_dictionary(dictionary)) return;
  watch_holder(vm, searched, &searched->on_dictionary, dictionary);
  const Oop methods = object_slot_followed(dictionary, METHOD_DICTIONARY_METHODS);
  if (oop_is_array(methods)) watch_holder(vm, searched, &searched->on_methods, methods);
}

void searched_classes_note(Vm *vm, uint32_t class_index, uint32_t subclass_index) {
  SearchedClasses *classes = &vm->lookups->classes;
  SearchedClass *searched = find(classes, class_index);
  if (searched == NULL) searched = create(vm, classes, class_index);
  if (!searched_classes_has(classes, class_index)) watch_class(vm, searched);
  classes->states[class_index] |= CLASS_IS_SEARCHED;
  SearchedClass *subclass = find(classes, subclass_index);
  if (subclass != NULL && subclass->on_superclass.owner == NULL) {
    classes->states[subclass_index] |= CLASS_KNOWS_SUPERCLASS;
    dependents_add(vm, &classes->index, &subclass->on_superclass, subclasses_key(class_index),
                   subclass);
  }
}

static void stop_watching_holders(SearchedClasses *classes, SearchedClass *searched) {
  dependents_remove(&classes->index, &searched->on_dictionary);
  dependents_remove(&classes->index, &searched->on_methods);
}

void searched_classes_note_write(Vm *vm, Oop object) {
  SearchedClasses *classes = &vm->lookups->classes;
  const uint64_t key = holders_key(object_hash(object));
  for (const Dependent *link; (link = dependents_of(&classes->index, key)) != NULL;) {
    SearchedClass *searched = link->owner;
    stop_watching_holders(classes, searched);
    if (!searched->is_listed_as_stale) word_vector_push(&classes->stale, searched->class_index);
    searched->is_listed_as_stale = true;
  }
}

static void forget(SearchedClasses *classes, SearchedClass *searched) {
  classes->states[searched->class_index] = 0;
  stop_watching_holders(classes, searched);
  dependents_remove(&classes->index, &searched->on_superclass);
}

void searched_classes_take(Vm *vm, uint32_t class_index, WordVector *taken) {
  SearchedClasses *classes = &vm->lookups->classes;
  if (!searched_classes_has(classes, class_index)) return;
  forget(classes, classes->by_index[class_index]);
  word_vector_push(taken, class_index);
  for (size_t next = taken->count - 1; next < taken->count; next++) {
    const uint64_t key = subclasses_key((uint32_t)taken->words[next]);
    for (const Dependent *link; (link = dependents_of(&classes->index, key)) != NULL;) {
      SearchedClass *subclass = link->owner;
      forget(classes, subclass);
      word_vector_push(taken, subclass->class_index);
    }
  }
}

void searched_classes_take_stale(Vm *vm, WordVector *taken) {
  SearchedClasses *classes = &vm->lookups->classes;
  while (classes->stale.count > 0) {
    SearchedClass *searched = find(classes, (uint32_t)word_vector_pop(&classes->stale));
    if (searched == NULL) continue;
    searched->is_listed_as_stale = false;
    searched_classes_take(vm, searched->class_index, taken);
  }
}

// A class that lives keeps its superclass alive, so no living one is linked to these.
void searched_classes_sweep(Vm *vm) {
  SearchedClasses *classes = &vm->lookups->classes;
  for (uint32_t i = 0; i < classes->capacity; i++) {
    if (classes->by_index[i] == NULL || heap_class_index_is_live(&vm->heap, i)) continue;
    forget(classes, classes->by_index[i]);
    free(classes->by_index[i]);
    classes->by_index[i] = NULL;
  }
}

void searched_classes_release(SearchedClasses *classes) {
  for (uint32_t i = 0; i < classes->capacity; i++) free(classes->by_index[i]);
  free(classes->by_index);
  free(classes->states);
  dependents_clear(&classes->index);
  word_vector_free(&classes->stale);
}
