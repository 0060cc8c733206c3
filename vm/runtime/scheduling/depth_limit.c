#include "vm/runtime/scheduling/depth_limit.h"

#include <inttypes.h>

#include "vm/runtime/frames/walker.h"
#include "vm/runtime/scheduling/scheduler.h"
#include "vm/runtime/sends/names.h"

enum {
  DEFAULT_LIMIT = 5200000,
  // Pharo runs handlers on top of the stack, with five activations for each that passes the error
  // on. So a process that has been told may go this many times as deep again before the next time.
  HANDLING_DEPTH_FACTOR = 3,
  LEAST_HANDLING_DEPTH = 1 << 16,
  // Those five take 400 bytes, and the stack grows between measures. The heap's own reserve is
  // enough for a few.
  HANDLING_BYTES_PER_HANDLER = 640,
  FEW_HANDLERS = 1000,
  // A stack takes about an eighth of the heap's room between measures.
  ROOM_PER_FRAME = 8 * 200,
  LEAST_INTERVAL = 1024,
  // The context in which a process was told gets this as its identity hash. Such a mark needs no
  // root, and is gone when the stack unwinds.
  TOLD_HASH = 0x2F0DD5,
};

typedef struct Measure {
  uint64_t depth;  // Down to the mark, if there is one.
  uint64_t handlers;
  bool was_told;
} Measure;

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }

static Measure measure_stack(Vm *vm) {
  Measure measure = {0};
  Walker walker;
  walker_start_at_frame(&walker, vm, vm->frame);
  for (; !walker_at_end(&walker) && !measure.was_told; walker_advance(&walker)) {
    measure.depth++;
    measure.handlers += walker_marker(&walker) == MARKER_HANDLER;
    measure.was_told = walker.at.context != 0 && object_hash(walker.at.context) == TOLD_HASH;
  }
  return measure;
}

static bool lacks_room_for_handlers(Vm *vm, uint64_t handlers) {
  const uint64_t needed = handlers * HANDLING_BYTES_PER_HANDLER;
  if (handlers <= FEW_HANDLERS || needed <= heap_available_bytes(&vm->heap)) return false;
  heap_collect_full(&vm->heap);
  return needed > heap_available_bytes(&vm->heap);
}

// The next walk may find another process active, so none is put off by more than a quarter of the
// limit. The lower bound keeps the walks' cost in proportion to the flushes'.
static void plan_next_measure(Vm *vm, Measure measure, uint64_t limit) {
  const uint64_t for_limit =
      measure.was_told ? limit / 8 : least(limit - least(measure.depth, limit), limit / 4);
  const uint64_t interval = least(for_limit, heap_available_bytes(&vm->heap) / ROOM_PER_FRAME);
  vm->depth_limit.next_measure =
      vm->statistics.frames_flushed + most(interval, most(measure.depth / 32, LEAST_INTERVAL));
}

static bool image_is_listening(Vm *vm) {
  return scheduler_first_waiter(vm, vm_special(vm, SPECIAL_LOW_SPACE_SEMAPHORE)) != 0 &&
         vm_special(vm, SPECIAL_PROCESS_SIGNALING_LOW_SPACE) == vm_nil(vm);
}

// Answers the marked context's method.
static Oop mark_stack(Vm *vm) {
  stack_flush(vm, vm->stacks->current);
  Walker walker;
  walker_start_at_frame(&walker, vm, vm->frame);
  while (!walker_at_end(&walker) && (walker.frame != NULL || object_hash(walker.at.context) != 0)) {
    walker_advance(&walker);
  }
  if (walker_at_end(&walker)) return vm_nil(vm);
  object_set_hash(walker.at.context, TOLD_HASH);
  return object_slot_followed(walker.at.context, CONTEXT_METHOD);
}

bool depth_limit_measure(Vm *vm) {
  const uint64_t limit =
      vm->options.max_stack_depth != 0 ? vm->options.max_stack_depth : DEFAULT_LIMIT;
  Measure measure = measure_stack(vm);
  // Or the next recursion would be laid on top of the last one's remains.
  if (vm->depth_limit.has_told && !measure.was_told) {
    vm->depth_limit.has_told = false;
    heap_collect_full(&vm->heap);
  }
  const bool is_past_limit =
      measure.depth >
      (measure.was_told ? HANDLING_DEPTH_FACTOR * limit + LEAST_HANDLING_DEPTH : limit);
  const bool tells =
      image_is_listening(vm) &&
      (is_past_limit || (!measure.was_told && lacks_room_for_handlers(vm, measure.handlers)));
  if (tells) {
    char method[NAME_SIZE];
    names_of_method(vm, mark_stack(vm), false, method, sizeof method);
    fprintf(stderr,
            "fresnel: a stack has grown by %" PRIu64
            " activations, now in %s; if that recursion is meant, raise %s\n",
            measure.depth, method, is_past_limit ? "--maxStackDepth" : "the memory limit");
    vm->depth_limit.has_told = measure.was_told = true;
  }
  plan_next_measure(vm, measure, limit);
  return tells;
}
