// Runs the built-in image with one more primitive, which moves the VM's clocks.
#include "platform/clock.h"
#include "tests/unit/primitives/machine.h"
#include "vm/interpreter/interpreter.h"

// Microseconds to add to the wall clock, and to the monotonic one.
PRIMITIVE(shift_clocks) {
  if (!oop_is_small_integer(args[1] & args[2])) return primitive_fail(ERROR_BAD_ARGUMENT);
  platform_clock_shift(small_integer_value(args[1]), small_integer_value(args[2]));
  return args[0];
}

NAMED_PRIMITIVES("TimeMachine", {"primitiveShift", shift_clocks, 2, 2})

int main(int argc, char **argv) {
  Vm *vm = machine_create();
  vm->options.image_arguments = (const char *const *)argv + 1;
  vm->options.image_argument_count = (uint32_t)argc - 1;
  interpreter_run(vm);
}
