// What the command line decides. Zero is the default everywhere but in `highest_tier`.
#ifndef VM_RUNTIME_STATE_OPTIONS_H_
#define VM_RUNTIME_STATE_OPTIONS_H_

#include <stdbool.h>
#include <stdint.h>

#include "vm/memory/heap/heap.h"

typedef enum Tier { TIER_INTERPRETER, TIER_BASELINE, TIER_OPTIMIZING, TIER_COUNT } Tier;

// The collector's stress mode is in HeapOptions.
typedef enum Stress {
  STRESS_COMPILE = 1 << 0,     // Baseline code at the first call.
  STRESS_OPTIMIZE = 1 << 1,    // Optimised code after very few calls or iterations.
  STRESS_DEOPTIMIZE = 1 << 2,  // Optimised code leaves at points where it need not.
  STRESS_TINY_CODE_ZONE = 1 << 3,
  STRESS_TINY_STACKS = 1 << 4,
  STRESS_EVENTS = 1 << 5,      // An event check wherever one is allowed.
  STRESS_INTERLEAVE = 1 << 6,  // The compiler's thread and the VM's take turns, by a seed.
  STRESS_EFFECTS = 1 << 7,     // Each C primitive is held to the effects that its row states.
  STRESS_IN_LINE = 1 << 8,     // Only what any of the others does too: the VM's thread compiles.
  STRESS_OLD_CPU = 1 << 9,     // Machine code for the oldest CPU of its kind.
} Stress;

typedef enum Trace {
  TRACE_OPTIMIZER = 1 << 0,
  TRACE_DEOPTIMIZATION = 1 << 1,
  TRACE_PASSES = 1 << 2
} Trace;

typedef struct VmOptions {
  Tier highest_tier;
  uint32_t stress;  // Stress bits
  uint64_t stress_seed;
  uint32_t trace;           // Trace bits
  uint32_t skipped_passes;  // A bit for each of the optimiser's
  HeapOptions heap;
  uint64_t code_zone_bytes;
  uint64_t max_stack_depth;  // In activations.
  bool print_statistics;
  bool write_perf_map;
  bool on_worker_thread;
  bool accepts_any_certificate;
  bool uses_default_warm_up;
  const char *warm_up_path;  // Another file, or NULL
  const char *disassemble;   // 'Class>>selector', or NULL
  int32_t log_level;
  uint32_t max_frames_to_log;

  // What the image reads as attributes. The strings outlive the VM.
  const char *executable_path;
  const char *image_path;  // Absolute; for the built-in image, a name in the working folder.
  const char *const *vm_arguments;  // Attributes -1, -2...; "--headless" is among them.
  uint32_t vm_argument_count;
  const char *const *image_arguments;  // Attributes 2, 3...
  uint32_t image_argument_count;
  const char *const *command_words;  // The whole command line, as main got it.
  uint32_t command_word_count;
} VmOptions;

#endif  // VM_RUNTIME_STATE_OPTIONS_H_
