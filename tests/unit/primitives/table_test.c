// The table of primitives against those who read it: the compilers' forms, and the check of
// effects.
#include "tests/unit/primitives/machine.h"
#include "tests/unit/unit.h"
#include "vm/cogit/optimizer/build/forms/forms.h"
#include "vm/cogit/stubs/stubs.h"
#include "vm/runtime/sends/effects.h"

static void expect_a_compiler_has_its_form(void *context, const Primitive *primitive) {
  (void)context;
  bool is_found = primitive->form == NULL;
  for (const Form *form = forms_first(); form != NULL; form = form->next)
    is_found |= primitive_has_form(primitive, form->name);
  for (const StubForm *form = stubs_first_form(); form != NULL; form = form->next)
    is_found |= primitive_has_form(primitive, form->name);
  if (!is_found) fail_msg("no compiler has the form %s", primitive->form);
}

TEST(every_form_that_a_row_names_exists) { primitive_each(expect_a_compiler_has_its_form, NULL); }

typedef struct Search {
  const char *form;
  bool is_found;
} Search;

static void look_for_form(void *context, const Primitive *primitive) {
  Search *search = context;
  search->is_found |= primitive_has_form(primitive, search->form);
}

static void expect_a_row_names(const char *form) {
  Search search = {form, false};
  primitive_each(look_for_form, &search);
  if (!search.is_found) fail_msg("no row names the form %s", form);
}

TEST(every_form_is_named_by_a_row) {
  assert_true(forms_first() != NULL && stubs_first_form() != NULL);
  for (const Form *form = forms_first(); form != NULL; form = form->next)
    expect_a_row_names(form->name);
  for (const StubForm *form = stubs_first_form(); form != NULL; form = form->next)
    expect_a_row_names(form->name);
}

// Whether the check objects to a numbered primitive on an array, if its row stated `effects`.
static bool is_caught(Vm *vm, uint32_t number, uint32_t effects) {
  Primitive row = *primitive_find_numbered(number);
  row.effects = effects;
  Oop args[] = {heap_new_array(&vm->heap, 2), small_integer_from(1), small_integer_from(7)};
  Oop outcome = 0;
  return effects_check(vm, &row, args, row.min_arguments, &outcome) != NULL;
}

TEST(a_row_that_states_too_little_is_caught) {
  enum { AT = 60, AT_PUT = 61, COPY = 148 };
  Vm *vm = machine_create();
  assert_false(is_caught(vm, AT_PUT, MAY_READ | MAY_WRITE_ELEMENTS));
  assert_true(is_caught(vm, AT_PUT, MAY_READ | MAY_WRITE_FIELDS));
  assert_false(is_caught(vm, COPY, MAY_READ | MAY_ALLOCATE));
  assert_true(is_caught(vm, COPY, MAY_READ));
  assert_false(is_caught(vm, AT, MAY_READ));
  assert_true(is_caught(vm, AT, NO_EFFECTS));
  assert_true(is_caught(vm, AT, MAY_READ | ANSWERS_SMALL_INTEGER));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_form_that_a_row_names_exists),
      cmocka_unit_test(every_form_is_named_by_a_row),
      cmocka_unit_test(a_row_that_states_too_little_is_caught),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
