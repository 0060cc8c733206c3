#include "vm/runtime/frames/context.h"

#include "vm/runtime/frames/walker.h"

void context_widow(const Vm *vm, Oop context) {
  context_kill(vm, context);
  const Oop method = object_slot_followed(context, CONTEXT_METHOD);
  const Oop closure = object_slot_followed(context, CONTEXT_CLOSURE);
  if (!oop_is_compiled_code(method)) return;
  uint32_t size = method_temp_count(method);
  if (closure != vm_nil(vm) && !method_header_is_sista(method_header(method))) {
    // A V3 block shares its method's header.
    const size_t slots = oop_has_pointers(closure) ? object_slot_count(closure) : 0;
    size = slots < V3_CLOSURE_FIRST_COPIED
               ? 0
               : context_plain_stack_size(context) + (uint32_t)slots - V3_CLOSURE_FIRST_COPIED;
  }
  for (uint32_t slot = context_plain_stack_size(context);
       slot < size && CONTEXT_FIXED_SLOTS + slot < object_slot_count(context); slot++) {
    object_init_slot(context, CONTEXT_FIXED_SLOTS + slot, vm_nil(vm));
    object_init_slot(context, CONTEXT_STACK_POINTER, small_integer_from(slot + 1));
  }
}

void context_push(Vm *vm, Oop context, Oop value) {
  const uint32_t size = context_plain_stack_size(context);
  if (CONTEXT_FIXED_SLOTS + size >= object_slot_count(context) ||
      !oop_is_small_integer(object_slot(context, CONTEXT_STACK_POINTER)))
    return;
  object_init_slot(context, CONTEXT_STACK_POINTER, small_integer_from(size + 1));
  heap_store(&vm->heap, context, CONTEXT_FIXED_SLOTS + size, value);
}

void context_move(Vm *vm, Oop context, Oop larger) {
  const uint32_t size = context_plain_stack_size(context);
  memcpy(object_slots(larger), object_slots(context), (CONTEXT_FIXED_SLOTS + size) * sizeof(Oop));
  if (oop_is_small_integer(object_slot(context, CONTEXT_STACK_POINTER))) {
    object_init_slot(larger, CONTEXT_STACK_POINTER, small_integer_from(size));
  }
  heap_replace(&vm->heap, context, larger);
}

// The usual case, without a walker: the frame of a married context, if that is in the current
// segment and the context is its outermost activation's; else NULL.
ALWAYS_INLINE Frame *own_frame(Vm *vm, Oop context) {
  const Oop marker = object_slot(context, CONTEXT_SENDER);
  Frame *frame = vm->frame;
  const Segment *current = vm->stacks->current;
  if (current == NULL || marker <= frame_marker(current->sentinel)) return NULL;
  while (frame_marker(frame) > marker) frame = frame->caller;
  return frame_marker(frame) == marker && frame->context == context ? frame : NULL;
}

// Every access starts here.
ALWAYS_INLINE bool may_have_frame(Vm *vm, Oop context) {
  vm->statistics.contexts_opened++;
  return context_is_well_formed(context) && context_is_married(context);
}

// Whether it stands for an activation in a frame, at which `walker` then is.
static bool locate(Vm *vm, Oop context, Walker *walker) {
  if (!may_have_frame(vm, context)) return false;
  walker_start_at_context(walker, vm, context);
  return walker->frame != NULL;
}

// The same, for access to the stack. The top of a suspended process has a value that is not in its
// frame yet, so that one becomes plain.
static bool locate_stack(Vm *vm, Oop context, Walker *walker) {
  if (!locate(vm, context, walker)) return false;
  Segment *segment = stack_segment_at(vm, (uintptr_t)walker->frame);
  if (segment == vm->stacks->current || segment->top != walker->frame) return true;
  stack_flush(vm, segment);
  return false;
}

// The frame's word for a stack slot, or NULL if that is not in use.
static Oop *stack_slot(Walker *walker, uint32_t slot) {
  if (slot >= position_depth(walker_position(walker))) return NULL;
  Frame *frame = walker_separate(walker);
  return frame_slot(frame, frame->routine, (int32_t)slot);
}

OUT_OF_LINE uint32_t stack_size_by_walking(Vm *vm, Oop context) {
  Walker walker;
  return locate_stack(vm, context, &walker) ? position_depth(walker_position(&walker))
                                            : context_plain_stack_size(context);
}

uint32_t context_stack_size(Vm *vm, Oop context) {
  if (!may_have_frame(vm, context))
    return context_is_well_formed(context) ? context_plain_stack_size(context) : 0;
  const Frame *frame = own_frame(vm, context);
  return frame != NULL && !frame_is_optimized(frame) ? position_depth(frame_position(vm, frame))
                                                     : stack_size_by_walking(vm, context);
}

OUT_OF_LINE Oop fetch_plain(Vm *vm, Oop context, uint32_t index) {
  return index < object_pointer_slot_count(context) ? heap_fetch(&vm->heap, context, index)
                                                    : vm_nil(vm);
}

OUT_OF_LINE Oop fetch_by_walking(Vm *vm, Oop context, uint32_t index) {
  Walker walker;
  if (index == CONTEXT_SENDER && locate(vm, context, &walker)) {
    if (walker.at.level == 0 && frame_is_sentinel(walker.frame->caller))
      return walker.frame->caller->self;
    walker_advance(&walker);
    return walker_context(&walker);
  }
  if (index == CONTEXT_PC && locate(vm, context, &walker)) {
    return small_integer_from(position_pc(walker.at.routine, walker_position(&walker)));
  }
  if (index == CONTEXT_STACK_POINTER && locate_stack(vm, context, &walker)) {
    return small_integer_from(position_depth(walker_position(&walker)));
  }
  if (index >= CONTEXT_FIXED_SLOTS && locate_stack(vm, context, &walker)) {
    const Oop *slot = stack_slot(&walker, index - CONTEXT_FIXED_SLOTS);
    return slot != NULL ? *slot : vm_nil(vm);
  }
  return fetch_plain(vm, context, index);
}

OUT_OF_LINE Oop sender_in_optimized_frame(Vm *vm, Oop context, const Frame *caller) {
  const Oop known = vm->optimizer->innermost_context(vm, caller);
  return known != 0 ? known : fetch_by_walking(vm, context, CONTEXT_SENDER);
}

Oop context_fetch(Vm *vm, Oop context, uint32_t index) {
  if (!may_have_frame(vm, context)) return fetch_plain(vm, context, index);
  Frame *frame = own_frame(vm, context);
  if (frame != NULL && index == CONTEXT_SENDER) {
    Frame *caller = frame->caller;
    return frame_is_sentinel(caller)    ? caller->self
           : frame_is_optimized(caller) ? sender_in_optimized_frame(vm, context, caller)
                                        : frame_context(vm, caller);
  }
  return index == CONTEXT_STACK_POINTER && frame != NULL && !frame_is_optimized(frame)
             ? small_integer_from(context_stack_size(vm, context))
             : fetch_by_walking(vm, context, index);
}

Oop *context_live_temporary(Vm *vm, Oop context, uint64_t slot) {
  Frame *frame = may_have_frame(vm, context) ? own_frame(vm, context) : NULL;
  return frame != NULL && !frame_is_optimized(frame) && slot < frame->routine->temp_count
             ? frame_slot(frame, frame->routine, (int32_t)slot)
             : NULL;
}

// What it has called keeps its frames, if they are running. Those of a suspended process whose
// stack is being rewritten would seldom be returned to, and would hold on to their segment.
static void flush_through(Vm *vm, const Frame *frame) {
  Segment *segment = stack_segment_at(vm, (uintptr_t)frame);
  Frame *callee = vm->frame;
  if (segment != vm->stacks->current || callee == frame) {
    stack_flush(vm, segment);
    return;
  }
  while (callee->caller != frame) callee = callee->caller;
  stack_flush_below(vm, callee);
}

OUT_OF_LINE const Frame *frame_by_walking(Vm *vm, Oop context) {
  Walker walker;
  return locate(vm, context, &walker) ? walker.frame : NULL;
}

void context_make_plain(Vm *vm, Oop context) {
  if (!may_have_frame(vm, context)) return;
  const Frame *frame = own_frame(vm, context);
  if (frame == NULL) frame = frame_by_walking(vm, context);
  if (frame != NULL) flush_through(vm, frame);
}

static bool is_married_into_current_segment(Vm *vm, Oop value) {
  return context_is_well_formed(value) && context_is_married(value) &&
         stack_segment_at(vm, object_slot(value, CONTEXT_SENDER)) == vm->stacks->current;
}

OUT_OF_LINE bool store_by_walking(Vm *vm, Oop context, uint32_t slot, Oop value) {
  Walker walker;
  if (!locate_stack(vm, context, &walker)) return false;
  Oop *place = stack_slot(&walker, slot);
  if (place != NULL) *place = value;
  return true;
}

// Answers whether its frame could take the store. If not, the context is plain afterwards.
OUT_OF_LINE bool store_in_frame(Vm *vm, Oop context, uint32_t index, Oop value) {
  if (index >= CONTEXT_FIXED_SLOTS)
    return store_by_walking(vm, context, index - CONTEXT_FIXED_SLOTS, value);
  Frame *frame = index == CONTEXT_SENDER ? own_frame(vm, context) : NULL;
  if (frame != NULL && !is_married_into_current_segment(vm, value)) {
    stack_set_sender(vm, frame, value);
    return true;
  }
  context_make_plain(vm, context);
  return false;
}

bool context_set_stack_size(Vm *vm, Oop context, uint64_t size) {
  if (!context_is_well_formed(context) || size > object_slot_count(context) - CONTEXT_FIXED_SLOTS)
    return false;
  if (UNLIKELY(context_is_married(context))) context_make_plain(vm, context);
  for (uint64_t i = context_plain_stack_size(context); i < size; i++)
    object_init_slot(context, CONTEXT_FIXED_SLOTS + i, vm_nil(vm));
  object_init_slot(context, CONTEXT_STACK_POINTER, small_integer_from((int64_t)size));
  return true;
}

bool context_store(Vm *vm, Oop context, uint32_t index, Oop value) {
  if (index == CONTEXT_STACK_POINTER && value != vm_nil(vm)) {
    return oop_is_small_integer(value) &&
           context_set_stack_size(vm, context, (uint64_t)small_integer_value(value));
  }
  if (index == CONTEXT_SENDER && oop_is_small_integer(value)) return false;
  if (!may_have_frame(vm, context) || !store_in_frame(vm, context, index, value))
    heap_store(&vm->heap, context, index, value);
  return true;
}

Oop context_clone(Vm *vm, Oop context) {
  const size_t slot_count = object_slot_count(context);
  const Oop copy =
      heap_new_pointers(&vm->heap, CLASS_INDEX_CONTEXT, FORMAT_FIXED_AND_INDEXABLE, slot_count);
  if (copy == 0) return 0;
  const size_t used = CONTEXT_FIXED_SLOTS + context_stack_size(vm, context);
  for (uint32_t i = 0; i < used && i < slot_count; i++) {
    object_init_slot(copy, i, context_fetch(vm, context, i));
  }
  return copy;
}
