// The processes that the image came with or has started, held weakly. The image has no such list,
// and searching a large heap for them would stop it for far longer than a collection does.
//
// Each has HEADER_KNOWN_TO_CODE, so one without that is surely new, and a become is reported. The
// optimiser gives that flag too, so one with it is added all the same, and repeats are weeded out.
#ifndef VM_RUNTIME_SCHEDULING_PROCESS_REGISTRY_H_
#define VM_RUNTIME_SCHEDULING_PROCESS_REGISTRY_H_

#include "vm/runtime/state/state.h"

// Straight after loading, while the loader's index makes a search cheap.
void process_registry_add_loaded(Vm *vm, Oop active_process);
void process_registry_add(Vm *vm, Oop process);
// In every pass, with the weak roots.
void process_registry_visit(Vm *vm, HeapVisitor *visitor);
void process_registry_destroy(Vm *vm);

// Each once. They include those that have ended or are garbage, until they are collected, and
// whatever object one has become.
void process_registry_each(Vm *vm, void (*action)(void *context, Oop process), void *context);

#endif  // VM_RUNTIME_SCHEDULING_PROCESS_REGISTRY_H_
