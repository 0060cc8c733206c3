// What one run tells the next: which routines became hot, when, and the feedback that their code
// was compiled from. It is all a guess, like any feedback, and never reaches an inline cache.
//
// Time is told by the number of routines that a run has decoded. A routine is *recalled* when the
// run has come nearly as far as the one in which it became hot, and is then optimised at its next
// call. So a short run does not pay for what only a long one needed.
//
// The routines that the same command made hot are also *expected*: they can be found and optimised
// before their first call, so a server is ready for its first request.
#ifndef VM_COGIT_OPTIMIZER_WARM_UP_WARM_UP_H_
#define VM_COGIT_OPTIMIZER_WARM_UP_WARM_UP_H_

#include "vm/cogit/optimizer/warm_up/observation.h"

// Without this, the rest behaves as with a file that is empty and stays so. A compiler that
// `shares_core` with the program takes its time from it, which the records of other programs in the
// default file do not repay.
void warm_up_open(Vm *vm, bool shares_core);
// A run that ends before this neither uses the file nor adds to it, though it makes a named one
// that is missing. Only the first call counts.
void warm_up_read(Vm *vm);
void warm_up_meet(Vm *vm, Routine *new_routine);
// Recalls the next expected routine, which is NULL if this image lacks it. False if none is left.
bool warm_up_take_expected(Vm *vm, Routine **routine);
// Writes the file, if this run has enough to add. That it is a new command counts only if it
// `is_long`.
void warm_up_close(Vm *vm, bool is_long);

// The facts about a routine that have not been read yet.
typedef struct Recollection {
  const Fact *next, *end;
  bool is_foreign;  // They are of another command.
} Recollection;

// Empty unless its notes say that it is recalled.
Recollection warm_up_recall(Vm *vm, const Routine *routine);
// Ask in the order of the instructions.
Observation warm_up_observe(Vm *vm, const Routine *routine, uint32_t instruction,
                            Recollection *recollection);

#endif  // VM_COGIT_OPTIMIZER_WARM_UP_WARM_UP_H_
