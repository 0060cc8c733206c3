// The abstract instructions for an Operator.
#ifndef VM_COGIT_OPERATORS_H_
#define VM_COGIT_OPERATORS_H_

#include "vm/cogit/lir/lir.h"
#include "vm/runtime/sends/primitive_table.h"

// These two take one that compares.
static inline LirCondition operator_integer_condition(Operator operation) {
  static const LirCondition conditions[] = {LIR_LT, LIR_GT, LIR_LE, LIR_GE, LIR_EQ, LIR_NE};
  return conditions[operation - OPERATOR_LESS];
}

static inline LirCondition operator_float_condition(Operator operation) {
  static const LirCondition conditions[] = {LIR_FLT, LIR_FGT, LIR_FLE, LIR_FGE, LIR_FEQ, LIR_FNE};
  return conditions[operation - OPERATOR_LESS];
}

static inline LirOpcode operator_float_opcode(Operator operation) {
  return operation == OPERATOR_ADD        ? LIR_FADD
         : operation == OPERATOR_SUBTRACT ? LIR_FSUB
         : operation == OPERATOR_MULTIPLY ? LIR_FMUL
                                          : LIR_FDIV;
}

#endif  // VM_COGIT_OPERATORS_H_
