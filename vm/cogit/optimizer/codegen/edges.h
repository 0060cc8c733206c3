// Carrying values from the end of one block to the start of the next.
#ifndef VM_COGIT_OPTIMIZER_CODEGEN_EDGES_H_
#define VM_COGIT_OPTIMIZER_CODEGEN_EDGES_H_

#include "vm/cogit/optimizer/codegen/registers.h"

// Moves the values to where `target` wants them, coming from the current block.
void edges_move_to(Emitter *e, Block *target);
// Where to branch for a successor of the current block, which has two.
LirLabel edges_branch_label(Emitter *e, Block *successor);
LirLabel edges_label(Emitter *e, Block *block);

#endif  // VM_COGIT_OPTIMIZER_CODEGEN_EDGES_H_
