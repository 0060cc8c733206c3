// The Spur 64-bit object format: tags, headers, slots, and the shapes of the
// objects that the VM knows. Nothing here needs a heap, checks a bound or
// applies the write barrier (see barrier.h). Slot numbers are 0-based.
#ifndef VM_MEMORY_OBJECT_OBJECT_H
#define VM_MEMORY_OBJECT_OBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))

// An immediate value, or the address of an object's header word.
typedef uint64_t Oop;

// ---- Immediates ----

enum {
  TAG_BITS = 3,
  TAG_MASK = 7,
  TAG_POINTER = 0,
  TAG_SMALL_INTEGER = 1,
  TAG_CHARACTER = 2,
  TAG_SMALL_FLOAT = 4,
};

#define SMALL_INTEGER_MAX ((INT64_C(1) << 60) - 1)
#define SMALL_INTEGER_MIN (-(INT64_C(1) << 60))
#define CHARACTER_MAX ((UINT32_C(1) << 30) - 1)
// Subtracted from a double's bits, rotated left by one, to leave 8 exponent bits.
#define SMALL_FLOAT_EXPONENT_OFFSET (UINT64_C(896) << 53)

static inline bool oop_is_pointer(Oop oop) { return (oop & TAG_MASK) == 0; }
static inline bool oop_is_immediate(Oop oop) { return (oop & TAG_MASK) != 0; }
// Each tag is a single bit, so one test tells it.
static inline bool oop_is_small_integer(Oop oop) { return (oop & TAG_SMALL_INTEGER) != 0; }
static inline bool oop_is_character(Oop oop) { return (oop & TAG_CHARACTER) != 0; }
static inline bool oop_is_small_float(Oop oop) { return (oop & TAG_SMALL_FLOAT) != 0; }

static inline bool small_integer_fits(int64_t value) {
  return value >= SMALL_INTEGER_MIN && value <= SMALL_INTEGER_MAX;
}
static inline Oop small_integer_from(int64_t value) {
  return ((uint64_t)value << TAG_BITS) | TAG_SMALL_INTEGER;
}
static inline int64_t small_integer_value(Oop oop) { return (int64_t)oop >> TAG_BITS; }

static inline Oop character_from(uint32_t code) { return ((Oop)code << TAG_BITS) | TAG_CHARACTER; }
static inline uint32_t character_value(Oop oop) { return (uint32_t)(oop >> TAG_BITS); }

static inline uint64_t double_to_bits(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}
static inline double double_from_bits(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// The immediate form of `value`, or 0 if it has to be boxed.
static inline Oop small_float_from(double value) {
  uint64_t bits = double_to_bits(value);
  uint64_t rotated = (bits << 1) | (bits >> 63);
  if (rotated > 1) {
    rotated -= SMALL_FLOAT_EXPONENT_OFFSET;
    // 0 and 1 are taken by the two zeros.
    if (rotated - 2 >= (UINT64_C(1) << 61) - 2) {
      return 0;
    }
  }
  return (rotated << TAG_BITS) | TAG_SMALL_FLOAT;
}
static inline double small_float_value(Oop oop) {
  uint64_t rotated = oop >> TAG_BITS;
  if (rotated > 1) {
    rotated += SMALL_FLOAT_EXPONENT_OFFSET;
  }
  return double_from_bits((rotated >> 1) | (rotated << 63));
}

// ---- The header word ----

enum {
  OBJECT_HEADER_BYTES = 8,
  OBJECT_SLOT_BYTES = 8,
  OBJECT_MINIMUM_BYTES = 16,  // Every object has room for a forwarding pointer.

  HEADER_CLASS_INDEX_BITS = 22,
  HEADER_CLASS_INDEX_MASK = (1 << 22) - 1,
  HEADER_WATCHED_BIT = 22,
  HEADER_IMMUTABLE_BIT = 23,
  HEADER_FORMAT_SHIFT = 24,
  HEADER_FORMAT_MASK = 31,
  HEADER_REMEMBERED_BIT = 29,
  HEADER_PINNED_BIT = 30,
  HEADER_HAS_DIRTY_CARDS_BIT = 31,
  HEADER_HASH_SHIFT = 32,
  HEADER_HASH_MASK = (1 << 22) - 1,
  HEADER_KNOWN_TO_CODE_BIT = 54,
  HEADER_COLLECTOR_BIT = 55,
  HEADER_SLOT_COUNT_SHIFT = 56,
  // This count means that the low 56 bits of the preceding word hold the real one.
  HEADER_SLOT_COUNT_OVERFLOW = 255,
};

// The runtime wants to hear of stores into this object.
#define HEADER_WATCHED (UINT64_C(1) << HEADER_WATCHED_BIT)
#define HEADER_IMMUTABLE (UINT64_C(1) << HEADER_IMMUTABLE_BIT)
// Stores need no barrier: the object is young, or will be scanned whole.
#define HEADER_REMEMBERED (UINT64_C(1) << HEADER_REMEMBERED_BIT)
#define HEADER_PINNED (UINT64_C(1) << HEADER_PINNED_BIT)
// A large old object that the next scavenge will scan card by card.
#define HEADER_HAS_DIRTY_CARDS (UINT64_C(1) << HEADER_HAS_DIRTY_CARDS_BIT)
// The VM's code tables refer to this object.
#define HEADER_KNOWN_TO_CODE (UINT64_C(1) << HEADER_KNOWN_TO_CODE_BIT)
// An ephemeron waits for the collector to reach this object.
#define HEADER_COLLECTOR (UINT64_C(1) << HEADER_COLLECTOR_BIT)
// Every store tests these two together.
#define HEADER_STORE_CHECK (HEADER_WATCHED | HEADER_IMMUTABLE)
// Bits that belong to this run: never cloned, saved or loaded.
#define HEADER_TRANSIENT_BITS                                                           \
  (HEADER_WATCHED | HEADER_REMEMBERED | HEADER_HAS_DIRTY_CARDS | HEADER_KNOWN_TO_CODE | \
   HEADER_COLLECTOR)
#define OVERFLOW_SLOT_COUNT_MASK ((UINT64_C(1) << 56) - 1)

// From FORMAT_WORDS_32 on, the low bits count the unused elements of the last slot.
enum {
  FORMAT_EMPTY = 0,
  FORMAT_FIXED = 1,
  FORMAT_INDEXABLE = 2,
  FORMAT_FIXED_AND_INDEXABLE = 3,
  FORMAT_WEAK = 4,
  FORMAT_EPHEMERON = 5,
  FORMAT_FORWARDER = 7,
  FORMAT_WORDS_64 = 9,
  FORMAT_WORDS_32 = 10,
  FORMAT_WORDS_16 = 12,
  FORMAT_BYTES = 16,
  FORMAT_COMPILED_CODE = 24,
};

enum {
  CLASS_INDEX_FREE = 0,
  CLASS_INDEX_SMALL_INTEGER = TAG_SMALL_INTEGER,
  CLASS_INDEX_CHARACTER = TAG_CHARACTER,
  CLASS_INDEX_BRIDGE = 3,
  CLASS_INDEX_SMALL_FLOAT = TAG_SMALL_FLOAT,
  CLASS_INDEX_FORWARDER = 8,
  CLASS_INDEX_HIDDEN_ARRAY = 16,
  CLASS_INDEX_HIDDEN_WEAK_ARRAY = 17,
  CLASS_INDEX_HIDDEN_WORDS_32 = 18,
  CLASS_INDEX_HIDDEN_WORDS_64 = 19,
  CLASS_INDEX_LAST_HIDDEN = 31,  // Smalltalk never sees an object with an index up to here.
  CLASS_INDEX_LARGE_NEGATIVE_INTEGER = 32,
  CLASS_INDEX_LARGE_POSITIVE_INTEGER = 33,
  CLASS_INDEX_BOXED_FLOAT = 34,
  CLASS_INDEX_MESSAGE = 35,
  CLASS_INDEX_CONTEXT = 36,
  CLASS_INDEX_BLOCK_CLOSURE = 37,
  CLASS_INDEX_FULL_BLOCK_CLOSURE = 38,
  CLASS_INDEX_ARRAY = 51,
  // ByteArray, ByteString, Point and the rest: use heap_index_for_special.
  CLASS_INDEX_FIRST_FREE = 1024,
  CLASS_INDEX_LIMIT = 1 << HEADER_CLASS_INDEX_BITS,
};

// A header with no hash and no flag. `slot_count` is at most 255.
static inline uint64_t header_make(uint32_t class_index, uint32_t format, size_t slot_count) {
  return ((uint64_t)slot_count << HEADER_SLOT_COUNT_SHIFT) |
         ((uint64_t)format << HEADER_FORMAT_SHIFT) | class_index;
}
static inline uint32_t header_class_index(uint64_t header) {
  return (uint32_t)header & HEADER_CLASS_INDEX_MASK;
}
static inline uint32_t header_format(uint64_t header) {
  return (uint32_t)(header >> HEADER_FORMAT_SHIFT) & HEADER_FORMAT_MASK;
}
static inline uint32_t header_hash(uint64_t header) {
  return (uint32_t)(header >> HEADER_HASH_SHIFT) & HEADER_HASH_MASK;
}

// The one place where an address becomes a C pointer.
static inline uint64_t *words_at(uint64_t address) {
  return (uint64_t *)(uintptr_t)address;  // NOLINT(performance-no-int-to-ptr)
}

static inline uint64_t object_header(Oop object) { return *words_at(object); }
static inline void object_set_header(Oop object, uint64_t header) { *words_at(object) = header; }
// True if any of the HEADER_ flags in `flags` is set.
static inline bool object_has_flag(Oop object, uint64_t flags) {
  return (object_header(object) & flags) != 0;
}
static inline void object_set_flag(Oop object, uint64_t flags) { *words_at(object) |= flags; }
static inline void object_clear_flag(Oop object, uint64_t flags) { *words_at(object) &= ~flags; }
static inline bool object_is_immutable(Oop object) {
  return object_has_flag(object, HEADER_IMMUTABLE);
}
static inline bool object_is_pinned(Oop object) { return object_has_flag(object, HEADER_PINNED); }

static inline uint32_t object_class_index(Oop object) {
  return header_class_index(object_header(object));
}
static inline uint32_t object_format(Oop object) { return header_format(object_header(object)); }
// 0 until heap_identity_hash assigns one.
static inline uint32_t object_hash(Oop object) { return header_hash(object_header(object)); }
static inline void object_set_hash(Oop object, uint32_t hash) {
  uint64_t rest = object_header(object) & ~((uint64_t)HEADER_HASH_MASK << HEADER_HASH_SHIFT);
  object_set_header(object, rest | ((uint64_t)hash << HEADER_HASH_SHIFT));
}
static inline void object_set_format(Oop object, uint32_t format) {
  uint64_t rest = object_header(object) & ~((uint64_t)HEADER_FORMAT_MASK << HEADER_FORMAT_SHIFT);
  object_set_header(object, rest | ((uint64_t)format << HEADER_FORMAT_SHIFT));
}

// Of any value. A forwarder answers CLASS_INDEX_FORWARDER.
static inline uint32_t oop_class_index(Oop oop) {
  return oop_is_immediate(oop) ? (uint32_t)(oop & TAG_MASK) : object_class_index(oop);
}

// ---- Sizes and contents ----

static inline size_t object_slot_count(Oop object) {
  size_t count = object_header(object) >> HEADER_SLOT_COUNT_SHIFT;
  return UNLIKELY(count == HEADER_SLOT_COUNT_OVERFLOW)
             ? words_at(object)[-1] & OVERFLOW_SLOT_COUNT_MASK
             : count;
}

// The room that an object of this many slots takes, headers included.
static inline size_t object_bytes_for_slots(size_t slot_count) {
  size_t headers = slot_count >= HEADER_SLOT_COUNT_OVERFLOW ? 2 : 1;
  return (headers + (slot_count == 0 ? 1 : slot_count)) * OBJECT_SLOT_BYTES;
}

static inline bool format_is_pointers(uint32_t format) { return format <= FORMAT_EPHEMERON; }
static inline bool format_is_compiled_code(uint32_t format) {
  return format >= FORMAT_COMPILED_CODE;
}
// Plain bytes: compiled code is not included.
static inline bool format_is_bytes(uint32_t format) {
  return format >= FORMAT_BYTES && format < FORMAT_COMPILED_CODE;
}
// Elements of 8, 16, 32 or 64 bits, and no pointer.
static inline bool format_is_bits(uint32_t format) {
  return format >= FORMAT_WORDS_64 && format < FORMAT_COMPILED_CODE;
}
static inline bool format_is_indexable(uint32_t format) {
  return format >= FORMAT_WORDS_64 || (format >= FORMAT_INDEXABLE && format <= FORMAT_WEAK);
}
// log2 of the bytes in one element.
static inline uint32_t format_element_shift(uint32_t format) {
  if (format >= FORMAT_BYTES) {
    return 0;
  }
  if (format >= FORMAT_WORDS_16) {
    return 1;
  }
  return format >= FORMAT_WORDS_32 ? 2 : 3;
}
static inline uint32_t format_unused_elements(uint32_t format) {
  return format & (7U >> format_element_shift(format));
}

// These take any value, and answer false for an immediate or a forwarder.
static inline bool oop_has_pointers(Oop oop) {
  return oop_is_pointer(oop) && format_is_pointers(object_format(oop));
}
static inline bool oop_is_bytes(Oop oop) {
  return oop_is_pointer(oop) && format_is_bytes(object_format(oop));
}
static inline bool oop_is_bits(Oop oop) {
  return oop_is_pointer(oop) && format_is_bits(object_format(oop));
}
static inline bool oop_is_compiled_code(Oop oop) {
  return oop_is_pointer(oop) && format_is_compiled_code(object_format(oop));
}
// Any purely indexable pointer object, whatever its class.
static inline bool oop_is_array(Oop oop) {
  return oop_is_pointer(oop) && object_format(oop) == FORMAT_INDEXABLE;
}
static inline bool oop_is_context(Oop oop) { return oop_class_index(oop) == CLASS_INDEX_CONTEXT; }
static inline bool oop_is_boxed_float(Oop oop) {
  return oop_class_index(oop) == CLASS_INDEX_BOXED_FLOAT;
}

// In the object's own element width; for pointer formats, all slots, fixed ones too.
static inline size_t object_element_count(Oop object) {
  uint32_t format = object_format(object);
  return (object_slot_count(object) << (3 - format_element_shift(format))) -
         format_unused_elements(format);
}
static inline size_t object_byte_count(Oop object) {
  return object_element_count(object) << format_element_shift(object_format(object));
}

static inline Oop *object_slots(Oop object) { return words_at(object) + 1; }
static inline uint8_t *object_bytes(Oop object) { return (uint8_t *)object_slots(object); }
// The slot as it is, which may be a forwarder.
static inline Oop object_slot(Oop object, size_t index) { return object_slots(object)[index]; }
// No barrier: for a fresh object, or a value that is an immediate, nil, false or true.
static inline void object_init_slot(Oop object, size_t index, Oop value) {
  object_slots(object)[index] = value;
}

static inline double boxed_float_value(Oop object) {
  return double_from_bits(object_slot(object, 0));
}

// ---- Forwarders ----
// become: leaves them. One may lead to any value, an immediate too.

static inline bool object_is_forwarder(Oop object) {
  return object_class_index(object) == CLASS_INDEX_FORWARDER;
}
static inline bool oop_is_forwarder(Oop oop) {
  return oop_is_pointer(oop) && object_is_forwarder(oop);
}

// Takes any value.
static inline Oop object_follow(Oop oop) {
  while (UNLIKELY(oop_is_forwarder(oop))) oop = object_slot(oop, 0);
  return oop;
}
// Leaves the slot as it is; heap_fetch mends it too.
static inline Oop object_slot_followed(Oop object, size_t index) {
  return object_follow(object_slot(object, index));
}

// ---- Compiled code ----
// Slot 0 is the header, a SmallInteger; then come the literals, then the bytes.
// The shifts below apply to the tagged word.

enum {
  METHOD_LITERAL_COUNT_SHIFT = TAG_BITS,
  METHOD_LITERAL_COUNT_MASK = 0x7FFF,
  METHOD_HAS_PRIMITIVE_BIT = TAG_BITS + 16,
  METHOD_LARGE_FRAME_BIT = TAG_BITS + 17,
  METHOD_TEMP_COUNT_SHIFT = TAG_BITS + 18,
  METHOD_TEMP_COUNT_MASK = 63,
  METHOD_ARGUMENT_COUNT_SHIFT = TAG_BITS + 24,
  METHOD_ARGUMENT_COUNT_MASK = 15,
  // Bits 33-62 are the VM's, and hidden from the image: clone and save clear them.
  METHOD_VM_INDEX_SHIFT = 33,
  METHOD_VM_INDEX_MASK = (1 << 30) - 1,
  METHOD_FIRST_LITERAL_SLOT = 1,
};
#define METHOD_VM_INDEX_BITS ((uint64_t)METHOD_VM_INDEX_MASK << METHOD_VM_INDEX_SHIFT)

// The header as the image sees it.
static inline Oop method_header(Oop method) {
  return object_slot(method, 0) & ~METHOD_VM_INDEX_BITS;
}
static inline uint32_t method_vm_index(Oop method) {
  return (uint32_t)(object_slot(method, 0) >> METHOD_VM_INDEX_SHIFT) & METHOD_VM_INDEX_MASK;
}
static inline void method_set_vm_index(Oop method, uint32_t index) {
  object_init_slot(method, 0, method_header(method) | ((uint64_t)index << METHOD_VM_INDEX_SHIFT));
}

static inline uint32_t method_header_literal_count(Oop header) {
  return (uint32_t)(header >> METHOD_LITERAL_COUNT_SHIFT) & METHOD_LITERAL_COUNT_MASK;
}
static inline uint32_t method_header_argument_count(Oop header) {
  return (uint32_t)(header >> METHOD_ARGUMENT_COUNT_SHIFT) & METHOD_ARGUMENT_COUNT_MASK;
}
// Arguments included.
static inline uint32_t method_header_temp_count(Oop header) {
  return (uint32_t)(header >> METHOD_TEMP_COUNT_SHIFT) & METHOD_TEMP_COUNT_MASK;
}
static inline bool method_header_has_primitive(Oop header) {
  return ((header >> METHOD_HAS_PRIMITIVE_BIT) & 1) != 0;
}
static inline bool method_header_has_large_frame(Oop header) {
  return ((header >> METHOD_LARGE_FRAME_BIT) & 1) != 0;
}
static inline bool method_header_is_sista(Oop header) { return (int64_t)header < 0; }

static inline uint32_t method_literal_count(Oop method) {
  return method_header_literal_count(object_slot(method, 0));
}
static inline uint32_t method_argument_count(Oop method) {
  return method_header_argument_count(object_slot(method, 0));
}
static inline uint32_t method_temp_count(Oop method) {
  return method_header_temp_count(object_slot(method, 0));
}
// 0-based, and followed.
static inline Oop method_literal(Oop method, size_t index) {
  return object_slot_followed(method, METHOD_FIRST_LITERAL_SLOT + index);
}
// The offset of the first bytecode in object_bytes. The image's pc is an offset plus one.
static inline size_t method_first_bytecode_offset(Oop method) {
  return ((size_t)method_literal_count(method) + METHOD_FIRST_LITERAL_SLOT) * OBJECT_SLOT_BYTES;
}

// ---- Slots of the classes that the VM knows ----

enum { CLASS_SUPERCLASS, CLASS_METHOD_DICTIONARY, CLASS_FORMAT, CLASS_MINIMUM_SLOTS };
enum { METHOD_DICTIONARY_TALLY, METHOD_DICTIONARY_METHODS, METHOD_DICTIONARY_FIRST_SELECTOR };
enum { ASSOCIATION_KEY, ASSOCIATION_VALUE };
enum { EPHEMERON_KEY };
enum { POINT_X, POINT_Y, POINT_SLOTS };
enum { MESSAGE_SELECTOR, MESSAGE_ARGUMENTS, MESSAGE_LOOKUP_CLASS, MESSAGE_SLOTS };
enum { SCHEDULER_PROCESS_LISTS, SCHEDULER_ACTIVE_PROCESS };
enum { PROCESS_NEXT_LINK, PROCESS_SUSPENDED_CONTEXT, PROCESS_PRIORITY, PROCESS_LIST };
enum { LIST_FIRST_LINK, LIST_LAST_LINK, SEMAPHORE_EXCESS_SIGNALS };
enum {
  CONTEXT_SENDER,  // A SmallInteger here ties the context to a frame.
  CONTEXT_PC,
  CONTEXT_STACK_POINTER,  // Counts the live stack slots; those beyond hold garbage.
  CONTEXT_METHOD,
  CONTEXT_CLOSURE,
  CONTEXT_RECEIVER,
  CONTEXT_FIXED_SLOTS,
  CONTEXT_SMALL_STACK_SLOTS = 16,
  CONTEXT_LARGE_STACK_SLOTS = 56,
};
enum {
  CLOSURE_OUTER_CONTEXT = 0,
  CLOSURE_ARGUMENT_COUNT = 2,
  FULL_CLOSURE_COMPILED_BLOCK = 1,
  FULL_CLOSURE_RECEIVER = 3,
  FULL_CLOSURE_FIRST_COPIED = 4,
  V3_CLOSURE_START_PC = 1,
  V3_CLOSURE_FIRST_COPIED = 3,
};

// Whether a value has the slots and format word that the two accessors below read.
static inline bool oop_has_class_shape(Oop oop) {
  return oop_has_pointers(oop) && object_slot_count(oop) >= CLASS_MINIMUM_SLOTS &&
         !oop_is_context(oop) && oop_is_small_integer(object_slot(oop, CLASS_FORMAT));
}
// The FORMAT_ of the instances, with no unused elements.
static inline uint32_t class_instance_format(Oop class_object) {
  return (uint32_t)(small_integer_value(object_slot(class_object, CLASS_FORMAT)) >> 16) &
         HEADER_FORMAT_MASK;
}
static inline uint32_t class_fixed_slot_count(Oop class_object) {
  return (uint32_t)small_integer_value(object_slot(class_object, CLASS_FORMAT)) & 0xFFFF;
}

// How many leading slots hold values (weak ones included): up to the stack
// pointer of a context, the header and literals of compiled code, none of bits.
static inline size_t object_pointer_slot_count(Oop object) {
  uint64_t header = object_header(object);
  uint32_t format = header_format(header);
  size_t count = object_slot_count(object);
  size_t used = 0;
  if (format_is_pointers(format)) {
    if (header_class_index(header) != CLASS_INDEX_CONTEXT || count <= CONTEXT_FIXED_SLOTS) {
      return count;
    }
    Oop depth = object_slot(object, CONTEXT_STACK_POINTER);
    used = CONTEXT_FIXED_SLOTS;
    if (oop_is_small_integer(depth) && small_integer_value(depth) > 0) {
      used += (size_t)small_integer_value(depth);
    }
  } else if (format_is_compiled_code(format)) {
    used = (size_t)method_literal_count(object) + METHOD_FIRST_LITERAL_SLOT;
  } else if (format == FORMAT_FORWARDER) {
    return 1;
  }
  return used < count ? used : count;
}

// ---- The special objects array ----

typedef enum SpecialObject {
  SPECIAL_NIL = 0,
  SPECIAL_FALSE = 1,
  SPECIAL_TRUE = 2,
  SPECIAL_SCHEDULER_ASSOCIATION = 3,
  SPECIAL_CLASS_BITMAP = 4,
  SPECIAL_CLASS_SMALL_INTEGER = 5,
  SPECIAL_CLASS_BYTE_STRING = 6,
  SPECIAL_CLASS_ARRAY = 7,
  SPECIAL_SMALLTALK = 8,
  SPECIAL_CLASS_BOXED_FLOAT = 9,
  SPECIAL_CLASS_CONTEXT = 10,
  SPECIAL_PROCESSES_IN_CALLOUT = 11,
  SPECIAL_CLASS_POINT = 12,
  SPECIAL_CLASS_LARGE_POSITIVE_INTEGER = 13,
  SPECIAL_DISPLAY = 14,
  SPECIAL_CLASS_MESSAGE = 15,
  SPECIAL_CLASS_COMPILED_METHOD = 16,
  SPECIAL_LOW_SPACE_SEMAPHORE = 17,
  SPECIAL_CLASS_SEMAPHORE = 18,
  SPECIAL_CLASS_CHARACTER = 19,
  SPECIAL_SELECTOR_DOES_NOT_UNDERSTAND = 20,
  SPECIAL_SELECTOR_CANNOT_RETURN = 21,
  SPECIAL_PROCESS_SIGNALING_LOW_SPACE = 22,
  SPECIAL_SELECTORS = 23,
  SPECIAL_SELECTOR_MUST_BE_BOOLEAN = 25,
  SPECIAL_CLASS_BYTE_ARRAY = 26,
  SPECIAL_CLASS_PROCESS = 27,
  SPECIAL_TIMER_SEMAPHORE = 29,
  SPECIAL_INTERRUPT_SEMAPHORE = 30,
  SPECIAL_CLASS_FLOAT32_ARRAY = 31,
  SPECIAL_CLASS_FLOAT64_ARRAY = 32,
  SPECIAL_SELECTOR_CANNOT_INTERPRET = 34,
  SPECIAL_CLASS_BLOCK_CLOSURE = 36,
  SPECIAL_EXTERNAL_OBJECTS = 38,
  SPECIAL_FINALIZATION_SEMAPHORE = 41,
  SPECIAL_CLASS_LARGE_NEGATIVE_INTEGER = 42,
  SPECIAL_CLASS_EXTERNAL_ADDRESS = 43,
  SPECIAL_SELECTOR_ABOUT_TO_RETURN = 48,
  SPECIAL_SELECTOR_RUN_WITH_IN = 49,
  SPECIAL_SELECTOR_ATTEMPT_TO_ASSIGN = 50,
  SPECIAL_PRIMITIVE_ERROR_TABLE = 51,
  SPECIAL_SELECTOR_UNUSED_BYTECODE = 57,
  SPECIAL_OBJECT_COUNT = 60,
} SpecialObject;

#endif
