#include "vm/runtime/frames/stack.h"

#include <stdlib.h>

#include "platform/virtual_memory.h"
#include "vm/runtime/frames/context.h"
#include "vm/runtime/frames/walker.h"
#include "vm/runtime/sends/routine_space.h"
#include "vm/runtime/sends/send.h"

enum {
  // For a frame that passed the check, its unchecked callee, and a primitive's spread arguments.
  SEGMENT_HEADROOM = 4 * FRAME_MAX_BYTES,
  TINY_SEGMENT_BYTES = 1024,
  TINY_SEGMENT_COUNT = 2,
  // Segments start at different cache sets. A small one still has most of its first page.
  SEGMENT_STAGGER = 320,
  SMALL_STAGGERS = 10,
  // Every scavenge reads all frames, and the start of a marking flushes the suspended ones.
  MOST_SUSPENDED_BYTES = 2 << LARGE_SEGMENT_SHIFT,
};

static bool is_small(const Stacks *stacks, const Segment *segment) {
  return segment >= stacks->segments + stacks->large_limit;
}

// Where a segment's memory starts.
static size_t offset_of(const Stacks *stacks, size_t index) {
  const size_t large = index < stacks->large_limit ? index : stacks->large_limit;
  return (large << LARGE_SEGMENT_SHIFT) + ((index - large) << SMALL_SEGMENT_SHIFT);
}

static size_t reserved_bytes(const Stacks *stacks) {
  return offset_of(stacks, stacks->large_limit + stacks->small_limit);
}

bool stack_create(Vm *vm) {
  Stacks *stacks = vm->stacks = calloc(1, sizeof(Stacks));
  if (stacks == NULL) return false;
  const bool is_tiny = (vm->options.stress & STRESS_TINY_STACKS) != 0;
  // Under a limit, the heap needs the addresses more.
  const bool is_confined = platform_address_space_left() != PLATFORM_NO_LIMIT ||
                           platform_data_space_left() != PLATFORM_NO_LIMIT;
  stacks->large_limit = is_tiny ? TINY_SEGMENT_COUNT : LARGE_SEGMENT_COUNT;
  stacks->small_limit = is_tiny ? TINY_SEGMENT_COUNT : is_confined ? 0 : SMALL_SEGMENT_COUNT;
  stacks->sentinel_routine = calloc(1, sizeof(Routine));
  stacks->memory = platform_memory_reserve(NULL, reserved_bytes(stacks));
  return stacks->sentinel_routine != NULL && stacks->memory != NULL;
}

void stack_destroy(Vm *vm) {
  Stacks *stacks = vm->stacks;
  if (stacks == NULL) return;
  if (stacks->memory != NULL) platform_memory_release(stacks->memory, reserved_bytes(stacks));
  free(stacks->sentinel_routine);
  free(stacks);
}

static Segment **free_list_of(Stacks *stacks, const Segment *segment) {
  return is_small(stacks, segment) ? &stacks->first_free_small : &stacks->first_free_large;
}

static void add_to_free_list(Stacks *stacks, Segment *segment) {
  segment->top = NULL;
  segment->next_free = *free_list_of(stacks, segment);
  *free_list_of(stacks, segment) = segment;
}

static void count_suspended(Stacks *stacks, Segment *segment, size_t bytes) {
  stacks->suspended_bytes += bytes - segment->suspended_bytes;
  segment->suspended_bytes = bytes;
}

static void release_segment(Stacks *stacks, Segment *segment) {
  count_suspended(stacks, segment, 0);
  stacks->small_in_use -= is_small(stacks, segment);
  add_to_free_list(stacks, segment);
}

static Segment *take_segment(Stacks *stacks, Segment *first_free) {
  *free_list_of(stacks, first_free) = first_free->next_free;
  stacks->small_in_use += is_small(stacks, first_free);
  return first_free;
}

// Adds one to a free list, if there are fewer than `limit` and memory allows.
static void add_segment(Vm *vm, size_t limit) {
  Stacks *stacks = vm->stacks;
  const size_t index = stacks->segment_count;
  uint8_t *start = stacks->memory + offset_of(stacks, index);
  const size_t bytes = offset_of(stacks, index + 1) - offset_of(stacks, index);
  if (index >= limit) return;
  if (index == stacks->committed_count) {
    // Under a limit there are no small ones, and each page counts.
    const size_t count = stacks->small_limit == 0 ? 1 : index / 2 + 1;
    const size_t end = index + count < limit ? index + count : limit;
    if (!platform_memory_commit(start, offset_of(stacks, end) - offset_of(stacks, index))) return;
    stacks->committed_count = (uint32_t)end;
  }
  Segment *segment = &stacks->segments[index];
  const size_t staggers = is_small(stacks, segment) ? SMALL_STAGGERS : LARGE_SEGMENT_COUNT;
  segment->sentinel = (Frame *)(start + index % staggers * SEGMENT_STAGGER);
  segment->usable_bytes = (vm->options.stress & STRESS_TINY_STACKS) != 0
                              ? TINY_SEGMENT_BYTES
                              : (uint32_t)(bytes - SEGMENT_HEADROOM - staggers * SEGMENT_STAGGER);
  add_to_free_list(stacks, segment);
  stacks->segment_count++;
}

// No segment is current. Flushing in turn costs a busy process one flush in many, and needs no
// search. A process that has not `waited` may be one of very many that run only once.
static Segment *free_segment(Vm *vm, bool has_waited) {
  Stacks *stacks = vm->stacks;
  if (stacks->first_free_large == NULL) add_segment(vm, stacks->large_limit);
  if (stacks->first_free_large != NULL) return take_segment(stacks, stacks->first_free_large);
  if (stacks->segment_count == 0) vm_fatal(vm, "out of memory for the stack");
  const bool has_all_large = stacks->segment_count >= stacks->large_limit;
  const uint32_t victim =
      (stacks->last_victim + 1) % (has_all_large ? stacks->large_limit : stacks->segment_count);
  if (has_waited && has_all_large && stacks->segments[victim].last_run == stacks->epoch) {
    if (stacks->first_free_small == NULL)
      add_segment(vm, stacks->large_limit + stacks->small_limit);
    if (stacks->first_free_small != NULL) return take_segment(stacks, stacks->first_free_small);
  }
  stacks->last_victim = victim;
  stack_flush(vm, &stacks->segments[victim]);
  return take_segment(stacks, stacks->first_free_large);
}

ALWAYS_INLINE void reset_limit(Vm *vm) {
  atomic_store(&vm->stack_limit, vm->stacks->limit);
  if (UNLIKELY(atomic_load(&vm->pending_events) != 0 ||
               (vm->options.stress & STRESS_EVENTS) != 0)) {
    atomic_store_explicit(&vm->stack_limit, 0, memory_order_relaxed);
  }
}

void stack_reset_limit(Vm *vm) { reset_limit(vm); }

ALWAYS_INLINE void make_current(Vm *vm, Segment *segment) {
  Stacks *stacks = vm->stacks;
  stacks->current = segment;
  stacks->limit = (uintptr_t)segment->sentinel + segment->usable_bytes;
  segment->last_run = stacks->epoch;
  vm->frame = segment->top;
  reset_limit(vm);
}

ALWAYS_INLINE void copy_few(Oop *to, const Oop *from, size_t count) {
  for (; count != 0; count--) {
    to[count - 1] = from[count - 1];
    __asm__("");  // Too short to gain from becoming a call or vector code.
  }
}

static void write_context(Vm *vm, Frame *frame, Position position, Oop sender) {
  const Routine *routine = frame->routine;
  const Oop context = frame->context;
  const uint32_t depth = position_depth(position);
  Oop *slots = object_slots(context);
  slots[CONTEXT_SENDER] = sender;
  slots[CONTEXT_PC] = small_integer_from(position_pc(routine, position));
  slots[CONTEXT_STACK_POINTER] = small_integer_from(depth);
  const uint32_t arguments = routine->argument_count;
  copy_few(slots + CONTEXT_FIXED_SLOTS, (Oop *)frame - arguments, arguments);
  copy_few(slots + CONTEXT_FIXED_SLOTS + arguments, frame->slots, (size_t)depth - arguments);
  if (!object_has_flag(context, HEADER_REMEMBERED)) {
    barrier_after_bulk_store(&vm->heap.barrier, context, 0, CONTEXT_FIXED_SLOTS + depth);
  }
}

// From an unoptimised frame to the sentinel. Answers the first one's context.
static Oop write_contexts(Vm *vm, Frame *first) {
  vm->statistics.segment_flushes++;
  const Oop context = frame_context(vm, first);
  for (Frame *frame = first; !frame_is_sentinel(frame); frame = frame->caller) {
    Frame *caller = frame->caller;
    const Oop sender = frame_is_sentinel(caller) ? caller->self : frame_context(vm, caller);
    write_context(vm, frame, frame_position(vm, frame), sender);
    vm->statistics.frames_flushed++;
  }
  return context;
}

ALWAYS_INLINE void link_to_sentinel(Vm *vm, Frame *frame, Oop sender) {
  Frame *sentinel = vm->stacks->current->sentinel;
  sentinel->self = sender;
  sentinel->context = frame_context(vm, frame);
  frame->caller = sentinel;
}

// A routine that names its context, and then has it rewritten, mostly does so at every call.
OUT_OF_LINE void deoptimize_for_rewriting(Vm *vm, Frame *callee) {
  for (Frame *frame = callee->caller; !frame_is_sentinel(frame); frame = frame->caller) {
    if (frame_is_optimized(frame) && frame_routine(frame)->uses_context)
      vm->optimizer->context_demanded(vm, frame, NULL);
  }
  frames_deoptimize_below(vm, callee);
}

void stack_flush_below(Vm *vm, Frame *frame) {
  uintptr_t codes = 0;
  for (const Frame *each = frame->caller; each != NULL; each = each->caller) codes |= each->code;
  if ((codes & FRAME_OPTIMIZED) != 0) deoptimize_for_rewriting(vm, frame);
  link_to_sentinel(vm, frame, write_contexts(vm, frame->caller));
}

static bool has_any_context(Vm *vm, Frame *frame) {
  if (frame->context != 0 || !frame_is_optimized(frame)) return frame->context != 0;
  Walker walker;
  walker_start_at_frame(&walker, vm, frame);
  while (walker.at.context == 0 && walker.at.level > 0) walker_advance(&walker);
  return walker.at.context != 0;
}

// Of the former senders, the image can reach none above the first that has a context.
void stack_set_sender(Vm *vm, Frame *frame, Oop sender) {
  while (!frame_is_sentinel(frame->caller) && !has_any_context(vm, frame->caller))
    frame->caller = frame->caller->caller;
  if (!frame_is_sentinel(frame->caller)) stack_flush_below(vm, frame);
  link_to_sentinel(vm, frame, sender);
}

void stack_flush(Vm *vm, Segment *segment) {
  frames_deoptimize_in(vm, segment, NULL);
  Frame *top = stack_top_of(vm, segment);
  if (frame_is_sentinel(top)) return;
  const bool awaits_value = frame_position(vm, top).awaits_value;
  const Oop top_context = write_contexts(vm, top);
  if (segment == vm->stacks->current) {
    vm->frame = segment->sentinel;
    vm->frame->self = top_context;
    vm->frame->context = 0;
    vm->frame->resume = awaits_value ? vm->resume_base_with_value : vm->resume_base;
  } else {
    if (awaits_value) context_push(vm, top_context, segment->pending_value);
    release_segment(vm->stacks, segment);
  }
}

void stack_flush_if_ended(Vm *vm) {
  Segment *segment = vm->stacks->current;
  if (vm->frame->caller == segment->sentinel && segment->sentinel->self == vm_nil(vm))
    stack_flush(vm, segment);
}

void stack_flush_suspended(Vm *vm) {
  for (uint32_t i = 0; i < vm->stacks->segment_count; i++) {
    Segment *segment = &vm->stacks->segments[i];
    if (segment->top != NULL && segment != vm->stacks->current) stack_flush(vm, segment);
  }
}

static void flush_small(Vm *vm, bool spares_recent) {
  Stacks *stacks = vm->stacks;
  for (uint32_t i = stacks->large_limit; stacks->small_in_use != 0 && i < stacks->segment_count;
       i++) {
    Segment *segment = &stacks->segments[i];
    if (segment->top != NULL && segment != stacks->current &&
        !(spares_recent && segment->last_run == stacks->epoch))
      stack_flush(vm, segment);
  }
}

void stack_flush_small(Vm *vm) { flush_small(vm, false); }

void stack_flush_stale(Vm *vm) {
  Stacks *stacks = vm->stacks;
  if (stacks->small_in_use == 0 && stacks->segment_count > stacks->large_limit) {
    const size_t start = offset_of(stacks, stacks->large_limit);
    const size_t end = offset_of(stacks, stacks->committed_count);
    stacks->segment_count = stacks->committed_count = stacks->large_limit;
    stacks->first_free_small = NULL;
    platform_memory_decommit(stacks->memory + start, end - start);
  }
  flush_small(vm, true);
  stacks->epoch++;
}

static void end_marriage(void *vm, Oop context) {
  if (context_is_well_formed(context) && context_is_married(context)) context_widow(vm, context);
}

void stack_flush_all(Vm *vm) {
  stack_flush_suspended(vm);
  stack_flush(vm, vm->stacks->current);
  heap_each_instance(&vm->heap, heap_class_at(&vm->heap, CLASS_INDEX_CONTEXT), end_marriage, vm);
}

void stack_flush_frames_of(Vm *vm, Oop method) {
  for (uint32_t i = 0; i < vm->stacks->segment_count; i++) {
    Segment *segment = &vm->stacks->segments[i];
    Frame *frame = stack_top_of(vm, segment);
    while (frame != NULL && frame_routine(frame)->method != method) frame = frame->caller;
    if (frame != NULL) stack_flush(vm, segment);
  }
}

OUT_OF_LINE Oop make_innermost_context(Vm *vm) {
  Walker walker;
  walker_start_at_frame(&walker, vm, vm->frame);
  // Being interrupted in a loop is no reason to stop inlining it.
  if (walker.at.level != 0 && walker.at.context == 0 && !walker_position(&walker).awaits_value) {
    walker_start_at_frame(&walker, vm, frame_deoptimize(vm, vm->frame));
  }
  return walker_context(&walker);
}

OUT_OF_LINE Oop suspend_at_base(Vm *vm, Oop value) {
  const Oop context = vm->frame->self;
  if (vm->frame->resume == vm->resume_base_with_value && context_is_well_formed(context)) {
    context_make_plain(vm, context);
    context_push(vm, context, value);
  }
  release_segment(vm->stacks, vm->stacks->current);
  vm->stacks->current = NULL;
  return context;
}

Oop stack_suspend(Vm *vm, Oop value) {
  if (UNLIKELY(frame_is_sentinel(vm->frame))) return suspend_at_base(vm, value);
  Oop context = frame_is_optimized(vm->frame) ? vm->optimizer->innermost_context(vm, vm->frame)
                                              : vm->frame->context;
  if (UNLIKELY(context == 0)) context = make_innermost_context(vm);
  Segment *segment = vm->stacks->current;
  segment->top = vm->frame;
  segment->pending_value = value;
  segment->top_context = context;
  count_suspended(vm->stacks, segment, (uintptr_t)segment->top - (uintptr_t)segment->sentinel);
  vm->stacks->current = NULL;
  return context;
}

// The segment whose innermost activation this is, or NULL. None is current.
ALWAYS_INLINE Segment *segment_topped_by(Vm *vm, Oop context) {
  if (!context_is_well_formed(context) || !context_is_married(context)) return NULL;
  Segment *segment = stack_segment_at(vm, object_slot(context, CONTEXT_SENDER));
  return segment != NULL && segment->top_context == context ? segment : NULL;
}

static void start_segment(Vm *vm, Segment *segment, Oop context, const void *resume) {
  *segment->sentinel =
      (Frame){.routine = vm->stacks->sentinel_routine, .resume = resume, .self = context};
  segment->top = segment->sentinel;
  make_current(vm, segment);
}

void stack_outgrow_segment(Vm *vm) {
  Stacks *stacks = vm->stacks;
  if (!is_small(stacks, stacks->current)) return;
  const Frame *sentinel = vm->frame;
  release_segment(stacks, stacks->current);
  stacks->current = NULL;
  start_segment(vm, free_segment(vm, false), sentinel->self, sentinel->resume);
}

OUT_OF_LINE void flush_excess(Vm *vm) {
  Stacks *stacks = vm->stacks;
  while (stacks->suspended_bytes > MOST_SUSPENDED_BYTES) {
    stacks->last_victim = (stacks->last_victim + 1) % stacks->segment_count;
    Segment *victim = &stacks->segments[stacks->last_victim];
    if (victim->top != NULL) stack_flush(vm, victim);
  }
}

OUT_OF_LINE Oop resume_at_base(Vm *vm, Oop context) {
  const bool has_waited =
      context_is_well_formed(context) && object_slot(context, CONTEXT_SENDER) != vm_nil(vm);
  start_segment(vm, free_segment(vm, has_waited), context, vm->resume_base);
  return vm_nil(vm);
}

Oop stack_resume(Vm *vm, Oop context) {
  if (UNLIKELY(vm->stacks->suspended_bytes > MOST_SUSPENDED_BYTES)) flush_excess(vm);
  Segment *segment = segment_topped_by(vm, context);
  if (segment == NULL) return resume_at_base(vm, context);
  make_current(vm, segment);
  return segment->pending_value;
}

void stack_resume_awaiting(Vm *vm, Oop context) {
  Segment *segment = segment_topped_by(vm, context);
  if (segment != NULL) {
    make_current(vm, segment);
    return;
  }
  if (context_is_well_formed(context)) {
    context_make_plain(vm, context);
    const uint32_t size = context_plain_stack_size(context);
    if (size > 0) object_init_slot(context, CONTEXT_STACK_POINTER, small_integer_from(size - 1));
  }
  start_segment(vm, free_segment(vm, false), context, vm->resume_base_with_value);
}

// The routine that a plain context runs, or NULL if it is dead or makes no sense.
OUT_OF_LINE Routine *routine_of_any_context(Vm *vm, Oop context) {
  const Oop method = heap_fetch(&vm->heap, context, CONTEXT_METHOD);
  const Oop closure = heap_fetch(&vm->heap, context, CONTEXT_CLOSURE);
  if (!oop_is_small_integer(object_slot(context, CONTEXT_PC) &
                            object_slot(context, CONTEXT_STACK_POINTER)) ||
      !oop_is_compiled_code(method)) {
    return NULL;
  }
  Routine *routine =
      closure == vm_nil(vm) ? routine_of_method(vm, method) : routine_of_closure(vm, closure);
  if (routine != NULL && routine->method != method) {
    routine = routine->start_pc != 0
                  ? NULL
                  : routine_of_block(vm, method, routine->argument_count, routine->copied_count);
  }
  if (routine == NULL) return NULL;
  return routine_for_receiver(vm, routine, heap_fetch(&vm->heap, context, CONTEXT_RECEIVER));
}

// The same, quickly if it has been decoded as it is needed, and nothing has been replaced.
ALWAYS_INLINE Routine *routine_of_context(Vm *vm, Oop context) {
  const Oop method = object_slot(context, CONTEXT_METHOD);
  const Oop closure = object_slot(context, CONTEXT_CLOSURE);
  const Oop receiver = object_slot(context, CONTEXT_RECEIVER);
  Routine *routine = oop_is_compiled_code(method) ? routine_space_find(vm, method) : NULL;
  return LIKELY(routine != NULL && !routine->checks_fields &&
                oop_is_small_integer(object_slot(context, CONTEXT_PC) &
                                     object_slot(context, CONTEXT_STACK_POINTER)) &&
                (closure == vm_nil(vm)
                     ? !routine->is_block
                     : routine_space_find_block(vm, closure, routine->argument_count) == routine) &&
                !oop_is_forwarder(receiver) && routine_fits_receiver(routine, receiver))
             ? routine
             : routine_of_any_context(vm, context);
}

// A married context must be able to hold its frame.
OUT_OF_LINE Oop lengthen_for(Vm *vm, Oop context, const Routine *routine) {
  const Oop larger = heap_allocate_small(&vm->heap, CLASS_INDEX_CONTEXT, FORMAT_FIXED_AND_INDEXABLE,
                                         CONTEXT_FIXED_SLOTS + routine->context_slots);
  context_move(vm, context, larger);
  return larger;
}

// The image may leave more or fewer values on a context's stack than its pc implies. Bytecodes
// find temporaries from the bottom and operands from the top, so taking each from its own end
// gives the frame the verified depth and the same behaviour.
OUT_OF_LINE void fill_slots_from_both_ends(Vm *vm, Frame *frame, Oop context, bool takes_value,
                                           Oop value) {
  const Routine *routine = frame->routine;
  const Oop *stack = object_slots(context) + CONTEXT_FIXED_SLOTS;
  const int32_t stored = (int32_t)context_plain_stack_size(context);
  const int32_t size = stored + takes_value;
  const int32_t depth = frame->next->depth;
  for (int32_t slot = 0; slot < depth; slot++) {
    const int32_t source = slot < routine->temp_count ? slot : slot + size - depth;
    *frame_slot(frame, routine, slot) = source < 0 || source >= size ? vm_nil(vm)
                                        : source == stored           ? value
                                                                     : stack[source];
  }
}

ALWAYS_INLINE void fill_slots(Vm *vm, Frame *frame, Oop context, bool takes_value, Oop value) {
  const size_t arguments = frame->routine->argument_count;
  const size_t stored = context_plain_stack_size(context);
  const Oop *stack = object_slots(context) + CONTEXT_FIXED_SLOTS;
  if (LIKELY(stored + takes_value == frame->next->depth && stored >= arguments)) {
    frame->slots[stored - arguments] = value;
    copy_few((Oop *)frame - arguments, stack, arguments);
    copy_few(frame->slots, stack + arguments, stored - arguments);
  } else {
    fill_slots_from_both_ends(vm, frame, context, takes_value, value);
  }
  if (stored > arguments)
    object_init_slot(context, CONTEXT_STACK_POINTER, small_integer_from((int64_t)arguments));
}

// The culprit is the context that last ran at the base, which has returned, and otherwise the one
// that was to be resumed.
__attribute__((cold)) OUT_OF_LINE Oop cannot_resume(Vm *vm, Oop value) {
  Frame *sentinel = vm->frame;
  const Oop target = sentinel->self;
  Oop culprit = sentinel->context != 0 ? sentinel->context : target;
  if (!context_is_well_formed(culprit)) vm_fatal(vm, "a process has no context to run");
  context_make_plain(vm, culprit);
  if (culprit != target && context_is_well_formed(target)) {
    heap_store(&vm->heap, culprit, CONTEXT_SENDER, target);
  }
  sentinel->self = culprit;
  sentinel->context = 0;
  sentinel->resume = vm->resume_base_with_value;
  return send_from_vm(vm, SPECIAL_SELECTOR_CANNOT_RETURN, culprit, 1, value, 0);
}

Oop stack_enter_base(Vm *vm, Oop value) {
  Frame *sentinel = vm->frame;
  const bool takes_value = sentinel->resume == vm->resume_base_with_value;
  Oop context = object_follow(sentinel->self);
  if (!takes_value) value = vm_nil(vm);
  if (!context_is_well_formed(context)) return cannot_resume(vm, value);
  if (UNLIKELY(context_is_married(context))) context_make_plain(vm, context);
  Routine *routine = routine_of_context(vm, context);
  Instruction *next =
      routine != NULL
          ? routine_instruction_at(routine, small_integer_value(object_slot(context, CONTEXT_PC)))
          : NULL;
  if (next == NULL) return cannot_resume(vm, value);

  if (UNLIKELY(object_slot_count(context) < (size_t)CONTEXT_FIXED_SLOTS + routine->max_depth))
    context = lengthen_for(vm, context, routine);
  const Oop self = object_slot(context, CONTEXT_RECEIVER);
  sentinel->self = object_slot_followed(context, CONTEXT_SENDER);
  sentinel->context = context;
  sentinel->resume = vm->resume_base_with_value;
  Frame *frame = (Frame *)(sentinel->slots + 1 + routine->argument_count);
  frame_rebuild(vm, frame, sentinel, routine, self, context, next, false);
  sentinel->slots[0] = routine->is_block ? object_slot(context, CONTEXT_CLOSURE) : self;
  fill_slots(vm, frame, context, takes_value, value);
  object_init_slot(context, CONTEXT_PC, vm_nil(vm));
  vm->frame = frame;
  const void *code = routine->baseline != NULL ? vm->baseline->return_entry(routine, next) : NULL;
  if (code == NULL) return vm_nil(vm);
  frame->resume = code;
  return *frame_slot(frame, routine, next->depth - 1);
}

// A become may have given a running method a receiver that lacks its fields.
static void keep_fields_in_bounds(Vm *vm, Frame *frame) {
  if (routine_fits_receiver(frame->routine, frame->self)) return;
  const Position position = frame_position(vm, frame);
  Routine *checking = routine_checking_fields(vm, frame->routine);
  frame_set_position(vm, frame,
                     checking->instructions + (position.next - frame->routine->instructions),
                     position.awaits_value);
  frame->routine = checking;
}

static void visit_frame(Vm *vm, Frame *frame, HeapVisitor *visitor) {
  Routine *routine = frame_routine(frame);
  for (Oop *slot = frame_slot(frame, routine, -1); slot < (Oop *)frame; slot++) {
    heap_visit(visitor, slot);
  }
  heap_visit(visitor, &frame->context);
  if (visitor->pass == HEAP_PASS_MARK) heap_visit(visitor, &routine->method);
  if (frame_is_optimized(frame)) {
    vm->optimizer->visit_frame(vm, frame, visitor);
    return;
  }
  for (Oop *slot = &frame->self, *end = frame_free_room(vm, frame); slot < end; slot++) {
    heap_visit(visitor, slot);
  }
  if (visitor->pass == HEAP_PASS_BECOME) keep_fields_in_bounds(vm, frame);
}

void stack_visit(Vm *vm, HeapVisitor *visitor) {
  for (uint32_t i = 0; i < vm->stacks->segment_count; i++) {
    Segment *segment = &vm->stacks->segments[i];
    Frame *frame = stack_top_of(vm, segment);
    if (frame == NULL) continue;
    if (segment != vm->stacks->current) {
      heap_visit(visitor, &segment->pending_value);
      heap_visit(visitor, &segment->top_context);
    }
    for (; !frame_is_sentinel(frame); frame = frame->caller) visit_frame(vm, frame, visitor);
    heap_visit(visitor, &frame->self);
    heap_visit(visitor, &frame->context);
  }
}
