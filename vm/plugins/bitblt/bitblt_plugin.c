// BitBltPlugin's primitives.
#include <stdlib.h>

#include "vm/plugins/bitblt/blit.h"

enum { MAX_SMOOTHING = 256, BYTE_VALUES = 256 };

static const uint8_t *gamma_table(Oop oop) {
  Bytes bytes;
  return support_to_bytes(oop, &bytes) && bytes.size >= BYTE_VALUES ? bytes.data : NULL;
}

// (colour), (colour, alpha) or (colour, alpha, gamma, ungamma)
static bool load_ink(Ink *ink, const Oop *operands, uint32_t count) {
  if (count == 0 || !oop_is_small_integer(operands[1])) return false;
  ink->color = (uint32_t)small_integer_value(operands[1]);
  if (count == 1) return true;
  ink->alpha = (uint8_t)small_integer_value(operands[2]);
  if (count == 4) {
    ink->gamma = gamma_table(operands[3]);
    ink->ungamma = gamma_table(operands[4]);
  }
  return oop_is_small_integer(operands[2]);
}

static bool rule_takes_arguments(Rule rule) {
  return rule == RULE_BLEND_CONSTANT || rule == RULE_PAINT_CONSTANT ||
         rule == RULE_BLEND_COMPONENTS;
}

static bool load_rule_arguments(Blit *blit, const Oop *operands, uint32_t count) {
  if (!rule_takes_arguments(blit->rule)) return true;
  if (blit->rule == RULE_BLEND_COMPONENTS) return load_ink(&blit->ink, operands, count);
  int64_t alpha = 0;
  if (count != 1 || !support_to_range(operands[1], 0, 255, &alpha)) return false;
  blit->constant_alpha = (uint32_t)alpha;
  return true;
}

#define BLIT_ACTION(name)                                                                         \
  static Oop name(__attribute__((unused)) Vm *vm, Blit *blit, __attribute__((unused)) Oop bitblt, \
                  const Oop *operands, __attribute__((unused)) uint32_t count)

BLIT_ACTION(copy) {
  Box box = blit_clipped_box(blit);
  if (box.width > 0 && box.height > 0) {
    if (!load_rule_arguments(blit, operands, count)) return primitive_fail(ERROR_BAD_ARGUMENT);
    if (!blit_copy(blit)) return primitive_fail(ERROR_NO_C_MEMORY);
  }
  bool sums = blit->rule == RULE_SUM_DIFFERENCES || blit->rule == RULE_SUM_DIFFERENCES_OF_WORDS;
  return sums ? small_integer_from((int64_t)blit->sum) : bitblt;
}

// () or (smoothing, the source's palette or nil)
BLIT_ACTION(warp) {
  int64_t smoothing = 1;
  const uint32_t *palette = NULL;
  if (count == 2) {
    if (!support_to_range(operands[1], 1, MAX_SMOOTHING, &smoothing)) {
      return primitive_fail(ERROR_BAD_ARGUMENT);
    }
    if (blit->has_source && blit->source.depth < 16) {
      size_t needed = (size_t)1 << blit->source.depth;
      if (!oop_is_words(operands[2]) || object_element_count(operands[2]) < needed) {
        return primitive_fail(ERROR_BAD_ARGUMENT);
      }
      palette = object_words(operands[2]);
    }
  }
  PrimitiveError error = warp_copy(blit, bitblt, (uint32_t)smoothing, palette);
  return error == NO_ERROR ? bitblt : primitive_fail(error);
}

static bool pen_can_move(Vm *vm, const Blit *blit, Oop bitblt) {
  return llabs(blit->box.x) <= INT32_MAX && llabs(blit->box.y) <= INT32_MAX &&
         !rule_takes_arguments(blit->rule) && primitive_prepare_write(vm, bitblt, -1);
}

// (dx, dy): stamps the points of a line between its ends, and leaves the box at the far one.
BLIT_ACTION(draw_line) {
  const int64_t longest = 1 << 24;
  int64_t delta[2];
  if (!support_to_range(operands[1], -longest, longest, &delta[0]) ||
      !support_to_range(operands[2], -longest, longest, &delta[1])) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!pen_can_move(vm, blit, bitblt)) return primitive_fail(ERROR_INAPPROPRIATE);
  int64_t *position[2] = {&blit->box.x, &blit->box.y};
  size_t major = llabs(delta[0]) > llabs(delta[1]) ? 0 : 1;
  size_t minor = 1 - major;
  int64_t length = llabs(delta[major]);
  int64_t slack = length / 2;
  for (int64_t step = 1; step <= length; step++) {
    *position[major] += delta[major] > 0 ? 1 : -1;
    slack -= llabs(delta[minor]);
    if (slack < 0) {
      *position[minor] += delta[minor] > 0 ? 1 : -1;
      slack += length;
    }
    if (step < length && !blit_copy(blit)) return primitive_fail(ERROR_NO_C_MEMORY);
  }
  heap_store(&vm->heap, bitblt, BITBLT_TARGET_X, small_integer_from(blit->box.x));
  heap_store(&vm->heap, bitblt, BITBLT_TARGET_Y, small_integer_from(blit->box.y));
  return bitblt;
}

// A font is one strip of glyphs. `glyphs` numbers each character's, and `edges` gives where they
// start.
static bool find_glyph(Oop glyphs, Oop edges, uint8_t character, int64_t *left, int64_t *right) {
  int64_t glyph = 0;
  int64_t last_glyph = (int64_t)object_slot_count(edges) - 2;
  return support_to_range(object_slot(glyphs, character), 0, last_glyph, &glyph) &&
         support_to_range(object_slot(edges, (size_t)glyph), -INT16_MAX, INT32_MAX, left) &&
         support_to_range(object_slot(edges, (size_t)glyph + 1), -INT16_MAX, INT32_MAX, right);
}

// (string, first, last, glyphs, edges, extra spacing): leaves the box after the last glyph.
BLIT_ACTION(draw_string) {
  Bytes text;
  int64_t first = 0;
  int64_t last = 0;
  int64_t spacing = 0;
  Oop glyphs = operands[4];
  Oop edges = operands[5];
  if (!support_to_bytes(operands[1], &text) || !support_to_range(operands[2], 1, 1 << 24, &first) ||
      !support_to_range(operands[3], 0, (int64_t)text.size, &last) || last > 1 << 24 ||
      !oop_is_array(glyphs) || object_slot_count(glyphs) != BYTE_VALUES || !oop_is_array(edges) ||
      !support_to_range(operands[6], INT32_MIN, INT32_MAX, &spacing)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  int64_t right = 0;
  for (int64_t i = first - 1; i < last; i++) {
    if (!find_glyph(glyphs, edges, text.data[i], &blit->source_x, &right)) {
      return primitive_fail(ERROR_BAD_ARGUMENT);
    }
  }
  if (!pen_can_move(vm, blit, bitblt)) return primitive_fail(ERROR_INAPPROPRIATE);
  // Fonts colour their glyphs through the map, which compositing would ignore.
  if (blit->has_source && blit_converts_pixels(blit)) blit->composites = false;
  for (int64_t i = first - 1; i < last; i++) {
    // The string may be the very bits that are drawn on.
    if (!find_glyph(glyphs, edges, text.data[i], &blit->source_x, &right)) break;
    blit->box.width = right - blit->source_x;
    if (!blit_copy(blit)) return primitive_fail(ERROR_NO_C_MEMORY);
    blit->box.x += blit->box.width + spacing;
  }
  heap_store(&vm->heap, bitblt, BITBLT_TARGET_X, small_integer_from(blit->box.x));
  return bitblt;
}

PRIMITIVE(copy_bits) { return blit_perform(vm, args[0], args, argument_count, copy); }
PRIMITIVE(warp_bits) { return blit_perform(vm, args[0], args, argument_count, warp); }
PRIMITIVE(draw_loop) { return blit_perform(vm, args[0], args, argument_count, draw_line); }
PRIMITIVE(display_string) { return blit_perform(vm, args[0], args, argument_count, draw_string); }

NAMED_PRIMITIVES("BitBltPlugin", {"primitiveCopyBits", copy_bits, 0, 4},
                 {"primitiveWarpBits", warp_bits, 0, 2}, {"primitiveDrawLoop", draw_loop, 2, 2},
                 {"primitiveDisplayString", display_string, 6, 6})
