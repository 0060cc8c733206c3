// The optimising compiler, which docs/jit.md explains. Each folder depends only on those before it:
//
//   ir/       the graph, its table of nodes, its printer and its verifier
//   deopt/    finished code: its maps, assumptions and probes, and leaving it
//   warm_up/  feedback, and the file that keeps it for later runs
//   broker/   views of the running program, and what the compiler assumes of them
//   build/    from instructions to the graph
//   passes/   improving the graph
//   codegen/  from the graph to machine code
//
// One compilation runs at a time. compilation_run may be on any thread, and all else is on the
// VM's. While it runs, the VM's thread may only cancel it and look after its Capture.
#ifndef VM_COGIT_OPTIMIZER_COMPILATION_H_
#define VM_COGIT_OPTIMIZER_COMPILATION_H_

#include "vm/cogit/optimizer/broker/broker.h"

typedef struct Compilation {
  // These serve every compilation.
  Vm *vm;
  Lir *lir;
  Arena arena;          // It has memory only during compilation_run.
  Arena capture_arena;  // What installation needs of the graph ends up here too.

  Routine *routine;  // NULL between compilations.
  Capture capture;
  Graph graph;
  Broker broker;
  Code *code;
  const char *refusal;
  uint64_t nanoseconds;
} Compilation;

// It serves one routine after another, for as long as the VM lasts. NULL if memory is short.
Compilation *compilation_create(Vm *vm);

// False if there is no room; nothing has begun then. `ask` and `context` are as a Broker's.
bool compilation_begin(Compilation *c, Routine *routine, const Instruction *loop_entry,
                       void (*ask)(void *context, Question question), void *context);
// It borrows the memory of `workspace`, so that each run finds it in the cache.
void compilation_run(Compilation *c, Arena *workspace);
// Only while compilation_run waits in `ask`.
void compilation_answer(Compilation *c, Question question);
// Makes compilation_run return soon, with nothing.
void compilation_cancel(Compilation *c);

// Each of these ends a compilation that is not running. The first answers its code, which is in use
// from then on; or NULL if the compiler gave up, or what it assumed no longer holds.
Code *compilation_install(Compilation *c);
void compilation_abandon(Compilation *c, const char *cause);

#endif  // VM_COGIT_OPTIMIZER_COMPILATION_H_
