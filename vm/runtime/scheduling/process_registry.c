#include "vm/runtime/scheduling/process_registry.h"

enum { MAX_HIERARCHY_DEPTH = 256, FEW_REPEATS = 256 };

static void each_in(const WordVector *list, void (*action)(void *context, Oop process),
                    void *context) {
  for (size_t i = 0; i < list->count; i++) action(context, list->words[i]);
}

static void clear_flag(void *context, Oop process) {
  (void)context;
  object_clear_flag(process, HEADER_KNOWN_TO_CODE);
}

static void keep_unflagged(WordVector *list) {
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++) {
    if (object_has_flag(list->words[i], HEADER_KNOWN_TO_CODE)) continue;
    object_set_flag(list->words[i], HEADER_KNOWN_TO_CODE);
    list->words[kept++] = list->words[i];
  }
  list->count = kept;
}

static void weed_out_repeats(ProcessRegistry *registry) {
  each_in(&registry->old, clear_flag, NULL);
  each_in(&registry->young, clear_flag, NULL);
  keep_unflagged(&registry->old);
  keep_unflagged(&registry->young);
  registry->possible_repeats = 0;
}

void process_registry_add(Vm *vm, Oop process) {
  ProcessRegistry *registry = &vm->processes;
  word_vector_push(heap_is_young(&vm->heap, process) ? &registry->young : &registry->old, process);
  if (!object_has_flag(process, HEADER_KNOWN_TO_CODE)) {
    object_set_flag(process, HEADER_KNOWN_TO_CODE);
  } else if (++registry->possible_repeats >
             FEW_REPEATS + (registry->young.count + registry->old.count) / 2) {
    weed_out_repeats(registry);
  }
}

static void add_instance(void *vm, Oop process) { process_registry_add(vm, process); }

static bool inherits(Oop class_object, Oop ancestor) {
  for (int depth = 0; depth < MAX_HIERARCHY_DEPTH && oop_has_class_shape(class_object); depth++) {
    if (class_object == ancestor) return true;
    class_object = object_slot_followed(class_object, CLASS_SUPERCLASS);
  }
  return false;
}

void process_registry_add_loaded(Vm *vm, Oop active_process) {
  Heap *heap = &vm->heap;
  Oop process_class = vm_special(vm, SPECIAL_CLASS_PROCESS);
  if (!oop_has_class_shape(process_class)) process_class = heap_class_of(heap, active_process);
  // Every start pays for this. Half the classes are metaclasses, and most others have no instance.
  const uint32_t metaclasses = oop_class_index(heap_class_of(heap, process_class));
  for (uint32_t i = 0, end = heap_class_index_end(heap); i < end; i++) {
    const Oop each = heap->instance_shapes[i] != 0 ? heap_class_at(heap, i) : 0;
    if (each != 0 && object_class_index(each) != metaclasses && inherits(each, process_class) &&
        object_hash(each) == i)
      heap_each_instance(heap, each, add_instance, vm);
  }
}

// Visits the first `count`. Those that no longer belong in the list go to the end of the other.
static void visit_list(Vm *vm, HeapVisitor *visitor, WordVector *list, size_t count) {
  ProcessRegistry *registry = &vm->processes;
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++) {
    Oop process = list->words[i];
    if (i < count && !heap_visit_weak(visitor, &process)) continue;
    if (oop_is_immediate(process) || process - vm_nil(vm) <= vm->heap.true_object - vm_nil(vm))
      continue;
    WordVector *place = heap_is_young(&vm->heap, process) ? &registry->young : &registry->old;
    if (place == list) {
      list->words[kept++] = process;
    } else {
      word_vector_push(place, process);
    }
  }
  list->count = kept;
}

void process_registry_visit(Vm *vm, HeapVisitor *visitor) {
  ProcessRegistry *registry = &vm->processes;
  if (visitor->pass == HEAP_PASS_BECOME) {
    if (!registry->may_have_forwarders) return;
    registry->may_have_forwarders = false;
    registry->possible_repeats++;
  }
  const size_t old_count = registry->old.count;
  visit_list(vm, visitor, &registry->young, registry->young.count);
  if (visitor->pass != HEAP_PASS_SCAVENGE) visit_list(vm, visitor, &registry->old, old_count);
}

void process_registry_destroy(Vm *vm) {
  word_vector_free(&vm->processes.young);
  word_vector_free(&vm->processes.old);
}

void process_registry_each(Vm *vm, void (*action)(void *context, Oop process), void *context) {
  ProcessRegistry *registry = &vm->processes;
  if (registry->possible_repeats != 0) weed_out_repeats(registry);
  each_in(&registry->old, action, context);
  each_in(&registry->young, action, context);
}
