// The runtime: all that the tiers and the primitives share. Each folder uses only those above it:
//
//   state/       the Vm structure, the options, and what the compilers must provide
//   sends/       routines, lookup, inline caches and the table of primitives
//   frames/      stacks, contexts and unwinding
//   scheduling/  processes and events
//
// The files beside this one join them: a run's start and end, the collector's roots, the calling of
// primitives, and what follows when the image changes something that code relies on.
#ifndef VM_RUNTIME_VM_H_
#define VM_RUNTIME_VM_H_

#include "vm/runtime/frames/frame.h"
#include "vm/runtime/scheduling/event_source.h"
#include "vm/runtime/sends/routine.h"
#include "vm/runtime/state/state.h"

// A run is: vm_create; a snapshot_load_* into vm->heap and vm->settings; vm_boot; cogit_install;
// interpreter_run. vm_create answers NULL if memory is short.
Vm *vm_create(const VmOptions *options);
// Answers NULL, or one line that says why the loaded image cannot run.
const char *vm_boot(Vm *vm);
void vm_destroy(Vm *vm);

#endif  // VM_RUNTIME_VM_H_
