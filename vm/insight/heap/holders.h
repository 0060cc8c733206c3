// The things that a programmer can name, and so let go of: globals, class variables, processes and
// classes. They are the roots of the analysis. With only the collector's roots, everything in a
// Smalltalk image would be retained by `Smalltalk`, and by nothing else.
#ifndef VM_INSIGHT_HEAP_HOLDERS_H_
#define VM_INSIGHT_HEAP_HOLDERS_H_

#include "vm/insight/report/tree.h"
#include "vm/runtime/vm.h"

// Those with one name, such as a server's workers, share a node.
typedef struct Holders {
  WordVector objects;  // The more telling first. One may occur twice.
  WordVector nodes;    // For each, a child of the tree's root.
} Holders;

// It needs only the VM's heap.
Holders holders_find(Vm *vm, Tree *tree);
void holders_destroy(Holders *holders);

#endif  // VM_INSIGHT_HEAP_HOLDERS_H_
