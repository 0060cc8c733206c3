#include "vm/interpreter/handlers.h"

static bool is_conditional_jump(const Instruction *instruction) {
  return instruction->operation == OP_JUMP_IF_TRUE || instruction->operation == OP_JUMP_IF_FALSE;
}

static bool is_special(const Instruction *instruction, SpecialSelector selector) {
  return instruction->operation == OP_SEND_SPECIAL && instruction->index == selector;
}

static uint8_t special_send_handler(const Instruction *send) {
  const uint32_t selector = send->index;
  if (selector >= SELECTOR_LESS && selector <= SELECTOR_NOT_EQUAL &&
      is_conditional_jump(send + 1)) {
    return (uint8_t)(HANDLER_LESS_JUMP + selector - SELECTOR_LESS);
  }
  return selector <= SELECTOR_AT_PUT ? (uint8_t)(HANDLER_ADD + selector) : OP_SEND;
}

// An instruction that falls through always has a successor.
static uint8_t handler_for(const Instruction *instruction, uint32_t position) {
  const Instruction *next = instruction + 1;
  switch (instruction->operation) {
    case OP_SEND_SPECIAL:
      return special_send_handler(instruction);
    case OP_IDENTICAL:
      return is_conditional_jump(next) ? HANDLER_IDENTICAL_JUMP : OP_IDENTICAL;
    case OP_PUSH_SELF:
      if (next->operation == OP_RETURN) return HANDLER_RETURN_SELF;
      return next->operation == OP_SEND ? HANDLER_PUSH_SELF_SEND : OP_PUSH_SELF;
    case OP_PUSH_TEMP:
      if (next->operation == OP_PUSH_TEMP) return HANDLER_PUSH_TEMP_TEMP;
      if (next->operation == OP_PUSH_CONSTANT &&
          handler_for(next, position + 1) == OP_PUSH_CONSTANT) {
        return HANDLER_PUSH_TEMP_CONSTANT;
      }
      return next->operation == OP_SEND ? HANDLER_PUSH_TEMP_SEND : OP_PUSH_TEMP;
    case OP_PUSH_CONSTANT:
      if (!oop_is_small_integer(instruction->literal)) return OP_PUSH_CONSTANT;
      if (is_special(next, SELECTOR_ADD)) return HANDLER_ADD_CONSTANT;
      return is_special(next, SELECTOR_SUBTRACT) ? HANDLER_SUBTRACT_CONSTANT : OP_PUSH_CONSTANT;
    case OP_STORE_TEMP:
      return instruction->pops ? HANDLER_POP_INTO_TEMP : OP_STORE_TEMP;
    case OP_JUMP:
      return instruction->index <= position ? HANDLER_LOOP : OP_JUMP;
    default:
      return instruction->operation;
  }
}

void handlers_choose(Routine *routine) {
  for (uint32_t i = 0; i < routine->instruction_count; i++) {
    routine->instructions[i].handler = handler_for(&routine->instructions[i], i);
  }
}
