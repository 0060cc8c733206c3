#include "vm/cogit/optimizer/deopt/notes.h"

#include <stdlib.h>

enum { MAX_BACKOFF_SHIFT = 16 };

const char *reason_text(Reason reason) {
  static const char *const texts[] = {"call",
#define X(name, text, weight) text,
                                      DEOPTIMIZATION_REASONS(X)
#undef X
  };
  return texts[reason];
}

static void survey(const Routine *routine, OptimizerNotes *notes) {
  notes->is_supported = routine_can_be_compiled(routine) && routine->start_pc == 0;
  for (uint32_t i = 0; i < routine->instruction_count; i++) {
    const Instruction *instruction = &routine->instructions[i];
    const uint8_t operation = instruction->operation;
    if (operation == OP_PUSH_V3_CLOSURE ||
        (operation == OP_STORE_TEMP && instruction->index < routine->argument_count)) {
      notes->is_supported = false;
    }
    notes->makes_closures = notes->makes_closures || operation == OP_PUSH_CLOSURE;
    notes->returns_from_home = notes->returns_from_home || operation == OP_RETURN_FROM_HOME;
  }
}

OptimizerNotes *notes_of(Routine *routine) {
  if (routine->optimizer == NULL) {
    routine->optimizer = calloc(1, sizeof(OptimizerNotes));
    if (routine->optimizer != NULL) survey(routine, routine->optimizer);
  }
  return routine->optimizer;
}

void notes_free(Routine *routine) {
  if (routine->optimizer == NULL) return;
  free(routine->optimizer->failures);
  free(routine->optimizer->profiles);
  free(routine->optimizer);
  routine->optimizer = NULL;
}

static Failure *find_failure(const OptimizerNotes *notes, const Instruction *instruction) {
  for (uint32_t i = 0; i < notes->failure_count; i++) {
    if (notes->failures[i].instruction == instruction) return &notes->failures[i];
  }
  return NULL;
}

Failure notes_failure_at(const OptimizerNotes *notes, const Instruction *instruction) {
  const Failure *failure = find_failure(notes, instruction);
  return failure != NULL ? *failure : (Failure){.instruction = instruction};
}

static Failure *ensure_failure(OptimizerNotes *notes, const Instruction *instruction) {
  Failure *known = find_failure(notes, instruction);
  if (known != NULL) return known;
  Failure *failures = realloc(notes->failures, (notes->failure_count + 1) * sizeof(Failure));
  if (failures == NULL) return NULL;
  notes->failures = failures;
  failures[notes->failure_count] = (Failure){.instruction = instruction};
  return &failures[notes->failure_count++];
}

uint32_t notes_record_demand(Routine *routine, const Instruction *send) {
  Failure *failure = send != NULL ? ensure_failure(routine->optimizer, send) : NULL;
  uint8_t *demands = failure != NULL ? &failure->demands : &routine->optimizer->demands;
  if (*demands < DEMAND_LIMIT) ++*demands;
  return *demands;
}

void notes_record_failure(Routine *routine, const Instruction *instruction, Reason reason) {
  static const uint8_t weights[] = {0,
#define X(name, text, weight) weight,
                                    DEOPTIMIZATION_REASONS(X)
#undef X
  };
  Failure *failure = ensure_failure(routine->optimizer, instruction);
  if (failure == NULL) return;
  if (failure->weight < DISTRUST) failure->weight += weights[reason];
  failure->guessed_wrong = failure->guessed_wrong || reason == REASON_GUESS;
  failure->is_unstable |=
      reason == REASON_HOISTED || reason == REASON_CHANGED || reason == REASON_SAME;
}

void notes_record_invalidation(OptimizerNotes *notes) {
  notes->invalidations += notes->invalidations < UINT8_MAX;
}

// The wait doubles with every second setback, so whatever goes wrong, compiling stays a vanishing
// share of the time.
void notes_renew_budget(Vm *vm, Routine *routine) {
  const OptimizerNotes *notes = routine->optimizer;
  const uint32_t shift = notes == NULL ? 0 : notes->invalidations / 2U + 4U * notes->refusals;
  const int64_t budget = (int64_t)vm->thresholds.renewal
                         << (shift < MAX_BACKOFF_SHIFT ? shift : MAX_BACKOFF_SHIFT);
  routine->budget = budget < INT32_MAX ? (int32_t)budget : INT32_MAX;
  routine->budget_time = (uint32_t)vm->statistics.routines_decoded;
}
