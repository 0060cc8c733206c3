// What `fresnel inspect` and a running VM say to each other (platform/peer.h).
//
// The client sends one Request. The VM answers with text, a NUL, and a line that is empty or says
// what went wrong. The client only copies that text, so root need not trust the VM that it asks.
#ifndef VM_INSIGHT_INSPECT_REQUEST_H_
#define VM_INSIGHT_INSPECT_REQUEST_H_

#include "vm/insight/sampler/profile.h"

// A server may outlive the release that started it. Any change here takes a new number.
enum { REQUEST_VERSION = 1 };

typedef enum Topic {
  TOPIC_STACKS,
  TOPIC_STATS,
  TOPIC_METRICS,
  TOPIC_PROFILE,  // It ends early if the client stops sending.
  TOPIC_HEAP,  // It comes with the descriptor of an empty file, which the VM might not be allowed
               // to make.
  TOPIC_COUNT,
} Topic;

typedef struct Request {
  uint32_t version;
  uint32_t topic;
  uint32_t milliseconds;
  ProfileOptions profile;
} Request;

#endif  // VM_INSIGHT_INSPECT_REQUEST_H_
