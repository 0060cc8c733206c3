// --stats.
#ifndef VM_RUNTIME_STATISTICS_H_
#define VM_RUNTIME_STATISTICS_H_

#include <stdio.h>

#include "vm/runtime/vm.h"

// Starts a thread that asks every millisecond which tier is running. It lasts as long as the
// process.
void statistics_start_sampling(Vm *vm);
void statistics_print(Vm *vm, FILE *out);

#endif  // VM_RUNTIME_STATISTICS_H_
