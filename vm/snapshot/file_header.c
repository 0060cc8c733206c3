#include "vm/snapshot/file_header.h"

#include "platform/xxh3/xxh3.h"

#define CHECKSUM_MARK UINT64_C(0x316D757333485858)  // "XXH3sum1"
#define HEADER_SEED UINT64_MAX

// A damaged mark must not pass for none, nor another VM's future field for a mark.
enum { MOST_DAMAGED_BITS = 8 };

bool file_header_is_sealed(const FileHeader *header) {
  return __builtin_popcountll(header->checksum_mark ^ CHECKSUM_MARK) <= MOST_DAMAGED_BITS;
}

uint64_t file_header_heap_offset(const FileHeader *header) {
  uint64_t high = file_header_is_sealed(header) ? header->heap_offset_high : 0;
  return (high << 32) | header->heap_offset;
}

void file_header_set_heap_offset(FileHeader *header, uint64_t offset) {
  header->heap_offset = (uint32_t)offset;
  header->heap_offset_high = (uint32_t)(offset >> 32);
}

uint64_t checksum_of(const void *bytes, size_t count, uint64_t offset_in_heap) {
  uint64_t sum = 0;
  for (size_t done = 0; done < count; done += CHECKSUM_PIECE_BYTES) {
    size_t piece = count - done < CHECKSUM_PIECE_BYTES ? count - done : CHECKSUM_PIECE_BYTES;
    sum += platform_xxh3((const uint8_t *)bytes + done, piece, offset_in_heap + done);
  }
  return sum;
}

static uint64_t checksum_with_header(const FileHeader *header, uint64_t heap_sum) {
  return heap_sum + platform_xxh3(header, offsetof(FileHeader, checksum), HEADER_SEED);
}

void file_header_seal(FileHeader *header, uint64_t heap_sum) {
  header->checksum_mark = CHECKSUM_MARK;
  header->checksum = checksum_with_header(header, heap_sum);
}

bool file_header_matches(const FileHeader *header, uint64_t heap_sum) {
  return header->checksum == checksum_with_header(header, heap_sum);
}

void checksum_seal_file(void *file) {
  FileHeader *header = file;
  const uint8_t *heap = (const uint8_t *)(header + 1);
  size_t objects = header->heap_bytes - sizeof(Bridge);
  file_header_seal(
      header, checksum_of(heap, objects, 0) + checksum_of(heap + objects, sizeof(Bridge), objects));
}
