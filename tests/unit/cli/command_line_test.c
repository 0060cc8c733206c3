#include "vm/cli/command_line.h"

#include <string.h>

#include "tests/unit/unit.h"

static CommandLine line;

// The words are separated by spaces.
static bool parse(const char *text) {
  static char copy[512];
  static char *words[32];
  snprintf(copy, sizeof copy, "fresnel %s", text);
  int count = 0;
  for (char *word = strtok(copy, " "); (words[count] = word) != NULL; word = strtok(NULL, " ")) {
    count++;
  }
  return command_line_parse(&line, count, words);
}

static void assert_refused(const char *text, const char *cause) {
  assert_false(parse(text));
  if (!strstr(line.error, cause)) fail_msg("'%s' gave '%s'", text, line.error);
}

TEST(words_after_the_image_are_its_own) {
  assert_true(parse("--worker My.image eval --version"));
  assert_int_equal(line.command, COMMAND_RUN_IMAGE);
  assert_string_equal(line.image, "My.image");
  assert_true(line.options.on_worker_thread);
  assert_int_equal(line.options.image_argument_count, 2);
  assert_string_equal(line.options.image_arguments[1], "--version");
  assert_int_equal(line.options.vm_argument_count, 2);
  assert_string_equal(line.options.vm_arguments[0], "--worker");
  assert_string_equal(line.options.vm_arguments[1], "--headless");
}

TEST(a_command_in_place_of_the_image_means_the_built_in_one) {
  assert_true(parse("eval 3"));
  assert_int_equal(line.command, COMMAND_RUN_BUILT_IN);
  assert_string_equal(line.options.image_arguments[0], "eval");
  assert_true(parse("./eval"));
  assert_int_equal(line.command, COMMAND_RUN_IMAGE);
  assert_true(parse("-- eval 3"));
  assert_int_equal(line.command, COMMAND_RUN_DEFAULT_IMAGE);
  assert_string_equal(line.options.image_arguments[0], "eval");
}

TEST(options_take_either_dashes_and_either_form_of_value) {
  assert_true(parse("-maxOldSpaceSize 5G --edenSize=64m -codeSize=512k --logLevel 4 a.image"));
  assert_int_equal(line.options.heap.max_old_space_bytes, UINT64_C(5) << 30);
  assert_int_equal(line.options.heap.eden_bytes, 64 << 20);
  assert_int_equal(line.options.code_zone_bytes, 512 << 10);
  assert_int_equal(line.options.log_level, 4);
  assert_string_equal(line.image, "a.image");
}

TEST(options_that_only_the_pharo_vm_needs_are_accepted) {
  assert_true(
      parse("--headless --interactive --vm-display-null --minPermSpaceSize 1M --stackPageSize=8k "
            "--avoidSearchingSegmentsWithPinnedObjects -psn_0_1 --maxFramesToLog=9 a.image"));
  assert_string_equal(line.image, "a.image");
  assert_int_equal(line.options.max_frames_to_log, 9);
  assert_int_equal(line.options.highest_tier, TIER_OPTIMIZING);
}

TEST(stress_modes_combine) {
  assert_true(parse("--stress=gc:7,tiny-code --stress=events,verify --trace=optimizer eval"));
  assert_int_equal(line.options.stress, STRESS_TINY_CODE_ZONE | STRESS_EVENTS);
  assert_int_equal(line.options.heap.stress_interval, 7);
  assert_true(line.options.heap.verify);
  assert_int_equal(line.options.trace, TRACE_OPTIMIZER);
  assert_true(parse("--stress=all eval"));
  assert_true(line.options.stress & STRESS_DEOPTIMIZE);
  assert_true(line.options.stress & STRESS_INTERLEAVE);
  assert_int_not_equal(line.options.heap.stress_interval, 0);
}

TEST(mistakes_are_named) {
  assert_refused("--fast a.image", "unknown option --fast");
  assert_refused("- a.image", "unknown option");
  assert_refused("--tier", "--tier needs interpreter");
  assert_refused("--tier=jit", "not 'jit'");
  assert_refused("--stats=1", "takes no value");
  assert_refused("--edenSize=12x", "a size");
  assert_refused("--edenSize=-1", "a size");
  assert_refused("--edenSize=1MB", "a size");
  assert_refused("--edenSize=99999999999G", "a size");
  assert_refused("--stress=gc:0", "gc:N");
  assert_refused("--stress=events,", "gc:N");
  assert_refused("--disassemble=benchFib", "Integer>>benchFib");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(words_after_the_image_are_its_own),
      cmocka_unit_test(a_command_in_place_of_the_image_means_the_built_in_one),
      cmocka_unit_test(options_take_either_dashes_and_either_form_of_value),
      cmocka_unit_test(options_that_only_the_pharo_vm_needs_are_accepted),
      cmocka_unit_test(stress_modes_combine),
      cmocka_unit_test(mistakes_are_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
