// The walk over a routine's instructions, and all of them but sends.
#ifndef VM_COGIT_OPTIMIZER_BUILD_INSTRUCTIONS_H_
#define VM_COGIT_OPTIMIZER_BUILD_INSTRUCTIONS_H_

#include "vm/cogit/optimizer/build/paths/merge.h"

// Interprets the current scope's instructions `first` to `last`, leaving paths in its lists.
// `is_in_loop` says that the loop headed by `first` is already being built.
void instructions_run(Builder *b, uint32_t first, uint32_t last, bool is_in_loop);
// Makes the scope whose values start at `base` the current one.
Scope *instructions_enter(Builder *b, Routine *routine, uint32_t base);
// Fills the rest of the new scope's temporaries, and gives it a context.
void instructions_activate(Builder *b);

#endif  // VM_COGIT_OPTIMIZER_BUILD_INSTRUCTIONS_H_
