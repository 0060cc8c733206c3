// Making routines from compiled code.
#include "vm/runtime/sends/routine.h"

#include <stdlib.h>

#include "vm/runtime/sends/effects.h"
#include "vm/runtime/sends/primitive_table.h"
#include "vm/runtime/sends/routine_space.h"

enum {
  MAX_BLOCK_ARGUMENTS = 15,
  MAX_COPIED_VALUES = 63,
  MAX_BLOCK_NESTING = 1000,
  MAX_CONTEXT_ANCESTORS = 16,
};

// What tells the routines of one method apart.
typedef struct Variant {
  bool is_block;
  bool checks_fields;
  uint32_t start_pc;
  uint32_t argument_count;
  uint32_t copied_count;
} Variant;

PRIMITIVE(fail_as_unknown) { return primitive_fail(ERROR_GENERIC); }
PRIMITIVE(fail_as_not_found) { return primitive_fail(ERROR_NOT_FOUND); }
PRIMITIVE(fail_on_argument_count) { return primitive_fail(ERROR_BAD_ARGUMENT_COUNT); }

static const Primitive unknown = {.function = fail_as_unknown};
static const Primitive not_found = {.function = fail_as_not_found};
static const Primitive wrong_argument_count = {.function = fail_on_argument_count};

static const Primitive *named_primitive(const Routine *routine) {
  if (method_literal_count(routine->method) == 0) return &unknown;
  const Oop description = method_literal(routine->method, 0);
  if (!oop_is_array(description) || object_slot_count(description) < 2) return &unknown;
  const Oop module = object_slot_followed(description, 0);
  const Oop name = object_slot_followed(description, 1);
  if (!oop_is_bytes(name)) return &unknown;
  const bool has_module = oop_is_bytes(module);
  const Primitive *found =
      primitive_find_named(has_module ? (const char *)object_bytes(module) : "",
                           has_module ? object_byte_count(module) : 0,
                           (const char *)object_bytes(name), object_byte_count(name));
  if (found == NULL) return &not_found;
  // The Pharo VM's plugins give no error code for a wrong count, and Pharo's tests expect none.
  return primitive_takes(found, routine->argument_count) ? found : &unknown;
}

// NULL for a number that only marks the method, unless that asks why it failed.
static const Primitive *numbered_primitive(const Routine *routine, uint32_t number) {
  const Primitive *found = primitive_find_numbered(number);
  if (found == NULL) return routine->error_temp == NO_ERROR_TEMP ? NULL : &unknown;
  return primitive_takes(found, routine->argument_count) ? found : &wrong_argument_count;
}

static void bind_quick_answer(Routine *routine, QuickAnswer answer) {
  if (answer.kind == ROUTINE_QUICK_FIELD) {
    if (routine->checks_fields) return;
    routine->quick_field = answer.field;
    if (routine->field_count <= answer.field) routine->field_count = answer.field + 1;
  } else {
    routine->quick_constant = answer.constant;
  }
  routine->kind = (uint8_t)answer.kind;
}

static void bind_primitive(Vm *vm, Routine *routine, uint32_t number) {
  if (number == 0) return;
  const QuickAnswer answer = primitive_quick_answer(vm, number);
  if (answer.kind != ROUTINE_PLAIN) {
    bind_quick_answer(routine, answer);
    return;
  }
  routine->marker = (uint8_t)primitive_marker(number);
  routine->names_primitive = primitive_number_means_named(number);
  routine->primitive =
      routine->names_primitive ? named_primitive(routine) : numbered_primitive(routine, number);
  if (routine->primitive == NULL) return;
  routine->function = (vm->options.stress & STRESS_EFFECTS) != 0 ? effects_run_checked
                                                                 : routine->primitive->function;
  routine->kind = primitive_has_form(routine->primitive, "block_value") ? ROUTINE_BLOCK_VALUE
                                                                        : ROUTINE_PRIMITIVE;
}

// The long forms of field access serve Context's methods, but any class may use them.
static bool may_run_on_contexts(Vm *vm, const Routine *routine) {
  const Oop holder = routine_method_class(vm, routine);
  Oop ancestor = heap_class_at(&vm->heap, CLASS_INDEX_CONTEXT);
  for (int depth = 0; depth < MAX_CONTEXT_ANCESTORS; depth++) {
    if (ancestor == holder) return true;
    if (!heap_is_class(&vm->heap, ancestor)) return false;
    ancestor = object_slot_followed(ancestor, CLASS_SUPERCLASS);
  }
  return true;
}

static void bind_operands(Vm *vm, Routine *routine) {
  SendSite *site = routine->sites;
  for (uint32_t i = 0; i < routine->instruction_count; i++) {
    Instruction *instruction = &routine->instructions[i];
    switch (instruction->operation) {
      case OP_SEND ... OP_SEND_DIRECTED_SUPER:
        *site = (SendSite){.selector = instruction->literal,
                           .argument_count = instruction->count,
                           .operation = instruction->operation,
                           .special_selector = (uint8_t)instruction->index};
        instruction->site = site++;
        break;
      case OP_PUSH_TEMP:
      case OP_STORE_TEMP:
      case OP_PUSH_REMOTE:
      case OP_STORE_REMOTE:
        instruction->frame_offset = frame_slot_offset(routine, (int32_t)instruction->index);
        break;
      case OP_PUSH_FIELD:
        if (routine->checks_fields) instruction->operation = OP_PUSH_CONTEXT_FIELD;
        break;
      case OP_STORE_FIELD:
        if (routine->checks_fields) instruction->operation = OP_STORE_CONTEXT_FIELD;
        break;
      case OP_PUSH_CONTEXT_FIELD:
      case OP_STORE_CONTEXT_FIELD:
        if (routine->checks_fields || may_run_on_contexts(vm, routine)) break;
        instruction->operation =
            instruction->operation == OP_PUSH_CONTEXT_FIELD ? OP_PUSH_FIELD : OP_STORE_FIELD;
        break;
      case OP_PUSH_CLOSURE:
        if (instruction_literal_suits(instruction))
          instruction->index |= method_argument_count(instruction->literal)
                                << CLOSURE_ARGUMENTS_SHIFT;
        break;
      default:
        break;
    }
    routine->checks_literals |= !instruction_literal_suits(instruction);
  }
}

// A context's sender, pc and stack pointer may be in its frame, and its later slots hold garbage.
static bool fits_contexts(const Routine *routine) {
  if (routine->kind == ROUTINE_QUICK_FIELD && routine->quick_field < CONTEXT_METHOD) return false;
  for (uint32_t i = 0; i < routine->instruction_count; i++) {
    const Instruction *instruction = &routine->instructions[i];
    if ((instruction->operation == OP_PUSH_FIELD || instruction->operation == OP_STORE_FIELD) &&
        instruction->index < CONTEXT_METHOD) {
      return false;
    }
  }
  return routine->field_count <= CONTEXT_FIXED_SLOTS;
}

static uint8_t context_slots_for(Oop method, uint32_t max_depth) {
  if (max_depth > CONTEXT_LARGE_STACK_SLOTS) return (uint8_t)max_depth;
  return max_depth > CONTEXT_SMALL_STACK_SLOTS ? CONTEXT_LARGE_STACK_SLOTS
                                               : method_context_slots(method);
}

__attribute__((noinline)) static Routine *create(Vm *vm, Oop method, Variant variant) {
  const uint32_t given = variant.argument_count + variant.copied_count;
  const uint32_t declared = variant.start_pc == 0 ? method_temp_count(method) : 0;
  const DecodeRequest request = {.method = method,
                                 .nil_object = vm_nil(vm),
                                 .special_selectors = vm_special(vm, SPECIAL_SELECTORS),
                                 .is_block = variant.is_block,
                                 .start_pc = variant.start_pc,
                                 .argument_count = variant.argument_count,
                                 .temp_count = declared > given ? declared : given};
  DecodedCode code;
  Routine *routine = NULL;
  if (decoder_decode(&vm->routine_space->decoder, &request, &code)) {
    const size_t bytes = sizeof(Routine) + code.site_count * sizeof(SendSite) +
                         code.instruction_count * (sizeof(Instruction) + sizeof(uint32_t));
    routine = routine_space_allocate(vm, bytes);
    heap_note_outside_bytes(&vm->heap, bytes);
  }
  if (routine == NULL) vm_fatal(vm, "out of memory for decoded methods");

  *routine = (Routine){.method = method,
                       .budget = vm->thresholds.baseline,
                       .argument_count = (uint8_t)variant.argument_count,
                       .copied_count = (uint8_t)variant.copied_count,
                       .temp_count = (uint8_t)request.temp_count,
                       .max_depth = (uint8_t)code.max_depth,
                       .error_temp = code.error_temp,
                       .first_instruction = code.first_instruction,
                       .context_slots = context_slots_for(method, code.max_depth),
                       .is_block = variant.is_block,
                       .has_loops = code.has_loops,
                       .uses_context = code.uses_context,
                       .checks_fields = variant.checks_fields,
                       .field_count = code.field_count,
                       .start_pc = variant.start_pc,
                       .instruction_count = code.instruction_count,
                       .site_count = code.site_count};
  if (variant.is_block && variant.start_pc == 0 && !variant.checks_fields) {
    routine->closure_shape = routine_closure_shape(FULL_CLOSURE_FIRST_COPIED + variant.copied_count,
                                                   variant.argument_count);
  }
  routine->sites = (SendSite *)(routine->instructions + code.instruction_count);
  routine->pcs = (uint32_t *)(routine->sites + code.site_count);
  memcpy(routine->instructions, code.instructions, code.instruction_count * sizeof(Instruction));
  memcpy(routine->pcs, code.pcs, code.instruction_count * sizeof(uint32_t));
  bind_operands(vm, routine);
  bind_primitive(vm, routine, code.primitive);
  routine->fits_contexts = fits_contexts(routine);
  routine_space_add(vm, routine);
  if (vm->prepare_for_interpreter != NULL) vm->prepare_for_interpreter(routine);
  if (vm->baseline != NULL) vm->baseline->prepare(vm, routine);
  if (vm->optimizer != NULL) vm->optimizer->prepare(vm, routine);
  return routine;
}

static inline Routine *find_or_create(Vm *vm, Oop method, Variant variant) {
  for (Routine *routine = routine_space_find(vm, method); routine;
       routine = routine->next_variant) {
    if (routine->is_block == variant.is_block && routine->checks_fields == variant.checks_fields &&
        routine->start_pc == variant.start_pc &&
        routine->argument_count == variant.argument_count &&
        routine->copied_count == variant.copied_count) {
      return routine;
    }
  }
  return create(vm, method, variant);
}

Routine *routine_of_method(Vm *vm, Oop method) {
  return find_or_create(vm, method, (Variant){.argument_count = method_argument_count(method)});
}

Routine *routine_of_block(Vm *vm, Oop block, uint32_t argument_count, uint32_t copied_count) {
  if (!oop_is_compiled_code(block) || method_argument_count(block) != argument_count ||
      copied_count > MAX_COPIED_VALUES) {
    return NULL;
  }
  return find_or_create(
      vm, block,
      (Variant){.is_block = true, .argument_count = argument_count, .copied_count = copied_count});
}

static Routine *routine_of_v3_closure(Vm *vm, Oop closure, uint32_t argument_count) {
  const Oop outer = heap_fetch(&vm->heap, closure, CLOSURE_OUTER_CONTEXT);
  const int64_t start_pc = small_integer_value(object_slot(closure, V3_CLOSURE_START_PC));
  const size_t copied_count = object_slot_count(closure) - V3_CLOSURE_FIRST_COPIED;
  if (!oop_is_context(outer) || object_slot_count(outer) < CONTEXT_FIXED_SLOTS) return NULL;
  heap_fetch(&vm->heap, outer, CONTEXT_RECEIVER);
  const Oop method = heap_fetch(&vm->heap, outer, CONTEXT_METHOD);
  if (!oop_is_compiled_code(method) || start_pc <= (int64_t)method_first_bytecode_offset(method) ||
      method_header_is_sista(method_header(method)) ||
      (size_t)start_pc > object_byte_count(method) || copied_count > MAX_COPIED_VALUES) {
    return NULL;
  }
  return find_or_create(vm, method,
                        (Variant){.is_block = true,
                                  .start_pc = (uint32_t)start_pc,
                                  .argument_count = argument_count,
                                  .copied_count = (uint32_t)copied_count});
}

// Machine code reads the receiver without following it, so forwarders are mended here.
Routine *routine_of_closure(Vm *vm, Oop closure) {
  if (!oop_has_pointers(closure) || oop_is_context(closure)) return NULL;
  const size_t size = object_slot_count(closure);
  if (size < V3_CLOSURE_FIRST_COPIED) return NULL;
  const Oop count = object_slot(closure, CLOSURE_ARGUMENT_COUNT);
  if (!oop_is_small_integer(count) || (uint64_t)small_integer_value(count) > MAX_BLOCK_ARGUMENTS) {
    return NULL;
  }
  const uint32_t argument_count = (uint32_t)small_integer_value(count);
  const Oop code = heap_fetch(&vm->heap, closure, FULL_CLOSURE_COMPILED_BLOCK);
  if (oop_is_small_integer(code)) return routine_of_v3_closure(vm, closure, argument_count);
  if (size < FULL_CLOSURE_FIRST_COPIED || size > FULL_CLOSURE_FIRST_COPIED + MAX_COPIED_VALUES) {
    return NULL;
  }
  heap_fetch(&vm->heap, closure, FULL_CLOSURE_RECEIVER);
  return routine_of_block(vm, code, argument_count, (uint32_t)size - FULL_CLOSURE_FIRST_COPIED);
}

bool routine_fits_literals(const Routine *routine) {
  for (uint32_t i = 0; !routine->checks_literals && i < routine->instruction_count; i++) {
    const Instruction *instruction = &routine->instructions[i];
    if (!instruction_literal_suits(instruction) ||
        (instruction->operation == OP_PUSH_CLOSURE &&
         instruction->index >> CLOSURE_ARGUMENTS_SHIFT !=
             method_argument_count(instruction->literal))) {
      return false;
    }
  }
  return true;
}

Routine *routine_checking_fields(Vm *vm, const Routine *routine) {
  return find_or_create(vm, routine->method,
                        (Variant){routine->is_block, true, routine->start_pc,
                                  routine->argument_count, routine->copied_count});
}

Routine *routine_for_receiver(Vm *vm, Routine *routine, Oop receiver) {
  return routine_fits_receiver(routine, receiver) ? routine : routine_checking_fields(vm, routine);
}

Routine *routine_to_evaluate(Vm *vm, Oop closure, size_t argument_count) {
  Routine *routine = routine_of_closure(vm, closure);
  if (routine == NULL || routine->argument_count != argument_count) return NULL;
  return routine_for_receiver(vm, routine, routine_closure_receiver(routine, closure));
}

Oop routine_method_class(Vm *vm, const Routine *routine) {
  Oop last = routine->method;
  for (int depth = 0; depth < MAX_BLOCK_NESTING && oop_is_compiled_code(last); depth++) {
    const uint32_t count = method_literal_count(last);
    if (count == 0 || count >= object_slot_count(last)) return vm_nil(vm);
    last = method_literal(last, count - 1);
  }
  if (!oop_has_pointers(last) || object_slot_count(last) <= ASSOCIATION_VALUE) return vm_nil(vm);
  const Oop holder = object_slot_followed(last, ASSOCIATION_VALUE);
  return heap_is_class(&vm->heap, holder) ? holder : vm_nil(vm);
}

// Several instructions may share a pc. The first one is where that bytecode starts, unless it only
// trails the return before it.
Instruction *routine_instruction_at(Routine *routine, int64_t pc) {
  if (pc == routine->pcs[routine->last_found]) return &routine->instructions[routine->last_found];
  if (pc < routine->pcs[0] || (uint64_t)pc > object_byte_count(routine->method) + 1) return NULL;
  uint32_t low = 0;
  for (uint32_t count = routine->instruction_count; count > 1; count -= count / 2)
    low += routine->pcs[low + count / 2] <= pc ? count / 2 : 0;
  while (low > 0 && routine->pcs[low - 1] == routine->pcs[low] &&
         routine->instructions[low - 1].operation != OP_AFTER_RETURN) {
    low--;
  }
  routine->last_found = low;
  return &routine->instructions[low];
}

void routine_set_body_entry(Routine *routine, const void *code, uint8_t tier) {
  routine->body_entry = code;
  routine->tier = tier;
  if (routine->kind == ROUTINE_PLAIN) routine->entry = code;
}
