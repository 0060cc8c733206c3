// The special sends of arithmetic, by the kinds of operand that their sites have seen.
#ifndef VM_COGIT_OPTIMIZER_BUILD_ARITHMETIC_H_
#define VM_COGIT_OPTIMIZER_BUILD_ARITHMETIC_H_

#include "vm/cogit/operators.h"
#include "vm/cogit/optimizer/build/forms/send.h"

// Answers true if no path is left for a real send.
bool arithmetic_send(Builder *b, Send *send, Operator operation);

#endif  // VM_COGIT_OPTIMIZER_BUILD_ARITHMETIC_H_
