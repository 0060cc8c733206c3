// From raw samples to named stacks.
#ifndef VM_INSIGHT_SAMPLER_RESOLVE_H_
#define VM_INSIGHT_SAMPLER_RESOLVE_H_

#include "vm/insight/sampler/capture.h"
#include "vm/insight/sampler/profile.h"

// What a process is called by: its name, or else its priority.
typedef struct Label {
  uint32_t name_slot;  // That of the priority, if its class has no name.
  Oop name, priority;
} Label;

// The outer part of a stack is mostly that of the sample before, and is not looked up again.
typedef struct KnownStack {
  Oop process;  // 0 if it may have moved, and then its label means nothing.
  Label label;
  uint32_t process_name;
  Oop base;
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
  Map name_slots;  // By the class index of a process: the slot, plus 1.
  uint32_t node;   // How far the present sample has come, from the outside in.
  KnownStack known;
} Resolver;

// No collection may have run since the sample was taken, and every frame must have its position.
void resolver_add(Resolver *resolver, const RawSample *sample);
// Whether the sample's process and contexts are those of the last that was added. A signal handler
// may ask.
bool resolver_knows_start(const Resolver *resolver, const RawSample *sample);
// For a sample of which that was true, with none but such added since. It walks no frame.
void resolver_add_with_known_start(Resolver *resolver, const RawSample *sample);
// Other code may come to lie where some is now.
static inline void resolver_note_freed_code(Resolver *resolver) { resolver->known.frame_count = 0; }
// Addresses now mean something else. After a full collection it holds no memory.
void resolver_note_collection(Resolver *resolver, HeapCollection kind);

#endif  // VM_INSIGHT_SAMPLER_RESOLVE_H_
