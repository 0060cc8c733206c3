// xxHash's XXH3, compiled in from the library's header.
#ifndef PLATFORM_XXH3_XXH3_H
#define PLATFORM_XXH3_XXH3_H

#include <stddef.h>
#include <stdint.h>

uint64_t platform_xxh3(const void *bytes, size_t count, uint64_t seed);

// The same function, four times as fast as with x86_64's baseline instructions. Every start hashes
// the whole image.
uint64_t platform_xxh3_with_avx2(const void *bytes, size_t count, uint64_t seed);

#endif
