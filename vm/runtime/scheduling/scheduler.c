#include "vm/runtime/scheduling/scheduler.h"

#include "vm/runtime/frames/stack.h"
#include "vm/runtime/scheduling/process_registry.h"

enum { MAX_LIST_LENGTH = 1 << 26 };

// `index` is small, so the header's own count decides.
static inline bool has_slot(Oop oop, size_t index) {
  return oop_has_pointers(oop) && object_header(oop) >> HEADER_SLOT_COUNT_SHIFT > index &&
         !oop_is_context(oop);
}

__attribute__((cold)) OUT_OF_LINE Oop unusual_part(Oop part, size_t needed) {
  part = object_follow(part);
  return has_slot(part, needed) ? part : 0;
}

// What a slot leads to, if that has a slot at `needed`; otherwise 0. These objects nearly always
// have only named slots, unlike any context or forwarder.
ALWAYS_INLINE Oop part_of(Oop holder, size_t index, size_t needed) {
  const Oop part = object_slot(holder, index);
  if (UNLIKELY(oop_is_immediate(part) || object_format(part) != FORMAT_FIXED ||
               object_header(part) >> HEADER_SLOT_COUNT_SHIFT <= needed))
    return unusual_part(part, needed);
  if (part == 0) __builtin_unreachable();
  return part;
}

// The image's scheduler, checked once for each operation.
typedef struct Scheduler {
  Oop object;  // 0 if it is not well formed.
  Oop queues;
  Oop active;
} Scheduler;

ALWAYS_INLINE Scheduler find_scheduler(const Vm *vm) {
  const Oop specials = vm->heap.special_objects;
  const Oop binding =
      LIKELY(object_header(specials) >> HEADER_SLOT_COUNT_SHIFT > SPECIAL_SCHEDULER_ASSOCIATION)
          ? part_of(specials, SPECIAL_SCHEDULER_ASSOCIATION, ASSOCIATION_VALUE)
          : 0;
  if (UNLIKELY(binding == 0)) return (Scheduler){0};
  const Oop object = part_of(binding, ASSOCIATION_VALUE, SCHEDULER_ACTIVE_PROCESS);
  if (UNLIKELY(object == 0)) return (Scheduler){0};
  const Oop queues = object_slot_followed(object, SCHEDULER_PROCESS_LISTS);
  const Oop active = part_of(object, SCHEDULER_ACTIVE_PROCESS, PROCESS_LIST);
  return LIKELY(oop_is_array(queues) && active != 0) ? (Scheduler){object, queues, active}
                                                     : (Scheduler){0};
}

ALWAYS_INLINE Scheduler checked_scheduler(Vm *vm) {
  const Scheduler scheduler = find_scheduler(vm);
  if (scheduler.object == 0) vm_fatal(vm, "Processor is no longer a process scheduler");
  return scheduler;
}

Oop scheduler_object(const Vm *vm) { return find_scheduler(vm).object; }

Oop scheduler_active_process(Vm *vm) { return checked_scheduler(vm).active; }

static int64_t priority_of(Oop process) {
  const Oop priority = object_slot(process, PROCESS_PRIORITY);
  return LIKELY(oop_is_small_integer(priority)) ? small_integer_value(priority) : 0;
}

bool scheduler_is_process(Vm *vm, Oop oop) {
  return has_slot(oop, PROCESS_LIST) && priority_of(oop) >= 1 &&
         (size_t)priority_of(oop) <= object_slot_count(checked_scheduler(vm).queues);
}

bool scheduler_is_list(Oop oop) { return has_slot(oop, LIST_LAST_LINK); }

bool scheduler_is_semaphore(Oop oop) {
  return has_slot(oop, SEMAPHORE_EXCESS_SIGNALS) && !object_has_flag(oop, HEADER_STORE_CHECK) &&
         oop_is_small_integer(object_slot(oop, SEMAPHORE_EXCESS_SIGNALS));
}

static bool is_run_queue(Oop queues, Oop oop) {
  for (size_t i = 0; i < object_slot_count(queues); i++) {
    if (object_slot_followed(queues, i) == oop) return true;
  }
  return false;
}

bool scheduler_is_run_queue(Vm *vm, Oop oop) {
  return is_run_queue(checked_scheduler(vm).queues, oop);
}

bool scheduler_survives_replacing(Vm *vm, Oop object, Oop replacement) {
  const Scheduler scheduler = find_scheduler(vm);
  if (scheduler.object == 0) return true;
  if (object == scheduler.active) return scheduler_is_process(vm, replacement);
  if (object == scheduler.queues) return oop_is_array(replacement);
  // Each of the others needs two slots.
  return scheduler_is_list(replacement) || !scheduler_is_list(object) ||
         !(object == scheduler.object || object == vm->parked_processes ||
           object == vm_special(vm, SPECIAL_SCHEDULER_ASSOCIATION) ||
           is_run_queue(scheduler.queues, object));
}

ALWAYS_INLINE Oop run_queue_of(Vm *vm, Oop queues, Oop process) {
  const uint64_t index = (uint64_t)priority_of(process) - 1;
  const Oop queue = index < object_slot_count(queues) ? part_of(queues, index, LIST_LAST_LINK) : 0;
  if (queue == 0) vm_fatal(vm, "a process has an impossible priority");
  if (UNLIKELY(index >= vm->busy_queue_bound)) vm->busy_queue_bound = index + 1;
  return queue;
}

// 0 at the end of a list.
ALWAYS_INLINE Oop link_at(const Vm *vm, Oop holder, size_t index) {
  return object_slot(holder, index) == vm_nil(vm) ? 0 : part_of(holder, index, PROCESS_LIST);
}

ALWAYS_INLINE void append(Vm *vm, Oop list, Oop process) {
  const Oop last = link_at(vm, list, LIST_FIRST_LINK) != 0 ? link_at(vm, list, LIST_LAST_LINK) : 0;
  if (last == 0) {
    heap_store(&vm->heap, list, LIST_FIRST_LINK, process);
  } else {
    heap_store(&vm->heap, last, PROCESS_NEXT_LINK, process);
  }
  object_init_slot(process, PROCESS_NEXT_LINK, vm_nil(vm));
  heap_store(&vm->heap, list, LIST_LAST_LINK, process);
  heap_store(&vm->heap, process, PROCESS_LIST, list);
}

void scheduler_append(Vm *vm, Oop list, Oop process) { append(vm, list, process); }

static void prepend(Vm *vm, Oop list, Oop process) {
  const Oop first = link_at(vm, list, LIST_FIRST_LINK);
  if (first == 0) {
    scheduler_append(vm, list, process);
    return;
  }
  heap_store(&vm->heap, process, PROCESS_NEXT_LINK, first);
  heap_store(&vm->heap, list, LIST_FIRST_LINK, process);
  heap_store(&vm->heap, process, PROCESS_LIST, list);
}

ALWAYS_INLINE void unlink_after(Vm *vm, Oop list, Oop previous, Oop process) {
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

ALWAYS_INLINE Oop remove_first(Vm *vm, Oop list) {
  const Oop first = link_at(vm, list, LIST_FIRST_LINK);
  if (first != 0) unlink_after(vm, list, 0, first);
  return first;
}

Oop scheduler_remove_first(Vm *vm, Oop list) { return remove_first(vm, list); }

bool scheduler_remove(Vm *vm, Oop list, Oop process) {
  Oop previous = 0;
  Oop link = link_at(vm, list, LIST_FIRST_LINK);
  for (int length = 0; link != 0 && link != process && length < MAX_LIST_LENGTH; length++) {
    previous = link;
    link = link_at(vm, link, PROCESS_NEXT_LINK);
  }
  if (link != process) return false;
  unlink_after(vm, list, previous, process);
  return true;
}

Oop scheduler_first_waiter(const Vm *vm, Oop semaphore) {
  return scheduler_is_semaphore(semaphore) ? link_at(vm, semaphore, LIST_FIRST_LINK) : 0;
}

void scheduler_raise_above(Vm *vm, Oop process, Oop other) {
  if (scheduler_is_process(vm, other) && priority_of(process) <= priority_of(other) &&
      (size_t)priority_of(other) < object_slot_count(checked_scheduler(vm).queues)) {
    object_init_slot(process, PROCESS_PRIORITY, small_integer_from(priority_of(other) + 1));
  }
}

static void make_runnable(Vm *vm, Oop queues, Oop process, bool at_front) {
  (at_front ? prepend : scheduler_append)(vm, run_queue_of(vm, queues, process), process);
}

void scheduler_make_runnable(Vm *vm, Oop process, bool at_front) {
  make_runnable(vm, checked_scheduler(vm).queues, process, at_front);
}

ALWAYS_INLINE Oop deactivate(Vm *vm, Oop process, Oop value) {
  heap_store(&vm->heap, process, PROCESS_SUSPENDED_CONTEXT, stack_suspend(vm, value));
  return process;
}

Oop scheduler_deactivate(Vm *vm, Oop value) {
  return deactivate(vm, scheduler_active_process(vm), value);
}

ALWAYS_INLINE Oop activate(Vm *vm, Oop scheduler, Oop process) {
  const Oop context = object_slot_followed(process, PROCESS_SUSPENDED_CONTEXT);
  vm->statistics.process_switches++;
  // The image may have queued it by hand.
  if (UNLIKELY(!object_has_flag(process, HEADER_KNOWN_TO_CODE))) process_registry_add(vm, process);
  heap_store(&vm->heap, scheduler, SCHEDULER_ACTIVE_PROCESS, process);
  object_init_slot(process, PROCESS_LIST, vm_nil(vm));
  object_init_slot(process, PROCESS_SUSPENDED_CONTEXT, vm_nil(vm));
  return context;
}

Oop scheduler_activate(Vm *vm, Oop process) {
  return activate(vm, checked_scheduler(vm).object, process);
}

ALWAYS_INLINE Oop transfer_to(Vm *vm, const Scheduler *scheduler, Oop process, Oop value) {
  deactivate(vm, scheduler->active, value);
  return stack_resume(vm, activate(vm, scheduler->object, process));
}

// A process that was ended while it stood in a queue is dropped.
ALWAYS_INLINE bool can_run(const Vm *vm, Oop process) {
  const Oop context = object_slot_followed(process, PROCESS_SUSPENDED_CONTEXT);
  return context_is_well_formed(context) &&
         (context_is_married(context) || object_slot(context, CONTEXT_PC) != vm_nil(vm));
}

// From the first `count` queues; 0 if there is none.
static Oop take_best_runnable(Vm *vm, Oop queues, size_t count) {
  const Oop nil = vm_nil(vm);
  for (size_t index = count; index-- > 0;) {
    const Oop queue = object_slot_followed(queues, index);
    if (oop_is_immediate(queue) || object_slot(queue, LIST_FIRST_LINK) == nil ||
        !scheduler_is_list(queue)) {
      continue;
    }
    vm->busy_queue_bound = index + 1;
    for (Oop process; (process = remove_first(vm, queue)) != 0;) {
      if (can_run(vm, process)) return process;
    }
  }
  return 0;
}

bool scheduler_has_runnable(Vm *vm) {
  const Scheduler scheduler = checked_scheduler(vm);
  const int64_t priority = priority_of(scheduler.active);
  for (int64_t index = 0; index < priority && (size_t)index < object_slot_count(scheduler.queues);
       index++) {
    const Oop queue = object_slot_followed(scheduler.queues, (size_t)index);
    if (scheduler_is_list(queue) && link_at(vm, queue, LIST_FIRST_LINK) != 0) return true;
  }
  return false;
}

bool scheduler_should_give_way(Vm *vm) {
  if ((vm->settings.flags & SNAPSHOT_FLAG_PREEMPTION_DOES_NOT_YIELD) != 0) return false;
  const Scheduler scheduler = checked_scheduler(vm);
  return link_at(vm, run_queue_of(vm, scheduler.queues, scheduler.active), LIST_FIRST_LINK) != 0;
}

Oop scheduler_wait(Vm *vm, Oop list, Oop value) {
  const Scheduler scheduler = checked_scheduler(vm);
  const size_t count = object_slot_count(scheduler.queues);
  Oop next = take_best_runnable(vm, scheduler.queues,
                                vm->busy_queue_bound < count ? vm->busy_queue_bound : count);
  if (next == 0) next = take_best_runnable(vm, scheduler.queues, count);
  if (next == 0) vm_fatal(vm, "no process can run: every one is waiting or has ended");
  if (list != 0) {
    append(vm, list, scheduler.active);
  } else {
    stack_flush_if_ended(vm);
  }
  return transfer_to(vm, &scheduler, next, value);
}

Oop scheduler_resume(Vm *vm, Oop process, Oop value) {
  const Scheduler scheduler = checked_scheduler(vm);
  if ((uint64_t)priority_of(process) - 1 >= object_slot_count(scheduler.queues)) return value;
  if (priority_of(process) <= priority_of(scheduler.active)) {
    make_runnable(vm, scheduler.queues, process, false);
    return value;
  }
  if (!can_run(vm, process)) return value;
  make_runnable(vm, scheduler.queues, scheduler.active,
                (vm->settings.flags & SNAPSHOT_FLAG_PREEMPTION_DOES_NOT_YIELD) != 0);
  return transfer_to(vm, &scheduler, process, value);
}

Oop scheduler_signal(Vm *vm, Oop semaphore, Oop value) {
  const Oop process = remove_first(vm, semaphore);
  if (process != 0) return scheduler_resume(vm, process, value);
  const int64_t excess = small_integer_value(object_slot(semaphore, SEMAPHORE_EXCESS_SIGNALS));
  if (excess < SMALL_INTEGER_MAX) {
    object_init_slot(semaphore, SEMAPHORE_EXCESS_SIGNALS, small_integer_from(excess + 1));
  }
  return value;
}

Oop scheduler_yield(Vm *vm, Oop value) {
  const Scheduler scheduler = checked_scheduler(vm);
  const Oop queue = run_queue_of(vm, scheduler.queues, scheduler.active);
  for (Oop peer; (peer = remove_first(vm, queue)) != 0;) {
    if (UNLIKELY(!can_run(vm, peer))) continue;
    append(vm, queue, scheduler.active);
    return transfer_to(vm, &scheduler, peer, value);
  }
  return value;
}

Oop scheduler_park(Vm *vm) {
  if (vm->parked_processes == 0) {
    const Oop semaphore = heap_allocate_special(&vm->heap, SPECIAL_CLASS_SEMAPHORE, FORMAT_FIXED,
                                                SEMAPHORE_EXCESS_SIGNALS + 1);
    object_init_slot(semaphore, LIST_FIRST_LINK, vm_nil(vm));
    object_init_slot(semaphore, LIST_LAST_LINK, vm_nil(vm));
    object_init_slot(semaphore, SEMAPHORE_EXCESS_SIGNALS, small_integer_from(0));
    vm->parked_processes = semaphore;
  }
  return scheduler_wait(vm, vm->parked_processes, vm_nil(vm));
}

Oop scheduler_wake_parked(Vm *vm, Oop value) {
  if (vm->parked_processes == 0) return value;
  for (Oop process; (process = remove_first(vm, vm->parked_processes)) != 0;) {
    value = scheduler_resume(vm, process, value);
  }
  return value;
}
