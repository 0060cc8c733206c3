#include "vm/cogit/optimizer/build/forms/forms.h"

// Filled by constructors before main, and constant afterwards.
static Form *forms;

void forms_register(Form *form) {
  form->next = forms;
  forms = form;
}

const Form *forms_first(void) { return forms; }

const Form *forms_find(const Routine *target) {
  const Primitive *primitive = target->primitive;
  if (primitive == NULL || primitive->form == NULL) return NULL;
  const Form *form = forms;
  while (form != NULL && !primitive_has_form(primitive, form->name)) form = form->next;
  return form != NULL &&
                 (form->takes_more_arguments || target->argument_count == primitive->min_arguments)
             ? form
             : NULL;
}
