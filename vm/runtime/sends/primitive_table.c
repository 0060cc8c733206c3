#include "vm/runtime/sends/primitive_table.h"

#include <assert.h>

enum {
  PRIMITIVE_NAMED = 117,
  PRIMITIVE_UNWIND_MARKER = 198,
  PRIMITIVE_HANDLER_MARKER = 199,
  QUICK_SELF = 256,
  QUICK_TRUE = 257,
  QUICK_FALSE = 258,
  QUICK_NIL = 259,
  QUICK_ZERO = 261,  // From -1 to 2.
  QUICK_FIRST_FIELD = 264,
  QUICK_LAST_FIELD = 519,
};

// Filled by constructors before main, and constant afterwards.
static const Primitive *numbered[PRIMITIVE_NUMBER_LIMIT];
static Plugin *plugins;

void primitive_register_numbered(const NumberedPrimitive *primitives, size_t count) {
  for (size_t i = 0; i < count; i++) {
    assert(primitives[i].number < PRIMITIVE_NUMBER_LIMIT && numbered[primitives[i].number] == NULL);
    numbered[primitives[i].number] = &primitives[i].primitive;
  }
}

void primitive_register_plugin(Plugin *plugin) {
  plugin->next = plugins;
  plugins = plugin;
}

const Primitive *primitive_find_numbered(uint32_t number) {
  return number < PRIMITIVE_NUMBER_LIMIT ? numbered[number] : NULL;
}

static bool spells(const char *text, const char *bytes, size_t size) {
  return strlen(text) == size && memcmp(text, bytes, size) == 0;
}

const Primitive *primitive_find_named(const char *module, size_t module_size, const char *name,
                                      size_t name_size) {
  for (const Plugin *plugin = plugins; plugin != NULL; plugin = plugin->next) {
    if (!spells(plugin->module, module, module_size)) continue;
    for (size_t i = 0; i < plugin->count; i++) {
      if (spells(plugin->primitives[i].name, name, name_size))
        return &plugin->primitives[i].primitive;
    }
  }
  return NULL;
}

const Plugin *primitive_first_plugin(void) { return plugins; }

void primitive_each(void (*action)(void *context, const Primitive *primitive), void *context) {
  for (uint32_t number = 0; number < PRIMITIVE_NUMBER_LIMIT; number++) {
    if (numbered[number] != NULL) action(context, numbered[number]);
  }
  for (const Plugin *plugin = plugins; plugin != NULL; plugin = plugin->next) {
    for (size_t i = 0; i < plugin->count; i++) action(context, &plugin->primitives[i].primitive);
  }
}

bool primitive_number_means_named(uint32_t number) { return number == PRIMITIVE_NAMED; }

Marker primitive_marker(uint32_t number) {
  return number == PRIMITIVE_UNWIND_MARKER    ? MARKER_UNWIND
         : number == PRIMITIVE_HANDLER_MARKER ? MARKER_HANDLER
                                              : MARKER_NONE;
}

QuickAnswer primitive_quick_answer(const Vm *vm, uint32_t number) {
  if (number < QUICK_SELF || number > QUICK_LAST_FIELD) return (QuickAnswer){.kind = ROUTINE_PLAIN};
  if (number == QUICK_SELF) return (QuickAnswer){.kind = ROUTINE_QUICK_SELF};
  if (number >= QUICK_FIRST_FIELD)
    return (QuickAnswer){.kind = ROUTINE_QUICK_FIELD, .field = number - QUICK_FIRST_FIELD};
  const Oop constant = number == QUICK_NIL     ? vm_nil(vm)
                       : number <= QUICK_FALSE ? vm_boolean(vm, number == QUICK_TRUE)
                                               : small_integer_from((int64_t)number - QUICK_ZERO);
  return (QuickAnswer){.kind = ROUTINE_QUICK_CONSTANT, .constant = constant};
}
