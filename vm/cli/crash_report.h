// What the VM says when it crashes: on standard error, and in crash.dmp in the working folder.
#ifndef VM_CLI_CRASH_REPORT_H
#define VM_CLI_CRASH_REPORT_H

#include "vm/runtime/vm.h"

void crash_report_install(int argc, char **argv);

// From now on the report has this VM's Smalltalk stacks.
void crash_report_include(Vm *vm);

#endif
