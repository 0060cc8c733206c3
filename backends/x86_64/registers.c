#include "backends/x86_64/registers.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "backends/x86_64/encoder.h"

const LirMachine lir_machine = {
    .name = "x86_64",
    .general_count = X64_GENERAL_COUNT,
    .volatile_count = X64_VOLATILE_COUNT,
    .float_count = X64_FLOAT_COUNT,
    .c_result = LIR_R(6),
    .hardware_numbers = x64_registers,
    .two_address = true,
    .largest_immediate = INT32_MAX,
};

const bool backend_has_zero_register = false;

#ifdef __x86_64__
// The registers of an extension also need the system to save them, which XCR0 tells.
LirExtensions lir_machine_extensions(void) {
  enum { SAVES_AVX = 0x06, SAVES_AVX512 = 0xE6 };
  unsigned basic = 0, extended = 0, saved = 0, a, b, c, d;
  __get_cpuid(1, &a, &b, &basic, &d);
  __get_cpuid_count(7, 0, &a, &extended, &c, &d);
  if ((basic & bit_OSXSAVE) != 0) __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
  const bool has_avx = (basic & bit_AVX) != 0 && (saved & SAVES_AVX) == SAVES_AVX;
  const bool has_avx512 = (basic & bit_FMA) != 0 && (extended & bit_AVX512VL) != 0 &&
                          (saved & SAVES_AVX512) == SAVES_AVX512;
  return (has_avx ? X64_AVX : 0) | ((extended & bit_BMI2) != 0 ? X64_BMI2 : 0) |
         (has_avx512 ? X64_AVX512 : 0);
}
#else
LirExtensions lir_machine_extensions(void) { return 0; }
#endif

const char *lir_machine_refusal(void) { return NULL; }

// clang-format off
const X64Reg x64_registers[LIR_REGISTER_LIMIT] = {
    X64_RBX, X64_RBP, X64_R12,
    X64_RDI, X64_RSI, X64_RDX, X64_RCX, X64_R8, X64_R9, X64_RAX, X64_R10,
    X64_R13, X64_R14, X64_R15,
    [LIR_VALUE_SCRATCH] = X64_SCRATCH, [LIR_ADDRESS_SCRATCH] = X64_SCRATCH,
    [LIR_FIRST_FLOAT] = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14,
};
// clang-format on

const char *backend_register_name(LirReg reg) {
  static const char *const generals[] = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
                                         "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
  static const char *const floats[] = {"xmm0",  "xmm1",  "xmm2",  "xmm3",  "xmm4",
                                       "xmm5",  "xmm6",  "xmm7",  "xmm8",  "xmm9",
                                       "xmm10", "xmm11", "xmm12", "xmm13", "xmm14"};
  return (lir_is_float(reg) ? floats : generals)[x64_reg(reg)];
}
