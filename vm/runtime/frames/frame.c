#include "vm/runtime/frames/frame.h"

#include "vm/runtime/frames/stack.h"
#include "vm/runtime/sends/send.h"

Oop *frame_free_room(const Vm *vm, Frame *frame) {
  if (frame_is_sentinel(frame)) return frame->slots;
  return frame->slots +
         (position_depth(frame_position(vm, frame)) - frame->routine->argument_count);
}

Oop send_from_vm(Vm *vm, SpecialObject selector, Oop receiver, uint32_t argument_count, Oop first,
                 Oop second) {
  Oop *args = frame_free_room(vm, vm->frame);
  args[0] = object_follow(receiver);
  args[1] = first;
  args[2] = second;
  return send_from_class(vm, heap_class_of(&vm->heap, receiver), vm_special(vm, selector), args,
                         argument_count);
}

static inline Oop new_context(Vm *vm, const Frame *frame, const Routine *routine,
                              Oop closure_or_nil, Oop self, const Oop *arguments,
                              uint32_t stack_slots) {
  const Oop context =
      heap_allocate_small(&vm->heap, CLASS_INDEX_CONTEXT, FORMAT_FIXED_AND_INDEXABLE,
                          CONTEXT_FIXED_SLOTS + stack_slots);
  Oop *slots = object_slots(context);
  slots[CONTEXT_SENDER] = frame_marker(frame);
  slots[CONTEXT_PC] = vm_nil(vm);
  slots[CONTEXT_STACK_POINTER] = small_integer_from(routine->argument_count);
  slots[CONTEXT_METHOD] = routine->method;
  slots[CONTEXT_CLOSURE] = closure_or_nil;
  slots[CONTEXT_RECEIVER] = self;
  for (uint32_t i = 0; i < routine->argument_count; i++)
    slots[CONTEXT_FIXED_SLOTS + i] = arguments[i];
  return context;
}

void frame_marry_short_context(Vm *vm, Frame *frame) {
  const Routine *routine = frame->routine;
  const Oop *operands = frame_slot(frame, routine, -1);
  frame->context = new_context(vm, frame, routine, routine->is_block ? operands[0] : vm_nil(vm),
                               frame->self, operands + 1, routine->max_depth);
}

Oop frame_marry(Vm *vm, Frame *frame) {
  const Routine *routine = frame_routine(frame);
  const Oop *operands = frame_slot(frame, routine, -1);
  const Oop closure = routine->is_block ? operands[0] : vm_nil(vm);
  const Oop self = !frame_is_optimized(frame) ? frame->self
                   : routine->is_block        ? vm->optimizer->outermost_self(vm, frame)
                                              : operands[0];
  frame->context =
      new_context(vm, frame, routine, closure, self, operands + 1, routine->context_slots);
  return frame->context;
}

static Frame **top_link(Vm *vm, Segment *segment) {
  return segment == vm->stacks->current ? &vm->frame : &segment->top;
}

static void deoptimize_at(Vm *vm, Frame **link) {
  vm->statistics.frames_deoptimized++;
  Frame *innermost = vm->optimizer->deoptimize(vm, *link);
  *link = innermost;
}

Frame *frame_deoptimize(Vm *vm, Frame *frame) {
  Frame **link = top_link(vm, stack_segment_at(vm, (uintptr_t)frame));
  while (*link != frame) link = &(*link)->caller;
  deoptimize_at(vm, link);
  return *link;
}

void frames_deoptimize_in(Vm *vm, struct Segment *segment, bool (*is_doomed)(const Frame *)) {
  for (Frame **link = top_link(vm, segment); *link != NULL; link = &(*link)->caller) {
    if (frame_is_optimized(*link) && (is_doomed == NULL || is_doomed(*link))) {
      deoptimize_at(vm, link);
    }
  }
}

void frames_deoptimize_below(Vm *vm, Frame *frame) {
  for (Frame **link = &frame->caller; *link != NULL; link = &(*link)->caller) {
    if (frame_is_optimized(*link)) deoptimize_at(vm, link);
  }
}

void frames_deoptimize_matching(Vm *vm, bool (*is_doomed)(const Frame *)) {
  for (uint32_t i = 0; i < vm->stacks->segment_count; i++) {
    frames_deoptimize_in(vm, &vm->stacks->segments[i], is_doomed);
  }
}

typedef struct Search {
  HeapVisitor visitor;
  const Oop *objects;
  size_t count;
  bool has_found;
} Search;

// NOLINTNEXTLINE(readability-non-const-parameter): it is a HeapVisitor's.
static void compare_slot(HeapVisitor *visitor, Oop *slot) {
  Search *search = (Search *)visitor;
  for (size_t i = 0; i < search->count; i++)
    search->has_found = search->has_found || object_follow(search->objects[i]) == *slot;
}

static bool holds_any(Vm *vm, Frame *frame, const Oop *objects, size_t count) {
  enum { MAX_SOUGHT = 16 };
  if (count > MAX_SOUGHT) return true;
  Search search = {{.pass = HEAP_PASS_VERIFY, .visit = compare_slot}, objects, count, false};
  for (Oop *slot = frame_slot(frame, frame_routine(frame), -1); slot < (Oop *)frame; slot++)
    heap_visit(&search.visitor, slot);
  vm->optimizer->visit_frame(vm, frame, &search.visitor);
  return search.has_found;
}

void frames_deoptimize_holding(Vm *vm, const Oop *objects, size_t count) {
  stack_flush_small(vm);
  for (uint32_t i = 0; vm->optimizer != NULL && i < vm->stacks->segment_count; i++) {
    for (Frame **link = top_link(vm, &vm->stacks->segments[i]); *link != NULL;
         link = &(*link)->caller) {
      if (frame_is_optimized(*link) && holds_any(vm, *link, objects, count))
        deoptimize_at(vm, link);
    }
  }
}

Frame *frame_separate(Vm *vm, Frame *frame, uint32_t level) {
  if (!frame_is_optimized(frame)) return frame;
  Activation activations[MAX_INLINING_DEPTH];
  const uint32_t count = vm->optimizer->describe(frame, activations);
  vm->optimizer->context_demanded(vm, frame,
                                  level != 0 ? activations[level - 1].position.next - 1 : NULL);
  Frame *separate = frame_deoptimize(vm, frame);
  for (uint32_t i = count - 1; i > level; i--) separate = separate->caller;
  return separate;
}
