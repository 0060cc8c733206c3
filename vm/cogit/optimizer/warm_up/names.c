#include "vm/cogit/optimizer/warm_up/names.h"

#include <stdlib.h>

#include "platform/xxh3/xxh3.h"
#include "vm/runtime/sends/names.h"

// A method's bytes would not do: they end in the place of its source.
uint64_t key_of_instructions(const Routine *routine) {
  uint64_t hash = routine->start_pc;
  for (uint32_t i = 0; i < routine->instruction_count; i++) {
    const Instruction *each = &routine->instructions[i];
    const uint64_t word = (uint64_t)each->index << 16 | each->count << 8 | each->operation;
    hash = (hash ^ hash >> 29 ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  }
  return hash & ~KEY_NAME_MASK;
}

uint64_t key_of_routine(Vm *vm, const Routine *routine) {
  char name[2 * NAME_SIZE];
  routine_print_name(vm, routine, name, sizeof name);
  uint64_t hash = platform_xxh3(name, strlen(name), 0);
  for (uint32_t i = 0; i < routine->site_count; i++) {
    const Oop selector = object_follow(routine->sites[i].selector);
    if (oop_is_bytes(selector))
      hash = platform_xxh3(object_bytes(selector), object_byte_count(selector), hash);
  }
  return key_of_instructions(routine) | (hash & KEY_NAME_MASK);
}

static bool cover_all_classes(ClassNames *names, const Vm *vm) {
  const uint32_t end = heap_class_index_end(&vm->heap);
  if (end <= names->index_end) return true;
  uint32_t *grown = realloc(names->by_index, end * sizeof *grown);
  if (grown == NULL) return false;
  memset(grown + names->index_end, 0, (end - names->index_end) * sizeof *grown);
  names->by_index = grown;
  names->index_end = end;
  return true;
}

uint32_t class_names_at(ClassNames *names, Vm *vm, uint32_t class_index) {
  if (!cover_all_classes(names, vm) || class_index >= names->index_end) return 0;
  const Oop class_object = heap_class_at(&vm->heap, class_index);
  if (class_object == 0 || object_hash(class_object) != class_index) return 0;
  if (names->by_index[class_index] == 0) {
    char name[NAME_SIZE];
    names_of_class(vm, class_object, name, sizeof name);
    names->by_index[class_index] = (uint32_t)platform_xxh3(name, strlen(name), 0) | 1U << 31;
  }
  return names->by_index[class_index];
}

static uint32_t *place_of(const ClassNames *names, uint32_t name) {
  for (uint32_t i = name;; i++) {
    uint32_t *place = &names->indices[i & names->index_mask];
    if (*place == 0 || names->by_index[*place] == name) return place;
  }
}

static bool index_by_name(ClassNames *names, Vm *vm) {
  uint32_t size = 1;
  while (size <= 2 * names->index_end) size *= 2;
  names->indices = calloc(size, sizeof *names->indices);
  names->index_mask = size - 1;
  for (uint32_t i = 1; names->indices != NULL && i < names->index_end; i++) {
    const uint32_t name = class_names_at(names, vm, i);
    if (name != 0) *place_of(names, name) = i;
  }
  return names->indices != NULL;
}

uint32_t class_names_find(ClassNames *names, Vm *vm, uint32_t name, uint32_t likely_index) {
  if (name == 0) return 0;
  if (class_names_at(names, vm, likely_index) == name) return likely_index;
  if (names->indices == NULL && !index_by_name(names, vm)) return 0;
  const uint32_t index = *place_of(names, name);
  return class_names_at(names, vm, index) == name ? index : 0;
}
