// SmallInteger arithmetic on tagged words, with the ranges of its results.
#ifndef VM_COGIT_OPTIMIZER_BUILD_FORMS_INTEGERS_H_
#define VM_COGIT_OPTIMIZER_BUILD_FORMS_INTEGERS_H_

#include "vm/cogit/operators.h"
#include "vm/cogit/optimizer/build/paths/checks.h"

// Takes two SmallIntegers.
Node *integers_operate(Builder *b, Operator operation, Node *left, Node *right);

#endif  // VM_COGIT_OPTIMIZER_BUILD_FORMS_INTEGERS_H_
