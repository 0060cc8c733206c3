// The VM's figures in Prometheus's text format.
#ifndef VM_INSIGHT_INSPECT_METRICS_H_
#define VM_INSIGHT_INSPECT_METRICS_H_

#include "vm/runtime/vm.h"

void metrics_note_pause(HeapCollection kind, uint64_t nanoseconds);
// During a turn.
void metrics_print_vm(Vm *vm, FILE *out);
// On any thread, so that the image need not stand still while its descriptors are counted.
void metrics_print_system(const Vm *vm, FILE *out);

#endif  // VM_INSIGHT_INSPECT_METRICS_H_
