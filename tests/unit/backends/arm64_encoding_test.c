// ARM64's encodings against Capstone, and the rules that qemu would let us break.
#include <stdlib.h>

#include "tests/unit/backends/encoding.h"

enum { X0 = LIR_R(0), X1, X2, X3, X28 = LIR_R(22), X19 = LIR_PINNED(0) };
enum { D0 = LIR_F(0), D1, D2, D30 = LIR_F(22) };

TEST(immediates) {
  EXPECT(lir_move(lir, X28, lir_reg(X19)), "mov x28, x19");
  EXPECT(lir_move(lir, X0, lir_reg(X0)), "");
  EXPECT(lir_move(lir, X0, lir_imm(0)), "movz x0, #0");
  EXPECT(lir_move(lir, X0, lir_imm(0xffff0000)), "movz x0, #0xffff, lsl #16");
  EXPECT(lir_move(lir, X0, lir_imm(-1)), "movn x0, #0");
  EXPECT(lir_move(lir, X0, lir_imm(INT64_MIN)), "movz x0, #0x8000, lsl #48");
  EXPECT(lir_move(lir, X0, lir_imm(-0x12345)), "movn x0, #0x2344; movk x0, #0xfffe, lsl #16");
  EXPECT(lir_move(lir, X0, lir_imm(0x3fffff)), "orr x0, xzr, #0x3fffff");
  EXPECT(lir_move(lir, X0, lir_imm(0x0f0f0f0f)), "orr w0, wzr, #0xf0f0f0f");
  EXPECT(lir_move(lir, X0, lir_imm(0x3333333333333334)),
         "orr x0, xzr, #0x3333333333333333; movk x0, #0x3334");
  EXPECT(lir_move(lir, X0, lir_imm(CODE + 0x12345678)),
         "adrp x0, #0x1012345000; add x0, x0, #0x678");
  EXPECT(lir_add(lir, X0, X1, lir_imm(4095)), "add x0, x1, #0xfff");
  EXPECT(lir_add(lir, X0, X1, lir_imm(-4096)), "sub x0, x1, #1, lsl #12");
  EXPECT(lir_add(lir, X0, X1, lir_imm(0xffffff)),
         "add x0, x1, #0xfff, lsl #12; add x0, x0, #0xfff");
  EXPECT(lir_sub(lir, X0, X1, lir_imm(-0x1000000)), "movz x16, #0x100, lsl #16; add x0, x1, x16");
  EXPECT(lir_and(lir, X0, X1, lir_imm(5)), "movz x16, #0x5; and x0, x1, x16");
  EXPECT(lir_or(lir, X0, X1, lir_imm(1)), "orr x0, x1, #1");
  EXPECT(lir_xor(lir, X0, X1, lir_imm(7)), "eor x0, x1, #7");
}

TEST(every_logical_immediate) {
  unsigned count = 0;
  for (unsigned size = 2; size <= 64; size *= 2) {
    for (unsigned ones = 1; ones < size; ones++) {
      uint64_t mask = (UINT64_C(1) << ones) - 1;
      for (unsigned width = size; width < 64; width *= 2) mask |= mask << width;
      for (unsigned turn = 0; turn < size; turn++, count++, mask = mask >> 1 | mask << 63) {
        lir_and(lir, X0, X1, lir_imm((int64_t)mask));
        const char *text = encoding_text();
        assert_memory_equal(text, "and x0, x1, #", 13);
        assert_int_equal(strtoull(text + 13, NULL, 0), mask);
      }
    }
  }
  assert_int_equal(count, 5334);
}

TEST(integers) {
  EXPECT(lir_add(lir, X0, X1, lir_shifted(X2, LIR_LEFT, 63)), "add x0, x1, x2, lsl #63");
  EXPECT(lir_sub(lir, X0, X1, lir_shifted(X2, LIR_RIGHT_ARITHMETIC, 3)), "sub x0, x1, x2, asr #3");
  EXPECT(lir_or(lir, X0, X1, lir_shifted(X2, LIR_RIGHT_LOGICAL, 1)), "orr x0, x1, x2, lsr #1");
  EXPECT(lir_xor(lir, X0, X1, lir_reg(X2)), "eor x0, x1, x2");
  EXPECT(lir_mul(lir, X0, X1, lir_reg(X2)), "mul x0, x1, x2");
  EXPECT(lir_mul(lir, X0, X1, lir_imm(9)), "add x0, x1, x1, lsl #3");
  EXPECT(lir_mul(lir, X0, X1, lir_imm(160)), "add x0, x1, x1, lsl #2; lsl x0, x0, #5");
  EXPECT(lir_mul(lir, X0, X1, lir_imm(31)), "lsl x16, x1, #5; sub x0, x16, x1");
  EXPECT(lir_mul_high_unsigned(lir, X0, X1, lir_reg(X2)), "umulh x0, x1, x2");
  EXPECT(lir_rem(lir, X0, X1, lir_reg(X2)), "sdiv x17, x1, x2; msub x0, x17, x2, x1");
  EXPECT(lir_shl(lir, X0, X1, lir_reg(X2)), "lsl x0, x1, x2");
  EXPECT(lir_shr(lir, X0, X1, lir_reg(X2)), "lsr x0, x1, x2");
  EXPECT(lir_sar(lir, X0, X1, lir_reg(X2)), "asr x0, x1, x2");
  EXPECT(lir_ror(lir, X0, X1, lir_reg(X2)), "ror x0, x1, x2");
  EXPECT(lir_shl(lir, X0, X1, lir_imm(63)), "lsl x0, x1, #0x3f");
  EXPECT(lir_shr(lir, X0, X1, lir_imm(1)), "lsr x0, x1, #1");
  EXPECT(lir_sar(lir, X0, X1, lir_imm(3)), "asr x0, x1, #3");
  EXPECT(lir_ror(lir, X0, X1, lir_imm(63)), "ror x0, x1, #0x3f");
  EXPECT(lir_neg(lir, X0, X1), "neg x0, x1");
  EXPECT(lir_not(lir, X0, X1), "mvn x0, x1");
  EXPECT(lir_extract(lir, X0, X1, 24, 5), "ubfx x0, x1, #0x18, #5");
  EXPECT(lir_add_overflow(lir, X0, X1, lir_imm(8), top()), "adds x0, x1, #8; b.vs #0x1000000000");
  EXPECT(lir_sub_overflow(lir, X0, X1, lir_reg(X2), top()), "subs x0, x1, x2; b.vs #0x1000000000");
  EXPECT(lir_mul_overflow(lir, X0, X1, lir_reg(X2), top()),
         "smulh x17, x1, x2; mul x0, x1, x2; cmp x17, x0, asr #63; b.ne #0x1000000000");
  EXPECT(lir_select(lir, LIR_BELOW, X0, X1, lir_imm(-1), X2, X3),
         "cmn x1, #1; csel x0, x2, x3, lo");
}

TEST(addressing) {
  EXPECT(lir_load(lir, LIR_U8, X0, lir_mem(X1, 4095)), "ldrb w0, [x1, #0xfff]");
  EXPECT(lir_load(lir, LIR_U8, X0, lir_mem(X1, 4096)), "movz x17, #0x1000; ldrb w0, [x1, x17]");
  EXPECT(lir_load(lir, LIR_S8, X0, lir_mem(X1, -256)), "ldursb x0, [x1, #-0x100]");
  EXPECT(lir_load(lir, LIR_S8, X0, lir_mem(X1, -257)), "movn x17, #0x100; ldrsb x0, [x1, x17]");
  EXPECT(lir_load(lir, LIR_U16, X0, lir_mem(X1, 255)), "ldurh w0, [x1, #0xff]");
  EXPECT(lir_load(lir, LIR_S16, X0, lir_mem(X1, 8190)), "ldrsh x0, [x1, #0x1ffe]");
  EXPECT(lir_load(lir, LIR_U32, X0, lir_indexed(X1, X2, 2, 0)), "ldr w0, [x1, x2, lsl #2]");
  EXPECT(lir_load(lir, LIR_S32, X0, lir_indexed(X1, X2, 3, 8)),
         "add x17, x1, x2, lsl #3; ldrsw x0, [x17, #8]");
  EXPECT(lir_load(lir, LIR_I64, X0, lir_mem(X1, 32760)), "ldr x0, [x1, #0x7ff8]");
  EXPECT(lir_load(lir, LIR_F32, D30, lir_mem(X1, 4)), "ldr s30, [x1, #4]; fcvt d30, s30");
  EXPECT(lir_load(lir, LIR_F64, D0, lir_mem(X1, -8)), "ldur d0, [x1, #-8]");
  EXPECT(lir_store(lir, LIR_U8, X0, lir_indexed(X1, X2, 0, 0)), "strb w0, [x1, x2]");
  EXPECT(lir_store(lir, LIR_U16, X0, lir_mem(X1, 0)), "strh w0, [x1]");
  EXPECT(lir_store(lir, LIR_F32, D0, lir_mem(X1, 0)), "fcvt s31, d0; str s31, [x1]");
  EXPECT(lir_store_immediate(lir, LIR_U32, 0, lir_mem(X1, -4)), "stur wzr, [x1, #-4]");
  EXPECT(lir_load(lir, LIR_I64, X0, lir_pool(0xff8)), "adrp x17, #0x1008001000; ldr x0, [x17, #8]");
  EXPECT(lir_address(lir, X0, lir_pool(1)), "adrp x0, #0x1008000000; add x0, x0, #0x11");
  EXPECT(lir_address(lir, X0, at(CODE + 0xffffefff)), "adrp x0, #0x10ffffe000; add x0, x0, #0xfff");
  EXPECT(lir_address(lir, X0, at(CODE + 0x100000000)), "movz x0, #0x11, lsl #32");
  EXPECT(lir_address(lir, X0, at(CODE_END - 0xfffff000)), "adrp x0, #0xf08001000; add x0, x0, #0");
  EXPECT(
      lir_count_down(lir, LIR_S32, lir_mem(X1, 4), 1, top()),
      "ldrsw x16, [x1, #4]; sub x16, x16, #1; str w16, [x1, #4]; tbnz w16, #0x1f, #0x1000000000");
}

TEST(pairs) {
  EXPECT(lir_load_pair(lir, X0, X1, lir_mem(X2, -512)), "ldp x0, x1, [x2, #-0x200]");
  EXPECT(lir_store_pair(lir, X0, X1, lir_mem(X2, 504)), "stp x0, x1, [x2, #0x1f8]");
  EXPECT(lir_store_pair(lir, X0, X1, lir_mem(X2, 512)),
         "str x0, [x2, #0x200]; str x1, [x2, #0x208]");
  EXPECT(lir_load_pair(lir, X0, X1, lir_indexed(X2, X3, 3, 8)),
         "add x17, x2, x3, lsl #3; ldp x0, x1, [x17, #8]");
  EXPECT((lir_save_link(lir, lir_mem(X19, 8)), lir_store(lir, LIR_I64, X0, lir_mem(X19, 0))),
         "stp x0, x30, [x19]");
  EXPECT((lir_restore_link(lir, lir_mem(X19, 0)), lir_load(lir, LIR_I64, X19, lir_mem(X19, 8))),
         "ldp x30, x19, [x19]");
  EXPECT((lir_load(lir, LIR_F64, D0, lir_mem(X1, 0)), lir_load(lir, LIR_F64, D1, lir_mem(X1, 8))),
         "ldp d0, d1, [x1]");
  EXPECT((lir_load(lir, LIR_I64, X1, lir_mem(X1, 0)), lir_load(lir, LIR_I64, X2, lir_mem(X1, 8))),
         "ldr x1, [x1]; ldr x2, [x1, #8]");
  EXPECT((lir_store_immediate(lir, LIR_I64, 9, lir_mem(X1, 0)),
          lir_store(lir, LIR_I64, X2, lir_mem(X1, 8))),
         "movz x16, #0x9; stp x16, x2, [x1]");
  EXPECT(
      (top(), lir_sub(lir, X0, X0, lir_mem(X1, 0)), lir_branch(lir, LIR_EQ, X0, lir_mem(X1, 8), 1)),
      "ldp x16, x17, [x1]; sub x0, x0, x16; cmp x0, x17; b.eq #0x1000000000");
  EXPECT((top(), lir_branch(lir, LIR_EQ, X0, lir_mem(X1, 0), 1), lir_move(lir, X2, lir_mem(X1, 8))),
         "ldr x16, [x1]; cmp x0, x16; b.eq #0x1000000000; ldr x2, [x1, #8]");
}

TEST(floats) {
  EXPECT(lir_fmove(lir, D0, D30), "fmov d0, d30");
  EXPECT(lir_fconstant(lir, D0, 0), "movi d0, #0000000000000000");
  EXPECT(lir_fconstant(lir, D0, -31), "fmov d0, #-31.00000000");
  EXPECT(lir_fconstant(lir, D0, 0.125), "fmov d0, #0.12500000");
  EXPECT(lir_fconstant(lir, D0, 32), "movz x16, #0x4040, lsl #48; fmov d0, x16");
  EXPECT(lir_fadd(lir, D0, D1, D2), "fadd d0, d1, d2");
  EXPECT(lir_fsub(lir, D0, D1, D2), "fsub d0, d1, d2");
  EXPECT(lir_fmul(lir, D0, D1, D2), "fmul d0, d1, d2");
  EXPECT(lir_fdiv(lir, D0, D1, D2), "fdiv d0, d1, d2");
  EXPECT(lir_fsqrt(lir, D0, D1), "fsqrt d0, d1");
  EXPECT(lir_fabs(lir, D0, D1), "fabs d0, d1");
  EXPECT(lir_int_to_float(lir, D0, X1), "scvtf d0, x1");
  EXPECT(lir_float_to_int(lir, X0, D1), "fcvtzs x0, d1");
  EXPECT(lir_float_to_bits(lir, X0, D1), "fmov x0, d1");
  EXPECT(lir_fbranch(lir, LIR_FLT, D0, D1, top()), "fcmp d0, d1; b.mi #0x1000000000");
}

TEST(branches_and_calls) {
  EXPECT(lir_branch(lir, LIR_EQ, X0, lir_imm(0), top()), "cbz x0, #0x1000000000");
  EXPECT(lir_branch32(lir, LIR_NE, X0, lir_imm(0), top()), "cbnz w0, #0x1000000000");
  EXPECT(lir_branch(lir, LIR_LT, X0, lir_imm(0), top()), "tbnz x0, #0x3f, #0x1000000000");
  EXPECT(lir_branch(lir, LIR_TEST_ZERO, X0, lir_imm(1), top()), "tbz w0, #0, #0x1000000000");
  EXPECT(lir_branch(lir, LIR_TEST_ZERO, X0, lir_imm(7), top()), "tst x0, #7; b.eq #0x1000000000");
  EXPECT(lir_branch32(lir, LIR_TEST_NONZERO, X0, lir_reg(X1), top()),
         "tst w0, w1; b.ne #0x1000000000");
  EXPECT(lir_branch32(lir, LIR_ABOVE, X0, lir_mem(X1, 0), top()),
         "ldrsw x16, [x1]; cmp w0, w16; b.hi #0x1000000000");
  EXPECT(lir_call_label(lir, top()), "bl #0x1000000000");
  EXPECT(lir_call(lir, lir_imm(CODE_END - 4)), "bl #0x1007fffffc");
  EXPECT(lir_jump_to(lir, lir_imm(CODE)), "b #0x1000000000");
  EXPECT(lir_jump_to(lir, lir_imm(CODE - 4096)),
         "adrp x16, #0xffffff000; add x16, x16, #0; br x16");
  EXPECT(lir_call_c(lir, lir_imm(FAR)),
         "movz x16, #0x7000; movk x16, #0x3456, lsl #16; movk x16, #0x7f12, lsl #32; blr x16");
  EXPECT(lir_return(lir), "ret");
  EXPECT((lir_trap(lir), lir_align(lir, 16), lir_jump(lir, top())), "b #0x1000000010");
}

static void on_bit(LirLabel label) { lir_branch(lir, LIR_TEST_ZERO, X0, lir_imm(1), label); }
static void on_register(LirLabel label) { lir_branch(lir, LIR_EQ, X0, lir_imm(0), label); }
static void on_flags(LirLabel label) { lir_branch(lir, LIR_LE, X0, lir_reg(X1), label); }

TEST(branch_ranges) {
  EXPECT(forward(on_bit, 0x7ff8), "tbz w0, #0, #0x1000007ffc");
  EXPECT(forward(on_bit, 0x7ffc), "tbnz w0, #0, #0x1000000008; b #0x1000008004");
  EXPECT(backward(on_bit, 0x8000), "tbz w0, #0, #0x1000000000");
  EXPECT(backward(on_bit, 0x8004), "tbnz w0, #0, #0x100000800c; b #0x1000000000");
  EXPECT(forward(on_register, 0xffff8), "cbz x0, #0x10000ffffc");
  EXPECT(forward(on_register, 0xffffc), "cbnz x0, #0x1000000008; b #0x1000100004");
  EXPECT(backward(on_flags, 0xffffc), "cmp x0, x1; b.le #0x1000000000");
  EXPECT(backward(on_flags, 0x100000), "cmp x0, x1; b.gt #0x100010000c; b #0x1000000000");
}

// ---- What real hardware enforces

static void assert_leaves_x18_alone(const char *text) {
  for (const char *found = text; (found = strstr(found + 1, "18")) != NULL;) {
    if ((found[-1] == 'x' || found[-1] == 'w') && found[-2] != '0') fail_msg("uses x18: %s", text);
  }
}

static void assert_ordinary(const char *text) {
  if (text[0] == '\0') return;
  assert_leaves_x18_alone(text);
  if (strstr(text, "sp") != NULL || strstr(text, " x29") != NULL || strstr(text, " x30") != NULL)
    fail_msg("touches C's stack or the link: %s", text);
}

TEST(no_instruction_touches_x18_or_sp) {
  encoding_sweep(assert_ordinary);
  for (LirReg reg = 0; reg < LIR_R(lir_machine.general_count); reg++) {
    lir_neg(lir, reg, reg);
    assert_ordinary(encoding_text());
  }
}

// Follows sp through the text, and answers where it ends.
static long stack_movement(const char *text) {
  assert_leaves_x18_alone(text);
  long sp = 0;
  for (const char *found = text; (found = strstr(found + 1, "sp")) != NULL;) {
    char *end;
    if (strncmp(found, "sp], #", 6) == 0) {
      sp += strtol(found + 6, NULL, 0);
    } else if (strncmp(found - 1, "[sp, #", 6) == 0) {
      long offset = strtol(found + 5, &end, 0);
      if (end[1] == '!') sp += offset;
    } else if (strncmp(found - 9, "mov x29, sp", 11) != 0) {
      fail_msg("sp is used in an unknown way: %s", text);
    }
    if (sp % 16 != 0) fail_msg("misaligns sp: %s", text);
  }
  return sp;
}

TEST(the_c_boundary_keeps_sp_aligned_and_balanced) {
  lir_enter_from_c(lir);
  long entered = stack_movement(encoding_text());
  lir_leave_to_c(lir);
  assert_true(entered < 0);
  assert_int_equal(stack_movement(encoding_text()), -entered);
  for (LirSaveSet set = LIR_SAVE_ALL; set <= LIR_SAVE_GENERALS; set++) {
    lir_save_volatile(lir, set);
    long saved = stack_movement(encoding_text());
    lir_restore_volatile(lir, set, X0);
    assert_true(saved < 0);
    assert_int_equal(stack_movement(encoding_text()), -saved);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(immediates),
      cmocka_unit_test(every_logical_immediate),
      cmocka_unit_test(integers),
      cmocka_unit_test(addressing),
      cmocka_unit_test(pairs),
      cmocka_unit_test(floats),
      cmocka_unit_test(branches_and_calls),
      cmocka_unit_test(branch_ranges),
      cmocka_unit_test(no_instruction_touches_x18_or_sp),
      cmocka_unit_test(the_c_boundary_keeps_sp_aligned_and_balanced),
  };
  return cmocka_run_group_tests(tests, encoding_set_up, encoding_tear_down);
}
