// Arithmetic on the operands of a send, which is checked to be of the kinds expected.
#ifndef VM_COGIT_OPTIMIZER_BUILD_FORMS_NUMBERS_H_
#define VM_COGIT_OPTIMIZER_BUILD_FORMS_NUMBERS_H_

#include "vm/cogit/optimizer/build/forms/integers.h"
#include "vm/cogit/optimizer/build/forms/send.h"

Node *numbers_operate_on_integers(Builder *b, const Send *send, Operator operation);
// `right_kinds` are KIND_INTEGER, KIND_SMALL_FLOAT for any float, or both.
Node *numbers_operate_on_floats(Builder *b, const Send *send, Operator operation,
                                uint8_t right_kinds);

#endif  // VM_COGIT_OPTIMIZER_BUILD_FORMS_NUMBERS_H_
