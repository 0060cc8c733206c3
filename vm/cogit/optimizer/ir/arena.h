// The memory of one compilation, and the way out of one that cannot be finished.
#ifndef VM_COGIT_OPTIMIZER_IR_ARENA_H_
#define VM_COGIT_OPTIMIZER_IR_ARENA_H_

#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct Arena {
  char *next, *limit;
  struct ArenaChunk *chunks;
  sigjmp_buf on_refusal;
  const char *refusal;
  atomic_bool is_cancelled;  // By another thread.
} Arena;

// Ends the compilation, at `on_refusal`.
_Noreturn void arena_refuse(Arena *arena, const char *reason);

static inline void arena_heed_cancellation(Arena *arena) {
  if (atomic_load_explicit(&arena->is_cancelled, memory_order_relaxed))
    arena_refuse(arena, "cancelled");
}

void arena_grow(Arena *arena, size_t bytes);
// Forgets every allocation; keeps one chunk for the next compilation.
void arena_reset(Arena *arena);
// The same, but the chunk goes to `heir`, which has none.
void arena_hand_over(Arena *arena, Arena *heir);

static inline void *arena_allocate_raw(Arena *arena, size_t bytes) {
  bytes = (bytes + 7) & ~(size_t)7;
  if (arena->next == NULL || bytes > (size_t)(arena->limit - arena->next)) arena_grow(arena, bytes);
  void *memory = arena->next;
  arena->next += bytes;
  return memory;
}

static inline void *arena_allocate(Arena *arena, size_t bytes) {
  return memset(arena_allocate_raw(arena, bytes), 0, bytes);
}

static inline void *arena_copy(Arena *arena, const void *source, size_t bytes) {
  void *copy = arena_allocate_raw(arena, bytes);
  return bytes == 0 ? copy : memcpy(copy, source, bytes);
}

#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))

// A growing array; all zero is empty.
#define VECTOR(type)          \
  struct {                    \
    type *items;              \
    uint32_t count, capacity; \
  }

void *arena_grow_vector(Arena *arena, const void *items, uint32_t *capacity, size_t item_size);

#define VECTOR_ADD(arena, vector, ...)                                                          \
  do {                                                                                          \
    if ((vector).count == (vector).capacity) {                                                  \
      (vector).items =                                                                          \
          arena_grow_vector(arena, (vector).items, &(vector).capacity, sizeof *(vector).items); \
    }                                                                                           \
    (vector).items[(vector).count] = __VA_ARGS__;                                               \
    (vector).count++;                                                                           \
  } while (0)

#define VECTOR_BYTES(vector) ((vector).count * sizeof *(vector).items)

// Lets its items outlast the arena that they are in.
#define VECTOR_MOVE(arena, vector)                                           \
  ((vector).items = arena_copy(arena, (vector).items, VECTOR_BYTES(vector)), \
   (vector).capacity = (vector).count)

static inline void *copy_and_advance(char **next, const void *items, size_t bytes) {
  void *copy = *next;
  if (bytes != 0) memcpy(copy, items, bytes);
  *next += bytes;
  return copy;
}

// Copies its items to `*next`, out of the arena, and moves that past them. Answers the copy.
#define VECTOR_COPY(next, vector) copy_and_advance(next, (vector).items, VECTOR_BYTES(vector))

#endif  // VM_COGIT_OPTIMIZER_IR_ARENA_H_
