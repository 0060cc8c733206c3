// What the image holds for a file, a folder or a socket: a ByteArray that names an entry of a
// table. Packages read the Pharo VM's handles, so ours are laid out alike; but a handle is only
// ever compared with its entry. One that is forged, released or saved by an earlier run is refused.
// For the VM's thread only.
#ifndef VM_PLUGINS_HANDLES_HANDLES_H_
#define VM_PLUGINS_HANDLES_HANDLES_H_

#include "vm/primitives/support.h"

typedef struct Handle {
  uint32_t session_id;
  uint32_t socket_type;
  const void *pointer;  // To a file's FILE, or to a socket's descriptor.
  uint8_t is_writable;
  uint8_t unused[2];
  uint8_t is_standard_stream;
  uint32_t serial;  // In the Pharo VM's handles this is padding.
} Handle;

enum { HANDLE_BYTES = 24 };
_Static_assert(sizeof(Handle) == HANDLE_BYTES, "packages know the size, and it has no padding");

// All zero is an empty table.
typedef struct HandleTable {
  struct HandleEntry *entries;
  uint32_t count;
  uint32_t capacity;
} HandleTable;

// `shown` has the fields that packages may read. 0 for lack of memory.
Oop handle_new_showing(Vm *vm, HandleTable *table, void *resource, Handle shown);

static inline Oop handle_new(Vm *vm, HandleTable *table, void *resource) {
  return handle_new_showing(vm, table, resource, (Handle){0});
}

// Takes any value. NULL unless it is a live handle of this table.
void *handle_resource(Vm *vm, const HandleTable *table, Oop handle);

// `handle` must be live. It is wiped, so that no package finds a dangling pointer in it. The caller
// frees the resource.
void handle_release(Vm *vm, HandleTable *table, Oop handle);

// For walking a table: `place` is below its capacity. NULL if that is free.
void *handle_resource_at(const HandleTable *table, uint32_t place);

// Declares a primitive whose first argument is a handle of `table`; the body sees `Type *resource`.
#define HANDLE_PRIMITIVE(name, table, Type, resource)                                     \
  static Oop name##_of(Vm *vm, Oop *args, uint32_t argument_count, Type *resource);       \
  PRIMITIVE(name) {                                                                       \
    Type *resource = handle_resource(vm, &table, args[1]);                                \
    return resource == NULL ? primitive_fail(ERROR_GENERIC)                               \
                            : name##_of(vm, args, argument_count, resource);              \
  }                                                                                       \
  static Oop name##_of(__attribute__((unused)) Vm *vm, __attribute__((unused)) Oop *args, \
                       __attribute__((unused)) uint32_t argument_count, Type *resource)

#endif  // VM_PLUGINS_HANDLES_HANDLES_H_
