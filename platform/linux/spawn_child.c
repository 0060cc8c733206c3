// With vfork, since posix_spawn can change the folder only from glibc 2.29, and close the other
// descriptors only from 2.34 and never on musl.
#include "platform/posix/spawn_child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool close_listed_descriptors(void) {
  const int folder = open("/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return false;
  _Alignas(struct dirent) char entries[4096];  // readdir would allocate.
  long size;
  while ((size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0) {
    for (long at = 0; at < size; at += ((struct dirent *)(entries + at))->d_reclen) {
      const long descriptor = strtol(((struct dirent *)(entries + at))->d_name, NULL, 10);
      if (descriptor >= SPAWN_STREAM_COUNT && descriptor != folder) close((int)descriptor);
    }
  }
  return size == 0;
}

static void close_other_descriptors(void) {
  enum { CLOSE_RANGE = 436 };  // Linux 5.9; the same number on every CPU.
  if (syscall(CLOSE_RANGE, SPAWN_STREAM_COUNT, ~0U, 0) == 0 || close_listed_descriptors()) return;
  for (long each = sysconf(_SC_OPEN_MAX); each-- > SPAWN_STREAM_COUNT;) close((int)each);
}

// The child shares the VM's memory, so none of the VM's handlers may run in it.
static void forget_signal_handlers(void) {
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN &&
        action.sa_handler != SIG_DFL)
      signal(number, SIG_DFL);
  }
}

// Not inlined, so that it leaves alone the frame to which the parent returns.
__attribute__((noinline)) _Noreturn static void become(const PlatformProgram *program,
                                                       const int *streams) {
  forget_signal_handlers();
  for (int i = 0; i < SPAWN_STREAM_COUNT; i++) {
    if ((streams[i] == i ? fcntl(i, F_SETFD, 0) : dup2(streams[i], i)) < 0)
      spawn_fail(program, streams[STDERR_FILENO], errno);
  }
  close_other_descriptors();
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  if (program->folder == NULL || chdir(program->folder) == 0)
    execve(program->path, program->arguments, program->environment);
  spawn_fail(program, STDERR_FILENO, errno);
}

pid_t spawn_child(const PlatformProgram *program, const int *streams) {
  sigset_t all, saved;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &saved);
  // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  const pid_t child = vfork();
  if (child == 0) become(program, streams);
  // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  return child;
}
