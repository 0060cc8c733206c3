#include "image/builder/model.h"

#include <string.h>

#include "image/compiler/tonel_files.h"

// The classes that the VM knows by their place in the class table.
static const struct {
  const char *name;
  uint32_t index;
} kFixedIndices[] = {
    {"SmallInteger", 1},
    {"Character", 2},
    {"SmallFloat64", 4},
    {"LargeNegativeInteger", 32},
    {"LargePositiveInteger", 33},
    {"BoxedFloat64", 34},
    {"Message", 35},
    {"Context", 36},
    {"BlockClosure", 37},
    {"FullBlockClosure", 38},
    {"ByteArray", 50},
    {"Array", 51},
    {"ByteString", 52},
};

ModelClass *model_find(const Model *model, const char *name) {
  return table_get(&model->by_name, name, strlen(name));
}

ModelClass *model_require(const Model *model, const char *name) {
  ModelClass *class = model_find(model, name);
  if (class == NULL) {
    job_fail(model->job, "the sources define no class %s; an image needs a kernel among them",
             name);
  }
  return class;
}

bool model_inherits(const ModelClass *class, const ModelClass *ancestor) {
  while (class != NULL && class != ancestor) class = class->superclass;
  return class != NULL;
}

static void add_field(Job *job, ModelClass *class, const char *name) {
  const char *place = class->file->place;
  if (list_find_name(&class->fields, name) >= 0) {
    job_fail(job, "%s: the instance variable '%s' is already inherited", place, name);
  }
  if (class->fields.count == TONEL_NAME_LIMIT) {
    job_fail(job, "%s: more than the limit of %d instance variables", place, TONEL_NAME_LIMIT);
  }
  list_add(job, &class->fields, name);
}

static void lay_out(Job *job, ModelClass *class, int declared_format) {
  const ModelClass *superclass = class->superclass;
  for (size_t i = 0; superclass != NULL && i < superclass->fields.count; i++) {
    list_add(job, &class->fields, superclass->fields.items[i]);
  }
  for (size_t i = 0; i < class->own_fields->count; i++) {
    add_field(job, class, class->own_fields->items[i]);
  }
  unsigned format = superclass == NULL ? SPUR_EMPTY : superclass->format;
  if (declared_format != TONEL_INHERITED_FORMAT) format = (unsigned)declared_format;
  bool has_fields = class->fields.count > 0;
  if (has_fields && format >= SPUR_IMMEDIATE) {
    job_fail(job, "%s: a class of this type cannot have instance variables", class->file->place);
  }
  class->format = format + (has_fields && (format == SPUR_EMPTY || format == SPUR_INDEXABLE));
}

static void add_class(Model *model, const TonelFile *file) {
  Job *job = model->job;
  ModelClass *class = JOB_NEW(job, ModelClass);
  ModelClass *metaclass = JOB_NEW(job, ModelClass);
  uint32_t index = SPUR_FIRST_FREE_CLASS_INDEX + 2 * (uint32_t)model->classes.count;
  *class = (ModelClass){.file = file,
                        .superclass = model_find(model, file->superclass),
                        .metaclass = metaclass,
                        .instance_side = class,
                        .own_fields = &file->instance_variables,
                        .index = index};
  *metaclass = (ModelClass){.file = file,
                            .instance_side = class,
                            .own_fields = &file->class_instance_variables,
                            .index = index + 1};
  if (class->superclass != NULL) {
    list_add(job, &class->superclass->subclasses, class);
  } else if (strcmp(file->superclass, "nil") != 0) {
    job_fail(job, "%s: the superclass %s is not defined", file->place, file->superclass);
  }
  lay_out(job, class, file->format);
  list_add(job, &model->classes, class);
  table_put(job, &model->by_name, file->name, strlen(file->name), class);
}

void model_build(Model *model, Job *job, const List *tonel_files) {
  *model = (Model){.job = job};
  List ordered = tonel_order_classes(job, tonel_files);
  for (size_t i = 0; i < ordered.count; i++) add_class(model, ordered.items[i]);
  for (size_t i = 0; i < sizeof kFixedIndices / sizeof *kFixedIndices; i++) {
    model_require(model, kFixedIndices[i].name)->index = kFixedIndices[i].index;
  }
  for (size_t i = 0; i < model->classes.count; i++) {
    ModelClass *class = model->classes.items[i];
    class->metaclass->superclass =
        class->superclass != NULL ? class->superclass->metaclass : model_require(model, "Class");
    lay_out(job, class->metaclass, TONEL_INHERITED_FORMAT);
  }
}
