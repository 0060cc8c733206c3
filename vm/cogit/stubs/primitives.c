// The usual cases of the hottest primitives. Until one is sure to succeed it leaves R0 to R2 as
// the caller set them, so that anything else can be passed on to the C primitive.
#include "vm/cogit/objects/objects.h"
#include "vm/cogit/operators.h"
#include "vm/cogit/stubs/stubs.h"

#define LAST_ARGUMENT lir_mem(REG_CALLEE, -OBJECT_SLOT_BYTES)
#define SECOND_LAST_ARGUMENT lir_mem(REG_CALLEE, -2 * OBJECT_SLOT_BYTES)

enum { BYTE_FORMAT_COUNT = 8, BYTE_LIMIT = 256 };

// Filled by constructors before main, and constant afterwards.
static StubForm *forms;

// Declares `emit`, whose parameters may go unused. Designators of the other fields may follow.
#define STUB_FORM(form, ...)                                                    \
  static void stub_##form(StubWriter *writer, Lir *lir, uint32_t variant,       \
                          uint32_t argument_count);                             \
  __attribute__((constructor)) static void register_##form(void) {              \
    static StubForm entry = {.name = #form, .emit = stub_##form, __VA_ARGS__};  \
    entry.next = forms;                                                         \
    forms = &entry;                                                             \
  }                                                                             \
  static void stub_##form(__attribute__((unused)) StubWriter *writer, Lir *lir, \
                          __attribute__((unused)) uint32_t variant,             \
                          __attribute__((unused)) uint32_t argument_count)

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

// The variant is the tag of a byte as an object.
STUB_FORM(at) {
  const LirLabel fail = writer->call_primitive;
  const LirLabel is_array = variant == TAG_SMALL_INTEGER ? lir_new_label(lir) : fail;
  classify_indexable(lir, is_array, fail);
  check_index(lir, LAST_ARGUMENT, fail);
  lir_load(lir, LIR_U8, R(0), lir_indexed(R(0), R(3), 0, OBJECT_HEADER_BYTES));
  emit_tag(lir, R(0), R(0), variant);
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

STUB_FORM(at_put) {
  const LirLabel fail = writer->call_primitive;
  const LirLabel is_array = variant == TAG_SMALL_INTEGER ? lir_new_label(lir) : fail;
  classify_indexable(lir, is_array, fail);
  check_store(lir, fail);
  lir_sub(lir, R(6), R(7), lir_imm(variant));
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

STUB_FORM(size) {
  const LirLabel counted = lir_new_label(lir);
  classify_indexable(lir, counted, writer->call_primitive);
  lir_bind(lir, counted);
  emit_tag(lir, R(0), R(5), TAG_SMALL_INTEGER);
  lir_return(lir);
}

// ---- Contexts that have no frame, of which Pharo makes its processes

// Leaves the size of the receiver's stack in R5, and the room for it in R6.
static void measure_plain_stack(Lir *lir, LirLabel fail) {
  emit_branch_if_immediate(lir, R(0), fail);
  emit_object_class_index(lir, R(5), R(0), false);
  lir_branch(lir, LIR_NE, R(5), lir_imm(CLASS_INDEX_CONTEXT), fail);
  emit_short_slot_count(lir, R(6), R(0));
  lir_sub(lir, R(6), R(6), lir_imm(CONTEXT_FIXED_SLOTS));
  lir_branch(lir, LIR_LT, R(6), lir_imm(0), fail);
  lir_branch_memory(lir, LIR_TEST_NONZERO, LIR_U8, slot_operand(R(0), CONTEXT_SENDER),
                    TAG_SMALL_INTEGER, fail);
  emit_load_slot(lir, R(5), R(0), CONTEXT_STACK_POINTER);
  emit_branch_unless_integer(lir, R(5), fail);
  lir_sar(lir, R(5), R(5), lir_imm(TAG_BITS));
  lir_branch(lir, LIR_ABOVE, R(5), lir_reg(R(6)), fail);
}

static LirOperand stack_slot_at(LirReg index) {
  return lir_indexed(R(0), index, WORD_SHIFT,
                     OBJECT_HEADER_BYTES + CONTEXT_FIXED_SLOTS * OBJECT_SLOT_BYTES);
}

STUB_FORM(stack_at) {
  measure_plain_stack(lir, writer->call_primitive);
  check_index(lir, LAST_ARGUMENT, writer->call_primitive);
  lir_load(lir, LIR_I64, R(0), stack_slot_at(R(3)));
  lir_return(lir);
}

STUB_FORM(stack_at_put) {
  measure_plain_stack(lir, writer->call_primitive);
  check_store(lir, writer->call_primitive);
  emit_store_or_branch(lir, stack_slot_at(R(3)), R(7), R(6), writer->call_primitive);
  lir_move(lir, R(0), lir_reg(R(7)));
  lir_return(lir);
}

STUB_FORM(set_stack_size) {
  const LirLabel filled = lir_new_label(lir);
  measure_plain_stack(lir, writer->call_primitive);
  lir_load(lir, LIR_I64, R(7), LAST_ARGUMENT);
  emit_branch_unless_integer(lir, R(7), writer->call_primitive);
  lir_sar(lir, R(3), R(7), lir_imm(TAG_BITS));
  lir_branch(lir, LIR_ABOVE, R(3), lir_reg(R(6)), writer->call_primitive);
  const LirLabel fill = lir_here(lir);
  lir_branch(lir, LIR_GE, R(5), lir_reg(R(3)), filled);
  lir_store(lir, LIR_I64, REG_NIL, stack_slot_at(R(5)));
  lir_add(lir, R(5), R(5), lir_imm(1));
  lir_jump(lir, fill);
  lir_bind(lir, filled);
  lir_store(lir, LIR_I64, R(7), slot_operand(R(0), CONTEXT_STACK_POINTER));
  lir_return(lir);
}

// ---- Objects

STUB_FORM(new) {
  const LirLabel fail = writer->call_primitive;
  // R3: the class index, as heap_fitting_class_index. Only a class is in the table.
  emit_branch_if_immediate(lir, R(0), fail);
  emit_hash(lir, R(3), R(0));
  emit_class_at(lir, R(4), R(3));
  lir_branch(lir, LIR_NE, R(0), lir_reg(R(4)), fail);
  emit_load_slot(lir, R(4), R(0), CLASS_FORMAT);
  lir_load(lir, LIR_I64, R(5), VM_FIELD(heap.instance_shapes));
  lir_branch32(lir, LIR_NE, R(4), lir_indexed(R(5), R(3), 2, 0), fail);
  // R4: the slot count, if the format word says "1 to 254 fixed slots".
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

STUB_FORM(identity_hash) {
  emit_branch_if_immediate(lir, R(0), writer->call_primitive);
  emit_hash(lir, R(3), R(0));
  lir_branch(lir, LIR_EQ, R(3), lir_imm(0), writer->call_primitive);
  emit_tag(lir, R(0), R(3), TAG_SMALL_INTEGER);
  lir_return(lir);
}

STUB_FORM(class) {
  emit_class_index(lir, R(3), R(0));
  emit_class_at(lir, R(0), R(3));
  lir_return(lir);
}

STUB_FORM(as_character, .more_arguments = 1) {
  lir_load(lir, LIR_I64, R(3), LAST_ARGUMENT);
  emit_branch_unless_integer(lir, R(3), writer->call_primitive);
  lir_branch(lir, LIR_ABOVE, R(3), lir_imm((int64_t)small_integer_from(CHARACTER_MAX)),
             writer->call_primitive);
  lir_add(lir, R(0), R(3), lir_imm(TAG_CHARACTER - TAG_SMALL_INTEGER));
  lir_return(lir);
}

STUB_FORM(immediate_value) {
  emit_branch_unless_tagged(lir, R(0), TAG_CHARACTER, writer->call_primitive);
  lir_add(lir, R(0), R(0), lir_imm(TAG_SMALL_INTEGER - TAG_CHARACTER));
  lir_return(lir);
}

// ---- Immediate floats

static void unbox_small_float(Lir *lir, LirReg result, LirReg value, LirLabel fail) {
  emit_small_float_value(lir, result, value, lir_imm(SMALL_FLOAT_BIAS), (LirReg[]){R(4), R(5)},
                         fail);
}

// A zero divisor gives an infinity or a NaN, which is not immediate, so C gets to refuse it.
static void emit_float_arithmetic(StubWriter *writer, Lir *lir, LirOpcode opcode) {
  lir_fbinary(lir, opcode, LIR_F(0), LIR_F(0), LIR_F(1));
  emit_small_float_from(lir, R(4), LIR_F(0), lir_imm(SMALL_FLOAT_BIAS), R(5),
                        writer->call_primitive);
  lir_move(lir, R(0), lir_reg(R(4)));
  lir_return(lir);
}

static void emit_float_comparison(Lir *lir, LirCondition condition) {
  const LirLabel done = lir_new_label(lir);
  emit_boolean(lir, R(0), true);
  lir_fbranch(lir, condition, LIR_F(0), LIR_F(1), done);
  emit_boolean(lir, R(0), false);
  lir_bind(lir, done);
  lir_return(lir);
}

STUB_FORM(float) {
  lir_load(lir, LIR_I64, R(3), LAST_ARGUMENT);
  unbox_small_float(lir, LIR_F(0), R(0), writer->call_primitive);
  unbox_small_float(lir, LIR_F(1), R(3), writer->call_primitive);
  if (operator_compares(variant)) {
    emit_float_comparison(lir, operator_float_condition(variant));
  } else {
    emit_float_arithmetic(writer, lir, operator_float_opcode(variant));
  }
}

// ---- Blocks

// R5: the compiled block, R6: its routine, R4: the closure's size.
STUB_FORM(block_value, .more_arguments = 4) {
  const LirLabel fail = writer->call_primitive;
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
  if (variant == BLOCK_STARTS_UNINTERRUPTED)
    lir_store(lir, LIR_I64, REG_CALLEE, VM_FIELD(uninterruptible_frame));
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

// ---- From the table to the stubs

const StubForm *stubs_first_form(void) { return forms; }

static const FormEntry *find_entry(const EntryStubs *entries, const Primitive *primitive,
                                   uint32_t argument_count) {
  for (uint32_t i = 0; primitive->form != NULL && i < entries->form_count; i++) {
    const FormEntry *entry = &entries->forms[i];
    if (entry->argument_count == argument_count &&
        entry->primitive->variant == primitive->variant &&
        primitive_has_form(entry->primitive, primitive->form))
      return entry;
  }
  return NULL;
}

const void *stubs_find_form(const EntryStubs *entries, const Routine *routine) {
  const FormEntry *entry = find_entry(entries, routine->primitive, routine->argument_count);
  return entry != NULL ? entry->code : NULL;
}

static void emit_form_of(void *context, const Primitive *primitive) {
  StubWriter *writer = context;
  EntryStubs *entries = writer->cogit->entries;
  const StubForm *form = primitive->form != NULL ? forms : NULL;
  while (form != NULL && !primitive_has_form(primitive, form->name)) form = form->next;
  if (form == NULL || find_entry(entries, primitive, primitive->min_arguments) != NULL) return;
  for (uint32_t more = 0; more <= form->more_arguments; more++) {
    FormEntry *entry = &entries->forms[entries->form_count++];
    *entry = (FormEntry){primitive, primitive->min_arguments + more, NULL};
    stub_begin(writer, form->name, &entry->code);
    form->emit(writer, writer->lir, primitive->variant, entry->argument_count);
  }
}

void stubs_emit_primitives(StubWriter *writer) {
  emit_quick_methods(writer);
  primitive_each(emit_form_of, writer);
}
