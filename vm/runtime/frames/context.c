#include "vm/runtime/frames/context.h"

#include "vm/runtime/frames/walker.h"

uint32_t context_plain_stack_size(Oop context) {
  return (uint32_t)object_pointer_slot_count(context) - CONTEXT_FIXED_SLOTS;
}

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

// The usual case, without a walker: its frame if that is in the current segment and the context is
// its outermost activation's; else NULL.
static inline Frame *own_frame(Vm *vm, Oop context) {
  vm->statistics.contexts_opened++;
  const Oop marker = object_slot(context, CONTEXT_SENDER);
  Frame *frame = vm->frame;
  const Segment *current = vm->stacks->current;
  if (!oop_is_small_integer(marker) || current == NULL || marker <= frame_marker(current->sentinel))
    return NULL;
  while (frame_marker(frame) > marker) frame = frame->caller;
  return frame_marker(frame) == marker && frame->context == context ? frame : NULL;
}

// Whether it stands for an activation in a frame, at which `walker` then is.
static bool locate(Vm *vm, Oop context, Walker *walker) {
  vm->statistics.contexts_opened++;
  if (!context_is_well_formed(context) || !context_is_married(context)) return false;
  Frame *frame = own_frame(vm, context);
  if (frame != NULL) {
    walker_start_at_outermost(walker, vm, frame);
    return true;
  }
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

uint32_t context_stack_size(Vm *vm, Oop context) {
  const Frame *frame = own_frame(vm, context);
  if (context_is_well_formed(context) && !context_is_married(context))
    return context_plain_stack_size(context);
  if (frame != NULL && !frame_is_optimized(frame)) return position_depth(frame_position(vm, frame));
  Walker walker;
  if (locate_stack(vm, context, &walker)) return position_depth(walker_position(&walker));
  return context_is_well_formed(context) ? context_plain_stack_size(context) : 0;
}

__attribute__((noinline)) static Oop fetch_by_walking(Vm *vm, Oop context, uint32_t index) {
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
  return index < object_pointer_slot_count(context) ? heap_fetch(&vm->heap, context, index)
                                                    : vm_nil(vm);
}

Oop context_fetch(Vm *vm, Oop context, uint32_t index) {
  Frame *frame = own_frame(vm, context);
  if (frame != NULL && index == CONTEXT_SENDER && !frame_is_optimized(frame->caller)) {
    return frame_is_sentinel(frame->caller) ? frame->caller->self
                                            : frame_context(vm, frame->caller);
  }
  if (frame != NULL && index == CONTEXT_STACK_POINTER && !frame_is_optimized(frame))
    return small_integer_from(position_depth(frame_position(vm, frame)));
  if (frame == NULL && index < CONTEXT_FIXED_SLOTS && context_is_well_formed(context) &&
      !context_is_married(context))
    return heap_fetch(&vm->heap, context, index);
  return fetch_by_walking(vm, context, index);
}

Oop *context_live_temporary(Vm *vm, Oop context, uint64_t slot) {
  Frame *frame = own_frame(vm, context);
  return frame != NULL && !frame_is_optimized(frame) && slot < frame->routine->temp_count
             ? frame_slot(frame, frame->routine, (int32_t)slot)
             : NULL;
}

static bool is_running(const Vm *vm, const Frame *frame) {
  return stack_segment_at(vm, (uintptr_t)frame) == vm->stacks->current;
}

// What it has called keeps its frames, if they are running. Those of a suspended process whose
// stack is being rewritten would seldom be returned to, and would hold on to their segment.
void context_make_plain(Vm *vm, Oop context) {
  Walker walker;
  if (!locate(vm, context, &walker)) return;
  Segment *segment = stack_segment_at(vm, (uintptr_t)walker.frame);
  Frame *callee = stack_top_of(vm, segment);
  if (callee == walker.frame || !is_running(vm, callee)) {
    stack_flush(vm, segment);
    return;
  }
  while (callee->caller != walker.frame) callee = callee->caller;
  stack_flush_below(vm, callee);
}

static bool is_storable(const Vm *vm, Oop context, uint32_t index, Oop value) {
  if (index == CONTEXT_SENDER) return !oop_is_small_integer(value);
  if (index != CONTEXT_STACK_POINTER || value == vm_nil(vm)) return true;
  return oop_is_small_integer(value) && small_integer_value(value) >= 0 &&
         (size_t)small_integer_value(value) + CONTEXT_FIXED_SLOTS <= object_slot_count(context);
}

static bool is_married_into(Vm *vm, Oop value, const Frame *frame) {
  return context_is_well_formed(value) && context_is_married(value) &&
         stack_segment_at(vm, object_slot(value, CONTEXT_SENDER)) ==
             stack_segment_at(vm, (uintptr_t)frame);
}

// Answers whether its frame could take the store. If not, the context is plain afterwards.
__attribute__((noinline)) static bool store_in_frame(Vm *vm, Oop context, uint32_t index,
                                                     Oop value) {
  Walker walker;
  if (index >= CONTEXT_FIXED_SLOTS && locate_stack(vm, context, &walker)) {
    Oop *slot = stack_slot(&walker, index - CONTEXT_FIXED_SLOTS);
    if (slot != NULL) *slot = value;
    return true;
  }
  if (index == CONTEXT_SENDER && locate(vm, context, &walker) && walker.at.level == 0 &&
      is_running(vm, walker.frame) && !is_married_into(vm, value, walker.frame)) {
    stack_set_sender(vm, walker.frame, value);
    return true;
  }
  context_make_plain(vm, context);
  return false;
}

bool context_store(Vm *vm, Oop context, uint32_t index, Oop value) {
  if (!is_storable(vm, context, index, value)) return false;
  if (context_is_married(context) && store_in_frame(vm, context, index, value)) return true;
  if (index == CONTEXT_STACK_POINTER && oop_is_small_integer(value)) {
    for (int64_t i = context_plain_stack_size(context); i < small_integer_value(value); i++)
      object_init_slot(context, CONTEXT_FIXED_SLOTS + (size_t)i, vm_nil(vm));
  }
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
