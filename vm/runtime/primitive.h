// How to write a primitive.
//
// args[0] is the receiver and args[1..argument_count] the arguments; none is a forwarder. Objects
// found inside them may be, so read those with object_slot_followed or heap_fetch. Mirror
// primitives pass their subject as an extra argument, so take operands from the end.
//
// A primitive answers an object, or primitive_fail(code) having changed nothing.
//
// **Objects move only in a collection, and allocating never collects.** So a primitive may keep
// raw references across any call but these: a collection, a become or pin, and callback_enter.
// Across the first two, `args` is kept up to date.
//
// A Context may stand for a frame: read and write its slots only through
// vm/runtime/frames/context.h.
#ifndef VM_RUNTIME_PRIMITIVE_H_
#define VM_RUNTIME_PRIMITIVE_H_

#include "vm/runtime/sends/primitive_table.h"
#include "vm/runtime/vm.h"

// Answer this to put the calling process to sleep; other processes run. After
// primitive_wake_parked, which any thread may call, every parked process runs its primitive again.
// For named primitives only.
static inline Oop primitive_park(void) { return OUTCOME_PARK; }
void primitive_wake_parked(Vm *vm);

// Offers the scheduler the rest of the caller's turn. If it accepts, answer primitive_park(): the
// primitive runs again after the caller's peers.
bool primitive_offer_turn(Vm *vm);

// Tells the code that relies on a WATCHED object that slot `index` (-1: any part) will change.
void primitive_note_watched_write(Vm *vm, Oop object, int64_t index);

// Call this before changing an existing object, once all other checks have passed. If it answers
// false the object is read-only: fail with ERROR_NO_MODIFICATION. Pointer stores still need the
// heap's barrier.
static inline bool primitive_prepare_write(Vm *vm, Oop object, int64_t index) {
  if (__builtin_expect(!object_has_flag(object, HEADER_STORE_CHECK), 1)) return true;
  if (object_is_immutable(object)) return false;
  primitive_note_watched_write(vm, object, index);
  return true;
}

// Call this before changing an object's class, or whether it is read-only.
void primitive_note_shape_change(Vm *vm, Oop object);

#endif  // VM_RUNTIME_PRIMITIVE_H_
