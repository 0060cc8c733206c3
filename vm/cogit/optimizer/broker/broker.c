#include "vm/cogit/optimizer/broker/broker.h"

#include "vm/runtime/sends/lookup.h"
#include "vm/runtime/sends/short_cuts.h"

// After this many invalidations, code no longer leaves out what has not run, nor folds globals.
enum { CAUTIOUS_INVALIDATIONS = 10 };

Broker broker_for(Vm *vm, Graph *graph, const Frame *frame) {
  const Heap *heap = &vm->heap;
  graph->nil = heap->nil_object;
  graph->false_object = heap->false_object;
  graph->true_object = heap->true_object;
  return (Broker){
      .nil_class = object_class_index(heap->nil_object),
      .false_class = object_class_index(heap->false_object),
      .true_class = object_class_index(heap->true_object),
      .has_forwarded_to_constant = heap->has_forwarded_to_constant,
      .is_cautious = graph->routine->optimizer->invalidations >= CAUTIOUS_INVALIDATIONS,
      .stresses_deoptimization = (vm->options.stress & STRESS_DEOPTIMIZE) != 0,
      .vm = vm,
      .graph = graph,
      .frame = frame,
  };
}

// ---- Objects

Node *broker_constant(Broker *broker, Oop value) {
  Graph *graph = broker->graph;
  value = object_follow(value);
  return oop_is_immediate(value) || value == graph->nil || value == graph->false_object ||
                 value == graph->true_object
             ? graph_constant(graph, REP_TAGGED, value)
             : graph_object(graph, value, object_class_index(value));
}

static uint32_t pool_index_of(Broker *broker, Oop object) {
  return graph_pool_index(broker->graph, broker_constant(broker, object));
}

// The code is dropped when that slot is written to.
static void watch_slot(Broker *broker, Oop object, uint32_t index) {
  const SlotDependency wanted = {pool_index_of(broker, object), index};
  Assumptions *assumptions = &broker->assumptions;
  for (uint32_t i = 0; i < assumptions->watched_slots.count; i++) {
    const SlotDependency *known = &assumptions->watched_slots.items[i];
    if (known->object == wanted.object && known->index == index) return;
  }
  VECTOR_ADD(broker->graph->arena, assumptions->watched_slots, wanted);
}

Node *broker_global_value(Broker *broker, const Node *binding) {
  const Oop object = (Oop)binding->bits;
  const Oop value = object_slot_followed(object, ASSOCIATION_VALUE);
  if (broker->is_cautious || binding_is_variable(broker->vm, object) || oop_is_context(value))
    return NULL;
  watch_slot(broker, object, ASSOCIATION_VALUE);
  return broker_constant(broker, value);
}

bool broker_is_old(const Broker *broker, const Node *constant) {
  return !heap_is_young(&broker->vm->heap, (Oop)constant->bits);
}

bool broker_is_closure(const Broker *broker, const Node *constant) {
  (void)broker;
  const Oop object = (Oop)constant->bits;
  return constant->type.kinds == KIND_OBJECT &&
         object_format(object) == FORMAT_FIXED_AND_INDEXABLE &&
         object_slot_count(object) >= FULL_CLOSURE_FIRST_COPIED && !oop_is_context(object) &&
         oop_is_compiled_code(object_slot_followed(object, FULL_CLOSURE_COMPILED_BLOCK));
}

uint64_t broker_element_count(const Broker *broker, const Node *constant) {
  (void)broker;
  return object_element_count((Oop)constant->bits);
}

Oop broker_sample_of_frame(const Broker *broker, int32_t word) {
  return broker->frame != NULL ? object_follow(((const Oop *)broker->frame)[word]) : 0;
}

Oop broker_sample_of_slot(const Broker *broker, Oop sample, uint32_t index) {
  (void)broker;
  return sample != 0 && oop_has_pointers(sample) && !oop_is_context(sample) &&
                 index < object_slot_count(sample)
             ? object_slot_followed(sample, index)
             : 0;
}

uint32_t broker_class_of_sample(const Broker *broker, Oop sample) {
  (void)broker;
  return sample != 0 ? oop_class_index(sample) : 0;
}

Routine *broker_block_of_sample(const Broker *broker, Oop sample) {
  Routine *routine = sample != 0 ? routine_of_closure(broker->vm, sample) : NULL;
  return routine != NULL && routine->start_pc == 0 &&
                 object_slot_count(sample) < HEADER_SLOT_COUNT_OVERFLOW
             ? routine
             : NULL;
}

// ---- Classes

void broker_use_class(Broker *broker, uint32_t class_index) {
  Assumptions *assumptions = &broker->assumptions;
  for (uint32_t i = 0; i < assumptions->class_indices.count; i++) {
    if (assumptions->class_indices.items[i] == class_index) return;
  }
  VECTOR_ADD(broker->graph->arena, assumptions->class_indices, class_index);
  const Oop class_object = heap_class_at(&broker->vm->heap, class_index);
  if (class_object != 0) watch_slot(broker, class_object, CLASS_FORMAT);
}

Node *broker_class_at(Broker *broker, uint32_t class_index) {
  const Oop class_object = heap_class_at(&broker->vm->heap, class_index);
  if (class_object == 0) return NULL;
  broker_use_class(broker, class_index);
  return broker_constant(broker, class_object);
}

uint32_t broker_index_of_class(const Broker *broker, const Node *constant) {
  const Oop object = (Oop)constant->bits;
  return oop_has_class_shape(object) &&
                 heap_class_at(&broker->vm->heap, object_hash(object)) == object
             ? object_hash(object)
             : 0;
}

Shape broker_shape(Broker *broker, uint32_t class_index) {
  Heap *heap = &broker->vm->heap;
  if (class_index == CLASS_INDEX_CONTEXT || !heap_instances_fit(heap, class_index))
    return (Shape){0};
  const Oop class_object = heap_class_at(heap, class_index);
  const uint32_t format = class_instance_format(class_object);
  if (format_is_compiled_code(format) || !(format_is_pointers(format) || format_is_bits(format)))
    return (Shape){0};
  broker_use_class(broker, class_index);
  return (Shape){class_index, format,
                 format_is_pointers(format) ? class_fixed_slot_count(class_object) : 0};
}

bool broker_instances_fit(Broker *broker, uint32_t class_index, const Routine *routine) {
  if (!lookup_fits_instances(broker->vm, routine, class_index)) return false;
  broker_use_class(broker, class_index);
  return true;
}

Node *broker_sole_instance(Broker *broker, uint32_t class_index) {
  const Oop metaclass = class_index > TAG_MASK ? heap_class_at(&broker->vm->heap, class_index) : 0;
  if (metaclass == 0 || !oop_has_pointers(metaclass)) return NULL;
  for (size_t i = object_slot_count(metaclass); i-- > 0;) {
    const Oop slot = object_slot_followed(metaclass, i);
    if (oop_class_index(slot) == class_index) return broker_constant(broker, slot);
  }
  return NULL;
}

uint32_t broker_point_class(Broker *broker) {
  Heap *heap = &broker->vm->heap;
  const uint32_t class_index =
      heap_index_for_special(heap, SPECIAL_CLASS_POINT, FORMAT_FIXED, POINT_SLOTS);
  if (class_index == 0 || class_fixed_slot_count(heap_class_at(heap, class_index)) != POINT_SLOTS)
    return 0;
  watch_slot(broker, heap->special_objects, SPECIAL_CLASS_POINT);
  broker_use_class(broker, class_index);
  return class_index;
}

// ---- Routines

void broker_use_routine(Broker *broker, Routine *routine) {
  Assumptions *assumptions = &broker->assumptions;
  for (uint32_t i = 0; i < assumptions->routines.count; i++) {
    if (assumptions->routines.items[i] == routine) return;
  }
  VECTOR_ADD(broker->graph->arena, assumptions->routines, routine);
}

Routine *broker_block_of_instruction(Broker *broker, const Instruction *instruction) {
  const Oop block = object_follow(instruction->literal);
  if (!oop_is_compiled_code(block)) return NULL;
  Routine *routine =
      routine_of_block(broker->vm, block, method_argument_count(block), instruction->count);
  if (routine != NULL) broker_use_routine(broker, routine);
  return routine;
}

static Routine *look_up_from(Broker *broker, const Message *message, uint32_t class_index) {
  Assumptions *assumptions = &broker->assumptions;
  LookupDependency wanted = {pool_index_of(broker, message->selector), message->argument_count,
                             class_index, NULL};
  for (uint32_t i = 0; i < assumptions->lookups.count; i++) {
    const LookupDependency *known = &assumptions->lookups.items[i];
    if (known->selector == wanted.selector && known->class_index == class_index &&
        known->argument_count == wanted.argument_count)
      return known->target;
  }
  wanted.target = dependency_look_up(broker->vm, &wanted, message->selector);
  if (wanted.target != NULL) {
    VECTOR_ADD(broker->graph->arena, assumptions->lookups, wanted);
    broker_use_routine(broker, wanted.target);
    broker_use_class(broker, class_index);
  }
  return wanted.target;
}

Routine *broker_look_up(Broker *broker, const Message *message, uint32_t class_index) {
  Routine *target = look_up_from(broker, message, class_index);
  const bool is_hidden = target != NULL && message->site != NULL &&
                         short_cut_hides_at(message->site, class_index, target);
  return is_hidden ? NULL : target;
}

static Routine *look_up_above(Broker *broker, const Message *message, Oop holder) {
  Heap *heap = &broker->vm->heap;
  if (!heap_is_class(heap, holder)) return NULL;
  const Oop superclass = object_slot_followed(holder, CLASS_SUPERCLASS);
  if (!heap_is_class(heap, superclass)) return NULL;
  watch_slot(broker, holder, CLASS_SUPERCLASS);
  const uint32_t start = heap_class_index(heap, superclass);
  return start != 0 ? look_up_from(broker, message, start) : NULL;
}

Routine *broker_look_up_super(Broker *broker, const Message *message, const Routine *sender) {
  const size_t literal_count = method_literal_count(sender->method);
  const Oop binding = literal_count > 0 ? method_literal(sender->method, literal_count - 1) : 0;
  if (binding != 0 && oop_has_pointers(binding)) watch_slot(broker, binding, ASSOCIATION_VALUE);
  return look_up_above(broker, message, routine_method_class(broker->vm, sender));
}

Routine *broker_look_up_above(Broker *broker, const Message *message, const Node *class_constant) {
  return look_up_above(broker, message, (Oop)class_constant->bits);
}

Routine *broker_guess_target(const Broker *broker, const Message *message, uint32_t class_index) {
  return lookup_for_site(broker->vm, message->site, class_index, class_index);
}

const OptimizerNotes *broker_notes(const Broker *broker, Routine *routine) {
  const OptimizerNotes *notes = notes_of(routine);
  if (notes == NULL) arena_refuse(broker->graph->arena, "out of memory");
  return notes;
}

void broker_print_name(const Broker *broker, const Routine *routine, char *buffer, size_t size) {
  routine_print_name(broker->vm, routine, buffer, size);
}
