// The table of primitives, and how they fail. vm/runtime/primitive.h says how to write one.
#ifndef VM_RUNTIME_SENDS_PRIMITIVE_TABLE_H_
#define VM_RUNTIME_SENDS_PRIMITIVE_TABLE_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vm/runtime/sends/routine.h"
#include "vm/runtime/state/state.h"

// One-based indices into the image's error table.
typedef enum PrimitiveError {
  ERROR_GENERIC = 1,
  ERROR_BAD_RECEIVER,
  ERROR_BAD_ARGUMENT,
  ERROR_BAD_INDEX,
  ERROR_BAD_ARGUMENT_COUNT,
  ERROR_INAPPROPRIATE,
  ERROR_UNSUPPORTED,
  ERROR_NO_MODIFICATION,
  ERROR_NO_OBJECT_MEMORY,
  ERROR_NO_C_MEMORY,
  ERROR_NOT_FOUND,
  ERROR_BAD_METHOD,
  ERROR_NAMED_INTERNAL,
  ERROR_OBJECT_MAY_MOVE,
  ERROR_LIMIT_EXCEEDED,
  ERROR_OBJECT_IS_PINNED,
  ERROR_WRITE_PAST_END,
  ERROR_OBJECT_MOVED,
  ERROR_OBJECT_NOT_PINNED,
  ERROR_CALLBACK,
  ERROR_OPERATING_SYSTEM,
} PrimitiveError;

static inline Oop primitive_fail(PrimitiveError error) { return OUTCOME(error); }

// Fails with a copy of the image's PrimitiveError template that carries `code`.
static inline Oop primitive_fail_with_os_error(Vm *vm, int64_t code) {
  vm->os_error = code;
  return primitive_fail(ERROR_OPERATING_SYSTEM);
}

// A method whose argument count is outside these bounds fails without calling `function`.
typedef struct NumberedPrimitive {
  uint16_t number;
  PrimitiveFunction function;
  uint8_t min_arguments;
  uint8_t max_arguments;
} NumberedPrimitive;

typedef struct NamedPrimitive {
  const char *name;
  PrimitiveFunction function;
  uint8_t min_arguments;
  uint8_t max_arguments;
} NamedPrimitive;

// Several files may each add primitives to one module; "" is the VM's own.
typedef struct Plugin {
  const char *module;
  const NamedPrimitive *primitives;
  size_t count;
  struct Plugin *next;
} Plugin;

void primitive_register_numbered(const NumberedPrimitive *primitives, size_t count);
void primitive_register_plugin(Plugin *plugin);

const NumberedPrimitive *primitive_find_numbered(uint32_t number);
const NamedPrimitive *primitive_find_named(const char *module, size_t module_size, const char *name,
                                           size_t name_size);
const Plugin *primitive_first_plugin(void);

// A file ends with one of these, and its library is `alwayslink`:
//   NUMBERED_PRIMITIVES({1, add, 1, 1}, {2, subtract, 1, 1})
//   NAMED_PRIMITIVES("FilePlugin", {"primitiveFileClose", close_file, 1, 1})
#define NUMBERED_PRIMITIVES(...)                                        \
  __attribute__((constructor)) static void register_numbered(void) {    \
    static const NumberedPrimitive table[] = {__VA_ARGS__};             \
    primitive_register_numbered(table, sizeof table / sizeof table[0]); \
  }

#define NAMED_PRIMITIVES(module_name, ...)                                             \
  __attribute__((constructor)) static void register_named(void) {                      \
    static const NamedPrimitive table[] = {__VA_ARGS__};                               \
    static Plugin plugin = {module_name, table, sizeof table / sizeof table[0], NULL}; \
    primitive_register_plugin(&plugin);                                                \
  }

// Declares a primitive. Its parameters may go unused.
#define PRIMITIVE(name)                                                              \
  static Oop name(__attribute__((unused)) Vm *vm, __attribute__((unused)) Oop *args, \
                  __attribute__((unused)) uint32_t argument_count)

#endif  // VM_RUNTIME_SENDS_PRIMITIVE_TABLE_H_
