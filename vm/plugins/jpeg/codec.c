#ifndef JPEG_INTERFACE
#define JPEG_INTERFACE 62
#endif

#include "vm/plugins/jpeg/codec.h"

#include <setjmp.h>
#include <stdlib.h>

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
  Picture *picture;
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

static void read_extent(Job *job) {
  create_reader(job);
  libjpeg.jpeg_mem_src(&job->reader, job->picture->input.data, job->picture->input.size);
  libjpeg.jpeg_read_header(&job->reader, TRUE);
  job->picture->extent = (Extent){job->reader.image_width, job->reader.image_height};
}

static uint32_t color_of(const JSAMPLE *samples, int component_count) {
  if (component_count == 1) return samples[0] * 0x010101U;
  // Adobe's programs, which write nearly all CMYK files, store the inks inverted.
  uint32_t light = component_count == 4 ? samples[3] : 255;
  return samples[0] * light / 255 << 16 | samples[1] * light / 255 << 8 | samples[2] * light / 255;
}

static uint32_t pixel_of(const Job *job, uint32_t color, int64_t x, int64_t y) {
  if (job->picture->form.depth == 32) return 0xFF000000 | color;
  if (job->picture->dithers) return pixel_dither_to_16(color, x, y);
  uint32_t pixel = (color >> 9 & 0x7C00) | (color >> 6 & 0x3E0) | (color >> 3 & 0x1F);
  return pixel != 0 ? pixel : 1;
}

static void read_pixels(Job *job) {
  read_extent(job);
  const Raster *form = &job->picture->form;
  if (job->picture->extent.width > (uint32_t)form->width ||
      job->picture->extent.height > (uint32_t)form->height) {
    escape(&job->common);
  }
  libjpeg.jpeg_start_decompress(&job->reader);
  int components = job->reader.output_components;
  if (components == 2 || components > 4) escape(&job->common);
  JSAMPARRAY samples = new_row(job, job->picture->extent.width);
  for (int64_t y = 0; y < job->picture->extent.height; y++) {
    libjpeg.jpeg_read_scanlines(&job->reader, samples, 1);
    for (int64_t x = 0; x < job->picture->extent.width; x++) {
      uint32_t color = color_of(&samples[0][x * components], components);
      raster_put(form, raster_row(form, y), x, pixel_of(job, color, x, y));
    }
  }
}

static void write_pixels(Job *job) {
  const Raster *form = &job->picture->form;
  struct jpeg_compress_struct *writer = &job->writer;
  libjpeg.jpeg_CreateCompress(writer, JPEG_LIB_VERSION, sizeof *writer);
  libjpeg.jpeg_mem_dest(writer, &job->picture->output, &job->picture->output_size);
  writer->image_width = (uint32_t)form->width;
  writer->image_height = (uint32_t)form->height;
  writer->input_components = 3;
  writer->in_color_space = JCS_RGB;
  libjpeg.jpeg_set_defaults(writer);
  if (job->picture->quality > 0) libjpeg.jpeg_set_quality(writer, job->picture->quality, TRUE);
  if (job->picture->is_progressive) libjpeg.jpeg_simple_progression(writer);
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

// The library refuses to make a structure for another version's headers.
static bool fits_library(void) { return run(&(Job){0}, create_reader); }

static bool try_read_extent(Picture *picture) {
  return run(&(Job){.picture = picture}, read_extent);
}
static bool try_read_pixels(Picture *picture) {
  return run(&(Job){.picture = picture}, read_pixels);
}

static bool try_write_pixels(Picture *picture) {
  Job job = {.picture = picture};
  if (run(&job, write_pixels)) return true;
  // After an error the library may have replaced the block without saying so, but only once it
  // has written, and it finds a bad extent before that.
  if (job.writer.next_scanline != 0) picture->output = NULL;
  return false;
}

#define JOINED(stem, number) stem##number
#define CODEC(interface) JOINED(jpeg_codec_, interface)
const JpegCodec CODEC(JPEG_INTERFACE) = {fits_library, try_read_extent, try_read_pixels,
                                         try_write_pixels};
