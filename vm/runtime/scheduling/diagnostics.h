// Printing stacks for people: logs, crash reports and debuggers. Nothing here
// allocates objects or changes the VM.
#ifndef VM_RUNTIME_SCHEDULING_DIAGNOSTICS_H_
#define VM_RUNTIME_SCHEDULING_DIAGNOSTICS_H_

#include <stddef.h>
#include <stdio.h>

#include "vm/runtime/frames/frame.h"
#include "vm/runtime/state/state.h"

typedef enum ProcessState {
  PROCESS_RUNNING,
  PROCESS_READY,
  PROCESS_WAITING,
  PROCESS_SUSPENDED,
  PROCESS_STATE_COUNT
} ProcessState;

// Every process that has begun and not ended, the active one first. That includes those that are
// garbage and not yet collected.
void diagnostics_each_process(Vm *vm,
                              void (*action)(void *context, Oop process, ProcessState state),
                              void *context);

// The active process, from the last frame that called into the runtime.
void diagnostics_print_stack(Vm *vm, FILE *out);
void diagnostics_print_all_stacks(Vm *vm, FILE *out);

#endif  // VM_RUNTIME_SCHEDULING_DIAGNOSTICS_H_
