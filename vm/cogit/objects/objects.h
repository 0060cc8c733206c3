// The object format as abstract instructions: the machine form of vm/memory/object, for both
// compilers and the stubs. Each sequence changes only its result and its `scratch`, which differ
// from its other registers unless it says so. Rare cases are out of line.
#ifndef VM_COGIT_OBJECTS_OBJECTS_H_
#define VM_COGIT_OBJECTS_OBJECTS_H_

#include "vm/cogit/convention.h"

enum {
  WORD_SHIFT = 3,
  // Where the header's fields are, for a load of one byte.
  HEADER_FORMAT_BYTE = HEADER_FORMAT_SHIFT / 8,
  HEADER_HASH_BYTE = HEADER_HASH_SHIFT / 8,
  HEADER_SLOT_COUNT_BYTE = HEADER_SLOT_COUNT_SHIFT / 8,
};

// Calls C that is no safepoint, and lets the sampler know from which frame.
static inline void emit_call_helper(Lir *lir, LirOperand function) {
  lir_store(lir, LIR_I64, REG_FRAME, VM_FIELD(helper_frame));
  lir_call_c(lir, function);
  lir_store_immediate(lir, LIR_I64, 0, VM_FIELD(helper_frame));
}

// The same from a stub that has saved the volatile registers.
static inline void emit_call_slow_path(Lir *lir, LirOperand function) {
  lir_add(lir, R(7), REG_FRAME, lir_imm(HELPER_IS_SLOW_PATH));
  lir_store(lir, LIR_I64, R(7), VM_FIELD(helper_frame));
  lir_call_c(lir, function);
  lir_store_immediate(lir, LIR_I64, 0, VM_FIELD(helper_frame));
}

// ---- Immediates (floats.c)

static inline void emit_branch_if_immediate(Lir *lir, LirReg value, LirLabel target) {
  lir_branch(lir, LIR_TEST_NONZERO, value, lir_imm(TAG_MASK), target);
}

static inline void emit_branch_unless_tagged(Lir *lir, LirReg value, int64_t tag, LirLabel target) {
  lir_branch(lir, LIR_TEST_ZERO, value, lir_imm(tag), target);
}

static inline void emit_branch_unless_integer(Lir *lir, LirReg value, LirLabel target) {
  emit_branch_unless_tagged(lir, value, TAG_SMALL_INTEGER, target);
}

// `result` may be `value`.
static inline void emit_tag(Lir *lir, LirReg result, LirReg value, int64_t tag) {
  lir_shl(lir, result, value, lir_imm(TAG_BITS));
  lir_add(lir, result, result, lir_imm(tag));
}

static inline void emit_boolean(Lir *lir, LirReg result, bool value) {
  lir_add(lir, result, REG_NIL, lir_imm(value ? TRUE_OFFSET : FALSE_OFFSET));
}

// Turned right by this much, an immediate float has a double's sign and fraction in their places,
// and its tag on top of its exponent: it is the double plus the bias. Only the two zeros are
// otherwise.
enum { SMALL_FLOAT_ROTATION = TAG_BITS + 1 };
#define SMALL_FLOAT_BIAS                                                  \
  ((int64_t)(((uint64_t)TAG_SMALL_FLOAT << (64 - SMALL_FLOAT_ROTATION)) - \
             (SMALL_FLOAT_EXPONENT_OFFSET >> 1)))
// As small_float_value. `result` is a float register, `bias` has that word, and the first scratch
// may be `value`. Any other value goes on unchanged at `other`, which may be LIR_NO_LABEL.
void emit_small_float_value(Lir *lir, LirReg result, LirReg value, LirOperand bias,
                            const LirReg scratches[2], LirLabel other);
// As small_float_from. `value` is a float register.
void emit_small_float_from(Lir *lir, LirReg result, LirReg value, LirOperand bias, LirReg scratch,
                           LirLabel must_be_boxed);
// With LIR_EXTENSION_BITS, the rest are quicker. This one is for a value whose bits `result`
// has already.
void emit_small_float_bits_value(Lir *lir, LirReg result, LirReg value, LirReg scratch,
                                 LirLabel other);
// A double is in the middle half of the immediates' range if, with MIDDLE_FLOAT_SHIFT added, it has
// no bit of the mask. MIDDLE_SUM_SHIFT is for one that has SMALL_FLOAT_BIAS in it.
#define MIDDLE_FLOAT_MASK (INT64_C(0x780) << 52)
#define MIDDLE_FLOAT_SHIFT ((int64_t)(-(SMALL_FLOAT_EXPONENT_OFFSET >> 1) - (UINT64_C(64) << 52)))
#define MIDDLE_SUM_SHIFT (MIDDLE_FLOAT_SHIFT - SMALL_FLOAT_BIAS)
typedef struct FloatStore {
  LirOperand slot;
  LirOperand shift, mask;  // Those words.
  LirReg scratch, float_scratch;
  LirLabel unusual;  // For all other doubles, of which nothing has been stored.
} FloatStore;
// `value` is a float register.
void emit_store_small_float(Lir *lir, const FloatStore *store, LirReg value);
// Stores `value` plus or minus the float register `operand`. The float register `bits` has `value`
// too, and is changed. What is no immediate float goes to `unusual` as well.
void emit_store_small_float_sum(Lir *lir, const FloatStore *store, LirReg value, LirReg bits,
                                LirOpcode opcode, LirReg operand);

// ---- Headers and slots (headers.c). An `object` is no immediate.

static inline LirOperand slot_operand(LirReg object, int64_t index) {
  return lir_mem(object, OBJECT_HEADER_BYTES + index * OBJECT_SLOT_BYTES);
}

static inline void emit_load_slot(Lir *lir, LirReg result, LirReg object, int64_t index) {
  lir_load(lir, LIR_I64, result, slot_operand(object, index));
}

// The low half of the header, masked.
static inline void emit_header_bits(Lir *lir, LirReg result, LirReg object, uint64_t mask) {
  lir_load(lir, LIR_U32, result, lir_mem(object, 0));
  lir_and(lir, result, result, lir_imm((int64_t)mask));
}

// These two test whether any of `flags`, in the low half of the header, is set.
static inline void emit_branch_if_flagged(Lir *lir, LirReg object, uint64_t flags,
                                          LirLabel target) {
  lir_branch_memory(lir, LIR_TEST_NONZERO, LIR_U32, lir_mem(object, 0), (int64_t)flags, target);
}
static inline void emit_branch_unless_flagged(Lir *lir, LirReg object, uint64_t flags,
                                              LirLabel target) {
  lir_branch_memory(lir, LIR_TEST_ZERO, LIR_U32, lir_mem(object, 0), (int64_t)flags, target);
}

// Compares the header's own count, which stops at 255, with `count`.
static inline void emit_branch_on_slot_count(Lir *lir, LirCondition condition, LirReg object,
                                             uint8_t count, LirLabel target) {
  lir_branch_memory(lir, condition, LIR_U8, lir_mem(object, HEADER_SLOT_COUNT_BYTE), count, target);
}

void emit_format(Lir *lir, LirReg result, LirReg object);
void emit_hash(Lir *lir, LirReg result, LirReg object);
// The header's own count, and that of an object whose header says 255.
static inline void emit_short_slot_count(Lir *lir, LirReg result, LirReg object) {
  lir_load(lir, LIR_U8, result, lir_mem(object, HEADER_SLOT_COUNT_BYTE));
}
static inline void emit_long_slot_count(Lir *lir, LirReg result, LirReg object) {
  lir_load(lir, LIR_I64, result, lir_mem(object, -OBJECT_HEADER_BYTES));
  lir_extract(lir, result, result, 0, HEADER_SLOT_COUNT_SHIFT);
}
// As object_element_count, for a format with 1 << `shift` elements in a slot. With a `shift` of 0
// it needs no `scratch`.
void emit_element_count(Lir *lir, LirReg result, LirReg object, uint32_t shift, LirReg scratch);

// Of any value, for code that meets immediates as often as not.
void emit_class_index(Lir *lir, LirReg result, LirReg value);
// For code that expects an object: an immediate goes to `done` with its class index in `result`.
void emit_skip_with_tag(Lir *lir, LirReg result, LirReg value, LirLabel done);
// It takes one load if `is_short`, which promises that no index needs more than 16 bits.
void emit_object_class_index(Lir *lir, LirReg result, LirReg object, bool is_short);
void emit_class_at(Lir *lir, LirReg result, LirReg class_index);

// Replaces the forwarder in `value` by its target, there and at `home` unless that is NULL.
void emit_step_past_forwarder(Lir *lir, LirReg value, const LirOperand *home);
// As object_follow, with the same `home`. Unless `may_be_immediate`, neither the value nor what it
// leads to is one.
void emit_follow(Lir *lir, LirReg value, bool may_be_immediate, const LirOperand *home);

// ---- Allocation (allocation.c). The slots are left unfilled.

// For code that has another way to allocate: takes the room of an object whose slots number
// `slot_count` (a register, at least 1) plus `more_slots`, and leaves even its header unwritten.
void emit_claim_room(Lir *lir, LirReg result, LirReg slot_count, uint32_t more_slots,
                     LirReg scratch, LirLabel full);

// The header of a fresh object with fewer than 255 slots.
static inline uint64_t fresh_header(uint32_t class_index, uint32_t format, size_t slot_count) {
  return header_make(class_index, format, slot_count) | HEADER_REMEMBERED;
}
typedef struct NewObject {
  LirReg result;
  uint64_t header;  // A fresh_header.
} NewObject;
// As heap_allocate_small for each, with one test of eden's limit. No link may be pending.
void emit_allocate_together(Lir *lir, const Stubs *stubs, const NewObject *objects, uint32_t count,
                            LirReg scratch);
static inline void emit_allocate(Lir *lir, const Stubs *stubs, LirReg result, uint64_t header,
                                 LirReg scratch) {
  emit_allocate_together(lir, stubs, &(NewObject){result, header}, 1, scratch);
}
// The same for a header in a register, and every slot gets `filler`. `words` is the slot count, or
// 1 if that is 0.
void emit_allocate_filled(Lir *lir, const Stubs *stubs, LirReg result, LirReg header, LirReg words,
                          LirReg filler, const LirReg scratches[2]);
// Stores `filler` in the first `count` slots, at least one. It changes `count`.
void emit_fill_slots(Lir *lir, LirReg object, LirReg count, LirReg filler);

// ---- The write barrier (barrier.c)

// What is known of a value that is stored.
typedef enum StoredValue { STORED_ANY, STORED_POINTER, STORED_FLOAT } StoredValue;

// As barrier_store. The base of `slot` is the object. No link may be pending. It may change
// STUB_WORD(0) and STUB_WORD(1).
void emit_store(Lir *lir, const Stubs *stubs, LirOperand slot, LirReg value, StoredValue known,
                LirReg scratch);
// The same for code that has another way to store, at `unfinished`: it never calls.
void emit_store_or_branch(Lir *lir, LirOperand slot, LirReg value, LirReg scratch,
                          LirLabel unfinished);

#endif  // VM_COGIT_OBJECTS_OBJECTS_H_
