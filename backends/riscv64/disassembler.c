#include "backends/capstone/describe.h"
#include "vm/cogit/lir/backend.h"

size_t backend_disassemble(const uint8_t *bytes, size_t count, uintptr_t address, char *text,
                           size_t capacity) {
#if CS_API_MAJOR >= 5
  return capstone_describe(CS_ARCH_RISCV, CS_MODE_RISCV64, bytes, count, address, text, capacity);
#else
  return capstone_describe(CS_ARCH_MAX, 0, bytes, count, address, text, capacity);
#endif
}
