// An open file, for FilePlugin and UnixOSProcessPlugin. It is a C stream, since packages take the
// FILE from its handle. One that can make its user wait (a pipe, a socket or a terminal) has an
// Input or an Output too.
#ifndef VM_PLUGINS_FILES_FILE_H_
#define VM_PLUGINS_FILES_FILE_H_

#include <stdio.h>

#include "vm/plugins/files/input.h"
#include "vm/plugins/files/output.h"
#include "vm/plugins/handles/handles.h"

typedef enum Direction { DIRECTION_NONE, DIRECTION_READING, DIRECTION_WRITING } Direction;

typedef struct File {
  FILE *stream;
  Input *input;    // If not NULL, all reading goes through it.
  Output *output;  // The same for writing.
  Direction direction;
  bool reads_in_bulk;  // Its last read asked for more than a buffer holds.
  bool is_writable;
  bool is_standard;  // Shared by all of its handles, and never really closed.
} File;

extern HandleTable open_files;

// Declares a primitive whose first argument is the handle of `file`.
#define FILE_PRIMITIVE(name) HANDLE_PRIMITIVE(name, open_files, File, file)

// The same for one that answers a delivery_outcome. It has `answer` once the wait is over.
#define WRITING_PRIMITIVE(name, answer)                                        \
  static Oop name##_begin(Vm *vm, Oop *args, uint32_t argument_count);         \
  PRIMITIVE(name) {                                                            \
    return delivery_is_awaited(args) ? delivery_resume(args, answer)           \
                                     : name##_begin(vm, args, argument_count); \
  }                                                                            \
  FILE_PRIMITIVE(name##_begin)

// These two answer 0 for lack of memory, and leave the stream open.
Oop file_new_handle(Vm *vm, FILE *stream, bool is_writable);
Oop file_new_standard_handle(Vm *vm, int descriptor);

// `handle` must be live, and its Output flushed. False with errno set; it is closed all the same.
bool file_close(Vm *vm, Oop handle);

// Starts writing out what the standard output holds. Nobody waits for it.
void file_offer_standard_output(void);

// Around a fork of the VM, so that nothing is written twice.
void file_prepare_fork(void);
void file_after_fork_in_child(void);

#endif  // VM_PLUGINS_FILES_FILE_H_
