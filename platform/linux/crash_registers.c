#include "platform/posix/crash_registers.h"

#include <ucontext.h>

void crash_read_registers(PlatformCrash *crash, const void *context) {
  const mcontext_t *machine = &((const ucontext_t *)context)->uc_mcontext;
#if defined(__aarch64__)
  crash->pc = machine->pc;
  crash->sp = machine->sp;
  crash->fp = machine->regs[29];
#elif defined(__x86_64__)
  crash->pc = (uintptr_t)machine->gregs[REG_RIP];
  crash->sp = (uintptr_t)machine->gregs[REG_RSP];
  crash->fp = (uintptr_t)machine->gregs[REG_RBP];
#else
  (void)machine;
  crash->pc = crash->sp = crash->fp = 0;
#endif
}
