// UnixOSProcessPlugin: starting children, and learning how they ended.
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/spawn.h"
#include "platform/system.h"
#include "vm/plugins/files/file.h"
#include "vm/plugins/processes/processes.h"
#include "vm/runtime/scheduling/events.h"

// ---- Vectors of strings ----
// The image packs one as room for the pointers and a null, then the strings, each ending in a zero.
// An Array gives the offsets of the strings.

// Fills `vector` with pointers into `packed`, or only checks if it is NULL.
static bool unpack(Oop packed, Oop offsets, char **vector) {
  Bytes bytes;
  if (!support_to_bytes(packed, &bytes) || !oop_is_array(offsets)) return false;
  const size_t count = object_slot_count(offsets);
  const size_t first = (count + 1) * sizeof *vector;
  if (first > bytes.size) return false;
  for (size_t i = 0; i < count; i++) {
    int64_t offset = 0;
    if (!support_to_range(object_slot(offsets, i), (int64_t)first, (int64_t)bytes.size - 1,
                          &offset) ||
        memchr(bytes.data + offset, 0, bytes.size - (size_t)offset) == NULL) {
      return false;
    }
    if (vector != NULL) vector[i] = (char *)bytes.data + offset;
  }
  if (vector != NULL) vector[count] = NULL;
  return true;
}

// Of what has been checked. NULL for lack of memory.
static char **new_vector(Oop packed, Oop offsets) {
  char **vector = malloc((object_slot_count(offsets) + 1) * sizeof *vector);
  if (vector != NULL) unpack(packed, offsets, vector);
  return vector;
}

PRIMITIVE(unpack_in_place) {
  if (!unpack(args[1], args[2], NULL)) return primitive_fail(ERROR_BAD_ARGUMENT);
  if (!primitive_prepare_write(vm, args[1], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  unpack(args[1], args[2], (char **)object_bytes(args[1]));
  return args[1];
}

// ---- Other programs ----

// nil, or a handle that has been closed, leaves the child with the VM's own stream.
static void choose_streams(Vm *vm, const Oop *handles, int streams[3]) {
  for (int i = 0; i < 3; i++) {
    File *file = handle_resource(vm, &open_files, handles[i]);
    streams[i] = file != NULL ? fileno(file->stream) : i;
    // A file that the image has just written is read from its start.
    if (i == STDIN_FILENO && file != NULL && !file->is_standard && file->input == NULL &&
        file->output == NULL) {
      rewind(file->stream);
      fflush(file->stream);
      file->direction = DIRECTION_NONE;
    }
  }
}

// The path; three handles; the arguments; the environment or nil; the folder or nil.
PRIMITIVE(spawn) {
  enum { PATH = 1, STREAMS, ARGUMENTS = 5, ENVIRONMENT = 7, FOLDER = 9 };
  char path[PATH_MAX];
  char folder[PATH_MAX];
  const bool has_environment = args[ENVIRONMENT] != vm_nil(vm);
  const bool has_folder = args[FOLDER] != vm_nil(vm);
  if (!processes_to_path(args[PATH], path) || !unpack(args[ARGUMENTS], args[ARGUMENTS + 1], NULL) ||
      (has_environment && !unpack(args[ENVIRONMENT], args[ENVIRONMENT + 1], NULL)) ||
      (has_folder && !processes_to_path(args[FOLDER], folder))) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  char **arguments = new_vector(args[ARGUMENTS], args[ARGUMENTS + 1]);
  char **variables = has_environment ? new_vector(args[ENVIRONMENT], args[ENVIRONMENT + 1]) : NULL;
  Oop outcome = primitive_fail(ERROR_NO_C_MEMORY);
  if (arguments != NULL && (variables != NULL || !has_environment)) {
    PlatformProgram program = {.path = path,
                               .arguments = arguments,
                               .environment = has_environment ? variables : platform_environment(),
                               .folder = has_folder ? folder : NULL};
    choose_streams(vm, args + STREAMS, program.streams);
    const pid_t child = platform_spawn(&program);
    outcome = child < 0 ? primitive_fail_with_os_error(vm, errno) : small_integer_from(child);
  }
  free(arguments);
  free(variables);
  return outcome;
}

// The identifier and the status of a child that has ended, or nil.
PRIMITIVE(reap) {
  int child = 0;
  if (!processes_to_int(args[1], &child)) return primitive_fail(ERROR_BAD_ARGUMENT);
  // The answer is made first, since a status can be taken only once.
  const Oop answer = support_new_array(vm, (Oop[]){vm_nil(vm), vm_nil(vm)}, 2);
  if (answer == 0) return primitive_fail(ERROR_NO_OBJECT_MEMORY);
  int status = 0;
  child = waitpid(child, &status, WNOHANG);
  if (child <= 0) return vm_nil(vm);
  object_init_slot(answer, 0, small_integer_from(child));
  object_init_slot(answer, 1, small_integer_from(status));
  return answer;
}

// ---- Children that end with the VM ----

static struct {
  pid_t *children;
  size_t count;
  int signal_number;
} doomed = {.signal_number = SIGTERM};

static void signal_doomed_children(void) {
  for (size_t i = 0; i < doomed.count; i++) kill(doomed.children[i], doomed.signal_number);
}

// An Array of identifiers, which replaces the last; a signal, or nil for the same as before.
PRIMITIVE(kill_on_exit) {
  int signal_number = doomed.signal_number;
  if (!oop_is_array(args[1]) ||
      (args[2] != vm_nil(vm) && !processes_to_int(args[2], &signal_number))) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  const size_t count = object_slot_count(args[1]);
  pid_t *children = malloc((count + 1) * sizeof *children);
  if (children == NULL) return primitive_fail(ERROR_NO_C_MEMORY);
  for (size_t i = 0; i < count; i++) {
    if (processes_to_int(object_slot(args[1], i), &children[i])) continue;
    free(children);
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (doomed.children == NULL) atexit(signal_doomed_children);
  free(doomed.children);
  doomed.children = children;
  doomed.count = count;
  doomed.signal_number = signal_number;
  return args[0];
}

// ---- Copies of the VM ----

// Answers 0 in the child.
PRIMITIVE(fork_vm) {
  file_prepare_fork();
  const pid_t child = events_fork(vm);
  if (child < 0) return primitive_fail_with_os_error(vm, errno);
  if (child == 0) {
    file_after_fork_in_child();
    doomed.count = 0;
  }
  return small_integer_from(child);
}

NAMED_PRIMITIVES(PROCESSES_MODULE, {"primitiveFixPointersInArrayOfStrings", unpack_in_place, 3, 3},
                 {"primitiveForkExec", spawn, 9, 9},
                 {"primitiveForkSqueakWithoutSigHandler", fork_vm, 0, 0},
                 {"primitiveKillOnExit", kill_on_exit, 2, 2},
                 {"primitiveReapChildProcess", reap, 1, 1})
