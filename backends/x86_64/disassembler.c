#include <Zydis/Zydis.h>
#include <stdio.h>

#include "platform/dynamic_library.h"
#include "vm/cogit/lir/backend.h"

enum { BYTES_PER_LINE = 8 };

static struct {
  bool tried;
  __typeof__(ZydisDisassembleIntel) *disassemble;
} zydis;

static void open_zydis(void) {
  void *library = platform_library_open_known(PLATFORM_LIBRARY_ZYDIS, NULL);
  if (library == NULL) return;
  __typeof__(ZydisGetVersion) *version = platform_library_symbol(library, "ZydisGetVersion");
  // The layout of an instruction may change between minor versions.
  if (version != NULL && version() >> 32 == ZYDIS_VERSION >> 32) {
    zydis.disassemble = platform_library_symbol(library, "ZydisDisassembleIntel");
  }
}

size_t backend_disassemble(const uint8_t *bytes, size_t count, uintptr_t address, char *text,
                           size_t capacity) {
  if (!zydis.tried) {
    zydis.tried = true;
    open_zydis();
    if (zydis.disassemble == NULL)
      fputs("fresnel: install Zydis to see machine code as text\n", stderr);
  }
  ZydisDisassembledInstruction decoded;
  if (zydis.disassemble != NULL &&
      ZYAN_SUCCESS(
          zydis.disassemble(ZYDIS_MACHINE_MODE_LONG_64, address, bytes, count, &decoded))) {
    snprintf(text, capacity, "%s", decoded.text);
    return decoded.info.length;
  }
  if (count > BYTES_PER_LINE) count = BYTES_PER_LINE;
  snprintf(text, capacity, ".byte");
  for (size_t i = 0; i < count; i++) {
    size_t used = strlen(text);
    snprintf(text + used, capacity - used, "%s 0x%02x", i == 0 ? "" : ",", bytes[i]);
  }
  return count;
}
