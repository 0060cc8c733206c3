// RISC-V's encodings against Capstone, and the rules that qemu would let us break.
#include <ctype.h>
#include <stdlib.h>

#include "tests/unit/backends/encoding.h"
#include "vm/cogit/lir/backend.h"

enum { A0 = LIR_R(0), A1, A2, A3, S11 = LIR_R(19), S1 = LIR_PINNED(0) };
enum { FA0 = LIR_F(0), FA1, FA2, FT10 = LIR_F(18) };

TEST(immediates) {
  EXPECT(lir_move(lir, S11, lir_reg(S1)), "mv s11, s1");
  EXPECT(lir_move(lir, A0, lir_imm(-2048)), "addi a0, zero, -0x800");
  EXPECT(lir_move(lir, A0, lir_imm(2048)), "lui a0, 1; addiw a0, a0, -0x800");
  EXPECT(lir_move(lir, A0, lir_imm(INT32_MAX)), "lui a0, 0x80000; addiw a0, a0, -1");
  EXPECT(lir_move(lir, A0, lir_imm(INT64_MIN)), "addi a0, zero, -1; slli a0, a0, 0x3f");
  EXPECT(lir_move(lir, A0, lir_imm(0x123450000001)),
         "lui a0, 0x12345; slli a0, a0, 0x10; addi a0, a0, 1");
  EXPECT(lir_move(lir, A0, lir_imm(CODE + 0x12801)), "auipc a0, 0x13; addi a0, a0, -0x7ff");
  EXPECT(lir_add(lir, A0, A1, lir_imm(2047)), "addi a0, a1, 0x7ff");
  EXPECT(lir_sub(lir, A0, A1, lir_imm(-4096)), "lui t1, 1; add a0, a1, t1");
  EXPECT(lir_and(lir, A0, A1, lir_imm(-8)), "andi a0, a1, -8");
  EXPECT(lir_and(lir, A0, A1, lir_imm(0x3fffff)), "slli a0, a1, 0x2a; srli a0, a0, 0x2a");
  EXPECT(lir_and(lir, A0, A1, lir_imm(-4096)), "srli a0, a1, 0xc; slli a0, a0, 0xc");
  EXPECT(lir_or(lir, A0, A1, lir_imm(1)), "ori a0, a1, 1");
  EXPECT(lir_xor(lir, A0, A1, lir_imm(7)), "xori a0, a1, 7");
}

TEST(integers) {
  EXPECT(lir_add(lir, A0, A1, lir_shifted(A2, LIR_LEFT, 3)), "slli t1, a2, 3; add a0, a1, t1");
  EXPECT(lir_sub(lir, A0, A1, lir_reg(A2)), "sub a0, a1, a2");
  EXPECT(lir_and(lir, A0, A1, lir_reg(A2)), "and a0, a1, a2");
  EXPECT(lir_or(lir, A0, A1, lir_reg(A2)), "or a0, a1, a2");
  EXPECT(lir_xor(lir, A0, A1, lir_mem(A2, 8)), "ld t1, 8(a2); xor a0, a1, t1");
  EXPECT(lir_mul(lir, A0, A1, lir_reg(A2)), "mul a0, a1, a2");
  EXPECT(lir_mul_high_unsigned(lir, A0, A1, lir_reg(A2)), "mulhu a0, a1, a2");
  EXPECT(lir_div(lir, A0, A1, lir_reg(A2)), "div a0, a1, a2");
  EXPECT(lir_rem(lir, A0, A1, lir_reg(A2)), "rem a0, a1, a2");
  EXPECT(lir_sar(lir, A0, A1, lir_reg(A2)), "sra a0, a1, a2");
  EXPECT(lir_sar(lir, A0, A1, lir_imm(63)), "srai a0, a1, 0x3f");
  EXPECT(lir_ror(lir, A0, A1, lir_reg(A2)),
         "srl t0, a1, a2; neg t2, a2; sll a0, a1, t2; or a0, a0, t0");
  EXPECT(lir_ror(lir, A0, A1, lir_imm(4)), "srli t0, a1, 4; slli a0, a1, 0x3c; or a0, a0, t0");
  EXPECT(lir_not(lir, A0, A1), "not a0, a1");
  EXPECT(lir_extract(lir, A0, A1, 24, 5), "slli a0, a1, 0x23; srli a0, a0, 0x3b");
}

// Capstone gives a branch's target as a distance.
TEST(what_other_cpus_do_with_flags) {
  EXPECT(lir_add_overflow(lir, A0, A1, lir_imm(8), top()), "addi a0, a1, 8; blt a0, a1, -4");
  EXPECT(lir_sub_overflow(lir, A0, A0, lir_imm(8), top()),
         "mv t0, a0; addi a0, a0, -8; blt t0, a0, -8");
  EXPECT(lir_add_overflow(lir, A0, A0, lir_reg(A1), top()),
         "sltz t0, a0; add a0, a0, a1; slt t2, a0, a1; bne t0, t2, -0xc");
  EXPECT(lir_mul_overflow(lir, A0, A1, lir_reg(A2), top()),
         "mulh t0, a1, a2; mul a0, a1, a2; srai t2, a0, 0x3f; bne t0, t2, -0xc");
  EXPECT(lir_select(lir, LIR_BELOW, A0, A1, lir_reg(A2), A3, A0), "bgeu a1, a2, 8; mv a0, a3");
  EXPECT(lir_branch(lir, LIR_LE, A0, lir_imm(5), top()), "addi t1, zero, 5; bge t1, a0, -4");
  EXPECT(lir_branch(lir, LIR_EQ, A0, lir_imm(0), top()), "beqz a0, 0");
  EXPECT(lir_branch(lir, LIR_TEST_NONZERO, A0, lir_imm(7), top()), "andi t0, a0, 7; bnez t0, -4");
  EXPECT(lir_branch(lir, LIR_TEST_ZERO, A0, lir_imm(1 << 29), top()),
         "slli t0, a0, 0x22; bgez t0, -4");
  EXPECT(lir_branch32(lir, LIR_BELOW, A0, lir_mem(A1, 0), top()),
         "lw t1, 0(a1); sext.w t0, a0; bltu t0, t1, -8");
}

TEST(addressing) {
  EXPECT(lir_load(lir, LIR_U8, A0, lir_mem(A1, 2047)), "lbu a0, 0x7ff(a1)");
  EXPECT(lir_load(lir, LIR_S8, A0, lir_mem(A1, -2048)), "lb a0, -0x800(a1)");
  EXPECT(lir_load(lir, LIR_U16, A0, lir_mem(A1, 4096)), "lui t2, 1; add t2, a1, t2; lhu a0, 0(t2)");
  EXPECT(lir_load(lir, LIR_S16, A0, lir_indexed(A1, A2, 0, 6)), "add t2, a1, a2; lh a0, 6(t2)");
  EXPECT(lir_load(lir, LIR_U32, A0, lir_indexed(A1, A2, 2, 8)),
         "slli t2, a2, 2; add t2, a1, t2; lwu a0, 8(t2)");
  EXPECT(lir_load(lir, LIR_F32, FT10, lir_mem(A1, 4)),
         "flw ft10, 4(a1); fmv.x.w t1, ft10; fcvt.d.s ft10, ft10; feq.d t0, ft10, ft10; bnez t0, "
         "0x14; slli t1, t1, 0x1d; fmv.x.d t0, ft10; or t1, t1, t0; fmv.d.x ft10, t1");
  EXPECT(lir_store(lir, LIR_U8, A0, lir_mem(A1, -2048)), "sb a0, -0x800(a1)");
  EXPECT(lir_store(lir, LIR_U16, A0, lir_mem(A1, 2047)), "sh a0, 0x7ff(a1)");
  EXPECT(lir_store(lir, LIR_F32, FA0, lir_mem(A1, 0)),
         "fcvt.s.d ft11, fa0; feq.d t0, fa0, fa0; bnez t0, 0x24; fmv.x.d t1, fa0; srli t1, t1, "
         "0x1d; lui t0, 0x400; or t1, t1, t0; fmv.w.x ft11, t1; fmv.x.d t1, fa0; bltz t1, 8; "
         "fabs.s ft11, ft11; fsw ft11, 0(a1)");
  EXPECT(lir_store_immediate(lir, LIR_U32, 0, lir_mem(A1, -4)), "sw zero, -4(a1)");
  EXPECT(lir_load_pair(lir, A0, A1, lir_mem(A0, 0)), "ld a1, 8(a0); ld a0, 0(a0)");
  EXPECT(lir_save_link(lir, lir_mem(S1, 8)), "sd ra, 8(s1)");
  EXPECT(lir_load(lir, LIR_F64, FA0, lir_pool(0x7f0)), "auipc t2, 0x8001; fld fa0, -0x800(t2)");
  EXPECT(lir_store(lir, LIR_I64, A0, lir_pool(0x7e8)), "auipc t2, 0x8000; sd a0, 0x7f8(t2)");
}

TEST(floats) {
  EXPECT(lir_fmove(lir, FA0, FT10), "fmv.d fa0, ft10");
  EXPECT(lir_fconstant(lir, FA0, 0), "fmv.d.x fa0, zero");
  EXPECT(lir_fconstant(lir, FA0, 2), "addi t1, zero, 1; slli t1, t1, 0x3e; fmv.d.x fa0, t1");
  EXPECT(lir_fadd(lir, FA0, FA1, FA2), "fadd.d fa0, fa1, fa2");
  EXPECT(lir_fsub(lir, FA0, FA1, FA2), "fsub.d fa0, fa1, fa2");
  EXPECT(lir_fmul(lir, FA0, FA1, FA2), "fmul.d fa0, fa1, fa2");
  EXPECT(lir_fdiv(lir, FA0, FA1, FA2), "fdiv.d fa0, fa1, fa2");
  EXPECT(lir_fsqrt(lir, FA0, FA1), "fsqrt.d fa0, fa1");
  EXPECT(lir_fabs(lir, FA0, FA1), "fabs.d fa0, fa1");
  EXPECT(lir_int_to_float(lir, FA0, A1), "fcvt.d.l fa0, a1");
  EXPECT(lir_float_to_int(lir, A0, FA1), "fcvt.l.d a0, fa1, rtz");
  EXPECT(lir_float_to_bits(lir, A0, FA1), "fmv.x.d a0, fa1");
  EXPECT(lir_fbranch(lir, LIR_FLT, FA0, FA1, top()), "flt.d t0, fa0, fa1; bnez t0, -4");
  EXPECT(lir_fbranch(lir, LIR_FNOT_GE, FA0, FA1, top()), "fle.d t0, fa1, fa0; beqz t0, -4");
  EXPECT(lir_fbranch(lir, LIR_FORDERED, FA0, FA1, top()),
         "feq.d t0, fa0, fa0; feq.d t1, fa1, fa1; and t0, t0, t1; bnez t0, -0xc");
}

static void on_registers(LirLabel label) { lir_branch(lir, LIR_LT, A0, lir_reg(A1), label); }
static void jump(LirLabel label) { lir_jump(lir, label); }
static void call(LirLabel label) { lir_call_label(lir, label); }

TEST(branch_ranges) {
  EXPECT(forward(on_registers, 0xff8), "blt a0, a1, 0xffc");
  EXPECT(forward(on_registers, 0xffc), "bge a0, a1, 8; j 0x1000");
  EXPECT(backward(on_registers, 0x1000), "blt a0, a1, -0x1000");
  EXPECT(backward(on_registers, 0x1004), "bge a0, a1, 8; j -0x1008");
  EXPECT(forward(on_registers, 0xffff8), "bge a0, a1, 8; j 0xffffc");
  EXPECT(forward(on_registers, 0xffffc), "bge a0, a1, 0xc; auipc t1, 0x100; jalr zero, t1, 4");
  EXPECT(backward(on_registers, 0xffffc), "bge a0, a1, 8; j -0x100000");
  EXPECT(backward(on_registers, 0x100000), "bge a0, a1, 0xc; auipc t1, 0xfff00; jalr zero, t1, -4");
  EXPECT(forward(jump, 0xffffc), "auipc t1, 0x100; jalr zero, t1, 4");
  EXPECT(backward(call, 0x100000), "jal -0x100000");
  EXPECT(backward(call, 0x100004), "auipc ra, 0xfff00; jalr ra, ra, -4");
}

// The code may land anywhere in its zone, and the reach is counted from the farther end.
TEST(call_ranges) {
  EXPECT(lir_call(lir, lir_imm(CODE + 0x7fffeffc)), "auipc ra, 0x7ffff; jalr ra, ra, -4");
  EXPECT(lir_call(lir, lir_imm(CODE + 0x7ffff000)),
         "lui t1, 0x1080; addiw t1, t1, -1; slli t1, t1, 0xc; jalr t1");
  EXPECT(lir_jump_to(lir, lir_imm(CODE_END - 0x7ffff000)), "auipc t1, 0x88001; jr t1");
  EXPECT(lir_jump_to(lir, lir_imm(CODE_END - 0x80000000)),
         "addi t1, zero, 0x1f1; slli t1, t1, 0x1b; jr t1");
  EXPECT(lir_call(lir, lir_mem(A1, 8)), "ld t1, 8(a1); jalr t1");
  EXPECT(lir_return(lir), "ret");
}

// ---- What real hardware and the ABI enforce

static bool names(const char *text, const char *reg) {
  for (const char *found = text; (found = strstr(found, reg)) != NULL; found++) {
    if (found != text && !isalnum(found[-1]) && !isalnum(found[strlen(reg)])) return true;
  }
  return false;
}

// A signal handler relies on gp and tp at every instruction. C expects its fs registers back.
static void assert_leaves_reserved_alone(const char *text) {
  bool reserved = names(text, "gp") || names(text, "tp");
  for (unsigned i = 0; i < 12; i++) reserved |= names(text, formatted("fs%u", i));
  if (reserved) fail_msg("uses a reserved register: %s", text);
}

static void assert_ordinary(const char *text) {
  assert_leaves_reserved_alone(text);
  if (names(text, "sp") || names(text, "s0") || names(text, "ra"))
    fail_msg("touches C's stack or the link: %s", text);
}

TEST(no_instruction_touches_a_reserved_register) {
  encoding_sweep(assert_ordinary);
  for (LirReg reg = 0; reg < LIR_R(lir_machine.general_count); reg++) {
    lir_neg(lir, reg, reg);
    const char *text = encoding_text();
    assert_ordinary(text);
    assert_true(names(text, backend_register_name(reg)));
  }
  for (LirReg reg = LIR_F(0); reg < LIR_F(lir_machine.float_count); reg++) {
    lir_fabs(lir, reg, reg);
    const char *text = encoding_text();
    assert_ordinary(text);
    assert_true(names(text, backend_register_name(reg)));
  }
}

// Follows sp through the text from `depth` bytes below its caller's, and answers the last depth.
// A signal would overwrite a word that is below sp.
static long follow_stack(const char *text, long depth) {
  assert_leaves_reserved_alone(text);
  for (const char *found = text; (found = strstr(found + 1, "sp")) != NULL;) {
    if (strncmp(found - 5, "addi sp, sp, ", 13) == 0) {
      found += 4;
      depth -= strtol(found + 4, NULL, 0);
    } else if (found[-1] == '(') {
      const char *number = found;
      while (*number != ' ') number--;
      assert_in_range(strtol(number, NULL, 0) + 8, 8, depth);
    } else if (strncmp(found - 9, "addi s0, sp", 11) != 0) {
      fail_msg("sp is used in an unknown way: %s", text);
    }
    if (depth % 16 != 0) fail_msg("misaligns sp: %s", text);
  }
  return depth;
}

TEST(the_c_boundary_keeps_sp_aligned_and_below_its_words) {
  lir_enter_from_c(lir);
  long entered = follow_stack(encoding_text(), 0);
  lir_leave_to_c(lir);
  assert_true(entered > 0);
  assert_int_equal(follow_stack(encoding_text(), entered), 0);
  for (LirSaveSet set = LIR_SAVE_ALL; set <= LIR_SAVE_GENERALS; set++) {
    lir_save_volatile(lir, set);
    long saved = follow_stack(encoding_text(), 0);
    lir_restore_volatile(lir, set, A0);
    assert_true(saved > 0);
    assert_int_equal(follow_stack(encoding_text(), saved), 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(immediates),
      cmocka_unit_test(integers),
      cmocka_unit_test(what_other_cpus_do_with_flags),
      cmocka_unit_test(addressing),
      cmocka_unit_test(floats),
      cmocka_unit_test(branch_ranges),
      cmocka_unit_test(call_ranges),
      cmocka_unit_test(no_instruction_touches_a_reserved_register),
      cmocka_unit_test(the_c_boundary_keeps_sp_aligned_and_below_its_words),
  };
  return cmocka_run_group_tests(tests, encoding_set_up, encoding_tear_down);
}
