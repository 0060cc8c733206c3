// UnixOSProcessPlugin: sending signals, and forwarding those that arrive to semaphores.
#include "platform/signals.h"

#include <signal.h>

#include "vm/plugins/processes/processes.h"
#include "vm/runtime/scheduling/events.h"

// ---- Forwarding ----

static Vm *_Atomic receiver;
static _Atomic uint32_t semaphores[NSIG];  // External indices; 0 where the VM decides.

static void forward(int signal_number) {
  events_signal_external_for(receiver, signal_number, semaphores[signal_number]);
}

// The semaphore comes before whatever the VM would do, such as exiting for SIGTERM; nil or 0 gives
// the signal back. A signal has one semaphore at most: packages rely on a second being refused.
//
// The Pharo VM answers the address of the previous handler. Packages test only for nil.
PRIMITIVE(forward_to_semaphore) {
  int64_t signal_number = 0;
  int64_t index = 0;
  if (!support_to_range(args[1], 1, NSIG - 1, &signal_number) ||
      (args[2] != vm_nil(vm) && !support_to_range(args[2], 0, UINT32_MAX, &index))) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  const Oop answer = support_new_byte_array(vm, NULL, sizeof(void *));
  if (answer == 0) return primitive_fail(ERROR_NO_OBJECT_MEMORY);
  if ((index == 0) == (semaphores[signal_number] == 0)) return primitive_fail(ERROR_INAPPROPRIATE);
  if (index == 0) platform_signal_end_diversion((int)signal_number);
  receiver = vm;
  semaphores[signal_number] = (uint32_t)index;
  if (index == 0 || platform_signal_divert((int)signal_number, forward)) return answer;
  semaphores[signal_number] = 0;
  return primitive_fail(ERROR_BAD_ARGUMENT);
}

PRIMITIVE(semaphore_for) {
  int64_t signal_number = 0;
  return support_to_range(args[1], 1, NSIG - 1, &signal_number)
             ? small_integer_from(semaphores[signal_number])
             : primitive_fail(ERROR_BAD_ARGUMENT);
}

// ---- Sending ----

// A child that never started has nil for its identifier.
static int send_signal(Oop process, int signal_number) {
  int identifier = 0;
  return processes_to_int(process, &identifier) ? kill(identifier, signal_number) : -1;
}

PRIMITIVE(can_receive) { return vm_boolean(vm, send_signal(args[1], 0) == 0); }

// Each has a primitive that sends it; the first group also has one that tells its number.
#define NUMBERED_SIGNALS(X) \
  X(SIGCHLD, chld, Chld)    \
  X(SIGHUP, hup, Hup)       \
  X(SIGINT, int, Int)       \
  X(SIGKILL, kill, Kill)    \
  X(SIGPIPE, pipe, Pipe)    \
  X(SIGQUIT, quit, Quit)    \
  X(SIGTERM, term, Term)    \
  X(SIGUSR1, usr1, Usr1)    \
  X(SIGUSR2, usr2, Usr2)
#define ALL_SIGNALS(X)   \
  NUMBERED_SIGNALS(X)    \
  X(SIGABRT, abrt, Abrt) \
  X(SIGALRM, alrm, Alrm) \
  X(SIGCONT, cont, Cont) \
  X(SIGSTOP, stop, Stop)

#define SENDER(number, name, Name) \
  PRIMITIVE(send_##name) { return small_integer_from(send_signal(args[1], number)); }
#define TELLER(number, name, Name) \
  PRIMITIVE(number_of_##name) { return small_integer_from(number); }
ALL_SIGNALS(SENDER)
NUMBERED_SIGNALS(TELLER)

#define SENDER_ROW(number, name, Name) \
  , { "primitiveSendSig" #name "To", send_##name, 1, 1 }
#define TELLER_ROW(number, name, Name) \
  , { "primitiveSig" #Name "Number", number_of_##name, 0, 0 }
NAMED_PRIMITIVES(PROCESSES_MODULE, {"primitiveCanReceiveSignals", can_receive, 1, 1},
                 {"primitiveForwardSignalToSemaphore", forward_to_semaphore, 2, 2},
                 {"primitiveSemaIndexFor", semaphore_for, 1, 1} ALL_SIGNALS(SENDER_ROW)
                     NUMBERED_SIGNALS(TELLER_ROW))
