// What the optimiser remembers about a routine, so that it does not repeat a mistake.
#ifndef VM_COGIT_OPTIMIZER_DEOPT_NOTES_H_
#define VM_COGIT_OPTIMIZER_DEOPT_NOTES_H_

#include "vm/cogit/optimizer/ir/exits.h"
#include "vm/cogit/optimizer/ir/nodes.h"
#include "vm/runtime/vm.h"

typedef struct Failure {
  const Instruction *instruction;  // Of the routine or one inlined in it; only compared.
  uint8_t weight;
  bool guessed_wrong;
  bool is_unstable;  // A check of it has failed before its loop, or a recheck has.
  uint8_t demands;   // For the context of what was inlined here.
} Failure;

typedef struct OptimizerNotes {
  struct Code *codes;
  Failure *failures;
  uint32_t failure_count;
  uint32_t queue_place;          // From 1, while it waits to be compiled.
  struct SendProfile *profiles;  // By key; see profile.h.
  uint32_t profile_count;
  uint32_t outside_calls;   // A block's: from probed sends, which had not inlined it.
  uint8_t reoptimizations;  // For what its probes found.
  uint32_t compiled_size;   // The instructions in its last compilation, inlined ones included.
  SlotSet spared;           // What that compilation saw no store to, nor any call that might store.
  uint8_t invalidations;
  uint8_t refusals;
  uint8_t slow_budgets;  // That it has used up; see tiering/policy.c.
  uint8_t demands;       // For the stack of its own activation.
  uint8_t loop_entries;  // Frames that have gone over to optimised code; it wraps.

  // For the warm-up file.
  uint32_t hot_since;      // The notes_time at which it first asked for code; 0 if it has not.
  bool is_hot_by_hearsay;  // That was in an earlier run.
  bool was_captured;       // A compilation has read its feedback.
  bool is_recalled;        // Its own feedback may be too little, so the file's is added.
  bool was_sought;         // Its record has been, which takes longer than reading its feedback.
  const struct Record *record;

  bool wants_receiver_class;  // A loop in it sends to receivers of many classes as `self`.
  bool is_supported;
  // From its instructions.
  bool makes_closures;
  bool returns_from_home;
} OptimizerNotes;

// A routine of so many instructions is inlined nearly wherever it runs.
enum { SMALL_SIZE = 40 };

// Contexts demanded this often keep a send from being inlined, or a routine from being optimised.
// An occasional stack trace must not do that.
enum { DEMAND_LIMIT = 24 };

// How far the program has come, in a measure that is alike from run to run. Never 0 once it runs.
static inline uint32_t notes_time(const Vm *vm) {
  const uint64_t decoded = vm->statistics.routines_decoded;
  return decoded < INT32_MAX ? (uint32_t)decoded : INT32_MAX;
}

// Made on first use; NULL if memory is short.
OptimizerNotes *notes_of(Routine *routine);
void notes_free(Routine *routine);
// What went wrong at `instruction` in earlier code of the routine.
Failure notes_failure_at(const OptimizerNotes *notes, const Instruction *instruction);
void notes_record_failure(Routine *routine, const Instruction *instruction, Reason reason);
// Counts a demand at `send`, or for the routine itself if that is NULL; answers how many there are.
uint32_t notes_record_demand(Routine *routine, const Instruction *send);
// Code of the routine was dropped, or abandoned, because something that it assumed had changed.
void notes_record_invalidation(OptimizerNotes *notes);
// Sets how long the routine runs unoptimised before the next attempt.
void notes_renew_budget(Vm *vm, Routine *routine);
const char *reason_text(Reason reason);

#endif  // VM_COGIT_OPTIMIZER_DEOPT_NOTES_H_
