// Reading a BitBlt object, and holding its surfaces while it draws.
#include <string.h>

#include "vm/plugins/bitblt/blit.h"
#include "vm/plugins/surface/surface.h"

enum { NO_SURFACE = -1, MAX_OPERANDS = 8 };

typedef struct Lease {
  int64_t id;
  bool is_locked;
  Raster raster;
} Lease;

static int64_t surface_id(Oop bitblt, size_t form_slot) {
  Oop form = object_slot_followed(bitblt, form_slot);
  if (!oop_has_form_shape(form)) return NO_SURFACE;
  Oop bits = object_slot(form, FORM_BITS);
  return oop_is_small_integer(bits) ? small_integer_value(bits) : NO_SURFACE;
}

static bool load_raster(Oop bitblt, size_t form_slot, const Lease *lease, Raster *raster) {
  if (lease->id == NO_SURFACE) {
    return raster_from_form(object_slot_followed(bitblt, form_slot), raster);
  }
  *raster = lease->raster;
  return lease->is_locked;
}

// Reads `count` slots, in which nil leaves the value as it is.
static bool load_coordinates(Oop bitblt, size_t first_slot, Oop nil, int64_t *values,
                             size_t count) {
  for (size_t i = 0; i < count; i++) {
    Oop oop = object_slot_followed(bitblt, first_slot + i);
    int32_t truncated = 0;
    if (oop_is_small_integer(oop)) {
      values[i] = small_integer_value(oop);
    } else if (oop != nil) {
      if (!raster_to_coordinate(oop, &truncated)) return false;
      values[i] = truncated;
    }
  }
  return true;
}

static void clip_to(int64_t *start, int64_t *length, int64_t limit) {
  int64_t end = *start + *length < limit ? *start + *length : limit;
  if (*start < 0) *start = 0;
  *length = end - *start;
}

static bool load_geometry(Blit *blit, Oop bitblt, Oop nil) {
  int64_t box[4] = {0, 0, blit->target.width, blit->target.height};
  int64_t clip[4] = {0, 0, blit->target.width, blit->target.height};
  int64_t origin[2] = {0, 0};
  if (!load_coordinates(bitblt, BITBLT_TARGET_X, nil, box, 4) ||
      !load_coordinates(bitblt, BITBLT_CLIP_X, nil, clip, 4) ||
      (blit->has_source && !load_coordinates(bitblt, BITBLT_SOURCE_X, nil, origin, 2))) {
    return false;
  }
  blit->box = (Box){box[0], box[1], box[2], box[3]};
  blit->clip = (Box){clip[0], clip[1], clip[2], clip[3]};
  clip_to(&blit->clip.x, &blit->clip.width, blit->target.width);
  clip_to(&blit->clip.y, &blit->clip.height, blit->target.height);
  blit->source_x = origin[0];
  blit->source_y = origin[1];
  return true;
}

// A halftone is an object of words, or a Form that holds one.
static bool load_halftone(Blit *blit, Oop halftone) {
  int64_t height = INT32_MAX;
  if (oop_has_form_shape(halftone)) {
    if (!support_to_range(object_slot(halftone, FORM_HEIGHT), 1, INT32_MAX, &height)) return false;
    halftone = object_slot_followed(halftone, FORM_BITS);
    if (!oop_is_words(halftone)) return true;
  }
  if (!oop_is_words(halftone) || object_element_count(halftone) == 0) return false;
  size_t size = object_element_count(halftone);
  blit->halftone = object_words(halftone);
  blit->halftone_height = (size_t)height < size ? (size_t)height : size;
  return true;
}

static bool load_rule(Blit *blit, Oop bitblt) {
  int64_t rule = 0;
  if (!support_to_range(object_slot(bitblt, BITBLT_RULE), 0, RULE_BLEND_COMPONENTS, &rule)) {
    return false;
  }
  blit->rule = (Rule)rule;
  // The image carries out the two rules in between by itself.
  return rule <= RULE_KEEP_TOO || rule >= RULE_ADD_WORDS;
}

static bool may_write(Vm *vm, const Blit *blit, Oop target_form) {
  if (blit->rule == RULE_TALLY || blit->rule == RULE_TALLY_WORDS) {
    return blit->map.table == NULL || primitive_prepare_write(vm, blit->map.table_object, -1);
  }
  if (blit->rule == RULE_SUM_DIFFERENCES || blit->rule == RULE_SUM_DIFFERENCES_OF_WORDS)
    return true;
  Oop bits = object_slot_followed(target_form, FORM_BITS);
  return oop_is_immediate(bits) || primitive_prepare_write(vm, bits, -1);
}

static bool has_bitblt_shape(Oop oop) {
  return oop_has_pointers(oop) && object_slot_count(oop) >= BITBLT_SLOT_COUNT;
}

static PrimitiveError load(Vm *vm, Blit *blit, Oop bitblt, const Lease leases[2]) {
  Oop nil = vm_nil(vm);
  *blit = (Blit){.constant_alpha = 255, .ink = {.color = 0xFFFFFF, .alpha = 255}};
  if (!has_bitblt_shape(bitblt) || !load_rule(blit, bitblt) ||
      !load_raster(bitblt, BITBLT_TARGET_FORM, &leases[0], &blit->target)) {
    return ERROR_BAD_RECEIVER;
  }
  Oop target = object_slot_followed(bitblt, BITBLT_TARGET_FORM);
  Oop source = object_slot_followed(bitblt, BITBLT_SOURCE_FORM);
  Oop halftone = object_slot_followed(bitblt, BITBLT_HALFTONE);
  bool reads_source = blit->rule != RULE_CLEAR && blit->rule != RULE_KEEP &&
                      blit->rule != RULE_INVERT && blit->rule != RULE_KEEP_TOO;
  blit->has_source = reads_source && source != nil;
  blit->composites = blit->has_source && source != target;
  if (blit->has_source &&
      (!load_raster(bitblt, BITBLT_SOURCE_FORM, &leases[1], &blit->source) ||
       !color_map_load(&blit->map, object_slot_followed(bitblt, BITBLT_COLOR_MAP), nil,
                       blit->source.depth, blit->target.depth))) {
    return ERROR_BAD_RECEIVER;
  }
  if (reads_source && halftone != nil && !load_halftone(blit, halftone)) return ERROR_BAD_RECEIVER;
  if (!load_geometry(blit, bitblt, nil)) return ERROR_BAD_RECEIVER;
  return oop_has_form_shape(target) && may_write(vm, blit, target) ? NO_ERROR
                                                                   : ERROR_NO_MODIFICATION;
}

static void lock(Lease leases[2]) {
  leases[0].is_locked = surface_lock(leases[0].id, &leases[0].raster);
  if (leases[1].id == leases[0].id) {
    leases[1] = leases[0];
  } else {
    leases[1].is_locked = surface_lock(leases[1].id, &leases[1].raster);
  }
}

static void unlock(const Lease leases[2]) {
  if (leases[0].is_locked) surface_unlock(leases[0].id, &leases[0].raster);
  if (leases[1].is_locked && leases[1].id != leases[0].id) {
    surface_unlock(leases[1].id, &leases[1].raster);
  }
}

static Oop load_and_act(Vm *vm, Oop bitblt, const Lease leases[2], const Oop *operands,
                        uint32_t count, BlitAction action) {
  Blit blit;
  PrimitiveError error = load(vm, &blit, bitblt, leases);
  return error != NO_ERROR ? primitive_fail(error) : action(vm, &blit, bitblt, operands, count);
}

static Oop perform_across_callbacks(Vm *vm, Oop bitblt, Lease leases[2], const Oop *args,
                                    uint32_t count, BlitAction action) {
  Oop operands[MAX_OPERANDS];
  memcpy(operands, args, (count + 1) * sizeof *args);
  for (uint32_t i = 0; i <= count; i++) heap_push_root(&vm->heap, &operands[i]);
  heap_push_root(&vm->heap, &bitblt);
  lock(leases);
  for (uint32_t i = 0; i <= count; i++) operands[i] = object_follow(operands[i]);
  Oop answer = load_and_act(vm, object_follow(bitblt), leases, operands, count, action);
  if (outcome_is_object(answer)) operands[0] = answer;
  unlock(leases);
  heap_pop_roots(&vm->heap, count + 2);
  return object_follow(operands[0]);
}

Oop blit_perform(Vm *vm, Oop bitblt, const Oop *args, uint32_t argument_count, BlitAction action) {
  if (!has_bitblt_shape(bitblt)) return primitive_fail(ERROR_BAD_RECEIVER);
  if (argument_count >= MAX_OPERANDS) return primitive_fail(ERROR_BAD_ARGUMENT_COUNT);
  Lease leases[2] = {{.id = surface_id(bitblt, BITBLT_TARGET_FORM)},
                     {.id = surface_id(bitblt, BITBLT_SOURCE_FORM)}};
  if (leases[0].id != NO_SURFACE || leases[1].id != NO_SURFACE) {
    if (surface_may_call_back(leases[0].id) || surface_may_call_back(leases[1].id)) {
      return perform_across_callbacks(vm, bitblt, leases, args, argument_count, action);
    }
    lock(leases);
  }
  return load_and_act(vm, bitblt, leases, args, argument_count, action);
}
