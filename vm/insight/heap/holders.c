#include "vm/insight/heap/holders.h"

#include <inttypes.h>

#include "vm/runtime/scheduling/diagnostics.h"
#include "vm/runtime/scheduling/process_registry.h"
#include "vm/runtime/scheduling/scheduler.h"
#include "vm/runtime/sends/names.h"

typedef struct Finder {
  Vm *vm;
  Tree *tree;
  Holders holders;
} Finder;

static void add(Finder *finder, Oop object, uint32_t name) {
  word_vector_push(&finder->holders.objects, object);
  word_vector_push(&finder->holders.nodes, tree_child(finder->tree, TREE_ROOT, name));
}

// The root is the binding, which methods share with the dictionary. The globals have no owner.
static void add_variables(Finder *finder, Oop owner) {
  Vm *vm = finder->vm;
  const Oop table = names_binding_table(vm, owner);
  for (size_t i = 0; table != 0 && i < object_slot_count(table); i++) {
    const Oop binding = object_slot(table, i);
    char name[NAME_SIZE], owner_name[NAME_SIZE];
    if (!names_of_binding(binding, name, sizeof name)) continue;
    if (owner != 0) {
      names_of_class(vm, owner, owner_name, sizeof owner_name);
      add(finder, binding,
          tree_name_printed(finder->tree, "class variable %s of %s", name, owner_name));
    } else {
      const bool is_class = names_is_class(vm, object_slot(binding, ASSOCIATION_VALUE));
      add(finder, binding,
          tree_name_printed(finder->tree, "%s %s", is_class ? "class" : "global", name));
    }
  }
}

static void add_process(void *context, Oop process, ProcessState state) {
  (void)state;
  Finder *finder = context;
  char name[NAME_SIZE];
  add(finder, process,
      names_of_process(finder->vm, process, name, sizeof name)
          ? tree_name_printed(finder->tree, "process '%s'", name)
          : tree_name_printed(finder->tree, "processes at priority %" PRId64,
                              small_integer_value(object_slot(process, PROCESS_PRIORITY))));
}

// A metaclass goes with its class.
static void add_class(Finder *finder, Oop class_object) {
  char name[NAME_SIZE];
  names_of_class(finder->vm, class_object, name, sizeof name);
  add(finder, class_object,
      tree_name_printed(finder->tree, "class %.*s", (int)strcspn(name, " "), name));
}

Holders holders_find(Vm *vm, Tree *tree) {
  Finder finder = {.vm = vm, .tree = tree};
  Heap *heap = &vm->heap;
  for (uint32_t i = 0; i < heap_class_index_end(heap); i++) {
    const Oop each = names_class_of_metaclass(vm, heap_class_at(heap, i));
    if (each != 0) add_variables(&finder, each);
  }
  add_variables(&finder, 0);
  if (scheduler_object(vm) != 0) process_registry_add_loaded(vm, scheduler_active_process(vm));
  diagnostics_each_process(vm, add_process, &finder);
  for (uint32_t i = 0; i < heap_class_index_end(heap); i++) {
    const Oop each = heap_class_at(heap, i), instance = names_class_of_metaclass(vm, each);
    if (each != 0) add_class(&finder, each);
    if (instance != 0) add_class(&finder, instance);
  }
  add(&finder, heap->special_objects, tree_name(tree, "the special objects"));
  return finder.holders;
}

void holders_destroy(Holders *holders) {
  word_vector_free(&holders->objects);
  word_vector_free(&holders->nodes);
}
