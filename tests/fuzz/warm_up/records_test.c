// The format of the warm-up file, and its fuzz target on seeded inputs.
#include "vm/cogit/optimizer/warm_up/records.h"

#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/warm_up/warm_up_fuzzer.h"
#include "tests/unit/unit.h"

static const Fact facts[] = {{.instruction = 1}, {.instruction = 2}, {.instruction = 3}};

typedef struct File {
  uint8_t *bytes;
  size_t size;
  Records records;
} File;

// Frees the old one.
static File add(File old, const Record *fresh, uint32_t count) {
  File file;
  file.bytes = records_encode(&(Records){fresh, facts, count, 0}, &old.records, &file.size);
  file.records = records_decode(file.bytes, file.size);
  free(old.bytes);
  return file;
}

static File small_file(void) {
  return add(
      (File){0},
      (Record[]){{.key = 30, .hot_since = 700, .fact_count = 1},
                 {.key = 10, .hot_since = 500, .first_fact = 1, .fact_count = 2, .command = 7}},
      2);
}

TEST(a_later_run_replaces_what_it_knows_and_keeps_the_rest) {
  const File file = add(small_file(),
                        (Record[]){{.key = 20, .hot_since = 600},
                                   {.key = 10, .first_fact = 2, .fact_count = 1, .command = 7}},
                        2);
  assert_int_equal(file.records.count, 3);
  const Record *replaced = records_find(&file.records, 10, ANY_COMMAND);
  assert_int_equal(replaced->hot_since, 500);
  assert_int_equal(replaced->fact_count, 1);
  assert_int_equal(file.records.facts[replaced->first_fact].instruction, 3);
  const Record *kept = records_find(&file.records, 30, ANY_COMMAND);
  assert_int_equal(file.records.facts[kept->first_fact].instruction, 1);
  assert_null(records_find(&file.records, 25, ANY_COMMAND));
  free(file.bytes);
}

TEST(each_command_keeps_its_own_record_and_another_gets_the_latest) {
  const File file = add(small_file(), &(Record){.key = 10, .command = 9}, 1);
  assert_int_equal(records_find(&file.records, 10, 7)->hot_since, 500);
  assert_int_equal(records_find(&file.records, 10, 9)->hot_since, 0);
  assert_int_equal(records_find(&file.records, 10, ANY_COMMAND)->command, 9);
  assert_null(records_find(&file.records, 10, 8));
  assert_true(records_have_command(&file.records, 7));
  assert_false(records_have_command(&file.records, 8));
  free(file.bytes);
}

TEST(a_full_file_loses_the_oldest) {
  enum { COUNT = RECORDS_MOST_BYTES / sizeof(Record) };
  Record *many = calloc(COUNT, sizeof *many);
  for (uint32_t i = 0; i < COUNT; i++) many[i].key = 100 + i;
  const File file = add(add(small_file(), many, COUNT), &(Record){.key = 5}, 1);
  assert_in_range(file.size, RECORDS_MOST_BYTES - sizeof(Record), RECORDS_MOST_BYTES);
  assert_non_null(records_find(&file.records, 5, ANY_COMMAND));
  assert_null(records_find(&file.records, 10, ANY_COMMAND));
  free(file.bytes);
  free(many);
}

TEST(any_flipped_bit_or_lost_end_empties_it) {
  const File file = small_file();
  for (size_t bit = 0; bit < 8 * file.size; bit++) {
    file.bytes[bit / 8] ^= 1U << bit % 8;
    assert_int_equal(records_decode(file.bytes, file.size).count, 0);
    file.bytes[bit / 8] ^= 1U << bit % 8;
    assert_int_equal(records_decode(file.bytes, bit / 8).count, 0);
  }
  assert_int_equal(records_decode(file.bytes, file.size).count, 2);
  free(file.bytes);
}

TEST(edited_files_with_a_good_checksum_are_refused_or_sound) {
  enum { INPUTS = 5000 };
  const File file = small_file();
  uint8_t *edited = malloc(file.size);
  unsigned short seed[3] = {1};
  for (size_t i = 0; i < INPUTS; i++) {
    memcpy(edited, file.bytes, file.size);
    for (size_t j = 0; j <= i % 4; j++)
      edited[(size_t)nrand48(seed) % file.size] = (uint8_t)(nrand48(seed) >> (i % 2 * 28));
    LLVMFuzzerTestOneInput(edited, i % 5 == 0 ? (size_t)nrand48(seed) % file.size : file.size);
  }
  assert_in_range(warm_up_accepted_count, INPUTS / 10, INPUTS * 9 / 10);
  free(edited);
  free(file.bytes);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_later_run_replaces_what_it_knows_and_keeps_the_rest),
      cmocka_unit_test(each_command_keeps_its_own_record_and_another_gets_the_latest),
      cmocka_unit_test(a_full_file_loses_the_oldest),
      cmocka_unit_test(any_flipped_bit_or_lost_end_empties_it),
      cmocka_unit_test(edited_files_with_a_good_checksum_are_refused_or_sound)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
