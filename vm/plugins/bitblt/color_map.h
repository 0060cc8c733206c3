// How a source pixel becomes a destination pixel: its channels are masked and shifted, and then it
// is looked up in a table. Either step may be absent.
#ifndef VM_PLUGINS_BITBLT_COLOR_MAP_H_
#define VM_PLUGINS_BITBLT_COLOR_MAP_H_

#include "vm/plugins/surface/raster.h"

typedef struct ColorMap {
  bool is_present;
  bool is_explicit;  // A ColorMap object, which states its own shifts. A bare table implies them.
  bool moves_channels;
  uint32_t masks[4];
  int32_t shifts[4];
  Oop table_object;
  uint32_t *table;
  uint32_t index_mask;
  uint32_t index_channel_bits;  // 3 to 5 if the table is indexed by colour, else 0.
} ColorMap;

// `oop` is nil, a table or a ColorMap.
bool color_map_load(ColorMap *map, Oop oop, Oop nil, uint32_t source_depth, uint32_t target_depth);

// Has the first step change the width of red, green and blue.
void color_map_resize_channels(ColorMap *map, uint32_t from_bits, uint32_t to_bits);

static inline uint32_t color_map_apply(const ColorMap *map, uint32_t pixel) {
  if (map->moves_channels) {
    uint64_t moved = 0;
    for (size_t i = 0; i < 4; i++) {
      uint64_t channel = pixel & map->masks[i];
      moved |= map->shifts[i] >= 0 ? channel << map->shifts[i] : channel >> -map->shifts[i];
    }
    // A dark colour must not turn transparent.
    pixel = moved == 0 && pixel != 0 ? 1 : (uint32_t)moved;
  }
  return map->table != NULL ? map->table[pixel & map->index_mask] : pixel;
}

// The colour of a pixel of an 8-bit Form.
uint32_t color_of_index(uint32_t index);

#endif  // VM_PLUGINS_BITBLT_COLOR_MAP_H_
