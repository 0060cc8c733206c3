// How the process answers signals.
#ifndef VM_CLI_SIGNALS_H
#define VM_CLI_SIGNALS_H

#include "vm/runtime/vm.h"

// Makes a broken pipe and a file size limit errors of the call that met them.
void signals_survive_write_errors(void);

// Turns SIGTERM, SIGINT and SIGUSR1 into events of a booted VM.
void signals_forward_to(Vm *vm);

#endif
