#include "tests/unit/optimizer/graphs.h"

TEST(a_word_that_is_compared_and_held_gets_no_tag) {
  assert_pass_gives(pass_untagging,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:r = load_bits(7 u8 0 0) v0 #1\n"
                    "  v2:t = tag(2) v1\n"
                    "  check(eq) v2 @258 [v2]\n"
                    "  return v0\n",

                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:r = load_bits(7 u8 0 0) v0 #1 <owes 2>\n"
                    "  check(eq) v1 #32 [v1]\n"
                    "  return v0\n");
}

TEST(it_can_owe_only_one) {
  assert_pass_gives(pass_untagging,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:r = hash v0\n"
                    "  v2:t = tag(2) v1\n"
                    "  v3:t = tag(1) v1\n"
                    "  check(lt) v3 -4 [v2 v3]\n"
                    "  return v0\n",

                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:r = hash v0 <owes 2>\n"
                    "  v3:t = tag(1) v1\n"
                    "  check(lt) v1 #-4 [v1 v3]\n"
                    "  return v0\n");
}

TEST(a_character_is_no_integer) {
  assert_pass_keeps(pass_untagging,
                    "b0:\n"
                    "  v0:t = parameter(-1)\n"
                    "  v1:r = hash v0\n"
                    "  v2:t = tag(2) v1\n"
                    "  check(eq) v2 32 []\n"
                    "  return v0\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_word_that_is_compared_and_held_gets_no_tag),
      cmocka_unit_test(it_can_owe_only_one),
      cmocka_unit_test(a_character_is_no_integer),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
