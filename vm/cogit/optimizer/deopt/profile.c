#include "vm/cogit/optimizer/deopt/profile.h"

#include <stdlib.h>

#include "vm/cogit/objects/objects.h"
#include "vm/runtime/sends/routine_space.h"

enum {
  // Inlining a send saves some nanoseconds, and a node takes about a hundred times that to compile.
  CALLS_PER_NODE = 100,
  FIRST_INTERVAL = 256,
  LONGEST_INTERVAL = 8192,
  LEAST_PATIENCE = 64,
  MAX_REOPTIMIZATIONS = 6,
  // A send with less than this fraction of the samples is not judged on so few.
  SLIGHT_SEND = 64,
  // A receiver with less than this fraction of a send's is not chosen.
  SLIGHT_RECEIVER = 10,
  // Evaluating a block so often from elsewhere pays for compiling the routine that makes it.
  OUTSIDE_CALLS = 50000,
  STRESS_INTERVAL = 8,
  STRESS_PATIENCE = 12,
};

static const float general_share = 0.01F;

// The index of the first profile whose key is not less.
static uint32_t place_of(const OptimizerNotes *notes, uint64_t key) {
  uint32_t low = 0;
  for (uint32_t high = notes->profile_count; low < high;) {
    const uint32_t middle = (low + high) / 2;
    if (notes->profiles[middle].key < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static SendProfile *find(const OptimizerNotes *notes, uint64_t key) {
  const uint32_t place = place_of(notes, key);
  return place < notes->profile_count && notes->profiles[place].key == key ? &notes->profiles[place]
                                                                           : NULL;
}

static SendProfile *find_or_add(OptimizerNotes *notes, uint64_t key) {
  SendProfile *profile = find(notes, key);
  if (profile != NULL) return profile;
  const uint32_t place = place_of(notes, key);
  profile = realloc(notes->profiles, (notes->profile_count + 1) * sizeof(SendProfile));
  if (profile == NULL) return NULL;
  notes->profiles = profile;
  profile += place;
  memmove(profile + 1, profile, (notes->profile_count++ - place) * sizeof(SendProfile));
  *profile = (SendProfile){.key = key};
  return profile;
}

Routine *profile_block(const Vm *vm, Receiver receiver) {
  Routine *routine = receiver.is_block ? vm->routines[receiver.index] : NULL;
  return routine != NULL && routine->is_block && routine->start_pc == 0 &&
                 routine->kind != ROUTINE_DISCARDED &&
                 FULL_CLOSURE_FIRST_COPIED + routine->copied_count < HEADER_SLOT_COUNT_OVERFLOW
             ? routine
             : NULL;
}

bool profile_allows_reoptimization(const OptimizerNotes *notes) {
  return notes->reoptimizations < MAX_REOPTIMIZATIONS;
}

void profile_note_refusal(OptimizerNotes *notes) {
  if (notes->reoptimizations == 0) return;
  notes->profile_count = 0;
  notes->reoptimizations = MAX_REOPTIMIZATIONS;
}

// ---- Judging

static bool are_same(Receiver a, Receiver b) {
  return a.index == b.index && a.is_block == b.is_block;
}

static bool is_common(const SendProfile *profile, const Tally *tally) {
  return tally->count * SLIGHT_RECEIVER > profile->other_samples;
}

// How many of its samples another compilation would serve better.
static uint32_t gain_of(const SendProfile *profile) {
  uint32_t common = 0;
  for (uint32_t i = 0; i < PROFILE_TALLIES; i++)
    common += is_common(profile, &profile->tallies[i]) ? profile->tallies[i].count : 0;
  const bool has_room = profile->choice_count < PROFILE_CHOICES;
  return profile->known_target_samples +
         (has_room && 2 * common > profile->other_samples ? common : 0);
}

static int by_falling_count(const void *first, const void *second) {
  const uint32_t a = ((const Tally *)first)->count;
  const uint32_t b = ((const Tally *)second)->count;
  return (a < b) - (a > b);
}

static int by_falling_share(const void *first, const void *second) {
  const float a = ((const Choice *)first)->share;
  const float b = ((const Choice *)second)->share;
  return (a < b) - (a > b);
}

// Earlier choices no longer come past the probe, so they are taken to have half of the sends.
static void choose(SendProfile *profile) {
  profile->is_hot = true;
  if (gain_of(profile) == profile->known_target_samples) return;
  const float sampled = profile->choice_count == 0 ? 1 - general_share : (1 - general_share) / 2;
  for (uint32_t i = 0; i < profile->choice_count; i++) profile->choices[i].share /= 2;
  qsort(profile->tallies, PROFILE_TALLIES, sizeof(Tally), by_falling_count);
  for (uint32_t i = 0; i < PROFILE_TALLIES && is_common(profile, &profile->tallies[i]); i++) {
    const Tally *tally = &profile->tallies[i];
    uint32_t place = 0;
    while (place < profile->choice_count &&
           !are_same(profile->choices[place].receiver, tally->receiver))
      place++;
    if (place == PROFILE_CHOICES) continue;
    if (place == profile->choice_count)
      profile->choices[profile->choice_count++] = (Choice){tally->receiver, 0};
    profile->choices[place].share += sampled * (float)tally->count / (float)profile->other_samples;
  }
  qsort(profile->choices, profile->choice_count, sizeof(Choice), by_falling_share);
}

static bool is_judged(const Code *code, const SendProfile *profile) {
  return (profile->known_target_samples + profile->other_samples) * SLIGHT_SEND > code->patience;
}

static void judge(Vm *vm, Code *code) {
  OptimizerNotes *notes = code->header.routine->optimizer;
  uint32_t gain = 0;
  for (uint32_t i = 0; i < notes->profile_count; i++)
    gain += is_judged(code, &notes->profiles[i]) ? gain_of(&notes->profiles[i]) : 0;
  const bool is_worth_it = 3 * gain >= code->patience && profile_allows_reoptimization(notes);
  for (uint32_t i = 0; i < notes->profile_count; i++) {
    SendProfile *profile = &notes->profiles[i];
    if (is_worth_it && is_judged(code, profile) && gain_of(profile) != 0) choose(profile);
    profile->known_target_samples = profile->other_samples = 0;
    memset(profile->tallies, 0, sizeof profile->tallies);
  }
  code->samples = 0;
  if (!is_worth_it) {
    if (code->sample_interval < LONGEST_INTERVAL) code->sample_interval *= 2;
    return;
  }
  notes->reoptimizations++;
  optimizer_of(vm)->statistics.reoptimizations++;
  for (Code *each = notes->codes; each != NULL; each = each->next_of_routine)
    each->is_outdated = true;
  optimizer_of(vm)->wants_replacement(vm, code);
}

// ---- Sampling

// Misra and Gries's summary: what has more than a seventh of the samples is sure to stay.
static void tally(SendProfile *profile, Receiver receiver) {
  profile->other_samples++;
  Tally *unused = NULL;
  for (Tally *each = profile->tallies; each < profile->tallies + PROFILE_TALLIES; each++) {
    if (each->count == 0) {
      unused = each;
    } else if (are_same(each->receiver, receiver)) {
      each->count++;
      return;
    }
  }
  if (unused != NULL) *unused = (Tally){receiver, 1};
  for (uint32_t i = 0; unused == NULL && i < PROFILE_TALLIES; i++) profile->tallies[i].count--;
}

// The routine of the compiled code in that slot, if it has one already. A block's last literal is
// the code around it.
static Routine *routine_in_slot(const Vm *vm, Oop object, size_t index) {
  const bool has_slot = index > 0 && index < object_slot_count(object);
  const Oop code = has_slot ? object_slot_followed(object, index) : vm_nil(vm);
  return oop_is_compiled_code(code) ? routine_space_find(vm, code) : NULL;
}

// The routine that makes a closure can inline it wherever it goes, but may itself be called seldom.
static void credit_home(Vm *vm, Routine *block, uint32_t calls) {
  OptimizerNotes *notes = notes_of(block);
  if (notes == NULL || notes->outside_calls >= OUTSIDE_CALLS) return;
  notes->outside_calls += calls;
  Routine *home = notes->outside_calls >= OUTSIDE_CALLS && oop_is_compiled_code(block->method)
                      ? routine_in_slot(vm, block->method, method_literal_count(block->method))
                      : NULL;
  if (home == NULL || home->tier == TIER_OPTIMIZING) return;
  home->is_known_hot = true;
  home->budget = 0;
}

static void restart_countdown(Vm *vm, Code *code, uint32_t probe) {
  // A fixed period could keep step with a loop over unlike objects.
  code->countdowns[probe] = (int32_t)(code->sample_interval / 2 +
                                      optimizer_random(optimizer_of(vm), code->sample_interval));
}

static void take_sample(Vm *vm, const Frame *frame, Oop receiver, uint64_t probe) {
  Code *code = code_of_frame(frame);
  restart_countdown(vm, code, (uint32_t)probe);
  const ProbeSite *site = &code->probes[probe];
  SendProfile *profile = code->is_retired || code->is_outdated
                             ? NULL
                             : find_or_add(code->header.routine->optimizer, site->key);
  if (profile == NULL) return;
  receiver = object_follow(receiver);
  if (site->kind == PROBE_HEAT) {
    profile->known_target_samples++;
  } else if (site->kind == PROBE_CLASSES) {
    tally(profile, (Receiver){oop_class_index(receiver), false});
  } else {
    Routine *block = oop_has_pointers(receiver)
                         ? routine_in_slot(vm, receiver, FULL_CLOSURE_COMPILED_BLOCK)
                         : NULL;
    if (block == NULL || !block->is_block || block->start_pc != 0) return;
    tally(profile, (Receiver){block->table_index, true});
    credit_home(vm, block, code->sample_interval);
  }
  if (++code->samples >= code->patience) judge(vm, code);
}

void profile_start(Vm *vm, Code *code, uint32_t nodes) {
  const bool is_stressed = (vm->options.stress & STRESS_OPTIMIZE) != 0;
  const uint32_t patience = nodes * CALLS_PER_NODE / FIRST_INTERVAL;
  code->sample_interval = is_stressed ? STRESS_INTERVAL : FIRST_INTERVAL;
  code->patience = (is_stressed                 ? STRESS_PATIENCE
                    : patience > LEAST_PATIENCE ? patience
                                                : LEAST_PATIENCE)
                   << code->header.routine->optimizer->reoptimizations;
  for (uint32_t i = 0; i < code->probe_count; i++) restart_countdown(vm, code, i);
}

const uint8_t *profile_make_stub(Vm *vm) {
  Lir *lir = code_zone_new_lir(vm->cogit->zone);
  if (lir == NULL) return NULL;
  lir_save_volatile(lir, LIR_SAVE_ALL);
  lir_move(lir, LIR_C_ARGUMENT(0), lir_reg(REG_VM));
  lir_move(lir, LIR_C_ARGUMENT(1), lir_reg(REG_FRAME));
  lir_load_pair(lir, LIR_C_ARGUMENT(2), LIR_C_ARGUMENT(3), STUB_WORD(0));
  emit_call_slow_path(lir, lir_pointer(take_sample));
  lir_restore_volatile(lir, LIR_SAVE_ALL, LIR_NO_REG);
  lir_return(lir);
  const uint8_t *stub = code_zone_install(vm->cogit->zone, lir, NULL);
  lir_destroy(lir);
  return stub;
}
