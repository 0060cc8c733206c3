// The layout of an image file, and what the files of this room share.
#ifndef VM_SNAPSHOT_FORMAT_H
#define VM_SNAPSHOT_FORMAT_H

#include "vm/memory/heap/state.h"
#include "vm/snapshot/snapshot.h"

typedef struct FileHeader {
  uint32_t format;
  uint32_t header_bytes;
  uint64_t heap_bytes;  // Bridges included.
  uint64_t base_address;
  uint64_t special_objects;
  uint64_t hash_seed;
  uint64_t window_size;
  uint64_t flags;
  uint32_t extra_vm_memory;
  uint16_t stack_pages;
  uint16_t code_zone_kilobytes;
  uint32_t eden_bytes;
  uint16_t external_semaphores;
  uint16_t pharo_version;
  uint64_t first_segment_bytes;
  uint64_t free_bytes;
  uint8_t unused[40];
} FileHeader;

_Static_assert(sizeof(FileHeader) == 128, "the header has no padding");

// Ends each segment.
typedef struct Bridge {
  uint64_t gap;  // If the top byte is not 0, the rest counts the words up to the next segment.
  uint64_t next_segment_bytes;
} Bridge;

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
} ImageOutline;

// These answer false, so that a caller can return their result.
__attribute__((format(printf, 3, 4))) bool snapshot_fail(SnapshotError *error, int os_error,
                                                         const char *format, ...);
__attribute__((format(printf, 2, 3))) bool snapshot_fail_as_damaged(SnapshotError *error,
                                                                    const char *format, ...);

bool image_source_open(ImageSource *source, const char *path, SnapshotError *error);
void image_source_close(ImageSource *source);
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
