// Process 1 is no place for a VM. The kernel drops each signal that it does not handle, and gives
// it every orphan to reap. A VM that reaped those could not tell them from the children that an
// image has started through the FFI, and would take their statuses away.
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/system.h"

enum { FIRST_PROCESS = 1, KILLED = 128 };

// A terminal sends these to both processes. It tells only the session's leader of a hang-up.
static bool has_reached_the_vm(const siginfo_t *details) {
  return details->si_code == SI_KERNEL && details->si_signo != SIGHUP;
}

_Noreturn static void stand_by(pid_t vm, const sigset_t *all) {
  for (;;) {
    siginfo_t details;
    const int number = sigwaitinfo(all, &details);
    if (number > 0 && number != SIGCHLD && !has_reached_the_vm(&details)) kill(vm, number);
    int status;
    for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (child == vm) _exit(WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status));
    }
  }
}

// Sockets that are passed to a service come with the number of the process that may take them.
static void inherit_listeners(void) {
  const char *owner = getenv("LISTEN_PID");
  if (owner == NULL || strcmp(owner, "1") != 0) return;
  char own[16];
  snprintf(own, sizeof own, "%d", getpid());
  setenv("LISTEN_PID", own, 1);
}

void platform_leave_first_process(void) {
  if (getpid() != FIRST_PROCESS) return;
  sigset_t all, saved;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &saved);
  signal(SIGCHLD, SIG_DFL);  // If it were ignored, the VM's status would be lost.
  const pid_t vm = fork();
  if (vm > 0) stand_by(vm, &all);
  sigprocmask(SIG_SETMASK, &saved, NULL);
  if (vm == 0) inherit_listeners();
}

pid_t platform_process_that_runs(pid_t process) {
  // The eldest comes first.
  FILE *children = process == FIRST_PROCESS ? fopen("/proc/1/task/1/children", "re") : NULL;
  if (children == NULL) return process;
  char text[16];
  if (fgets(text, sizeof text, children) != NULL) process = (pid_t)strtol(text, NULL, 10);
  fclose(children);
  return process;
}
