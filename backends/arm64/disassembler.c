#include "backends/capstone/describe.h"
#include "vm/cogit/lir/backend.h"

size_t backend_disassemble(const uint8_t *bytes, size_t count, uintptr_t address, char *text,
                           size_t capacity) {
  return capstone_describe(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, bytes, count, address, text,
                           capacity);
}
