// The table of primitives, and how they fail. vm/runtime/primitive.h says how to write one.
//
// The table is the only part of the VM that knows a primitive's number or name. Each file of
// primitives ends with its own rows. A routine holds its method's row, and every tier asks that.
#ifndef VM_RUNTIME_SENDS_PRIMITIVE_TABLE_H_
#define VM_RUNTIME_SENDS_PRIMITIVE_TABLE_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "vm/runtime/sends/routine.h"
#include "vm/runtime/state/state.h"

// One-based indices into the image's error table.
typedef enum PrimitiveError {
  ERROR_GENERIC = 1,
  ERROR_BAD_RECEIVER,
  ERROR_BAD_ARGUMENT,
  ERROR_BAD_INDEX,
  ERROR_BAD_ARGUMENT_COUNT,
  ERROR_INAPPROPRIATE,
  ERROR_UNSUPPORTED,
  ERROR_NO_MODIFICATION,
  ERROR_NO_OBJECT_MEMORY,
  ERROR_NO_C_MEMORY,
  ERROR_NOT_FOUND,
  ERROR_BAD_METHOD,
  ERROR_NAMED_INTERNAL,
  ERROR_OBJECT_MAY_MOVE,
  ERROR_LIMIT_EXCEEDED,
  ERROR_OBJECT_IS_PINNED,
  ERROR_WRITE_PAST_END,
  ERROR_OBJECT_MOVED,
  ERROR_OBJECT_NOT_PINNED,
  ERROR_CALLBACK,
  ERROR_OPERATING_SYSTEM,
} PrimitiveError;

static inline Oop primitive_fail(PrimitiveError error) { return OUTCOME(error); }

// Fails with a copy of the image's PrimitiveError template that carries `code`.
static inline Oop primitive_fail_with_os_error(Vm *vm, int64_t code) {
  vm->os_error = code;
  return primitive_fail(ERROR_OPERATING_SYSTEM);
}

// ---- Rows

// What a primitive's C function may do; --stress=effects holds it to that (effects.h). A row that
// states none may do anything. The *subject* is the operand that would be the receiver with the
// fewest arguments: the receiver, or what a mirror primitive is given in its place.
//
// Two things need no stating: giving an object its first hash, and mending a forwarder. A write to
// a WATCHED object may also drop code and rebuild frames, so whoever calls without a frame to show
// must rule that out.
enum {
  NO_EFFECTS = 1,  // Part of each of the others. Classes and sizes in headers are free to read.
  MAY_READ = 1 << 1 | NO_EFFECTS,            // The slots, bytes or flags of any object.
  MAY_WRITE_ELEMENTS = 1 << 2 | NO_EFFECTS,  // The subject's indexable slots, or its bytes.
  MAY_WRITE_FIELDS = 1 << 3 | NO_EFFECTS,    // The subject's named slots.
  MAY_WRITE_OTHERS = 1 << 4 | NO_EFFECTS,    // Any part of any object, its class and flags too.
  MAY_ALLOCATE = 1 << 5 | NO_EFFECTS,
  MAY_COLLECT = 1 << 6 | NO_EFFECTS,  // Or move objects in another way.
  MAY_SWITCH_PROCESS = 1 << 7 | NO_EFFECTS,
  MAY_USE_FRAMES = 1 << 8 | NO_EFFECTS,    // It calls a routine, or walks or changes frames.
  MAY_OPEN_CONTEXT = 1 << 9 | NO_EFFECTS,  // If the subject is a Context, it may do anything.
  // What is not in the heap: clocks, files, foreign memory, the VM's own settings.
  MAY_READ_OUTSIDE = 1 << 10 | NO_EFFECTS,
  MAY_WRITE_OUTSIDE = 1 << 11 | NO_EFFECTS,

  // What it answers when it succeeds, if that is always of one kind. Checked likewise.
  ANSWERS_SMALL_INTEGER = 1 << 12 | NO_EFFECTS,
  ANSWERS_BOOLEAN = 1 << 13 | NO_EFFECTS,
  ANSWERS_SUBJECT = 1 << 14 | NO_EFFECTS,
  ANSWERS_COPY = 1 << 15 | NO_EFFECTS,      // A new object of a heap subject's class.
  ANSWERS_INSTANCE = 1 << 16 | NO_EFFECTS,  // A new instance of the subject.

  // Advice to the optimiser: where the inline form gives up, the function mostly fails too.
  FAILS_OFTEN = 1 << 17 | NO_EFFECTS,
};

// The variants of the arithmetic forms. Floats have those up to OPERATOR_DIVIDE.
typedef enum Operator {
  OPERATOR_ADD,
  OPERATOR_SUBTRACT,
  OPERATOR_LESS,
  OPERATOR_GREATER,
  OPERATOR_LESS_OR_EQUAL,
  OPERATOR_GREATER_OR_EQUAL,
  OPERATOR_EQUAL,
  OPERATOR_NOT_EQUAL,
  OPERATOR_MULTIPLY,
  OPERATOR_DIVIDE,
  OPERATOR_MODULO,
  OPERATOR_FLOOR_DIVIDE,
  OPERATOR_QUOTIENT,
  OPERATOR_BIT_AND,
  OPERATOR_BIT_OR,
  OPERATOR_BIT_XOR,
  OPERATOR_BIT_SHIFT,
  OPERATOR_NONE,
} Operator;

static inline bool operator_compares(Operator operation) {
  return operation >= OPERATOR_LESS && operation <= OPERATOR_NOT_EQUAL;
}

// The variants of the forms that load and store C values: a kind, and a size in bytes.
typedef enum ScalarKind {
  SCALAR_BOOLEAN,
  SCALAR_UNSIGNED,
  SCALAR_SIGNED,
  SCALAR_POINTER,
  SCALAR_CHARACTER,
  SCALAR_FLOAT
} ScalarKind;
#define SCALAR(kind, size) ((kind) << 4 | (size))

// The variants of the form "block_value".
enum { BLOCK_MAY_BE_INTERRUPTED, BLOCK_STARTS_UNINTERRUPTED };

typedef struct Primitive {
  PrimitiveFunction function;
  // A method whose argument count is outside these bounds fails without calling `function`.
  uint8_t min_arguments;
  uint8_t max_arguments;
  uint32_t effects;
  // The name under which a tier may have quicker code for the usual cases, or NULL; and a number
  // that tells apart the primitives that share that code.
  const char *form;
  uint8_t variant;
} Primitive;

static inline bool primitive_takes(const Primitive *primitive, size_t argument_count) {
  return argument_count >= primitive->min_arguments && argument_count <= primitive->max_arguments;
}

// Whether the row states any of these.
static inline bool primitive_states(const Primitive *primitive, uint32_t effects) {
  return (primitive->effects & effects & ~(uint32_t)NO_EFFECTS) != 0;
}

// Whether it may have any of these effects.
static inline bool primitive_may(const Primitive *primitive, uint32_t effects) {
  return primitive->effects == 0 || primitive_states(primitive, effects);
}

// Takes NULL too, which has none.
static inline bool primitive_has_form(const Primitive *primitive, const char *form) {
  return primitive != NULL && primitive->form != NULL && primitive->form[0] == form[0] &&
         strcmp(primitive->form, form) == 0;
}

typedef struct NumberedPrimitive {
  uint16_t number;
  Primitive primitive;
} NumberedPrimitive;

typedef struct NamedPrimitive {
  const char *name;
  Primitive primitive;
} NamedPrimitive;

// Several files may each add primitives to one module; "" is the VM's own.
typedef struct Plugin {
  const char *module;
  const NamedPrimitive *primitives;
  size_t count;
  struct Plugin *next;
} Plugin;

void primitive_register_numbered(const NumberedPrimitive *primitives, size_t count);
void primitive_register_plugin(Plugin *plugin);

// A file ends with one of these, and its library is `alwayslink`. A row is a number or a name, then
// the fields of a Primitive, of which the last three may be left out:
//   NUMBERED_PRIMITIVES({62, size, 0, 1, MAY_READ | ANSWERS_SMALL_INTEGER, "size"})
//   NAMED_PRIMITIVES("FilePlugin", {"primitiveFileClose", close_file, 1, 1})
// clang-format off
#define PRIMITIVE_ROWS(type, ...)                                   \
  _Pragma("GCC diagnostic push")                                    \
  _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"")            \
  _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"") \
  static const type table[] = {__VA_ARGS__};                        \
  _Pragma("GCC diagnostic pop")
// clang-format on

#define NUMBERED_PRIMITIVES(...)                                        \
  __attribute__((constructor)) static void register_numbered(void) {    \
    PRIMITIVE_ROWS(NumberedPrimitive, __VA_ARGS__)                      \
    primitive_register_numbered(table, sizeof table / sizeof table[0]); \
  }

#define NAMED_PRIMITIVES(module_name, ...)                                             \
  __attribute__((constructor)) static void register_named(void) {                      \
    PRIMITIVE_ROWS(NamedPrimitive, __VA_ARGS__)                                        \
    static Plugin plugin = {module_name, table, sizeof table / sizeof table[0], NULL}; \
    primitive_register_plugin(&plugin);                                                \
  }

// ---- Asking the table

enum { PRIMITIVE_NUMBER_LIMIT = 1024 };

const Primitive *primitive_find_numbered(uint32_t number);
const Primitive *primitive_find_named(const char *module, size_t module_size, const char *name,
                                      size_t name_size);
const Plugin *primitive_first_plugin(void);
void primitive_each(void (*action)(void *context, const Primitive *primitive), void *context);

// Some numbers name no function. One says that the method's first literal names the primitive.
bool primitive_number_means_named(uint32_t number);
// Two mark the activations at which the searches behind exceptions stop.
Marker primitive_marker(uint32_t number);

// A range says that the method only answers its receiver, a constant or a field.
typedef struct QuickAnswer {
  RoutineKind kind;  // ROUTINE_PLAIN if it is none of them.
  Oop constant;
  uint32_t field;
} QuickAnswer;

QuickAnswer primitive_quick_answer(const Vm *vm, uint32_t number);

// Declares a primitive. Its parameters may go unused.
#define PRIMITIVE(name)                                                              \
  static Oop name(__attribute__((unused)) Vm *vm, __attribute__((unused)) Oop *args, \
                  __attribute__((unused)) uint32_t argument_count)

#endif  // VM_RUNTIME_SENDS_PRIMITIVE_TABLE_H_
