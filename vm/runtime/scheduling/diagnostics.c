#include "vm/runtime/scheduling/diagnostics.h"

#include <inttypes.h>

#include "platform/dynamic_library.h"
#include "vm/runtime/frames/walker.h"
#include "vm/runtime/scheduling/foreign_call.h"
#include "vm/runtime/scheduling/process_registry.h"
#include "vm/runtime/scheduling/scheduler.h"
#include "vm/runtime/sends/names.h"

enum { DEFAULT_FRAMES_TO_LOG = 40, FRAMES_TO_SEARCH = 12, SLOTS_TO_SEARCH = 64 };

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

// ---- Finding processes

typedef struct ProcessSearch {
  Vm *vm;
  void (*action)(void *context, Oop process, ProcessState state);
  void *context;
} ProcessSearch;

static Walker walker_at_process(Vm *vm, Oop process) {
  Walker walker;
  walker_start_at_context(&walker, vm, object_slot(process, PROCESS_SUSPENDED_CONTEXT));
  return walker;
}

// Pharo leaves an ended process, like a new one, with a single context.
static bool is_under_way(Vm *vm, Oop process) {
  Walker walker = walker_at_process(vm, process);
  if (walker_at_end(&walker)) return false;
  walker_advance(&walker);
  return !walker_at_end(&walker) &&
         names_variable_value(vm, process, "isTerminated") != vm->heap.true_object;
}

static void classify(void *argument, Oop process) {
  const ProcessSearch *search = argument;
  Vm *vm = search->vm;
  if (process == scheduler_active_process(vm) || !scheduler_is_process(vm, process)) return;
  const Oop list = object_slot_followed(process, PROCESS_LIST);
  if (list != vm_nil(vm)) {
    const bool is_ready = !scheduler_is_semaphore(list) && scheduler_is_run_queue(vm, list);
    search->action(search->context, process, is_ready ? PROCESS_READY : PROCESS_WAITING);
  } else if (is_under_way(vm, process)) {
    search->action(search->context, process, PROCESS_SUSPENDED);
  }
}

void diagnostics_each_process(Vm *vm,
                              void (*action)(void *context, Oop process, ProcessState state),
                              void *context) {
  if (scheduler_object(vm) == 0) return;
  action(context, scheduler_active_process(vm), PROCESS_RUNNING);
  process_registry_each(vm, classify, &(ProcessSearch){vm, action, context});
}

// ---- Printing them

static void print_process_name(Vm *vm, Oop process, FILE *out) {
  char name[NAME_SIZE];
  if (names_of_process(vm, process, name, sizeof name)) {
    fprintf(out, "process '%s'", name);
  } else if (object_hash(process) != 0) {
    fprintf(out, "process %" PRIu32, object_hash(process));
  } else {
    fputs("process (unnamed)", out);
  }
}

// 0 where only the optimiser could tell.
static Oop receiver_at(const Walker *walker) {
  if (walker->at.context != 0) return object_slot_followed(walker->at.context, CONTEXT_RECEIVER);
  if (!frame_is_optimized(walker->frame)) return object_follow(walker->frame->self);
  if (walker->at.level != 0 || walker->at.routine->is_block) return 0;
  return object_follow(*frame_slot(walker->frame, walker->at.routine, -1));
}

static bool print_if_holder(Vm *vm, Oop holder, Oop list, FILE *out) {
  if (holder == 0 || !oop_has_pointers(holder) || oop_is_context(holder) ||
      scheduler_is_process(vm, holder) ||
      oop_class_index(holder) == CLASS_INDEX_FULL_BLOCK_CLOSURE) {
    return false;
  }
  for (size_t i = 0; i < object_pointer_slot_count(holder) && i < SLOTS_TO_SEARCH; i++) {
    char variable[NAME_SIZE], description[2 * NAME_SIZE];
    if (object_slot_followed(holder, i) != list ||
        !names_of_variable(vm, holder, i, variable, sizeof variable))
      continue;
    names_describe(vm, holder, description, sizeof description);
    fprintf(out, "the %s of %s", variable, description);
    const Oop owner = names_variable_value(vm, holder, "owner");
    if (owner != 0 && scheduler_is_process(vm, owner)) {
      fputs(", held by ", out);
      print_process_name(vm, owner, out);
    }
    return true;
  }
  return false;
}

static bool print_if_class_variable(Vm *vm, Oop receiver, Oop list, FILE *out) {
  const Oop class_object =
      receiver == 0 || names_is_class(vm, receiver) ? receiver : heap_class_of(&vm->heap, receiver);
  const Oop table = class_object != 0 ? names_binding_table(vm, class_object) : 0;
  for (size_t i = 0; table != 0 && i < object_slot_count(table); i++) {
    const Oop binding = object_slot_followed(table, i);
    char variable[NAME_SIZE], class_name[NAME_SIZE];
    if (!names_of_binding(binding, variable, sizeof variable) ||
        object_slot_followed(binding, ASSOCIATION_VALUE) != list)
      continue;
    names_of_class(vm, class_object, class_name, sizeof class_name);
    fprintf(out, "the class variable %s of %s", variable, class_name);
    return true;
  }
  return false;
}

static const char *purpose_of(Vm *vm, Oop list) {
  if (list == vm->parked_processes) return "a primitive";
  if (list == vm_special(vm, SPECIAL_TIMER_SEMAPHORE)) return "the timer";
  if (list == vm_special(vm, SPECIAL_LOW_SPACE_SEMAPHORE)) return "low space";
  if (list == vm_special(vm, SPECIAL_FINALIZATION_SEMAPHORE)) return "finalisation";
  if (list == vm_special(vm, SPECIAL_INTERRUPT_SEMAPHORE)) return "an interrupt";
  return NULL;
}

// A semaphore has no name, but a receiver near the top of the stack usually has it in a variable.
static void print_cause_of_wait(Vm *vm, Oop process, FILE *out) {
  const Oop list = object_slot_followed(process, PROCESS_LIST);
  const char *purpose = purpose_of(vm, list);
  if (purpose != NULL) {
    fprintf(out, ", for %s", purpose);
    return;
  }
  fputs(", on ", out);
  Walker walker = walker_at_process(vm, process);
  for (int i = 0; i < FRAMES_TO_SEARCH && !walker_at_end(&walker); i++, walker_advance(&walker)) {
    const Oop receiver = receiver_at(&walker);
    if (print_if_holder(vm, receiver, list, out) ||
        print_if_class_variable(vm, receiver, list, out))
      return;
  }
  char description[2 * NAME_SIZE];
  names_describe(vm, list, description, sizeof description);
  fputs(description, out);
}

typedef struct ProcessPrinter {
  Vm *vm;
  FILE *out;
} ProcessPrinter;

static void print_process(void *context, Oop process, ProcessState state) {
  static const char *const headings[PROCESS_STATE_COUNT] = {"Active ", "Ready ", "Waiting ",
                                                            "Suspended "};
  Vm *vm = ((ProcessPrinter *)context)->vm;
  FILE *out = ((ProcessPrinter *)context)->out;
  fputs(headings[state], out);
  print_process_name(vm, process, out);
  fprintf(out, " at priority %" PRId64,
          small_integer_value(object_slot(process, PROCESS_PRIORITY)));
  if (state == PROCESS_WAITING) print_cause_of_wait(vm, process, out);
  if (state == PROCESS_RUNNING && foreign_call_is_running(vm)) {
    const char *function = platform_library_function_name(vm->foreign_function);
    fprintf(out, ", in a foreign call%s%s", function != NULL ? " of " : "",
            function != NULL ? function : "");
  }
  fputc('\n', out);
  if (state == PROCESS_RUNNING) {
    diagnostics_print_stack(vm, out);
  } else {
    Walker walker = walker_at_process(vm, process);
    print_chain(vm, &walker, out);
  }
}

void diagnostics_print_all_stacks(Vm *vm, FILE *out) {
  diagnostics_each_process(vm, print_process, &(ProcessPrinter){vm, out});
  fflush(out);
}
