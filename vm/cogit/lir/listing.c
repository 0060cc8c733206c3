// Abstract instructions as text, beside the machine code that they became.
#include <inttypes.h>
#include <stdarg.h>

#include "vm/cogit/lir/assembly.h"

enum { ABSTRACT_COLUMN = 52 };

typedef struct {
  char *next, *end;
} Text;

__attribute__((format(printf, 2, 3))) static void append(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text->next, (size_t)(text->end - text->next), format, arguments);
  va_end(arguments);
  text->next += strlen(text->next);
}

static void append_register(Text *text, LirReg reg) {
  if (reg < LIR_R(lir_machine.general_count) ||
      (reg >= LIR_F(0) && reg < LIR_F(lir_machine.float_count))) {
    append(text, "%s", backend_register_name(reg));
  } else {
    append(text, reg == LIR_NO_REG ? "none" : "register %u", reg);
  }
}

static void append_number(Text *text, int64_t value) {
  if (lir_fits_signed(value, 17)) {
    append(text, "%" PRId64, value);
  } else {
    append(text, "0x%" PRIx64, (uint64_t)value);
  }
}

static void append_memory(Text *text, LirOperand operand) {
  append(text, "[");
  if (operand.kind == LIR_OPERAND_MEMORY) append_register(text, operand.reg);
  if (operand.kind == LIR_OPERAND_POOL) append(text, "pool");
  if (operand.index != LIR_NO_REG) {
    append(text, "+");
    append_register(text, operand.index);
    if (operand.shift != 0) append(text, "<<%u", operand.shift);
  }
  if (operand.value != 0 || operand.kind == LIR_OPERAND_ABSOLUTE) {
    bool signed_already = operand.value < 0 && lir_fits_signed(operand.value, 17);
    if (operand.kind != LIR_OPERAND_ABSOLUTE && !signed_already) append(text, "+");
    append_number(text, operand.value);
  }
  append(text, "]");
}

static void append_operand(Text *text, LirOperand operand) {
  static const char *const shifts[] = {"shl", "shr", "sar"};
  if (lir_is_memory(operand)) {
    append_memory(text, operand);
  } else if (operand.kind == LIR_OPERAND_IMMEDIATE) {
    append_number(text, operand.value);
  } else {
    append_register(text, operand.reg);
    if (operand.kind == LIR_OPERAND_SHIFTED)
      append(text, " %s %u", shifts[operand.direction % 3], operand.shift);
  }
}

// Appends the field if it is part of the mnemonic.
static bool append_suffix(Text *text, const LirInstruction *in, char field) {
  if (field == 't') {
    append(text, ".%s", in->type <= LIR_F64 ? lir_type_names[in->type] : "?");
  } else if (field == '?' || field == '!') {
    append(text, ".%s", in->condition <= LIR_FORDERED ? lir_condition_names[in->condition] : "?");
  } else {
    return false;
  }
  return true;
}

static void append_field(Text *text, const LirInstruction *in, char field) {
  switch (field) {
    case 'd':
    case 'D':
    case 'v':
    case 'k':
      append_register(text, in->d);
      break;
    case 'a':
    case 'A':
    case 'w':
      append_register(text, in->a);
      break;
    case 'b':
      append_register(text, in->b);
      break;
    case 'c':
      append_register(text, in->c);
      break;
    case 'i':
      append_number(text, in->immediate);
      break;
    case 'x':
      append(text, "%u, %u", lir_field_low(in), lir_field_width(in));
      break;
    case 'l':
      append(text, "L%u", in->label);
      break;
    default:
      append_operand(text, in->operand);
      break;
  }
}

void lir_format(const LirInstruction *in, char *buffer, size_t capacity) {
  Text text = {buffer, buffer + capacity};
  append(&text, "%s", lir_opcodes[in->opcode].mnemonic);
  const char *separator = " ";
  for (const char *field = lir_opcodes[in->opcode].shape; *field != '\0'; field++) {
    if (append_suffix(&text, in, *field)) continue;
    append(&text, "%s", separator);
    append_field(&text, in, *field);
    separator = ", ";
  }
}

static void print_instruction(const LirAssembly *assembly, const LirInstruction *in,
                              const LirPosition *position, FILE *out) {
  char abstract[128];
  lir_format(in, abstract, sizeof abstract);
  uint32_t offset = lir_position_offset(assembly, position[0]);
  uint32_t end = lir_position_offset(assembly, position[1]);
  if (offset == end) fprintf(out, "    %s\n", abstract);
  while (offset < end) {
    char machine[128];
    uintptr_t address = assembly->address + offset;
    offset += (uint32_t)backend_disassemble((const uint8_t *)assembly->linked.items + offset,
                                            end - offset, address, machine, sizeof machine);
    fprintf(out, "    %-*s %" PRIxPTR "  %s\n", ABSTRACT_COLUMN, abstract, address, machine);
    abstract[0] = '\0';
  }
}

void lir_print_listing(const Lir *lir, FILE *out) {
  if (!lir->listing) return;
  const LirAssembly *assembly = lir->assembly;
  const LirPosition *position = assembly->positions.items;
  bool cold = false;
  for (const LirSection *section = lir->sections; section < lir->sections + LIR_SECTION_COUNT;
       section++) {
    for (const LirInstruction *in = section->start; in != section->next; in++, position++) {
      if (section != lir->sections && !cold) {
        fputs("; cold paths\n", out);
        cold = true;
      }
      if (in->opcode == LIR_COMMENT) {
        fprintf(out, "; %s\n", (const char *)assembly->comments.items + in->immediate);
      } else if (in->opcode == LIR_LABEL) {
        fprintf(out, "  L%u:\n", in->label);
      } else {
        print_instruction(assembly, in, position, out);
      }
    }
  }
}
