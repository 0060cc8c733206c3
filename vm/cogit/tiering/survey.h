// Finds the routines that run seldom but steadily, such as those of a loop at 60 Hz. Their budgets
// will run out in the end, so waiting for that gains nothing; and between their calls the CPU's
// caches forget them, so each costs many times what a budget counts.
#ifndef VM_COGIT_TIERING_SURVEY_H_
#define VM_COGIT_TIERING_SURVEY_H_

#include "vm/runtime/vm.h"

// All zero is empty.
typedef struct Survey {
  struct Sighting *sightings;  // By index, so a routine may be taken for the dead one before it.
  uint32_t count;
} Survey;

// Makes routines known to be hot, at most `most`, that had `least_calls` since the last survey, and
// were steady in that one too.
void survey_take(Survey *survey, Vm *vm, uint32_t least_calls, uint32_t most);
void survey_release(Survey *survey);

#endif  // VM_COGIT_TIERING_SURVEY_H_
