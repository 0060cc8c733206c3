#include "vm/cogit/optimizer/build/arithmetic.h"

#include "vm/cogit/optimizer/build/forms/numbers.h"
#include "vm/cogit/optimizer/build/targets.h"

// How many instructions of a coercion do not count against the budget for inlining.
enum { FREE_COERCION_SIZE = 60 };

static bool saw_other_than_numbers(const SiteFeedback *site) {
  const uint32_t numbers = feedback_has_class(site, CLASS_INDEX_SMALL_INTEGER) +
                           feedback_has_class(site, CLASS_INDEX_SMALL_FLOAT) +
                           feedback_has_class(site, CLASS_INDEX_BOXED_FLOAT);
  return site->class_count != numbers || site->is_megamorphic;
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
  const SiteFeedback *site = builder_operand(b)->site;
  const Type left_type = builder_type(b, send_operand(b, send, 0));
  const Type right_type = builder_type(b, send_operand(b, send, 1));
  uint8_t left = expected_kinds(left_type, site->receiver_tags);
  uint8_t right = expected_kinds(right_type, site->argument_tags);
  const bool are_integers = left_type.kinds == KIND_INTEGER && right_type.kinds == KIND_INTEGER;
  Expectation e = {0};
  e.integers = type_may_be(left_type, KIND_INTEGER) && type_may_be(right_type, KIND_INTEGER) &&
               (site->saw_integers || (are_integers && !site->has_run) ||
                // Optimised code sends to integers too, and then the site does not say so.
                (operator_compares(operation) &&
                 (site->is_megamorphic || feedback_has_class(site, CLASS_INDEX_SMALL_INTEGER))));
  const bool has_run = site->receiver_tags != 0;
  // Pointers are taken for boxed floats where nothing speaks against that.
  if (type_may_be(type_of_kinds(left), KIND_POINTER) && type_may_be_float(left_type) &&
      !saw_other_than_numbers(site)) {
    left = (left & KIND_IMMEDIATE) | KIND_SMALL_FLOAT;
  }
  if (type_may_be(type_of_kinds(right), KIND_POINTER) && type_may_be_float(right_type) &&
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
                               feedback_has_class(site, CLASS_INDEX_SMALL_INTEGER) &&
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
    value_unbox(b, send_operand(b, send, 1), false);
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

bool arithmetic_send(Builder *b, Send *send, Operator operation) {
  Expectation e = expect(b, send, operation);
  Fallback rest = {NULL, 0.2F};
  if (e.integers) {
    b->fallback = e.floats || e.coercions || e.others ? &rest : NULL;
    if (finish_attempt(b, send, numbers_operate_on_integers(b, send, operation))) return true;
    send->numbers_are_done = true;
    e = expect(b, send, operation);
  }
  if (e.floats) {
    if (!floats_find(b, send, operation)) return false;
    rest.paths = NULL;
    b->fallback = e.coercions || e.others ? &rest : NULL;
    if (finish_attempt(b, send, numbers_operate_on_floats(b, send, operation, e.right)))
      return true;
    send->numbers_are_done = true;
  }
  Routine *target =
      e.coercions ? broker_look_up(b->broker, &send->message, CLASS_INDEX_SMALL_INTEGER) : NULL;
  if (target == NULL) return false;
  rest.paths = NULL;
  b->fallback = e.others ? &rest : NULL;
  return coerce(b, send, target);
}
