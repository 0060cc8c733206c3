// Writing to a pipe, a terminal or a socket without stopping the VM.
//
// Bytes go to the C stream's buffer while they fit, where a package's fflush finds them. What the
// descriptor cannot take at once joins a backlog, which is written as room appears; the process
// that wrote it waits until then. Each write stays in one piece, and all streams that lead to one
// pipe share one order. The backlog is bounded: past a limit, writers wait before anything is
// taken.
#ifndef VM_PLUGINS_FILES_OUTPUT_H_
#define VM_PLUGINS_FILES_OUTPUT_H_

#include "vm/primitives/support.h"

typedef struct Output Output;

// One of these, or else a positive ticket for bytes in the backlog.
typedef int64_t Delivery;
enum {
  DELIVERED = 0,
  NOT_TAKEN = -1,        // The backlog is full; parked processes are woken when it shrinks.
  DELIVERY_FAILED = -2,  // With errno.
};

// NULL for lack of memory. Destroying it, which needs it to have no backlog, leaves the stream
// open.
Output *output_create(Vm *vm, FILE *stream);
void output_destroy(Output *output);

Delivery output_write(Output *output, Bytes source);
Delivery output_flush(Output *output);

bool output_has_backlog_for(int descriptor);

// Closes the stream and destroys the Output, once its backlog is written. False with errno.
bool output_close(Output *output);

// A parked primitive runs again from its start, and must not write again. So the ticket takes the
// place of the handle, args[1], in the waiting frame.
Oop delivery_outcome(Vm *vm, Oop *args, Delivery delivery, Oop answer);
bool delivery_is_awaited(const Oop *args);
Oop delivery_resume(const Oop *args, Oop answer);

// As the VM exits: these write everything, and wait as long as that takes.
void output_finish_backlog(void);
void output_finish(Output *output);

// In a forked child, whose parent will write the same.
void output_drop_backlog(void);
void output_drop_buffer(Output *output);

#endif  // VM_PLUGINS_FILES_OUTPUT_H_
