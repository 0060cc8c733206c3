// The checker, the listing and the assembler's own rewriting, shown on the ARM64 back end.
#include <stdlib.h>

#include "tests/unit/backends/encoding.h"

#define REJECT(emission, message)        \
  do {                                   \
    emission;                            \
    const char *fault = lir_check(lir);  \
    assert_non_null(fault);              \
    assert_string_equal(fault, message); \
    lir_reset(lir);                      \
  } while (0)

enum { X0 = LIR_R(0), X1, D0 = LIR_F(0) };

TEST(the_checker_names_bad_operands) {
  LirOperand m = lir_mem(X1, -8);
  REJECT(lir_neg(lir, LIR_R(23), X0), "neg register 26, x0: a general register is needed");
  REJECT(lir_rotate_bits(lir, D0, D0, 4), "rotate_bits d0, d0, 4: the CPU lacks it");
  REJECT(lir_fabs(lir, D0, X0), "fabs d0, x0: a float register is needed");
  REJECT(lir_load(lir, LIR_F64, X0, m), "load.f64 x0, [x1-8]: the register does not suit the type");
  REJECT(lir_store(lir, LIR_U8, X0, lir_reg(X1)), "store.u8 x0, x1: a memory operand is needed");
  REJECT(lir_move(lir, X0, lir_indexed(X0, X1, 4, 1)), "move x0, [x0+x1<<4+1]: illegal operand");
  REJECT(lir_shl(lir, X0, X0, lir_pool(8)), "shl x0, x0, [pool+8]: illegal operand");
  REJECT(lir_add(lir, X0, X0, lir_shifted(X1, LIR_LEFT, 64)),
         "add x0, x0, x1 shl 64: illegal operand");
  REJECT(lir_extract(lir, X0, X0, 60, 5), "extract x0, x0, 60, 5: the bit field is out of range");
  REJECT(lir_add_memory(lir, LIR_F32, m, 1), "add_memory.f32 [x1-8], 1: illegal type");
  REJECT(lir_count_down(lir, LIR_U8, at(FAR), 1, top()),
         "count_down.u8 [0x7f1234567000], 1, L1: illegal type");
  REJECT(lir_load_pair(lir, X0, X0, m), "load_pair x0, x0, [x1-8]: both words go to one register");
  REJECT(lir_align(lir, 24), "align 24: the alignment is not a power of two up to 64");
  REJECT(lir_select(lir, LIR_FLT, X0, X0, lir_imm(1), X0, X1),
         "select.flt x0, x0, 1, x0, x1: an integer condition is needed");
  REJECT(lir_fbranch(lir, LIR_LT, D0, D0, top()),
         "fbranch.lt d0, d0, L1: a float condition is needed");
  REJECT(lir_branch_memory(lir, LIR_EQ, LIR_S8, m, 128, top()),
         "branch_memory.eq.s8 [x1-8], 128, L1: the value is outside its type");
}

TEST(the_checker_follows_labels_and_the_link) {
  REJECT(lir_jump(lir, LIR_NO_LABEL), "jump L0: no such label");
  REJECT(lir_jump(lir, lir_new_label(lir)), "jump L1: the label is not bound");
  REJECT(lir_bind(lir, top()), "label L1: the label is bound twice");
  REJECT(lir_begin_cold(lir), "a cold path is not ended");
  REJECT((lir_save_link(lir, lir_mem(X1, 0)), lir_return(lir)), "return: no link is pending");
  REJECT((lir_restore_volatile(lir, LIR_SAVE_ALL, LIR_NO_REG), lir_call_c(lir, lir_reg(X0))),
         "call_c x0: a link is still pending");
}

static void emit_sample(void) {
  LirLabel zero = lir_new_label(lir), done = lir_new_label(lir), slow = lir_new_label(lir);
  lir_comment(lir, "send #%s", "size");
  lir_branch(lir, LIR_EQ, X0, lir_imm(0), zero);
  lir_comment(lir, "not zero");
  lir_jump(lir, slow);
  lir_begin_cold(lir);
  lir_bind(lir, slow);
  lir_rem(lir, X0, X0, lir_reg(X1));
  lir_jump(lir, done);
  lir_end_cold(lir);
  lir_bind(lir, zero);
  lir_jump(lir, done);
  lir_bind(lir, done);
  lir_return(lir);
}

static const char sample[] =
    "cbnz x0, #0x1000000008; ret; sdiv x17, x0, x1; msub x0, x17, x1, x0; b #0x1000000004";

TEST(needless_jumps_vanish) { EXPECT(emit_sample(), sample); }

TEST(a_result_that_is_overwritten_at_once_is_folded_in) {
  EXPECT((lir_shl(lir, X0, X0, lir_imm(3)), lir_add(lir, X0, X0, lir_reg(X1))),
         "add x0, x1, x0, lsl #3");
  EXPECT((lir_sar(lir, X0, X1, lir_imm(3)), lir_sar(lir, X0, X0, lir_imm(2))), "asr x0, x1, #5");
  EXPECT((lir_sar(lir, X0, X1, lir_imm(3)), lir_and(lir, X0, X0, lir_imm(255))),
         "ubfx x0, x1, #3, #8");
  EXPECT((lir_add(lir, X0, X1, lir_imm(1)), lir_sub(lir, X0, X0, lir_imm(8))), "sub x0, x1, #7");
  EXPECT((lir_shl(lir, X0, X0, lir_imm(3)), lir_add(lir, X1, X1, lir_reg(X0))),
         "lsl x0, x0, #3; add x1, x1, x0");
}

static void squeeze_spaces(char *text) {
  char *kept = text;
  for (; *text != '\0'; text++) {
    if (text[0] != ' ' || text[1] != ' ') *kept++ = *text;
  }
  *kept = '\0';
}

TEST(the_listing_shows_comments_and_both_levels) {
  lir_set_listing(lir, true);
  emit_sample();
  assert_int_equal(lir_assemble(lir), 20);
  lir_link(lir, CODE);
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  lir_print_listing(lir, out);
  fclose(out);
  squeeze_spaces(text);
  assert_string_equal(text,
                      "; send #size\n"
                      " branch.eq x0, 0, L1 1000000000 cbnz x0, #0x1000000008\n"
                      "; not zero\n"
                      " jump L3\n"
                      " L1:\n"
                      " jump L2\n"
                      " L2:\n"
                      " return 1000000004 ret\n"
                      "; cold paths\n"
                      " L3:\n"
                      " rem x0, x0, x1 1000000008 sdiv x17, x0, x1\n"
                      " 100000000c msub x0, x17, x1, x0\n"
                      " jump L2 1000000010 b #0x1000000004\n");
  free(text);
  // Comments change no code, and assembling again changes nothing.
  assert_string_equal(encoding_text(), sample);
  lir_set_listing(lir, false);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_checker_names_bad_operands),
      cmocka_unit_test(the_checker_follows_labels_and_the_link),
      cmocka_unit_test(needless_jumps_vanish),
      cmocka_unit_test(a_result_that_is_overwritten_at_once_is_folded_in),
      cmocka_unit_test(the_listing_shows_comments_and_both_levels),
  };
  return cmocka_run_group_tests(tests, encoding_set_up, encoding_tear_down);
}
