#include "vm/plugins/ffi/call.h"

#include <alloca.h>

#include "vm/plugins/ffi/scalars.h"
#include "vm/primitives/singles.h"
#include "vm/runtime/scheduling/foreign_call.h"

enum { FUNCTION_DEFINITION = 1 };

static bool is_signed(const ffi_type *type) {
  return type->type == FFI_TYPE_SINT8 || type->type == FFI_TYPE_SINT16 ||
         type->type == FFI_TYPE_SINT32 || type->type == FFI_TYPE_SINT64;
}

bool call_begin(Vm *vm, Call *call, Oop function, Oop arguments) {
  call->signature =
      registry_at_handle(vm, foreign_slot(vm, function, FUNCTION_DEFINITION), RESOURCE_SIGNATURE);
  return call->signature != NULL &&
         support_to_address(vm, foreign_handle(vm, function), (void **)&call->function) &&
         call->function != NULL && oop_is_array(arguments) &&
         object_slot_count(arguments) == call->signature->cif.nargs;
}

static bool take_structure(Vm *vm, Oop value, size_t size, void *slot) {
  void *source;
  Bytes bytes;
  if (!support_to_address(vm, value, &source)) {
    if (!support_to_bytes(value, &bytes) || bytes.size < size) return false;
    source = bytes.data;
  }
  if (source != NULL) memcpy(slot, source, size);
  return source != NULL;
}

// An integer fills a whole word, which on a little-endian CPU is also its narrow form.
static bool take_argument(Vm *vm, const ffi_type *type, Oop value, void *slot) {
  double number;
  switch (type->type) {
    case FFI_TYPE_POINTER:
      return support_to_address(vm, value, slot);
    case FFI_TYPE_STRUCT:
      return take_structure(vm, value, type->size, slot);
    case FFI_TYPE_DOUBLE:
      return support_to_double(value, slot);
    case FFI_TYPE_FLOAT:
      if (!support_to_double(value, &number)) return false;
      *(float *)slot = single_from_double(number);
      return true;
    default:
      if (type->type == FFI_TYPE_UINT8 && oop_is_character(value))
        value = small_integer_from(character_value(value));
      return scalar_from_integer(value, type->size, is_signed(type), slot);
  }
}

static void **argument_pointers(const Call *call) {
  return (void **)(call->storage + call->signature->frame_size);
}

bool call_take_arguments(Vm *vm, const Call *call, Oop arguments) {
  const Signature *signature = call->signature;
  uint8_t *slot = call->storage + foreign_slot_size(signature->cif.rtype);
  for (unsigned i = 0; i < signature->cif.nargs; i++) {
    if (!take_argument(vm, signature->parameters[i], object_slot_followed(arguments, i), slot))
      return false;
    argument_pointers(call)[i] = slot;
    slot += foreign_slot_size(signature->parameters[i]);
  }
  return true;
}

typedef uint64_t PlainFunction(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

// Every 64-bit convention passes six words in registers, and a callee ignores those it has no
// parameter for. They disagree on how to extend a large unsigned int, which is left to libffi.
__attribute__((no_sanitize("undefined"))) static bool try_plain(const Call *call) {
  uint64_t words[REGISTER_PARAMETERS] = {0};
  for (unsigned i = 0; i < call->signature->cif.nargs; i++) {
    words[i] = *(uint64_t *)argument_pointers(call)[i];
    if (words[i] > INT32_MAX && call->signature->parameters[i]->type == FFI_TYPE_UINT32)
      return false;
  }
  *(uint64_t *)call->storage =
      ((PlainFunction *)call->function)(words[0], words[1], words[2], words[3], words[4], words[5]);
  return true;
}

void call_perform(const Call *call) {
  if (!call->signature->is_plain || !try_plain(call))
    ffi_call(&call->signature->cif, call->function, call->storage, argument_pointers(call));
}

Oop call_result(Vm *vm, const Call *call, Oop if_void) {
  const ffi_type *type = call->signature->cif.rtype;
  const void *result = call->storage;
  switch (type->type) {
    case FFI_TYPE_VOID:
      return if_void;
    case FFI_TYPE_FLOAT:
      return support_from_double(vm, single_to_double(*(const float *)result));
    case FFI_TYPE_DOUBLE:
      return support_from_double(vm, *(const double *)result);
    case FFI_TYPE_POINTER:
      return scalar_to_address(vm, *(const uint64_t *)result);
    case FFI_TYPE_STRUCT: {
      Oop bytes = support_new_byte_array(vm, result, type->size);
      return bytes != 0 ? bytes : vm_nil(vm);
    }
    default:
      return scalar_to_integer(vm, *(const uint64_t *)result, type->size, is_signed(type));
  }
}

void call_widen(const ffi_type *type, void *word) {
  bool is_integer = type->type >= FFI_TYPE_UINT8 && type->type <= FFI_TYPE_SINT64;
  if (is_integer) *(uint64_t *)word = scalar_extend(*(uint64_t *)word, type->size, is_signed(type));
}

// The function may call back, and so run any Smalltalk code: after it `args` is not to be trusted.
PRIMITIVE(same_thread_callout) {
  Call call;
  if (!call_begin(vm, &call, args[1], args[2])) return primitive_fail(ERROR_BAD_ARGUMENT);
  call.storage = alloca(call_storage_size(&call));
  if (!call_take_arguments(vm, &call, args[2])) return primitive_fail(ERROR_BAD_ARGUMENT);
  Oop receiver = args[0];
  bool is_void = call.signature->cif.rtype->type == FFI_TYPE_VOID;
  if (is_void) heap_push_root(&vm->heap, &receiver);
  call.signature->references++;
  foreign_call_begin(vm, (const void *)call.function);
  call_perform(&call);
  foreign_call_end(vm);
  if (is_void) heap_pop_roots(&vm->heap, 1);
  Oop result = call_result(vm, &call, is_void ? object_follow(receiver) : 0);
  signature_release(call.signature);
  return result;
}

// The image only wants an address that is not null: a callback goes by the thread that it is on.
PRIMITIVE(same_thread_runner) {
  static const char runner;
  return support_or_no_memory(support_new_address(vm, &runner));
}

NAMED_PRIMITIVES("", {"primitiveSameThreadCallout", same_thread_callout, 2, 2},
                 {"primitiveGetSameThreadRunnerAddress", same_thread_runner, 0, 0})
