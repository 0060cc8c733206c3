// The classes that cached lookups have searched, and how those lookups went from one to the next.
// A change to a class thus leads to the lookups that passed through it, and to no other.
//
// A searched class, its method dictionary and that one's array of methods are WATCHED. The image
// writes to a dictionary first and says so afterwards, so a write only makes the class *stale*.
#ifndef VM_RUNTIME_SENDS_SEARCHED_CLASSES_H_
#define VM_RUNTIME_SENDS_SEARCHED_CLASSES_H_

#include "vm/memory/object/vector.h"
#include "vm/runtime/sends/dependents.h"

enum { CLASS_IS_SEARCHED = 1, CLASS_KNOWS_SUPERCLASS = 2 };

typedef struct SearchedClasses {
  struct SearchedClass **by_index;  // NULL where no lookup has been.
  uint8_t *states;                  // By index too, and apart, since every search reads many.
  uint32_t capacity;
  DependentIndex index;
  WordVector stale;  // Class indices.
} SearchedClasses;

// A lookup is about to search the class with this index, having come from the one with
// `subclass_index` (0: it starts here). An alias counts as a subclass of its class.
void searched_classes_note(Vm *vm, uint32_t class_index, uint32_t subclass_index);

static inline bool searched_classes_has(const SearchedClasses *classes, uint32_t class_index) {
  return class_index < classes->capacity && (classes->states[class_index] & CLASS_IS_SEARCHED) != 0;
}
// Whether that note would add nothing. The subclass has been noted.
static inline bool searched_classes_know(const SearchedClasses *classes, uint32_t class_index,
                                         uint32_t subclass_index) {
  return searched_classes_has(classes, class_index) &&
         (subclass_index == 0 || (classes->states[subclass_index] & CLASS_KNOWS_SUPERCLASS) != 0);
}

// A WATCHED object is about to change. If it is a dictionary or holds methods, its classes become
// stale, and no longer need it watched.
void searched_classes_note_write(Vm *vm, Oop object);

// Forgets a class and all from which a lookup has come to it, and adds their indices to `taken`.
void searched_classes_take(Vm *vm, uint32_t class_index, WordVector *taken);
void searched_classes_take_stale(Vm *vm, WordVector *taken);

// After marking: forgets the dead.
void searched_classes_sweep(Vm *vm);
void searched_classes_release(SearchedClasses *classes);

#endif  // VM_RUNTIME_SENDS_SEARCHED_CLASSES_H_
