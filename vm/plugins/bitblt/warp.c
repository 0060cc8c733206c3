// WarpBlt: the target's rows are drawn from lines that cross a quadrilateral of the source.
#include "vm/plugins/bitblt/blit.h"

enum { FRACTION_BITS = 14, CORNER_SLOTS = 3, CORNER_COUNT = 4 };

// A point of the source, in fixed point.
typedef struct FixedPoint {
  int64_t x;
  int64_t y;
} FixedPoint;

typedef struct Walk {
  FixedPoint at;
  FixedPoint step;
} Walk;

typedef struct Sampler {
  const Raster *source;
  const uint32_t *palette;
  int64_t smoothing;
  bool skips_zero;
  FixedPoint across;  // Between samples in a row,
  FixedPoint down;    // and between their rows.
} Sampler;

// Both end pixels count, and a walk backwards is anchored at its far end, so that a mirrored
// picture samples the same pixels.
static void plan_axis(int64_t from, int64_t to, int64_t length, int64_t *start, int64_t *step) {
  int64_t steps = length > 1 ? length - 1 : 1;
  int64_t span = (to > from ? to - from : from - to) + (1 << FRACTION_BITS);
  int64_t size = to == from ? 0 : span / (steps + 1) + 1;
  *step = to < from ? -size : size;
  *start = to < from ? to + steps * size : from;
}

static FixedPoint advanced(FixedPoint from, FixedPoint step, int64_t times) {
  return (FixedPoint){from.x + step.x * times, from.y + step.y * times};
}

static Walk plan_walk(FixedPoint from, FixedPoint to, int64_t length, int64_t skipped) {
  Walk walk;
  plan_axis(from.x, to.x, length, &walk.at.x, &walk.step.x);
  plan_axis(from.y, to.y, length, &walk.at.y, &walk.step.y);
  walk.at = advanced(walk.at, walk.step, skipped);
  return walk;
}

static inline uint32_t pixel_at(const Raster *source, FixedPoint position) {
  int64_t x = position.x >> FRACTION_BITS;
  int64_t y = position.y >> FRACTION_BITS;
  if (x < 0 || y < 0 || x >= source->width || y >= source->height) return 0;
  return raster_get(source, raster_row(source, y), x);
}

static uint32_t color_of(const Sampler *sampler, uint32_t pixel) {
  if (sampler->source->depth < 16) return sampler->palette[pixel];
  return sampler->source->depth == 16 ? pixel_widen_16(pixel) : pixel;
}

// False if too few samples were drawn to show.
static bool average(const Sampler *sampler, FixedPoint corner, uint32_t *color) {
  uint32_t sums[4] = {0};
  uint32_t count = 0;
  for (int64_t row = 0; row < sampler->smoothing; row++) {
    FixedPoint start = advanced(corner, sampler->down, row);
    for (int64_t column = 0; column < sampler->smoothing; column++) {
      uint32_t pixel = pixel_at(sampler->source, advanced(start, sampler->across, column));
      if (pixel == 0 && sampler->skips_zero) continue;
      pixel = color_of(sampler, pixel);
      for (uint32_t i = 0; i < 4; i++) sums[i] += pixel >> (8 * i) & 0xFF;
      count++;
    }
  }
  if (count == 0 || count < sampler->smoothing * sampler->smoothing / 2) return false;
  *color = 0;
  for (uint32_t i = 0; i < 4; i++) *color |= sums[i] / count << (8 * i);
  return true;
}

static FixedPoint divided(FixedPoint step, int64_t by) {
  return (FixedPoint){step.x / by, step.y / by};
}

static void sample_row(Sampler *sampler, const ColorMap *map, Walk walk, int64_t width,
                       uint32_t *restrict pixels) {
  sampler->across = divided(walk.step, sampler->smoothing);
  for (int64_t i = 0; i < width; i++) {
    FixedPoint at = advanced(walk.at, walk.step, i);
    uint32_t color = 0;
    if (sampler->smoothing == 1) {
      pixels[i] = color_map_apply(map, pixel_at(sampler->source, at));
    } else {
      pixels[i] = average(sampler, at, &color) ? color_map_apply(map, color) : 0;
    }
  }
}

// Top left, bottom left, bottom right, top right.
static bool load_corners(Oop warp, FixedPoint corners[CORNER_COUNT]) {
  if (object_slot_count(warp) < BITBLT_SLOT_COUNT + CORNER_COUNT * CORNER_SLOTS) return false;
  for (size_t i = 0; i < CORNER_COUNT; i++) {
    int32_t x = 0;
    int32_t y = 0;
    size_t slot = BITBLT_SLOT_COUNT + i * CORNER_SLOTS;
    if (!raster_to_coordinate(object_slot_followed(warp, slot), &x) ||
        !raster_to_coordinate(object_slot_followed(warp, slot + 1), &y)) {
      return false;
    }
    corners[i] = (FixedPoint){x, y};
  }
  return true;
}

// Smoothing yields 32-bit colours, whatever the source's depth.
static void map_from_32_bits(Blit *blit) {
  if (blit->map.is_explicit) return;
  if (blit->map.table != NULL) {
    color_map_resize_channels(&blit->map, 8, blit->map.index_channel_bits);
  } else if (blit->target.depth == 16) {
    color_map_resize_channels(&blit->map, 8, 5);
  }
}

PrimitiveError warp_copy(Blit *blit, Oop warp, uint32_t smoothing, const uint32_t *palette) {
  Box box = blit_clipped_box(blit);
  if (!blit->has_source || box.width <= 0 || box.height <= 0) return NO_ERROR;
  FixedPoint corners[CORNER_COUNT];
  if (!load_corners(warp, corners)) return ERROR_BAD_RECEIVER;
  RowBuffer buffer;
  if (!row_buffer_create(&buffer, box.width)) return ERROR_NO_C_MEMORY;
  if (smoothing > 1) map_from_32_bits(blit);
  Walk left = plan_walk(corners[0], corners[1], blit->box.height, box.y - blit->box.y);
  Walk right = plan_walk(corners[3], corners[2], blit->box.height, box.y - blit->box.y);
  Sampler sampler = {.source = &blit->source,
                     .palette = palette,
                     .smoothing = smoothing,
                     .skips_zero = blit->rule == RULE_PAINT,
                     .down = divided(left.step, smoothing)};
  for (int64_t row = 0; row < box.height; row++) {
    Walk walk = plan_walk(advanced(left.at, left.step, row), advanced(right.at, right.step, row),
                          blit->box.width, box.x - blit->box.x);
    sample_row(&sampler, &blit->map, walk, box.width, buffer.words);
    blit_merge_pixels(blit, buffer.words, box.x, box.y + row, box.width);
  }
  row_buffer_destroy(&buffer);
  return NO_ERROR;
}
