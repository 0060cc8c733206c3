// Makes the code that all routines share.
#ifndef VM_COGIT_STUBS_STUBS_H_
#define VM_COGIT_STUBS_STUBS_H_

#include "vm/cogit/cogit.h"

enum { MACHINE_PRIMITIVE_LIMIT = 560, MAX_BLOCK_STUB_ARGUMENTS = 4, MAX_STUBS = 128 };

// Values for Routine.entry. They build no frame, and pass what they cannot do to the C primitive.
typedef struct EntryStubs {
  const void *quick_self;
  const void *quick_constant;
  const void *quick_field;
  const void *discarded;
  const void *block_value[MAX_BLOCK_STUB_ARGUMENTS + 1];
  const void *block_value_uninterrupted;  // No arguments.
  const void *primitive[MACHINE_PRIMITIVE_LIMIT];
  uint8_t primitive_arguments[MACHINE_PRIMITIVE_LIMIT];
} EntryStubs;

// Fills cogit->stubs, ->entries and ->enter, and the VM's resume addresses. False, with the VM
// untouched, if memory is short.
bool stubs_install(Cogit *cogit);

const void *stubs_entry_for(const Cogit *cogit, const Routine *routine);

// ---- For this folder

typedef struct StubWriter {
  Cogit *cogit;
  Lir *lir;
  struct {
    const char *name;
    const void **address;
    LirLabel label;
  } stubs[MAX_STUBS];
  uint32_t count;
  LirLabel call_primitive;
} StubWriter;

// Starts a stub here. Its address is stored once all have been installed.
LirLabel stub_begin(StubWriter *writer, const char *name, const void **address);
// The same with no padding before it, so that it can be a return address.
LirLabel stub_mark(StubWriter *writer, const char *name, const void **address);

// With a link pending: calls an outcome function with the VM and R1 to R3, and acts on its answer.
void stub_call_runtime(StubWriter *writer, LirOperand function);

// As routine_fits_receiver, for which a forwarder has no fields. Changes R4, R5 and R7.
void stub_check_receiver_fits(Lir *lir, LirReg routine, LirOperand receiver, LirLabel unfit);

void stubs_emit_sends(StubWriter *writer);
void stubs_emit_slow_paths(StubWriter *writer);
void stubs_emit_primitives(StubWriter *writer);

#endif  // VM_COGIT_STUBS_STUBS_H_
