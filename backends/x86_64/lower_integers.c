// Three-operand integer arithmetic on a two-operand machine.
#include "backends/x86_64/lowering.h"

static void copy(LirEmitter *e, X64Reg d, X64Reg source) { x64_move(e, d, x64_direct(source)); }

static void shift_by_constant(LirEmitter *e, X64Shift shift, X64Reg d, X64Reg a, unsigned count) {
  if (shift == X64_SHL && count == 1) {
    x64_emit(e, X64_LEA, d, x64_indexed(a, a, 0, 0));
  } else if (shift == X64_ROR && d != a && x64_has(e, X64_BMI2)) {
    x64_emit_vex(e, X64_RORX, d, 0, x64_direct(a), (int)count);
  } else {
    copy(e, d, a);
    x64_shift_immediate(e, shift, d, count);
  }
}

static void move(LirEmitter *e, X64Reg d, LirOperand operand) {
  static const uint8_t shifts[] = {X64_SHL, X64_SHR, X64_SAR};
  if (operand.kind == LIR_OPERAND_IMMEDIATE) {
    x64_move_immediate(e, d, operand.value);
  } else if (operand.kind == LIR_OPERAND_SHIFTED) {
    shift_by_constant(e, shifts[operand.direction], d, x64_reg(operand.reg), operand.shift);
  } else {
    copy(e, d, x64_reg(operand.reg));
  }
}

void x64_lower_extend(LirEmitter *e, LirType type, X64Reg d, X64Rm rm) {
  static const uint32_t opcodes[] = {X64_MOVZX8,  X64_MOVSX8,   X64_MOVZX16,
                                     X64_MOVSX16, X64_MOV_LOAD, X64_MOVSX32};
  if (type == LIR_I64) {
    x64_move(e, d, rm);
  } else {
    x64_emit(e, opcodes[type], d, rm);
  }
}

// d = a OP operand, leaving the flags of OP.
static bool two_address(LirEmitter *e, uint32_t opcode, bool commutes, X64Reg d, X64Reg a,
                        LirOperand operand) {
  X64Rm rm;
  if (!x64_try_rm(e, operand, &rm)) return false;
  if (d != a && commutes && (rm.mode != X64_REGISTER || rm.base == d)) {
    x64_move(e, d, rm);
    x64_rr(e, opcode, d, a);
    return true;
  }
  if (d != a && x64_uses(rm, d)) {
    x64_move(e, X64_SCRATCH, rm);
    rm = x64_direct(X64_SCRATCH);
  }
  copy(e, d, a);
  x64_emit(e, opcode, d, rm);
  return true;
}

static bool alu(LirEmitter *e, X64Alu operation, X64Reg d, X64Reg a, LirOperand operand) {
  if (!x64_is_small_immediate(operand))
    return two_address(e, X64_WIDE | x64_alu(operation), operation != X64_SUB, d, a, operand);
  copy(e, d, a);
  x64_alu_immediate(e, operation, 3, x64_direct(d), operand.value);
  return true;
}

static bool add(LirEmitter *e, X64Reg d, X64Reg a, LirOperand operand) {
  bool scaled =
      operand.kind == LIR_OPERAND_SHIFTED && operand.direction == LIR_LEFT && operand.shift <= 3;
  if (x64_is_small_immediate(operand) && d != a) {
    x64_emit(e, X64_LEA, d, x64_based(a, operand.value));
  } else if (scaled ||
             (operand.kind == LIR_OPERAND_REGISTER && d != a && d != x64_reg(operand.reg))) {
    x64_emit(e, X64_LEA, d, x64_indexed(a, x64_reg(operand.reg), operand.shift, 0));
  } else {
    return alu(e, X64_ADD, d, a, operand);
  }
  return true;
}

bool x64_try_scale_and_add(LirEmitter *e, const LirInstruction *in, const LirInstruction *sum) {
  if (in->opcode != LIR_SHL || in->operand.kind != LIR_OPERAND_IMMEDIATE ||
      (uint64_t)in->operand.value > 3 || sum->d != in->d || sum->a != in->d ||
      !x64_is_small_immediate(sum->operand))
    return false;
  x64_emit(
      e, X64_LEA, x64_reg(in->d),
      x64_indexed(X64_NO_REG, x64_reg(in->a), (unsigned)in->operand.value, sum->operand.value));
  return true;
}

// An operation on 32 bits clears the upper ones.
static void and_low_mask(LirEmitter *e, X64Reg d, X64Reg a, uint32_t mask) {
  if (mask == UINT8_MAX || mask == UINT16_MAX || mask == UINT32_MAX) {
    LirType type = mask == UINT8_MAX ? LIR_U8 : mask == UINT16_MAX ? LIR_U16 : LIR_U32;
    x64_lower_extend(e, type, d, x64_direct(a));
  } else {
    if (d != a) x64_rr(e, X64_MOV_LOAD, d, a);
    x64_alu_immediate(e, X64_AND, 2, x64_direct(d), (int32_t)mask);
  }
}

static bool multiply(LirEmitter *e, X64Reg d, X64Reg a, LirOperand operand) {
  if (!x64_is_small_immediate(operand)) return two_address(e, X64_IMUL, true, d, a, operand);
  x64_imul_immediate(e, d, a, operand.value);
  return true;
}

// The instructions that are tied to rax and rdx, which wait on the C stack meanwhile.
static bool widening(LirEmitter *e, uint32_t opcode, X64Reg result, X64Reg d, X64Reg a,
                     LirOperand operand) {
  if (!x64_is_rm(operand)) return false;
  X64Rm rm = x64_rm(operand);
  if (x64_uses(rm, X64_RAX) || x64_uses(rm, X64_RDX)) {
    x64_move(e, X64_SCRATCH, rm);
    rm = x64_direct(X64_SCRATCH);
  }
  if (d != X64_RAX) x64_push(e, X64_RAX);
  if (d != X64_RDX) x64_push(e, X64_RDX);
  copy(e, X64_RAX, a);
  if (opcode == X64_IDIV) x64_cqo(e);
  x64_group(e, opcode, rm);
  copy(e, d, result);
  if (d != X64_RDX) x64_pop(e, X64_RDX);
  if (d != X64_RAX) x64_pop(e, X64_RAX);
  return true;
}

static void shift(LirEmitter *e, X64Shift kind, X64Reg d, X64Reg a, LirOperand operand) {
  if (operand.kind == LIR_OPERAND_IMMEDIATE) {
    shift_by_constant(e, kind, d, a, (unsigned)operand.value);
    return;
  }
  X64Reg count = x64_reg(operand.reg);
  if (d == X64_RCX) {
    copy(e, X64_SCRATCH, a);
    copy(e, X64_RCX, count);
    x64_shift_by_cl(e, kind, X64_SCRATCH);
    copy(e, d, X64_SCRATCH);
  } else if (count == X64_RCX) {
    copy(e, d, a);
    x64_shift_by_cl(e, kind, d);
  } else {
    copy(e, X64_SCRATCH, X64_RCX);
    copy(e, X64_RCX, count);
    copy(e, d, a == X64_RCX ? X64_SCRATCH : a);
    x64_shift_by_cl(e, kind, d);
    copy(e, X64_RCX, X64_SCRATCH);
  }
}

bool x64_lower_integer(LirEmitter *e, const LirInstruction *in) {
  static const uint8_t shifts[] = {X64_SHL, X64_SHR, X64_SAR, X64_ROR};
  X64Reg d = x64_reg(in->d), a = x64_reg(in->a);
  LirOperand operand = in->operand;
  switch (in->opcode) {
    case LIR_MOVE:
      move(e, d, operand);
      return true;
    case LIR_ADD:
      return add(e, d, a, operand);
    case LIR_SUB:
      return alu(e, X64_SUB, d, a, operand);
    case LIR_AND:
      if (operand.kind != LIR_OPERAND_IMMEDIATE || (uint64_t)operand.value > UINT32_MAX)
        return alu(e, X64_AND, d, a, operand);
      and_low_mask(e, d, a, (uint32_t)operand.value);
      return true;
    case LIR_OR:
      return alu(e, X64_OR, d, a, operand);
    case LIR_XOR:
      return alu(e, X64_XOR, d, a, operand);
    case LIR_MUL:
      return multiply(e, d, a, operand);
    case LIR_MUL_HIGH_UNSIGNED:
      return widening(e, X64_MUL_RAX, X64_RDX, d, a, operand);
    case LIR_DIV:
    case LIR_REM:
      return widening(e, X64_IDIV, in->opcode == LIR_DIV ? X64_RAX : X64_RDX, d, a, operand);
    case LIR_SHL ... LIR_ROR:
      shift(e, shifts[in->opcode - LIR_SHL], d, a, operand);
      return true;
    case LIR_NEG:
    case LIR_NOT:
      copy(e, d, a);
      x64_group(e, in->opcode == LIR_NEG ? X64_NEG : X64_NOT, x64_direct(d));
      return true;
    case LIR_ADD_OVERFLOW:
    case LIR_SUB_OVERFLOW:
      if (!alu(e, in->opcode == LIR_ADD_OVERFLOW ? X64_ADD : X64_SUB, d, a, operand)) return false;
      x64_jump_if(e, X64_O, in->label);
      return true;
    case LIR_MUL_OVERFLOW:
      if (!multiply(e, d, a, operand)) return false;
      x64_jump_if(e, X64_O, in->label);
      return true;
    default:
      return false;
  }
}
