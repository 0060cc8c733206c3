#include "platform/xxh3/xxh3.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t platform_xxh3(const void *bytes, size_t count, uint64_t seed) {
#if defined(__x86_64__) && defined(__linux__)
  if (__builtin_cpu_supports("avx2")) return platform_xxh3_with_avx2(bytes, count, seed);
#endif
  return XXH3_64bits_withSeed(bytes, count, seed);
}
