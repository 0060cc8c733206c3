// Reading a pipe, a terminal or a socket without stopping the VM. The descriptor stays in blocking
// mode, since other programs share it: it is read only when it has something. The stream's buffer
// goes unused, but its end-of-file flag is kept as fread would keep it, since packages call feof.
#ifndef VM_PLUGINS_FILES_INPUT_H_
#define VM_PLUGINS_FILES_INPUT_H_

#include "vm/primitives/support.h"

typedef struct Input Input;

// NULL for lack of memory. Destroying it leaves the descriptor open.
Input *input_create(Vm *vm, FILE *stream);
void input_destroy(Input *input);

// A read of a non-blocking descriptor answers what there is, unless the mode is not the image's
// choice but was left there by another program.
void input_ignore_mode(Input *input, bool ignores);

// These two answer what their primitives do, which may be to park.
//
// A terminal gives the line that it has; anything else fills `target`, unless it ends first.
Oop input_read(Input *input, Bytes target, uint32_t element_shift);
// A terminal is at its end only once a read has met it; anything else looks ahead.
Oop input_at_end(Input *input);

// The count of bytes read. It can be set back as far as the buffer reaches, which is how the image
// peeks.
uint64_t input_position(const Input *input);
bool input_set_position(Input *input, uint64_t position);

// Signals the external semaphore, once, when a read would find something.
bool input_signal_when_ready(Input *input, uint32_t semaphore);

#endif  // VM_PLUGINS_FILES_INPUT_H_
