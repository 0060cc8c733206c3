#include "image/compiler/code_unit.h"

#include "image/compiler/scopes.h"

enum { LITERAL_LIMIT = 32000, V3_COPIED_LIMIT = 15 };

static _Noreturn void fail_limit(const CodeUnit *unit, const char *what, int limit) {
  source_fail(unit->job, &unit->request->source, unit->offset, "more %s than the limit of %d", what,
              limit);
}

static AsmInstruction *append(CodeUnit *unit, AsmOperation operation, int a, int b) {
  AsmInstruction *instruction = JOB_NEW(unit->job, AsmInstruction);
  *instruction = (AsmInstruction){.operation = operation, .a = a, .b = b};
  if (!unit->is_unreachable) list_add(unit->job, &unit->instructions, instruction);
  return instruction;
}

void code_set_depth(CodeUnit *unit, int depth) {
  unit->depth = depth;
  if (depth > unit->greatest_depth) unit->greatest_depth = depth;
  if (depth > LARGE_FRAME_SLOTS) {
    fail_limit(unit, "variables and pending values in one frame", LARGE_FRAME_SLOTS);
  }
}

void code_emit(CodeUnit *unit, AsmOperation operation, int a, int b, int effect) {
  append(unit, operation, a, b);
  code_set_depth(unit, unit->depth + effect);
  unit->is_unreachable |= operation == ASM_RETURN_CONSTANT || operation == ASM_RETURN_TOP ||
                          operation == ASM_BLOCK_RETURN;
}

AsmInstruction *code_new_label(CodeUnit *unit) { return JOB_NEW(unit->job, AsmInstruction); }

void code_place(CodeUnit *unit, AsmInstruction *label) {
  list_add(unit->job, &unit->instructions, label);
  if (label->is_targeted) unit->is_unreachable = false;
}

static void aim(const CodeUnit *unit, AsmInstruction *instruction, AsmInstruction *label) {
  instruction->target = label;
  label->is_targeted |= !unit->is_unreachable;
}

void code_jump(CodeUnit *unit, AsmOperation operation, AsmInstruction *label) {
  aim(unit, append(unit, operation, 0, 0), label);
  if (operation == ASM_JUMP) {
    unit->is_unreachable = true;
  } else {
    unit->depth--;
  }
}

void code_begin_closure(CodeUnit *unit, int arguments, int copied, AsmInstruction *end) {
  if (copied > V3_COPIED_LIMIT) fail_limit(unit, "outer variables in a V3 block", V3_COPIED_LIMIT);
  aim(unit, append(unit, ASM_CLOSURE, arguments, copied), end);
}

int code_literal_index(CodeUnit *unit, Literal *literal) {
  Job *job = unit->job;
  bool is_shareable = literal->elements.count == 0 && literal->kind != LITERAL_CODE;
  Buffer key = {0};
  if (is_shareable) {
    buffer_add_byte(job, &key, literal->kind);
    buffer_add(job, &key, &literal->integer, sizeof literal->integer);
    buffer_add(job, &key, &literal->real, sizeof literal->real);
    buffer_add(job, &key, literal->bytes, literal->size);
    const int *known = table_get(&unit->literal_indices, key.bytes, key.size);
    if (known != NULL) {
      ((Literal *)unit->literals.items[*known])->is_written |= literal->is_written;
      return *known;
    }
  }
  if (unit->literals.count == LITERAL_LIMIT) fail_limit(unit, "literals", LITERAL_LIMIT);
  int *index = JOB_NEW(job, int);
  *index = (int)unit->literals.count;
  list_add(job, &unit->literals, literal);
  if (is_shareable) table_put(job, &unit->literal_indices, key.bytes, key.size, index);
  return *index;
}

Literal *code_finish(CodeUnit *unit, CodeShape shape) {
  ImageBytecodeSet set = unit->request->bytecodes;
  Buffer bytes = {0};
  const AsmInstruction *refused = assembler_assemble(unit->job, set, &unit->instructions, &bytes);
  if (refused != NULL) {
    if (refused->target != NULL) return NULL;
    fail_limit(unit, "literals or instance variables for V3 bytecodes", UINT8_MAX + 1);
  }
  Literal *code = literal_bytes(unit->job, LITERAL_CODE, (const char *)bytes.bytes, bytes.size);
  code->elements = unit->literals;
  code->integer = (int64_t)((unit->literals.count + shape.closing_literals) |
                            (size_t)shape.has_primitive << 16 |
                            (size_t)(unit->greatest_depth > SMALL_FRAME_SLOTS) << 17 |
                            shape.temporaries << 18 | shape.arguments << 24);
  if (set == IMAGE_BYTECODES_SISTA) code->integer -= LITERAL_INTEGER_MAX + 1;
  return code;
}
