// The optimising compiler. docs/jit.md explains it. Each folder depends only on those before it:
//
//   ir/       the graph, its table of nodes, its printer and its verifier
//   deopt/    finished code: its maps, assumptions and probes, and leaving it
//   broker/   what the builder may know of the running program
//   build/    from instructions to the graph
//   passes/   improving the graph
//   codegen/  from the graph to machine code
#ifndef VM_COGIT_OPTIMIZER_OPTIMIZER_H_
#define VM_COGIT_OPTIMIZER_OPTIMIZER_H_

#include "vm/runtime/vm.h"

// Fills vm->optimizer and vm->cogit->optimizer, once the stubs exist. If memory is short it leaves
// both NULL.
void optimizer_install(Vm *vm);

#endif  // VM_COGIT_OPTIMIZER_OPTIMIZER_H_
