// Preloaded, this has $STAND_IN loaded in place of any library whose path contains $REPLACED. It
// can itself stand in for a libjpeg of another version.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// jpeglib.h needs the declarations above.
#include <jpeglib.h>

void *dlopen(const char *path, int mode) {
  __typeof__(dlopen) *real = dlsym(RTLD_NEXT, "dlopen");
  return real(path != NULL && strstr(path, getenv("REPLACED")) ? getenv("STAND_IN") : path, mode);
}

void jpeg_CreateDecompress(j_decompress_ptr reader, int version, size_t size) {
  jpeg_CreateCompress((j_compress_ptr)reader, version + 1, size);
}
