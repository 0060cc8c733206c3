#include "vm/memory/object/vector.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 8, LARGEST_KEPT_CAPACITY = 64 * 1024 };

bool word_vector_try_grow(WordVector *vector) {
  size_t capacity = vector->capacity == 0 ? FIRST_CAPACITY : vector->capacity * 2;
  uint64_t *words = realloc(vector->words, capacity * sizeof *words);
  if (words == NULL) return false;
  vector->words = words;
  vector->capacity = capacity;
  return true;
}

void word_vector_grow(WordVector *vector) {
  if (word_vector_try_grow(vector)) return;
  fputs("fresnel: out of memory: the system has none left for the collector's lists\n", stderr);
  exit(1);
}

void word_vector_free(WordVector *vector) {
  free(vector->words);
  *vector = (WordVector){0};
}

void word_vector_reset(WordVector *vector) {
  vector->count = 0;
  if (vector->capacity > LARGEST_KEPT_CAPACITY) word_vector_free(vector);
}
