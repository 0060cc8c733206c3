#include "vm/insight/heap/dump.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "vm/runtime/frames/stack.h"
#include "vm/runtime/scheduling/events.h"
#include "vm/runtime/scheduling/foreign_call.h"
#include "vm/runtime/scheduling/scheduler.h"

// In the process itself, since a copy would double the memory of a server that may have none left.
static bool write_here(Vm *vm, int descriptor, SnapshotError *error) {
  stack_flush_all(vm);
  heap_store(&vm->heap, scheduler_active_process(vm), PROCESS_SUSPENDED_CONTEXT, vm->frame->self);
  const bool is_written = snapshot_write(&vm->heap, &vm->settings, descriptor, error);
  object_init_slot(scheduler_active_process(vm), PROCESS_SUSPENDED_CONTEXT, vm_nil(vm));
  return is_written;
}

// Writing moves objects, whose addresses the foreign code may hold.
static bool write_in_child(Vm *vm, int descriptor, SnapshotError *error) {
  int ends[2];
  const bool has_pipe = pipe(ends) == 0;
  const pid_t child = has_pipe ? events_fork(vm) : -1;
  if (child == 0) {
    if (write_here(vm, descriptor, error)) error->message[0] = '\0';
    _exit(write(ends[1], error, sizeof *error) < 0);
  }
  snprintf(error->message, sizeof error->message,
           "a copy of the VM was to write the image, but %s%s",
           child < 0 ? "cannot be made: " : "died, perhaps for lack of memory",
           child < 0 ? strerror(errno) : "");
  if (!has_pipe) return false;
  close(ends[1]);
  const bool has_answered = child > 0 && read(ends[0], error, sizeof *error) == sizeof *error;
  close(ends[0]);
  if (child > 0) waitpid(child, NULL, 0);
  return has_answered && error->message[0] == '\0';
}

bool dump_write(Vm *vm, int descriptor, SnapshotError *error) {
  return (foreign_call_is_running(vm) ? write_in_child : write_here)(vm, descriptor, error);
}
