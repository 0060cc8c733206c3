// The one table of nodes. Passes, the printer, the parser and the verifier ask it what a node
// takes, answers and does.
#ifndef VM_COGIT_OPTIMIZER_IR_NODES_H_
#define VM_COGIT_OPTIMIZER_IR_NODES_H_

#include <stdbool.h>
#include <stdint.h>

#include "vm/cogit/lir/opcodes.h"

// A SmallInteger stays tagged, since that makes overflow checks free; raw words appear only between
// the steps of one operation. Floats are unboxed.
typedef enum Representation { REP_NONE, REP_TAGGED, REP_RAW, REP_FLOAT } Representation;

// What nodes read and write. An object's class and size are not among them: whatever changes those
// deoptimises the frames that hold the object.
typedef enum Memory {
  FIELDS = 1 << 0,    // Named slots, which never overlap
  ELEMENTS = 1 << 1,  // indexed ones.
  BITS = 1 << 2,      // The contents of strings and other objects without pointers.
  OUTSIDE = 1 << 3,   // What only the runtime changes: hashes, caches, pending events.
  SETTLED = 1 << 4,   // What changes only at a safepoint: flags, and boxed floats.
  ANYTHING = FIELDS | ELEMENTS | BITS | OUTSIDE | SETTLED,
  UNSETTLED = ANYTHING & ~SETTLED,
} Memory;

// A set of slots of any object: a bit for each named slot, and the top one for all indexed ones.
typedef uint64_t SlotSet;
#define ALL_SLOTS UINT64_MAX
#define INDEXED_SLOTS (UINT64_C(1) << 63)

static inline SlotSet slot_set_at(int32_t offset, bool is_indexed) {
  return is_indexed ? INDEXED_SLOTS : UINT64_C(1) << (offset / 8 % 63);
}

typedef enum NodeTrait {
  IN_NO_BLOCK = 1 << 0,
  // Run again on the same operands and memory, it adds nothing.
  REPEATABLE = 1 << 1,
  // What is learnt about its result is learnt about its operands, and the other way round.
  DERIVED = 1 << 2,
  // It either has a snapshot, and deoptimises, or ends its block, and goes to the second successor.
  MAY_FAIL = 1 << 3,
  // Each run answers an object of its own, allocated or, if a float, perhaps still to be.
  HAS_IDENTITY = 1 << 4,
  CLOBBERS_REGISTERS = 1 << 5,
  // Other code may run, and collect. The snapshot is for that time.
  SAFEPOINT = 1 << 6,
  ENDS_BLOCK = 1 << 7,
  // It is needed even if its result is not, though it neither writes nor fails.
  STAYS = 1 << 8,
  // Later nodes may rely on what it has shown of its operands.
  PROVES = 1 << 9,
  // Now and then it calls a stub, which is no safepoint.
  HAS_SLOW_PATH = 1 << 10,
  // It may lead its operands past forwarders, in place.
  FOLLOWS = 1 << 11,

  PURE = REPEATABLE | DERIVED,
  GUARDS = REPEATABLE | MAY_FAIL | PROVES,
  SETTLES = REPEATABLE | PROVES | STAYS | FOLLOWS,
  RUNS_CODE = CLOBBERS_REGISTERS | SAFEPOINT,
} NodeTrait;

// X(name, operands, result, attribute, reads, writes, traits). Operands and results are t (tagged),
// r (raw), w (either), f (float) or x (any). An operand before ? is optional; one before * repeats.
// clang-format off
#define NODE_TABLE(X)                                                                              \
  X(CONSTANT,         "",     "x", BITS,       0,        0,        IN_NO_BLOCK)                    \
  /* As a married context's sender holds it. */                                                    \
  X(FRAME_ADDRESS,    "",     "t", NONE,       0,        0,        IN_NO_BLOCK)                    \
  /* An object that has not been allocated. Only snapshots refer to one. */                        \
  X(VIRTUAL,          "",     "t", HEADER,     0,        0,        IN_NO_BLOCK)                    \
  /* The outermost activation's context, which may not exist yet. Likewise. */                     \
  X(ROOT_CONTEXT,     "",     "t", NONE,       0,        0,        IN_NO_BLOCK)                    \
  X(PARAMETER,        "",     "t", FRAME_WORD, 0,        0,        0)                              \
  /* Why the primitive of the routine being compiled has just failed. */                           \
  X(PRIMITIVE_ERROR,  "",     "t", NONE,       OUTSIDE,  0,        0)                              \
  /* Where the code's calls of itself come in. What is checked before it, they have proved. */     \
  X(DIRECT_ENTRY,     "t*",   "",  NONE,       0,        0,        STAYS)                          \
  X(PHI,              "x*",   "x", NONE,       0,        0,        HAS_IDENTITY)                   \
                                                                                                   \
  X(BINARY,           "ww",   "w", OPCODE,     0,        0,        PURE)                           \
  /* Fails on overflow. */                                                                         \
  X(CHECKED,          "ww",   "w", OPCODE,     0,        0,        PURE | MAY_FAIL)                \
  X(NEGATE,           "r",    "r", NONE,       0,        0,        PURE)                           \
  X(TAG,              "r",    "t", TAG,        0,        0,        PURE)                           \
  X(BOOLEAN,          "xx",   "t", CONDITION,  0,        0,        PURE)                           \
                                                                                                   \
  X(FLOAT_BINARY,     "ff",   "f", OPCODE,     0,        0,        PURE | HAS_IDENTITY)            \
  X(FLOAT_UNARY,      "f",    "f", OPCODE,     0,        0,        PURE | HAS_IDENTITY)            \
  /* The same number, as another object. */                                                        \
  X(COPY_FLOAT,       "f",    "f", NONE,       0,        0,        DERIVED | HAS_IDENTITY)         \
  X(INTEGER_TO_FLOAT, "r",    "f", NONE,       0,        0,        PURE)                           \
  X(TRUNCATE_FLOAT,   "f",    "r", NONE,       0,        0,        PURE)                           \
  X(BOX_FLOAT,        "f",    "t", NONE,       0,        0,        HAS_IDENTITY | HAS_SLOW_PATH)   \
  /* Of what is known to be an immediate float. This and the next may get the same bits twice. */  \
  X(DECODE_FLOAT,     "tf?",  "f", NONE,       0,        0,        PURE)                           \
  /* Of either kind of float, or of a SmallInteger if the attribute says so. Fails on others. */   \
  X(UNBOX_FLOAT,      "tf?",  "f", CONVERSION, SETTLED,  0,        GUARDS)                         \
  /* A C function of one double. */                                                                \
  X(CALL_MATH,        "f",    "f", FUNCTION,   0,        0,        HAS_IDENTITY | CLOBBERS_REGISTERS) \
                                                                                                   \
  X(CLASS_INDEX,      "t",    "r", SUBJECT,    0,        0,        PURE | PROVES | FOLLOWS)        \
  X(CLASS_AT,         "r",    "t", NONE,       OUTSIDE,  0,        PURE)                           \
  X(SIZE,             "t",    "t", LAYOUT,     0,        0,        REPEATABLE)                     \
  /* The identity hash, or 0 if it has none yet. */                                                \
  X(HASH,             "t",    "r", NONE,       OUTSIDE,  0,        REPEATABLE)                     \
  /* Class index and selector: the global cache's routine, or 0. */                                \
  X(CACHED_ROUTINE,   "rt",   "r", ARITY,      OUTSIDE,  0,        PURE)                           \
  /* Object and index; stores take object, value and index. */                                     \
  X(LOAD_FIELD,       "t",    "x", ACCESS,     FIELDS,   0,        REPEATABLE)                     \
  X(LOAD_ELEMENT,     "tt?",  "x", ACCESS,     ELEMENTS, 0,        REPEATABLE)                     \
  X(LOAD_BITS,        "tr",   "x", ACCESS,     BITS,     0,        REPEATABLE | HAS_IDENTITY)      \
  X(STORE_FIELD,      "tt",   "",  ACCESS,     0,        FIELDS,   0)                              \
  X(STORE_ELEMENT,    "ttt?", "",  ACCESS,     0,        ELEMENTS, 0)                              \
  X(STORE_BITS,       "txr",  "",  ACCESS,     0,        BITS,     0)                              \
  /* Two objects, then their sizes. Answers their first difference. */                             \
  X(COMPARE_BYTES,    "tttt", "t", NONE,       BITS,     0,        REPEATABLE)                     \
                                                                                                   \
  /* The leading slots. */                                                                         \
  X(ALLOCATE,         "t*",   "t", HEADER,     0,        0,        HAS_IDENTITY | HAS_SLOW_PATH)   \
  /* The header, the number of words after it, and what fills them. */                             \
  X(ALLOCATE_FILLED,  "rrw",  "t", NONE,       0,        0,        HAS_IDENTITY | HAS_SLOW_PATH)   \
  /* The leading slots, should the frame have no context yet. */                                   \
  X(ENSURE_CONTEXT,   "t*",   "t", HEADER,     0,        0,        HAS_IDENTITY | HAS_SLOW_PATH)   \
                                                                                                   \
  X(FOLLOW,           "tt?",  "",  NONE,       0,        0,        SETTLES)                        \
  X(CHECK,            "xx",   "",  CONDITION,  0,        0,        GUARDS)                         \
  X(CHECK_CLASS,      "t",    "",  SUBJECT,    0,        0,        GUARDS | FOLLOWS)               \
  /* These two take no immediate. */                                                               \
  X(CHECK_SHAPE,      "t",    "",  SHAPE,      0,        0,        GUARDS)                         \
  X(CHECK_WRITABLE,   "t",    "",  NONE,       SETTLED,  0,        REPEATABLE | MAY_FAIL)          \
  /* CHECK_CLASS and CHECK_WRITABLE at once. */                                                    \
  X(CHECK_TARGET,     "t",    "",  SUBJECT,    SETTLED,  0,        GUARDS | FOLLOWS)               \
  /* As a CHECK of a value against the SIZE of an object that has only indexed slots. */           \
  X(CHECK_INDEX,      "wt",   "",  CONDITION,  0,        0,        GUARDS)                         \
  /* That they are one object, though either may be a forwarder to it. */                          \
  X(CHECK_SAME,       "tt",   "",  NONE,       0,        0,        MAY_FAIL | FOLLOWS)             \
  /* Fails if an event is due; at the start of the code, also if the stack is full. */             \
  X(CHECK_STACK,      "",     "",  NONE,       OUTSIDE,  0,        MAY_FAIL)                       \
  X(CHECK_STRESS,     "",     "",  NONE,       OUTSIDE,  0,        MAY_FAIL)                       \
  /* Now and then tells deopt/profile.h about the receiver of the send that follows. */            \
  X(PROBE,            "t",    "",  PROBE,      0,        0,        STAYS | HAS_SLOW_PATH)          \
                                                                                                   \
  /* A C primitive that neither collects nor sends. Fails as that does. */                         \
  X(CALL_PRIMITIVE,   "tt*",  "t", ROUTINE,    ANYTHING, UNSETTLED, CLOBBERS_REGISTERS | MAY_FAIL) \
  /* Receiver and arguments. A block's routine takes its closure. */                               \
  X(CALL_ROUTINE,     "tt*",  "t", ROUTINE,    ANYTHING, ANYTHING, RUNS_CODE)                      \
  X(SEND,             "tt*",  "t", SITE,       ANYTHING, ANYTHING, RUNS_CODE)                      \
  X(SEND_ARITHMETIC,  "tt",   "t", SITE,       ANYTHING, ANYTHING, RUNS_CODE)                      \
  /* Straight through the global cache. The selector comes last. */                                \
  X(SEND_CACHED,      "ttt*", "t", SITE,       ANYTHING, ANYTHING, RUNS_CODE)                      \
  /* The class comes last. */                                                                      \
  X(SEND_DIRECTED,    "ttt*", "t", SITE,       ANYTHING, ANYTHING, RUNS_CODE)                      \
  X(SERVE_EVENTS,     "",     "",  NONE,       ANYTHING, ANYTHING, RUNS_CODE)                      \
  X(CALL_RUNTIME,     "tt",   "t", FUNCTION,   ANYTHING, ANYTHING, RUNS_CODE)                      \
                                                                                                   \
  X(GOTO,             "",     "",  NONE,       0,        0,        ENDS_BLOCK)                     \
  X(RETURN,           "t",    "",  NONE,       ANYTHING, 0,        ENDS_BLOCK)                     \
  X(RETURN_FROM_HOME, "t",    "",  NONE,       ANYTHING, ANYTHING, ENDS_BLOCK | RUNS_CODE)         \
  X(DEOPTIMIZE,       "",     "",  NONE,       ANYTHING, 0,        ENDS_BLOCK | MAY_FAIL)
// clang-format on

// The most that a DIRECT_ENTRY has, the receiver included.
enum { DIRECT_OPERANDS = 5 };

typedef enum NodeOperation {
#define X(name, operands, result, attribute, reads, writes, traits) NODE_##name,
  NODE_TABLE(X)
#undef X
      NODE_OPERATION_COUNT
} NodeOperation;

// ---- Attributes: what a node holds besides its operands. None has padding, so they compare as
// bytes.

// At object + (index << shift) + offset.
typedef struct Access {
  int32_t offset;
  uint8_t width;  // LirType
  uint8_t shift;
  uint16_t barrier_kinds;  // The kinds of value that a store may get, or 0 if it needs no barrier.
} Access;

// The value whose class is asked for.
typedef struct Subject {
  uint32_t class_index;  // The one that a check wants.
  uint16_t may_be_immediate;
  uint16_t may_be_forwarder;
} Subject;

typedef struct Layout {
  uint32_t fixed_slots;
  uint32_t element_shift;  // A slot holds 1 << this many elements.
} Layout;

// One byte of the header must stand in `condition` to `value`.
typedef struct ShapeTest {
  uint8_t byte;
  uint8_t condition;  // LirCondition
  uint8_t value;
} ShapeTest;

// X(kind, the members of Node that it uses, each with how it is written)
#define ATTRIBUTE_TABLE(X)                                                                        \
  X(NONE, )                                                                                       \
  X(BITS, PART(bits, SIGNED))                                                                     \
  X(HEADER, PART(header, ADDRESS))                                                                \
  X(FRAME_WORD, PART(frame_word, SIGNED))                                                         \
  X(OPCODE, PART(opcode, OPCODE))                                                                 \
  X(CONDITION, PART(condition, CONDITION))                                                        \
  X(TAG, PART(tag, NATURAL))                                                                      \
  X(CONVERSION, PART(accepts_integer, NATURAL))                                                   \
  X(ARITY, PART(argument_count, NATURAL))                                                         \
  X(PROBE, PART(probe, NATURAL))                                                                  \
  X(SUBJECT, PART(subject.class_index, NATURAL) PART(subject.may_be_immediate, NATURAL)           \
                 PART(subject.may_be_forwarder, NATURAL))                                         \
  X(LAYOUT, PART(layout.fixed_slots, NATURAL) PART(layout.element_shift, NATURAL))                \
  X(SHAPE, PART(shape.byte, NATURAL) PART(shape.condition, CONDITION) PART(shape.value, NATURAL)) \
  X(ACCESS, PART(access.offset, SIGNED) PART(access.width, WIDTH) PART(access.shift, NATURAL)     \
                PART(access.barrier_kinds, NATURAL))                                              \
  X(FUNCTION, PART(function, ADDRESS))                                                            \
  X(ROUTINE, PART(routine, ADDRESS))                                                              \
  X(SITE, PART(site, ADDRESS))

typedef enum AttributeKind {
#define X(kind, parts) ATTRIBUTE_##kind,
  ATTRIBUTE_TABLE(X)
#undef X
} AttributeKind;

typedef struct NodeInfo {
  uint16_t traits;  // NodeTrait
  uint8_t reads, writes;
  uint8_t attribute;  // AttributeKind
  const char *operands, *result;
  const char *name;  // In capitals.
} NodeInfo;

extern const NodeInfo node_table[NODE_OPERATION_COUNT];

#endif  // VM_COGIT_OPTIMIZER_IR_NODES_H_
