// Makes the image's objects as instances of the classes that the sources define.
#ifndef IMAGE_BUILDER_OBJECTS_H_
#define IMAGE_BUILDER_OBJECTS_H_

#include "image/builder/model.h"
#include "image/compiler/compiler.h"

typedef struct {
  Job *job;
  Model model;
  Spur spur;
  Table symbols_by_name;
  List symbols;  // Of SharedVariable, for its name and object
} Objects;

// An object with its class, so that its instance variables can be set by name.
typedef struct {
  const ModelClass *class;
  Reference object;
} Instance;

Instance objects_instantiate(Objects *o, const ModelClass *class, size_t indexed_slots);
Instance objects_new(Objects *o, const char *class_name, size_t indexed_slots);
// Fails the job if the class lacks the instance variable.
void objects_set(Objects *o, Instance instance, const char *field, Reference value);
void objects_set_indexed(Objects *o, Instance instance, size_t index, Reference value);

Reference objects_symbol(Objects *o, const char *name);
Reference objects_association(Objects *o, const char *class_name, Reference key, Reference value);
Reference objects_array_of_symbols(Objects *o, const List *names);
Reference objects_array_of_shared(Objects *o, const List *shared_variables);

// How a method reaches what lies outside it.
typedef struct Linker {
  Reference class_binding;
  Reference (*resolve)(const struct Linker *linker, const Literal *binding);
} Linker;

Reference objects_method(Objects *o, const CompileResult *compiled, const Linker *linker);

#endif  // IMAGE_BUILDER_OBJECTS_H_
