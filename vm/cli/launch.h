// Finding, loading and running an image.
#ifndef VM_CLI_LAUNCH_H
#define VM_CLI_LAUNCH_H

#include "vm/cli/command_line.h"

// For the COMMAND_RUN_ commands. It returns, with the exit status, only if the image cannot start.
int launch(CommandLine *line);

#endif
