// C types and function signatures. Both are counted references, because the image's finalisers
// free them in any order, also while a call is under way. For the VM's thread only.
#ifndef VM_PLUGINS_FFI_TYPES_H_
#define VM_PLUGINS_FFI_TYPES_H_

#include <ffi.h>

#include "vm/plugins/ffi/registry.h"

// Arguments are staged on the C stack, so there is a limit to their number and total size.
enum { MAX_PARAMETERS = 256, MAX_FRAME_SIZE = 256 << 10, REGISTER_PARAMETERS = 6 };

typedef struct Signature {
  ffi_cif cif;
  uint32_t references;
  uint32_t frame_size;  // the result and each argument, in slots of foreign_slot_size
  // Only integers and pointers, few enough for registers: C can make the call without libffi.
  bool is_plain;
  ffi_type *parameters[];
} Signature;

static inline size_t foreign_slot_size(const ffi_type *type) {
  return (type->size + 15) & ~(size_t)15;
}

// `parameters` is an Array of types: their addresses, or if `as_handles` the objects that hold
// those. `fixed_count` is negative unless the function is variadic.
typedef struct SignatureSpec {
  Oop parameters;
  bool as_handles;
  ffi_type *result;
  ffi_abi abi;
  int64_t fixed_count;
} SignatureSpec;

// With one reference; NULL if the specification is bad.
Signature *signature_new(Vm *vm, SignatureSpec spec);
void signature_release(Signature *signature);

#endif  // VM_PLUGINS_FFI_TYPES_H_
