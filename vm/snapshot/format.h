// The layout of an image file, and what the files of this room share.
#ifndef VM_SNAPSHOT_FORMAT_H
#define VM_SNAPSHOT_FORMAT_H

#include "vm/memory/heap/state.h"
#include "vm/snapshot/file_header.h"
#include "vm/snapshot/snapshot.h"

enum {
  // The hidden roots are the pages of the class table, and then the collector's stacks.
  CLASS_PAGE_SLOTS = 1024,
  CLASS_PAGES = CLASS_INDEX_LIMIT / CLASS_PAGE_SLOTS,
  MOURNER_STACK_ROOT = CLASS_PAGES + 2,
  STACK_PAGE_SLOTS = 4092,
};

// The words of a page of such a stack.
enum { STACK_COUNT, STACK_ROOT_INDEX, STACK_SPARE_PAGE, STACK_NEXT_PAGE, STACK_FIRST_ENTRY };

// An open file, or bytes in memory.
typedef struct ImageSource {
  int descriptor;
  const uint8_t *bytes;
  uint64_t size;
  ChecksumUse checksum_use;
  FileHeader first_header;  // As the file began when it was opened.
} ImageSource;

typedef struct Segment {
  uint64_t file_offset;
  uint64_t saved_address;
  uint64_t bytes;        // Without the bridge.
  uint64_t heap_offset;  // Where it is to be loaded.
} Segment;

// What can be told of a file without reading its objects.
typedef struct ImageOutline {
  FileHeader header;
  Segment *segments;  // For the caller to free.
  size_t segment_count;
  uint64_t bridges_sum;  // Their share in the checksum.
} ImageOutline;

// These answer false, so that a caller can return their result.
__attribute__((format(printf, 3, 4))) bool snapshot_fail(SnapshotError *error, int os_error,
                                                         const char *format, ...);
__attribute__((format(printf, 2, 3))) bool snapshot_fail_as_damaged(SnapshotError *error,
                                                                    const char *format, ...);

// Opens the file and calls `use`; again, if that failed while another VM was saving in place.
bool image_source_with_file(const char *path, ChecksumUse checksum_use,
                            bool (*use)(const ImageSource *, void *, SnapshotError *),
                            void *argument, SnapshotError *error);
// False if what has been read may be parts of two images.
bool image_source_is_steady(const ImageSource *source, SnapshotError *error);
bool image_source_is_verified(const ImageSource *source, const FileHeader *header);
// The range must lie within the source's size.
bool image_source_read(const ImageSource *source, uint64_t offset, void *destination, size_t bytes,
                       SnapshotError *error);
bool image_source_read_outline(const ImageSource *source, ImageOutline *outline,
                               SnapshotError *error);

// Makes the heap and fills it.
bool loader_run(Heap *heap, const HeapOptions *options, const ImageSource *source,
                ImageOutline *outline, SnapshotError *error);
// Takes the class table, the mourners and the special objects from a heap that has just been read.
bool roots_install(Heap *heap, Oop special_objects, const ImageOutline *outline,
                   SnapshotError *error);
// Where an address of the file is in the heap; 0 if it is in no segment.
Oop loader_relocate(const Heap *heap, const ImageOutline *outline, uint64_t saved_address);
// The object, past any forwarders, if it can safely be read; else 0.
Oop roots_resolve(const Heap *heap, Oop oop);

#endif
