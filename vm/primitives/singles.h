// 32-bit floats, to and from the image's doubles. A NaN keeps its sign and the top of its payload,
// as in the image's own conversions, and becomes quiet. Not every CPU does that by itself.
#ifndef VM_PRIMITIVES_SINGLES_H_
#define VM_PRIMITIVES_SINGLES_H_

#include <math.h>

#include "vm/primitives/support.h"

enum { SINGLE_LOST_BITS = 29, SINGLE_PAYLOAD = 0x3FFFFF, SINGLE_QUIET_NAN = 0x7FC00000 };

static inline float single_from_double(double value) {
  if (!isnan(value)) return (float)value;
  const uint64_t wide = double_to_bits(value);
  const uint32_t bits = (uint32_t)(wide >> 63 << 31) | SINGLE_QUIET_NAN |
                        ((uint32_t)(wide >> SINGLE_LOST_BITS) & SINGLE_PAYLOAD);
  float single;
  memcpy(&single, &bits, sizeof single);
  return single;
}

static inline double single_to_double(float single) {
  if (!isnan(single)) return single;
  uint32_t bits;
  memcpy(&bits, &single, sizeof bits);
  return double_from_bits((uint64_t)(bits >> 31) << 63 | double_to_bits(NAN) |
                          (uint64_t)(bits & SINGLE_PAYLOAD) << SINGLE_LOST_BITS);
}

#endif  // VM_PRIMITIVES_SINGLES_H_
