// Child processes on a pseudo-terminal.
#ifndef PLATFORM_TERMINAL_H
#define PLATFORM_TERMINAL_H

#include <sys/types.h>

// Runs a program, given as for execve, in a new session whose controlling terminal and standard
// streams are the other end of `master`. Answers its identifier, or -1 if there is no process. A
// child that cannot start exits with 127, having said why on the terminal if it has one.
// Images call this as `tty_spawn` in libtty, a library that comes with the Pharo VM.
pid_t platform_spawn_on_terminal(int master, const char *path, char *const arguments[],
                                 char *const environment[]);

#endif
