// The life of baseline code: when it is made, how frames find their place in it, when it goes.
#include "vm/cogit/baseline/baseline.h"

#include <stdlib.h>

#include "platform/clock.h"
#include "vm/cogit/baseline/translator.h"
#include "vm/cogit/eviction.h"
#include "vm/cogit/perf_map.h"
#include "vm/cogit/stubs/stubs.h"
#include "vm/runtime/scheduling/events.h"

typedef struct BaselineCode {
  BaselineHeader header;
  uint32_t point_count;
  uint32_t last_found;  // The point at which a frame was last found waiting.
  CodePoint points[];   // By offset.
} BaselineCode;

static void prepare(Vm *vm, Routine *routine) {
  cogit_use_unoptimized_body(vm->cogit, routine);
  routine->entry = stubs_entry_for(vm->cogit, routine);
  perf_map_name_routine(vm->cogit, routine);
  if (vm->options.disassemble != NULL && cogit_is_listed(vm->cogit, routine)) routine->budget = 0;
}

static void release(Vm *vm, Routine *routine) {
  if (routine->baseline == NULL) return;
  cogit_announce_freeing(vm);
  code_zone_free(vm->cogit->zone, routine->baseline->header.code);
  free(routine->baseline);
  routine->baseline = NULL;
  routine->budget = vm->thresholds.baseline;
  vm->statistics.machine_code_routines--;
  if (routine->tier != TIER_OPTIMIZING) cogit_use_unoptimized_body(vm->cogit, routine);
}

static uint32_t search_points(const BaselineCode *baseline, uint32_t offset) {
  const CodePoint *point = baseline->points;
  for (uint32_t count = baseline->point_count; count > 1;) {
    const uint32_t half = count / 2;
    if (point[half - 1].offset < offset) point += half;
    count -= half;
  }
  // A loop entry may share its address with the return from the call before it.
  while (point->offset < offset || point->is_loop_entry) point++;
  return (uint32_t)(point - baseline->points);
}

static Position position(const Frame *frame) {
  BaselineCode *baseline = frame->routine->baseline;
  const uint32_t offset = (uint32_t)((const uint8_t *)frame->resume - baseline->header.code);
  const CodePoint *point = &baseline->points[baseline->last_found];
  if (point->offset != offset || point->is_loop_entry)
    point = &baseline->points[baseline->last_found = search_points(baseline, offset)];
  return (Position){frame->routine->instructions + point->instruction, point->awaits_value};
}

static const void *loop_entry(Routine *routine, const Instruction *header) {
  BaselineCode *baseline = routine->baseline;
  baseline->header.is_used = true;
  for (uint32_t i = 0; i < baseline->point_count; i++) {
    const CodePoint *point = &baseline->points[i];
    if (point->is_loop_entry && routine->instructions + point->instruction == header) {
      return baseline->header.code + point->offset;
    }
  }
  return NULL;
}

// The search starts at the point last found, since a frame often goes on where it was flushed.
static const void *return_entry(Routine *routine, const Instruction *next) {
  BaselineCode *baseline = routine->baseline;
  const uint32_t instruction = (uint32_t)(next - routine->instructions);
  for (uint32_t left = baseline->point_count, i = baseline->last_found; left > 0; left--) {
    const CodePoint *point = &baseline->points[i];
    if (point->instruction == instruction && point->awaits_value) {
      baseline->header.is_used = true;
      baseline->last_found = i;
      return baseline->header.code + point->offset;
    }
    if (++i == baseline->point_count) i = 0;
  }
  return NULL;
}

static int compare_points(const void *left, const void *right) {
  return (int)((const CodePoint *)left)->offset - (int)((const CodePoint *)right)->offset;
}

static BaselineCode *assemble(Translator *translator) {
  translate_routine(translator);
  BaselineCode *baseline =
      malloc(sizeof(BaselineCode) + translator->point_count * sizeof(CodePoint));
  if (baseline == NULL) return NULL;
  baseline->header.code =
      cogit_finish(translator->vm->cogit, translator->lir, translator->routine, TIER_BASELINE,
                   (char *)translator->routine + CODE_OWNER_BASELINE);
  if (baseline->header.code == NULL) {
    free(baseline);
    return NULL;
  }
  for (uint32_t i = 0; i < translator->point_count; i++) {
    translator->points[i].offset = lir_label_offset(translator->lir, translator->points[i].offset);
  }
  baseline->header.is_used = true;
  baseline->last_found = 0;
  baseline->point_count = translator->point_count;
  memcpy(baseline->points, translator->points, translator->point_count * sizeof(CodePoint));
  qsort(baseline->points, baseline->point_count, sizeof(CodePoint), compare_points);
  return baseline;
}

static BaselineCode *translate_and_install(Vm *vm, Routine *routine) {
  const size_t count = routine->instruction_count + 1;
  Translator translator = {
      .vm = vm,
      .lir = cogit_begin(vm->cogit, vm->cogit->lir, routine),
      .stubs = &vm->cogit->stubs,
      .routine = routine,
      .gathers_feedback = vm->optimizer != NULL,
      .labels = malloc(count * sizeof(LirLabel)),
      .points = malloc(count * MAX_POINTS_PER_INSTRUCTION * sizeof(CodePoint))};
  BaselineCode *baseline =
      translator.labels != NULL && translator.points != NULL ? assemble(&translator) : NULL;
  free(translator.labels);
  free(translator.points);
  return baseline;
}

// Larger ones are straight-line set-up code, and would take long to compile.
enum { MAX_INSTRUCTIONS = 20000 };

static void compile_one(Vm *vm, Routine *routine) {
  routine->awaits_baseline = false;
  if (eviction_refuses(vm->cogit, routine, TIER_BASELINE)) return;
  routine->budget = INT32_MAX;
  if (!routine_can_be_compiled(routine) || routine->instruction_count > MAX_INSTRUCTIONS ||
      routine->kind == ROUTINE_DISCARDED) {
    return;
  }
  BaselineCode *baseline = translate_and_install(vm, routine);
  if (baseline == NULL && vm->cogit->zone_is_full) routine->budget = vm->thresholds.baseline;
  if (baseline == NULL) return;
  routine->baseline = baseline;
  routine->budget = routine->is_known_hot ? 0 : vm->thresholds.optimizer;
  routine->budget_time = (uint32_t)vm->statistics.routines_decoded;
  routine->is_known_hot = false;
  if (routine->tier == TIER_INTERPRETER) cogit_use_unoptimized_body(vm->cogit, routine);
  vm->statistics.baseline_compilations++;
  vm->statistics.machine_code_routines++;
}

static void compile_batch(Vm *vm) {
  Cogit *cogit = vm->cogit;
  const int64_t start = platform_high_resolution_nanoseconds();
  const Activity before = vm_set_activity(vm, ACTIVITY_COMPILING);
  const bool was_poll_due = events_begin_compiling(vm);
  code_zone_begin_batch(cogit->zone);
  for (uint32_t i = 0; i < cogit->batch_count; i++) {
    Routine *routine = vm->routines[cogit->batch[i]];
    if (routine != NULL && routine->awaits_baseline) compile_one(vm, routine);
  }
  cogit->batch_count = 0;
  code_zone_end_batch(cogit->zone);
  events_end_compiling(vm, was_poll_due);
  vm_set_activity(vm, before);
  vm->statistics.baseline_nanoseconds += (uint64_t)(platform_high_resolution_nanoseconds() - start);
}

// Changing the protection of its pages costs more than translating a routine. So one that is nearly
// hot joins a batch, which is compiled when it is full or one of its routines can wait no longer.
static void compile(Vm *vm, Routine *routine) {
  Cogit *cogit = vm->cogit;
  // Optimised code should come before baseline code could pay, but only the latter enters a loop.
  if (routine->is_known_hot && !routine->has_loops) {
    routine->is_known_hot = false;
    vm->optimizer->known_hot(vm, routine);
    routine->budget = vm->thresholds.baseline;
    return;
  }
  const bool can_wait = !routine->awaits_baseline && !routine->is_known_hot &&
                        vm->thresholds.batch != 0 && vm->options.disassemble == NULL;
  if (!routine->awaits_baseline) cogit->batch[cogit->batch_count++] = routine->table_index;
  routine->awaits_baseline = true;
  routine->budget = vm->thresholds.batch;
  if (!can_wait || cogit->batch_count == BASELINE_BATCH_SIZE) compile_batch(vm);
}

Oop baseline_hot_entry(Vm *vm) {
  vm->optimizer->hot_entry(vm, vm->frame->routine);
  return vm_nil(vm);
}

Oop baseline_hot_loop(Vm *vm, Instruction *header) {
  const void *code = vm->optimizer->hot_loop(vm, vm->frame, header);
  if (code != NULL) vm->frame->resume = code;
  return vm_nil(vm);
}

BaselineInterface baseline_interface(const Cogit *cogit) {
  return (BaselineInterface){.enter = cogit->enter,
                             .prepare = prepare,
                             .compile = compile,
                             .loop_entry = loop_entry,
                             .return_entry = return_entry,
                             .position = position,
                             .release = release};
}
