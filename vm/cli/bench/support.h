// What the two commands share.
#ifndef VM_CLI_BENCH_SUPPORT_H
#define VM_CLI_BENCH_SUPPORT_H

#include "vm/cli/bench/results.h"
#include "vm/cli/command_line.h"

// Writes a file if `path` is not NULL. On failure says why, and answers false.
bool write_results_file(const char *path, const Results *results,
                        void (*write)(const Results *, FILE *));

#endif
