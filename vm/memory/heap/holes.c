// The free lists of old space. A small hole is listed with those of exactly its size, and a large
// one with those within an eighth of it, so that a good fit is found without searching.
#include "platform/virtual_memory.h"
#include "vm/memory/heap/state.h"

enum { HOLES_SEARCHED = 8 };  // In a bin where not all are large enough.

static size_t bin_of(size_t bytes) {
  return bytes < LARGE_HOLE_BYTES
             ? bytes / OBJECT_SLOT_BYTES
             : SMALL_HOLE_BINS + logarithmic_bin(bytes) - logarithmic_bin(LARGE_HOLE_BYTES);
}

static uint64_t *link_of(uint64_t start) { return object_slots(object_starting_at(start)); }
static uint64_t end_of(uint64_t start) { return object_end(object_starting_at(start)); }

void free_chunk_lay_out(uint64_t start, uint64_t end) {
  size_t words = (end - start) / OBJECT_SLOT_BYTES;
  if (words <= HEADER_SLOT_COUNT_OVERFLOW) {
    object_set_header(start, header_make(CLASS_INDEX_FREE, FORMAT_EMPTY, words - 1));
    return;
  }
  // Not object_lay_out: a chunk of 256 words needs the long form for only 254 slots.
  words_at(start)[0] = ~OVERFLOW_SLOT_COUNT_MASK | (words - 2);
  words_at(start)[1] = header_make(CLASS_INDEX_FREE, FORMAT_EMPTY, HEADER_SLOT_COUNT_OVERFLOW);
}

AddressRange free_chunk_spare_pages(AddressRange chunk) {
  if (chunk.end - chunk.start < RELEASED_HOLE_BYTES) return (AddressRange){0};
  const size_t page = platform_page_size();
  return (AddressRange){round_up(chunk.start + 3 * sizeof(uint64_t), page),
                        round_down(chunk.end, page)};
}

// `sign` is 1 or -1.
static void count_hole(Holes *holes, size_t bytes, size_t sign) {
  holes->bytes += sign * bytes;
  if (bytes < RELEASED_HOLE_BYTES) holes->scattered_bytes += sign * bytes;
  if (bytes < LARGE_HOLE_BYTES) holes->small_bytes += sign * bytes;
}

static bool has_hint(size_t bin) {
  return bin > OBJECT_MINIMUM_BYTES / OBJECT_SLOT_BYTES && bin < SMALL_HOLE_BINS;
}

void holes_add(Holes *holes, uint64_t start, uint64_t end) {
  const size_t bin = bin_of(end - start);
  free_chunk_lay_out(start, end);
  *link_of(start) = holes->first[bin];
  if (has_hint(bin)) {
    uint64_t *oldest = &holes->recent[bin][holes->oldest_recent[bin]++ % RECENT_HOLES];
    link_of(start)[1] = *oldest;
    *oldest = start;
  }
  holes->first[bin] = start;
  holes->filled_bins[bin / 64] |= UINT64_C(1) << (bin % 64);
  count_hole(holes, end - start, 1);
}

// HOLE_BINS if there is none.
static size_t next_filled_bin(const Holes *holes, size_t bin) {
  for (; bin < HOLE_BINS; bin = round_down(bin, 64) + 64) {
    const uint64_t rest = holes->filled_bins[bin / 64] >> (bin % 64);
    if (rest != 0) return bin + (size_t)__builtin_ctzll(rest);
  }
  return HOLE_BINS;
}

static AddressRange unlink_hole(Holes *holes, size_t bin, uint64_t *link) {
  const AddressRange hole = {*link, end_of(*link)};
  *link = *link_of(hole.start);
  __builtin_prefetch(words_at(*link), 1);
  if (has_hint(bin)) __builtin_prefetch(words_at(link_of(hole.start)[1]), 1);
  if (holes->first[bin] == 0) holes->filled_bins[bin / 64] &= ~(UINT64_C(1) << (bin % 64));
  count_hole(holes, hole.end - hole.start, (size_t)-1);
  return hole;
}

AddressRange holes_take(Holes *holes, size_t bytes, size_t least_bytes) {
  for (size_t bin = bin_of(least_bytes); (bin = next_filled_bin(holes, bin)) < HOLE_BINS; bin++) {
    size_t tries = bin < SMALL_HOLE_BINS ? 1 : HOLES_SEARCHED;
    for (uint64_t *link = &holes->first[bin]; *link != 0 && tries-- > 0; link = link_of(*link)) {
      const size_t size = end_of(*link) - *link;
      if (size == bytes || size >= bytes + OBJECT_MINIMUM_BYTES)
        return unlink_hole(holes, bin, link);
    }
  }
  return (AddressRange){0};
}

Holes holes_take_scattered(Holes *holes) {
  Holes taken = {.bytes = holes->scattered_bytes,
                 .scattered_bytes = holes->scattered_bytes,
                 .small_bytes = holes->small_bytes};
  for (size_t bin = 0; bin < bin_of(RELEASED_HOLE_BYTES); bin++) {
    const uint64_t bit = holes->filled_bins[bin / 64] & UINT64_C(1) << (bin % 64);
    taken.first[bin] = holes->first[bin];
    taken.filled_bins[bin / 64] |= bit;
    holes->first[bin] = 0;
    holes->filled_bins[bin / 64] &= ~bit;
  }
  holes->bytes -= taken.bytes;
  holes->scattered_bytes = holes->small_bytes = 0;
  return taken;
}

size_t holes_release(const Holes *holes) {
  size_t released = 0;
  for (size_t bin = bin_of(RELEASED_HOLE_BYTES); bin < HOLE_BINS; bin++) {
    for (uint64_t start = holes->first[bin]; start != 0; start = *link_of(start)) {
      const AddressRange pages = free_chunk_spare_pages((AddressRange){start, end_of(start)});
      platform_memory_discard(words_at(pages.start), pages.end - pages.start);
      released += pages.end - pages.start;
    }
  }
  return released;
}
