// ARMv8.0 encodings. An opcode is the instruction word with every operand field zero, in its
// 64-bit form; clearing A64_WIDE gives the 32-bit form of the integer ones.
#ifndef BACKENDS_ARM64_ENCODER_H
#define BACKENDS_ARM64_ENCODER_H

#include "backends/arm64/registers.h"
#include "vm/cogit/lir/backend.h"

#define A64_WIDE 0x80000000U
#define A64_SUBTRACTS 0x40000000U  // turns an addition into a subtraction
#define A64_SETS_FLAGS 0x20000000U

// Registers d, n and m, where m may be shifted.
#define A64_ADD 0x8B000000U
#define A64_SUB (A64_ADD | A64_SUBTRACTS)
#define A64_AND 0x8A000000U
#define A64_ORR 0xAA000000U
#define A64_ORN 0xAA200000U
#define A64_EOR 0xCA000000U
#define A64_ANDS 0xEA000000U

// Registers d, n and m.
#define A64_MUL 0x9B007C00U
#define A64_MSUB 0x9B008000U  // with the minuend at bit 10
#define A64_SMULH 0x9B407C00U
#define A64_UMULH 0x9BC07C00U
#define A64_SDIV 0x9AC00C00U
#define A64_LSLV 0x9AC02000U
#define A64_LSRV 0x9AC02400U
#define A64_ASRV 0x9AC02800U
#define A64_RORV 0x9AC02C00U
#define A64_CSEL 0x9A800000U  // with the condition at bit 12
#define A64_EXTR 0x93C00000U  // with the lowest bit at bit 10
#define A64_FADD 0x1E602800U
#define A64_FSUB 0x1E603800U
#define A64_FMUL 0x1E600800U
#define A64_FDIV 0x1E601800U
#define A64_FCMP 0x1E602000U

// Registers d and n.
#define A64_FMOV 0x1E604000U
#define A64_FABS 0x1E60C000U
#define A64_FSQRT 0x1E61C000U
#define A64_FCVT_TO_SINGLE 0x1E624000U
#define A64_FCVT_TO_DOUBLE 0x1E22C000U
#define A64_SCVTF 0x9E620000U
#define A64_FCVTZS 0x9E780000U
#define A64_FMOV_FROM_GENERAL 0x9E670000U
#define A64_FMOV_TO_GENERAL 0x9E660000U

#define A64_SBFM 0x93400000U
#define A64_UBFM 0xD3400000U

// Loads and stores: these are the unscaled forms, of one byte.
#define A64_STORE 0x38000000U
#define A64_LOAD 0x38400000U
#define A64_LOAD_SIGNED 0x38800000U
#define A64_FLOAT_ACCESS 0x04000000U

#define A64_STP 0xA9000000U
#define A64_STP_FLOAT 0x6D000000U
#define A64_PAIR_LOADS 0x00400000U  // turns a paired store into a load
#define A64_STP_PRE_INDEX 0xA9800000U
#define A64_LDP_POST_INDEX 0xA8C00000U

#define A64_B 0x14000000U
#define A64_BL 0x94000000U
#define A64_BR 0xD61F0000U
#define A64_BLR 0xD63F0000U
#define A64_RET 0xD65F03C0U
#define A64_NOP 0xD503201FU
#define A64_BRK 0xD4200000U

typedef enum {
  A64_EQ,
  A64_NE,
  A64_HS,
  A64_LO,
  A64_MI,
  A64_PL,
  A64_VS,
  A64_VC,
  A64_HI,
  A64_LS,
  A64_GE,
  A64_LT,
  A64_GT,
  A64_LE,
} A64Condition;

static inline void a64_rr(LirEmitter *e, uint32_t opcode, A64Reg d, A64Reg n) {
  lir_put32(e, opcode | n << 5 | d);
}

static inline void a64_rrr(LirEmitter *e, uint32_t opcode, A64Reg d, A64Reg n, A64Reg m) {
  a64_rr(e, opcode | m << 16, d, n);
}

// To be combined with an opcode whose `m` may be shifted.
static inline uint32_t a64_shift(LirShift direction, unsigned amount) {
  return (uint32_t)direction << 22 | amount << 10;
}

static inline void a64_bitfield(LirEmitter *e, uint32_t opcode, A64Reg d, A64Reg n,
                                unsigned rotation, unsigned top) {
  a64_rr(e, opcode | rotation << 16 | top << 10, d, n);
}

static inline bool a64_pair_reaches(int64_t offset) {
  return offset % 8 == 0 && lir_fits_signed(offset, 10);
}

static inline void a64_pair(LirEmitter *e, uint32_t opcode, A64Reg first, A64Reg second,
                            A64Reg base, int64_t offset) {
  a64_rr(e, opcode | ((uint32_t)(offset / 8) & 0x7FU) << 15 | second << 10, first, base);
}

// These emit the immediate form of an opcode above, or answer false if `value` does not fit one.
bool a64_try_arithmetic(LirEmitter *e, uint32_t opcode, A64Reg d, A64Reg n, int64_t value);
bool a64_try_logical(LirEmitter *e, uint32_t opcode, A64Reg d, A64Reg n, uint64_t value);

// One or two additions, which leave the flags alone.
bool a64_try_add(LirEmitter *e, A64Reg d, A64Reg n, int64_t value);
bool a64_try_float_constant(LirEmitter *e, A64Reg d, uint64_t bits);

void a64_move_immediate(LirEmitter *e, A64Reg d, int64_t value);

// These take what backend_has_address allows. The first takes only a place in the pool or an
// absolute one, for which the second changes A64_ADDRESS_SCRATCH.
void a64_compute_address(LirEmitter *e, A64Reg d, LirOperand memory);
void a64_access(LirEmitter *e, uint32_t opcode, unsigned log_size, A64Reg reg, LirOperand memory);

// Branches to labels, at any distance.
void a64_branch(LirEmitter *e, uint32_t opcode, LirLabel label);  // A64_B or A64_BL
void a64_branch_if(LirEmitter *e, A64Condition condition, LirLabel label);
void a64_branch_on_register(LirEmitter *e, bool if_zero, bool wide, A64Reg reg, LirLabel label);
void a64_branch_on_bit(LirEmitter *e, bool if_zero, A64Reg reg, unsigned bit, LirLabel label);
// False if a direct branch may not reach.
bool a64_try_branch_to_address(LirEmitter *e, uint32_t opcode, int64_t address);

#endif
