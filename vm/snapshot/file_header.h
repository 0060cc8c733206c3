// The header of an image file, and the checksum that it holds.
//
// The checksum is the sum, modulo 2^64, of the XXH3 hashes of the file's parts: the header, each
// segment's objects in pieces of CHECKSUM_PIECE_BYTES, and each bridge. A part's seed is its offset
// in the heap. Any thread can thus hash any piece, while that is still in its cache.
#ifndef VM_SNAPSHOT_FILE_HEADER_H
#define VM_SNAPSHOT_FILE_HEADER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct FileHeader {
  uint32_t format;
  uint32_t heap_offset;  // In the file: the size of this header, except during a save in place.
  uint64_t heap_bytes;   // Bridges included.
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
  uint8_t unused[20];
  // Fresnel's own. The Pharo VM does not read these, and writes zeros here at every save.
  uint32_t heap_offset_high;
  uint64_t checksum_mark;
  uint64_t checksum;
} FileHeader;

_Static_assert(sizeof(FileHeader) == 128, "the header has no padding");

// Ends each segment.
typedef struct Bridge {
  uint64_t gap;  // If the top byte is not 0, the rest counts the words up to the next segment.
  uint64_t next_segment_bytes;
} Bridge;

enum { CHECKSUM_PIECE_BYTES = 256 * 1024 };

uint64_t file_header_heap_offset(const FileHeader *header);
void file_header_set_heap_offset(FileHeader *header, uint64_t offset);

// The share in the checksum of a bridge, or of a run of pieces.
uint64_t checksum_of(const void *bytes, size_t count, uint64_t offset_in_heap);

// `heap_sum` is the sum of those shares. Sealing is the last change to a header.
void file_header_seal(FileHeader *header, uint64_t heap_sum);
bool file_header_is_sealed(const FileHeader *header);
bool file_header_matches(const FileHeader *header, uint64_t heap_sum);

// For a whole file of one segment.
void checksum_seal_file(void *file);

#endif
