#include "vm/runtime/scheduler.h"

#include "vm/runtime/stack.h"

enum { MAX_LIST_LENGTH = 1 << 26 };

static bool has_slot(Oop oop, size_t index) {
  return oop_has_pointers(oop) && object_slot_count(oop) > index && !oop_is_context(oop);
}

Oop scheduler_object(const Vm *vm) {
  const Oop binding = vm_special(vm, SPECIAL_SCHEDULER_ASSOCIATION);
  if (!has_slot(binding, ASSOCIATION_VALUE)) return 0;
  const Oop scheduler = object_slot_followed(binding, ASSOCIATION_VALUE);
  return has_slot(scheduler, SCHEDULER_ACTIVE_PROCESS) &&
                 oop_is_array(object_slot_followed(scheduler, SCHEDULER_PROCESS_LISTS)) &&
                 has_slot(object_slot_followed(scheduler, SCHEDULER_ACTIVE_PROCESS), PROCESS_LIST)
             ? scheduler
             : 0;
}

static Oop checked_scheduler(Vm *vm) {
  const Oop scheduler = scheduler_object(vm);
  if (scheduler == 0) vm_fatal(vm, "Processor is no longer a process scheduler");
  return scheduler;
}

Oop scheduler_active_process(Vm *vm) {
  return object_slot_followed(checked_scheduler(vm), SCHEDULER_ACTIVE_PROCESS);
}

static Oop run_queues(Vm *vm) {
  return object_slot_followed(checked_scheduler(vm), SCHEDULER_PROCESS_LISTS);
}

static int64_t priority_of(Oop process) {
  const Oop priority = object_slot(process, PROCESS_PRIORITY);
  return oop_is_small_integer(priority) ? small_integer_value(priority) : 0;
}

bool scheduler_is_process(Vm *vm, Oop oop) {
  return has_slot(oop, PROCESS_LIST) && priority_of(oop) >= 1 &&
         (size_t)priority_of(oop) <= object_slot_count(run_queues(vm));
}

bool scheduler_is_list(Oop oop) { return has_slot(oop, LIST_LAST_LINK); }

bool scheduler_is_semaphore(Oop oop) {
  return has_slot(oop, SEMAPHORE_EXCESS_SIGNALS) &&
         oop_is_small_integer(object_slot(oop, SEMAPHORE_EXCESS_SIGNALS));
}

static Oop run_queue_of(Vm *vm, Oop process) {
  const Oop queues = run_queues(vm);
  const uint64_t index = (uint64_t)priority_of(process) - 1;
  const Oop queue = index < object_slot_count(queues) ? object_slot_followed(queues, index) : 0;
  if (queue == 0 || !scheduler_is_list(queue)) vm_fatal(vm, "a process has an impossible priority");
  return queue;
}

// 0 at the end of a list.
static Oop link_at(Oop holder, size_t index) {
  const Oop link = object_slot_followed(holder, index);
  return has_slot(link, PROCESS_LIST) ? link : 0;
}

void scheduler_append(Vm *vm, Oop list, Oop process) {
  const Oop last = link_at(list, LIST_FIRST_LINK) != 0 ? link_at(list, LIST_LAST_LINK) : 0;
  if (last == 0) {
    heap_store(&vm->heap, list, LIST_FIRST_LINK, process);
  } else {
    heap_store(&vm->heap, last, PROCESS_NEXT_LINK, process);
  }
  object_init_slot(process, PROCESS_NEXT_LINK, vm_nil(vm));
  heap_store(&vm->heap, list, LIST_LAST_LINK, process);
  heap_store(&vm->heap, process, PROCESS_LIST, list);
}

static void prepend(Vm *vm, Oop list, Oop process) {
  const Oop first = link_at(list, LIST_FIRST_LINK);
  if (first == 0) {
    scheduler_append(vm, list, process);
    return;
  }
  heap_store(&vm->heap, process, PROCESS_NEXT_LINK, first);
  heap_store(&vm->heap, list, LIST_FIRST_LINK, process);
  heap_store(&vm->heap, process, PROCESS_LIST, list);
}

static void unlink_after(Vm *vm, Oop list, Oop previous, Oop process) {
  const bool is_last = process == object_slot_followed(list, LIST_LAST_LINK);
  const Oop next = is_last ? vm_nil(vm) : object_slot(process, PROCESS_NEXT_LINK);
  if (previous == 0) {
    heap_store(&vm->heap, list, LIST_FIRST_LINK, next);
  } else {
    heap_store(&vm->heap, previous, PROCESS_NEXT_LINK, next);
  }
  if (is_last) heap_store(&vm->heap, list, LIST_LAST_LINK, previous == 0 ? vm_nil(vm) : previous);
  object_init_slot(process, PROCESS_NEXT_LINK, vm_nil(vm));
}

Oop scheduler_remove_first(Vm *vm, Oop list) {
  const Oop first = link_at(list, LIST_FIRST_LINK);
  if (first != 0) unlink_after(vm, list, 0, first);
  return first;
}

bool scheduler_remove(Vm *vm, Oop list, Oop process) {
  Oop previous = 0;
  Oop link = link_at(list, LIST_FIRST_LINK);
  for (int length = 0; link != 0 && link != process && length < MAX_LIST_LENGTH; length++) {
    previous = link;
    link = link_at(link, PROCESS_NEXT_LINK);
  }
  if (link != process) return false;
  unlink_after(vm, list, previous, process);
  return true;
}

void scheduler_make_runnable(Vm *vm, Oop process, bool at_front) {
  (at_front ? prepend : scheduler_append)(vm, run_queue_of(vm, process), process);
}

Oop scheduler_deactivate(Vm *vm, Oop value) {
  const Oop process = scheduler_active_process(vm);
  heap_store(&vm->heap, process, PROCESS_SUSPENDED_CONTEXT, stack_suspend(vm, value));
  return process;
}

Oop scheduler_activate(Vm *vm, Oop process) {
  const Oop context = object_slot_followed(process, PROCESS_SUSPENDED_CONTEXT);
  vm->statistics.process_switches++;
  heap_store(&vm->heap, checked_scheduler(vm), SCHEDULER_ACTIVE_PROCESS, process);
  object_init_slot(process, PROCESS_LIST, vm_nil(vm));
  object_init_slot(process, PROCESS_SUSPENDED_CONTEXT, vm_nil(vm));
  return context;
}

static Oop transfer_to(Vm *vm, Oop process, Oop value) {
  scheduler_deactivate(vm, value);
  return stack_resume(vm, scheduler_activate(vm, process));
}

// A process that was ended while it stood in a queue is dropped.
static bool can_run(const Vm *vm, Oop process) {
  const Oop context = object_slot_followed(process, PROCESS_SUSPENDED_CONTEXT);
  return context_is_well_formed(context) &&
         (context_is_married(context) || object_slot(context, CONTEXT_PC) != vm_nil(vm));
}

static Oop take_best_runnable(Vm *vm) {
  const Oop queues = run_queues(vm);
  const Oop nil = vm_nil(vm);
  for (size_t index = object_slot_count(queues); index-- > 0;) {
    const Oop queue = object_slot_followed(queues, index);
    if (oop_is_immediate(queue) || object_slot(queue, LIST_FIRST_LINK) == nil ||
        !scheduler_is_list(queue)) {
      continue;
    }
    for (Oop process; (process = scheduler_remove_first(vm, queue)) != 0;) {
      if (can_run(vm, process)) return process;
    }
  }
  vm_fatal(vm, "no process can run: every one is waiting or has ended");
}

bool scheduler_has_runnable(Vm *vm) {
  const Oop queues = run_queues(vm);
  const int64_t priority = priority_of(scheduler_active_process(vm));
  for (int64_t index = 0; index < priority && (size_t)index < object_slot_count(queues); index++) {
    const Oop queue = object_slot_followed(queues, (size_t)index);
    if (scheduler_is_list(queue) && link_at(queue, LIST_FIRST_LINK) != 0) return true;
  }
  return false;
}

Oop scheduler_wait(Vm *vm, Oop list, Oop value) {
  const Oop next = take_best_runnable(vm);
  if (list != 0) scheduler_append(vm, list, scheduler_active_process(vm));
  return transfer_to(vm, next, value);
}

Oop scheduler_resume(Vm *vm, Oop process, Oop value) {
  const Oop active = scheduler_active_process(vm);
  if (priority_of(process) <= priority_of(active)) {
    scheduler_make_runnable(vm, process, false);
    return value;
  }
  if (!can_run(vm, process)) return value;
  scheduler_make_runnable(vm, active,
                          (vm->settings.flags & SNAPSHOT_FLAG_PREEMPTION_DOES_NOT_YIELD) != 0);
  return transfer_to(vm, process, value);
}

Oop scheduler_signal(Vm *vm, Oop semaphore, Oop value) {
  const Oop process = scheduler_remove_first(vm, semaphore);
  if (process != 0) return scheduler_resume(vm, process, value);
  const int64_t excess = small_integer_value(object_slot(semaphore, SEMAPHORE_EXCESS_SIGNALS));
  if (excess < SMALL_INTEGER_MAX) {
    object_init_slot(semaphore, SEMAPHORE_EXCESS_SIGNALS, small_integer_from(excess + 1));
  }
  return value;
}

Oop scheduler_yield(Vm *vm, Oop value) {
  const Oop active = scheduler_active_process(vm);
  const Oop queue = run_queue_of(vm, active);
  for (Oop peer; (peer = scheduler_remove_first(vm, queue)) != 0;) {
    if (!can_run(vm, peer)) continue;
    scheduler_append(vm, queue, active);
    return transfer_to(vm, peer, value);
  }
  return value;
}

Oop scheduler_park(Vm *vm) {
  if (vm->parked_processes == 0) {
    const uint32_t class_index = heap_special_class_index(&vm->heap, SPECIAL_CLASS_SEMAPHORE);
    if (class_index == 0) vm_fatal(vm, "the image has no class Semaphore");
    const Oop semaphore =
        heap_allocate_small(&vm->heap, class_index, FORMAT_FIXED, SEMAPHORE_EXCESS_SIGNALS + 1);
    object_init_slot(semaphore, LIST_FIRST_LINK, vm_nil(vm));
    object_init_slot(semaphore, LIST_LAST_LINK, vm_nil(vm));
    object_init_slot(semaphore, SEMAPHORE_EXCESS_SIGNALS, small_integer_from(0));
    vm->parked_processes = semaphore;
  }
  return scheduler_wait(vm, vm->parked_processes, vm_nil(vm));
}

Oop scheduler_wake_parked(Vm *vm, Oop value) {
  if (vm->parked_processes == 0) return value;
  for (Oop process; (process = scheduler_remove_first(vm, vm->parked_processes)) != 0;) {
    value = scheduler_resume(vm, process, value);
  }
  return value;
}
