// Raw samples. They may be taken while frames are half built, so any word in one may be garbage,
// except its two objects.
#ifndef VM_INSIGHT_SAMPLER_CAPTURE_H_
#define VM_INSIGHT_SAMPLER_CAPTURE_H_

#include "platform/signals.h"
#include "vm/runtime/vm.h"

enum { SAMPLE_MOST_FRAMES = 1000, SAMPLE_BUFFER_WORDS = 64 * 1024 };

typedef enum Place {
  PLACE_MACHINE_CODE,
  PLACE_INTERPRETER,
  PLACE_PRIMITIVE,
  PLACE_RUNTIME,
  PLACE_COMPILER,
  PLACE_OPTIMIZER,
  PLACE_COLLECTOR,   // The subject is the HeapCollection.
  PLACE_FOREIGN,     // The subject is the function.
  PLACE_ALLOCATION,  // The subject is the class index.
} Place;

typedef struct RawFrame {
  uintptr_t code;
  const void *resume;
} RawFrame;

typedef struct RawSample {
  uint64_t count;
  uint64_t place;
  uintptr_t subject;
  const Routine *primitive;  // It has no frame. May be NULL.
  // For PLACE_MACHINE_CODE. In a prologue, an epilogue, a stub or a routine without a frame, it is
  // not in the first frame's code.
  const void *pc;
  Oop process;  // Or 0.
  Oop base;     // What the frames return to; 0 if some were left out.
  uint64_t frame_count;
  RawFrame frames[];  // Innermost first. The first's `resume` is wherever it was last seen.
} RawSample;

typedef struct SampleBuffer {
  uint64_t *words;
  size_t used;
  RawSample *last;
} SampleBuffer;

static inline size_t raw_sample_words(const RawSample *sample) {
  return (sizeof(RawSample) + sample->frame_count * sizeof(RawFrame)) / sizeof(uint64_t);
}

// The calling thread runs Smalltalk, from no higher in its C stack than the caller.
void capture_adopt_thread(void);

// From a signal handler on the VM's thread, outside collections.
void capture_interrupted(Vm *vm, const PlatformRegisters *registers, SampleBuffer *buffer);
// From C that the VM is running.
void capture_here(Vm *vm, Place place, uintptr_t subject, uint32_t count, SampleBuffer *buffer);

#endif  // VM_INSIGHT_SAMPLER_CAPTURE_H_
