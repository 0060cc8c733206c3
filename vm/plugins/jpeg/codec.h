// Reading and writing with libjpeg. Its structures differ between libjpeg.so.62 and libjpeg.so.8,
// and systems have one or the other, so codec.c is compiled for each.
#ifndef VM_PLUGINS_JPEG_CODEC_H_
#define VM_PLUGINS_JPEG_CODEC_H_

#include <stdio.h>

// libjpeg-turbo's headers describe whichever interface is asked for.
#include <jconfig.h>
#define JCONFIG_INCLUDED
#if defined(JPEG_INTERFACE) && defined(LIBJPEG_TURBO_VERSION)
#undef JPEG_LIB_VERSION
#define JPEG_LIB_VERSION JPEG_INTERFACE
#endif
#include <jpeglib.h>

#include "platform/optional_library.h"
#include "vm/plugins/surface/raster.h"
#include "vm/primitives/support.h"

#define JPEG_FUNCTIONS(F)    \
  F(jpeg_std_error)          \
  F(jpeg_CreateCompress)     \
  F(jpeg_CreateDecompress)   \
  F(jpeg_destroy)            \
  F(jpeg_mem_src)            \
  F(jpeg_mem_dest)           \
  F(jpeg_read_header)        \
  F(jpeg_start_decompress)   \
  F(jpeg_read_scanlines)     \
  F(jpeg_set_defaults)       \
  F(jpeg_set_quality)        \
  F(jpeg_simple_progression) \
  F(jpeg_start_compress)     \
  F(jpeg_write_scanlines)    \
  F(jpeg_finish_compress)

typedef struct JpegFunctions {
  JPEG_FUNCTIONS(OPTIONAL_FUNCTION)
} JpegFunctions;

extern JpegFunctions libjpeg;

typedef struct Extent {
  uint32_t width;
  uint32_t height;
} Extent;

typedef struct Picture {
  Bytes input;
  Raster form;
  bool dithers;
  int quality;
  bool is_progressive;
  Extent extent;
  unsigned char *output;  // The caller frees it.
  unsigned long output_size;
} Picture;

typedef struct JpegCodec {
  bool (*fits_library)(void);
  bool (*read_extent)(Picture *picture);
  bool (*read_pixels)(Picture *picture);
  bool (*write_pixels)(Picture *picture);
} JpegCodec;

extern const JpegCodec jpeg_codec_62, jpeg_codec_80;

#endif  // VM_PLUGINS_JPEG_CODEC_H_
