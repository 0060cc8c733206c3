// The life of an instruction buffer.
#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>

#include "vm/cogit/lir/assembly.h"

enum { MAX_COMMENT = 200 };

const char *const lir_type_names[] = {"u8", "s8", "u16", "s16", "u32", "s32", "i64", "f32", "f64"};

const char *const lir_condition_names[] = {
    "eq",    "ne",       "lt",        "ge",           "gt",  "le",      "below",     "above_eq",
    "above", "below_eq", "test_zero", "test_nonzero", "feq", "fne",     "flt",       "fnot_lt",
    "fle",   "fnot_le",  "fgt",       "fnot_gt",      "fge", "fnot_ge", "unordered", "ordered"};

const LirOpcodeInfo lir_opcodes[LIR_OPCODE_COUNT] = {
#define LIR_DESCRIBE(opcode, mnemonic, shape) {mnemonic, shape},
    LIR_OPCODES(LIR_DESCRIBE)
#undef LIR_DESCRIBE
};

Lir *lir_create(uintptr_t start, size_t code_size, size_t total_size) {
  Lir *lir = calloc(1, sizeof *lir);
  LirAssembly *assembly = calloc(1, sizeof *assembly);
  if (lir == NULL || assembly == NULL) {
    free(lir);
    free(assembly);
    return NULL;
  }
  assembly->emitter.code_start = start;
  assembly->emitter.code_end = start + code_size;
  assembly->emitter.data_end = start + total_size;
  lir->assembly = assembly;
#ifndef NDEBUG
  lir->checking = true;
#endif
  lir_reset(lir);
  return lir;
}

void lir_destroy(Lir *lir) {
  if (lir == NULL) return;
  for (size_t i = 0; i < LIR_SECTION_COUNT; i++) free(lir->sections[i].start);
  LirAssembly *assembly = lir->assembly;
  free(assembly->raw.items);
  free(assembly->fixups.items);
  free(assembly->linked.items);
  free(assembly->labels.items);
  free(assembly->positions.items);
  free(assembly->comments.items);
  free(assembly);
  free(lir);
}

void lir_reset(Lir *lir) {
  lir->is_assembled = false;
  for (size_t i = 0; i < LIR_SECTION_COUNT; i++) lir->sections[i].next = lir->sections[i].start;
  lir->section = lir->sections;
  lir->label_count = 0;
  lir->out_of_memory = false;
  lir->assembly->comments_size = 0;
  lir->assembly->size = 0;
  lir->assembly->pool = 0;
}

void lir_set_listing(Lir *lir, bool on) { lir->listing = on; }
void lir_set_checking(Lir *lir, bool on) { lir->checking = on; }
void lir_set_pool(Lir *lir, const void *pool) { lir->assembly->pool = (uintptr_t)pool; }

bool lir_reserve(Lir *lir, LirArray *array, size_t size) {
  if (size <= array->capacity) return true;
  size_t capacity = size < 2048 ? 4096 : 2 * size;
  void *items = realloc(array->items, capacity);
  if (items == NULL) {
    lir->out_of_memory = true;
    return false;
  }
  *array = (LirArray){items, capacity};
  return true;
}

static size_t section_length(const LirSection *section) {
  return (size_t)(section->next - section->start);
}

LirInstruction *lir_grow_section(Lir *lir) {
  LirSection *section = lir->section;
  size_t count = section_length(section);
  LirArray array = {section->start, count * sizeof(LirInstruction)};
  if (!lir_reserve(lir, &array, array.capacity + sizeof(LirInstruction))) return &lir->discarded;
  section->start = array.items;
  section->next = section->start + count + 1;
  section->limit = section->start + array.capacity / sizeof(LirInstruction);
  return section->start + count;
}

void lir_begin_cold(Lir *lir) {
  if (++lir->section == &lir->sections[LIR_SECTION_COUNT]) {
    fputs("fresnel: cold paths are nested too deeply\n", stderr);
    abort();
  }
}

void lir_end_cold(Lir *lir) {
  assert(lir->section != lir->sections);
  lir->section--;
}

size_t lir_instruction_count(const Lir *lir) {
  size_t count = 0;
  for (size_t i = 0; i < LIR_SECTION_COUNT; i++) count += section_length(&lir->sections[i]);
  return count;
}

void lir_add_comment(Lir *lir, const char *format, ...) {
  LirAssembly *assembly = lir->assembly;
  if (!lir_reserve(lir, &assembly->comments, assembly->comments_size + MAX_COMMENT)) return;
  char *text = (char *)assembly->comments.items + assembly->comments_size;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, MAX_COMMENT, format, arguments);
  va_end(arguments);
  lir_emit(lir,
           (LirInstruction){.opcode = LIR_COMMENT, .immediate = (int64_t)assembly->comments_size});
  assembly->comments_size += strlen(text) + 1;
}

LirCondition lir_commute(LirCondition condition) {
  switch (condition) {
    case LIR_LT:
      return LIR_GT;
    case LIR_GT:
      return LIR_LT;
    case LIR_LE:
      return LIR_GE;
    case LIR_GE:
      return LIR_LE;
    case LIR_BELOW:
      return LIR_ABOVE;
    case LIR_ABOVE:
      return LIR_BELOW;
    case LIR_BELOW_EQ:
      return LIR_ABOVE_EQ;
    case LIR_ABOVE_EQ:
      return LIR_BELOW_EQ;
    case LIR_FLT:
      return LIR_FGT;
    case LIR_FGT:
      return LIR_FLT;
    case LIR_FLE:
      return LIR_FGE;
    case LIR_FGE:
      return LIR_FLE;
    case LIR_FNOT_LT:
      return LIR_FNOT_GT;
    case LIR_FNOT_GT:
      return LIR_FNOT_LT;
    case LIR_FNOT_LE:
      return LIR_FNOT_GE;
    case LIR_FNOT_GE:
      return LIR_FNOT_LE;
    default:
      return condition;
  }
}
