#include "vm/runtime/heap_client.h"

#include "platform/clock.h"
#include "vm/runtime/calls.h"
#include "vm/runtime/changes.h"
#include "vm/runtime/frames/context.h"
#include "vm/runtime/frames/stack.h"
#include "vm/runtime/scheduling/callback.h"
#include "vm/runtime/scheduling/diagnostics.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/process_registry.h"
#include "vm/runtime/scheduling/scheduler.h"
#include "vm/runtime/sends/lookup.h"
#include "vm/runtime/sends/routine_space.h"
#include "vm/runtime/sends/send.h"

static Vm *vm_of(Heap *heap) { return (Vm *)heap; }

static void visit_primitive(Vm *vm, HeapVisitor *visitor) {
  if (vm->primitive_frame == NULL) return;
  Routine *routine = vm->primitive_routine;
  const Oop *end = (Oop *)vm->primitive_frame + vm->primitive_spread;
  for (Oop *slot = send_operands(vm->primitive_frame, routine->argument_count); slot < end;
       slot++) {
    heap_visit(visitor, slot);
  }
  if (visitor->pass == HEAP_PASS_MARK) heap_visit(visitor, &routine->method);
}

static void mend_code(Vm *vm, HeapVisitor *visitor) {
  if (vm->forwarded.count == 0) return;
  routine_space_visit_users(vm, visitor, &vm->forwarded);
  if (vm->optimizer != NULL) vm->optimizer->visit_users(vm, visitor, &vm->forwarded);
  lookup_clear_cache(vm);
  word_vector_reset(&vm->forwarded);
}

static void visit_code(Vm *vm, HeapVisitor *visitor) {
  if (visitor->pass == HEAP_PASS_MARK) return;
  if (visitor->pass == HEAP_PASS_BECOME) {
    mend_code(vm, visitor);
    return;
  }
  lookup_visit_cache(vm, visitor);
  if (visitor->pass == HEAP_PASS_SCAVENGE) {
    routine_space_visit_young(vm, visitor);
  } else {
    routine_space_visit(vm, visitor);
  }
  if (vm->optimizer != NULL) vm->optimizer->visit_code(vm, visitor);
}

// Code comes first: visiting frames after a become may decode a method.
static void visit_roots(Heap *heap, HeapVisitor *visitor) {
  Vm *vm = vm_of(heap);
  routine_space_visit_roots(vm, visitor);
  visit_code(vm, visitor);
  stack_visit(vm, visitor);
  visit_primitive(vm, visitor);
  heap_visit(visitor, &vm->primitive_error);
  heap_visit(visitor, &vm->parked_processes);
  heap_visit(visitor, &vm->sample_semaphore);
  heap_visit(visitor, &vm->sampled_process);
  heap_visit(visitor, &vm->sampled_primitive);
  for (CallbackScope *scope = vm->callbacks; scope != NULL; scope = scope->outer) {
    heap_visit(visitor, &scope->process);
  }
}

static void visit_weak_roots(Heap *heap, HeapVisitor *visitor) {
  Vm *vm = vm_of(heap);
  process_registry_visit(vm, visitor);
  if (visitor->pass != HEAP_PASS_MARK) return;
  if (vm->optimizer != NULL) vm->optimizer->sweep(vm, visitor);
  lookup_visit_cache(vm, visitor);
  routine_space_sweep(vm, visitor);
  searched_classes_sweep(vm);
}

static void before_collection(Heap *heap, HeapCollection kind) {
  Vm *vm = vm_of(heap);
  vm_set_activity(vm, ACTIVITY_COLLECTING);
  vm->collection_start = platform_high_resolution_nanoseconds();
  if (vm->observer != NULL) vm->observer->before_collection(vm);
  if (vm->compares_short_class_indices && heap_class_index_end(heap) > HEAP_FEW_CLASSES) {
    vm->compares_short_class_indices = false;
    vm->optimizer->release_all(vm);
  }
  // Sifting a large one would lengthen the pause.
  if (kind == HEAP_MARKING_END) lookup_clear_cache(vm);
  if (kind == HEAP_SCAVENGE) stack_flush_stale(vm);
  // Frames are roots, and would keep abandoned processes alive.
  const bool starts_marking = kind == HEAP_FULL_COLLECTION || kind == HEAP_MARKING_START;
  if (starts_marking) stack_flush_suspended(vm);
  // Nor may a value that optimised code has kept outlive its slot.
  if (vm->optimizer != NULL && (starts_marking || kind == HEAP_MARKING_END))
    frames_deoptimize_matching(vm, vm->optimizer->keeps_objects);
}

static void after_collection(Heap *heap, HeapCollection kind) {
  Vm *vm = vm_of(heap);
  if (kind != HEAP_INCREMENT && kind != HEAP_MARKING_START)
    events_signal_external(vm, vm->collection_semaphore);
  const uint64_t pause = (uint64_t)(platform_high_resolution_nanoseconds() - vm->collection_start);
  if (vm->observer != NULL) vm->observer->after_collection(vm, kind, pause);
  vm_set_activity(vm, ACTIVITY_RUNNING);
}

static bool may_replace(Heap *heap, Oop object, Oop replacement) {
  return scheduler_survives_replacing(vm_of(heap), object, replacement);
}

static void before_become(Heap *heap, Oop object) {
  Vm *vm = vm_of(heap);
  if (oop_is_context(object)) context_make_plain(vm, object);
  if (!object_has_flag(object, HEADER_WATCHED | HEADER_KNOWN_TO_CODE)) return;
  if (vm->optimizer != NULL) vm->optimizer->object_replaced(vm, object);
  searched_classes_note_write(vm, object);
  if (oop_is_compiled_code(object)) {
    changes_discard_routines(vm, object);
  } else if (heap_is_class(heap, object) && object_has_flag(object, HEADER_WATCHED)) {
    lookup_flush_class(vm, object);
  } else {
    lookup_flush_selector(vm, object);
  }
}

static void note_forwarded(Heap *heap, Oop object) {
  word_vector_push(&vm_of(heap)->forwarded, object);
  vm_of(heap)->processes.may_have_forwarders = true;
}

static void request_collection(Heap *heap) { events_request(vm_of(heap), EVENT_COLLECT); }
static void signal_finalization(Heap *heap) { events_request(vm_of(heap), EVENT_FINALIZATION); }

static void signal_low_space(Heap *heap) {
  Vm *vm = vm_of(heap);
  if (vm->observer != NULL) vm->observer->note_shortage(vm, false);
  events_request(vm, EVENT_LOW_SPACE);
}

static void note_allocation(Heap *heap, uint32_t class_index) {
  vm_of(heap)->observer->note_allocation(vm_of(heap), class_index);
}

static void out_of_memory(Heap *heap) { diagnostics_print_stack(vm_of(heap), stderr); }

void heap_client_install(Vm *vm) {
  vm->heap.client = (HeapClient){.visit_roots = visit_roots,
                                 .visit_weak_roots = visit_weak_roots,
                                 .before_collection = before_collection,
                                 .after_collection = after_collection,
                                 .request_collection = request_collection,
                                 .may_replace = may_replace,
                                 .before_become = before_become,
                                 .note_forwarded = note_forwarded,
                                 .signal_finalization = signal_finalization,
                                 .signal_low_space = signal_low_space,
                                 .note_allocation = note_allocation,
                                 .out_of_memory = out_of_memory};
}
