// Sends: from what is known of the receiver, or what has been seen there, to targets.
#ifndef VM_COGIT_OPTIMIZER_BUILD_SENDS_H_
#define VM_COGIT_OPTIMIZER_BUILD_SENDS_H_

#include "vm/cogit/optimizer/build/paths/state.h"

// Builds the current instruction, and ends the current path.
void send_build(Builder *b);

#endif  // VM_COGIT_OPTIMIZER_BUILD_SENDS_H_
