// Sets of values, as bits by Node.id.
#ifndef VM_COGIT_OPTIMIZER_CODEGEN_SETS_H_
#define VM_COGIT_OPTIMIZER_CODEGEN_SETS_H_

#include <stdbool.h>
#include <stdint.h>

static inline bool set_has(const uint64_t *set, uint32_t id) {
  return (set[id / 64] >> (id % 64) & 1) != 0;
}
static inline void set_add(uint64_t *set, uint32_t id) { set[id / 64] |= UINT64_C(1) << (id % 64); }
static inline void set_remove(uint64_t *set, uint32_t id) {
  set[id / 64] &= ~(UINT64_C(1) << (id % 64));
}
// The first member from `id` on, or UINT32_MAX.
static inline uint32_t set_next(const uint64_t *set, uint32_t words, uint32_t id) {
  for (uint32_t word = id / 64; word < words; word++) {
    const uint64_t bits = word == id / 64 ? set[word] >> (id % 64) << (id % 64) : set[word];
    if (bits != 0) return word * 64 + (uint32_t)__builtin_ctzll(bits);
  }
  return UINT32_MAX;
}
#define SET_FOR_EACH(id, set, words)                              \
  for (uint32_t id = set_next(set, words, 0); (id) != UINT32_MAX; \
       (id) = set_next(set, words, (id) + 1))

#endif  // VM_COGIT_OPTIMIZER_CODEGEN_SETS_H_
