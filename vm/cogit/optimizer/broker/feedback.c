#include "vm/cogit/optimizer/broker/feedback.h"

#include <stdlib.h>

static int compare_key(const void *key, const void *context) {
  const uint64_t a = *(const uint64_t *)key;
  const uint64_t b = ((const ContextFeedback *)context)->key;
  return (a > b) - (a < b);
}

const ContextFeedback *feedback_in_context(const Broker *broker, uint64_t key) {
  static const ContextFeedback none;
  const Views *views = broker->views;
  const ContextFeedback *found =
      views->contexts.count == 0
          ? NULL
          : bsearch(&key, views->contexts.items, views->contexts.count, sizeof none, compare_key);
  return found != NULL ? found : &none;
}

bool feedback_wants_probe(const Broker *broker, uint64_t key, ProbeKind kind) {
  // These also tell which blocks are worth compiling with their homes.
  if (kind == PROBE_BLOCKS) return true;
  const ContextFeedback *context = feedback_in_context(broker, key);
  return broker->views->may_reoptimize &&
         !(kind == PROBE_HEAT ? context->is_hot : context->is_full);
}

Failure feedback_failure(const RoutineView *root, const RoutineView *holder,
                         const Instruction *instruction) {
  Failure failure = notes_failure_at(&root->notes, instruction);
  const Failure own = notes_failure_at(&holder->notes, instruction);
  if (own.weight > failure.weight) failure.weight = own.weight;
  failure.is_unstable |= own.is_unstable;
  return failure;
}
