#include "vm/runtime/walker.h"

static void enter_frame(Walker *walker, Frame *frame) {
  walker->frame = frame;
  walker->level_count =
      frame_is_optimized(frame) ? frame_describe(walker->vm, frame, walker->activations) : 1;
  walker->level = walker->level_count - 1;
}

static bool enter_married(Walker *walker, Oop context) {
  const Oop marker = object_slot(context, CONTEXT_SENDER);
  const Segment *segment = stack_segment_at(walker->vm, marker);
  if (segment == NULL) return false;
  Frame *frame = stack_top_of(walker->vm, segment);
  while (frame_marker(frame) > marker && !frame_is_sentinel(frame)) frame = frame->caller;
  if (frame_marker(frame) != marker || frame_is_sentinel(frame)) return false;
  enter_frame(walker, frame);
  while (walker_existing_context(walker) != context) {
    if (walker->level == 0) return false;
    walker->level--;
  }
  return true;
}

static void enter_context(Walker *walker, Oop context) {
  context = object_follow(context);
  if (!context_is_well_formed(context) || context == walker->landmark) {
    context = 0;
  } else {
    walker->steps++;
    if ((walker->steps & (walker->steps - 1)) == 0) walker->landmark = context;
    if (context_is_married(context)) {
      if (enter_married(walker, context)) return;
      context_widow(walker->vm, context);
    }
  }
  walker->frame = NULL;
  walker->level = 0;
  walker->context = context;
}

static void enter_frame_or_base(Walker *walker, Frame *frame) {
  if (frame_is_sentinel(frame)) {
    enter_context(walker, frame->self);
  } else {
    enter_frame(walker, frame);
  }
}

static void start(Walker *walker, Vm *vm) {
  walker->vm = vm;
  walker->context = walker->landmark = 0;
  walker->steps = 0;
}

void walker_start_at_frame(Walker *walker, Vm *vm, Frame *frame) {
  start(walker, vm);
  enter_frame_or_base(walker, frame);
}

void walker_start_at_context(Walker *walker, Vm *vm, Oop context) {
  start(walker, vm);
  enter_context(walker, context);
}

void walker_advance(Walker *walker) {
  if (walker->frame == NULL) {
    enter_context(walker, object_slot(walker->context, CONTEXT_SENDER));
  } else if (walker->level > 0) {
    walker->level--;
  } else {
    enter_frame_or_base(walker, walker->frame->caller);
  }
}

Frame *walker_separate(Walker *walker) {
  enter_frame(walker, frame_separate(walker->vm, walker->frame, walker->level));
  return walker->frame;
}

Oop walker_context(Walker *walker) {
  if (walker_at_end(walker)) return vm_nil(walker->vm);
  const Oop existing = walker_existing_context(walker);
  if (existing != 0) return existing;
  return frame_context(walker->vm, walker->level == 0 ? walker->frame : walker_separate(walker));
}

const Routine *walker_routine(const Walker *walker) {
  return frame_is_optimized(walker->frame) ? walker->activations[walker->level].routine
                                           : walker->frame->routine;
}

Position walker_position(const Walker *walker) {
  return frame_is_optimized(walker->frame) ? walker->activations[walker->level].position
                                           : frame_position(walker->vm, walker->frame);
}

uint32_t walker_primitive(const Walker *walker) {
  if (walker->frame != NULL) return walker_routine(walker)->primitive;
  const Oop method = object_slot_followed(walker->context, CONTEXT_METHOD);
  return object_slot(walker->context, CONTEXT_CLOSURE) == vm_nil(walker->vm) &&
                 oop_is_compiled_code(method)
             ? decoder_primitive_number(method)
             : 0;
}
