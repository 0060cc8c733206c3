#include "image/builder/spur.h"

#include <string.h>

#include "vm/snapshot/file_header.h"

#define BASE_ADDRESS UINT64_C(0x10000000000)
#define READ_ONLY_BIT (UINT64_C(1) << 23)
#define PINNED_BIT (UINT64_C(1) << 30)

enum {
  WORD = 8,
  FORMAT_NUMBER = 68021,
  LITTLE_ENDIAN_FLOATS = 2,
  OVERFLOW_SLOTS = 255,
  HASH_MASK = 0x3FFFFF,
  BRIDGE_INDEX = 3,
  HIDDEN_DOUBLE_WORDS_INDEX = 19,
  FREE_LIST_COUNT = 64,
  HIDDEN_ROOT_COUNT = 4096 + 8,
  CLASS_PAGE_SLOTS = 1024,
  MOURNER_QUEUE_ROOT = 4098,
  MOURNER_PAGE_SLOTS = 4092,
  MOURNER_PAGE_ROOT_INDEX = 1,
};

static uint64_t *header_of(const Spur *spur, Reference object) {
  return (uint64_t *)(spur->heap.bytes + (object - BASE_ADDRESS));
}

static void add_word(Spur *spur, uint64_t word) { buffer_add(spur->job, &spur->heap, &word, WORD); }

static Reference allocate(Spur *spur, uint32_t class_index, uint64_t format, uint64_t slots,
                          uint64_t fill) {
  if (slots >= OVERFLOW_SLOTS) add_word(spur, (uint64_t)OVERFLOW_SLOTS << 56 | slots);
  Reference object = BASE_ADDRESS + spur->heap.size;
  uint64_t count = slots < OVERFLOW_SLOTS ? slots : OVERFLOW_SLOTS;
  add_word(spur, count << 56 | format << 24 | class_index);
  if (slots == 0) add_word(spur, 0);
  for (uint64_t i = 0; i < slots; i++) add_word(spur, fill);
  return object;
}

Reference spur_new_pointers(Spur *spur, uint32_t class_index, unsigned format, size_t slots) {
  return allocate(spur, class_index, format, slots, spur->nil);
}

Reference spur_new_bits(Spur *spur, uint32_t class_index, unsigned format, size_t leading_slots,
                        const void *bytes, size_t size) {
  size_t slots = (size + WORD - 1) / WORD;
  size_t unused = (slots * WORD - size) / (format == SPUR_WORDS ? 4 : 1);
  Reference object = allocate(spur, class_index, format + unused, leading_slots + slots, 0);
  if (size > 0) memcpy(header_of(spur, object) + 1 + leading_slots, bytes, size);
  return object;
}

Reference spur_small_float(double value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  uint64_t rotated = bits << 1 | bits >> 63;
  if (rotated <= 1) return rotated << 3 | 4;
  rotated -= UINT64_C(896) << 53;
  return rotated > 1 && rotated >> 61 == 0 ? rotated << 3 | 4 : 0;
}

Reference spur_slot(const Spur *spur, Reference object, size_t index) {
  return header_of(spur, object)[1 + index];
}

void spur_set_slot(Spur *spur, Reference object, size_t index, Reference value) {
  header_of(spur, object)[1 + index] = value;
}

Reference spur_make_read_only(Spur *spur, Reference object) {
  *header_of(spur, object) |= READ_ONLY_BIT;
  return object;
}

static uint32_t stored_hash(const Spur *spur, Reference object) {
  return (uint32_t)(*header_of(spur, object) >> 32) & HASH_MASK;
}

uint32_t spur_identity_hash(Spur *spur, Reference object) {
  while (stored_hash(spur, object) == 0) {
    spur->hash_state = spur->hash_state * 1664525U + 1013904223U;
    *header_of(spur, object) |= (uint64_t)(spur->hash_state >> 10) << 32;
  }
  return stored_hash(spur, object);
}

static Reference class_page(Spur *spur, size_t number) {
  if (spur_slot(spur, spur->hidden_roots, number) == spur->nil) {
    spur_set_slot(
        spur, spur->hidden_roots, number,
        spur_new_pointers(spur, SPUR_HIDDEN_ARRAY_INDEX, SPUR_INDEXABLE, CLASS_PAGE_SLOTS));
  }
  return spur_slot(spur, spur->hidden_roots, number);
}

void spur_enter_class(Spur *spur, uint32_t class_index, Reference class) {
  Reference page = class_page(spur, class_index / CLASS_PAGE_SLOTS);
  spur_set_slot(spur, page, class_index % CLASS_PAGE_SLOTS, class);
  if (stored_hash(spur, class) == 0) *header_of(spur, class) |= (uint64_t)class_index << 32;
}

void spur_begin(Spur *spur, Job *job, uint32_t nil_index, uint32_t false_index,
                uint32_t true_index) {
  *spur = (Spur){.job = job, .hash_state = 1};
  spur->nil = allocate(spur, nil_index, SPUR_EMPTY, 0, 0);
  spur->false_object = allocate(spur, false_index, SPUR_EMPTY, 0, 0);
  spur->true_object = allocate(spur, true_index, SPUR_EMPTY, 0, 0);
  allocate(spur, HIDDEN_DOUBLE_WORDS_INDEX, SPUR_DOUBLE_WORDS, FREE_LIST_COUNT, 0);
  spur->hidden_roots =
      spur_new_pointers(spur, SPUR_HIDDEN_ARRAY_INDEX, SPUR_INDEXABLE, HIDDEN_ROOT_COUNT);
  // The Pharo VM expects the first page of the class table straight after the roots.
  class_page(spur, 0);
}

// The Pharo VM crashes if a scavenge finds an object to finalise and there is no such queue.
static void add_empty_mourner_queue(Spur *spur) {
  Reference page =
      allocate(spur, HIDDEN_DOUBLE_WORDS_INDEX, SPUR_DOUBLE_WORDS, MOURNER_PAGE_SLOTS, 0);
  spur_set_slot(spur, page, MOURNER_PAGE_ROOT_INDEX, MOURNER_QUEUE_ROOT);
  spur_set_slot(spur, spur->hidden_roots, MOURNER_QUEUE_ROOT, page);
}

Buffer spur_finish(Spur *spur, Reference special_objects) {
  add_empty_mourner_queue(spur);
  add_word(spur, PINNED_BIT | (uint64_t)SPUR_WORDS << 24 | BRIDGE_INDEX);
  add_word(spur, 0);
  FileHeader header = {
      .format = FORMAT_NUMBER,
      .heap_offset = sizeof header,
      .heap_bytes = spur->heap.size,
      .base_address = BASE_ADDRESS,
      .special_objects = special_objects,
      .hash_seed = spur->hash_state,
      .flags = LITTLE_ENDIAN_FLOATS,
      .first_segment_bytes = spur->heap.size,
  };
  Buffer file = {0};
  buffer_add(spur->job, &file, &header, sizeof header);
  buffer_add(spur->job, &file, spur->heap.bytes, spur->heap.size);
  checksum_seal_file(file.bytes);
  return file;
}
