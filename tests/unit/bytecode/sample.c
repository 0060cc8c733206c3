#include "tests/unit/bytecode/sample.h"

#include <stdlib.h>

static Oop method_of(Sample sample, const uint8_t *bytes, size_t size) {
  static uint64_t binding[3];
  binding[0] = header_make(CLASS_INDEX_FIRST_FREE, FORMAT_FIXED, 2);
  const size_t slot_count = SAMPLE_LITERAL_COUNT + 1 + (size + 7) / OBJECT_SLOT_BYTES;
  // Exactly as large as the object, so that a sanitiser sees any read past its end.
  uint64_t *words = malloc((SAMPLE_LITERAL_COUNT + 2) * sizeof(Oop) + size);
  if (words == NULL) abort();
  const Oop method = (Oop)words;
  words[0] =
      header_make(CLASS_INDEX_FIRST_FREE + 1, FORMAT_COMPILED_CODE + (-size & 7), slot_count);
  words[1] = small_integer_from(SAMPLE_LITERAL_COUNT) | (uint64_t)!sample.is_v3 << 63 |
             (uint64_t)sample.has_primitive << METHOD_HAS_PRIMITIVE_BIT;
  words[2 + SAMPLE_INTEGER] = small_integer_from(7);
  words[2 + SAMPLE_BINDING] = (Oop)binding;
  words[2 + SAMPLE_BLOCK] = method;
  if (size > 0) memcpy(object_bytes(method) + SAMPLE_FIRST_PC - 1, bytes, size);
  return method;
}

DecodedCode sample_decode(Sample sample, const uint8_t *bytes, size_t size) {
  static Decoder decoder;
  static uint64_t constants[6];
  static uint64_t selectors[1 + 2 * SELECTOR_COUNT];
  selectors[0] = header_make(CLASS_INDEX_ARRAY, FORMAT_INDEXABLE, 2 * SELECTOR_COUNT);
  for (int64_t i = 0; i < 2 * SELECTOR_COUNT; i++) selectors[1 + i] = small_integer_from(i / 2);

  const DecodeRequest request = {.method = method_of(sample, bytes, size),
                                 .nil_object = (Oop)constants,
                                 .special_selectors = (Oop)selectors,
                                 .is_block = sample.is_block,
                                 .argument_count = sample.argument_count,
                                 .temp_count = sample.temp_count};
  DecodedCode code;
  if (!decoder_decode(&decoder, &request, &code)) abort();
  free(words_at(request.method));
  return code;
}
