// What outlives a compilation: machine code, the maps of its frames, and what it assumes.
#ifndef VM_COGIT_OPTIMIZER_DEOPT_CODE_H_
#define VM_COGIT_OPTIMIZER_DEOPT_CODE_H_

#include "vm/cogit/cogit.h"
#include "vm/cogit/optimizer/deopt/notes.h"
#include "vm/cogit/optimizer/ir/arena.h"
#include "vm/runtime/sends/dependents.h"

enum { MAX_FRAME_WORDS = FRAME_MAX_BYTES / 16 };

// Where a value is: a LocationKind, and above it a number.
typedef uint16_t Location;
typedef enum LocationKind {
  LOCATION_NONE,
  LOCATION_SLOT,  // The number is a word of the frame, plus LOCATION_SLOT_BIAS.
  LOCATION_FLOAT_SLOT,
  LOCATION_REGISTER,
  LOCATION_POOL,
  LOCATION_OBJECT,  // One of the safepoint's virtual objects.
  LOCATION_ROOT_CONTEXT,
  LOCATION_FRAME_ADDRESS,
  // A word that lacks its tag, in a slot or a register.
  LOCATION_INTEGER_SLOT,
  LOCATION_INTEGER_REGISTER,
  LOCATION_CHARACTER_SLOT,
  LOCATION_CHARACTER_REGISTER,
} LocationKind;
enum { LOCATION_KIND_BITS = 4, LOCATION_SLOT_BIAS = 32, LOCATION_NUMBER_LIMIT = 1 << 12 };
enum { LOCATIONS_PER_HEADER = sizeof(uint64_t) / sizeof(Location) };

typedef struct CodeScope {
  Routine *routine;
  uint16_t caller;  // Index; meaningless at depth 0.
  uint16_t depth;
  uint16_t base;
  uint32_t return_index;
} CodeScope;

// A place where a frame can wait or leave.
typedef struct Safepoint {
  uint32_t return_offset;
  // Index in Code.locations of: the slots; for each virtual object its header, its number of fields
  // and those; the owed stores; the frame's words that hold references (calls only).
  uint32_t first_location;
  union {
    uint32_t first_root;
    uint32_t culprit;  // A check's instruction; `next` may be an earlier one.
  };
  uint32_t next;
  uint16_t culprit_scope;
  uint16_t scope;
  uint16_t slot_count;
  uint16_t root_count;
  uint8_t object_count;
  uint8_t owed_store_count;
  uint8_t reason : 6;
  uint8_t keeps_objects : 1;  // It holds what slots held before the call, and may no longer.
  uint8_t awaits_value : 1;
} Safepoint;

// From this offset to the next one's, the machine code belongs to one activation.
typedef struct Stretch {
  uint32_t offset;
  uint32_t scope;
} Stretch;

typedef struct LookupDependency {
  uint32_t selector;  // Index in the pool.
  uint32_t argument_count;
  uint32_t class_index;
  Routine *target;
} LookupDependency;

typedef struct SlotDependency {
  uint32_t object;  // Index in the pool.
  uint32_t index;
} SlotDependency;

// It lies in the zone's data area, within reach of its machine code.
typedef struct Code {
  OptimizedHeader header;
  struct Code *next, *previous;  // All code.
  struct Code *next_doomed;
  struct Code *next_of_routine;
  const Instruction *loop_entry;
  uint8_t *start;
  bool is_doomed;
  bool is_retired;
  bool has_holes;        // See FLOAT_HOLE.
  bool is_outdated;      // Its probes have asked for other code, which it gives way to.
  uint32_t young_place;  // In Optimizer.young, from 1; 0 if no constant is young.
  Dependent *links;      // For each constant, then each watched slot, then each routine.

  // One allocation in the zone's data area: each probe's countdown, then the constants.
  int32_t *countdowns;
  Oop *pool;
  uint32_t pool_count;

  // See profile.h.
  uint32_t probe_count;
  uint32_t samples, patience, sample_interval;

  // What it assumes. The first is an allocation that holds them all.
  Routine **routines;
  LookupDependency *lookups;
  SlotDependency *watched_slots;
  uint32_t *class_indices;
  uint32_t routine_count, lookup_count, watched_slot_count, class_count;

  // Its maps, likewise.
  CodeScope *scopes;
  ProbeSite *probes;
  Safepoint *safepoints;  // By return_offset.
  Stretch *stretches;     // By offset, from 0.
  Location *locations;
  uint32_t safepoint_count, stretch_count;
} Code;

// What machine code reaches by address.
typedef struct OptimizerData {
  uint64_t registers[LIR_REGISTER_LIMIT];  // As they were at the last failed check.
  int64_t stress_countdown;
} OptimizerData;

typedef struct OptimizerStatistics {
  uint64_t compilations, loop_entries, with_inlining, inlined, refusals, cancellations, code_bytes;
  uint64_t nanoseconds;  // Compiling, on whichever thread.
  uint64_t stall_nanoseconds, longest_stall_nanoseconds, questions;  // The VM's thread's part.
  uint64_t deoptimizations[REASON_COUNT];
  uint64_t contexts_demanded, invalidations, reoptimizations, recalled_routines;
} OptimizerStatistics;

enum { VARIABLE_BINDING_BITS = 1 << 16, SAFEPOINT_HINTS = 512 };

typedef struct Optimizer {
  struct Tiering *tiering;
  struct WarmUp *warm_up;  // NULL without a file.
  // Asks for new code where this is. It may be called anywhere, and touches no frame.
  void (*wants_replacement)(Vm *vm, Code *code);
  Code *codes;
  Code *doomed;      // Those to drop at the next chance.
  WordVector young;  // Those with a young constant.
  DependentIndex dependents;
  OptimizerData *data;
  const uint8_t *leave_stub;  // Called by a failed check.
  const uint8_t *probe_stub;  // Called by a probe that has counted down.
  uint64_t seed;
  OptimizerStatistics statistics;
  uint64_t variable_bindings[VARIABLE_BINDING_BITS / 64];  // By identity hash.
  uint16_t safepoint_hints[SAFEPOINT_HINTS];  // By return address; each is checked before use.
} Optimizer;

static inline Optimizer *optimizer_of(const Vm *vm) { return vm->cogit->optimizer; }
static inline Code *code_of_frame(const Frame *frame) {
  return (Code *)frame_optimized_header(frame);
}

// From 0 to below `limit`. The sequence is the same in every run.
static inline uint32_t optimizer_random(Optimizer *optimizer, uint32_t limit) {
  optimizer->seed = optimizer->seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (uint32_t)(optimizer->seed >> 33) % limit;
}

Routine *dependency_look_up(Vm *vm, const LookupDependency *dependency, Oop selector);
bool binding_is_variable(const Vm *vm, Oop binding);
// Takes any object whose watched slot has changed.
void binding_note_variable(Vm *vm, Oop binding);
// Puts finished code to use.
void code_register(Vm *vm, Code *code);
void code_free(Vm *vm, Code *code);
// Deoptimises its frames and frees it.
void code_invalidate(Vm *vm, Code *code, const char *cause);

// Keeps it from being entered. It goes when other code is next dropped. `cause` is NULL if the code
// did nothing wrong.
void code_retire(Vm *vm, Code *code, const char *cause);
void code_drop_retired(Vm *vm);

// These are the OptimizerInterface's.
void code_lookups_changed(Vm *vm, const uint64_t *subjects, size_t count);
bool code_object_written(Vm *vm, Oop object, int64_t index);
void code_object_replaced(Vm *vm, Oop object);
void code_release_routine(Vm *vm, Routine *routine);
void code_release_all(Vm *vm);
void code_evict_unused(Vm *vm);
void code_visit_all(Vm *vm, HeapVisitor *visitor);
void code_visit_users(Vm *vm, HeapVisitor *visitor, const WordVector *objects);
void code_sweep(Vm *vm, HeapVisitor *visitor);

#endif  // VM_COGIT_OPTIMIZER_DEOPT_CODE_H_
