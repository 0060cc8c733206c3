// The pass over a routine's instructions, with its entry and its returns.
#include "vm/cogit/baseline/translator.h"

#include "vm/runtime/frames/stack.h"
#include "vm/runtime/scheduling/scheduler.h"
#include "vm/runtime/sends/names.h"

static void emit_entry(Translator *translator) {
  Lir *lir = translator->lir;
  const Routine *routine = translator->routine;
  lir_comment(lir, "entry");
  lir_save_link(lir, FRAME_FIELD(REG_FRAME, resume));
  lir_store_pair(lir, REG_FRAME, REG_ROUTINE, FRAME_FIELD(REG_CALLEE, caller));
  lir_move(lir, REG_FRAME, lir_reg(REG_CALLEE));
  lir_move(lir, REG_DATA, lir_reg(REG_ROUTINE));
  lir_store_immediate(lir, LIR_I64, 0, FRAME_FIELD(REG_FRAME, context));
  if (!routine->is_block) {
    lir_move(lir, REG_SELF, lir_reg(REG_RECEIVER));
  } else if (routine->start_pc == 0) {
    emit_load_slot(lir, REG_SELF, REG_RECEIVER, FULL_CLOSURE_RECEIVER);
  } else {
    emit_load_slot(lir, REG_SELF, REG_RECEIVER, CLOSURE_OUTER_CONTEXT);
    emit_load_slot(lir, REG_SELF, REG_SELF, CONTEXT_RECEIVER);
  }
  lir_store(lir, LIR_I64, REG_SELF, FRAME_FIELD(REG_FRAME, self));
  for (uint32_t slot = routine->argument_count; slot < routine->temp_count; slot++) {
    const uint32_t copied = slot - routine->argument_count;
    if (copied < routine->copied_count) {
      emit_load_slot(lir, R(1), REG_RECEIVER, routine_first_copied_slot(routine) + copied);
    } else if (slot == routine->error_temp) {
      lir_load(lir, LIR_I64, R(1), VM_FIELD(primitive_error));
    }
    const bool is_nil = copied >= routine->copied_count && slot != routine->error_temp;
    lir_store(lir, LIR_I64, is_nil ? REG_NIL : R(1), translator_slot(translator, slot));
  }
  translator->data_is_loaded = translator->self_is_loaded = true;
  translator->depth = routine->temp_count;
  translator_check_events(translator, routine->instructions + routine->first_instruction,
                          baseline_hot_entry);
}

static void store_temp(Translator *translator, const Instruction *instruction) {
  const uint32_t top = translator->depth - 1;
  const uint32_t target = instruction->index;
  for (uint32_t slot = translator->routine->temp_count; slot <= top; slot++) {
    const Value *value = &translator->stack[slot];
    if (slot == target || (value->kind == VALUE_SLOT && value->index == target)) {
      translator_flush_slot(translator, slot);
    }
  }
  const bool is_in_register = translator->stack[top].kind == VALUE_ACCUMULATOR;
  if (!is_in_register) translator_load(translator, R(1), top);
  lir_store(translator->lir, LIR_I64, is_in_register ? R(0) : R(1),
            translator_slot(translator, target));
  translator->depth -= instruction->pops;
}

static void push_copy_of(Translator *translator, uint32_t slot) {
  if (slot >= translator->routine->temp_count) translator_flush_slot(translator, slot);
  translator_push(translator, (Value){.kind = VALUE_SLOT, .index = slot});
}

// Leaves the top value in R0, and the rest in place.
static void pop_to_accumulator(Translator *translator) {
  translator_flush_below(translator, --translator->depth);
  translator_load(translator, R(0), translator->depth);
}

static void branch_on_top(Translator *translator, const Instruction *jump) {
  const Outcomes outcomes = {lir_new_label(translator->lir), lir_new_label(translator->lir)};
  pop_to_accumulator(translator);
  translator_test_boolean(translator, jump, outcomes);
  translator_finish_condition(translator, jump, outcomes);
}

static void return_top(Translator *translator) {
  Lir *lir = translator->lir;
  translator_load(translator, REG_RESULT, translator->depth - 1);
  lir_load(lir, LIR_I64, REG_FRAME, FRAME_FIELD(REG_FRAME, caller));
  lir_restore_link(lir, FRAME_FIELD(REG_FRAME, resume));
  lir_return(lir);
}

static void await_call(Translator *translator, const Instruction *instruction) {
  translator_resume_at(translator, instruction + 1, true);
  translator_push_accumulator(translator);
}

static Oop go_on_in_interpreter(Vm *vm, Instruction *instruction) {
  frame_set_position(vm, vm->frame, instruction, false);
  return vm_nil(vm);
}

// Answers how many instructions it compiled.
static uint32_t translate(Translator *translator, const Instruction *instruction) {
  switch ((Operation)instruction->operation) {
    case OP_NOP:
    case OP_CALL_PRIMITIVE:
    case OP_COUNT:
      break;
    case OP_PUSH_SELF:
      translator_push(translator, (Value){.kind = VALUE_SELF});
      break;
    case OP_PUSH_CONSTANT:
      translator_push(translator, (Value){.kind = VALUE_LITERAL, .instruction = instruction});
      break;
    case OP_PUSH_GLOBAL:
      translator_push(translator, (Value){.kind = VALUE_GLOBAL, .instruction = instruction});
      break;
    case OP_PUSH_FIELD:
      translator_push(translator, (Value){.kind = VALUE_FIELD, .index = instruction->index});
      break;
    case OP_PUSH_TEMP:
      push_copy_of(translator, instruction->index);
      break;
    case OP_DUPLICATE:
      push_copy_of(translator, translator->depth - 1);
      break;
    case OP_POP:
      translator->depth--;
      break;
    case OP_PUSH_CONTEXT_FIELD:
    case OP_PUSH_REMOTE:
      translate_fetch(translator, instruction);
      break;
    case OP_PUSH_PROCESS:
      translator_flush_below(translator, translator->depth);
      translator_call_runtime(translator, scheduler_active_process, instruction);
      await_call(translator, instruction);
      break;
    case OP_PUSH_CONTEXT:
    case OP_PUSH_NEW_ARRAY ... OP_PUSH_V3_CLOSURE:
      translate_creation(translator, instruction);
      break;
    case OP_STORE_TEMP:
      store_temp(translator, instruction);
      break;
    case OP_STORE_FIELD ... OP_STORE_REMOTE:
      translate_store(translator, instruction);
      break;
    case OP_SEND_SPECIAL:
      return translate_special_send(translator, instruction);
    case OP_SEND:
    case OP_SEND_SUPER:
    case OP_SEND_DIRECTED_SUPER:
      translator_send(translator, instruction);
      break;
    case OP_IDENTICAL:
    case OP_NOT_IDENTICAL:
      return translate_identity(translator, instruction);
    case OP_CLASS:
      translate_class(translator);
      break;
    case OP_JUMP:
      translator_jump(translator, instruction);
      break;
    case OP_JUMP_IF_TRUE:
    case OP_JUMP_IF_FALSE:
      branch_on_top(translator, instruction);
      break;
    case OP_RETURN:
      return_top(translator);
      break;
    case OP_RETURN_FROM_HOME:
      pop_to_accumulator(translator);
      lir_call(translator->lir, lir_pointer(translator->stubs->return_from_home));
      await_call(translator, instruction);
      break;
    case OP_AFTER_RETURN:
    case OP_INVALID:
      translator_flush_below(translator, translator->depth);
      translator_call_runtime(translator, go_on_in_interpreter, instruction);
      lir_trap(translator->lir);
      break;
  }
  return 1;
}

static void list_instruction(Translator *translator, uint32_t position) {
  const Instruction *instruction = &translator->routine->instructions[position];
  const uint8_t operation = instruction->operation;
  char operand[100] = "";
  if (operation_is_send(operation) || operation == OP_PUSH_CONSTANT) {
    names_describe(
        translator->vm,
        operation_is_send(operation) ? instruction->site->selector : instruction->literal, operand,
        sizeof operand);
  } else if (operation == OP_PUSH_GLOBAL || operation == OP_STORE_GLOBAL) {
    names_describe(translator->vm, object_slot(instruction->literal, ASSOCIATION_KEY), operand,
                   sizeof operand);
  } else if (operation_is_jump(operation)) {
    snprintf(operand, sizeof operand, "%u", translator->routine->pcs[instruction->index]);
  } else if ((operation >= OP_PUSH_TEMP && operation <= OP_PUSH_REMOTE) ||
             (operation >= OP_STORE_TEMP && operation <= OP_STORE_REMOTE)) {
    snprintf(operand, sizeof operand, "%u", (unsigned)instruction->index);
  }
  lir_comment(translator->lir, "%u %s %s%s", translator->routine->pcs[position],
              operation_name(operation), operand, instruction->pops ? ", pop" : "");
}

static bool falls_through(uint8_t operation) {
  return operation != OP_JUMP && operation != OP_RETURN && operation != OP_AFTER_RETURN &&
         operation != OP_INVALID;
}

static void begin_jump_target(Translator *translator, uint32_t position) {
  const Instruction *instruction = &translator->routine->instructions[position];
  if (position > 0 && falls_through(instruction[-1].operation))
    translator_flush_below(translator, translator->depth);
  lir_bind(translator->lir, translator->labels[position]);
  translator->depth = instruction->depth;
  for (uint32_t slot = 0; slot < translator->depth; slot++)
    translator->stack[slot].kind = VALUE_IN_PLACE;
  translator_forget_registers(translator);
}

void translate_routine(Translator *translator) {
  const Routine *routine = translator->routine;
  for (uint32_t i = 0; i < routine->instruction_count; i++) {
    if (routine->instructions[i].is_jump_target)
      translator->labels[i] = lir_new_label(translator->lir);
  }
  emit_entry(translator);
  for (uint32_t i = routine->first_instruction; i < routine->instruction_count;) {
    if (routine->instructions[i].is_jump_target) begin_jump_target(translator, i);
    if (translator->lir->listing) list_instruction(translator, i);
    const uint32_t count = translate(translator, &routine->instructions[i]);
    if (count == 2 && translator->lir->listing) list_instruction(translator, i + 1);
    i += count;
  }
}
