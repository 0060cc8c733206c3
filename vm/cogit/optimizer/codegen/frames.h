// Building the frame, which frameless code does late or never. convention.h has the rules.
#ifndef VM_COGIT_OPTIMIZER_CODEGEN_FRAMES_H_
#define VM_COGIT_OPTIMIZER_CODEGEN_FRAMES_H_

#include "vm/cogit/optimizer/codegen/emitter.h"

// What comes before the first node.
void frames_emit_prologue(Emitter *e);
// From here on there is a frame.
void frames_ensure(Emitter *e);
// Calls the stub that deoptimises.
void frames_emit_leave(Emitter *e);
void frames_emit_return(Emitter *e);

#endif  // VM_COGIT_OPTIMIZER_CODEGEN_FRAMES_H_
