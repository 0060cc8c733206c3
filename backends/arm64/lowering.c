// Abstract instructions to ARM64. The pending link is lr.
#include "backends/arm64/encoder.h"

enum { VALUE = A64_VALUE_SCRATCH, ADDRESS = A64_ADDRESS_SCRATCH };

static const uint8_t conditions[] = {
    [LIR_EQ] = A64_EQ,
    [LIR_NE] = A64_NE,
    [LIR_LT] = A64_LT,
    [LIR_GE] = A64_GE,
    [LIR_GT] = A64_GT,
    [LIR_LE] = A64_LE,
    [LIR_BELOW] = A64_LO,
    [LIR_ABOVE_EQ] = A64_HS,
    [LIR_ABOVE] = A64_HI,
    [LIR_BELOW_EQ] = A64_LS,
    [LIR_TEST_ZERO] = A64_EQ,
    [LIR_TEST_NONZERO] = A64_NE,
    // An unordered comparison sets C and V, and clears N and Z.
    [LIR_FEQ] = A64_EQ,
    [LIR_FNE] = A64_NE,
    [LIR_FLT] = A64_MI,
    [LIR_FNOT_LT] = A64_PL,
    [LIR_FLE] = A64_LS,
    [LIR_FNOT_LE] = A64_HI,
    [LIR_FGT] = A64_GT,
    [LIR_FNOT_GT] = A64_LE,
    [LIR_FGE] = A64_GE,
    [LIR_FNOT_GE] = A64_LT,
    [LIR_FUNORDERED] = A64_VS,
    [LIR_FORDERED] = A64_VC,
};

// The machine opcode of each abstract one that has just one.
static const uint32_t opcodes[LIR_OPCODE_COUNT] = {
    [LIR_ADD] = A64_ADD,
    [LIR_SUB] = A64_SUB,
    [LIR_AND] = A64_AND,
    [LIR_OR] = A64_ORR,
    [LIR_XOR] = A64_EOR,
    [LIR_MUL] = A64_MUL,
    [LIR_MUL_HIGH_UNSIGNED] = A64_UMULH,
    [LIR_DIV] = A64_SDIV,
    [LIR_SHL] = A64_LSLV,
    [LIR_SHR] = A64_LSRV,
    [LIR_SAR] = A64_ASRV,
    [LIR_ROR] = A64_RORV,
    [LIR_EXTRACT] = A64_UBFM,
    [LIR_ADD_OVERFLOW] = A64_ADD | A64_SETS_FLAGS,
    [LIR_SUB_OVERFLOW] = A64_SUB | A64_SETS_FLAGS,
    [LIR_FMOVE] = A64_FMOV,
    [LIR_FADD] = A64_FADD,
    [LIR_FSUB] = A64_FSUB,
    [LIR_FMUL] = A64_FMUL,
    [LIR_FDIV] = A64_FDIV,
    [LIR_FSQRT] = A64_FSQRT,
    [LIR_FABS] = A64_FABS,
    [LIR_INT_TO_FLOAT] = A64_SCVTF,
    [LIR_FLOAT_TO_INT] = A64_FCVTZS,
    [LIR_BITS_TO_FLOAT] = A64_FMOV_FROM_GENERAL,
    [LIR_FLOAT_TO_BITS] = A64_FMOV_TO_GENERAL,
};

// ---- Memory

static void load(LirEmitter *e, LirType type, A64Reg d, LirOperand memory) {
  uint32_t opcode = lir_type_is_signed(type) ? A64_LOAD_SIGNED : A64_LOAD;
  if (type >= LIR_F32) opcode |= A64_FLOAT_ACCESS;
  a64_access(e, opcode, lir_type_log_size(type), d, memory);
  if (type == LIR_F32) a64_rr(e, A64_FCVT_TO_DOUBLE, d, d);
}

static void store(LirEmitter *e, LirType type, A64Reg value, LirOperand memory) {
  if (type == LIR_F32) {
    a64_rr(e, A64_FCVT_TO_SINGLE, A64_FLOAT_SCRATCH, value);
    value = A64_FLOAT_SCRATCH;
  }
  uint32_t opcode = type >= LIR_F32 ? A64_STORE | A64_FLOAT_ACCESS : A64_STORE;
  a64_access(e, opcode, lir_type_log_size(type), value, memory);
}

// ---- Integers

static void move(LirEmitter *e, A64Reg d, LirOperand operand) {
  A64Reg n = a64_reg(operand.reg);
  unsigned count = operand.shift;
  if (operand.kind == LIR_OPERAND_IMMEDIATE) {
    a64_move_immediate(e, d, operand.value);
  } else if (operand.kind == LIR_OPERAND_REGISTER) {
    a64_rrr(e, A64_ORR, d, A64_ZR, n);
  } else if (operand.direction == LIR_LEFT) {
    a64_bitfield(e, A64_UBFM, d, n, 64 - count, 63 - count);
  } else {
    a64_bitfield(e, operand.direction == LIR_RIGHT_LOGICAL ? A64_UBFM : A64_SBFM, d, n, count, 63);
  }
}

// An addition, subtraction or logical operation.
static bool operate(LirEmitter *e, uint32_t opcode, A64Reg d, A64Reg n, LirOperand operand) {
  bool arithmetic = (opcode & 0x1F000000U) == (A64_ADD & 0x1F000000U);
  if (operand.kind == LIR_OPERAND_IMMEDIATE) {
    return arithmetic ? a64_try_arithmetic(e, opcode, d, n, operand.value)
                      : a64_try_logical(e, opcode, d, n, (uint64_t)operand.value);
  }
  if (lir_is_memory(operand)) return false;
  a64_rrr(e, opcode | a64_shift(operand.direction, operand.shift), d, n, a64_reg(operand.reg));
  return true;
}

// The instructions whose right operand can only be a register.
static void operate_on_registers(LirEmitter *e, const LirInstruction *in, A64Reg d, A64Reg a) {
  A64Reg b = a64_reg(in->operand.reg);
  if (in->opcode == LIR_REM) {
    a64_rrr(e, A64_SDIV, ADDRESS, a, b);
    a64_rrr(e, A64_MSUB | a << 10, d, ADDRESS, b);
  } else if (in->opcode == LIR_MUL_OVERFLOW) {
    a64_rrr(e, A64_SMULH, ADDRESS, a, b);
    a64_rrr(e, A64_MUL, d, a, b);
    a64_rrr(e, A64_SUB | A64_SETS_FLAGS | a64_shift(LIR_RIGHT_ARITHMETIC, 63), A64_ZR, ADDRESS, d);
    a64_branch_if(e, A64_NE, in->label);
  } else {
    a64_rrr(e, opcodes[in->opcode], d, a, b);
  }
}

// ---- Branches

static bool compare(LirEmitter *e, LirCondition condition, bool wide, A64Reg a,
                    LirOperand operand) {
  uint32_t opcode = lir_is_bit_test(condition) ? A64_ANDS : A64_SUB | A64_SETS_FLAGS;
  return operate(e, wide ? opcode : opcode & ~A64_WIDE, A64_ZR, a, operand);
}

// The branches that need no comparison. A narrow `value` is sign-extended.
static bool try_direct_branch(LirEmitter *e, LirCondition condition, bool wide, A64Reg a,
                              int64_t value, LirLabel label) {
  uint64_t mask = wide ? (uint64_t)value : (uint32_t)value;
  if (lir_is_bit_test(condition) && lir_is_single_bit(mask)) {
    a64_branch_on_bit(e, condition == LIR_TEST_ZERO, a, (unsigned)__builtin_ctzll(mask), label);
  } else if (lir_is_bit_test(condition) && value == -1) {
    a64_branch_on_register(e, condition == LIR_TEST_ZERO, wide, a, label);
  } else if (value == 0 && (condition == LIR_EQ || condition == LIR_NE)) {
    a64_branch_on_register(e, condition == LIR_EQ, wide, a, label);
  } else if (value == 0 && (condition == LIR_LT || condition == LIR_GE)) {
    a64_branch_on_bit(e, condition == LIR_GE, a, wide ? 63 : 31, label);
  } else {
    return false;
  }
  return true;
}

static bool branch(LirEmitter *e, LirCondition condition, bool wide, A64Reg a, LirOperand operand,
                   LirLabel label) {
  if (operand.kind == LIR_OPERAND_IMMEDIATE &&
      try_direct_branch(e, condition, wide, a, operand.value, label))
    return true;
  if (!compare(e, condition, wide, a, operand)) return false;
  a64_branch_if(e, conditions[condition], label);
  return true;
}

static bool transfer(LirEmitter *e, bool link, LirOperand target) {
  if (target.kind == LIR_OPERAND_IMMEDIATE)
    return a64_try_branch_to_address(e, link ? A64_BL : A64_B, target.value);
  if (target.kind != LIR_OPERAND_REGISTER) return false;
  a64_rr(e, link ? A64_BLR : A64_BR, 0, a64_reg(target.reg));
  return true;
}

// ---- C. These are the only instructions that move sp, always by a multiple of 16.

enum { PRESERVED_PAIRS = 5, ENTRY_FRAME_SIZE = 16 + 16 * PRESERVED_PAIRS };

static void access_preserved(LirEmitter *e, uint32_t opcode) {
  for (A64Reg i = 0; i < PRESERVED_PAIRS; i++) {
    a64_pair(e, opcode, A64_FIRST_PRESERVED + 2 * i, A64_FIRST_PRESERVED + 2 * i + 1, A64_SP,
             16 + 16 * i);
  }
}

static void lower_enter_from_c(LirEmitter *e) {
  a64_pair(e, A64_STP_PRE_INDEX, A64_FP, A64_LR, A64_SP, -ENTRY_FRAME_SIZE);
  a64_try_arithmetic(e, A64_ADD, A64_FP, A64_SP, 0);
  access_preserved(e, A64_STP);
}

static void lower_leave_to_c(LirEmitter *e) {
  access_preserved(e, A64_STP | A64_PAIR_LOADS);
  a64_pair(e, A64_LDP_POST_INDEX, A64_FP, A64_LR, A64_SP, ENTRY_FRAME_SIZE);
  lir_put32(e, A64_RET);
}

static int64_t volatile_frame_size(LirSaveSet set) {
  return 16 + 8 * A64_VOLATILE_COUNT + (set == LIR_SAVE_ALL ? 8 * (A64_FLOAT_COUNT + 1) : 0);
}

// The slot of `kept`, and the odd one after the last float, go to a scratch register.
static void access_volatile(LirEmitter *e, uint32_t direction, LirSaveSet set, LirReg kept) {
  int64_t offset = 16;
  for (unsigned i = 0; i < A64_VOLATILE_COUNT; i += 2, offset += 16) {
    A64Reg first = LIR_R(i) == kept ? VALUE : a64_reg(LIR_R(i));
    A64Reg second = LIR_R(i + 1) == kept ? VALUE : a64_reg(LIR_R(i + 1));
    a64_pair(e, A64_STP | direction, first, second, A64_SP, offset);
  }
  if (set != LIR_SAVE_ALL) return;
  for (unsigned i = 0; i < A64_FLOAT_COUNT; i += 2, offset += 16) {
    A64Reg first = LIR_F(i) == kept ? A64_FLOAT_SCRATCH : a64_reg(LIR_F(i));
    A64Reg second = LIR_F(i + 1) == kept || i + 1 == A64_FLOAT_COUNT ? A64_FLOAT_SCRATCH
                                                                     : a64_reg(LIR_F(i + 1));
    if (first != second) a64_pair(e, A64_STP_FLOAT | direction, first, second, A64_SP, offset);
  }
}

bool backend_lower(LirEmitter *e, const LirInstruction *in) {
  A64Reg d = a64_reg(in->d), a = a64_reg(in->a);
  LirOperand operand = in->operand;
  uint32_t opcode = opcodes[in->opcode];
  switch (in->opcode) {
    case LIR_TRAP:
      lir_put32(e, A64_BRK);
      break;

    case LIR_MOVE:
      move(e, d, operand);
      break;
    case LIR_ADDRESS:
      if (operand.kind == LIR_OPERAND_MEMORY) return false;
      a64_compute_address(e, d, operand);
      break;
    case LIR_LOAD:
      load(e, in->type, d, operand);
      break;
    case LIR_STORE:
      store(e, in->type, a, operand);
      break;
    case LIR_LOAD_PAIR:
      a64_pair(e, A64_STP | A64_PAIR_LOADS, d, a, a64_reg(operand.reg), operand.value);
      break;
    case LIR_STORE_PAIR:
      a64_pair(e, A64_STP, a, a64_reg(in->b), a64_reg(operand.reg), operand.value);
      break;

    case LIR_ADD:
      if (operand.kind == LIR_OPERAND_IMMEDIATE) return a64_try_add(e, d, a, operand.value);
      return operate(e, opcode, d, a, operand);
    case LIR_SUB ... LIR_XOR:
      return operate(e, opcode, d, a, operand);
    case LIR_MUL ... LIR_ROR:
    case LIR_MUL_OVERFLOW:
    case LIR_FADD ... LIR_FDIV:
      if (operand.kind == LIR_OPERAND_REGISTER) {
        operate_on_registers(e, in, d, a);
      } else if (in->opcode == LIR_ROR) {
        a64_rrr(e, A64_EXTR | (uint32_t)operand.value << 10, d, a, a);
      } else {
        return false;
      }
      break;
    case LIR_NEG:
      a64_rrr(e, A64_SUB, d, A64_ZR, a);
      break;
    case LIR_NOT:
      a64_rrr(e, A64_ORN, d, A64_ZR, a);
      break;
    case LIR_EXTRACT:
      a64_bitfield(e, opcode, d, a, lir_field_low(in), lir_field_low(in) + lir_field_width(in) - 1);
      break;
    case LIR_ADD_OVERFLOW:
    case LIR_SUB_OVERFLOW:
      if (!operate(e, opcode, d, a, operand)) return false;
      a64_branch_if(e, A64_VS, in->label);
      break;
    case LIR_SELECT:
      if (!compare(e, in->condition, true, a, operand)) return false;
      a64_rrr(e, A64_CSEL | (uint32_t)conditions[in->condition] << 12, d, a64_reg(in->b),
              a64_reg(in->c));
      break;

    case LIR_BRANCH:
    case LIR_BRANCH32:
      return branch(e, in->condition, in->opcode == LIR_BRANCH, a, operand, in->label);
    case LIR_JUMP:
      a64_branch(e, A64_B, in->label);
      break;
    case LIR_JUMP_TO:
      return transfer(e, false, operand);
    case LIR_CALL_LABEL:
      a64_branch(e, A64_BL, in->label);
      break;
    case LIR_CALL:
    case LIR_CALL_C:
      return transfer(e, true, operand);
    case LIR_RETURN:
      lir_put32(e, A64_RET);
      break;

    case LIR_ENTER_FROM_C:
      lower_enter_from_c(e);
      break;
    case LIR_LEAVE_TO_C:
      lower_leave_to_c(e);
      break;
    case LIR_SAVE_VOLATILE:
      a64_pair(e, A64_STP_PRE_INDEX, A64_FP, A64_LR, A64_SP,
               -volatile_frame_size((LirSaveSet)in->immediate));
      access_volatile(e, 0, (LirSaveSet)in->immediate, LIR_NO_REG);
      break;
    case LIR_RESTORE_VOLATILE:
      access_volatile(e, A64_PAIR_LOADS, (LirSaveSet)in->immediate, in->d);
      a64_pair(e, A64_LDP_POST_INDEX, A64_FP, A64_LR, A64_SP,
               volatile_frame_size((LirSaveSet)in->immediate));
      break;

    case LIR_FCONSTANT:
      return a64_try_float_constant(e, d, (uint64_t)in->immediate);
    case LIR_FBRANCH:
      a64_rrr(e, A64_FCMP, 0, a, a64_reg(operand.reg));
      a64_branch_if(e, conditions[in->condition], in->label);
      break;
    case LIR_FMOVE:
    case LIR_FSQRT:
    case LIR_FABS:
    case LIR_INT_TO_FLOAT ... LIR_FLOAT_TO_BITS:
      a64_rr(e, opcode, d, a);
      break;
    default:
      return false;
  }
  return true;
}
