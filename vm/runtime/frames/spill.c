#include "vm/runtime/frames/spill.h"

#include "vm/runtime/frames/context.h"
#include "vm/runtime/frames/stack.h"

bool spill_stack_if_full(Vm *vm) {
  if ((uintptr_t)vm->frame < vm->stacks->limit) return false;
  vm->statistics.stack_overflows++;
  frames_deoptimize_in(vm, vm->stacks->current, NULL);
  for (Frame *frame = vm->frame; !frame_is_sentinel(frame); frame = frame->caller) {
    if (frame->context == 0) frame_marry_short_context(vm, frame);
  }
  stack_flush(vm, vm->stacks->current);
  stack_outgrow_segment(vm);
  return true;
}

// The stack slots that a short context would usually have; 0 for any other.
static uint32_t usual_slots_if_short(Oop context) {
  if (!context_is_well_formed(context) || object_is_pinned(context)) return 0;
  const Oop method = object_slot_followed(context, CONTEXT_METHOD);
  const uint32_t usual = oop_is_compiled_code(method) ? method_context_slots(method) : 0;
  return CONTEXT_FIXED_SLOTS + usual > object_slot_count(context) ? usual : 0;
}

Oop spill_lengthen(Vm *vm, Oop context, uint64_t stack_size) {
  const uint32_t slots = usual_slots_if_short(context);
  if (slots == 0 || slots < stack_size) return 0;
  const Oop longer = heap_new_pointers(&vm->heap, CLASS_INDEX_CONTEXT, FORMAT_FIXED_AND_INDEXABLE,
                                       CONTEXT_FIXED_SLOTS + slots);
  if (longer == 0) return 0;
  context_make_plain(vm, context);
  context_move(vm, context, longer);
  return longer;
}

static void note_if_short(void *found, Oop context) {
  if (usual_slots_if_short(context) != 0) word_vector_push(found, context);
}

void spill_lengthen_all(Vm *vm) {
  if (vm->statistics.stack_overflows == 0) return;
  heap_collect_full(&vm->heap);  // Most are garbage.
  WordVector found = {0};
  heap_each_instance(&vm->heap, heap_class_at(&vm->heap, CLASS_INDEX_CONTEXT), note_if_short,
                     &found);
  for (size_t i = 0; i < found.count; i++) spill_lengthen(vm, found.words[i], 0);
  word_vector_free(&found);
}
