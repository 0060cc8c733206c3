// Abstract instructions to x86_64: memory and calls. The pending link is the top of the C stack,
// and rsp is 16-byte aligned whenever none is pending.
#include "backends/x86_64/lowering.h"

static void load(LirEmitter *e, LirType type, X64Reg d, X64Rm memory) {
  if (type == LIR_F64) {
    x64_emit(e, X64_MOVSD_LOAD, d, memory);
  } else if (type == LIR_F32) {
    x64_emit(e, X64_MOVSS_LOAD, d, memory);
    x64_rr(e, X64_CVTSS2SD, d, d);
  } else {
    x64_lower_extend(e, type, d, memory);
  }
}

static void store(LirEmitter *e, LirType type, X64Reg value, X64Rm memory) {
  if (type == LIR_F64) {
    x64_emit(e, X64_MOVSD_STORE, value, memory);
  } else if (type == LIR_F32) {
    x64_rr(e, X64_MOVAPS, X64_FLOAT_SCRATCH, value);
    x64_rr(e, X64_CVTSD2SS, X64_FLOAT_SCRATCH, X64_FLOAT_SCRATCH);
    x64_emit(e, X64_MOVSS_STORE, X64_FLOAT_SCRATCH, memory);
  } else {
    x64_store(e, lir_type_log_size(type), memory, value);
  }
}

static void store_immediate(LirEmitter *e, unsigned log_size, int64_t value, X64Rm memory) {
  if (log_size < 3 || lir_fits_signed(value, 32)) {
    x64_store_immediate(e, log_size, memory, value);
  } else if (x64_uses(memory, X64_SCRATCH)) {
    x64_store_immediate(e, 2, memory, value);
    x64_store_immediate(e, 2, x64_displaced(memory, 4), value >> 32);
  } else {
    x64_move_immediate(e, X64_SCRATCH, value);
    x64_store(e, 3, memory, X64_SCRATCH);
  }
}

static void compute_address(LirEmitter *e, X64Reg d, X64Rm memory) {
  if (memory.mode == X64_BASED && memory.index == X64_NO_REG && memory.offset == 0) {
    x64_move(e, d, x64_direct(memory.base));
  } else {
    x64_emit(e, X64_LEA, d, memory);
  }
}

static void lower_memory(LirEmitter *e, const LirInstruction *in) {
  X64Rm memory = x64_rm(in->operand);
  X64Reg d = x64_reg(in->d), a = x64_reg(in->a);
  unsigned log_size = lir_type_log_size(in->type);
  switch (in->opcode) {
    case LIR_ADDRESS:
      compute_address(e, d, memory);
      break;
    case LIR_LOAD:
      load(e, in->type, d, memory);
      break;
    case LIR_STORE:
      store(e, in->type, a, memory);
      break;
    case LIR_STORE_IMMEDIATE:
      store_immediate(e, log_size, in->immediate, memory);
      break;
    case LIR_ADD_MEMORY:
      x64_alu_immediate(e, X64_ADD, log_size, memory, in->immediate);
      break;
    case LIR_COUNT_DOWN:
      x64_alu_immediate(e, X64_SUB, log_size, memory, in->immediate);
      x64_jump_if(e, X64_S, in->label);
      break;
    case LIR_SAVE_LINK:
      x64_group(e, X64_POP, memory);
      break;
    default:
      x64_group(e, X64_PUSH, memory);
      break;
  }
}

static bool transfer(LirEmitter *e, bool call, LirOperand target) {
  if (!x64_is_rm(target)) return x64_try_transfer_to_address(e, call, target.value);
  x64_group(e, call ? X64_CALL : X64_JMP, x64_rm(target));
  return true;
}

// ---- C. Each frame has an odd number of words besides the link, which keeps rsp aligned.

static const X64Reg preserved[] = {X64_RBP, X64_RBX, X64_R12, X64_R13, X64_R14, X64_R15};
enum { PRESERVED_COUNT = sizeof preserved / sizeof *preserved };

static void move_stack(LirEmitter *e, X64Alu operation, int64_t words) {
  x64_alu_immediate(e, operation, 3, x64_direct(X64_RSP), 8 * words);
}

static void enter_from_c(LirEmitter *e) {
  for (unsigned i = 0; i < PRESERVED_COUNT; i++) x64_push(e, preserved[i]);
  move_stack(e, X64_SUB, 1);
}

static void leave_to_c(LirEmitter *e) {
  move_stack(e, X64_ADD, 1);
  for (unsigned i = PRESERVED_COUNT; i-- > 0;) x64_pop(e, preserved[i]);
  lir_put8(e, X64_RET);
}

static void access_floats(LirEmitter *e, uint32_t opcode, LirReg kept) {
  for (unsigned i = 0; i < X64_FLOAT_COUNT; i++) {
    if (LIR_F(i) != kept) x64_emit(e, opcode, x64_reg(LIR_F(i)), x64_based(X64_RSP, 8 * i));
  }
}

static void save_volatile(LirEmitter *e, bool floats) {
  for (unsigned i = 0; i < X64_VOLATILE_COUNT; i++) x64_push(e, x64_reg(LIR_R(i)));
  move_stack(e, X64_SUB, floats ? X64_FLOAT_COUNT : 1);
  if (floats) access_floats(e, X64_MOVSD_STORE, LIR_NO_REG);
}

static void restore_volatile(LirEmitter *e, bool floats, LirReg kept) {
  if (floats) access_floats(e, X64_MOVSD_LOAD, kept);
  move_stack(e, X64_ADD, floats ? X64_FLOAT_COUNT : 1);
  for (unsigned i = X64_VOLATILE_COUNT; i-- > 0;)
    x64_pop(e, LIR_R(i) == kept ? X64_SCRATCH : x64_reg(LIR_R(i)));
}

bool backend_lower_both(LirEmitter *e, const LirInstruction *in, const LirInstruction *next) {
  if (next->opcode == LIR_ADD) return x64_try_scale_and_add(e, in, next);
  if (next->opcode == LIR_BRANCH) return x64_try_branch_on_result(e, in, next);
  if (next->opcode != LIR_ROTATE_BITS || in->opcode != LIR_LOAD || in->type != LIR_F64 ||
      next->a != in->d || next->d != in->d || !backend_has_address(e, in->operand, 3))
    return false;
  x64_rotate_bits(e, next, x64_rm(in->operand));
  return true;
}

bool backend_lower(LirEmitter *e, const LirInstruction *in) {
  switch (in->opcode) {
    case LIR_TRAP:
      lir_put8(e, X64_INT3);
      break;
    case LIR_ADDRESS ... LIR_STORE_IMMEDIATE:
    case LIR_ADD_MEMORY:
    case LIR_COUNT_DOWN:
    case LIR_SAVE_LINK:
    case LIR_RESTORE_LINK:
      lower_memory(e, in);
      break;
    case LIR_MOVE:
    case LIR_ADD ... LIR_MUL_OVERFLOW:
      return x64_lower_integer(e, in);
    case LIR_SELECT ... LIR_BRANCH_MEMORY:
      return x64_lower_comparison(e, in);
    case LIR_FMOVE ... LIR_FADD_PRODUCT:
      return x64_lower_float(e, in);

    case LIR_JUMP:
      x64_jump(e, in->label);
      break;
    case LIR_JUMP_TO:
      return transfer(e, false, in->operand);
    case LIR_CALL_LABEL:
      x64_call_label(e, in->label);
      break;
    case LIR_CALL:
    case LIR_CALL_C:
      return transfer(e, true, in->operand);
    case LIR_RETURN:
      lir_put8(e, X64_RET);
      break;
    case LIR_ENTER_FROM_C:
      enter_from_c(e);
      break;
    case LIR_LEAVE_TO_C:
      leave_to_c(e);
      break;
    case LIR_SAVE_VOLATILE:
      save_volatile(e, in->immediate == LIR_SAVE_ALL);
      break;
    case LIR_RESTORE_VOLATILE:
      restore_volatile(e, in->immediate == LIR_SAVE_ALL, in->d);
      break;
    default:
      return false;
  }
  return true;
}
