// How another thread gets at the VM: its work is done at the next event check, or at once on its
// own thread if the VM's is in a foreign call.
#ifndef VM_INSIGHT_INSPECT_TURN_H_
#define VM_INSIGHT_INSPECT_TURN_H_

#include "vm/runtime/vm.h"

// Returns when the work is done. The image stands still meanwhile, so it must not wait for a
// client.
void turn_take(Vm *vm, void (*work)(Vm *vm, void *argument), void *argument);

// For the Observer.
void turn_serve(Vm *vm);
void turn_note_fork(void);

#endif  // VM_INSIGHT_INSPECT_TURN_H_
