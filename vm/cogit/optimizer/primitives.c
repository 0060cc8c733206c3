// The inline forms of the primitives on objects.
#include "vm/cogit/optimizer/forms.h"

enum {
  MAX_VIRTUAL_FIELDS = 40,
  MAX_VIRTUAL_ELEMENTS = 8,
  HASH_FACTOR = 1664525,
  HASH_MASK = (1 << 28) - 1
};
#define MAX_ELEMENTS (INT64_C(1) << 48)

// How the instances of a class are laid out.
typedef struct Shape {
  uint32_t class_index;  // 0 if nothing is known.
  uint32_t format;
  uint32_t fixed;
} Shape;

static Shape shape_of_class(Builder *b, uint32_t class_index) {
  if (class_index == CLASS_INDEX_CONTEXT || !heap_instances_fit(&b->vm->heap, class_index))
    return (Shape){0};
  const Oop class_object = heap_class_at(&b->vm->heap, class_index);
  const uint32_t format = class_instance_format(class_object);
  if (format_is_compiled_code(format) || !(format_is_pointers(format) || format_is_bits(format)))
    return (Shape){0};
  graph_use_class(b->graph, class_index);
  return (Shape){class_index, format,
                 format_is_pointers(format) ? class_fixed_slot_count(class_object) : 0};
}

static Shape shape_of(Builder *b, const Node *object) {
  return shape_of_class(b, value_known_class(b, object));
}

static Node *raw(Builder *b, LirOpcode opcode, Node *left, int64_t right) {
  return value_binary(b, opcode, REP_RAW, left, value_raw(b, right));
}

static Node *load_bits(Builder *b, Node *object, Node *index, LirType width, int64_t offset) {
  Node *load = value_new(b, NODE_LOAD, REP_RAW, object, index);
  load->width = (uint8_t)width;
  load->shift = index == NULL ? 0 : (uint8_t)lir_type_log_size(width);
  load->value = offset;
  return load;
}

static Node *store_bits(Builder *b, Node *object, Node *index, Node *bits, LirType width,
                        int64_t offset) {
  Node *store = graph_new_node(b->graph, NODE_STORE, REP_NONE, 3);
  store->inputs[0] = object;
  store->inputs[1] = bits;
  store->inputs[2] = index;
  store->width = (uint8_t)width;
  store->shift = (uint8_t)lir_type_log_size(width);
  store->value = offset;
  b->state->snapshot = NULL;
  return value_append(b, store);
}

// ---- Indexing

static Node *size_of(Builder *b, Node *object, Shape shape) {
  if (node_is_virtual(object)) return value_integer(b, object->field_count - shape.fixed);
  if (node_is_constant(object))
    return value_integer(b, (int64_t)object_element_count((Oop)object->value) - shape.fixed);
  if (object->operation == NODE_ALLOCATE)
    return value_integer(b, object->input_count - shape.fixed);
  if (object->operation == NODE_ALLOCATE_FILLED) return object->size;
  Node *size = value_new(b, NODE_SIZE, REP_TAGGED, object, NULL);
  size->value = shape.fixed;
  size->shift =
      (uint8_t)(format_is_bits(shape.format) ? 3 - format_element_shift(shape.format) : 0);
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
    guard_that(b, LIR_BELOW, raw(b, LIR_SUB, index, OBJECT_SLOT_BYTES), size, REASON_BOUNDS);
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
  const Shape shape = shape_of(b, send_operand(b, send, 0));
  if (!is_indexed_by(b, send, shape, is_character)) return NULL;
  Node *index = checked_index(b, send, shape);
  Node *object = send_operand(b, send, 0);
  if (format_is_pointers(shape.format))
    return access_load(b, place_of_element(object, index, shape));
  Node *element = value_append(
      b, load_bits(b, object, value_untag(b, index), element_type(shape), element_offset(shape)));
  const int64_t largest = largest_element(shape, is_character);
  if (largest == SMALL_INTEGER_MAX || largest == CHARACTER_MAX)
    guard_that(b, LIR_BELOW_EQ, element, value_raw(b, largest), REASON_OVERFLOW);
  return value_tag(b, element, is_character ? TAG_CHARACTER : TAG_SMALL_INTEGER, 0, largest);
}

// Pharo's strings take a Character in byteAt:put: by way of the failure.
static bool at_put_must_fail(Builder *b, const Send *send, uint32_t variant) {
  if (variant == TAG_CHARACTER) return false;
  const Shape shape = shape_of(b, send_operand(b, send, 0));
  return shape.class_index != 0 && format_is_bits(shape.format) &&
         builder_type(b, send_operand(b, send, 2)).kinds == KIND_CHARACTER;
}

OPTIMIZER_FORM(at_put, .must_fail = at_put_must_fail) {
  const bool is_character = variant == TAG_CHARACTER;
  const Shape shape = shape_of(b, send_operand(b, send, 0));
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
             element_offset(shape));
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
  if (send->argument_count == 1) {
    Node *load = value_append(b, load_bits(b, object, position, type, start));
    load->shift = (uint8_t)shift;
    if (!is_float) return value_tag(b, load, TAG_SMALL_INTEGER, min, min + count - 1);
    load->representation = REP_FLOAT;
    load->type = type_of_floats();
    return load;
  }
  access_guard_writable(b, object);
  Node *value = send_operand(b, send, 2);
  if (is_float) {
    value = value_unbox(b, value, 0);
  } else {
    value = guard_kinds(b, value, KIND_INTEGER, REASON_PRIMITIVE);
    guard_range(b, value, min, min + count - 1, REASON_PRIMITIVE);
    value = value_untag(b, value);
  }
  store_bits(b, object, position, value, type, start)->shift = (uint8_t)shift;
  return send_operand(b, send, 2);
}

static Node *word_as(Builder *b, const Send *send, uint32_t scalar) {
  LirType type;
  if (!find_scalar_type(scalar, &type)) return NULL;
  const Shape shape = shape_of(b, send_operand(b, send, 0));
  if (shape.format != FORMAT_WORDS_32 || !is_indexed_by(b, send, shape, false)) return NULL;
  return access_scalar(b, send, type, value_untag(b, checked_index(b, send, shape)),
                       lir_type_log_size(type), element_offset(shape));
}

OPTIMIZER_FORM(word_at) { return word_as(b, send, variant); }
OPTIMIZER_FORM(word_at_put) { return word_as(b, send, variant); }

static Node *c_value(Builder *b, const Send *send, uint32_t scalar) {
  LirType type;
  if (!find_scalar_type(scalar, &type)) return NULL;
  const Shape shape = shape_of(b, send_operand(b, send, 0));
  if (!format_is_bits(shape.format) || !is_indexed_by(b, send, shape, false)) return NULL;
  Node *offset = guard_kinds(b, send_operand(b, send, 1), KIND_INTEGER, REASON_PRIMITIVE);
  Node *bytes = raw(b, LIR_SHL, value_untag(b, size_of(b, send_operand(b, send, 0), shape)),
                    format_element_shift(shape.format));
  guard_that(b, LIR_GE, offset, value_integer(b, 0), REASON_BOUNDS);
  offset = value_untag(b, offset);
  guard_that(b, LIR_LE, offset, raw(b, LIR_SUB, bytes, 1 << lir_type_log_size(type)),
             REASON_BOUNDS);
  return access_scalar(b, send, type, offset, 0, OBJECT_HEADER_BYTES);
}

OPTIMIZER_FORM(load) { return c_value(b, send, variant); }
OPTIMIZER_FORM(store) { return c_value(b, send, variant); }

// ---- Sizes, comparisons and named slots

OPTIMIZER_FORM(size) {
  Node *object = send_operand(b, send, 0);
  const Shape shape = shape_of(b, object);
  return shape.class_index != 0 && format_is_indexable(shape.format) ? size_of(b, object, shape)
                                                                     : NULL;
}

// Strings are mostly compared with others of their class.
OPTIMIZER_FORM(compare_bytes, .is_partial = true) {
  Node *left = send_operand(b, send, 0);
  Node *right = send_operand(b, send, 1);
  const Shape shape = shape_of(b, left);
  const bool is_known = value_known_class(b, right) != 0;
  if (shape.format != FORMAT_BYTES || (is_known && shape_of(b, right).format != FORMAT_BYTES))
    return NULL;
  if (!is_known) right = guard_class(b, right, shape.class_index, REASON_CLASS);
  Node *difference = graph_new_node(b->graph, NODE_COMPARE_BYTES, REP_TAGGED, 4);
  difference->inputs[0] = left;
  difference->inputs[1] = right;
  difference->inputs[2] = size_of(b, left, shape);
  difference->inputs[3] = size_of(b, right, shape);
  difference->type = type_of_range(-MAX_ELEMENTS, MAX_ELEMENTS);
  return value_append(b, difference);
}

// Loads or stores, by the send's argument count.
static Node *field_at(Builder *b, const Send *send) {
  const Shape shape = shape_of(b, send_operand(b, send, 0));
  const Node *index = send_operand(b, send, 1);
  if (!node_is_constant(index) || index->type.kinds != KIND_INTEGER || index->type.min < 1 ||
      index->type.min > shape.fixed || shape.class_index == CLASS_INDEX_FULL_BLOCK_CLOSURE)
    return NULL;
  const Place place = place_of_slot(send_operand(b, send, 0), (uint32_t)index->type.min - 1, false);
  if (send->argument_count == 1) return access_load(b, place);
  access_guard_writable(b, place.object);
  access_store(b, place, send_operand(b, send, 2));
  return send_operand(b, send, 2);
}

OPTIMIZER_FORM(field_at) { return field_at(b, send); }
OPTIMIZER_FORM(field_at_put) { return field_at(b, send); }

// ---- Instantiation

// The class object that `node` is, or is likely to be: a metaclass holds its only instance.
static Oop likely_class(Builder *b, const Node *node) {
  if (node_is_constant(node)) return (Oop)node->value;
  const uint32_t class_index = value_known_class(b, node);
  const Oop metaclass = class_index > TAG_MASK ? heap_class_at(&b->vm->heap, class_index) : 0;
  if (metaclass == 0 || builder_failure(b).guessed_wrong || !oop_has_pointers(metaclass) ||
      node_is_virtual(node))
    return 0;
  for (size_t i = object_slot_count(metaclass); i-- > 0;) {
    if (oop_class_index(object_slot_followed(metaclass, i)) == class_index)
      return object_slot_followed(metaclass, i);
  }
  return 0;
}

static Node *new_virtual(Builder *b, Shape shape, uint32_t slot_count) {
  Node *fields[MAX_VIRTUAL_FIELDS + MAX_VIRTUAL_ELEMENTS];
  for (uint32_t i = 0; i < slot_count; i++) fields[i] = b->nil;
  return virtual_new(b, header_make(shape.class_index, shape.format, slot_count), fields,
                     slot_count);
}

static Node *new_filled(Builder *b, Shape shape, Node *size) {
  const bool has_bits = format_is_bits(shape.format);
  const uint32_t shift = has_bits ? 3 - format_element_shift(shape.format) : 0;
  guard_range(b, size, 0, (int64_t)(HEADER_SLOT_COUNT_OVERFLOW - 1 - shape.fixed) << shift,
              REASON_PRIMITIVE);
  Node *count = value_untag(b, size);
  Node *slots = raw(b, LIR_SHR, raw(b, LIR_ADD, count, shape.fixed + (1 << shift) - 1), shift);
  Node *header = raw(b, LIR_SHL, slots, HEADER_SLOT_COUNT_SHIFT);
  if (shift != 0) {
    Node *unused = value_binary(b, LIR_SUB, REP_RAW, raw(b, LIR_SHL, slots, shift), count);
    header = value_binary(b, LIR_OR, REP_RAW, header, raw(b, LIR_SHL, unused, HEADER_FORMAT_SHIFT));
  }
  Node *object = graph_new_node(b->graph, NODE_ALLOCATE_FILLED, REP_TAGGED, 3);
  object->inputs[0] =
      raw(b, LIR_OR, header,
          (int64_t)(header_make(shape.class_index, shape.format, 0) | HEADER_REMEMBERED));
  // An object without slots still takes one word.
  const bool may_be_empty = shape.fixed == 0 && builder_type(b, size).min == 0;
  object->inputs[1] = may_be_empty ? value_binary(b, LIR_ADD, REP_RAW, slots,
                                                  raw(b, LIR_SHR, raw(b, LIR_SUB, slots, 1), 63))
                                   : slots;
  object->inputs[2] = has_bits ? value_raw(b, 0) : b->nil;
  object->type = type_of_instance(shape.class_index, 0);
  object->size = size;
  value_append(b, object);
  state_refine(b->state, object, type_of_instance(shape.class_index, TRAIT_ALL));
  return object;
}

static Node *instantiate(Builder *b, const Send *send) {
  Heap *heap = &b->vm->heap;
  const Oop class_object = likely_class(b, send_operand(b, send, 0));
  if (class_object == 0 || !oop_has_class_shape(class_object) ||
      heap_class_at(heap, object_hash(class_object)) != class_object)
    return NULL;
  const Shape shape = shape_of_class(b, object_hash(class_object));
  const bool is_sized = send->argument_count == 1;
  const Type size = is_sized ? builder_type(b, send_operand(b, send, 1)) : type_of_range(0, 0);
  if (shape.class_index == 0 || format_is_indexable(shape.format) != is_sized ||
      shape.format == FORMAT_EPHEMERON || shape.fixed >= HEADER_SLOT_COUNT_OVERFLOW - 1 ||
      !type_may_be(size, KIND_INTEGER) || size.min >= HEADER_SLOT_COUNT_OVERFLOW || size.max < 0) {
    return NULL;
  }
  // A metaclass with a second instance is not worth a path of its own.
  Fallback *fallback = b->fallback;
  b->fallback = NULL;
  guard_that(b, LIR_EQ, send_operand(b, send, 0), value_constant(b, class_object), REASON_GUESS);
  state_replace(b, send_operand(b, send, 0), value_constant(b, class_object));
  b->fallback = fallback;
  if (shape.format <= FORMAT_FIXED_AND_INDEXABLE && shape.fixed <= MAX_VIRTUAL_FIELDS &&
      size.kinds == KIND_INTEGER && size.min == size.max && size.max <= MAX_VIRTUAL_ELEMENTS) {
    return new_virtual(b, shape, shape.fixed + (uint32_t)size.max);
  }
  return new_filled(b, shape,
                    is_sized
                        ? guard_kinds(b, send_operand(b, send, 1), KIND_INTEGER, REASON_PRIMITIVE)
                        : value_integer(b, 0));
}

OPTIMIZER_FORM(new) { return instantiate(b, send); }
OPTIMIZER_FORM(new_sized, .is_partial = true) { return instantiate(b, send); }

OPTIMIZER_FORM(shallow_copy) {
  Node *object = send_operand(b, send, 0);
  const Shape shape = shape_of(b, object);
  if (shape.class_index == 0 || shape.format != FORMAT_FIXED ||
      shape.fixed > MAX_VIRTUAL_FIELDS / 2)
    return NULL;
  if (!node_is_virtual(object))
    guard_header(b, object, LIR_EQ, HEADER_SLOT_COUNT_SHIFT / 8, shape.fixed, REASON_PRIMITIVE);
  Node *copy = new_virtual(b, shape, shape.fixed);
  for (uint32_t i = 0; i < shape.fixed; i++)
    virtual_store(b, copy, i, access_load(b, place_of_slot(object, i, false)));
  return copy;
}

// ---- Identity, hashes and characters

OPTIMIZER_FORM(identity) {
  return value_identical(b, operator_integer_condition(variant), send_operand(b, send, 0),
                         send_operand(b, send, 1));
}

OPTIMIZER_FORM(class) { return value_class(b, send_operand(b, send, 0)); }

OPTIMIZER_FORM(identity_hash, .is_partial = true) {
  Node *object = send_operand(b, send, 0);
  if (!type_is(builder_type(b, object), KIND_POINTER) || node_is_virtual(object)) return NULL;
  Node *word = value_append(
      b, load_bits(b, value_followed(b, object), NULL, LIR_U32, HEADER_HASH_SHIFT / 8));
  Node *hash = raw(b, LIR_AND, word, HEADER_HASH_MASK);
  guard_that(b, LIR_NE, hash, value_raw(b, 0), REASON_PRIMITIVE);
  return value_tag(b, hash, TAG_SMALL_INTEGER, 1, HEADER_HASH_MASK);
}

OPTIMIZER_FORM(as_character, .takes_more_arguments = true) {
  Node *code = send_operand(b, send, send->argument_count);
  if (!type_may_be(builder_type(b, code), KIND_INTEGER)) return NULL;
  code = guard_kinds(b, code, KIND_INTEGER, REASON_PRIMITIVE);
  guard_range(b, code, 0, CHARACTER_MAX, REASON_PRIMITIVE);
  return value_tag(b, value_untag(b, code), TAG_CHARACTER, 0, 0);
}

OPTIMIZER_FORM(immediate_value) {
  Node *receiver = send_operand(b, send, 0);
  if (builder_type(b, receiver).kinds != KIND_CHARACTER) return NULL;
  return value_tag(b, value_untag(b, receiver), TAG_SMALL_INTEGER, 0, CHARACTER_MAX);
}

OPTIMIZER_FORM(hash_multiply) {
  Node *receiver = send_operand(b, send, 0);
  if (builder_type(b, receiver).kinds != KIND_INTEGER) return NULL;
  Node *product = raw(b, LIR_MUL, value_untag(b, receiver), HASH_FACTOR);
  return value_tag(b, raw(b, LIR_AND, product, HASH_MASK), TAG_SMALL_INTEGER, 0, HASH_MASK);
}
