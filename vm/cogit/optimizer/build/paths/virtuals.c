#include "vm/cogit/optimizer/build/paths/virtuals.h"

Node *virtual_new(Builder *b, uint64_t header, Node **fields, uint32_t field_count) {
  State *state = b->state;
  if (state->object_count == MAX_VIRTUAL_OBJECTS) arena_refuse(b->arena, "too many new objects");
  Node *identity = graph_new_node(b->graph, NODE_VIRTUAL, REP_TAGGED, 0);
  identity->header = header | HEADER_REMEMBERED;
  identity->field_count = (uint16_t)field_count;
  identity->type = type_of_instance(header_class_index(header), TRAIT_ALL);
  broker_use_class(b->broker, header_class_index(header));
  state->objects[state->object_count++] =
      (VirtualObject){identity, arena_copy(b->arena, fields, field_count * sizeof(Node *)), NULL};
  return identity;
}

// An allocation that has not been appended yet is in a cycle with the one being made.
static bool is_unfinished(const Node *node) {
  return node->operation == NODE_ALLOCATE && node->header == 0;
}

typedef struct Patch {
  Node *object, *value;
  uint32_t index;
} Patch;
typedef VECTOR(Patch) Patches;

static Node *allocate(Builder *b, Node *identity, Patches *patches) {
  VirtualObject *object = state_find_object(b->state, identity);
  if (object->real != NULL) return object->real;
  const uint32_t count = identity->field_count;
  Node *real = graph_new_node(b->graph, NODE_ALLOCATE, REP_TAGGED, count);
  real->type = type_after_call(identity->type);
  real->origin = identity->origin;
  // Boxing replaces a float in the fields of the objects that are still virtual.
  for (uint32_t i = 0; i < count; i++) {
    if (object->fields[i]->representation == REP_FLOAT) value_tagged(b, object->fields[i]);
  }
  object->real = real;
  for (uint32_t i = 0; i < count; i++) {
    Node *field = object->fields[i];
    field = node_is_virtual(field) ? allocate(b, field, patches) : value_tagged(b, field);
    real->inputs[i] = is_unfinished(field) ? b->nil : field;
    if (is_unfinished(field)) VECTOR_ADD(b->arena, *patches, (Patch){real, field, i});
  }
  real->header = identity->header;
  value_append(b, real);
  state_refine(b->state, real, identity->type);
  state_replace(b, identity, real);
  return real;
}

Node *virtual_allocate(Builder *b, Node *identity) {
  Patches patches = {0};
  Node *real = allocate(b, identity, &patches);
  for (uint32_t i = 0; i < patches.count; i++) {
    const Patch *patch = &patches.items[i];
    Node *store = value_new(b, NODE_STORE_FIELD, REP_NONE, patch->object, patch->value);
    store->access =
        (Access){place_of_slot(patch->object, patch->index, false).offset, LIR_I64, 0, 0};
    value_append(b, store);
  }
  return real;
}

void virtual_collect(Builder *b) {
  State *state = b->state;
  for (uint32_t victim = 0;; victim++) {
    state_drop_unreachable(state);
    if (state->object_count <= MAX_VIRTUAL_OBJECTS * 3 / 4) return;
    if (node_is_virtual(state->values[victim])) virtual_allocate(b, state->values[victim]);
  }
}

bool virtual_are_alike(const Node *first, const Node *second) {
  if (!node_is_virtual(first) || !node_is_virtual(second)) return false;
  return first == second ||
         (first->header == second->header && first->origin == NULL && second->origin == NULL &&
          first->type.class_index != CLASS_INDEX_CONTEXT);
}

// Fills the leading slots of a married context (frame.h), and answers how many there are.
static uint32_t context_fields(Builder *b, const Scope *scope, Node **fields) {
  const Routine *routine = scope->routine;
  Node **values = &b->state->values[scope->base];
  fields[CONTEXT_SENDER] = b->frame_address;
  fields[CONTEXT_PC] = b->nil;
  fields[CONTEXT_STACK_POINTER] = value_integer(b, routine->argument_count);
  fields[CONTEXT_METHOD] = value_constant(b, scope->view->method);
  fields[CONTEXT_CLOSURE] = routine->is_block ? values[SCOPE_RECEIVER] : b->nil;
  fields[CONTEXT_RECEIVER] = values[SCOPE_SELF];
  memcpy(fields + CONTEXT_FIXED_SLOTS, values + SCOPE_FIRST_SLOT,
         routine->argument_count * sizeof(Node *));
  return CONTEXT_FIXED_SLOTS + routine->argument_count;
}

static uint64_t context_header(const Routine *routine) {
  return header_make(CLASS_INDEX_CONTEXT, FORMAT_FIXED_AND_INDEXABLE,
                     CONTEXT_FIXED_SLOTS + routine->context_slots) |
         HEADER_REMEMBERED;
}

enum { MAX_CONTEXT_FIELDS = CONTEXT_FIXED_SLOTS + METHOD_ARGUMENT_COUNT_MASK };

Node *virtual_new_context(Builder *b) {
  Node *fields[MAX_CONTEXT_FIELDS];
  const uint32_t count = context_fields(b, b->scope, fields);
  return virtual_new(b, context_header(b->scope->routine), fields, count);
}

static Node *virtual_root_context(Builder *b) {
  const Scope *root = b->scope;
  while (root->caller != NULL) root = root->caller;
  Node *fields[MAX_CONTEXT_FIELDS];
  const uint32_t count = context_fields(b, root, fields);
  Node *context = graph_new_node(b->graph, NODE_ENSURE_CONTEXT, REP_TAGGED, count);
  // Routines that assign to their arguments are not optimised, so these are all real objects.
  memcpy(context->inputs, fields, count * sizeof(Node *));
  context->header = context_header(root->routine);
  context->type = type_of_instance(0, 0);
  return value_append(b, context);
}

Node *value_tagged(Builder *b, Node *node) {
  if (node_is_virtual(node)) return virtual_allocate(b, node);
  if (node == b->root_context) return virtual_root_context(b);
  if (node->representation != REP_FLOAT) return node;
  Node *box = float_box(b, node);
  if (!node_is_float_with_identity(node)) state_replace(b, node, box);
  return box;
}
