// ARM64's registers, and which abstract register each one is.
//
//   x0-x15   R0-R15, volatile        x19-x21  pinned               d0-d7, d16-d30  F0-F22
//   x16-x17  scratch                 x22-x28  R16-R22, preserved   d31             scratch
//   x18      the platform's: unused  x29      C's frame pointer    d8-d15          unused
#ifndef BACKENDS_ARM64_REGISTERS_H
#define BACKENDS_ARM64_REGISTERS_H

#include "vm/cogit/lir/machine.h"

typedef uint32_t A64Reg;

enum {
  A64_VALUE_SCRATCH = 16,
  A64_ADDRESS_SCRATCH = 17,
  A64_FIRST_PRESERVED = 19,
  A64_FP = 29,
  A64_LR = 30,
  A64_SP = 31,  // as a base, and in additions of an immediate
  A64_ZR = 31,  // elsewhere
  A64_FLOAT_SCRATCH = 31,

  A64_GENERAL_COUNT = 23,
  A64_VOLATILE_COUNT = 16,
  A64_FLOAT_COUNT = 23,
};

extern const uint8_t a64_registers[LIR_REGISTER_LIMIT];

static inline A64Reg a64_reg(LirReg reg) { return a64_registers[reg % LIR_REGISTER_LIMIT]; }

#endif
