// The optimiser's inline forms of primitives. A row of the table names one.
#ifndef VM_COGIT_OPTIMIZER_BUILD_FORMS_FORMS_H_
#define VM_COGIT_OPTIMIZER_BUILD_FORMS_FORMS_H_

#include "vm/cogit/optimizer/build/forms/send.h"
#include "vm/runtime/sends/primitive_table.h"

typedef struct Form {
  const char *name;
  // Answers the result of the usual cases, and leaves the others to failed checks. If it can do
  // nothing with these operands, it answers NULL before it emits anything.
  Node *(*build)(Builder *b, const Send *send, uint32_t variant);
  // Optional: whether the operands' types rule out success, so that the method's body should be
  // inlined instead.
  bool (*must_fail)(Builder *b, const Send *send, uint32_t variant);
  bool is_partial;  // It leaves out cases that are no rarity.
  // Without this it serves only the row's fewest arguments, and so no mirror primitive.
  bool takes_more_arguments;
  struct Form *next;
} Form;

void forms_register(Form *form);
const Form *forms_first(void);
// The form for this method's primitive and argument count, or NULL.
const Form *forms_find(const Routine *target);

// Declares `build`, whose parameters may go unused. Designators of the other fields may follow.
#define OPTIMIZER_FORM(form, ...)                                            \
  static Node *build_##form(Builder *b, const Send *send, uint32_t variant); \
  __attribute__((constructor)) static void register_##form(void) {           \
    static Form entry = {.name = #form, .build = build_##form, __VA_ARGS__}; \
    forms_register(&entry);                                                  \
  }                                                                          \
  static Node *build_##form(Builder *b, const Send *send, __attribute__((unused)) uint32_t variant)

#endif  // VM_COGIT_OPTIMIZER_BUILD_FORMS_FORMS_H_
