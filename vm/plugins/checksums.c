// ZipPlugin: the checksums of gzip and zlib. Compression itself stays with the image.
#include <zlib.h>

#include "platform/optional_library.h"
#include "vm/primitives/support.h"

#define ZLIB_FUNCTIONS(F) F(adler32_z) F(crc32_z)

static struct { ZLIB_FUNCTIONS(OPTIONAL_FUNCTION) } zlib;

static OptionalLibrary library = {
    .purpose = "checking archives at full speed",
    .stem = "libz",
    .versions = {"1"},
    .debian = "zlib1g",
    .fedora = "zlib",
    .homebrew = "zlib",
    OPTIONAL_TABLE(zlib, ZLIB_FUNCTIONS),
};

// The image keeps the register as it is, and zlib its complement.
static uint32_t update_crc32(uint32_t crc, Bytes data) {
  return ~(uint32_t)zlib.crc32_z(~crc, data.data, data.size);
}

static uint32_t update_adler32(uint32_t adler, Bytes data) {
  return (uint32_t)zlib.adler32_z(adler, data.data, data.size);
}

// The arguments: the checksum so far, the first and last index, and the bytes.
static Oop update(const Oop *args, uint32_t (*algorithm)(uint32_t checksum, Bytes data)) {
  int64_t checksum = 0;
  int64_t first = 0;
  int64_t last = 0;
  Bytes bytes;
  if (!support_to_range(args[1], 0, UINT32_MAX, &checksum) || !support_to_bytes(args[4], &bytes)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!support_to_range(args[3], 0, (int64_t)bytes.size, &last) ||
      !support_to_range(args[2], 1, last + 1, &first)) {
    return primitive_fail(ERROR_BAD_INDEX);
  }
  if (!optional_library_load(&library)) return primitive_fail(ERROR_NOT_FOUND);
  Bytes data = {bytes.data + first - 1, (size_t)(last - first + 1)};
  return small_integer_from(algorithm((uint32_t)checksum, data));
}

PRIMITIVE(gzip_checksum) { return update(args, update_crc32); }
PRIMITIVE(zlib_checksum) { return update(args, update_adler32); }

NAMED_PRIMITIVES("ZipPlugin",
                 {"primitiveUpdateAdler32", zlib_checksum, 4, 4, MAY_READ | ANSWERS_SMALL_INTEGER},
                 {"primitiveUpdateGZipCrc32", gzip_checksum, 4, 4,
                  MAY_READ | ANSWERS_SMALL_INTEGER})
