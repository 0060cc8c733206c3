// x86_64's encodings against Zydis.
#include "backends/x86_64/encoder.h"
#include "tests/unit/backends/encoding.h"

enum { RBX, RBP, R12, RDI, RSI, RDX, RCX, R8, R9, RAX, R10, R13, R14, R15 };
enum { XMM0 = LIR_F(0), XMM1, XMM2, XMM14 = LIR_F(14) };

#define TOP "0x0000001000000000"

TEST(immediates) {
  EXPECT(lir_move(lir, R15, lir_reg(RBX)), "mov r15, rbx");
  EXPECT(lir_move(lir, R8, lir_imm(0)), "xor r8d, r8d");
  EXPECT(lir_move(lir, R8, lir_imm(0xffffffff)), "mov r8d, 0xFFFFFFFF");
  EXPECT(lir_move(lir, RAX, lir_imm(INT32_MIN)), "mov rax, 0xFFFFFFFF80000000");
  EXPECT(lir_move(lir, R9, lir_imm(0x100000000)), "mov r9, 0x100000000");
  EXPECT(lir_add(lir, RAX, RAX, lir_imm(127)), "add rax, 0x7F");
  EXPECT(lir_add(lir, RAX, RAX, lir_imm(128)), "add rax, 0x80");
  EXPECT(lir_add(lir, RAX, RAX, lir_imm(-129)), "add rax, 0xFFFFFFFFFFFFFF7F");
  EXPECT(lir_add(lir, RAX, RAX, lir_imm(0x80000000)), "add rax, [0x0000001000000008]");
  EXPECT(lir_sub(lir, RAX, RDI, lir_imm(128)), "lea rax, [rdi-0x80]");
  EXPECT(lir_and(lir, RAX, RDI, lir_imm(0x3fffff)), "mov eax, edi; and eax, 0x3FFFFF");
  EXPECT(lir_and(lir, RAX, RDI, lir_imm(0xff)), "movzx eax, dil");
  EXPECT(lir_and(lir, RAX, RAX, lir_imm(-8)), "and rax, 0xFFFFFFFFFFFFFFF8");
  EXPECT(lir_or(lir, RAX, RAX, lir_imm(INT32_MAX)), "or rax, 0x7FFFFFFF");
  EXPECT(lir_mul(lir, RAX, RDI, lir_imm(127)), "imul rax, rdi, 0x7F");
  EXPECT(lir_mul(lir, RAX, RDI, lir_imm(129)), "imul rax, rdi, 0x81");
  EXPECT(lir_mul(lir, RAX, RDI, lir_imm(5)), "lea rax, [rdi+rdi*4]");
}

TEST(integers) {
  EXPECT(lir_add(lir, RAX, RDI, lir_shifted(R12, LIR_LEFT, 3)), "lea rax, [rdi+r12*8]");
  EXPECT(lir_sub(lir, RAX, RDI, lir_reg(RAX)), "mov r11, rax; mov rax, rdi; sub rax, r11");
  EXPECT(lir_xor(lir, RAX, RAX, lir_mem(RBP, 0)), "xor rax, [rbp]");
  EXPECT(lir_mul(lir, RAX, RDI, lir_reg(RAX)), "imul rax, rdi");
  EXPECT(lir_mul_high_unsigned(lir, RDX, RAX, lir_reg(R8)), "push rax; mul r8; pop rax");
  EXPECT(lir_div(lir, RAX, RAX, lir_reg(R8)), "push rdx; cqo; idiv r8; pop rdx");
  EXPECT(lir_shl(lir, RAX, RAX, lir_reg(RCX)), "shl rax, cl");
  EXPECT(lir_shr(lir, RAX, RAX, lir_imm(1)), "shr rax, 0x01");
  EXPECT(lir_sar(lir, R8, R8, lir_imm(63)), "sar r8, 0x3F");
  EXPECT(lir_ror(lir, RAX, RAX, lir_imm(4)), "ror rax, 0x04");
  EXPECT(lir_neg(lir, R8, R8), "neg r8");
  EXPECT(lir_not(lir, RAX, RAX), "not rax");
  EXPECT(lir_extract(lir, RAX, RAX, 24, 5), "shl rax, 0x23; shr rax, 0x3B");
  EXPECT(lir_add_overflow(lir, RAX, RAX, lir_imm(8), top()), "add rax, 0x08; jo " TOP);
  EXPECT(lir_select(lir, LIR_BELOW, RAX, RDI, lir_reg(RSI), RDX, RAX),
         "cmp rdi, rsi; cmovb rax, rdx");
}

// rbp, r12 and r13 each need a form of their own.
TEST(every_base_and_index) {
  static const struct {
    int64_t value;
    const char *text;
  } offsets[] = {{0, ""},         {127, "+0x7F"},  {128, "+0x80"},
                 {-128, "-0x80"}, {-129, "-0x81"}, {INT32_MIN, "-0x80000000"}};
  for (int base = RBX; base <= R15; base++) {
    const char *name = backend_register_name(base);
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++) {
      EXPECT(lir_load(lir, LIR_I64, base, lir_mem(base, offsets[i].value)),
             formatted("mov %s, [%s%s]", name, name, offsets[i].text));
      for (int index = RBX; index <= R15; index++) {
        EXPECT(lir_store(lir, LIR_I64, RAX, lir_indexed(base, index, index % 4, offsets[i].value)),
               formatted("mov [%s+%s*%d%s], rax", name, backend_register_name(index),
                         1 << index % 4, offsets[i].text));
      }
    }
  }
}

TEST(memory) {
  LirOperand m = lir_mem(RBX, 0);
  EXPECT(lir_load(lir, LIR_U8, RAX, m), "movzx eax, byte ptr [rbx]");
  EXPECT(lir_load(lir, LIR_U16, RAX, m), "movzx eax, word ptr [rbx]");
  EXPECT(lir_load(lir, LIR_S16, RAX, m), "movsx rax, word ptr [rbx]");
  EXPECT(lir_load(lir, LIR_U32, RAX, m), "mov eax, [rbx]");
  EXPECT(lir_load(lir, LIR_S32, RAX, m), "movsxd rax, dword ptr [rbx]");
  EXPECT(lir_load(lir, LIR_F32, XMM14, m), "movss xmm14, dword ptr [rbx]; cvtss2sd xmm14, xmm14");
  EXPECT(lir_load(lir, LIR_F64, XMM0, m), "movsd xmm0, qword ptr [rbx]");
  EXPECT(lir_store(lir, LIR_U8, RSI, m), "mov [rbx], sil");
  EXPECT(lir_store(lir, LIR_U16, R8, m), "mov [rbx], r8w");
  EXPECT(lir_store(lir, LIR_F32, XMM0, m),
         "movaps xmm15, xmm0; cvtsd2ss xmm15, xmm15; movss [rbx], xmm15");
  EXPECT(lir_store(lir, LIR_F64, XMM0, m), "movsd [rbx], xmm0");
  EXPECT(lir_store_immediate(lir, LIR_U8, 255, m), "mov byte ptr [rbx], 0xFF");
  EXPECT(lir_store_immediate(lir, LIR_U16, 0x1234, m), "mov word ptr [rbx], 0x1234");
  EXPECT(lir_add_memory(lir, LIR_U8, m, 1), "add byte ptr [rbx], 0x01");
  EXPECT(lir_add_memory(lir, LIR_U16, m, 256), "add word ptr [rbx], 0x100");
  EXPECT(lir_count_down(lir, LIR_S32, lir_pool(4), 1, top()),
         "sub dword ptr [0x0000001008000014], 0x01; js " TOP);
  EXPECT(lir_store_immediate(lir, LIR_I64, 9, lir_pool(0)),
         "mov qword ptr [0x0000001008000010], 0x09");
  EXPECT(lir_address(lir, RAX, at(CODE + 0x7fffffbf)), "lea rax, [0x000000107FFFFFBF]");
  EXPECT(lir_address(lir, RAX, at(CODE + 0x7fffffc0)), "mov rax, 0x107FFFFFC0");
  EXPECT(lir_move(lir, RAX, lir_mem(RBX, 0x80000000)),
         "mov r11d, 0x80000000; mov rax, [rbx+r11*1]");
}

TEST(floats) {
  EXPECT(lir_fconstant(lir, XMM0, 0), "xorps xmm0, xmm0");
  EXPECT(lir_fconstant(lir, XMM14, 2), "movsd xmm14, qword ptr [0x0000001000000010]");
  EXPECT(lir_fadd(lir, XMM0, XMM1, XMM2), "movaps xmm0, xmm1; addsd xmm0, xmm2");
  EXPECT(lir_fsub(lir, XMM0, XMM0, XMM14), "subsd xmm0, xmm14");
  EXPECT(lir_fmul(lir, XMM0, XMM1, XMM0), "mulsd xmm0, xmm1");
  EXPECT(lir_fdiv(lir, XMM0, XMM0, XMM1), "divsd xmm0, xmm1");
  EXPECT(lir_fsqrt(lir, XMM0, XMM0), "sqrtsd xmm0, xmm0");
  EXPECT(lir_fabs(lir, XMM0, XMM1), "pcmpeqd xmm0, xmm0; psrlq xmm0, 0x01; andps xmm0, xmm1");
  EXPECT(lir_int_to_float(lir, XMM0, R8), "xorps xmm0, xmm0; cvtsi2sd xmm0, r8");
  EXPECT(lir_float_to_int(lir, R8, XMM1), "cvttsd2si r8, xmm1");
  EXPECT(lir_float_to_bits(lir, R8, XMM1), "movq r8, xmm1");
  EXPECT(lir_fbranch(lir, LIR_FLT, XMM0, XMM1, top()), "ucomisd xmm1, xmm0; jnbe " TOP);
  EXPECT(lir_fbranch(lir, LIR_FEQ, XMM0, XMM1, top()),
         "ucomisd xmm0, xmm1; jp 0x0000001000000008; jz " TOP);
}

TEST(branches_and_calls) {
  LirOperand m = lir_mem(RBP, 8);
  EXPECT(lir_branch(lir, LIR_LT, RAX, lir_imm(0), top()), "test rax, rax; jl " TOP);
  EXPECT(lir_branch(lir, LIR_TEST_ZERO, RAX, lir_imm(7), top()), "test al, 0x07; jz " TOP);
  EXPECT(lir_branch(lir, LIR_TEST_ZERO, RDI, lir_imm(255), top()), "test dil, 0xFF; jz " TOP);
  EXPECT(lir_branch(lir, LIR_TEST_ZERO, RDI, lir_imm(256), top()), "test edi, 0x100; jz " TOP);
  EXPECT(lir_branch(lir, LIR_TEST_NONZERO, RDI, lir_imm(INT64_MIN), top()),
         "bt rdi, 0x3F; jb " TOP);
  EXPECT(lir_branch32(lir, LIR_NE, RAX, m, top()), "cmp eax, [rbp+0x08]; jnz " TOP);
  EXPECT(lir_branch_memory(lir, LIR_TEST_ZERO, LIR_I64, m, 1 << 23, top()),
         "test byte ptr [rbp+0x0A], 0x80; jz " TOP);
  EXPECT(lir_branch_memory(lir, LIR_LT, LIR_U8, m, 100, top()),
         "cmp byte ptr [rbp+0x08], 0x64; jb " TOP);
  EXPECT(lir_call_label(lir, top()), "call " TOP);
  EXPECT(lir_call(lir, m), "call [rbp+0x08]");
  EXPECT(lir_jump_to(lir, lir_imm(CODE_END - 0x7fffffc0)), "jmp 0x0000000F88000040");
  EXPECT(lir_jump_to(lir, lir_reg(R8)), "jmp r8");
  EXPECT(lir_call_c(lir, lir_imm(FAR)), "mov r11, 0x7F1234567000; call r11");
  EXPECT((lir_save_link(lir, m), lir_restore_link(lir, m)), "pop [rbp+0x08]; push [rbp+0x08]");
  EXPECT(lir_leave_to_c(lir),
         "add rsp, 0x08; pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp; ret");
}

TEST(padding_of_every_length) {
  for (unsigned used = 1; used < 16; used++) {
    pad(used);
    lir_align(lir, 16);
    lir_jump(lir, top());
    assert_string_equal(encoding_text(), "jmp 0x0000001000000010");
  }
}

// A branch over `distance` bytes has this size, and lands on its label.
static void check_branch(bool conditional, bool forward, unsigned distance, unsigned size) {
  LirLabel label = forward ? lir_new_label(lir) : top();
  for (unsigned step = 0; step < 2; step++) {
    if (forward == (step == 1)) {
      pad(distance);
    } else if (conditional) {
      lir_branch32(lir, LIR_EQ, RAX, lir_imm(0), label);
    } else {
      lir_jump(lir, label);
    }
  }
  if (forward) lir_bind(lir, label);
  assert_int_equal(lir_assemble(lir), distance + size);
  const char *text = encoding_text();
  assert_non_null(strstr(text, formatted("%s 0x00000010%08X", conditional ? "jz" : "jmp",
                                         forward ? distance + size : 0)));
}

TEST(branch_ranges) {
  check_branch(false, true, 127, 2);
  check_branch(false, true, 128, 5);
  check_branch(false, false, 126, 2);
  check_branch(false, false, 127, 5);
  check_branch(true, true, 127, 4);
  check_branch(true, true, 128, 8);
  check_branch(true, false, 124, 4);
  check_branch(true, false, 125, 8);
}

static unsigned occurrences(const char *text, const char *word) {
  unsigned count = 0;
  for (; (text = strstr(text, word)) != NULL; text++) count++;
  return count;
}

static void assert_keeps_the_stack(const char *text) {
  if (strstr(text, "rsp") != NULL || occurrences(text, "push") != occurrences(text, "pop"))
    fail_msg("moves rsp: %s", text);
}

TEST(every_instruction_decodes_and_keeps_the_stack) { encoding_sweep(assert_keeps_the_stack); }

TEST(neighbours) {
  EXPECT((lir_shl(lir, RAX, R13, lir_imm(3)), lir_add(lir, RAX, RAX, lir_imm(1))),
         "lea rax, [r13*8+0x01]");
  EXPECT(lir_branch_memory(lir, LIR_TEST_ZERO, LIR_U32, lir_mem(RDI, 0), 1 << 29, top()),
         "test dword ptr [rdi], 0x20000000; jz " TOP);
}

TEST(extensions) {
  lir_set_extensions(lir, X64_AVX | X64_BMI2 | X64_AVX512);
  EXPECT(lir_ror(lir, R9, RDI, lir_imm(3)), "rorx r9, rdi, 0x03");
  EXPECT(lir_fsub(lir, XMM0, XMM14, XMM1), "vsubsd xmm0, xmm14, xmm1");
  EXPECT(lir_fdiv(lir, XMM1, XMM0, XMM14), "vdivsd xmm1, xmm0, xmm14");
  EXPECT(lir_fsqrt(lir, XMM0, XMM1), "vsqrtsd xmm0, xmm1, xmm1");
  EXPECT(lir_rotate_bits(lir, XMM14, XMM1, 4), "vprorq xmm14, xmm1, 0x04");
  EXPECT((lir_load(lir, LIR_F64, XMM0, lir_mem(R9, 1016)), lir_rotate_bits(lir, XMM0, XMM0, 4)),
         "vprorq xmm0, [r9+0x3F8] {1to2}, 0x04");
  EXPECT(lir_add_to_bits(lir, XMM0, XMM14, 1), "vpaddq xmm0, xmm14, [0x0000001000000010] {1to2}");
  EXPECT(lir_fadd_product(lir, XMM14, XMM1, 2), "vfmadd231sd xmm14, xmm1, [0x0000001000000010]");
  encoding_sweep(assert_keeps_the_stack);
  lir_set_extensions(lir, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(immediates),
      cmocka_unit_test(integers),
      cmocka_unit_test(every_base_and_index),
      cmocka_unit_test(memory),
      cmocka_unit_test(floats),
      cmocka_unit_test(branches_and_calls),
      cmocka_unit_test(padding_of_every_length),
      cmocka_unit_test(branch_ranges),
      cmocka_unit_test(every_instruction_decodes_and_keeps_the_stack),
      cmocka_unit_test(neighbours),
      cmocka_unit_test(extensions),
  };
  return cmocka_run_group_tests(tests, encoding_set_up, encoding_tear_down);
}
