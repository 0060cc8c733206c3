// Registers, operands and conditions of the abstract instructions.
#ifndef VM_COGIT_LIR_OPERAND_H
#define VM_COGIT_LIR_OPERAND_H

#include <stdbool.h>
#include <stdint.h>

// A physical register, abstractly numbered. `lir_machine` (machine.h) says how many there are.
// Back ends keep scratch registers of their own: an instruction changes only what it names.
typedef uint8_t LirReg;

enum {
  LIR_PINNED_COUNT = 3,
  LIR_FIRST_GENERAL = LIR_PINNED_COUNT,
  LIR_FIRST_FLOAT = 32,
  LIR_REGISTER_LIMIT = 64,  // so a set of registers fits a uint64_t
  LIR_NO_REG = 0xFF,

  // What every back end has at least.
  LIR_MIN_GENERALS = 11,  // of which C may change at least 8, and preserves at least 2
  LIR_MIN_FLOATS = 15,
  LIR_C_ARGUMENT_COUNT = 6,

  LIR_SAVED_LINK_WORDS = 32,
};

// Three registers that C preserves, for values that live as long as generated code runs.
#define LIR_PINNED(i) ((LirReg)(i))
// Allocatable registers. Those that C may change come first (lir_machine.volatile_count).
#define LIR_R(i) ((LirReg)(LIR_FIRST_GENERAL + (i)))
// Doubles. C may change all of them.
#define LIR_F(i) ((LirReg)(LIR_FIRST_FLOAT + (i)))

#define LIR_C_ARGUMENT(i) LIR_R(i)
#define LIR_C_RESULT (lir_machine.c_result)  // R0 on ARM64, R6 on x86_64
#define LIR_C_FLOAT_ARGUMENT(i) LIR_F(i)
#define LIR_C_FLOAT_RESULT LIR_F(0)

static inline bool lir_is_float(LirReg reg) {
  return reg >= LIR_FIRST_FLOAT && reg < LIR_REGISTER_LIMIT;
}

// A position in the code being built. Zero is no label, so zeroed tables start empty.
typedef uint32_t LirLabel;
enum { LIR_NO_LABEL = 0 };

// The width of a value in memory. Loads extend to 64 bits; stores ignore the signedness.
// LIR_F32 converts to and from the double in the register.
typedef enum {
  LIR_U8,
  LIR_S8,
  LIR_U16,
  LIR_S16,
  LIR_U32,
  LIR_S32,
  LIR_I64,
  LIR_F32,
  LIR_F64,
} LirType;

extern const char *const lir_type_names[LIR_F64 + 1];

static inline unsigned lir_type_log_size(LirType type) {
  return type == LIR_F32 ? 2 : type == LIR_F64 ? 3 : (unsigned)type / 2;
}
static inline bool lir_type_is_signed(LirType type) {
  return type == LIR_S8 || type == LIR_S16 || type == LIR_S32;
}

// Each condition is followed or preceded by its negation.
typedef enum {
  LIR_EQ,
  LIR_NE,
  LIR_LT,  // signed
  LIR_GE,
  LIR_GT,
  LIR_LE,
  LIR_BELOW,  // unsigned
  LIR_ABOVE_EQ,
  LIR_ABOVE,
  LIR_BELOW_EQ,
  LIR_TEST_ZERO,  // (left & right) == 0
  LIR_TEST_NONZERO,
  // Doubles, as in C: with a NaN, LIR_FNE, LIR_FNOT_* and LIR_FUNORDERED hold, the others fail.
  LIR_FEQ,
  LIR_FNE,
  LIR_FLT,
  LIR_FNOT_LT,
  LIR_FLE,
  LIR_FNOT_LE,
  LIR_FGT,
  LIR_FNOT_GT,
  LIR_FGE,
  LIR_FNOT_GE,
  LIR_FUNORDERED,
  LIR_FORDERED,
} LirCondition;

extern const char *const lir_condition_names[LIR_FORDERED + 1];

static inline LirCondition lir_negate(LirCondition condition) {
  return (LirCondition)(condition ^ 1U);
}

// The condition that holds for (right, left) when `condition` holds for (left, right).
LirCondition lir_commute(LirCondition condition);

typedef enum {
  LIR_OPERAND_NONE,
  LIR_OPERAND_REGISTER,
  LIR_OPERAND_IMMEDIATE,
  LIR_OPERAND_SHIFTED,  // a register shifted by a constant
  LIR_OPERAND_MEMORY,   // base + (index << shift) + value
  LIR_OPERAND_ABSOLUTE,
  LIR_OPERAND_POOL,
} LirOperandKind;

typedef enum { LIR_LEFT, LIR_RIGHT_LOGICAL, LIR_RIGHT_ARITHMETIC } LirShift;

// The flexible operand of an instruction. Any 64-bit immediate or offset is legal.
typedef struct {
  int64_t value;  // immediate, offset or address
  uint8_t kind;   // LirOperandKind
  LirReg reg;     // the register, or the base
  LirReg index;
  uint8_t shift;
  uint8_t direction;  // LirShift
} LirOperand;

static inline LirOperand lir_reg(LirReg reg) {
  return (LirOperand){.kind = LIR_OPERAND_REGISTER, .reg = reg, .index = LIR_NO_REG};
}
static inline LirOperand lir_imm(int64_t value) {
  return (LirOperand){value, LIR_OPERAND_IMMEDIATE, LIR_NO_REG, LIR_NO_REG, 0, 0};
}
// A pointer to data or to a function, as an immediate. Near ones are formed pc-relatively by
// lir_call, lir_jump_to and lir_call_c; elsewhere lir_address(lir_absolute(p)) does that.
#define lir_pointer(pointer) lir_imm((int64_t)(uintptr_t)(pointer))
// `amount` is 0 to 63.
static inline LirOperand lir_shifted(LirReg reg, LirShift direction, unsigned amount) {
  return (LirOperand){0, LIR_OPERAND_SHIFTED, reg, LIR_NO_REG, (uint8_t)amount, (uint8_t)direction};
}

// The four kinds of memory operand. None needs to be aligned, though some CPUs then trap to the
// kernel, which is slow.
static inline LirOperand lir_mem(LirReg base, int64_t offset) {
  return (LirOperand){offset, LIR_OPERAND_MEMORY, base, LIR_NO_REG, 0, 0};
}
// base + (index << shift) + offset, where `shift` is 0 to 3.
static inline LirOperand lir_indexed(LirReg base, LirReg index, unsigned shift, int64_t offset) {
  return (LirOperand){offset, LIR_OPERAND_MEMORY, base, index, (uint8_t)shift, 0};
}
// Reached pc-relatively when near the code zone, which the zone's data area always is.
static inline LirOperand lir_absolute(const void *address) {
  return (LirOperand){
      (int64_t)(uintptr_t)address, LIR_OPERAND_ABSOLUTE, LIR_NO_REG, LIR_NO_REG, 0, 0};
}
// A byte offset in the code's pool, which is placed later (lir_set_pool), once its size is known.
static inline LirOperand lir_pool(uint32_t offset) {
  return (LirOperand){offset, LIR_OPERAND_POOL, LIR_NO_REG, LIR_NO_REG, 0, 0};
}

static inline bool lir_is_memory(LirOperand operand) { return operand.kind >= LIR_OPERAND_MEMORY; }

#endif
