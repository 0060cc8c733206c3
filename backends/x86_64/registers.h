// x86_64's registers under the System V convention, and which abstract register each one is.
//
//   rdi rsi rdx rcx r8 r9 rax r10  R0-R7, volatile     rbx rbp r12  pinned   r11    scratch
//   r13 r14 r15                    R8-R10, preserved   xmm0-xmm14   F0-F14   xmm15  scratch
#ifndef BACKENDS_X86_64_REGISTERS_H
#define BACKENDS_X86_64_REGISTERS_H

#include "vm/cogit/lir/machine.h"

typedef uint8_t X64Reg;

enum {
  X64_RAX,
  X64_RCX,
  X64_RDX,
  X64_RBX,
  X64_RSP,
  X64_RBP,
  X64_RSI,
  X64_RDI,
  X64_R8,
  X64_R9,
  X64_R10,
  X64_R11,
  X64_R12,
  X64_R13,
  X64_R14,
  X64_R15,
  X64_NO_REG,
  X64_SCRATCH = X64_R11,
  X64_FLOAT_SCRATCH = 15,

  X64_GENERAL_COUNT = 11,
  X64_VOLATILE_COUNT = 8,
  X64_FLOAT_COUNT = 15,
};

extern const X64Reg x64_registers[LIR_REGISTER_LIMIT];

static inline X64Reg x64_reg(LirReg reg) { return x64_registers[reg % LIR_REGISTER_LIMIT]; }

#endif
