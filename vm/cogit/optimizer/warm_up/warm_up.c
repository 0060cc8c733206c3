#include "vm/cogit/optimizer/warm_up/warm_up.h"

#include <stdlib.h>

#include "vm/cogit/optimizer/deopt/code.h"
#include "vm/cogit/optimizer/warm_up/file.h"
#include "vm/runtime/sends/routine_space.h"

enum {
  HEAD_START = 16,  // A routine is due when the run is within this fraction of its time.
  TIME_STEP = 32,   // Due times are multiples of this, so the waiting are seldom searched.
  // The file is written if this fraction of the hot routines, and this many, are news to it.
  NEWS_FRACTION = 16,
  LEAST_NEWS = 4,
};

typedef struct WarmUp {
  WarmUpFile file;
  Records records;
  void *bytes;
  ClassNames class_names;
  WordVector waiting;  // Each is a due time above the index of a routine, which may have died.
  uint32_t next_due;
} WarmUp;

void warm_up_open(Vm *vm) {
  WarmUp *w = calloc(1, sizeof *w);
  if (w == NULL || !warm_up_file_locate(&w->file, vm->options.warm_up_path)) {
    free(w);
    return;
  }
  w->bytes = warm_up_file_read(&w->file, &w->records);
  w->next_due = UINT32_MAX;
  optimizer_of(vm)->warm_up = w;
}

// ---- Recalling

static uint32_t due_time(const Record *record) {
  return record == NULL || record->hot_since == 0
             ? UINT32_MAX
             : (record->hot_since - record->hot_since / HEAD_START) / TIME_STEP * TIME_STEP;
}

static void wait_until(WarmUp *w, const Routine *routine, uint32_t due) {
  if (due == UINT32_MAX) return;
  word_vector_push(&w->waiting, (uint64_t)due << 32 | routine->table_index);
  if (due < w->next_due) w->next_due = due;
}

static void recall_if_due(Vm *vm, WarmUp *w, Routine *routine) {
  if (routine == NULL || (routine->optimizer != NULL && routine->optimizer->hot_since != 0)) return;
  const Record *record = records_find(&w->records, key_of_routine(vm, routine));
  if (due_time(record) > notes_time(vm)) {
    wait_until(w, routine, due_time(record));
    return;
  }
  OptimizerNotes *notes = notes_of(routine);
  if (notes == NULL) return;
  notes->hot_since = record->hot_since;
  notes->is_recalled = notes->is_hot_by_hearsay = routine->is_known_hot = true;
  routine->budget = 0;
  optimizer_of(vm)->statistics.recalled_routines++;
}

static void wake_the_due(Vm *vm, WarmUp *w) {
  WordVector waiting = w->waiting;
  w->waiting = (WordVector){0};
  w->next_due = UINT32_MAX;
  for (size_t i = 0; i < waiting.count; i++) {
    Routine *routine = vm->routines[(uint32_t)waiting.words[i]];
    const uint32_t due = (uint32_t)(waiting.words[i] >> 32);
    if (due <= notes_time(vm)) {
      recall_if_due(vm, w, routine);
    } else if (routine != NULL) {
      wait_until(w, routine, due);
    }
  }
  word_vector_free(&waiting);
}

// Naming it can wait until some routine with the same instructions is due.
void warm_up_meet(Vm *vm, Routine *new_routine) {
  WarmUp *w = optimizer_of(vm)->warm_up;
  if (w == NULL || w->records.count == 0) return;
  const uint64_t least_key = key_of_instructions(new_routine);
  uint32_t due = UINT32_MAX;
  for (uint32_t i = records_place_of(&w->records, least_key);
       i < w->records.count && (w->records.items[i].key & ~KEY_NAME_MASK) == least_key; i++) {
    if (due_time(&w->records.items[i]) < due) due = due_time(&w->records.items[i]);
  }
  if (due <= notes_time(vm)) {
    recall_if_due(vm, w, new_routine);
  } else {
    wait_until(w, new_routine, due);
  }
  if (w->next_due <= notes_time(vm)) wake_the_due(vm, w);
}

Recollection warm_up_recall(Vm *vm, const Routine *routine) {
  const WarmUp *w = optimizer_of(vm)->warm_up;
  const Record *record = routine->optimizer->is_recalled
                             ? records_find(&w->records, key_of_routine(vm, routine))
                             : NULL;
  if (record == NULL) return (Recollection){0};
  const Fact *first = w->records.facts + record->first_fact;
  return (Recollection){first, first + record->fact_count};
}

Observation warm_up_observe(Vm *vm, const Routine *routine, uint32_t instruction,
                            Recollection *recollection) {
  Observation observation = observation_of(vm, &routine->instructions[instruction]);
  for (; recollection->next != recollection->end && recollection->next->instruction <= instruction;
       recollection->next++) {
    if (recollection->next->instruction == instruction)
      observation_add(&observation, recollection->next, vm,
                      &optimizer_of(vm)->warm_up->class_names);
  }
  return observation;
}

// ---- Remembering

static const OptimizerNotes *notes_to_keep(const Routine *routine) {
  const OptimizerNotes *notes = routine != NULL ? routine->optimizer : NULL;
  return notes != NULL && notes->was_captured && routine->instruction_count <= UINT16_MAX &&
                 routine->kind != ROUTINE_DISCARDED
             ? notes
             : NULL;
}

static bool has_news(const Vm *vm) {
  uint32_t hot = 0;
  uint32_t news = 0;
  for (uint32_t i = 1; i < vm->routine_space->end; i++) {
    const OptimizerNotes *notes = notes_to_keep(vm->routines[i]);
    if (notes == NULL || notes->hot_since == 0) continue;
    hot++;
    news += !notes->is_hot_by_hearsay || notes->failure_count != 0;
  }
  return news >= LEAST_NEWS && news >= hot / NEWS_FRACTION;
}

// What would not fit in the file is left out.
static uint32_t gather(Vm *vm, WarmUp *w, Record *records, Fact *facts, size_t room) {
  uint32_t count = 0;
  uint32_t fact_count = 0;
  for (uint32_t index = 1; index < vm->routine_space->end; index++) {
    const Routine *routine = vm->routines[index];
    const OptimizerNotes *notes = notes_to_keep(routine);
    if (notes == NULL || fact_count + (size_t)routine->instruction_count * MOST_FACTS > room)
      continue;
    const uint32_t first = fact_count;
    Recollection recollection = warm_up_recall(vm, routine);
    for (uint32_t i = 0; i < routine->instruction_count; i++) {
      const Observation observation = warm_up_observe(vm, routine, i, &recollection);
      fact_count +=
          observation_to_facts(&observation, (uint16_t)i, vm, &w->class_names, facts + fact_count);
    }
    records[count++] =
        (Record){key_of_routine(vm, routine), notes->hot_since, 0, first, fact_count - first};
  }
  return count;
}

void warm_up_close(Vm *vm) {
  WarmUp *w = optimizer_of(vm)->warm_up;
  if (w == NULL || !has_news(vm)) return;
  Record *records = malloc(vm->routine_space->end * sizeof *records);
  Fact *facts = malloc(RECORDS_MOST_BYTES);
  if (records != NULL && facts != NULL) {
    const uint32_t count = gather(vm, w, records, facts, RECORDS_MOST_BYTES / sizeof *facts);
    warm_up_file_add(&w->file, &(Records){records, facts, count, 0});
  }
  free(records);
  free(facts);
}
