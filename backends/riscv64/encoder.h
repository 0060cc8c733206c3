// RV64G encodings; no compressed ones. An opcode is the instruction word with every operand zero.
#ifndef BACKENDS_RISCV64_ENCODER_H
#define BACKENDS_RISCV64_ENCODER_H

#include "backends/riscv64/registers.h"
#include "vm/cogit/lir/backend.h"

// Three registers. All but the subtraction have a form with an immediate: see rv_immediate.
#define RV_ADD 0x00000033U
#define RV_SUB 0x40000033U
#define RV_SLL 0x00001033U
#define RV_SLT 0x00002033U
#define RV_XOR 0x00004033U
#define RV_SRL 0x00005033U
#define RV_SRA 0x40005033U
#define RV_OR 0x00006033U
#define RV_AND 0x00007033U
#define RV_ADDW 0x0000003BU  // of the low halves, sign-extended

// Three registers. Floats round as the control register says, like those of C.
#define RV_MUL 0x02000033U
#define RV_MULH 0x02001033U
#define RV_MULHU 0x02003033U
#define RV_DIV 0x02004033U
#define RV_REM 0x02006033U
#define RV_FADD 0x02007053U
#define RV_FSUB 0x0A007053U
#define RV_FMUL 0x12007053U
#define RV_FDIV 0x1A007053U
#define RV_FSGNJ 0x22000053U   // of a register with itself, a move
#define RV_FSGNJX 0x22002053U  // of a register with itself, the absolute value
#define RV_FLE 0xA2000053U
#define RV_FLT 0xA2001053U
#define RV_FEQ 0xA2002053U
#define RV_DOUBLE 0x02000000U  // without it, these and the two moves below are of singles

// Two registers.
#define RV_FSQRT 0x5A007053U
#define RV_FCVT_TO_SINGLE 0x40107053U
#define RV_FCVT_TO_DOUBLE 0x42000053U
#define RV_FCVT_FROM_INTEGER 0xD2207053U
#define RV_FCVT_TRUNCATING 0xC2201053U
#define RV_FMV_FROM_GENERAL 0xF2000053U
#define RV_FMV_TO_GENERAL 0xE2000053U

// Loads and stores, of one byte.
#define RV_LOAD 0x00000003U
#define RV_STORE 0x00000023U
#define RV_FLOAT_ACCESS 0x00000004U
#define RV_UNSIGNED_LOAD 0x00004000U

// Conditional branches. Each is followed or preceded by its negation.
#define RV_BEQ 0x00000063U
#define RV_BNE 0x00001063U
#define RV_BLT 0x00004063U
#define RV_BGE 0x00005063U
#define RV_BLTU 0x00006063U
#define RV_BGEU 0x00007063U
#define RV_NEGATES 0x00001000U

#define RV_JALR 0x00000067U
#define RV_EBREAK 0x00100073U

static inline bool rv_fits_immediate(int64_t value) { return lir_fits_signed(value, 12); }

static inline void rv_rrr(LirEmitter *e, uint32_t opcode, RvReg d, RvReg a, RvReg b) {
  lir_put32(e, opcode | b << 20 | a << 15 | d << 7);
}

static inline void rv_rr(LirEmitter *e, uint32_t opcode, RvReg d, RvReg a) {
  rv_rrr(e, opcode, d, a, 0);
}

// `value` fits, or is a count of 0 to 63.
static inline void rv_immediate(LirEmitter *e, uint32_t opcode, RvReg d, RvReg a, int64_t value) {
  rv_rr(e, (opcode & ~0x20U) | (uint32_t)value << 20, d, a);
}

static inline void rv_move(LirEmitter *e, RvReg d, RvReg a) {
  if (d != a) rv_immediate(e, RV_ADD, d, a, 0);
}

void rv_move_immediate(LirEmitter *e, RvReg d, int64_t value);

// The offset fits an immediate.
void rv_access(LirEmitter *e, uint32_t opcode, unsigned log_size, RvReg reg, RvReg base,
               int64_t offset);
// These take a place in the pool or an absolute one, as backend_has_address allows. The second
// changes RV_ADDRESS_SCRATCH.
void rv_compute_address(LirEmitter *e, RvReg d, LirOperand memory);
void rv_access_nearby(LirEmitter *e, uint32_t opcode, unsigned log_size, RvReg reg,
                      LirOperand memory);

// A conditional branch, less its target.
typedef struct {
  uint32_t opcode;
  RvReg a, b;
} RvTest;

// Branches to labels, at any distance. A far one may change RV_VALUE_SCRATCH.
void rv_branch(LirEmitter *e, RvTest test, LirLabel label);
void rv_jump(LirEmitter *e, RvReg link, LirLabel label);  // RV_ZERO or RV_RA
// False if it may not reach.
bool rv_try_jump_to_address(LirEmitter *e, RvReg link, int64_t address);
// A branch over what is emitted between the two calls, which has no fixup.
uint8_t *rv_begin_skip(LirEmitter *e, RvTest test);
void rv_end_skip(const LirEmitter *e, uint8_t *branch);

#endif
