// What the program has been seen to do: by the lower tiers, whatever the caller, and by earlier
// code of the routine being compiled, in each place where that inlined it. All of it is a guess.
#ifndef VM_COGIT_OPTIMIZER_BROKER_FEEDBACK_H_
#define VM_COGIT_OPTIMIZER_BROKER_FEEDBACK_H_

#include "vm/cogit/optimizer/broker/broker.h"
#include "vm/cogit/optimizer/deopt/profile.h"

enum { MAX_SEEN_CLASSES = SITE_EXTRA_ENTRIES + 1 };

typedef struct SeenClass {
  uint32_t class_index;
  float share;  // Of the sends; never 0.
} SeenClass;

typedef struct SiteFeedback {
  SeenClass classes[MAX_SEEN_CLASSES];  // The commonest first.
  uint32_t class_count;
  bool has_run;
  bool is_megamorphic;  // Then `classes` are only the first that came.
  // As SendSite's.
  bool saw_integers;
  uint8_t receiver_tags, argument_tags;
} SiteFeedback;

SiteFeedback feedback_of_site(const Broker *broker, const SendSite *site);
bool feedback_has_class(const SiteFeedback *feedback, uint32_t class_index);

typedef struct BranchFeedback {
  uint32_t taken, not_taken;
} BranchFeedback;

BranchFeedback feedback_of_branch(const Broker *broker, const Instruction *jump);

typedef struct SeenBlock {
  Routine *routine;
  float share;
} SeenBlock;

// What probes found at one send, in one chain of inlined sends.
typedef struct ContextFeedback {
  bool is_hot;
  uint32_t class_count, block_count;
  SeenClass classes[PROFILE_CHOICES];  // The commonest first, as are
  SeenBlock blocks[PROFILE_CHOICES];   // these.
} ContextFeedback;

ContextFeedback feedback_in_context(const Broker *broker, uint64_t key);
// Whether more samples there could still change a later compilation.
bool feedback_wants_probe(const Broker *broker, uint64_t key, ProbeKind kind);

// What went wrong at an instruction of `holder`, which may be inlined. Its weight counts failures
// in the holder's own code too.
Failure feedback_failure(const Broker *broker, const Routine *holder,
                         const Instruction *instruction);

#endif  // VM_COGIT_OPTIMIZER_BROKER_FEEDBACK_H_
