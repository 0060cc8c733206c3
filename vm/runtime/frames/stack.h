// Stack segments, and the traffic between frames and heap contexts.
//
// A segment holds the youngest frames of one process. Its first frame is a sentinel, whose `self`
// is the Context (or nil) that the frames above it return to. When vm->frame is a sentinel, that
// context is the active one; handing the sentinel a value resumes it. Its `context` is
// the one that returns to it, if known, for cannotReturn:. Frames never move: whatever
// a frame cannot express, such as a new pc, is done by flushing it and its callers into contexts.
#ifndef VM_RUNTIME_FRAMES_STACK_H_
#define VM_RUNTIME_FRAMES_STACK_H_

#include "vm/runtime/frames/frame.h"
#include "vm/runtime/state/state.h"

// The large segments are flushed in turn when more processes run. But if those take turns faster
// than the nursery fills, flushing would be most of their work, so they get small segments.
enum {
  LARGE_SEGMENT_SHIFT = 19,
  LARGE_SEGMENT_COUNT = 128,
  SMALL_SEGMENT_SHIFT = 16,
  SMALL_SEGMENT_COUNT = 4096,
};

typedef struct Segment {
  Frame *sentinel;
  Frame *top;              // NULL if the segment is free, and stale while it is the current one.
  Oop pending_value;       // What `top` gets when it is resumed.
  Oop top_context;         // Its innermost activation's, while it is suspended.
  size_t suspended_bytes;  // The size of its frames when it was last suspended.
  struct Segment *next_free;
  uint32_t usable_bytes;
  uint32_t last_run;  // Stacks.epoch at that time.
} Segment;

typedef struct Stacks {
  uint8_t *memory;
  Segment *current;
  uintptr_t limit;  // The current segment's; vm->stack_limit unless an event is pending.
  uint32_t large_limit, small_limit;
  uint32_t segment_count;  // Those that have been used; the large come first.
  uint32_t committed_count;
  uint32_t small_in_use;
  uint32_t last_victim;
  size_t suspended_bytes;  // The sum of the segments'.
  uint32_t epoch;          // Counts scavenges.
  Segment *first_free_large, *first_free_small;
  Routine *sentinel_routine;
  Segment segments[LARGE_SEGMENT_COUNT + SMALL_SEGMENT_COUNT];
} Stacks;

bool stack_create(Vm *vm);
void stack_destroy(Vm *vm);

// Sets vm->stack_limit from the current segment, unless an event is waiting.
void stack_reset_limit(Vm *vm);

static inline Frame *stack_top_of(const Vm *vm, const Segment *segment) {
  return segment == vm->stacks->current ? vm->frame : segment->top;
}

// The segment in use that holds this address, or NULL.
static inline Segment *stack_segment_at(const Vm *vm, uintptr_t address) {
  Stacks *stacks = vm->stacks;
  const uintptr_t offset = address - (uintptr_t)stacks->memory;
  const uintptr_t large_bytes = (uintptr_t)stacks->large_limit << LARGE_SEGMENT_SHIFT;
  const uintptr_t index =
      offset < large_bytes ? offset >> LARGE_SEGMENT_SHIFT
                           : stacks->large_limit + ((offset - large_bytes) >> SMALL_SEGMENT_SHIFT);
  if (index >= stacks->segment_count) return NULL;
  return stacks->segments[index].top != NULL ? &stacks->segments[index] : NULL;
}

// Turns the segment's frames into contexts. The current one is left with only its sentinel; any
// other becomes free.
void stack_flush(Vm *vm, Segment *segment);
// The same for the callers of a frame of the current one, which must have some. It then returns to
// the sentinel.
void stack_flush_below(Vm *vm, Frame *frame);
// Gives such a frame's outermost activation a sender that has no frame in the same segment.
void stack_set_sender(Vm *vm, Frame *frame, Oop sender);
// Frees the current segment at the next stack_suspend if its only frame has nowhere to return to,
// which is how a process ends.
void stack_flush_if_ended(Vm *vm);
void stack_flush_suspended(Vm *vm);
// These bound the frames that have to be searched. The first is for the start of a scavenge, and
// flushes the small segments that have not run since the last; the second flushes all of them.
void stack_flush_stale(Vm *vm);
void stack_flush_small(Vm *vm);
// The current segment was full, and has been flushed. If it is small, a large one takes its place.
void stack_outgrow_segment(Vm *vm);
// Leaves no context married, as an image file needs.
void stack_flush_all(Vm *vm);
// Flushes the segments where `method` has a frame.
void stack_flush_frames_of(Vm *vm, Oop method);

// Stops running the current frames, which will get `value`, and answers their top context. There
// is then no current segment until stack_resume.
Oop stack_suspend(Vm *vm, Oop value);
// Makes `context` the active one, and answers the value to hand to vm->frame.
Oop stack_resume(Vm *vm, Oop context);
// The same, for a context that is to get another value than the one it was suspended with.
void stack_resume_awaiting(Vm *vm, Oop context);

// vm->frame is a sentinel that has been handed `value`: gives its context a frame. An outcome: if
// that frame can go on in baseline code, the value that was on top of its stack.
Oop stack_enter_base(Vm *vm, Oop value);

void stack_visit(Vm *vm, HeapVisitor *visitor);

// ---- Single frames (frame.c)

static inline Oop frame_marker(const Frame *frame) { return (Oop)frame + TAG_SMALL_INTEGER; }

// Of a frame that is neither optimised nor a sentinel.
static inline Position frame_position(const Vm *vm, const Frame *frame) {
  if (frame->resume == vm->resume_interpreter_with_value) return (Position){frame->next, true};
  if (frame->resume == vm->resume_interpreter) return (Position){frame->next, false};
  return vm->baseline->position(frame);
}
static inline uint32_t position_depth(Position position) {
  return position.next->depth - (position.awaits_value ? 1U : 0U);
}
static inline uint32_t position_pc(const Routine *routine, Position position) {
  return routine->pcs[position.next - routine->instructions];
}
// Makes a baseline frame an interpreter frame, or moves one of those.
static inline void frame_set_position(const Vm *vm, Frame *frame, Instruction *next,
                                      bool awaits_value) {
  frame->next = next;
  frame->resume = awaits_value ? vm->resume_interpreter_with_value : vm->resume_interpreter;
}
// Writes the header of an interpreter frame that goes on at `next`, after pushing the value
// returned to it if `awaits_value`, and marries it to `context` (or 0). The caller fills the
// receiver, the arguments and the slots below next->depth - awaits_value.
static inline void frame_rebuild(const Vm *vm, Frame *frame, Frame *caller, Routine *routine,
                                 Oop self, Oop context, Instruction *next, bool awaits_value) {
  frame->caller = caller;
  frame->routine = routine;
  frame->context = context;
  frame->self = self;
  frame_set_position(vm, frame, next, awaits_value);
  if (context != 0) object_init_slot(context, CONTEXT_SENDER, frame_marker(frame));
}
// The first word above the slots in use.
Oop *frame_free_room(const Vm *vm, Frame *frame);

// Sends one of the VM's own messages from vm->frame, which must not be optimised.
Oop send_from_vm(Vm *vm, SpecialObject selector, Oop receiver, uint32_t argument_count, Oop first,
                 Oop second);

// Deoptimises, if need be, because the image wants activation `level`; answers that one's frame.
Frame *frame_separate(Vm *vm, Frame *frame, uint32_t level);

// ---- Heap contexts (context.c)

static inline bool context_is_well_formed(Oop oop) {
  return oop_is_pointer(oop) && object_class_index(oop) == CLASS_INDEX_CONTEXT &&
         object_header(oop) >> HEADER_SLOT_COUNT_SHIFT >= CONTEXT_FIXED_SLOTS;
}
static inline bool context_is_married(Oop context) {
  return oop_is_small_integer(object_slot(context, CONTEXT_SENDER));
}
// Marks an unmarried context as having returned.
static inline void context_kill(const Vm *vm, Oop context) {
  object_init_slot(context, CONTEXT_SENDER, vm_nil(vm));
  object_init_slot(context, CONTEXT_PC, vm_nil(vm));
}
// The same for a married one whose activation has ended. It keeps its arguments; its other
// temporaries are lost, but the image still expects to find their slots.
void context_widow(const Vm *vm, Oop context);
// These two take a well-formed, unmarried context. A value that does not fit is dropped.
static inline uint32_t context_plain_stack_size(Oop context) {
  const Oop pointer = object_slot(context, CONTEXT_STACK_POINTER);
  const uint64_t room = object_slot_count(context) - CONTEXT_FIXED_SLOTS;
  const int64_t size = small_integer_value(pointer);
  if (UNLIKELY(!oop_is_small_integer(pointer) || (uint64_t)size > room))
    return oop_is_small_integer(pointer) && size > 0 ? (uint32_t)room : 0;
  return (uint32_t)size;
}
void context_push(Vm *vm, Oop context, Oop value);
// Replaces an unmarried context by a fresh and larger one, which gets its contents.
void context_move(Vm *vm, Oop context, Oop larger);

#endif  // VM_RUNTIME_FRAMES_STACK_H_
