#include "platform/xxh3/xxh3.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t platform_xxh3_with_avx2(const void *bytes, size_t count, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes, count, seed);
}
