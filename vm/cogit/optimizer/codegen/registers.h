// Which value is in which register, within a block.
#ifndef VM_COGIT_OPTIMIZER_CODEGEN_REGISTERS_H_
#define VM_COGIT_OPTIMIZER_CODEGEN_REGISTERS_H_

#include "vm/cogit/optimizer/codegen/emitter.h"

Allocation *registers_new_allocation(Emitter *e);
void registers_start(Emitter *e);
void registers_enter_block(Emitter *e, Block *block);
// Whether a constant is in the register that the loop has set aside for it.
bool registers_loop_keeps(const Loop *loop, const Node *constant);
// Whether anything after the current node needs the value.
bool registers_is_live_after(const Emitter *e, const Node *value);
// How far off the value's next use is, seen from `position` in `loop`.
uint32_t registers_distance(const Node *value, uint32_t position, const Loop *loop);
// The value's word of the frame, assigned on first need.
int32_t registers_slot(Emitter *e, Node *value);
// Brings an input into a register, which keeps it during this node.
LirReg registers_use(Emitter *e, Node *value);
// The same, or an immediate or memory operand where that is as good.
LirOperand registers_use_operand(Emitter *e, Node *value);
static inline bool registers_is_wide(int64_t word) {
  return word < -(int64_t)lir_machine.largest_immediate || word > lir_machine.largest_immediate;
}
// One that is too wide for an instruction goes in a register, where it may serve again, if one is
// free. Ask after all that must have a register.
LirOperand registers_use_word(Emitter *e, int64_t word);
// Likewise gives a register to a Boolean that is about to be stored.
void registers_offer(Emitter *e, Node *value);
enum { NO_INPUT, FIRST_INPUT, ANY_INPUT };
// A register for the current node's result. It may be that of one of those inputs, if it dies.
LirReg registers_define(Emitter *e, uint32_t reusable_inputs);
// These say that a value, or the current node's result, is in `reg`.
void registers_assign(Emitter *e, LirReg reg, Node *value);
void registers_define_as(Emitter *e, LirReg reg);
// A register for the current node to work in.
LirReg registers_temporary(Emitter *e);
// These two read a value from wherever it is, and change no allocation. Storing may use `scratch`.
void registers_load(Emitter *e, LirReg reg, Node *value);
void registers_store(Emitter *e, Node *value, LirOperand memory);
// Brings the frame up to date with what is needed after this node, or during it by its snapshot.
void registers_spill_live(Emitter *e);
// Forgets the contents of these registers.
void registers_clobber(Emitter *e, uint64_t registers);

#endif  // VM_COGIT_OPTIMIZER_CODEGEN_REGISTERS_H_
