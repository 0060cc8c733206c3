// The ways out of a run.
#include <stdarg.h>
#include <stdlib.h>

#include "vm/runtime/state/state.h"

_Noreturn static void leave(Vm *vm, int status) {
  if (status == 0 && vm->rescue.is_needed) {
    fputs("fresnel: exiting with status 1, because the last save failed\n", stderr);
    status = EXIT_FAILURE;
  }
  if (vm->observer != NULL && !vm->observer->finish(vm) && status == 0) status = EXIT_FAILURE;
  if (vm->before_exit != NULL) vm->before_exit(vm);
  if (vm->options.print_statistics) {
    fflush(stdout);
    vm->print_statistics(vm, stderr);
  }
  exit(status);
}

void vm_exit(Vm *vm, int status) {
  if (vm->optimizer != NULL) vm->optimizer->before_exit(vm);
  leave(vm, status);
}

void vm_fatal(Vm *vm, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("fresnel: the image cannot go on: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  vm->print_stack(vm, stderr);
  leave(vm, EXIT_FAILURE);
}
