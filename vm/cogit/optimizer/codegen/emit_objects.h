// The nodes that touch objects: classes, slots and allocation. This finds their registers,
// and vm/cogit/objects knows the format.
#ifndef VM_COGIT_OPTIMIZER_CODEGEN_EMIT_OBJECTS_H_
#define VM_COGIT_OPTIMIZER_CODEGEN_EMIT_OBJECTS_H_

#include "vm/cogit/optimizer/codegen/safepoints.h"

// Of any value, which may be a forwarder. The registers differ.
void objects_load_any_class_index(Emitter *e, LirReg result, LirReg value);
// Of what is no immediate.
void objects_load_class_index(Emitter *e, LirReg result, LirReg object);
// Where a load or store goes. Its index, if it has one, is the operand of that number.
LirOperand objects_address_of(Emitter *e, const Node *access, uint32_t index_operand);
void objects_emit_class_index(Emitter *e);
void objects_emit_check_class(Emitter *e);
void objects_emit_follow(Emitter *e);
void objects_emit_check_same(Emitter *e);
void objects_emit_check_index(Emitter *e);
void objects_emit_size(Emitter *e);
void objects_emit_compare_bytes(Emitter *e);
void objects_emit_load(Emitter *e);
void objects_emit_store(Emitter *e);
void objects_emit_allocate(Emitter *e);
void objects_emit_allocate_filled(Emitter *e);
void objects_emit_ensure_context(Emitter *e);

#endif  // VM_COGIT_OPTIMIZER_CODEGEN_EMIT_OBJECTS_H_
