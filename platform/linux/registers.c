#include "platform/posix/registers.h"

#include <ucontext.h>

PlatformRegisters registers_read(const void *context) {
  const mcontext_t *machine = &((const ucontext_t *)context)->uc_mcontext;
  PlatformRegisters registers = {0};
#if defined(__aarch64__)
  for (int i = 0; i < 31; i++) registers.general[i] = machine->regs[i];
  registers.pc = machine->pc;
  registers.sp = machine->sp;
  registers.fp = machine->regs[29];
  registers.link = machine->regs[30];
#elif defined(__x86_64__)
  static const int order[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                              REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                              REG_R12, REG_R13, REG_R14, REG_R15};
  for (int i = 0; i < 16; i++) registers.general[i] = (uintptr_t)machine->gregs[order[i]];
  registers.pc = (uintptr_t)machine->gregs[REG_RIP];
  registers.sp = (uintptr_t)machine->gregs[REG_RSP];
  registers.fp = (uintptr_t)machine->gregs[REG_RBP];
#elif defined(__riscv)
  // The pc is where x0 would be.
  for (int i = 1; i < 32; i++) registers.general[i] = machine->__gregs[i];
  registers.pc = machine->__gregs[REG_PC];
  registers.sp = machine->__gregs[REG_SP];
  registers.fp = machine->__gregs[REG_S0];
  registers.link = machine->__gregs[REG_RA];
#else
  (void)machine;
#endif
  return registers;
}
