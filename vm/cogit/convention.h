// How all machine code calls, returns and reaches the runtime.
//
// A call. The caller stores the receiver (a block: its closure) and the arguments in its own frame,
// directly below the place that it chooses for the callee's Frame, and calls with
//   REG_RECEIVER  the receiver or closure again
//   REG_ROUTINE   the callee's Routine
//   REG_CALLEE    the callee's Frame
// the address in Routine.entry (Routine.body_entry for a block, or to skip the primitive). The
// receiver is not a forwarder. A callee that needs a frame does
//   save_link [REG_FRAME + resume];  [REG_CALLEE + caller] = REG_FRAME;  REG_FRAME = REG_CALLEE
// fills `code` and `context`, and checks REG_FRAME < vm->stack_limit before it calls or loops. It
// returns with the value in REG_RESULT by
//   REG_FRAME = [REG_FRAME + caller];  restore_link [REG_FRAME + resume];  return
// A callee that needs none returns with its link still pending, and may build one late.
// Only the pinned registers survive a call. During one, the runtime may have changed the caller's
// `resume`, so that the call never comes back.
//
// A loop entry is jumped to with REG_FRAME set to the frame, and no link pending.
#ifndef VM_COGIT_CONVENTION_H_
#define VM_COGIT_CONVENTION_H_

#include <stddef.h>

#include "vm/cogit/lir/lir.h"
#include "vm/runtime/vm.h"

#define REG_VM LIR_PINNED(0)
#define REG_FRAME LIR_PINNED(1)
#define REG_NIL LIR_PINNED(2)  // false is at +FALSE_OFFSET, true at +TRUE_OFFSET

#define R(i) LIR_R(i)
// Two registers that C preserves.
#define KEPT(i) LIR_R(lir_machine.volatile_count + (i))

#define REG_RECEIVER LIR_R(0)
#define REG_RESULT LIR_R(0)
#define REG_ROUTINE LIR_R(1)
#define REG_CALLEE LIR_R(2)
#define REG_SITE LIR_R(3)
#define REG_CLASS_INDEX LIR_R(4)

enum { FALSE_OFFSET = 16, TRUE_OFFSET = 32 };

#define VM_FIELD(field) lir_mem(REG_VM, offsetof(Vm, field))
#define STUB_WORD(index) VM_FIELD(stub_words[index])
#define FRAME_FIELD(base, field) lir_mem(base, offsetof(Frame, field))
#define ROUTINE_FIELD(base, field) lir_mem(base, offsetof(Routine, field))

// A function for Stubs.call_runtime. It answers an outcome (vm.h).
typedef Oop (*RuntimeFunction)(Vm *vm, uint64_t first, uint64_t second);

// Shared code, made once. All are reached by a call.
typedef struct Stubs {
  // ---- Safepoints: to the caller these are calls, whose return address must describe its frame.

  // A whole send through an inline cache, for any kind of send but a directed one. Takes
  // REG_RECEIVER (which may be a forwarder), REG_CALLEE and REG_SITE.
  const void *send;
  // The same, when REG_CLASS_INDEX has the receiver's class index.
  const void *send_with_class;
  // The same, when the first place in the global cache has been tried in vain. Not for super.
  const void *send_displaced;
  // The same as `send`, for special selectors 0-15: also records the operands' tags.
  const void *send_arithmetic;
  // The same, with the class above which lookup starts in REG_CLASS_INDEX, as an object.
  const void *send_directed;
  // Calls the RuntimeFunction in R3 with R1 and R2, after storing vm->frame. It may collect, switch
  // processes or deoptimise this frame. If it comes back, REG_RESULT is the function's answer. A
  // function that sends a message builds the callee above the room that the frame keeps for being
  // rebuilt, by deoptimising it first.
  const void *call_runtime;
  // The stack check failed: serves events and overflow. Awaits no value.
  const void *check_events;
  // A non-local return of REG_RESULT from the innermost activation, which is a block's. Its
  // position is the AFTER_RETURN that follows, awaiting a value; it never comes back.
  const void *return_from_home;

  // ---- Plain slow paths: they never collect, and change no register but their result.

  // STUB_WORD(0): a complete header, which it replaces with the unfilled object.
  const void *allocate;
  // STUB_WORD(0): an old object; STUB_WORD(1): the address of a slot that now holds a young one.
  const void *remember;

  // R0 and R2: any values. Leads both past forwarders.
  const void *follow_pair;
  // Answers in R0 the context of the baseline frame in REG_FRAME. Changes R1 to R7.
  const void *marry_frame;

  // ---- Entries of routines.

  const void *enter_interpreter;  // A body_entry.
  const void *wake;               // A body_entry; see eviction.h.
  const void *call_primitive;     // An entry: the C function, then the body.
} Stubs;

#endif  // VM_COGIT_CONVENTION_H_
