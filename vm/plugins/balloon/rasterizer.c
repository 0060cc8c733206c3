// Turns shapes into rows of pixels. Each row of samples gets the shape's inside and then its
// border; the samples of a pixel are averaged; and BitBlt blends the row into the target.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "vm/plugins/balloon/scene.h"

typedef struct Rasterizer {
  const Vertex *vertices;
  size_t vertex_count;
  int64_t pen_width;
  Painter inside;
  Painter border;
  int64_t samples;  // Across a pixel.
  Box box;          // In pixels: the shape's bounds, clipped.
  uint32_t *row;    // Samples, from the left of the box.
  uint64_t *sums;   // For each pixel, four channels of 16 bits.
  double *crossings;
} Rasterizer;

// Any number, NaN included, to a coordinate that is safe to add to.
static int64_t to_whole(double value) { return (int64_t)fmin(fmax(value, -1e12), 1e12); }

static void paint_run(const Rasterizer *self, const Painter *painter, int64_t from, int64_t to,
                      int64_t y) {
  int64_t left = self->box.x * self->samples;
  int64_t right = left + self->box.width * self->samples;
  if (from < left) from = left;
  if (to > right) to = right;
  if (from < to) painter_paint(painter, from, to, y, self->row + (from - left));
}

static double x_at(Vertex a, Vertex b, double y) {
  return a.x + ((double)b.x - a.x) * (y - a.y) / ((double)b.y - a.y);
}

static void paint_inside(const Rasterizer *self, int64_t y) {
  double middle = (double)y + 0.5;
  size_t count = 0;
  for (size_t i = 0; i < self->vertex_count; i++) {
    Vertex a = self->vertices[i];
    Vertex b = self->vertices[i + 1 < self->vertex_count ? i + 1 : 0];
    if ((a.y <= middle) == (b.y <= middle)) continue;
    double x = x_at(a, b, middle);
    size_t place = count++;
    for (; place > 0 && self->crossings[place - 1] > x; place--) {
      self->crossings[place] = self->crossings[place - 1];
    }
    self->crossings[place] = x;
  }
  for (size_t i = 0; i + 1 < count; i += 2) {
    paint_run(self, &self->inside, to_whole(floor(self->crossings[i] + 0.5)),
              to_whole(floor(self->crossings[i + 1] + 0.5)), y);
  }
}

// The pen at a point covers pen_width samples, starting half of that up and to the left.
static void paint_stroke(const Rasterizer *self, Vertex a, Vertex b, int64_t y) {
  int64_t reach = self->pen_width / 2;
  double top = fmin((double)a.y, (double)b.y);
  double bottom = fmax((double)a.y, (double)b.y);
  double first = (double)(y + reach - self->pen_width + 1);
  double last = (double)(y + reach);
  if (last + 0.5 <= top || first - 0.5 > bottom) return;
  // A shallow line stays on a row of samples for half a step before and after crossing it.
  bool is_shallow = fabs((double)b.x - a.x) > bottom - top;
  double slack = is_shallow ? 0.5 : 0;
  double x0 = top == bottom ? a.x : x_at(a, b, fmin(fmax(first - slack, top), bottom));
  double x1 = top == bottom ? b.x : x_at(a, b, fmin(fmax(last + slack, top), bottom));
  int64_t from = to_whole(is_shallow ? ceil(fmin(x0, x1)) : floor(fmin(x0, x1) + 0.5));
  int64_t to = to_whole(floor(fmax(x0, x1) + 0.5 - slack));
  paint_run(self, &self->border, from - reach, to - reach + self->pen_width, y);
}

static void paint_samples(const Rasterizer *self, int64_t y) {
  memset(self->row, 0, (size_t)(self->box.width * self->samples) * sizeof *self->row);
  if (self->inside.color != 0) paint_inside(self, y);
  if (self->pen_width == 0 || self->border.color == 0) return;
  for (size_t i = 0; i + 1 < self->vertex_count; i++) {
    paint_stroke(self, self->vertices[i], self->vertices[i + 1], y);
  }
}

// Leaves the pixels at the start of `row`.
static void paint_pixels(const Rasterizer *self, int64_t y) {
  if (self->samples == 1) {
    paint_samples(self, y);
    return;
  }
  const uint64_t lanes = 0x00FF00FF00FF00FF;
  memset(self->sums, 0, (size_t)self->box.width * sizeof *self->sums);
  for (int64_t line = 0; line < self->samples; line++) {
    paint_samples(self, y * self->samples + line);
    for (int64_t x = 0; x < self->box.width * self->samples; x++) {
      self->sums[x / self->samples] += ((uint64_t)self->row[x] << 24 | self->row[x]) & lanes;
    }
  }
  for (int64_t x = 0; x < self->box.width; x++) {
    uint64_t mean = self->sums[x] >> (self->samples == 2 ? 2 : 4) & lanes;
    self->row[x] = (uint32_t)(mean | mean >> 24);
  }
}

static Box bounds_of(const Rasterizer *self, const Scene *scene) {
  double low[2] = {INFINITY, INFINITY};
  double high[2] = {-INFINITY, -INFINITY};
  for (size_t i = 0; i < self->vertex_count; i++) {
    double point[2] = {self->vertices[i].x, self->vertices[i].y};
    for (size_t axis = 0; axis < 2; axis++) {
      low[axis] = fmin(low[axis], point[axis]);
      high[axis] = fmax(high[axis], point[axis]);
    }
  }
  int64_t start[2];
  int64_t end[2];
  double margin = (double)self->pen_width + 1;
  for (size_t axis = 0; axis < 2; axis++) {
    start[axis] = to_whole(fmax((low[axis] - margin) / (double)self->samples, scene->clip[axis]));
    end[axis] =
        to_whole(fmin((high[axis] + margin) / (double)self->samples + 1, scene->clip[2 + axis]));
  }
  return (Box){start[0], start[1], end[0] - start[0], end[1] - start[1]};
}

static bool draw_rows(Rasterizer *self, Blit *blit) {
  size_t width = (size_t)self->box.width;
  self->row = malloc(width * (size_t)self->samples * sizeof *self->row);
  self->sums = malloc(width * sizeof *self->sums);
  self->crossings = malloc(self->vertex_count * sizeof *self->crossings);
  bool succeeded = self->row != NULL && self->sums != NULL && self->crossings != NULL;
  blit->source = (Raster){self->row, self->box.width, (int32_t)width, 1, 32, true};
  blit->source_x = blit->source_y = 0;
  for (int64_t y = self->box.y; succeeded && y < self->box.y + self->box.height; y++) {
    paint_pixels(self, y);
    blit->box = (Box){self->box.x, y, self->box.width, 1};
    succeeded = blit_copy(blit);
  }
  free(self->row);
  free(self->sums);
  free(self->crossings);
  return succeeded;
}

static PrimitiveError draw_shape(const Scene *scene, const Shape *shape, Oop forms, Blit *blit) {
  Rasterizer self = {.vertices = shape->vertices,
                     .vertex_count = (shape->entry.word_count - WORDS_OF(Shape)) / WORDS_OF(Vertex),
                     .pen_width = shape->pen_width,
                     .samples = scene->samples};
  if (!painter_prepare(&self.inside, scene, shape->inside, forms) ||
      !painter_prepare(&self.border, scene, shape->border, forms)) {
    return ERROR_BAD_RECEIVER;
  }
  blit->box = bounds_of(&self, scene);
  self.box = blit_clipped_box(blit);
  if (self.vertex_count == 0 || self.box.width <= 0 || self.box.height <= 0) return NO_ERROR;
  return draw_rows(&self, blit) ? NO_ERROR : ERROR_NO_C_MEMORY;
}

PrimitiveError rasterize_scene(const Scene *scene, Oop forms, Blit *blit) {
  for (uint32_t offset = WORDS_OF(Scene); offset < scene->used_words;) {
    const Entry *entry = scene_entry(scene, offset, WORDS_OF(Shape));
    if (entry == NULL) return ERROR_BAD_RECEIVER;
    if (entry->kind == ENTRY_SHAPE) {
      PrimitiveError error = draw_shape(scene, (const Shape *)entry, forms, blit);
      if (error != NO_ERROR) return error;
    }
    offset += entry->word_count;
  }
  return NO_ERROR;
}
