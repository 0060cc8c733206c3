#include "vm/runtime/sends/send.h"

#include "vm/runtime/sends/lookup.h"
#include "vm/runtime/sends/names.h"
#include "vm/runtime/sends/short_cuts.h"

// How many of the VM's messages may each lead to the next before the image is beyond help.
enum { MAX_REDIRECTIONS = 8 };

typedef struct Send {
  Oop start_class;
  Oop selector;
  Oop *args;
  uint32_t argument_count;
} Send;

static Oop arguments_array(Vm *vm, const Send *send) {
  const Oop array =
      heap_allocate_small(&vm->heap, CLASS_INDEX_ARRAY, FORMAT_INDEXABLE, send->argument_count);
  memcpy(object_slots(array), send->args + 1, send->argument_count * sizeof(Oop));
  return array;
}

static void wrap_in_message(Vm *vm, Send *send, SpecialObject selector) {
  const Oop message_class = vm_special(vm, SPECIAL_CLASS_MESSAGE);
  uint32_t size = oop_has_class_shape(message_class) ? class_fixed_slot_count(message_class) : 0;
  if (size < MESSAGE_LOOKUP_CLASS || size >= HEADER_SLOT_COUNT_OVERFLOW) size = MESSAGE_SLOTS;
  const Oop message = heap_allocate_special(&vm->heap, SPECIAL_CLASS_MESSAGE, FORMAT_FIXED, size);
  for (uint32_t i = 0; i < size; i++) object_init_slot(message, i, vm_nil(vm));
  object_init_slot(message, MESSAGE_SELECTOR, send->selector);
  object_init_slot(message, MESSAGE_ARGUMENTS, arguments_array(vm, send));
  if (size > MESSAGE_LOOKUP_CLASS)
    object_init_slot(message, MESSAGE_LOOKUP_CLASS, send->start_class);
  send->args[1] = message;
  send->argument_count = 1;
  send->selector = vm_special(vm, selector);
}

static void redirect_to_object_as_method(Vm *vm, Send *send, Oop object) {
  const Oop operands[] = {object, send->selector, arguments_array(vm, send), send->args[0]};
  memcpy(send->args, operands, sizeof operands);
  send->argument_count = 3;
  send->selector = vm_special(vm, SPECIAL_SELECTOR_RUN_WITH_IN);
  send->start_class = heap_class_of(&vm->heap, object);
}

_Noreturn static void fail_to_understand(Vm *vm, Oop receiver, Oop selector) {
  char receiver_text[128];
  char selector_text[128];
  names_describe(vm, receiver, receiver_text, sizeof receiver_text);
  names_describe(vm, selector, selector_text, sizeof selector_text);
  vm_fatal(vm, "%s understands neither %s nor doesNotUnderstand:", receiver_text, selector_text);
}

Oop send_from_class(Vm *vm, Oop start_class, Oop selector, Oop *args, uint32_t argument_count) {
  const Oop receiver = args[0];
  Send send = {start_class, selector, args, argument_count};
  bool was_not_understood = false;
  for (int redirections = 0; redirections < MAX_REDIRECTIONS; redirections++) {
    const LookupResult result = lookup_in_hierarchy(vm, send.start_class, send.selector);
    if (result.kind == LOOKUP_NO_DICTIONARY) {
      wrap_in_message(vm, &send, SPECIAL_SELECTOR_CANNOT_INTERPRET);
      send.start_class = object_slot_followed(result.object, CLASS_SUPERCLASS);
    } else if (result.kind == LOOKUP_FOUND && !oop_is_compiled_code(result.object)) {
      redirect_to_object_as_method(vm, &send, result.object);
    } else if (result.kind == LOOKUP_FOUND &&
               method_argument_count(result.object) == send.argument_count) {
      Routine *routine = routine_of_method(vm, result.object);
      return send_call(vm, routine_for_receiver(vm, routine, args[0]), args, OUTCOME_CALL);
    } else {
      // A super send from a root class has no class at which to start again.
      if (was_not_understood) break;
      was_not_understood = true;
      wrap_in_message(vm, &send, SPECIAL_SELECTOR_DOES_NOT_UNDERSTAND);
      if (!heap_is_class(&vm->heap, send.start_class))
        send.start_class = heap_class_of(&vm->heap, args[0]);
    }
  }
  fail_to_understand(vm, receiver, selector);
}

Oop send_from_index(Vm *vm, SendSite *site, Oop *args, uint32_t start_index, bool may_link) {
  const uint32_t class_index = oop_class_index(args[0]);
  Routine *routine = start_index != 0 ? lookup_for_site(vm, site, start_index, class_index) : NULL;
  send_site_link(vm, site, class_index, may_link ? routine : NULL);
  if (routine != NULL) return send_call(vm, routine, args, OUTCOME_CALL);
  const Oop outcome = short_cut_send(vm, site, args);
  if (outcome != 0) return outcome;
  const Oop start_class = heap_class_at(&vm->heap, start_index);
  return send_from_class(vm, start_class != 0 ? start_class : vm_nil(vm), site->selector, args,
                         site->argument_count);
}

// The class is an operand, so the site cannot cache by receiver.
Oop send_directed(Vm *vm, SendSite *site, Frame *callee, Oop above_class) {
  Oop *args = send_operands(callee, site->argument_count);
  args[0] = object_follow(args[0]);
  above_class = object_follow(above_class);
  const Oop start = heap_is_class(&vm->heap, above_class)
                        ? object_slot_followed(above_class, CLASS_SUPERCLASS)
                        : vm_nil(vm);
  return send_from_index(vm, site, args,
                         heap_is_class(&vm->heap, start) ? heap_class_index(&vm->heap, start) : 0,
                         false);
}

Oop send_to_replacement(Vm *vm, Routine *discarded, Frame *callee) {
  Oop *args = send_operands(callee, discarded->argument_count);
  if (!oop_is_compiled_code(discarded->method) ||
      method_argument_count(discarded->method) != discarded->argument_count) {
    vm_fatal(vm, "a method was replaced by something else while it was being called");
  }
  Routine *routine = routine_for_receiver(vm, routine_of_method(vm, discarded->method), args[0]);
  return send_call(vm, routine, args, OUTCOME_CALL);
}
