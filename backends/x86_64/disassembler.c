#include <Zydis/Zydis.h>
#include <stdio.h>

#include "platform/optional_library.h"
#include "vm/cogit/lir/backend.h"

enum { BYTES_PER_LINE = 8 };

#define ZYDIS_FUNCTIONS(F) F(ZydisDisassembleIntel) F(ZydisGetVersion)

static struct { ZYDIS_FUNCTIONS(OPTIONAL_FUNCTION) } zydis;

// The layout of an instruction may change between minor versions.
static bool fits_headers(void) { return zydis.ZydisGetVersion() >> 32 == ZYDIS_VERSION >> 32; }

static OptionalLibrary library = {
    .purpose = "showing machine code as text",
    .stem = "libZydis",
    .versions = {ZYDIS_VERSION_MINOR(ZYDIS_VERSION) == 0 ? "4.0" : "4.1"},
    .debian = ZYDIS_VERSION_MINOR(ZYDIS_VERSION) == 0 ? "libzydis4.0" : "libzydis4.1",
    .fedora = "zydis",
    .homebrew = "zydis",
    .fits_headers = fits_headers,
    OPTIONAL_TABLE(zydis, ZYDIS_FUNCTIONS),
};

size_t backend_disassemble(const uint8_t *bytes, size_t count, uintptr_t address, char *text,
                           size_t capacity) {
  ZydisDisassembledInstruction decoded;
  if (optional_library_load(&library) &&
      ZYAN_SUCCESS(zydis.ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, address, bytes, count,
                                               &decoded))) {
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
