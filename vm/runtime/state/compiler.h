// What the runtime needs from the compilers, which sit above it. vm/cogit fills these tables; in
// a run with no machine code both are NULL.
#ifndef VM_RUNTIME_STATE_COMPILER_H_
#define VM_RUNTIME_STATE_COMPILER_H_

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "vm/bytecode/instruction.h"
#include "vm/memory/object/vector.h"

typedef struct Vm Vm;
typedef struct Routine Routine;
typedef struct Frame Frame;

// Where a waiting activation goes on.
typedef struct Position {
  Instruction *next;
  bool awaits_value;  // next->depth counts a value that has not been returned yet.
} Position;

typedef struct Activation {
  Routine *routine;
  Oop context;  // 0 if it has none yet, or only one that escape analysis removed.
  Position position;
} Activation;

// One activation of an optimised frame, on a walk from the innermost outward.
typedef struct ActivationCursor {
  Routine *routine;
  Oop context;                    // As in Activation.
  uint32_t level;                 // 0 for the outermost.
  const void *safepoint, *scope;  // The optimiser's own.
} ActivationCursor;

enum { MAX_INLINING_DEPTH = 32 };

typedef struct BaselineInterface {
  // Runs machine code until it returns or calls into the interpreter; answers as a primitive does.
  Oop (*enter)(Vm *vm, Oop outcome);
  // Sets a new routine's `entry` and `body_entry`.
  void (*prepare)(Vm *vm, Routine *routine);
  // The routine's budget ran out in the interpreter. It may decline, and then renews the budget.
  void (*compile)(Vm *vm, Routine *routine);
  // Where an interpreter frame at a loop header can go on in machine code, or NULL.
  const void *(*loop_entry)(Routine *routine, const Instruction *header);
  // Where its code takes the value that comes before `next`, as after a send; or NULL.
  const void *(*return_entry)(Routine *routine, const Instruction *next);
  Position (*position)(const Frame *frame);
  // No frame runs the routine's baseline code any more.
  void (*release)(Vm *vm, Routine *routine);
} BaselineInterface;

typedef struct OptimizerInterface {
  // Sees each new routine, and may shorten the budget of any.
  void (*prepare)(Vm *vm, Routine *routine);
  // A routine with baseline code is hot, as a rule at its entry. The optimiser may install code
  // (routine_set_body_entry), which later calls use, and must renew routine->budget.
  void (*hot_entry)(Vm *vm, Routine *routine);
  // It ran out at a backward jump. `frame` is a complete baseline frame about to run `header`.
  // Answers code that takes the frame over from there, or NULL; must renew routine->budget.
  const void *(*hot_loop)(Vm *vm, Frame *frame, Instruction *header);

  // The interpreter is about to run a routine that is known to be hot. It touches no frame.
  void (*known_hot)(Vm *vm, Routine *routine);
  // Time has passed, as a timer or a poll shows. It may request EVENT_OPTIMIZER.
  void (*note_time)(Vm *vm);

  // At EVENT_OPTIMIZER. It may deoptimise frames.
  void (*serve)(Vm *vm);
  // Ends the compiler's thread, which starts again when it is needed.
  void (*before_fork)(Vm *vm);
  // Not after a fatal error.
  void (*before_exit)(Vm *vm);

  // The activations of a waiting optimised frame, outermost first. Answers how many.
  uint32_t (*describe)(const Frame *frame, Activation activations[MAX_INLINING_DEPTH]);
  // The routines that run at any address of optimised code, outermost first; answers how many.
  // `owner` is the code's, in the zone. It reads only that code's tables, so a signal handler may
  // ask. Code that was dropped and kept its place for perf has none.
  uint32_t (*activations_at)(const void *owner, const void *address,
                             Routine *routines[MAX_INLINING_DEPTH]);
  // As `describe`, one at a time and without positions. The second takes a cursor above level 0.
  void (*innermost_activation)(Vm *vm, const Frame *frame, ActivationCursor *cursor);
  void (*outer_activation)(const Frame *frame, ActivationCursor *cursor);
  Oop (*innermost_context)(Vm *vm, const Frame *frame);  // 0 if it has none yet.
  // A block's `self`, which its closure may no longer hold.
  Oop (*outermost_self)(Vm *vm, const Frame *frame);
  // Whether it holds objects in place of reading their slots again. The program may have let go of
  // them since.
  bool (*keeps_objects)(const Frame *frame);
  // Every reference in the frame but its receiver, arguments and `context`. When marking, also
  // the methods (inlined ones too), classes and constants that its code needs.
  void (*visit_frame)(Vm *vm, Frame *frame, HeapVisitor *visitor);
  // Rebuilds it in place with frame_rebuild, and answers the innermost frame. The outermost keeps
  // the address, and keeps `context` if that is set: the runtime may have set it at any call.
  Frame *(*deoptimize)(Vm *vm, Frame *frame);
  // The image looked into, or returned out of, an activation in this frame, which is about to be
  // deoptimised for it. If that keeps happening, an inlined one wants a frame of its own, and the
  // outermost no optimising at all. `send` is what began the inlined one, or NULL. It must not
  // deoptimise anything now.
  void (*context_demanded)(Vm *vm, Frame *frame, const Instruction *send);

  // The following may invalidate code, and deoptimise its frames.
  // Lookups may now find something else: those of these selectors, those that start at these
  // classes, and those that found the routines at these addresses.
  void (*lookups_changed)(Vm *vm, const uint64_t *subjects, size_t count);
  // Slot `index` (-1: any part) of a WATCHED object is about to be written. Answers whether the
  // optimiser still needs the object watched.
  bool (*object_written)(Vm *vm, Oop object, int64_t index);
  // A WATCHED or KNOWN_TO_CODE object is about to change its identity, class or writability.
  void (*object_replaced)(Vm *vm, Oop object);
  // The routine is dead or discarded: forget it, its notes, and all code that inlined it. If a
  // collection found it dead, no frame uses any such code, and nothing may be allocated.
  void (*release)(Vm *vm, Routine *routine);
  // Drop all optimised code.
  void (*release_all)(Vm *vm);

  // The code at which calls enter the routine, which counts as used from now on; or NULL.
  const void *(*use_entry)(Routine *routine);
  // Drops the code that has not been used since the last time, and counts the rest as unused.
  void (*evict_unused)(Vm *vm);

  // The constants of code, as roots, in every pass but marking and become.
  void (*visit_code)(Vm *vm, HeapVisitor *visitor);
  // After a become: the constants that are one of these objects, now forwarders.
  void (*visit_users)(Vm *vm, HeapVisitor *visitor, const WordVector *objects);
  // After marking, before dead routines are released: drop the code that refers to a dead object
  // or class index. No frame runs it.
  void (*sweep)(Vm *vm, HeapVisitor *visitor);
  void (*print_statistics)(Vm *vm, FILE *out);
} OptimizerInterface;

#endif  // VM_RUNTIME_STATE_COMPILER_H_
