#include "vm/cogit/optimizer/build/runtime_calls.h"

#include "vm/runtime/frames/context.h"
#include "vm/runtime/primitive.h"
#include "vm/runtime/scheduling/scheduler.h"

Oop runtime_fetch_context_field(Vm *vm, uint64_t object, uint64_t index) {
  const uint32_t field = (uint32_t)small_integer_value(index);
  return oop_is_context(object) ? context_fetch(vm, object, field) : object_slot(object, field);
}

Oop runtime_announce_store(Vm *vm, uint64_t object, uint64_t index) {
  return vm_boolean(vm, primitive_prepare_write(vm, object, small_integer_value(index)));
}

Oop runtime_active_process(Vm *vm, uint64_t object, uint64_t index) {
  (void)object;
  (void)index;
  return scheduler_active_process(vm);
}
