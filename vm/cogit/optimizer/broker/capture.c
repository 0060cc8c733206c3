#include "vm/cogit/optimizer/broker/capture.h"

#include "vm/cogit/optimizer/warm_up/warm_up.h"

enum {
  // After this many invalidations, code no longer leaves out what has not run, nor folds globals.
  CAUTIOUS_INVALIDATIONS = 10,
  FIRST_TABLE_SIZE = 256,
  // The interpreter does not count, so a class that it alone saw has only this.
  LEAST_COUNT = 1,
  // What is likely to be inlined is captured with its sender, to this depth.
  LIKELY_CALLEE = 60,
  LOOK_AHEAD = 3,
  NAME_BYTES = 160,
};

#define NEW_VIEW(c, type) ARENA_NEW((c)->arena, type, 1)

static void *find(const Capture *c, Question question) {
  return views_place_of(&c->views, question)->view;
}

static void *remember(Capture *c, Question question, void *view) {
  Views *views = &c->views;
  if (2 * ++views->answer_count > views->answer_mask) {
    const Answer *old = views->answers;
    const uint32_t old_size = views->answer_mask + 1;
    views->answers = ARENA_NEW(c->arena, Answer, 4 * (size_t)old_size);
    views->answer_mask = 4 * old_size - 1;
    for (uint32_t i = 0; i < old_size; i++) {
      if (old[i].view != NULL) *views_place_of(views, old[i].question) = old[i];
    }
  }
  *views_place_of(views, question) = (Answer){question, view};
  return view;
}

// ---- Objects

static uint32_t *place_of(const Capture *c, Oop object) {
  for (uint32_t i = (uint32_t)(object * UINT64_C(0x9E3779B97F4A7C15) >> 40);; i++) {
    uint32_t *place = &c->places[i & c->place_mask];
    if (*place == 0 || c->objects.items[*place - 1] == object) return place;
  }
}

static void index_objects(Capture *c) {
  uint32_t size = FIRST_TABLE_SIZE;
  while (size < 4 * c->objects.count) size *= 2;
  c->places = ARENA_NEW(c->arena, uint32_t, size);
  c->place_mask = size - 1;
  for (uint32_t i = 0; i < c->objects.count; i++) *place_of(c, c->objects.items[i]) = i + 1;
}

static RoutineView *view_routine(Capture *c, Routine *routine);

static Routine *block_of(Capture *c, Oop object) {
  if (object_format(object) != FORMAT_FIXED_AND_INDEXABLE ||
      object_slot_count(object) >= HEADER_SLOT_COUNT_OVERFLOW)
    return NULL;
  Routine *routine = routine_of_closure(c->vm, object);
  if (routine == NULL || routine->start_pc != 0) return NULL;
  view_routine(c, routine);
  return routine;
}

static Ref ref_to(Capture *c, Oop object) {
  object = object_follow(object);
  if (!ref_is_captured(&c->views, object)) return object;
  if (c->places == NULL || 2 * c->objects.count > c->place_mask) index_objects(c);
  uint32_t *known = place_of(c, object);
  if (*known != 0) return ref_from_place(*known - 1);
  const Heap *heap = &c->vm->heap;
  const uint32_t place = c->objects.count;
  const bool is_class = oop_has_pointers(object) &&
                        heap_class_at(heap, object_hash(object)) == object &&
                        oop_has_class_shape(object);
  VECTOR_ADD(c->arena, c->objects, object);
  VECTOR_ADD(c->arena, c->views.objects,
             (ObjectView){object_class_index(object), is_class ? object_hash(object) : 0,
                          object_element_count(object), NULL});
  *known = place + 1;
  if (!object_has_flag(object, HEADER_KNOWN_TO_CODE)) object_set_flag(object, HEADER_KNOWN_TO_CODE);
  Routine *block = block_of(c, object);
  c->views.objects.items[place].block = block;
  return ref_from_place(place);
}

Oop capture_object_of(const Capture *capture, Ref ref) {
  return ref_is_captured(&capture->views, ref) ? capture->objects.items[ref_place(ref)] : ref;
}

bool capture_has_object(const Capture *capture, Oop object) {
  for (uint32_t i = 0; i < capture->objects.count; i++) {
    if (capture->objects.items[i] == object) return true;
  }
  return false;
}

void capture_visit(Capture *capture, HeapVisitor *visitor) {
  for (uint32_t i = 0; i < capture->objects.count; i++) {
    const Oop before = capture->objects.items[i];
    heap_visit(visitor, &capture->objects.items[i]);
    if (capture->objects.items[i] != before) capture->places = NULL;
  }
}

// ---- Classes

static Shape shape_of(Heap *heap, uint32_t class_index) {
  if (class_index == CLASS_INDEX_CONTEXT || !heap_instances_fit(heap, class_index))
    return (Shape){0};
  const Oop class_object = heap_class_at(heap, class_index);
  const uint32_t format = class_instance_format(class_object);
  if (format_is_compiled_code(format) || !(format_is_pointers(format) || format_is_bits(format)))
    return (Shape){0};
  return (Shape){class_index, format,
                 format_is_pointers(format) ? class_fixed_slot_count(class_object) : 0};
}

// A metaclass holds its only instance, in its last slot or near it.
static Ref sole_instance_of(Capture *c, Oop metaclass, const Shape *shape) {
  const bool makes_classes = format_is_pointers(shape->format) && shape->fixed > CLASS_FORMAT;
  for (size_t i = object_slot_count(metaclass); makes_classes && i-- > CLASS_FORMAT;) {
    const Oop slot = object_slot_followed(metaclass, i);
    if (oop_class_index(slot) == shape->class_index) return ref_to(c, slot);
  }
  return 0;
}

static void view_class(Capture *c, uint32_t class_index) {
  const Question question = {TOPIC_CLASS, class_index, 0};
  if (find(c, question) != NULL) return;
  ClassView *view = remember(c, question, NEW_VIEW(c, ClassView));
  const Oop class_object = heap_class_at(&c->vm->heap, class_index);
  if (class_object == 0) return;
  view->object = ref_to(c, class_object);
  view->format_word = ref_to(c, object_slot(class_object, CLASS_FORMAT));
  view->shape = shape_of(&c->vm->heap, class_index);
  view->sole_instance = sole_instance_of(c, class_object, &view->shape);
}

static void view_super(Capture *c, Question question) {
  if (find(c, question) != NULL) return;
  Heap *heap = &c->vm->heap;
  const Routine *sender = (const Routine *)question.first;
  SuperView *view = remember(c, question, NEW_VIEW(c, SuperView));
  const Oop holder =
      sender != NULL ? routine_method_class(c->vm, sender) : capture_object_of(c, question.second);
  if (!heap_is_class(heap, holder)) return;
  const Oop superclass = object_slot_followed(holder, CLASS_SUPERCLASS);
  if (!heap_is_class(heap, superclass)) return;
  view->holder = ref_to(c, holder);
  view->superclass = ref_to(c, superclass);
  view->start_index = heap_class_index(heap, superclass);
  if (sender == NULL) return;
  const Oop binding = method_literal(sender->method, method_literal_count(sender->method) - 1);
  if (oop_has_pointers(binding)) view->binding = ref_to(c, binding);
}

static void view_point(Capture *c, Question question) {
  Heap *heap = &c->vm->heap;
  PointView *view = remember(c, question, NEW_VIEW(c, PointView));
  const uint32_t index =
      heap_index_for_special(heap, SPECIAL_CLASS_POINT, FORMAT_FIXED, POINT_SLOTS);
  if (index == 0 || class_fixed_slot_count(heap_class_at(heap, index)) != POINT_SLOTS) return;
  *view = (PointView){ref_to(c, heap->special_objects), index};
  view_class(c, index);
}

// ---- Routines

static RoutineView *view_routine(Capture *c, Routine *routine) {
  const Question question = {TOPIC_ROUTINE, (uintptr_t)routine, 0};
  RoutineView *view = find(c, question);
  if (view != NULL) return view;
  view = remember(c, question, NEW_VIEW(c, RoutineView));
  const OptimizerNotes *notes = notes_of(routine);
  if (notes == NULL) arena_refuse(c->arena, "out of memory");
  view->notes = *notes;
  view->notes.failures =
      arena_copy(c->arena, notes->failures, notes->failure_count * sizeof(Failure));
  if (routine->is_block || routine->uses_context || notes->makes_closures)
    view->method = ref_to(c, routine->method);
  return view;
}

bool capture_has_routine(const Capture *capture, const Routine *routine) {
  return find(capture, (Question){TOPIC_ROUTINE, (uintptr_t)routine, 0}) != NULL;
}

static void view_operands(Capture *c, Routine *routine, int look_ahead);

static void view_lookup(Capture *c, Ref selector, uint64_t word, int look_ahead) {
  const Question question = {TOPIC_LOOKUP, selector, word};
  if (find(c, question) != NULL) return;
  const LookupDependency lookup = {0, (uint32_t)(word >> 32), (uint32_t)word, NULL};
  Routine *target = dependency_look_up(c->vm, &lookup, capture_object_of(c, selector));
  *(Routine **)remember(c, question, NEW_VIEW(c, Routine *)) = target;
  view_class(c, lookup.class_index);
  if (target == NULL) return;
  view_routine(c, target);
  if (look_ahead > 0 && target->kind == ROUTINE_PLAIN && target->instruction_count <= LIKELY_CALLEE)
    view_operands(c, target, look_ahead - 1);
}

static void view_lookups(Capture *c, Question question) {
  OperandView *send = remember(c, question, (OperandView *)question.first);
  for (uint32_t i = 0; i < send->site->class_count; i++) {
    view_lookup(c, send->literal, LOOKUP_WORD(send->site->classes[i].class_index, question.second),
                0);
  }
}

static void view_super_send(Capture *c, const Routine *sender, const SendSite *site,
                            int look_ahead) {
  const Question question = {TOPIC_SUPER, (uintptr_t)sender, 0};
  view_super(c, question);
  const uint32_t start = ((const SuperView *)find(c, question))->start_index;
  if (start != 0)
    view_lookup(c, ref_to(c, site->selector), LOOKUP_WORD(start, site->argument_count), look_ahead);
}

static void add_class(SiteFeedback *feedback, ClassCount counted) {
  const SeenClass seen = {counted.class_index, (float)counted.count + LEAST_COUNT};
  uint32_t place = feedback->class_count++;
  for (; place > 0 && feedback->classes[place - 1].share < seen.share; place--)
    feedback->classes[place] = feedback->classes[place - 1];
  feedback->classes[place] = seen;
}

static OperandView view_site(Capture *c, const SendSite *site, const Observation *observed,
                             int look_ahead) {
  SiteFeedback *feedback = NEW_VIEW(c, SiteFeedback);
  *feedback = (SiteFeedback){.has_run = observed->has_run,
                             .is_megamorphic = observed->is_megamorphic,
                             .saw_integers = observed->saw_integers,
                             .receiver_tags = observed->receiver_tags,
                             .argument_tags = observed->argument_tags};
  for (uint32_t i = 0; i < observed->class_count; i++) add_class(feedback, observed->classes[i]);
  const Ref selector = ref_to(c, site->selector);
  const bool is_ordinary = site->operation == OP_SEND || site->operation == OP_SEND_SPECIAL;
  float total = 0;
  for (uint32_t i = 0; i < feedback->class_count; i++) total += feedback->classes[i].share;
  for (uint32_t i = 0; i < feedback->class_count; i++) {
    SeenClass *seen = &feedback->classes[i];
    seen->share /= total;
    if (is_ordinary && !feedback->is_megamorphic)
      view_lookup(c, selector, LOOKUP_WORD(seen->class_index, site->argument_count),
                  i == 0 ? look_ahead : 0);
  }
  return (OperandView){.literal = selector, .site = feedback};
}

static Ref value_of_global(Capture *c, Oop binding) {
  const Oop value = object_slot_followed(binding, ASSOCIATION_VALUE);
  return c->views.is_cautious || binding_is_variable(c->vm, binding) || oop_is_context(value)
             ? 0
             : ref_to(c, value);
}

static Routine *view_block(Capture *c, Oop block, uint32_t copied_count, int look_ahead) {
  Routine *routine =
      oop_is_compiled_code(block)
          ? routine_of_block(c->vm, block, method_argument_count(block), copied_count)
          : NULL;
  if (routine == NULL) return NULL;
  view_routine(c, routine);
  if (look_ahead > 0 && routine->baseline != NULL) view_operands(c, routine, look_ahead - 1);
  return routine;
}

static OperandView view_operand(Capture *c, const Instruction *instruction,
                                const Observation *observed, int look_ahead) {
  const uint8_t operation = instruction->operation;
  if (operation_is_send(operation)) return view_site(c, instruction->site, observed, look_ahead);
  if (operation == OP_JUMP_IF_TRUE || operation == OP_JUMP_IF_FALSE)
    return (OperandView){.branch = {observed->taken, observed->not_taken}};
  if (!operation_has_literal(operation)) return (OperandView){.literal = 0};
  const Oop literal = object_follow(instruction->literal);
  OperandView view = {.literal = ref_to(c, literal)};
  if (operation == OP_PUSH_GLOBAL) view.value = value_of_global(c, literal);
  if (operation == OP_PUSH_CLOSURE)
    view.block = view_block(c, literal, instruction->count, look_ahead);
  return view;
}

static void view_operands(Capture *c, Routine *routine, int look_ahead) {
  RoutineView *view = view_routine(c, routine);
  if (view->operands != NULL || !view->notes.is_supported) return;
  OperandView *operands =
      arena_allocate_raw(c->arena, routine->instruction_count * sizeof(OperandView));
  view->operands = operands;
  remember(c, (Question){TOPIC_OPERANDS, (uintptr_t)routine, 0}, view);
  routine->optimizer->was_captured = true;
  routine->optimizer->is_recalled = routine->optimizer->is_recalled || c->is_recalled;
  Recollection recollection = warm_up_recall(c->vm, routine);
  for (uint32_t i = 0; i < routine->instruction_count; i++) {
    const Observation observed = warm_up_observe(c->vm, routine, i, &recollection);
    operands[i] = view_operand(c, &routine->instructions[i], &observed, look_ahead);
    if (routine->instructions[i].operation == OP_SEND_SUPER && observed.has_run)
      view_super_send(c, routine, routine->instructions[i].site, look_ahead);
  }
}

static void view_name(Capture *c, Question question) {
  char *name = remember(c, question, ARENA_NEW(c->arena, char, NAME_BYTES));
  routine_print_name(c->vm, (const Routine *)question.first, name, NAME_BYTES);
}

static void view_context(Capture *c, const SendProfile *profile) {
  ContextFeedback feedback = {
      .key = profile->key, .is_hot = true, .is_full = profile->choice_count == PROFILE_CHOICES};
  for (uint32_t i = 0; i < profile->choice_count; i++) {
    const Choice *choice = &profile->choices[i];
    Routine *block = profile_block(c->vm, choice->receiver);
    if (block != NULL) {
      view_routine(c, block);
      feedback.blocks[feedback.block_count++] = (SeenBlock){block, choice->share};
    } else if (!choice->receiver.is_block &&
               heap_class_at(&c->vm->heap, choice->receiver.index) != 0) {
      feedback.classes[feedback.class_count++] = (SeenClass){choice->receiver.index, choice->share};
    }
  }
  VECTOR_ADD(c->arena, c->views.contexts, feedback);
}

// ---- Answering

static void view_root(Capture *c, Routine *root) {
  c->views.answers = ARENA_NEW(c->arena, Answer, FIRST_TABLE_SIZE);
  c->views.answer_mask = FIRST_TABLE_SIZE - 1;
  const OptimizerNotes *notes = root->optimizer;
  for (uint32_t i = 0; i < notes->profile_count; i++) {
    if (notes->profiles[i].is_hot) view_context(c, &notes->profiles[i]);
  }
  view_class(c, CLASS_INDEX_ARRAY);
  view_class(c, CLASS_INDEX_FULL_BLOCK_CLOSURE);
  view_class(c, CLASS_INDEX_CONTEXT);
  view_operands(c, root, LOOK_AHEAD);
}

bool capture_start(Capture *capture, Vm *vm, Arena *arena, Routine *root) {
  const Heap *heap = &vm->heap;
  *capture =
      (Capture){.views = {.nil = heap->nil_object,
                          .false_object = heap->false_object,
                          .true_object = heap->true_object,
                          .nil_class = object_class_index(heap->nil_object),
                          .false_class = object_class_index(heap->false_object),
                          .true_class = object_class_index(heap->true_object),
                          .has_forwarded_to_constant = heap->has_forwarded_to_constant,
                          .has_forwarders = heap->has_forwarders,
                          .has_few_classes = heap_class_index_end(heap) <= HEAP_FEW_CLASSES,
                          .is_cautious = root->optimizer->invalidations >= CAUTIOUS_INVALIDATIONS,
                          .may_reoptimize = profile_allows_reoptimization(root->optimizer),
                          .stresses_deoptimization = (vm->options.stress & STRESS_DEOPTIMIZE) != 0},
                .vm = vm,
                .arena = arena,
                .is_recalled = root->optimizer->is_hot_by_hearsay};
  if (sigsetjmp(arena->on_refusal, 0) != 0) return false;
  view_root(capture, root);
  return true;
}

bool capture_answer(Capture *capture, Question question) {
  if (sigsetjmp(capture->arena->on_refusal, 0) != 0) return false;
  switch (question.topic) {
    case TOPIC_ROUTINE:
      view_routine(capture, (Routine *)question.first);
      break;
    case TOPIC_OPERANDS:
      view_operands(capture, (Routine *)question.first, LOOK_AHEAD);
      break;
    case TOPIC_NAME:
      view_name(capture, question);
      break;
    case TOPIC_CLASS:
      view_class(capture, (uint32_t)question.first);
      break;
    case TOPIC_LOOKUP:
      view_lookup(capture, question.first, question.second, LOOK_AHEAD);
      break;
    case TOPIC_LOOKUPS:
      view_lookups(capture, question);
      break;
    case TOPIC_SUPER:
      view_super(capture, question);
      break;
    case TOPIC_POINT:
      view_point(capture, question);
      break;
  }
  return true;
}
