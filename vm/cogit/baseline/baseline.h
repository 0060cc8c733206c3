// The baseline compiler, as the runtime sees it.
#ifndef VM_COGIT_BASELINE_BASELINE_H_
#define VM_COGIT_BASELINE_BASELINE_H_

#include "vm/cogit/cogit.h"

// The stubs must be installed.
BaselineInterface baseline_interface(const Cogit *cogit);

#endif  // VM_COGIT_BASELINE_BASELINE_H_
