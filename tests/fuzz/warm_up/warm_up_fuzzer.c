// Whatever the reader accepts must lie within the file, and be fit to write again.
#include "tests/fuzz/warm_up/warm_up_fuzzer.h"

#include <stdlib.h>
#include <string.h>

#include "vm/cogit/optimizer/warm_up/records.h"

size_t warm_up_accepted_count;

static void check_rewriting(const Records *records) {
  size_t size;
  void *bytes = records_encode(&(Records){0}, records, &size);
  const Records again = records_decode(bytes, size);
  if (again.items == NULL || again.count > records->count || size > RECORDS_MOST_BYTES) abort();
  for (uint32_t i = 0; i < again.count; i++) {
    const Record *record = &again.items[i];
    if (record->command != ANY_COMMAND &&
        records_find(&again, record->key, record->command) != record)
      abort();
  }
  free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t data_size) {
  if (data_size == 0) return 0;
  uint8_t *bytes = memcpy(malloc(data_size), data, data_size);
  if (data_size >= sizeof(RecordsHeader)) records_seal(bytes, data_size);
  const Records records = records_decode(bytes, data_size);
  for (const Record *each = records.items; each != NULL && each < records.items + records.count;
       each++) {
    if ((const uint8_t *)(records.facts + each->first_fact + each->fact_count) > bytes + data_size)
      abort();
  }
  warm_up_accepted_count += records.count != 0;
  check_rewriting(&records);
  free(bytes);
  return 0;
}
