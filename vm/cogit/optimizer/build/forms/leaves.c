#include "vm/cogit/optimizer/build/forms/leaves.h"

#define NEEDS_SAFEPOINT (MAY_WRITE_OTHERS | MAY_COLLECT | MAY_SWITCH_PROCESS | MAY_USE_FRAMES)
#define WRITES_SUBJECT (MAY_WRITE_ELEMENTS | MAY_WRITE_FIELDS)
#define DEPENDS_ON_SUBJECT \
  (WRITES_SUBJECT | MAY_OPEN_CONTEXT | ANSWERS_SUBJECT | ANSWERS_COPY | ANSWERS_INSTANCE)

static bool is_leaf(const Builder *b, const Send *send, const Primitive *primitive) {
  if (primitive == NULL || primitive_may(primitive, NEEDS_SAFEPOINT) ||
      primitive_states(primitive, FAILS_OFTEN))
    return false;
  if (!primitive_states(primitive, DEPENDS_ON_SUBJECT)) return true;
  // A context may stand for a frame, and the builder relies on the fields of its own closures and
  // on the value of a float.
  const uint32_t class_index = value_known_class(b, send_operand(b, send, 0));
  return send->message.argument_count == primitive->min_arguments && class_index != 0 &&
         class_index != CLASS_INDEX_CONTEXT && class_index != CLASS_INDEX_FULL_BLOCK_CLOSURE &&
         !(primitive_may(primitive, WRITES_SUBJECT) &&
           (class_index <= TAG_MASK || class_index == CLASS_INDEX_BOXED_FLOAT));
}

static Type type_of_answer(Builder *b, const Primitive *primitive, const Node *receiver) {
  if (primitive_states(primitive, ANSWERS_SMALL_INTEGER)) return type_of_kinds(KIND_INTEGER);
  if (primitive_states(primitive, ANSWERS_BOOLEAN)) return type_of_kinds(KIND_BOOLEAN);
  uint32_t class_index = 0;
  if (primitive_states(primitive, ANSWERS_COPY) && builder_type(b, receiver).kinds == KIND_OBJECT) {
    class_index = value_known_class(b, receiver);
  } else if (primitive_states(primitive, ANSWERS_INSTANCE) && node_is_constant(receiver)) {
    class_index = broker_object(b->broker, receiver).index_as_class;
  }
  return class_index != 0 ? type_of_instance(class_index, TRAIT_ALL) : type_of_kinds(KIND_ANY);
}

static void note_writes(Builder *b, Node *call, const Primitive *primitive) {
  const SlotSet written = (primitive_may(primitive, MAY_WRITE_ELEMENTS) ? INDEXED_SLOTS : 0) |
                          (primitive_may(primitive, MAY_WRITE_FIELDS) ? ~INDEXED_SLOTS : 0);
  call->spared = ~written;
  if (!primitive_may(primitive, WRITES_SUBJECT | MAY_WRITE_OUTSIDE)) return;
  // This also keeps a later check that fails from going back to before the call.
  state_forget_slots(b->state, written);
  b->progress.written |= written;
}

Node *leaves_call(Builder *b, const Send *send, const Routine *target) {
  const Primitive *primitive = target->primitive;
  if (!is_leaf(b, send, primitive)) return NULL;
  Node *call =
      graph_new_node(b->graph, NODE_CALL_PRIMITIVE, REP_TAGGED, send->message.argument_count + 1);
  for (uint32_t i = 0; i < call->input_count; i++)
    call->inputs[i] = value_followed(b, value_tagged(b, send_operand(b, send, i)));
  if (primitive_may(primitive, WRITES_SUBJECT)) access_guard_writable(b, call->inputs[0]);
  call->routine = (Routine *)target;
  const Type type = type_of_answer(b, primitive, call->inputs[0]);
  call->type = type_after_call(type);
  guard_node(b, call, REASON_PRIMITIVE);
  state_refine(b->state, call, type);
  note_writes(b, call, primitive);
  return primitive_states(primitive, ANSWERS_SUBJECT) ? call->inputs[0] : call;
}
