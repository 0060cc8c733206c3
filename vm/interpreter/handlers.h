// The interpreter's handlers: one for each operation, and more for frequent cases and pairs. The
// second instruction of a pair keeps its own handler, so a jump or a context may start there.
#ifndef VM_INTERPRETER_HANDLERS_H_
#define VM_INTERPRETER_HANDLERS_H_

#include "vm/runtime/routine.h"

// clang-format off
// The arithmetic ones are in the order of SpecialSelector, and so are the compare-and-jump pairs.
#define INTERPRETER_HANDLERS(X)                                                                    \
  X(ADD) X(SUBTRACT) X(LESS) X(GREATER) X(LESS_OR_EQUAL) X(GREATER_OR_EQUAL) X(EQUAL)              \
  X(NOT_EQUAL) X(MULTIPLY) X(DIVIDE) X(MODULO) X(MAKE_POINT) X(BIT_SHIFT) X(FLOOR_DIVIDE)          \
  X(BIT_AND) X(BIT_OR) X(AT) X(AT_PUT)                                                             \
  X(LESS_JUMP) X(GREATER_JUMP) X(LESS_OR_EQUAL_JUMP) X(GREATER_OR_EQUAL_JUMP) X(EQUAL_JUMP)        \
  X(NOT_EQUAL_JUMP) X(IDENTICAL_JUMP) X(ADD_CONSTANT) X(SUBTRACT_CONSTANT)                         \
  X(PUSH_TEMP_TEMP) X(PUSH_TEMP_CONSTANT) X(PUSH_SELF_SEND) X(PUSH_TEMP_SEND) X(RETURN_SELF)       \
  X(POP_INTO_TEMP) X(LOOP)
// clang-format on

enum {
  HANDLER_LAST_OPERATION = OP_COUNT - 1,
#define X(name) HANDLER_##name,
  INTERPRETER_HANDLERS(X)
#undef X
};

void handlers_choose(Routine *routine);

#endif  // VM_INTERPRETER_HANDLERS_H_
