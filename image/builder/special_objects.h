// The objects through which the VM finds its way into an image.
#ifndef IMAGE_BUILDER_SPECIAL_OBJECTS_H_
#define IMAGE_BUILDER_SPECIAL_OBJECTS_H_

#include "image/builder/objects.h"

// A scheduler whose only process is about to run `method` on `receiver`.
Reference special_objects_scheduler(Objects *o, Reference method, Reference receiver);

Reference special_objects_array(Objects *o, Reference processor_binding, Reference smalltalk);

#endif  // IMAGE_BUILDER_SPECIAL_OBJECTS_H_
