#include "vm/cogit/optimizer/broker/broker.h"

#include "vm/runtime/sends/short_cuts.h"

const void *broker_ask(const Broker *broker, Question question) {
  const void *view = views_place_of(broker->views, question)->view;
  if (view != NULL) return view;
  broker->ask(broker->context, question);
  arena_heed_cancellation(broker->graph->arena);
  return views_place_of(broker->views, question)->view;
}

// ---- Objects

Node *broker_constant(Broker *broker, Ref ref) {
  return ref_is_captured(broker->views, ref)
             ? graph_object(broker->graph, ref,
                            broker->views->objects.items[ref_place(ref)].class_index)
             : graph_constant(broker->graph, REP_TAGGED, ref);
}

ObjectView broker_object(const Broker *broker, const Node *constant) {
  const Ref ref = (Ref)constant->bits;
  return constant->representation == REP_TAGGED && ref_is_captured(broker->views, ref)
             ? broker->views->objects.items[ref_place(ref)]
             : (ObjectView){0};
}

static uint32_t pool_index_of(Broker *broker, Ref ref) {
  return graph_pool_index(broker->graph, broker_constant(broker, ref));
}

// The code is dropped when that slot is written to.
static void watch_slot(Broker *broker, Ref object, uint32_t index, Ref value) {
  const SlotDependency wanted = {pool_index_of(broker, object), index};
  Assumptions *assumptions = &broker->assumptions;
  // Two views of one slot may have been taken at different times, and then one cannot hold.
  for (uint32_t i = 0; i < assumptions->watched_slots.count; i++) {
    const SlotDependency *known = &assumptions->watched_slots.items[i];
    if (known->object == wanted.object && known->index == index &&
        assumptions->slot_values.items[i] == value)
      return;
  }
  VECTOR_ADD(broker->graph->arena, assumptions->watched_slots, wanted);
  VECTOR_ADD(broker->graph->arena, assumptions->slot_values, value);
}

Node *broker_global_value(Broker *broker, const OperandView *global) {
  if (global->value == 0) return NULL;
  watch_slot(broker, global->literal, ASSOCIATION_VALUE, global->value);
  return broker_constant(broker, global->value);
}

// ---- Classes

static const ClassView *class_view(const Broker *broker, uint32_t class_index) {
  static const ClassView none;
  return class_index != 0 ? broker_ask(broker, (Question){TOPIC_CLASS, class_index, 0}) : &none;
}

void broker_use_class(Broker *broker, uint32_t class_index) {
  Assumptions *assumptions = &broker->assumptions;
  for (uint32_t i = 0; i < assumptions->class_indices.count; i++) {
    if (assumptions->class_indices.items[i] == class_index) return;
  }
  VECTOR_ADD(broker->graph->arena, assumptions->class_indices, class_index);
  const ClassView *view = class_view(broker, class_index);
  if (view->object != 0) watch_slot(broker, view->object, CLASS_FORMAT, view->format_word);
}

Node *broker_class_at(Broker *broker, uint32_t class_index) {
  const Ref object = class_view(broker, class_index)->object;
  if (object == 0) return NULL;
  broker_use_class(broker, class_index);
  return broker_constant(broker, object);
}

Shape broker_shape(Broker *broker, uint32_t class_index) {
  const Shape shape = class_view(broker, class_index)->shape;
  if (shape.class_index != 0) broker_use_class(broker, class_index);
  return shape;
}

Node *broker_sole_instance(Broker *broker, uint32_t class_index) {
  const Ref instance = class_view(broker, class_index)->sole_instance;
  return instance != 0 ? broker_constant(broker, instance) : NULL;
}

uint32_t broker_point_class(Broker *broker) {
  const PointView *view = broker_ask(broker, (Question){TOPIC_POINT, 0, 0});
  const Shape shape = broker_shape(broker, view->class_index);
  if (shape.format != FORMAT_FIXED || shape.fixed != POINT_SLOTS) return 0;
  watch_slot(broker, view->special_objects, SPECIAL_CLASS_POINT,
             class_view(broker, view->class_index)->object);
  return view->class_index;
}

// ---- Routines

void broker_use_routine(Broker *broker, Routine *routine) {
  Assumptions *assumptions = &broker->assumptions;
  for (uint32_t i = 0; i < assumptions->routines.count; i++) {
    if (assumptions->routines.items[i] == routine) return;
  }
  VECTOR_ADD(broker->graph->arena, assumptions->routines, routine);
}

void broker_expect_guesses(const Broker *broker, const OperandView *send, uint32_t argument_count) {
  broker_ask(broker, (Question){TOPIC_LOOKUPS, (uintptr_t)send, argument_count});
}

Routine *broker_guess_target(const Broker *broker, const Message *message, uint32_t class_index) {
  const Question question = {TOPIC_LOOKUP, message->selector,
                             LOOKUP_WORD(class_index, message->argument_count)};
  return *(Routine *const *)broker_ask(broker, question);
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
  wanted.target = broker_guess_target(broker, message, class_index);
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

static Routine *look_up_above(Broker *broker, const Message *message, Question question) {
  const SuperView *view = broker_ask(broker, question);
  if (view->start_index == 0) return NULL;
  if (view->binding != 0) watch_slot(broker, view->binding, ASSOCIATION_VALUE, view->holder);
  watch_slot(broker, view->holder, CLASS_SUPERCLASS, view->superclass);
  return look_up_from(broker, message, view->start_index);
}

Routine *broker_look_up_super(Broker *broker, const Message *message, const Routine *sender) {
  return look_up_above(broker, message, (Question){TOPIC_SUPER, (uintptr_t)sender, 0});
}

Routine *broker_look_up_above(Broker *broker, const Message *message, const Node *class_constant) {
  return look_up_above(broker, message, (Question){TOPIC_SUPER, 0, (Ref)class_constant->bits});
}
