#include "vm/runtime/operations.h"

#include "vm/runtime/frames/context.h"
#include "vm/runtime/frames/stack.h"
#include "vm/runtime/primitive.h"
#include "vm/runtime/sends/send.h"

static Oop new_v3_closure(Vm *vm, Frame *frame, const Instruction *instruction, const Oop *copied) {
  const Oop outer = frame_context(vm, frame);
  const Oop closure =
      heap_allocate_special(&vm->heap, SPECIAL_CLASS_BLOCK_CLOSURE, FORMAT_FIXED_AND_INDEXABLE,
                            V3_CLOSURE_FIRST_COPIED + instruction->count);
  Oop *slots = object_slots(closure);
  slots[CLOSURE_OUTER_CONTEXT] = outer;
  slots[V3_CLOSURE_START_PC] = small_integer_from(instruction->index);
  slots[CLOSURE_ARGUMENT_COUNT] = small_integer_from(instruction->block_arguments);
  for (uint32_t i = 0; i < instruction->count; i++) slots[V3_CLOSURE_FIRST_COPIED + i] = copied[i];
  return closure;
}

Oop operation_new_closure(Vm *vm, Frame *frame, const Instruction *instruction,
                          const Oop *operands) {
  if (instruction->operation == OP_PUSH_V3_CLOSURE) {
    return new_v3_closure(vm, frame, instruction, operands);
  }
  const Oop outer =
      (instruction->index & CLOSURE_WITHOUT_CONTEXT) != 0 ? vm_nil(vm) : frame_context(vm, frame);
  const Oop closure =
      heap_allocate_small(&vm->heap, CLASS_INDEX_FULL_BLOCK_CLOSURE, FORMAT_FIXED_AND_INDEXABLE,
                          FULL_CLOSURE_FIRST_COPIED + instruction->count);
  Oop *slots = object_slots(closure);
  slots[CLOSURE_OUTER_CONTEXT] = outer;
  slots[FULL_CLOSURE_COMPILED_BLOCK] = instruction->literal;
  slots[CLOSURE_ARGUMENT_COUNT] = small_integer_from(method_argument_count(instruction->literal));
  slots[FULL_CLOSURE_RECEIVER] =
      (instruction->index & CLOSURE_RECEIVER_ON_STACK) != 0 ? *operands++ : frame->self;
  for (uint32_t i = 0; i < instruction->count; i++)
    slots[FULL_CLOSURE_FIRST_COPIED + i] = operands[i];
  return closure;
}

Oop operation_new_array(Vm *vm, const Instruction *instruction, const Oop *operands) {
  const Oop array =
      heap_allocate_small(&vm->heap, CLASS_INDEX_ARRAY, FORMAT_INDEXABLE, instruction->count);
  const bool is_filled = instruction->operation == OP_POP_INTO_ARRAY;
  for (uint32_t i = 0; i < instruction->count; i++) {
    object_init_slot(array, i, is_filled ? operands[i] : vm_nil(vm));
  }
  return array;
}

typedef struct Place {
  Oop object;
  uint32_t index;
} Place;

static inline Place place_of(Frame *frame, const Instruction *instruction) {
  switch (instruction->operation) {
    case OP_PUSH_REMOTE:
    case OP_STORE_REMOTE: {
      Oop *vector = (Oop *)frame + instruction->frame_offset;
      *vector = object_follow(*vector);
      return (Place){*vector, instruction->count};
    }
    case OP_STORE_GLOBAL:
      return (Place){instruction->literal, ASSOCIATION_VALUE};
    default:
      return (Place){object_follow(frame->self), instruction->index};
  }
}

static bool exists(Place place) {
  return oop_has_pointers(place.object) && place.index < object_slot_count(place.object);
}

Oop operation_fetch(Vm *vm, Instruction *instruction) {
  const Place place = place_of(vm->frame, instruction);
  if (!exists(place)) return operation_invalid(vm, instruction);
  return oop_is_context(place.object) ? context_fetch(vm, place.object, place.index)
                                      : object_slot(place.object, place.index);
}

static Oop refuse_store(Vm *vm, Place place, Oop value) {
  return send_from_vm(vm, SPECIAL_SELECTOR_ATTEMPT_TO_ASSIGN, place.object, 2, value,
                      small_integer_from(place.index + 1));
}

Oop operation_store(Vm *vm, Instruction *instruction, Oop value) {
  const Place place = place_of(vm->frame, instruction);
  if (!exists(place)) {
    // The frame goes back to before the store, and baseline code had the value in a register only.
    *frame_slot(vm->frame, vm->frame->routine, instruction->depth - 1) = value;
    return operation_invalid(vm, instruction);
  }
  if (oop_is_context(place.object)) {
    if (!context_store(vm, place.object, place.index, value)) return refuse_store(vm, place, value);
  } else if (primitive_prepare_write(vm, place.object, place.index)) {
    heap_store(&vm->heap, place.object, place.index, value);
  } else {
    return refuse_store(vm, place, value);
  }
  return vm_nil(vm);
}

Oop operation_must_be_boolean(Vm *vm, Instruction *jump, Oop value) {
  value = object_follow(value);
  if (value == vm->heap.true_object || value == vm->heap.false_object) {
    *frame_slot(vm->frame, vm->frame->routine, jump->depth - 1) = value;
    frame_set_position(vm, vm->frame, jump, false);
    return vm_nil(vm);
  }
  frame_set_position(vm, vm->frame, jump + 1, false);
  return send_from_vm(vm, SPECIAL_SELECTOR_MUST_BE_BOOLEAN, value, 0, 0, 0);
}

Oop operation_invalid(Vm *vm, Instruction *instruction) {
  frame_set_position(vm, vm->frame, instruction, false);
  if (!oop_is_bits(vm_special(vm, SPECIAL_SELECTOR_UNUSED_BYTECODE))) {
    vm_fatal(vm, "the running method has an invalid bytecode at pc %u",
             position_pc(vm->frame->routine, (Position){instruction, false}));
  }
  return send_from_vm(vm, SPECIAL_SELECTOR_UNUSED_BYTECODE, frame_context(vm, vm->frame), 0, 0, 0);
}

Oop operation_after_return(Vm *vm, Instruction *instruction) {
  frame_set_position(vm, vm->frame, instruction, true);
  return send_from_vm(vm, SPECIAL_SELECTOR_CANNOT_RETURN, frame_context(vm, vm->frame), 1,
                      *frame_free_room(vm, vm->frame), 0);
}

Oop operation_retry_primitive(Vm *vm) {
  Frame *frame = vm->frame;
  vm->frame = frame->caller;
  return send_call(vm, frame->routine, frame_slot(frame, frame->routine, -1), OUTCOME_CALL);
}
