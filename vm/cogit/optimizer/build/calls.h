// Sends that stay calls. Each function ends the current path.
#ifndef VM_COGIT_OPTIMIZER_BUILD_CALLS_H_
#define VM_COGIT_OPTIMIZER_BUILD_CALLS_H_

#include "vm/cogit/optimizer/build/forms/send.h"

void call_routine(Builder *b, const Send *send, Routine *target);
// `operation` is one of the nodes that take a site.
void call_through_site(Builder *b, const Send *send, NodeOperation operation);
// This one goes on: it puts a probe before the call, unless that would tell nothing new.
void call_add_probe(Builder *b, const Send *send, ProbeKind kind);

#endif  // VM_COGIT_OPTIMIZER_BUILD_CALLS_H_
