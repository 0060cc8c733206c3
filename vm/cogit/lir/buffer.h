// Where instructions collect before assembly: labels and sections.
#ifndef VM_COGIT_LIR_BUFFER_H
#define VM_COGIT_LIR_BUFFER_H

#include <stddef.h>

#include "vm/cogit/lir/machine.h"
#include "vm/cogit/lir/opcodes.h"

typedef struct {
  LirInstruction *start, *next, *limit;
} LirSection;

enum { LIR_SECTION_COUNT = 5 };

// The fields are private to this folder; they are here so that emitting can be inlined.
typedef struct Lir {
  LirSection *section;  // being written: sections[0] is the hot one
  LirSection sections[LIR_SECTION_COUNT];
  uint32_t label_count;
  LirExtensions extensions;
  bool listing, checking, out_of_memory, is_assembled;
  LirInstruction discarded;  // written to once memory has run out
  struct LirAssembly *assembly;
  char fault[200];
} Lir;

LirInstruction *lir_grow_section(Lir *lir);

static inline void lir_emit(Lir *lir, LirInstruction instruction) {
  LirSection *section = lir->section;
  *(section->next != section->limit ? section->next++ : lir_grow_section(lir)) = instruction;
}

static inline LirLabel lir_new_label(Lir *lir) { return ++lir->label_count; }

static inline void lir_bind(Lir *lir, LirLabel label) {
  lir_emit(lir, (LirInstruction){.opcode = LIR_LABEL, .label = label});
}

// A new label, bound here.
static inline LirLabel lir_here(Lir *lir) {
  LirLabel label = lir_new_label(lir);
  lir_bind(lir, label);
  return label;
}

// What is emitted between these two lands after all the hot code, in order. A cold path starts
// with a label and must not fall off its end. They nest four deep, so a cold path can have its own.
void lir_begin_cold(Lir *lir);
void lir_end_cold(Lir *lir);

// How many instructions have been emitted, for size budgets.
size_t lir_instruction_count(const Lir *lir);

#endif
