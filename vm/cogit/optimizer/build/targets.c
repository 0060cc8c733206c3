#include "vm/cogit/optimizer/build/targets.h"

#include "vm/cogit/optimizer/build/calls.h"
#include "vm/cogit/optimizer/build/forms/forms.h"
#include "vm/cogit/optimizer/build/forms/leaves.h"
#include "vm/cogit/optimizer/build/inlining.h"

const Routine *send_float_target(Builder *b, const Send *send) {
  const Routine *small = broker_look_up(b->broker, &send->message, CLASS_INDEX_SMALL_FLOAT);
  const Routine *boxed = broker_look_up(b->broker, &send->message, CLASS_INDEX_BOXED_FLOAT);
  return small != NULL && boxed != NULL && small->primitive != NULL && boxed->primitive != NULL &&
                 small->primitive->function == boxed->primitive->function
             ? small
             : NULL;
}

static Routine *known_target(Builder *b, const Send *send) {
  const Node *receiver = send_operand(b, send, 0);
  const uint32_t class_index = value_known_class(b, receiver);
  if (class_index != 0) return broker_look_up(b->broker, &send->message, class_index);
  if (!type_is_float(builder_type(b, receiver))) return NULL;
  Routine *target = broker_look_up(b->broker, &send->message, CLASS_INDEX_SMALL_FLOAT);
  return target == broker_look_up(b->broker, &send->message, CLASS_INDEX_BOXED_FLOAT) ? target
                                                                                      : NULL;
}

// Runs the primitive's form, or its C function if there is none. Answers false if a path is left
// on which it may fail.
static bool try_primitive(Builder *b, const Send *send, const Routine *target, const Form *form) {
  const bool distrusts = builder_distrusts(b);
  Fallback failures = {NULL, distrusts ? 0.1F : 0.01F};
  b->fallback = distrusts || (form != NULL && form->is_partial) ? &failures : NULL;
  Node *result = form != NULL ? form->build(b, send, target->primitive->variant)
                              : leaves_call(b, send, target);
  b->fallback = NULL;
  if (result != NULL) {
    send_answer(b, send, result);
    merge_paths(b, failures.paths);
  }
  return b->state == NULL;
}

// Runs the target's primitive in line, or else as a plain C function.
static bool inline_primitive(Builder *b, const Send *send, const Routine *target) {
  const Form *form = forms_find(target);
  return (form != NULL && try_primitive(b, send, target, form)) ||
         try_primitive(b, send, target, NULL);
}

static bool primitive_must_fail(Builder *b, const Send *send, const Routine *target) {
  const Form *form = forms_find(target);
  return form != NULL && form->must_fail != NULL &&
         form->must_fail(b, send, target->primitive->variant);
}

static bool send_to_float(Builder *b, const Send *send) {
  if (!type_is_float(builder_type(b, send_operand(b, send, 0)))) return false;
  const Routine *target = send_float_target(b, send);
  return target != NULL && inline_primitive(b, send, target);
}

bool send_by_type(Builder *b, const Send *send) {
  Routine *target = known_target(b, send);
  if (target == NULL) return send_to_float(b, send);
  send_to_target(b, send, target);
  return true;
}

// It has no result of its own: the send that it makes ends the path.
OPTIMIZER_FORM(perform, .takes_more_arguments = true) {
  const Node *selector = send_operand(b, send, 1);
  if (send->skipped != 0 || !node_is_constant(selector) || selector->type.kinds != KIND_OBJECT)
    return NULL;
  const Send inner = {
      {(Ref)selector->bits, send->message.argument_count - 1, NULL}, send->first, 1, false};
  b->fallback = NULL;
  send_by_type(b, &inner);
  return NULL;
}

void send_to_target(Builder *b, const Send *send, Routine *target) {
  switch (target->kind) {
    case ROUTINE_QUICK_SELF:
      send_answer(b, send, send_operand(b, send, 0));
      return;
    case ROUTINE_QUICK_CONSTANT:
      send_answer(b, send, value_constant(b, target->quick_constant));
      return;
    case ROUTINE_QUICK_FIELD:
      send_answer(b, send,
                  access_load(b, place_of_slot(send_operand(b, send, 0),
                                               (uint32_t)target->quick_field, false)));
      return;
    case ROUTINE_BLOCK_VALUE:
      // An inlined block checks for no event as it starts, which is all that valueNoContextSwitch
      // asks.
      if (inline_block(b, send)) return;
      break;
    case ROUTINE_PRIMITIVE:
      if (primitive_must_fail(b, send, target)) {
        if (inline_method(b, send, target)) return;
      } else if (inline_primitive(b, send, target)) {
        return;
      }
      break;
    case ROUTINE_PLAIN:
      if (inline_method(b, send, target)) return;
      break;
    default:
      break;
  }
  call_routine(b, send, target);
}
