// What is worth inlining, by size and frequency.
#ifndef VM_COGIT_OPTIMIZER_BUILD_BUDGET_H_
#define VM_COGIT_OPTIMIZER_BUILD_BUDGET_H_

#include "vm/cogit/optimizer/build/forms/send.h"

typedef struct Verdict {
  const char *refusal;  // NULL to inline.
  bool heat_would_help;
  bool is_recursive;  // The send is within an activation of its target.
} Verdict;

// `is_hot` says that a probe has found the send, or one around it, to be called often enough to
// pay for more code.
Verdict budget_judge(const Builder *b, const Send *send, Routine *routine, bool is_hot);
// Whether a recursion that is inlined no further should have a base case of this size in line.
bool budget_allows_base_case(const Builder *b, const Routine *routine, uint32_t size, float share);

#endif  // VM_COGIT_OPTIMIZER_BUILD_BUDGET_H_
