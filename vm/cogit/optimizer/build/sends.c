#include "vm/cogit/optimizer/build/sends.h"

#include <float.h>

#include "vm/cogit/optimizer/build/arithmetic.h"
#include "vm/cogit/optimizer/build/calls.h"
#include "vm/cogit/optimizer/build/targets.h"
#include "vm/runtime/sends/short_cuts.h"

// Where this many classes have come, others will.
enum { OPEN_ENDED_CLASSES = 3 };

// The share of a send that the classes not seen yet are expected to have.
static const float unseen_share = 0.01F;
// Beside a general path, a class with less gets no case of its own.
static const float slight_share = 0.02F;

typedef struct Case {
  uint32_t class_index;
  float share;
  Routine *target;
} Case;

typedef struct Cases {
  uint32_t count;
  Case items[MAX_SEEN_CLASSES];
  float other_share;  // 0 if nothing else is expected.
} Cases;

// Whether the class is not one of those that a type's kinds tell.
static bool is_ordinary_class(const Builder *b, uint32_t class_index) {
  const Views *views = b->views;
  return class_index > TAG_MASK && class_index != views->nil_class &&
         class_index != views->false_class && class_index != views->true_class;
}

static bool may_have_class(const Builder *b, Type type, uint32_t class_index) {
  if (is_ordinary_class(b, class_index))
    return type_may_be(type, KIND_OBJECT) &&
           (type.class_index == 0 || type.class_index == class_index);
  return type_may_be(type, class_index <= TAG_MASK               ? (uint8_t)class_index
                           : class_index == b->views->nil_class  ? KIND_NIL
                           : class_index == b->views->true_class ? KIND_TRUE
                                                                 : KIND_FALSE);
}

static void add_case(Builder *b, const Send *send, Cases *cases, SeenClass seen) {
  if (seen.class_index == 0 || cases->count == MAX_SEEN_CLASSES ||
      !may_have_class(b, send_operand_type(b, send, 0), seen.class_index))
    return;
  for (uint32_t i = 0; i < cases->count; i++) {
    if (cases->items[i].class_index == seen.class_index) return;
  }
  Routine *target = broker_look_up(b->broker, &send->message, seen.class_index);
  if (target != NULL) {
    cases->items[cases->count++] = (Case){seen.class_index, seen.share, target};
  } else {
    cases->other_share += seen.share;
  }
}

static Cases megamorphic_cases(Builder *b, const Send *send) {
  const Views *views = b->views;
  const Type type = send_operand_type(b, send, 0);
  Cases cases = {0};
  // The type may still leave few classes.
  if (!builder_distrusts(b) && (type_is(type, KIND_BOOLEAN | KIND_NIL) ||
                                (type.class_index != 0 && type_is(type, KIND_OBJECT | KIND_NIL)))) {
    const uint32_t classes[] = {type.class_index, views->true_class, views->false_class,
                                views->nil_class};
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
      add_case(b, send, &cases, (SeenClass){classes[i], 0.5F});
    return cases;
  }
  const ContextFeedback *context = feedback_in_context(b->broker, builder_key(b));
  for (uint32_t i = 0; i < context->class_count; i++)
    add_case(b, send, &cases, context->classes[i]);
  cases.other_share = 1;
  for (uint32_t i = 0; i < cases.count; i++) cases.other_share -= cases.items[i].share;
  if (cases.other_share < unseen_share) cases.other_share = unseen_share;
  return cases;
}

static Cases seen_cases(Builder *b, const Send *send, const SiteFeedback *site) {
  if (site->is_megamorphic) return megamorphic_cases(b, send);
  uint32_t possible = 0;
  float possible_share = 0;
  for (uint32_t i = 0; i < site->class_count; i++) {
    if (!may_have_class(b, send_operand_type(b, send, 0), site->classes[i].class_index)) continue;
    possible++;
    possible_share += site->classes[i].share;
  }
  const bool is_open = builder_distrusts(b) || possible >= OPEN_ENDED_CLASSES;
  Cases cases = {.other_share = is_open ? unseen_share * possible_share + FLT_MIN : 0};
  const ContextFeedback *context = feedback_in_context(b->broker, builder_key(b));
  for (uint32_t i = 0; i < context->class_count; i++)
    add_case(b, send, &cases, context->classes[i]);
  for (uint32_t i = 0; i < site->class_count; i++) {
    if (!is_open || site->classes[i].share >= slight_share * possible_share)
      add_case(b, send, &cases, site->classes[i]);
  }
  return cases;
}

// Whether one copy of the target serves as well as one for each class.
static bool is_shared(const Routine *target) {
  return target->kind != ROUTINE_PRIMITIVE && target->kind != ROUTINE_BLOCK_VALUE &&
         !(target->kind == ROUTINE_PLAIN && target->instruction_count <= 8 &&
           target->site_count > 0);
}

// Where several cases want the class index, it is loaded once.
static void guard_case(Builder *b, const Send *send, uint32_t class_index, bool is_one_of_many) {
  Node *receiver = value_tagged(b, send_operand(b, send, 0));
  if (is_one_of_many && is_ordinary_class(b, class_index) &&
      builder_type(b, receiver).class_index == 0) {
    guard_that(b, LIR_EQ, value_class_index(b, receiver), value_raw(b, class_index), REASON_CLASS);
    state_refine(b->state, receiver, type_of_instance(class_index, 0));
  } else {
    guard_class(b, receiver, class_index, REASON_CLASS);
  }
}

static void send_generally(Builder *b, const Send *send, const SiteFeedback *site) {
  call_add_probe(b, send, PROBE_CLASSES);
  call_through_site(b, send,
                    site->is_megamorphic && b->state->frequency >= 0.02F ? NODE_SEND_CACHED
                    : short_cut_operator(builder_instruction(b)) != OPERATOR_NONE
                        ? NODE_SEND_ARITHMETIC
                        : NODE_SEND);
}

// Whether it needs no frame when inlined, whatever the receiver's class.
static bool is_trivial(const Routine *target) {
  return target->kind == ROUTINE_QUICK_SELF || target->kind == ROUTINE_QUICK_CONSTANT ||
         target->kind == ROUTINE_QUICK_FIELD || primitive_has_form(target->primitive, "class") ||
         (target->kind == ROUTINE_PLAIN && target->site_count == 0 &&
          target->instruction_count <= 8);
}

// What most of the classes that a megamorphic site remembers find, if that is trivial.
static Routine *common_target(Builder *b, const Send *send, const SiteFeedback *site) {
  enum { MAJORITY = MAX_SEEN_CLASSES / 2 + 1 };
  Routine *targets[MAX_SEEN_CLASSES];
  broker_expect_guesses(b->broker, builder_operand(b), send->message.argument_count);
  for (uint32_t i = 0; i < site->class_count; i++) {
    const uint32_t class_index = site->classes[i].class_index;
    targets[i] = broker_guess_target(b->broker, &send->message, class_index);
    uint32_t votes = 0;
    for (uint32_t j = 0; j <= i; j++) votes += targets[j] == targets[i];
    if (votes == MAJORITY && targets[i] != NULL && is_trivial(targets[i]))
      return broker_look_up(b->broker, &send->message, class_index);
  }
  return NULL;
}

// Many classes often inherit one method. Then it is the method that is checked, not the class.
static void send_to_common_target(Builder *b, const Send *send, const SiteFeedback *site) {
  Routine *target = b->state->frequency >= 0.1F ? common_target(b, send, site) : NULL;
  if (target == NULL) return;
  Node *found =
      value_new(b, NODE_CACHED_ROUTINE, REP_RAW, value_class_index(b, send_operand(b, send, 0)),
                value_constant(b, send->message.selector));
  found->argument_count = send->message.argument_count;
  value_append(b, found);
  State *others =
      branch_on(b, (Comparison){LIR_EQ, found, value_raw(b, (int64_t)(uintptr_t)target)}, 0.2F);
  Type followed = type_of_kinds(KIND_ANY);
  followed.traits = TRAIT_FOLLOWED;
  state_refine(b->state, send_operand(b, send, 0), followed);
  send_to_target(b, send, target);
  builder_resume(b, others);
}

// nil is told without a load, so a loop that ends at it knows so sooner; and the class that is left
// may then be checked without a branch.
static void put_nil_first(const Builder *b, Cases *cases) {
  for (uint32_t i = cases->count; i-- > 1;) {
    const Case later = cases->items[i];
    if (later.class_index != b->views->nil_class || later.share < slight_share) continue;
    cases->items[i] = cases->items[i - 1];
    cases->items[i - 1] = later;
  }
}

static void dispatch(Builder *b, const Send *send, const Cases *cases, const SiteFeedback *site) {
  State *matches[MAX_SEEN_CLASSES] = {0};
  uint32_t ordinary_cases = 0;
  for (uint32_t i = 0; i < cases->count; i++)
    ordinary_cases += is_ordinary_class(b, cases->items[i].class_index);
  for (uint32_t i = 0; i < cases->count && b->state != NULL; i++) {
    const Case *own = &cases->items[i];
    float later_share = cases->other_share;
    for (uint32_t later = i + 1; later < cases->count; later++)
      later_share += cases->items[later].share;
    Fallback others = {NULL, later_share / (later_share + own->share)};
    value_tagged(b, send_operand(b, send, 0));
    b->fallback = later_share > 0 ? &others : NULL;
    guard_case(b, send, own->class_index, ordinary_cases > 1);
    b->fallback = NULL;
    uint32_t first = 0;
    while (first < i && !(cases->items[first].target == own->target && is_shared(own->target)))
      first++;
    builder_suspend(b, &matches[first]);
    merge_paths(b, others.paths);
  }
  State *unmatched = b->state;
  for (uint32_t i = 0; i < cases->count; i++) {
    merge_paths(b, matches[i]);
    if (b->state != NULL) send_to_target(b, send, cases->items[i].target);
  }
  builder_resume(b, unmatched);
  if (unmatched == NULL) return;
  if (site->is_megamorphic) send_to_common_target(b, send, site);
  send_generally(b, send, site);
}

static void send_to_super(Builder *b, const Send *send, bool is_directed) {
  const Node *pushed = builder_peek(b, 0);
  Routine *target =
      !is_directed ? broker_look_up_super(b->broker, &send->message, b->scope->routine)
      : node_is_constant(pushed) ? broker_look_up_above(b->broker, &send->message, pushed)
                                 : NULL;
  // The receiver is normally an instance of the holder, but nothing enforces that.
  const bool needs_fields =
      target != NULL && (target->field_count > 0 || target->kind == ROUTINE_QUICK_FIELD);
  if (target == NULL || (needs_fields && builder_distrusts(b))) {
    call_through_site(b, send, is_directed ? NODE_SEND_DIRECTED : NODE_SEND);
    return;
  }
  Node *receiver = send_operand(b, send, 0);
  if (target->field_count > b->scope->routine->field_count ||
      (b->scope->routine->fits_contexts && !target->fits_contexts) ||
      receiver != *builder_scope_value(b, SCOPE_SELF)) {
    access_guard_fits(b, receiver, target);
  }
  const SiteFeedback *site = builder_operand(b)->site;
  if (target->kind == ROUTINE_PRIMITIVE && value_known_class(b, receiver) == 0 &&
      site->class_count == 1 && !site->is_megamorphic && !builder_distrusts(b) && !is_directed) {
    guard_class(b, send_operand(b, send, 0), site->classes[0].class_index, REASON_CLASS);
  }
  send_to_target(b, send, target);
}

void send_build(Builder *b) {
  const Instruction *instruction = builder_instruction(b);
  const bool is_directed = instruction->operation == OP_SEND_DIRECTED_SUPER;
  Send send = {.message = {builder_operand(b)->literal, instruction->count, instruction->site},
               .first = b->state->top - instruction->count - 1 - is_directed};
  if (is_directed || instruction->operation == OP_SEND_SUPER) {
    send_to_super(b, &send, is_directed);
    return;
  }
  const Operator operation = short_cut_operator(instruction);
  if (operation != OPERATOR_NONE && arithmetic_send(b, &send, operation)) return;
  const SiteFeedback *site = builder_operand(b)->site;
  const bool expects_nothing = !b->views->is_cautious && !builder_distrusts(b);
  if (!site->has_run && expects_nothing) {
    guard_never(b, REASON_UNREACHED);
    return;
  }
  if (send_by_type(b, &send)) return;
  if (send_operand(b, &send, 0) == b->state->values[SCOPE_SELF] && site->is_megamorphic &&
      b->state->frequency > 1)
    b->graph->wants_receiver_class = true;
  Cases cases = seen_cases(b, &send, site);
  put_nil_first(b, &cases);
  if (cases.count == 0 && cases.other_share == 0 && expects_nothing) {
    guard_never(b, REASON_CLASS);
  } else {
    dispatch(b, &send, &cases, site);
  }
}
