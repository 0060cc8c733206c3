#include "vm/plugins/ffi/types.h"

#include <stdlib.h>

enum { BASIC_TYPE_CODE = 2, STRUCTURE_MEMBERS = 1, STRUCTURE_OFFSETS = 2 };
// libffi and type_release recurse through nested structures.
enum { MAX_NESTING = 64, MAX_STRUCTURE_SIZE = 1 << 30 };

typedef struct Structure {
  ffi_type type;
  uint32_t references;
  uint32_t nesting;
  ffi_type *members[];  // ended by NULL
} Structure;

static Structure *as_structure(ffi_type *type) {
  return type->type == FFI_TYPE_STRUCT ? (Structure *)type : NULL;
}

static void type_retain(ffi_type *type) {
  if (as_structure(type) != NULL) as_structure(type)->references++;
}

static void type_release(ffi_type *type) {
  Structure *structure = as_structure(type);
  if (structure == NULL || --structure->references != 0) return;
  for (ffi_type **member = structure->members; *member != NULL; member++) type_release(*member);
  free(structure);
}

// False unless every element of the Array is a live type that has values.
static bool collect_types(Vm *vm, Oop array, bool as_handles, ffi_type **types) {
  for (size_t i = 0; i < object_slot_count(array); i++) {
    Oop element = object_slot_followed(array, i);
    types[i] =
        registry_at_address(vm, as_handles ? foreign_handle(vm, element) : element, RESOURCE_TYPE);
    if (types[i] == NULL || types[i]->type == FFI_TYPE_VOID) return false;
  }
  return true;
}

// ---- Types ----

PRIMITIVE(fill_basic_type) {
  static ffi_type *const by_code[] = {
      &ffi_type_void,   &ffi_type_float,   &ffi_type_double, &ffi_type_uint8,  &ffi_type_uint16,
      &ffi_type_uint32, &ffi_type_uint64,  &ffi_type_sint8,  &ffi_type_sint16, &ffi_type_sint32,
      &ffi_type_sint64, &ffi_type_pointer, &ffi_type_uchar,  &ffi_type_schar,  &ffi_type_ushort,
      &ffi_type_sshort, &ffi_type_uint,    &ffi_type_sint,   &ffi_type_ulong,  &ffi_type_slong,
  };
  int64_t code;
  Oop handle = foreign_handle(vm, args[0]);
  if (!support_to_range(foreign_slot(vm, args[0], BASIC_TYPE_CODE), 1,
                        sizeof by_code / sizeof *by_code, &code) ||
      !foreign_prepare_address(vm, handle) || !registry_add(by_code[code - 1], RESOURCE_TYPE)) {
    return primitive_fail(ERROR_GENERIC);
  }
  foreign_set_address(handle, by_code[code - 1]);
  return args[0];
}

PRIMITIVE(byte_size) {
  const ffi_type *type = registry_at_handle(vm, args[0], RESOURCE_TYPE);
  return type == NULL ? primitive_fail(ERROR_GENERIC) : small_integer_from((int64_t)type->size);
}

static bool lay_out(Structure *structure, size_t *offsets) {
  structure->type = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = structure->members};
  for (ffi_type **member = structure->members; *member != NULL; member++) {
    const Structure *inner = as_structure(*member);
    if (inner != NULL && inner->nesting >= structure->nesting)
      structure->nesting = inner->nesting + 1;
  }
  return structure->nesting < MAX_NESTING &&
         ffi_get_struct_offsets(FFI_DEFAULT_ABI, &structure->type, offsets) == FFI_OK &&
         structure->type.size <= MAX_STRUCTURE_SIZE;
}

PRIMITIVE(define_structure) {
  Oop handle = foreign_handle(vm, args[0]);
  Oop members = foreign_slot(vm, args[0], STRUCTURE_MEMBERS);
  Oop offsets = foreign_slot(vm, args[0], STRUCTURE_OFFSETS);
  if (!oop_is_array(members) || !oop_is_array(offsets)) return primitive_fail(ERROR_GENERIC);
  size_t count = object_slot_count(members);
  Structure *structure = calloc(1, sizeof *structure + (count + 1) * sizeof(ffi_type *));
  size_t *found = calloc(count + 1, sizeof *found);
  bool defined = structure != NULL && found != NULL && count > 0 &&
                 object_slot_count(offsets) == count &&
                 collect_types(vm, members, true, structure->members) &&
                 lay_out(structure, found) && foreign_prepare_address(vm, handle) &&
                 primitive_prepare_write(vm, offsets, -1) && registry_add(structure, RESOURCE_TYPE);
  if (defined) {
    structure->references = 1;
    for (size_t i = 0; i < count; i++) {
      type_retain(structure->members[i]);
      heap_store(&vm->heap, offsets, i, small_integer_from((int64_t)found[i]));
    }
    foreign_set_address(handle, structure);
  } else {
    free(structure);
  }
  free(found);
  return defined ? args[0] : primitive_fail(ERROR_GENERIC);
}

PRIMITIVE(free_structure) {
  Oop handle = foreign_handle(vm, args[0]);
  ffi_type *type = registry_at_address(vm, handle, RESOURCE_TYPE);
  if (type == NULL || as_structure(type) == NULL || !foreign_prepare_address(vm, handle))
    return primitive_fail(ERROR_GENERIC);
  registry_remove(type);
  type_release(type);
  foreign_set_address(handle, NULL);
  return args[0];
}

// ---- Signatures ----

static bool is_word(const ffi_type *type) {
  return type->type != FFI_TYPE_FLOAT && type->type != FFI_TYPE_DOUBLE &&
         type->type != FFI_TYPE_STRUCT;
}

static bool prepare_interface(Signature *signature, SignatureSpec spec, unsigned count) {
  size_t frame_size = foreign_slot_size(spec.result);
  signature->is_plain = spec.abi == FFI_DEFAULT_ABI && spec.fixed_count < 0 &&
                        count <= REGISTER_PARAMETERS && is_word(spec.result);
  for (unsigned i = 0; i < count; i++) {
    frame_size += foreign_slot_size(signature->parameters[i]);
    signature->is_plain &= is_word(signature->parameters[i]);
  }
  if (frame_size > MAX_FRAME_SIZE || spec.fixed_count > count) return false;
  signature->frame_size = (uint32_t)frame_size;
  if (spec.fixed_count < 0)
    return ffi_prep_cif(&signature->cif, spec.abi, count, spec.result, signature->parameters) ==
           FFI_OK;
  return ffi_prep_cif_var(&signature->cif, spec.abi, (unsigned)spec.fixed_count, count, spec.result,
                          signature->parameters) == FFI_OK;
}

Signature *signature_new(Vm *vm, SignatureSpec spec) {
  if (spec.result == NULL || !oop_is_array(spec.parameters) ||
      object_slot_count(spec.parameters) > MAX_PARAMETERS)
    return NULL;
  unsigned count = (unsigned)object_slot_count(spec.parameters);
  Signature *signature = calloc(1, sizeof *signature + count * sizeof(ffi_type *));
  if (signature == NULL ||
      !collect_types(vm, spec.parameters, spec.as_handles, signature->parameters) ||
      !prepare_interface(signature, spec, count)) {
    free(signature);
    return NULL;
  }
  signature->references = 1;
  type_retain(spec.result);
  for (unsigned i = 0; i < count; i++) type_retain(signature->parameters[i]);
  return signature;
}

void signature_release(Signature *signature) {
  if (--signature->references != 0) return;
  type_release(signature->cif.rtype);
  for (unsigned i = 0; i < signature->cif.nargs; i++) type_release(signature->parameters[i]);
  free(signature);
}

// The arguments are the parameter types, the result type, ..., and perhaps `abi`.
static Oop define(Vm *vm, const Oop *args, int64_t fixed_count, const Oop *abi) {
  int64_t convention = FFI_DEFAULT_ABI;
  Oop handle = foreign_handle(vm, args[0]);
  if (abi != NULL && !support_to_range(*abi, FFI_FIRST_ABI + 1, FFI_LAST_ABI - 1, &convention))
    return primitive_fail(ERROR_BAD_ARGUMENT);
  if (!foreign_prepare_address(vm, handle)) return primitive_fail(ERROR_BAD_RECEIVER);
  ffi_type *result = registry_at_address(vm, args[2], RESOURCE_TYPE);
  Signature *signature =
      signature_new(vm, (SignatureSpec){args[1], false, result, (ffi_abi)convention, fixed_count});
  if (signature == NULL) return primitive_fail(ERROR_BAD_ARGUMENT);
  if (!registry_add(signature, RESOURCE_SIGNATURE)) {
    signature_release(signature);
    return primitive_fail(ERROR_NO_C_MEMORY);
  }
  foreign_set_address(handle, signature);
  return args[0];
}

PRIMITIVE(define_function) { return define(vm, args, -1, argument_count == 3 ? &args[3] : NULL); }

PRIMITIVE(define_variadic_function) {
  int64_t fixed_count;
  if (!support_to_range(args[3], 0, MAX_PARAMETERS, &fixed_count))
    return primitive_fail(ERROR_BAD_ARGUMENT);
  return define(vm, args, fixed_count, argument_count == 4 ? &args[4] : NULL);
}

PRIMITIVE(free_definition) {
  Oop handle = foreign_handle(vm, args[0]);
  Signature *signature = registry_at_address(vm, handle, RESOURCE_SIGNATURE);
  if (signature == NULL || !foreign_prepare_address(vm, handle))
    return primitive_fail(ERROR_GENERIC);
  registry_remove(signature);
  signature_release(signature);
  foreign_set_address(handle, NULL);
  return args[0];
}

NAMED_PRIMITIVES("", {"primitiveFillBasicType", fill_basic_type, 0, 0},
                 {"primitiveTypeByteSize", byte_size, 0, 0},
                 {"primitiveStructByteSize", byte_size, 0, 0},
                 {"primitiveInitializeStructType", define_structure, 0, 0},
                 {"primitiveFreeStruct", free_structure, 0, 0},
                 {"primitiveDefineFunction", define_function, 2, 3},
                 {"primitiveDefineVariadicFunction", define_variadic_function, 3, 4},
                 {"primitiveFreeDefinition", free_definition, 0, 0})
