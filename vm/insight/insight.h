// Seeing inside a running image. Nothing below this room knows of it, but through the Observer.
// Each folder uses only those above it:
//
//   report/   a tree of weighted names, and the files that show one
//   sampler/  profiles of time and of allocation
//   heap/     where an image's memory is; writing the heap of a running one
//   inspect/  questions from another process, and the metrics
#ifndef VM_INSIGHT_INSIGHT_H_
#define VM_INSIGHT_INSIGHT_H_

#include "vm/insight/sampler/profile.h"
#include "vm/runtime/vm.h"

typedef struct InsightOptions {
  const char *profile_path;  // Or NULL.
  ProfileOptions profile;
  const char *out_of_memory_path;  // Or NULL.
  bool refuses_inspection;
} InsightOptions;

// On the thread that is about to run a booted VM. If it fails, it says why on standard error.
bool insight_start(Vm *vm, const InsightOptions *options);

#endif  // VM_INSIGHT_INSIGHT_H_
