// Neighbours that reach adjacent words of one base, as one paired load or store.
#include "backends/arm64/encoder.h"

// One word that an instruction moves, or reads as its right operand.
typedef struct {
  uint32_t opcode;  // the paired one; zero if there is none
  LirReg reg;
} Access;

static bool reads_operand(const LirInstruction *in) {
  return (in->opcode >= LIR_ADD && in->opcode <= LIR_XOR) || in->opcode == LIR_BRANCH ||
         in->opcode == LIR_BRANCH32;
}

// A word that has no register of its own gets `scratch`.
static Access access_of(const LirInstruction *in, LirReg scratch) {
  uint32_t stores = in->type == LIR_I64 ? A64_STP : in->type == LIR_F64 ? A64_STP_FLOAT : 0;
  switch (in->opcode) {
    case LIR_MOVE:
      return (Access){A64_STP | A64_PAIR_LOADS, in->d};
    case LIR_LOAD:
      return (Access){stores == 0 ? 0 : stores | A64_PAIR_LOADS, in->d};
    case LIR_STORE:
      return (Access){stores, in->a};
    case LIR_STORE_IMMEDIATE:
      return (Access){stores, in->immediate == 0 ? LIR_ZERO : scratch};
    case LIR_SAVE_LINK:
      return (Access){A64_STP, LIR_LINK};
    case LIR_RESTORE_LINK:
      return (Access){A64_STP | A64_PAIR_LOADS, LIR_LINK};
    default:
      return (Access){reads_operand(in) ? A64_STP | A64_PAIR_LOADS : 0, scratch};
  }
}

// Whether the second word may be loaded before the first instruction has run.
static bool may_load_early(const LirInstruction *in, const LirInstruction *next, LirReg second) {
  // A branch may be what guards the second word, and the upper half of a narrow one may not exist.
  if (in->opcode == LIR_BRANCH || in->opcode == LIR_BRANCH32 ||
      (next->opcode == LIR_BRANCH32 && next->operand.value > in->operand.value))
    return false;
  if (in->opcode == LIR_RESTORE_LINK) return second != LIR_LINK;
  return in->d != in->operand.reg && in->d != second && !(reads_operand(in) && in->a == second);
}

static void before_pair(LirEmitter *e, const LirInstruction *in, Access access) {
  if (in->opcode == LIR_STORE_IMMEDIATE && in->immediate != 0)
    a64_move_immediate(e, a64_reg(access.reg), in->immediate);
}

static void after_pair(LirEmitter *e, LirInstruction in, Access access) {
  in.operand = lir_reg(access.reg);
  if (reads_operand(&in)) backend_lower(e, &in);
}

bool backend_lower_both(LirEmitter *e, const LirInstruction *in, const LirInstruction *next) {
  LirOperand here = in->operand, there = next->operand;
  if (!lir_is_base_and_offset(here) || !lir_is_base_and_offset(there) || here.reg != there.reg)
    return false;
  bool ascending = here.value < there.value;
  int64_t low = ascending ? here.value : there.value;
  if (!a64_pair_reaches(low) || (ascending ? there.value : here.value) != low + 8) return false;
  Access first = access_of(in, LIR_VALUE_SCRATCH), second = access_of(next, LIR_ADDRESS_SCRATCH);
  if (first.opcode == 0 || first.opcode != second.opcode) return false;
  if ((first.opcode & A64_PAIR_LOADS) != 0 && !may_load_early(in, next, second.reg)) return false;
  before_pair(e, in, first);
  before_pair(e, next, second);
  a64_pair(e, first.opcode, a64_reg((ascending ? first : second).reg),
           a64_reg((ascending ? second : first).reg), a64_reg(here.reg), low);
  after_pair(e, *in, first);
  after_pair(e, *next, second);
  return true;
}
