#include "vm/cogit/tiering/survey.h"

#include <stdlib.h>

#include "vm/runtime/sends/routine_space.h"

typedef struct Sighting {
  int32_t budget;
  bool was_steady;
} Sighting;

static bool cover_all_routines(Survey *survey, const Vm *vm) {
  const uint32_t end = vm->routine_space->end;
  if (end <= survey->count) return true;
  Sighting *grown = realloc(survey->sightings, end * sizeof *grown);
  if (grown == NULL) return false;
  for (uint32_t i = survey->count; i < end; i++)
    grown[i] = (Sighting){vm->thresholds.baseline, false};
  *survey = (Survey){grown, end};
  return true;
}

void survey_take(Survey *survey, Vm *vm, uint32_t least_calls, uint32_t most) {
  if (!cover_all_routines(survey, vm)) return;
  for (uint32_t i = 1; i < survey->count && i < vm->routine_space->end; i++) {
    Routine *routine = vm->routines[i];
    if (routine == NULL) continue;
    Sighting *sighting = &survey->sightings[i];
    // A budget that has risen has run out meanwhile.
    const int64_t calls = (int64_t)sighting->budget - routine->budget;
    const bool is_steady = routine->tier != TIER_OPTIMIZING && (calls < 0 || calls >= least_calls);
    if (is_steady && sighting->was_steady && most > 0) {
      most--;
      routine->is_known_hot = true;
      routine->budget = 0;
    }
    *sighting = (Sighting){routine->budget, is_steady};
  }
}

void survey_release(Survey *survey) {
  free(survey->sightings);
  *survey = (Survey){0};
}
