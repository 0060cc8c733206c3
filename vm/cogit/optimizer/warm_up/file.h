// The warm-up file on disk. It is replaced in one step, so a reader needs no lock. Nothing is
// synced: what a crash leaves fails its checksum.
#ifndef VM_COGIT_OPTIMIZER_WARM_UP_FILE_H_
#define VM_COGIT_OPTIMIZER_WARM_UP_FILE_H_

#include <limits.h>

#include "vm/cogit/optimizer/warm_up/records.h"

typedef struct WarmUpFile {
  char path[PATH_MAX];  // Absolute.
  bool is_default;      // So whatever is there is ours, and nobody waits to hear of a failure.
} WarmUpFile;

// `name` is NULL for the one in the user's cache folder. False if there can be no such file.
bool warm_up_file_locate(WarmUpFile *file, const char *name);

// Answers whether a named file is yet to be made, and tells the user if it is something else.
bool warm_up_file_check(const WarmUpFile *file);

// Answers bytes from malloc, into which the records point, or NULL.
void *warm_up_file_read(const WarmUpFile *file, Records *records);

// Adds these to what it holds by now. It does nothing if the file is read-only, if it is something
// else of the user's, or if another VM is at it.
void warm_up_file_add(const WarmUpFile *file, const Records *fresh);

#endif  // VM_COGIT_OPTIMIZER_WARM_UP_FILE_H_
