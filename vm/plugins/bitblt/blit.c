// Clipping, and gathering each row of the source into the target's layout.
#include "vm/plugins/bitblt/blit.h"

#include <stdlib.h>
#include <string.h>

#include "vm/plugins/bitblt/vector.h"

// The words that a run of pixels touches, and its bits in the first and the last.
typedef struct Span {
  size_t first_word;
  size_t word_count;
  uint32_t first_mask;
  uint32_t last_mask;
} Span;

static Span span_of(const Raster *raster, int64_t x, int64_t width) {
  size_t start = (size_t)x * raster->depth;
  size_t end = (size_t)(x + width) * raster->depth;
  uint32_t before = start % 32;
  uint32_t after = (32 - end % 32) % 32;
  Span span = {start / 32, (end + 31) / 32 - start / 32,
               raster->msb_first ? UINT32_MAX >> before : UINT32_MAX << before,
               raster->msb_first ? UINT32_MAX << after : UINT32_MAX >> after};
  if (span.word_count == 1) span.first_mask = span.last_mask &= span.first_mask;
  return span;
}

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

static Box intersection(Box a, Box b) {
  int64_t x = larger(a.x, b.x);
  int64_t y = larger(a.y, b.y);
  return (Box){x, y, smaller(a.x + a.width, b.x + b.width) - x,
               smaller(a.y + a.height, b.y + b.height) - y};
}

Box blit_clipped_box(const Blit *blit) { return intersection(blit->box, blit->clip); }

bool blit_converts_pixels(const Blit *blit) {
  return blit->source.depth != blit->target.depth || blit->map.is_present ||
         blit->source.msb_first != blit->target.msb_first;
}

bool row_buffer_create(RowBuffer *buffer, int64_t width) {
  size_t size = ((size_t)width + 1) * sizeof(uint32_t);
  buffer->words = size <= sizeof buffer->inline_words ? buffer->inline_words : malloc(size);
  return buffer->words != NULL;
}

void row_buffer_destroy(RowBuffer *buffer) {
  if (buffer->words != buffer->inline_words) free(buffer->words);
}

static uint32_t halftone_word(const Blit *blit, int64_t y) {
  if (blit->halftone == NULL) return UINT32_MAX;
  return blit->halftone[blit->halftone_height == 1 ? 0 : (size_t)y % blit->halftone_height];
}

static void fill_words(uint32_t *words, size_t count, uint32_t value) {
  Words four = words_splat(value);
  size_t i = 0;
  for (; i + 8 <= count; i += 8) *(Words *)&words[i] = *(Words *)&words[i + 4] = four;
  for (; i < count; i++) words[i] = value;
}

// Rules that carry or move bits between pixels can tell whether the pixels beside the span are
// hidden from them. They are when the source was converted.
static void merge_edge(Blit *blit, uint32_t source, uint32_t *target, uint32_t mask,
                       bool hides_neighbours) {
  uint32_t merged = hides_neighbours ? *target & mask : *target;
  rule_merge(blit, &source, &merged, 1, mask);
  *target = (merged & mask) | (*target & ~mask);
}

static void merge_span(Blit *blit, const uint32_t *source, const Span *span, int64_t y,
                       bool hides_neighbours) {
  uint32_t *target = raster_row(&blit->target, y) + span->first_word;
  size_t start = 0;
  size_t end = span->word_count;
  if (span->first_mask != UINT32_MAX) {
    merge_edge(blit, source[0], target, span->first_mask, hides_neighbours);
    start++;
  }
  if (start < end && span->last_mask != UINT32_MAX) {
    end--;
    merge_edge(blit, source[end], target + end, span->last_mask, hides_neighbours);
  }
  rule_merge(blit, source + start, target + start, end - start, UINT32_MAX);
}

static void apply_halftone(const Blit *blit, uint32_t *words, size_t count, int64_t y) {
  uint32_t pattern = halftone_word(blit, y);
  if (pattern == UINT32_MAX) return;
  for (size_t i = 0; i < count; i++) words[i] &= pattern;
}

// In place: a word is written only after the pixels that it replaces were read.
static void pack_pixels(const Raster *layout, uint32_t *pixels, int64_t x, int64_t width) {
  uint32_t *next = pixels;
  uint32_t word = 0;
  for (int64_t i = 0; i < width; i++) {
    word |= (pixels[i] & depth_mask(layout->depth)) << raster_pixel_shift(layout, x + i);
    if (i == width - 1 || (uint64_t)(x + i + 1) * layout->depth % 32 == 0) {
      *next++ = word;
      word = 0;
    }
  }
}

void blit_merge_pixels(Blit *blit, uint32_t *pixels, int64_t x, int64_t y, int64_t width) {
  Span span = span_of(&blit->target, x, width);
  if (blit->target.depth != 32) pack_pixels(&blit->target, pixels, x, width);
  apply_halftone(blit, pixels, span.word_count, y);
  merge_span(blit, pixels, &span, y, true);
}

static void gather_converted(const Blit *blit, int64_t x, int64_t y, int64_t width,
                             uint32_t *restrict pixels) {
  const Raster source = blit->source;
  const ColorMap map = blit->map;
  const uint32_t *row = raster_row(&source, y);
  if (source.depth == 32 && !map.is_present) {
    memcpy(pixels, row + x, (size_t)width * sizeof *pixels);
    return;
  }
  for (int64_t i = 0; i < width; i++) {
    pixels[i] = color_map_apply(&map, raster_get(&source, row, x + i));
  }
}

// Shifts the row so that source pixel `x` lands where pixel `target_x` lies in its word.
static void gather_shifted(const Raster *source, int64_t x, int64_t y, int64_t target_x,
                           size_t word_count, uint32_t *words) {
  size_t first = raster_word_index(source, x);
  const uint32_t *next = raster_row(source, y) + first;
  const uint32_t *end = raster_row(source, source->height);
  int32_t skew = (int32_t)((uint64_t)x * source->depth % 32) -
                 (int32_t)((uint64_t)target_x * source->depth % 32);
  if (skew == 0) {
    memcpy(words, next, word_count * sizeof *words);
    return;
  }
  uint32_t left = skew > 0 ? *next++ : 0;
  uint32_t shift = (uint32_t)(skew + 32) % 32;
  for (size_t i = 0; i < word_count; i++) {
    uint32_t right = next < end ? *next++ : 0;
    words[i] = source->msb_first ? left << shift | right >> (32 - shift)
                                 : left >> shift | right << (32 - shift);
    left = right;
  }
}

static void fill_rows(Blit *blit, Box box, uint32_t *words) {
  Span span = span_of(&blit->target, box.x, box.width);
  bool stores_whole_words = blit->rule == RULE_STORE && blit->target.depth == 32;
  for (int64_t y = box.y; y < box.y + box.height; y++) {
    uint32_t pattern = halftone_word(blit, y);
    if (stores_whole_words) {
      fill_words(raster_row(&blit->target, y) + box.x, span.word_count, pattern);
      continue;
    }
    if (y == box.y || pattern != words[0]) fill_words(words, span.word_count, pattern);
    merge_span(blit, words, &span, y, false);
  }
}

static void copy_rows(Blit *blit, Box box, int64_t source_x, int64_t source_y, uint32_t *words) {
  Span span = span_of(&blit->target, box.x, box.width);
  bool overlaps = blit->source.words == blit->target.words;
  bool goes_up = overlaps && box.y > source_y;
  bool needs_no_gathering = blit->source.depth == 32 && blit->target.depth == 32 &&
                            !blit->map.is_present && blit->halftone == NULL &&
                            (!overlaps || blit->rule == RULE_STORE);
  for (int64_t step = 0; step < box.height; step++) {
    int64_t row = goes_up ? box.height - 1 - step : step;
    int64_t y = box.y + row;
    if (needs_no_gathering) {
      merge_span(blit, raster_row(&blit->source, source_y + row) + source_x, &span, y, false);
    } else if (blit_converts_pixels(blit)) {
      gather_converted(blit, source_x, source_y + row, box.width, words);
      blit_merge_pixels(blit, words, box.x, y, box.width);
    } else {
      gather_shifted(&blit->source, source_x, source_y + row, box.x, span.word_count, words);
      apply_halftone(blit, words, span.word_count, y);
      merge_span(blit, words, &span, y, false);
    }
  }
}

bool blit_copy(Blit *blit) {
  Box box = blit_clipped_box(blit);
  // Where the source's corner lies in the target.
  int64_t left = blit->box.x - blit->source_x;
  int64_t top = blit->box.y - blit->source_y;
  if (blit->has_source) {
    box = intersection(box, (Box){left, top, blit->source.width, blit->source.height});
  }
  if (box.width <= 0 || box.height <= 0) return true;
  if (blit->composites && blend_composite(blit, box, box.x - left, box.y - top)) return true;
  RowBuffer buffer;
  if (!row_buffer_create(&buffer, box.width)) return false;
  if (blit->has_source) {
    copy_rows(blit, box, box.x - left, box.y - top, buffer.words);
  } else {
    fill_rows(blit, box, buffer.words);
  }
  row_buffer_destroy(&buffer);
  return true;
}
