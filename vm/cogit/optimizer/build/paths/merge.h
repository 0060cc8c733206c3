// Joining paths. Virtual objects stay virtual, and floats unboxed, if they correspond one to one on
// all of them.
#ifndef VM_COGIT_OPTIMIZER_BUILD_PATHS_MERGE_H_
#define VM_COGIT_OPTIMIZER_BUILD_PATHS_MERGE_H_

#include "vm/cogit/optimizer/build/paths/access.h"

// Goes on from all the paths of a list, which may be empty.
void merge_paths(Builder *b, State *paths);

#endif  // VM_COGIT_OPTIMIZER_BUILD_PATHS_MERGE_H_
