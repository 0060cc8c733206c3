// The combination rules, each over a run of words.
#include <string.h>

#include "vm/plugins/bitblt/blit.h"
#include "vm/plugins/bitblt/vector.h"

// ---- Rules on whole words ----

static inline Words truth_table(Words source, Words target, uint32_t rule) {
  Words if_set = words_select(target, words_splat(-(rule & 1)), words_splat(-(rule >> 1 & 1)));
  Words if_clear =
      words_select(target, words_splat(-(rule >> 2 & 1)), words_splat(-(rule >> 3 & 1)));
  return words_select(source, if_set, if_clear);
}

static inline Words add_or_subtract(Words source, Words target, uint32_t rule) {
  return rule == RULE_ADD_WORDS ? source + target : source - target;
}

// All the bits of each pixel that is not zero.
static inline Words non_zero_pixels(Words words, uint32_t depth) {
  uint32_t top_bits = UINT32_MAX / depth_mask(depth) << (depth - 1);
  Words tops = (((words & ~top_bits) + ~top_bits) | words) & top_bits;
  return tops | (tops - (tops >> (depth - 1)));
}

static inline Words paint(Words source, Words target, uint32_t depth) {
  return source | (target & ~non_zero_pixels(source, depth));
}

static inline Words erase(Words source, Words target, uint32_t depth) {
  return target & ~non_zero_pixels(source, depth);
}

static inline Words clear_equal(Words source, Words target, uint32_t depth) {
  return target & non_zero_pixels(source ^ target, depth);
}

static inline Words fix_alpha(Words source, Words target, uint32_t depth) {
  if (depth != 32) return target;
  return target | (source & 0xFF000000 & (Words)(target != 0) & (Words)(target >> 24 == 0));
}

// ---- Rules on channels: those of a colour, or whole pixels below 16 bits ----

static uint32_t distance(uint32_t a, uint32_t b) { return a > b ? a - b : b - a; }

static uint32_t combine_channel(Rule rule, uint32_t source, uint32_t target, uint32_t bits) {
  uint32_t full = depth_mask(bits);
  switch (rule) {
    case RULE_ADD:
      return source + target < full ? source + target : full;
    case RULE_DIFFERENCE:
      return distance(source, target);
    case RULE_MAX:
      return source > target ? source : target;
    case RULE_MIN:
      return source < target ? source : target;
    case RULE_MIN_OF_INVERSE:
      return full - source < target ? full - source : target;
    default:
      return ((source + 1) * (target + 1) - 1) >> bits;
  }
}

static uint32_t channel_width(uint32_t depth) {
  if (depth == 16) return 5;
  return depth == 32 ? 8 : depth;
}

static uint32_t combine_channels(Rule rule, uint32_t source, uint32_t target, uint32_t depth) {
  uint32_t bits = channel_width(depth);
  uint32_t mask = depth_mask(bits);
  // The Pharo VM multiplies four pixels of a word at most, and clears the others.
  uint32_t end = rule == RULE_MULTIPLY && depth < 8 ? 4 * bits : 32;
  uint32_t result = 0;
  for (uint32_t shift = 0; shift + bits <= end; shift += bits) {
    if (depth == 16 && shift == 15) shift++;
    result |= combine_channel(rule, source >> shift & mask, target >> shift & mask, bits) << shift;
  }
  return result;
}

// ---- Rules on pixels ----

static uint32_t blend_constant_16(const Blit *blit, uint32_t source, uint32_t target) {
  if (source == 0 && blit->rule == RULE_PAINT_CONSTANT) return target;
  uint32_t alpha = blit->constant_alpha;
  uint32_t result = 0;
  for (uint32_t shift = 0; shift < 15; shift += 5) {
    uint32_t sum = (source >> shift & 31) * alpha + (target >> shift & 31) * (255 - alpha);
    result |= (sum + 254) / 255 << shift;
  }
  return result;
}

// Without a 32-bit source or target there is no coverage to go by. The Pharo VM then keeps the top
// bits of the blend.
static uint32_t blend_components_narrow(const Blit *blit, uint32_t source, uint32_t target) {
  uint32_t depth = blit->target.depth;
  uint32_t coverage = 0xFF000000 | (depth == 16 ? pixel_widen_16(source) : 0);
  uint32_t color = 0xFF000000 | (depth == 16 ? pixel_widen_16(target) : 0);
  return blend_components(&blit->ink, coverage, color) >> (32 - depth);
}

static uint32_t pixel_difference(uint32_t a, uint32_t b, uint32_t depth) {
  if (depth < 16) return a != b;
  uint32_t bits = channel_width(depth);
  uint32_t sum = 0;
  for (uint32_t shift = 0; shift < 3 * bits; shift += bits) {
    sum += distance(a >> shift & depth_mask(bits), b >> shift & depth_mask(bits));
  }
  return sum;
}

static void tally(const ColorMap *map, uint32_t pixel, uint32_t depth) {
  if (map->table == NULL) return;
  uint32_t index = pixel;
  if (depth >= 16) {
    uint32_t from = channel_width(depth);
    uint32_t to = map->index_channel_bits;
    index = 0;
    for (uint32_t channel = 0; channel < 3; channel++) {
      index |= (pixel >> (from * (channel + 1) - to) & ((1U << to) - 1)) << (to * channel);
    }
    if (index == 0 && pixel != 0 && from != to) index = 1;
  }
  map->table[index & map->index_mask]++;
}

static void count_pixels(Blit *blit, uint32_t source, uint32_t target, uint32_t mask) {
  uint32_t depth = blit->target.depth;
  for (uint32_t shift = 0; shift < 32; shift += depth) {
    if ((mask >> shift & 1) == 0) continue;
    uint32_t pixel = target >> shift & depth_mask(depth);
    if (blit->rule == RULE_TALLY || blit->rule == RULE_TALLY_WORDS) {
      tally(&blit->map, pixel, depth);
    } else {
      blit->sum += pixel_difference(source >> shift & depth_mask(depth), pixel, depth);
    }
  }
}

static uint32_t combine_pixels(const Blit *blit, uint32_t source, uint32_t target) {
  uint32_t depth = blit->target.depth;
  uint32_t result = 0;
  for (uint32_t shift = 0; shift < 32; shift += depth) {
    uint32_t over = source >> shift & depth_mask(depth);
    uint32_t under = target >> shift & depth_mask(depth);
    if (blit->rule == RULE_MIRROR) {
      result |= under << (32 - depth - shift);
    } else if (blit->rule != RULE_BLEND_COMPONENTS) {
      result |= blend_constant_16(blit, over, under) << shift;
    } else if (depth == 32) {
      result = blend_components(&blit->ink, over, under);
    } else {
      result |= (source == 0 ? under : blend_components_narrow(blit, over, under)) << shift;
    }
  }
  return result;
}

static void merge_each_pixel(const Blit *blit, const uint32_t *source, uint32_t *target,
                             size_t count) {
  for (size_t i = 0; i < count; i++) target[i] = combine_pixels(blit, source[i], target[i]);
}

static void merge_constant(const Blit *blit, const uint32_t *source, uint32_t *target,
                           size_t count) {
  if (blit->target.depth == 32) {
    blend_constant(source, target, count, blit->constant_alpha, blit->rule == RULE_PAINT_CONSTANT);
  } else if (blit->target.depth == 16) {
    merge_each_pixel(blit, source, target, count);
  }
}

void rule_merge(Blit *blit, const uint32_t *source, uint32_t *target, size_t count, uint32_t mask) {
  Rule rule = blit->rule;
  uint32_t depth = blit->target.depth;
  switch ((uint32_t)rule) {
    case RULE_STORE:
      memmove(target, source, count * sizeof *target);
      break;
    case RULE_KEEP:
    case RULE_KEEP_TOO:
      break;
    case RULE_ADD_WORDS:
    case RULE_SUBTRACT_WORDS:
      vector_merge(add_or_subtract, rule, source, target, count);
      break;
    case RULE_PAINT:
      vector_merge(paint, depth, source, target, count);
      break;
    case RULE_ERASE:
      vector_merge(erase, depth, source, target, count);
      break;
    case RULE_CLEAR_EQUAL:
      vector_merge(clear_equal, depth, source, target, count);
      break;
    case RULE_FIX_ALPHA:
      vector_merge(fix_alpha, depth, source, target, count);
      break;
    case RULE_BLEND:
      blend_plain(source, target, count);
      break;
    case RULE_BLEND_SCALED ... RULE_BLEND_SCALED_LAST:
      blend_scaled(source, target, count, false);
      break;
    case RULE_BLEND_CONSTANT:
    case RULE_PAINT_CONSTANT:
      merge_constant(blit, source, target, count);
      break;
    case RULE_MIRROR:
    case RULE_BLEND_COMPONENTS:
      merge_each_pixel(blit, source, target, count);
      break;
    case RULE_ADD:
    case RULE_DIFFERENCE:
    case RULE_MAX ... RULE_MIN_OF_INVERSE:
    case RULE_MULTIPLY:
      for (size_t i = 0; i < count; i++) {
        target[i] = combine_channels(rule, source[i], target[i], depth);
      }
      break;
    case RULE_SUM_DIFFERENCES_OF_WORDS:
    case RULE_TALLY_WORDS:
      for (size_t i = 0; i < count; i++) count_pixels(blit, source[i], target[i], UINT32_MAX);
      break;
    case RULE_SUM_DIFFERENCES:
    case RULE_TALLY:
      for (size_t i = 0; i < count; i++) count_pixels(blit, source[i], target[i], mask);
      break;
    default:
      vector_merge(truth_table, rule, source, target, count);
  }
}
