// What is worth inlining, by size and frequency.
#ifndef VM_COGIT_OPTIMIZER_BUILD_BUDGET_H_
#define VM_COGIT_OPTIMIZER_BUILD_BUDGET_H_

#include "vm/cogit/optimizer/build/forms/send.h"

typedef struct Verdict {
  const char *refusal;  // NULL to inline.
  bool heat_would_help;
} Verdict;

// `is_hot` says that a probe has found the send, or one around it, to be called often enough to
// pay for more code.
Verdict budget_judge(const Builder *b, const Send *send, Routine *routine, bool is_hot);

#endif  // VM_COGIT_OPTIMIZER_BUILD_BUDGET_H_
