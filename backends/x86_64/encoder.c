#include "backends/x86_64/encoder.h"

#include <assert.h>

// A displacement's `bits` count the instruction's bytes that follow it; a conditional jump's are
// its condition.
enum { FORM_DISPLACEMENT, FORM_JUMP, FORM_CONDITIONAL, FORM_ORDERED_EQUAL };
enum {
  REX = 0x40,
  REX_W = 0x48,
  EVEX = 0x62,
  VEX_LONG = 0xC4,
  VEX_SHORT = 0xC5,
  CALL_RELATIVE = 0xE8,
  JUMP_RELATIVE = 0xE9,
  JUMP_SHORT = 0xEB,
  JUMP_IF_SHORT = 0x70
};

// Leaves room for the length of an instruction, and for x64_displaced.
#define REACH ((INT64_C(1) << 31) - 64)

// ---- Operands

bool backend_has_address(const LirEmitter *e, LirOperand memory, unsigned log_size) {
  (void)log_size;
  if (memory.kind == LIR_OPERAND_MEMORY) return memory.value >= INT32_MIN && memory.value < REACH;
  return memory.kind == LIR_OPERAND_POOL || lir_is_near(e, memory.value, REACH);
}

X64Rm x64_rm(LirOperand operand) {
  if (operand.kind == LIR_OPERAND_REGISTER) return x64_direct(x64_reg(operand.reg));
  if (operand.kind != LIR_OPERAND_MEMORY) {
    return (X64Rm){operand.value, operand.kind == LIR_OPERAND_POOL ? X64_IN_POOL : X64_NEAR_ADDRESS,
                   X64_NO_REG, X64_NO_REG, 0};
  }
  X64Reg index = operand.index == LIR_NO_REG ? X64_NO_REG : x64_reg(operand.index);
  return x64_indexed(x64_reg(operand.reg), index, operand.shift, operand.value);
}

bool x64_try_literal(LirEmitter *e, int64_t word, X64Rm *rm) {
  *rm = (X64Rm){lir_literal(e, word), X64_LITERAL, X64_NO_REG, X64_NO_REG, 0};
  return rm->offset >= 0;
}

// The fourth bit of each register, as a REX prefix has them.
static unsigned high_bits(X64Reg reg, X64Rm rm) {
  return (reg & 8U) >> 1 | (rm.index & 8U) >> 2 | (rm.base & 8U) >> 3;
}

static void put_opcode(LirEmitter *e, uint32_t opcode, X64Reg reg, X64Rm rm) {
  unsigned prefix = opcode >> 16 & 0xFF;
  if (prefix != 0) lir_put8(e, prefix);
  unsigned rex = (opcode & X64_WIDE) >> 5 | high_bits(reg, rm);
  // Without a REX prefix, byte registers 4 to 7 are ah, ch, dh and bh.
  bool low_bytes = ((opcode & X64_BYTE_REG) != 0 && reg >= 4) ||
                   ((opcode & X64_BYTE_RM) != 0 && rm.mode == X64_REGISTER && rm.base >= 4);
  if (rex != 0 || low_bytes) lir_put8(e, REX | rex);
  if ((opcode & X64_0F) != 0) lir_put8(e, 0x0F);
  lir_put8(e, opcode);
}

// A displacement of one byte counts in `unit`s.
static void put_based(LirEmitter *e, unsigned reg_field, X64Rm rm, int64_t unit) {
  const bool is_short = rm.offset % unit == 0 && lir_fits_signed(rm.offset / unit, 8);
  if (rm.base == X64_NO_REG) {
    lir_put8(e, reg_field | X64_RSP);
    lir_put8(e, (unsigned)rm.shift << 6 | (rm.index & 7U) << 3 | X64_RBP);
    lir_put32(e, (uint32_t)rm.offset);
    return;
  }
  unsigned base = rm.base & 7U;
  // With no displacement, the code of rbp and r13 means pc-relative; that of rsp and r12 always
  // means that an index byte follows.
  unsigned mode = rm.offset == 0 && base != X64_RBP ? 0x00 : is_short ? 0x40 : 0x80;
  if (rm.index == X64_NO_REG && base != X64_RSP) {
    lir_put8(e, mode | reg_field | base);
  } else {
    lir_put8(e, mode | reg_field | X64_RSP);
    lir_put8(e, (rm.index == X64_NO_REG ? X64_RSP << 3
                                        : (unsigned)rm.shift << 6 | (rm.index & 7U) << 3) |
                    base);
  }
  if (mode == 0x40) lir_put8(e, (unsigned)(rm.offset / unit));
  if (mode == 0x80) lir_put32(e, (uint32_t)rm.offset);
}

static inline void put_operands(LirEmitter *e, uint32_t opcode, X64Reg reg, X64Rm rm, int64_t unit,
                                unsigned immediate_size, int64_t immediate) {
  static const uint8_t targets[] = {[X64_NEAR_ADDRESS] = LIR_TO_ADDRESS,
                                    [X64_IN_POOL] = LIR_TO_POOL,
                                    [X64_LITERAL] = LIR_TO_LITERAL};
  unsigned reg_field = ((reg | opcode >> 24) & 7U) << 3;
  if (rm.mode == X64_REGISTER) {
    lir_put8(e, 0xC0 | reg_field | (rm.base & 7U));
  } else if (rm.mode == X64_BASED) {
    put_based(e, reg_field, rm, unit);
  } else {
    lir_put8(e, reg_field | X64_RBP);
    lir_put_fixup(e, targets[rm.mode], rm.offset, FORM_DISPLACEMENT, 4, immediate_size);
  }
  lir_put32(e, (uint32_t)immediate);
  e->next -= 4 - immediate_size;
}

static void emit(LirEmitter *e, uint32_t opcode, X64Reg reg, X64Rm rm, unsigned immediate_size,
                 int64_t immediate) {
  put_opcode(e, opcode, reg, rm);
  put_operands(e, opcode, reg, rm, 1, immediate_size, immediate);
}

// The byte of a VEX or EVEX prefix that has the other register, and stands for the old prefixes.
static unsigned other_register_byte(uint32_t opcode, X64Reg other) {
  const uint32_t prefix = opcode & 0xFF0000;
  return (opcode & X64_WIDE) >> 1 | (other ^ 15U) << 3 |
         (prefix == X64_66   ? 1U
          : prefix == X64_F3 ? 2U
          : prefix == X64_F2 ? 3U
                             : 0U);
}

void x64_emit_vex(LirEmitter *e, uint32_t opcode, X64Reg reg, X64Reg other, X64Rm rm, int byte) {
  const unsigned high = (high_bits(reg, rm) ^ 7U) << 5;
  if ((high_bits(0, rm) | (opcode & (X64_WIDE | X64_0F38 | X64_0F3A))) == 0) {
    lir_put8(e, VEX_SHORT);
    lir_put8(e, (high & 0x80) | other_register_byte(opcode, other));
  } else {
    lir_put8(e, VEX_LONG);
    lir_put8(e, high | ((opcode & X64_0F3A) != 0 ? 3U : (opcode & X64_0F38) != 0 ? 2U : 1U));
    lir_put8(e, other_register_byte(opcode, other));
  }
  lir_put8(e, opcode);
  put_operands(e, opcode, reg, rm, 1, byte >= 0, byte);
}

void x64_emit_evex(LirEmitter *e, uint32_t opcode, X64Reg reg, X64Reg other, X64Rm rm, int byte) {
  enum { LOW_SIXTEEN_IN_0F = 0x11, ALWAYS_SET = 4, UNMASKED = 8, BROADCAST = 0x10 };
  lir_put8(e, EVEX);
  lir_put8(e, (high_bits(reg, rm) ^ 7U) << 5 | LOW_SIXTEEN_IN_0F);
  lir_put8(e, other_register_byte(opcode | X64_WIDE, other) | ALWAYS_SET);
  lir_put8(e, rm.mode == X64_REGISTER ? UNMASKED : UNMASKED | BROADCAST);
  lir_put8(e, opcode);
  put_operands(e, opcode, reg, rm, sizeof(int64_t), byte >= 0, byte);
}

void x64_emit(LirEmitter *e, uint32_t opcode, X64Reg reg, X64Rm rm) {
  emit(e, opcode, reg, rm, 0, 0);
}

void x64_emit_with_byte(LirEmitter *e, uint32_t opcode, X64Reg reg, X64Rm rm, unsigned byte) {
  emit(e, opcode, reg, rm, 1, byte);
}

// ---- Instructions

// The form of a 32-bit opcode for another size. The byte form is always one less.
static uint32_t sized(uint32_t opcode, unsigned log_size) {
  static const uint32_t flags[] = {X64_BYTE_RM, X64_66, 0, X64_WIDE};
  return (log_size == 0 ? opcode - 1 : opcode) | flags[log_size];
}

static unsigned immediate_size(unsigned log_size) { return log_size == 3 ? 4 : 1U << log_size; }

void x64_store(LirEmitter *e, unsigned log_size, X64Rm memory, X64Reg value) {
  x64_emit(e, sized(X64_MOV_STORE, log_size) | (log_size == 0 ? X64_BYTE_REG : 0), value, memory);
}

void x64_store_immediate(LirEmitter *e, unsigned log_size, X64Rm memory, int64_t value) {
  emit(e, sized(0xC7, log_size), 0, memory, immediate_size(log_size), value);
}

void x64_alu_immediate(LirEmitter *e, X64Alu operation, unsigned log_size, X64Rm rm,
                       int64_t value) {
  if (log_size != 0 && lir_fits_signed(value, 8)) {
    emit(e, X64_GROUP(sized(0x83, log_size), operation), 0, rm, 1, value);
  } else {
    emit(e, X64_GROUP(sized(0x81, log_size), operation), 0, rm, immediate_size(log_size), value);
  }
}

void x64_test_immediate(LirEmitter *e, unsigned log_size, X64Rm rm, int64_t mask) {
  if (log_size == 0 && rm.mode == X64_REGISTER && rm.base == X64_RAX) {
    lir_put8(e, 0xA8);
    lir_put8(e, (unsigned)mask);
  } else {
    emit(e, sized(0xF7, log_size), 0, rm, immediate_size(log_size), mask);
  }
}

void x64_imul_immediate(LirEmitter *e, X64Reg d, X64Reg a, int64_t factor) {
  bool small = lir_fits_signed(factor, 8);
  emit(e, X64_WIDE | (small ? 0x6B : 0x69), d, x64_direct(a), small ? 1 : 4, factor);
}

void x64_shift_immediate(LirEmitter *e, X64Shift shift, X64Reg reg, unsigned count) {
  uint32_t opcode = X64_GROUP(X64_WIDE | (count == 1 ? 0xD1 : 0xC1), shift);
  emit(e, opcode, 0, x64_direct(reg), count == 1 ? 0 : 1, count);
}

void x64_shift_by_cl(LirEmitter *e, X64Shift shift, X64Reg reg) {
  x64_group(e, X64_GROUP(X64_WIDE | 0xD3, shift), x64_direct(reg));
}

void x64_move(LirEmitter *e, X64Reg d, X64Rm source) {
  if (source.mode != X64_REGISTER || source.base != d)
    x64_emit(e, X64_WIDE | X64_MOV_LOAD, d, source);
}

// For the opcodes that hold a register in their low bits.
static void put_short_form(LirEmitter *e, uint32_t opcode, X64Reg reg) {
  put_opcode(e, opcode | (reg & 7U), 0, x64_direct(reg));
}

void x64_move_immediate(LirEmitter *e, X64Reg d, int64_t value) {
  if (value == 0) {
    x64_rr(e, x64_alu(X64_XOR), d, d);
  } else if ((uint64_t)value <= UINT32_MAX) {
    put_short_form(e, 0xB8, d);
    lir_put32(e, (uint32_t)value);
  } else if (lir_fits_signed(value, 32)) {
    x64_store_immediate(e, 3, x64_direct(d), value);
  } else {
    put_short_form(e, X64_WIDE | 0xB8, d);
    lir_put32(e, (uint32_t)value);
    lir_put32(e, (uint32_t)(value >> 32));
  }
}

void x64_push(LirEmitter *e, X64Reg reg) { put_short_form(e, 0x50, reg); }
void x64_pop(LirEmitter *e, X64Reg reg) { put_short_form(e, 0x58, reg); }

void x64_cqo(LirEmitter *e) {
  lir_put8(e, REX_W);
  lir_put8(e, 0x99);
}

// ---- Jumps

void x64_jump(LirEmitter *e, LirLabel label) {
  lir_put_fixup(e, LIR_TO_LABEL, label, FORM_JUMP, 2, 0);
}

void x64_jump_if(LirEmitter *e, X64Condition condition, LirLabel label) {
  lir_put_fixup(e, LIR_TO_LABEL, label, FORM_CONDITIONAL, 2, condition);
}

void x64_jump_if_ordered_equal(LirEmitter *e, LirLabel label) {
  lir_put_fixup(e, LIR_TO_LABEL, label, FORM_ORDERED_EQUAL, 4, X64_E);
}

void x64_call_label(LirEmitter *e, LirLabel label) {
  lir_put8(e, CALL_RELATIVE);
  lir_put_fixup(e, LIR_TO_LABEL, label, FORM_DISPLACEMENT, 4, 0);
}

bool x64_try_transfer_to_address(LirEmitter *e, bool call, int64_t address) {
  if (!lir_is_near(e, address, REACH)) return false;
  lir_put8(e, call ? CALL_RELATIVE : JUMP_RELATIVE);
  lir_put_fixup(e, LIR_TO_ADDRESS, address, FORM_DISPLACEMENT, 4, 0);
  return true;
}

// ---- Fixups

unsigned backend_fixup_size(const LirFixup *fixup, int64_t distance) {
  static const uint8_t short_sizes[] = {4, 2, 2, 4}, long_sizes[] = {4, 5, 6, 8};
  unsigned size = short_sizes[fixup->form];
  return lir_fits_signed(distance - size, 8) ? size : long_sizes[fixup->form];
}

static void write_displacement(uint8_t *bytes, int64_t displacement) {
  assert(lir_fits_signed(displacement, 32));
  int32_t narrow = (int32_t)displacement;
  memcpy(bytes, &narrow, sizeof narrow);
}

void backend_fill_fixup(const LirFixup *fixup, uint8_t *hole, uintptr_t address, uintptr_t target) {
  unsigned size = fixup->size;
  int64_t displacement = (int64_t)(target - (address + size));
  if (fixup->form == FORM_DISPLACEMENT) {
    write_displacement(hole, displacement - fixup->bits);
    return;
  }
  if (fixup->form == FORM_ORDERED_EQUAL) {
    size -= 2;
    *hole++ = JUMP_IF_SHORT | X64_P;
    *hole++ = (uint8_t)size;
  }
  if (size == 2) {
    hole[0] = fixup->form == FORM_JUMP ? JUMP_SHORT : (uint8_t)(JUMP_IF_SHORT | fixup->bits);
    hole[1] = (uint8_t)displacement;
    return;
  }
  if (fixup->form == FORM_JUMP) {
    *hole++ = JUMP_RELATIVE;
  } else {
    *hole++ = 0x0F;
    *hole++ = (uint8_t)(0x80 | fixup->bits);
  }
  write_displacement(hole, displacement);
}

void backend_fill_with_nops(uint8_t *bytes, size_t count) {
  enum { LONGEST = 8 };
  static const uint8_t nops[LONGEST][LONGEST] = {
      {0x90},
      {0x66, 0x90},
      {0x0F, 0x1F, 0x00},
      {0x0F, 0x1F, 0x40, 0x00},
      {0x0F, 0x1F, 0x44, 0x00, 0x00},
      {0x66, 0x0F, 0x1F, 0x44, 0x00, 0x00},
      {0x0F, 0x1F, 0x80, 0x00, 0x00, 0x00, 0x00},
      {0x0F, 0x1F, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00},
  };
  while (count > 0) {
    size_t size = count < LONGEST ? count : LONGEST;
    memcpy(bytes, nops[size - 1], size);
    bytes += size;
    count -= size;
  }
}
