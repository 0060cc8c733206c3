// Frames. They live in segments that the VM owns, grow upward, and never move.
//
//   receiver (a block's closure)    frame[-1 - argument count]
//   arguments                       ... frame[-1]
//   Frame                           caller, code, context, resume, next, self
//   slots                           copied values, temporaries, operand stack
//
// The receiver and arguments belong to the callee, in every tier: they are always valid objects,
// and the collector visits them with its frame. Any amount of unused room may lie between a
// caller's slots and its callee's receiver. A result travels in a register, never on the stack.
//
// A waiting frame describes itself: `resume` is where it goes on. Interpreter and baseline frames
// have one layout, so changing `resume` and `next` turns one into the other. An optimised frame
// has only the first four words, and the rest is the optimiser's; at every call it keeps enough
// room below its callee to be rebuilt, in place, as one interpreter frame per activation.
#ifndef VM_RUNTIME_FRAMES_FRAME_H_
#define VM_RUNTIME_FRAMES_FRAME_H_

#include <stdbool.h>
#include <stdint.h>

#include "vm/runtime/sends/routine.h"

typedef struct Frame {
  struct Frame *caller;  // A segment's first frame is a sentinel, whose caller is NULL.
  union {
    Routine *routine;
    uintptr_t code;  // Optimised frames: an OptimizedHeader's address | FRAME_OPTIMIZED.
  };
  Oop context;  // 0 until someone needs one. Optimised frames: the outermost activation's.
  const void *resume;
  Instruction *next;  // Valid when `resume` is one of the interpreter's two.
  Oop self;
  Oop slots[];
} Frame;

_Static_assert(sizeof(Frame) == FRAME_WORDS * sizeof(Oop), "instructions hold offsets past it");

enum { FRAME_OPTIMIZED = 1 };

// A frame that passed the stack check may use this many bytes, outgoing arguments included, and
// its callee as many again before making its own check.
enum { FRAME_MAX_BYTES = 8192 };

// How the optimiser's record of one compilation begins.
typedef struct OptimizedHeader {
  Routine *routine;  // The outermost activation's.
  uint8_t markers;   // The Marker of every routine in the code.
  bool is_used;      // Since the code zone was last swept.
} OptimizedHeader;

static inline bool frame_is_optimized(const Frame *frame) {
  return (frame->code & FRAME_OPTIMIZED) != 0;
}

static inline bool frame_is_sentinel(const Frame *frame) { return frame->caller == NULL; }

static inline OptimizedHeader *frame_optimized_header(const Frame *frame) {
  return (OptimizedHeader *)(frame->code - FRAME_OPTIMIZED);
}

static inline Routine *frame_routine(const Frame *frame) {
  return frame_is_optimized(frame) ? frame_optimized_header(frame)->routine : frame->routine;
}

// Whether one of its activations may have this marker.
static inline bool frame_may_be_marked(const Frame *frame, Marker marker) {
  return frame_is_optimized(frame) ? (frame_optimized_header(frame)->markers & marker) != 0
                                   : frame->routine->marker == marker;
}

static inline Oop *frame_slot(Frame *frame, const Routine *routine, int32_t slot) {
  return (Oop *)frame + frame_slot_offset(routine, slot);
}

// The Context of a frame's only or outermost activation, made on first use. Such a "married"
// context is a whole object of 6 + routine->context_slots slots, unless it is short:
//
//   sender   the frame's address, tagged as a SmallInteger (address + 1)
//   pc       nil
//   stackp   the argument count; the arguments are copied, and later slots are not initialised
//   method, closure (or nil), receiver
//
// Nothing happens to it when its activation returns. The runtime believes it to be alive only if
// that address is a live frame with an activation whose context it is. Machine code may make one
// itself, for an inlined activation too, and then names the physical frame.
Oop frame_marry(Vm *vm, Frame *frame);
static inline Oop frame_context(Vm *vm, Frame *frame) {
  return frame->context != 0 ? frame->context : frame_marry(vm, frame);
}

// Gives an unoptimised frame that has no context a short one (spill.h).
void frame_marry_short_context(Vm *vm, Frame *frame);

// Turns a live optimised frame, on any segment, into interpreter frames and answers the innermost.
// It may be called from any primitive or runtime call; it allocates but does not collect.
Frame *frame_deoptimize(Vm *vm, Frame *frame);

// Deoptimises every live optimised frame that `is_doomed` accepts (NULL: all), in one segment,
// among the callers of one frame, or everywhere.
struct Segment;
void frames_deoptimize_in(Vm *vm, struct Segment *segment, bool (*is_doomed)(const Frame *));
void frames_deoptimize_below(Vm *vm, Frame *frame);
void frames_deoptimize_matching(Vm *vm, bool (*is_doomed)(const Frame *));
// Optimised code remembers the class and size of what its frame holds. Call this before any of
// these objects changes its class or identity.
void frames_deoptimize_holding(Vm *vm, const Oop *objects, size_t count);

#endif  // VM_RUNTIME_FRAMES_FRAME_H_
