#include "vm/cogit/optimizer/build/calls.h"

enum { MAX_OPERANDS = 33 };

// What a callee does to the objects that this routine was given is part of what this one does.
static void note_writes(Builder *b, const Node *call) {
  for (uint32_t i = 0; i < call->input_count; i++) {
    if (call->inputs[i]->operation == NODE_PARAMETER) b->progress.written |= ~call->spared;
  }
}

static Node *call(Builder *b, const Send *send, NodeOperation operation) {
  uint32_t count = send->message.argument_count + 1 + (operation == NODE_SEND_DIRECTED);
  if (count > MAX_OPERANDS) arena_refuse(b->arena, "too many arguments");
  Node *inputs[MAX_OPERANDS + 1];
  for (uint32_t i = 0; i < count; i++) inputs[i] = value_tagged(b, send_operand(b, send, i));
  if (operation == NODE_CALL_ROUTINE) value_followed(b, inputs[0]);
  if (operation == NODE_SEND_CACHED) inputs[count++] = value_constant(b, send->message.selector);
  b->state->top = send->first;
  Node *result = value_call(b, operation, inputs, count, b->scope->index + 1, true);
  send_answer(b, send, result);
  return result;
}

void call_routine(Builder *b, const Send *send, Routine *target) {
  Node *node = call(b, send, NODE_CALL_ROUTINE);
  node->routine = target;
  if (target == b->graph->routine) return;
  node->spared = broker_notes(b->broker, target)->spared;
  note_writes(b, node);
}

void call_through_site(Builder *b, const Send *send, NodeOperation operation) {
  Node *node = call(b, send, operation);
  node->site = send->message.site;
  note_writes(b, node);
}

void call_add_probe(Builder *b, const Send *send, ProbeKind kind) {
  const ProbeSite site = {builder_key(b), kind};
  if (!feedback_wants_probe(b->broker, site.key, kind)) return;
  Node *probe =
      value_new(b, NODE_PROBE, REP_NONE,
                kind == PROBE_HEAT ? b->nil : value_tagged(b, send_operand(b, send, 0)), NULL);
  probe->probe = b->graph->probes.count = b->progress.probes++;
  VECTOR_ADD(b->arena, b->graph->probes, site);
  value_append(b, probe);
}
