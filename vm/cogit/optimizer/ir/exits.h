// What the graph and the finished code agree on about leaving for the interpreter.
#ifndef VM_COGIT_OPTIMIZER_IR_EXITS_H_
#define VM_COGIT_OPTIMIZER_IR_EXITS_H_

#include <stdint.h>

// X(name, text, weight). Once the failures at one instruction weigh DISTRUST, its checks lead to
// general code. A light one is cured by the feedback that the interpreter then records.
// An UNREACHED check's snapshot may have the jump's other outcome on its stack, so a pass must not
// let that check fail for any further cause.
#define DEOPTIMIZATION_REASONS(X)                    \
  X(UNREACHED, "code not run before", 1)             \
  X(CLASS, "new class", 1)                           \
  X(OPERAND, "new kind of operand", 1)               \
  X(OVERFLOW, "overflow", 2)                         \
  X(BOUNDS, "index out of bounds", 2)                \
  X(PRIMITIVE, "primitive failure", 2)               \
  X(STORE_CHECK, "read-only or watched object", 2)   \
  X(NOT_BOOLEAN, "not a Boolean", 2)                 \
  X(GUESS, "another block or class object", 0)       \
  X(HOISTED, "a check moved out of a loop", 0)       \
  X(CHANGED, "other code changed what was read", 0)  \
  X(SAME, "two references to one object", 0)         \
  X(EVENT, "an event before the frame was built", 0) \
  X(STRESS, "stress", 0)

typedef enum Reason {
  REASON_NONE,  // A call.
#define X(name, text, weight) REASON_##name,
  DEOPTIMIZATION_REASONS(X)
#undef X
      REASON_COUNT
} Reason;

enum { DISTRUST = 2 };

// What the samples of a send that was not inlined could change.
typedef enum ProbeKind {
  PROBE_CLASSES,  // Its target is not known.
  PROBE_BLOCKS,   // It evaluates a closure that is not known.
  PROBE_HEAT,     // Its target would be inlined if it were called often enough.
} ProbeKind;

// A send whose receivers the code samples.
typedef struct ProbeSite {
  uint64_t key;  // Names the send and the chain of inlined ones around it.
  uint8_t kind;  // ProbeKind
} ProbeSite;

// An unboxed float of a snapshot may stand for a constant instead (passes/boxes.c). Its bits are
// then these, a signalling NaN, plus the constant's index in the pool.
#define FLOAT_HOLE UINT64_C(0x7FF4000000000000)

// A store that the code has put off (passes/promotion.c) is made as it is left. Its values:
enum { OWED_OBJECT, OWED_SLOT, OWED_VALUE, OWED_STORE_VALUES };

// The values of an activation: these, then its numbered slots.
enum { SCOPE_CONTEXT, SCOPE_SELF, SCOPE_RECEIVER, SCOPE_FIRST_SLOT };
enum { MAX_SCOPE_VALUES = 384, MAX_VIRTUAL_OBJECTS = 64 };

#endif  // VM_COGIT_OPTIMIZER_IR_EXITS_H_
