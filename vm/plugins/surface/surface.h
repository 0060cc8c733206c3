// SurfacePlugin: pixels that live outside the heap. A Form names one by a SmallInteger in place of
// its bits. A manual surface is plain memory. A registered one is reached through its owner's
// functions, which may be callbacks into Smalltalk.
#ifndef VM_PLUGINS_SURFACE_SURFACE_H_
#define VM_PLUGINS_SURFACE_SURFACE_H_

#include "vm/plugins/surface/raster.h"

// If so, locking and unlocking it may move objects, and the primitive may no longer fail.
bool surface_may_call_back(int64_t id);

// False if there is no such surface, or it has no pixels now.
bool surface_lock(int64_t id, Raster *raster);
void surface_unlock(int64_t id, const Raster *raster);

#endif  // VM_PLUGINS_SURFACE_SURFACE_H_
