#include "backends/arm64/registers.h"

#include "vm/cogit/lir/backend.h"

const LirMachine lir_machine = {
    .name = "arm64",
    .general_count = A64_GENERAL_COUNT,
    .volatile_count = A64_VOLATILE_COUNT,
    .float_count = A64_FLOAT_COUNT,
    .c_result = LIR_R(0),
    .largest_immediate = 4095,
    .hardware_numbers = a64_registers,
    .two_address = false,
};

const bool backend_has_zero_register = true;

LirExtensions lir_machine_extensions(void) { return 0; }

const char *lir_machine_refusal(void) { return NULL; }

// clang-format off
#define GENERALS(X) \
  X(19) X(20) X(21) \
  X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) \
  X(22) X(23) X(24) X(25) X(26) X(27) X(28)
#define FLOATS(X) \
  X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) \
  X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) X(30)
// clang-format on

#define NUMBER(n) n,
#define GENERAL_NAME(n) "x" #n,
#define FLOAT_NAME(n) "d" #n,

const uint8_t a64_registers[LIR_REGISTER_LIMIT] = {
    GENERALS(NUMBER)[LIR_ZERO] = A64_ZR, [LIR_LINK] = A64_LR,
    [LIR_VALUE_SCRATCH] = A64_VALUE_SCRATCH, [LIR_ADDRESS_SCRATCH] = A64_ADDRESS_SCRATCH,
    [LIR_FIRST_FLOAT] = FLOATS(NUMBER)};

const char *backend_register_name(LirReg reg) {
  static const char *const generals[] = {GENERALS(GENERAL_NAME)};
  static const char *const floats[] = {FLOATS(FLOAT_NAME)};
  return lir_is_float(reg) ? floats[reg - LIR_FIRST_FLOAT] : generals[reg];
}
