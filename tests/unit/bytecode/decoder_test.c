#include <stdio.h>

#include "tests/unit/bytecode/sample.h"
#include "tests/unit/unit.h"

#define DECODE(sample, ...) \
  sample_decode(sample, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static const Sample SISTA = {.temp_count = 1};
static const Sample V3 = {.is_v3 = true, .temp_count = 1};

// "name@depth" for each instruction.
static const char *text_of(DecodedCode code) {
  static char text[1000];
  size_t used = 0;
  for (uint32_t i = 0; i < code.instruction_count; i++) {
    used += (size_t)snprintf(text + used, sizeof text - used, "%s%s@%d", i == 0 ? "" : " ",
                             operation_name(code.instructions[i].operation),
                             code.instructions[i].depth);
  }
  return text;
}

static void assert_refused(DecodedCode code, const char *cause, const char *expected) {
  assert_non_null(code.fault);
  assert_non_null(strstr(code.fault, cause));
  assert_string_equal(text_of(code), expected);
}

TEST(both_sets_decode_to_the_same_form) {
  const char *expected = "pushTemp@1 pushConstant@2 sendSpecial@3 storeField@2 pushSelf@1 return@2";
  assert_string_equal(text_of(DECODE(SISTA, 64, 81, 96, 202, 88)), expected);
  assert_string_equal(text_of(DECODE(V3, 16, 118, 176, 98, 120)), expected);
  assert_int_equal(DECODE(V3, 16, 118, 176, 98, 120).field_count, 3);
}

TEST(prefixes_belong_to_their_instruction) {
  const DecodedCode code = DECODE(SISTA, 95, 225, 255, 225, 0, 232, 1, 92);
  assert_int_equal(small_integer_value(code.instructions[1].literal), -65535);
  assert_int_equal(code.pcs[1], SAMPLE_FIRST_PC + 1);
  assert_int_equal(code.pcs[2], SAMPLE_FIRST_PC + 7);
}

TEST(a_loop_is_marked_at_its_header) {
  const DecodedCode code = DECODE(SISTA, 64, 195, 225, 255, 237, 250, 88);
  assert_string_equal(text_of(code), "pushTemp@1 jumpIfFalse@2 jump@1 pushSelf@1 return@2");
  assert_true(code.has_loops && code.instructions[0].is_loop_header);
  assert_int_equal(code.instructions[1].index, 3);
  assert_true(code.instructions[3].is_jump_target && !code.instructions[3].is_loop_header);
}

TEST(unreachable_bytes_and_trailers_are_not_read) {
  assert_string_equal(text_of(DECODE(SISTA, 177, 216, 216, 88, 216, 255)),
                      "jump@1 pushSelf@1 return@2");
}

TEST(a_method_return_in_a_block_is_non_local) {
  const Sample block = {.is_block = true};
  assert_string_equal(text_of(DECODE(block, 76, 92)), "pushSelf@0 returnFromHome@1 afterReturn@1");
  assert_string_equal(text_of(DECODE(block, 76, 94)), "pushSelf@0 return@1");
}

TEST(a_v3_block_body_is_skipped) {
  const DecodedCode code = DECODE(V3, 16, 143, 0x12, 0, 2, 16, 125, 124);
  assert_string_equal(text_of(code), "pushTemp@1 pushV3Closure@2 return@2");
  assert_int_equal(code.instructions[1].index, SAMPLE_FIRST_PC + 5);
  assert_int_equal(code.instructions[1].block_arguments, 2);
}

TEST(the_body_starts_after_the_primitive_and_its_error_store) {
  const Sample primitive = {.has_primitive = true, .argument_count = 1, .temp_count = 2};
  const DecodedCode code = DECODE(primitive, 248, 4, 1, 245, 1, 88);
  assert_int_equal(code.primitive, 260);
  assert_int_equal(code.error_temp, 1);
  assert_int_equal(code.first_instruction, 2);
  assert_int_equal(DECODE(primitive, 248, 60, 0, 88).error_temp, NO_ERROR_TEMP);
  assert_int_equal(DECODE(primitive, 88, 88, 88).primitive, 0);
}

TEST(only_long_forms_may_reach_a_live_context) {
  assert_string_equal(text_of(DECODE(SISTA, 0, 226, 0, 226, 6, 92)),
                      "pushField@1 pushContextField@2 pushField@3 return@4");
}

TEST(a_bad_bytecode_or_literal_ends_only_its_own_path) {
  assert_string_equal(text_of(DECODE(SISTA, 64, 192, 84, 88)),
                      "pushTemp@1 jumpIfFalse@2 invalid@1 pushSelf@1 return@2");
  assert_string_equal(text_of(DECODE(SISTA, 32 + SAMPLE_LITERAL_COUNT, 92)), "invalid@1");
  assert_string_equal(text_of(DECODE(SISTA, 76, 232)), "pushSelf@1 invalid@2");
}

TEST(a_structural_fault_ends_only_its_own_path) {
  assert_refused(DECODE(SISTA, 76, 121, 216, 216, 88), "underflows",
                 "pushSelf@1 sendSpecial@2 pop@2 invalid@1");
  assert_refused(DECODE(SISTA, 64, 193, 65, 92, 88), "temporary",
                 "pushTemp@1 jumpIfFalse@2 invalid@1 pushSelf@1 return@2");
  assert_refused(DECODE(SISTA, 76, 183, 88), "leaves the code", "pushSelf@1 invalid@2");
  assert_refused(DECODE(SISTA, 64, 192, 76, 88), "different depths",
                 "pushTemp@1 jumpIfFalse@2 invalid@1 pushSelf@1 return@2");
  assert_refused(DECODE(SISTA, 76, 225, 255, 237, 251), "different depths", "pushSelf@1 invalid@2");
  assert_refused(DECODE(SISTA, 64, 192, 232, 95, 88), "no instruction starts",
                 "pushTemp@1 invalid@2");
}

TEST(the_push_that_passes_the_largest_frame_is_refused) {
  uint8_t pushes[CONTEXT_LARGE_STACK_SLOTS + 2];
  memset(pushes, 76, sizeof pushes);
  const DecodedCode code = sample_decode(SISTA, pushes, sizeof pushes);
  assert_non_null(strstr(code.fault, "too deep"));
  assert_int_equal(code.instruction_count, CONTEXT_LARGE_STACK_SLOTS + 1);
  assert_int_equal(code.instructions[CONTEXT_LARGE_STACK_SLOTS].operation, OP_INVALID);
}

TEST(too_many_structural_faults_refuse_the_whole_body) {
  const uint8_t branch_around_underflow[] = {64, 192, 216};
  enum { STEP = sizeof branch_around_underflow };
  uint8_t bytes[STEP * (DECODER_MAX_REFUSALS + 1) + 1];
  for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = branch_around_underflow[i % STEP];
  bytes[sizeof bytes - 1] = 88;
  assert_refused(sample_decode(SISTA, bytes, sizeof bytes), "underflows", "invalid@1");
  const DecodedCode one_fewer = sample_decode(SISTA, bytes + STEP, sizeof bytes - STEP);
  assert_int_equal(one_fewer.instructions[one_fewer.instruction_count - 1].operation, OP_RETURN);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(both_sets_decode_to_the_same_form),
      cmocka_unit_test(prefixes_belong_to_their_instruction),
      cmocka_unit_test(a_loop_is_marked_at_its_header),
      cmocka_unit_test(unreachable_bytes_and_trailers_are_not_read),
      cmocka_unit_test(a_method_return_in_a_block_is_non_local),
      cmocka_unit_test(a_v3_block_body_is_skipped),
      cmocka_unit_test(the_body_starts_after_the_primitive_and_its_error_store),
      cmocka_unit_test(only_long_forms_may_reach_a_live_context),
      cmocka_unit_test(a_bad_bytecode_or_literal_ends_only_its_own_path),
      cmocka_unit_test(a_structural_fault_ends_only_its_own_path),
      cmocka_unit_test(the_push_that_passes_the_largest_frame_is_refused),
      cmocka_unit_test(too_many_structural_faults_refuse_the_whole_body)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
