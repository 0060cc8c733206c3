#include "vm/cogit/optimizer/build/loops.h"

#include "vm/cogit/optimizer/build/instructions.h"
#include "vm/runtime/sends/short_cuts.h"

enum {
  HINT_BUCKETS = 256,
  MAX_HEADER_PREDECESSORS = 3,
  MAX_PEELED_INSTRUCTIONS = 500,
  MAX_UNROLLED_TURNS = 4,
  MAX_UNROLLED_INSTRUCTIONS = 160,
  LOOP_WEIGHT = 6
};

// About one value or virtual field at one header, or about the loop itself.
typedef struct LoopHint {
  struct LoopHint *next;
  uint64_t key;
  bool changes, escapes, is_tagged;
  Type type;  // No kinds until something has been seen.
  bool is_not_peeled, is_not_unrolled;
  SlotSet written;
} LoopHint;

// An unboxed float of the header, and what it is on one edge.
typedef struct FloatPair {
  Node *assumed, *actual;
  uint64_t key;
} FloatPair;

typedef struct Header {
  Builder *b;
  uint64_t key;
  uint32_t first, last;  // Instructions.
  bool is_inner;
  Block *block;
  State *assumed;
  bool holds;
  // The virtual objects visited so far, and at a back edge what stands in their place.
  Node *objects[MAX_VIRTUAL_OBJECTS], *successors[MAX_VIRTUAL_OBJECTS];
  uint64_t object_keys[MAX_VIRTUAL_OBJECTS];
  uint32_t object_count;
  VECTOR(FloatPair) floats;  // On the edge being visited.
} Header;

typedef struct Checkpoint {
  State *state;
  Node *last_node;
  uint32_t block_count;
  struct Progress progress;
} Checkpoint;

static uint64_t subkey(uint64_t key, uint64_t index) {
  key = (key + index + 1) * UINT64_C(0x9E3779B97F4A7C15);
  return key ^ key >> 29;
}

static LoopHint *hint_at(Builder *b, uint64_t key, bool create) {
  if (b->loop_hints == NULL) b->loop_hints = ARENA_NEW(b->arena, LoopHint *, HINT_BUCKETS);
  LoopHint **bucket = &b->loop_hints[key % HINT_BUCKETS];
  LoopHint *hint = *bucket;
  while (hint != NULL && hint->key != key) hint = hint->next;
  if (hint == NULL && create) {
    hint = ARENA_NEW(b->arena, LoopHint, 1);
    hint->key = key;
    hint->next = *bucket;
    *bucket = hint;
  }
  return hint;
}

// ---- Going back

static Checkpoint checkpoint_here(Builder *b) {
  return (Checkpoint){state_copy(b, b->state), b->state->block->last, b->graph->blocks.count,
                      b->progress};
}

static void drop_paths(Builder *b, State **paths, uint32_t first_block) {
  while (*paths != NULL) {
    State *path = *paths;
    if (path->block->id >= first_block) {
      *paths = path->next;
      state_free(b, path);
    } else {
      paths = &path->next;
    }
  }
}

static void roll_back(Builder *b, const Checkpoint *checkpoint) {
  for (Scope *scope = b->scope; scope != NULL; scope = scope->caller) {
    for (uint32_t i = 0; i < scope->routine->instruction_count; i++) {
      drop_paths(b, &scope->pending[i], checkpoint->block_count);
      if (scope->back_edges != NULL) drop_paths(b, &scope->back_edges[i], checkpoint->block_count);
    }
  }
  Block *block = checkpoint->state->block;
  block->last = checkpoint->last_node;
  *(block->last == NULL ? &block->first : &block->last->next) = NULL;
  block->successor_count = 0;
  b->graph->blocks.count = checkpoint->block_count;
  b->progress = checkpoint->progress;
  builder_resume(b, state_copy(b, checkpoint->state));
}

// ---- Opening a header

// The index of a visited object, or object_count.
static uint32_t find_object(const Header *h, Node *const *list, const Node *object) {
  uint32_t index = 0;
  while (index < h->object_count && list[index] != object) index++;
  return index;
}

static bool visit_object(Header *h, Node *object, uint64_t key) {
  if (find_object(h, h->objects, object) < h->object_count) return false;
  h->object_keys[h->object_count] = key;
  h->objects[h->object_count++] = object;
  return true;
}

static LoopHint *contradict(Header *h, uint64_t key) {
  h->holds = false;
  return hint_at(h->b, key, true);
}

// Answers false if the header's float has been met before on this edge. Those that do not
// correspond one to one with the edge's are boxed from the next attempt on.
static bool pair_floats(Header *h, Node *assumed, Node *actual, uint64_t key) {
  for (uint32_t i = 0; i < h->floats.count; i++) {
    const FloatPair *known = &h->floats.items[i];
    if (known->assumed == assumed && known->actual == actual) return false;
    if (known->assumed == assumed ||
        (known->actual == actual && node_is_float_with_identity(actual))) {
      contradict(h, known->key)->is_tagged = contradict(h, key)->is_tagged = true;
      return false;
    }
  }
  VECTOR_ADD(h->b->arena, h->floats, (FloatPair){assumed, actual, key});
  return true;
}

// Answers whether it allocated an object, or boxed a float, that is known not to stay virtual.
static bool allocate_escaping(Header *h, Node *const *values, uint32_t count, uint64_t key) {
  for (uint32_t i = 0; i < count; i++) {
    Node *value = values[i];
    if (!node_is_virtual(value) && !node_is_float_with_identity(value)) continue;
    const LoopHint *hint = hint_at(h->b, subkey(key, i), false);
    if (hint != NULL && (node_is_virtual(value) ? hint->escapes : hint->is_tagged)) {
      value_tagged(h->b, value);
      return true;
    }
    if (!node_is_virtual(value)) continue;
    if (visit_object(h, value, subkey(key, i)) &&
        allocate_escaping(h, state_find_object(h->b->state, value)->fields, value->field_count,
                          subkey(key, i))) {
      return true;
    }
  }
  return false;
}

// Keeps only the lower bounds that spare checks of indices, so that types settle quickly.
static Type widen(Type type) {
  type.min = type.min >= 1 ? 1 : type.min == 0 ? 0 : SMALL_INTEGER_MIN;
  type.max = SMALL_INTEGER_MAX;
  type.traits &= TRAIT_FOLLOWED;
  if (type_is(type, KIND_BOOLEAN)) return type_of_kinds(KIND_BOOLEAN);
  const bool is_plain =
      type.kinds == KIND_INTEGER || type.kinds == KIND_CHARACTER || type.kinds == KIND_OBJECT;
  return is_plain ? type : type_of_kinds(KIND_ANY);
}

static Node *new_phi(Header *h, Node *first) {
  Node *phi = graph_new_node(h->b->graph, NODE_PHI, (Representation)first->representation,
                             MAX_HEADER_PREDECESSORS);
  phi->input_count = 1;
  phi->inputs[0] = first;
  phi->block = h->block;
  phi->next = h->block->phis;
  return h->block->phis = phi;
}

// The references to one float that change are expected to change together.
static Node *open_float(Header *h, Node *value, uint64_t key, bool changes) {
  Node *assumed = changes ? h->block->phis : value;
  while (changes && assumed != NULL && assumed->inputs[0] != value) assumed = assumed->next;
  if (assumed == NULL) assumed = new_phi(h, value);
  pair_floats(h, assumed, value, key);
  return assumed;
}

static Node *open_value(Header *h, Node *value, uint64_t key, bool is_assigned) {
  Builder *b = h->b;
  const LoopHint *hint = hint_at(b, key, false);
  const bool changes = is_assigned || (hint != NULL && hint->changes);
  if (node_is_float_with_identity(value)) return open_float(h, value, key, changes);
  if (value == NULL || node_is_virtual(value) || !changes) return value;
  if (float_can_be_unboxed(b->state, value) && (hint == NULL || !hint->is_tagged))
    return new_phi(h, float_unboxed(b, value));
  Node *phi = new_phi(h, value->representation == REP_FLOAT ? float_box(b, value) : value);
  Type type = builder_type(b, value);
  type = widen(hint != NULL ? type_join(type, hint->type) : type);
  phi->type = type_after_call(type);
  state_refine(h->assumed, phi, type);
  return phi;
}

static bool is_assigned(const Header *h, uint32_t value_index) {
  const Scope *scope = h->b->scope;
  if (value_index < scope->base + SCOPE_FIRST_SLOT) return false;
  for (uint32_t i = h->first; i <= h->last; i++) {
    const Instruction *instruction = &scope->routine->instructions[i];
    if (instruction->operation == OP_STORE_TEMP &&
        scope->base + SCOPE_FIRST_SLOT + instruction->index == value_index)
      return true;
  }
  return false;
}

static void open_header(Header *h, SlotSet written) {
  Builder *b = h->b;
  State *entry = b->state;
  do {
    h->object_count = 0;
  } while (allocate_escaping(h, entry->values, entry->top, h->key));
  h->block = graph_new_block(b->graph, MAX_HEADER_PREDECESSORS);
  h->block->is_loop_header = true;
  h->block->entry_snapshot = state_snapshot(b, h->first, false);
  h->holds = true;
  h->floats.count = 0;
  State *assumed = h->assumed = state_copy(b, entry);
  assumed->block = h->block;
  if (h->is_inner) {
    state_forget_slots(assumed, written);
  } else {
    state_forget_heap(assumed);
    assumed->frequency *= LOOP_WEIGHT;
  }
  for (uint32_t i = 0; i < entry->top; i++) {
    assumed->values[i] = open_value(h, entry->values[i], subkey(h->key, i), is_assigned(h, i));
  }
  assumed->object_count = h->object_count;
  for (uint32_t i = 0; i < h->object_count; i++) {
    Node *object = h->objects[i];
    Node **fields = arena_copy(b->arena, state_find_object(entry, object)->fields,
                               object->field_count * sizeof(Node *));
    // Most arrays that are virtual here are temp vectors, made because a block assigns to them.
    const bool is_vector = object->type.class_index == CLASS_INDEX_ARRAY;
    for (uint32_t field = 0; field < object->field_count; field++) {
      fields[field] = open_value(h, fields[field], subkey(h->object_keys[i], field), is_vector);
    }
    assumed->objects[i] = (VirtualObject){object, fields, NULL};
  }
  branch_to(b, entry, h->block);
  state_free(b, entry);
  builder_resume(b, state_copy(b, assumed));
}

// ---- Closing it

static bool is_own_phi(const Header *h, const Node *node) {
  return node != NULL && node->operation == NODE_PHI && node->block == h->block;
}

static void close_value(Header *h, Node *assumed, Node *actual, uint64_t key) {
  Builder *b = h->b;
  if (!is_own_phi(h, assumed)) {
    if (actual == assumed) {
      if (node_is_float_with_identity(actual)) pair_floats(h, assumed, actual, key);
      return;
    }
    if (actual->operation == NODE_BOX_FLOAT && actual->inputs[0] == assumed) {
      if (node_is_float_with_identity(assumed)) contradict(h, key)->is_tagged = true;
      return;
    }
    LoopHint *hint = contradict(h, key);
    hint->changes = true;
    hint->type = type_join(hint->type, builder_type(b, actual));
    hint->is_tagged = hint->is_tagged || !float_can_be_unboxed(b->state, actual);
  } else if (assumed->representation == REP_FLOAT) {
    if (!float_can_be_unboxed(b->state, actual)) {
      contradict(h, key)->is_tagged = true;
    } else if (pair_floats(h, assumed, actual, key)) {
      assumed->inputs[assumed->input_count++] = float_unboxed(b, actual);
    }
  } else if (type_includes(state_type(h->assumed, assumed), builder_type(b, actual))) {
    assumed->inputs[assumed->input_count++] =
        actual->representation == REP_FLOAT ? float_box(b, actual) : actual;
  } else {
    LoopHint *hint = contradict(h, key);
    hint->type = type_join(hint->type, builder_type(b, actual));
  }
}

// Walks the header's values and the back edge's side by side. The first walks allocate what the
// header takes to be real, and answer true when they have; the last fills the phis.
static bool close_values(Header *h, Node *const *assumed, Node *const *actual, uint32_t count,
                         uint64_t key, bool is_last) {
  Builder *b = h->b;
  for (uint32_t i = 0; i < count; i++) {
    const uint64_t own_key = subkey(key, i);
    if (!node_is_virtual(assumed[i])) {
      if (is_last) {
        close_value(h, assumed[i], actual[i], own_key);
      } else if (node_is_virtual(actual[i]) ||
                 (node_is_float_with_identity(actual[i]) && is_own_phi(h, assumed[i]) &&
                  assumed[i]->representation == REP_TAGGED)) {
        value_tagged(b, actual[i]);
        return true;
      }
      continue;
    }
    const uint32_t known = find_object(h, h->objects, assumed[i]);
    if (!virtual_are_alike(assumed[i], actual[i]) ||
        find_object(h, h->successors, actual[i]) != known) {
      if (is_last) contradict(h, own_key)->escapes = true;
    } else if (visit_object(h, assumed[i], own_key)) {
      h->successors[known] = actual[i];
      if (close_values(h, state_find_object(h->assumed, assumed[i])->fields,
                       state_find_object(b->state, actual[i])->fields, assumed[i]->field_count,
                       own_key, is_last)) {
        return true;
      }
    }
  }
  return false;
}

// Ends the current path with a jump to the header.
static void close_header(Header *h) {
  State *state = h->b->state;
  do {
    h->object_count = 0;
  } while (close_values(h, h->assumed->values, state->values, state->top, h->key, false));
  h->object_count = h->floats.count = 0;
  close_values(h, h->assumed->values, state->values, state->top, h->key, true);
  branch_to(h->b, state, h->block);
  builder_abandon(h->b);
}

// Goes back to `quiet` unless an event is due, and else serves it and goes back to `general`.
static void jump_back(Header *quiet, Header *general) {
  Builder *b = quiet->b;
  State *interrupted = branch_on_node(b, value_new(b, NODE_CHECK_STACK, REP_NONE, NULL, NULL), 0);
  close_header(quiet);
  if (!quiet->holds) {
    state_free(b, interrupted);
    return;
  }
  builder_resume(b, interrupted);
  value_call(b, NODE_SERVE_EVENTS, NULL, 0, general->first, false);
  close_header(general);
}

// Leaves the state at the back edge, if that is reached.
static void build_body(const Header *h) {
  Builder *b = h->b;
  builder_suspend(b, &b->scope->pending[h->first]);
  instructions_run(b, h->first, h->last, true);
  State *paths = b->scope->back_edges[h->first];
  b->scope->back_edges[h->first] = NULL;
  merge_paths(b, paths);
}

static bool any_must_be_made(Node *const *assumed, Node *const *actual, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (assumed[i] != NULL && assumed[i]->operation == NODE_PHI &&
        assumed[i]->representation == REP_TAGGED &&
        (node_is_virtual(actual[i]) || actual[i]->representation == REP_FLOAT))
      return true;
  }
  return false;
}

// Whether going back to the header would box a float or allocate an object, as when a temporary is
// nil in the first turn.
static bool would_make_objects(const Header *h) {
  State *state = h->b->state;
  if (any_must_be_made(h->assumed->values, state->values, state->top)) return true;
  for (uint32_t i = 0; i < state->object_count; i++) {
    const VirtualObject *actual = &state->objects[i];
    for (uint32_t j = 0; j < h->assumed->object_count && actual->real == NULL; j++) {
      const VirtualObject *assumed = &h->assumed->objects[j];
      if (assumed->identity == actual->identity &&
          any_must_be_made(assumed->fields, actual->fields, actual->identity->field_count))
        return true;
    }
  }
  return false;
}

// Answers false, having changed nothing, if the second copy turns out to make calls.
static bool build_inner_loop(Header *outer, LoopHint *hint) {
  Builder *b = outer->b;
  Header inner = {.b = b,
                  .key = subkey(outer->key, UINT32_MAX),
                  .first = outer->first,
                  .last = outer->last,
                  .is_inner = true};
  const Checkpoint checkpoint = checkpoint_here(b);
  for (;;) {
    hint->written |= b->progress.written;
    open_header(&inner, hint->written);
    build_body(&inner);
    if (b->progress.calls != checkpoint.progress.calls) {
      hint->is_not_peeled = true;
    } else if ((b->progress.written & ~hint->written) != 0) {
      hint->written |= b->progress.written;
    } else {
      if (b->state != NULL) jump_back(&inner, outer);
      if (inner.holds) break;
    }
    if (b->state != NULL) state_free(b, b->state);
    state_free(b, inner.assumed);
    roll_back(b, &checkpoint);
    if (hint->is_not_peeled) return false;
  }
  state_free(b, inner.assumed);
  state_free(b, checkpoint.state);
  return true;
}

// The paths that leave a loop are together as frequent as its entry.
static void scale_exits(Builder *b, const Checkpoint *entry) {
  float total = 0;
  for (int pass = 0; pass < 2; pass++) {
    for (const Scope *scope = b->scope; scope != NULL; scope = scope->caller) {
      for (uint32_t i = 0; i < scope->routine->instruction_count; i++) {
        for (State *path = scope->pending[i]; path != NULL; path = path->next) {
          if (path->block->id < entry->block_count) continue;
          if (pass == 0) total += path->frequency;
          if (pass == 1 && total > 0) path->frequency *= entry->state->frequency / total;
        }
      }
    }
  }
}

// ---- Loops of a few turns

// The integer that the instruction would push, if that is known.
static const Node *known_integer(Builder *b, uint32_t index) {
  const Instruction *instruction = &b->scope->routine->instructions[index];
  const Node *value = NULL;
  if (instruction->operation == OP_PUSH_TEMP)
    value = *builder_scope_value(b, SCOPE_FIRST_SLOT + instruction->index);
  if (instruction->operation == OP_PUSH_CONSTANT &&
      oop_is_small_integer(b->scope->view->operands[index].literal))
    value = value_constant(b, b->scope->view->operands[index].literal);
  return value != NULL && node_is_constant(value) && value->type.kinds == KIND_INTEGER ? value
                                                                                       : NULL;
}

// Of a loop that begins as to:do: does, from its present state; -1 if that does not tell.
static int64_t turns_left(const Header *h) {
  const Instruction *test = &h->b->scope->routine->instructions[h->first + 2];
  if (h->first + 2 >= h->last || test->operation != OP_SEND_SPECIAL ||
      short_cut_operator(test) != OPERATOR_LESS_OR_EQUAL)
    return -1;
  const Node *counter = known_integer(h->b, h->first);
  const Node *limit = known_integer(h->b, h->first + 1);
  return counter != NULL && limit != NULL ? larger_of(limit->type.min - counter->type.min + 1, 0)
                                          : -1;
}

// Builds one turn after another, so that indices are constants and a new Array stays virtual.
// Answers false, having changed nothing, unless the loop has ended within a few small turns.
static bool unroll(const Header *h, const Checkpoint *entry) {
  Builder *b = h->b;
  const int64_t turns = turns_left(h);
  if (turns < 0 || turns > MAX_UNROLLED_TURNS) return false;
  // What roll_back drops is known by its blocks.
  Block *block = graph_new_block(b->graph, 1);
  branch_to(b, b->state, block);
  b->state->block = block;
  for (int64_t left = turns; b->state != NULL; left--) {
    const int64_t size = b->progress.instructions - entry->progress.instructions;
    if (left < 0 || turns_left(h) != left ||
        (turns > 1 && size * turns > MAX_UNROLLED_INSTRUCTIONS * (turns - left))) {
      state_free(b, b->state);
      roll_back(b, entry);
      return false;
    }
    build_body(h);
  }
  return true;
}

void loop_build(Builder *b, uint32_t header) {
  Header outer = {.b = b,
                  .key = subkey(b->scope->key, header),
                  .first = header,
                  .last = b->scope->loop_ends[header]};
  LoopHint *hint = hint_at(b, outer.key, true);
  const Checkpoint checkpoint = checkpoint_here(b);
  if (!hint->is_not_unrolled && unroll(&outer, &checkpoint)) {
    state_free(b, checkpoint.state);
    return;
  }
  hint->is_not_unrolled = true;
  for (;;) {
    b->progress.written = 0;
    open_header(&outer, 0);
    build_body(&outer);
    if (b->state != NULL) {
      const bool is_worth_peeling =
          !hint->is_not_peeled && b->progress.calls == checkpoint.progress.calls &&
          b->progress.instructions - checkpoint.progress.instructions <= MAX_PEELED_INSTRUCTIONS &&
          would_make_objects(&outer);
      // The second copy may inline what the first did, and takes nothing from what follows.
      const uint32_t size = b->progress.instructions;
      b->progress.instructions = checkpoint.progress.instructions;
      if (!is_worth_peeling || !build_inner_loop(&outer, hint)) jump_back(&outer, &outer);
      b->progress.instructions = size;
    }
    state_free(b, outer.assumed);
    if (outer.holds) break;
    roll_back(b, &checkpoint);
  }
  b->progress.written |= checkpoint.progress.written;
  scale_exits(b, &checkpoint);
  state_free(b, checkpoint.state);
}
