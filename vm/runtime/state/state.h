// The state of one virtual machine, which every room of the runtime shares. Machine code reaches it
// through a register. It knows the rooms above it only by pointer.
#ifndef VM_RUNTIME_STATE_STATE_H_
#define VM_RUNTIME_STATE_STATE_H_

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "vm/memory/collector/collector.h"
#include "vm/memory/object/vector.h"
#include "vm/runtime/state/compiler.h"
#include "vm/runtime/state/observer.h"
#include "vm/runtime/state/options.h"
#include "vm/snapshot/snapshot.h"

// What a primitive or runtime call answers: an object, which is handed to whatever frame is then
// vm->frame, or one of these, whose tag no object has. Codes below 256 are primitive failures.
enum { OUTCOME_TAG = 7 };
#define OUTCOME(code) (((Oop)(code) << TAG_BITS) | OUTCOME_TAG)
// A failure whose error object is the integer in vm->os_error.
#define OUTCOME_FAILURE_WITH_NUMBER OUTCOME(255)
// vm->frame calls vm->callee_routine, whose receiver and arguments lie below vm->callee_frame.
#define OUTCOME_CALL OUTCOME(256)
// The same, past the routine's primitive.
#define OUTCOME_CALL_BODY OUTCOME(257)
#define OUTCOME_LEAVE OUTCOME(258)  // The innermost callback is over.
#define OUTCOME_PARK OUTCOME(259)

static inline bool outcome_is_object(Oop outcome) { return (outcome & TAG_MASK) != OUTCOME_TAG; }

// See lookup.c for how much of it is in use.
enum { METHOD_CACHE_MOST_ENTRIES = 1 << 18 };

// vm->routines has at least so many entries, so machine code may use these bits of an index
// unchecked. A larger index then finds the wrong routine, and the runtime the right one.
enum { ROUTINE_TABLE_BITS = 21 };

typedef struct MethodCacheEntry {
  Oop selector;
  uint32_t class_index;
  uint32_t argument_count;  // The routine's; or none that a send has, if it is unfit to call.
  Routine *routine;
  uint64_t bucket;  // The selector's (send_site.h).
} MethodCacheEntry;

// Calls and loop iterations before the next tier is considered.
typedef struct Thresholds {
  int32_t baseline;  // To join a batch for the baseline compiler,
  int32_t batch;     // and at most so many more until that is compiled.
  int32_t optimizer;
  int32_t renewal;  // From one request for optimised code to the next.
} Thresholds;

// See depth_limit.h.
typedef struct DepthLimit {
  uint64_t next_measure;  // In frames flushed.
  bool has_told;          // A stack that was too deep may still take up memory.
} DepthLimit;

// See process_registry.h.
typedef struct ProcessRegistry {
  WordVector young, old;
  size_t possible_repeats;
  bool may_have_forwarders;
} ProcessRegistry;

typedef struct VmStatistics {
  uint64_t start_microseconds;  // UTC, since 1901
  uint64_t idle_microseconds;
  uint64_t process_switches;
  uint64_t event_checks;
  uint64_t stack_overflows;
  uint64_t segment_flushes;
  uint64_t frames_flushed;
  uint64_t routines_decoded;
  uint64_t routines_alive;
  uint64_t baseline_compilations;
  uint64_t baseline_nanoseconds;
  uint64_t optimized_compilations;
  uint64_t machine_code_entries;  // From the interpreter.
  uint64_t machine_code_routines;
  uint64_t code_zone_bytes;     // Its capacity; 0 without a compiler.
  uint64_t machine_code_bytes;  // All that was ever installed, but the stubs.
  uint64_t code_reclamations;
  uint64_t code_reclamation_nanoseconds;
  uint64_t frames_deoptimized;
  uint64_t contexts_opened;  // Searches for the frame that a context may stand for.
  uint64_t effect_checks;
  uint64_t tier_samples[TIER_COUNT];
} VmStatistics;

enum { HELPER_IS_SLOW_PATH = 1 };

struct Vm {
  Heap heap;

  // A frame at or above this address must call the runtime. Events set it to 0.
  _Atomic uintptr_t stack_limit;
  // The innermost frame. The interpreter keeps it up to date; machine code stores it before it
  // calls the runtime.
  Frame *frame;
  // For the sampler: the frame whose machine code is in a plain call of C, which leaves `frame`
  // stale; otherwise 0. A slow path adds HELPER_IS_SLOW_PATH.
  uintptr_t helper_frame;
  Routine *callee_routine;
  Frame *callee_frame;
  Frame *uninterruptible_frame;  // Its activation does not switch processes.
  Oop primitive_error;           // What the last primitive to fail gives to its method's body.
  uint64_t stub_words[2];        // The operands of stubs that change no register.
  uint64_t method_cache_mask;    // One less than the entries in use.
  Routine **routines;            // By method_vm_index; check that the entry's method matches.

  // Values of Frame.resume. With a compiler they are code addresses.
  const void *resume_interpreter_with_value;
  const void *resume_interpreter;      // Ignores the value that it is given.
  const void *resume_base_with_value;  // The same two for a segment's sentinel.
  const void *resume_base;

  const BaselineInterface *baseline;
  const OptimizerInterface *optimizer;
  struct Cogit *cogit;
  void (*interpret)(Vm *vm, Oop outcome);
  void (*prepare_for_interpreter)(Routine *routine);
  Thresholds thresholds;

  // The running primitive's method and the frame that it would have; the collector's roots.
  Routine *primitive_routine;
  Frame *primitive_frame;
  uint32_t primitive_spread;  // More roots, from primitive_frame upward.
  int64_t os_error;

  WordVector forwarded;  // The KNOWN_TO_CODE objects that the present become has replaced.

  struct Stacks *stacks;
  struct RoutineSpace *routine_space;
  struct Lookups *lookups;
  struct Events *events;
  _Atomic uint32_t pending_events;  // Event bits (scheduling/events.h).
  struct CallbackScope *callbacks;
  struct EventSource *event_source;
  // The VM has put no process in a run queue from this index on. One that the image put there by
  // hand is found when all others wait, as in the Pharo VM.
  size_t busy_queue_bound;
  Oop parked_processes;   // A Semaphore that the image cannot see, or 0.
  Oop sample_semaphore;   // The image's profiler waits on it; or 0.
  Oop sampled_process;    // The one that was running when that was last signalled, or 0.
  Oop sampled_primitive;  // The method of the primitive that it was in, or 0.

  const Observer *observer;  // Or NULL.
  _Atomic uint32_t activity;
  atomic_bool is_sampled;
  const void *foreign_function;  // The one that ACTIVITY_FOREIGN is about.
  int64_t collection_start;

  uint32_t collection_semaphore;  // The external index signalled after each collection, or 0.

  bool compares_short_class_indices;  // Some optimised code looks at only 16 bits of them.
  bool handles_interrupts;            // The image has set its interrupt semaphore in this run.

  VmOptions options;
  SnapshotSettings settings;
  Rescue rescue;
  char *image_path;     // Owned (malloc); the image may replace it.
  uint32_t session_id;  // Random and not 0: stamps handles, so that saved ones are refused.
  VmStatistics statistics;
  DepthLimit depth_limit;
  ProcessRegistry processes;
  void (*print_stack)(Vm *vm, FILE *out);  // These two are for vm_fatal and vm_exit.
  void (*print_statistics)(Vm *vm, FILE *out);
  void (*before_exit)(Vm *vm);
  void (*before_sleep)(Vm *vm);  // Lets a plugin report input that its library has already read.

  MethodCacheEntry method_cache[METHOD_CACHE_MOST_ENTRIES];
};

// Prints statistics if they were asked for, flushes C's streams and exits; not with 0 if the last
// save failed.
_Noreturn void vm_exit(Vm *vm, int status);
// For states that the image cannot get out of: prints the cause and the stack, and exits with 1.
_Noreturn void vm_fatal(Vm *vm, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));

// For the VM's own thread, outside a foreign call. Answers the activity to put back.
static inline Activity vm_set_activity(Vm *vm, Activity activity) {
  const Activity before = atomic_load_explicit(&vm->activity, memory_order_relaxed);
  atomic_signal_fence(memory_order_seq_cst);
  atomic_store_explicit(&vm->activity, activity, memory_order_relaxed);
  atomic_signal_fence(memory_order_seq_cst);
  return before;
}

static inline Oop vm_nil(const Vm *vm) { return vm->heap.nil_object; }
static inline Oop vm_boolean(const Vm *vm, bool value) { return heap_boolean(&vm->heap, value); }
static inline Oop vm_special(const Vm *vm, SpecialObject index) {
  return heap_special_object(&vm->heap, index);
}

#endif  // VM_RUNTIME_STATE_STATE_H_
