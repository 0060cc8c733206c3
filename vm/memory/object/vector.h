// A growable list of words, for the remembered set and the collector's work lists.
#ifndef VM_MEMORY_OBJECT_VECTOR_H
#define VM_MEMORY_OBJECT_VECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// All zero is an empty vector.
typedef struct WordVector {
  uint64_t *words;
  size_t count;
  size_t capacity;
} WordVector;

bool word_vector_try_grow(WordVector *vector);
// Ends the process if the C heap is exhausted: a collection cannot be undone.
void word_vector_grow(WordVector *vector);
void word_vector_free(WordVector *vector);
// Empties the vector, and frees its storage if a burst made that large.
void word_vector_reset(WordVector *vector);

static inline void word_vector_push(WordVector *vector, uint64_t word) {
  if (__builtin_expect(vector->count == vector->capacity, 0)) word_vector_grow(vector);
  vector->words[vector->count++] = word;
}

static inline uint64_t word_vector_pop(WordVector *vector) {
  return vector->words[--vector->count];
}

#endif
