// fresnel heap.
#ifndef VM_CLI_HEAP_COMMAND_H
#define VM_CLI_HEAP_COMMAND_H

#include "vm/cli/command_line.h"

int heap_command(const CommandLine *line);

#endif
