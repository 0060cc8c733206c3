#include "vm/runtime/sends/routine_space.h"

#include <stdlib.h>

#include "platform/virtual_memory.h"
#include "vm/runtime/sends/lookup.h"

enum {
  SPECIAL_SELECTOR_COUNT = 32,
  // Dead routines are freed once they are this fraction of the living, since that takes a pass over
  // all sites. So are more than can quickly be unlinked one by one.
  DEAD_FRACTION = 8,
  MOST_UNLINKED = 256,
  READ_AHEAD = 8,
};

// The pages of the table cost nothing until they are used.
static bool move_to_new_table(Vm *vm, uint32_t capacity) {
  RoutineSpace *space = vm->routine_space;
  Routine **table = platform_memory_reserve(NULL, capacity * sizeof(Routine *));
  if (table == NULL) return false;
  if (!platform_memory_commit(table, capacity * sizeof(Routine *))) {
    platform_memory_release(table, capacity * sizeof(Routine *));
    return false;
  }
  if (vm->routines != NULL) {
    memcpy(table, vm->routines, space->end * sizeof(Routine *));
    platform_memory_release(vm->routines, space->capacity * sizeof(Routine *));
  }
  vm->routines = table;
  space->capacity = capacity;
  return true;
}

bool routine_space_create(Vm *vm) {
  vm->routine_space = calloc(1, sizeof(RoutineSpace));
  if (vm->routine_space == NULL) return false;
  vm->routine_space->end = vm->routine_space->first_maybe_free = 1;
  if (vm->options.write_perf_map) {
    uint8_t *area = vm->routine_space->named_area = platform_memory_reserve(NULL, NAMED_AREA_BYTES);
    if (area == NULL || !platform_memory_commit(area, NAMED_AREA_BYTES)) return false;
  }
  return move_to_new_table(vm, 1U << ROUTINE_TABLE_BITS);
}

Routine *routine_space_allocate(Vm *vm, size_t bytes) {
  RoutineSpace *space = vm->routine_space;
  if (space->named_area == NULL || bytes > NAMED_AREA_BYTES - space->named_bytes)
    return malloc(bytes);
  Routine *routine = (Routine *)(space->named_area + space->named_bytes);
  space->named_bytes += (bytes + sizeof(Oop) - 1) / sizeof(Oop) * sizeof(Oop);
  return routine;
}

static void drop_index(RoutineSpace *space) {
  space->is_indexing = false;
  dependents_clear(&space->users);
  while (space->link_blocks.count > 0) free((void *)word_vector_pop(&space->link_blocks));
  word_vector_free(&space->link_blocks);
  word_vector_free(&space->unindexed);
}

static void free_routine(Vm *vm, Routine *routine) {
  for (uint32_t i = 0; i < routine->site_count; i++) free(routine->sites[i].extra);
  if ((uintptr_t)routine - (uintptr_t)vm->routine_space->named_area >=
      vm->routine_space->named_bytes)
    free(routine);
}

static void free_dead_routines(Vm *vm) {
  WordVector *dead = &vm->routine_space->dead;
  while (dead->count > 0) free_routine(vm, (Routine *)word_vector_pop(dead));
  word_vector_free(dead);
}

void routine_space_destroy(Vm *vm) {
  RoutineSpace *space = vm->routine_space;
  if (space == NULL) return;
  for (uint32_t i = 1; i < space->end; i++) {
    if (vm->routines[i] != NULL) free_routine(vm, vm->routines[i]);
  }
  free_dead_routines(vm);
  word_vector_free(&space->special_selectors);
  if (vm->routines != NULL)
    platform_memory_release(vm->routines, space->capacity * sizeof(Routine *));
  if (space->named_area != NULL) platform_memory_release(space->named_area, NAMED_AREA_BYTES);
  decoder_release(&space->decoder);
  word_vector_free(&space->young);
  word_vector_free(&space->unfit);
  drop_index(space);
  free(space);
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
  if (visitor->pass == HEAP_PASS_BECOME && routine->kind != ROUTINE_DISCARDED &&
      !routine_fits_literals(routine))
    word_vector_push(&vm->routine_space->unfit, (uintptr_t)routine);
  return is_young;
}

static void note_young(Vm *vm, Routine *routine) {
  if (!routine->is_young) word_vector_push(&vm->routine_space->young, (uintptr_t)routine);
  routine->is_young = true;
}

static void note_old(RoutineSpace *space, Routine *routine) {
  if (space->is_indexing) word_vector_push(&space->unindexed, (uintptr_t)routine);
}

static void mark_known(HeapVisitor *visitor, Oop *slot) {
  (void)visitor;
  if (!object_has_flag(*slot, HEADER_KNOWN_TO_CODE)) object_set_flag(*slot, HEADER_KNOWN_TO_CODE);
}

static void keep_special_selectors(RoutineSpace *space, const Routine *routine) {
  WordVector *kept = &space->special_selectors;
  while (kept->count < SPECIAL_SELECTOR_COUNT) word_vector_push(kept, 0);
  for (const SendSite *site = routine->sites; site < routine->sites + routine->site_count; site++) {
    if (site->operation != OP_SEND_SPECIAL) continue;
    const Oop latest = kept->words[site->special_selector];
    if (latest != 0 && latest != site->selector) word_vector_push(kept, latest);
    kept->words[site->special_selector] = site->selector;
  }
}

void routine_space_visit_roots(Vm *vm, HeapVisitor *visitor) {
  WordVector *kept = &vm->routine_space->special_selectors;
  for (size_t i = 0; i < kept->count; i++) heap_visit(visitor, &kept->words[i]);
}

void routine_space_add(Vm *vm, Routine *routine) {
  RoutineSpace *space = vm->routine_space;
  uint32_t index = space->first_maybe_free;
  while (index < space->end && vm->routines[index] != NULL) index++;
  if (index == space->capacity &&
      (index > METHOD_VM_INDEX_MASK || !move_to_new_table(vm, 2 * index))) {
    vm_fatal(vm, "out of memory for decoded methods");
  }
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
  keep_special_selectors(space, routine);
  HeapVisitor marker = {.visit = mark_known};
  if (visit_objects(vm, routine, &marker)) {
    note_young(vm, routine);
  } else {
    note_old(space, routine);
  }
}

bool routine_space_contains(const Vm *vm, const Routine *routine) {
  for (uint32_t i = vm->routine_space->end; routine != NULL && i-- > 1;) {
    if (vm->routines[i] == routine) return true;
  }
  return false;
}

static void release_code(Vm *vm, Routine *routine) {
  if (vm->optimizer != NULL) vm->optimizer->release(vm, routine);
  if (vm->baseline != NULL) vm->baseline->release(vm, routine);
}

void routine_space_visit_young(Vm *vm, HeapVisitor *visitor) {
  RoutineSpace *space = vm->routine_space;
  size_t kept = 0;
  for (size_t i = 0; i < space->young.count; i++) {
    Routine *routine = (Routine *)space->young.words[i];
    routine->is_young = visit_objects(vm, routine, visitor);
    if (routine->is_young) {
      space->young.words[kept++] = (uintptr_t)routine;
    } else {
      note_old(space, routine);
    }
  }
  space->young.count = kept;
}

typedef struct Indexer {
  HeapVisitor visitor;
  Vm *vm;
  Routine *routine;
  Dependent *links;  // Unused ones.
  size_t link_count;
} Indexer;

// NOLINTNEXTLINE(readability-non-const-parameter): it is a HeapVisitor's.
static void index_slot(HeapVisitor *visitor, Oop *slot) {
  enum { LINKS_PER_BLOCK = 64 };
  Indexer *indexer = (Indexer *)visitor;
  RoutineSpace *space = indexer->vm->routine_space;
  if (indexer->link_count == 0) {
    indexer->links = malloc(LINKS_PER_BLOCK * sizeof(Dependent));
    if (indexer->links == NULL) vm_fatal(indexer->vm, "out of memory for decoded methods");
    indexer->link_count = LINKS_PER_BLOCK;
    word_vector_push(&space->link_blocks, (uintptr_t)indexer->links);
  }
  dependents_add(indexer->vm, &space->users, &indexer->links[--indexer->link_count], *slot,
                 indexer->routine);
}

static void bring_index_up_to_date(Vm *vm) {
  RoutineSpace *space = vm->routine_space;
  for (uint32_t i = 1; !space->is_indexing && i < space->end; i++) {
    if (vm->routines[i] != NULL && !vm->routines[i]->is_young)
      word_vector_push(&space->unindexed, (uintptr_t)vm->routines[i]);
  }
  space->is_indexing = true;
  Indexer indexer = {.visitor.visit = index_slot, .vm = vm};
  while (space->unindexed.count > 0) {
    indexer.routine = (Routine *)word_vector_pop(&space->unindexed);
    visit_objects(vm, indexer.routine, &indexer.visitor);
  }
}

// A link may outlast its reason, which costs only a needless visit.
void routine_space_visit_users(Vm *vm, HeapVisitor *visitor, const WordVector *objects) {
  DependentIndex *users = &vm->routine_space->users;
  routine_space_visit_young(vm, visitor);
  for (size_t i = 0; i < objects->count; i++) {
    if (heap_is_young(&vm->heap, objects->words[i])) continue;
    bring_index_up_to_date(vm);
    Oop replacement = objects->words[i];
    heap_visit(visitor, &replacement);
    for (Dependent *link; (link = dependents_of(users, objects->words[i])) != NULL;) {
      if (visit_objects(vm, link->owner, visitor)) note_young(vm, link->owner);
      dependents_change_key(vm, users, link, replacement);
    }
  }
}

void routine_space_visit(Vm *vm, HeapVisitor *visitor) {
  RoutineSpace *space = vm->routine_space;
  for (uint32_t i = 1; i < space->end; i++) {
    Routine *routine = vm->routines[i];
    if (routine != NULL && visit_objects(vm, routine, visitor)) note_young(vm, routine);
  }
}

// Appends them to `dead`. Answers whether the sites that call them can all be found quickly.
static bool find_dying(Vm *vm, HeapVisitor *visitor) {
  RoutineSpace *space = vm->routine_space;
  size_t linked = 0;
  for (uint32_t i = 1; i < space->end; i++) {
    if (i + READ_AHEAD < space->end) __builtin_prefetch(vm->routines[i + READ_AHEAD]);
    Routine *routine = vm->routines[i];
    if (routine == NULL ||
        (routine->kind != ROUTINE_DISCARDED && heap_visit_weak(visitor, &routine->method))) {
      continue;
    }
    routine->is_dying = true;
    word_vector_push(&space->dead, (uintptr_t)routine);
    linked += routine->link_bucket == LINK_BUCKET_MANY ? LINK_BUCKET_COUNT
                                                       : routine->link_bucket != LINK_BUCKET_NONE;
  }
  return linked <= MOST_UNLINKED;
}

void routine_space_sweep(Vm *vm, HeapVisitor *visitor) {
  RoutineSpace *space = vm->routine_space;
  while (space->young.count > 0) ((Routine *)word_vector_pop(&space->young))->is_young = false;
  drop_index(space);
  send_sites_forget_dead_classes(vm);

  const size_t first_dying = space->dead.count;
  const bool keeps_index =
      find_dying(vm, visitor) && space->dead.count <= vm->statistics.routines_alive / DEAD_FRACTION;
  for (size_t i = first_dying; i < space->dead.count; i++) {
    Routine *routine = (Routine *)space->dead.words[i];
    release_code(vm, routine);
    if (keeps_index && routine->link_bucket != LINK_BUCKET_NONE)
      send_sites_unlink_routine(vm, routine);
  }
  for (size_t i = first_dying; i < space->dead.count; i++) {
    vm->routines[((Routine *)space->dead.words[i])->table_index] = NULL;
    vm->statistics.routines_alive--;
  }
  space->first_maybe_free = 1;
  if (keeps_index) return;

  send_sites_empty_index(vm);
  for (uint32_t i = 1; i < space->end; i++) {
    if (vm->routines[i] != NULL) send_sites_index_again(vm, vm->routines[i]);
  }
  free_dead_routines(vm);
}
