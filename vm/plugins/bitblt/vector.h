// Four words at a time, in the compiler's vectors: SSE2, NEON or plain code, as the CPU has.
#ifndef VM_PLUGINS_BITBLT_VECTOR_H_
#define VM_PLUGINS_BITBLT_VECTOR_H_

#include <stddef.h>
#include <stdint.h>

typedef uint32_t Words __attribute__((vector_size(16), aligned(4)));
// Two channels of each of four pixels, with room for a product.
typedef uint16_t Channels __attribute__((vector_size(16)));
typedef uint64_t WordPairs __attribute__((vector_size(16)));

typedef Words (*VectorRule)(Words source, Words target, uint32_t parameter);

static inline Words words_splat(uint32_t word) { return (Words){word, word, word, word}; }

static inline Words words_select(Words mask, Words if_set, Words if_clear) {
  return (if_set & mask) | (if_clear & ~mask);
}

static inline __attribute__((always_inline)) void vector_merge(VectorRule rule, uint32_t parameter,
                                                               const uint32_t *source,
                                                               uint32_t *target, size_t count) {
  size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    *(Words *)&target[i] = rule(*(const Words *)&source[i], *(Words *)&target[i], parameter);
  }
  for (; i < count; i++) {
    target[i] = rule(words_splat(source[i]), words_splat(target[i]), parameter)[0];
  }
}

#endif  // VM_PLUGINS_BITBLT_VECTOR_H_
