#include "platform/posix/crash_registers.h"

#include <sys/ucontext.h>

void crash_read_registers(PlatformCrash *crash, const void *context) {
  mcontext_t machine = ((const ucontext_t *)context)->uc_mcontext;
#ifdef __aarch64__
  crash->pc = __darwin_arm_thread_state64_get_pc(machine->__ss);
  crash->sp = __darwin_arm_thread_state64_get_sp(machine->__ss);
  crash->fp = __darwin_arm_thread_state64_get_fp(machine->__ss);
#else
  crash->pc = machine->__ss.__rip;
  crash->sp = machine->__ss.__rsp;
  crash->fp = machine->__ss.__rbp;
#endif
}
