// JPEGReadWriter2Plugin, on libjpeg, which is loaded on first use.
//
// The image allocates bytes for the library's structures and hands them to each primitive. Pointers
// in them could be forged or outlive the process, so they hold only the picture's extent, and each
// primitive has a whole life of the library's structures to itself.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// jpeglib.h needs the declarations above.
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

static struct { JPEG_FUNCTIONS(OPTIONAL_FUNCTION) } libjpeg;

typedef struct Extent {
  uint32_t width;
  uint32_t height;
} Extent;

// One use of the library. What an error must not lose is kept here, out of the frame that the
// jump abandons.
typedef struct Job {
  struct jpeg_error_mgr errors;  // First, so that a handler can find the job.
  sigjmp_buf escape;
  union {
    struct jpeg_common_struct common;
    struct jpeg_decompress_struct reader;
    struct jpeg_compress_struct writer;
  };
  Bytes input;
  Raster form;
  bool dithers;
  int quality;
  bool is_progressive;
  Extent extent;
  unsigned char *output;
  unsigned long output_size;
} Job;

static void escape(j_common_ptr common) { siglongjmp(((Job *)common->err)->escape, 1); }
static void stay_silent(__attribute__((unused)) j_common_ptr common) {}

static bool attempt(Job *job, void (*work)(Job *)) {
  if (sigsetjmp(job->escape, 0) != 0) return false;
  work(job);
  return true;
}

static bool run(Job *job, void (*work)(Job *)) {
  job->common.err = libjpeg.jpeg_std_error(&job->errors);
  job->errors.error_exit = escape;
  job->errors.output_message = stay_silent;
  bool succeeded = attempt(job, work);
  libjpeg.jpeg_destroy(&job->common);
  return succeeded;
}

static JSAMPARRAY new_row(Job *job, uint32_t width) {
  return job->common.mem->alloc_sarray(&job->common, JPOOL_IMAGE, width * 4, 1);
}

static void create_reader(Job *job) {
  libjpeg.jpeg_CreateDecompress(&job->reader, JPEG_LIB_VERSION, sizeof job->reader);
}

// The library refuses to make a structure for another version's headers.
static bool fits_headers(void) { return run(&(Job){0}, create_reader); }

static OptionalLibrary library = {
    .purpose = "the JPEG plugin",
    .stem = "libjpeg",
    .versions = {JPEG_LIB_VERSION == 62   ? "62"
                 : JPEG_LIB_VERSION == 80 ? "8"
                                          : "9"},
    .debian = JPEG_LIB_VERSION == 62 ? "libjpeg62-turbo (on Ubuntu, libjpeg62)" : "libjpeg-turbo8",
    .fedora = "libjpeg-turbo",
    .homebrew = "jpeg-turbo",
    .fits_headers = fits_headers,
    OPTIONAL_TABLE(libjpeg, JPEG_FUNCTIONS),
};

static void read_extent(Job *job) {
  create_reader(job);
  libjpeg.jpeg_mem_src(&job->reader, job->input.data, job->input.size);
  libjpeg.jpeg_read_header(&job->reader, TRUE);
  job->extent = (Extent){job->reader.image_width, job->reader.image_height};
}

static uint32_t color_of(const JSAMPLE *samples, int component_count) {
  if (component_count == 1) return samples[0] * 0x010101U;
  // Adobe's programs, which write nearly all CMYK files, store the inks inverted.
  uint32_t light = component_count == 4 ? samples[3] : 255;
  return samples[0] * light / 255 << 16 | samples[1] * light / 255 << 8 | samples[2] * light / 255;
}

static uint32_t pixel_of(const Job *job, uint32_t color, int64_t x, int64_t y) {
  if (job->form.depth == 32) return 0xFF000000 | color;
  if (job->dithers) return pixel_dither_to_16(color, x, y);
  uint32_t pixel = (color >> 9 & 0x7C00) | (color >> 6 & 0x3E0) | (color >> 3 & 0x1F);
  return pixel != 0 ? pixel : 1;
}

static void read_pixels(Job *job) {
  read_extent(job);
  const Raster *form = &job->form;
  if (job->extent.width > (uint32_t)form->width || job->extent.height > (uint32_t)form->height) {
    escape(&job->common);
  }
  libjpeg.jpeg_start_decompress(&job->reader);
  int components = job->reader.output_components;
  if (components == 2 || components > 4) escape(&job->common);
  JSAMPARRAY samples = new_row(job, job->extent.width);
  for (int64_t y = 0; y < job->extent.height; y++) {
    libjpeg.jpeg_read_scanlines(&job->reader, samples, 1);
    for (int64_t x = 0; x < job->extent.width; x++) {
      uint32_t color = color_of(&samples[0][x * components], components);
      raster_put(form, raster_row(form, y), x, pixel_of(job, color, x, y));
    }
  }
}

static void write_pixels(Job *job) {
  const Raster *form = &job->form;
  struct jpeg_compress_struct *writer = &job->writer;
  libjpeg.jpeg_CreateCompress(writer, JPEG_LIB_VERSION, sizeof *writer);
  libjpeg.jpeg_mem_dest(writer, &job->output, &job->output_size);
  writer->image_width = (uint32_t)form->width;
  writer->image_height = (uint32_t)form->height;
  writer->input_components = 3;
  writer->in_color_space = JCS_RGB;
  libjpeg.jpeg_set_defaults(writer);
  if (job->quality > 0) libjpeg.jpeg_set_quality(writer, job->quality, TRUE);
  if (job->is_progressive) libjpeg.jpeg_simple_progression(writer);
  libjpeg.jpeg_start_compress(writer, TRUE);
  JSAMPARRAY samples = new_row(job, writer->image_width);
  for (int64_t y = 0; y < form->height; y++) {
    for (int64_t x = 0; x < form->width; x++) {
      uint32_t pixel = raster_get(form, raster_row(form, y), x);
      uint32_t color = form->depth == 16 ? pixel_widen_16(pixel) : pixel;
      for (int64_t i = 0; i < 3; i++) samples[0][3 * x + i] = (JSAMPLE)(color >> (16 - 8 * i));
    }
    libjpeg.jpeg_write_scanlines(writer, samples, 1);
  }
  libjpeg.jpeg_finish_compress(writer);
}

static bool to_color_form(Oop form, Raster *raster) {
  return raster_from_form(form, raster) && raster->depth >= 16;
}

static bool holds_extent(Oop oop) {
  return oop_is_bytes(oop) && object_byte_count(oop) >= sizeof(Extent);
}

PRIMITIVE(is_present) { return heap_boolean(&vm->heap, optional_library_load(&library)); }
PRIMITIVE(structure_size) { return small_integer_from(sizeof(Extent)); }

PRIMITIVE(image_width) {
  if (!holds_extent(args[1])) return primitive_fail(ERROR_BAD_ARGUMENT);
  return small_integer_from(((const Extent *)object_slots(args[1]))->width);
}

PRIMITIVE(image_height) {
  if (!holds_extent(args[1])) return primitive_fail(ERROR_BAD_ARGUMENT);
  return small_integer_from(((const Extent *)object_slots(args[1]))->height);
}

// (structure, file's bytes, errors). What is no JPEG gets the extent 0 by 0, as the image expects.
PRIMITIVE(read_header) {
  Job job = {0};
  if (!optional_library_load(&library)) return primitive_fail(ERROR_NOT_FOUND);
  if (!holds_extent(args[1]) || !support_to_bytes(args[2], &job.input)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!primitive_prepare_write(vm, args[1], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  run(&job, read_extent);
  *(Extent *)object_slots(args[1]) = job.extent;
  return args[0];
}

// (structure, file's bytes, form, dithers, errors)
PRIMITIVE(read_image) {
  Job job = {0};
  if (!optional_library_load(&library)) return primitive_fail(ERROR_NOT_FOUND);
  if (!support_to_bytes(args[2], &job.input) || !to_color_form(args[3], &job.form) ||
      !support_to_boolean(vm, args[4], &job.dithers)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!primitive_prepare_write(vm, object_slot_followed(args[3], FORM_BITS), -1)) {
    return primitive_fail(ERROR_NO_MODIFICATION);
  }
  return run(&job, read_pixels) ? args[0] : primitive_fail(ERROR_BAD_ARGUMENT);
}

// (structure, buffer, form, quality or -1, is progressive, errors). Answers the file's size, or 0
// if the buffer is too small.
PRIMITIVE(write_image) {
  Job job = {0};
  Bytes buffer;
  int64_t quality = 0;
  if (!optional_library_load(&library)) return primitive_fail(ERROR_NOT_FOUND);
  if (!support_to_bytes(args[2], &buffer) || !to_color_form(args[3], &job.form) ||
      !support_to_range(args[4], INT32_MIN, INT32_MAX, &quality) ||
      !support_to_boolean(vm, args[5], &job.is_progressive)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!primitive_prepare_write(vm, args[2], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  job.quality = (int)quality;
  bool succeeded = run(&job, write_pixels);
  size_t size = succeeded && job.output_size <= buffer.size ? job.output_size : 0;
  if (size > 0) memcpy(buffer.data, job.output, size);
  // After an error the library may have replaced the block without saying so, but only once it
  // has written, and it finds a bad extent before that.
  if (succeeded || job.writer.next_scanline == 0) free(job.output);
  return succeeded ? small_integer_from((int64_t)size) : primitive_fail(ERROR_BAD_ARGUMENT);
}

NAMED_PRIMITIVES("JPEGReadWriter2Plugin", {"primJPEGPluginIsPresent", is_present, 0, 0},
                 {"primJPEGCompressStructSize", structure_size, 0, 0},
                 {"primJPEGDecompressStructSize", structure_size, 0, 0},
                 {"primJPEGErrorMgr2StructSize", structure_size, 0, 0},
                 {"primImageWidth", image_width, 1, 1}, {"primImageHeight", image_height, 1, 1},
                 {"primJPEGReadHeaderfromByteArrayerrorMgr", read_header, 3, 3},
                 {"primJPEGReadImagefromByteArrayonFormdoDitheringerrorMgr", read_image, 5, 5},
                 {"primJPEGWriteImageonByteArrayformqualityprogressiveJPEGerrorMgr", write_image, 6,
                  6})
