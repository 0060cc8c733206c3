#include "vm/cogit/optimizer/build/paths/state.h"

// Makes room for one more entry at the end of a bounded list, and names it.
#define NEW_ENTRY(list, count)               \
  (*((count) < sizeof(list) / sizeof *(list) \
         ? &(list)[(count)++]                \
         : (memmove(list, (list) + 1, sizeof(list) - sizeof *(list)), &(list)[(count)-1])))

#define COPY_LIST(to, from, list, count) \
  memcpy((to)->list, (from)->list, (from)->count * sizeof *(from)->list)

State *state_new(Builder *b, Block *block) {
  State *state = b->spare_states;
  if (state != NULL) {
    b->spare_states = state->next;
  } else {
    state = arena_allocate_raw(b->arena, sizeof *state);
  }
  memset(state, 0, offsetof(State, values));
  state->block = block;
  return state;
}

State *state_copy(Builder *b, const State *state) {
  State *copy = state_new(b, NULL);
  memcpy(copy, state, offsetof(State, values));
  copy->next = NULL;
  COPY_LIST(copy, state, values, top);
  COPY_LIST(copy, state, objects, object_count);
  COPY_LIST(copy, state, types, type_count);
  COPY_LIST(copy, state, expressions, expression_count);
  COPY_LIST(copy, state, comparisons, comparison_count);
  COPY_LIST(copy, state, slot_facts, slot_fact_count);
  return copy;
}

void state_free(Builder *b, State *state) {
  state->next = b->spare_states;
  b->spare_states = state;
}

// ---- Values and virtual objects

VirtualObject *state_find_object(State *state, const Node *identity) {
  VirtualObject *object = state->objects;
  while (object->identity != identity) object++;
  return object;
}

void state_store_field(Builder *b, Node *identity, uint32_t index, Node *value) {
  VirtualObject *object = state_find_object(b->state, identity);
  object->fields = arena_copy(b->arena, object->fields, identity->field_count * sizeof(Node *));
  object->fields[index] = value;
}

void state_replace(Builder *b, Node *old, Node *replacement) {
  State *state = b->state;
  for (uint32_t i = 0; i < state->top; i++) {
    if (state->values[i] == old) state->values[i] = replacement;
  }
  for (uint32_t i = 0; i < state->object_count; i++) {
    const VirtualObject *object = &state->objects[i];
    if (object->real != NULL) continue;
    for (uint32_t field = 0; field < object->identity->field_count; field++) {
      if (object->fields[field] == old) state_store_field(b, object->identity, field, replacement);
    }
  }
}

typedef struct Reached {
  VirtualObject objects[MAX_VIRTUAL_OBJECTS];
  uint32_t count;
  uint32_t field_count;
} Reached;

static void reach(State *state, Node *const *values, uint32_t count, Reached *reached) {
  for (uint32_t i = 0; i < count; i++) {
    if (!node_is_virtual(values[i])) continue;
    uint32_t known = 0;
    while (known < reached->count && reached->objects[known].identity != values[i]) known++;
    if (known < reached->count) continue;
    const VirtualObject *object = state_find_object(state, values[i]);
    reached->objects[reached->count++] = *object;
    reached->field_count += values[i]->field_count;
    reach(state, object->fields, values[i]->field_count, reached);
  }
}

void state_drop_unreachable(State *state) {
  Reached reached;
  reached.count = reached.field_count = 0;
  reach(state, state->values, state->top, &reached);
  memcpy(state->objects, reached.objects, reached.count * sizeof(VirtualObject));
  state->object_count = reached.count;
}

Snapshot *state_snapshot(Builder *b, uint32_t next, bool awaits_value) {
  State *state = b->state;
  Reached reached;
  reached.count = reached.field_count = 0;
  if (state->object_count != 0) reach(state, state->values, state->top, &reached);
  Snapshot *snapshot = ARENA_NEW(b->arena, Snapshot, 1);
  snapshot->scope = b->scope;
  snapshot->next = next;
  snapshot->awaits_value = awaits_value;
  snapshot->slot_count = state->top;
  snapshot->value_count = state->top + reached.field_count;
  snapshot->object_count = reached.count;
  snapshot->values =
      arena_allocate_raw(b->arena, (snapshot->value_count + reached.count) * sizeof(Node *));
  snapshot->objects = snapshot->values + snapshot->value_count;
  memcpy(snapshot->values, state->values, state->top * sizeof(Node *));
  Node **fields = snapshot->values + state->top;
  for (uint32_t i = 0; i < reached.count; i++) {
    Node *identity = reached.objects[i].identity;
    snapshot->objects[i] = identity;
    memcpy(fields, reached.objects[i].fields, identity->field_count * sizeof(Node *));
    fields += identity->field_count;
  }
  return snapshot;
}

// ---- Types

void state_refine(State *state, Node *node, Type type) {
  if (!node_is_variable(node)) return;
  for (uint32_t i = state->type_count; i-- > 0;) {
    if (state->types[i].node == node) {
      state->types[i].type = type_meet(state->types[i].type, type);
      return;
    }
  }
  if (type_includes(type, node->type)) return;
  if (state->type_count == MAX_TYPE_FACTS) {
    // A fact about a value that some activation still holds is worth more than its age says.
    uint32_t kept = 0;
    for (uint32_t i = 0; i < MAX_TYPE_FACTS; i++) {
      bool is_held = i >= MAX_TYPE_FACTS / 2;
      for (uint32_t j = 0; j < state->top && !is_held; j++)
        is_held = state->values[j] == state->types[i].node;
      if (is_held) state->types[kept++] = state->types[i];
    }
    state->type_count = kept;
  }
  NEW_ENTRY(state->types, state->type_count) = (TypeFact){node, type_meet(node->type, type)};
}

// ---- Expressions

Node *state_find_expression(const State *state, const Node *pattern) {
  for (uint32_t i = state->expression_count; i-- > 0;) {
    Node *node = state->expressions[i];
    if (node->inputs[0] == pattern->inputs[0] && nodes_are_alike(node, pattern)) return node;
  }
  return NULL;
}

void state_add_expression(State *state, Node *node) {
  NEW_ENTRY(state->expressions, state->expression_count) = node;
}

// ---- Comparisons

static bool implies(LirCondition known, LirCondition asked) {
  switch (known) {
    case LIR_LT:
      return asked == LIR_LT || asked == LIR_LE || asked == LIR_NE;
    case LIR_GT:
      return asked == LIR_GT || asked == LIR_GE || asked == LIR_NE;
    case LIR_EQ:
      return asked == LIR_EQ || asked == LIR_LE || asked == LIR_GE;
    default:
      return asked == known;
  }
}

static bool holds_for_words(LirCondition condition, int64_t left, int64_t right) {
  switch (condition) {
    case LIR_EQ:
      return left == right;
    case LIR_LT:
      return left < right;
    case LIR_GT:
      return left > right;
    case LIR_BELOW:
      return (uint64_t)left < (uint64_t)right;
    case LIR_ABOVE:
      return (uint64_t)left > (uint64_t)right;
    case LIR_TEST_ZERO:
      return (left & right) == 0;
    default:
      return !holds_for_words(lir_negate(condition), left, right);
  }
}

static bool is_tag_test(Comparison c) {
  return (c.condition == LIR_TEST_ZERO || c.condition == LIR_TEST_NONZERO) &&
         c.left->representation == REP_TAGGED && node_is_constant(c.right) &&
         (c.right->bits & ~(int64_t)TAG_MASK) == 0;
}

static bool is_order_of_tagged(Comparison c) {
  return c.condition <= LIR_LE && c.left->representation == REP_TAGGED &&
         c.right->representation == REP_TAGGED;
}

static bool is_single_object(Type type) {
  return type.kinds == KIND_NIL || type.kinds == KIND_FALSE || type.kinds == KIND_TRUE;
}

static bool types_prove(LirCondition condition, Type left, Type right) {
  const bool are_integers = left.kinds == KIND_INTEGER && right.kinds == KIND_INTEGER;
  switch (condition) {
    case LIR_EQ:
      return (is_single_object(left) && left.kinds == right.kinds) ||
             (are_integers && left.min == right.max && left.max == right.min);
    case LIR_NE: {
      const uint8_t common = left.kinds & right.kinds;
      return common == 0 ||
             (common == KIND_INTEGER && (left.max < right.min || left.min > right.max)) ||
             (common == KIND_OBJECT && left.class_index != 0 && right.class_index != 0 &&
              left.class_index != right.class_index);
    }
    case LIR_LT:
      return are_integers && left.max < right.min;
    case LIR_LE:
      return are_integers && left.max <= right.min;
    case LIR_GT:
      return are_integers && left.min > right.max;
    default:
      return are_integers && left.min >= right.max;
  }
}

static bool is_proven(const State *state, Comparison c) {
  if (c.condition < LIR_FEQ && node_is_constant(c.left) && node_is_constant(c.right)) {
    return holds_for_words(c.condition, c.left->bits, c.right->bits);
  }
  if (is_tag_test(c)) {
    const Type type = state_type(state, c.left);
    const uint8_t tags = (uint8_t)c.right->bits;
    return c.condition == LIR_TEST_ZERO ? !type_may_be(type, tags) : type_is(type, tags);
  }
  if (is_order_of_tagged(c)) {
    if (c.left == c.right) return implies(LIR_EQ, c.condition);
    if (types_prove(c.condition, state_type(state, c.left), state_type(state, c.right)))
      return true;
  }
  for (uint32_t i = 0; i < state->comparison_count; i++) {
    const Comparison *known = &state->comparisons[i];
    if (known->left == c.left && known->right == c.right && implies(known->condition, c.condition))
      return true;
    if (known->left == c.right && known->right == c.left &&
        implies(lir_commute(known->condition), c.condition))
      return true;
  }
  return false;
}

int state_decide(const State *state, Comparison comparison) {
  if (is_proven(state, comparison)) return 1;
  comparison.condition = lir_negate(comparison.condition);
  return is_proven(state, comparison) ? 0 : -1;
}

// Narrows the type of `node`, which stands in `condition` to a value of type `other`.
static void narrow(State *state, Node *node, LirCondition condition, Type other) {
  Type type = type_of_kinds(KIND_ANY);
  if (condition == LIR_EQ) {
    type = other;
  } else if (condition == LIR_NE) {
    if (is_single_object(other)) type.kinds &= (uint8_t)~other.kinds;
    if (other.kinds == KIND_INTEGER && other.min == other.max &&
        state_type(state, node).min == other.min) {
      type.min = other.min + 1;
    }
  } else if (other.kinds == KIND_INTEGER) {
    if (condition == LIR_LT || condition == LIR_LE) type.max = other.max - (condition == LIR_LT);
    if (condition == LIR_GT || condition == LIR_GE) type.min = other.min + (condition == LIR_GT);
  }
  state_refine(state, node, type);
}

void state_assume(State *state, Comparison c) {
  if (is_tag_test(c)) {
    const uint8_t tags = (uint8_t)c.right->bits;
    state_refine(state, c.left,
                 type_of_kinds(c.condition == LIR_TEST_ZERO ? KIND_ANY & ~tags : tags));
    return;
  }
  if (is_order_of_tagged(c)) {
    const Type left = state_type(state, c.left);
    const Type right = state_type(state, c.right);
    narrow(state, c.left, c.condition, right);
    narrow(state, c.right, lir_commute(c.condition), left);
    if (is_single_object(right) || (node_is_constant(c.right) && c.condition > LIR_NE)) return;
  }
  NEW_ENTRY(state->comparisons, state->comparison_count) = c;
}

// ---- Slots

Node *state_find_slot(const State *state, Place place) {
  for (uint32_t i = 0; i < state->slot_fact_count; i++) {
    const Place *known = &state->slot_facts[i].place;
    if (known->object == place.object && known->offset == place.offset &&
        known->index == place.index && known->is_indexed == place.is_indexed) {
      return state->slot_facts[i].value;
    }
  }
  return NULL;
}

void state_add_slot(State *state, Place place, Node *value) {
  NEW_ENTRY(state->slot_facts, state->slot_fact_count) = (SlotFact){place, value};
}

static bool may_overlap(const State *state, Place a, Place b) {
  if (a.is_indexed != b.is_indexed || (a.index == b.index && a.offset != b.offset)) return false;
  if (a.object == b.object) return true;
  if (node_is_constant(a.object) && node_is_constant(b.object)) return false;
  if (a.object->operation == NODE_ALLOCATE && b.object->operation == NODE_ALLOCATE &&
      type_has_trait(state_type(state, a.object), TRAIT_FRESH) &&
      type_has_trait(state_type(state, b.object), TRAIT_FRESH)) {
    return false;
  }
  return !types_prove(LIR_NE, state_type(state, a.object), state_type(state, b.object));
}

void state_note_store(State *state, Place place) {
  state->snapshot = NULL;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < state->slot_fact_count; i++) {
    if (!may_overlap(state, state->slot_facts[i].place, place))
      state->slot_facts[kept++] = state->slot_facts[i];
  }
  state->slot_fact_count = kept;
}

void state_forget_slots(State *state, SlotSet slots) {
  state->snapshot = NULL;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < state->slot_fact_count; i++) {
    if ((place_as_set(state->slot_facts[i].place) & slots) == 0)
      state->slot_facts[kept++] = state->slot_facts[i];
  }
  state->slot_fact_count = kept;
}

static bool tells_shape(const Node *node) {
  return node->operation == NODE_SIZE || node->operation == NODE_CHECK_SHAPE;
}

void state_forget_heap(State *state) {
  state->snapshot = NULL;
  for (uint32_t i = 0; i < state->type_count; i++)
    state->types[i].type = type_after_call(state->types[i].type);
  state->slot_fact_count = 0;
  // Most others that stay true are cheaper to compute again than to keep in the frame.
  uint32_t kept = 0;
  for (uint32_t i = 0; i < state->expression_count; i++) {
    if (tells_shape(state->expressions[i])) state->expressions[kept++] = state->expressions[i];
  }
  state->expression_count = kept;
  // A become can make two objects one.
  kept = 0;
  for (uint32_t i = 0; i < state->comparison_count; i++) {
    if (state->comparisons[i].condition != LIR_NE)
      state->comparisons[kept++] = state->comparisons[i];
  }
  state->comparison_count = kept;
}
