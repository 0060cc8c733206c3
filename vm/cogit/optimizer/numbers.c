// The arithmetic special sends, and the primitives of SmallIntegers and floats.
#include <math.h>

#include "vm/cogit/optimizer/builder.h"

enum {
  PRIMITIVE_AS_FLOAT = 40,
  PRIMITIVE_TRUNCATED = 51,
  PRIMITIVE_SQUARE_ROOT = 55,
  PRIMITIVE_SINE,
  PRIMITIVE_ARC_TANGENT,
  PRIMITIVE_LOGARITHM,
  PRIMITIVE_EXPONENTIAL,
};

// The widest integers that every double holds exactly.
#define EXACT_LIMIT (INT64_C(1) << 53)

static Node *float_constant(Builder *b, double value) {
  return graph_constant(b->graph, REP_FLOAT, double_to_bits(value));
}

static bool is_comparison(uint32_t primitive) {
  return primitive >= PRIMITIVE_LESS && primitive <= PRIMITIVE_NOT_EQUAL;
}

static bool may_be_float(Type type) {
  return type_may_be(type, KIND_SMALL_FLOAT) ||
         (type_may_be(type, KIND_OBJECT) &&
          (type.class_index == 0 || type.class_index == CLASS_INDEX_BOXED_FLOAT));
}

// As a double, where `kinds` are expected.
static Node *to_double(Builder *b, Node *node, uint8_t kinds, bool must_be_exact) {
  if (kinds != KIND_INTEGER) return value_unbox(b, node, kinds & KIND_INTEGER);
  node = guard_kinds(b, node, KIND_INTEGER, REASON_OPERAND);
  if (must_be_exact) guard_range(b, node, -EXACT_LIMIT, EXACT_LIMIT, REASON_OVERFLOW);
  if (node_is_constant(node) && node->type.kinds == KIND_INTEGER)
    return float_constant(b, (double)node->type.min);
  return value_unary(b, LIR_INT_TO_FLOAT, REP_FLOAT, value_untag(b, node));
}

// `primitive` is the number of the SmallInteger one, from 1 to 10.
static Node *operate_on_floats(Builder *b, const Send *send, uint32_t primitive, uint8_t left_kinds,
                               uint8_t right_kinds) {
  static const LirCondition conditions[] = {LIR_FLT, LIR_FGT, LIR_FLE, LIR_FGE, LIR_FEQ, LIR_FNE};
  if ((left_kinds & right_kinds & KIND_INTEGER) != 0) {
    Node *left = value_tagged(b, send_operand(b, send, 0));
    Node *right = value_tagged(b, send_operand(b, send, 1));
    guard_that(b, LIR_TEST_ZERO, value_binary(b, LIR_AND, REP_RAW, left, right),
               value_raw(b, TAG_SMALL_INTEGER), REASON_OPERAND);
  }
  Node *left = to_double(b, send_operand(b, send, 0), left_kinds, is_comparison(primitive));
  Node *right = to_double(b, send_operand(b, send, 1), right_kinds, is_comparison(primitive));
  if (is_comparison(primitive))
    return value_boolean(b, (Comparison){conditions[primitive - PRIMITIVE_LESS], left, right});
  if (primitive == PRIMITIVE_DIVIDE &&
      !(node_is_constant(right) && double_from_bits((uint64_t)right->value) != 0)) {
    guard_that(b, LIR_FNE, right, float_constant(b, 0), REASON_PRIMITIVE);
  }
  const LirOpcode opcode = primitive == PRIMITIVE_ADD        ? LIR_FADD
                           : primitive == PRIMITIVE_SUBTRACT ? LIR_FSUB
                           : primitive == PRIMITIVE_MULTIPLY ? LIR_FMUL
                                                             : LIR_FDIV;
  return value_binary(b, opcode, REP_FLOAT, left, right);
}

static Node *operate_on_integers(Builder *b, const Send *send, uint32_t primitive) {
  Node *left = guard_kinds(b, send_operand(b, send, 0), KIND_INTEGER, REASON_OPERAND);
  return integers_operate(b, primitive, left,
                          guard_kinds(b, send_operand(b, send, 1), KIND_INTEGER, REASON_OPERAND));
}

static bool may_be_coordinate(const Builder *b, const Node *node) {
  return type_may_be(builder_type(b, node), KIND_INTEGER | KIND_SMALL_FLOAT) ||
         type_is_float(builder_type(b, node));
}

static Node *make_point(Builder *b, const Send *send) {
  const Oop point_class = vm_special(b->vm, SPECIAL_CLASS_POINT);
  if (!may_be_coordinate(b, send_operand(b, send, 0)) ||
      !may_be_coordinate(b, send_operand(b, send, 1)) || !oop_has_class_shape(point_class) ||
      class_fixed_slot_count(point_class) != POINT_SLOTS) {
    return NULL;
  }
  const uint32_t class_index = heap_class_index(&b->vm->heap, point_class);
  if (class_index == 0) return NULL;
  Node *fields[POINT_SLOTS];
  for (uint32_t i = 0; i < POINT_SLOTS; i++) {
    fields[i] = send_operand(b, send, i);
    if (!type_is_float(builder_type(b, fields[i])))
      fields[i] = guard_kinds(b, fields[i], KIND_INTEGER | KIND_SMALL_FLOAT, REASON_PRIMITIVE);
  }
  return virtual_new(b, header_make(class_index, FORMAT_FIXED, POINT_SLOTS), fields, POINT_SLOTS);
}

// ---- Special sends

static bool site_saw_class(const SendSite *site, uint32_t class_index) {
  bool saw = (site->key & ~CACHE_KEY_FLUSHED) == class_index;
  for (const CacheEntry *entry = site->extra; entry != NULL && entry->key != 0; entry++)
    saw = saw || (entry->key & ~CACHE_KEY_FLUSHED) == class_index;
  return saw;
}

static bool site_saw_other_than_numbers(const SendSite *site) {
  uint32_t classes = site->key != 0;
  for (const CacheEntry *entry = site->extra; entry != NULL && entry->key != 0; entry++) classes++;
  classes -= site_saw_class(site, CLASS_INDEX_SMALL_INTEGER) +
             site_saw_class(site, CLASS_INDEX_SMALL_FLOAT) +
             site_saw_class(site, CLASS_INDEX_BOXED_FLOAT);
  return classes != 0 || site->is_megamorphic;
}

// What an operand is expected to be, from its type or else from the tags that were seen.
static uint8_t expected_kinds(Type type, uint8_t tags) {
  if (type_is_float(type)) return KIND_SMALL_FLOAT;
  if (type.kinds == KIND_INTEGER) return KIND_INTEGER;
  const uint8_t seen = ((tags & SAW_INTEGER) != 0 ? KIND_INTEGER : 0) |
                       ((tags & SAW_FLOAT) != 0 ? KIND_SMALL_FLOAT : 0) |
                       ((tags & SAW_CHARACTER) != 0 ? KIND_CHARACTER : 0) |
                       ((tags & SAW_POINTER) != 0 ? KIND_POINTER : 0);
  return seen & type.kinds;
}

typedef struct Expectation {
  bool integers, floats, others;
  uint8_t left, right;  // Of the operands when a float is among them.
} Expectation;

static Expectation expect(const Builder *b, const Send *send, uint32_t primitive) {
  const SendSite *site = send->site;
  const Type left_type = builder_type(b, send_operand(b, send, 0));
  const Type right_type = builder_type(b, send_operand(b, send, 1));
  uint8_t left = expected_kinds(left_type, site->receiver_tags);
  uint8_t right = expected_kinds(right_type, site->argument_tags);
  const bool are_integers = left_type.kinds == KIND_INTEGER && right_type.kinds == KIND_INTEGER;
  Expectation e = {0};
  e.integers = type_may_be(left_type, KIND_INTEGER) && type_may_be(right_type, KIND_INTEGER) &&
               (site->saw_integers || (are_integers && site->key == 0) ||
                // Optimised code sends to integers too, and then the site does not say so.
                (is_comparison(primitive) &&
                 (site->is_megamorphic || site_saw_class(site, CLASS_INDEX_SMALL_INTEGER))));
  const bool has_run = site->receiver_tags != 0;
  // Pointers are taken for boxed floats where nothing speaks against that.
  if (type_may_be(type_of_kinds(left), KIND_POINTER) && may_be_float(left_type) &&
      !site_saw_other_than_numbers(site)) {
    left = (left & KIND_IMMEDIATE) | KIND_SMALL_FLOAT;
  }
  if (type_may_be(type_of_kinds(right), KIND_POINTER) && may_be_float(right_type) &&
      ((left | right) & KIND_SMALL_FLOAT) != 0) {
    right = (right & KIND_IMMEDIATE) | KIND_SMALL_FLOAT;
  }
  e.left = left & (KIND_INTEGER | KIND_SMALL_FLOAT);
  e.right = right & (KIND_INTEGER | KIND_SMALL_FLOAT);
  e.floats = primitive <= PRIMITIVE_DIVIDE && e.left != 0 && e.right != 0 &&
             ((e.left | e.right) & KIND_SMALL_FLOAT) != 0;
  // Two integers that needed a real send: an overflow, or a division that was not exact.
  const bool integers_failed = !is_comparison(primitive) &&
                               site_saw_class(site, CLASS_INDEX_SMALL_INTEGER) &&
                               site->argument_tags == SAW_INTEGER && left == KIND_INTEGER;
  e.others = builder_distrusts(b) || site->is_megamorphic ||
             (has_run && left != 0 && right != 0 &&
              (left != e.left || right != e.right || integers_failed));
  return e;
}

// Answers true if no path is left.
static bool finish_attempt(Builder *b, const Send *send, Node *result) {
  Fallback *rest = b->fallback;
  b->fallback = NULL;
  if (result == NULL) return false;
  send_answer(b, send, result);
  if (rest != NULL) merge_paths(b, rest->paths);
  return b->state == NULL;
}

bool numbers_send_special(Builder *b, Send *send, SpecialSelector selector) {
  static const uint8_t primitives[] = {
      PRIMITIVE_ADD,           PRIMITIVE_SUBTRACT,         PRIMITIVE_LESS,    PRIMITIVE_GREATER,
      PRIMITIVE_LESS_OR_EQUAL, PRIMITIVE_GREATER_OR_EQUAL, PRIMITIVE_EQUAL,   PRIMITIVE_NOT_EQUAL,
      PRIMITIVE_MULTIPLY,      PRIMITIVE_DIVIDE,           PRIMITIVE_MODULO,  PRIMITIVE_MAKE_POINT,
      PRIMITIVE_BIT_SHIFT,     PRIMITIVE_FLOOR_DIVIDE,     PRIMITIVE_BIT_AND, PRIMITIVE_BIT_OR};
  const uint32_t primitive = primitives[selector];
  if (send->argument_count != 1) return false;
  Expectation e = expect(b, send, primitive);
  Fallback rest = {NULL, 0.2F};
  if (primitive == PRIMITIVE_MAKE_POINT) {
    if (!e.integers && (e.left == 0 || e.right == 0)) return false;
    b->fallback = e.others ? &rest : NULL;
    send->numbers_are_done = true;
    return finish_attempt(b, send, make_point(b, send));
  }
  if (e.integers) {
    b->fallback = e.floats || e.others ? &rest : NULL;
    if (finish_attempt(b, send, operate_on_integers(b, send, primitive))) return true;
    send->numbers_are_done = true;
    e = expect(b, send, primitive);
  }
  if (e.floats) {
    rest.paths = NULL;
    b->fallback = e.others ? &rest : NULL;
    if (finish_attempt(b, send, operate_on_floats(b, send, primitive, e.left, e.right)))
      return true;
    send->numbers_are_done = true;
  }
  return false;
}

// ---- Primitives

static uint32_t without_float_class(uint32_t primitive) {
  const bool is_small = primitive > SMALL_FLOAT_PRIMITIVES + BOXED_FLOAT_PRIMITIVES &&
                        primitive <= SMALL_FLOAT_PRIMITIVES + PRIMITIVE_EXPONENTIAL;
  return is_small ? primitive - SMALL_FLOAT_PRIMITIVES : primitive;
}

static bool is_float_operator(uint32_t primitive) {
  return primitive > BOXED_FLOAT_PRIMITIVES &&
         primitive <= BOXED_FLOAT_PRIMITIVES + PRIMITIVE_DIVIDE;
}

bool numbers_primitive_must_fail(const Builder *b, const Send *send, uint32_t primitive) {
  if (send->argument_count != 1) return false;
  const Type argument = builder_type(b, send_operand(b, send, 1));
  if (type_may_be(argument, KIND_INTEGER)) return false;
  return (primitive >= PRIMITIVE_ADD && primitive <= PRIMITIVE_QUOTIENT) ||
         (is_float_operator(without_float_class(primitive)) && !may_be_float(argument));
}

static Node *call_math(Builder *b, double (*function)(double), Node *argument) {
  Node *call = value_new(b, NODE_CALL_MATH, REP_FLOAT, argument, NULL);
  call->target = (const void *)function;
  return value_append(b, call);
}

static Node *float_function(Builder *b, uint32_t primitive, Node *receiver) {
  if (primitive != PRIMITIVE_TRUNCATED &&
      (primitive < PRIMITIVE_SQUARE_ROOT || primitive > PRIMITIVE_EXPONENTIAL))
    return NULL;
  Node *value = value_unbox(b, receiver, 0);
  switch (primitive) {
    case PRIMITIVE_TRUNCATED:
      guard_that(b, LIR_FLT, value_unary(b, LIR_FABS, REP_FLOAT, value),
                 float_constant(b, -(double)SMALL_INTEGER_MIN), REASON_OVERFLOW);
      return value_tag(b, value_unary(b, LIR_FLOAT_TO_INT, REP_RAW, value), TAG_SMALL_INTEGER,
                       SMALL_INTEGER_MIN, SMALL_INTEGER_MAX);
    case PRIMITIVE_SQUARE_ROOT:
      guard_that(b, LIR_FGE, value, float_constant(b, 0), REASON_PRIMITIVE);
      return value_unary(b, LIR_FSQRT, REP_FLOAT, value);
    case PRIMITIVE_SINE:
      return call_math(b, sin, value);
    case PRIMITIVE_ARC_TANGENT:
      return call_math(b, atan, value);
    case PRIMITIVE_LOGARITHM:
      guard_that(b, LIR_FGT, value, float_constant(b, 0), REASON_PRIMITIVE);
      return call_math(b, log, value);
    default:
      return call_math(b, exp, value);
  }
}

Node *numbers_primitive(Builder *b, const Send *send, uint32_t primitive) {
  Node *receiver = send_operand(b, send, 0);
  const Type type = builder_type(b, receiver);
  primitive = without_float_class(primitive);
  if (send->argument_count == 0) {
    if (primitive == PRIMITIVE_AS_FLOAT && type.kinds == KIND_INTEGER)
      return to_double(b, receiver, KIND_INTEGER, false);
    return type_is_float(type) ? float_function(b, primitive, receiver) : NULL;
  }
  if (send->argument_count != 1 || send->numbers_are_done) return NULL;
  const Type argument = builder_type(b, send_operand(b, send, 1));
  if (primitive == PRIMITIVE_MAKE_POINT) return make_point(b, send);
  if (primitive >= PRIMITIVE_ADD && primitive <= PRIMITIVE_BIT_SHIFT &&
      type.kinds == KIND_INTEGER && type_may_be(argument, KIND_INTEGER)) {
    return operate_on_integers(b, send, primitive);
  }
  if (!is_float_operator(primitive) || !type_is_float(type)) return NULL;
  const uint8_t kinds =
      (argument.kinds & KIND_INTEGER) | (may_be_float(argument) ? KIND_SMALL_FLOAT : 0);
  return kinds == 0 ? NULL
                    : operate_on_floats(b, send, primitive - BOXED_FLOAT_PRIMITIVES,
                                        KIND_SMALL_FLOAT, kinds);
}
