#include "platform/posix/registers.h"

#include <sys/ucontext.h>

PlatformRegisters registers_read(const void *context) {
  mcontext_t machine = ((const ucontext_t *)context)->uc_mcontext;
#ifdef __aarch64__
  PlatformRegisters registers = {.pc = __darwin_arm_thread_state64_get_pc(machine->__ss),
                                 .sp = __darwin_arm_thread_state64_get_sp(machine->__ss),
                                 .fp = __darwin_arm_thread_state64_get_fp(machine->__ss),
                                 .link = __darwin_arm_thread_state64_get_lr(machine->__ss)};
  for (int i = 0; i < 29; i++) registers.general[i] = machine->__ss.__x[i];
  return registers;
#else
  const __typeof__(machine->__ss) *s = &machine->__ss;
  return (PlatformRegisters){
      .pc = s->__rip,
      .sp = s->__rsp,
      .fp = s->__rbp,
      .general = {s->__rax, s->__rcx, s->__rdx, s->__rbx, s->__rsp, s->__rbp, s->__rsi, s->__rdi,
                  s->__r8, s->__r9, s->__r10, s->__r11, s->__r12, s->__r13, s->__r14, s->__r15}};
#endif
}
