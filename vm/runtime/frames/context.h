// Contexts as the image sees them, whether or not they stand for a frame. These may deoptimise
// frames or turn them into objects, so a primitive calls them only when it can no longer fail.
// (Reading is the exception: it leaves the calling primitive's arguments and sender valid.)
#ifndef VM_RUNTIME_FRAMES_CONTEXT_H_
#define VM_RUNTIME_FRAMES_CONTEXT_H_

#include <stdbool.h>
#include <stdint.h>

#include "vm/runtime/frames/frame.h"
#include "vm/runtime/state/state.h"

// The number of stack slots in use.
uint32_t context_stack_size(Vm *vm, Oop context);

// `index` counts from the sender, slot 0. Stack slots beyond those in use read as nil.
Oop context_fetch(Vm *vm, Oop context, uint32_t index);

// A short cut: where a temporary of the active process lies in an unoptimised frame, or NULL.
Oop *context_live_temporary(Vm *vm, Oop context, uint64_t slot);

// New slots are filled with nil. It answers false, changing nothing, for a size that does not fit.
bool context_set_stack_size(Vm *vm, Oop context, uint64_t size);

// `index` must be within the object. It answers false, changing nothing, for a stack pointer that
// does not fit, or an integer as sender.
bool context_store(Vm *vm, Oop context, uint32_t index, Oop value);

// Makes it an ordinary object whose slots are the truth: for bulk copies, class change and the
// like.
void context_make_plain(Vm *vm, Oop context);

// A new ordinary context with the same contents (primitive 148).
Oop context_clone(Vm *vm, Oop context);

#endif  // VM_RUNTIME_FRAMES_CONTEXT_H_
