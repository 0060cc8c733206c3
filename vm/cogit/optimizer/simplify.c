// Removes phis that always have one value, and nodes that nothing needs.
#include "vm/cogit/optimizer/graph.h"

typedef VECTOR(Node *) Worklist;

static Node *resolved(Node *node) {
  while (node != NULL && node->replacement != NULL) node = node->replacement;
  return node;
}

static bool replace_if_redundant(Node *phi) {
  Node *only = NULL;
  for (uint32_t i = 0; i < phi->input_count; i++) {
    Node *input = resolved(phi->inputs[i]);
    if (input == phi || input == only) continue;
    if (only != NULL) return false;
    only = input;
  }
  phi->replacement = only;
  return true;
}

static void remove_redundant_phis(const Graph *graph) {
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
      for (Node *phi = graph->blocks.items[i]->phis; phi != NULL; phi = phi->next) {
        if (phi->replacement == NULL && replace_if_redundant(phi)) changed = true;
      }
    }
  }
}

static void mark(Graph *graph, Worklist *work, Node **values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    Node *node = values[i] = resolved(values[i]);
    if (!node_is_variable(node) || node->is_live) continue;
    node->is_live = true;
    VECTOR_ADD(graph->arena, *work, node);
  }
}

static Node *sweep(Node **list) {
  Node *last = NULL;
  while (*list != NULL) {
    if ((*list)->is_live) {
      last = *list;
      list = &last->next;
    } else {
      *list = (*list)->next;
    }
  }
  return last;
}

void graph_simplify(Graph *graph) {
  remove_redundant_phis(graph);
  Worklist work = {0};
  for (uint32_t i = 0; i < graph->blocks.count; i++) {
    Block *block = graph->blocks.items[i];
    block->is_loop_header = block->is_loop_header && block->predecessor_count > 1;
    for (Node *node = block->first; node != NULL; node = node->next) {
      // Later nodes rely on a check having passed, even if its result is unused.
      Node *root = node;
      if (node_has_effect(node) || node->snapshot != NULL || node == block->last)
        mark(graph, &work, &root, 1);
    }
  }
  while (work.count > 0) {
    Node *node = work.items[--work.count];
    mark(graph, &work, node->inputs, node->input_count);
    if (node->snapshot != NULL && !node->snapshot->is_simplified) {
      node->snapshot->is_simplified = true;
      mark(graph, &work, node->snapshot->values, node->snapshot->value_count);
    }
  }
  for (uint32_t i = 0; i < graph->blocks.count; i++) {
    Block *block = graph->blocks.items[i];
    sweep(&block->phis);
    block->last = sweep(&block->first);
  }
}
