// The one decoded form of Sista and V3PlusClosures bytecodes. No tier reads raw bytes.
//
// An activation has numbered slots, as a Context has: arguments, copied values, temporaries, then
// the operand stack. The decoder proves that the number of slots in use before an instruction is
// the same on every path, so a compiler knows every operand's place. Unreachable bytes are left
// out, and every instruction that can fall through is followed by its successor.
#ifndef VM_BYTECODE_INSTRUCTION_H_
#define VM_BYTECODE_INSTRUCTION_H_

#include <stdbool.h>
#include <stdint.h>

#include "vm/memory/object/object.h"

// X(name, text). The comments name the operands that each one uses.
#define BYTECODE_OPERATIONS(X)                                                                  \
  X(NOP, "nop")                                                                                 \
  X(CALL_PRIMITIVE, "callPrimitive") /* index: number. Activation starts after it. */           \
  X(PUSH_SELF, "pushSelf")                                                                      \
  X(PUSH_CONSTANT, "pushConstant") /* literal; may be nil, a Boolean or an immediate */         \
  X(PUSH_TEMP, "pushTemp")         /* index: any slot in use, the operand stack included */     \
  X(PUSH_FIELD, "pushField")       /* index */                                                  \
  X(PUSH_CONTEXT_FIELD, "pushContextField") /* index; the receiver may be a live Context */     \
  X(PUSH_GLOBAL, "pushGlobal")              /* literal: a binding, whose slot 1 exists */       \
  X(PUSH_REMOTE, "pushRemote") /* index: the slot holding the vector; count: the element */     \
  X(PUSH_CONTEXT, "pushThisContext")                                                            \
  X(PUSH_PROCESS, "pushThisProcess")                                                            \
  X(PUSH_NEW_ARRAY, "pushNewArray")   /* count: size */                                         \
  X(POP_INTO_ARRAY, "popIntoArray")   /* count: size */                                         \
  X(PUSH_CLOSURE, "pushClosure")      /* literal: the block; count: copied; index: CLOSURE_* */ \
  X(PUSH_V3_CLOSURE, "pushV3Closure") /* index: start pc; count: copied; block_arguments */     \
  X(DUPLICATE, "dup")                                                                           \
  X(POP, "pop")                                                                                 \
  /* Stores take the operands of the matching push, and pop if `pops` is set. */                \
  X(STORE_TEMP, "storeTemp")                                                                    \
  X(STORE_FIELD, "storeField")                                                                  \
  X(STORE_CONTEXT_FIELD, "storeContextField")                                                   \
  X(STORE_GLOBAL, "storeGlobal")                                                                \
  X(STORE_REMOTE, "storeRemote")                                                                \
  /* Sends: count is the argument count. The decoder leaves the selector in `literal`, and */   \
  /* the runtime replaces it with `site`. */                                                    \
  X(SEND, "send")                                                                               \
  X(SEND_SPECIAL, "sendSpecial") /* index: SpecialSelector */                                   \
  X(SEND_SUPER, "sendSuper")                                                                    \
  X(SEND_DIRECTED_SUPER, "sendDirectedSuper") /* pops a class from above the arguments */       \
  X(IDENTICAL, "identical")                                                                     \
  X(NOT_IDENTICAL, "notIdentical")                                                              \
  X(CLASS, "class")                                                                             \
  /* Jumps: index is the target instruction. Only JUMP goes backward. */                        \
  X(JUMP, "jump")                                                                               \
  X(JUMP_IF_TRUE, "jumpIfTrue")                                                                 \
  X(JUMP_IF_FALSE, "jumpIfFalse")                                                               \
  /* Returns take the top of the stack; `^ self` is decoded as a push and a return. */          \
  X(RETURN, "return")                                                                           \
  X(RETURN_FROM_HOME, "returnFromHome") /* non-local; always followed by AFTER_RETURN */        \
  X(AFTER_RETURN, "afterReturn")        /* where a frame waits in aboutToReturn:through: */     \
  X(INVALID, "invalid")                 /* sends unusedBytecode */

typedef enum Operation {
#define X(name, text) OP_##name,
  BYTECODE_OPERATIONS(X)
#undef X
      OP_COUNT
} Operation;

// The order of special object 23.
typedef enum SpecialSelector {
  SELECTOR_ADD,
  SELECTOR_SUBTRACT,
  SELECTOR_LESS,
  SELECTOR_GREATER,
  SELECTOR_LESS_OR_EQUAL,
  SELECTOR_GREATER_OR_EQUAL,
  SELECTOR_EQUAL,
  SELECTOR_NOT_EQUAL,
  SELECTOR_MULTIPLY,
  SELECTOR_DIVIDE,
  SELECTOR_MODULO,
  SELECTOR_MAKE_POINT,
  SELECTOR_BIT_SHIFT,
  SELECTOR_FLOOR_DIVIDE,
  SELECTOR_BIT_AND,
  SELECTOR_BIT_OR,
  SELECTOR_AT,
  SELECTOR_AT_PUT,
  SELECTOR_SIZE,
  SELECTOR_IDENTICAL = 22,
  SELECTOR_CLASS,
  SELECTOR_NOT_IDENTICAL,
  SELECTOR_VALUE,
  SELECTOR_VALUE_WITH,
  SELECTOR_COUNT = 32,
} SpecialSelector;

enum { CLOSURE_WITHOUT_CONTEXT = 1, CLOSURE_RECEIVER_ON_STACK = 2 };
// Above those flags the runtime keeps the argument count that the block had when decoded.
enum { CLOSURE_ARGUMENTS_SHIFT = 8 };

// No activation uses more slots than this.
enum { BYTECODE_MAX_DEPTH = 240 };

typedef struct Instruction {
  uint8_t operation;
  uint8_t handler;  // The interpreter's own; it may stand for several instructions.
  uint8_t depth;    // Slots in use before this instruction.
  uint8_t count;
  uint32_t index : 29;
  uint32_t pops : 1;
  uint32_t is_jump_target : 1;
  uint32_t is_loop_header : 1;  // The target of a backward jump.
  union {
    Oop literal;
    struct SendSite *site;
    uint32_t block_arguments;
    int64_t frame_offset;  // Temporaries and vectors: the slot's place, set by the runtime.
    struct {               // Conditional jumps, counted by both lower tiers; they may wrap.
      uint32_t taken;
      uint32_t not_taken;
    };
  };
} Instruction;

_Static_assert(sizeof(Instruction) == 16, "the interpreter steps through these");

static inline bool operation_is_send(uint8_t operation) {
  return operation >= OP_SEND && operation <= OP_SEND_DIRECTED_SUPER;
}

static inline bool operation_is_jump(uint8_t operation) {
  return operation >= OP_JUMP && operation <= OP_JUMP_IF_FALSE;
}

// Whether `literal` stays an object after the runtime has installed its send sites.
static inline bool operation_has_literal(uint8_t operation) {
  return operation == OP_PUSH_CONSTANT || operation == OP_PUSH_GLOBAL ||
         operation == OP_STORE_GLOBAL || operation == OP_PUSH_CLOSURE;
}

const char *operation_name(uint8_t operation);

#endif  // VM_BYTECODE_INSTRUCTION_H_
