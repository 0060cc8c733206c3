// One foreign call: its arguments converted from objects, and its result back.
#ifndef VM_PLUGINS_FFI_CALL_H_
#define VM_PLUGINS_FFI_CALL_H_

#include "vm/plugins/ffi/types.h"

typedef struct Call {
  Signature *signature;
  void (*function)(void);
  // call_storage_size bytes, 16-byte aligned: the result, the arguments, then pointers to those.
  // It holds copies, so objects may move during the call.
  uint8_t *storage;
} Call;

// Reads the image's function object, and checks that `arguments` is an Array of the right size.
bool call_begin(Vm *vm, Call *call, Oop function, Oop arguments);

static inline size_t call_storage_size(const Call *call) {
  return call->signature->frame_size + call->signature->cif.nargs * sizeof(void *);
}

// False if an argument does not suit its type.
bool call_take_arguments(Vm *vm, const Call *call, Oop arguments);

// On any thread.
void call_perform(const Call *call);

// Always an object; `if_void` for a function that answers nothing.
Oop call_result(Vm *vm, const Call *call, Oop if_void);

// Extends a narrow integer at `word` to 64 bits, as libffi wants results. Others are left alone.
void call_widen(const ffi_type *type, void *word);

#endif  // VM_PLUGINS_FFI_CALL_H_
