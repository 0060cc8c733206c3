// From raw samples to named stacks.
#ifndef VM_INSIGHT_SAMPLER_RESOLVE_H_
#define VM_INSIGHT_SAMPLER_RESOLVE_H_

#include "vm/insight/sampler/capture.h"
#include "vm/insight/sampler/profile.h"

// All zero at first, but for `vm` and `profile`.
typedef struct Resolver {
  Vm *vm;
  Profile *profile;
  Map routines;  // The names of those that are known to exist.
  Map methods;   // The same for contexts, by address.
  // The stack that is being named, innermost first, with room for what the VM adds at both ends.
  uint32_t depth;
  uint32_t stack[SAMPLE_MOST_FRAMES + 8];
} Resolver;

// No collection may have run since the sample was taken, and every frame must have its position.
void resolver_add(Resolver *resolver, const RawSample *sample);
// Addresses now mean something else. After a full collection it holds no memory.
void resolver_note_collection(Resolver *resolver, HeapCollection kind);

#endif  // VM_INSIGHT_SAMPLER_RESOLVE_H_
