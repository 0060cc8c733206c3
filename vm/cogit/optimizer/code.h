// What outlives a compilation: machine code, the maps of its frames, what it assumes, and what
// has been learnt about each routine.
#ifndef VM_COGIT_OPTIMIZER_CODE_H_
#define VM_COGIT_OPTIMIZER_CODE_H_

#include "vm/cogit/cogit.h"
#include "vm/cogit/optimizer/arena.h"
#include "vm/runtime/sends/dependents.h"

// X(name, text, weight). Once the failures at one instruction weigh DISTRUST, its checks lead to
// general code. A light one is cured by the feedback that the interpreter then records.
#define DEOPTIMIZATION_REASONS(X)                  \
  X(UNREACHED, "code not run before", 1)           \
  X(CLASS, "new class", 1)                         \
  X(OPERAND, "new kind of operand", 1)             \
  X(OVERFLOW, "overflow", 2)                       \
  X(BOUNDS, "index out of bounds", 2)              \
  X(PRIMITIVE, "primitive failure", 2)             \
  X(STORE_CHECK, "read-only or watched object", 2) \
  X(NOT_BOOLEAN, "not a Boolean", 2)               \
  X(GUESS, "another block or class object", 0)     \
  X(STRESS, "stress", 0)

typedef enum Reason {
  REASON_NONE,  // A call.
#define X(name, text, weight) REASON_##name,
  DEOPTIMIZATION_REASONS(X)
#undef X
      REASON_COUNT
} Reason;

enum { DISTRUST = 2 };

// The values of an activation: these, then its numbered slots.
enum { SCOPE_CONTEXT, SCOPE_SELF, SCOPE_RECEIVER, SCOPE_FIRST_SLOT };
enum { MAX_SCOPE_VALUES = 384, MAX_VIRTUAL_OBJECTS = 64, MAX_FRAME_WORDS = FRAME_MAX_BYTES / 16 };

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
} LocationKind;
enum { LOCATION_KIND_BITS = 3, LOCATION_SLOT_BIAS = 32, LOCATION_NUMBER_LIMIT = 1 << 13 };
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
  // and those; the frame's words that hold references (calls only).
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
  uint8_t reason : 7;
  uint8_t awaits_value : 1;
} Safepoint;

typedef struct LookupDependency {
  uint32_t selector;  // Index in the pool.
  uint32_t argument_count;
  uint32_t start_class_index;
  uint32_t receiver_class_index;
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
  uint32_t young_place;  // In Optimizer.young, from 1; 0 if no constant is young.
  Dependent *links;      // For each constant, then each watched slot, then each routine.

  Oop *pool;
  void *tables;  // One allocation that holds the following.
  Routine **routines;
  LookupDependency *lookups;
  CodeScope *scopes;
  Safepoint *safepoints;  // By return_offset.
  SlotDependency *watched_slots;
  uint32_t *class_indices;
  Location *locations;
  uint32_t pool_count, routine_count, lookup_count, safepoint_count, watched_slot_count,
      class_count;
} Code;

typedef struct Failure {
  const Instruction *instruction;  // Of the routine or one inlined in it; only compared.
  uint8_t weight;
  bool guessed_wrong;
  uint8_t demands;  // For the context of what was inlined here.
} Failure;

typedef struct OptimizerNotes {
  Code *codes;
  Failure *failures;
  uint32_t failure_count;
  uint32_t compiled_size;  // The instructions in its last compilation, inlined ones included.
  uint8_t invalidations;
  uint8_t refusals;
  uint8_t early_requests;     // To be optimised, while the image was starting.
  uint8_t demands;            // For the stack of its own activation.
  bool wants_receiver_class;  // A loop in it sends to receivers of many classes as `self`.
  // From its instructions.
  bool is_supported;
  bool makes_closures;
  bool returns_from_home;
} OptimizerNotes;

// Contexts demanded this often keep a send from being inlined, or a routine from being optimised.
// An occasional stack trace must not do that.
enum { DEMAND_LIMIT = 24 };

// What machine code reaches by address.
typedef struct OptimizerData {
  uint64_t registers[LIR_REGISTER_LIMIT];  // As they were at the last failed check.
  int64_t stress_countdown;
} OptimizerData;

typedef struct OptimizerStatistics {
  uint64_t compilations, loop_entries, with_inlining, inlined, refusals, drafts, code_bytes;
  uint64_t nanoseconds, longest_nanoseconds;
  uint64_t deoptimizations[REASON_COUNT];
  uint64_t contexts_demanded, invalidations;
} OptimizerStatistics;

enum { VARIABLE_BINDING_BITS = 1 << 16, SAFEPOINT_HINTS = 512 };

typedef struct Optimizer {
  Arena arena;
  Code *codes;
  Code *doomed;      // Those to drop at the next chance.
  WordVector young;  // Those with a young constant.
  DependentIndex dependents;
  Code *draft;  // NULL, or the one of `codes` that is not finished; see compilation.h.
  OptimizerData *data;
  const uint8_t *leave_stub;  // Called by a failed check.
  bool has_started;
  uint64_t stress_seed;
  OptimizerStatistics statistics;
  uint64_t variable_bindings[VARIABLE_BINDING_BITS / 64];  // By identity hash.
  uint16_t safepoint_hints[SAFEPOINT_HINTS];  // By return address; each is checked before use.
} Optimizer;

static inline Optimizer *optimizer_of(const Vm *vm) { return vm->cogit->optimizer; }
static inline Code *code_of_frame(const Frame *frame) {
  return (Code *)frame_optimized_header(frame);
}

// ---- notes.c

// Made on first use; NULL if memory is short.
OptimizerNotes *notes_of(Routine *routine);
void notes_free(Routine *routine);
// What went wrong at `instruction` in earlier code of `routine`.
Failure notes_failure_at(const Routine *routine, const Instruction *instruction);
void notes_record_failure(Routine *routine, const Instruction *instruction, Reason reason);
// Counts a demand at `send`, or for the routine itself if that is NULL; answers how many there are.
uint32_t notes_record_demand(Routine *routine, const Instruction *send);
// Sets how long the routine runs unoptimised before the next attempt.
void notes_renew_budget(Vm *vm, Routine *routine);
const char *reason_text(Reason reason);

// ---- code.c

Routine *dependency_look_up(Vm *vm, const LookupDependency *dependency, Oop selector);
bool binding_is_variable(const Vm *vm, Oop binding);
// Puts finished code to use.
void code_register(Vm *vm, Code *code);
// Takes a block from malloc, whose tables lie in the arena. Dropping the draft frees both.
void code_register_draft(Vm *vm, Code *draft);
// Answers the draft, which is the caller's again. Nothing updates or drops it from now on.
Code *code_withdraw_draft(Vm *vm);
void code_free(Vm *vm, Code *code);
// Deoptimises its frames and frees it.
void code_invalidate(Vm *vm, Code *code, const char *cause);

// Keeps it from being entered. It goes when other code is next dropped.
void code_retire(Vm *vm, Code *code, const char *cause);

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

// ---- deoptimize.c

uint32_t deoptimize_describe(const Frame *frame, Activation activations[MAX_INLINING_DEPTH]);
void deoptimize_innermost_activation(Vm *vm, const Frame *frame, ActivationCursor *cursor);
void deoptimize_outer_activation(const Frame *frame, ActivationCursor *cursor);
Oop deoptimize_outermost_self(Vm *vm, const Frame *frame);
void deoptimize_visit_frame(Vm *vm, Frame *frame, HeapVisitor *visitor);
Frame *deoptimize_frame(Vm *vm, Frame *frame);
// Makes Optimizer.leave_stub; NULL if the zone is full.
const uint8_t *deoptimize_make_stub(Vm *vm, OptimizerData *data);

#endif  // VM_COGIT_OPTIMIZER_CODE_H_
