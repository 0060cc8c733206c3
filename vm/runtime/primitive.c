// The registry of primitives, and what they tell the VM about their writes.
#include "vm/runtime/primitive.h"

#include <assert.h>

#include "vm/runtime/events.h"
#include "vm/runtime/lookup.h"
#include "vm/runtime/routine_space.h"

enum { PRIMITIVE_NUMBER_LIMIT = 1024 };

// Filled by constructors before main, and constant afterwards.
static const NumberedPrimitive *numbered[PRIMITIVE_NUMBER_LIMIT];
static Plugin *plugins;

void primitive_register_numbered(const NumberedPrimitive *primitives, size_t count) {
  for (size_t i = 0; i < count; i++) {
    assert(primitives[i].number < PRIMITIVE_NUMBER_LIMIT && numbered[primitives[i].number] == NULL);
    numbered[primitives[i].number] = &primitives[i];
  }
}

void primitive_register_plugin(Plugin *plugin) {
  plugin->next = plugins;
  plugins = plugin;
}

const NumberedPrimitive *primitive_find_numbered(uint32_t number) {
  return number < PRIMITIVE_NUMBER_LIMIT ? numbered[number] : NULL;
}

static bool spells(const char *text, const char *bytes, size_t size) {
  return strlen(text) == size && memcmp(text, bytes, size) == 0;
}

const NamedPrimitive *primitive_find_named(const char *module, size_t module_size, const char *name,
                                           size_t name_size) {
  for (const Plugin *plugin = plugins; plugin != NULL; plugin = plugin->next) {
    if (!spells(plugin->module, module, module_size)) continue;
    for (size_t i = 0; i < plugin->count; i++) {
      if (spells(plugin->primitives[i].name, name, name_size)) return &plugin->primitives[i];
    }
  }
  return NULL;
}

const Plugin *primitive_first_plugin(void) { return plugins; }

void primitive_wake_parked(Vm *vm) { events_request(vm, EVENT_WAKE_PARKED); }

void primitive_note_watched_write(Vm *vm, Oop object, int64_t index) {
  if (oop_is_compiled_code(object)) {
    routine_space_discard(vm, object);
    return;
  }
  const bool is_needed = vm->optimizer != NULL && vm->optimizer->object_written(vm, object, index);
  if (oop_has_class_shape(object)) {
    if (index <= CLASS_FORMAT) lookup_flush_class(vm, object);
  } else if (!is_needed) {
    object_clear_flag(object, HEADER_WATCHED);
  }
}

void primitive_note_shape_change(Vm *vm, Oop object) {
  if (vm->optimizer != NULL && object_has_flag(object, HEADER_WATCHED | HEADER_KNOWN_TO_CODE)) {
    vm->optimizer->object_replaced(vm, object);
  }
}
