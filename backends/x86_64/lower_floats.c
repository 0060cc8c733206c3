// Doubles in SSE registers. An instruction that writes only the low half of its destination waits
// for the old value, so such a destination is first overwritten whole.
#include "backends/x86_64/lowering.h"

static void copy(LirEmitter *e, X64Reg d, X64Reg source) {
  if (d != source) x64_rr(e, X64_MOVAPS, d, source);
}

static void arithmetic(LirEmitter *e, uint32_t opcode, X64Reg d, X64Reg a, X64Reg b) {
  if (d != a && x64_has(e, X64_AVX)) {
    x64_emit_vex(e, opcode, d, a, x64_direct(b), -1);
    return;
  }
  if (d == b && d != a) {
    if (opcode == X64_ADDSD || opcode == X64_MULSD) {
      x64_rr(e, opcode, d, a);
      return;
    }
    copy(e, X64_FLOAT_SCRATCH, b);
    b = X64_FLOAT_SCRATCH;
  }
  copy(e, d, a);
  x64_rr(e, opcode, d, b);
}

static void clear_sign(LirEmitter *e, X64Reg d, X64Reg a) {
  X64Reg mask = d == a ? X64_FLOAT_SCRATCH : d;
  x64_rr(e, X64_PCMPEQD, mask, mask);
  x64_emit_with_byte(e, X64_PSRLQ, 0, x64_direct(mask), 1);
  x64_rr(e, X64_ANDPS, d, d == a ? mask : a);
}

static bool try_constant(LirEmitter *e, X64Reg d, int64_t bits) {
  X64Rm literal;
  if (bits == 0) {
    x64_rr(e, X64_XORPS, d, d);
  } else if (x64_try_literal(e, bits, &literal)) {
    x64_emit(e, X64_MOVSD_LOAD, d, literal);
  } else {
    return false;
  }
  return true;
}

// A literal, or if those are full the scratch register.
static X64Rm constant_operand(LirEmitter *e, int64_t bits) {
  X64Rm literal;
  if (x64_try_literal(e, bits, &literal)) return literal;
  x64_move_immediate(e, X64_SCRATCH, bits);
  x64_rr(e, X64_MOVQ_TO_FLOAT, X64_FLOAT_SCRATCH, X64_SCRATCH);
  return x64_direct(X64_FLOAT_SCRATCH);
}

void x64_rotate_bits(LirEmitter *e, const LirInstruction *in, X64Rm source) {
  x64_emit_evex(e, X64_VPRORQ, 0, x64_reg(in->d), source, (int)(in->immediate & 63));
}

// An unordered comparison sets ZF, PF and CF, so only "above" conditions fail on a NaN.
static void branch(LirEmitter *e, LirCondition condition, X64Reg a, X64Reg b, LirLabel label) {
  bool swapped = condition >= LIR_FLT && condition <= LIR_FNOT_LE;
  x64_rr(e, X64_UCOMISD, swapped ? b : a, swapped ? a : b);
  switch (swapped ? lir_commute(condition) : condition) {
    case LIR_FEQ:
      x64_jump_if_ordered_equal(e, label);
      break;
    case LIR_FNE:
      x64_jump_if(e, X64_NE, label);
      x64_jump_if(e, X64_P, label);
      break;
    case LIR_FGT:
      x64_jump_if(e, X64_A, label);
      break;
    case LIR_FNOT_GT:
      x64_jump_if(e, X64_BE, label);
      break;
    case LIR_FGE:
      x64_jump_if(e, X64_AE, label);
      break;
    case LIR_FNOT_GE:
      x64_jump_if(e, X64_B, label);
      break;
    case LIR_FUNORDERED:
      x64_jump_if(e, X64_P, label);
      break;
    default:
      x64_jump_if(e, X64_NP, label);
      break;
  }
}

bool x64_lower_float(LirEmitter *e, const LirInstruction *in) {
  X64Reg d = x64_reg(in->d), a = x64_reg(in->a), b = x64_reg(in->operand.reg);
  switch (in->opcode) {
    case LIR_FMOVE:
      copy(e, d, a);
      break;
    case LIR_FCONSTANT:
      return try_constant(e, d, in->immediate);
    case LIR_ADD_TO_BITS:
      x64_emit_evex(e, X64_PADDQ, d, a, constant_operand(e, in->immediate), -1);
      break;
    case LIR_ROTATE_BITS:
      x64_rotate_bits(e, in, x64_direct(a));
      break;
    case LIR_FADD_PRODUCT:
      x64_emit_vex(e, X64_VFMADD231SD, d, b, constant_operand(e, in->immediate), -1);
      break;
    case LIR_FADD:
      arithmetic(e, X64_ADDSD, d, a, b);
      break;
    case LIR_FSUB:
      arithmetic(e, X64_SUBSD, d, a, b);
      break;
    case LIR_FMUL:
      arithmetic(e, X64_MULSD, d, a, b);
      break;
    case LIR_FDIV:
      arithmetic(e, X64_DIVSD, d, a, b);
      break;
    case LIR_FSQRT:
      if (x64_has(e, X64_AVX)) {
        x64_emit_vex(e, X64_SQRTSD, d, a, x64_direct(a), -1);
      } else {
        copy(e, d, a);
        x64_rr(e, X64_SQRTSD, d, d);
      }
      break;
    case LIR_FABS:
      clear_sign(e, d, a);
      break;
    case LIR_FBRANCH:
      branch(e, in->condition, a, b, in->label);
      break;
    case LIR_INT_TO_FLOAT:
      x64_rr(e, X64_XORPS, d, d);
      x64_rr(e, X64_CVTSI2SD, d, a);
      break;
    case LIR_FLOAT_TO_INT:
      x64_rr(e, X64_CVTTSD2SI, d, a);
      break;
    case LIR_BITS_TO_FLOAT:
      x64_rr(e, X64_MOVQ_TO_FLOAT, d, a);
      break;
    default:
      x64_rr(e, X64_MOVQ_FROM_FLOAT, a, d);
      break;
  }
  return true;
}
