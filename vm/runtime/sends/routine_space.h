// The set of all routines: finding them by method, and their life under the collector.
#ifndef VM_RUNTIME_SENDS_ROUTINE_SPACE_H_
#define VM_RUNTIME_SENDS_ROUTINE_SPACE_H_

#include "vm/memory/object/vector.h"
#include "vm/runtime/sends/dependents.h"
#include "vm/runtime/sends/routine.h"
#include "vm/runtime/state/state.h"

enum { NAMED_AREA_BYTES = 256 << 20 };

typedef struct RoutineSpace {
  Decoder decoder;
  uint32_t capacity;
  uint32_t end;  // No index in use reaches this; index 0 is never used.
  uint32_t first_maybe_free;
  WordVector young;  // The routines that refer to a young object.

  // The other routines, by the addresses of their objects. A become builds this when it first needs
  // it, and a full collection drops it.
  bool is_indexing;
  DependentIndex users;
  WordVector link_blocks;
  WordVector unindexed;  // Routines that are still to be added.

  // The routines of dead methods, whose sites are still in the SiteIndex.
  WordVector dead;
  // Every selector that a special send has had, the latest of each first. They are kept alive
  // because no method need hold them.
  WordVector special_selectors;

  WordVector unfit;  // Routines whose literals the running become has made unfit; to be discarded.

  // With --perf-map, routines lie here while there is room, and no address is used twice: perf
  // names a frame by its routine's address. Otherwise NULL.
  uint8_t *named_area;
  size_t named_bytes;
} RoutineSpace;

bool routine_space_create(Vm *vm);
void routine_space_destroy(Vm *vm);

// NULL if memory is short.
Routine *routine_space_allocate(Vm *vm, size_t bytes);
// Gives a new routine its index, and makes it the method's first if that has none.
void routine_space_add(Vm *vm, Routine *routine);

// The method's first routine, or NULL. Forged index bits find nothing.
static inline Routine *routine_space_find(const Vm *vm, Oop method) {
  const uint32_t index = method_vm_index(method);
  Routine *routine = index < vm->routine_space->end ? vm->routines[index] : NULL;
  return routine != NULL && routine->method == method ? routine : NULL;
}

// Of any value: the routine of a full closure of so many arguments, if that is its block's first.
static inline Routine *routine_space_find_block(const Vm *vm, Oop closure,
                                                uint32_t argument_count) {
  if (oop_class_index(closure) != CLASS_INDEX_FULL_BLOCK_CLOSURE) return NULL;
  const uint32_t size = object_header(closure) >> HEADER_SLOT_COUNT_SHIFT;
  if (size < FULL_CLOSURE_FIRST_COPIED) return NULL;
  const Oop block = object_slot(closure, FULL_CLOSURE_COMPILED_BLOCK);
  Routine *routine = oop_is_pointer(block) ? routine_space_find(vm, block) : NULL;
  return routine != NULL && routine->closure_shape == routine_closure_shape(size, argument_count) &&
                 object_slot(closure, CLOSURE_ARGUMENT_COUNT) == small_integer_from(argument_count)
             ? routine
             : NULL;
}

// Whether any address is that of a routine. It searches them all.
bool routine_space_contains(const Vm *vm, const Routine *routine);

// Marking needs none of these: a routine's objects are all reached from its method.
void routine_space_visit(Vm *vm, HeapVisitor *visitor);
void routine_space_visit_young(Vm *vm, HeapVisitor *visitor);
// After a become: visits at least the routines that refer to one of the objects, now forwarders.
void routine_space_visit_users(Vm *vm, HeapVisitor *visitor, const WordVector *objects);
// The strong roots of all routines, in any pass.
void routine_space_visit_roots(Vm *vm, HeapVisitor *visitor);
// After marking: drops the routines of dead methods, and the discarded ones.
void routine_space_sweep(Vm *vm, HeapVisitor *visitor);

#endif  // VM_RUNTIME_SENDS_ROUTINE_SPACE_H_
