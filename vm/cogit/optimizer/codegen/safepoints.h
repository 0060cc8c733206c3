// The maps of a frame at its calls and checks, and the tables of the finished code.
#ifndef VM_COGIT_OPTIMIZER_CODEGEN_SAFEPOINTS_H_
#define VM_COGIT_OPTIMIZER_CODEGEN_SAFEPOINTS_H_

#include "vm/cogit/optimizer/codegen/edges.h"

// Where the current node goes if it fails. Ask once its registers are settled.
LirLabel safepoints_failure_label(Emitter *e);
// The first word of the frame that a callee of the current node may have.
uint32_t safepoints_first_free_word(Emitter *e);
// Describes the frame at the return address of the call just emitted.
void safepoints_record_call(Emitter *e);
// Says that the code from here on, in line and out of it, belongs to that activation.
void safepoints_enter_scope(Emitter *e, Scope *scope);
// Assembles the code, and gives it its maps.
void safepoints_finish(Emitter *e);

#endif  // VM_COGIT_OPTIMIZER_CODEGEN_SAFEPOINTS_H_
