// A send that is being built. Its operands are still on the stack.
#ifndef VM_COGIT_OPTIMIZER_BUILD_FORMS_SEND_H_
#define VM_COGIT_OPTIMIZER_BUILD_FORMS_SEND_H_

#include "vm/cogit/optimizer/build/paths/merge.h"

typedef struct Send {
  Message message;
  uint32_t first;         // The receiver's index among the state's values.
  uint32_t skipped;       // Values between it and the arguments: the selector of a perform:.
  bool numbers_are_done;  // What arithmetic can do inline has been tried on this path.
} Send;

// 0 is the receiver.
static inline Node *send_operand(const Builder *b, const Send *send, uint32_t index) {
  return b->state->values[send->first + (index == 0 ? 0 : index + send->skipped)];
}

static inline Type send_operand_type(const Builder *b, const Send *send, uint32_t index) {
  return builder_type(b, send_operand(b, send, index));
}

// Ends the current path, to go on after the send.
static inline void send_answer(Builder *b, const Send *send, Node *result) {
  b->state->top = send->first;
  builder_push(b, result);
  builder_suspend(b, &b->scope->pending[b->scope->index + 1]);
}

#endif  // VM_COGIT_OPTIMIZER_BUILD_FORMS_SEND_H_
