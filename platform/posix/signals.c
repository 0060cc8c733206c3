#include "platform/signals.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "platform/posix/registers.h"
#include "platform/virtual_memory.h"

enum { SIGNAL_STACK_SIZE = 256 * 1024, CRASH_REPORT_SECONDS = 20 };

static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
static void (*_Atomic handlers[NSIG])(int);
static void (*crash_reporter)(const PlatformCrash *);

// Not thread-local: macOS would call malloc at their first use, and the crash may be in malloc.
static _Atomic uintptr_t reporting_thread;
static sigjmp_buf *volatile recovery;  // the reporting thread's

static void on_signal(int signal_number) {
  int saved = errno;
  handlers[signal_number](signal_number);
  errno = saved;
}

void platform_signal_handle(int signal_number, void (*handler)(int signal_number)) {
  handlers[signal_number] = handler;
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESTART};
  sigemptyset(&action.sa_mask);
  sigaction(signal_number, &action, NULL);
}

static struct {
  void (*_Atomic handler)(int);
  bool is_active;
  struct sigaction before;
} diversions[NSIG];

static void on_diverted_signal(int signal_number) {
  int saved = errno;
  diversions[signal_number].handler(signal_number);
  errno = saved;
}

bool platform_signal_divert(int signal_number, void (*handler)(int signal_number)) {
  if (signal_number <= 0 || signal_number >= NSIG || diversions[signal_number].is_active) {
    return false;
  }
  // Returning from one of these would run the faulting instruction again.
  if (signal_number == SIGSEGV || signal_number == SIGBUS || signal_number == SIGILL ||
      signal_number == SIGFPE) {
    return false;
  }
  diversions[signal_number].handler = handler;
  struct sigaction action = {.sa_handler = on_diverted_signal, .sa_flags = SA_ONSTACK | SA_RESTART};
  sigemptyset(&action.sa_mask);
  diversions[signal_number].is_active =
      sigaction(signal_number, &action, &diversions[signal_number].before) == 0;
  return diversions[signal_number].is_active;
}

bool platform_signal_end_diversion(int signal_number) {
  if (signal_number <= 0 || signal_number >= NSIG || !diversions[signal_number].is_active) {
    return false;
  }
  diversions[signal_number].is_active = false;
  return sigaction(signal_number, &diversions[signal_number].before, NULL) == 0;
}

bool platform_signal_is_ignored(int signal_number) {
  struct sigaction action;
  return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void platform_signal_prepare_thread(void) {
  stack_t stack;
  if (sigaltstack(NULL, &stack) == 0 && !(stack.ss_flags & SS_DISABLE)) return;
  stack = (stack_t){.ss_sp = platform_memory_reserve(NULL, SIGNAL_STACK_SIZE),
                    .ss_size = SIGNAL_STACK_SIZE};
  if (stack.ss_sp && platform_memory_commit(stack.ss_sp, stack.ss_size)) sigaltstack(&stack, NULL);
}

static void (*_Atomic interrupt_handler)(const PlatformRegisters *);

static void on_interrupt(int signal_number, siginfo_t *details, void *context) {
  (void)signal_number;
  (void)details;
  int saved = errno;
  const PlatformRegisters registers = registers_read(context);
  interrupt_handler(&registers);
  errno = saved;
}

void platform_interrupt_handle(void (*handler)(const PlatformRegisters *registers)) {
  interrupt_handler = handler;
  struct sigaction action = {.sa_sigaction = on_interrupt,
                             .sa_flags = SA_ONSTACK | SA_SIGINFO | SA_RESTART};
  sigfillset(&action.sa_mask);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&action.sa_mask, faults[i]);
  sigaction(SIGPROF, &action, NULL);
}

void platform_interrupt(pthread_t thread) { pthread_kill(thread, SIGPROF); }

void platform_interrupt_hold(bool is_held) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGPROF);
  pthread_sigmask(is_held ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL);
}

static void on_fault(int signal_number, siginfo_t *details, void *context) {
  const uintptr_t self = (uintptr_t)pthread_self();
  if (reporting_thread == self) {
    if (recovery) siglongjmp(*recovery, 1);
  } else {
    uintptr_t none = 0;
    if (!atomic_compare_exchange_strong(&reporting_thread, &none, self)) {
      for (;;) pause();  // until the other thread's report ends the process
    }
    signal(SIGALRM, SIG_DFL);
    alarm(CRASH_REPORT_SECONDS);  // the crash may have left a lock held
    PlatformCrash crash = {.signal_number = signal_number,
                           .fault_address = (uintptr_t)details->si_addr,
                           .registers = registers_read(context)};
    crash_reporter(&crash);
  }
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

void platform_crash_handle(void (*report)(const PlatformCrash *crash)) {
  crash_reporter = report;
  struct sigaction action = {.sa_sigaction = on_fault,
                             .sa_flags = SA_ONSTACK | SA_SIGINFO | SA_NODEFER};
  sigemptyset(&action.sa_mask);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigaction(faults[i], &action, NULL);
}

bool platform_crash_try(void (*part)(void *argument), void *argument) {
  sigjmp_buf here;
  if (sigsetjmp(here, 1)) {
    recovery = NULL;
    return false;
  }
  recovery = &here;
  part(argument);
  recovery = NULL;
  return true;
}

bool platform_thread_start(pthread_t *thread, size_t stack_size, void *(*run)(void *argument),
                           void *argument) {
  sigset_t blocked, saved;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (stack_size) pthread_attr_setstacksize(&attributes, stack_size);
  pthread_sigmask(SIG_SETMASK, &blocked, &saved);  // the new thread inherits the mask
  int error = pthread_create(thread, &attributes, run, argument);
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  pthread_attr_destroy(&attributes);
  if (error) errno = error;
  return !error;
}
