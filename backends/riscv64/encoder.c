// Immediates, addresses and pc-relative forms.
#include "backends/riscv64/encoder.h"

#include <assert.h>

#define ADDI 0x00000013U
#define AUIPC 0x00000017U
#define LUI 0x00000037U
#define JAL 0x0000006FU
#define STORES (RV_STORE ^ RV_LOAD)

// Of auipc and the 12 signed bits that follow it.
#define REACH ((INT64_C(1) << 31) - 4096)

// A fixup's `bits` are an instruction word, less the field that depends on the layout. In the last
// two forms an auipc precedes it, and fills its base register.
enum { FORM_BRANCH, FORM_JUMP, FORM_AFTER_AUIPC, FORM_STORE_AFTER_AUIPC };

static int64_t low_part(int64_t value) { return (int64_t)((uint64_t)value << 52) >> 52; }
static uint32_t upper_field(int64_t value) { return ((uint32_t)value + 0x800) & ~0xFFFU; }
static uint32_t immediate_field(int64_t value) { return (uint32_t)value << 20; }

static uint32_t store_field(int64_t offset) {
  return ((uint32_t)offset >> 5) << 25 | ((uint32_t)offset & 31) << 7;
}

// ---- Immediates

// Up to 32 bits, then twelve or more at a time: eight instructions at worst.
static void build_immediate(LirEmitter *e, RvReg d, int64_t value) {
  int64_t low = low_part(value);
  if (value == low) {
    rv_immediate(e, RV_ADD, d, RV_ZERO, low);
  } else if (lir_fits_signed(value, 32)) {
    lir_put32(e, LUI | upper_field(value) | d << 7);
    if (low != 0) rv_immediate(e, RV_ADDW, d, d, low);
  } else {
    int64_t rest = (int64_t)((uint64_t)value - (uint64_t)low);
    int shift = __builtin_ctzll((uint64_t)rest);
    // lui gives twelve zeros for nothing.
    if (!rv_fits_immediate(rest >> shift) && lir_fits_signed(rest >> shift, 20)) shift -= 12;
    build_immediate(e, d, rest >> shift);
    rv_immediate(e, RV_SLL, d, d, shift);
    if (low != 0) rv_immediate(e, RV_ADD, d, d, low);
  }
}

void rv_move_immediate(LirEmitter *e, RvReg d, int64_t value) {
  if (!lir_fits_signed(value, 32) && lir_is_near(e, value, REACH)) {
    rv_compute_address(e, d, lir_absolute((const void *)value));
  } else {
    build_immediate(e, d, value);
  }
}

// ---- Addresses

bool backend_has_address(const LirEmitter *e, LirOperand memory, unsigned log_size) {
  (void)log_size;
  if (memory.kind == LIR_OPERAND_MEMORY)
    return memory.index == LIR_NO_REG && rv_fits_immediate(memory.value);
  return memory.kind == LIR_OPERAND_POOL || lir_is_near(e, memory.value, REACH);
}

static uint32_t access_word(uint32_t opcode, unsigned log_size, RvReg reg, RvReg base) {
  return opcode | base << 15 | log_size << 12 | reg << ((opcode & STORES) != 0 ? 20 : 7);
}

void rv_access(LirEmitter *e, uint32_t opcode, unsigned log_size, RvReg reg, RvReg base,
               int64_t offset) {
  lir_put32(e, access_word(opcode, log_size, reg, base) |
                   ((opcode & STORES) != 0 ? store_field(offset) : immediate_field(offset)));
}

void rv_compute_address(LirEmitter *e, RvReg d, LirOperand memory) {
  lir_put_fixup(e, lir_target_kind(memory), memory.value, FORM_AFTER_AUIPC, 8,
                ADDI | d << 15 | d << 7);
}

void rv_access_nearby(LirEmitter *e, uint32_t opcode, unsigned log_size, RvReg reg,
                      LirOperand memory) {
  lir_put_fixup(e, lir_target_kind(memory), memory.value,
                (opcode & STORES) != 0 ? FORM_STORE_AFTER_AUIPC : FORM_AFTER_AUIPC, 8,
                access_word(opcode, log_size, reg, RV_ADDRESS_SCRATCH));
}

// ---- Branches

static uint32_t test_word(RvTest test) { return test.opcode | test.b << 20 | test.a << 15; }

static uint32_t branch_field(int64_t distance) {
  uint32_t bits = (uint32_t)distance;
  return (bits >> 12 & 1) << 31 | (bits >> 5 & 0x3F) << 25 | (bits >> 1 & 0xF) << 8 |
         (bits >> 11 & 1) << 7;
}

static uint32_t jump_field(int64_t distance) {
  uint32_t bits = (uint32_t)distance;
  return (bits >> 20 & 1) << 31 | (bits >> 1 & 0x3FF) << 21 | (bits >> 11 & 1) << 20 |
         (bits & 0xFF000);
}

// A jump must leave the pending link alone.
static uint32_t far_jump(RvReg link) {
  return RV_JALR | (link == RV_ZERO ? RV_VALUE_SCRATCH : link) << 15 | link << 7;
}

void rv_branch(LirEmitter *e, RvTest test, LirLabel label) {
  lir_put_fixup(e, LIR_TO_LABEL, label, FORM_BRANCH, 4, test_word(test));
}

void rv_jump(LirEmitter *e, RvReg link, LirLabel label) {
  lir_put_fixup(e, LIR_TO_LABEL, label, FORM_JUMP, 4, link);
}

bool rv_try_jump_to_address(LirEmitter *e, RvReg link, int64_t address) {
  if (!lir_is_near(e, address, REACH)) return false;
  lir_put_fixup(e, LIR_TO_ADDRESS, address, FORM_AFTER_AUIPC, 8, far_jump(link));
  return true;
}

uint8_t *rv_begin_skip(LirEmitter *e, RvTest test) {
  lir_put32(e, test_word(test));
  return e->next - 4;
}

void rv_end_skip(const LirEmitter *e, uint8_t *branch) {
  uint32_t word;
  memcpy(&word, branch, sizeof word);
  word |= branch_field(e->next - branch);
  memcpy(branch, &word, sizeof word);
}

// ---- Fixups

static unsigned jump_size(int64_t distance) { return lir_fits_signed(distance, 21) ? 4 : 8; }

unsigned backend_fixup_size(const LirFixup *fixup, int64_t distance) {
  if (fixup->form == FORM_JUMP) return jump_size(distance);
  return lir_fits_signed(distance, 13) ? 4 : 4 + jump_size(distance - 4);
}

static void write_with_auipc(uint32_t *words, uint32_t second, bool stores, int64_t distance) {
  assert(lir_fits_signed(distance + 0x800, 32));
  words[0] = AUIPC | upper_field(distance) | (second >> 15 & 31) << 7;
  words[1] = second | (stores ? store_field(distance) : immediate_field(distance));
}

static void write_jump(uint32_t *words, unsigned size, RvReg link, int64_t distance) {
  if (size == 4) {
    words[0] = JAL | jump_field(distance) | link << 7;
  } else {
    write_with_auipc(words, far_jump(link), false, distance);
  }
}

void backend_fill_fixup(const LirFixup *fixup, uint8_t *hole, uintptr_t address, uintptr_t target) {
  int64_t distance = (int64_t)(target - address);
  uint32_t words[3] = {0};
  if (fixup->form == FORM_JUMP) {
    write_jump(words, fixup->size, fixup->bits, distance);
  } else if (fixup->form != FORM_BRANCH) {
    write_with_auipc(words, fixup->bits, fixup->form == FORM_STORE_AFTER_AUIPC, distance);
  } else if (fixup->size == 4) {
    words[0] = fixup->bits | branch_field(distance);
  } else {
    // The opposite test skips over a jump.
    words[0] = (fixup->bits ^ RV_NEGATES) | branch_field(fixup->size);
    write_jump(words + 1, fixup->size - 4U, RV_ZERO, distance - 4);
  }
  memcpy(hole, words, fixup->size);
}

void backend_fill_with_nops(uint8_t *bytes, size_t count) {
  const uint32_t nop = ADDI;
  for (size_t i = 0; i < count; i += sizeof nop) memcpy(bytes + i, &nop, sizeof nop);
}
