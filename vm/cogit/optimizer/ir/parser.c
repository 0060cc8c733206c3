#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "vm/cogit/optimizer/ir/text.h"

// Values and blocks may be named before they are defined, so each has its place from the start.
enum { MAX_NAMED = 256, MAX_LISTED = 16 };

typedef struct Parser {
  Graph *graph;
  const char *next;
  Node *variables[MAX_NAMED];
} Parser;

_Noreturn static void give_up(const Parser *p) { arena_refuse(p->graph->arena, p->next); }

static bool accept(Parser *p, const char *text) {
  p->next += strspn(p->next, " ");
  const size_t length = strlen(text);
  if (strncasecmp(p->next, text, length) != 0) return false;
  p->next += length;
  return true;
}

static void expect(Parser *p, const char *text) {
  if (!accept(p, text)) give_up(p);
}

static bool accept_word(Parser *p, const char *word) {
  const char *start = p->next;
  if (accept(p, word) && !isalnum((unsigned char)*p->next) && *p->next != '_') return true;
  p->next = start;
  return false;
}

static bool is_at_number(Parser *p) {
  accept(p, "");
  return isdigit((unsigned char)p->next[*p->next == '-']);
}

static int64_t read_number(Parser *p) {
  if (!is_at_number(p)) give_up(p);
  char *end;
  const int64_t number = (int64_t)strtoull(p->next, &end, 0);
  p->next = end;
  return number;
}

static uint32_t read_name(Parser *p) {
  const uint64_t number = (uint64_t)read_number(p);
  if (number >= MAX_NAMED) give_up(p);
  return (uint32_t)number;
}

static Node *read_variable(Parser *p) {
  const uint32_t number = read_name(p);
  if (p->variables[number] == NULL) {
    p->variables[number] = graph_new_node(p->graph, NODE_PHI, REP_TAGGED, MAX_LISTED);
    p->variables[number]->number = number;
  }
  return p->variables[number];
}

static Block *read_block(Parser *p) {
  const uint32_t id = read_name(p);
  while (p->graph->blocks.count <= id) graph_new_block(p->graph, MAX_LISTED);
  return p->graph->blocks.items[id];
}

static uint32_t read_blocks(Parser *p, const char *arrow, Block **blocks, uint32_t capacity) {
  uint32_t count = 0;
  for (const bool has_any = accept(p, arrow); has_any && count < capacity && accept(p, "b");)
    blocks[count++] = read_block(p);
  return count;
}

static bool read_value(Parser *p, Node **value) {
  Graph *graph = p->graph;
  char *end;
  if (accept(p, "v")) {
    *value = read_variable(p);
  } else if (accept(p, "_")) {
    *value = NULL;
  } else if (accept(p, "nil")) {
    *value = graph_constant(graph, REP_TAGGED, graph->nil);
  } else if (accept(p, "true")) {
    *value = graph_constant(graph, REP_TAGGED, graph->true_object);
  } else if (accept(p, "false")) {
    *value = graph_constant(graph, REP_TAGGED, graph->false_object);
  } else if (accept(p, "#")) {
    *value = graph_constant(graph, REP_RAW, (uint64_t)read_number(p));
  } else if (accept(p, "@")) {
    *value = graph_constant(graph, REP_TAGGED, (uint64_t)read_number(p));
  } else if (accept(p, "f")) {
    *value = graph_constant(graph, REP_FLOAT, double_to_bits(strtod(p->next, &end)));
    p->next = end;
  } else if (is_at_number(p)) {
    *value = graph_constant(graph, REP_TAGGED, small_integer_from(read_number(p)));
  } else {
    return false;
  }
  return true;
}

static uint32_t read_values(Parser *p, Node **values) {
  uint32_t count = 0;
  while (count < MAX_LISTED && read_value(p, &values[count])) count++;
  return count;
}

static Snapshot *read_snapshot(Parser *p) {
  if (!accept(p, "[")) return NULL;
  Snapshot *snapshot = ARENA_NEW(p->graph->arena, Snapshot, 1);
  snapshot->values = ARENA_NEW(p->graph->arena, Node *, MAX_LISTED);
  snapshot->slot_count = snapshot->value_count = read_values(p, snapshot->values);
  expect(p, "]");
  return snapshot;
}

static uint64_t read_part(Parser *p, PartStyle style) {
  const char *name;
  for (uint64_t value = 0; (name = attribute_value_name(style, value)) != NULL; value++) {
    if (accept_word(p, name)) return value;
  }
  return (uint64_t)read_number(p);
}

static void read_operation(Parser *p, Node *node) {
  node->operation = 0;
  while (!accept_word(p, node_info(node)->name)) {
    if (++node->operation == NODE_OPERATION_COUNT) give_up(p);
  }
  const AttributePart *part = attribute_parts((NodeOperation)node->operation);
  if (part->style == STYLE_END) return;
  for (expect(p, "("); part->style != STYLE_END; part++) {
    const uint64_t value = read_part(p, part->style);
    memcpy((char *)node + part->offset, &value, part->size);
  }
  expect(p, ")");
}

static void read_type(Parser *p, Node *node) {
  if (!accept(p, "{")) return;
  if (accept(p, "class")) {
    node->type = type_of_instance((uint32_t)read_number(p), 0);
  } else {
    const int64_t min = is_at_number(p) ? read_number(p) : SMALL_INTEGER_MIN;
    expect(p, "..");
    node->type = type_of_range(min, is_at_number(p) ? read_number(p) : SMALL_INTEGER_MAX);
  }
  expect(p, "}");
}

static void read_hints(Parser *p, Node *node) {
  for (; accept(p, "<"); expect(p, ">")) {
    if (accept(p, "of")) node->owner_class = (uint32_t)read_number(p);
    if (accept(p, "spares")) node->spared = (SlotSet)read_number(p);
    node->may_be_key |= accept(p, "key");
    node->is_unstable |= accept(p, "unstable");
  }
}

static void read_node(Parser *p, Block *block) {
  Node *node =
      accept(p, "v") ? read_variable(p) : graph_new_node(p->graph, NODE_PHI, REP_NONE, MAX_LISTED);
  if (node->representation != REP_NONE) {
    expect(p, ":");
    node->representation = accept(p, "r") ? REP_RAW : accept(p, "f") ? REP_FLOAT : REP_TAGGED;
    expect(p, node->representation == REP_TAGGED ? "t =" : "=");
  }
  read_operation(p, node);
  node->input_count = (uint16_t)read_values(p, node->inputs);
  read_type(p, node);
  read_hints(p, node);
  node->snapshot = read_snapshot(p);
  block->successor_count = read_blocks(p, "->", block->successors, 2);
  if (is_at_number(p)) {
    block->failure_probability = (float)read_number(p) / 100;
    expect(p, "%");
  }
  if (node->operation != NODE_PHI) {
    block_append(block, node);
    return;
  }
  Node **link = &block->phis;
  while (*link != NULL) link = &(*link)->next;
  *link = node;
}

static Block *read_block_start(Parser *p) {
  Block *block = read_block(p);
  block->predecessor_count = read_blocks(p, "<-", block->predecessors, MAX_LISTED);
  block->is_loop_header = block->predecessor_count > 1 && block->predecessors[1]->id >= block->id;
  block->entry_snapshot = read_snapshot(p);
  block->failure_probability = 0.5F;
  expect(p, ":");
  return block;
}

static void read_lines(Parser *p) {
  expect(p, "b");
  Block *block = read_block_start(p);
  for (expect(p, "\n"); *p->next != 0; expect(p, "\n")) {
    if (*p->next == 'b') {
      p->next++;
      block = read_block_start(p);
    } else {
      read_node(p, block);
    }
  }
}

const char *graph_parse(Graph *graph, const char *text) {
  if (sigsetjmp(graph->arena->on_refusal, 0) != 0) return graph->arena->refusal;
  Parser *p = ARENA_NEW(graph->arena, Parser, 1);
  p->graph = graph;
  p->next = text;
  graph->nodes_made = MAX_NAMED;
  read_lines(p);
  return NULL;
}
