#include "vm/insight/inspect/client.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "platform/peer.h"
#include "platform/signals.h"
#include "platform/system.h"

enum { PATIENCE_MILLISECONDS = 3000 };

static int connection;

static void end_profile(int signal_number) {
  signal(signal_number, SIG_DFL);
  shutdown(connection, SHUT_WR);
}

static const char *why_unreachable(pid_t process) {
  if (errno != ECONNREFUSED && errno != ENOENT) return strerror(errno);
  if (kill(process, 0) != 0 && errno == ESRCH) return "there is no such process";
  return "it is not a running Fresnel, or has --no-inspect, or is in another network namespace";
}

// The VM's own text has no control character but the end of a line, and a terminal must get none.
static const char *copy_answer(FILE *in, FILE *out) {
  static char problem[512];
  FILE *destination = out;
  size_t length = 0;
  for (int byte; (byte = getc(in)) != EOF;) {
    if (byte == '\0') {
      destination = NULL;
    } else if (destination == NULL && byte == '\n') {
      return length == 0 ? NULL : problem;
    } else {
      if (byte < ' ' && byte != '\n') byte = '?';
      if (destination != NULL) putc(byte, destination);
      if (destination == NULL && length < sizeof problem - 1) problem[length++] = (char)byte;
    }
  }
  return "it ended before it had answered";
}

// The other two topics take their time anyway.
static void explain_silence(pid_t process, Topic topic) {
  if (topic == TOPIC_PROFILE || topic == TOPIC_HEAP ||
      poll(&(struct pollfd){connection, POLLIN, 0}, 1, PATIENCE_MILLISECONDS) != 0)
    return;
  fprintf(stderr, "fresnel: waiting for process %ld, which is stopped or in a long primitive\n",
          (long)process);
}

const char *client_ask(pid_t process, const Request *request, int file, FILE *out) {
  process = platform_process_that_runs(process);
  connection = platform_peer_connect(process);
  if (connection < 0) return why_unreachable(process);
  pid_t listening;
  uid_t user;
  FILE *in = fdopen(connection, "r");
  if (in == NULL) return strerror(errno);
  const char *problem = "another process has taken its address";
  if (platform_peer_identify(connection, &listening, &user) && listening == process) {
    if (request->topic == TOPIC_PROFILE) platform_signal_handle(SIGINT, end_profile);
    // If it has refused, this fails, and the answer says why.
    platform_peer_send(connection, request, sizeof *request, file);
    explain_silence(process, request->topic);
    problem = copy_answer(in, out);
  }
  fclose(in);
  return problem;
}
