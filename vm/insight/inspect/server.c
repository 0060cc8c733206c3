#include "vm/insight/inspect/server.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "platform/peer.h"
#include "platform/signals.h"
#include "vm/insight/heap/dump.h"
#include "vm/insight/inspect/metrics.h"
#include "vm/insight/inspect/request.h"
#include "vm/insight/inspect/turn.h"
#include "vm/insight/sampler/sampler.h"
#include "vm/runtime/scheduling/diagnostics.h"
#include "vm/runtime/statistics.h"

enum { LISTENER_STACK_BYTES = 256 << 10, SESSION_STACK_BYTES = 2 << 20 };

static Vm *served_vm;
static int listener = -1;

typedef struct Session {
  int connection;
  int file;  // The one that came with the request, or -1.
  Request request;
  FILE *out;            // In memory, so that a slow client holds up nothing.
  const char *problem;  // Or NULL.
  Profile profile;
  SnapshotError error;
} Session;

// ---- During a turn

static void print_topic(Vm *vm, void *argument) {
  static void (*const printers[])(Vm *, FILE *) = {[TOPIC_STACKS] = diagnostics_print_all_stacks,
                                                   [TOPIC_STATS] = statistics_print,
                                                   [TOPIC_METRICS] = metrics_print_vm};
  const Session *session = argument;
  printers[session->request.topic](vm, session->out);
}

static void write_heap(Vm *vm, void *argument) {
  Session *session = argument;
  if (!dump_write(vm, session->file, &session->error)) session->problem = session->error.message;
}

static void start_profile(Vm *vm, void *argument) {
  Session *session = argument;
  session->problem = sampler_start(vm, &session->profile);
}

static void stop_profile(Vm *vm, void *argument) {
  (void)argument;
  sampler_stop(vm);
}

// ---- On a session's thread

static void create_profile(Vm *vm, void *argument) {
  (void)vm;
  Session *session = argument;
  session->problem = profile_create(&session->profile, session->request.profile);
}

static void take_profile(Session *session) {
  turn_take(served_vm, create_profile, session);  // One thread at a time may load a library.
  if (session->problem == NULL) turn_take(served_vm, start_profile, session);
  if (session->problem == NULL) {
    poll(&(struct pollfd){session->connection, POLLIN, 0}, 1,
         (int)(session->request.milliseconds & INT32_MAX));
    turn_take(served_vm, stop_profile, NULL);
    if (!profile_write(&session->profile, session->out)) session->problem = "memory is short";
  }
  profile_destroy(&session->profile);
}

static void answer(Session *session) {
  const Request *request = &session->request;
  if (request->version != REQUEST_VERSION || request->topic >= TOPIC_COUNT) {
    session->problem = "it is of another release; ask with the fresnel that it runs";
  } else if (request->topic == TOPIC_PROFILE) {
    take_profile(session);
  } else if (request->topic == TOPIC_HEAP && session->file < 0) {
    session->problem = "it has no descriptor left for the file";
  } else {
    turn_take(served_vm, request->topic == TOPIC_HEAP ? write_heap : print_topic, session);
    if (request->topic == TOPIC_METRICS) metrics_print_system(served_vm, session->out);
  }
}

static void end_connection(int connection, const char *problem) {
  char ending[sizeof(SnapshotError) + 2];
  const int length =
      snprintf(ending, sizeof ending, "%c%s\n", '\0', problem != NULL ? problem : "");
  platform_peer_send(connection, ending, (size_t)length, -1);
  close(connection);
}

static void *run_session(void *connection) {
  Session session = {.connection = (int)(intptr_t)connection};
  char *text = NULL;
  size_t size = 0;
  if (!platform_peer_receive(session.connection, &session.request, sizeof session.request,
                             &session.file)) {
    session.problem = "the request is incomplete";
  } else if ((session.out = open_memstream(&text, &size)) == NULL) {
    session.problem = "memory is short";
  } else {
    answer(&session);
    const bool is_whole = !ferror(session.out);
    if ((fclose(session.out) != 0 || !is_whole) && session.problem == NULL)
      session.problem = "memory is short";
  }
  if (session.file >= 0) close(session.file);
  if (session.problem == NULL) platform_peer_send(session.connection, text, size, -1);
  free(text);
  end_connection(session.connection, session.problem);
  return NULL;
}

// ---- On the listener's thread

static bool start_detached(size_t stack_bytes, void *(*run)(void *), void *argument) {
  pthread_t thread;
  return platform_thread_start(&thread, stack_bytes, run, argument) && pthread_detach(thread) == 0;
}

// Nothing is read from a stranger.
static void admit(int connection) {
  pid_t process;
  uid_t user;
  if (!platform_peer_identify(connection, &process, &user) || (user != 0 && user != geteuid())) {
    end_connection(connection, "only its own user and root may ask");
  } else if (!start_detached(SESSION_STACK_BYTES, run_session, (void *)(intptr_t)connection)) {
    end_connection(connection, "it cannot start a thread");
  }
}

static void *run_listener(void *descriptor) {
  for (;;) {
    const int connection = platform_peer_accept((int)(intptr_t)descriptor);
    if (connection >= 0) {
      admit(connection);
    } else if (errno == EBADF || errno == ENOTSOCK || errno == EINVAL) {
      return NULL;  // The image has closed it.
    } else {
      nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
  }
}

bool server_start(Vm *vm) {
  if (listener >= 0) close(listener);
  served_vm = vm;
  listener = platform_peer_listen();
  if (listener < 0) return false;
  if (start_detached(LISTENER_STACK_BYTES, run_listener, (void *)(intptr_t)listener)) return true;
  close(listener);
  listener = -1;
  return false;
}
