// Abstract instructions to RV64G. The pending link is ra. There are no flags: a branch compares two
// registers, so every other kind of test is first computed into one.
#include "backends/riscv64/encoder.h"

enum { OWN = RV_OWN_SCRATCH, VALUE = RV_VALUE_SCRATCH, ADDRESS = RV_ADDRESS_SCRATCH };

// The machine opcode of each abstract one that has just one.
static const uint32_t opcodes[LIR_OPCODE_COUNT] = {
    [LIR_ADD] = RV_ADD,
    [LIR_SUB] = RV_SUB,
    [LIR_AND] = RV_AND,
    [LIR_OR] = RV_OR,
    [LIR_XOR] = RV_XOR,
    [LIR_MUL] = RV_MUL,
    [LIR_MUL_HIGH_UNSIGNED] = RV_MULHU,
    [LIR_DIV] = RV_DIV,
    [LIR_REM] = RV_REM,
    [LIR_SHL] = RV_SLL,
    [LIR_SHR] = RV_SRL,
    [LIR_SAR] = RV_SRA,
    [LIR_FMOVE] = RV_FSGNJ,
    [LIR_FADD] = RV_FADD,
    [LIR_FSUB] = RV_FSUB,
    [LIR_FMUL] = RV_FMUL,
    [LIR_FDIV] = RV_FDIV,
    [LIR_FSQRT] = RV_FSQRT,
    [LIR_FABS] = RV_FSGNJX,
    [LIR_INT_TO_FLOAT] = RV_FCVT_FROM_INTEGER,
    [LIR_FLOAT_TO_INT] = RV_FCVT_TRUNCATING,
    [LIR_BITS_TO_FLOAT] = RV_FMV_FROM_GENERAL,
    [LIR_FLOAT_TO_BITS] = RV_FMV_TO_GENERAL,
};

// ---- Memory

static void access_memory(LirEmitter *e, uint32_t opcode, LirType type, RvReg reg,
                          LirOperand memory) {
  if (type >= LIR_F32) opcode |= RV_FLOAT_ACCESS;
  if (memory.kind == LIR_OPERAND_MEMORY) {
    rv_access(e, opcode, lir_type_log_size(type), reg, rv_reg(memory.reg), memory.value);
  } else {
    rv_access_nearby(e, opcode, lir_type_log_size(type), reg, memory);
  }
}

// The CPU's conversions turn every NaN into the same one, so a NaN is converted as an integer.
enum { BITS_LOST_BY_A_SINGLE = 29, SINGLE_QUIET_BIT = 1 << 22 };

static void widen(LirEmitter *e, RvReg reg) {
  rv_rr(e, RV_FMV_TO_GENERAL & ~RV_DOUBLE, VALUE, reg);
  rv_rr(e, RV_FCVT_TO_DOUBLE, reg, reg);
  rv_rrr(e, RV_FEQ, OWN, reg, reg);
  uint8_t *is_number = rv_begin_skip(e, (RvTest){RV_BNE, OWN, RV_ZERO});
  rv_immediate(e, RV_SLL, VALUE, VALUE, BITS_LOST_BY_A_SINGLE);  // The sign was extended.
  rv_rr(e, RV_FMV_TO_GENERAL, OWN, reg);
  rv_rrr(e, RV_OR, VALUE, VALUE, OWN);
  rv_rr(e, RV_FMV_FROM_GENERAL, reg, VALUE);
  rv_end_skip(e, is_number);
}

static void narrow(LirEmitter *e, RvReg d, RvReg value) {
  rv_rr(e, RV_FCVT_TO_SINGLE, d, value);
  rv_rrr(e, RV_FEQ, OWN, value, value);
  uint8_t *is_number = rv_begin_skip(e, (RvTest){RV_BNE, OWN, RV_ZERO});
  rv_rr(e, RV_FMV_TO_GENERAL, VALUE, value);
  rv_immediate(e, RV_SRL, VALUE, VALUE, BITS_LOST_BY_A_SINGLE);  // An exponent bit is the sign.
  rv_move_immediate(e, OWN, SINGLE_QUIET_BIT);
  rv_rrr(e, RV_OR, VALUE, VALUE, OWN);
  rv_rr(e, RV_FMV_FROM_GENERAL & ~RV_DOUBLE, d, VALUE);
  rv_rr(e, RV_FMV_TO_GENERAL, VALUE, value);
  uint8_t *is_negative = rv_begin_skip(e, (RvTest){RV_BLT, VALUE, RV_ZERO});
  rv_rrr(e, RV_FSGNJX & ~RV_DOUBLE, d, d, d);
  rv_end_skip(e, is_negative);
  rv_end_skip(e, is_number);
}

static void load(LirEmitter *e, LirType type, RvReg d, LirOperand memory) {
  bool is_unsigned = type < LIR_I64 && !lir_type_is_signed(type);
  access_memory(e, is_unsigned ? RV_LOAD | RV_UNSIGNED_LOAD : RV_LOAD, type, d, memory);
  if (type == LIR_F32) widen(e, d);
}

static void store(LirEmitter *e, LirType type, RvReg value, LirOperand memory) {
  if (type == LIR_F32) narrow(e, RV_FLOAT_SCRATCH, value);
  access_memory(e, RV_STORE, type, type == LIR_F32 ? RV_FLOAT_SCRATCH : value, memory);
}

// ---- Integers

static void move(LirEmitter *e, RvReg d, LirOperand operand) {
  if (operand.kind == LIR_OPERAND_IMMEDIATE) {
    rv_move_immediate(e, d, operand.value);
  } else if (operand.kind == LIR_OPERAND_REGISTER) {
    rv_move(e, d, rv_reg(operand.reg));
  } else {
    rv_immediate(e, opcodes[LIR_SHL + operand.direction], d, rv_reg(operand.reg), operand.shift);
  }
}

static bool is_run_of_ones(uint64_t mask) {
  return mask != 0 && ((mask + (mask & -mask)) & mask) == 0;
}

// Two shifts clear either end of a word, and need no constant.
static bool try_clear_end(LirEmitter *e, RvReg d, RvReg a, uint64_t mask) {
  if (!is_run_of_ones(mask)) return false;
  int above = __builtin_clzll(mask), below = __builtin_ctzll(mask);
  if (above != 0 && below != 0) return false;
  rv_immediate(e, below == 0 ? RV_SLL : RV_SRL, d, a, above + below);
  rv_immediate(e, below == 0 ? RV_SRL : RV_SLL, d, d, above + below);
  return true;
}

// The sum is on the wrong side of `a` just when it has overflowed.
static bool try_add_overflow(LirEmitter *e, RvReg d, RvReg a, int64_t amount, LirLabel label) {
  if (!rv_fits_immediate(amount)) return false;
  RvReg before = d == a ? OWN : a;
  rv_move(e, before, a);
  rv_immediate(e, RV_ADD, d, a, amount);
  rv_branch(e, amount < 0 ? (RvTest){RV_BLT, before, d} : (RvTest){RV_BLT, d, before}, label);
  return true;
}

static bool operate_on_immediate(LirEmitter *e, const LirInstruction *in, RvReg d, RvReg a) {
  int64_t value = in->operand.value;
  switch (in->opcode) {
    case LIR_ADD:
    case LIR_AND ... LIR_XOR:
      if (!rv_fits_immediate(value))
        return in->opcode == LIR_AND && try_clear_end(e, d, a, (uint64_t)value);
      rv_immediate(e, opcodes[in->opcode], d, a, value);
      return true;
    case LIR_ROR:
      rv_immediate(e, RV_SRL, OWN, a, value);
      rv_immediate(e, RV_SLL, d, a, 64 - value);
      rv_rrr(e, RV_OR, d, d, OWN);
      return true;
    case LIR_ADD_OVERFLOW:
      return try_add_overflow(e, d, a, value, in->label);
    case LIR_SUB_OVERFLOW:
      return try_add_overflow(e, d, a, (int64_t)(0 - (uint64_t)value), in->label);
    default:
      return false;
  }
}

// Leaves two values in OWN and ADDRESS that differ just when the result has overflowed.
static void operate_checked(LirEmitter *e, LirOpcode opcode, RvReg d, RvReg a, RvReg b) {
  if (opcode == LIR_MUL_OVERFLOW) {
    rv_rrr(e, RV_MULH, OWN, a, b);
    rv_rrr(e, RV_MUL, d, a, b);
    rv_immediate(e, RV_SRA, ADDRESS, d, 63);
  } else if (opcode == LIR_SUB_OVERFLOW) {
    rv_rrr(e, RV_SLT, OWN, a, b);
    rv_rrr(e, RV_SUB, d, a, b);
    rv_rrr(e, RV_SLT, ADDRESS, d, RV_ZERO);
  } else {
    // A sum is less than one term just when the other is negative.
    RvReg term = d != a ? a : b, other = d != a ? b : a;
    RvReg kept = term == d ? ADDRESS : term;
    rv_move(e, kept, term);
    rv_rrr(e, RV_SLT, OWN, other, RV_ZERO);
    rv_rrr(e, RV_ADD, d, a, b);
    rv_rrr(e, RV_SLT, ADDRESS, d, kept);
  }
}

static bool operate(LirEmitter *e, const LirInstruction *in, RvReg d, RvReg a) {
  if (in->operand.kind == LIR_OPERAND_IMMEDIATE) return operate_on_immediate(e, in, d, a);
  if (in->operand.kind != LIR_OPERAND_REGISTER) return false;
  RvReg b = rv_reg(in->operand.reg);
  if (opcodes[in->opcode] != 0) {
    rv_rrr(e, opcodes[in->opcode], d, a, b);
  } else if (in->opcode == LIR_ROR) {
    rv_rrr(e, RV_SRL, OWN, a, b);
    rv_rrr(e, RV_SUB, ADDRESS, RV_ZERO, b);
    rv_rrr(e, RV_SLL, d, a, ADDRESS);
    rv_rrr(e, RV_OR, d, d, OWN);
  } else {
    operate_checked(e, in->opcode, d, a, b);
    rv_branch(e, (RvTest){RV_BNE, OWN, ADDRESS}, in->label);
  }
  return true;
}

// ---- Tests. Each emits what must precede its branch, and answers that, or NO_TEST.

#define NO_TEST ((RvTest){0})

static RvTest negated_if(bool negates, RvTest test) {
  if (negates && test.opcode != 0) test.opcode ^= RV_NEGATES;
  return test;
}

static RvReg shifted(LirEmitter *e, uint32_t opcode, RvReg a, int count) {
  if (count == 0) return a;
  rv_immediate(e, opcode, OWN, a, count);
  return OWN;
}

// Holds if no bit of `mask` is set. A run of bits is shifted clear of the others.
static RvTest test_mask(LirEmitter *e, RvReg a, uint64_t mask) {
  if (rv_fits_immediate((int64_t)mask) && mask != UINT64_MAX) {
    rv_immediate(e, RV_AND, OWN, a, (int64_t)mask);
    return (RvTest){RV_BEQ, OWN, RV_ZERO};
  }
  if (!is_run_of_ones(mask)) return NO_TEST;
  int above = __builtin_clzll(mask), below = __builtin_ctzll(mask);
  a = shifted(e, RV_SLL, a, above);
  if (lir_is_single_bit(mask)) return (RvTest){RV_BGE, a, RV_ZERO};
  return (RvTest){RV_BEQ, shifted(e, RV_SRL, a, below == 0 ? 0 : above + below), RV_ZERO};
}

// Holds for `condition`, which is the first of its pair.
static RvTest test_registers(LirEmitter *e, LirCondition condition, RvReg a, RvReg b) {
  switch (condition) {
    case LIR_EQ:
      return (RvTest){RV_BEQ, a, b};
    case LIR_LT:
      return (RvTest){RV_BLT, a, b};
    case LIR_GT:
      return (RvTest){RV_BLT, b, a};
    case LIR_BELOW:
      return (RvTest){RV_BLTU, a, b};
    case LIR_ABOVE:
      return (RvTest){RV_BLTU, b, a};
    case LIR_TEST_ZERO:
      rv_rrr(e, RV_AND, OWN, a, b);
      return (RvTest){RV_BEQ, OWN, RV_ZERO};
    case LIR_FUNORDERED:
      rv_rrr(e, RV_FEQ, OWN, a, a);
      rv_rrr(e, RV_FEQ, VALUE, b, b);
      return test_registers(e, LIR_TEST_ZERO, OWN, VALUE);
    case LIR_FGT:
    case LIR_FGE:
      return test_registers(e, lir_commute(condition), b, a);
    default:
      rv_rrr(e, condition == LIR_FEQ ? RV_FEQ : condition == LIR_FLT ? RV_FLT : RV_FLE, OWN, a, b);
      return (RvTest){RV_BNE, OWN, RV_ZERO};
  }
}

// Extending the sign keeps the unsigned order too.
static RvReg low_half(LirEmitter *e, RvReg spare, RvReg reg) {
  rv_immediate(e, RV_ADDW, spare, reg, 0);
  return spare;
}

static RvTest test_for(LirEmitter *e, const LirInstruction *in) {
  LirCondition condition = (LirCondition)(in->condition & ~1U);
  bool negates = condition != in->condition, is_narrow = in->opcode == LIR_BRANCH32;
  LirOperand operand = in->operand;
  RvReg a = rv_reg(in->a), b = rv_reg(operand.reg);
  if (operand.kind == LIR_OPERAND_IMMEDIATE && condition == LIR_TEST_ZERO)
    return negated_if(
        negates, test_mask(e, a, is_narrow ? (uint32_t)operand.value : (uint64_t)operand.value));
  if (operand.kind != LIR_OPERAND_REGISTER) return NO_TEST;
  if (is_narrow) a = low_half(e, OWN, a);
  if (is_narrow && operand.reg < LIR_ZERO) b = low_half(e, ADDRESS, b);
  return negated_if(negates, test_registers(e, condition, a, b));
}

// A branch over one move, which some cores run as a select.
static void lower_select(LirEmitter *e, RvTest test, RvReg d, RvReg if_true, RvReg if_false) {
  RvReg first = d == if_false ? if_false : if_true, second = d == if_false ? if_true : if_false;
  RvReg chosen = d != first && (d == test.a || d == test.b) ? ADDRESS : d;
  rv_move(e, chosen, first);
  uint8_t *is_first = rv_begin_skip(e, negated_if(d == if_false, test));
  rv_move(e, chosen, second);
  rv_end_skip(e, is_first);
  rv_move(e, d, chosen);
}

static bool lower_conditional(LirEmitter *e, const LirInstruction *in) {
  RvTest test = test_for(e, in);
  if (test.opcode == 0) return false;
  if (in->opcode == LIR_SELECT) {
    lower_select(e, test, rv_reg(in->d), rv_reg(in->b), rv_reg(in->c));
  } else {
    rv_branch(e, test, in->label);
  }
  return true;
}

static bool transfer(LirEmitter *e, RvReg link, LirOperand target) {
  if (target.kind == LIR_OPERAND_IMMEDIATE) return rv_try_jump_to_address(e, link, target.value);
  if (target.kind != LIR_OPERAND_REGISTER) return false;
  rv_rr(e, RV_JALR, link, rv_reg(target.reg));
  return true;
}

// ---- C. These are the only instructions that move sp, always by a multiple of 16. There is no
// red zone, so a word is written only once sp is below it.

// At its top are ra and s0, where those who walk frames look for them.
enum { ENTRY_FRAME_SIZE = 112 };

static void access_word(LirEmitter *e, uint32_t opcode, RvReg reg, int64_t offset) {
  rv_access(e, opcode, 3, reg, RV_SP, offset);
}

static void move_stack(LirEmitter *e, int64_t bytes) {
  rv_immediate(e, RV_ADD, RV_SP, RV_SP, bytes);
}

static void access_preserved(LirEmitter *e, uint32_t opcode) {
  int64_t offset = ENTRY_FRAME_SIZE;
  access_word(e, opcode, RV_RA, offset -= 8);
  access_word(e, opcode, RV_FP, offset -= 8);
  for (unsigned i = 0; i < LIR_PINNED_COUNT; i++)
    access_word(e, opcode, rv_reg(LIR_PINNED(i)), offset -= 8);
  for (unsigned i = RV_VOLATILE_COUNT; i < RV_GENERAL_COUNT; i++)
    access_word(e, opcode, rv_reg(LIR_R(i)), offset -= 8);
}

static int64_t volatile_frame_size(LirSaveSet set) {
  int64_t words = 1 + RV_VOLATILE_COUNT + (set == LIR_SAVE_ALL ? RV_FLOAT_COUNT : 0);
  return (words + 1) / 2 * 16;
}

static void access_volatile(LirEmitter *e, uint32_t opcode, LirSaveSet set, LirReg kept) {
  int64_t offset = 8;
  access_word(e, opcode, RV_RA, 0);
  for (unsigned i = 0; i < RV_VOLATILE_COUNT; i++, offset += 8) {
    if (LIR_R(i) != kept) access_word(e, opcode, rv_reg(LIR_R(i)), offset);
  }
  for (unsigned i = 0; set == LIR_SAVE_ALL && i < RV_FLOAT_COUNT; i++, offset += 8) {
    if (LIR_F(i) != kept) access_word(e, opcode | RV_FLOAT_ACCESS, rv_reg(LIR_F(i)), offset);
  }
}

bool backend_lower_both(LirEmitter *e, const LirInstruction *in, const LirInstruction *next) {
  (void)e, (void)in, (void)next;
  return false;
}

bool backend_lower(LirEmitter *e, const LirInstruction *in) {
  RvReg d = rv_reg(in->d), a = rv_reg(in->a);
  LirOperand operand = in->operand;
  switch (in->opcode) {
    case LIR_TRAP:
      lir_put32(e, RV_EBREAK);
      break;

    case LIR_MOVE:
      move(e, d, operand);
      break;
    case LIR_ADDRESS:
      if (operand.kind == LIR_OPERAND_MEMORY) return false;
      rv_compute_address(e, d, operand);
      break;
    case LIR_LOAD:
      load(e, in->type, d, operand);
      break;
    case LIR_STORE:
      store(e, in->type, a, operand);
      break;

    case LIR_ADD ... LIR_ROR:
    case LIR_ADD_OVERFLOW ... LIR_MUL_OVERFLOW:
    case LIR_FADD ... LIR_FDIV:
      return operate(e, in, d, a);
    case LIR_NEG:
      rv_rrr(e, RV_SUB, d, RV_ZERO, a);
      break;
    case LIR_NOT:
      rv_immediate(e, RV_XOR, d, a, -1);
      break;

    case LIR_SELECT ... LIR_BRANCH32:
    case LIR_FBRANCH:
      return lower_conditional(e, in);
    case LIR_JUMP:
      rv_jump(e, RV_ZERO, in->label);
      break;
    case LIR_JUMP_TO:
      return transfer(e, RV_ZERO, operand);
    case LIR_CALL_LABEL:
      rv_jump(e, RV_RA, in->label);
      break;
    case LIR_CALL:
    case LIR_CALL_C:
      return transfer(e, RV_RA, operand);
    case LIR_RETURN:
      rv_rr(e, RV_JALR, RV_ZERO, RV_RA);
      break;

    case LIR_ENTER_FROM_C:
      move_stack(e, -ENTRY_FRAME_SIZE);
      access_preserved(e, RV_STORE);
      rv_immediate(e, RV_ADD, RV_FP, RV_SP, ENTRY_FRAME_SIZE);
      break;
    case LIR_LEAVE_TO_C:
      access_preserved(e, RV_LOAD);
      move_stack(e, ENTRY_FRAME_SIZE);
      rv_rr(e, RV_JALR, RV_ZERO, RV_RA);
      break;
    case LIR_SAVE_VOLATILE:
      move_stack(e, -volatile_frame_size((LirSaveSet)in->immediate));
      access_volatile(e, RV_STORE, (LirSaveSet)in->immediate, LIR_NO_REG);
      break;
    case LIR_RESTORE_VOLATILE:
      access_volatile(e, RV_LOAD, (LirSaveSet)in->immediate, in->d);
      move_stack(e, volatile_frame_size((LirSaveSet)in->immediate));
      break;

    case LIR_FMOVE:
    case LIR_FABS:
      rv_rrr(e, opcodes[in->opcode], d, a, a);
      break;
    case LIR_FSQRT:
    case LIR_INT_TO_FLOAT ... LIR_FLOAT_TO_BITS:
      rv_rr(e, opcodes[in->opcode], d, a);
      break;
    default:
      return false;
  }
  return true;
}
