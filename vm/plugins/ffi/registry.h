// The image holds the plugin's own structures as plain addresses. The registry knows which are
// live and of what kind, so one that is freed, forged or saved by an earlier run is refused.
// For the VM's thread only.
#ifndef VM_PLUGINS_FFI_REGISTRY_H_
#define VM_PLUGINS_FFI_REGISTRY_H_

#include "vm/primitives/support.h"

typedef enum ResourceKind {
  RESOURCE_TYPE = 1,
  RESOURCE_SIGNATURE,
  RESOURCE_WORKER,
  RESOURCE_TASK,
  RESOURCE_CALLBACK,
  RESOURCE_INVOCATION,
} ResourceKind;

// False for lack of memory. Adding twice is harmless.
bool registry_add(const void *resource, ResourceKind kind);
void registry_remove(const void *resource);

// The resource that an ExternalAddress points to, or NULL.
void *registry_at_address(Vm *vm, Oop address, ResourceKind kind);

// Slot `index` of any value; nil if it has none.
static inline Oop foreign_slot(const Vm *vm, Oop object, size_t index) {
  bool present =
      oop_has_pointers(object) && !oop_is_context(object) && index < object_slot_count(object);
  return present ? object_slot_followed(object, index) : vm_nil(vm);
}

// An external object keeps its ExternalAddress, its *handle*, in its first slot.
static inline Oop foreign_handle(const Vm *vm, Oop object) { return foreign_slot(vm, object, 0); }

static inline void *registry_at_handle(Vm *vm, Oop object, ResourceKind kind) {
  return registry_at_address(vm, foreign_handle(vm, object), kind);
}

// Whether `address` is an ExternalAddress that foreign_set_address may now change.
bool foreign_prepare_address(Vm *vm, Oop address);

static inline void foreign_set_address(Oop address, const void *value) {
  memcpy(object_bytes(address), &value, sizeof value);
}

#endif  // VM_PLUGINS_FFI_REGISTRY_H_
