#include "vm/runtime/sends/routine_space.h"

#include <stdlib.h>

#include "platform/virtual_memory.h"
#include "vm/runtime/sends/send_site.h"

#define TABLE_BYTES (sizeof(Routine *) << ROUTINE_TABLE_BITS)

bool routine_space_create(Vm *vm) {
  vm->routine_space = calloc(1, sizeof(RoutineSpace));
  vm->routines = platform_memory_reserve(NULL, TABLE_BYTES);
  if (vm->routine_space == NULL || vm->routines == NULL) return false;
  vm->routine_space->end = vm->routine_space->first_maybe_free = 1;
  return platform_memory_commit(vm->routines, TABLE_BYTES);
}

static void free_routine(Vm *vm, Routine *routine) {
  for (uint32_t i = 0; i < routine->site_count; i++) free(routine->sites[i].extra);
  vm->routines[routine->table_index] = NULL;
  vm->statistics.routines_alive--;
  free(routine);
}

void routine_space_destroy(Vm *vm) {
  RoutineSpace *space = vm->routine_space;
  if (space != NULL) {
    for (uint32_t i = 1; i < space->end; i++) {
      if (vm->routines[i] != NULL) free_routine(vm, vm->routines[i]);
    }
    decoder_release(&space->decoder);
    free(space->young);
    free(space);
  }
  if (vm->routines != NULL) platform_memory_release(vm->routines, TABLE_BYTES);
}

// Answers whether any of the routine's objects is young afterwards.
static bool visit_objects(Vm *vm, Routine *routine, HeapVisitor *visitor) {
  heap_visit(visitor, &routine->method);
  bool is_young = heap_is_young(&vm->heap, routine->method);
  for (uint32_t i = 0; i < routine->instruction_count; i++) {
    Instruction *instruction = &routine->instructions[i];
    Oop *slot = operation_is_send(instruction->operation)       ? &instruction->site->selector
                : operation_has_literal(instruction->operation) ? &instruction->literal
                                                                : NULL;
    if (slot == NULL) continue;
    heap_visit(visitor, slot);
    is_young |= heap_is_young(&vm->heap, *slot);
  }
  return is_young;
}

static void note_young(Vm *vm, Routine *routine) {
  RoutineSpace *space = vm->routine_space;
  if (routine->is_young) return;
  if (space->young_count == space->young_capacity) {
    space->young_capacity = space->young_capacity * 2 + 64;
    Routine **grown = realloc(space->young, space->young_capacity * sizeof(Routine *));
    if (grown == NULL) vm_fatal(vm, "out of memory for decoded methods");
    space->young = grown;
  }
  space->young[space->young_count++] = routine;
  routine->is_young = true;
}

static void mark_known(HeapVisitor *visitor, Oop *slot) {
  (void)visitor;
  if (!object_has_flag(*slot, HEADER_KNOWN_TO_CODE)) object_set_flag(*slot, HEADER_KNOWN_TO_CODE);
}

void routine_space_add(Vm *vm, Routine *routine) {
  RoutineSpace *space = vm->routine_space;
  uint32_t index = space->first_maybe_free;
  while (index < space->end && vm->routines[index] != NULL) index++;
  if (index >> ROUTINE_TABLE_BITS != 0) vm_fatal(vm, "too many methods are in use at once");
  if (index == space->end) space->end++;
  space->first_maybe_free = index + 1;

  Routine *first = routine_space_find(vm, routine->method);
  if (first == NULL) {
    method_set_vm_index(routine->method, index);
    object_set_flag(routine->method, HEADER_WATCHED);
  } else {
    routine->next_variant = first->next_variant;
    first->next_variant = routine;
  }
  routine->table_index = index;
  vm->routines[index] = routine;
  vm->statistics.routines_decoded++;
  vm->statistics.routines_alive++;
  HeapVisitor marker = {.visit = mark_known};
  if (visit_objects(vm, routine, &marker)) note_young(vm, routine);
}

static void release_code(Vm *vm, Routine *routine) {
  if (vm->optimizer != NULL) vm->optimizer->release(vm, routine);
  if (vm->baseline != NULL) vm->baseline->release(vm, routine);
}

void routine_space_visit_young(Vm *vm, HeapVisitor *visitor) {
  RoutineSpace *space = vm->routine_space;
  size_t kept = 0;
  for (size_t i = 0; i < space->young_count; i++) {
    Routine *routine = space->young[i];
    routine->is_young = visit_objects(vm, routine, visitor);
    if (routine->is_young) space->young[kept++] = routine;
  }
  space->young_count = kept;
}

void routine_space_visit(Vm *vm, HeapVisitor *visitor) {
  RoutineSpace *space = vm->routine_space;
  for (uint32_t i = 1; i < space->end; i++) {
    Routine *routine = vm->routines[i];
    if (routine != NULL && visit_objects(vm, routine, visitor)) note_young(vm, routine);
  }
}

// Only a special selector can die before its method, if the image replaces their table.
static void forget_dead_selectors(Vm *vm, Routine *routine, HeapVisitor *visitor) {
  for (uint32_t i = 0; i < routine->site_count; i++) {
    SendSite *site = &routine->sites[i];
    if (site->operation == OP_SEND_SPECIAL && !heap_visit_weak(visitor, &site->selector)) {
      site->selector = vm_nil(vm);
    }
  }
}

void routine_space_sweep(Vm *vm, HeapVisitor *visitor) {
  RoutineSpace *space = vm->routine_space;
  for (size_t i = 0; i < space->young_count; i++) space->young[i]->is_young = false;
  space->young_count = 0;

  for (uint32_t i = 1; i < space->end; i++) {
    Routine *routine = vm->routines[i];
    if (routine == NULL) continue;
    routine->is_dying =
        routine->kind == ROUTINE_DISCARDED || !heap_visit_weak(visitor, &routine->method);
  }
  send_sites_begin_sweep(vm);
  for (uint32_t i = 1; i < space->end; i++) {
    Routine *routine = vm->routines[i];
    if (routine == NULL) continue;
    if (routine->is_dying) {
      release_code(vm, routine);
    } else {
      forget_dead_selectors(vm, routine, visitor);
      send_sites_sweep(vm, routine);
    }
  }
  for (uint32_t i = 1; i < space->end; i++) {
    if (vm->routines[i] != NULL && vm->routines[i]->is_dying) free_routine(vm, vm->routines[i]);
  }
  space->first_maybe_free = 1;
}
