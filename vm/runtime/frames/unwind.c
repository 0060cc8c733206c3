#include "vm/runtime/frames/unwind.h"

#include "vm/runtime/frames/context.h"
#include "vm/runtime/frames/walker.h"
#include "vm/runtime/sends/send.h"

enum { MAX_CLOSURE_NESTING = 1 << 16 };

static bool is_at(const Walker *walker, Oop context) { return walker->at.context == context; }

static bool walk_to(Walker *walker, Oop context) {
  while (!walker_at_end(walker) && !is_at(walker, context)) walker_advance(walker);
  return !walker_at_end(walker);
}

Oop unwind_find_protected(Vm *vm, Oop context, Oop limit) {
  Walker walker;
  walker_start_at_context(&walker, vm, context);
  if (walker_at_end(&walker)) return vm_nil(vm);
  walker_advance(&walker);
  return walker_find_marker(&walker, MARKER_UNWIND, limit) ? walker_context(&walker) : vm_nil(vm);
}

Oop unwind_find_handler(Vm *vm, Oop context) {
  Walker walker;
  walker_start_at_context(&walker, vm, context);
  return walker_find_marker(&walker, MARKER_HANDLER, vm_nil(vm)) ? walker_context(&walker)
                                                                 : vm_nil(vm);
}

// `end` is on the chain from `context`, and stays alive.
static void kill_until(Vm *vm, Oop context, Oop end) {
  for (context = object_follow(context); context != end && context_is_well_formed(context);) {
    context_make_plain(vm, context);
    const Oop sender = object_slot_followed(context, CONTEXT_SENDER);
    context_kill(vm, context);
    context = sender;
  }
}

// Frames that a chain skips are dead without more ado, so most cuts are one store.
static bool relink_frame(Vm *vm, Oop context, Oop sender) {
  Walker walker;
  walker_start_at_context(&walker, vm, context);
  if (walker.frame == NULL) return false;
  Frame *frame = walker.at.level == 0 ? walker.frame : walker_separate(&walker);
  Segment *segment = stack_segment_at(vm, (uintptr_t)frame);

  Frame *target = frame->caller;
  const Oop marker = object_slot(sender, CONTEXT_SENDER);
  while (!frame_is_sentinel(target) && frame_marker(target) != marker) target = target->caller;
  if (frame_is_sentinel(target)) {
    walker_start_at_context(&walker, vm, target->self);
    // A chain that leads back into this segment is cyclic; the general way copes with that.
    if (walker.frame != NULL) return false;
    for (; !walker_at_end(&walker) && !is_at(&walker, sender); walker_advance(&walker)) {
      if (walker.frame != NULL) return false;
    }
    if (walker_at_end(&walker)) return false;
    kill_until(vm, segment->sentinel->self, sender);
    segment->sentinel->self = sender;
    segment->sentinel->context = context;
  } else {
    walker_start_at_frame(&walker, vm, target);
    const uint32_t innermost = walker.at.level;
    while (walker.at.level > 0 && !is_at(&walker, sender)) walker_advance(&walker);
    if (!is_at(&walker, sender)) return false;
    // The activations inlined above the sender end here, so they want frames of their own.
    if (walker.at.level != innermost)
      target = frame_separate(vm, target, walker.at.level + 1)->caller;
  }
  frame->caller = target;
  return true;
}

void unwind_terminate_to(Vm *vm, Oop context, Oop sender) {
  if (sender == vm_nil(vm) ? context_store(vm, context, CONTEXT_SENDER, sender)
                           : context != sender && relink_frame(vm, context, sender))
    return;
  context_make_plain(vm, context);
  const Oop first = object_slot_followed(context, CONTEXT_SENDER);
  Walker walker;
  walker_start_at_context(&walker, vm, first);
  if (context != sender && walk_to(&walker, sender)) kill_until(vm, first, sender);
  heap_store(&vm->heap, context, CONTEXT_SENDER, sender);
}

// 0 if the closure has none.
static Oop home_of(const Vm *vm, Oop closure) {
  for (int nesting = 0; nesting < MAX_CLOSURE_NESTING; nesting++) {
    if (!oop_has_pointers(closure) || object_slot_count(closure) == 0) return 0;
    const Oop outer = object_slot_followed(closure, CLOSURE_OUTER_CONTEXT);
    if (!context_is_well_formed(outer)) return 0;
    closure = object_slot_followed(outer, CONTEXT_CLOSURE);
    if (closure == vm_nil(vm)) return outer;
  }
  return 0;
}

// The usual case: the home has a frame of its own close by, and nothing in between is marked.
static bool return_within_segment(Vm *vm, Oop home) {
  const Oop marker = object_slot(home, CONTEXT_SENDER);
  Frame *frame = vm->frame->caller;
  for (; !frame_is_sentinel(frame) && frame_marker(frame) != marker; frame = frame->caller) {
    if (frame_may_be_marked(frame, MARKER_UNWIND)) return false;
  }
  if (frame_is_sentinel(frame) || frame->context != home || frame_is_sentinel(frame->caller) ||
      (frame_is_optimized(frame) && frame_may_be_marked(frame, MARKER_UNWIND))) {
    return false;
  }
  vm->frame = frame->caller;
  return true;
}

static Oop send_to_active_context(Vm *vm, SpecialObject selector, uint32_t argument_count,
                                  Oop value, Oop second) {
  if (frame_is_optimized(vm->frame)) frame_separate(vm, vm->frame, 0);
  return send_from_vm(vm, selector, frame_context(vm, vm->frame), argument_count, value, second);
}

static bool sender_is_alive(Walker walker) {
  walker_advance(&walker);
  return walker.frame != NULL || (walker.at.context != 0 &&
                                  oop_is_small_integer(object_slot(walker.at.context, CONTEXT_PC)));
}

static Oop return_past_segment(Vm *vm, Oop home, Oop value) {
  Frame *sentinel = vm->stacks->current->sentinel;
  vm->frame = sentinel;
  kill_until(vm, sentinel->self, home);
  context_make_plain(vm, home);
  sentinel->self = object_slot_followed(home, CONTEXT_SENDER);
  sentinel->context = home;
  sentinel->resume = vm->resume_base_with_value;
  context_kill(vm, home);
  return value;
}

Oop unwind_return_from_home(Vm *vm, Oop value) {
  if (frame_is_optimized(vm->frame)) {
    ActivationCursor innermost;
    vm->optimizer->innermost_activation(vm, vm->frame, &innermost);
    if (innermost.level > 0) frame_separate(vm, vm->frame, innermost.level);
  }
  const Oop home = home_of(vm, *frame_slot(vm->frame, frame_routine(vm->frame), -1));
  if (home != 0 && return_within_segment(vm, home)) return value;

  Walker walker;
  walker_start_at_frame(&walker, vm, vm->frame->caller);
  if (home != 0 && walker_find_marker(&walker, MARKER_UNWIND, home)) {
    const Oop protected = walker_context(&walker);
    if (walk_to(&walker, home)) {
      return send_to_active_context(vm, SPECIAL_SELECTOR_ABOUT_TO_RETURN, 2, value, protected);
    }
  }
  if (home == 0 || walker_at_end(&walker) || !sender_is_alive(walker)) {
    return send_to_active_context(vm, SPECIAL_SELECTOR_CANNOT_RETURN, 1, value, 0);
  }
  if (walker.frame == NULL ||
      stack_segment_at(vm, (uintptr_t)walker.frame) != vm->stacks->current) {
    return return_past_segment(vm, home, value);
  }
  vm->frame = (walker.at.level == 0 ? walker.frame : walker_separate(&walker))->caller;
  return value;
}
