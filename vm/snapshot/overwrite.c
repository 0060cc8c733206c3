// Saving into the file itself, when no other file can take its place: a bind mount, say, whose
// neighbours vanish with their container.
//
// The header says where the heap starts, and lies within one sector, so one write of it switches
// the file from one whole image to another. No byte that the header leads to is ever written. Each
// line is on the disk before the next is begun:
//
//   [header -> old] [old heap]
//   [header -> old] [old heap]     [new heap]
//   [header -> far] [old heap]     [new heap]
//   [header -> far] [new heap]     [new heap]
//   [header -> new] [new heap]     [new heap]
//   [header -> new] [new heap]
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/snapshot/saving.h"

// The far heap shares no block with the old one.
#define BLOCK_BYTES (64 * KILOBYTE)

typedef struct Overwrite {
  Writer *writer;
  const DiskCalls *calls;
  SnapshotError *error;
  int descriptor;
  const char *state;  // What the file holds now, for a message.
} Overwrite;

static bool fail(const Overwrite *overwrite, const char *step) {
  return snapshot_fail(overwrite->error, errno, "cannot %s: %s; %s", step, strerror(errno),
                       overwrite->state);
}

// Two VMs take turns. A file system that has no locks is no reason to lose a save.
static void wait_for_other_savers(int descriptor) {
  struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = sizeof(FileHeader)};
  while (fcntl(descriptor, F_SETLKW, &lock) != 0 && errno == EINTR) continue;
}

// The file offsets of the heap that the header leads to. All of a file that is no image counts.
static AddressRange bytes_in_use(int descriptor, uint64_t size) {
  FileHeader header;
  if (pread(descriptor, &header, sizeof header, 0) == sizeof header &&
      header.format == SNAPSHOT_FORMAT) {
    uint64_t start = file_header_heap_offset(&header);
    if (start <= size && header.heap_bytes <= size - start)
      return (AddressRange){start, start + header.heap_bytes};
  }
  return (AddressRange){0, size};
}

static bool write_heap(const Overwrite *overwrite, uint64_t offset, FileHeader *header) {
  return (writer_write_heap(overwrite->writer, overwrite->calls, overwrite->descriptor, offset,
                            header) &&
          disk_sync(overwrite->calls, overwrite->descriptor)) ||
         fail(overwrite, "write the new image");
}

static bool switch_to(Overwrite *overwrite, const FileHeader *header) {
  overwrite->state = "the file holds the old image or the new, whole";
  if (!disk_write(overwrite->calls, overwrite->descriptor, 0, header, sizeof *header) ||
      !disk_sync(overwrite->calls, overwrite->descriptor)) {
    return fail(overwrite, "write the new image's header");
  }
  overwrite->state = "the new image is in place, in a longer file than it needs";
  return true;
}

static bool save(Overwrite *overwrite) {
  int descriptor = overwrite->descriptor;
  struct stat status;
  if (fstat(descriptor, &status) != 0) return fail(overwrite, "examine the image");
  // An earlier save may have been killed before its header was on the disk.
  if (!disk_sync(overwrite->calls, descriptor)) return fail(overwrite, "sync the image");
  AddressRange old = bytes_in_use(descriptor, (uint64_t)status.st_size);
  FileHeader header;
  uint64_t size = sizeof header + writer_heap_bytes(overwrite->writer);
  // After an interrupted save the front may be free already.
  if (old.start < size) {
    if (!write_heap(overwrite, round_up(size_max(old.end, size), BLOCK_BYTES), &header)) {
      overwrite->calls->truncate(descriptor, status.st_size);
      return false;
    }
    if (!switch_to(overwrite, &header)) return false;
  }
  return write_heap(overwrite, sizeof header, &header) && switch_to(overwrite, &header) &&
         (overwrite->calls->truncate(descriptor, (off_t)size) == 0 ||
          fail(overwrite, "shorten the image"));
}

bool overwrite_save(Writer *writer, const DiskCalls *calls, const char *path,
                    SnapshotError *error) {
  Overwrite overwrite = {writer, calls, error, open(path, O_RDWR | O_CLOEXEC),
                         "the saved image is unchanged"};
  if (overwrite.descriptor < 0) return fail(&overwrite, "write to the image");
  wait_for_other_savers(overwrite.descriptor);
  bool is_saved = save(&overwrite);
  close(overwrite.descriptor);
  return is_saved;
}
