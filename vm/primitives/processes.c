// Primitives on processes, semaphores and the timer.
#include "vm/primitives/clocks.h"
#include "vm/primitives/support.h"
#include "vm/runtime/frames/stack.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/process_registry.h"
#include "vm/runtime/scheduling/scheduler.h"

PRIMITIVE(signal_semaphore) {
  if (!scheduler_is_semaphore(args[0])) return primitive_fail(ERROR_BAD_RECEIVER);
  const Oop waiter = object_slot_followed(args[0], LIST_FIRST_LINK);
  if (waiter != vm_nil(vm) && !scheduler_is_process(vm, waiter)) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  return scheduler_signal(vm, args[0], args[0]);
}

PRIMITIVE(wait_on_semaphore) {
  const Oop semaphore = args[0];
  if (!scheduler_is_semaphore(semaphore)) return primitive_fail(ERROR_BAD_RECEIVER);
  const int64_t excess = small_integer_value(object_slot(semaphore, SEMAPHORE_EXCESS_SIGNALS));
  if (excess <= 0) return scheduler_wait(vm, semaphore, semaphore);
  object_init_slot(semaphore, SEMAPHORE_EXCESS_SIGNALS, small_integer_from(excess - 1));
  return semaphore;
}

PRIMITIVE(resume_process) {
  if (!scheduler_is_process(vm, args[0]) ||
      !context_is_well_formed(object_slot_followed(args[0], PROCESS_SUSPENDED_CONTEXT))) {
    return primitive_fail(ERROR_GENERIC);
  }
  process_registry_add(vm, args[0]);
  return scheduler_resume(vm, args[0], args[0]);
}

PRIMITIVE(suspend_process) {
  const Oop process = args[0];
  if (process == scheduler_active_process(vm)) return scheduler_wait(vm, 0, vm_nil(vm));
  if (!scheduler_is_process(vm, process)) return primitive_fail(ERROR_BAD_RECEIVER);
  const Oop list = object_slot_followed(process, PROCESS_LIST);
  if (!scheduler_is_list(list) || !scheduler_remove(vm, list, process)) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  object_init_slot(process, PROCESS_LIST, vm_nil(vm));
  return list;
}

PRIMITIVE(yield) { return scheduler_yield(vm, args[0]); }

static Oop set_timer(Vm *vm, Oop *args, uint64_t deadline) {
  const bool cancels = args[1] == vm_nil(vm);
  if (!cancels && !scheduler_is_semaphore(args[1])) return primitive_fail(ERROR_BAD_ARGUMENT);
  heap_store(&vm->heap, vm->heap.special_objects, SPECIAL_TIMER_SEMAPHORE, args[1]);
  events_set_timer(vm, cancels ? 0 : deadline == 0 ? 1 : deadline);
  return args[0];
}

PRIMITIVE(signal_at_microseconds) {
  uint64_t deadline = 0;
  if (!support_to_uint64(args[2], &deadline)) return primitive_fail(ERROR_BAD_ARGUMENT);
  return set_timer(vm, args, deadline);
}

// The time is on the millisecond clock, which wraps: the nearer half of its range is past.
PRIMITIVE(signal_at_milliseconds) {
  if (!oop_is_small_integer(args[2])) return primitive_fail(ERROR_BAD_ARGUMENT);
  const int64_t now = clocks_milliseconds();
  const int64_t ahead = (small_integer_value(args[2]) - now) & MILLISECOND_CLOCK_MASK;
  return set_timer(
      vm, args, events_clock() + (ahead > MILLISECOND_CLOCK_MASK / 2 ? 0 : (uint64_t)ahead * 1000));
}

PRIMITIVE(set_interrupt_semaphore) {
  vm->handles_interrupts = scheduler_is_semaphore(args[1]);
  heap_store(&vm->heap, vm->heap.special_objects, SPECIAL_INTERRUPT_SEMAPHORE,
             vm->handles_interrupts ? args[1] : vm_nil(vm));
  return args[0];
}

PRIMITIVE(relinquish_processor) {
  int64_t microseconds = 0;
  if (!support_to_range(args[1], 0, SMALL_INTEGER_MAX, &microseconds)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  events_sleep(vm, microseconds);
  return events_serve_switching(vm, args[0]);
}

NUMBERED_PRIMITIVES(
    {85, signal_semaphore, 0, 0,
     MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_SWITCH_PROCESS | MAY_USE_FRAMES},
    {86, wait_on_semaphore, 0, 0,
     MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_SWITCH_PROCESS | MAY_USE_FRAMES},
    {87, resume_process, 0, 0,
     MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_SWITCH_PROCESS | MAY_USE_FRAMES},
    {88, suspend_process, 0, 0,
     MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_SWITCH_PROCESS | MAY_USE_FRAMES},
    {134, set_interrupt_semaphore, 1, 1}, {136, signal_at_milliseconds, 2, 2},
    {167, yield, 0, 0,
     MAY_READ | MAY_WRITE_OTHERS | MAY_ALLOCATE | MAY_SWITCH_PROCESS | MAY_USE_FRAMES},
    {230, relinquish_processor, 1, 1}, {242, signal_at_microseconds, 2, 2})
