#include "vm/plugins/bitblt/color_map.h"

#include <string.h>

enum { MAP_SHIFTS, MAP_MASKS, MAP_TABLE, MAP_SLOT_COUNT };

void color_map_resize_channels(ColorMap *map, uint32_t from_bits, uint32_t to_bits) {
  if (from_bits == to_bits) return;
  uint32_t kept = from_bits < to_bits ? from_bits : to_bits;
  for (uint32_t channel = 0; channel < 3; channel++) {
    map->masks[channel] = ((1U << kept) - 1) << (from_bits * (channel + 1) - kept);
    map->shifts[channel] = ((int32_t)to_bits - (int32_t)from_bits) * (int32_t)(channel + 1);
  }
  map->masks[3] = 0;
  map->shifts[3] = 0;
  map->is_present = map->moves_channels = true;
}

static bool load_table(ColorMap *map, Oop table) {
  if (!oop_is_words(table)) return false;
  size_t size = object_element_count(table);
  if ((size & (size - 1)) != 0 || size > UINT32_MAX) return false;
  if (size == 0) return true;
  map->table_object = table;
  map->table = object_words(table);
  map->index_mask = (uint32_t)size - 1;
  for (uint32_t bits = 3; bits <= 5; bits++) {
    if (size == (size_t)1 << (3 * bits)) map->index_channel_bits = bits;
  }
  return true;
}

static bool is_four_words_or_nil(Oop oop, Oop nil) {
  return oop == nil || (oop_is_words(oop) && object_element_count(oop) == 4);
}

static bool load_explicit(ColorMap *map, Oop object, Oop nil) {
  static const uint32_t identity_masks[4] = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
  Oop shifts = object_slot_followed(object, MAP_SHIFTS);
  Oop masks = object_slot_followed(object, MAP_MASKS);
  Oop table = object_slot_followed(object, MAP_TABLE);
  map->is_explicit = true;
  if (!is_four_words_or_nil(shifts, nil) || !is_four_words_or_nil(masks, nil)) return false;
  if (table != nil && !load_table(map, table)) return false;
  if (shifts == nil || masks == nil) return true;
  memcpy(map->shifts, object_words(shifts), sizeof map->shifts);
  memcpy(map->masks, object_words(masks), sizeof map->masks);
  for (size_t i = 0; i < 4; i++) {
    if (map->shifts[i] < -32 || map->shifts[i] > 32) return false;
    if (map->shifts[i] != 0 || map->masks[i] != identity_masks[i]) map->moves_channels = true;
  }
  return true;
}

static uint32_t channel_bits(uint32_t depth) {
  if (depth < 16) return 0;
  return depth == 16 ? 5 : 8;
}

bool color_map_load(ColorMap *map, Oop oop, Oop nil, uint32_t source_depth, uint32_t target_depth) {
  *map = (ColorMap){.is_present = oop != nil};
  if (oop_has_pointers(oop) && object_slot_count(oop) >= MAP_SLOT_COUNT) {
    return load_explicit(map, oop, nil);
  }
  if (oop != nil && !load_table(map, oop)) return false;
  uint32_t from = channel_bits(source_depth);
  uint32_t to = map->index_channel_bits != 0 ? map->index_channel_bits : channel_bits(target_depth);
  if (from != 0 && to != 0) color_map_resize_channels(map, from, to);
  return true;
}

// Sixteen named colours, the 24 greys in 32nds that those lack, and a cube of six levels.
uint32_t color_of_index(uint32_t index) {
  static const uint32_t named[16] = {0,        1,        0xFFFFFF, 0x808080, 0xFF0000, 0x00FF00,
                                     0x0000FF, 0x00FFFF, 0xFFFF00, 0xFF00FF, 0x202020, 0x404040,
                                     0x606060, 0x9F9F9F, 0xBFBFBF, 0xDFDFDF};
  const uint32_t opaque = 0xFF000000;
  if (index < 16) return index == 0 ? 0 : opaque | named[index];
  if (index < 40) {
    uint32_t step = index - 15 + (index - 16) / 3;
    return opaque | (step * 255 + 16) / 32 * 0x010101;
  }
  uint32_t cell = index - 40;
  return opaque | (cell == 0 ? 1 : (cell / 36 << 16 | cell % 6 << 8 | cell / 6 % 6) * 0x33);
}
