// The set of all routines: finding them by method, and their life under the collector.
#ifndef VM_RUNTIME_SENDS_ROUTINE_SPACE_H_
#define VM_RUNTIME_SENDS_ROUTINE_SPACE_H_

#include "vm/runtime/sends/routine.h"
#include "vm/runtime/state/state.h"

typedef struct RoutineSpace {
  Decoder decoder;
  uint32_t end;  // No index in use reaches this; index 0 is never used.
  uint32_t first_maybe_free;
  Routine **young;  // Those that refer to a young object.
  size_t young_count;
  size_t young_capacity;
  bool saw_known_object_replaced;
} RoutineSpace;

bool routine_space_create(Vm *vm);
void routine_space_destroy(Vm *vm);

// Gives a new routine its index, and makes it the method's first if that has none.
void routine_space_add(Vm *vm, Routine *routine);

// The method's first routine, or NULL. Forged index bits find nothing.
static inline Routine *routine_space_find(const Vm *vm, Oop method) {
  Routine *routine = vm->routines[method_vm_index(method) & ((1U << ROUTINE_TABLE_BITS) - 1)];
  return routine != NULL && routine->method == method ? routine : NULL;
}

// Marking needs neither: a routine's objects are all reached from its method.
void routine_space_visit(Vm *vm, HeapVisitor *visitor);
void routine_space_visit_young(Vm *vm, HeapVisitor *visitor);
// After marking: frees the routines of dead methods, and the discarded ones.
void routine_space_sweep(Vm *vm, HeapVisitor *visitor);

#endif  // VM_RUNTIME_SENDS_ROUTINE_SPACE_H_
