// A place on a sender chain, which runs through frames, activations inlined in them, and heap
// contexts. Walking makes no objects. A walker is void once any frame has been flushed or
// deoptimised, unless by its own functions.
#ifndef VM_RUNTIME_FRAMES_WALKER_H_
#define VM_RUNTIME_FRAMES_WALKER_H_

#include "vm/runtime/frames/stack.h"

typedef struct Walker {
  Vm *vm;
  Frame *frame;  // NULL at a heap context, and at the end.
  // At a heap context only `context` means anything; at the end it is 0.
  ActivationCursor at;
  // A chain that comes back to `landmark` is cyclic, and ends there.
  Oop landmark;
  uint64_t steps;
} Walker;

// At the innermost activation; at a sentinel's context.
void walker_start_at_frame(Walker *walker, Vm *vm, Frame *frame);
// Takes any value. A married context whose activation has ended is marked as dead here.
void walker_start_at_context(Walker *walker, Vm *vm, Oop context);
void walker_advance(Walker *walker);

static inline bool walker_at_end(const Walker *walker) {
  return walker->frame == NULL && walker->at.context == 0;
}

Marker walker_marker(const Walker *walker);

// Stops at `limit` (a context or nil), at a method with this marker, or at the end; it may
// already be at one. Answers whether it found the marker.
bool walker_find_marker(Walker *walker, Marker marker, Oop limit);

// Makes one if need be; nil at the end.
Oop walker_context(Walker *walker);
// Gives the activation an unoptimised frame of its own, and answers it.
Frame *walker_separate(Walker *walker);
// Of an activation in a frame.
Position walker_position(const Walker *walker);

#endif  // VM_RUNTIME_FRAMES_WALKER_H_
