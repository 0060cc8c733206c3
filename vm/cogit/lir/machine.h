// What the front end may know about the CPU. The back end that is linked in defines it.
#ifndef VM_COGIT_LIR_MACHINE_H
#define VM_COGIT_LIR_MACHINE_H

#include <stddef.h>

#include "vm/cogit/lir/operand.h"

typedef struct {
  const char *name;        // that of its folder in backends/
  uint8_t general_count;   // LIR_R(0) to LIR_R(general_count - 1): 23 on ARM64, 11 on x86_64
  uint8_t volatile_count;  // how many of those, from LIR_R(0), C may change: 16 and 8
  uint8_t float_count;     // 23 and 15
  LirReg c_result;
  const uint8_t *hardware_numbers;  // by LirReg: how the CPU's instructions encode each
  // Whether `d == a` saves a move in arithmetic, and memory operands save a load. Only a hint.
  bool two_address;
  int32_t largest_immediate;  // That a comparison takes at no cost. Only a hint.
} LirMachine;

extern const LirMachine lir_machine;

// A set of what a CPU may have beyond the oldest of its kind. The other bits are a back end's own.
typedef uint32_t LirExtensions;
// It can add to and turn the bits of float registers, and has a fused multiply and add.
enum { LIR_EXTENSION_BITS = 1 };
// Those of the CPU that this runs on.
LirExtensions lir_machine_extensions(void);

// NULL if this build can generate code for this CPU, else the reason. When it cannot, the front
// end must not assemble anything.
const char *lir_machine_refusal(void);

#endif
