#include "platform/posix/spawn_child.h"

#include <signal.h>
#include <spawn.h>
#include <unistd.h>

// Answers 0 or an error number.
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
  for (int i = 0; i < SPAWN_STREAM_COUNT && error == 0; i++) {
    error = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
  }
  if (error == 0 && program->folder != NULL) {
    error = posix_spawn_file_actions_addchdir_np(&actions, program->folder);
  }
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_CLOEXEC_DEFAULT);
  if (error == 0) {
    error = posix_spawn(child, program->path, &actions, &attributes, program->arguments,
                        program->environment);
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

pid_t spawn_child(const PlatformProgram *program, const int *streams) {
  pid_t child = -1;
  const int error = start(program, streams, &child);
  if (error != 0 && (child = fork()) == 0) spawn_fail(program, streams[STDERR_FILENO], error);
  return child;
}
