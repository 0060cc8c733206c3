#include "vm/interpreter/handlers.h"

#include "vm/runtime/frames/frame.h"
#include "vm/runtime/sends/primitive_table.h"

// In the order of INTERPRETER_RUNS.
typedef enum Push { PUSH_SLOT, PUSH_CONSTANT, PUSH_FIELD, PUSH_NOTHING, PUSH_KINDS } Push;

enum {
  HANDLER_ANY = OP_NOP,
  HANDLER_SEND = OP_SEND,
  HANDLER_RETURN = OP_RETURN,
  HANDLER_STORE_FIELD = OP_STORE_FIELD,

};
_Static_assert(HANDLER_FIRST_RUN + PUSH_NOTHING * PUSH_KINDS * ENDING_COUNT <= UINT8_MAX + 1,
               "a handler is a byte");

static bool is_conditional_jump(const Instruction *instruction) {
  return instruction->operation == OP_JUMP_IF_TRUE || instruction->operation == OP_JUMP_IF_FALSE;
}

static uint8_t special_send_handler(const Instruction *send) {
  const uint32_t selector = send->index;
  if (selector >= SELECTOR_LESS && selector <= SELECTOR_NOT_EQUAL &&
      is_conditional_jump(send + 1)) {
    return (uint8_t)(HANDLER_LESS_JUMP + selector - SELECTOR_LESS);
  }
  return selector <= SELECTOR_SIZE ? (uint8_t)(HANDLER_ADD + selector) : OP_SEND;
}

// An instruction that falls through always has a successor.
static uint8_t single_handler(const Instruction *instruction, uint32_t position) {
  switch (instruction->operation) {
    case OP_SEND_SPECIAL:
      return special_send_handler(instruction);
    case OP_SEND_SUPER:
      return OP_SEND;
    case OP_IDENTICAL:
      return is_conditional_jump(instruction + 1) ? HANDLER_IDENTICAL_JUMP : OP_IDENTICAL;
    case OP_STORE_TEMP:
      return instruction->pops ? HANDLER_POP_INTO_TEMP : OP_STORE_TEMP;
    case OP_JUMP:
      return instruction->index <= position ? HANDLER_LOOP : OP_JUMP;
    default:
      return instruction->operation;
  }
}

static Push push_kind(const Instruction *instruction) {
  switch (instruction->operation) {
    case OP_PUSH_SELF:
    case OP_PUSH_TEMP:
      return PUSH_SLOT;
    case OP_PUSH_CONSTANT:
      return PUSH_CONSTANT;
    case OP_PUSH_FIELD:
      return PUSH_FIELD;
    default:
      return PUSH_NOTHING;
  }
}

static uint32_t ending_for(uint8_t handler) {
  switch (handler) {
#define X(first, second, ending) \
  case HANDLER_##ending:         \
    return ENDING_##ending;
    RUN_ENDINGS(X, , )
#undef X
    default:
      return ENDING_ANY;
  }
}

// The end of a to:do: loop.
static bool is_step_and_loop(const Instruction *run, uint32_t position) {
  return run[0].operation == OP_PUSH_TEMP && run[1].operation == OP_PUSH_CONSTANT &&
         oop_is_small_integer(run[1].literal) &&
         single_handler(run + 2, position + 2) == HANDLER_ADD &&
         single_handler(run + 3, position + 3) == HANDLER_POP_INTO_TEMP &&
         single_handler(run + 4, position + 4) == HANDLER_LOOP;
}

static uint8_t handler_for(const Instruction *instruction, uint32_t position) {
  const Push first = push_kind(instruction);
  if (first == PUSH_NOTHING) return single_handler(instruction, position);
  if (is_step_and_loop(instruction, position)) return HANDLER_STEP_AND_LOOP;
  const Push second = push_kind(instruction + 1);
  const uint32_t length = second == PUSH_NOTHING ? 1 : 2;
  return (uint8_t)(HANDLER_FIRST_RUN + (first * PUSH_KINDS + second) * ENDING_COUNT +
                   ending_for(single_handler(instruction + length, position + length)));
}

static uint8_t short_cut_for(const Routine *routine) {
  const Primitive *primitive = routine->primitive;
  if (primitive == NULL || routine->argument_count != primitive->min_arguments)
    return SHORT_CUT_NONE;
  if (primitive_has_form(primitive, "float")) return SHORT_CUT_FIRST_FLOAT + primitive->variant;
  if (primitive_has_form(primitive, "size")) return SHORT_CUT_SIZE;
  if (primitive->variant != TAG_SMALL_INTEGER) return SHORT_CUT_NONE;
  if (primitive_has_form(primitive, "at")) return SHORT_CUT_AT;
  return primitive_has_form(primitive, "at_put") ? SHORT_CUT_AT_PUT : SHORT_CUT_NONE;
}

void handlers_choose(Routine *routine) {
  routine->short_cut = short_cut_for(routine);
  for (uint32_t i = 0; i < routine->instruction_count; i++) {
    Instruction *instruction = &routine->instructions[i];
    if (instruction->operation == OP_PUSH_SELF)
      instruction->frame_offset = offsetof(Frame, self) / sizeof(Oop);
    const bool is_checked = routine->checks_literals &&
                            operation_has_literal(instruction->operation) &&
                            instruction->operation != OP_PUSH_CONSTANT;
    instruction->handler = is_checked ? HANDLER_CHECK_LITERAL : handler_for(instruction, i);
  }
}
