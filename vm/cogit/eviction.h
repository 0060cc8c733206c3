// Making room in a full code zone.
//
// A *sweep* frees the code that has not been used since the sweep before, and puts the other
// routines to sleep: their next call goes through a stub that marks their code as used. So knowing
// what is cold costs nothing until the zone first fills.
//
// A program may need more code than fits. Evicting would then only cause compiling, so each sweep,
// and each compilation of what was evicted, runs up a debt, and the next sweep waits until refused
// routines have done that much work in their lower tier. No clock is read.
#ifndef VM_COGIT_EVICTION_H_
#define VM_COGIT_EVICTION_H_

#include "vm/cogit/cogit.h"

// Asked before compiling; it may sweep. If the zone has no room, the routine has been given a new
// budget. Every running frame must have its position saved.
bool eviction_refuses(Cogit *cogit, Routine *routine, Tier tier);

void eviction_note_evicted(Routine *routine, Tier tier);
void eviction_note_compiled(Cogit *cogit, Routine *routine, Tier tier, size_t bytes);

// What the stub of a sleeping routine calls. An outcome.
Oop eviction_wake(Vm *vm, Routine *routine, Frame *callee);

#endif  // VM_COGIT_EVICTION_H_
