// falsify SEED <FILE >FILE: makes a well-formed warm-up file lie. Every routine is hot from the
// start, and a third of the facts are another instruction's or noise.
#include <stdio.h>
#include <stdlib.h>

#include "vm/cogit/optimizer/warm_up/records.h"

static void falsify(Fact *fact, const Fact *other, unsigned short seed[3]) {
  const uint16_t instruction = fact->instruction;
  switch (nrand48(seed) % 12) {
    case 0:
      for (size_t i = 0; i < sizeof *fact; i++) ((uint8_t *)fact)[i] = (uint8_t)nrand48(seed);
      fact->kind %= FACT_RECEIVER + 2;
      break;
    case 1 ... 3:
      *fact = *other;
      break;
    default:
      break;
  }
  fact->instruction = instruction;
}

int main(int argc, char **argv) {
  static uint64_t bytes[RECORDS_MOST_BYTES / sizeof(uint64_t)];
  const size_t size = fread(bytes, 1, sizeof bytes, stdin);
  const Records records = records_decode(bytes, size);
  if (argc != 2 || records.count == 0) return EXIT_FAILURE;
  unsigned short seed[3] = {0, 0, (unsigned short)strtoul(argv[1], NULL, 10)};
  for (uint32_t i = 0; i < records.count; i++) ((Record *)records.items)[i].hot_since = 1;
  Fact *facts = (Fact *)records.facts;
  const size_t count = (size_t)((Fact *)((char *)bytes + size) - facts);
  for (size_t i = 0; i < count; i++)
    falsify(&facts[i], &facts[(size_t)nrand48(seed) % count], seed);
  records_seal(bytes, size);
  return fwrite(bytes, 1, size, stdout) == size ? EXIT_SUCCESS : EXIT_FAILURE;
}
