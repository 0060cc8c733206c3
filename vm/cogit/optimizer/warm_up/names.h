// What stands for a routine or a class in another run, perhaps of another image. Two may by chance
// share one, which costs only speed.
#ifndef VM_COGIT_OPTIMIZER_WARM_UP_NAMES_H_
#define VM_COGIT_OPTIMIZER_WARM_UP_NAMES_H_

#include "vm/cogit/optimizer/warm_up/records.h"
#include "vm/runtime/vm.h"

// The upper half of a key comes from the instructions and their selectors, and is quick to have.
#define KEY_NAME_MASK UINT64_C(0xFFFFFFFF)
uint64_t key_of_instructions(const Routine *routine);
// The lower adds the names of its class and its own selector.
uint64_t key_of_routine(Vm *vm, const Routine *routine);

// All zero is empty.
typedef struct ClassNames {
  uint32_t *by_index;  // 0 until asked for.
  uint32_t index_end;
  // An open table by name, of the classes that there were at the first miss, without metaclasses.
  struct NamedClass *named;
  uint32_t named_mask;
} ClassNames;

// 0 unless a class has that index.
uint32_t class_names_at(ClassNames *names, Vm *vm, uint32_t class_index);
// The index of a class of that name, or 0. Copies and later saves of an image keep their indices.
uint32_t class_names_find(ClassNames *names, Vm *vm, uint32_t name, uint32_t likely_index);

MethodName method_name_of(ClassNames *names, Vm *vm, const Routine *routine);
// The routine that a record is about, which is decoded if need be; or NULL.
Routine *routine_of_record(ClassNames *names, Vm *vm, const Record *record);

// Stands for the image's file name and arguments. Never 0.
uint16_t name_of_command(const VmOptions *options);

#endif  // VM_COGIT_OPTIMIZER_WARM_UP_NAMES_H_
