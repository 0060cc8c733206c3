#include <capstone/capstone.h>
#include <stdio.h>

#include "platform/dynamic_library.h"
#include "vm/cogit/lir/backend.h"

static struct {
  bool tried, open;
  csh handle;
  __typeof__(cs_disasm) *disassemble;
  __typeof__(cs_free) *free;
} capstone;

static bool open_capstone(void) {
  void *library = platform_library_open_known(PLATFORM_LIBRARY_CAPSTONE, NULL);
  if (library == NULL) return false;
  __typeof__(cs_version) *version = platform_library_symbol(library, "cs_version");
  __typeof__(cs_open) *open = platform_library_symbol(library, "cs_open");
  capstone.disassemble = platform_library_symbol(library, "cs_disasm");
  capstone.free = platform_library_symbol(library, "cs_free");
  // The layout of an instruction changes between major versions.
  return version != NULL && version(NULL, NULL) >> 8 == CS_API_MAJOR && open != NULL &&
         capstone.disassemble != NULL && capstone.free != NULL &&
         open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &capstone.handle) == CS_ERR_OK;
}

size_t backend_disassemble(const uint8_t *bytes, size_t count, uintptr_t address, char *text,
                           size_t capacity) {
  if (!capstone.tried) {
    capstone.tried = true;
    capstone.open = open_capstone();
    if (!capstone.open) fputs("fresnel: install Capstone to see machine code as text\n", stderr);
  }
  cs_insn *decoded;
  uint32_t word;
  if (capstone.open &&
      capstone.disassemble(capstone.handle, bytes, count, address, 1, &decoded) == 1) {
    snprintf(text, capacity, "%s%s%s", decoded->mnemonic, decoded->op_str[0] != '\0' ? " " : "",
             decoded->op_str);
    capstone.free(decoded, 1);
  } else {
    memcpy(&word, bytes, sizeof word);
    snprintf(text, capacity, ".inst 0x%08x", word);
  }
  return sizeof word;
}
