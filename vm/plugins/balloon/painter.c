// The colours of plain, gradient and picture fills.
#include <math.h>

#include "vm/plugins/balloon/scene.h"

// NaN gives 0.
static uint32_t clamped(double value, uint32_t highest) {
  if (!(value > 0)) return 0;
  return value < highest ? (uint32_t)value : highest;
}

uint32_t color_transform_apply(const ColorTransform *transform, uint32_t color) {
  double alpha = color >> 24;
  if (!transform->is_set || alpha == 0) return color;
  const float(*terms)[2] = transform->scale_and_offset;
  double new_alpha = alpha * terms[3][0] + terms[3][1];
  uint32_t result = clamped(new_alpha, 255) << 24;
  if (result == 0) return 0;
  for (uint32_t i = 0; i < 3; i++) {
    uint32_t shift = 16 - 8 * i;
    double level = (double)(color >> shift & 0xFF) * terms[i][0] + terms[i][1];
    result |= clamped(level * new_alpha / alpha, 255) << shift;
  }
  return result;
}

static void set_axis(double axis[2], Vertex direction, double length) {
  double square = (double)direction.x * direction.x + (double)direction.y * direction.y;
  axis[0] = square > 0 ? direction.x * length / square : 0;
  axis[1] = square > 0 ? direction.y * length / square : 0;
}

static bool prepare_picture(Painter *painter, Oop forms) {
  const Fill *fill = painter->fill;
  Raster *picture = &painter->picture;
  if (!oop_is_array(forms) || fill->form_index >= object_slot_count(forms) ||
      !raster_from_form(object_slot_followed(forms, fill->form_index), picture)) {
    return false;
  }
  set_axis(painter->along, fill->direction, picture->width);
  set_axis(painter->across, fill->normal, picture->height);
  return picture->width > 0 && picture->height > 0 &&
         (picture->depth >= 16 || painter->color_count >= 1U << picture->depth);
}

bool painter_prepare(Painter *painter, const Scene *scene, Paint paint, Oop forms) {
  *painter = (Painter){.color = paint};
  if (!paint_is_fill(paint)) return true;
  const Fill *fill = (const Fill *)scene_entry(scene, paint, WORDS_OF(Fill));
  if (fill == NULL) return false;
  painter->fill = fill;
  painter->color_count = fill->entry.word_count - WORDS_OF(Fill);
  if (fill->entry.kind == ENTRY_PICTURE) return prepare_picture(painter, forms);
  set_axis(painter->along, fill->direction, painter->color_count);
  set_axis(painter->across, fill->normal, painter->color_count);
  return painter->color_count > 0;
}

static uint32_t picture_coordinate(double place, int32_t size, bool is_tiled) {
  return clamped(is_tiled ? place - floor(place / size) * size : place, (uint32_t)size - 1);
}

static uint32_t picture_color(const Painter *painter, double along, double across) {
  const Raster *picture = &painter->picture;
  bool is_tiled = painter->fill->is_tiled;
  const uint32_t *row = raster_row(picture, picture_coordinate(across, picture->height, is_tiled));
  uint32_t pixel = raster_get(picture, row, picture_coordinate(along, picture->width, is_tiled));
  if (picture->depth < 16) return painter->fill->colors[pixel];
  uint32_t color = picture->depth == 16 ? pixel_widen_16(pixel) : pixel;
  return pixel != 0 && color >> 24 == 0 ? color | 0xFF000000 : color;
}

// Rounding must not make a place that should be whole fall just short.
static double whole_if_nearly(double place) {
  return fabs(place - rint(place)) < 1e-9 ? rint(place) : place;
}

static uint32_t fill_color(const Painter *painter, double x, double y) {
  const Fill *fill = painter->fill;
  double along = whole_if_nearly(x * painter->along[0] + y * painter->along[1]);
  if (fill->entry.kind == ENTRY_LINEAR_GRADIENT) {
    return fill->colors[clamped(along, painter->color_count - 1)];
  }
  double across = whole_if_nearly(x * painter->across[0] + y * painter->across[1]);
  if (painter->picture.words != NULL) return picture_color(painter, along, across);
  if (painter->color_count == 0) return 0;
  return fill->colors[clamped(sqrt(along * along + across * across), painter->color_count - 1)];
}

void painter_paint(const Painter *painter, int64_t from_x, int64_t to_x, int64_t y,
                   uint32_t *samples) {
  const Fill *fill = painter->fill;
  bool is_uniform =
      fill == NULL || (fill->entry.kind == ENTRY_LINEAR_GRADIENT && painter->along[0] == 0);
  uint32_t color = painter->color;
  for (int64_t x = from_x; x < to_x; x++) {
    if (fill != NULL && (x == from_x || !is_uniform)) {
      color = fill_color(painter, (double)x - fill->origin.x, (double)y - fill->origin.y);
      color = color_transform_apply(&fill->transform, color);
    }
    samples[x - from_x] = color;
  }
}
