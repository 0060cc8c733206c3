#include "vm/plugins/surface/raster.h"

#include "vm/primitives/support.h"

bool raster_to_coordinate(Oop oop, int32_t *value) {
  double number = 0;
  if (!support_number_to_double(oop, &number)) return false;
  if (!(number >= INT32_MIN && number <= INT32_MAX)) return false;
  *value = (int32_t)number;
  return true;
}

bool raster_from_form(Oop form, Raster *raster) {
  if (!oop_has_form_shape(form)) return false;
  Oop bits = object_slot_followed(form, FORM_BITS);
  int64_t depth = 0;
  if (!oop_is_bits(bits) || !support_to_range(object_slot(form, FORM_DEPTH), -32, 32, &depth) ||
      !raster_to_coordinate(object_slot_followed(form, FORM_WIDTH), &raster->width) ||
      !raster_to_coordinate(object_slot_followed(form, FORM_HEIGHT), &raster->height)) {
    return false;
  }
  raster->msb_first = depth > 0;
  raster->depth = (uint32_t)(depth > 0 ? depth : -depth);
  if (!raster_depth_is_valid(raster->depth) || raster->width < 0 || raster->height < 0)
    return false;
  raster->words = object_words(bits);
  raster->pitch = ((ptrdiff_t)raster->width * raster->depth + 31) / 32;
  return (size_t)raster->pitch * (size_t)raster->height <= object_byte_count(bits) / 4;
}

uint32_t pixel_dither_to_16(uint32_t color, int64_t x, int64_t y) {
  static const uint8_t bayer[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
  uint32_t threshold = bayer[y & 3][x & 3];
  uint32_t pixel = 0;
  for (uint32_t channel = 0; channel < 3; channel++) {
    uint32_t level = color >> (8 * channel) & 0xFF;
    // The lost three bits, spread over 0 to 16, say in how many of 16 cells to round up.
    uint32_t cells = (level & 7) * 2 + ((level & 7) > 4 ? 2 : 0);
    uint32_t rounded_down = level < 8 ? 0 : level / 8 - 1;
    pixel |= (rounded_down + (threshold < cells)) << (5 * channel);
  }
  return pixel != 0 ? pixel : 1;
}
