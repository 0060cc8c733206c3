// What the two compilers share: the zone, the stubs and the instruction buffer.
#ifndef VM_COGIT_COGIT_H_
#define VM_COGIT_COGIT_H_

#include <stdbool.h>
#include <stdint.h>

#include "vm/cogit/convention.h"
#include "vm/cogit/zone/code_zone.h"
#include "vm/runtime/vm.h"

// How the baseline compiler's record of a routine's code begins.
typedef struct BaselineHeader {
  const uint8_t *code;
  bool is_used;  // Since the code zone was last swept.
} BaselineHeader;

// In the zone, baseline code is owned by its Routine's address plus this; optimised code by its
// OptimizedHeader; and stubs by nothing.
enum { CODE_OWNER_BASELINE = 1 };

enum { BASELINE_BATCH_SIZE = 32 };

typedef struct Cogit {
  Vm *vm;
  CodeZone *zone;
  Lir *lir;  // The VM's thread's.
  Stubs stubs;
  struct Optimizer *optimizer;  // The optimiser's own.
  struct EntryStubs *entries;
  BaselineInterface baseline;
  uint32_t batch[BASELINE_BATCH_SIZE];  // The indices of routines, which may have died since.
  uint32_t batch_count;
  Oop (*enter)(Vm *vm, Oop outcome);
  bool zone_is_full;  // See eviction.h for these two.
  int64_t sweep_debt;
  FILE *perf_map;
} Cogit;

// Empties the buffer for code of `routine`, and answers it. It lists if --disassemble names that.
Lir *cogit_begin(Cogit *cogit, Lir *lir, const Routine *routine);

// Installs what was emitted since cogit_begin, and tells --perf-map and --disassemble. NULL if the
// zone is full: give up, and the next request to compile will make room.
uint8_t *cogit_finish(Cogit *cogit, Lir *lir, Routine *routine, Tier tier, void *owner);
// From the zone's data area; NULL likewise.
void *cogit_allocate_data(Cogit *cogit, size_t size);

// Call before installed code, or what describes it, is freed.
static inline void cogit_announce_freeing(Vm *vm) {
  if (vm->observer != NULL) vm->observer->before_freeing_code(vm);
}

// Whether --disassemble names the routine, or the method that it is a block of.
bool cogit_is_listed(Cogit *cogit, const Routine *routine);

// Where the routine's body starts when it is not optimised: baseline code, or the interpreter.
void cogit_use_unoptimized_body(Cogit *cogit, Routine *routine);

#endif  // VM_COGIT_COGIT_H_
