// What B2DPlugin has been asked to draw. All of it lives in the engine's work buffer, an object of
// words: settings, then fills and shapes in the order of their arrival. Smalltalk can write there
// too, so every offset and size is checked as it is read.
#ifndef VM_PLUGINS_BALLOON_SCENE_H_
#define VM_PLUGINS_BALLOON_SCENE_H_

#include "vm/plugins/bitblt/blit.h"

// In samples, of which a pixel has Scene.samples across and down.
typedef struct Vertex {
  float x;
  float y;
} Vertex;

typedef enum EntryKind {
  ENTRY_SHAPE = 1,
  ENTRY_LINEAR_GRADIENT,
  ENTRY_RADIAL_GRADIENT,
  ENTRY_PICTURE,
} EntryKind;

typedef struct Entry {
  uint32_t kind;
  uint32_t word_count;
} Entry;

// A paint is 0 for none, a premultiplied colour if its top byte is not 0, or the offset of a Fill.
typedef uint32_t Paint;

static inline bool paint_is_fill(Paint paint) { return paint != 0 && paint >> 24 == 0; }

// Its inside is by the even-odd rule; its border is traced with a square pen.
typedef struct Shape {
  Entry entry;
  Paint inside;
  Paint border;
  uint32_t pen_width;
  Vertex vertices[];
} Shape;

typedef struct ColorTransform {
  uint32_t is_set;
  float scale_and_offset[4][2];  // Red, green, blue, alpha.
} ColorTransform;

typedef struct Fill {
  Entry entry;
  Vertex origin;
  Vertex direction;
  Vertex normal;
  uint32_t form_index;  // Of a picture, in the engine's forms, from 0.
  uint32_t is_tiled;
  ColorTransform transform;
  uint32_t colors[];  // A gradient's ramp, or a picture's palette.
} Fill;

typedef struct Scene {
  uint32_t magic;
  uint32_t used_words;
  uint32_t stop_reason;
  uint32_t is_drawn;
  uint32_t samples;
  int32_t depth;
  int32_t offset[2];
  int32_t clip[4];  // Left, top, right, bottom.
  uint32_t has_matrix;
  float matrix[2][3];
  ColorTransform transform;
} Scene;

#define WORDS_OF(type) ((uint32_t)(sizeof(type) / sizeof(uint32_t)))

// The entry at that offset, if it is of at least `least_words` and lies inside the scene.
static inline const Entry *scene_entry(const Scene *scene, uint32_t offset, uint32_t least_words) {
  if (offset < WORDS_OF(Scene) || (uint64_t)offset + least_words > scene->used_words) return NULL;
  const Entry *entry = (const Entry *)((const uint32_t *)scene + offset);
  bool fits = entry->word_count >= least_words && entry->word_count <= scene->used_words - offset;
  return fits ? entry : NULL;
}

// ---- painter.c ----

uint32_t color_transform_apply(const ColorTransform *transform, uint32_t color);

// A Paint, checked and made ready to give the colour of any sample.
typedef struct Painter {
  uint32_t color;
  const Fill *fill;  // NULL for a plain colour.
  uint32_t color_count;
  Raster picture;
  // Dotted with a sample's distance from the origin, these give a place in the ramp or picture.
  double along[2];
  double across[2];
} Painter;

bool painter_prepare(Painter *painter, const Scene *scene, Paint paint, Oop forms);
void painter_paint(const Painter *painter, int64_t from_x, int64_t to_x, int64_t y,
                   uint32_t *samples);

// ---- rasterizer.c ----

// Draws every shape through `blit`, whose source and box it replaces.
PrimitiveError rasterize_scene(const Scene *scene, Oop forms, Blit *blit);

#endif  // VM_PLUGINS_BALLOON_SCENE_H_
