#include "platform/system.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

const char *platform_cpu_name(void) {
  static struct utsname names;
  if (!names.machine[0]) uname(&names);
  return names.machine;
}

int platform_cpu_count(void) { return (int)sysconf(_SC_NPROCESSORS_ONLN); }

// Naming `environ` in C would make the linker move it into the program. Images look it up in the C
// library, and would find the empty variable that is left there.
char **platform_environment(void) { return *(char ***)dlsym(RTLD_DEFAULT, "environ"); }

// Some systems report no hard limit and yet refuse a large one, hence the halving.
static void raise_descriptor_limit(void) {
  enum { AMPLE = 1 << 16 };
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  rlim_t current = limit.rlim_cur;
  limit.rlim_cur = limit.rlim_max < AMPLE ? limit.rlim_max : AMPLE;
  while (limit.rlim_cur > current && setrlimit(RLIMIT_NOFILE, &limit) != 0) limit.rlim_cur /= 2;
}

void platform_prepare_process(void) {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);  // takes the lowest free number
  }
  raise_descriptor_limit();
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
}
