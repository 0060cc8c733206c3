#include "tests/unit/primitives/machine.h"

#include <stdio.h>
#include <stdlib.h>

#include "image/builtin.h"

static void require(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "missing: %s\n", what);
  abort();
}

Vm *machine_create(void) {
  const VmOptions options = {.image_path = "machine.image",
                             .heap = {.max_old_space_bytes = 256 << 20}};
  Vm *vm = vm_create(&options);
  SnapshotError error;
  require(vm != NULL, "a VM");
  require(snapshot_load_memory(&vm->heap, &options.heap, builtin_image, builtin_image_size,
                               &vm->settings, &error),
          "the built-in image");
  require(vm_boot(vm) == NULL, "an image that can run");
  return vm;
}

Oop machine_call_numbered(Vm *vm, uint32_t number, Oop *args, uint32_t argument_count) {
  const Primitive *primitive = primitive_find_numbered(number);
  require(primitive != NULL, "a numbered primitive");
  return primitive->function(vm, args, argument_count);
}

Oop machine_call_named(Vm *vm, const char *module, const char *name, Oop *args,
                       uint32_t argument_count) {
  const Primitive *primitive = primitive_find_named(module, strlen(module), name, strlen(name));
  require(primitive != NULL, name);
  return primitive->function(vm, args, argument_count);
}

// SplitMix64.
uint64_t machine_random(uint64_t *seed) {
  uint64_t bits = *seed += UINT64_C(0x9E3779B97F4A7C15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
  return bits ^ bits >> 31;
}
