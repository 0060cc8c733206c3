// The image file that is built from image/kernel and embedded in the VM.
#ifndef IMAGE_BUILTIN_H_
#define IMAGE_BUILTIN_H_

#include <stddef.h>
#include <stdint.h>

extern const uint8_t builtin_image[];
extern const size_t builtin_image_size;

#endif  // IMAGE_BUILTIN_H_
