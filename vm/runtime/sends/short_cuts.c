#include "vm/runtime/sends/short_cuts.h"

#include "vm/runtime/sends/arithmetic.h"
#include "vm/runtime/sends/lookup.h"
#include "vm/runtime/sends/send.h"

static Operator operator_of(uint32_t special_selector) {
  switch (special_selector) {
#define X(name)         \
  case SELECTOR_##name: \
    return OPERATOR_##name;
    SHORT_CUT_OPERATORS(X)
#undef X
    default:
      return OPERATOR_NONE;
  }
}

Operator short_cut_operator(const Instruction *send) {
  return send->operation == OP_SEND_SPECIAL ? operator_of(send->index) : OPERATOR_NONE;
}

static bool replaces(const Routine *found, Operator operation) {
  return operation != OPERATOR_NONE && !(primitive_has_form(found->primitive, "integer") &&
                                         found->primitive->variant == operation);
}

bool short_cut_hides_at(const SendSite *site, uint32_t class_index, const Routine *found) {
  return class_index == CLASS_INDEX_SMALL_INTEGER && site->operation == OP_SEND_SPECIAL &&
         replaces(found, operator_of(site->special_selector));
}

bool short_cut_hides(const Vm *vm, Oop selector, uint32_t class_index, const Routine *found) {
  if (class_index != CLASS_INDEX_SMALL_INTEGER) return false;
  const Oop table = vm_special(vm, SPECIAL_SELECTORS);
  const size_t count = oop_is_array(table) ? object_slot_count(table) / 2 : 0;
  for (size_t i = 0; i < count && i <= SELECTOR_BIT_OR; i++) {
    if (object_slot_followed(table, 2 * i) == selector)
      return replaces(found, operator_of((uint32_t)i));
  }
  return false;
}

static Oop evaluate_past_object(Vm *vm, const SendSite *site, Oop *args) {
  if (oop_class_index(args[0]) != CLASS_INDEX_FULL_BLOCK_CLOSURE) return 0;
  const LookupResult found =
      lookup_in_hierarchy(vm, heap_class_of(&vm->heap, args[0]), site->selector);
  if (found.kind != LOOKUP_FOUND || oop_is_compiled_code(found.object)) return 0;
  Routine *routine = routine_to_evaluate(vm, args[0], site->argument_count);
  return routine != NULL ? send_call(vm, routine, args, OUTCOME_CALL_BODY) : 0;
}

Oop short_cut_send(Vm *vm, const SendSite *site, Oop *args) {
  if (site->operation != OP_SEND_SPECIAL) return 0;
  if (site->special_selector == SELECTOR_VALUE || site->special_selector == SELECTOR_VALUE_WITH)
    return evaluate_past_object(vm, site, args);
  const Operator operation = operator_of(site->special_selector);
  return operation != OPERATOR_NONE && oop_is_small_integer(args[0] & args[1])
             ? arithmetic_on_integers(vm, operation, args[0], args[1])
             : 0;
}
