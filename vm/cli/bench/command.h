// `fresnel bench` and `fresnel compare`. Both answer the exit status.
#ifndef VM_CLI_BENCH_COMMAND_H
#define VM_CLI_BENCH_COMMAND_H

#include "vm/cli/command_line.h"

int bench_command(CommandLine *line);
int compare_command(const CommandLine *line);

#endif
