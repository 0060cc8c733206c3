// Writes objects in the Spur 64-bit format, one after another, as the single segment of an image
// file. It shares nothing with the VM's heap, so each is a check on the other's reading.
#ifndef IMAGE_BUILDER_SPUR_H_
#define IMAGE_BUILDER_SPUR_H_

#include "image/compiler/job.h"

// An immediate, or the address that an object has in the file.
typedef uint64_t Reference;

enum {
  SPUR_EMPTY = 0,
  SPUR_FIXED = 1,
  SPUR_INDEXABLE = 2,
  SPUR_FIXED_AND_INDEXABLE = 3,
  SPUR_WEAK = 4,
  SPUR_EPHEMERON = 5,
  SPUR_IMMEDIATE = 7,
  SPUR_DOUBLE_WORDS = 9,
  SPUR_WORDS = 10,
  SPUR_BYTES = 16,
  SPUR_CODE = 24,
  SPUR_FIRST_FREE_CLASS_INDEX = 1024,
  SPUR_HIDDEN_ARRAY_INDEX = 16,
  SPUR_HIDDEN_WEAK_ARRAY_INDEX = 17,
};

typedef struct {
  Job *job;
  Buffer heap;
  Reference nil;
  Reference false_object;
  Reference true_object;
  Reference hidden_roots;
  uint32_t hash_state;
} Spur;

// Makes the five objects that every image starts with; the indices are of the first three's
// classes.
void spur_begin(Spur *spur, Job *job, uint32_t nil_index, uint32_t false_index,
                uint32_t true_index);

// The complete file.
Buffer spur_finish(Spur *spur, Reference special_objects);

static inline Reference spur_integer(int64_t value) { return (uint64_t)value << 3 | 1; }
static inline Reference spur_character(int64_t code) { return (uint64_t)code << 3 | 2; }
// 0 if the value needs a box.
Reference spur_small_float(double value);

// Filled with nil.
Reference spur_new_pointers(Spur *spur, uint32_t class_index, unsigned format, size_t slots);
// `format` is SPUR_WORDS, SPUR_BYTES or SPUR_CODE. `leading_slots` are left for the caller to fill.
Reference spur_new_bits(Spur *spur, uint32_t class_index, unsigned format, size_t leading_slots,
                        const void *bytes, size_t size);

Reference spur_slot(const Spur *spur, Reference object, size_t index);
void spur_set_slot(Spur *spur, Reference object, size_t index, Reference value);
Reference spur_make_read_only(Spur *spur, Reference object);

// Gives the object a hash if it has none. The sequence is the same in every build.
uint32_t spur_identity_hash(Spur *spur, Reference object);

// The first index that a class is entered at becomes its identity hash.
void spur_enter_class(Spur *spur, uint32_t class_index, Reference class);

#endif  // IMAGE_BUILDER_SPUR_H_
