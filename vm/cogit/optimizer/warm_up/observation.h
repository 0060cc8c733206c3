// What one instruction is known to have done: the lower tiers' feedback, to which that of earlier
// runs can be added.
#ifndef VM_COGIT_OPTIMIZER_WARM_UP_OBSERVATION_H_
#define VM_COGIT_OPTIMIZER_WARM_UP_OBSERVATION_H_

#include "vm/cogit/optimizer/warm_up/names.h"
#include "vm/cogit/optimizer/warm_up/records.h"

enum { MAX_SEEN_CLASSES = SITE_EXTRA_ENTRIES + 1, MOST_FACTS = MAX_SEEN_CLASSES + 1 };

typedef struct ClassCount {
  uint32_t class_index, count;
} ClassCount;

typedef struct Observation {
  uint32_t taken, not_taken;
  ClassCount classes[MAX_SEEN_CLASSES];  // Those that are still in the class table.
  uint32_t class_count;
  bool has_run;
  // As SendSite's.
  bool is_megamorphic, saw_integers;
  uint8_t receiver_tags, argument_tags;
} Observation;

Observation observation_of(const Vm *vm, const Instruction *instruction);
// A count becomes the larger of the two, so that it does not grow from run to run.
void observation_add(Observation *observation, const Fact *fact, Vm *vm, ClassNames *names);
// Answers how many facts it wrote.
uint32_t observation_to_facts(const Observation *observation, uint16_t instruction, Vm *vm,
                              ClassNames *names, Fact facts[static MOST_FACTS]);

#endif  // VM_COGIT_OPTIMIZER_WARM_UP_OBSERVATION_H_
