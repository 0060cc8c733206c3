// Immediates, addressing modes and pc-relative forms.
#include "backends/arm64/encoder.h"

#include <assert.h>

#define ADD_IMMEDIATE 0x91000000U
#define LOGICAL_IMMEDIATE 0x12000000U
#define MOVN 0x92800000U
#define MOVZ 0xD2800000U
#define MOVK 0xF2800000U
#define FMOV_IMMEDIATE 0x1E601000U
#define MOVI_ZERO 0x2F00E400U
#define ADRP 0x90000000U
#define B_COND 0x54000000U
#define CBZ 0x34000000U
#define TBZ 0x36000000U
#define IF_NONZERO 0x01000000U  // turns cbz and tbz into cbnz and tbnz
#define SCALED_OFFSET 0x01000000U
#define REGISTER_OFFSET 0x00206800U
#define TOP_THREE_BITS 0xE0000000U  // an arithmetic or logical opcode's width and operation

#define BRANCH_REACH (INT64_C(1) << 27)
#define ADRP_REACH ((INT64_C(1) << 32) - 4096)

// A fixup's `bits` are its instruction word, less the field that depends on the layout.
enum {
  FORM_BRANCH,
  FORM_CONDITIONAL,
  FORM_ON_REGISTER,
  FORM_ON_BIT,
  FORM_ADRP,
  FORM_ADD_LOW,
  FORM_ACCESS_LOW
};

// ---- Immediates

bool a64_try_arithmetic(LirEmitter *e, uint32_t opcode, A64Reg d, A64Reg n, int64_t value) {
  if (!lir_fits_signed(value, 25)) return false;
  // Adding -x sets the flags exactly as subtracting x does, unless x is zero.
  if (value < 0) {
    value = -value;
    opcode ^= A64_SUBTRACTS;
  }
  uint32_t field = (uint32_t)value;
  if (field > 0xFFF) {
    if ((field & ~0xFFF000U) != 0) return false;
    field = 0x1000U | field >> 12;
  }
  a64_rr(e, (opcode & TOP_THREE_BITS) | (ADD_IMMEDIATE & ~A64_WIDE) | field << 10, d, n);
  return true;
}

static uint64_t rotate_right(uint64_t value, unsigned count) {
  return value >> (count & 63) | value << (-count & 63);
}

// A logical immediate repeats an element of 2 to 64 bits that is one rotated run of ones.
static bool encode_bitmask(uint64_t value, uint32_t *fields) {
  if (value == 0 || value == UINT64_MAX) return false;
  // Rotate so that a run starts at bit 0; the element is that run and the zeros at the top.
  uint64_t without_low_run = value & (value + 1);
  unsigned rotation = without_low_run == 0 ? 0 : (unsigned)__builtin_ctzll(without_low_run);
  uint64_t normal = rotate_right(value, rotation);
  unsigned ones = (unsigned)__builtin_ctzll(~normal);
  unsigned size = ones + (unsigned)__builtin_clzll(normal);
  if (rotate_right(value, size) != value) return false;
  uint32_t immr = -rotation & (size - 1);
  uint32_t imms = (-(size << 1) | (ones - 1)) & 0x3F;
  *fields = (size >> 6) << 22 | immr << 16 | imms << 10;
  return true;
}

bool a64_try_logical(LirEmitter *e, uint32_t opcode, A64Reg d, A64Reg n, uint64_t value) {
  if ((opcode & A64_WIDE) == 0) value = (uint32_t)value | value << 32;
  uint32_t fields;
  if (!encode_bitmask(value, &fields)) return false;
  a64_rr(e, (opcode & TOP_THREE_BITS) | LOGICAL_IMMEDIATE | fields, d, n);
  return true;
}

static unsigned halfwords_other_than(uint64_t value, uint16_t background) {
  unsigned count = 0;
  for (unsigned shift = 0; shift < 64; shift += 16)
    count += (uint16_t)(value >> shift) != background;
  return count;
}

static void move_wide(LirEmitter *e, uint32_t opcode, A64Reg d, uint16_t halfword, unsigned shift) {
  lir_put32(e, opcode | (shift / 16) << 21 | (uint32_t)halfword << 5 | d);
}

// A repeating pattern in which one halfword differs, as in the reciprocal of 5.
static bool try_patched_pattern(LirEmitter *e, A64Reg d, uint64_t bits) {
  for (unsigned shift = 0; shift < 64; shift += 16) {
    uint64_t halfword = UINT64_C(0xFFFF) << shift;
    if (a64_try_logical(e, A64_ORR, d, A64_ZR,
                        (bits & ~halfword) | (rotate_right(bits, 32) & halfword))) {
      move_wide(e, MOVK, d, (uint16_t)(bits >> shift), shift);
      return true;
    }
  }
  return false;
}

void a64_move_immediate(LirEmitter *e, A64Reg d, int64_t value) {
  uint64_t bits = (uint64_t)value;
  unsigned over_zeros = halfwords_other_than(bits, 0);
  unsigned over_ones = halfwords_other_than(bits, 0xFFFF);
  if (over_zeros > 1 && over_ones > 1) {
    if (a64_try_logical(e, A64_ORR, d, A64_ZR, bits)) return;
    if (bits >> 32 == 0 && a64_try_logical(e, A64_ORR & ~A64_WIDE, d, A64_ZR, bits)) return;
  }
  if (over_zeros > 2 && over_ones > 2) {
    if (try_patched_pattern(e, d, bits)) return;
    if (lir_is_near(e, value, ADRP_REACH)) {
      a64_compute_address(e, d, lir_absolute((const void *)value));
      return;
    }
  }
  uint16_t background = over_ones < over_zeros ? 0xFFFF : 0;
  uint64_t different = background != 0 ? ~bits : bits;
  unsigned first = different == 0 ? 0 : (unsigned)__builtin_ctzll(different) & ~15U;
  move_wide(e, background != 0 ? MOVN : MOVZ, d, (uint16_t)(different >> first), first);
  for (unsigned shift = first + 16; shift < 64; shift += 16) {
    if ((uint16_t)(different >> shift) != 0)
      move_wide(e, MOVK, d, (uint16_t)(bits >> shift), shift);
  }
}

bool a64_try_add(LirEmitter *e, A64Reg d, A64Reg n, int64_t value) {
  if (a64_try_arithmetic(e, A64_ADD, d, n, value)) return true;
  return a64_try_arithmetic(e, A64_ADD, d, n, value - value % 4096) &&
         a64_try_arithmetic(e, A64_ADD, d, d, value % 4096);
}

bool a64_try_float_constant(LirEmitter *e, A64Reg d, uint64_t bits) {
  // The immediate form has a sign, three bits of exponent and four of fraction.
  unsigned high_exponent = (unsigned)(bits >> 54) & 0x1FF;
  uint32_t field = (uint32_t)(bits >> 63) << 7 | ((uint32_t)(bits >> 48) & 0x7F);
  if (bits != 0 && (bits << 16 != 0 || (high_exponent != 0x100 && high_exponent != 0x0FF)))
    return false;
  lir_put32(e, bits == 0 ? MOVI_ZERO | d : FMOV_IMMEDIATE | field << 13 | d);
  return true;
}

// ---- Addresses

static bool is_aligned(int64_t offset, unsigned log_size) {
  return ((uint64_t)offset & lir_low_bits(log_size)) == 0;
}

static bool fits_scaled(int64_t offset, unsigned log_size) {
  return offset >= 0 && is_aligned(offset, log_size) && offset >> log_size < 4096;
}

bool backend_has_address(const LirEmitter *e, LirOperand memory, unsigned log_size) {
  int64_t offset = memory.value;
  if (log_size == LIR_PAIR_LOG_SIZE)
    return lir_is_base_and_offset(memory) && a64_pair_reaches(offset);
  if (lir_is_base_and_offset(memory))
    return fits_scaled(offset, log_size) || lir_fits_signed(offset, 9);
  if (memory.kind == LIR_OPERAND_MEMORY)
    return offset == 0 && (memory.shift == 0 || memory.shift == log_size);
  return is_aligned(offset, log_size) &&
         (memory.kind == LIR_OPERAND_POOL || lir_is_near(e, offset, ADRP_REACH));
}

// The page goes to `page`; `word` adds the place in it.
static void reach_by_page(LirEmitter *e, A64Reg page, LirOperand memory, unsigned form,
                          uint32_t word) {
  lir_put_fixup(e, lir_target_kind(memory), memory.value, FORM_ADRP, 4, ADRP | page);
  lir_put_fixup(e, lir_target_kind(memory), memory.value, form, 4, word | page << 5);
}

void a64_compute_address(LirEmitter *e, A64Reg d, LirOperand memory) {
  reach_by_page(e, d, memory, FORM_ADD_LOW, ADD_IMMEDIATE | d);
}

void a64_access(LirEmitter *e, uint32_t opcode, unsigned log_size, A64Reg reg, LirOperand memory) {
  uint32_t word = opcode | log_size << 30 | reg;
  if (memory.kind != LIR_OPERAND_MEMORY) {
    reach_by_page(e, A64_ADDRESS_SCRATCH, memory, FORM_ACCESS_LOW, word | SCALED_OFFSET);
    return;
  }
  if (memory.index != LIR_NO_REG) {
    word |= REGISTER_OFFSET | a64_reg(memory.index) << 16 | (uint32_t)(memory.shift != 0) << 12;
  } else if (fits_scaled(memory.value, log_size)) {
    word |= SCALED_OFFSET | (uint32_t)(memory.value >> log_size) << 10;
  } else {
    word |= ((uint32_t)memory.value & 0x1FF) << 12;
  }
  lir_put32(e, word | a64_reg(memory.reg) << 5);
}

// ---- Branches

void a64_branch(LirEmitter *e, uint32_t opcode, LirLabel label) {
  lir_put_fixup(e, LIR_TO_LABEL, label, FORM_BRANCH, 4, opcode);
}

void a64_branch_if(LirEmitter *e, A64Condition condition, LirLabel label) {
  lir_put_fixup(e, LIR_TO_LABEL, label, FORM_CONDITIONAL, 4, B_COND | condition);
}

void a64_branch_on_register(LirEmitter *e, bool if_zero, bool wide, A64Reg reg, LirLabel label) {
  uint32_t word = CBZ | (wide ? A64_WIDE : 0) | (if_zero ? 0 : IF_NONZERO) | reg;
  lir_put_fixup(e, LIR_TO_LABEL, label, FORM_ON_REGISTER, 4, word);
}

void a64_branch_on_bit(LirEmitter *e, bool if_zero, A64Reg reg, unsigned bit, LirLabel label) {
  uint32_t word = TBZ | (bit >> 5) << 31 | (if_zero ? 0 : IF_NONZERO) | (bit & 31) << 19 | reg;
  lir_put_fixup(e, LIR_TO_LABEL, label, FORM_ON_BIT, 4, word);
}

bool a64_try_branch_to_address(LirEmitter *e, uint32_t opcode, int64_t address) {
  if (!lir_is_near(e, address, BRANCH_REACH)) return false;
  lir_put_fixup(e, LIR_TO_ADDRESS, address, FORM_BRANCH, 4, opcode);
  return true;
}

// ---- Fixups

unsigned backend_fixup_size(const LirFixup *fixup, int64_t distance) {
  if (fixup->form == FORM_BRANCH) return 4;
  return lir_fits_signed(distance, fixup->form == FORM_ON_BIT ? 16 : 21) ? 4 : 8;
}

static uint32_t direct_branch(uint32_t opcode, int64_t distance) {
  assert(distance % 4 == 0 && lir_fits_signed(distance, 28));
  return opcode | ((uint32_t)(distance / 4) & 0x3FFFFFF);
}

static uint32_t pc_relative(uint32_t word, int64_t field) {
  return word | ((uint32_t)field & 3) << 29 | ((uint32_t)(field >> 2) & 0x7FFFF) << 5;
}

void backend_fill_fixup(const LirFixup *fixup, uint8_t *hole, uintptr_t address, uintptr_t target) {
  int64_t distance = (int64_t)(target - address);
  int64_t pages = (int64_t)((target >> 12) - (address >> 12));
  uint32_t in_page = target & 0xFFF;
  uint32_t bits = fixup->bits;
  uint32_t words[2] = {0};
  switch (fixup->form) {
    case FORM_BRANCH:
      words[0] = direct_branch(bits, distance);
      break;
    case FORM_ADRP:
      words[0] = pc_relative(bits, pages);
      break;
    case FORM_ADD_LOW:
      words[0] = bits | in_page << 10;
      break;
    case FORM_ACCESS_LOW:
      words[0] = bits | (in_page >> (bits >> 30)) << 10;
      break;
    default:
      if (fixup->size == 4) {
        words[0] =
            bits | ((uint32_t)(distance / 4) & (fixup->form == FORM_ON_BIT ? 0x3FFFU : 0x7FFFFU))
                       << 5;
      } else {
        // The opposite test skips over a direct branch.
        words[0] = (bits ^ (fixup->form == FORM_CONDITIONAL ? 1 : IF_NONZERO)) | 2 << 5;
        words[1] = direct_branch(A64_B, distance - 4);
      }
      break;
  }
  memcpy(hole, words, fixup->size);
}

void backend_fill_with_nops(uint8_t *bytes, size_t count) {
  const uint32_t nop = A64_NOP;
  for (size_t i = 0; i < count; i += sizeof nop) memcpy(bytes + i, &nop, sizeof nop);
}
