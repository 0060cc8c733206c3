// The rules that mix colours by an alpha. Each rounds exactly as the Pharo VM does.
#include "vm/plugins/bitblt/blit.h"
#include "vm/plugins/bitblt/vector.h"

static const uint32_t OPAQUE = 0xFF000000;

static inline Channels red_blue(Words pixels) { return (Channels)pixels & 0xFF; }
static inline Channels alpha_green(Words pixels) { return (Channels)pixels >> 8; }
static inline Channels for_both_channels(Words value) { return (Channels)(value | value << 16); }

static inline Words joined(Channels red_and_blue, Channels alpha_and_green) {
  return (Words)(red_and_blue | alpha_and_green << 8);
}

// The weighted mean, rounded up.
static inline Channels mix(Channels source, Channels target, Channels alpha) {
  Channels sum = source * alpha + target * (255 - alpha) + 255;
  return (sum + ((sum - 1) >> 8)) >> 8;
}

static inline Words mix_pixels(Words source, Words target, Words alpha) {
  Channels weight = for_both_channels(alpha);
  return joined(mix(red_blue(source), red_blue(target), weight),
                mix(alpha_green(source), alpha_green(target), weight));
}

static inline Words plain(Words source, Words target, __attribute__((unused)) uint32_t parameter) {
  return mix_pixels(source | OPAQUE, target, source >> 24);
}

static inline Words constant(Words source, Words target, uint32_t alpha) {
  return mix_pixels(source, target, words_splat(alpha));
}

static inline Words constant_unless_zero(Words source, Words target, uint32_t alpha) {
  return words_select((Words)(source == 0), target, constant(source, target, alpha));
}

static inline Channels add_saturating(Channels a, Channels b) {
  Channels sum = a + b;
  return (sum | -(sum >> 8)) & 0xFF;
}

static inline Words scaled(Words source, Words target, __attribute__((unused)) uint32_t parameter) {
  Channels rest = for_both_channels(~source >> 24);
  return joined(add_saturating(red_blue(source), red_blue(target) * rest >> 8),
                add_saturating(alpha_green(source), alpha_green(target) * rest >> 8));
}

static inline Words scaled_unless_clear(Words source, Words target, uint32_t parameter) {
  WordPairs alphas = (WordPairs)(source & OPAQUE);
  if ((alphas[0] & alphas[1]) == ((uint64_t)OPAQUE << 32 | OPAQUE)) return source;
  if ((alphas[0] | alphas[1]) == 0) return target;
  return words_select((Words)((Words)alphas == 0), target, scaled(source, target, parameter));
}

void blend_plain(const uint32_t *source, uint32_t *target, size_t count) {
  vector_merge(plain, 0, source, target, count);
}

void blend_constant(const uint32_t *source, uint32_t *target, size_t count, uint32_t alpha,
                    bool skips_zero) {
  if (skips_zero) {
    vector_merge(constant_unless_zero, alpha, source, target, count);
  } else {
    vector_merge(constant, alpha, source, target, count);
  }
}

void blend_scaled(const uint32_t *source, uint32_t *target, size_t count, bool skips_clear) {
  if (skips_clear) {
    vector_merge(scaled_unless_clear, 0, source, target, count);
  } else {
    vector_merge(scaled, 0, source, target, count);
  }
}

static uint32_t at_most_255(uint32_t value) { return value < 255 ? value : 255; }

static uint32_t channel_coverage(const Ink *ink, uint32_t coverage, uint32_t shift) {
  uint32_t alpha = coverage >> shift & 0xFF;
  return ink->alpha == 255 ? alpha : alpha * ink->alpha >> 8;
}

uint32_t blend_components(const Ink *ink, uint32_t coverage, uint32_t color) {
  if (coverage == 0) return color;
  uint32_t alpha = channel_coverage(ink, coverage, 24);
  uint32_t result = at_most_255(((color >> 24) * (255 - alpha) >> 8) + alpha) << 24;
  for (uint32_t shift = 0; shift < 24; shift += 8) {
    uint32_t under = color >> shift & 0xFF;
    uint32_t over = ink->color >> shift & 0xFF;
    if (ink->ungamma != NULL) {
      under = ink->ungamma[under];
      over = ink->ungamma[over];
    }
    alpha = channel_coverage(ink, coverage, shift);
    uint32_t level = at_most_255((under * (255 - alpha) >> 8) + (over * alpha >> 8));
    result |= (ink->gamma != NULL ? ink->gamma[level] : level) << shift;
  }
  return result;
}

static bool is_visible(const Blit *blit, uint32_t source) {
  return (source & (blit->rule == RULE_BLEND_SCALED ? OPAQUE : ~OPAQUE)) != 0;
}

static uint32_t composite(const Blit *blit, uint32_t source, uint32_t color) {
  if (blit->rule == RULE_BLEND_COMPONENTS) return blend_components(&blit->ink, source, color);
  return scaled(words_splat(source), words_splat(color), 0)[0];
}

static void composite_on_32(const Blit *blit, const uint32_t *source, uint32_t *target,
                            int64_t width) {
  if (blit->rule == RULE_BLEND_SCALED) {
    blend_scaled(source, target, (size_t)width, true);
    return;
  }
  for (int64_t i = 0; i < width; i++) {
    if (is_visible(blit, source[i])) target[i] = blend_components(&blit->ink, source[i], target[i]);
  }
}

static void composite_on_16(const Blit *blit, const uint32_t *source, int64_t source_x, Box row) {
  uint32_t *target = raster_row(&blit->target, row.y);
  for (int64_t i = 0; i < row.width; i++) {
    if (!is_visible(blit, source[i])) continue;
    uint32_t under = OPAQUE | pixel_widen_16(raster_get(&blit->target, target, row.x + i));
    uint32_t pixel = pixel_dither_to_16(composite(blit, source[i], under), source_x + i, row.y);
    raster_put(&blit->target, target, row.x + i, pixel);
  }
}

// Dithers by setting the low bits of every other pixel, beginning as `phase` says.
static void composite_on_8(const Blit *blit, const uint32_t *source, int64_t phase, Box row) {
  uint32_t *target = raster_row(&blit->target, row.y);
  for (int64_t i = 0; i < row.width; i++) {
    uint32_t color = source[i] | ((phase + i) % 2 != 0 ? 0x1F1F1F1F : 0);
    uint32_t under = color_of_index(raster_get(&blit->target, target, row.x + i));
    uint32_t alpha = color >> 24;
    if (blit->rule == RULE_BLEND_COMPONENTS) {
      alpha = ((color >> 16 & 0xFF) + (color >> 8 & 0xFF) + (color & 0xFF)) / 3;
      color = composite(blit, alpha > 224 ? UINT32_MAX : color, under);
    } else if (alpha < 224) {
      color = composite(blit, color, under);
    }
    if (alpha > 31)
      raster_put(&blit->target, target, row.x + i, color_map_apply(&blit->map, color));
  }
}

bool blend_composite(Blit *blit, Box box, int64_t source_x, int64_t source_y) {
  uint32_t depth = blit->target.depth;
  if (blit->rule != RULE_BLEND_SCALED && blit->rule != RULE_BLEND_COMPONENTS) return false;
  if (blit->source.depth != 32 || depth < 8) return false;
  if (depth == 8 && blit->rule == RULE_BLEND_SCALED && !blit->map.is_present) return false;
  for (int64_t i = 0; i < box.height; i++) {
    const uint32_t *source = raster_row(&blit->source, source_y + i) + source_x;
    Box row = {box.x, box.y + i, box.width, 1};
    if (depth == 32) {
      composite_on_32(blit, source, raster_row(&blit->target, row.y) + row.x, row.width);
    } else if (depth == 16) {
      composite_on_16(blit, source, source_x, row);
    } else {
      composite_on_8(blit, source, row.x + row.y + i * box.width, row);
    }
  }
  return true;
}
