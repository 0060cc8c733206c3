#include "vm/runtime/frames/walker.h"

#include "vm/runtime/sends/primitive_table.h"

static inline void enter_outermost(Walker *walker, Frame *frame) {
  walker->frame = frame;
  walker->at.routine = frame_routine(frame);
  walker->at.context = frame->context;
  walker->at.level = 0;
}

static inline void enter_frame(Walker *walker, Frame *frame) {
  if (frame_is_optimized(frame)) {
    walker->frame = frame;
    walker->vm->optimizer->innermost_activation(walker->vm, frame, &walker->at);
  } else {
    enter_outermost(walker, frame);
  }
}

static inline bool enter_married(Walker *walker, Oop context) {
  const Oop marker = object_slot(context, CONTEXT_SENDER);
  const Segment *segment = stack_segment_at(walker->vm, marker);
  if (segment == NULL) return false;
  Frame *frame = stack_top_of(walker->vm, segment);
  while (frame_marker(frame) > marker && !frame_is_sentinel(frame)) frame = frame->caller;
  if (frame_marker(frame) != marker || frame_is_sentinel(frame)) return false;
  if (frame->context == context) {
    enter_outermost(walker, frame);
    return true;
  }
  enter_frame(walker, frame);
  while (walker->at.context != context) {
    if (walker->at.level == 0) return false;
    walker->vm->optimizer->outer_activation(frame, &walker->at);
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
  walker->at.level = 0;
  walker->at.context = context;
}

static inline void enter_frame_or_base(Walker *walker, Frame *frame) {
  if (frame_is_sentinel(frame)) {
    enter_context(walker, frame->self);
  } else {
    enter_frame(walker, frame);
  }
}

static void start(Walker *walker, Vm *vm) {
  walker->vm = vm;
  walker->landmark = 0;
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
    enter_context(walker, object_slot(walker->at.context, CONTEXT_SENDER));
  } else if (walker->at.level > 0) {
    walker->vm->optimizer->outer_activation(walker->frame, &walker->at);
  } else {
    enter_frame_or_base(walker, walker->frame->caller);
  }
}

Marker walker_marker(const Walker *walker) {
  if (walker->frame != NULL) return (Marker)walker->at.routine->marker;
  const Oop method = object_slot_followed(walker->at.context, CONTEXT_METHOD);
  return object_slot(walker->at.context, CONTEXT_CLOSURE) == vm_nil(walker->vm) &&
                 oop_is_compiled_code(method)
             ? primitive_marker(decoder_primitive_number(method))
             : MARKER_NONE;
}

bool walker_find_marker(Walker *walker, Marker marker, Oop limit) {
  const Oop limit_frame = limit == vm_nil(walker->vm) ? 0 : object_slot(limit, CONTEXT_SENDER);
  while (!walker_at_end(walker) && walker->at.context != limit) {
    if (walker_marker(walker) == marker) return true;
    Frame *frame = walker->frame;
    if (frame == NULL || (walker->at.level > 0 && (frame_marker(frame) == limit_frame ||
                                                   frame_may_be_marked(frame, marker)))) {
      walker_advance(walker);
      continue;
    }
    do {
      frame = frame->caller;
    } while (!frame_is_sentinel(frame) && frame_marker(frame) != limit_frame &&
             !frame_may_be_marked(frame, marker));
    enter_frame_or_base(walker, frame);
  }
  return false;
}

Frame *walker_separate(Walker *walker) {
  enter_outermost(walker, frame_separate(walker->vm, walker->frame, walker->at.level));
  return walker->frame;
}

Oop walker_context(Walker *walker) {
  if (walker->at.context != 0) return walker->at.context;
  if (walker->frame == NULL) return vm_nil(walker->vm);
  Frame *frame = walker->at.level == 0 ? walker->frame : walker_separate(walker);
  return walker->at.context = frame_context(walker->vm, frame);
}

Position walker_position(const Walker *walker) {
  if (!frame_is_optimized(walker->frame)) return frame_position(walker->vm, walker->frame);
  Activation activations[MAX_INLINING_DEPTH];
  walker->vm->optimizer->describe(walker->frame, activations);
  return activations[walker->at.level].position;
}
