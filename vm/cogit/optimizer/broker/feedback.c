#include "vm/cogit/optimizer/broker/feedback.h"

// The interpreter does not count, so a class that it alone saw has only this.
enum { LEAST_COUNT = 1 };

static void add_class(const Broker *broker, SiteFeedback *feedback, uint32_t key, uint32_t count) {
  const SeenClass seen = {key & ~CACHE_KEY_FLUSHED, (float)count + LEAST_COUNT};
  if (seen.class_index == 0 || heap_class_at(&broker->vm->heap, seen.class_index) == 0 ||
      feedback_has_class(feedback, seen.class_index))
    return;
  uint32_t place = feedback->class_count++;
  for (; place > 0 && feedback->classes[place - 1].share < seen.share; place--)
    feedback->classes[place] = feedback->classes[place - 1];
  feedback->classes[place] = seen;
}

SiteFeedback feedback_of_site(const Broker *broker, const SendSite *site) {
  SiteFeedback feedback = {.has_run = site->key != 0 || site->is_megamorphic,
                           .is_megamorphic = site->is_megamorphic,
                           .saw_integers = site->saw_integers,
                           .receiver_tags = site->receiver_tags,
                           .argument_tags = site->argument_tags};
  add_class(broker, &feedback, site->key, site->count);
  for (const CacheEntry *entry = site->extra; entry != NULL && entry->key != 0; entry++)
    add_class(broker, &feedback, entry->key, entry->count);
  float total = 0;
  for (uint32_t i = 0; i < feedback.class_count; i++) total += feedback.classes[i].share;
  for (uint32_t i = 0; i < feedback.class_count; i++) feedback.classes[i].share /= total;
  return feedback;
}

bool feedback_has_class(const SiteFeedback *feedback, uint32_t class_index) {
  for (uint32_t i = 0; i < feedback->class_count; i++) {
    if (feedback->classes[i].class_index == class_index) return true;
  }
  return false;
}

BranchFeedback feedback_of_branch(const Broker *broker, const Instruction *jump) {
  (void)broker;
  return (BranchFeedback){jump->taken, jump->not_taken};
}

ContextFeedback feedback_in_context(const Broker *broker, uint64_t key) {
  const SendProfile *profile = profile_find(broker->graph->routine->optimizer, key);
  ContextFeedback feedback = {.is_hot = profile != NULL && profile->is_hot};
  for (uint32_t i = 0; profile != NULL && i < profile->choice_count; i++) {
    const Choice *choice = &profile->choices[i];
    Routine *block = profile_block(broker->vm, choice->receiver);
    if (block != NULL) {
      feedback.blocks[feedback.block_count++] = (SeenBlock){block, choice->share};
    } else if (!choice->receiver.is_block &&
               heap_class_at(&broker->vm->heap, choice->receiver.index) != 0) {
      feedback.classes[feedback.class_count++] = (SeenClass){choice->receiver.index, choice->share};
    }
  }
  return feedback;
}

bool feedback_wants_probe(const Broker *broker, uint64_t key, ProbeKind kind) {
  return profile_wants_probe(broker->graph->routine->optimizer, key, kind);
}

Failure feedback_failure(const Broker *broker, const Routine *holder,
                         const Instruction *instruction) {
  Failure failure = notes_failure_at(broker->graph->routine, instruction);
  const uint8_t own_weight = notes_failure_at(holder, instruction).weight;
  if (own_weight > failure.weight) failure.weight = own_weight;
  return failure;
}
