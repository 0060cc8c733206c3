// Reading optimised frames, and rebuilding them for the interpreter. All but the last function are
// the OptimizerInterface's.
#ifndef VM_COGIT_OPTIMIZER_DEOPT_DEOPTIMIZE_H_
#define VM_COGIT_OPTIMIZER_DEOPT_DEOPTIMIZE_H_

#include "vm/cogit/optimizer/deopt/code.h"

uint32_t deoptimize_describe(const Frame *frame, Activation activations[MAX_INLINING_DEPTH]);
uint32_t deoptimize_activations_at(const void *owner, const void *address,
                                   Routine *routines[MAX_INLINING_DEPTH]);
void deoptimize_innermost_activation(Vm *vm, const Frame *frame, ActivationCursor *cursor);
Oop deoptimize_innermost_context(Vm *vm, const Frame *frame);
void deoptimize_outer_activation(const Frame *frame, ActivationCursor *cursor);
Oop deoptimize_outermost_self(Vm *vm, const Frame *frame);
bool deoptimize_keeps_objects(const Frame *frame);
void deoptimize_visit_frame(Vm *vm, Frame *frame, HeapVisitor *visitor);
Frame *deoptimize_frame(Vm *vm, Frame *frame);
// Makes Optimizer.leave_stub; NULL if the zone is full.
const uint8_t *deoptimize_make_stub(Vm *vm, OptimizerData *data);

#endif  // VM_COGIT_OPTIMIZER_DEOPT_DEOPTIMIZE_H_
