// The assembler's state, shared by the files of this folder.
#ifndef VM_COGIT_LIR_ASSEMBLY_H
#define VM_COGIT_LIR_ASSEMBLY_H

#include "vm/cogit/lir/backend.h"
#include "vm/cogit/lir/lir.h"

// A place in the code that does not depend on the sizes of fixups.
typedef struct {
  uint32_t raw;
  uint32_t fixups_before;
} LirPosition;

typedef struct {
  void *items;
  size_t capacity;  // in bytes
} LirArray;

typedef struct LirAssembly {
  LirEmitter emitter;  // the fixups end with an empty one, which counts all the holes
  LirArray raw, fixups, linked;
  LirArray labels;     // a LirPosition for each label
  LirArray positions;  // and for each instruction, when listing
  LirArray comments;   // strings, found by their instruction's `immediate`
  size_t comments_size;
  uint32_t size;
  uintptr_t pool, address;
} LirAssembly;

// Makes room for `size` bytes, keeping the contents; else notes that memory ran out.
bool lir_reserve(Lir *lir, LirArray *array, size_t size);

static inline uint32_t lir_position_offset(const LirAssembly *assembly, LirPosition position) {
  return position.raw + assembly->emitter.fixups[position.fixups_before].holes;
}

// Emits any instruction but a label, a comment or an alignment (expansion.c).
void lir_lower(LirEmitter *e, LirInstruction in);
// Gives it the one spelling that back ends meet. False if it has no effect.
bool lir_simplify(LirInstruction *in);
// Whether one instruction, `both`, does the work of two neighbours (combining.c).
bool lir_combine(const LirInstruction *in, const LirInstruction *next, LirInstruction *both);

// One line of text, with the CPU's register names.
void lir_format(const LirInstruction *in, char *text, size_t capacity);

#endif
