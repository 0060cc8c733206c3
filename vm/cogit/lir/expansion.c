// Says an instruction in simpler ones until the back end takes them. Nothing here knows a CPU: a
// form is tried, and expanded only if the back end declines it.
//
//   add_memory.u32 [b+i<<2+8], 1   becomes   move  ADDRESS, i shl 2
//                                            add   ADDRESS, b, ADDRESS
//                                            load  VALUE, [ADDRESS+8]
//                                            add   VALUE, VALUE, 1
//                                            store VALUE, [ADDRESS+8]
//
// An address is always reduced first and needs only ADDRESS, so VALUE may be live across it.
#include <stdlib.h>

#include "vm/cogit/lir/assembly.h"

enum { VALUE = LIR_VALUE_SCRATCH, ADDRESS = LIR_ADDRESS_SCRATCH };

#define LOWER(op, ...) lir_lower(e, (LirInstruction){.opcode = (uint8_t)(op), __VA_ARGS__})

static void move(LirEmitter *e, LirReg d, LirOperand b) { LOWER(LIR_MOVE, .d = d, .operand = b); }

static void add(LirEmitter *e, LirReg d, LirReg a, LirOperand b) {
  LOWER(LIR_ADD, .d = d, .a = a, .operand = b);
}

static void load(LirEmitter *e, LirType type, LirReg d, LirOperand memory) {
  LOWER(LIR_LOAD, .type = (uint8_t)type, .d = d, .operand = memory);
}

static void store(LirEmitter *e, LirType type, LirReg a, LirOperand memory) {
  LOWER(LIR_STORE, .type = (uint8_t)type, .a = a, .operand = memory);
}

// ---- One spelling for each meaning

static void make_move(LirInstruction *in, LirOperand source) {
  in->opcode = LIR_MOVE;
  in->operand = source;
}

static void simplify_immediate(LirInstruction *in) {
  int64_t *value = &in->operand.value;
  switch (in->opcode) {
    case LIR_SUB:
      in->opcode = LIR_ADD;
      *value = (int64_t)(0 - (uint64_t)*value);
      __attribute__((fallthrough));
    case LIR_ADD:
    case LIR_AND:
    case LIR_OR:
    case LIR_XOR:
      if (*value == (in->opcode == LIR_AND ? -1 : 0)) make_move(in, lir_reg(in->a));
      break;
    case LIR_MUL:
      if (lir_is_single_bit((uint64_t)*value))
        make_move(in, lir_shifted(in->a, LIR_LEFT, (unsigned)__builtin_ctzll((uint64_t)*value)));
      break;
    case LIR_SHL:
    case LIR_SHR:
    case LIR_SAR:
      make_move(in, lir_shifted(in->a, (LirShift)(in->opcode - LIR_SHL), *value & 63));
      break;
    case LIR_ROR:
      *value &= 63;
      if (*value == 0) make_move(in, lir_reg(in->a));
      break;
    case LIR_BRANCH32:
      *value = (int32_t)*value;
      break;
    default:
      break;
  }
}

bool lir_simplify(LirInstruction *in) {
  LirOperand *b = &in->operand;
  if (b->kind == LIR_OPERAND_IMMEDIATE) simplify_immediate(in);
  if (b->kind == LIR_OPERAND_SHIFTED && b->shift == 0) *b = lir_reg(b->reg);
  if (in->opcode == LIR_FMOVE) return in->d != in->a;
  if (in->opcode != LIR_MOVE) return true;
  if (lir_is_memory(*b)) {
    in->opcode = LIR_LOAD;
    in->type = LIR_I64;
  }
  return b->kind != LIR_OPERAND_REGISTER || b->reg != in->d;
}

// A product with 2^n + 1 is a sum, where that is one instruction.
static bool try_product_as_sum(LirEmitter *e, const LirInstruction *in) {
  uint64_t rest = (uint64_t)in->operand.value - 1;
  if (in->operand.kind != LIR_OPERAND_IMMEDIATE || !lir_is_single_bit(rest)) return false;
  LirInstruction sum = *in;
  sum.opcode = LIR_ADD;
  sum.operand = lir_shifted(in->a, LIR_LEFT, (unsigned)__builtin_ctzll(rest));
  return backend_lower(e, &sum);
}

// ---- Addresses

static unsigned access_log_size(const LirInstruction *in) {
  switch (in->opcode) {
    case LIR_ADDRESS:
      return 0;
    case LIR_LOAD:
    case LIR_STORE:
    case LIR_STORE_IMMEDIATE:
    case LIR_ADD_MEMORY:
    case LIR_COUNT_DOWN:
    case LIR_BRANCH_MEMORY:
      return lir_type_log_size(in->type);
    case LIR_LOAD_PAIR:
    case LIR_STORE_PAIR:
      return LIR_PAIR_LOG_SIZE;
    case LIR_BRANCH32:
      return 2;
    default:
      return 3;
  }
}

static LirOperand scaled_index(LirOperand memory) {
  return lir_shifted(memory.index, LIR_LEFT, memory.shift);
}

// An offset that is too wide becomes the index, or joins it.
static LirOperand with_small_offset(LirEmitter *e, LirOperand memory, unsigned log_size) {
  if (backend_has_address(e, lir_mem(memory.reg, memory.value), log_size)) return memory;
  move(e, ADDRESS, lir_imm(memory.value >> memory.shift));
  if (memory.index != LIR_NO_REG) add(e, ADDRESS, ADDRESS, lir_reg(memory.index));
  return lir_indexed(memory.reg, ADDRESS, memory.shift,
                     memory.value & (int64_t)lir_low_bits(memory.shift));
}

// The same place, in a form that the back end has.
static LirOperand reachable(LirEmitter *e, LirOperand memory, unsigned log_size) {
  if (backend_has_address(e, memory, log_size)) return memory;
  if (memory.kind != LIR_OPERAND_MEMORY) {
    LOWER(LIR_ADDRESS, .d = ADDRESS, .operand = memory);
    return lir_mem(ADDRESS, 0);
  }
  memory = with_small_offset(e, memory, log_size);
  if (backend_has_address(e, memory, log_size)) return memory;
  add(e, ADDRESS, memory.reg, scaled_index(memory));
  return lir_mem(ADDRESS, memory.value);
}

static void expand_address(LirEmitter *e, LirReg d, LirOperand memory) {
  if (memory.kind == LIR_OPERAND_ABSOLUTE) {
    move(e, d, lir_imm(memory.value));
  } else if (memory.index == LIR_NO_REG) {
    add(e, d, memory.reg, lir_imm(memory.value));
  } else {
    memory = with_small_offset(e, memory, 0);
    add(e, d, memory.reg, scaled_index(memory));
    add(e, d, d, lir_imm(memory.value));
  }
}

static bool is_formed_from(LirOperand memory, LirReg reg) {
  return memory.reg == reg || memory.index == reg;
}

static void expand_pair(LirEmitter *e, LirInstruction in) {
  LirOperand low = in.operand, high = low;
  high.value = (int64_t)((uint64_t)low.value + 8);
  bool loads = in.opcode == LIR_LOAD_PAIR;
  if (!backend_has_address(e, low, 3) || !backend_has_address(e, high, 3) ||
      (loads && is_formed_from(low, in.d) && is_formed_from(low, in.a))) {
    int64_t kept = low.kind == LIR_OPERAND_MEMORY && lir_fits_signed(low.value, 8) ? low.value : 0;
    low.value -= kept;
    LOWER(LIR_ADDRESS, .d = ADDRESS, .operand = low);
    in.operand = lir_mem(ADDRESS, kept);
    lir_lower(e, in);
  } else if (!loads) {
    store(e, LIR_I64, in.a, low);
    store(e, LIR_I64, in.b, high);
  } else if (is_formed_from(low, in.d)) {
    load(e, LIR_I64, in.a, high);
    load(e, LIR_I64, in.d, low);
  } else {
    load(e, LIR_I64, in.d, low);
    load(e, LIR_I64, in.a, high);
  }
}

// ---- Operands

static LirReg in_register(LirEmitter *e, LirOperand operand, LirReg spare) {
  if (operand.kind == LIR_OPERAND_IMMEDIATE && operand.value == 0 && backend_has_zero_register)
    return LIR_ZERO;
  move(e, spare, operand);
  return spare;
}

static bool commutes(LirOpcode opcode) {
  return opcode == LIR_ADD || opcode == LIR_AND || opcode == LIR_OR || opcode == LIR_XOR ||
         opcode == LIR_MUL;
}

// Where the right operand can wait. With two-operand instructions, the destination saves a move.
static LirReg spare_register(const LirInstruction *in) {
  if (in->d != in->a && commutes(in->opcode) && (in->d == ADDRESS || lir_machine.two_address))
    return in->d;
  return in->a == VALUE ? ADDRESS : VALUE;
}

static void expand_operand(LirEmitter *e, LirInstruction in) {
  LirOperand b = in.operand;
  bool transfers = in.opcode == LIR_JUMP_TO || in.opcode == LIR_CALL || in.opcode == LIR_CALL_C;
  LirReg reg = spare_register(&in);
  if (transfers && b.kind == LIR_OPERAND_IMMEDIATE) {
    LOWER(LIR_ADDRESS, .d = reg, .operand = lir_absolute((const void *)b.value));
  } else if (in.opcode == LIR_BRANCH32 && lir_is_memory(b)) {
    load(e, LIR_S32, reg, b);
  } else if (b.kind > LIR_OPERAND_REGISTER && in.opcode != LIR_MOVE && in.opcode != LIR_LOAD &&
             in.opcode != LIR_STORE) {
    reg = in_register(e, b, reg);
  } else {
    fprintf(stderr, "fresnel: the %s back end declines a %s that nothing can stand in for\n",
            lir_machine.name, lir_opcodes[in.opcode].mnemonic);
    abort();
  }
  in.operand = lir_reg(reg);
  lir_lower(e, in);
}

// ---- Instructions

// Leaves the sum in VALUE. `named` is the place before it was reduced.
static void add_to_memory(LirEmitter *e, const LirInstruction *in, LirOperand named,
                          int64_t amount) {
  LirInstruction sum = {.opcode = LIR_ADD, .d = VALUE, .a = VALUE, .operand = lir_imm(amount)};
  load(e, in->type, VALUE, in->operand);
  if (backend_lower(e, &sum)) {
    store(e, in->type, VALUE, in->operand);
  } else {
    expand_operand(e, sum);  // It takes ADDRESS.
    store(e, in->type, VALUE, named);
  }
}

static void expand_extract(LirEmitter *e, LirReg d, LirReg a, unsigned low, unsigned width) {
  if (low == 0 && width <= 32) {
    LOWER(LIR_AND, .d = d, .a = a, .operand = lir_imm((int64_t)lir_low_bits(width)));
  } else if (low + width == 64) {
    move(e, d, lir_shifted(a, LIR_RIGHT_LOGICAL, low));
  } else {
    move(e, d, lir_shifted(a, LIR_LEFT, 64 - low - width));
    move(e, d, lir_shifted(d, LIR_RIGHT_LOGICAL, 64 - width));
  }
}

// Two steps of one cycle beat loading the factor and multiplying, which takes up to five. A
// subtraction with two operands may need the scratch register itself.
static bool try_product_in_two_steps(LirEmitter *e, LirReg d, LirReg a, uint64_t factor) {
  if (factor == 0) return false;
  const unsigned zeros = (unsigned)__builtin_ctzll(factor);
  LirInstruction odd = {.d = d, .a = a, .operand = lir_imm((int64_t)(factor >> zeros))};
  if (try_product_as_sum(e, &odd)) {
    move(e, d, lir_shifted(d, LIR_LEFT, zeros));
  } else if (lir_is_single_bit(factor + 1) && !lir_machine.two_address) {
    move(e, VALUE, lir_shifted(a, LIR_LEFT, (unsigned)__builtin_ctzll(factor + 1)));
    LOWER(LIR_SUB, .d = d, .a = VALUE, .operand = lir_reg(a));
  } else {
    return false;
  }
  return true;
}

static void expand(LirEmitter *e, const LirInstruction *in, LirOperand named) {
  switch (in->opcode) {
    case LIR_STORE_IMMEDIATE:
      store(e, in->type, in_register(e, lir_imm(in->immediate), VALUE), in->operand);
      break;
    case LIR_ADD_MEMORY:
      add_to_memory(e, in, named, in->immediate);
      break;
    case LIR_COUNT_DOWN:
      add_to_memory(e, in, named, -in->immediate);
      LOWER(in->type == LIR_I64 ? LIR_BRANCH : LIR_BRANCH32, .condition = LIR_LT, .a = VALUE,
            .operand = lir_imm(0), .label = in->label);
      break;
    case LIR_BRANCH_MEMORY:
      load(e, in->type, VALUE, in->operand);
      LOWER(LIR_BRANCH, .condition = in->condition, .a = VALUE, .operand = lir_imm(in->immediate),
            .label = in->label);
      break;
    case LIR_MUL:
      if (in->operand.kind != LIR_OPERAND_IMMEDIATE ||
          !try_product_in_two_steps(e, in->d, in->a, (uint64_t)in->operand.value))
        expand_operand(e, *in);
      break;
    case LIR_EXTRACT:
      expand_extract(e, in->d, in->a, lir_field_low(in), lir_field_width(in));
      break;
    case LIR_SAVE_LINK:
      store(e, LIR_I64, LIR_LINK, in->operand);
      break;
    case LIR_RESTORE_LINK:
      load(e, LIR_I64, LIR_LINK, in->operand);
      break;
    case LIR_FCONSTANT:
      LOWER(LIR_BITS_TO_FLOAT, .d = in->d, .a = in_register(e, lir_imm(in->immediate), VALUE));
      break;
    default:
      expand_operand(e, *in);
      break;
  }
}

void lir_lower(LirEmitter *e, LirInstruction in) {
  if (!lir_simplify(&in) || (in.opcode == LIR_MUL && try_product_as_sum(e, &in))) return;
  const LirOperand named = in.operand;
  bool is_direct = !lir_is_memory(named) || backend_has_address(e, named, access_log_size(&in));
  if (is_direct && backend_lower(e, &in)) return;
  if (in.opcode == LIR_ADDRESS) {
    expand_address(e, in.d, named);
  } else if (in.opcode == LIR_LOAD_PAIR || in.opcode == LIR_STORE_PAIR) {
    expand_pair(e, in);
  } else {
    if (!is_direct) in.operand = reachable(e, named, access_log_size(&in));
    if (is_direct || !backend_lower(e, &in)) expand(e, &in, named);
  }
}
