// The usual cases of the hottest primitives. Until one is sure to succeed it leaves R0 to R2 as
// the caller set them, so that anything else can be passed on to the C primitive.
#include "vm/cogit/objects/objects.h"
#include "vm/cogit/stubs/stubs.h"

#define LAST_ARGUMENT lir_mem(REG_CALLEE, -OBJECT_SLOT_BYTES)
#define SECOND_LAST_ARGUMENT lir_mem(REG_CALLEE, -2 * OBJECT_SLOT_BYTES)

enum { BYTE_FORMAT_COUNT = 8, BYTE_LIMIT = 256, SMALL_FLOAT_PRIMITIVES = 500 };

static Lir *begin(StubWriter *writer, const char *name, uint32_t number, uint8_t argument_count) {
  EntryStubs *entries = writer->cogit->entries;
  entries->primitive_arguments[number] = argument_count;
  stub_begin(writer, name, &entries->primitive[number]);
  return writer->lir;
}

// ---- Indexing

// Leaves the receiver's size in R5, and goes to `is_array` for one of pointers; falls through for
// one of bytes.
static void classify_indexable(Lir *lir, LirLabel is_array, LirLabel fail) {
  emit_branch_if_immediate(lir, R(0), fail);
  emit_element_count(lir, R(5), R(0), 0, LIR_NO_REG);
  emit_format(lir, R(6), R(0));
  lir_branch(lir, LIR_EQ, R(6), lir_imm(FORMAT_INDEXABLE), is_array);
  lir_sub(lir, R(6), R(6), lir_imm(FORMAT_BYTES));
  lir_branch(lir, LIR_ABOVE_EQ, R(6), lir_imm(BYTE_FORMAT_COUNT), fail);
  lir_shl(lir, R(5), R(5), lir_imm(WORD_SHIFT));
  lir_sub(lir, R(5), R(5), lir_reg(R(6)));
}

// Leaves the zero-based index in R3.
static void check_index(Lir *lir, LirOperand index, LirLabel fail) {
  lir_load(lir, LIR_I64, R(3), index);
  emit_branch_unless_integer(lir, R(3), fail);
  lir_sar(lir, R(3), R(3), lir_imm(TAG_BITS));
  lir_sub(lir, R(3), R(3), lir_imm(1));
  lir_branch(lir, LIR_ABOVE_EQ, R(3), lir_reg(R(5)), fail);
}

static void emit_at(StubWriter *writer, uint32_t number, int64_t byte_tag) {
  Lir *lir = begin(writer, "at:", number, 1);
  const LirLabel fail = writer->call_primitive;
  const LirLabel is_array = byte_tag == TAG_SMALL_INTEGER ? lir_new_label(lir) : fail;
  classify_indexable(lir, is_array, fail);
  check_index(lir, LAST_ARGUMENT, fail);
  lir_load(lir, LIR_U8, R(0), lir_indexed(R(0), R(3), 0, OBJECT_HEADER_BYTES));
  emit_tag(lir, R(0), R(0), byte_tag);
  lir_return(lir);
  if (is_array == fail) return;
  lir_bind(lir, is_array);
  check_index(lir, LAST_ARGUMENT, fail);
  lir_load(lir, LIR_I64, R(0), lir_indexed(R(0), R(3), WORD_SHIFT, OBJECT_HEADER_BYTES));
  lir_return(lir);
}

static void check_store(Lir *lir, LirLabel fail) {
  emit_branch_if_flagged(lir, R(0), HEADER_STORE_CHECK, fail);
  check_index(lir, SECOND_LAST_ARGUMENT, fail);
  lir_load(lir, LIR_I64, R(7), LAST_ARGUMENT);
}

static void emit_at_put(StubWriter *writer, uint32_t number, int64_t byte_tag) {
  Lir *lir = begin(writer, "at:put:", number, 2);
  const LirLabel fail = writer->call_primitive;
  const LirLabel is_array = byte_tag == TAG_SMALL_INTEGER ? lir_new_label(lir) : fail;
  classify_indexable(lir, is_array, fail);
  check_store(lir, fail);
  lir_sub(lir, R(6), R(7), lir_imm(byte_tag));
  lir_ror(lir, R(6), R(6), lir_imm(TAG_BITS));
  lir_branch(lir, LIR_ABOVE_EQ, R(6), lir_imm(BYTE_LIMIT), fail);
  lir_store(lir, LIR_U8, R(6), lir_indexed(R(0), R(3), 0, OBJECT_HEADER_BYTES));
  lir_move(lir, R(0), lir_reg(R(7)));
  lir_return(lir);
  if (is_array == fail) return;

  lir_bind(lir, is_array);
  check_store(lir, fail);
  emit_store_or_branch(lir, lir_indexed(R(0), R(3), WORD_SHIFT, OBJECT_HEADER_BYTES), R(7), R(6),
                       fail);
  lir_move(lir, R(0), lir_reg(R(7)));
  lir_return(lir);
}

static void emit_size(StubWriter *writer) {
  Lir *lir = begin(writer, "size", 62, 0);
  const LirLabel counted = lir_new_label(lir);
  classify_indexable(lir, counted, writer->call_primitive);
  lir_bind(lir, counted);
  emit_tag(lir, R(0), R(5), TAG_SMALL_INTEGER);
  lir_return(lir);
}

// ---- Objects

static void emit_basic_new(StubWriter *writer) {
  Lir *lir = begin(writer, "basicNew", 70, 0);
  const LirLabel fail = writer->call_primitive;
  // R3: the class index. Only a class is in the table, and those that the VM knows come first.
  emit_branch_if_immediate(lir, R(0), fail);
  emit_hash(lir, R(3), R(0));
  emit_class_at(lir, R(4), R(3));
  lir_branch(lir, LIR_NE, R(0), lir_reg(R(4)), fail);
  lir_branch(lir, LIR_BELOW, R(3), lir_imm(CLASS_INDEX_FIRST_FREE), fail);
  emit_branch_on_slot_count(lir, LIR_BELOW, R(0), CLASS_MINIMUM_SLOTS, fail);
  // R4: the slot count, if the format word says "1 to 254 fixed slots".
  emit_load_slot(lir, R(4), R(0), CLASS_FORMAT);
  lir_sub(lir, R(4), R(4), lir_imm((int64_t)small_integer_from((FORMAT_FIXED << 16) + 1)));
  lir_ror(lir, R(4), R(4), lir_imm(TAG_BITS));
  lir_branch(lir, LIR_ABOVE_EQ, R(4), lir_imm(HEADER_SLOT_COUNT_OVERFLOW - 1), fail);
  lir_add(lir, R(4), R(4), lir_imm(1));
  emit_claim_room(lir, R(5), R(4), 0, R(6), fail);
  lir_add(lir, R(3), R(3), lir_imm((int64_t)fresh_header(0, FORMAT_FIXED, 0)));
  lir_add(lir, R(3), R(3), lir_shifted(R(4), LIR_LEFT, HEADER_SLOT_COUNT_SHIFT));
  lir_store(lir, LIR_I64, R(3), lir_mem(R(5), 0));
  emit_fill_slots(lir, R(5), R(4), REG_NIL);
  lir_move(lir, R(0), lir_reg(R(5)));
  lir_return(lir);
}

static void emit_identity_hash(StubWriter *writer) {
  Lir *lir = begin(writer, "identityHash", 75, 0);
  emit_branch_if_immediate(lir, R(0), writer->call_primitive);
  emit_hash(lir, R(3), R(0));
  lir_branch(lir, LIR_EQ, R(3), lir_imm(0), writer->call_primitive);
  emit_tag(lir, R(0), R(3), TAG_SMALL_INTEGER);
  lir_return(lir);
}

static void emit_class(StubWriter *writer) {
  Lir *lir = begin(writer, "class", 111, 0);
  emit_class_index(lir, R(3), R(0));
  emit_class_at(lir, R(0), R(3));
  lir_return(lir);
}

static void emit_make_character(StubWriter *writer) {
  Lir *lir = begin(writer, "Character value:", 170, 1);
  lir_load(lir, LIR_I64, R(3), LAST_ARGUMENT);
  emit_branch_unless_integer(lir, R(3), writer->call_primitive);
  lir_branch(lir, LIR_ABOVE, R(3), lir_imm((int64_t)small_integer_from(CHARACTER_MAX)),
             writer->call_primitive);
  lir_add(lir, R(0), R(3), lir_imm(TAG_CHARACTER - TAG_SMALL_INTEGER));
  lir_return(lir);
}

static void emit_character_code(StubWriter *writer) {
  Lir *lir = begin(writer, "Character asInteger", 171, 0);
  emit_branch_unless_tagged(lir, R(0), TAG_CHARACTER, writer->call_primitive);
  lir_add(lir, R(0), R(0), lir_imm(TAG_SMALL_INTEGER - TAG_CHARACTER));
  lir_return(lir);
}

// ---- Immediate floats

static void unbox_small_float(Lir *lir, LirReg result, LirReg value, LirLabel fail) {
  emit_branch_unless_tagged(lir, value, TAG_SMALL_FLOAT, fail);
  emit_small_float_value(lir, result, value, R(4));
}

static Lir *begin_float(StubWriter *writer, uint32_t number) {
  Lir *lir = begin(writer, "float arithmetic", SMALL_FLOAT_PRIMITIVES + number, 1);
  lir_load(lir, LIR_I64, R(3), LAST_ARGUMENT);
  unbox_small_float(lir, LIR_F(0), R(0), writer->call_primitive);
  unbox_small_float(lir, LIR_F(1), R(3), writer->call_primitive);
  return lir;
}

// A zero divisor gives an infinity or a NaN, which is not immediate, so C gets to refuse it.
static void emit_float_arithmetic(StubWriter *writer, uint32_t number, LirOpcode opcode) {
  Lir *lir = begin_float(writer, number);
  lir_fbinary(lir, opcode, LIR_F(0), LIR_F(0), LIR_F(1));
  emit_small_float_from(lir, R(4), LIR_F(0), R(5), writer->call_primitive);
  lir_move(lir, R(0), lir_reg(R(4)));
  lir_return(lir);
}

static void emit_float_comparison(StubWriter *writer, uint32_t number, LirCondition condition) {
  Lir *lir = begin_float(writer, number);
  const LirLabel done = lir_new_label(lir);
  emit_boolean(lir, R(0), true);
  lir_fbranch(lir, condition, LIR_F(0), LIR_F(1), done);
  emit_boolean(lir, R(0), false);
  lir_bind(lir, done);
  lir_return(lir);
}

// ---- Blocks

// R5: the compiled block, R6: its routine, R4: the closure's size.
static void emit_block_value(StubWriter *writer, const void **entry, uint32_t argument_count,
                             bool is_uninterrupted) {
  Lir *lir = writer->lir;
  const LirLabel fail = writer->call_primitive;
  stub_begin(writer, "block value", entry);
  emit_branch_if_immediate(lir, R(0), fail);
  emit_format(lir, R(5), R(0));
  lir_branch(lir, LIR_NE, R(5), lir_imm(FORMAT_FIXED_AND_INDEXABLE), fail);
  lir_load(lir, LIR_U8, R(4), lir_mem(R(0), HEADER_SLOT_COUNT_BYTE));
  lir_branch(lir, LIR_BELOW, R(4), lir_imm(FULL_CLOSURE_FIRST_COPIED), fail);
  emit_load_slot(lir, R(5), R(0), FULL_CLOSURE_COMPILED_BLOCK);
  emit_branch_if_immediate(lir, R(5), fail);
  emit_load_slot(lir, R(6), R(5), 0);
  lir_extract(lir, R(6), R(6), METHOD_VM_INDEX_SHIFT, ROUTINE_TABLE_BITS);
  lir_load(lir, LIR_I64, R(7), VM_FIELD(routines));
  lir_load(lir, LIR_I64, R(6), lir_indexed(R(7), R(6), WORD_SHIFT, 0));
  lir_branch(lir, LIR_EQ, R(6), lir_imm(0), fail);
  lir_branch(lir, LIR_NE, R(5), ROUTINE_FIELD(R(6), method), fail);
  lir_load(lir, LIR_U16, R(5), ROUTINE_FIELD(R(6), closure_shape));
  lir_sub(lir, R(5), R(5), lir_shifted(R(4), LIR_LEFT, CLOSURE_SHAPE_SIZE_SHIFT));
  lir_branch(lir, LIR_NE, R(5), lir_imm(argument_count), fail);
  lir_branch_memory(lir, LIR_NE, LIR_I64, slot_operand(R(0), CLOSURE_ARGUMENT_COUNT),
                    (int64_t)small_integer_from(argument_count), fail);

  stub_check_receiver_fits(lir, R(6), slot_operand(R(0), FULL_CLOSURE_RECEIVER), fail);
  if (is_uninterrupted) lir_store(lir, LIR_I64, REG_CALLEE, VM_FIELD(uninterruptible_frame));
  lir_move(lir, REG_ROUTINE, lir_reg(R(6)));
  lir_jump_to(lir, ROUTINE_FIELD(R(6), body_entry));
}

static void emit_quick_methods(StubWriter *writer) {
  Lir *lir = writer->lir;
  EntryStubs *entries = writer->cogit->entries;
  stub_begin(writer, "answer self", &entries->quick_self);
  lir_return(lir);
  stub_begin(writer, "answer constant", &entries->quick_constant);
  lir_load(lir, LIR_I64, REG_RESULT, ROUTINE_FIELD(REG_ROUTINE, quick_constant));
  lir_return(lir);
  stub_begin(writer, "answer field", &entries->quick_field);
  lir_load(lir, LIR_I64, R(3), ROUTINE_FIELD(REG_ROUTINE, quick_field));
  lir_load(lir, LIR_I64, REG_RESULT,
           lir_indexed(REG_RECEIVER, R(3), WORD_SHIFT, OBJECT_HEADER_BYTES));
  lir_return(lir);
}

void stubs_emit_primitives(StubWriter *writer) {
  EntryStubs *entries = writer->cogit->entries;
  emit_quick_methods(writer);
  for (uint32_t count = 0; count <= MAX_BLOCK_STUB_ARGUMENTS; count++) {
    emit_block_value(writer, &entries->block_value[count], count, false);
  }
  emit_block_value(writer, &entries->block_value_uninterrupted, 0, true);
  emit_at(writer, 60, TAG_SMALL_INTEGER);
  emit_at_put(writer, 61, TAG_SMALL_INTEGER);
  emit_size(writer);
  emit_at(writer, 63, TAG_CHARACTER);
  emit_at_put(writer, 64, TAG_CHARACTER);
  emit_basic_new(writer);
  emit_identity_hash(writer);
  emit_class(writer);
  emit_make_character(writer);
  emit_character_code(writer);
  emit_float_arithmetic(writer, 41, LIR_FADD);
  emit_float_arithmetic(writer, 42, LIR_FSUB);
  emit_float_arithmetic(writer, 49, LIR_FMUL);
  emit_float_arithmetic(writer, 50, LIR_FDIV);
  static const LirCondition comparisons[] = {LIR_FLT, LIR_FGT, LIR_FLE, LIR_FGE, LIR_FEQ, LIR_FNE};
  for (uint32_t i = 0; i < sizeof comparisons / sizeof comparisons[0]; i++) {
    emit_float_comparison(writer, 43 + i, comparisons[i]);
  }
}
