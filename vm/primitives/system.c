// The VM and its surroundings: attributes, paths, the environment, modules, quitting.
#include "platform/system.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "vm/primitives/support.h"
#include "vm/version/version.h"

PRIMITIVE(quit) {
  bool has_status = argument_count == 1 && oop_is_small_integer(args[1]);
  if (argument_count == 1 && !has_status) return primitive_fail(ERROR_BAD_ARGUMENT);
  vm_exit(vm, has_status ? (int)(small_integer_value(args[1]) & 0xFF) : 0);
}

PRIMITIVE(special_objects) { return vm->heap.special_objects; }

// ---- Attributes ----

static const char *image_path(const Vm *vm) { return vm->image_path != NULL ? vm->image_path : ""; }

static const char *executable_path(const Vm *vm) {
  const char *path = vm->options.executable_path;
  return path != NULL ? path : platform_executable_path();
}

// NULL if there is no such attribute.
static const char *attribute_text(const Vm *vm, int64_t index) {
  const VmOptions *options = &vm->options;
  if (index < 0) {
    return -index <= options->vm_argument_count ? options->vm_arguments[-index - 1] : NULL;
  }
  switch (index) {
    case 0:
      return executable_path(vm);
    case 1:
      return image_path(vm);
    case 1001:
      return platform_os_name();
    case 1002:
      return platform_os_version();
    case 1003:
      return platform_cpu_name();
    case 1004:
      return "Fresnel " FRESNEL_VERSION;
    case 1006:
      return FRESNEL_BUILD_TEXT;
    case 1007:
      return "Fresnel interpreter " FRESNEL_VERSION;
    case 1008:
      return vm->baseline != NULL ? "Fresnel Cogit " FRESNEL_VERSION : NULL;
    case 1009:
      return version_source();
    case 1010:
      return "AIO";
    case 1011:
      return options->on_worker_thread ? "WORKER_THREAD" : "MAIN_THREAD";
    default:
      return index - 2 < options->image_argument_count ? options->image_arguments[index - 2] : NULL;
  }
}

PRIMITIVE(attribute) {
  const char *text =
      oop_is_small_integer(args[1]) ? attribute_text(vm, small_integer_value(args[1])) : NULL;
  return text != NULL ? support_answer_string(vm, text) : primitive_fail(ERROR_GENERIC);
}

PRIMITIVE(source_version) { return support_answer_string(vm, version_source()); }

PRIMITIVE(version_label) { return support_answer_string(vm, FRESNEL_VERSION); }

PRIMITIVE(image_format) { return small_integer_from(SNAPSHOT_FORMAT); }

// ---- Paths and the environment ----

PRIMITIVE(get_or_set_image_path) {
  if (argument_count == 0) return support_answer_string(vm, image_path(vm));
  char path[PATH_MAX];
  if (!support_to_c_string(args[1], path, sizeof path)) return primitive_fail(ERROR_BAD_ARGUMENT);
  char *copy = strdup(path);
  if (copy == NULL) return primitive_fail(ERROR_NO_C_MEMORY);
  free(vm->image_path);
  vm->image_path = copy;
  return args[0];
}

// With its final slash.
PRIMITIVE(vm_folder) {
  const char *path = executable_path(vm);
  const char *slash = strrchr(path, '/');
  size_t size = slash == NULL ? 0 : (size_t)(slash - path) + 1;
  return support_or_no_memory(support_new_string_of_size(vm, path, size));
}

PRIMITIVE(working_folder) {
  char path[PATH_MAX];
  return getcwd(path, sizeof path) != NULL ? support_answer_string(vm, path)
                                           : primitive_fail(ERROR_GENERIC);
}

PRIMITIVE(environment_variable) {
  Bytes name;
  if (!support_to_bytes(args[1], &name)) return primitive_fail(ERROR_BAD_ARGUMENT);
  char *key = strndup((const char *)name.data, name.size);
  if (key == NULL) return primitive_fail(ERROR_NO_C_MEMORY);
  const char *value = getenv(key);
  free(key);
  return value != NULL ? support_answer_string(vm, value) : vm_nil(vm);
}

PRIMITIVE(set_collection_semaphore) {
  int64_t index = 0;
  if (!support_to_range(args[1], 0, UINT32_MAX, &index)) return primitive_fail(ERROR_BAD_ARGUMENT);
  vm->collection_semaphore = (uint32_t)index;
  return args[0];
}

// ---- Modules ----
// All are built in, so there is never one to load, unbind or unload.

static bool is_first_of_its_module(const Plugin *plugin) {
  const Plugin *first = primitive_first_plugin();
  while (strcmp(first->module, plugin->module) != 0) first = first->next;
  return first == plugin;
}

PRIMITIVE(built_in_module) {
  int64_t index = 0;
  if (!support_to_range(args[1], 1, SMALL_INTEGER_MAX, &index))
    return primitive_fail(ERROR_GENERIC);
  for (const Plugin *plugin = primitive_first_plugin(); plugin != NULL; plugin = plugin->next) {
    if (plugin->module[0] != 0 && is_first_of_its_module(plugin) && --index == 0) {
      return support_answer_string(vm, plugin->module);
    }
  }
  return vm_nil(vm);
}

PRIMITIVE(unload_module) {
  return oop_is_bytes(args[1]) ? args[0] : primitive_fail(ERROR_BAD_ARGUMENT);
}

PRIMITIVE(answer_receiver) { return args[0]; }

NUMBERED_PRIMITIVES({113, quit, 0, 1}, {121, get_or_set_image_path, 0, 1},
                    {129, special_objects, 0, 0, MAY_READ}, {142, vm_folder, 0, 0},
                    {149, attribute, 1, 1}, {570, answer_receiver, 0, 0},
                    {571, unload_module, 1, 1}, {572, built_in_module, 1, 1},
                    {573, built_in_module, 1, 1})

NAMED_PRIMITIVES("", {"primitiveDisableModuleLoading", answer_receiver, 0, 0},
                 {"primitiveGetCurrentWorkingDirectory", working_folder, 0, 1},
                 {"primitiveGetenv", environment_variable, 1, 1},
                 {"primitiveImageFormatVersion", image_format, 0, 0},
                 {"primitiveInterpreterSourceVersion", source_version, 0, 0},
                 {"primitivePlatformSourceVersion", source_version, 0, 0},
                 {"primitiveSetGCSemaphore", set_collection_semaphore, 1, 1},
                 {"primitiveVMVersion", version_label, 0, 0})
