#include "vm/runtime/sends/primitive_table.h"

#include <assert.h>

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
