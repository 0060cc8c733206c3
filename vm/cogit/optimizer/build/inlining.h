// How an inlined activation begins. Each function ends the current path, or answers false with the
// path on which the send has to be a call.
#ifndef VM_COGIT_OPTIMIZER_BUILD_INLINING_H_
#define VM_COGIT_OPTIMIZER_BUILD_INLINING_H_

#include "vm/cogit/optimizer/build/forms/send.h"

bool inline_method(Builder *b, const Send *send, Routine *target);
// The receiver is a closure, and the send evaluates it.
bool inline_block(Builder *b, const Send *send);

#endif  // VM_COGIT_OPTIMIZER_BUILD_INLINING_H_
