#include "platform/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { CANNOT_START = 127 };

static bool take_terminal(const char *name) {
  if (setsid() < 0) return false;
  int terminal = open(name, O_RDWR);
  if (terminal < 0 || ioctl(terminal, TIOCSCTTY, 0) < 0) return false;
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
    if (dup2(terminal, stream) < 0) return false;
  }
  return terminal <= STDERR_FILENO || close(terminal) == 0;
}

pid_t platform_spawn_on_terminal(int master, const char *path, char *const arguments[],
                                 char *const environment[]) {
  char name[PATH_MAX];
  bool is_terminal = ptsname_r(master, name, sizeof name) == 0;
  pid_t child = fork();
  if (child != 0) return child;
  if (is_terminal && close(master) == 0 && take_terminal(name)) {
    execve(path, arguments, environment);
    // Images know this wording.
    dprintf(STDERR_FILENO, "Error in tty_spawn at execve(path, argv, envp): %s\n", strerror(errno));
  }
  _exit(CANNOT_START);
}
