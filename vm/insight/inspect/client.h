// Asks a running VM.
#ifndef VM_INSIGHT_INSPECT_CLIENT_H_
#define VM_INSIGHT_INSPECT_CLIENT_H_

#include <sys/types.h>

#include "vm/insight/inspect/request.h"

// Copies the answer to `out`. `file` is -1 but for TOPIC_HEAP. SIGINT ends a profile early. Answers
// what went wrong, or NULL.
const char *client_ask(pid_t process, const Request *request, int file, FILE *out);

#endif  // VM_INSIGHT_INSPECT_CLIENT_H_
