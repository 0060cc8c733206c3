#include "vm/cogit/optimizer/warm_up/warm_up.h"

#include <stdlib.h>

#include "vm/cogit/optimizer/deopt/code.h"
#include "vm/cogit/optimizer/warm_up/file.h"
#include "vm/runtime/sends/routine_space.h"

enum {
  HEAD_START = 16,  // A routine is due when the run is within this fraction of its time.
  TIME_STEP = 32,   // Due times are multiples of this, so the waiting are seldom searched.
  // The file is written if this fraction of the hot routines, and this many, are news to it. Two
  // runs of one program differ by chance, which is not worth a write to one that is brief.
  NEWS_FRACTION = 16,
  BRIEF_NEWS_FRACTION = 4,
  LEAST_NEWS = 4,
  // Facts only add up, until every send would seem to have every class. So a record that has grown
  // this often is ignored, and the next run to use its routine starts it afresh.
  MOST_GROWTHS = 4,
  MOST_EXPECTED = 2000,
  TELLING_COUNT = 100,  // Of sends at one site.
};

typedef struct WarmUp {
  WarmUpFile file;
  Records records;
  void *bytes;
  bool was_read;
  ClassNames class_names;
  WordVector waiting;  // Each is a due time above the index of a routine, which may have died.
  uint32_t next_due;
  uint16_t command;
  uint16_t recalled_command;  // That one, or if the file does not know it, any.
  WordVector expected;        // Each is a hot_since above the index of a record; sorted.
  uint32_t expected_taken;
} WarmUp;

void warm_up_open(Vm *vm, bool shares_core) {
  WarmUp *w = calloc(1, sizeof *w);
  if (w == NULL || !warm_up_file_locate(&w->file, vm->options.warm_up_path)) {
    free(w);
    return;
  }
  w->was_read = !w->file.is_default && warm_up_file_check(&w->file);
  w->next_due = UINT32_MAX;
  w->command = name_of_command(&vm->options);
  if (shares_core && w->file.is_default) w->recalled_command = w->command;
  optimizer_of(vm)->warm_up = w;
}

// ---- Recalling

static const Record *record_of(Vm *vm, const WarmUp *w, const Routine *routine) {
  return records_find(&w->records, key_of_routine(vm, routine), w->recalled_command);
}

static bool is_recalled_from(const WarmUp *w, const Record *record) {
  return w->recalled_command == ANY_COMMAND || record->command == w->recalled_command;
}

static bool is_usable(const Record *record) {
  return record != NULL && record->growths < MOST_GROWTHS;
}

static uint32_t due_time(const Record *record) {
  return !is_usable(record) || record->hot_since == 0
             ? UINT32_MAX
             : (record->hot_since - record->hot_since / HEAD_START) / TIME_STEP * TIME_STEP;
}

static void wait_until(WarmUp *w, const Routine *routine, uint32_t due) {
  if (due == UINT32_MAX) return;
  word_vector_push(&w->waiting, (uint64_t)due << 32 | routine->table_index);
  if (due < w->next_due) w->next_due = due;
}

// False if memory is short.
static bool recall(Vm *vm, Routine *routine, const Record *record) {
  OptimizerNotes *notes = notes_of(routine);
  if (notes == NULL || notes->hot_since != 0) return notes != NULL;
  notes->hot_since = record->hot_since;
  notes->record = record;
  notes->was_sought = notes->is_recalled = notes->is_hot_by_hearsay = true;
  optimizer_of(vm)->statistics.recalled_routines++;
  return true;
}

static void recall_if_due(Vm *vm, WarmUp *w, Routine *routine) {
  if (routine == NULL || (routine->optimizer != NULL && routine->optimizer->hot_since != 0)) return;
  const Record *record = record_of(vm, w, routine);
  if (due_time(record) > notes_time(vm)) {
    wait_until(w, routine, due_time(record));
    return;
  }
  if (!recall(vm, routine, record)) return;
  routine->is_known_hot = true;
  routine->budget = 0;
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
    const Record *record = &w->records.items[i];
    if (is_recalled_from(w, record) && due_time(record) < due) due = due_time(record);
  }
  if (due <= notes_time(vm)) {
    recall_if_due(vm, w, new_routine);
  } else {
    wait_until(w, new_routine, due);
  }
  if (w->next_due <= notes_time(vm)) wake_the_due(vm, w);
}

void warm_up_read(Vm *vm) {
  WarmUp *w = optimizer_of(vm)->warm_up;
  if (w == NULL || w->was_read) return;
  w->was_read = true;
  w->bytes = warm_up_file_read(&w->file, &w->records);
  if (records_have_command(&w->records, w->command)) w->recalled_command = w->command;
  for (uint32_t i = 1; i < vm->routine_space->end; i++) {
    Routine *routine = vm->routines[i];
    if (routine != NULL && routine->kind != ROUTINE_DISCARDED) warm_up_meet(vm, routine);
  }
}

static int by_rising_value(const void *first, const void *second) {
  const uint64_t a = *(const uint64_t *)first;
  const uint64_t b = *(const uint64_t *)second;
  return (a > b) - (a < b);
}

// A file that was named is meant for this program, perhaps with other arguments.
static bool is_expected(const WarmUp *w, const Record *record) {
  return w->recalled_command != ANY_COMMAND
             ? record->command == w->command
             : !w->file.is_default && record->generation == w->records.generation;
}

static void list_expected(WarmUp *w) {
  for (uint32_t i = 0; i < w->records.count; i++) {
    const Record *record = &w->records.items[i];
    if (due_time(record) != UINT32_MAX && is_expected(w, record))
      word_vector_push(&w->expected, (uint64_t)record->hot_since << 32 | i);
  }
}

bool warm_up_take_expected(Vm *vm, Routine **routine) {
  WarmUp *w = optimizer_of(vm)->warm_up;
  *routine = NULL;
  if (w == NULL) return false;
  if (w->expected_taken == 0) {
    list_expected(w);
    if (w->expected.count != 0)
      qsort(w->expected.words, w->expected.count, sizeof(uint64_t), by_rising_value);
  }
  if (w->expected_taken == w->expected.count || w->expected_taken == MOST_EXPECTED) {
    word_vector_free(&w->expected);
    return false;
  }
  const Record *record = &w->records.items[(uint32_t)w->expected.words[w->expected_taken++]];
  Routine *found = routine_of_record(&w->class_names, vm, record);
  if (found != NULL && recall(vm, found, record)) *routine = found;
  return true;
}

Recollection warm_up_recall(Vm *vm, const Routine *routine) {
  const WarmUp *w = optimizer_of(vm)->warm_up;
  OptimizerNotes *notes = routine->optimizer;
  if (notes->is_recalled && !notes->was_sought) notes->record = record_of(vm, w, routine);
  notes->was_sought = notes->is_recalled;
  const Record *record = notes->record;
  if (!is_usable(record)) return (Recollection){0};
  const Fact *first = w->records.facts + record->first_fact;
  return (Recollection){first, first + record->fact_count, record->command != w->command};
}

Observation warm_up_observe(Vm *vm, const Routine *routine, uint32_t instruction,
                            Recollection *recollection) {
  Observation observation = observation_of(vm, &routine->instructions[instruction]);
  // Another program's receivers would only get in the way of those that this one has shown.
  if (recollection->is_foreign && observation.classes[0].count >= TELLING_COUNT) return observation;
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

// A routine may have become hot before the file was read.
static bool is_news(Vm *vm, const WarmUp *w, const Routine *routine, bool is_long) {
  const Record *record = record_of(vm, w, routine);
  const OptimizerNotes *notes = routine->optimizer;
  return due_time(record) == UINT32_MAX ||
         (notes->is_hot_by_hearsay && notes->failure_count != 0) ||
         (is_long && record->command != w->command);
}

static bool has_news(Vm *vm, const WarmUp *w, bool is_long) {
  uint32_t hot = 0;
  uint32_t news = 0;
  for (uint32_t i = 1; i < vm->routine_space->end; i++) {
    const OptimizerNotes *notes = notes_to_keep(vm->routines[i]);
    if (notes == NULL || notes->hot_since == 0) continue;
    hot++;
    news += is_news(vm, w, vm->routines[i], is_long);
  }
  return news >= LEAST_NEWS && news >= hot / (is_long ? NEWS_FRACTION : BRIEF_NEWS_FRACTION);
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
    Record *record = &records[count++];
    *record = (Record){.key = key_of_routine(vm, routine),
                       .hot_since = notes->hot_since,
                       .first_fact = first,
                       .fact_count = fact_count - first,
                       .method = method_name_of(&w->class_names, vm, routine),
                       .command = w->command};
    const Record *old =
        notes->is_recalled ? records_find(&w->records, record->key, w->command) : NULL;
    if (is_usable(old)) record->growths = old->growths + (record->fact_count > old->fact_count);
  }
  return count;
}

void warm_up_close(Vm *vm, bool is_long) {
  WarmUp *w = optimizer_of(vm)->warm_up;
  if (w == NULL || !w->was_read || !has_news(vm, w, is_long)) return;
  Record *records = malloc(vm->routine_space->end * sizeof *records);
  Fact *facts = malloc(RECORDS_MOST_BYTES);
  if (records != NULL && facts != NULL) {
    const uint32_t count = gather(vm, w, records, facts, RECORDS_MOST_BYTES / sizeof *facts);
    warm_up_file_add(&w->file, &(Records){records, facts, count, 0});
  }
  free(records);
  free(facts);
}
