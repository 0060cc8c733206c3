// The inline forms of the primitives that read and write the parts of objects.
#include "vm/cogit/optimizer/build/forms/forms.h"

#define MAX_ELEMENTS (INT64_C(1) << 48)

// At `start` + (`position` << `shift`).
static Node *load_bits(Builder *b, Node *object, Node *position, LirType width, uint32_t shift,
                       int64_t start) {
  const bool is_float = width == LIR_F32 || width == LIR_F64;
  Node *load = value_new(b, NODE_LOAD_BITS, is_float ? REP_FLOAT : REP_RAW, object, position);
  load->access = (Access){(int32_t)start, (uint8_t)width, (uint8_t)shift, 0};
  return value_append(b, load);
}

static void store_bits(Builder *b, Node *object, Node *position, Node *bits, LirType width,
                       uint32_t shift, int64_t start) {
  Node *store = graph_new_node(b->graph, NODE_STORE_BITS, REP_NONE, 3);
  store->inputs[0] = object;
  store->inputs[1] = bits;
  store->inputs[2] = position;
  store->access = (Access){(int32_t)start, (uint8_t)width, (uint8_t)shift, 0};
  b->state->snapshot = NULL;
  value_append(b, store);
}

// ---- Indexing

static Node *size_of(Builder *b, Node *object, Shape shape) {
  if (node_is_virtual(object)) return value_integer(b, object->field_count - shape.fixed);
  if (node_is_constant(object))
    return value_integer(b, (int64_t)broker_object(b->broker, object).element_count - shape.fixed);
  if (object->operation == NODE_ALLOCATE)
    return value_integer(b, object->input_count - shape.fixed);
  if (object->operation == NODE_ALLOCATE_FILLED) return object->size;
  Node *size = value_new(b, NODE_SIZE, REP_TAGGED, object, NULL);
  size->layout = (Layout){
      shape.fixed, format_is_bits(shape.format) ? 3 - format_element_shift(shape.format) : 0};
  size->type = type_of_range(0, MAX_ELEMENTS);
  return value_share(b, size);
}

static Node *checked_index(Builder *b, const Send *send, Shape shape) {
  Node *index = guard_kinds(b, send_operand(b, send, 1), KIND_INTEGER, REASON_PRIMITIVE);
  Node *size = size_of(b, send_operand(b, send, 0), shape);
  const Comparison not_above = {LIR_LE, index, size};
  if (builder_type(b, index).min >= 1) {
    guard_that(b, LIR_LE, index, size, REASON_BOUNDS);
  } else if (state_decide(b->state, not_above) == 1) {
    guard_that(b, LIR_GE, index, value_integer(b, 1), REASON_BOUNDS);
  } else {
    guard_that(b, LIR_BELOW, value_with_word(b, LIR_SUB, index, OBJECT_SLOT_BYTES), size,
               REASON_BOUNDS);
    state_assume(b->state, not_above);
    state_refine(b->state, index, type_of_range(1, MAX_ELEMENTS));
  }
  return index;
}

// A tagged index is its slot's offset, plus the tag.
static Place place_of_element(Node *object, Node *index, Shape shape) {
  return (Place){object, index, (int32_t)(shape.fixed * OBJECT_SLOT_BYTES) - TAG_SMALL_INTEGER,
                 true};
}

static LirType element_type(Shape shape) {
  static const LirType types[] = {LIR_U8, LIR_U16, LIR_U32, LIR_I64};
  return types[format_element_shift(shape.format)];
}

static int64_t largest_element(Shape shape, bool is_character) {
  const uint32_t bits = 8U << format_element_shift(shape.format);
  return smaller_of(bits == 64 ? SMALL_INTEGER_MAX : (INT64_C(1) << bits) - 1,
                    is_character ? CHARACTER_MAX : INT64_MAX);
}

static int64_t element_offset(Shape shape) {
  return OBJECT_HEADER_BYTES - (INT64_C(1) << format_element_shift(shape.format));
}

static bool is_indexed_by(Builder *b, const Send *send, Shape shape, bool is_character) {
  return shape.class_index != 0 && format_is_indexable(shape.format) &&
         !(is_character && format_is_pointers(shape.format)) &&
         type_may_be(builder_type(b, send_operand(b, send, 1)), KIND_INTEGER);
}

// The variant is the tag that bits get as an object.
OPTIMIZER_FORM(at) {
  const bool is_character = variant == TAG_CHARACTER;
  const Shape shape = value_shape(b, send_operand(b, send, 0));
  if (!is_indexed_by(b, send, shape, is_character)) return NULL;
  Node *index = checked_index(b, send, shape);
  Node *object = send_operand(b, send, 0);
  if (format_is_pointers(shape.format))
    return access_load(b, place_of_element(object, index, shape));
  Node *element = load_bits(b, object, value_untag(b, index), element_type(shape),
                            format_element_shift(shape.format), element_offset(shape));
  const int64_t largest = largest_element(shape, is_character);
  if (largest == SMALL_INTEGER_MAX || largest == CHARACTER_MAX)
    guard_that(b, LIR_BELOW_EQ, element, value_raw(b, largest), REASON_OVERFLOW);
  return value_tag(b, element, is_character ? TAG_CHARACTER : TAG_SMALL_INTEGER, 0, largest);
}

// Pharo's strings take a Character in byteAt:put: by way of the failure.
static bool at_put_must_fail(Builder *b, const Send *send, uint32_t variant) {
  if (variant == TAG_CHARACTER) return false;
  const Shape shape = value_shape(b, send_operand(b, send, 0));
  return shape.class_index != 0 && format_is_bits(shape.format) &&
         builder_type(b, send_operand(b, send, 2)).kinds == KIND_CHARACTER;
}

OPTIMIZER_FORM(at_put, .must_fail = at_put_must_fail) {
  const bool is_character = variant == TAG_CHARACTER;
  const Shape shape = value_shape(b, send_operand(b, send, 0));
  const uint8_t kind = is_character ? KIND_CHARACTER : KIND_INTEGER;
  // Closures are left alone: the builder relies on the fields of those that it made.
  if (!is_indexed_by(b, send, shape, is_character) ||
      shape.class_index == CLASS_INDEX_FULL_BLOCK_CLOSURE ||
      (format_is_bits(shape.format) &&
       !type_may_be(builder_type(b, send_operand(b, send, 2)), kind))) {
    return NULL;
  }
  Node *index = checked_index(b, send, shape);
  Node *object = send_operand(b, send, 0);
  access_guard_writable(b, object);
  if (format_is_pointers(shape.format)) {
    access_store(b, place_of_element(object, index, shape), send_operand(b, send, 2));
    return send_operand(b, send, 2);
  }
  Node *value = guard_kinds(b, send_operand(b, send, 2), kind, REASON_PRIMITIVE);
  if (is_character) {
    guard_that(b, LIR_BELOW_EQ, value_untag(b, value), value_raw(b, largest_element(shape, true)),
               REASON_PRIMITIVE);
  } else {
    guard_range(b, value, 0, largest_element(shape, false), REASON_PRIMITIVE);
  }
  store_bits(b, object, value_untag(b, index), value_untag(b, value), element_type(shape),
             format_element_shift(shape.format), element_offset(shape));
  return value;
}

// ---- Signed words, floats and C values among an object's bytes

// False if there is no inline code for that SCALAR.
static bool find_scalar_type(uint32_t scalar, LirType *type) {
  static const struct {
    uint8_t scalar;
    LirType type;
  } types[] = {{SCALAR(SCALAR_UNSIGNED, 1), LIR_U8},  {SCALAR(SCALAR_SIGNED, 1), LIR_S8},
               {SCALAR(SCALAR_UNSIGNED, 2), LIR_U16}, {SCALAR(SCALAR_SIGNED, 2), LIR_S16},
               {SCALAR(SCALAR_UNSIGNED, 4), LIR_U32}, {SCALAR(SCALAR_SIGNED, 4), LIR_S32},
               {SCALAR(SCALAR_FLOAT, 4), LIR_F32},    {SCALAR(SCALAR_FLOAT, 8), LIR_F64}};
  for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
    *type = types[i].type;
    if (types[i].scalar == scalar) return true;
  }
  return false;
}

// Loads or stores, by the send's argument count, at `start` + (`position` << `shift`).
static Node *access_scalar(Builder *b, const Send *send, LirType type, Node *position,
                           uint32_t shift, int64_t start) {
  const bool is_float = type == LIR_F32 || type == LIR_F64;
  const int64_t count = is_float ? 0 : INT64_C(1) << (8 << lir_type_log_size(type));
  const int64_t min = lir_type_is_signed(type) ? -count / 2 : 0;
  Node *object = send_operand(b, send, 0);
  if (send->message.argument_count == 1) {
    Node *load = load_bits(b, object, position, type, shift, start);
    return is_float ? load : value_tag(b, load, TAG_SMALL_INTEGER, min, min + count - 1);
  }
  access_guard_writable(b, object);
  Node *value = send_operand(b, send, 2);
  if (is_float) {
    value = value_unbox(b, value, false);
  } else {
    value = guard_kinds(b, value, KIND_INTEGER, REASON_PRIMITIVE);
    guard_range(b, value, min, min + count - 1, REASON_PRIMITIVE);
    value = value_untag(b, value);
  }
  store_bits(b, object, position, value, type, shift, start);
  return send_operand(b, send, 2);
}

static Node *word_as(Builder *b, const Send *send, uint32_t scalar) {
  LirType type;
  if (!find_scalar_type(scalar, &type)) return NULL;
  const Shape shape = value_shape(b, send_operand(b, send, 0));
  if (shape.format != FORMAT_WORDS_32 || !is_indexed_by(b, send, shape, false)) return NULL;
  return access_scalar(b, send, type, value_untag(b, checked_index(b, send, shape)),
                       lir_type_log_size(type), element_offset(shape));
}

OPTIMIZER_FORM(word_at) { return word_as(b, send, variant); }
OPTIMIZER_FORM(word_at_put) { return word_as(b, send, variant); }

static Node *c_value(Builder *b, const Send *send, uint32_t scalar) {
  LirType type;
  if (!find_scalar_type(scalar, &type)) return NULL;
  const Shape shape = value_shape(b, send_operand(b, send, 0));
  if (!format_is_bits(shape.format) || !is_indexed_by(b, send, shape, false)) return NULL;
  Node *offset = guard_kinds(b, send_operand(b, send, 1), KIND_INTEGER, REASON_PRIMITIVE);
  Node *bytes =
      value_with_word(b, LIR_SHL, value_untag(b, size_of(b, send_operand(b, send, 0), shape)),
                      format_element_shift(shape.format));
  guard_that(b, LIR_GE, offset, value_integer(b, 0), REASON_BOUNDS);
  offset = value_untag(b, offset);
  guard_that(b, LIR_LE, offset, value_with_word(b, LIR_SUB, bytes, 1 << lir_type_log_size(type)),
             REASON_BOUNDS);
  return access_scalar(b, send, type, offset, 0, OBJECT_HEADER_BYTES);
}

OPTIMIZER_FORM(load) { return c_value(b, send, variant); }
OPTIMIZER_FORM(store) { return c_value(b, send, variant); }

// ---- Sizes, comparisons and named slots

OPTIMIZER_FORM(size) {
  Node *object = send_operand(b, send, 0);
  const Shape shape = value_shape(b, object);
  return shape.class_index != 0 && format_is_indexable(shape.format) ? size_of(b, object, shape)
                                                                     : NULL;
}

static bool has_one_element(Builder *b, Node *object, Shape shape) {
  const Type size = builder_type(b, size_of(b, object, shape));
  return size.min == 1 && size.max == 1;
}

// Strings are mostly compared with others of their class.
OPTIMIZER_FORM(compare_bytes, .is_partial = true) {
  Node *left = send_operand(b, send, 0);
  Node *right = send_operand(b, send, 1);
  const Shape shape = value_shape(b, left);
  const bool is_known = value_known_class(b, right) != 0;
  if (shape.format != FORMAT_BYTES || (is_known && value_shape(b, right).format != FORMAT_BYTES))
    return NULL;
  if (!is_known) right = guard_class(b, right, shape.class_index, REASON_CLASS);
  if (has_one_element(b, left, shape) && has_one_element(b, right, shape)) {
    Node *first = value_raw(b, 0);
    Node *left_byte = load_bits(b, left, first, LIR_U8, 0, OBJECT_HEADER_BYTES);
    Node *right_byte = load_bits(b, right, first, LIR_U8, 0, OBJECT_HEADER_BYTES);
    return value_tag(b, value_binary(b, LIR_SUB, REP_RAW, left_byte, right_byte), TAG_SMALL_INTEGER,
                     -UINT8_MAX, UINT8_MAX);
  }
  Node *difference = graph_new_node(b->graph, NODE_COMPARE_BYTES, REP_TAGGED, 4);
  difference->inputs[0] = left;
  difference->inputs[1] = right;
  difference->inputs[2] = size_of(b, left, shape);
  difference->inputs[3] = size_of(b, right, shape);
  difference->type = type_of_range(-MAX_ELEMENTS, MAX_ELEMENTS);
  return value_append(b, difference);
}

// Only its header, from which Pharo works out most facts about a method.
OPTIMIZER_FORM(code_at, .is_partial = true) {
  Node *code = send_operand(b, send, 0);
  const Type index = builder_type(b, send_operand(b, send, 1));
  if (builder_type(b, code).kinds != KIND_OBJECT || node_is_virtual(code) ||
      index.kinds != KIND_INTEGER || index.min != 1 || index.max != 1)
    return NULL;
  code = value_followed(b, code);
  Node *start = value_raw(b, 0);
  Node *format = load_bits(b, code, start, LIR_U8, 0, HEADER_FORMAT_SHIFT / 8);
  guard_that(b, LIR_EQ, value_with_word(b, LIR_AND, format, FORMAT_COMPILED_CODE),
             value_raw(b, FORMAT_COMPILED_CODE), REASON_PRIMITIVE);
  Node *header =
      value_with_word(b, LIR_AND, load_bits(b, code, start, LIR_I64, 0, OBJECT_HEADER_BYTES),
                      (int64_t)~METHOD_VM_INDEX_BITS);
  return value_tag(b, value_with_word(b, LIR_SAR, header, TAG_BITS), TAG_SMALL_INTEGER,
                   SMALL_INTEGER_MIN, SMALL_INTEGER_MAX);
}

// Loads or stores, by the send's argument count.
static Node *field_at(Builder *b, const Send *send) {
  const Shape shape = value_shape(b, send_operand(b, send, 0));
  const Node *index = send_operand(b, send, 1);
  if (!node_is_constant(index) || index->type.kinds != KIND_INTEGER || index->type.min < 1 ||
      index->type.min > shape.fixed || shape.class_index == CLASS_INDEX_FULL_BLOCK_CLOSURE)
    return NULL;
  const Place place = place_of_slot(send_operand(b, send, 0), (uint32_t)index->type.min - 1, false);
  if (send->message.argument_count == 1) return access_load(b, place);
  access_guard_writable(b, place.object);
  access_store(b, place, send_operand(b, send, 2));
  return send_operand(b, send, 2);
}

OPTIMIZER_FORM(field_at) { return field_at(b, send); }
OPTIMIZER_FORM(field_at_put) { return field_at(b, send); }
