// Sends: from what is known of the receiver, or what its site has seen, to a target.
#include "vm/cogit/optimizer/forms.h"
#include "vm/runtime/sends/lookup.h"
#include "vm/runtime/sends/short_cuts.h"

enum { MAX_SEEN_CLASSES = SITE_EXTRA_ENTRIES + 1, MAX_OPERANDS = 33 };

enum { OPEN_ENDED_CLASSES = 3 };

// The classes that a site has seen, and what each finds.
typedef struct Cases {
  uint32_t count;
  uint32_t classes[MAX_SEEN_CLASSES];
  Routine *targets[MAX_SEEN_CLASSES];
  bool is_complete;  // Nothing else is expected.
} Cases;

void send_answer(Builder *b, const Send *send, Node *result) {
  b->state->top = send->first;
  builder_push(b, result);
  builder_suspend(b, &b->scope->pending[b->scope->index + 1]);
}

void send_call(Builder *b, const Send *send, CallKind kind, const void *target) {
  uint32_t count = send->argument_count + 1 + (kind == CALL_DIRECTED);
  if (count > MAX_OPERANDS) arena_refuse(b->arena, "too many arguments");
  Node *inputs[MAX_OPERANDS + 1];
  for (uint32_t i = 0; i < count; i++) inputs[i] = value_tagged(b, send_operand(b, send, i));
  if (kind == CALL_ROUTINE) value_followed(b, inputs[0]);
  if (kind == CALL_CACHED) inputs[count++] = value_constant(b, send->selector);
  b->state->top = send->first;
  send_answer(b, send, value_call(b, kind, target, inputs, count, b->scope->index + 1, true));
}

Routine *send_look_up(Builder *b, const Send *send, uint32_t class_index) {
  Routine *target =
      graph_lookup(b->graph, send->selector, send->argument_count, class_index, class_index);
  return target != NULL && send->site != NULL && short_cut_hides_at(send->site, class_index, target)
             ? NULL
             : target;
}

const Routine *send_float_target(Builder *b, const Send *send) {
  const Routine *small = send_look_up(b, send, CLASS_INDEX_SMALL_FLOAT);
  const Routine *boxed = send_look_up(b, send, CLASS_INDEX_BOXED_FLOAT);
  return small != NULL && boxed != NULL && small->primitive != NULL && boxed->primitive != NULL &&
                 small->primitive->function == boxed->primitive->function
             ? small
             : NULL;
}

Routine *send_known_target(Builder *b, const Send *send) {
  const Node *receiver = send_operand(b, send, 0);
  const uint32_t class_index = value_known_class(b, receiver);
  if (class_index != 0) return send_look_up(b, send, class_index);
  if (!type_is_float(builder_type(b, receiver))) return NULL;
  Routine *target = send_look_up(b, send, CLASS_INDEX_SMALL_FLOAT);
  return target == send_look_up(b, send, CLASS_INDEX_BOXED_FLOAT) ? target : NULL;
}

// Runs the primitive's form, or its C function if there is none. Answers false if a path is left
// on which it may fail.
static bool try_primitive(Builder *b, const Send *send, const Primitive *primitive,
                          const Form *form) {
  const bool distrusts = builder_distrusts(b);
  Fallback failures = {NULL, distrusts ? 0.1F : 0.01F};
  b->fallback = distrusts || (form != NULL && form->is_partial) ? &failures : NULL;
  Node *result =
      form != NULL ? form->build(b, send, primitive->variant) : leaves_call(b, send, primitive);
  b->fallback = NULL;
  if (result != NULL) {
    send_answer(b, send, result);
    merge_paths(b, failures.paths);
  }
  return b->state == NULL;
}

// Runs the target's primitive in line, or else as a plain C function.
static bool inline_primitive(Builder *b, const Send *send, const Routine *target) {
  const Form *form = forms_find(target);
  return (form != NULL && try_primitive(b, send, target->primitive, form)) ||
         try_primitive(b, send, target->primitive, NULL);
}

static bool primitive_must_fail(Builder *b, const Send *send, const Routine *target) {
  const Form *form = forms_find(target);
  return form != NULL && form->must_fail != NULL &&
         form->must_fail(b, send, target->primitive->variant);
}

static bool send_to_float(Builder *b, const Send *send) {
  if (!type_is_float(builder_type(b, send_operand(b, send, 0)))) return false;
  const Routine *target = send_float_target(b, send);
  return target != NULL && inline_primitive(b, send, target);
}

// It has no result of its own: the send that it makes ends the path.
OPTIMIZER_FORM(perform, .takes_more_arguments = true) {
  const Node *selector = send_operand(b, send, 1);
  if (send->skipped != 0 || !node_is_constant(selector) || selector->type.kinds != KIND_OBJECT)
    return NULL;
  const Send inner = {NULL, (Oop)selector->value, send->argument_count - 1, send->first, 1, false};
  b->fallback = NULL;
  Routine *target = send_known_target(b, &inner);
  if (target != NULL) {
    send_to_target(b, &inner, target);
  } else {
    send_to_float(b, &inner);
  }
  return NULL;
}

void send_to_target(Builder *b, const Send *send, Routine *target) {
  switch (target->kind) {
    case ROUTINE_QUICK_SELF:
      send_answer(b, send, send_operand(b, send, 0));
      return;
    case ROUTINE_QUICK_CONSTANT:
      send_answer(b, send, value_constant(b, target->quick_constant));
      return;
    case ROUTINE_QUICK_FIELD:
      send_answer(b, send,
                  access_load(b, place_of_slot(send_operand(b, send, 0),
                                               (uint32_t)target->quick_field, false)));
      return;
    case ROUTINE_BLOCK_VALUE:
      // An inlined block checks for no event as it starts, which is all that valueNoContextSwitch
      // asks.
      if (inline_block(b, send)) return;
      break;
    case ROUTINE_PRIMITIVE:
      if (primitive_must_fail(b, send, target)) {
        if (inline_method(b, send, target)) return;
      } else if (inline_primitive(b, send, target)) {
        return;
      }
      break;
    case ROUTINE_PLAIN:
      if (inline_method(b, send, target)) return;
      break;
    default:
      break;
  }
  send_call(b, send, CALL_ROUTINE, target);
}

static bool may_have_class(const Builder *b, Type type, uint32_t class_index) {
  const Heap *heap = &b->vm->heap;
  if (class_index <= TAG_MASK) return type_may_be(type, (uint8_t)class_index);
  if (class_index == object_class_index(heap->nil_object)) return type_may_be(type, KIND_NIL);
  if (class_index == object_class_index(heap->false_object)) return type_may_be(type, KIND_FALSE);
  if (class_index == object_class_index(heap->true_object)) return type_may_be(type, KIND_TRUE);
  return type_may_be(type, KIND_OBJECT) &&
         (type.class_index == 0 || type.class_index == class_index);
}

static void add_case(Builder *b, const Send *send, Cases *cases, uint32_t key) {
  const uint32_t class_index = key & ~CACHE_KEY_FLUSHED;
  if (class_index == 0 ||
      !may_have_class(b, builder_type(b, send_operand(b, send, 0)), class_index))
    return;
  for (uint32_t i = 0; i < cases->count; i++) {
    if (cases->classes[i] == class_index) return;
  }
  if (heap_class_at(&b->vm->heap, class_index) == 0) return;
  Routine *target = send_look_up(b, send, class_index);
  if (target == NULL) {
    cases->is_complete = false;
    return;
  }
  cases->classes[cases->count] = class_index;
  cases->targets[cases->count++] = target;
}

static Cases seen_cases(Builder *b, const Send *send) {
  const SendSite *site = send->site;
  const Type type = builder_type(b, send_operand(b, send, 0));
  Cases cases = {.is_complete = !builder_distrusts(b)};
  if (site->is_megamorphic) {
    // The type may still leave few classes.
    const Heap *heap = &b->vm->heap;
    cases.is_complete =
        cases.is_complete && (type_is(type, KIND_BOOLEAN | KIND_NIL) ||
                              (type.class_index != 0 && type_is(type, KIND_OBJECT | KIND_NIL)));
    if (!cases.is_complete) {
      // The frame that ran hot shows a likely class, which is worth a path inside a loop.
      const Oop sample = send_operand(b, send, 0)->sample;
      if (sample != 0 && b->state->frequency > 1)
        add_case(b, send, &cases, oop_class_index(sample));
      return cases;
    }
    add_case(b, send, &cases, type.class_index);
    add_case(b, send, &cases, object_class_index(heap->true_object));
    add_case(b, send, &cases, object_class_index(heap->false_object));
    add_case(b, send, &cases, object_class_index(heap->nil_object));
    return cases;
  }
  add_case(b, send, &cases, site->key);
  for (const CacheEntry *entry = site->extra; entry != NULL && entry->key != 0; entry++)
    add_case(b, send, &cases, (uint32_t)entry->key);
  // Where that many classes have come, others will.
  if (cases.count >= OPEN_ENDED_CLASSES) cases.is_complete = false;
  return cases;
}

// Whether one copy of the target serves as well as one for each class.
static bool is_shared(const Routine *target) {
  return target->kind != ROUTINE_PRIMITIVE && target->kind != ROUTINE_BLOCK_VALUE &&
         !(target->kind == ROUTINE_PLAIN && target->instruction_count <= 8 &&
           target->site_count > 0);
}

// Goes on where the receiver has that class, and answers the other paths.
static State *branch_on_class(Builder *b, const Send *send, uint32_t class_index,
                              bool is_one_of_many, float failure_probability) {
  Fallback others = {NULL, failure_probability};
  Node *receiver = send_operand(b, send, 0);
  const Type type = builder_type(b, receiver);
  if (is_one_of_many && may_have_class(b, type_of_kinds(KIND_OBJECT), class_index) &&
      type.class_index == 0) {
    b->fallback = &others;
    guard_that(b, LIR_EQ, value_class_index(b, receiver), value_raw(b, class_index), REASON_CLASS);
    state_refine(b->state, receiver, type_of_instance(class_index, 0));
  } else {
    b->fallback = &others;
    guard_class(b, receiver, class_index, REASON_CLASS);
  }
  b->fallback = NULL;
  return others.paths;
}

static void send_through_site(Builder *b, const Send *send) {
  const bool is_arithmetic = short_cut_operator(builder_instruction(b)) != OPERATOR_NONE;
  const bool is_cached = send->site->is_megamorphic && b->state->frequency >= 0.02F;
  send_call(b, send,
            is_cached       ? CALL_CACHED
            : is_arithmetic ? CALL_ARITHMETIC
                            : CALL_SITE,
            send->site);
}

// Whether it needs no frame when inlined, whatever the receiver's class.
static bool is_trivial(const Routine *target) {
  return target->kind == ROUTINE_QUICK_SELF || target->kind == ROUTINE_QUICK_CONSTANT ||
         target->kind == ROUTINE_QUICK_FIELD || primitive_has_form(target->primitive, "class") ||
         (target->kind == ROUTINE_PLAIN && target->site_count == 0 &&
          target->instruction_count <= 8);
}

// What most of the classes that a megamorphic site remembers find, if that is trivial.
static Routine *common_target(Builder *b, const Send *send) {
  enum { MAJORITY = MAX_SEEN_CLASSES / 2 + 1 };
  const SendSite *site = send->site;
  Routine *targets[MAX_SEEN_CLASSES];
  for (uint32_t i = 0; i < MAX_SEEN_CLASSES && site->extra != NULL; i++) {
    const uint32_t class_index =
        (uint32_t)(i == 0 ? site->key : site->extra[i - 1].key) & ~CACHE_KEY_FLUSHED;
    targets[i] = lookup_for_site(b->vm, site, class_index, class_index);
    uint32_t votes = 0;
    for (uint32_t j = 0; j <= i; j++) votes += targets[j] == targets[i];
    if (votes == MAJORITY && targets[i] != NULL && is_trivial(targets[i]))
      return send_look_up(b, send, class_index);
  }
  return NULL;
}

// Many classes often inherit one method. Then it is the method that is checked, not the class.
static void send_to_common_target(Builder *b, const Send *send) {
  Routine *target = b->state->frequency >= 0.1F ? common_target(b, send) : NULL;
  if (target == NULL) return;
  Node *found =
      value_new(b, NODE_CACHED_ROUTINE, REP_RAW, value_class_index(b, send_operand(b, send, 0)),
                value_constant(b, send->selector));
  found->value = send->argument_count;
  value_append(b, found);
  State *others =
      branch_on(b, (Comparison){LIR_EQ, found, value_raw(b, (int64_t)(uintptr_t)target)}, 0.2F);
  Type followed = type_of_kinds(KIND_ANY);
  followed.traits = TRAIT_FOLLOWED;
  state_refine(b->state, send_operand(b, send, 0), followed);
  send_to_target(b, send, target);
  builder_resume(b, others);
}

static void dispatch(Builder *b, const Send *send, const Cases *cases) {
  State *matches[MAX_SEEN_CLASSES] = {0};
  uint32_t object_cases = 0;
  for (uint32_t i = 0; i < cases->count; i++)
    object_cases += may_have_class(b, type_of_kinds(KIND_OBJECT), cases->classes[i]);
  for (uint32_t i = 0; i < cases->count && b->state != NULL; i++) {
    const uint32_t class_index = cases->classes[i];
    Node *receiver = value_tagged(b, send_operand(b, send, 0));
    const uint32_t left = cases->count - 1 - i;
    State *others = NULL;
    if (left > 0 || !cases->is_complete) {
      others = branch_on_class(b, send, class_index, object_cases > 1,
                               left == 0 ? 0.1F : (float)left / (float)(left + 1));
    } else if (object_cases > 1 && may_have_class(b, type_of_kinds(KIND_OBJECT), class_index)) {
      guard_that(b, LIR_EQ, value_class_index(b, receiver), value_raw(b, class_index),
                 REASON_CLASS);
      state_refine(b->state, receiver, type_of_instance(class_index, 0));
    } else {
      guard_class(b, receiver, class_index, REASON_CLASS);
    }
    uint32_t first = 0;
    while (first < i &&
           !(cases->targets[first] == cases->targets[i] && is_shared(cases->targets[i])))
      first++;
    builder_suspend(b, &matches[first]);
    merge_paths(b, others);
  }
  State *unmatched = b->state;
  for (uint32_t i = 0; i < cases->count; i++) {
    merge_paths(b, matches[i]);
    if (b->state != NULL) send_to_target(b, send, cases->targets[i]);
  }
  builder_resume(b, unmatched);
  if (unmatched == NULL) return;
  if (send->site->is_megamorphic) send_to_common_target(b, send);
  send_through_site(b, send);
}

static void send_to_super(Builder *b, const Send *send, bool is_directed) {
  Heap *heap = &b->vm->heap;
  const Node *pushed = builder_peek(b, 0);
  const Oop holder = !is_directed               ? routine_method_class(b->vm, b->scope->routine)
                     : node_is_constant(pushed) ? (Oop)pushed->value
                                                : vm_nil(b->vm);
  Routine *target = NULL;
  if (heap_is_class(heap, holder) &&
      heap_is_class(heap, object_slot_followed(holder, CLASS_SUPERCLASS))) {
    graph_watch_slot(b->graph, holder, CLASS_SUPERCLASS);
    const uint32_t start = heap_class_index(heap, object_slot_followed(holder, CLASS_SUPERCLASS));
    if (start != 0)
      target = graph_lookup(b->graph, send->selector, send->argument_count, start, start);
  }
  if (!is_directed && method_literal_count(b->scope->routine->method) > 0) {
    const Oop binding = method_literal(b->scope->routine->method,
                                       method_literal_count(b->scope->routine->method) - 1);
    if (oop_has_pointers(binding)) graph_watch_slot(b->graph, binding, ASSOCIATION_VALUE);
  }
  // The receiver is normally an instance of the holder, but nothing enforces that.
  const bool needs_fields =
      target != NULL && (target->field_count > 0 || target->kind == ROUTINE_QUICK_FIELD);
  if (target == NULL || (needs_fields && builder_distrusts(b))) {
    send_call(b, send, is_directed ? CALL_DIRECTED : CALL_SITE, send->site);
    return;
  }
  Node *receiver = send_operand(b, send, 0);
  if (target->field_count > b->scope->routine->field_count ||
      (b->scope->routine->fits_contexts && !target->fits_contexts) ||
      receiver != *builder_scope_value(b, SCOPE_SELF)) {
    access_guard_fits(b, receiver, target);
  }
  const uint32_t seen = send->site->key & ~CACHE_KEY_FLUSHED;
  if (target->kind == ROUTINE_PRIMITIVE && value_known_class(b, receiver) == 0 && seen != 0 &&
      send->site->extra == NULL && !send->site->is_megamorphic && !builder_distrusts(b) &&
      !is_directed) {
    guard_class(b, send_operand(b, send, 0), seen, REASON_CLASS);
  }
  send_to_target(b, send, target);
}

void send_build(Builder *b) {
  const Instruction *instruction = builder_instruction(b);
  const bool is_directed = instruction->operation == OP_SEND_DIRECTED_SUPER;
  SendSite *site = instruction->site;
  Send send = {site,
               site->selector,
               instruction->count,
               b->state->top - instruction->count - 1 - is_directed,
               0,
               false};
  if (is_directed || instruction->operation == OP_SEND_SUPER) {
    send_to_super(b, &send, is_directed);
    return;
  }
  const Operator operation = short_cut_operator(instruction);
  if (operation != OPERATOR_NONE && numbers_send_special(b, &send, operation)) return;
  const bool expects_nothing = !b->is_cautious && !builder_distrusts(b);
  if (site->key == 0 && !site->is_megamorphic && expects_nothing) {
    guard_never(b, REASON_UNREACHED);
    return;
  }
  Routine *target = send_known_target(b, &send);
  if (target != NULL) {
    send_to_target(b, &send, target);
    return;
  }
  if (send_to_float(b, &send)) return;
  if (send_operand(b, &send, 0) == b->state->values[SCOPE_SELF] && site->is_megamorphic &&
      b->state->frequency > 1)
    b->graph->routine->optimizer->wants_receiver_class = true;
  const Cases cases = seen_cases(b, &send);
  if (cases.count == 0 && cases.is_complete && expects_nothing) {
    guard_never(b, REASON_CLASS);
  } else {
    dispatch(b, &send, &cases);
  }
}
