#include "vm/runtime/sends/names.h"

#include <inttypes.h>

#include "vm/runtime/sends/lookup.h"

enum { MAX_BLOCK_NESTING = 64, MAX_HIERARCHY_DEPTH = 256 };

// After its format, a class has either the names of the variables that it adds, or Pharo's layout.
enum { CLASS_VARIABLES = CLASS_MINIMUM_SLOTS };
enum { LAYOUT_SCOPE = 1, SCOPE_PARENT = 0, VARIABLE_NAME = 0 };

static bool is_string(Oop oop) {
  return oop_is_bytes(oop) || (oop_is_bits(oop) && format_element_shift(object_format(oop)) == 2);
}

// As UTF-8, or as an escape if a terminal would act on it or it is no character.
static size_t spell(uint32_t code, char spelling[static 16]) {
  if (code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0xD800 && code < 0xE000) ||
      code > 0x10FFFF)
    return (size_t)snprintf(spelling, 16, "\\x%02" PRIx32, code);
  const size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (size_t i = length - 1; i > 0; i--, code >>= 6) spelling[i] = (char)(0x80 | (code & 0x3F));
  spelling[0] = (char)(length == 1 ? code : 0xF00U >> length | code);
  return length;
}

bool names_of_string(Oop string, char *buffer, size_t size) {
  size_t used = 0;
  for (size_t i = 0; is_string(string) && i < object_element_count(string); i++) {
    char spelling[16];
    const size_t length = spell(oop_is_bytes(string) ? object_bytes(string)[i]
                                                     : ((const uint32_t *)object_bytes(string))[i],
                                spelling);
    if (used + length >= size) break;
    memcpy(buffer + used, spelling, length);
    used += length;
  }
  buffer[used] = '\0';
  return is_string(string);
}

// The place of a class's name differs between images; it is the first string among its slots.
static Oop name_of(Oop class_object) {
  for (size_t i = CLASS_MINIMUM_SLOTS; i < object_pointer_slot_count(class_object); i++) {
    const Oop slot = object_slot_followed(class_object, i);
    if (is_string(slot)) return slot;
  }
  return 0;
}

// A metaclass has no name. A class too may hold an instance of itself, as a singleton does.
Oop names_class_of_metaclass(Vm *vm, Oop metaclass) {
  if (metaclass == 0 || name_of(metaclass) != 0) return 0;
  for (size_t i = CLASS_MINIMUM_SLOTS; i < object_pointer_slot_count(metaclass); i++) {
    const Oop slot = object_slot_followed(metaclass, i);
    if (oop_has_class_shape(slot) && heap_class_of(&vm->heap, slot) == metaclass) return slot;
  }
  return 0;
}

bool names_is_class(Vm *vm, Oop oop) {
  return oop_has_class_shape(oop) &&
         (heap_class_at(&vm->heap, object_hash(oop)) == oop ||
          names_class_of_metaclass(vm, heap_class_of(&vm->heap, oop)) == oop);
}

void names_of_class(Vm *vm, Oop class_object, char *buffer, size_t size) {
  snprintf(buffer, size, "?");
  if (class_object == 0 || !oop_has_class_shape(class_object)) return;
  const Oop instance = names_class_of_metaclass(vm, class_object);
  const Oop name = name_of(instance != 0 ? instance : class_object);
  if (name != 0) names_of_string(name, buffer, size);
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
  } else if (names_is_class(vm, object)) {
    names_of_class(vm, object, buffer, size);
  } else {
    names_of_class(vm, heap_class_of(&vm->heap, object), text, sizeof text);
    if (is_string(object) && (strstr(text, "String") != NULL || strstr(text, "Symbol") != NULL)) {
      names_of_string(object, text, sizeof text);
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

Oop names_outermost_method(Oop code) {
  for (int i = 0; i < MAX_BLOCK_NESTING && oop_is_compiled_code(last_literal(code)); i++)
    code = last_literal(code);
  return code;
}

void names_of_method(Vm *vm, Oop method, bool is_block, char *buffer, size_t size) {
  char class_name[NAME_SIZE] = "?";
  char selector_name[NAME_SIZE] = "?";
  if (oop_is_compiled_code(method)) {
    method = names_outermost_method(method);
    const Routine stand_in = {.method = method};
    names_of_class(vm, routine_method_class(vm, &stand_in), class_name, sizeof class_name);
    const Oop selector = lookup_selector_of_method(method);
    if (selector != 0) names_of_string(selector, selector_name, sizeof selector_name);
  }
  snprintf(buffer, size, "%s%s>>%s", is_block ? "[] in " : "", class_name, selector_name);
}

void routine_print_name(Vm *vm, const Routine *routine, char *buffer, size_t size) {
  names_of_method(vm, routine->method, routine->is_block, buffer, size);
}

// 0 if the value, which may be 0 too, has no such slot.
static Oop slot_or_none(Oop oop, size_t index) {
  return oop != 0 && oop_has_pointers(oop) && index < object_pointer_slot_count(oop)
             ? object_slot_followed(oop, index)
             : 0;
}

// A Slot of Pharo's has one integer, its index, unless it takes no room.
static bool is_variable_at(Oop variable, size_t index) {
  for (size_t i = 0, value; (value = slot_or_none(variable, i)) != 0; i++) {
    if (oop_is_small_integer(value)) return value == small_integer_from((int64_t)index + 1);
  }
  return false;
}

static Oop name_in_layout(Oop layout, size_t index) {
  Oop scope = slot_or_none(layout, LAYOUT_SCOPE);
  for (int depth = 0; scope != 0 && depth < MAX_HIERARCHY_DEPTH; depth++) {
    for (size_t i = SCOPE_PARENT + 1, variable; (variable = slot_or_none(scope, i)) != 0; i++) {
      if (is_variable_at(variable, index)) return slot_or_none(variable, VARIABLE_NAME);
    }
    scope = slot_or_none(scope, SCOPE_PARENT);
  }
  return 0;
}

static size_t variable_count(Oop class_object) {
  return class_object != 0 && oop_has_class_shape(class_object)
             ? class_fixed_slot_count(class_object)
             : 0;
}

static Oop variable_name(Oop class_object, size_t index) {
  for (int depth = 0; index < variable_count(class_object) && depth < MAX_HIERARCHY_DEPTH;
       depth++) {
    const Oop superclass = object_slot_followed(class_object, CLASS_SUPERCLASS);
    const size_t inherited = variable_count(superclass);
    if (index >= inherited) {
      const Oop variables = slot_or_none(class_object, CLASS_VARIABLES);
      return variables != 0 && oop_is_array(variables) ? slot_or_none(variables, index - inherited)
                                                       : name_in_layout(variables, index);
    }
    class_object = superclass;
  }
  return 0;
}

bool names_of_variable(Vm *vm, Oop object, size_t index, char *buffer, size_t size) {
  const Oop name = variable_name(heap_class_of(&vm->heap, object), index);
  return names_of_string(name != 0 ? name : vm_nil(vm), buffer, size);
}

bool names_find_variable(Vm *vm, Oop object, const char *name, size_t *index) {
  for (*index = 0; *index < variable_count(heap_class_of(&vm->heap, object)); ++*index) {
    char other[NAME_SIZE];
    if (names_of_variable(vm, object, *index, other, sizeof other) && strcmp(name, other) == 0)
      return true;
  }
  return false;
}

Oop names_variable_value(Vm *vm, Oop object, const char *name) {
  size_t index;
  return names_find_variable(vm, object, name, &index) ? slot_or_none(object, index) : 0;
}

bool names_of_process(Vm *vm, Oop process, char *buffer, size_t size) {
  const Oop name = names_variable_value(vm, process, "name");
  return names_of_string(name != 0 ? name : vm_nil(vm), buffer, size);
}

Oop names_binding_table(Vm *vm, Oop class_object) {
  Oop table = class_object != 0
                  ? names_variable_value(vm, class_object, "classPool")
                  : names_variable_value(vm, vm_special(vm, SPECIAL_SMALLTALK), "globals");
  if (table != 0 && !oop_is_array(table)) table = names_variable_value(vm, table, "array");
  return table != 0 && oop_is_array(table) ? table : 0;
}

bool names_of_binding(Oop binding, char *buffer, size_t size) {
  return slot_or_none(binding, ASSOCIATION_VALUE) != 0 &&
         names_of_string(slot_or_none(binding, ASSOCIATION_KEY), buffer, size);
}
