// The state of one baseline compilation, shared by this folder's files.
//
// The compiler makes one pass, simulating the operand stack: a push emits nothing until its value
// is needed. At every call and jump target all slots are in the frame, exactly as the interpreter
// would have them, and no register holds anything.
#ifndef VM_COGIT_BASELINE_TRANSLATOR_H_
#define VM_COGIT_BASELINE_TRANSLATOR_H_

#include "vm/cogit/cogit.h"
#include "vm/cogit/objects/objects.h"

// R0 is the accumulator: the one stack value that may be in a register. R1 to R5 are temporary.
#define REG_SCRATCH R(7)  // The simulated stack's own.
// Loaded from the frame at first need. C preserves both.
#define REG_DATA KEPT(0)  // The Routine, from which sites, literals and counters are reached.
#define REG_SELF KEPT(1)

typedef enum ValueKind {
  VALUE_IN_PLACE,  // In its own slot.
  VALUE_ACCUMULATOR,
  VALUE_SLOT,  // A copy of slot `index`.
  VALUE_SELF,
  VALUE_FIELD,    // Field `index` of self.
  VALUE_LITERAL,  // Those of `instruction`.
  VALUE_GLOBAL,
} ValueKind;

typedef struct Value {
  ValueKind kind;
  uint32_t index;
  const Instruction *instruction;
} Value;

// A return address in the code, or a place where the interpreter may enter a loop.
typedef struct CodePoint {
  uint32_t offset;  // A label until the code is assembled.
  uint32_t instruction : 30;
  uint32_t awaits_value : 1;
  uint32_t is_loop_entry : 1;
} CodePoint;

typedef struct Translator {
  Vm *vm;
  Lir *lir;
  const Stubs *stubs;
  Routine *routine;
  bool gathers_feedback;
  LirLabel *labels;  // By instruction; only jump targets have one.
  CodePoint *points;
  uint32_t point_count;
  uint32_t depth;
  bool data_is_loaded;
  bool self_is_loaded;
  Value stack[BYTECODE_MAX_DEPTH + 1];
} Translator;

// No instruction makes more code points than this.
enum { MAX_POINTS_PER_INSTRUCTION = 3 };

// ---- The simulated stack (simulated_stack.c)

LirOperand translator_slot(const Translator *translator, uint32_t slot);
// An address inside the routine's block of memory. It may load REG_DATA.
LirOperand translator_data(Translator *translator, const void *address);
LirReg translator_self(Translator *translator);
void translator_forget_registers(Translator *translator);
// For a slow path that has made a call, and rejoins code that assumes `data` and `self` loaded.
void translator_reload_registers(Translator *translator, bool data, bool self);

void translator_push(Translator *translator, Value value);
void translator_push_accumulator(Translator *translator);
// Frees R0 for a new value, and keeps it in place if it is wanted further down.
void translator_free_accumulator(Translator *translator);
void translator_load(Translator *translator, LirReg result, uint32_t slot);
// Puts a slot's value in the frame; all those below `end`.
void translator_flush_slot(Translator *translator, uint32_t slot);
void translator_flush_below(Translator *translator, uint32_t end);
// Whether the slot holds a constant that never moves.
bool translator_constant(const Translator *translator, uint32_t slot, Oop *constant);

// ---- Calls and branches (control.c)

// Records the return address of the call just emitted.
void translator_resume_at(Translator *translator, const Instruction *next, bool awaits_value);
// Calls function(vm, instruction, R2) as a safepoint.
void translator_call_runtime(Translator *translator, const void *function,
                             const Instruction *instruction);
// The receiver and arguments are in place, and the receiver is in R0.
void translator_call_stub(Translator *translator, const void *stub, const Instruction *send);
void translator_send(Translator *translator, const Instruction *send);
void translator_check_events(Translator *translator, const Instruction *next, const void *when_hot);
void translator_jump(Translator *translator, const Instruction *jump);

// A condition is compiled to branches to these two, and falls into `if_true`.
typedef struct Outcomes {
  LirLabel if_true;
  LirLabel if_false;
} Outcomes;

// Tests R0 for the conditional `jump`.
void translator_test_boolean(Translator *translator, const Instruction *jump, Outcomes outcomes);
// Binds the outcomes, as the two ways out of `jump`; if that is NULL, as a pushed Boolean.
void translator_finish_condition(Translator *translator, const Instruction *jump,
                                 Outcomes outcomes);
// The conditional jump that takes the instruction's result and can be compiled with it, or NULL.
const Instruction *translator_following_jump(const Instruction *instruction);

// ---- These answer how many instructions they compiled (arithmetic.c, objects.c)

uint32_t translate_special_send(Translator *translator, const Instruction *send);
uint32_t translate_identity(Translator *translator, const Instruction *instruction);
void translate_class(Translator *translator);
void translate_fetch(Translator *translator, const Instruction *instruction);
void translate_store(Translator *translator, const Instruction *instruction);
void translate_creation(Translator *translator, const Instruction *instruction);

// The whole routine (translator.c).
void translate_routine(Translator *translator);

// What baseline code calls when its budget has run out (baseline.c).
Oop baseline_hot_entry(Vm *vm);
Oop baseline_hot_loop(Vm *vm, Instruction *header);

#endif  // VM_COGIT_BASELINE_TRANSLATOR_H_
