#include "vm/cogit/optimizer/codegen/safepoints.h"
#include "vm/cogit/optimizer/codegen/frames.h"

#include <stdlib.h>

static void add_location(Emitter *e, LocationKind kind, uint32_t number) {
  if (number >= LOCATION_NUMBER_LIMIT) arena_refuse(e->arena, "too many constants");
  VECTOR_ADD(e->arena, e->locations, (Location)(number << LOCATION_KIND_BITS | kind));
}

static LocationKind kind_in_slot(const Node *value) {
  if (value->owed_tag == 0)
    return value->representation == REP_FLOAT ? LOCATION_FLOAT_SLOT : LOCATION_SLOT;
  return value->owed_tag == TAG_CHARACTER ? LOCATION_CHARACTER_SLOT : LOCATION_INTEGER_SLOT;
}

static LocationKind kind_in_register(const Node *value) {
  if (value->owed_tag == 0) return LOCATION_REGISTER;
  return value->owed_tag == TAG_CHARACTER ? LOCATION_CHARACTER_REGISTER : LOCATION_INTEGER_REGISTER;
}

static void add_value(Emitter *e, const Snapshot *snapshot, Node *value) {
  if (value == NULL) {
    add_location(e, LOCATION_NONE, 0);
  } else if (node_is_variable(value)) {
    if (set_has(e->now->in_slot, value->id)) {
      add_location(e, kind_in_slot(value), (uint32_t)(value->slot + LOCATION_SLOT_BIAS));
    } else {
      add_location(e, kind_in_register(value), value->reg);
    }
  } else if (node_is_constant(value)) {
    if (value->representation == REP_FLOAT) {
      value = graph_constant(e->graph, REP_TAGGED,
                             small_float_from(double_from_bits((uint64_t)value->bits)));
    }
    add_location(e, LOCATION_POOL, graph_pool_index(e->graph, value));
  } else if (node_is_virtual(value)) {
    uint32_t index = 0;
    while (snapshot->objects[index] != value) index++;
    add_location(e, LOCATION_OBJECT, index);
  } else {
    add_location(
        e, value->operation == NODE_ROOT_CONTEXT ? LOCATION_ROOT_CONTEXT : LOCATION_FRAME_ADDRESS,
        0);
  }
}

static uint32_t add_locations(Emitter *e, const Snapshot *snapshot) {
  const uint32_t first = e->locations.count;
  Node *const *values = snapshot->values;
  for (uint32_t i = 0; i < snapshot->slot_count; i++) add_value(e, snapshot, *values++);
  for (uint32_t i = 0; i < snapshot->object_count; i++) {
    const Node *object = snapshot->objects[i];
    for (uint32_t part = 0; part < LOCATIONS_PER_HEADER; part++)
      VECTOR_ADD(e->arena, e->locations, (Location)(object->header >> (16 * part)));
    VECTOR_ADD(e->arena, e->locations, object->field_count);
    for (uint32_t field = 0; field < object->field_count; field++)
      add_value(e, snapshot, *values++);
  }
  while (values < snapshot->values + snapshot->value_count) add_value(e, snapshot, *values++);
  // The checks of one instruction mostly find everything in the same places.
  const uint32_t count = e->locations.count - first;
  if (snapshot == e->last_snapshot &&
      memcmp(&e->locations.items[e->last_location], &e->locations.items[first],
             count * sizeof(Location)) == 0) {
    e->locations.count = first;
    return e->last_location;
  }
  e->last_snapshot = snapshot;
  return e->last_location = first;
}

static uint16_t scope_index(Emitter *e, Scope *scope) {
  if (scope->number == 0) {
    const uint16_t caller = scope->caller == NULL ? 0 : scope_index(e, scope->caller);
    VECTOR_ADD(e->arena, e->scopes,
               (CodeScope){scope->routine, caller, (uint16_t)scope->depth, (uint16_t)scope->base,
                           scope->return_index});
    scope->number = e->scopes.count;
  }
  return (uint16_t)(scope->number - 1);
}

void safepoints_enter_scope(Emitter *e, Scope *scope) {
  e->stretch_scope = scope;
  const uint32_t index = scope_index(e, scope);
  VECTOR_ADD(e->arena, e->stretches, (Stretch){lir_here(e->lir), index});
  lir_begin_cold(e->lir);
  VECTOR_ADD(e->arena, e->stretches, (Stretch){lir_here(e->lir), index});
  lir_end_cold(e->lir);
}

// For the return address of the call just emitted.
static Safepoint *add_safepoint(Emitter *e) {
  const Snapshot *snapshot = e->node->snapshot;
  const Safepoint safepoint = {
      .return_offset = lir_here(e->lir),
      .first_location = add_locations(e, snapshot),
      .next = snapshot->next,
      .scope = scope_index(e, snapshot->scope),
      .slot_count = (uint16_t)snapshot->slot_count,
      .object_count = (uint8_t)snapshot->object_count,
      .owed_store_count = snapshot->owed_store_count,
      .reason = e->node->reason,
      .awaits_value = snapshot->awaits_value,
  };
  VECTOR_ADD(e->arena, e->safepoints, safepoint);
  return &e->safepoints.items[e->safepoints.count - 1];
}

LirLabel safepoints_failure_label(Emitter *e) {
  if (e->node->snapshot == NULL) return edges_branch_label(e, e->block->successors[1]);
  lir_begin_cold(e->lir);
  const LirLabel label = lir_here(e->lir);
  frames_emit_leave(e);
  Safepoint *safepoint = add_safepoint(e);
  safepoint->culprit_scope = scope_index(e, e->node->scope);
  safepoint->culprit = e->node->instruction;
  lir_end_cold(e->lir);
  return label;
}

static bool is_needed(const Emitter *e, const Node *value) {
  return value->last_use == e->position || registers_is_live_after(e, value);
}

uint32_t safepoints_first_free_word(Emitter *e) {
  const Snapshot *snapshot = e->node->snapshot;
  int64_t word = e->graph->first_spill_slot;
  if (node_has(e->node, SAFEPOINT)) {
    // Rebuilt, each activation has its receiver, a Frame and its slots; the outermost's receiver
    // and arguments lie below this frame.
    const int64_t activations = snapshot->scope->depth + 1;
    word = snapshot->slot_count + activations * (1 + FRAME_WORDS - SCOPE_FIRST_SLOT) - 1 -
           e->graph->routine->argument_count;
  }
  SET_FOR_EACH(id, e->now->in_slot, e->graph->set_words) {
    const Node *value = e->graph->values[id];
    if (is_needed(e, value)) word = larger_of(word, value->slot + 1);
  }
  if (word > MAX_FRAME_WORDS) arena_refuse(e->arena, "too large a frame");
  return (uint32_t)word;
}

static bool is_in_snapshot(const Snapshot *snapshot, const Node *value) {
  for (uint32_t i = 0; i < snapshot->value_count; i++) {
    if (snapshot->values[i] == value) return true;
  }
  return false;
}

static bool keeps_objects(const Node *call) {
  for (const Node *node = call->next; node != NULL && node->reason == REASON_CHANGED;
       node = node->next) {
    if (node->operation == NODE_CHECK_SAME && !type_is(node->inputs[1]->type, KIND_IMMEDIATE))
      return true;
  }
  return false;
}

void safepoints_record_call(Emitter *e) {
  Safepoint *safepoint = add_safepoint(e);
  safepoint->keeps_objects = keeps_objects(e->node);
  safepoint->first_root = e->locations.count;
  SET_FOR_EACH(id, e->now->in_slot, e->graph->set_words) {
    const Node *value = e->graph->values[id];
    if (value->representation != REP_TAGGED || value->slot < 0 ||
        type_is(value->type, KIND_IMMEDIATE) || value == e->node)
      continue;
    if (registers_is_live_after(e, value) ||
        (value->last_use == e->position && is_in_snapshot(e->node->snapshot, value))) {
      VECTOR_ADD(e->arena, e->locations, (Location)value->slot);
    }
  }
  safepoint->root_count = (uint16_t)(e->locations.count - safepoint->first_root);
}

// ---- The finished code

static int compare_safepoints(const void *first, const void *second) {
  const uint32_t a = ((const Safepoint *)first)->return_offset;
  const uint32_t b = ((const Safepoint *)second)->return_offset;
  return (a > b) - (a < b);
}

// The labels alternate between the two sections, and ascend in each. Empty stretches are left out.
static void place_stretches(Emitter *e) {
  Stretch *placed = ARENA_NEW(e->arena, Stretch, e->stretches.count);
  uint32_t count = 0;
  for (uint32_t section = 0; section < 2; section++) {
    for (uint32_t i = section; i < e->stretches.count; i += 2) {
      const Stretch next = {lir_label_offset(e->lir, e->stretches.items[i].offset),
                            e->stretches.items[i].scope};
      if (count > 0 && placed[count - 1].offset == next.offset) count--;
      if (count == 0 || placed[count - 1].scope != next.scope) placed[count++] = next;
    }
  }
  e->stretches.items = placed;
  e->stretches.count = count;
}

// In order of falling alignment.
static void copy_maps(const Emitter *e, Code *code) {
  char *next =
      malloc(VECTOR_BYTES(e->scopes) + VECTOR_BYTES(e->graph->probes) +
             VECTOR_BYTES(e->safepoints) + VECTOR_BYTES(e->stretches) + VECTOR_BYTES(e->locations));
  if (next == NULL) arena_refuse(e->arena, "out of memory");
  code->scopes = VECTOR_COPY(&next, e->scopes);
  code->probes = VECTOR_COPY(&next, e->graph->probes);
  code->safepoints = VECTOR_COPY(&next, e->safepoints);
  code->stretches = VECTOR_COPY(&next, e->stretches);
  code->locations = VECTOR_COPY(&next, e->locations);
  code->safepoint_count = e->safepoints.count;
  code->stretch_count = e->stretches.count;
}

void safepoints_finish(Emitter *e) {
  if (lir_assemble(e->lir) == 0) arena_refuse(e->arena, "out of memory");
  for (uint32_t i = 0; i < e->safepoints.count; i++) {
    Safepoint *safepoint = &e->safepoints.items[i];
    safepoint->return_offset = lir_label_offset(e->lir, safepoint->return_offset);
  }
  if (e->safepoints.count > 1)
    qsort(e->safepoints.items, e->safepoints.count, sizeof(Safepoint), compare_safepoints);
  place_stretches(e);
  copy_maps(e, e->code);
}
