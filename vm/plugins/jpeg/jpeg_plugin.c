// JPEGReadWriter2Plugin, on libjpeg, which is loaded on first use.
//
// The image allocates bytes for the library's structures and hands them to each primitive. Pointers
// in them could be forged or outlive the process, so they hold only the picture's extent, and each
// primitive has a whole life of the library's structures to itself.
#include <stdlib.h>
#include <string.h>

#include "vm/plugins/jpeg/codec.h"

JpegFunctions libjpeg;
static const JpegCodec *codec;

static bool choose_codec(void) {
  codec = jpeg_codec_62.fits_library() ? &jpeg_codec_62 : &jpeg_codec_80;
  return codec->fits_library();
}

static OptionalLibrary library = {
    .purpose = "the JPEG plugin",
    .stem = "libjpeg",
    .versions = {JPEG_LIB_VERSION == 90 ? "9" : "62", "8"},
    .debian = "libjpeg62-turbo (on Ubuntu, libjpeg-turbo8)",
    .fedora = "libjpeg-turbo",
    .homebrew = "jpeg-turbo",
    .fits_headers = choose_codec,
    OPTIONAL_TABLE(libjpeg, JPEG_FUNCTIONS),
};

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
  Picture picture = {0};
  if (!optional_library_load(&library)) return primitive_fail(ERROR_NOT_FOUND);
  if (!holds_extent(args[1]) || !support_to_bytes(args[2], &picture.input)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!primitive_prepare_write(vm, args[1], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  codec->read_extent(&picture);
  *(Extent *)object_slots(args[1]) = picture.extent;
  return args[0];
}

// (structure, file's bytes, form, dithers, errors)
PRIMITIVE(read_image) {
  Picture picture = {0};
  if (!optional_library_load(&library)) return primitive_fail(ERROR_NOT_FOUND);
  if (!support_to_bytes(args[2], &picture.input) || !to_color_form(args[3], &picture.form) ||
      !support_to_boolean(vm, args[4], &picture.dithers)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!primitive_prepare_write(vm, object_slot_followed(args[3], FORM_BITS), -1)) {
    return primitive_fail(ERROR_NO_MODIFICATION);
  }
  return codec->read_pixels(&picture) ? args[0] : primitive_fail(ERROR_BAD_ARGUMENT);
}

// (structure, buffer, form, quality or -1, is progressive, errors). Answers the file's size, or 0
// if the buffer is too small.
PRIMITIVE(write_image) {
  Picture picture = {0};
  Bytes buffer;
  int64_t quality = 0;
  if (!optional_library_load(&library)) return primitive_fail(ERROR_NOT_FOUND);
  if (!support_to_bytes(args[2], &buffer) || !to_color_form(args[3], &picture.form) ||
      !support_to_range(args[4], INT32_MIN, INT32_MAX, &quality) ||
      !support_to_boolean(vm, args[5], &picture.is_progressive)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (!primitive_prepare_write(vm, args[2], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  picture.quality = (int)quality;
  bool succeeded = codec->write_pixels(&picture);
  size_t size = succeeded && picture.output_size <= buffer.size ? picture.output_size : 0;
  if (size > 0) memcpy(buffer.data, picture.output, size);
  free(picture.output);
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
