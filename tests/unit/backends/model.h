// What the abstract instructions mean, in C, and random instances of them.
#ifndef TESTS_UNIT_BACKENDS_MODEL_H
#define TESTS_UNIT_BACKENDS_MODEL_H

#include "vm/cogit/lir/lir.h"

enum { MODEL_MEMORY_SIZE = 128 };

typedef struct {
  uint64_t registers[LIR_REGISTER_LIMIT];
  uint64_t branched;
  uint8_t memory[MODEL_MEMORY_SIZE];
} ModelState;

typedef struct {
  uint64_t seed;
  uintptr_t memory_address;  // where generated code sees ModelState.memory
  bool memory_is_pool;
} Model;

uint64_t model_random(Model *model, uint64_t limit);
// Mostly values at the edge of some encoding.
uint64_t model_edge_value(Model *model);

// Whether the model covers the opcode: all that neither transfer control nor touch the link, and
// that `lir` may have.
bool model_covers(const Lir *lir, LirOpcode opcode);

// A random state, and an instruction that is defined in it and branches to `label` if at all.
LirInstruction model_generate(Model *model, ModelState *state, LirOpcode opcode, LirLabel label);

// False if the instruction's result is not defined in this state.
bool model_execute(const Model *model, ModelState *state, const LirInstruction *in);

#endif
