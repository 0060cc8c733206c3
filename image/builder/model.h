// The classes of the image being built: their names, layouts and class-table indices.
#ifndef IMAGE_BUILDER_MODEL_H_
#define IMAGE_BUILDER_MODEL_H_

#include "image/builder/spur.h"
#include "image/compiler/tonel.h"

// A global or a class variable.
typedef struct {
  const char *name;
  Reference object;
} SharedVariable;

// A class or a metaclass.
typedef struct ModelClass {
  const TonelFile *file;
  struct ModelClass *superclass;
  struct ModelClass *metaclass;      // NULL for a metaclass
  struct ModelClass *instance_side;  // The class itself, unless it is a metaclass
  List subclasses;                   // Of ModelClass; instance side only
  const List *own_fields;
  List fields;  // Inherited ones first
  unsigned format;
  uint32_t index;

  // Filled in as the objects are made.
  Reference object;
  Reference binding;
  List class_variables;  // Of SharedVariable
  List methods;
  Table methods_by_selector;
} ModelClass;

typedef struct {
  Job *job;
  List classes;  // Of ModelClass, each after its superclass; no metaclasses
  Table by_name;
} Model;

void model_build(Model *model, Job *job, const List *tonel_files);

ModelClass *model_find(const Model *model, const char *name);
// Fails the job if the sources lack the class.
ModelClass *model_require(const Model *model, const char *name);
bool model_inherits(const ModelClass *class, const ModelClass *ancestor);

#endif  // IMAGE_BUILDER_MODEL_H_
