#include "vm/cogit/optimizer/warm_up/records.h"

#include <stdlib.h>
#include <string.h>

#include "platform/xxh3/xxh3.h"

static const RecordsHeader blank = {.kind = "fresnel-warmup", .version = 3};

static uint64_t checksum_of(const void *bytes, size_t size) {
  const size_t start = offsetof(RecordsHeader, generation);
  return platform_xxh3((const char *)bytes + start, size - start, 0);
}

void records_seal(void *bytes, size_t size) {
  ((RecordsHeader *)bytes)->checksum = checksum_of(bytes, size);
}

bool records_are_recognized(const void *bytes, size_t size) {
  return size >= sizeof blank.kind && memcmp(bytes, blank.kind, sizeof blank.kind) == 0;
}

Records records_decode(const void *bytes, size_t size) {
  const RecordsHeader *header = bytes;
  if (size < sizeof *header || !records_are_recognized(bytes, size) ||
      header->version != blank.version || header->checksum != checksum_of(bytes, size) ||
      header->count > (size - sizeof *header) / sizeof(Record))
    return (Records){0};
  const Record *items = (const Record *)(header + 1);
  const size_t fact_count = (size - sizeof *header - header->count * sizeof(Record)) / sizeof(Fact);
  for (uint32_t i = 0; i < header->count; i++) {
    if ((size_t)items[i].first_fact + items[i].fact_count > fact_count) return (Records){0};
  }
  return (Records){items, (const Fact *)(items + header->count), header->count, header->generation};
}

uint32_t records_place_of(const Records *records, uint64_t key) {
  uint32_t low = 0;
  for (uint32_t high = records->count; low < high;) {
    const uint32_t middle = (low + high) / 2;
    if (records->items[middle].key < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

const Record *records_find(const Records *records, uint64_t key, uint16_t command) {
  for (uint32_t i = records_place_of(records, key);
       i < records->count && records->items[i].key == key; i++) {
    if (command == ANY_COMMAND || records->items[i].command == command) return &records->items[i];
  }
  return NULL;
}

bool records_have_command(const Records *records, uint16_t command) {
  for (uint32_t i = 0; i < records->count; i++) {
    if (records->items[i].command == command) return true;
  }
  return false;
}

typedef struct Candidate {
  Record record;
  const Fact *facts;
} Candidate;

// Within a generation, what was hot earliest is the most use to the next start.
static int by_worth(const void *first, const void *second) {
  const Record *a = first;
  const Record *b = second;
  if (a->generation != b->generation) return a->generation < b->generation ? 1 : -1;
  return (a->hot_since > b->hot_since) - (a->hot_since < b->hot_since);
}

static int by_key(const void *first, const void *second) {
  const Record *a = first;
  const Record *b = second;
  return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : by_worth(a, b);
}

static int by_key_and_command(const void *first, const void *second) {
  const Record *a = first;
  const Record *b = second;
  return a->key == b->key && a->command != b->command ? a->command - b->command : by_key(a, b);
}

static size_t drop_repeats(Candidate *candidates, size_t count) {
  qsort(candidates, count, sizeof *candidates, by_key_and_command);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    const Record *record = &candidates[i].record;
    Record *later = kept != 0 ? &candidates[kept - 1].record : NULL;
    if (later == NULL || later->key != record->key || later->command != record->command) {
      candidates[kept++] = candidates[i];
    } else if (later->hot_since == 0) {
      later->hot_since = record->hot_since;  // It stays hot, although this time it was inlined.
    }
  }
  return kept;
}

static size_t drop_excess(Candidate *candidates, size_t count, size_t *size) {
  qsort(candidates, count, sizeof *candidates, by_worth);
  *size = sizeof(RecordsHeader);
  size_t kept = 0;
  for (; kept < count; kept++) {
    const size_t bytes = sizeof(Record) + candidates[kept].record.fact_count * sizeof(Fact);
    if (*size + bytes > RECORDS_MOST_BYTES) break;
    *size += bytes;
  }
  qsort(candidates, kept, sizeof *candidates, by_key);
  return kept;
}

static void lay_out(RecordsHeader *header, const Candidate *candidates) {
  Record *items = (Record *)(header + 1);
  Fact *facts = (Fact *)(items + header->count);
  for (uint32_t i = 0, next = 0; i < header->count; next += items[i++].fact_count) {
    items[i] = candidates[i].record;
    items[i].first_fact = next;
    memcpy(facts + next, candidates[i].facts, items[i].fact_count * sizeof(Fact));
  }
}

void *records_encode(const Records *fresh, const Records *old, size_t *size) {
  size_t count = (size_t)fresh->count + old->count;
  Candidate *candidates = malloc((count + 1) * sizeof *candidates);
  if (candidates == NULL) return NULL;
  for (size_t i = 0; i < count; i++) {
    const Records *source = i < fresh->count ? fresh : old;
    const Record *record = &source->items[i < fresh->count ? i : i - fresh->count];
    candidates[i] = (Candidate){*record, source->facts + record->first_fact};
    if (source == fresh) candidates[i].record.generation = old->generation + 1;
  }
  count = drop_excess(candidates, drop_repeats(candidates, count), size);
  RecordsHeader *header = malloc(*size);
  if (header != NULL) {
    *header = blank;
    header->generation = old->generation + 1;
    header->count = (uint32_t)count;
    lay_out(header, candidates);
    records_seal(header, *size);
  }
  free(candidates);
  return header;
}
