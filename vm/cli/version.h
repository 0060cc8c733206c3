// What this build is.
#ifndef VM_CLI_VERSION_H
#define VM_CLI_VERSION_H

#include <stdio.h>

#include "vm/runtime/state/options.h"

const char *version_back_end(void);
Tier version_highest_tier(void);

// The Pharo VM's two lines, then the CPU, the back end and the tiers.
void version_print(FILE *out);

#endif
