// Three-operand integer arithmetic on a two-operand machine.
#include "backends/x86_64/lowering.h"

static void copy(LirEmitter *e, X64Reg d, X64Reg source) { x64_move(e, d, x64_direct(source)); }

static void shift_by_constant(LirEmitter *e, X64Shift shift, X64Reg d, X64Reg a, unsigned count) {
  if (shift == X64_SHL && count == 1) {
    x64_emit(e, X64_LEA, d, x64_indexed(a, a, 0, 0));
  } else {
    copy(e, d, a);
    x64_shift_immediate(e, shift, true, d, count);
  }
}

void x64_lower_move(LirEmitter *e, X64Reg d, LirOperand operand) {
  static const uint8_t shifts[] = {X64_SHL, X64_SHR, X64_SAR};
  switch (operand.kind) {
    case LIR_OPERAND_REGISTER:
      copy(e, d, x64_reg(operand.reg));
      break;
    case LIR_OPERAND_IMMEDIATE:
      x64_move_immediate(e, d, operand.value);
      break;
    case LIR_OPERAND_SHIFTED:
      shift_by_constant(e, shifts[operand.direction], d, x64_reg(operand.reg), operand.shift);
      break;
    default:
      x64_move(e, d, x64_resolve(e, operand));
      break;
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

X64Rm x64_lower_operand(LirEmitter *e, LirOperand operand) {
  if (operand.kind == LIR_OPERAND_REGISTER) return x64_direct(x64_reg(operand.reg));
  if (lir_is_memory(operand)) return x64_resolve(e, operand);
  x64_lower_move(e, X64_SCRATCH, operand);
  return x64_direct(X64_SCRATCH);
}

// d = a OP operand, leaving the flags of OP.
static void two_address(LirEmitter *e, uint32_t opcode, bool commutes, X64Reg d, X64Reg a,
                        LirOperand operand) {
  if (d != a && commutes && (operand.kind != LIR_OPERAND_REGISTER || x64_reg(operand.reg) == d)) {
    x64_lower_move(e, d, operand);
    x64_rr(e, opcode, d, a);
    return;
  }
  X64Rm rm = x64_lower_operand(e, operand);
  if (d != a && x64_uses(rm, d)) {
    x64_move(e, X64_SCRATCH, rm);
    rm = x64_direct(X64_SCRATCH);
  }
  copy(e, d, a);
  x64_emit(e, opcode, d, rm);
}

static void alu(LirEmitter *e, X64Alu operation, X64Reg d, X64Reg a, LirOperand operand) {
  if (x64_is_small_immediate(operand)) {
    copy(e, d, a);
    x64_alu_immediate(e, operation, 3, x64_direct(d), operand.value);
  } else {
    two_address(e, X64_WIDE | x64_alu(operation), operation != X64_SUB, d, a, operand);
  }
}

static void add(LirEmitter *e, X64Reg d, X64Reg a, LirOperand operand) {
  bool scaled =
      operand.kind == LIR_OPERAND_SHIFTED && operand.direction == LIR_LEFT && operand.shift <= 3;
  if (operand.kind == LIR_OPERAND_IMMEDIATE && operand.value == 0) {
    copy(e, d, a);
  } else if (x64_is_small_immediate(operand) && d != a) {
    x64_emit(e, X64_LEA, d, x64_based(a, operand.value));
  } else if (scaled ||
             (operand.kind == LIR_OPERAND_REGISTER && d != a && d != x64_reg(operand.reg))) {
    x64_emit(e, X64_LEA, d, x64_indexed(a, x64_reg(operand.reg), operand.shift, 0));
  } else {
    alu(e, X64_ADD, d, a, operand);
  }
}

static void and_mask(LirEmitter *e, X64Reg d, X64Reg a, uint64_t mask) {
  if (mask == UINT8_MAX || mask == UINT16_MAX || mask == UINT32_MAX) {
    x64_lower_extend(e,
                     mask == UINT8_MAX    ? LIR_U8
                     : mask == UINT16_MAX ? LIR_U16
                                          : LIR_U32,
                     d, x64_direct(a));
  } else if (mask <= UINT32_MAX) {
    if (d != a) x64_rr(e, X64_MOV_LOAD, d, a);
    x64_alu_immediate(e, X64_AND, 2, x64_direct(d), (int32_t)mask);
  } else {
    alu(e, X64_AND, d, a, lir_imm((int64_t)mask));
  }
}

static void logical(LirEmitter *e, X64Alu operation, X64Reg d, X64Reg a, LirOperand operand) {
  if (operand.kind == LIR_OPERAND_IMMEDIATE && operand.value == (operation == X64_AND ? -1 : 0)) {
    copy(e, d, a);
  } else if (operand.kind == LIR_OPERAND_IMMEDIATE && operation == X64_AND) {
    and_mask(e, d, a, (uint64_t)operand.value);
  } else {
    alu(e, operation, d, a, operand);
  }
}

static void multiply_with_flags(LirEmitter *e, X64Reg d, X64Reg a, LirOperand operand) {
  if (x64_is_small_immediate(operand)) {
    x64_imul_immediate(e, d, a, operand.value);
  } else {
    two_address(e, X64_IMUL, true, d, a, operand);
  }
}

static void multiply(LirEmitter *e, X64Reg d, X64Reg a, LirOperand operand) {
  uint64_t factor = operand.kind == LIR_OPERAND_IMMEDIATE ? (uint64_t)operand.value : 0;
  if (lir_is_single_bit(factor)) {
    shift_by_constant(e, X64_SHL, d, a, (unsigned)__builtin_ctzll(factor));
  } else if (factor == 3 || factor == 5 || factor == 9) {
    x64_emit(e, X64_LEA, d, x64_indexed(a, a, (unsigned)__builtin_ctzll(factor - 1), 0));
  } else {
    multiply_with_flags(e, d, a, operand);
  }
}

// The instructions that are tied to rax and rdx, which wait on the C stack meanwhile.
static void widening(LirEmitter *e, uint32_t opcode, X64Reg result, X64Reg d, X64Reg a,
                     LirOperand operand) {
  X64Rm rm = x64_lower_operand(e, operand);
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
}

static void shift(LirEmitter *e, X64Shift kind, X64Reg d, X64Reg a, LirOperand operand) {
  if (operand.kind == LIR_OPERAND_IMMEDIATE) {
    shift_by_constant(e, kind, d, a, operand.value & 63);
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

static void extract(LirEmitter *e, X64Reg d, X64Reg a, unsigned low, unsigned width) {
  if (low + width == 64 || width > 32) {
    shift_by_constant(e, X64_SHL, d, a, 64 - low - width);
    x64_shift_immediate(e, X64_SHR, true, d, 64 - width);
  } else if (low == 0) {
    and_mask(e, d, a, lir_low_bits(width));
  } else {
    shift_by_constant(e, X64_SHR, d, a, low);
    and_mask(e, d, d, lir_low_bits(width));
  }
}

void x64_lower_integer(LirEmitter *e, const LirInstruction *in) {
  X64Reg d = x64_reg(in->d), a = x64_reg(in->a);
  LirOperand operand = in->operand;
  switch (in->opcode) {
    case LIR_ADD:
      add(e, d, a, operand);
      break;
    case LIR_SUB:
      if (operand.kind == LIR_OPERAND_IMMEDIATE) {
        add(e, d, a, lir_imm((int64_t)(0 - (uint64_t)operand.value)));
      } else {
        alu(e, X64_SUB, d, a, operand);
      }
      break;
    case LIR_AND:
      logical(e, X64_AND, d, a, operand);
      break;
    case LIR_OR:
      logical(e, X64_OR, d, a, operand);
      break;
    case LIR_XOR:
      logical(e, X64_XOR, d, a, operand);
      break;
    case LIR_MUL:
      multiply(e, d, a, operand);
      break;
    case LIR_MUL_HIGH_UNSIGNED:
      widening(e, X64_MUL_RAX, X64_RDX, d, a, operand);
      break;
    case LIR_DIV:
      widening(e, X64_IDIV, X64_RAX, d, a, operand);
      break;
    case LIR_REM:
      widening(e, X64_IDIV, X64_RDX, d, a, operand);
      break;
    case LIR_SHL:
      shift(e, X64_SHL, d, a, operand);
      break;
    case LIR_SHR:
      shift(e, X64_SHR, d, a, operand);
      break;
    case LIR_SAR:
      shift(e, X64_SAR, d, a, operand);
      break;
    case LIR_ROR:
      shift(e, X64_ROR, d, a, operand);
      break;
    case LIR_NEG:
    case LIR_NOT:
      copy(e, d, a);
      x64_group(e, in->opcode == LIR_NEG ? X64_NEG : X64_NOT, x64_direct(d));
      break;
    case LIR_EXTRACT:
      extract(e, d, a, lir_field_low(in), lir_field_width(in));
      break;
    case LIR_MUL_OVERFLOW:
      multiply_with_flags(e, d, a, operand);
      x64_jump_if(e, X64_O, in->label);
      break;
    default:
      alu(e, in->opcode == LIR_ADD_OVERFLOW ? X64_ADD : X64_SUB, d, a, operand);
      x64_jump_if(e, X64_O, in->label);
      break;
  }
}
