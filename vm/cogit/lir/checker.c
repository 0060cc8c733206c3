// Validates instructions against the shapes in opcodes.h, so that back ends need not.
#include <stdlib.h>

#include "vm/cogit/lir/assembly.h"

static bool is_general(LirReg reg) { return reg < LIR_R(lir_machine.general_count); }
static bool is_float(LirReg reg) { return reg >= LIR_F(0) && reg < LIR_F(lir_machine.float_count); }
static bool suits_type(LirReg reg, LirType type) {
  return type >= LIR_F32 ? is_float(reg) : is_general(reg);
}

static bool is_memory(LirOperand operand) {
  if (operand.kind != LIR_OPERAND_MEMORY)
    return operand.kind == LIR_OPERAND_ABSOLUTE || operand.kind == LIR_OPERAND_POOL;
  return is_general(operand.reg) && operand.shift <= 3 &&
         (operand.index == LIR_NO_REG || is_general(operand.index));
}

static bool is_register_or_immediate(LirOperand operand) {
  return operand.kind == LIR_OPERAND_IMMEDIATE ||
         (operand.kind == LIR_OPERAND_REGISTER && is_general(operand.reg));
}

static bool is_shifted(LirOperand operand) {
  return operand.kind == LIR_OPERAND_SHIFTED && is_general(operand.reg) && operand.shift < 64 &&
         operand.direction <= LIR_RIGHT_ARITHMETIC;
}

static const char *unless(bool holds, const char *fault) { return holds ? NULL : fault; }

static const char *check_field(const Lir *lir, const LirInstruction *in, char field) {
  static const char general[] = "a general register is needed";
  static const char floating[] = "a float register is needed";
  static const char unsuited[] = "the register does not suit the type";
  static const char operand[] = "illegal operand";
  switch (field) {
    case 'd':
      return unless(is_general(in->d), general);
    case 'a':
      return unless(is_general(in->a), general);
    case 'b':
      return unless(is_general(in->b), general);
    case 'c':
      return unless(is_general(in->c), general);
    case 'D':
      return unless(is_float(in->d), floating);
    case 'A':
      return unless(is_float(in->a), floating);
    case 'v':
      return unless(suits_type(in->d, in->type), unsuited);
    case 'w':
      return unless(suits_type(in->a, in->type), unsuited);
    case 'k':
      return unless(in->d == LIR_NO_REG || is_general(in->d) || is_float(in->d),
                    "no such register");
    case 'o':
      return unless(is_register_or_immediate(in->operand) || is_memory(in->operand) ||
                        is_shifted(in->operand),
                    operand);
    case 'r':
      return unless(is_register_or_immediate(in->operand), operand);
    case 'j':
      return unless(is_register_or_immediate(in->operand) || is_memory(in->operand), operand);
    case 'm':
      return unless(is_memory(in->operand), "a memory operand is needed");
    case 'f':
      return unless(in->operand.kind == LIR_OPERAND_REGISTER && is_float(in->operand.reg),
                    floating);
    case 'x':
      return unless(lir_field_width(in) >= 1 && lir_field_low(in) + lir_field_width(in) <= 64,
                    "the bit field is out of range");
    case 'l':
      return unless(in->label != LIR_NO_LABEL && in->label <= lir->label_count, "no such label");
    case 't':
      return unless(
          in->type <= (in->opcode == LIR_LOAD || in->opcode == LIR_STORE ? LIR_F64 : LIR_I64),
          "illegal type");
    case '?':
      return unless(in->condition < LIR_FEQ, "an integer condition is needed");
    case '!':
      return unless(in->condition >= LIR_FEQ && in->condition <= LIR_FORDERED,
                    "a float condition is needed");
    default:
      return NULL;
  }
}

static bool type_holds(LirType type, int64_t value) {
  unsigned bits = 8U << lir_type_log_size(type);
  if (bits == 64) return true;
  return lir_type_is_signed(type) ? lir_fits_signed(value, bits)
                                  : (uint64_t)value <= lir_low_bits(bits);
}

static const char *check_instruction(const Lir *lir, const LirInstruction *in) {
  for (const char *field = lir_opcodes[in->opcode].shape; *field != '\0'; field++) {
    const char *fault = check_field(lir, in, *field);
    if (fault != NULL) return fault;
  }
  if (lir_needs_extension(in->opcode))
    return unless(lir_has_extension(lir, LIR_EXTENSION_BITS), "the CPU lacks it");
  switch (in->opcode) {
    case LIR_ALIGN:
      return unless(lir_is_single_bit((uint64_t)in->immediate) && in->immediate <= 64,
                    "the alignment is not a power of two up to 64");
    case LIR_LOAD_PAIR:
      return unless(in->d != in->a, "both words go to one register");
    case LIR_COUNT_DOWN:
      return unless(in->type == LIR_S32 || in->type == LIR_I64, "illegal type");
    case LIR_BRANCH_MEMORY:
      return unless(type_holds(in->type, in->immediate), "the value is outside its type");
    default:
      return NULL;
  }
}

// Follows the link through straight-line code; at a label it is not known.
typedef enum { LINK_UNKNOWN, LINK_NONE, LINK_PENDING } LinkState;

static const char *step_link(LinkState *state, LinkState needed, LinkState after) {
  bool legal = *state == LINK_UNKNOWN || *state == needed;
  *state = after;
  return unless(legal, needed == LINK_PENDING ? "no link is pending" : "a link is still pending");
}

static const char *check_link(const LirInstruction *in, LinkState *state) {
  switch (in->opcode) {
    case LIR_LABEL:
    case LIR_JUMP:
    case LIR_JUMP_TO:
    case LIR_TRAP:
      *state = LINK_UNKNOWN;
      return NULL;
    case LIR_CALL:
    case LIR_CALL_LABEL:
    case LIR_CALL_C:
      return step_link(state, LINK_NONE, LINK_NONE);
    case LIR_RESTORE_LINK:
    case LIR_RESTORE_VOLATILE:
      return step_link(state, LINK_NONE, LINK_PENDING);
    case LIR_SAVE_LINK:
    case LIR_SAVE_VOLATILE:
    case LIR_ENTER_FROM_C:
      return step_link(state, LINK_PENDING, LINK_NONE);
    case LIR_RETURN:
      return step_link(state, LINK_PENDING, LINK_UNKNOWN);
    case LIR_LEAVE_TO_C:
      return step_link(state, LINK_NONE, LINK_UNKNOWN);
    default:
      return NULL;
  }
}

static const char *report(Lir *lir, const LirInstruction *in, const char *fault) {
  char text[128];
  lir_format(in, text, sizeof text);
  snprintf(lir->fault, sizeof lir->fault, "%s: %s", text, fault);
  return lir->fault;
}

static const char *check_instructions(Lir *lir, bool *bound) {
  for (const LirSection *section = lir->sections; section < lir->sections + LIR_SECTION_COUNT;
       section++) {
    LinkState link = LINK_UNKNOWN;
    for (const LirInstruction *in = section->start; in != section->next; in++) {
      if (in->opcode >= LIR_OPCODE_COUNT) return "no such opcode";
      const char *fault = check_instruction(lir, in);
      if (fault == NULL) fault = check_link(in, &link);
      if (fault != NULL) return report(lir, in, fault);
      if (in->opcode != LIR_LABEL) continue;
      if (bound[in->label]) return report(lir, in, "the label is bound twice");
      bound[in->label] = true;
    }
  }
  return NULL;
}

static const char *check_targets(Lir *lir, const bool *bound) {
  for (const LirSection *section = lir->sections; section < lir->sections + LIR_SECTION_COUNT;
       section++) {
    for (const LirInstruction *in = section->start; in != section->next; in++) {
      if (strchr(lir_opcodes[in->opcode].shape, 'l') != NULL && !bound[in->label])
        return report(lir, in, "the label is not bound");
    }
  }
  return NULL;
}

const char *lir_check(Lir *lir) {
  if (lir->section != lir->sections) return "a cold path is not ended";
  bool *bound = calloc((size_t)lir->label_count + 1, sizeof *bound);
  if (bound == NULL) lir->out_of_memory = true;
  const char *fault = NULL;
  if (!lir->out_of_memory) {
    fault = check_instructions(lir, bound);
    if (fault == NULL) fault = check_targets(lir, bound);
  }
  free(bound);
  return fault;
}
