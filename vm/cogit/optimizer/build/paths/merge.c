#include "vm/cogit/optimizer/build/paths/merge.h"

// Values that become one unboxed float, of which some have an identity.
typedef struct FloatRow {
  Node **values;
  Node *merged;
} FloatRow;

typedef struct Merge {
  Builder *b;
  uint32_t count;
  State **paths;
  State *result;
  // Corresponding objects, `count` to a row. Row i becomes result->objects[i].
  Node **rows;
  uint32_t row_count;
  VECTOR(FloatRow) float_rows;
} Merge;

static Node **new_row(const Merge *m) {
  return arena_allocate_raw(m->b->arena, m->count * sizeof(Node *));
}

static void gather_fields(const Merge *m, Node *const *objects, uint32_t field, Node **row) {
  for (uint32_t i = 0; i < m->count; i++)
    row[i] = state_find_object(m->paths[i], objects[i])->fields[field];
}

// The first known row that shares an object with `row`, or row_count.
static uint32_t find_row(const Merge *m, Node *const *row) {
  for (uint32_t known = 0; known < m->row_count; known++) {
    for (uint32_t i = 0; i < m->count; i++) {
      if (m->rows[known * m->count + i] == row[i]) return known;
    }
  }
  return m->row_count;
}

static bool are_all_same(const Merge *m, Node *const *row) {
  for (uint32_t i = 1; i < m->count; i++) {
    if (row[i] != row[0]) return false;
  }
  return true;
}

// The first known row that shares a float's identity with `row`, or NULL.
static FloatRow *find_float_row(const Merge *m, Node *const *row) {
  for (uint32_t known = 0; known < m->float_rows.count; known++) {
    FloatRow *other = &m->float_rows.items[known];
    for (uint32_t i = 0; i < m->count; i++) {
      if (other->values[i] == row[i] && node_is_float_with_identity(row[i])) return other;
    }
  }
  return NULL;
}

// As pair_objects, for a row without virtual objects.
static bool pair_floats(Merge *m, Node **row) {
  bool any_identity = false;
  bool all_can_be = true;
  for (uint32_t i = 0; i < m->count; i++)
    any_identity = any_identity || node_is_float_with_identity(row[i]);
  if (!any_identity) return true;
  for (uint32_t i = 0; i < m->count; i++)
    all_can_be = all_can_be && float_can_be_unboxed(m->paths[i], row[i]);
  const size_t bytes = m->count * sizeof(Node *);
  const FloatRow *known = find_float_row(m, row);
  if (all_can_be && known == NULL) {
    VECTOR_ADD(m->b->arena, m->float_rows, (FloatRow){arena_copy(m->b->arena, row, bytes), NULL});
    return true;
  }
  if (all_can_be && memcmp(known->values, row, bytes) == 0) return true;
  for (uint32_t i = 0; i < m->count; i++) {
    builder_resume(m->b, m->paths[i]);
    if (node_is_float_with_identity(row[i])) float_box(m->b, row[i]);
  }
  return false;
}

// Records how the objects in `row` and beyond correspond. Answers false after allocating some that
// do not, which changes the paths' values.
static bool pair_objects(Merge *m, Node **row) {
  bool any_virtual = false;
  bool all_alike = true;
  for (uint32_t i = 0; i < m->count; i++) {
    any_virtual = any_virtual || node_is_virtual(row[i]);
    all_alike = all_alike && virtual_are_alike(row[0], row[i]);
  }
  if (!any_virtual) return pair_floats(m, row);
  const uint32_t known = find_row(m, row);
  Node **entry = &m->rows[known * m->count];
  if (all_alike && known == m->row_count) {
    memcpy(entry, row, m->count * sizeof(Node *));
    m->row_count++;
    Node **fields = new_row(m);
    for (uint32_t field = 0; field < entry[0]->field_count; field++) {
      gather_fields(m, entry, field, fields);
      if (!pair_objects(m, fields)) return false;
    }
    return true;
  }
  if (all_alike && memcmp(entry, row, m->count * sizeof(Node *)) == 0) return true;
  for (uint32_t i = 0; i < m->count; i++) {
    builder_resume(m->b, m->paths[i]);
    if (node_is_virtual(row[i])) virtual_allocate(m->b, row[i]);
  }
  return false;
}

static bool pair_all_objects(Merge *m, Node **row) {
  m->row_count = m->float_rows.count = 0;
  for (uint32_t index = 0; index < m->result->top; index++) {
    for (uint32_t i = 0; i < m->count; i++) row[i] = m->paths[i]->values[index];
    if (!pair_objects(m, row)) return false;
  }
  return true;
}

static Node *add_phi(const Merge *m, Node *const *row, Representation representation) {
  Block *block = m->result->block;
  Node *phi = graph_new_node(m->b->graph, NODE_PHI, representation, m->count);
  memcpy(phi->inputs, row, m->count * sizeof(Node *));
  phi->block = block;
  phi->next = block->phis;
  return block->phis = phi;
}

// Floats that had to be boxed to be merged need not be unboxed again.
static void merge_float_values(const Merge *m, Node *phi) {
  Node **values = new_row(m);
  for (uint32_t i = 0; i < m->count; i++) {
    builder_resume(m->b, m->paths[i]);
    values[i] = float_known_value(m->b, phi->inputs[i]);
    if (values[i] == NULL) return;
  }
  float_note_value(m->b, m->result, phi, add_phi(m, values, REP_FLOAT));
}

static Node *phi_of(Merge *m, Node **row) {
  Builder *b = m->b;
  bool any_unboxed = false;
  bool all_can_be = true;
  Type type = state_type(m->paths[0], row[0]);
  for (uint32_t i = 0; i < m->count; i++) {
    any_unboxed = any_unboxed || row[i]->representation == REP_FLOAT;
    all_can_be = all_can_be && float_can_be_unboxed(m->paths[i], row[i]);
    type = type_join(type, state_type(m->paths[i], row[i]));
  }
  const bool is_float = any_unboxed && all_can_be;
  for (uint32_t i = 0; i < m->count && any_unboxed; i++) {
    builder_resume(b, m->paths[i]);
    if (is_float) {
      row[i] = float_unboxed(b, row[i]);
    } else if (row[i]->representation == REP_FLOAT) {
      row[i] = float_box(b, row[i]);
    }
  }
  if (is_float && are_all_same(m, row)) return row[0];
  FOR_EACH_NODE(phi, m->result->block->phis) {
    if (memcmp(phi->inputs, row, m->count * sizeof(Node *)) == 0) return phi;
  }
  if (is_float) return add_phi(m, row, REP_FLOAT);
  Node *phi = add_phi(m, row, REP_TAGGED);
  phi->type = type_after_call(type);
  state_refine(m->result, phi, type);
  if (type_is_float(type)) merge_float_values(m, phi);
  return phi;
}

static Node *merge_values(Merge *m, Node **row) {
  if (node_is_virtual(row[0])) return m->result->objects[find_row(m, row)].identity;
  if (are_all_same(m, row)) return row[0];
  FloatRow *floats = find_float_row(m, row);
  if (floats == NULL) return phi_of(m, row);
  if (floats->merged == NULL) floats->merged = phi_of(m, row);
  return floats->merged;
}

static void merge_objects(Merge *m, Node **row) {
  Builder *b = m->b;
  for (uint32_t known = 0; known < m->row_count; known++) {
    Node **objects = &m->rows[known * m->count];
    Node *identity =
        are_all_same(m, objects) ? objects[0] : arena_copy(b->arena, objects[0], sizeof(Node));
    m->result->objects[known] =
        (VirtualObject){identity, ARENA_NEW(b->arena, Node *, identity->field_count), NULL};
  }
  m->result->object_count = m->row_count;
  for (uint32_t known = 0; known < m->row_count; known++) {
    const VirtualObject *object = &m->result->objects[known];
    for (uint32_t field = 0; field < object->identity->field_count; field++) {
      gather_fields(m, &m->rows[known * m->count], field, row);
      object->fields[field] = merge_values(m, row);
    }
  }
}

static bool has_expression(const State *state, const Node *node) {
  for (uint32_t i = 0; i < state->expression_count; i++) {
    if (state->expressions[i] == node) return true;
  }
  return false;
}

static bool has_comparison(const State *state, Comparison c) {
  for (uint32_t i = 0; i < state->comparison_count; i++) {
    const Comparison *known = &state->comparisons[i];
    if (known->left == c.left && known->right == c.right && known->condition == c.condition)
      return true;
  }
  return false;
}

// Keeps in `facts` only what holds in `other` too.
static void intersect_facts(State *facts, const State *other) {
  if (facts->snapshot != other->snapshot) facts->snapshot = NULL;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < facts->type_count; i++) {
    TypeFact fact = facts->types[i];
    fact.type = type_join(fact.type, state_type(other, fact.node));
    if (!type_includes(fact.type, fact.node->type)) facts->types[kept++] = fact;
  }
  facts->type_count = kept;
  kept = 0;
  for (uint32_t i = 0; i < facts->expression_count; i++) {
    if (has_expression(other, facts->expressions[i]))
      facts->expressions[kept++] = facts->expressions[i];
  }
  facts->expression_count = kept;
  kept = 0;
  for (uint32_t i = 0; i < facts->comparison_count; i++) {
    if (has_comparison(other, facts->comparisons[i]))
      facts->comparisons[kept++] = facts->comparisons[i];
  }
  facts->comparison_count = kept;
}

// A slot whose value every path knows stays known, through a phi if they differ.
static void merge_slot_facts(Merge *m, Node **row) {
  State *facts = m->result;
  uint32_t kept = 0;
  for (uint32_t known = 0; known < facts->slot_fact_count; known++) {
    const SlotFact fact = facts->slot_facts[known];
    row[0] = fact.value;
    uint32_t i = 1;
    while (i < m->count && (row[i] = state_find_slot(m->paths[i], fact.place)) != NULL) i++;
    if (i == m->count) facts->slot_facts[kept++] = (SlotFact){fact.place, merge_values(m, row)};
  }
  facts->slot_fact_count = kept;
}

void merge_paths(Builder *b, State *paths) {
  if (paths == NULL || paths->next == NULL) {
    builder_resume(b, paths);
    return;
  }
  Merge m = {.b = b};
  for (const State *path = paths; path != NULL; path = path->next) m.count++;
  m.paths = ARENA_NEW(b->arena, State *, m.count);
  for (uint32_t i = m.count; i-- > 0; paths = paths->next) m.paths[i] = paths;
  m.result = state_copy(b, m.paths[0]);
  for (uint32_t i = 1; i < m.count; i++) {
    intersect_facts(m.result, m.paths[i]);
    m.result->frequency += m.paths[i]->frequency;
  }
  m.rows = ARENA_NEW(b->arena, Node *, (m.paths[0]->object_count + 1) * m.count);
  Node **row = new_row(&m);
  while (!pair_all_objects(&m, row)) {
  }
  m.result->block = graph_new_block(b->graph, m.count);
  merge_objects(&m, row);
  for (uint32_t index = 0; index < m.result->top; index++) {
    for (uint32_t i = 0; i < m.count; i++) row[i] = m.paths[i]->values[index];
    m.result->values[index] = merge_values(&m, row);
  }
  merge_slot_facts(&m, row);
  for (uint32_t i = 0; i < m.count; i++) {
    branch_to(b, m.paths[i], m.result->block);
    state_free(b, m.paths[i]);
  }
  builder_resume(b, m.result);
}
