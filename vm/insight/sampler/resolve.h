// From raw samples to named stacks.
#ifndef VM_INSIGHT_SAMPLER_RESOLVE_H_
#define VM_INSIGHT_SAMPLER_RESOLVE_H_

#include "vm/insight/sampler/capture.h"
#include "vm/insight/sampler/profile.h"

// The outer part of a stack is mostly that of the sample before, and is not looked up again.
typedef struct KnownStack {
  uint32_t process_name;
  Oop base;
  uint64_t code_bytes;  // Of all that had been compiled: new code may lie where other code did.
  uint32_t frame_count;
  RawFrame frames[SAMPLE_MOST_FRAMES];     // Outermost first.
  uint32_t nodes[SAMPLE_MOST_FRAMES + 1];  // Before each of those.
} KnownStack;

// All zero at first, but for `vm` and `profile`.
typedef struct Resolver {
  Vm *vm;
  Profile *profile;
  Map routines;  // The names of those that are known to exist.
  // By the address of a context's method or a foreign function, or by a process's name or priority.
  Map young_names, old_names;
  Map name_slots;  // By the class index of a process: the slot, plus 1; NO_NAME_SLOT if it has
                   // none.
  uint32_t node;   // How far the present sample has come, from the outside in.
  KnownStack known;
} Resolver;

// No collection may have run since the sample was taken, and every frame must have its position.
void resolver_add(Resolver *resolver, const RawSample *sample);
// Addresses now mean something else. After a full collection it holds no memory.
void resolver_note_collection(Resolver *resolver, HeapCollection kind);

#endif  // VM_INSIGHT_SAMPLER_RESOLVE_H_
