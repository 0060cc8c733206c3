#include "vm/runtime/scheduling/diagnostics.h"

#include <inttypes.h>

#include "vm/runtime/frames/walker.h"
#include "vm/runtime/scheduling/scheduler.h"
#include "vm/runtime/sends/names.h"

enum { DEFAULT_FRAMES_TO_LOG = 40 };

static void print_chain(Vm *vm, Walker *walker, FILE *out) {
  const uint32_t limit =
      vm->options.max_frames_to_log != 0 ? vm->options.max_frames_to_log : DEFAULT_FRAMES_TO_LOG;
  for (uint32_t count = 0; !walker_at_end(walker); count++, walker_advance(walker)) {
    if (count == limit) {
      fputs("  ... (--maxFramesToLog shows more)\n", out);
      return;
    }
    char name[3 * NAME_SIZE];
    char receiver[2 * NAME_SIZE] = "optimised";
    if (walker->frame != NULL) {
      routine_print_name(vm, walker->at.routine, name, sizeof name);
      if (!frame_is_optimized(walker->frame)) {
        names_describe(vm, walker->frame->self, receiver, sizeof receiver);
      }
    } else {
      names_of_method(vm, object_slot_followed(walker->at.context, CONTEXT_METHOD),
                      object_slot(walker->at.context, CONTEXT_CLOSURE) != vm_nil(vm), name,
                      sizeof name);
      names_describe(vm, object_slot(walker->at.context, CONTEXT_RECEIVER), receiver,
                     sizeof receiver);
    }
    fprintf(out, "  %s  (%s)\n", name, receiver);
  }
}

void diagnostics_print_stack(Vm *vm, FILE *out) {
  if (vm->frame == NULL || vm->stacks->current == NULL) return;
  Walker walker;
  walker_start_at_frame(&walker, vm, vm->frame);
  print_chain(vm, &walker, out);
  fflush(out);
}

typedef struct ProcessPrinter {
  Vm *vm;
  FILE *out;
} ProcessPrinter;

static void print_heading(const char *state, Oop process, FILE *out) {
  fprintf(out, "%s process %" PRIu32 " at priority %" PRId64 "\n", state, object_hash(process),
          small_integer_value(object_slot(process, PROCESS_PRIORITY)));
}

static void print_suspended(void *argument, Oop process) {
  const ProcessPrinter *printer = argument;
  Walker walker;
  walker_start_at_context(&walker, printer->vm, object_slot(process, PROCESS_SUSPENDED_CONTEXT));
  const bool is_queued = object_slot(process, PROCESS_LIST) != vm_nil(printer->vm);
  if (walker_at_end(&walker)) return;
  print_heading(is_queued ? "Waiting" : "Suspended", process, printer->out);
  print_chain(printer->vm, &walker, printer->out);
}

void diagnostics_print_all_stacks(Vm *vm, FILE *out) {
  if (scheduler_object(vm) == 0) return;
  const Oop active = scheduler_active_process(vm);
  print_heading("Active", active, out);
  diagnostics_print_stack(vm, out);
  ProcessPrinter printer = {vm, out};
  heap_each_instance(&vm->heap, heap_class_of(&vm->heap, active), print_suspended, &printer);
  fflush(out);
}
