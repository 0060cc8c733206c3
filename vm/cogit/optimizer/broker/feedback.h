// What earlier code of the routine being compiled has found, in each place where it inlined
// something. The lower tiers' feedback is among a routine's operands. All of it is a guess.
#ifndef VM_COGIT_OPTIMIZER_BROKER_FEEDBACK_H_
#define VM_COGIT_OPTIMIZER_BROKER_FEEDBACK_H_

#include "vm/cogit/optimizer/broker/broker.h"

const ContextFeedback *feedback_in_context(const Broker *broker, uint64_t key);
// Whether more samples there could still change a later compilation.
bool feedback_wants_probe(const Broker *broker, uint64_t key, ProbeKind kind);

// What went wrong at an instruction of `holder`, which may be inlined in `root`. Its weight counts
// failures in the holder's own code too.
Failure feedback_failure(const RoutineView *root, const RoutineView *holder,
                         const Instruction *instruction);

#endif  // VM_COGIT_OPTIMIZER_BROKER_FEEDBACK_H_
