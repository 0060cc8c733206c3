#include "vm/cogit/optimizer/build/builder.h"

#include "vm/cogit/optimizer/build/instructions.h"

static Node *parameter(Builder *b, int32_t word) {
  Node *node = value_new(b, NODE_PARAMETER, REP_TAGGED, NULL, NULL);
  node->frame_word = word;
  return value_append(b, node);
}

// Pushes the outermost activation's own values and its first `count` slots.
static void push_parameters(Builder *b, uint32_t count) {
  const Routine *routine = b->graph->routine;
  Node *receiver = parameter(b, frame_slot_offset(routine, -1));
  receiver->type.traits = TRAIT_FOLLOWED;
  if (routine->is_block || routine->field_count > 0) receiver->type.kinds = KIND_OBJECT;
  builder_push(b, NULL);
  builder_push(b, receiver);
  builder_push(b, receiver);
  for (uint32_t slot = 0; slot < count; slot++)
    builder_push(b, parameter(b, frame_slot_offset(routine, (int32_t)slot)));
}

static void build_from_entry(Builder *b) {
  const Routine *routine = b->graph->routine;
  push_parameters(b, routine->argument_count);
  if (routine->is_block) {
    // Whoever evaluates a closure has checked that its receiver fits, and is no forwarder if so.
    Node *closure = *builder_scope_value(b, SCOPE_RECEIVER);
    Node *self = access_load(b, place_of_slot(closure, FULL_CLOSURE_RECEIVER, false));
    if (routine->field_count > 0) self->type.kinds = KIND_OBJECT;
    *builder_scope_value(b, SCOPE_SELF) = routine->field_count > 0 ? value_followed(b, self) : self;
    for (uint32_t i = 0; i < routine->copied_count; i++) {
      builder_push(b, access_load(b, place_of_slot(closure, FULL_CLOSURE_FIRST_COPIED + i, true)));
    }
  }
  instructions_activate(b);
  if (routine->error_temp != NO_ERROR_TEMP) {
    *builder_scope_value(b, SCOPE_FIRST_SLOT + routine->error_temp) =
        value_append(b, value_new(b, NODE_PRIMITIVE_ERROR, REP_TAGGED, NULL, NULL));
  }
  State *paths = branch_on_node(b, value_new(b, NODE_CHECK_STACK, REP_NONE, NULL, NULL), 0);
  State *quiet = b->state;
  builder_resume(b, paths);
  value_call(b, NODE_SERVE_EVENTS, NULL, 0, routine->first_instruction, false);
  b->state->next = quiet;
  quiet->next = NULL;
  merge_paths(b, b->state);
  instructions_run(b, routine->first_instruction, routine->instruction_count - 1, false);
}

// The rest of each enclosing loop's current turn comes first, and then that loop as a whole.
static void build_from_loop(Builder *b) {
  const Routine *routine = b->graph->routine;
  Scope *scope = b->scope;
  uint32_t start = (uint32_t)(b->graph->loop_entry - routine->instructions);
  push_parameters(b, b->graph->loop_entry->depth);
  if (routine->is_block) {
    Node *self = parameter(b, offsetof(Frame, self) / sizeof(Oop));
    if (routine->field_count > 0) self->type.kinds = KIND_OBJECT;
    *builder_scope_value(b, SCOPE_SELF) = self;
  }
  for (uint32_t header = start; header-- > 0;) {
    if (scope->loop_ends[header] < start) continue;
    instructions_run(b, start, scope->loop_ends[header], false);
    scope->pending[header] = scope->back_edges[header];
    scope->back_edges[header] = NULL;
    start = header;
  }
  instructions_run(b, start, routine->instruction_count - 1, false);
}

static bool has_guessed_wrong_often(const Builder *b) {
  enum { MOST_WRONG_GUESSES = 3 };
  const OptimizerNotes *notes = &b->root->notes;
  uint32_t count = 0;
  for (uint32_t i = 0; i < notes->failure_count; i++) count += notes->failures[i].is_unstable;
  return count > MOST_WRONG_GUESSES || b->views->is_cautious;
}

void graph_build(Broker *broker, FILE *trace) {
  Graph *graph = broker->graph;
  Builder builder = {.graph = graph,
                     .broker = broker,
                     .views = broker->views,
                     .root = broker_routine(broker, graph->routine),
                     .arena = graph->arena,
                     .is_tracing = trace != NULL};
  Builder *b = &builder;
  b->is_all_unstable = has_guessed_wrong_often(b);
  graph->nil = b->views->nil;
  graph->false_object = b->views->false_object;
  graph->true_object = b->views->true_object;
  b->nil = value_constant(b, graph->nil);
  b->frame_address = graph_new_node(graph, NODE_FRAME_ADDRESS, REP_TAGGED, 0);
  b->root_context = graph_new_node(graph, NODE_ROOT_CONTEXT, REP_TAGGED, 0);
  b->state = state_new(b, graph_new_block(graph, 0));
  b->state->frequency = 1;
  instructions_enter(b, graph->routine, 0);
  if (graph->loop_entry == NULL) {
    graph->first_spill_slot = offsetof(Frame, next) / sizeof(Oop);
    if (graph->routine->kind == ROUTINE_PLAIN) graph->own_callee = graph->routine;
    build_from_entry(b);
  } else {
    graph->first_spill_slot = (uint32_t)frame_slot_offset(graph->routine, graph->loop_entry->depth);
    build_from_loop(b);
  }
  graph->instruction_count = b->progress.instructions;
  graph->spared = ~b->progress.written;
  graph->probes.count = b->progress.probes;
  graph->inlined_count = b->progress.inlined;
  for (uint32_t i = 0; i < b->progress.trace_lines; i++) fputs(b->trace.items[i], trace);
}
