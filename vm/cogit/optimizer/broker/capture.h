// The VM's thread's side of a compilation: it takes views when they are asked for, and keeps the
// addresses of their objects up to date.
//
// The program may change what was viewed. Lookups, globals and classes are checked again when the
// code is installed (assumptions.h). Before an object that was viewed changes its identity or
// class, or such a routine is discarded or freed, the compilation has to be cancelled.
#ifndef VM_COGIT_OPTIMIZER_BROKER_CAPTURE_H_
#define VM_COGIT_OPTIMIZER_BROKER_CAPTURE_H_

#include "vm/cogit/optimizer/broker/views.h"

typedef struct Capture {
  Views views;
  Vm *vm;
  Arena *arena;
  bool is_recalled;     // What it inlines may hardly have run yet.
                        // Not the compiler's.
  VECTOR(Oop) objects;  // By place.
  uint32_t *places;     // An open table by address, of places from 1; NULL once objects have moved.
  uint32_t place_mask;
} Capture;

// These two answer false if memory is short. They may capture more than was asked, to save a
// question.
bool capture_start(Capture *capture, Vm *vm, Arena *arena, Routine *root);
bool capture_answer(Capture *capture, Question question);

Oop capture_object_of(const Capture *capture, Ref ref);
bool capture_has_object(const Capture *capture, Oop object);
bool capture_has_routine(const Capture *capture, const Routine *routine);
void capture_visit(Capture *capture, HeapVisitor *visitor);

#endif  // VM_COGIT_OPTIMIZER_BROKER_CAPTURE_H_
