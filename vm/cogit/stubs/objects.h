// The object format in abstract instructions: sequences that stubs and baseline code share.
#ifndef VM_COGIT_STUBS_OBJECTS_H_
#define VM_COGIT_STUBS_OBJECTS_H_

#include "vm/cogit/cogit.h"

#define R(i) LIR_R(i)
// Two registers that C preserves.
#define KEPT(i) LIR_R(lir_machine.volatile_count + (i))

enum { HEADER_SLOT_COUNT_BYTE = HEADER_SLOT_COUNT_SHIFT / 8, WORD_SHIFT = 3, FORMAT_BITS = 5 };

static inline void emit_branch_if_immediate(Lir *lir, LirReg value, LirLabel target) {
  lir_branch(lir, LIR_TEST_NONZERO, value, lir_imm(TAG_MASK), target);
}

static inline void emit_branch_unless_integer(Lir *lir, LirReg value, LirLabel target) {
  lir_branch(lir, LIR_TEST_ZERO, value, lir_imm(TAG_SMALL_INTEGER), target);
}

static inline void emit_load_slot(Lir *lir, LirReg result, LirReg object, int64_t index) {
  lir_load(lir, LIR_I64, result, slot_operand(object, index));
}

// The low word of a heap object's header, masked.
static inline void emit_header_bits(Lir *lir, LirReg result, LirReg object, uint64_t mask) {
  lir_load(lir, LIR_U32, result, lir_mem(object, 0));
  lir_and(lir, result, result, lir_imm((int64_t)mask));
}

static inline void emit_tag(Lir *lir, LirReg result, LirReg value, int64_t tag) {
  lir_shl(lir, result, value, lir_imm(TAG_BITS));
  lir_add(lir, result, result, lir_imm(tag));
}

static inline void emit_boolean(Lir *lir, LirReg result, bool value) {
  lir_add(lir, result, REG_NIL, lir_imm(value ? TRUE_OFFSET : FALSE_OFFSET));
}

// Of any value; the registers differ.
void emit_class_index(Lir *lir, LirReg result, LirReg value);

// Leaves an unfilled object of fewer than 255 slots in R0, and changes `scratch`.
void emit_allocate(Lir *lir, const Stubs *stubs, uint32_t class_index, uint32_t format,
                   uint32_t slot_count, LirReg scratch);

// As routine_fits_receiver, for which a forwarder has no fields. Changes R4, R5 and R7.
void emit_check_receiver_fits(Lir *lir, LirReg routine, LirOperand receiver, LirLabel unfit);

// Branches to `done` unless `value` is a young object. Changes `scratch`.
void emit_branch_unless_young(Lir *lir, LirReg value, LirReg scratch, LirLabel done);

#endif  // VM_COGIT_STUBS_OBJECTS_H_
