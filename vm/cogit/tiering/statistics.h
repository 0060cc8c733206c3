// The optimiser's part of --stats.
#ifndef VM_COGIT_TIERING_STATISTICS_H_
#define VM_COGIT_TIERING_STATISTICS_H_

#include "vm/runtime/vm.h"

void statistics_print_optimizer(Vm *vm, FILE *out);

#endif  // VM_COGIT_TIERING_STATISTICS_H_
