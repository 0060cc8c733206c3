#include "vm/runtime/sends/names.h"

#include <inttypes.h>

#include "vm/runtime/sends/lookup.h"

enum { MAX_BLOCK_NESTING = 64 };

static void copy_text(Oop text, char *buffer, size_t size) {
  const size_t length = object_byte_count(text);
  snprintf(buffer, size, "%.*s", (int)(length < size ? length : size),
           (const char *)object_bytes(text));
}

// The place of a class's name differs between images; it is the first string among its slots.
static Oop name_of(Oop class_object) {
  for (size_t i = CLASS_MINIMUM_SLOTS; i < object_pointer_slot_count(class_object); i++) {
    const Oop slot = object_slot_followed(class_object, i);
    if (oop_is_bytes(slot)) return slot;
  }
  return 0;
}

static Oop sole_instance_of(Vm *vm, Oop metaclass) {
  for (size_t i = CLASS_MINIMUM_SLOTS; i < object_pointer_slot_count(metaclass); i++) {
    const Oop slot = object_slot_followed(metaclass, i);
    if (oop_has_class_shape(slot) && heap_class_of(&vm->heap, slot) == metaclass) return slot;
  }
  return 0;
}

void names_of_class(Vm *vm, Oop class_object, char *buffer, size_t size) {
  snprintf(buffer, size, "?");
  if (class_object == 0 || !oop_has_class_shape(class_object)) return;
  // A metaclass has no name. A class too may hold an instance of itself, as a singleton does.
  const Oop instance = name_of(class_object) == 0 ? sole_instance_of(vm, class_object) : 0;
  const Oop name = name_of(instance != 0 ? instance : class_object);
  if (name != 0) copy_text(name, buffer, size);
  if (instance != 0) snprintf(buffer + strlen(buffer), size - strlen(buffer), " class");
}

void names_describe(Vm *vm, Oop object, char *buffer, size_t size) {
  char text[NAME_SIZE];
  object = object_follow(object);
  if (oop_is_small_integer(object)) {
    snprintf(buffer, size, "%" PRId64, small_integer_value(object));
  } else if (oop_is_character(object)) {
    snprintf(buffer, size, "Character value: %" PRIu32, character_value(object));
  } else if (oop_is_small_float(object)) {
    snprintf(buffer, size, "%.17g", small_float_value(object));
  } else if (object - vm_nil(vm) <= vm->heap.true_object - vm_nil(vm)) {
    snprintf(buffer, size, "%s",
             object == vm_nil(vm)             ? "nil"
             : object == vm->heap.true_object ? "true"
                                              : "false");
  } else if (oop_has_class_shape(object) &&
             heap_class_at(&vm->heap, object_hash(object)) == object) {
    names_of_class(vm, object, buffer, size);
  } else {
    names_of_class(vm, heap_class_of(&vm->heap, object), text, sizeof text);
    if (oop_is_bytes(object) &&
        (strstr(text, "String") != NULL || strstr(text, "Symbol") != NULL)) {
      copy_text(object, text, sizeof text);
      snprintf(buffer, size, "'%s'", text);
    } else {
      snprintf(buffer, size, "%s %s", strchr("AEIOU", text[0]) != NULL ? "an" : "a", text);
    }
  }
}

static Oop last_literal(Oop code) {
  const uint32_t count = method_literal_count(code);
  return count == 0 || count >= object_slot_count(code) ? small_integer_from(0)
                                                        : method_literal(code, count - 1);
}

void names_of_method(Vm *vm, Oop method, bool is_block, char *buffer, size_t size) {
  char class_name[NAME_SIZE] = "?";
  char selector_name[NAME_SIZE] = "?";
  if (oop_is_compiled_code(method)) {
    for (int i = 0; i < MAX_BLOCK_NESTING && oop_is_compiled_code(last_literal(method)); i++) {
      method = last_literal(method);
    }
    const Routine stand_in = {.method = method};
    names_of_class(vm, routine_method_class(vm, &stand_in), class_name, sizeof class_name);
    const Oop selector = lookup_selector_of_method(method);
    if (selector != 0) copy_text(selector, selector_name, sizeof selector_name);
  }
  snprintf(buffer, size, "%s%s>>%s", is_block ? "[] in " : "", class_name, selector_name);
}

void routine_print_name(Vm *vm, const Routine *routine, char *buffer, size_t size) {
  names_of_method(vm, routine->method, routine->is_block, buffer, size);
}
