// The pixels of a Form or of a surface. Pixels are packed into 32-bit words, and each row starts a
// word.
#ifndef VM_PLUGINS_SURFACE_RASTER_H_
#define VM_PLUGINS_SURFACE_RASTER_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vm/memory/object/object.h"

enum { FORM_BITS, FORM_WIDTH, FORM_HEIGHT, FORM_DEPTH, FORM_SLOT_COUNT };

typedef struct Raster {
  uint32_t *words;
  ptrdiff_t pitch;  // In words.
  int32_t width;
  int32_t height;
  uint32_t depth;  // 1, 2, 4, 8, 16 or 32
  bool msb_first;  // The leftmost pixel of a word is in its high bits.
} Raster;

static inline bool raster_depth_is_valid(int64_t depth) {
  return depth >= 1 && depth <= 32 && (depth & (depth - 1)) == 0;
}

static inline bool oop_has_form_shape(Oop oop) {
  return oop_has_pointers(oop) && object_slot_count(oop) >= FORM_SLOT_COUNT;
}

static inline bool oop_is_words(Oop oop) {
  return oop_is_bits(oop) && format_element_shift(object_format(oop)) == 2;
}

static inline uint32_t *object_words(Oop object) { return (uint32_t *)object_slots(object); }

// A SmallInteger, or a float, which is truncated.
bool raster_to_coordinate(Oop oop, int32_t *value);

// For a Form whose bits are an object large enough for it. Good until objects move.
bool raster_from_form(Oop form, Raster *raster);

static inline uint32_t depth_mask(uint32_t depth) { return UINT32_MAX >> (32 - depth); }

static inline uint32_t *raster_row(const Raster *raster, int64_t y) {
  return raster->words + y * raster->pitch;
}

static inline size_t raster_word_index(const Raster *raster, int64_t x) {
  return (size_t)x * raster->depth / 32;
}

static inline uint32_t raster_pixel_shift(const Raster *raster, int64_t x) {
  uint32_t offset = (uint32_t)x * raster->depth % 32;
  return raster->msb_first ? 32 - raster->depth - offset : offset;
}

static inline uint32_t raster_get(const Raster *raster, const uint32_t *row, int64_t x) {
  return row[raster_word_index(raster, x)] >> raster_pixel_shift(raster, x) &
         depth_mask(raster->depth);
}

static inline void raster_put(const Raster *raster, uint32_t *row, int64_t x, uint32_t pixel) {
  uint32_t shift = raster_pixel_shift(raster, x);
  uint32_t mask = depth_mask(raster->depth) << shift;
  uint32_t *word = &row[raster_word_index(raster, x)];
  *word = (*word & ~mask) | (pixel << shift & mask);
}

// Five bits to a channel become eight, with no alpha.
static inline uint32_t pixel_widen_16(uint32_t pixel) {
  return (pixel & 0x7C00) << 9 | (pixel & 0x3E0) << 6 | (pixel & 0x1F) << 3;
}

// A colour as a 16-bit pixel, dithered by its position. Never 0, which means transparent.
uint32_t pixel_dither_to_16(uint32_t color, int64_t x, int64_t y);

#endif  // VM_PLUGINS_SURFACE_RASTER_H_
