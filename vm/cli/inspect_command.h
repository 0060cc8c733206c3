// fresnel inspect.
#ifndef VM_CLI_INSPECT_COMMAND_H
#define VM_CLI_INSPECT_COMMAND_H

#include "vm/cli/command_line.h"

int inspect_command(const CommandLine *line);

#endif
