// The arithmetic special sends, and the primitives of SmallIntegers and floats.
#include <math.h>

#include "vm/cogit/optimizer/forms.h"
#include "vm/runtime/sends/arithmetic.h"

// How many instructions of a coercion do not count against the budget for inlining.
enum { FREE_COERCION_SIZE = 60 };

static Node *float_constant(Builder *b, double value) {
  return graph_constant(b->graph, REP_FLOAT, double_to_bits(value));
}

static bool may_be_float(Type type) {
  return type_may_be(type, KIND_SMALL_FLOAT) ||
         (type_may_be(type, KIND_OBJECT) &&
          (type.class_index == 0 || type.class_index == CLASS_INDEX_BOXED_FLOAT));
}

static Node *integer_to_double(Builder *b, Node *integer) {
  if (node_is_constant(integer) && integer->type.kinds == KIND_INTEGER)
    return float_constant(b, (double)integer->type.min);
  return value_unary(b, LIR_INT_TO_FLOAT, REP_FLOAT, value_untag(b, integer));
}

// A float primitive's argument, where `kinds` are expected.
static Node *to_double(Builder *b, Node *node, uint8_t kinds) {
  if (kinds != KIND_INTEGER) return value_unbox(b, node, kinds & KIND_INTEGER);
  node = guard_kinds(b, node, KIND_INTEGER, REASON_OPERAND);
  guard_range(b, node, -ARITHMETIC_EXACT_LIMIT, ARITHMETIC_EXACT_LIMIT, REASON_OVERFLOW);
  return integer_to_double(b, node);
}

static Node *operate_on_floats(Builder *b, const Send *send, Operator operation,
                               uint8_t right_kinds) {
  Node *left = value_unbox(b, send_operand(b, send, 0), 0);
  Node *right = to_double(b, send_operand(b, send, 1), right_kinds);
  if (operator_compares(operation))
    return value_boolean(b, (Comparison){operator_float_condition(operation), left, right});
  if (operation == OPERATOR_DIVIDE &&
      !(node_is_constant(right) && double_from_bits((uint64_t)right->value) != 0)) {
    guard_that(b, LIR_FNE, right, float_constant(b, 0), REASON_PRIMITIVE);
  }
  return value_binary(b, operator_float_opcode(operation), REP_FLOAT, left, right);
}

static Node *operate_on_integers(Builder *b, const Send *send, Operator operation) {
  Node *left = guard_kinds(b, send_operand(b, send, 0), KIND_INTEGER, REASON_OPERAND);
  return integers_operate(b, operation, left,
                          guard_kinds(b, send_operand(b, send, 1), KIND_INTEGER, REASON_OPERAND));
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
  bool integers;
  bool floats;     // The receiver is one.
  bool coercions;  // The receiver is a SmallInteger, and the argument a float.
  bool others;
  uint8_t left, right;  // Of the operands when a float is among them.
} Expectation;

static Expectation expect(const Builder *b, const Send *send, Operator operation) {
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
                (operator_compares(operation) &&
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
  e.floats = operation <= OPERATOR_DIVIDE && (e.left & KIND_SMALL_FLOAT) != 0 && e.right != 0;
  e.coercions = operation <= OPERATOR_DIVIDE && (e.left & KIND_INTEGER) != 0 &&
                (e.right & KIND_SMALL_FLOAT) != 0;
  // Two integers that needed a real send: an overflow, or a division that was not exact.
  const bool integers_failed = !operator_compares(operation) &&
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

static bool floats_find(Builder *b, const Send *send, Operator operation) {
  const Routine *target = send_float_target(b, send);
  return target != NULL && primitive_has_form(target->primitive, "float") &&
         target->primitive->variant == operation;
}

// The SmallInteger's primitive fails, and what follows is up to the image. With both types known,
// inlining its methods normally leaves one conversion and one operation, which depend on them all.
static bool coerce(Builder *b, const Send *send, Routine *target) {
  Fallback *rest = b->fallback;
  guard_kinds(b, send_operand(b, send, 0), KIND_INTEGER, REASON_OPERAND);
  if (!type_is_float(builder_type(b, send_operand(b, send, 1))))
    value_unbox(b, send_operand(b, send, 1), 0);
  b->fallback = NULL;
  const bool was_coercing = b->is_coercing;
  const uint32_t size = b->progress.instructions;
  b->is_coercing = true;
  send_to_target(b, send, target);
  b->is_coercing = was_coercing;
  b->progress.instructions -=
      (uint32_t)smaller_of(b->progress.instructions - size, FREE_COERCION_SIZE);
  if (rest != NULL) merge_paths(b, rest->paths);
  return b->state == NULL;
}

bool numbers_send_special(Builder *b, Send *send, Operator operation) {
  Expectation e = expect(b, send, operation);
  Fallback rest = {NULL, 0.2F};
  if (e.integers) {
    b->fallback = e.floats || e.coercions || e.others ? &rest : NULL;
    if (finish_attempt(b, send, operate_on_integers(b, send, operation))) return true;
    send->numbers_are_done = true;
    e = expect(b, send, operation);
  }
  if (e.floats) {
    if (!floats_find(b, send, operation)) return false;
    rest.paths = NULL;
    b->fallback = e.coercions || e.others ? &rest : NULL;
    if (finish_attempt(b, send, operate_on_floats(b, send, operation, e.right))) return true;
    send->numbers_are_done = true;
  }
  Routine *target = e.coercions ? send_look_up(b, send, CLASS_INDEX_SMALL_INTEGER) : NULL;
  if (target == NULL) return false;
  rest.paths = NULL;
  b->fallback = e.others ? &rest : NULL;
  return coerce(b, send, target);
}

// ---- Primitives

static Type operand_type(const Builder *b, const Send *send, uint32_t index) {
  return builder_type(b, send_operand(b, send, index));
}

// The bit operations take large integers too.
static bool integer_must_fail(Builder *b, const Send *send, uint32_t variant) {
  return variant <= OPERATOR_QUOTIENT && !type_may_be(operand_type(b, send, 1), KIND_INTEGER);
}

OPTIMIZER_FORM(integer, .must_fail = integer_must_fail) {
  if (send->numbers_are_done || operand_type(b, send, 0).kinds != KIND_INTEGER ||
      !type_may_be(operand_type(b, send, 1), KIND_INTEGER))
    return NULL;
  return operate_on_integers(b, send, variant);
}

// Those of the argument that a float's operators take.
static uint8_t float_argument_kinds(const Builder *b, const Send *send) {
  const Type argument = operand_type(b, send, 1);
  return (argument.kinds & KIND_INTEGER) | (may_be_float(argument) ? KIND_SMALL_FLOAT : 0);
}

static bool float_must_fail(Builder *b, const Send *send, uint32_t variant) {
  (void)variant;
  return float_argument_kinds(b, send) == 0;
}

OPTIMIZER_FORM(float, .must_fail = float_must_fail) {
  const uint8_t kinds = float_argument_kinds(b, send);
  if (send->numbers_are_done || !type_is_float(operand_type(b, send, 0)) || kinds == 0) return NULL;
  return operate_on_floats(b, send, variant, kinds);
}

OPTIMIZER_FORM(as_float) {
  if (operand_type(b, send, 0).kinds != KIND_INTEGER) return NULL;
  return integer_to_double(b, send_operand(b, send, 0));
}

// NULL unless it is known to be a float.
static Node *unboxed_receiver(Builder *b, const Send *send) {
  return type_is_float(operand_type(b, send, 0)) ? value_unbox(b, send_operand(b, send, 0), 0)
                                                 : NULL;
}

OPTIMIZER_FORM(truncated) {
  Node *value = unboxed_receiver(b, send);
  if (value == NULL) return NULL;
  guard_that(b, LIR_FLT, value_unary(b, LIR_FABS, REP_FLOAT, value),
             float_constant(b, -(double)SMALL_INTEGER_MIN), REASON_OVERFLOW);
  return value_tag(b, value_unary(b, LIR_FLOAT_TO_INT, REP_RAW, value), TAG_SMALL_INTEGER,
                   SMALL_INTEGER_MIN, SMALL_INTEGER_MAX);
}

OPTIMIZER_FORM(square_root) {
  Node *value = unboxed_receiver(b, send);
  if (value == NULL) return NULL;
  guard_that(b, LIR_FGE, value, float_constant(b, 0), REASON_PRIMITIVE);
  return value_unary(b, LIR_FSQRT, REP_FLOAT, value);
}

static Node *call_math(Builder *b, const Send *send, double (*function)(double)) {
  Node *value = unboxed_receiver(b, send);
  if (value == NULL) return NULL;
  Node *call = value_new(b, NODE_CALL_MATH, REP_FLOAT, value, NULL);
  call->target = (const void *)function;
  return value_append(b, call);
}

OPTIMIZER_FORM(sine) { return call_math(b, send, sin); }
OPTIMIZER_FORM(arc_tangent) { return call_math(b, send, atan); }
OPTIMIZER_FORM(logarithm) { return call_math(b, send, log); }
OPTIMIZER_FORM(exponential) { return call_math(b, send, exp); }

static bool may_be_coordinate(Type type) {
  return type_may_be(type, KIND_INTEGER | KIND_SMALL_FLOAT) || type_is_float(type);
}

OPTIMIZER_FORM(make_point) {
  Heap *heap = &b->vm->heap;
  const uint32_t class_index =
      heap_index_for_special(heap, SPECIAL_CLASS_POINT, FORMAT_FIXED, POINT_SLOTS);
  if (!may_be_coordinate(operand_type(b, send, 1)) || class_index == 0 ||
      class_fixed_slot_count(heap_class_at(heap, class_index)) != POINT_SLOTS) {
    return NULL;
  }
  graph_watch_slot(b->graph, b->vm->heap.special_objects, SPECIAL_CLASS_POINT);
  graph_use_class(b->graph, class_index);
  if (!type_is_float(operand_type(b, send, 1)))
    guard_kinds(b, send_operand(b, send, 1), KIND_INTEGER | KIND_SMALL_FLOAT, REASON_PRIMITIVE);
  Node *fields[POINT_SLOTS] = {send_operand(b, send, 0), send_operand(b, send, 1)};
  return virtual_new(b, header_make(class_index, FORMAT_FIXED, POINT_SLOTS), fields, POINT_SLOTS);
}
