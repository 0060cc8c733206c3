// Gives a booted VM its compilers.
#ifndef VM_COGIT_INSTALL_INSTALL_H_
#define VM_COGIT_INSTALL_INSTALL_H_

#include "vm/runtime/vm.h"

// Installs the tiers that the options allow, before anything has run. If the system refuses, it
// says so once on standard error and the VM interprets.
void cogit_install(Vm *vm);

#endif  // VM_COGIT_INSTALL_INSTALL_H_
