// Escape analysis. A new object is virtual: its fields are values of the state. It is allocated
// on just those paths where something needs its address, or by deoptimisation.
#ifndef VM_COGIT_OPTIMIZER_BUILD_PATHS_VIRTUALS_H_
#define VM_COGIT_OPTIMIZER_BUILD_PATHS_VIRTUALS_H_

#include "vm/cogit/optimizer/build/paths/floats.h"

Node *virtual_new(Builder *b, uint64_t header, Node **fields, uint32_t field_count);
// The context of the current scope, whose receiver and arguments are in place.
Node *virtual_new_context(Builder *b);
Node *virtual_allocate(Builder *b, Node *identity);
// Makes room for more. Only between instructions.
void virtual_collect(Builder *b);
// Whether one can stand for the other where paths join.
bool virtual_are_alike(const Node *first, const Node *second);

// Any value as an object: boxes a float, allocates a virtual object.
Node *value_tagged(Builder *b, Node *node);

#endif  // VM_COGIT_OPTIMIZER_BUILD_PATHS_VIRTUALS_H_
