// It is the image that raises OutOfMemory: when it is told that space is low, and when an
// allocation is refused although it has just collected. So those are the moments at which to write.
#include "vm/insight/out_of_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/insight/heap/dump.h"
#include "vm/runtime/scheduling/events.h"

// What the image may allocate between its collection and its next try.
enum { RETRY_BYTES = 256 << 10 };

static const char *given_path;
static int folder = -1;  // The image may change the working one.
static uint64_t retry_end;
static bool is_due;

bool out_of_memory_arm(const char *path) {
  struct stat status;
  if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
    errno = EISDIR;
    return false;
  }
  char copy[PATH_MAX];
  snprintf(copy, sizeof copy, "%s", path);
  given_path = path;
  folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return folder >= 0 && faccessat(folder, ".", W_OK, 0) == 0;
}

void out_of_memory_note_full_collection(Vm *vm) {
  if (folder >= 0) retry_end = heap_statistics(&vm->heap).allocated_bytes + RETRY_BYTES;
}

void out_of_memory_note_shortage(Vm *vm, bool is_refusal) {
  if (folder < 0 || (is_refusal && heap_statistics(&vm->heap).allocated_bytes >= retry_end)) return;
  is_due = true;
  events_request(vm, EVENT_OBSERVE);
}

// A file that is there stays: a service that keeps restarting must not fill the disk, and the name
// may be that of a real image.
void out_of_memory_serve(Vm *vm) {
  if (!is_due || folder < 0) return;
  const char *slash = strrchr(given_path, '/'), *name = slash != NULL ? slash + 1 : given_path;
  const int file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  SnapshotError error;
  if (file < 0) {
    fprintf(stderr, "fresnel: out of memory; cannot make %s: %s\n", given_path, strerror(errno));
  } else if (dump_write(vm, file, &error)) {
    fprintf(stderr, "fresnel: out of memory; the heap is in %s, for `fresnel heap`\n", given_path);
  } else {
    fprintf(stderr, "fresnel: out of memory; %s: %s\n", given_path, error.message);
    unlinkat(folder, name, 0);
  }
  if (file >= 0) close(file);
  close(folder);
  folder = -1;
}
