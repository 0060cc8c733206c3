// Sends whose target is known. Each function ends the current path, unless it answers false.
#ifndef VM_COGIT_OPTIMIZER_BUILD_TARGETS_H_
#define VM_COGIT_OPTIMIZER_BUILD_TARGETS_H_

#include "vm/cogit/optimizer/build/forms/send.h"

// To a receiver whose class is known, or is one of those that find `target`.
void send_to_target(Builder *b, const Send *send, Routine *target);
// False if the receiver's type does not decide the target.
bool send_by_type(Builder *b, const Send *send);
// Ends nothing: the method of immediate floats, if boxed ones find the same primitive; else NULL.
const Routine *send_float_target(Builder *b, const Send *send);

#endif  // VM_COGIT_OPTIMIZER_BUILD_TARGETS_H_
