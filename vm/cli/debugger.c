#include "vm/cli/debugger.h"

#include <inttypes.h>

#include "vm/runtime/scheduling/diagnostics.h"
#include "vm/runtime/sends/names.h"

enum { MOST_ELEMENTS = 64 };

static Vm *debugged_vm;

// Nothing in the VM calls them, and the linker drops what nothing refers to.
static void (*volatile for_debuggers[3])(void);

void debugger_attach(Vm *vm) {
  debugged_vm = vm;
  for_debuggers[0] = (void (*)(void))debugger_print_object;
  for_debuggers[1] = debugger_print_stack;
  for_debuggers[2] = debugger_print_all_stacks;
}

static bool is_ready(void) {
  if (!debugged_vm) fputs("No image is loaded yet.\n", stderr);
  return debugged_vm != NULL;
}

static void print_line(Oop object) {
  char description[200];
  names_describe(debugged_vm, object, description, sizeof description);
  fprintf(stderr, "0x%" PRIx64 "  %s\n", object, description);
}

static void print_header(Oop object) {
  fprintf(stderr, "  class index %u, format %u, %zu slots, hash %u%s%s\n",
          object_class_index(object), object_format(object), object_slot_count(object),
          object_hash(object), object_is_immutable(object) ? ", read-only" : "",
          object_is_pinned(object) ? ", pinned" : "");
}

void debugger_print_object(Oop object) {
  if (!is_ready()) return;
  print_line(object);
  if (oop_is_immediate(object)) return;
  print_header(object);
  size_t pointers = object_pointer_slot_count(object);
  for (size_t i = 0; i < pointers && i < MOST_ELEMENTS; i++) {
    fprintf(stderr, "  %2zu: ", i);
    print_line(object_slot(object, i));
  }
  if (object_format(object) < FORMAT_WORDS_64) return;
  size_t first = pointers * OBJECT_SLOT_BYTES;
  fputs("  bytes:", stderr);
  for (size_t i = first; i < object_byte_count(object) && i < first + MOST_ELEMENTS; i++) {
    fprintf(stderr, " %02x", object_bytes(object)[i]);
  }
  fputc('\n', stderr);
}

void debugger_print_stack(void) {
  if (is_ready()) diagnostics_print_stack(debugged_vm, stderr);
}

void debugger_print_all_stacks(void) {
  if (is_ready()) diagnostics_print_all_stacks(debugged_vm, stderr);
}
