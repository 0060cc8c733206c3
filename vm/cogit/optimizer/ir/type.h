// What is known about a value.
#ifndef VM_COGIT_OPTIMIZER_IR_TYPE_H_
#define VM_COGIT_OPTIMIZER_IR_TYPE_H_

#include "vm/memory/object/object.h"

// The immediate kinds equal their tags.
enum {
  KIND_INTEGER = TAG_SMALL_INTEGER,
  KIND_CHARACTER = TAG_CHARACTER,
  KIND_SMALL_FLOAT = TAG_SMALL_FLOAT,
  KIND_NIL = 8,
  KIND_FALSE = 16,
  KIND_TRUE = 32,
  KIND_OBJECT = 64,  // Any other pointer.
  KIND_IMMEDIATE = TAG_MASK,
  KIND_BOOLEAN = KIND_FALSE | KIND_TRUE,
  KIND_POINTER = KIND_NIL | KIND_BOOLEAN | KIND_OBJECT,
  KIND_ANY = KIND_IMMEDIATE | KIND_POINTER,
};

enum {
  TRAIT_FOLLOWED = 1,  // Not a forwarder. A become keeps this true of what frames hold.
  TRAIT_WRITABLE = 2,  // Neither read-only nor watched.
  TRAIT_FRESH = 4,     // Allocated since the last safepoint, so stores need no barrier.
  TRAIT_ALL = 7,
};

typedef struct Type {
  uint8_t kinds;
  uint8_t traits;        // If it is a KIND_OBJECT.
  uint32_t class_index;  // Likewise; 0 if unknown.
  int64_t min, max;      // If it is a KIND_INTEGER.
} Type;

static inline int64_t smaller_of(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t larger_of(int64_t a, int64_t b) { return a > b ? a : b; }

static inline Type type_of_kinds(uint8_t kinds) {
  return (Type){kinds, 0, 0, SMALL_INTEGER_MIN, SMALL_INTEGER_MAX};
}

static inline Type type_of_range(int64_t min, int64_t max) {
  return (Type){KIND_INTEGER, 0, 0, larger_of(min, SMALL_INTEGER_MIN),
                smaller_of(max, SMALL_INTEGER_MAX)};
}

static inline Type type_of_instance(uint32_t class_index, uint8_t traits) {
  return (Type){KIND_OBJECT, traits | TRAIT_FOLLOWED, class_index, SMALL_INTEGER_MIN,
                SMALL_INTEGER_MAX};
}

static inline Type type_of_floats(void) {
  Type type = type_of_instance(CLASS_INDEX_BOXED_FLOAT, 0);
  type.kinds |= KIND_SMALL_FLOAT;
  return type;
}

static inline bool type_is(Type type, uint8_t kinds) { return (type.kinds & ~kinds) == 0; }
static inline bool type_may_be(Type type, uint8_t kinds) { return (type.kinds & kinds) != 0; }

static inline bool type_has_trait(Type type, uint8_t trait) {
  return !type_may_be(type, KIND_OBJECT) || (type.traits & trait) != 0;
}

static inline bool type_is_float(Type type) {
  return type_is(type, KIND_SMALL_FLOAT) || (type_is(type, KIND_SMALL_FLOAT | KIND_OBJECT) &&
                                             type.class_index == CLASS_INDEX_BOXED_FLOAT);
}

static inline bool type_may_be_float(Type type) {
  return type_may_be(type, KIND_SMALL_FLOAT) ||
         (type_may_be(type, KIND_OBJECT) &&
          (type.class_index == 0 || type.class_index == CLASS_INDEX_BOXED_FLOAT));
}

// What holds of a value that has either type.
static inline Type type_join(Type a, Type b) {
  Type result = a;
  result.kinds |= b.kinds;
  if (!type_may_be(a, KIND_OBJECT)) {
    result.traits = b.traits;
    result.class_index = b.class_index;
  } else if (type_may_be(b, KIND_OBJECT)) {
    result.traits &= b.traits;
    if (a.class_index != b.class_index) result.class_index = 0;
  }
  if (!type_may_be(a, KIND_INTEGER)) {
    result.min = b.min;
    result.max = b.max;
  } else if (type_may_be(b, KIND_INTEGER)) {
    result.min = smaller_of(a.min, b.min);
    result.max = larger_of(a.max, b.max);
  }
  return result;
}

// What holds of a value that has both. A contradiction arises only in code that cannot run.
static inline Type type_meet(Type a, Type b) {
  return (Type){a.kinds & b.kinds, a.traits | b.traits,
                b.class_index != 0 ? b.class_index : a.class_index, larger_of(a.min, b.min),
                smaller_of(a.max, b.max)};
}

static inline bool type_includes(Type wide, Type narrow) {
  if (!type_is(narrow, wide.kinds)) return false;
  if (type_may_be(narrow, KIND_INTEGER) && (narrow.min < wide.min || narrow.max > wide.max))
    return false;
  return !type_may_be(narrow, KIND_OBJECT) ||
         ((wide.traits & ~narrow.traits) == 0 &&
          (wide.class_index == 0 || wide.class_index == narrow.class_index));
}

// What still holds after other code has run. That may change an object's class or identity, but
// then deoptimises the frames that hold it (frames_deoptimize_holding).
static inline Type type_after_call(Type type) {
  type.traits &= TRAIT_FOLLOWED;
  return type;
}

#endif  // VM_COGIT_OPTIMIZER_IR_TYPE_H_
