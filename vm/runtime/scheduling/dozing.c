#include "vm/runtime/scheduling/dozing.h"

#include "platform/clock.h"
#include "vm/runtime/frames/stack.h"
#include "vm/runtime/scheduling/event_source.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/scheduler.h"

// In microseconds.
enum { QUIET_BEFORE_DOZING = 1000000, DOZE = 100000 };

// Not the active process, which goes on to run the command line.
static void note_saved_process(void *context, Oop process) {
  Vm *vm = context;
  Dozing *dozing = &vm->dozing;
  if (dozing->saved_count == DOZING_MAX_PROCESSES || process == scheduler_active_process(vm) ||
      !scheduler_is_process(vm, process)) {
    return;
  }
  const Oop top = object_slot_followed(process, PROCESS_SUSPENDED_CONTEXT);
  if (context_is_well_formed(top) && object_slot(top, CONTEXT_PC) != vm_nil(vm)) {
    dozing->saved[dozing->saved_count++] = process;
  }
}

void dozing_start(Vm *vm) {
  if (vm->options.keeps_exact_delays) return;
  vm->dozing.has_done_io = true;
  heap_each_instance(&vm->heap, heap_class_of(&vm->heap, scheduler_active_process(vm)),
                     note_saved_process, vm);
}

void dozing_visit_weakly(Vm *vm, HeapVisitor *visitor) {
  Dozing *dozing = &vm->dozing;
  for (uint32_t i = dozing->saved_count; i-- > 0;) {
    if (!heap_visit_weak(visitor, &dozing->saved[i])) {
      dozing->saved[i] = dozing->saved[--dozing->saved_count];
    }
  }
}

static bool is_saved(const Dozing *dozing, Oop process) {
  for (uint32_t i = 0; i < dozing->saved_count; i++) {
    if (dozing->saved[i] == process) return true;
  }
  return false;
}

// The image's timer process sets the deadline, having preempted the process that asked for a delay.
// If the deadline comes forward, it is that delay's, and the one before is the next of any other.
void dozing_note_deadline(Vm *vm, uint64_t previous, uint64_t deadline) {
  Dozing *dozing = &vm->dozing;
  dozing->wake_time = 0;
  if (deadline == 0 || deadline >= previous || dozing->saved_count == 0) return;
  const uint64_t end = events_clock() + DOZE;
  if (deadline < end && is_saved(dozing, scheduler_only_busy_process(vm))) {
    dozing->wake_time = previous < end ? previous : end;
  }
}

uint64_t dozing_wake_time(Vm *vm, uint64_t deadline) {
  Dozing *dozing = &vm->dozing;
  const int64_t now = platform_monotonic_microseconds();
  if (dozing->has_done_io) {
    dozing->has_done_io = false;
    dozing->quiet_since = now;
  }
  if (dozing->wake_time == 0 || now - dozing->quiet_since < QUIET_BEFORE_DOZING ||
      !event_source_is_watching(vm->event_source)) {
    return deadline;
  }
  vm->statistics.dozes++;
  return dozing->wake_time;
}
