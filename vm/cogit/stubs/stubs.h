// Makes the code that all routines share.
#ifndef VM_COGIT_STUBS_STUBS_H_
#define VM_COGIT_STUBS_STUBS_H_

#include "vm/cogit/cogit.h"
#include "vm/runtime/sends/primitive_table.h"

enum { MAX_STUBS = 128 };

// The stub for one form of a primitive.
typedef struct FormEntry {
  const Primitive *primitive;  // The first row with that form and variant.
  uint32_t argument_count;
  const void *code;
} FormEntry;

// Values for Routine.entry. They build no frame, and pass what they cannot do to the C primitive.
typedef struct EntryStubs {
  const void *quick_self;
  const void *quick_constant;
  const void *quick_field;
  const void *discarded;
  FormEntry forms[MAX_STUBS];
  uint32_t form_count;
} EntryStubs;

// Fills cogit->stubs, ->entries and ->enter, and the VM's resume addresses. False, with the VM
// untouched, if memory is short.
bool stubs_install(Cogit *cogit);

const void *stubs_entry_for(const Cogit *cogit, const Routine *routine);

// A stub's form of a primitive, which a row of the table names.
struct StubWriter;
typedef struct StubForm {
  const char *name;
  void (*emit)(struct StubWriter *writer, Lir *lir, uint32_t variant, uint32_t argument_count);
  // How many arguments beyond the row's fewest it serves too. There is a stub for each count.
  uint32_t more_arguments;
  struct StubForm *next;
} StubForm;

const StubForm *stubs_first_form(void);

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
// NULL if it has no stub.
const void *stubs_find_form(const EntryStubs *entries, const Routine *routine);

#endif  // VM_COGIT_STUBS_STUBS_H_
