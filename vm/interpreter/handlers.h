// The interpreter's handlers: one for each operation, and more for frequent cases and runs of
// instructions. An indirect jump costs more than most instructions do, so a run saves those. Each
// instruction of a run keeps its own handler, so a jump or a context may start there.
#ifndef VM_INTERPRETER_HANDLERS_H_
#define VM_INTERPRETER_HANDLERS_H_

#include "vm/runtime/sends/routine.h"

// clang-format off
// The arithmetic ones are in the order of SpecialSelector, and so are the compare-and-jump pairs.
#define INTERPRETER_HANDLERS(X)                                                                    \
  X(ADD) X(SUBTRACT) X(LESS) X(GREATER) X(LESS_OR_EQUAL) X(GREATER_OR_EQUAL) X(EQUAL)              \
  X(NOT_EQUAL) X(MULTIPLY) X(DIVIDE) X(MODULO) X(MAKE_POINT) X(BIT_SHIFT) X(FLOOR_DIVIDE)          \
  X(BIT_AND) X(BIT_OR) X(AT) X(AT_PUT) X(SIZE)                                                     \
  X(LESS_JUMP) X(GREATER_JUMP) X(LESS_OR_EQUAL_JUMP) X(GREATER_OR_EQUAL_JUMP) X(EQUAL_JUMP)        \
  X(NOT_EQUAL_JUMP) X(IDENTICAL_JUMP) X(POP_INTO_TEMP) X(LOOP) X(STEP_AND_LOOP)                 \
  X(CHECK_LITERAL)

// A run is one or two pushes and then a direct jump to one of these handlers. SLOT stands for a
// temporary or self; ANY, for whatever comes next.
#define RUN_ENDINGS(X, first, second)                                                              \
  X(first, second, ANY) X(first, second, SEND) X(first, second, RETURN) X(first, second, ADD)      \
  X(first, second, SUBTRACT) X(first, second, LESS_JUMP) X(first, second, GREATER_JUMP)            \
  X(first, second, LESS_OR_EQUAL_JUMP) X(first, second, EQUAL_JUMP)                                \
  X(first, second, IDENTICAL_JUMP) X(first, second, AT) X(first, second, AT_PUT)                   \
  X(first, second, STORE_FIELD) X(first, second, POP_INTO_TEMP)
#define RUNS_FROM(X, first)                                                                        \
  RUN_ENDINGS(X, first, SLOT) RUN_ENDINGS(X, first, CONSTANT) RUN_ENDINGS(X, first, FIELD)         \
  RUN_ENDINGS(X, first, NOTHING)
#define INTERPRETER_RUNS(X) RUNS_FROM(X, SLOT) RUNS_FROM(X, CONSTANT) RUNS_FROM(X, FIELD)
// clang-format on

enum {
  HANDLER_LAST_OPERATION = OP_COUNT - 1,
#define X(name) HANDLER_##name,
  INTERPRETER_HANDLERS(X)
#undef X
      HANDLER_FIRST_RUN
};

enum {
#define X(first, second, ending) ENDING_##ending,
  RUN_ENDINGS(X, , )
#undef X
      ENDING_COUNT
};

// Routine.short_cut: the primitive's form, for those that a special send runs without a call.
typedef enum ShortCut {
  SHORT_CUT_NONE,
  SHORT_CUT_AT,
  SHORT_CUT_AT_PUT,
  SHORT_CUT_SIZE,
  SHORT_CUT_FIRST_FLOAT,  // Plus the Operator.
} ShortCut;

void handlers_choose(Routine *routine);

#endif  // VM_INTERPRETER_HANDLERS_H_
