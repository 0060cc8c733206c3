// Feedback with context. The lower tiers' is shared by all callers, so to them `do:` evaluates
// every block and `hash` goes to every class; and it stops when code is optimised. So optimised
// code has a *probe* before each send that better feedback could inline: a countdown, which now and
// then takes a sample of the receiver. Samples are kept by the routine that was compiled, under a
// key that names the send and the chain of inlined sends around it.
//
// When a piece of code has had enough samples to pay for compiling it again, they are judged. If
// most went to a few classes or blocks, or to methods that are worth more room, those are *chosen*
// and the routine is compiled again. Otherwise it samples half as often. A class that takes over
// later comes through the general path, which has a probe too. Each such compilation doubles the
// evidence that the next one needs.
#ifndef VM_COGIT_OPTIMIZER_DEOPT_PROFILE_H_
#define VM_COGIT_OPTIMIZER_DEOPT_PROFILE_H_

#include "vm/cogit/optimizer/deopt/code.h"

enum { PROFILE_CHOICES = 4, PROFILE_TALLIES = 6 };

// It may be stale, and then names something else or nothing.
typedef struct Receiver {
  uint32_t index : 31;  // Of a class, or of a block's routine.
  uint32_t is_block : 1;
} Receiver;

typedef struct Choice {
  Receiver receiver;
  float share;  // Of the sends. Together they leave some for the general path.
} Choice;

typedef struct Tally {
  Receiver receiver;
  uint32_t count;  // A lower bound.
} Tally;

typedef struct SendProfile {
  uint64_t key;
  bool is_hot;
  uint32_t choice_count;
  Choice choices[PROFILE_CHOICES];  // The commonest first.

  // Since the last judgement.
  uint32_t known_target_samples, other_samples;
  Tally tallies[PROFILE_TALLIES];
} SendProfile;

// NULL unless it names a block that can be checked for in line.
Routine *profile_block(const Vm *vm, Receiver receiver);
bool profile_allows_reoptimization(const OptimizerNotes *notes);
// The compiler gave up, perhaps over what probes chose. It does without them from now on.
void profile_note_refusal(OptimizerNotes *notes);

// Sets the probes of new code going. `nodes` measures what it cost to compile.
void profile_start(Vm *vm, Code *code, uint32_t nodes);

// Makes Optimizer.probe_stub; NULL if the zone is full. It takes the receiver in STUB_WORD(0) and
// the probe's index in STUB_WORD(1), changes no register and never collects.
const uint8_t *profile_make_stub(Vm *vm);

#endif  // VM_COGIT_OPTIMIZER_DEOPT_PROFILE_H_
