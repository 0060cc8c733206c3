// RV64's registers under the LP64D convention, and which abstract register each one is.
//
//   a0-a7, t3-t6  R0-R11, volatile     s1-s3   pinned                    fa0-fa7, ft0-ft10  F0-F18
//   s4-s11        R12-R19, preserved   s0      C's frame pointer         ft11               scratch
//   t0-t2         scratch              gp, tp  the platform's: unused    fs0-fs11           unused
#ifndef BACKENDS_RISCV64_REGISTERS_H
#define BACKENDS_RISCV64_REGISTERS_H

#include "vm/cogit/lir/machine.h"

typedef uint32_t RvReg;

enum {
  RV_ZERO = 0,
  RV_RA = 1,
  RV_SP = 2,
  // No expansion names it. Nothing jumps through it, since predictors take that for a return.
  RV_OWN_SCRATCH = 5,
  RV_VALUE_SCRATCH = 6,
  RV_ADDRESS_SCRATCH = 7,
  RV_FP = 8,
  RV_FLOAT_SCRATCH = 31,

  RV_GENERAL_COUNT = 20,
  RV_VOLATILE_COUNT = 12,
  RV_FLOAT_COUNT = 19,
};

extern const uint8_t rv_registers[LIR_REGISTER_LIMIT];

static inline RvReg rv_reg(LirReg reg) { return rv_registers[reg % LIR_REGISTER_LIMIT]; }

#endif
