#include "backends/riscv64/registers.h"

#include "vm/cogit/lir/backend.h"

const LirMachine lir_machine = {
    .name = "riscv64",
    .general_count = RV_GENERAL_COUNT,
    .volatile_count = RV_VOLATILE_COUNT,
    .float_count = RV_FLOAT_COUNT,
    .c_result = LIR_R(0),
    .hardware_numbers = rv_registers,
    .two_address = false,
    .largest_immediate = 2047,
};

const bool backend_has_zero_register = true;

LirExtensions lir_machine_extensions(void) { return 0; }

const char *lir_machine_refusal(void) { return NULL; }

// clang-format off
#define GENERALS(X) \
  X(s1, 9) X(s2, 18) X(s3, 19) \
  X(a0, 10) X(a1, 11) X(a2, 12) X(a3, 13) X(a4, 14) X(a5, 15) X(a6, 16) X(a7, 17) \
  X(t3, 28) X(t4, 29) X(t5, 30) X(t6, 31) \
  X(s4, 20) X(s5, 21) X(s6, 22) X(s7, 23) X(s8, 24) X(s9, 25) X(s10, 26) X(s11, 27)
#define FLOATS(X) \
  X(fa0, 10) X(fa1, 11) X(fa2, 12) X(fa3, 13) X(fa4, 14) X(fa5, 15) X(fa6, 16) X(fa7, 17) \
  X(ft0, 0) X(ft1, 1) X(ft2, 2) X(ft3, 3) X(ft4, 4) X(ft5, 5) X(ft6, 6) X(ft7, 7) \
  X(ft8, 28) X(ft9, 29) X(ft10, 30)
// clang-format on

#define NUMBER(name, number) number,
#define NAME(name, number) #name,

const uint8_t rv_registers[LIR_REGISTER_LIMIT] = {
    GENERALS(NUMBER)[LIR_ZERO] = RV_ZERO, [LIR_LINK] = RV_RA,
    [LIR_VALUE_SCRATCH] = RV_VALUE_SCRATCH, [LIR_ADDRESS_SCRATCH] = RV_ADDRESS_SCRATCH,
    [LIR_FIRST_FLOAT] = FLOATS(NUMBER)};

const char *backend_register_name(LirReg reg) {
  static const char *const names[] = {GENERALS(NAME)[LIR_FIRST_FLOAT] = FLOATS(NAME)};
  return names[reg];
}
