// B2DPlugin's primitives, whose receiver is a BalloonEngine. They collect a scene, and the first
// request for a scan line draws all of it.
#include <math.h>
#include <string.h>

#include "vm/plugins/balloon/scene.h"

enum { ENGINE_BUFFER, ENGINE_SPAN, ENGINE_BITBLT, ENGINE_FORMS, ENGINE_SLOT_COUNT };
enum { SCENE_MAGIC = 0x5363656E, MAX_SCENE_WORDS = 1 << 24, CURVE_STEPS = 16 };
// On this reason the image moves the scene to a larger buffer and asks again.
enum { STOP_NO_SPACE = 1 };

static bool is_buffer(Vm *vm, Oop buffer) {
  return oop_is_words(buffer) && object_element_count(buffer) >= WORDS_OF(Scene) &&
         primitive_prepare_write(vm, buffer, -1);
}

static Scene *scene_in(Vm *vm, Oop buffer) {
  if (!is_buffer(vm, buffer)) return NULL;
  Scene *scene = (Scene *)object_words(buffer);
  bool is_sound = scene->magic == SCENE_MAGIC && scene->used_words >= WORDS_OF(Scene) &&
                  scene->used_words <= object_element_count(buffer) &&
                  (scene->samples == 1 || scene->samples == 2 || scene->samples == 4);
  return is_sound ? scene : NULL;
}

static Scene *scene_of(Vm *vm, Oop engine) {
  if (!oop_has_pointers(engine) || object_slot_count(engine) < ENGINE_SLOT_COUNT) return NULL;
  return scene_in(vm, object_slot_followed(engine, ENGINE_BUFFER));
}

// Declares a primitive as a function that has the receiver's scene and says whether it succeeded.
#define SCENE_PRIMITIVE(name)                                                                 \
  static bool name##_in(Vm *vm, Scene *scene, const Oop *args, Oop *answer);                  \
  PRIMITIVE(name) {                                                                           \
    Scene *scene = scene_of(vm, args[0]);                                                     \
    if (scene == NULL) return primitive_fail(ERROR_BAD_RECEIVER);                             \
    Oop answer = args[0];                                                                     \
    return name##_in(vm, scene, args, &answer) ? answer : primitive_fail(ERROR_BAD_ARGUMENT); \
  }                                                                                           \
  static bool name##_in(__attribute__((unused)) Vm *vm, Scene *scene,                         \
                        __attribute__((unused)) const Oop *args,                              \
                        __attribute__((unused)) Oop *answer)

// ---- Settings ----

PRIMITIVE(initialize_buffer) {
  if (!is_buffer(vm, args[1])) return primitive_fail(ERROR_BAD_ARGUMENT);
  *(Scene *)object_words(args[1]) =
      (Scene){.magic = SCENE_MAGIC, .used_words = WORDS_OF(Scene), .samples = 1};
  return args[1];
}

PRIMITIVE(copy_buffer) {
  const Scene *scene = scene_in(vm, args[1]);
  if (scene == NULL || !is_buffer(vm, args[2]) ||
      object_element_count(args[2]) < scene->used_words) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  memmove(object_words(args[2]), scene, scene->used_words * sizeof(uint32_t));
  return args[0];
}

static bool has_two_slots(Oop oop) { return oop_has_pointers(oop) && object_slot_count(oop) >= 2; }

static bool to_point(Oop point, int32_t coordinates[2]) {
  return has_two_slots(point) &&
         raster_to_coordinate(object_slot_followed(point, 0), &coordinates[0]) &&
         raster_to_coordinate(object_slot_followed(point, 1), &coordinates[1]);
}

// nil, or an object of exactly that many single floats.
static bool set_floats(const Vm *vm, Oop oop, uint32_t *is_set, void *floats, size_t size) {
  if (oop != vm_nil(vm)) {
    if (!oop_is_words(oop) || object_byte_count(oop) != size) return false;
    memmove(floats, object_words(oop), size);
  }
  *is_set = oop != vm_nil(vm);
  return true;
}

SCENE_PRIMITIVE(set_samples) {
  if (!oop_is_small_integer(args[1])) return false;
  int64_t level = small_integer_value(args[1]);
  scene->samples = level >= 4 ? 4 : 1 + (level >= 2);
  return true;
}

SCENE_PRIMITIVE(set_offset) {
  int32_t offset[2];
  if (!to_point(args[1], offset)) return false;
  memcpy(scene->offset, offset, sizeof offset);
  return true;
}

SCENE_PRIMITIVE(set_clip) {
  int32_t clip[4];
  if (!has_two_slots(args[1]) || !to_point(object_slot_followed(args[1], 0), &clip[0]) ||
      !to_point(object_slot_followed(args[1], 1), &clip[2])) {
    return false;
  }
  memcpy(scene->clip, clip, sizeof clip);
  return true;
}

SCENE_PRIMITIVE(set_matrix) {
  return set_floats(vm, args[1], &scene->has_matrix, scene->matrix, sizeof scene->matrix);
}

SCENE_PRIMITIVE(set_color_transform) {
  ColorTransform *transform = &scene->transform;
  return set_floats(vm, args[1], &transform->is_set, transform->scale_and_offset,
                    sizeof transform->scale_and_offset);
}

// The image counts the depth up for each shape, so their order says the same.
SCENE_PRIMITIVE(set_depth) { return raster_to_coordinate(args[1], &scene->depth); }

SCENE_PRIMITIVE(get_depth) {
  *answer = small_integer_from(scene->depth);
  return true;
}

SCENE_PRIMITIVE(get_stop_reason) {
  *answer = small_integer_from(scene->stop_reason);
  scene->stop_reason = 0;
  return true;
}

// Requests to flush early and to add up profile counters, neither of which this engine needs.
PRIMITIVE(accept) { return args[0]; }

// ---- Entries ----

static Vertex to_samples(const Scene *scene, double x, double y) {
  const float(*m)[3] = scene->matrix;
  double mapped_x = scene->has_matrix ? m[0][0] * x + m[0][1] * y + m[0][2] : x;
  double mapped_y = scene->has_matrix ? m[1][0] * x + m[1][1] * y + m[1][2] : y;
  return (Vertex){(float)((mapped_x + scene->offset[0]) * scene->samples),
                  (float)((mapped_y + scene->offset[1]) * scene->samples)};
}

static Vertex to_sample_distance(const Scene *scene, double x, double y) {
  const float(*m)[3] = scene->matrix;
  if (!scene->has_matrix) return (Vertex){(float)(x * scene->samples), (float)(y * scene->samples)};
  return (Vertex){(float)((m[0][0] * x + m[0][1] * y) * scene->samples),
                  (float)((m[1][0] * x + m[1][1] * y) * scene->samples)};
}

// Room after the last entry, which is not part of the scene until `commit`.
static void *reserve(Scene *scene, Oop engine, EntryKind kind, size_t word_count) {
  size_t end = scene->used_words + word_count;
  if (end >= MAX_SCENE_WORDS) return NULL;
  if (end > object_element_count(object_slot_followed(engine, ENGINE_BUFFER))) {
    scene->stop_reason = STOP_NO_SPACE;
    return NULL;
  }
  Entry *entry = (Entry *)((uint32_t *)scene + scene->used_words);
  *entry = (Entry){kind, (uint32_t)word_count};
  return entry;
}

static bool commit(Scene *scene, const Entry *entry) {
  scene->used_words += entry->word_count;
  scene->is_drawn = false;
  return true;
}

// `axes` are the origin, the direction and the normal.
static Fill *add_fill(Scene *scene, const Oop *args, EntryKind kind, Oop colors, const Oop *axes,
                      Oop *answer) {
  int32_t points[3][2];
  for (size_t i = 0; i < 3; i++) {
    if (!to_point(axes[i], points[i])) return NULL;
  }
  size_t color_count = oop_is_words(colors) ? object_element_count(colors) : 0;
  Fill *fill = reserve(scene, args[0], kind, WORDS_OF(Fill) + color_count);
  if (fill == NULL) return NULL;
  fill->origin = to_samples(scene, points[0][0], points[0][1]);
  fill->direction = to_sample_distance(scene, points[1][0], points[1][1]);
  fill->normal = to_sample_distance(scene, points[2][0], points[2][1]);
  fill->transform = scene->transform;
  if (color_count > 0) memmove(fill->colors, object_words(colors), color_count * sizeof(uint32_t));
  *answer = small_integer_from(scene->used_words);
  commit(scene, &fill->entry);
  return fill;
}

// (ramp, origin, direction, normal, is radial)
SCENE_PRIMITIVE(add_gradient) {
  bool is_radial = false;
  if (!support_to_boolean(vm, args[5], &is_radial) || !oop_is_words(args[1]) ||
      object_element_count(args[1]) == 0) {
    return false;
  }
  EntryKind kind = is_radial ? ENTRY_RADIAL_GRADIENT : ENTRY_LINEAR_GRADIENT;
  return add_fill(scene, args, kind, args[1], &args[2], answer) != NULL;
}

// (form, palette or nil, is tiled, origin, direction, normal, the form's index)
SCENE_PRIMITIVE(add_picture) {
  Raster picture;
  bool is_tiled = false;
  int64_t index = 0;
  if (!raster_from_form(args[1], &picture) || !support_to_boolean(vm, args[3], &is_tiled) ||
      !support_to_range(args[7], 1, INT32_MAX, &index)) {
    return false;
  }
  Oop palette = picture.depth < 16 ? args[2] : vm_nil(vm);
  Fill *fill = add_fill(scene, args, ENTRY_PICTURE, palette, &args[4], answer);
  if (fill == NULL) return false;
  fill->form_index = (uint32_t)index - 1;
  fill->is_tiled = is_tiled;
  return true;
}

static bool to_paint(const Scene *scene, Oop oop, Paint *paint) {
  int64_t value = 0;
  if (!support_to_range(oop, 0, UINT32_MAX, &value)) return false;
  *paint = (Paint)value;
  if (paint_is_fill(*paint)) return scene_entry(scene, *paint, WORDS_OF(Fill)) != NULL;
  *paint = color_transform_apply(&scene->transform, *paint);
  return true;
}

// Arguments 3 to 5 of every shape are its inside, the width of its border, and its border.
static Shape *reserve_shape(Scene *scene, const Oop *args, size_t vertex_count) {
  Paint inside = 0;
  Paint border = 0;
  int64_t width = 0;
  if (!to_paint(scene, args[3], &inside) || !to_paint(scene, args[5], &border) ||
      !support_to_range(args[4], INT32_MIN, INT32_MAX, &width)) {
    return NULL;
  }
  Shape *shape =
      reserve(scene, args[0], ENTRY_SHAPE, WORDS_OF(Shape) + vertex_count * WORDS_OF(Vertex));
  if (shape == NULL) return NULL;
  Vertex across = to_sample_distance(scene, (double)width, 0);
  Vertex down = to_sample_distance(scene, 0, (double)width);
  float scaled = fminf(hypotf(across.x, across.y), hypotf(down.x, down.y));
  shape->inside = inside;
  shape->border = border;
  shape->pen_width = width > 0 ? (uint32_t)fminf(fmaxf(roundf(scaled), 1), 1e9F) : 0;
  return shape;
}

SCENE_PRIMITIVE(add_rectangle) {
  int32_t corners[2][2];
  if (!to_point(args[1], corners[0]) || !to_point(args[2], corners[1])) return false;
  Shape *shape = reserve_shape(scene, args, 5);
  if (shape == NULL) return false;
  for (size_t i = 0; i < 5; i++) {
    shape->vertices[i] = to_samples(scene, corners[(i + 1) / 2 % 2][0], corners[i / 2 % 2][1]);
  }
  return commit(scene, &shape->entry);
}

SCENE_PRIMITIVE(add_oval) {
  int32_t from[2];
  int32_t to[2];
  if (!to_point(args[1], from) || !to_point(args[2], to)) return false;
  double radius_x = ((double)to[0] - from[0]) / 2;
  double radius_y = ((double)to[1] - from[1]) / 2;
  Vertex radii = to_sample_distance(scene, radius_x, radius_y);
  // Enough sides to stay within a tenth of a sample of the curve.
  size_t sides = 4 * (size_t)fminf(2 * sqrtf(hypotf(radii.x, radii.y)) + 2, 256);
  Shape *shape = reserve_shape(scene, args, sides + 1);
  if (shape == NULL) return false;
  for (size_t i = 0; i < sides; i++) {
    double angle = 2 * M_PI * (double)i / (double)sides;
    shape->vertices[i] = to_samples(scene, from[0] + radius_x * (1 + cos(angle)),
                                    from[1] + radius_y * (1 + sin(angle)));
  }
  shape->vertices[sides] = shape->vertices[0];
  return commit(scene, &shape->entry);
}

// Points are an Array of them, or words that hold `count` pairs of 32 or of 16 bits.
static bool vertex_at(const Scene *scene, Oop points, size_t count, size_t index, Vertex *vertex) {
  int32_t point[2];
  if (oop_is_array(points) && object_slot_count(points) == count) {
    if (!to_point(object_slot_followed(points, index), point)) return false;
  } else if (oop_is_words(points) && object_element_count(points) == 2 * count) {
    memcpy(point, object_words(points) + 2 * index, sizeof point);
  } else if (oop_is_words(points) && object_element_count(points) == count) {
    point[0] = (int16_t)object_words(points)[index];
    point[1] = (int16_t)(object_words(points)[index] >> 16);
  } else {
    return false;
  }
  *vertex = to_samples(scene, point[0], point[1]);
  return true;
}

static bool to_point_count(const Oop *args, size_t points_each, size_t *count) {
  int64_t value = 0;
  if (!oop_is_pointer(args[1]) || !support_to_range(args[2], 0, MAX_SCENE_WORDS, &value)) {
    return false;
  }
  *count = (size_t)value * points_each;
  return *count <= 2 * object_slot_count(args[1]);
}

// (points, their count, ...)
SCENE_PRIMITIVE(add_polygon) {
  size_t count = 0;
  Shape *shape = to_point_count(args, 1, &count) ? reserve_shape(scene, args, count) : NULL;
  if (shape == NULL) return false;
  for (size_t i = 0; i < count; i++) {
    if (!vertex_at(scene, args[1], count, i, &shape->vertices[i])) return false;
  }
  return commit(scene, &shape->entry);
}

// (three points for each quadratic curve, the count of curves, ...)
SCENE_PRIMITIVE(add_curves) {
  size_t count = 0;
  if (!to_point_count(args, 3, &count)) return false;
  Shape *shape = reserve_shape(scene, args, count / 3 * (CURVE_STEPS + 1));
  if (shape == NULL) return false;
  Vertex *next = shape->vertices;
  for (size_t first = 0; first < count; first += 3) {
    Vertex p[3];
    for (size_t i = 0; i < 3; i++) {
      if (!vertex_at(scene, args[1], count, first + i, &p[i])) return false;
    }
    for (size_t step = 0; step <= CURVE_STEPS; step++) {
      float t = (float)step / CURVE_STEPS;
      float u = 1 - t;
      *next++ = (Vertex){u * u * p[0].x + 2 * u * t * p[1].x + t * t * p[2].x,
                         u * u * p[0].y + 2 * u * t * p[1].y + t * t * p[2].y};
    }
  }
  return commit(scene, &shape->entry);
}

// ---- Drawing ----

SCENE_PRIMITIVE(is_finished) {
  *answer = heap_boolean(&vm->heap, scene->is_drawn || scene->used_words == WORDS_OF(Scene));
  return true;
}

// The scene is trusted once checked, so drawing must not be able to write into it.
static bool draws_on(const Blit *blit, const Scene *scene) {
  const uint32_t *words = (const uint32_t *)scene;
  return blit->target.words == words || blit->map.table == words;
}

static Oop draw(Vm *vm, Blit *blit, __attribute__((unused)) Oop bitblt, const Oop *operands,
                __attribute__((unused)) uint32_t count) {
  Scene *scene = scene_of(vm, operands[0]);
  if (scene == NULL || !blit->has_source || draws_on(blit, scene)) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  scene->is_drawn = true;
  PrimitiveError error =
      rasterize_scene(scene, object_slot_followed(operands[0], ENGINE_FORMS), blit);
  return error == NO_ERROR ? small_integer_from(0) : primitive_fail(error);
}

// Answers 0: the engine never stops to have the image compute an edge or a fill.
PRIMITIVE(render) {
  if (scene_of(vm, args[0]) == NULL) return primitive_fail(ERROR_BAD_RECEIVER);
  return blit_perform(vm, object_slot_followed(args[0], ENGINE_BITBLT), args, argument_count, draw);
}

NAMED_PRIMITIVES("B2DPlugin", {"primitiveInitializeBuffer", initialize_buffer, 1, 1},
                 {"primitiveCopyBuffer", copy_buffer, 2, 2},
                 {"primitiveSetAALevel", set_samples, 1, 1},
                 {"primitiveSetOffset", set_offset, 1, 1}, {"primitiveSetClipRect", set_clip, 1, 1},
                 {"primitiveSetEdgeTransform", set_matrix, 1, 1},
                 {"primitiveSetColorTransform", set_color_transform, 1, 1},
                 {"primitiveSetDepth", set_depth, 1, 1}, {"primitiveGetDepth", get_depth, 0, 0},
                 {"primitiveGetFailureReason", get_stop_reason, 0, 0},
                 {"primitiveNeedsFlushPut", accept, 1, 1}, {"primitiveGetTimes", accept, 1, 1},
                 {"primitiveGetCounts", accept, 1, 1}, {"primitiveGetBezierStats", accept, 1, 1},
                 {"primitiveAddGradientFill", add_gradient, 5, 5},
                 {"primitiveAddBitmapFill", add_picture, 7, 7},
                 {"primitiveAddRect", add_rectangle, 5, 5}, {"primitiveAddOval", add_oval, 5, 5},
                 {"primitiveAddPolygon", add_polygon, 5, 5},
                 {"primitiveAddBezierShape", add_curves, 5, 5},
                 {"primitiveFinishedProcessing", is_finished, 0, 0},
                 {"primitiveRenderScanline", render, 2, 2}, {"primitiveRenderImage", render, 2, 2})
