#include "vm/runtime/diagnostics.h"

#include <inttypes.h>

#include "vm/runtime/lookup.h"
#include "vm/runtime/scheduler.h"
#include "vm/runtime/walker.h"

enum { NAME_SIZE = 160, DEFAULT_FRAMES_TO_LOG = 40, MAX_BLOCK_NESTING = 64 };

static void copy_text(Oop text, char *buffer, size_t size) {
  const size_t length = object_byte_count(text);
  snprintf(buffer, size, "%.*s", (int)(length < size ? length : size),
           (const char *)object_bytes(text));
}

// The place of a class's name differs between images; it is the first string among its slots.
static Oop name_of(Oop class_object) {
  for (size_t i = CLASS_MINIMUM_SLOTS; i < object_pointer_slot_count(class_object); i++) {
    const Oop slot = object_slot_followed(class_object, i);
    if (oop_is_bytes(slot)) return slot;
  }
  return 0;
}

static Oop sole_instance_of(Vm *vm, Oop metaclass) {
  for (size_t i = CLASS_MINIMUM_SLOTS; i < object_pointer_slot_count(metaclass); i++) {
    const Oop slot = object_slot_followed(metaclass, i);
    if (oop_has_class_shape(slot) && heap_class_of(&vm->heap, slot) == metaclass) return slot;
  }
  return 0;
}

void diagnostics_class_name(Vm *vm, Oop class_object, char *buffer, size_t size) {
  snprintf(buffer, size, "?");
  if (class_object == 0 || !oop_has_class_shape(class_object)) return;
  // A metaclass has no name. A class too may hold an instance of itself, as a singleton does.
  const Oop instance = name_of(class_object) == 0 ? sole_instance_of(vm, class_object) : 0;
  const Oop name = name_of(instance != 0 ? instance : class_object);
  if (name != 0) copy_text(name, buffer, size);
  if (instance != 0) snprintf(buffer + strlen(buffer), size - strlen(buffer), " class");
}

void diagnostics_describe(Vm *vm, Oop object, char *buffer, size_t size) {
  char text[NAME_SIZE];
  object = object_follow(object);
  if (oop_is_small_integer(object)) {
    snprintf(buffer, size, "%" PRId64, small_integer_value(object));
  } else if (oop_is_character(object)) {
    snprintf(buffer, size, "Character value: %" PRIu32, character_value(object));
  } else if (oop_is_small_float(object)) {
    snprintf(buffer, size, "%.17g", small_float_value(object));
  } else if (object - vm_nil(vm) <= vm->heap.true_object - vm_nil(vm)) {
    snprintf(buffer, size, "%s",
             object == vm_nil(vm)             ? "nil"
             : object == vm->heap.true_object ? "true"
                                              : "false");
  } else if (oop_has_class_shape(object) &&
             heap_class_at(&vm->heap, object_hash(object)) == object) {
    diagnostics_class_name(vm, object, buffer, size);
  } else {
    diagnostics_class_name(vm, heap_class_of(&vm->heap, object), text, sizeof text);
    if (oop_is_bytes(object) &&
        (strstr(text, "String") != NULL || strstr(text, "Symbol") != NULL)) {
      copy_text(object, text, sizeof text);
      snprintf(buffer, size, "'%s'", text);
    } else {
      snprintf(buffer, size, "%s %s", strchr("AEIOU", text[0]) != NULL ? "an" : "a", text);
    }
  }
}

static Oop last_literal(Oop code) {
  const uint32_t count = method_literal_count(code);
  return count == 0 || count >= object_slot_count(code) ? small_integer_from(0)
                                                        : method_literal(code, count - 1);
}

static void print_method_name(Vm *vm, Oop method, bool is_block, char *buffer, size_t size) {
  char class_name[NAME_SIZE] = "?";
  char selector_name[NAME_SIZE] = "?";
  if (oop_is_compiled_code(method)) {
    for (int i = 0; i < MAX_BLOCK_NESTING && oop_is_compiled_code(last_literal(method)); i++) {
      method = last_literal(method);
    }
    const Routine stand_in = {.method = method};
    diagnostics_class_name(vm, routine_method_class(vm, &stand_in), class_name, sizeof class_name);
    const Oop selector = lookup_selector_of_method(method);
    if (selector != 0) copy_text(selector, selector_name, sizeof selector_name);
  }
  snprintf(buffer, size, "%s%s>>%s", is_block ? "[] in " : "", class_name, selector_name);
}

void routine_print_name(Vm *vm, const Routine *routine, char *buffer, size_t size) {
  print_method_name(vm, routine->method, routine->is_block, buffer, size);
}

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
        diagnostics_describe(vm, walker->frame->self, receiver, sizeof receiver);
      }
    } else {
      print_method_name(vm, object_slot_followed(walker->at.context, CONTEXT_METHOD),
                        object_slot(walker->at.context, CONTEXT_CLOSURE) != vm_nil(vm), name,
                        sizeof name);
      diagnostics_describe(vm, object_slot(walker->at.context, CONTEXT_RECEIVER), receiver,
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
