#include "backends/capstone/describe.h"

#include <stdio.h>
#include <string.h>

#include "platform/optional_library.h"

#define CAPSTONE_FUNCTIONS(F) F(cs_disasm) F(cs_free) F(cs_open) F(cs_version)

static struct { CAPSTONE_FUNCTIONS(OPTIONAL_FUNCTION) } capstone;

// The layout of an instruction changes between major versions.
static bool fits_headers(void) { return capstone.cs_version(NULL, NULL) >> 8 == CS_API_MAJOR; }

static OptionalLibrary library = {
    .purpose = "showing machine code as text",
    .stem = "libcapstone",
    .versions = {CS_API_MAJOR == 4 ? "4" : "5"},
    .debian = CS_API_MAJOR == 4 ? "libcapstone4" : "libcapstone5",
    .fedora = "capstone",
    .homebrew = "capstone",
    .fits_headers = fits_headers,
    OPTIONAL_TABLE(capstone, CAPSTONE_FUNCTIONS),
};

size_t capstone_describe(cs_arch cpu, cs_mode mode, const uint8_t *bytes, size_t count,
                         uintptr_t address, char *text, size_t capacity) {
  static csh handle;
  if (handle == 0 && optional_library_load(&library)) capstone.cs_open(cpu, mode, &handle);
  cs_insn *decoded;
  uint32_t word;
  if (handle != 0 && capstone.cs_disasm(handle, bytes, count, address, 1, &decoded) == 1) {
    snprintf(text, capacity, "%s%s%s", decoded->mnemonic, decoded->op_str[0] != '\0' ? " " : "",
             decoded->op_str);
    capstone.cs_free(decoded, 1);
  } else {
    memcpy(&word, bytes, sizeof word);
    snprintf(text, capacity, ".inst 0x%08x", word);
  }
  return sizeof word;
}
