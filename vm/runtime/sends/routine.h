// A Routine is the VM's side of one CompiledMethod, CompiledBlock or V3 block body: its decoded
// instructions, inline caches, counters and entry points, in one block of memory that never moves.
// It lives until a full collection finds its method dead, or finds it discarded.
#ifndef VM_RUNTIME_SENDS_ROUTINE_H_
#define VM_RUNTIME_SENDS_ROUTINE_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "vm/bytecode/decoder.h"
#include "vm/bytecode/instruction.h"
#include "vm/memory/object/object.h"

typedef struct Vm Vm;
typedef struct Routine Routine;

typedef Oop (*PrimitiveFunction)(Vm *vm, Oop *args, uint32_t argument_count);

// A flushed cache entry keeps its class index, as type feedback, with this bit set so that it
// matches no receiver. Its target is then NULL.
#define CACHE_KEY_FLUSHED UINT32_C(0x80000000)

enum { SITE_EXTRA_ENTRIES = 5 };

typedef struct CacheEntry {
  uint32_t key;    // A class index; 0 ends the list.
  uint32_t count;  // Of the sends that machine code has made through it; it may wrap.
  Routine *target;
} CacheEntry;

// What the operands of an arithmetic special send have been. The tags are bit (1 << tag).
enum { SAW_POINTER = 1 << 0, SAW_INTEGER = 1 << 1, SAW_CHARACTER = 1 << 2, SAW_FLOAT = 1 << 4 };

// An inline cache. It is data, shared by all tiers, and doubles as type feedback.
typedef struct SendSite {
  uint32_t key;  // The first receiver class index; 0 if no real send has been made here.
  uint8_t argument_count;
  uint8_t is_megamorphic;
  // Special selectors 0-15 only: `saw_integers` is set when two SmallIntegers gave an answer
  // inline. The tags gather the operands of every other execution, so SAW_INTEGER in both may mean
  // an overflow or a division that was not exact.
  uint8_t saw_integers;
  uint8_t receiver_tags;
  Routine *target;
  CacheEntry *extra;  // NULL, or SITE_EXTRA_ENTRIES further classes and a terminator.
  Oop selector;
  struct SendSite *next_chained;  // The sites, linked at some time, whose selectors hash alike.
  uint8_t argument_tags;
  uint8_t is_chained : 1;
  uint8_t is_linked_super : 1;
  uint8_t operation;         // The send's Operation.
  uint8_t special_selector;  // If that is OP_SEND_SPECIAL.
  uint32_t count;            // The first entry's, as a CacheEntry's.
} SendSite;

typedef enum RoutineKind {
  ROUTINE_PLAIN,
  ROUTINE_PRIMITIVE,    // `function` runs first, and the body if it fails.
  ROUTINE_BLOCK_VALUE,  // It evaluates a full closure; `function` handles what is unusual.
  ROUTINE_QUICK_SELF,
  ROUTINE_QUICK_CONSTANT,  // `quick_constant`, which never moves
  ROUTINE_QUICK_FIELD,     // `quick_field`
  ROUTINE_DISCARDED,       // The method was written to; calls are passed to its new routine.
} RoutineKind;

// The activations at which the searches behind exceptions stop. Each is a bit.
typedef enum Marker { MARKER_NONE, MARKER_UNWIND, MARKER_HANDLER } Marker;

struct Routine {
  // Machine code (vm/cogit/convention.h). `entry` runs the primitive, if any, then `body_entry`.
  // Change them with routine_set_body_entry.
  const void *entry;
  const void *body_entry;
  Oop method;
  int32_t budget;  // Calls and loop iterations left before the next tier is considered.
  uint8_t kind;    // RoutineKind
  uint8_t tier;    // The Tier of `body_entry`.
  uint8_t argument_count;
  uint8_t copied_count;  // Blocks: a closure with another count runs another variant.

  uint8_t temp_count;  // Slots in use at activation, arguments and copied values included.
  uint8_t max_depth;
  uint8_t error_temp;  // The slot that takes vm->primitive_error at activation, or NO_ERROR_TEMP.
  uint8_t first_instruction;
  uint8_t context_slots;  // Stack slots of its Context.
  bool is_block;          // The receiver's place holds the closure.
  bool has_loops;
  bool uses_context;     // It has PUSH_CONTEXT.
  uint8_t marker;        // Marker
  bool names_primitive;  // Only such a primitive can park.
  bool is_young;         // It is on the list of routines that a scavenge visits.

  // A variant for receivers that lack some of the fields: each access is checked. It is only ever
  // interpreted, and lookup_for_site never answers it.
  bool checks_fields;
  // It was decoded with a literal that did not suit its instruction, so each use is checked. It is
  // only ever interpreted.
  bool checks_literals;
  bool fits_contexts;  // It takes no field for granted that a Context keeps elsewhere, or lacks.
  bool is_dying;
  bool is_known_hot;       // So it is optimised at its next call, however seldom that comes.
  bool awaits_baseline;    // It is in the batch that the baseline compiler takes next.
  uint8_t evicted_tiers;   // Bit (1 << tier): a full code zone has taken that code away.
  uint8_t short_cut;       // The interpreter's own.
  uint16_t closure_shape;  // Full blocks: see routine_closure_shape. Otherwise 0.
  // The receiver must have this many slots. Linking a send and activating a block check it.
  uint32_t field_count;
  uint32_t start_pc;  // V3 block bodies only; otherwise 0.
  uint32_t instruction_count;
  uint32_t site_count;
  uint32_t table_index;
  uint32_t link_bucket;  // Where the sites that call it are chained.
  uint32_t budget_time;  // How many routines had been decoded when the optimiser's budget began.
  uint32_t last_found;   // The index that routine_instruction_at last answered.

  union {
    PrimitiveFunction function;
    Oop quick_constant;
    uint64_t quick_field;
  };
  const struct Primitive *primitive;  // The row behind `function`, or NULL.
  Routine *next_variant;              // A method's other routines, such as its V3 block bodies.
  struct BaselineCode *baseline;
  struct OptimizerNotes *optimizer;  // The optimiser's own; NULL at first.
  SendSite *sites;
  uint32_t *pcs;  // The Context pc of each instruction.
  Instruction instructions[];
};

// The words of a frame that lie between its arguments and its other slots (frames/frame.h).
enum { FRAME_WORDS = 6 };

// Where a numbered slot is, in words from the Frame. Slot -1 is the receiver or closure.
static inline int32_t frame_slot_offset(const Routine *routine, int32_t slot) {
  const int32_t offset = slot - routine->argument_count;
  return offset < 0 ? offset : offset + FRAME_WORDS;
}

// The routine of a CompiledMethod, decoded on first use.
Routine *routine_of_method(Vm *vm, Oop method);

// The routine of a CompiledBlock, or NULL if `block` is none, or its header does not agree with
// the closure's counts.
Routine *routine_of_block(Vm *vm, Oop block, uint32_t argument_count, uint32_t copied_count);

// The routine that a closure of either kind runs, or NULL if it is not a well-formed closure.
Routine *routine_of_closure(Vm *vm, Oop closure);

// Whether it may read or write its literal's value, or make a closure of it, without looking. True
// for the other operations. A become can change the answer.
static inline bool instruction_literal_suits(const Instruction *instruction) {
  const Oop literal = instruction->literal;
  if (instruction->operation == OP_PUSH_GLOBAL || instruction->operation == OP_STORE_GLOBAL) {
    return oop_has_pointers(literal) && !oop_is_context(literal) &&
           object_slot_count(literal) > ASSOCIATION_VALUE;
  }
  return instruction->operation != OP_PUSH_CLOSURE || oop_is_compiled_code(literal);
}
// Whether all that was taken for granted of its literals when it was decoded still holds.
bool routine_fits_literals(const Routine *routine);

static inline bool routine_can_be_compiled(const Routine *routine) {
  return !routine->checks_fields && !routine->checks_literals;
}

// Whether `routine`'s field accesses stay inside `receiver`.
static inline bool routine_fits_receiver(const Routine *routine, Oop receiver) {
  return routine->field_count == 0 ||
         (oop_has_pointers(receiver) && object_slot_count(receiver) >= routine->field_count &&
          (routine->fits_contexts || !oop_is_context(receiver)));
}

// `routine` if it fits `receiver`, else its variant that checks each access.
Routine *routine_for_receiver(Vm *vm, Routine *routine, Oop receiver);
Routine *routine_checking_fields(Vm *vm, const Routine *routine);

// What to call to evaluate `closure`; NULL unless it is a closure that takes this many arguments.
Routine *routine_to_evaluate(Vm *vm, Oop closure, size_t argument_count);

// What `self` is in an activation of `closure`, whose routine this is.
static inline Oop routine_closure_receiver(const Routine *routine, Oop closure) {
  if (routine->start_pc == 0) return object_slot_followed(closure, FULL_CLOSURE_RECEIVER);
  return object_slot_followed(object_slot_followed(closure, CLOSURE_OUTER_CONTEXT),
                              CONTEXT_RECEIVER);
}

// What a full closure must agree on with its routine, as one number.
enum { CLOSURE_SHAPE_SIZE_SHIFT = 4 };
static inline uint16_t routine_closure_shape(uint32_t closure_slots, uint32_t argument_count) {
  return (uint16_t)((closure_slots << CLOSURE_SHAPE_SIZE_SHIFT) + argument_count);
}

static inline uint32_t routine_first_copied_slot(const Routine *routine) {
  return routine->start_pc == 0 ? FULL_CLOSURE_FIRST_COPIED : V3_CLOSURE_FIRST_COPIED;
}

// The class that holds the method, for super sends; nil if the literals do not say.
Oop routine_method_class(Vm *vm, const Routine *routine);

// The instruction whose bytes include `pc`, or NULL.
Instruction *routine_instruction_at(Routine *routine, int64_t pc);

void routine_set_body_entry(Routine *routine, const void *code, uint8_t tier);

// Writes "Class>>selector" or "[] in Class>>selector". It allocates nothing and trusts nothing.
void routine_print_name(Vm *vm, const Routine *routine, char *buffer, size_t size);

// The stack slots of a Context that the image makes for this method.
static inline uint8_t method_context_slots(Oop method) {
  return method_header_has_large_frame(method_header(method)) ? CONTEXT_LARGE_STACK_SLOTS
                                                              : CONTEXT_SMALL_STACK_SLOTS;
}

#endif  // VM_RUNTIME_SENDS_ROUTINE_H_
