// What a compilation relies on, and checking that it still holds when the code is ready.
#ifndef VM_COGIT_OPTIMIZER_BROKER_ASSUMPTIONS_H_
#define VM_COGIT_OPTIMIZER_BROKER_ASSUMPTIONS_H_

#include "vm/cogit/optimizer/broker/capture.h"

// The objects are in the graph's pool.
typedef struct Assumptions {
  VECTOR(Routine *) routines;
  VECTOR(uint32_t) class_indices;
  VECTOR(LookupDependency) lookups;
  VECTOR(SlotDependency) watched_slots;
  VECTOR(Ref) slot_values;  // What each of those held.
} Assumptions;

// On the VM's thread. Answers NULL, or what has changed. From then on the lookups are known to the
// runtime, which reports their changes.
const char *assumptions_check(const Assumptions *assumptions, const Capture *capture,
                              const Ref *pool);

void assumptions_move(Assumptions *assumptions, Arena *arena);

// Gives the code a copy. False if memory is short.
bool assumptions_copy_to(Code *code, Assumptions assumptions);

#endif  // VM_COGIT_OPTIMIZER_BROKER_ASSUMPTIONS_H_
