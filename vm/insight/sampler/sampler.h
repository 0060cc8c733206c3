// The sampling profiler. A sample is taken in two steps, so that it is true to the instant and yet
// safe at any instruction:
//
//   capture.c   A signal handler copies words out of the frames, and follows none of them.
//   resolve.c   Those words are checked and turned into names, with the methods that were inlined
//               at each address. That happens before any collection. A sample whose process is
//               known may wait until then, or until code is freed; any other asks for an event
//               check.
//
// sampler.c has the clock that sends the signals, and profile.c what becomes of the samples.
//
// A signal would cut a foreign call's sleep short, and in a collection nothing can be read. So the
// ticks that fall in those are only counted, and get their stack when they end.
#ifndef VM_INSIGHT_SAMPLER_SAMPLER_H_
#define VM_INSIGHT_SAMPLER_SAMPLER_H_

#include "vm/insight/sampler/profile.h"
#include "vm/runtime/vm.h"

// Call once, on the thread that will run Smalltalk.
void sampler_adopt_thread(Vm *vm);

// These take the VM's thread at an event check or in a primitive, or a borrowed VM. There is one
// sampler, so starting may fail: it answers why, or NULL.
const char *sampler_start(Vm *vm, Profile *profile);
void sampler_stop(Vm *vm);
void sampler_resolve(void);

// For the Observer. They do nothing while the sampler is off.
void sampler_after_collection(HeapCollection kind);
void sampler_before_freeing_code(Vm *vm);
void sampler_note_allocation(Vm *vm, uint32_t class_index);
void sampler_entering_foreign_code(Vm *vm);
void sampler_left_foreign_code(Vm *vm);
// The profile stays the parent's.
void sampler_note_fork(void);

#endif  // VM_INSIGHT_SAMPLER_SAMPLER_H_
