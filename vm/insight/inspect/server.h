// Answers `fresnel inspect`. One thread sleeps until a client connects, and each request gets
// another.
#ifndef VM_INSIGHT_INSPECT_SERVER_H_
#define VM_INSIGHT_INSPECT_SERVER_H_

#include "vm/runtime/vm.h"

// Again in a forked child, which has another id. False, with errno, if the system refuses.
bool server_start(Vm *vm);

#endif  // VM_INSIGHT_INSPECT_SERVER_H_
