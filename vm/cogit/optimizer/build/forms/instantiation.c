// The inline forms of the primitives that make objects.
#include "vm/cogit/objects/objects.h"
#include "vm/cogit/optimizer/build/forms/forms.h"

enum { MAX_VIRTUAL_FIELDS = 40, MAX_VIRTUAL_ELEMENTS = 8 };

// The class object that `node` is, or is likely to be; or NULL.
static Node *likely_class(Builder *b, Node *node) {
  if (node_is_constant(node)) return node;
  return builder_failure(b).guessed_wrong || node_is_virtual(node)
             ? NULL
             : broker_sole_instance(b->broker, value_known_class(b, node));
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
  Node *slots = value_with_word(
      b, LIR_SHR, value_with_word(b, LIR_ADD, count, shape.fixed + (1 << shift) - 1), shift);
  Node *header = value_with_word(b, LIR_SHL, slots, HEADER_SLOT_COUNT_SHIFT);
  if (shift != 0) {
    Node *unused =
        value_binary(b, LIR_SUB, REP_RAW, value_with_word(b, LIR_SHL, slots, shift), count);
    header = value_binary(b, LIR_OR, REP_RAW, header,
                          value_with_word(b, LIR_SHL, unused, HEADER_FORMAT_SHIFT));
  }
  Node *object = graph_new_node(b->graph, NODE_ALLOCATE_FILLED, REP_TAGGED, 3);
  object->inputs[0] = value_with_word(
      b, LIR_OR, header,
      (int64_t)(header_make(shape.class_index, shape.format, 0) | HEADER_REMEMBERED));
  // An object without slots still takes one word.
  const bool may_be_empty = shape.fixed == 0 && builder_type(b, size).min == 0;
  object->inputs[1] =
      may_be_empty
          ? value_binary(b, LIR_ADD, REP_RAW, slots,
                         value_with_word(b, LIR_SHR, value_with_word(b, LIR_SUB, slots, 1), 63))
          : slots;
  object->inputs[2] = has_bits ? value_raw(b, 0) : b->nil;
  object->type = type_of_instance(shape.class_index, 0);
  object->size = size;
  value_append(b, object);
  state_refine(b->state, object, type_of_instance(shape.class_index, TRAIT_ALL));
  return object;
}

static Node *instantiate(Builder *b, const Send *send) {
  Node *class_object = likely_class(b, send_operand(b, send, 0));
  const uint32_t class_index =
      class_object != NULL ? broker_object(b->broker, class_object).index_as_class : 0;
  if (class_index == 0) return NULL;
  const Shape shape = broker_shape(b->broker, class_index);
  const bool is_sized = send->message.argument_count == 1;
  const Type size = is_sized ? builder_type(b, send_operand(b, send, 1)) : type_of_range(0, 0);
  if (shape.class_index == 0 || format_is_indexable(shape.format) != is_sized ||
      shape.format == FORMAT_EPHEMERON || shape.fixed >= HEADER_SLOT_COUNT_OVERFLOW - 1 ||
      !type_may_be(size, KIND_INTEGER) || size.min >= HEADER_SLOT_COUNT_OVERFLOW || size.max < 0) {
    return NULL;
  }
  // A metaclass with a second instance is not worth a path of its own.
  Fallback *fallback = b->fallback;
  b->fallback = NULL;
  guard_that(b, LIR_EQ, send_operand(b, send, 0), class_object, REASON_GUESS);
  state_replace(b, send_operand(b, send, 0), class_object);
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
  const Shape shape = value_shape(b, object);
  if (shape.class_index == 0 || shape.format != FORMAT_FIXED ||
      shape.fixed > MAX_VIRTUAL_FIELDS / 2)
    return NULL;
  if (!node_is_virtual(object))
    guard_header(b, object, LIR_EQ, HEADER_SLOT_COUNT_BYTE, (uint8_t)shape.fixed, REASON_PRIMITIVE);
  Node *copy = new_virtual(b, shape, shape.fixed);
  for (uint32_t i = 0; i < shape.fixed; i++)
    state_store_field(b, copy, i, access_load(b, place_of_slot(object, i, false)));
  return copy;
}
