// UnixOSProcessPlugin: what the packages OSSubprocess, OSProcess and CommandShell ask of the VM.
//
// Many of its primitives answer what the C function does, -1 or an error number included, and fail
// only for an argument of the wrong kind. The VM never waits for a child by itself: a status
// belongs to the package, which may call waitpid through the FFI.
#ifndef VM_PLUGINS_PROCESSES_PROCESSES_H_
#define VM_PLUGINS_PROCESSES_PROCESSES_H_

#include <limits.h>

#include "vm/primitives/support.h"

#define PROCESSES_MODULE "UnixOSProcessPlugin"

static inline bool processes_to_int(Oop oop, int *value) {
  int64_t wide = 0;
  bool fits = support_to_range(oop, INT_MIN, INT_MAX, &wide);
  *value = (int)wide;
  return fits;
}

// Some callers end a text with a zero, and some do not. False if there is one anywhere else.
static inline bool processes_to_text(Oop oop, Bytes *text) {
  if (!support_to_bytes(oop, text)) return false;
  while (text->size != 0 && text->data[text->size - 1] == 0) text->size--;
  return memchr(text->data, 0, text->size) == NULL;
}

static inline bool processes_to_path(Oop oop, char path[PATH_MAX]) {
  Bytes text;
  if (!processes_to_text(oop, &text) || text.size >= PATH_MAX) return false;
  memcpy(path, text.data, text.size);
  path[text.size] = 0;
  return true;
}

#endif  // VM_PLUGINS_PROCESSES_PROCESSES_H_
