// Most calls of a recursion that branches end it. Where the method tells so by comparing an operand
// with a constant, its caller can tell too, and inline only that case.
#ifndef VM_COGIT_OPTIMIZER_BUILD_BASE_CASES_H_
#define VM_COGIT_OPTIMIZER_BUILD_BASE_CASES_H_

#include "vm/cogit/optimizer/build/forms/send.h"

typedef struct BaseCase {
  // It only chooses between inlining and calling, so it need not be right about other classes.
  Comparison test;
  float share;    // Of the calls; 0 if there is no such case.
  uint32_t size;  // In instructions.
} BaseCase;

BaseCase base_case_of(Builder *b, const Send *send, const Routine *target);

#endif  // VM_COGIT_OPTIMIZER_BUILD_BASE_CASES_H_
