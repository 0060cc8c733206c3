#include "platform/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "platform/posix/spawn_child.h"

void spawn_fail(const PlatformProgram *program, int descriptor, int error) {
  char message[2 * PATH_MAX + 256];
  snprintf(message, sizeof message, "fresnel: cannot run %s%s%s: %s\n", program->path,
           program->folder != NULL ? " in " : "", program->folder != NULL ? program->folder : "",
           strerror(error));
  (void)!write(descriptor, message, strlen(message));
  _exit(PLATFORM_CANNOT_START);
}

pid_t platform_spawn(const PlatformProgram *program) {
  // A standard descriptor that goes to another's place could be overwritten first.
  int streams[SPAWN_STREAM_COUNT];
  for (int i = 0; i < SPAWN_STREAM_COUNT; i++) {
    const int given = program->streams[i];
    const int is_in_the_way = given < SPAWN_STREAM_COUNT && given != i;
    streams[i] = is_in_the_way ? fcntl(given, F_DUPFD_CLOEXEC, SPAWN_STREAM_COUNT) : given;
  }
  const pid_t child = spawn_child(program, streams);
  const int error = errno;
  for (int i = 0; i < SPAWN_STREAM_COUNT; i++) {
    if (streams[i] != program->streams[i] && streams[i] >= 0) close(streams[i]);
  }
  errno = error;
  return child;
}
