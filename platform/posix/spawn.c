// With posix_spawn, whose cost does not grow with the heap as fork's does.
#include "platform/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "platform/posix/spawn_descriptors.h"

enum { STREAM_COUNT = 3, CANNOT_START = 255 };

// Answers 0 or an error number. `streams` hold no standard descriptor but in its own place.
static int start(const PlatformProgram *program, const int *streams, pid_t *child) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  int error = posix_spawn_file_actions_init(&actions);
  if (error != 0) return error;
  error = posix_spawnattr_init(&attributes);
  if (error != 0) {
    posix_spawn_file_actions_destroy(&actions);
    return error;
  }
  for (int i = 0; i < STREAM_COUNT && error == 0; i++) {
    error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
  }
  if (error == 0 && program->folder != NULL) {
    error = posix_spawn_file_actions_addchdir_np(&actions, program->folder);
  }
  short flags = POSIX_SPAWN_SETSIGMASK;
  if (error == 0) error = spawn_close_other_descriptors(&actions, &flags);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, flags);
  if (error == 0) {
    error = posix_spawn(child, program->path, &actions, &attributes, program->arguments,
                        program->environment);
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// Callers wait for a child, and learn of the failure from its status.
static pid_t start_failure(const PlatformProgram *program, int error) {
  char message[2 * PATH_MAX + 256];
  snprintf(message, sizeof message, "fresnel: cannot run %s%s%s: %s\n", program->path,
           program->folder != NULL ? " in " : "", program->folder != NULL ? program->folder : "",
           strerror(error));
  pid_t child = fork();
  if (child != 0) return child;
  (void)!write(program->streams[STDERR_FILENO], message, strlen(message));
  _exit(CANNOT_START);
}

pid_t platform_spawn(const PlatformProgram *program) {
  // A standard descriptor that goes to another's place could be overwritten first.
  int streams[STREAM_COUNT];
  for (int i = 0; i < STREAM_COUNT; i++) {
    const int given = program->streams[i];
    streams[i] =
        given < STREAM_COUNT && given != i ? fcntl(given, F_DUPFD_CLOEXEC, STREAM_COUNT) : given;
  }
  pid_t child = -1;
  const int error = start(program, streams, &child);
  for (int i = 0; i < STREAM_COUNT; i++) {
    if (streams[i] != program->streams[i] && streams[i] >= 0) close(streams[i]);
  }
  return error == 0 ? child : start_failure(program, error);
}
