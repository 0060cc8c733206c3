// ZipPlugin: the checksums of gzip and zlib. Compression itself stays with the image.
#include "vm/primitives/support.h"

static uint32_t update_crc32(uint32_t crc, Bytes data) {
  static uint32_t table[256];
  if (table[1] == 0) {
    for (uint32_t byte = 0; byte < 256; byte++) {
      uint32_t entry = byte;
      for (int bit = 0; bit < 8; bit++) entry = (entry >> 1) ^ ((entry & 1) * 0xEDB88320U);
      table[byte] = entry;
    }
  }
  for (size_t i = 0; i < data.size; i++) crc = table[(crc ^ data.data[i]) & 0xFF] ^ (crc >> 8);
  return crc;
}

static uint32_t update_adler32(uint32_t adler, Bytes data) {
  // The sums of a batch cannot overflow.
  enum { MODULUS = 65521, BATCH_BYTES = 1 << 20 };
  uint64_t low = adler & 0xFFFF;
  uint64_t high = adler >> 16;
  for (size_t i = 0; i < data.size; low %= MODULUS, high %= MODULUS) {
    size_t end = data.size - i < BATCH_BYTES ? data.size : i + BATCH_BYTES;
    for (; i < end; i++) {
      low += data.data[i];
      high += low;
    }
  }
  return (uint32_t)(high << 16 | low);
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
  Bytes data = {bytes.data + first - 1, (size_t)(last - first + 1)};
  return small_integer_from(algorithm((uint32_t)checksum, data));
}

PRIMITIVE(crc32) { return update(args, update_crc32); }
PRIMITIVE(adler32) { return update(args, update_adler32); }

NAMED_PRIMITIVES("ZipPlugin",
                 {"primitiveUpdateAdler32", adler32, 4, 4, MAY_READ | ANSWERS_SMALL_INTEGER},
                 {"primitiveUpdateGZipCrc32", crc32, 4, 4, MAY_READ | ANSWERS_SMALL_INTEGER})
