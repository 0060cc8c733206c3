// A transfer of pixels, as a BitBlt object describes it.
//
// It goes a row at a time: the source pixels are gathered into words laid out as the destination's,
// and a rule then merges that whole run of words into the destination.
#ifndef VM_PLUGINS_BITBLT_BLIT_H_
#define VM_PLUGINS_BITBLT_BLIT_H_

#include "vm/plugins/bitblt/color_map.h"
#include "vm/primitives/support.h"

enum {
  BITBLT_TARGET_FORM,
  BITBLT_SOURCE_FORM,
  BITBLT_HALFTONE,
  BITBLT_RULE,
  BITBLT_TARGET_X,
  BITBLT_TARGET_Y,
  BITBLT_WIDTH,
  BITBLT_HEIGHT,
  BITBLT_SOURCE_X,
  BITBLT_SOURCE_Y,
  BITBLT_CLIP_X,
  BITBLT_CLIP_Y,
  BITBLT_CLIP_WIDTH,
  BITBLT_CLIP_HEIGHT,
  BITBLT_COLOR_MAP,
  BITBLT_SLOT_COUNT,
};

// Rules 0 to 14 are the truth tables of Boolean functions.
typedef enum Rule {
  RULE_CLEAR = 0,
  RULE_STORE = 3,
  RULE_KEEP = 5,
  RULE_INVERT = 10,
  RULE_KEEP_TOO = 15,
  RULE_ADD_WORDS = 18,
  RULE_SUBTRACT_WORDS,
  RULE_ADD,
  RULE_DIFFERENCE,
  RULE_SUM_DIFFERENCES_OF_WORDS,
  RULE_TALLY_WORDS,
  RULE_BLEND,
  RULE_PAINT,
  RULE_ERASE,
  RULE_MAX,
  RULE_MIN,
  RULE_MIN_OF_INVERSE,
  RULE_BLEND_CONSTANT,
  RULE_PAINT_CONSTANT,
  RULE_SUM_DIFFERENCES,
  RULE_TALLY,
  RULE_BLEND_SCALED,
  RULE_BLEND_SCALED_LAST = 36,
  RULE_MULTIPLY,
  RULE_MIRROR,
  RULE_CLEAR_EQUAL,
  RULE_FIX_ALPHA,
  RULE_BLEND_COMPONENTS,
} Rule;

typedef struct Box {
  int64_t x;
  int64_t y;
  int64_t width;
  int64_t height;
} Box;

// What RULE_BLEND_COMPONENTS paints with; its source gives the coverage of each channel.
typedef struct Ink {
  uint32_t color;
  uint32_t alpha;
  const uint8_t *gamma;    // 256 entries, or NULL
  const uint8_t *ungamma;  // likewise
} Ink;

typedef struct Blit {
  Raster target;
  Raster source;
  bool has_source;
  // The two scaled blends from a 32-bit source then skip clear pixels, dither, and ignore the
  // halftone.
  bool composites;
  Rule rule;
  ColorMap map;
  const uint32_t *halftone;  // A word for each row, repeated; or NULL.
  size_t halftone_height;
  Box box;  // In the target.
  int64_t source_x;
  int64_t source_y;
  Box clip;  // Inside the target.
  uint32_t constant_alpha;
  Ink ink;
  uint64_t sum;  // What the rules that sum differences answer.
} Blit;

// ---- blit_object.c ----

// `operands` are the primitive's, and `bitblt` is its BitBlt. Nothing moves while it runs.
typedef Oop (*BlitAction)(Vm *vm, Blit *blit, Oop bitblt, const Oop *operands, uint32_t count);

// Locks the surfaces that `bitblt` names, reads it, and answers what the action answers. Once an
// owner of a surface may have called back, a failure draws nothing and answers the receiver.
Oop blit_perform(Vm *vm, Oop bitblt, const Oop *args, uint32_t argument_count, BlitAction action);

// ---- blit.c ----

// The part of the box that lies inside the clip.
Box blit_clipped_box(const Blit *blit);

// Whether source pixels need more than a shift to become the target's.
bool blit_converts_pixels(const Blit *blit);

// Clips and draws. False if there is no memory for a row.
bool blit_copy(Blit *blit);

// Room for a row of pixels or words.
typedef struct RowBuffer {
  uint32_t *words;
  uint32_t inline_words[512];
} RowBuffer;

bool row_buffer_create(RowBuffer *buffer, int64_t width);
void row_buffer_destroy(RowBuffer *buffer);

// Merges `width` pixels, one to an element, into the target at x, y. It overwrites `pixels`.
void blit_merge_pixels(Blit *blit, uint32_t *pixels, int64_t x, int64_t y, int64_t width);

// ---- rules.c ----

// Merges `count` words into `target`. Rules that count pixels count those inside `mask`.
void rule_merge(Blit *blit, const uint32_t *source, uint32_t *target, size_t count, uint32_t mask);

// ---- blend.c ----

void blend_plain(const uint32_t *source, uint32_t *target, size_t count);
void blend_constant(const uint32_t *source, uint32_t *target, size_t count, uint32_t alpha,
                    bool skips_zero);
void blend_scaled(const uint32_t *source, uint32_t *target, size_t count, bool skips_clear);
uint32_t blend_components(const Ink *ink, uint32_t coverage, uint32_t color);

// See Blit.composites. `box` is clipped; false if this transfer is not of that kind.
bool blend_composite(Blit *blit, Box box, int64_t source_x, int64_t source_y);

// ---- warp.c ----

// Fills the box from the quadrilateral that a WarpBlt names, averaging `smoothing` squared samples.
// `palette` gives the colours of a source of up to 8 bits, and is needed only for smoothing.
PrimitiveError warp_copy(Blit *blit, Oop warp, uint32_t smoothing, const uint32_t *palette);

#endif  // VM_PLUGINS_BITBLT_BLIT_H_
