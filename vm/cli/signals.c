#include "vm/cli/signals.h"

#include <signal.h>
#include <unistd.h>

#include "platform/signals.h"
#include "vm/runtime/scheduling/events.h"

enum { TERMINATION_GRACE_SECONDS = 5 };

static Vm *_Atomic receiver;

// Unlike SIG_IGN, a handler is not inherited by the programs that the image starts.
static void do_nothing(int signal_number) { (void)signal_number; }

void signals_survive_write_errors(void) {
  platform_signal_handle(SIGPIPE, do_nothing);
  platform_signal_handle(SIGXFSZ, do_nothing);
}

static void exit_now(int signal_number) {
  (void)signal_number;
  _exit(128 + SIGTERM);
}

// A VM that is blocked in a foreign call sees no events. Leaving at any moment is safe, since a
// save replaces the image file in one step.
static void terminate(int signal_number) {
  platform_signal_handle(signal_number, exit_now);
  platform_signal_handle(SIGALRM, exit_now);
  alarm(TERMINATION_GRACE_SECONDS);
  events_request(receiver, EVENT_TERMINATE);
}

static void request_event(int signal_number) {
  events_request(receiver, signal_number == SIGINT ? EVENT_INTERRUPT : EVENT_PRINT_STACKS);
}

void signals_forward_to(Vm *vm) {
  receiver = vm;
  platform_signal_handle(SIGTERM, terminate);
  platform_signal_handle(SIGUSR1, request_event);
  if (!platform_signal_is_ignored(SIGINT)) platform_signal_handle(SIGINT, request_event);
}
