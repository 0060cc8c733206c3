// The life of optimised code: what it assumes, and dropping it when that no longer holds.
#include "vm/cogit/optimizer/deopt/code.h"

#include <stdlib.h>

#include "vm/cogit/eviction.h"
#include "vm/cogit/perf_map.h"
#include "vm/runtime/sends/lookup.h"

Routine *dependency_look_up(Vm *vm, const LookupDependency *dependency, Oop selector) {
  const SendSite site = {.selector = selector,
                         .argument_count = (uint8_t)dependency->argument_count};
  return lookup_for_site(vm, &site, dependency->class_index, dependency->class_index);
}

// A binding that has been assigned to while code relied on it is not relied on again.
bool binding_is_variable(const Vm *vm, Oop binding) {
  const uint32_t bit = object_hash(binding) % VARIABLE_BINDING_BITS;
  return object_hash(binding) != 0 &&
         (optimizer_of(vm)->variable_bindings[bit / 64] >> (bit % 64) & 1) != 0;
}

void binding_note_variable(Vm *vm, Oop binding) {
  if (oop_has_class_shape(binding)) return;
  const uint32_t bit = heap_identity_hash(&vm->heap, binding) % VARIABLE_BINDING_BITS;
  optimizer_of(vm)->variable_bindings[bit / 64] |= UINT64_C(1) << (bit % 64);
}

static bool is_movable(const Vm *vm, Oop object) {
  return oop_is_pointer(object) && object != vm->heap.nil_object &&
         object != vm->heap.false_object && object != vm->heap.true_object;
}

// ---- The index of code by what it depends on
//
// A constant's key is its address, and a routine's too. The selector and classes of each lookup are
// among the constants. A watched slot's key lies within its object's header.

enum { SLOT_KEYS = OBJECT_HEADER_BYTES - 1 };

static uint64_t slot_key(Oop object, uint64_t index) {
  return object + 1 + (index < SLOT_KEYS ? index : SLOT_KEYS - 1);
}

static uint32_t link_count(const Code *code) {
  return code->pool_count + code->watched_slot_count + code->routine_count;
}

static uint64_t key_of_link(const Code *code, uint32_t link) {
  if (link < code->pool_count) return code->pool[link];
  link -= code->pool_count;
  if (link >= code->watched_slot_count)
    return (uintptr_t)code->routines[link - code->watched_slot_count];
  return slot_key(code->pool[code->watched_slots[link].object], code->watched_slots[link].index);
}

static Dependent *dependents(const Vm *vm, uint64_t key) {
  return dependents_of(&optimizer_of(vm)->dependents, key);
}

static void set_young(Optimizer *optimizer, Code *code, bool is_young) {
  WordVector *young = &optimizer->young;
  if (is_young == (code->young_place != 0)) return;
  if (is_young) {
    word_vector_push(young, (uintptr_t)code);
    code->young_place = (uint32_t)young->count;
    return;
  }
  Code *last = (Code *)word_vector_pop(young);
  young->words[code->young_place - 1] = (uintptr_t)last;
  last->young_place = code->young_place;
  code->young_place = 0;
}

static bool has_young_constant(const Vm *vm, const Code *code) {
  for (uint32_t i = 0; i < code->pool_count; i++) {
    if (heap_is_young(&vm->heap, code->pool[i])) return true;
  }
  return false;
}

static void watch_assumptions(Vm *vm, Code *code) {
  Optimizer *optimizer = optimizer_of(vm);
  for (uint32_t i = 0; i < code->pool_count; i++) {
    if (is_movable(vm, code->pool[i])) object_set_flag(code->pool[i], HEADER_KNOWN_TO_CODE);
  }
  for (uint32_t i = 0; i < code->watched_slot_count; i++)
    object_set_flag(code->pool[code->watched_slots[i].object], HEADER_WATCHED);
  for (uint32_t i = 0; i < code->routine_count; i++)
    code->header.markers |= code->routines[i]->marker;
  code->links = malloc(link_count(code) * sizeof(Dependent));
  if (code->links == NULL) vm_fatal(vm, "out of memory for what code depends on");
  for (uint32_t i = 0; i < link_count(code); i++)
    dependents_add(vm, &optimizer->dependents, &code->links[i], key_of_link(code, i), code);
  set_young(optimizer, code, has_young_constant(vm, code));
  code->header.is_used = true;
  code->next = optimizer->codes;
  if (code->next != NULL) code->next->previous = code;
  optimizer->codes = code;
}

static void forget_assumptions(Optimizer *optimizer, Code *code) {
  for (uint32_t i = 0; i < link_count(code); i++)
    dependents_remove(&optimizer->dependents, &code->links[i]);
  free(code->links);
  set_young(optimizer, code, false);
  *(code->previous != NULL ? &code->previous->next : &optimizer->codes) = code->next;
  if (code->next != NULL) code->next->previous = code->previous;
}

void code_register(Vm *vm, Code *code) {
  Routine *routine = code->header.routine;
  watch_assumptions(vm, code);
  code->next_of_routine = routine->optimizer->codes;
  routine->optimizer->codes = code;
  if (code->loop_entry == NULL) routine_set_body_entry(routine, code->start, TIER_OPTIMIZING);
}

void code_free(Vm *vm, Code *code) {
  CodeZone *zone = vm->cogit->zone;
  const bool is_named = perf_map_keeps_addresses(vm->cogit);
  if (code->start != NULL) cogit_announce_freeing(vm);
  if (code->start != NULL && !is_named) code_zone_free(zone, code->start);
  code_zone_free_data(zone, code->countdowns);
  free(code->routines);
  free(code->scopes);
  code->stretch_count = 0;  // A sample that fell in it may not have been named yet.
  if (!is_named) code_zone_free_data(zone, code);
}

// ---- Dropping code

static bool is_doomed(const Frame *frame) { return code_of_frame(frame)->is_doomed; }

static void doom(Vm *vm, Code *code) {
  if (code->is_doomed) return;
  code->is_doomed = true;
  code->next_doomed = optimizer_of(vm)->doomed;
  optimizer_of(vm)->doomed = code;
}

static void trace_drop(Vm *vm, const Code *code, const char *cause) {
  if ((vm->options.trace & (TRACE_OPTIMIZER | TRACE_DEOPTIMIZATION)) == 0) return;
  char name[160];
  routine_print_name(vm, code->header.routine, name, sizeof name);
  fprintf(stderr, "dropped the code of %s: %s\n", name, cause);
}

void code_retire(Vm *vm, Code *code, const char *cause) {
  if (code->is_retired) return;
  code->is_retired = true;
  doom(vm, code);
  Routine *routine = code->header.routine;
  OptimizerNotes *notes = routine->optimizer;
  Code **link = &notes->codes;
  while (*link != code) link = &(*link)->next_of_routine;
  *link = code->next_of_routine;
  if (routine->body_entry == code->start) cogit_use_unoptimized_body(vm->cogit, routine);
  if (cause != NULL) {
    notes_record_invalidation(notes);
    optimizer_of(vm)->statistics.invalidations++;
    trace_drop(vm, code, cause);
  }
  notes_renew_budget(vm, routine);
}

static void drop_unused(Vm *vm, Code *code, const char *cause) {
  code->is_doomed = true;
  code_retire(vm, code, cause);
  forget_assumptions(optimizer_of(vm), code);
  code_free(vm, code);
}

static void drop_doomed(Vm *vm, const char *cause) {
  Optimizer *optimizer = optimizer_of(vm);
  frames_deoptimize_matching(vm, is_doomed);
  while (optimizer->doomed != NULL) {
    Code *code = optimizer->doomed;
    optimizer->doomed = code->next_doomed;
    drop_unused(vm, code, cause);
  }
}

// For when no frame may be rebuilt, and none runs the code that `keeps` refuses.
static void drop_unless(Vm *vm, bool (*keeps)(Vm *, Code *, void *), void *argument) {
  Optimizer *optimizer = optimizer_of(vm);
  optimizer->doomed = NULL;
  for (Code *code = optimizer->codes, *next; code != NULL; code = next) {
    next = code->next;
    if (!keeps(vm, code, argument)) {
      drop_unused(vm, code, NULL);
    } else if (code->is_doomed) {
      code->next_doomed = optimizer->doomed;
      optimizer->doomed = code;
    }
  }
}

void code_drop_retired(Vm *vm) {
  if (optimizer_of(vm)->doomed != NULL) drop_doomed(vm, NULL);
}

void code_invalidate(Vm *vm, Code *code, const char *cause) {
  doom(vm, code);
  drop_doomed(vm, cause);
}

static bool lookups_still_hold(Vm *vm, const Code *code, uint64_t subject) {
  for (uint32_t i = 0; i < code->lookup_count; i++) {
    const LookupDependency *lookup = &code->lookups[i];
    const Oop selector = code->pool[lookup->selector];
    if ((subject == selector || subject == (uintptr_t)lookup->target ||
         subject == heap_class_at(&vm->heap, lookup->class_index)) &&
        dependency_look_up(vm, lookup, selector) != lookup->target) {
      return false;
    }
  }
  return true;
}

// Retired code is doomed already, but may still be running: what breaks it must drop it now.
void code_lookups_changed(Vm *vm, const uint64_t *subjects, size_t count) {
  bool any = false;
  for (size_t i = 0; i < count; i++) {
    for (const Dependent *link = dependents(vm, subjects[i]); link != NULL; link = link->next) {
      if (lookups_still_hold(vm, link->owner, subjects[i])) continue;
      doom(vm, link->owner);
      any = true;
    }
  }
  if (any) drop_doomed(vm, "a method changed");
}

static bool watches(const Code *code, Oop object, int64_t index) {
  for (uint32_t i = 0; i < code->watched_slot_count; i++) {
    const SlotDependency *slot = &code->watched_slots[i];
    if (code->pool[slot->object] == object && (index < 0 || index == slot->index)) return true;
  }
  return false;
}

bool code_object_written(Vm *vm, Oop object, int64_t index) {
  if (!object_has_flag(object, HEADER_KNOWN_TO_CODE)) return false;
  bool any = false;
  const uint64_t last_key = slot_key(object, (uint64_t)index);
  for (uint64_t key = index < 0 ? slot_key(object, 0) : last_key; key <= last_key; key++) {
    for (const Dependent *link = dependents(vm, key); link != NULL; link = link->next) {
      if (!watches(link->owner, object, index)) continue;
      doom(vm, link->owner);
      any = true;
    }
  }
  if (any) {
    binding_note_variable(vm, object);
    drop_doomed(vm, "a global or a class changed");
  }
  for (uint64_t slot = 0; slot < SLOT_KEYS; slot++) {
    if (dependents(vm, slot_key(object, slot)) != NULL) return true;
  }
  return false;
}

static void drop_dependents(Vm *vm, uint64_t key, const char *cause) {
  const Dependent *first = dependents(vm, key);
  for (const Dependent *link = first; link != NULL; link = link->next) doom(vm, link->owner);
  if (first != NULL) drop_doomed(vm, cause);
}

void code_object_replaced(Vm *vm, Oop object) {
  drop_dependents(vm, object, "a constant changed its identity or class");
}

void code_release_routine(Vm *vm, Routine *routine) {
  drop_dependents(vm, (uintptr_t)routine, "a method was rewritten");
  notes_free(routine);
}

void code_release_all(Vm *vm) {
  for (Code *code = optimizer_of(vm)->codes; code != NULL; code = code->next) doom(vm, code);
  drop_doomed(vm, "all code was dropped");
}

static bool was_used(Vm *vm, Code *code, void *argument) {
  (void)vm;
  (void)argument;
  const bool is_kept = code->header.is_used;
  if (!is_kept) eviction_note_evicted(code->header.routine, TIER_OPTIMIZING);
  code->header.is_used = false;
  return is_kept;
}

void code_evict_unused(Vm *vm) { drop_unless(vm, was_used, NULL); }

// ---- Collections

static void visit_constants(Vm *vm, Code *code, HeapVisitor *visitor) {
  Optimizer *optimizer = optimizer_of(vm);
  for (uint32_t i = 0; i < code->pool_count; i++) heap_visit(visitor, &code->pool[i]);
  for (uint32_t i = 0; i < code->pool_count + code->watched_slot_count; i++)
    dependents_change_key(vm, &optimizer->dependents, &code->links[i], key_of_link(code, i));
  set_young(optimizer, code, has_young_constant(vm, code));
}

void code_visit_all(Vm *vm, HeapVisitor *visitor) {
  const Optimizer *optimizer = optimizer_of(vm);
  if (visitor->pass == HEAP_PASS_SCAVENGE) {
    // Backward, since one that leaves the list is replaced by the last.
    for (size_t i = optimizer->young.count; i-- > 0;)
      visit_constants(vm, (Code *)optimizer->young.words[i], visitor);
    return;
  }
  for (Code *code = optimizer->codes; code != NULL; code = code->next)
    visit_constants(vm, code, visitor);
}

void code_visit_users(Vm *vm, HeapVisitor *visitor, const WordVector *objects) {
  for (size_t i = 0; i < objects->count; i++) {
    for (const Dependent *link; (link = dependents(vm, objects->words[i])) != NULL;)
      visit_constants(vm, link->owner, visitor);
  }
}

static bool refers_only_to_the_living(Vm *vm, Code *code, void *visitor) {
  bool lives = true;
  for (uint32_t i = 0; lives && i < code->pool_count; i++)
    lives = heap_visit_weak(visitor, &code->pool[i]);
  for (uint32_t i = 0; lives && i < code->class_count; i++)
    lives = heap_class_index_is_live(&vm->heap, code->class_indices[i]);
  for (uint32_t i = 0; lives && i < code->routine_count; i++) {
    Oop method = code->routines[i]->method;
    lives = heap_visit_weak(visitor, &method);
  }
  return lives;
}

void code_sweep(Vm *vm, HeapVisitor *visitor) {
  drop_unless(vm, refers_only_to_the_living, visitor);
}
