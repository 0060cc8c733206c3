// Where a tier answers a send without calling a method, it has looked that method up and depends
// on it: through the send's site, or through a dependency of optimised code. These are the only
// exceptions. Pharo's compiler, and its tests, rely on each, and all tiers make them alike.
//
// 1. The bytecodes for ==, ~~ and class are no sends.
// 2. The special sends of SHORT_CUT_OPERATORS answer two SmallIntegers themselves, whenever
//    arithmetic_on_integers can.
// 3. The special sends value and value: evaluate a full closure when the lookup finds an object
//    that is no method, instead of sending it run:with:in:.
#ifndef VM_RUNTIME_SENDS_SHORT_CUTS_H_
#define VM_RUNTIME_SENDS_SHORT_CUTS_H_

#include "vm/runtime/sends/primitive_table.h"

// clang-format off
#define SHORT_CUT_OPERATORS(X)                                                             \
  X(ADD) X(SUBTRACT) X(LESS) X(GREATER) X(LESS_OR_EQUAL) X(GREATER_OR_EQUAL) X(EQUAL)      \
  X(NOT_EQUAL) X(MULTIPLY) X(DIVIDE) X(MODULO) X(BIT_SHIFT) X(FLOOR_DIVIDE) X(BIT_AND) X(BIT_OR)
// clang-format on

// OPERATOR_NONE unless the instruction is one of those sends.
Operator short_cut_operator(const Instruction *send);

// A compiler may leave some cases of exception 2 to the send. That is right while the method found
// is the operator's own primitive; any other must stay out of the caches that the send would hit,
// so that it comes to short_cut_send. These tell such a method, at one site and for all.
bool short_cut_hides_at(const SendSite *site, uint32_t class_index, const Routine *found);
bool short_cut_hides(const Vm *vm, Oop selector, uint32_t class_index, const Routine *found);

// For a send that has no routine to cache: its outcome by exception 2 or 3, or 0.
Oop short_cut_send(Vm *vm, const SendSite *site, Oop *args);

#endif  // VM_RUNTIME_SENDS_SHORT_CUTS_H_
