#include "image/builder/builder.h"

#include <string.h>

#include "image/builder/special_objects.h"

typedef struct {
  Objects objects;
  Job *job;
  BuildOptions options;
  Table globals_by_name;  // The undeclared ones too
  List globals;
  List undeclared;
  List warnings;
} Builder;

typedef struct {
  Linker linker;
  Builder *builder;
  const ModelClass *class;
  const Source *source;
} MethodLinker;

typedef struct {
  Reference selector;
  Reference method;
} Method;

// Shared variables

static SharedVariable *new_shared(Builder *b, const char *class_name, const char *name,
                                  Reference value) {
  SharedVariable *variable = JOB_NEW(b->job, SharedVariable);
  variable->name = name;
  variable->object =
      objects_association(&b->objects, class_name, objects_symbol(&b->objects, name), value);
  return variable;
}

static Reference add_global(Builder *b, List *list, SharedVariable *variable) {
  size_t length = strlen(variable->name);
  if (table_get(&b->globals_by_name, variable->name, length) != NULL) {
    job_fail(b->job, "%s: the name %s is taken by a global",
             model_require(&b->objects.model, variable->name)->file->place, variable->name);
  }
  table_put(b->job, &b->globals_by_name, variable->name, length, variable);
  list_add(b->job, list, variable);
  return variable->object;
}

static Reference declare_global(Builder *b, const char *name, Reference value) {
  return add_global(b, &b->globals, new_shared(b, "Association", name, value));
}

static const SharedVariable *class_variable(const ModelClass *class, const char *name) {
  for (size_t i = 0; i < class->class_variables.count; i++) {
    const SharedVariable *variable = class->class_variables.items[i];
    if (strcmp(variable->name, name) == 0) return variable;
  }
  return NULL;
}

static const ModelClass *pool_at(const Builder *b, const ModelClass *class, size_t index) {
  const char *name = class->file->pools.items[index];
  const ModelClass *pool = model_find(&b->objects.model, name);
  if (pool == NULL) job_fail(b->job, "%s: the pool %s is not defined", class->file->place, name);
  return pool;
}

static const SharedVariable *find_shared(const Builder *b, const ModelClass *class,
                                         const char *name) {
  for (class = class->instance_side; class != NULL; class = class->superclass) {
    const SharedVariable *variable = class_variable(class, name);
    for (size_t i = 0; variable == NULL && i < class->file->pools.count; i++) {
      variable = class_variable(pool_at(b, class, i), name);
    }
    if (variable != NULL) return variable;
  }
  return table_get(&b->globals_by_name, name, strlen(name));
}

static Reference resolve(const Linker *linker, const Literal *binding) {
  const MethodLinker *method = (const MethodLinker *)linker;
  Builder *b = method->builder;
  const char *name = binding->bytes;
  const SharedVariable *variable = find_shared(b, method->class, name);
  if (variable != NULL) return variable->object;
  if (b->options.is_strict || name[0] < 'A' || name[0] > 'Z') {
    source_fail(b->job, method->source, binding->offset, "undeclared variable '%s'", name);
  }
  const char *place = source_place(b->job, method->source, binding->offset);
  list_add(b->job, &b->warnings,
           job_format(b->job, "%s: warning: undeclared variable '%s'", place, name));
  return add_global(b, &b->undeclared,
                    new_shared(b, "UndeclaredVariable", name, b->objects.spur.nil));
}

// Methods

static void compile_method(Builder *b, ModelClass *class, const Source *source, bool may_replace) {
  const ModelClass *context = model_require(&b->objects.model, "Context");
  CompileRequest request = {
      .source = *source,
      .bytecodes = b->options.bytecodes,
      .is_context = model_inherits(class, context) || model_inherits(context, class),
      .fields = class->fields};
  CompileResult compiled = compiler_compile(b->job, &request);
  size_t length = strlen(compiled.selector);
  Method *method = table_get(&class->methods_by_selector, compiled.selector, length);
  if (method == NULL) {
    method = JOB_NEW(b->job, Method);
    table_put(b->job, &class->methods_by_selector, compiled.selector, length, method);
    list_add(b->job, &class->methods, method);
  } else if (!may_replace) {
    source_fail(b->job, source, 0, "the method %s is defined twice", compiled.selector);
  }
  MethodLinker linker = {{class->binding, resolve}, b, class, source};
  method->selector = objects_symbol(&b->objects, compiled.selector);
  method->method = objects_method(&b->objects, &compiled, &linker.linker);
}

static void compile_files(Builder *b, const List *files, TonelKind kind) {
  for (size_t i = 0; i < files->count; i++) {
    const TonelFile *file = files->items[i];
    if (file->kind != kind) continue;
    ModelClass *class = model_find(&b->objects.model, file->name);
    if (class == NULL) job_fail(b->job, "%s: the class %s is not defined", file->place, file->name);
    for (size_t j = 0; j < file->methods.count; j++) {
      const TonelMethod *method = file->methods.items[j];
      compile_method(b, method->is_class_side ? class->metaclass : class, &method->source,
                     kind == TONEL_EXTENSION);
    }
  }
}

static Reference method_dictionary(Objects *o, const List *methods) {
  size_t capacity = 4;
  while (methods->count * 4 >= capacity * 3) capacity *= 2;
  Instance dictionary = objects_new(o, "MethodDictionary", capacity);
  Instance values = objects_new(o, "Array", capacity);
  objects_set(o, dictionary, "tally", spur_integer((int64_t)methods->count));
  objects_set(o, dictionary, "array", values.object);
  for (size_t i = 0; i < methods->count; i++) {
    const Method *method = methods->items[i];
    size_t slot = spur_identity_hash(&o->spur, method->selector) % capacity;
    while (spur_slot(&o->spur, values.object, slot) != o->spur.nil) slot = (slot + 1) % capacity;
    objects_set_indexed(o, dictionary, slot, method->selector);
    objects_set_indexed(o, values, slot, method->method);
  }
  return dictionary.object;
}

// Classes

static void declare_class(Builder *b, ModelClass *class) {
  Objects *o = &b->objects;
  ModelClass *metaclass = class->metaclass;
  metaclass->object = objects_new(o, "Metaclass", 0).object;
  metaclass->binding = objects_association(o, "Association", o->spur.nil, metaclass->object);
  class->object = objects_instantiate(o, metaclass, 0).object;
  class->binding = declare_global(b, class->file->name, class->object);
  spur_enter_class(&o->spur, class->index, class->object);
  spur_enter_class(&o->spur, metaclass->index, metaclass->object);
  const List *names = &class->file->class_variables;
  for (size_t i = 0; i < names->count; i++) {
    list_add(b->job, &class->class_variables,
             new_shared(b, "Association", names->items[i], o->spur.nil));
  }
}

static void fill_behavior(Objects *o, Instance instance, const ModelClass *class) {
  if (class->superclass != NULL) objects_set(o, instance, "superclass", class->superclass->object);
  objects_set(o, instance, "methodDict", method_dictionary(o, &class->methods));
  objects_set(o, instance, "format",
              spur_integer((int64_t)(class->format << 16 | class->fields.count)));
  objects_set(o, instance, "instVarNames", objects_array_of_symbols(o, class->own_fields));
}

static Reference array_of_classes(Objects *o, const List *classes) {
  Instance array = objects_new(o, "Array", classes->count);
  for (size_t i = 0; i < classes->count; i++) {
    objects_set_indexed(o, array, i, ((const ModelClass *)classes->items[i])->object);
  }
  return array.object;
}

static void fill_class(Builder *b, const ModelClass *class) {
  Objects *o = &b->objects;
  Instance meta = {model_require(&o->model, "Metaclass"), class->metaclass->object};
  fill_behavior(o, meta, class->metaclass);
  objects_set(o, meta, "thisClass", class->object);

  Instance instance = {class->metaclass, class->object};
  fill_behavior(o, instance, class);
  List pools = {0};
  for (size_t i = 0; i < class->file->pools.count; i++) {
    list_add(b->job, &pools, pool_at(b, class, i));
  }
  objects_set(o, instance, "name", objects_symbol(o, class->file->name));
  objects_set(o, instance, "packageName", objects_symbol(o, class->file->package));
  objects_set(o, instance, "subclasses", array_of_classes(o, &class->subclasses));
  objects_set(o, instance, "sharedPools", array_of_classes(o, &pools));
  objects_set(o, instance, "classPool", objects_array_of_shared(o, &class->class_variables));
}

// The whole

static const Method *own_method(const ModelClass *class, const char *selector) {
  return table_get(&class->methods_by_selector, selector, strlen(selector));
}

static Reference classes_to_initialize(Builder *b) {
  const List *all = &b->objects.model.classes;
  List chosen = {0};
  for (size_t i = 0; i < all->count; i++) {
    const ModelClass *class = all->items[i];
    if (own_method(class->metaclass, "initialize") != NULL) list_add(b->job, &chosen, class);
  }
  return array_of_classes(&b->objects, &chosen);
}

static Reference make_roots(Builder *b, Instance smalltalk, Reference processor_binding) {
  Objects *o = &b->objects;
  const Method *boot = own_method(smalltalk.class, "boot");
  if (boot == NULL)
    job_fail(b->job, "%s: the method boot is missing", smalltalk.class->file->place);
  Instance binding = {model_require(&o->model, "Association"), processor_binding};
  objects_set(o, binding, "value", special_objects_scheduler(o, boot->method, smalltalk.object));
  Reference special_objects = special_objects_array(o, processor_binding, smalltalk.object);
  objects_set(o, smalltalk, "globals", objects_array_of_shared(o, &b->globals));
  objects_set(o, smalltalk, "undeclared", objects_array_of_shared(o, &b->undeclared));
  objects_set(o, smalltalk, "uninitializedClasses", classes_to_initialize(b));
  objects_set(o, smalltalk, "initialSymbols", objects_array_of_shared(o, &o->symbols));
  return special_objects;
}

BuildResult builder_build(Job *job, const List *tonel_files, BuildOptions options) {
  Builder b = {.objects.job = job, .job = job, .options = options};
  Objects *o = &b.objects;
  const Model *model = &o->model;
  model_build(&o->model, job, tonel_files);
  spur_begin(&o->spur, job, model_require(model, "UndefinedObject")->index,
             model_require(model, "False")->index, model_require(model, "True")->index);

  Instance smalltalk = objects_new(o, "SmalltalkImage", 0);
  declare_global(&b, "Smalltalk", smalltalk.object);
  declare_global(&b, "Transcript", o->spur.nil);
  Reference processor_binding = declare_global(&b, "Processor", o->spur.nil);
  for (size_t i = 0; i < model->classes.count; i++) declare_class(&b, model->classes.items[i]);
  spur_enter_class(&o->spur, SPUR_HIDDEN_ARRAY_INDEX, model_require(model, "Array")->object);
  spur_enter_class(&o->spur, SPUR_HIDDEN_WEAK_ARRAY_INDEX,
                   model_require(model, "WeakArray")->object);

  compile_files(&b, tonel_files, TONEL_CLASS);
  compile_files(&b, tonel_files, TONEL_EXTENSION);
  for (size_t i = 0; i < model->classes.count; i++) fill_class(&b, model->classes.items[i]);
  Buffer image = spur_finish(&o->spur, make_roots(&b, smalltalk, processor_binding));
  return (BuildResult){image, b.warnings};
}
