#include "vm/cogit/optimizer/warm_up/names.h"

#include <stdlib.h>

#include "platform/xxh3/xxh3.h"
#include "vm/runtime/sends/lookup.h"
#include "vm/runtime/sends/names.h"

enum {
  MOST_BLOCKS = 256,  // In one method, whose literals may form a cycle.
  NAME_IS_META = 1,   // A metaclass has its class's name with this bit.
  READ_AHEAD = 16,
};

typedef struct NamedClass {
  uint32_t name, index;
} NamedClass;

static uint64_t hash_of_selector(Oop selector, uint64_t seed) {
  return selector != 0 && oop_is_bytes(selector)
             ? platform_xxh3(object_bytes(selector), object_byte_count(selector), seed)
             : seed;
}

// A method's bytes would not do: they end in the place of its source.
uint64_t key_of_instructions(const Routine *routine) {
  uint64_t hash = routine->start_pc;
  for (uint32_t i = 0; i < routine->instruction_count; i++) {
    const Instruction *each = &routine->instructions[i];
    const uint64_t word = (uint64_t)each->index << 16 | each->count << 8 | each->operation;
    hash = (hash ^ hash >> 29 ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  }
  for (uint32_t i = 0; i < routine->site_count; i++)
    hash = hash_of_selector(object_follow(routine->sites[i].selector), hash);
  return hash & ~KEY_NAME_MASK;
}

uint64_t key_of_routine(Vm *vm, const Routine *routine) {
  char name[2 * NAME_SIZE];
  routine_print_name(vm, routine, name, sizeof name);
  return key_of_instructions(routine) | (platform_xxh3(name, strlen(name), 0) & KEY_NAME_MASK);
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

static uint32_t hash_of_class_name(const void *bytes, size_t count) {
  return ((uint32_t)platform_xxh3(bytes, count, 0) | 1U << 31) & ~(uint32_t)NAME_IS_META;
}

uint32_t class_names_at(ClassNames *names, Vm *vm, uint32_t class_index) {
  if (!cover_all_classes(names, vm) || class_index >= names->index_end) return 0;
  const Oop class_object = heap_class_at(&vm->heap, class_index);
  if (class_object == 0 || object_hash(class_object) != class_index) return 0;
  if (names->by_index[class_index] == 0) {
    char name[NAME_SIZE];
    const Oop instance = names_class_of_metaclass(vm, class_object);
    names_of_class(vm, instance != 0 ? instance : class_object, name, sizeof name);
    names->by_index[class_index] =
        hash_of_class_name(name, strlen(name)) | (instance != 0 ? NAME_IS_META : 0);
  }
  return names->by_index[class_index];
}

static NamedClass *place_of(const ClassNames *names, uint32_t name) {
  for (uint32_t i = name / 2;; i++) {
    NamedClass *place = &names->named[i & names->named_mask];
    if (place->name == 0 || place->name == name) return place;
  }
}

// What would be the name of a class that is laid out as Array is; 0 if it has no such slot.
static Oop likely_name(const Vm *vm, uint32_t class_index, size_t slot) {
  const Oop object =
      class_index < heap_class_index_end(&vm->heap) ? heap_class_at(&vm->heap, class_index) : 0;
  return object != 0 && oop_has_pointers(object) && slot < object_pointer_slot_count(object)
             ? object_slot(object, slot)
             : 0;
}

static bool is_name(Oop oop) { return oop != 0 && oop_is_bytes(object_follow(oop)); }

// The program waits for this, so it reads as little of each class as it can, and ahead.
static bool index_by_name(ClassNames *names, Vm *vm) {
  const uint32_t end = heap_class_index_end(&vm->heap);
  uint32_t size = 1;
  while (size <= end) size *= 2;
  names->named = calloc(size, sizeof *names->named);
  names->named_mask = size - 1;
  size_t slot = CLASS_MINIMUM_SLOTS;
  for (Oop each; (each = likely_name(vm, CLASS_INDEX_ARRAY, slot)) != 0 && !is_name(each);) slot++;
  for (uint32_t i = 1; names->named != NULL && i < end; i++) {
    if (i + 2 * READ_AHEAD < end) {
      const Oop *later = (const Oop *)heap_class_at(&vm->heap, i + 2 * READ_AHEAD);
      __builtin_prefetch(later);
      __builtin_prefetch((const void *)((uintptr_t)later + (slot + 1) * sizeof(Oop)));
      __builtin_prefetch((const void *)likely_name(vm, i + READ_AHEAD, slot));
    }
    const Oop text = likely_name(vm, i, slot);
    if (!is_name(text) || object_hash(heap_class_at(&vm->heap, i)) != i) continue;
    const uint32_t name = hash_of_class_name(object_bytes(object_follow(text)),
                                             object_byte_count(object_follow(text)));
    *place_of(names, name) = (NamedClass){name, i};
  }
  return names->named != NULL;
}

uint32_t class_names_find(ClassNames *names, Vm *vm, uint32_t name, uint32_t likely_index) {
  if (name == 0) return 0;
  if (class_names_at(names, vm, likely_index) == name) return likely_index;
  if (names->named == NULL && !index_by_name(names, vm)) return 0;
  uint32_t index = place_of(names, name & ~(uint32_t)NAME_IS_META)->index;
  if ((name & NAME_IS_META) != 0 && index != 0 && heap_class_at(&vm->heap, index) != 0)
    index = object_class_index(heap_class_at(&vm->heap, index));
  return class_names_at(names, vm, index) == name ? index : 0;
}

MethodName method_name_of(ClassNames *names, Vm *vm, const Routine *routine) {
  const Oop holder = routine_method_class(vm, routine);
  if (holder == vm_nil(vm) || !oop_is_compiled_code(routine->method)) return (MethodName){0};
  return (MethodName){class_names_at(names, vm, object_hash(holder)), object_hash(holder),
                      (uint32_t)hash_of_selector(
                          lookup_selector_of_method(names_outermost_method(routine->method)), 0)};
}

static Routine *block_made_by(Vm *vm, const Instruction *instruction) {
  if (!operation_has_literal(instruction->operation)) return NULL;
  const Oop literal = object_follow(instruction->literal);
  if (instruction->operation == OP_PUSH_CLOSURE && oop_is_compiled_code(literal))
    return routine_of_block(vm, literal, method_argument_count(literal), instruction->count);
  return instruction->operation == OP_PUSH_CONSTANT && oop_is_pointer(literal) &&
                 object_format(literal) == FORMAT_FIXED_AND_INDEXABLE
             ? routine_of_closure(vm, literal)
             : NULL;
}

static Routine *find_with_blocks(Vm *vm, Routine *routine, uint64_t key, int *blocks_left) {
  if (key_of_routine(vm, routine) == key) return routine;
  Routine *found = NULL;
  for (uint32_t i = 0; found == NULL && i < routine->instruction_count; i++) {
    Routine *block = block_made_by(vm, &routine->instructions[i]);
    if (block != NULL && --*blocks_left > 0) found = find_with_blocks(vm, block, key, blocks_left);
  }
  return found;
}

Routine *routine_of_record(ClassNames *names, Vm *vm, const Record *record) {
  const MethodName *name = &record->method;
  const uint32_t index = class_names_find(names, vm, name->class_name, name->class_index);
  const Oop holder = index != 0 ? heap_class_at(&vm->heap, index) : vm_nil(vm);
  if (!heap_is_class(&vm->heap, holder)) return NULL;
  const Oop dictionary = object_slot_followed(holder, CLASS_METHOD_DICTIONARY);
  if (!lookup_is_dictionary(dictionary)) return NULL;
  for (size_t i = METHOD_DICTIONARY_FIRST_SELECTOR; i < object_slot_count(dictionary); i++) {
    const Oop selector = object_slot_followed(dictionary, i);
    if (!oop_is_bytes(selector) || (uint32_t)hash_of_selector(selector, 0) != name->selector)
      continue;
    const LookupResult result = lookup_in_hierarchy(vm, holder, selector);
    return result.kind == LOOKUP_FOUND && oop_is_compiled_code(result.object)
               ? find_with_blocks(vm, routine_of_method(vm, result.object), record->key,
                                  &(int){MOST_BLOCKS})
               : NULL;
  }
  return NULL;
}

uint16_t name_of_command(const VmOptions *options) {
  const char *slash = options->image_path != NULL ? strrchr(options->image_path, '/') : NULL;
  uint64_t hash = slash != NULL ? platform_xxh3(slash, strlen(slash), 0) : 0;
  for (uint32_t i = 0; i < options->image_argument_count; i++)
    hash = platform_xxh3(options->image_arguments[i], strlen(options->image_arguments[i]), hash);
  return (uint16_t)(hash % UINT16_MAX + 1);
}
