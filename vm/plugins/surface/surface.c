#include "vm/plugins/surface/surface.h"

#include <stdlib.h>
#include <string.h>

#include "vm/primitives/support.h"

// The image builds this structure itself (SQSurfaceDispatch).
typedef struct SurfaceOwner {
  int major_version;
  int minor_version;
  int (*get_format)(void *handle, int *width, int *height, int *depth, int *msb_first);
  void *(*lock)(void *handle, int *pitch, int x, int y, int width, int height);
  int (*unlock)(void *handle, int x, int y, int width, int height);
  int (*show)(void *handle, int x, int y, int width, int height);
} SurfaceOwner;

typedef struct Surface {
  bool in_use;
  const SurfaceOwner *owner;  // NULL for a manual surface.
  void *handle;
  Raster raster;  // Of a manual surface.
} Surface;

// Like the memory that they describe, surfaces belong to the process.
static Surface *surfaces;
static size_t surface_capacity;

static Surface *find(int64_t id) {
  return id >= 0 && (size_t)id < surface_capacity && surfaces[id].in_use ? &surfaces[id] : NULL;
}

static Surface *find_named_by(Oop id) {
  return oop_is_small_integer(id) ? find(small_integer_value(id)) : NULL;
}

// Answers its id, or -1.
static int32_t add(Surface surface) {
  size_t id = 0;
  while (id < surface_capacity && surfaces[id].in_use) id++;
  if (id == surface_capacity) {
    size_t capacity = 2 * surface_capacity + 16;
    Surface *grown = realloc(surfaces, capacity * sizeof *grown);
    if (grown == NULL) return -1;
    memset(grown + id, 0, (capacity - id) * sizeof *grown);
    surfaces = grown;
    surface_capacity = capacity;
  }
  surfaces[id] = surface;
  surfaces[id].in_use = true;
  return (int32_t)id;
}

static bool describe(int64_t width, int64_t height, int64_t pitch_bytes, int64_t depth,
                     Raster *raster) {
  if (!raster_depth_is_valid(depth) || width < 0 || height < 0) return false;
  if (pitch_bytes % 4 != 0 || pitch_bytes * 8 < width * depth) return false;
  raster->width = (int32_t)width;
  raster->height = (int32_t)height;
  raster->pitch = pitch_bytes / 4;
  raster->depth = (uint32_t)depth;
  return true;
}

bool surface_may_call_back(int64_t id) { return find(id) != NULL && find(id)->owner != NULL; }

bool surface_lock(int64_t id, Raster *raster) {
  if (find(id) == NULL) return false;
  // A copy, since a callback may register surfaces and so move the table.
  Surface surface = *find(id);
  if (surface.owner == NULL) {
    *raster = surface.raster;
    return raster->words != NULL;
  }
  int width = 0;
  int height = 0;
  int depth = 0;
  int msb_first = 0;
  int pitch = 0;
  if (!surface.owner->get_format(surface.handle, &width, &height, &depth, &msb_first)) return false;
  *raster = (Raster){.msb_first = msb_first != 0};
  raster->words = surface.owner->lock(surface.handle, &pitch, 0, 0, width, height);
  if (raster->words == NULL) return false;
  if (describe(width, height, pitch, depth, raster)) return true;
  surface_unlock(id, raster);
  return false;
}

void surface_unlock(int64_t id, const Raster *raster) {
  const Surface *surface = find(id);
  if (surface == NULL || surface->owner == NULL || surface->owner->unlock == NULL) return;
  surface->owner->unlock(surface->handle, 0, 0, raster->width, raster->height);
}

// (width, height, bytes in a row, depth, is MSB first)
PRIMITIVE(create_manual) {
  int64_t numbers[4];
  for (size_t i = 0; i < 4; i++) {
    if (!support_to_range(args[i + 1], 0, INT32_MAX, &numbers[i])) {
      return primitive_fail(ERROR_BAD_ARGUMENT);
    }
  }
  Surface surface = {0};
  if (!describe(numbers[0], numbers[1], numbers[2], numbers[3], &surface.raster) ||
      !support_to_boolean(vm, args[5], &surface.raster.msb_first)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  int32_t id = add(surface);
  return id >= 0 ? small_integer_from(id) : primitive_fail(ERROR_NO_C_MEMORY);
}

PRIMITIVE(destroy_manual) {
  Surface *surface = find_named_by(args[1]);
  if (surface == NULL || surface->owner != NULL) return primitive_fail(ERROR_BAD_ARGUMENT);
  surface->in_use = false;
  return args[0];
}

// (id, address as an integer)
PRIMITIVE(set_manual_pointer) {
  Surface *surface = find_named_by(args[1]);
  uint64_t address = 0;
  if (surface == NULL || surface->owner != NULL || !support_to_uint64(args[2], &address) ||
      address % 4 != 0) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  surface->raster.words = (uint32_t *)words_at(address);
  return args[0];
}

static bool to_writable_bytes(Vm *vm, Oop holder, size_t size, Bytes *bytes) {
  return support_to_bytes(holder, bytes) && bytes->size >= size &&
         primitive_prepare_write(vm, holder, -1);
}

// (handle, owner's functions, four bytes that receive the id)
PRIMITIVE(register_surface) {
  void *handle = NULL;
  void *functions = NULL;
  Bytes holder;
  if (!support_to_address(vm, args[1], &handle) || !support_to_address(vm, args[2], &functions) ||
      !to_writable_bytes(vm, args[3], sizeof(int32_t), &holder)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  const SurfaceOwner *owner = functions;
  if (owner == NULL || owner->get_format == NULL || owner->lock == NULL) {
    return vm->heap.false_object;
  }
  int32_t id = add((Surface){.owner = owner, .handle = handle});
  memcpy(holder.data, &id, sizeof id);
  return heap_boolean(&vm->heap, id >= 0);
}

PRIMITIVE(unregister_surface) {
  Surface *surface = find_named_by(args[1]);
  if (surface != NULL) surface->in_use = false;
  return heap_boolean(&vm->heap, surface != NULL);
}

// (id, bytes that receive the handle)
PRIMITIVE(find_surface) {
  const Surface *surface = find_named_by(args[1]);
  Bytes holder;
  if (!to_writable_bytes(vm, args[2], sizeof(void *), &holder)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (surface != NULL) memcpy(holder.data, (const void *)&surface->handle, sizeof(void *));
  return heap_boolean(&vm->heap, surface != NULL);
}

NAMED_PRIMITIVES("SurfacePlugin", {"primitiveCreateManualSurface", create_manual, 5, 5},
                 {"primitiveDestroyManualSurface", destroy_manual, 1, 1},
                 {"primitiveSetManualSurfacePointer", set_manual_pointer, 2, 2},
                 {"primitiveRegisterSurface", register_surface, 3, 3},
                 {"primitiveUnregisterSurface", unregister_surface, 1, 1},
                 {"primitiveFindSurface", find_surface, 2, 2})
