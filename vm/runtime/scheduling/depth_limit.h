// The limit on one process's stack, which stops endless recursion long before memory is full.
//
// No call pays for it. A stack gets deep only by flushing frames, so the active one is measured, by
// walking it, whenever enough frames have been flushed for it to have reached the limit.
#ifndef VM_RUNTIME_SCHEDULING_DEPTH_LIMIT_H_
#define VM_RUNTIME_SCHEDULING_DEPTH_LIMIT_H_

#include "vm/runtime/state/state.h"

static inline bool depth_limit_is_due(const Vm *vm) {
  return vm->statistics.frames_flushed > vm->depth_limit.next_measure;
}

// Whether the active process must now be told that space is low. It may flush and collect, and
// vm->frame must await no value.
bool depth_limit_measure(Vm *vm);

#endif  // VM_RUNTIME_SCHEDULING_DEPTH_LIMIT_H_
