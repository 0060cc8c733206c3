#include "image/compiler/assembler.h"

const char *const kSpecialSelectors[SPECIAL_SELECTOR_COUNT] = {
    "+",   "-",       "<",      ">",    "<=",        ">=",    "=",       "~=",
    "*",   "/",       "\\\\",   "@",    "bitShift:", "//",    "bitAnd:", "bitOr:",
    "at:", "at:put:", "size",   "next", "nextPut:",  "atEnd", "==",      "class",
    "~~",  "value",   "value:", "do:",  "new",       "new:",  "x",       "y"};

static AsmEncoding encode(ImageBytecodeSet set, const AsmInstruction *instruction) {
  int distance = 0;
  if (instruction->target != NULL) {
    distance = instruction->target->position - instruction->position - instruction->size;
  }
  return set == IMAGE_BYTECODES_SISTA ? assembler_encode_sista(instruction, distance)
                                      : assembler_encode_v3(instruction, distance);
}

static void assign_positions(const List *instructions) {
  int position = 0;
  for (size_t i = 0; i < instructions->count; i++) {
    AsmInstruction *instruction = instructions->items[i];
    instruction->position = position;
    position += instruction->size;
  }
}

const AsmInstruction *assembler_assemble(Job *job, ImageBytecodeSet set, const List *instructions,
                                         Buffer *out) {
  // Sizes start at their least and a longer distance never has a shorter form, so this settles.
  for (size_t i = 0; i < instructions->count; i++) {
    AsmInstruction *instruction = instructions->items[i];
    instruction->size = instruction->operation != ASM_LABEL;
  }
  for (bool is_settled = false; !is_settled;) {
    is_settled = true;
    out->size = 0;
    assign_positions(instructions);
    for (size_t i = 0; i < instructions->count; i++) {
      AsmInstruction *instruction = instructions->items[i];
      if (instruction->operation == ASM_LABEL) continue;
      AsmEncoding encoding = encode(set, instruction);
      if (encoding.size == 0) return instruction;
      is_settled &= encoding.size == instruction->size;
      instruction->size = encoding.size;
      buffer_add(job, out, encoding.bytes, (size_t)encoding.size);
    }
  }
  return NULL;
}
