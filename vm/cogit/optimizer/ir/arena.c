#include "vm/cogit/optimizer/ir/arena.h"

#include <stdlib.h>

enum { CHUNK_BYTES = 1 << 20 };

typedef struct ArenaChunk {
  struct ArenaChunk *previous;
  size_t size;
  char bytes[];
} ArenaChunk;

void arena_refuse(Arena *arena, const char *reason) {
  arena->refusal = reason;
  siglongjmp(arena->on_refusal, 1);
}

static void start_chunk(Arena *arena, ArenaChunk *chunk) {
  arena->chunks = chunk;
  arena->next = chunk->bytes;
  arena->limit = chunk->bytes + chunk->size;
}

void arena_grow(Arena *arena, size_t bytes) {
  const size_t size = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
  ArenaChunk *chunk = malloc(sizeof *chunk + size);
  if (chunk == NULL) arena_refuse(arena, "out of memory");
  chunk->previous = arena->chunks;
  chunk->size = size;
  start_chunk(arena, chunk);
}

void arena_reset(Arena *arena) {
  ArenaChunk *chunk = arena->chunks;
  if (chunk == NULL) return;
  while (chunk->previous != NULL) {
    ArenaChunk *previous = chunk->previous;
    free(chunk);
    chunk = previous;
  }
  start_chunk(arena, chunk);
}

void arena_hand_over(Arena *arena, Arena *heir) {
  arena_reset(arena);
  if (arena->chunks != NULL) start_chunk(heir, arena->chunks);
  arena->chunks = NULL;
  arena->next = arena->limit = NULL;
}

void *arena_grow_vector(Arena *arena, const void *items, uint32_t *capacity, size_t item_size) {
  const uint32_t used = *capacity;
  *capacity = used == 0 ? 16 : used * 2;
  void *larger = arena_allocate_raw(arena, *capacity * item_size);
  return used == 0 ? larger : memcpy(larger, items, used * item_size);
}
