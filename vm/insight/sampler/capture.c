#include "vm/insight/sampler/capture.h"

#include "vm/cogit/cogit.h"
#include "vm/interpreter/interpreter.h"
#include "vm/runtime/frames/stack.h"
#include "vm/runtime/scheduling/scheduler.h"

// How far up the C stack a link may lie under a helper's frames.
enum { LINK_IN_HELPER_WORDS = 2048 };

static uintptr_t c_stack_end;

void capture_adopt_thread(void) { c_stack_end = (uintptr_t)__builtin_frame_address(0); }

static bool is_frame(const Vm *vm, const Frame *frame) {
  const Segment *segment = stack_segment_at(vm, (uintptr_t)frame);
  return segment != NULL && segment == vm->stacks->current && frame >= segment->sentinel &&
         (uintptr_t)frame % sizeof(Oop) == 0 &&
         stack_segment_at(vm, (uintptr_t)(frame + 1)) == segment;
}

// Optimised code that has called out and not saved its position: the return address tells what was
// inlined there. Machine code keeps nothing else on the C stack. The zone is at rest meanwhile.
__attribute__((no_sanitize("address"))) static const void *find_link(const Vm *vm,
                                                                     const Frame *frame,
                                                                     uintptr_t link, uintptr_t sp,
                                                                     size_t words) {
  if (!is_frame(vm, frame) || !frame_is_optimized(frame)) return NULL;
  for (const uintptr_t *word = (const uintptr_t *)sp;; link = *word++) {
    if (link != 0 &&
        code_zone_owner(vm->cogit->zone, (const void *)link) == frame_optimized_header(frame))
      return (const void *)link;
    if (words-- == 0 || (uintptr_t)word >= c_stack_end) return NULL;
  }
}

static void copy_frames(const Vm *vm, const Frame *frame, RawSample *sample) {
  while (is_frame(vm, frame) && sample->frame_count < SAMPLE_MOST_FRAMES) {
    if (frame == vm->stacks->current->sentinel) {
      sample->base = frame->self;
      return;
    }
    sample->frames[sample->frame_count++] = (RawFrame){frame->code, frame->resume};
    if (frame->caller >= frame) return;
    frame = frame->caller;
  }
}

// A long primitive gives the same sample again and again, and they take no more room. With no room
// left, the last one has to stand for the rest.
static void capture(Vm *vm, const RawSample *head, const Frame *frame, const void *link,
                    SampleBuffer *buffer) {
  const size_t most_words = raw_sample_words(&(RawSample){.frame_count = SAMPLE_MOST_FRAMES});
  RawSample *sample = (RawSample *)(buffer->words + buffer->used), *last = buffer->last;
  if (buffer->used + most_words <= SAMPLE_BUFFER_WORDS) {
    *sample = *head;
    const Oop scheduler = scheduler_object(vm);
    if (scheduler != 0) sample->process = object_slot(scheduler, SCHEDULER_ACTIVE_PROCESS);
    copy_frames(vm, frame, sample);
    if (link != NULL) sample->frames[0].resume = link;
    const size_t words = raw_sample_words(sample);
    if (last == NULL || last->frame_count != sample->frame_count ||
        memcmp(&last->place, &sample->place, (words - 1) * sizeof(uint64_t)) != 0) {
      buffer->last = sample;
      buffer->used += words;
      return;
    }
  }
  last->count += head->count;
}

static void capture_in_c(Vm *vm, RawSample *head, uintptr_t link, uintptr_t sp,
                         SampleBuffer *buffer) {
  if (vm->helper_frame != 0) {
    const Frame *frame = (const Frame *)(vm->helper_frame & ~(uintptr_t)HELPER_IS_SLOW_PATH);
    capture(vm, head, frame, find_link(vm, frame, link, sp, LINK_IN_HELPER_WORDS), buffer);
    return;
  }
  if (vm->primitive_frame != NULL) head->primitive = vm->primitive_routine;
  capture(vm, head, vm->frame, NULL, buffer);
}

void capture_here(Vm *vm, Place place, uintptr_t subject, uint32_t count, SampleBuffer *buffer) {
  capture_in_c(vm, &(RawSample){.count = count, .place = place, .subject = subject}, 0,
               (uintptr_t)__builtin_frame_address(0), buffer);
}

static void capture_in_machine_code(Vm *vm, const PlatformRegisters *registers,
                                    SampleBuffer *buffer) {
  const RawSample head = {
      .count = 1, .place = PLACE_MACHINE_CODE, .pc = (const void *)registers->pc};
  const Frame *frame = (const Frame *)registers->general[lir_machine.hardware_numbers[REG_FRAME]];
  if (!is_frame(vm, frame)) frame = vm->frame;  // On the way to or from C.
  const size_t words = code_zone_owner(vm->cogit->zone, head.pc) == NULL ? LIR_SAVED_LINK_WORDS : 1;
  capture(vm, &head, frame, find_link(vm, frame, registers->link, registers->sp, words), buffer);
}

// Where the registers cannot be read, the runtime counts as the interpreter.
static Place place_in_c(const Vm *vm, uintptr_t pc) {
  const Activity activity = atomic_load_explicit(&vm->activity, memory_order_relaxed);
  if (activity == ACTIVITY_COMPILING) return PLACE_COMPILER;
  if (activity == ACTIVITY_OPTIMIZING) return PLACE_OPTIMIZER;
  if (vm->helper_frame != 0)
    return (vm->helper_frame & HELPER_IS_SLOW_PATH) != 0 ? PLACE_RUNTIME : PLACE_PRIMITIVE;
  if (vm->primitive_frame != NULL) return PLACE_PRIMITIVE;
  return pc == 0 || interpreter_contains(pc) ? PLACE_INTERPRETER : PLACE_RUNTIME;
}

void capture_interrupted(Vm *vm, const PlatformRegisters *registers, SampleBuffer *buffer) {
  if (vm->cogit != NULL && code_zone_contains(vm->cogit->zone, (const void *)registers->pc)) {
    capture_in_machine_code(vm, registers, buffer);
  } else {
    capture_in_c(vm, &(RawSample){.count = 1, .place = place_in_c(vm, registers->pc)},
                 registers->link, registers->sp, buffer);
  }
}
