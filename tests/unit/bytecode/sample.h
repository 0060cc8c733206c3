// A compiled method made by hand, outside any heap, and its decoding.
#ifndef TESTS_UNIT_BYTECODE_SAMPLE_H_
#define TESTS_UNIT_BYTECODE_SAMPLE_H_

#include "vm/bytecode/decoder.h"

// The literals are: the integer 7, a binding, and the method itself.
enum { SAMPLE_INTEGER, SAMPLE_BINDING, SAMPLE_BLOCK, SAMPLE_LITERAL_COUNT };
enum {
  SAMPLE_FIRST_PC = (SAMPLE_LITERAL_COUNT + 1) * OBJECT_SLOT_BYTES + 1,
  SAMPLE_MAX_BYTES = 1900
};

typedef struct Sample {
  bool is_v3;
  bool is_block;
  bool has_primitive;
  uint32_t argument_count;
  uint32_t temp_count;  // Arguments included.
} Sample;

// The result lasts until the next call.
DecodedCode sample_decode(Sample sample, const uint8_t *bytes, size_t size);

#endif  // TESTS_UNIT_BYTECODE_SAMPLE_H_
