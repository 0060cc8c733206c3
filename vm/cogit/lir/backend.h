// The contract of a back end, besides machine.h. It turns one abstract instruction at a time into
// bytes, and leaves a *fixup*, a hole in those bytes, wherever they depend on the final layout.
#ifndef VM_COGIT_LIR_BACKEND_H
#define VM_COGIT_LIR_BACKEND_H

#include <string.h>

#include "vm/cogit/lir/machine.h"
#include "vm/cogit/lir/opcodes.h"

typedef enum { LIR_TO_LABEL, LIR_TO_ADDRESS, LIR_TO_POOL, LIR_TO_ALIGNMENT } LirTargetKind;

typedef struct {
  int64_t target;  // a label, an address, an offset in the pool or an alignment
  uint32_t bits;   // the back end's own, as is `form`
  uint32_t raw;    // where the hole is among the emitted bytes
  uint32_t holes;  // the size of all earlier holes
  uint8_t target_kind;
  uint8_t form;
  uint8_t size;  // starts at the shortest form; only fixups to labels grow
} LirFixup;

// The most that one call of backend_lower may emit.
enum { LIR_MAX_LOWERED_BYTES = 256, LIR_MAX_LOWERED_FIXUPS = 4 };

typedef struct {
  uint8_t *start, *next;
  LirFixup *fixups, *next_fixup;
  uintptr_t code_start, code_end;  // the code will land somewhere in between
  uintptr_t data_end;
} LirEmitter;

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

static inline bool lir_is_bit_test(LirCondition condition) {
  return condition == LIR_TEST_ZERO || condition == LIR_TEST_NONZERO;
}

// Emits `in`, which is never a label, a comment or an alignment. `next` follows it in the code;
// answers true if that was emitted too.
bool backend_lower(LirEmitter *e, const LirInstruction *in, const LirInstruction *next);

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
