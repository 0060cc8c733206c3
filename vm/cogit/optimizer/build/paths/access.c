#include "vm/cogit/optimizer/build/paths/access.h"

#include "vm/cogit/objects/objects.h"

static uint32_t slot_index(Place place) { return (uint32_t)place.offset / OBJECT_SLOT_BYTES - 1; }

static void fold_index(Place *place) {
  if (place->index != NULL && node_is_constant(place->index) && place->index->type.min >= 0 &&
      place->index->type.max < 1 << 20) {
    place->offset += (int32_t)place->index->bits;
    place->index = NULL;
  }
}

// Whether the state holds it.
static bool is_field(const Builder *b, Place place) {
  return node_is_virtual(place.object) && state_find_object(b->state, place.object)->real == NULL &&
         place.index == NULL && slot_index(place) < place.object->field_count;
}

// A value that the collector may take from its slot must not be held for longer than the program
// holds it.
static void describe_weakness(Builder *b, Node *load, Place place) {
  const Shape shape = value_shape(b, place.object);
  load->is_unstable =
      shape.format == FORMAT_EPHEMERON || (shape.format == FORMAT_WEAK && place.is_indexed);
  load->may_be_key = shape.class_index == 0 && !place.is_indexed && slot_index(place) == 0;
}

Node *access_load(Builder *b, Place place) {
  fold_index(&place);
  if (is_field(b, place)) {
    Node *value = state_find_object(b->state, place.object)->fields[slot_index(place)];
    // Contexts are read through the runtime, so one that a program can name must be real.
    const bool is_context =
        value == b->root_context || value->type.class_index == CLASS_INDEX_CONTEXT;
    return is_context ? value_tagged(b, value) : value;
  }
  place.object = value_tagged(b, place.object);
  Node *value = state_find_slot(b->state, place);
  if (value != NULL) return value;
  value = value_new(b, place.is_indexed ? NODE_LOAD_ELEMENT : NODE_LOAD_FIELD, REP_TAGGED,
                    place.object, place.index);
  value->access = (Access){place.offset, LIR_I64, 0, 0};
  value->owner_class = value_known_class(b, place.object);
  describe_weakness(b, value, place);
  state_add_slot(b->state, place, value);
  return value_append(b, value);
}

void access_store(Builder *b, Place place, Node *value) {
  fold_index(&place);
  // A virtual closure stays as it was made.
  if (is_field(b, place) && place.object->origin == NULL) {
    state_store_field(b, place.object, slot_index(place), value);
    return;
  }
  // The value comes first: allocating the object may box it.
  value = value_tagged(b, value);
  place.object = value_tagged(b, place.object);
  Node *store = graph_new_node(b->graph, place.is_indexed ? NODE_STORE_ELEMENT : NODE_STORE_FIELD,
                               REP_NONE, place.index == NULL ? 2 : 3);
  store->inputs[0] = place.object;
  store->inputs[1] = value;
  if (place.index != NULL) store->inputs[2] = place.index;
  store->access = (Access){place.offset, LIR_I64, 0, 0};
  store->owner_class = value_known_class(b, place.object);
  const Type type = builder_type(b, value);
  if (type_may_be(type, KIND_OBJECT) && (builder_type(b, place.object).traits & TRAIT_FRESH) == 0) {
    store->access.barrier_kinds = type.kinds;
  }
  value_append(b, store);
  state_note_store(b->state, place);
  state_add_slot(b->state, place, value);
  b->progress.written |= place_as_set(place);
}

void access_guard_writable(Builder *b, Node *object) {
  // What has been unboxed is known until the next call.
  if (value_known_class(b, object) == CLASS_INDEX_BOXED_FLOAT)
    arena_refuse(b->arena, "writes to a float");
  if ((builder_type(b, object).traits & TRAIT_WRITABLE) != 0) return;
  guard_node(b, value_new(b, NODE_CHECK_WRITABLE, REP_NONE, object, NULL), REASON_STORE_CHECK);
  Type writable = type_of_kinds(KIND_ANY);
  writable.traits = TRAIT_WRITABLE;
  state_refine(b->state, object, writable);
}

void access_guard_fits(Builder *b, Node *object, const Routine *routine) {
  if (routine->field_count == 0) return;
  if (value_shape(b, object).fixed >= routine->field_count) return;
  if (routine->field_count > HEADER_SLOT_COUNT_OVERFLOW)
    arena_refuse(b->arena, "too many instance variables");
  object =
      value_followed(b, guard_kinds(b, value_tagged(b, object), KIND_POINTER, REASON_PRIMITIVE));
  guard_header(b, object, LIR_TEST_ZERO, HEADER_FORMAT_BYTE, HEADER_FORMAT_MASK & ~FORMAT_FORWARDER,
               REASON_PRIMITIVE);
  guard_header(b, object, LIR_ABOVE_EQ, HEADER_SLOT_COUNT_BYTE, (uint8_t)routine->field_count,
               REASON_PRIMITIVE);
  if (!routine->fits_contexts) {
    guard_that(b, LIR_NE, value_class_index(b, object), value_raw(b, CLASS_INDEX_CONTEXT),
               REASON_PRIMITIVE);
  }
}
