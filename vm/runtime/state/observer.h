// What the runtime tells whoever watches it. vm/insight, which sits above, fills the table.
#ifndef VM_RUNTIME_STATE_OBSERVER_H_
#define VM_RUNTIME_STATE_OBSERVER_H_

#include <stdbool.h>
#include <stdint.h>

#include "vm/memory/heap/heap.h"

typedef struct Vm Vm;

// What the VM's thread is doing, where its program counter would not tell.
typedef enum Activity {
  ACTIVITY_RUNNING,  // Smalltalk in any tier, a primitive, or the runtime.
  ACTIVITY_IDLE,
  ACTIVITY_COLLECTING,
  ACTIVITY_COMPILING,  // Baseline code.
  ACTIVITY_OPTIMIZING,
  ACTIVITY_OBSERVING,
  // In a foreign call the VM's thread touches nothing of the VM, so another may borrow it: see
  // scheduling/foreign_call.h.
  ACTIVITY_FOREIGN,
  ACTIVITY_LENT,
} Activity;

// All are called on the VM's thread.
typedef struct Observer {
  // At an event check, after EVENT_OBSERVE. It may flush stacks and collect.
  void (*serve)(Vm *vm);
  // Nothing has moved or been freed yet.
  void (*before_collection)(Vm *vm);
  void (*after_collection)(Vm *vm, HeapCollection kind, uint64_t nanoseconds);
  // Machine code, at any time. Frames may not be walked.
  void (*before_freeing_code)(Vm *vm);
  // See heap_watch_allocation.
  void (*note_allocation)(Vm *vm, uint32_t class_index);
  // A primitive has failed for lack of memory; or else the image is being told that space is low.
  void (*note_shortage)(Vm *vm, bool is_refusal);
  // These two only while vm->is_sampled. During the first, the VM may already be lent.
  void (*entering_foreign_code)(Vm *vm);
  void (*left_foreign_code)(Vm *vm);
  // In the child of events_fork.
  void (*note_fork)(Vm *vm);
  // False if something that was asked for could not be written.
  bool (*finish)(Vm *vm);
} Observer;

#endif  // VM_RUNTIME_STATE_OBSERVER_H_
