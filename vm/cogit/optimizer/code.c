// The life of optimised code: what it assumes, and dropping it when that no longer holds.
#include "vm/cogit/optimizer/code.h"

#include <stdlib.h>

#include "vm/runtime/sends/lookup.h"

Routine *dependency_look_up(Vm *vm, const LookupDependency *dependency, Oop selector) {
  const SendSite site = {.selector = selector,
                         .argument_count = (uint8_t)dependency->argument_count};
  return lookup_for_site(vm, &site, dependency->start_class_index,
                         dependency->receiver_class_index);
}

// A binding that has been assigned to while code relied on it is not relied on again.
bool binding_is_variable(const Vm *vm, Oop binding) {
  const uint32_t bit = object_hash(binding) % VARIABLE_BINDING_BITS;
  return object_hash(binding) != 0 &&
         (optimizer_of(vm)->variable_bindings[bit / 64] >> (bit % 64) & 1) != 0;
}

static void note_variable_binding(Vm *vm, Oop binding) {
  const uint32_t bit = heap_identity_hash(&vm->heap, binding) % VARIABLE_BINDING_BITS;
  optimizer_of(vm)->variable_bindings[bit / 64] |= UINT64_C(1) << (bit % 64);
}

static bool is_movable(const Vm *vm, Oop object) {
  return oop_is_pointer(object) && object != vm->heap.nil_object &&
         object != vm->heap.false_object && object != vm->heap.true_object;
}

static void watch_assumptions(Vm *vm, Code *code) {
  Optimizer *optimizer = optimizer_of(vm);
  for (uint32_t i = 0; i < code->pool_count; i++) {
    if (is_movable(vm, code->pool[i])) object_set_flag(code->pool[i], HEADER_KNOWN_TO_CODE);
  }
  for (uint32_t i = 0; i < code->watched_slot_count; i++)
    object_set_flag(code->pool[code->watched_slots[i].object], HEADER_WATCHED);
  for (uint32_t i = 0; i < code->routine_count; i++) {
    code->routine_filter |= code_routine_bit(code->routines[i]);
    code->header.markers |= marker_bit(code->routines[i]->primitive);
  }
  code->has_young_objects = optimizer->has_young_objects = true;
  code->next = optimizer->codes;
  optimizer->codes = code;
}

void code_register(Vm *vm, Code *code) {
  Routine *routine = code->header.routine;
  watch_assumptions(vm, code);
  code->next_of_routine = routine->optimizer->codes;
  routine->optimizer->codes = code;
  if (code->loop_entry == NULL) routine_set_body_entry(routine, code->start, TIER_OPTIMIZING);
}

void code_register_draft(Vm *vm, Code *draft) {
  watch_assumptions(vm, draft);
  optimizer_of(vm)->draft = draft;
}

// No code is made while there is a draft, so that is the latest.
Code *code_withdraw_draft(Vm *vm) {
  Optimizer *optimizer = optimizer_of(vm);
  Code *draft = optimizer->draft;
  optimizer->codes = draft->next;
  optimizer->draft = NULL;
  return draft;
}

void code_free(Vm *vm, Code *code) {
  Optimizer *optimizer = optimizer_of(vm);
  if (code == optimizer->draft) {
    optimizer->draft = NULL;
    arena_reset(&optimizer->arena);
    free(code);
    return;
  }
  CodeZone *zone = vm->cogit->zone;
  // perf knows one name for an address, so while there is room none is used twice.
  const bool is_named = vm->cogit->perf_map != NULL &&
                        vm->statistics.machine_code_bytes < vm->statistics.code_zone_bytes / 2;
  if (code->start != NULL && !is_named) code_zone_free(zone, code->start);
  if (code->pool != NULL) code_zone_free_data(zone, code->pool);
  free(code->tables);
  code_zone_free_data(zone, code);
}

// ---- Dropping code

static bool is_doomed(const OptimizedHeader *header, void *argument) {
  (void)argument;
  return ((const Code *)header)->is_doomed;
}

// `cause` is NULL in a collection.
void code_retire(Vm *vm, Code *code, const char *cause) {
  if (code->is_retired) return;
  code->is_retired = true;
  Routine *routine = code->header.routine;
  OptimizerNotes *notes = routine->optimizer;
  const bool is_draft = code == optimizer_of(vm)->draft;
  if (!is_draft) {
    Code **link = &notes->codes;
    while (*link != code) link = &(*link)->next_of_routine;
    *link = code->next_of_routine;
  }
  if (routine->body_entry == code->start) cogit_use_unoptimized_body(vm->cogit, routine);
  if (cause != NULL) {
    notes->invalidations += notes->invalidations < UINT8_MAX;
    optimizer_of(vm)->statistics.invalidations++;
  }
  notes_renew_budget(vm, routine);
  if (cause != NULL && (vm->options.trace & (TRACE_OPTIMIZER | TRACE_DEOPTIMIZATION)) != 0) {
    char name[160];
    routine_print_name(vm, routine, name, sizeof name);
    fprintf(stderr, "dropped the %s of %s: %s\n", is_draft ? "draft" : "code", name, cause);
  }
}

// `cause` is NULL in a collection, when no frame runs doomed code and none may be rebuilt.
static void drop_doomed(Vm *vm, const char *cause) {
  Optimizer *optimizer = optimizer_of(vm);
  if (cause != NULL) {
    for (Code *code = optimizer->codes; code != NULL; code = code->next)
      code->is_doomed = code->is_doomed || code->is_retired;
    frames_deoptimize_matching(vm, is_doomed, NULL);
  }
  for (Code **link = &optimizer->codes; *link != NULL;) {
    Code *code = *link;
    if (code->is_doomed) {
      *link = code->next;
      code_retire(vm, code, cause);
      code_free(vm, code);
    } else {
      link = &code->next;
    }
  }
}

void code_invalidate(Vm *vm, Code *code, const char *cause) {
  code->is_doomed = true;
  drop_doomed(vm, cause);
}

void code_lookups_changed(Vm *vm, Oop selector) {
  bool any = false;
  for (Code *code = optimizer_of(vm)->codes; code != NULL; code = code->next) {
    for (uint32_t i = 0; i < code->lookup_count && !code->is_doomed; i++) {
      const LookupDependency *lookup = &code->lookups[i];
      const Oop own = code->pool[lookup->selector];
      if ((selector == 0 || own == selector) &&
          dependency_look_up(vm, lookup, own) != lookup->target)
        code->is_doomed = any = true;
    }
  }
  if (any) drop_doomed(vm, "a method changed");
}

bool code_object_written(Vm *vm, Oop object, int64_t index) {
  if (!object_has_flag(object, HEADER_KNOWN_TO_CODE)) return false;
  bool any = false;
  bool is_still_watched = false;
  for (Code *code = optimizer_of(vm)->codes; code != NULL; code = code->next) {
    for (uint32_t i = 0; i < code->watched_slot_count; i++) {
      const SlotDependency *slot = &code->watched_slots[i];
      if (code->pool[slot->object] != object) continue;
      if (index < 0 || index == slot->index) {
        code->is_doomed = any = true;
      } else {
        is_still_watched = true;
      }
    }
  }
  if (any) {
    if (!oop_has_class_shape(object)) note_variable_binding(vm, object);
    drop_doomed(vm, "a global or a class changed");
  }
  return is_still_watched;
}

void code_object_replaced(Vm *vm, Oop object) {
  bool any = false;
  for (Code *code = optimizer_of(vm)->codes; code != NULL; code = code->next) {
    for (uint32_t i = 0; i < code->pool_count; i++) {
      if (code->pool[i] == object) code->is_doomed = any = true;
    }
  }
  if (any) drop_doomed(vm, "a constant changed its identity or class");
}

void code_release_routine(Vm *vm, Routine *routine) {
  const uint64_t bit = code_routine_bit(routine);
  bool any = false;
  for (Code *code = optimizer_of(vm)->codes; code != NULL; code = code->next) {
    for (uint32_t i = 0; (code->routine_filter & bit) != 0 && i < code->routine_count; i++) {
      if (code->routines[i] == routine) code->is_doomed = any = true;
    }
  }
  if (any) drop_doomed(vm, "a method was rewritten");
  notes_free(routine);
}

void code_release_all(Vm *vm) {
  for (Code *code = optimizer_of(vm)->codes; code != NULL; code = code->next)
    code->is_doomed = true;
  drop_doomed(vm, "all code was dropped");
}

// ---- Collections

void code_visit_all(Vm *vm, HeapVisitor *visitor) {
  Optimizer *optimizer = optimizer_of(vm);
  const bool is_scavenge = visitor->pass == HEAP_PASS_SCAVENGE;
  if (is_scavenge && !optimizer->has_young_objects) return;
  optimizer->has_young_objects = false;
  for (Code *code = optimizer->codes; code != NULL; code = code->next) {
    if (is_scavenge && !code->has_young_objects) continue;
    code->has_young_objects = false;
    for (uint32_t i = 0; i < code->pool_count; i++) {
      heap_visit(visitor, &code->pool[i]);
      if (heap_is_young(&vm->heap, code->pool[i]))
        code->has_young_objects = optimizer->has_young_objects = true;
    }
  }
}

void code_sweep(Vm *vm, HeapVisitor *visitor) {
  for (Code *code = optimizer_of(vm)->codes; code != NULL; code = code->next) {
    bool lives = true;
    for (uint32_t i = 0; lives && i < code->pool_count; i++)
      lives = heap_visit_weak(visitor, &code->pool[i]);
    for (uint32_t i = 0; lives && i < code->class_count; i++)
      lives = heap_class_index_is_live(&vm->heap, code->class_indices[i]);
    for (uint32_t i = 0; lives && i < code->routine_count; i++) {
      Oop method = code->routines[i]->method;
      lives = heap_visit_weak(visitor, &method);
    }
    code->is_doomed = !lives;
  }
  drop_doomed(vm, NULL);
}
