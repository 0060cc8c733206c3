// Opens an image and reads its header and segment table. A file that is something else is told
// apart here, by name where we can.
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/snapshot/format.h"

enum { MOST_SEGMENTS = 1 << 16, MOST_ATTEMPTS = 100 };
enum { LONGEST_READ = 1 << 30 };  // macOS refuses 2 GB or more, where Linux reads a part.

bool snapshot_fail(SnapshotError *error, int os_error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  error->os_error = os_error;
  return false;
}

bool snapshot_fail_as_damaged(SnapshotError *error, const char *format, ...) {
  char fault[224];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fault, sizeof fault, format, arguments);
  va_end(arguments);
  return snapshot_fail(error, 0, "the image is damaged: %s; restore it from a backup", fault);
}

// What cannot be read is zeros, and is reported when the header is read in earnest.
static FileHeader peek_at_header(int descriptor) {
  FileHeader header = {0};
  return pread(descriptor, &header, sizeof header, 0) < 0 ? (FileHeader){0} : header;
}

static bool open_file(ImageSource *source, const char *path, SnapshotError *error) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  source->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  // Before the size is taken, so that a steady header vouches for that too.
  if (source->descriptor >= 0) source->first_header = peek_at_header(source->descriptor);
  struct stat status;
  if (source->descriptor < 0 || fstat(source->descriptor, &status) != 0) {
    snapshot_fail(error, errno, "cannot open the image: %s; check its path and permissions",
                  strerror(errno));
  } else if (S_ISDIR(status.st_mode)) {
    snapshot_fail(error, EISDIR, "%s",
                  faccessat(source->descriptor, "header.ston", F_OK, 0) == 0
                      ? "this is a composed image; save it as a single file with the Pharo VM"
                      : "this is a folder; name the .image file in it");
  } else if (!S_ISREG(status.st_mode)) {
    snapshot_fail(error, 0, "this is a pipe or a device; copy the image to a file first");
  } else {
    source->size = (uint64_t)status.st_size;
    return true;
  }
  if (source->descriptor >= 0) close(source->descriptor);
  return false;
}

// A save in place changes the header before it touches any byte that the header led to.
bool image_source_is_steady(const ImageSource *source, SnapshotError *error) {
  if (source->descriptor < 0) return true;
  FileHeader header = peek_at_header(source->descriptor);
  return memcmp(&header, &source->first_header, sizeof header) == 0 ||
         snapshot_fail(error, EAGAIN, "the image changed while it was being read; try again");
}

bool image_source_with_file(const char *path, ChecksumUse checksum_use,
                            bool (*use)(const ImageSource *, void *, SnapshotError *),
                            void *argument, SnapshotError *error) {
  for (int attempt = 1;; attempt++) {
    ImageSource source = {.checksum_use = checksum_use};
    if (!open_file(&source, path, error)) return false;
    bool has_worked = use(&source, argument, error);
    bool is_final = has_worked || image_source_is_steady(&source, error);
    close(source.descriptor);
    if (is_final || attempt == MOST_ATTEMPTS) return has_worked;
  }
}

bool image_source_is_verified(const ImageSource *source, const FileHeader *header) {
  return source->checksum_use == CHECKSUM_VERIFY && file_header_is_sealed(header);
}

bool image_source_read(const ImageSource *source, uint64_t offset, void *destination, size_t bytes,
                       SnapshotError *error) {
  if (source->descriptor < 0) {
    memcpy(destination, source->bytes + offset, bytes);
    return true;
  }
  for (size_t done = 0; done < bytes;) {
    ssize_t count = pread(source->descriptor, (uint8_t *)destination + done,
                          size_min(bytes - done, LONGEST_READ), (off_t)(offset + done));
    if (count == 0)
      return snapshot_fail(error, 0, "the image shrank while it was being read; try again");
    if (count < 0 && errno != EINTR) {
      return snapshot_fail(error, errno, "cannot read the image: %s; check the disk",
                           strerror(errno));
    }
    if (count > 0) done += (size_t)count;
  }
  return true;
}

static const char *describe_signature(const uint8_t *start, size_t size) {
  static const struct {
    const char *signature;
    const char *description;
  } known[] = {
      {"PK\3\4", "this is a zip archive; unzip it and name the .image file in it"},
      {"\x1F\x8B", "this file is compressed with gzip; unpack it with gunzip"},
      {"BZh", "this file is compressed with bzip2; unpack it with bunzip2"},
      {"\xFD\x37zXZ", "this file is compressed with xz; unpack it with unxz"},
      {"\x28\xB5\x2F\xFD", "this file is compressed with zstd; unpack it with unzstd"},
      {"\x7F\x45LF", "this is a program, not an image; name a .image file"},
      {"version https://git-lfs", "this is a Git LFS pointer; fetch the image with git lfs pull"},
  };
  for (size_t i = 0; i < sizeof known / sizeof known[0]; i++) {
    size_t length = strlen(known[i].signature);
    if (size >= length && memcmp(start, known[i].signature, length) == 0)
      return known[i].description;
  }
  return NULL;
}

static const char *describe_format(uint32_t format) {
  // 512 is added to a number when the image needs both bytecode sets.
  if (format == 6521 || format == 7033)
    return "a 32-bit Spur image; use a 64-bit image, or a 32-bit Pharo VM";
  if ((format >= 6502 && format <= 6505) || (format >= 68000 && format <= 68003)) {
    return "an image from before Spur (Pharo 4 or older); run it on a VM of its time";
  }
  if (format == 68019) return "an early 64-bit Spur image; run it on a VM of its time";
  if (format == 68533) return "a Squeak or Cuis image; run it on the OpenSmalltalk VM";
  if (format > SNAPSHOT_FORMAT && format < 2 * SNAPSHOT_FORMAT) {
    return "an image in a newer format than this VM reads; use a newer VM";
  }
  return NULL;
}

static bool is_text(const uint8_t *start, size_t size) {
  for (size_t i = 0; i < size; i++) {
    if (start[i] < '\t') return false;
  }
  return true;
}

static bool refuse_other_file(const FileHeader *header, size_t size, SnapshotError *error) {
  const uint8_t *start = (const uint8_t *)header;
  const char *description = describe_signature(start, size);
  if (description != NULL) return snapshot_fail(error, 0, "%s", description);
  uint32_t swapped = __builtin_bswap32(header->format);
  if (swapped == SNAPSHOT_FORMAT) {
    return snapshot_fail(
        error, 0,
        "this is a big-endian image; save it again with the Pharo VM on a little-endian machine");
  }
  uint32_t format = describe_format(header->format) != NULL ? header->format : swapped;
  if (describe_format(format) != NULL) {
    return snapshot_fail(error, 0, "format %" PRIu32 " means %s", format, describe_format(format));
  }
  return snapshot_fail(
      error, 0, "this is %s; name a 64-bit Spur .image file",
      is_text(start, size) ? "a text file, not an image" : "not a Smalltalk image");
}

static bool refuse_truncated(uint64_t size, uint64_t expected, SnapshotError *error) {
  return snapshot_fail(error, 0,
                       "the image is truncated: it has %" PRIu64 " of %" PRIu64
                       " bytes; copy or download it again",
                       size, expected);
}

static bool read_header(const ImageSource *source, FileHeader *header, SnapshotError *error) {
  if (source->size == 0)
    return snapshot_fail(error, 0, "the file is empty; copy or download the image again");
  size_t size = size_min(source->size, sizeof *header);
  if (!image_source_read(source, 0, header, size, error)) return false;
  if (header->format != SNAPSHOT_FORMAT) return refuse_other_file(header, size, error);
  if (size < sizeof *header) return refuse_truncated(size, sizeof *header, error);
  uint64_t heap_offset = file_header_heap_offset(header);
  if (heap_offset < sizeof *header || heap_offset >= UINT64_C(1) << 48 ||
      header->heap_bytes >= UINT64_C(1) << 48 || header->base_address % OBJECT_SLOT_BYTES != 0 ||
      header->base_address >= UINT64_C(1) << 60) {
    return snapshot_fail_as_damaged(error, "its header is impossible");
  }
  uint64_t expected = heap_offset + header->heap_bytes;
  return source->size >= expected || refuse_truncated(source->size, expected, error);
}

static bool read_segments(const ImageSource *source, ImageOutline *outline, SnapshotError *error) {
  const FileHeader *header = &outline->header;
  uint64_t offset = 0;
  uint64_t address = header->base_address;
  uint64_t bytes = header->first_segment_bytes;
  if (bytes < FIRST_OBJECTS_BYTES + sizeof(Bridge))
    return snapshot_fail_as_damaged(error, "its first segment is too short");
  while (bytes != 0) {
    if (bytes < sizeof(Bridge) || bytes % OBJECT_SLOT_BYTES != 0 ||
        bytes > header->heap_bytes - offset || outline->segment_count == MOST_SEGMENTS ||
        address >= UINT64_C(1) << 61) {
      return snapshot_fail_as_damaged(error, "segment %zu has an impossible size or address",
                                      outline->segment_count + 1);
    }
    Segment *segments = realloc(outline->segments, (outline->segment_count + 1) * sizeof *segments);
    if (segments == NULL)
      return snapshot_fail(error, ENOMEM, "there is no memory to load the image");
    outline->segments = segments;
    Segment *segment = &segments[outline->segment_count++];
    *segment =
        (Segment){file_header_heap_offset(header) + offset, address, bytes - sizeof(Bridge), 0};
    Bridge bridge;
    if (!image_source_read(source, segment->file_offset + segment->bytes, &bridge, sizeof bridge,
                           error))
      return false;
    outline->bridges_sum += checksum_of(&bridge, sizeof bridge, offset + segment->bytes);
    offset += bytes;
    address += bytes;
    if (bridge.gap >> HEADER_SLOT_COUNT_SHIFT != 0)
      address += (bridge.gap & OVERFLOW_SLOT_COUNT_MASK) * OBJECT_SLOT_BYTES;
    bytes = bridge.next_segment_bytes;
  }
  return offset == header->heap_bytes ||
         snapshot_fail_as_damaged(error, "its segments do not add up to its size");
}

bool image_source_read_outline(const ImageSource *source, ImageOutline *outline,
                               SnapshotError *error) {
  *outline = (ImageOutline){0};
  return read_header(source, &outline->header, error) && read_segments(source, outline, error);
}
