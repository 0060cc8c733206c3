// The table of abstract instructions. instructions.h says what each one does.
#ifndef VM_COGIT_LIR_OPCODES_H
#define VM_COGIT_LIR_OPCODES_H

#include "vm/cogit/lir/operand.h"

// X(opcode, mnemonic, shape). A shape has a letter for each field of LirInstruction that is used,
// in the order of printing; the checker and the printer are driven by it.
//
//   d a b c   that field is a general register     D A   it is a float register
//   v         `d` is a register that suits `type`  w     `a` is, likewise
//   k         `d` is any register, or none
//   o         `operand` is a general register (shifted or not), an immediate or memory
//   r         ... a general register or an immediate
//   j         ... a general register, an immediate or memory
//   m         ... memory                           f     ... a float register
//   i         `immediate`                          x     `immediate` is a bit field
//   l         `label`                              t     `type`
//   ?         an integer `condition`               !     a float `condition`
#define LIR_OPCODES(X)                             \
  X(LABEL, "label", "l")                           \
  X(COMMENT, "comment", "")                        \
  X(ALIGN, "align", "i")                           \
  X(TRAP, "trap", "")                              \
  X(MOVE, "move", "do")                            \
  X(ADDRESS, "address", "dm")                      \
  X(LOAD, "load", "tvm")                           \
  X(STORE, "store", "twm")                         \
  X(STORE_IMMEDIATE, "store_immediate", "tim")     \
  X(LOAD_PAIR, "load_pair", "dam")                 \
  X(STORE_PAIR, "store_pair", "abm")               \
  X(ADD_MEMORY, "add_memory", "tmi")               \
  X(COUNT_DOWN, "count_down", "tmil")              \
  X(ADD, "add", "dao")                             \
  X(SUB, "sub", "dao")                             \
  X(AND, "and", "dao")                             \
  X(OR, "or", "dao")                               \
  X(XOR, "xor", "dao")                             \
  X(MUL, "mul", "dao")                             \
  X(MUL_HIGH_UNSIGNED, "mul_high_unsigned", "dao") \
  X(DIV, "div", "dao")                             \
  X(REM, "rem", "dao")                             \
  X(SHL, "shl", "dar")                             \
  X(SHR, "shr", "dar")                             \
  X(SAR, "sar", "dar")                             \
  X(ROR, "ror", "dar")                             \
  X(NEG, "neg", "da")                              \
  X(NOT, "not", "da")                              \
  X(EXTRACT, "extract", "dax")                     \
  X(ADD_OVERFLOW, "add_overflow", "daol")          \
  X(SUB_OVERFLOW, "sub_overflow", "daol")          \
  X(MUL_OVERFLOW, "mul_overflow", "daol")          \
  X(SELECT, "select", "?daobc")                    \
  X(BRANCH, "branch", "?aol")                      \
  X(BRANCH32, "branch32", "?ajl")                  \
  X(BRANCH_MEMORY, "branch_memory", "?tmil")       \
  X(JUMP, "jump", "l")                             \
  X(JUMP_TO, "jump_to", "j")                       \
  X(CALL_LABEL, "call_label", "l")                 \
  X(CALL, "call", "j")                             \
  X(RETURN, "return", "")                          \
  X(SAVE_LINK, "save_link", "m")                   \
  X(RESTORE_LINK, "restore_link", "m")             \
  X(CALL_C, "call_c", "j")                         \
  X(ENTER_FROM_C, "enter_from_c", "")              \
  X(LEAVE_TO_C, "leave_to_c", "")                  \
  X(SAVE_VOLATILE, "save_volatile", "i")           \
  X(RESTORE_VOLATILE, "restore_volatile", "ik")    \
  X(FMOVE, "fmove", "DA")                          \
  X(FCONSTANT, "fconstant", "Di")                  \
  X(FADD, "fadd", "DAf")                           \
  X(FSUB, "fsub", "DAf")                           \
  X(FMUL, "fmul", "DAf")                           \
  X(FDIV, "fdiv", "DAf")                           \
  X(FSQRT, "fsqrt", "DA")                          \
  X(FABS, "fabs", "DA")                            \
  X(FBRANCH, "fbranch", "!Afl")                    \
  X(INT_TO_FLOAT, "int_to_float", "Da")            \
  X(FLOAT_TO_INT, "float_to_int", "dA")            \
  X(BITS_TO_FLOAT, "bits_to_float", "Da")          \
  X(FLOAT_TO_BITS, "float_to_bits", "dA")          \
  X(ADD_TO_BITS, "add_to_bits", "DAi")             \
  X(ROTATE_BITS, "rotate_bits", "DAi")             \
  X(FADD_PRODUCT, "fadd_product", "Dfi")

typedef enum {
#define LIR_ENUMERATE(opcode, mnemonic, shape) LIR_##opcode,
  LIR_OPCODES(LIR_ENUMERATE)
#undef LIR_ENUMERATE
      LIR_OPCODE_COUNT
} LirOpcode;

static inline bool lir_needs_extension(LirOpcode opcode) {
  return opcode >= LIR_ADD_TO_BITS && opcode <= LIR_FADD_PRODUCT;
}

typedef struct {
  const char *mnemonic;
  const char *shape;
} LirOpcodeInfo;

extern const LirOpcodeInfo lir_opcodes[LIR_OPCODE_COUNT];

typedef struct {
  uint8_t opcode;     // LirOpcode
  uint8_t condition;  // LirCondition
  uint8_t type;       // LirType
  LirReg d, a, b, c;
  LirLabel label;
  int64_t immediate;
  LirOperand operand;
} LirInstruction;

// The `immediate` of LIR_SAVE_VOLATILE and LIR_RESTORE_VOLATILE.
typedef enum { LIR_SAVE_ALL, LIR_SAVE_GENERALS } LirSaveSet;

// A bit field in `immediate`.
static inline unsigned lir_field_low(const LirInstruction *in) {
  return (unsigned)in->immediate & 0xFFU;
}
static inline unsigned lir_field_width(const LirInstruction *in) {
  return (unsigned)in->immediate >> 8;
}

#endif
