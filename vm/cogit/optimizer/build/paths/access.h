// Reading and writing the pointer slots of objects, real or virtual.
#ifndef VM_COGIT_OPTIMIZER_BUILD_PATHS_ACCESS_H_
#define VM_COGIT_OPTIMIZER_BUILD_PATHS_ACCESS_H_

#include "vm/cogit/optimizer/build/paths/checks.h"

Node *access_load(Builder *b, Place place);
void access_store(Builder *b, Place place, Node *value);
void access_guard_writable(Builder *b, Node *object);
// Checks that `object` has the slots that `routine` uses, and is no forwarder.
void access_guard_fits(Builder *b, Node *object, const Routine *routine);

#endif  // VM_COGIT_OPTIMIZER_BUILD_PATHS_ACCESS_H_
