// Primitives that are called as plain C functions. Their rows say that they neither collect, send
// nor look at frames, so no safepoint is needed, and what they do not write stays known.
#ifndef VM_COGIT_OPTIMIZER_BUILD_FORMS_LEAVES_H_
#define VM_COGIT_OPTIMIZER_BUILD_FORMS_LEAVES_H_

#include "vm/cogit/optimizer/build/forms/send.h"
#include "vm/runtime/sends/primitive_table.h"

// Answers the result, or NULL having emitted nothing.
Node *leaves_call(Builder *b, const Send *send, const Routine *target);

#endif  // VM_COGIT_OPTIMIZER_BUILD_FORMS_LEAVES_H_
