// A server's methods all become hot in the same request, and compiling them in one go would stall
// every client for tens of milliseconds. So while any descriptor is watched, each compilation is
// followed by a pause, in which routines that become hot for that tier are told to ask again.
#ifndef VM_COGIT_PACING_H_
#define VM_COGIT_PACING_H_

#include "vm/cogit/cogit.h"

// If so, the routine has a new budget: a fraction of the tier's threshold, so that the hottest come
// first.
bool pacing_postpones(Cogit *cogit, Routine *routine, Tier tier);

void pacing_note_compilation(Cogit *cogit, Tier tier, uint64_t nanoseconds);

#endif  // VM_COGIT_PACING_H_
