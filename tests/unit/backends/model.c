#include "tests/unit/backends/model.h"

#include <math.h>

static uint64_t next_random(Model *model) {
  uint64_t bits = model->seed += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

uint64_t model_random(Model *model, uint64_t limit) { return next_random(model) % limit; }

static uint64_t rotate(uint64_t value, uint64_t count) {
  return value >> (count & 63) | value << (-count & 63);
}

static uint64_t repeated_run(Model *model) {
  unsigned size = 2U << model_random(model, 6);
  uint64_t value = (UINT64_C(1) << (1 + model_random(model, size - 1))) - 1;
  for (; size < 64; size *= 2) value |= value << size;
  return rotate(value, model_random(model, 64));
}

uint64_t model_edge_value(Model *model) {
  static const uint8_t widths[] = {7, 8, 9, 12, 13, 14, 15, 16, 24, 31, 32, 63};
  uint64_t sign = model_random(model, 2) != 0 ? 1 : UINT64_MAX;
  switch (model_random(model, 10)) {
    case 0:
      return sign * model_random(model, 3);
    case 1:
      return sign * model_random(model, 10);
    case 2:
      return sign * model_random(model, 80) * 8;
    case 3:
      return sign * ((UINT64_C(1) << model_random(model, 64)) + model_random(model, 3) - 1);
    case 4:
      return repeated_run(model);
    case 5:
      return sign * (model_random(model, 4097) << 4 * model_random(model, 14));
    case 6:
      return sign * (next_random(model) >> model_random(model, 64));
    case 7:
      return sign * ((UINT64_C(1) << widths[model_random(model, sizeof widths)]) -
                     (1U << model_random(model, 4)));
    default:
      return sign * ((UINT64_C(1) << widths[model_random(model, sizeof widths)]) +
                     model_random(model, 3) - 1);
  }
}

static double as_double(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static uint64_t as_bits(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static uint64_t edge_double(Model *model) {
  // Quiet and signalling NaNs with payloads, which a CPU may replace by its own in arithmetic.
  if (model_random(model, 16) == 0) return next_random(model) | as_bits(INFINITY) | 1;
  static const double values[] = {0,      1,      0.5,    2.5,      0.125, 0.0625,
                                  31,     32,     1.9375, 1.96875,  0.1,   0x1p52,
                                  0x1p62, 5e-324, 1e308,  INFINITY, NAN};
  double value = model_random(model, 4) == 0
                     ? (double)(int64_t)model_edge_value(model) / 16
                     : values[model_random(model, sizeof values / sizeof *values)];
  return as_bits(model_random(model, 2) != 0 ? value : -value);
}

bool model_covers(const Lir *lir, LirOpcode opcode) {
  if (lir_needs_extension(opcode)) return lir_has_extension(lir, LIR_EXTENSION_BITS);
  return (opcode >= LIR_MOVE && opcode <= LIR_BRANCH_MEMORY) || opcode >= LIR_FMOVE;
}

// ---- Execution

static uint64_t extend(uint64_t value, unsigned bits, bool is_signed) {
  value <<= 64 - bits;
  return is_signed ? (uint64_t)((int64_t)value >> (64 - bits)) : value >> (64 - bits);
}

static uint64_t as_type(uint64_t value, LirType type) {
  return extend(value, 8U << lir_type_log_size(type), lir_type_is_signed(type));
}

static uint64_t address_of(const Model *model, const ModelState *state, LirOperand memory) {
  uint64_t address = (uint64_t)memory.value;
  if (memory.kind == LIR_OPERAND_POOL) address += model->memory_address;
  if (memory.reg != LIR_NO_REG) address += state->registers[memory.reg];
  if (memory.index != LIR_NO_REG) address += state->registers[memory.index] << memory.shift;
  return address;
}

static uint64_t load(const uint8_t *at, LirType type) {
  uint64_t value = 0;
  float narrow;
  memcpy(&value, at, 1U << lir_type_log_size(type));
  memcpy(&narrow, &value, sizeof narrow);
  if (type == LIR_F32 && isnan(narrow)) return extend(value, 32, true) << 29 | as_bits(NAN);
  return type == LIR_F32 ? as_bits(narrow) : as_type(value, type);
}

static void store(uint8_t *at, LirType type, uint64_t value) {
  float narrow = (float)as_double(value);
  uint32_t nan = (uint32_t)(value >> 63 << 31 | 0x7FC00000 | (value >> 29 & 0x3FFFFF));
  if (isnan(narrow)) memcpy(&narrow, &nan, sizeof narrow);
  memcpy(at, type == LIR_F32 ? (void *)&narrow : (void *)&value, 1U << lir_type_log_size(type));
}

static uint64_t shift(uint64_t value, LirShift direction, uint64_t count) {
  count &= 63;
  if (direction == LIR_LEFT) return value << count;
  return direction == LIR_RIGHT_LOGICAL ? value >> count : (uint64_t)((int64_t)value >> count);
}

static bool holds(LirCondition condition, uint64_t a, uint64_t b) {
  double x = as_double(a), y = as_double(b);
  switch (condition) {
    case LIR_EQ:
      return a == b;
    case LIR_LT:
      return (int64_t)a < (int64_t)b;
    case LIR_GT:
      return (int64_t)a > (int64_t)b;
    case LIR_BELOW:
      return a < b;
    case LIR_ABOVE:
      return a > b;
    case LIR_TEST_ZERO:
      return (a & b) == 0;
    case LIR_FEQ:
      return x == y;
    case LIR_FLT:
      return x < y;
    case LIR_FLE:
      return x <= y;
    case LIR_FGT:
      return x > y;
    case LIR_FGE:
      return x >= y;
    case LIR_FUNORDERED:
      return isnan(x) || isnan(y);
    default:
      return !holds(lir_negate(condition), a, b);
  }
}

bool model_execute(const Model *model, ModelState *state, const LirInstruction *in) {
  uint64_t *registers = state->registers, *d = &registers[in->d];
  uint64_t a = registers[in->a], b = (uint64_t)in->operand.value, address = 0;
  uint8_t *at = state->memory;
  if (lir_is_memory(in->operand)) {
    address = address_of(model, state, in->operand);
    if (address - model->memory_address > MODEL_MEMORY_SIZE - 16) return false;
    at += address - model->memory_address;
    b = load(at, LIR_I64);
  } else if (in->operand.kind == LIR_OPERAND_REGISTER || in->operand.kind == LIR_OPERAND_SHIFTED) {
    b = shift(registers[in->operand.reg], in->operand.direction, in->operand.shift);
  }
  int64_t sa = (int64_t)a, sb = (int64_t)b;
  uint64_t immediate = (uint64_t)in->immediate;
  double x = as_double(a), y = as_double(b);
  switch (in->opcode) {
    case LIR_MOVE:
      *d = b;
      break;
    case LIR_ADDRESS:
      *d = address;
      break;
    case LIR_LOAD:
      *d = load(at, in->type);
      break;
    case LIR_STORE:
      store(at, in->type, a);
      break;
    case LIR_STORE_IMMEDIATE:
      store(at, in->type, immediate);
      break;
    case LIR_LOAD_PAIR:
      *d = b;
      registers[in->a] = load(at + 8, LIR_I64);
      break;
    case LIR_STORE_PAIR:
      store(at, LIR_I64, a);
      store(at + 8, LIR_I64, registers[in->b]);
      break;
    case LIR_ADD_MEMORY:
      store(at, in->type, b + immediate);
      break;
    case LIR_COUNT_DOWN:
      store(at, in->type, b - immediate);
      state->branched = (int64_t)load(at, in->type) < 0;
      break;
    case LIR_ADD:
      *d = a + b;
      break;
    case LIR_SUB:
      *d = a - b;
      break;
    case LIR_AND:
      *d = a & b;
      break;
    case LIR_OR:
      *d = a | b;
      break;
    case LIR_XOR:
      *d = a ^ b;
      break;
    case LIR_MUL:
      *d = a * b;
      break;
    case LIR_MUL_HIGH_UNSIGNED:
      *d = (uint64_t)((unsigned __int128)a * b >> 64);
      break;
    case LIR_DIV:
    case LIR_REM:
      if (sb == 0 || (sa == INT64_MIN && sb == -1)) return false;
      *d = (uint64_t)(in->opcode == LIR_DIV ? sa / sb : sa % sb);
      break;
    case LIR_SHL:
      *d = shift(a, LIR_LEFT, b);
      break;
    case LIR_SHR:
      *d = shift(a, LIR_RIGHT_LOGICAL, b);
      break;
    case LIR_SAR:
      *d = shift(a, LIR_RIGHT_ARITHMETIC, b);
      break;
    case LIR_ROR:
      *d = rotate(a, b);
      break;
    case LIR_NEG:
      *d = -a;
      break;
    case LIR_NOT:
      *d = ~a;
      break;
    case LIR_EXTRACT:
      *d = extend(a >> lir_field_low(in), lir_field_width(in), false);
      break;
    case LIR_ADD_OVERFLOW:
      state->branched = __builtin_add_overflow(sa, sb, (int64_t *)d);
      break;
    case LIR_SUB_OVERFLOW:
      state->branched = __builtin_sub_overflow(sa, sb, (int64_t *)d);
      break;
    case LIR_MUL_OVERFLOW:
      state->branched = __builtin_mul_overflow(sa, sb, (int64_t *)d);
      break;
    case LIR_SELECT:
      *d = registers[holds(in->condition, a, b) ? in->b : in->c];
      break;
    case LIR_BRANCH:
    case LIR_FBRANCH:
      state->branched = holds(in->condition, a, b);
      break;
    case LIR_BRANCH32:
      state->branched = holds(in->condition, as_type(a, LIR_S32), as_type(b, LIR_S32));
      break;
    case LIR_BRANCH_MEMORY:
      state->branched = holds(in->condition, load(at, in->type), immediate);
      break;
    case LIR_FMOVE:
    case LIR_BITS_TO_FLOAT:
    case LIR_FLOAT_TO_BITS:
      *d = a;
      break;
    case LIR_ADD_TO_BITS:
      *d = a + immediate;
      break;
    case LIR_ROTATE_BITS:
      *d = a >> (immediate & 63) | a << (-immediate & 63);
      break;
    case LIR_FADD_PRODUCT:
      *d = as_bits(fma(y, as_double(immediate), as_double(*d)));
      break;
    case LIR_FCONSTANT:
      *d = immediate;
      break;
    case LIR_FADD:
      *d = as_bits(x + y);
      break;
    case LIR_FSUB:
      *d = as_bits(x - y);
      break;
    case LIR_FMUL:
      *d = as_bits(x * y);
      break;
    case LIR_FDIV:
      *d = as_bits(x / y);
      break;
    case LIR_FSQRT:
      *d = as_bits(sqrt(x));
      break;
    case LIR_FABS:
      *d = as_bits(fabs(x));
      break;
    case LIR_INT_TO_FLOAT:
      *d = as_bits((double)sa);
      break;
    case LIR_FLOAT_TO_INT:
      if (!(fabs(x) < 0x1p63)) return false;
      *d = (uint64_t)(int64_t)x;
      break;
    default:
      return false;
  }
  // Both sides of a comparison can be exchanged, which checks lir_commute along the way.
  return in->opcode != LIR_BRANCH || holds(lir_commute(in->condition), b, a) == state->branched;
}

// ---- Generation

// Half the time from a few registers, so that operands coincide; on x86_64 they include those
// that some instructions are tied to.
static LirReg some_general(Model *model) {
  static const LirReg few[] = {LIR_R(2), LIR_R(3), LIR_R(6)};
  return model_random(model, 2) != 0
             ? few[model_random(model, sizeof few)]
             : (LirReg)model_random(model, LIR_R(lir_machine.general_count));
}

static LirReg some_float(Model *model) {
  return LIR_F(model_random(model, model_random(model, 2) != 0 ? 2 : lir_machine.float_count));
}

static LirOperand some_memory(Model *model, ModelState *state) {
  uint32_t offset = (uint32_t)model_random(model, MODEL_MEMORY_SIZE - 16);
  if (model_random(model, 4) != 0) offset &= ~7U;
  if (model_random(model, 2) != 0) store(state->memory + offset, LIR_I64, model_edge_value(model));
  if (model_random(model, 16) == 0)
    store(state->memory + offset, LIR_U32, next_random(model) | 0x7F800001);
  uint64_t address = model->memory_address + offset;
  uint64_t form = model_random(model, 8);
  if (form == 0 && model->memory_is_pool) return lir_pool(offset);
  if (form <= 1) return lir_absolute((void *)address);
  int64_t displacement = model_random(model, 4) == 0 ? 0 : (int64_t)model_edge_value(model);
  LirOperand memory = form < 5 ? lir_mem(some_general(model), displacement)
                               : lir_indexed(some_general(model), some_general(model),
                                             (unsigned)model_random(model, 4), displacement);
  uint64_t error = address - address_of(model, state, memory);
  if (memory.reg == memory.index) {
    memory.value = (int64_t)((uint64_t)memory.value + error);
  } else {
    state->registers[memory.reg] += error;
  }
  return memory;
}

// The kinds are in the order in which shapes admit them.
static LirOperand some_operand(Model *model, ModelState *state, unsigned kinds) {
  switch (model_random(model, kinds + 1)) {
    case 0:
      return lir_reg(some_general(model));
    case 1:
    case 2:
      return lir_imm((int64_t)model_edge_value(model));
    case 3:
      return some_memory(model, state);
    default:
      return lir_shifted(some_general(model), (LirShift)model_random(model, 3),
                         (unsigned)model_random(model, model_random(model, 2) != 0 ? 5 : 64));
  }
}

static void generate_field(Model *model, ModelState *state, LirInstruction *in, char field) {
  bool floats = in->opcode == LIR_LOAD || in->opcode == LIR_STORE;
  switch (field) {
    case 'd':
      in->d = some_general(model);
      break;
    case 'a':
      in->a = some_general(model);
      break;
    case 'b':
      in->b = some_general(model);
      break;
    case 'c':
      in->c = some_general(model);
      break;
    case 'D':
      in->d = some_float(model);
      break;
    case 'A':
      in->a = some_float(model);
      break;
    case 'v':
      in->d = in->type >= LIR_F32 ? some_float(model) : some_general(model);
      break;
    case 'w':
      in->a = in->type >= LIR_F32 ? some_float(model) : some_general(model);
      break;
    case 'r':
      in->operand = some_operand(model, state, 2);
      break;
    case 'j':
      in->operand = some_operand(model, state, 3);
      break;
    case 'o':
      in->operand = some_operand(model, state, 4);
      break;
    case 'm':
      in->operand = some_memory(model, state);
      break;
    case 'f':
      in->operand = lir_reg(some_float(model));
      break;
    case 'i':
      in->immediate = (int64_t)(in->opcode == LIR_FCONSTANT || in->opcode == LIR_FADD_PRODUCT
                                    ? edge_double(model)
                                    : model_edge_value(model));
      break;
    case 't':
      in->type = (uint8_t)model_random(model, (floats ? LIR_F64 : LIR_I64) + 1);
      break;
    case '?':
      in->condition = (uint8_t)model_random(model, LIR_FEQ);
      break;
    case '!':
      in->condition = (uint8_t)(LIR_FEQ + model_random(model, LIR_FORDERED - LIR_FEQ + 1));
      break;
    case 'x': {
      uint64_t width =
          model_random(model, 2) != 0 ? 8U << model_random(model, 4) : 1 + model_random(model, 64);
      uint64_t low = model_random(model, 4) == 0 ? 0 : model_random(model, 65 - width);
      in->immediate = (int64_t)(low | width << 8);
      break;
    }
    default:
      break;
  }
}

// Random values are rarely equal or adjacent, which is where comparisons go wrong.
static void bring_sides_close(Model *model, ModelState *state, const LirInstruction *in) {
  uint64_t difference = model_random(model, 3) - 1;
  if (in->opcode == LIR_BRANCH_MEMORY) {
    uint64_t offset = address_of(model, state, in->operand) - model->memory_address;
    store(state->memory + offset, in->type, (uint64_t)in->immediate + difference);
  } else if (in->opcode >= LIR_SELECT && in->opcode <= LIR_BRANCH32) {
    ModelState scratch = *state;
    model_execute(model, &scratch,
                  &(LirInstruction){.opcode = LIR_MOVE, .d = in->a, .operand = in->operand});
    state->registers[in->a] = scratch.registers[in->a] + difference;
  }
}

LirInstruction model_generate(Model *model, ModelState *state, LirOpcode opcode, LirLabel label) {
  for (;;) {
    *state = (ModelState){0};
    for (unsigned i = 0; i < LIR_R(lir_machine.general_count); i++)
      state->registers[i] = model_edge_value(model);
    for (unsigned i = 0; i < lir_machine.float_count; i++)
      state->registers[LIR_F(i)] = edge_double(model);
    for (unsigned i = 0; i < MODEL_MEMORY_SIZE; i += 8)
      store(state->memory + i, LIR_I64, next_random(model));
    LirInstruction in = {.opcode = (uint8_t)opcode, .label = label};
    for (const char *field = lir_opcodes[opcode].shape; *field != '\0'; field++)
      generate_field(model, state, &in, *field);
    if (opcode == LIR_COUNT_DOWN) in.type = model_random(model, 2) != 0 ? LIR_S32 : LIR_I64;
    if (opcode == LIR_COUNT_DOWN || opcode == LIR_ADD_MEMORY) in.immediate = (int32_t)in.immediate;
    if (opcode == LIR_BRANCH_MEMORY)
      in.immediate = (int64_t)as_type((uint64_t)in.immediate, in.type);
    if (model_random(model, 2) != 0) bring_sides_close(model, state, &in);
    ModelState scratch = *state;
    if ((opcode != LIR_LOAD_PAIR || in.d != in.a) && model_execute(model, &scratch, &in)) return in;
  }
}
