// The contract of a back end, besides machine.h. It turns one abstract instruction at a time into
// bytes, and leaves a *fixup*, a hole in those bytes, wherever they depend on the final layout.
// It takes the forms that its CPU has and declines the others, which expansion.c then says in
// simpler instructions. Code is written as data, so a back end can be tested on any CPU.
#ifndef VM_COGIT_LIR_BACKEND_H
#define VM_COGIT_LIR_BACKEND_H

#include <string.h>

#include "vm/cogit/lir/machine.h"
#include "vm/cogit/lir/opcodes.h"

// Registers that only expansions name. LirMachine.hardware_numbers has them too.
enum {
  LIR_ZERO = LIR_FIRST_FLOAT - 4,  // If backend_has_zero_register. Only ever read.
  LIR_LINK,                        // If LIR_SAVE_LINK and LIR_RESTORE_LINK are declined.
  // The back end may use these two as well, once it has read its operands. But in a LIR_MOVE, a
  // LIR_ADD or an integer load or store it may use only the second, for a pc-relative address.
  // They may be one register if it takes all the instructions that are marked * below.
  LIR_VALUE_SCRATCH,
  LIR_ADDRESS_SCRATCH,
};

typedef enum {
  LIR_TO_LABEL,
  LIR_TO_ADDRESS,
  LIR_TO_POOL,
  LIR_TO_LITERAL,
  LIR_TO_ALIGNMENT
} LirTargetKind;

typedef struct {
  int64_t target;  // a label, an address, an offset in the pool or the literals, or an alignment
  uint32_t bits;   // the back end's own, as is `form`
  uint32_t raw;    // where the hole is among the emitted bytes
  uint32_t holes;  // the size of all earlier holes
  uint8_t target_kind;
  uint8_t form;
  uint8_t size;  // starts at the shortest form; only fixups to labels grow
} LirFixup;

// The most that one instruction may become.
enum { LIR_MAX_LOWERED_BYTES = 256, LIR_MAX_LOWERED_FIXUPS = 8 };
enum { LIR_MAX_LITERALS = 64 };

typedef struct {
  uint8_t *start, *next;
  LirFixup *fixups, *next_fixup;
  uintptr_t code_start, code_end;  // the code will land somewhere in between
  uintptr_t data_end;
  LirExtensions extensions;  // that the code may use
  uint32_t literal_count;
  int64_t literals[LIR_MAX_LITERALS];  // words that follow the code
} LirEmitter;

// The word's offset among the literals, or -1 if they are full.
static inline int64_t lir_literal(LirEmitter *e, int64_t word) {
  uint32_t index = 0;
  while (index < e->literal_count && e->literals[index] != word) index++;
  if (index == LIR_MAX_LITERALS) return -1;
  if (index == e->literal_count) e->literals[e->literal_count++] = word;
  return (int64_t)(index * sizeof word);
}

static inline void lir_put8(LirEmitter *e, unsigned byte) { *e->next++ = (uint8_t)byte; }

static inline void lir_put32(LirEmitter *e, uint32_t word) {
  memcpy(e->next, &word, sizeof word);
  e->next += sizeof word;
}

static inline void lir_put_fixup(LirEmitter *e, LirTargetKind kind, int64_t target, unsigned form,
                                 unsigned size, uint32_t bits) {
  *e->next_fixup++ = (LirFixup){.target = target,
                                .bits = bits,
                                .raw = (uint32_t)(e->next - e->start),
                                .target_kind = (uint8_t)kind,
                                .form = (uint8_t)form,
                                .size = (uint8_t)size};
}

// Whether `address` is in [-reach, reach) of every place where the code may land.
static inline bool lir_is_near(const LirEmitter *e, int64_t address, int64_t reach) {
  return address >= (int64_t)e->code_end - reach && address < (int64_t)e->code_start + reach;
}

static inline bool lir_fits_signed(int64_t value, unsigned bits) {
  return value >= -(INT64_C(1) << (bits - 1)) && value < (INT64_C(1) << (bits - 1));
}

static inline bool lir_is_single_bit(uint64_t value) {
  return value != 0 && (value & (value - 1)) == 0;
}

static inline uint64_t lir_low_bits(unsigned count) {
  return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline bool lir_is_base_and_offset(LirOperand memory) {
  return memory.kind == LIR_OPERAND_MEMORY && memory.index == LIR_NO_REG;
}

// For a fixup to a place in the pool or an absolute one.
static inline LirTargetKind lir_target_kind(LirOperand memory) {
  return memory.kind == LIR_OPERAND_POOL ? LIR_TO_POOL : LIR_TO_ADDRESS;
}

static inline bool lir_is_bit_test(LirCondition condition) {
  return condition == LIR_TEST_ZERO || condition == LIR_TEST_NONZERO;
}

extern const bool backend_has_zero_register;

enum { LIR_PAIR_LOG_SIZE = 4 };

// Whether an access of 2^log_size bytes can name `memory` as it is. Every back end has a base with
// an offset of nine bits, signed, and for single bytes the pool.
bool backend_has_address(const LirEmitter *e, LirOperand memory, unsigned log_size);

// Emits `in`, or declines it by answering false with nothing emitted. It may decline
//   - a right operand or a target that is not a plain register, except in LIR_MOVE;
//   - LIR_ADDRESS, except of the pool;
//   - LIR_LOAD_PAIR, LIR_STORE_PAIR, LIR_EXTRACT, LIR_FCONSTANT, LIR_SAVE_LINK, LIR_RESTORE_LINK;
//   - LIR_STORE_IMMEDIATE*, LIR_ADD_MEMORY*, LIR_COUNT_DOWN*, LIR_BRANCH_MEMORY*.
// It never meets
//   - a label, a comment, an alignment, or an address that it lacks;
//   - a move from memory (that is a load) or to the same register, or a shift by zero;
//   - LIR_SUB of an immediate (that is LIR_ADD), or LIR_SHL, LIR_SHR or LIR_SAR by one (LIR_MOVE);
//   - an instruction that needs an extension which it lacks.
// An immediate of LIR_ROR is 1 to 63. That of LIR_BRANCH32 is sign-extended from 32 bits, and so
// is its right operand in LIR_VALUE_SCRATCH. The count of LIR_ROTATE_BITS is taken modulo 64.
bool backend_lower(LirEmitter *e, const LirInstruction *in);

// A chance to emit two neighbours as one, before either is simplified. Else answers false.
bool backend_lower_both(LirEmitter *e, const LirInstruction *in, const LirInstruction *next);

// The size that a fixup needs when its label is `distance` bytes from the start of the hole.
unsigned backend_fixup_size(const LirFixup *fixup, int64_t distance);

// Fills the hole, which will be at `address`, with exactly fixup->size bytes.
void backend_fill_fixup(const LirFixup *fixup, uint8_t *hole, uintptr_t address, uintptr_t target);

void backend_fill_with_nops(uint8_t *bytes, size_t count);

const char *backend_register_name(LirReg reg);

// Describes the first instruction of `bytes` and answers its size. What it cannot decode, or all
// of it if the disassembly library is not installed, is shown as data.
size_t backend_disassemble(const uint8_t *bytes, size_t count, uintptr_t address, char *text,
                           size_t capacity);

#endif
