// A place on a sender chain, which runs through frames, activations inlined in them, and heap
// contexts. Walking makes no objects. A walker is void once any frame has been flushed or
// deoptimised, unless by its own functions.
#ifndef VM_RUNTIME_WALKER_H_
#define VM_RUNTIME_WALKER_H_

#include "vm/runtime/stack.h"

typedef struct Walker {
  Vm *vm;
  Frame *frame;  // NULL at a heap context, and at the end.
  Oop context;   // The heap context; 0 at the end.
  uint32_t level;
  uint32_t level_count;
  // A chain that comes back to `landmark` is cyclic, and ends there.
  Oop landmark;
  uint64_t steps;
  Activation activations[MAX_INLINING_DEPTH];  // Of an optimised frame.
} Walker;

// At the innermost activation; at a sentinel's context.
void walker_start_at_frame(Walker *walker, Vm *vm, Frame *frame);
// Takes any value. A married context whose activation has ended is marked as dead here.
void walker_start_at_context(Walker *walker, Vm *vm, Oop context);
void walker_advance(Walker *walker);

static inline bool walker_at_end(const Walker *walker) {
  return walker->frame == NULL && walker->context == 0;
}

// 0 if the activation has none yet.
static inline Oop walker_existing_context(const Walker *walker) {
  if (walker->frame == NULL) return walker->context;
  return walker->level == 0 ? walker->frame->context : walker->activations[walker->level].context;
}

// Makes one if need be; nil at the end.
Oop walker_context(Walker *walker);
// Gives the activation an unoptimised frame of its own, and answers it.
Frame *walker_separate(Walker *walker);

// These two are for activations in frames.
const Routine *walker_routine(const Walker *walker);
Position walker_position(const Walker *walker);

// The primitive number of the activation's method; 0 for blocks.
uint32_t walker_primitive(const Walker *walker);

#endif  // VM_RUNTIME_WALKER_H_
