// A temporary that the code never reads again keeps its value, since a debugger may show it. Where
// it is a float on one path and nil on another, the builder boxes the float for their phi. If only
// snapshots want that phi, it can stay unboxed, with a FLOAT_HOLE for each constant.
//
//   v2 = box_float v1                     v3:f = phi v1 hole0
//   v3:t = phi v2 nil                     check(lt) v0 10 [v3]
//   check(lt) v0 10 [v3]
//
// Boxes and the phis that they flow into form a *web*, which changes as a whole. Deoptimisation
// makes an object for each unboxed value, so no snapshot may hold two values of one web: they might
// have been one object.
#include "vm/cogit/optimizer/passes/passes.h"

typedef struct Web {
  uint32_t parent;  // A Node.number plus 1; 0 for the node that stands for the web.
  bool has_box, has_constant, is_needed;
  const Snapshot *seen_in;
  const Node *seen;
} Web;

static bool is_member(const Node *node) {
  return node != NULL && (node->operation == NODE_BOX_FLOAT ||
                          (node->operation == NODE_PHI && node->representation == REP_TAGGED));
}

static Web *web_of(Web *webs, const Node *node) {
  Web *web = &webs[node->number];
  while (web->parent != 0) {
    const uint32_t grandparent = webs[web->parent - 1].parent;
    if (grandparent != 0) web->parent = grandparent;
    web = &webs[web->parent - 1];
  }
  return web;
}

static void join_inputs(Web *webs, const Node *phi) {
  for (uint32_t i = 0; i < phi->input_count; i++) {
    Web *own = web_of(webs, phi);
    Web *other = is_member(phi->inputs[i]) ? web_of(webs, phi->inputs[i]) : own;
    if (other != own) other->parent = (uint32_t)(own - webs) + 1;
  }
}

static void survey_phi(Web *webs, const Node *phi) {
  Web *web = web_of(webs, phi);
  for (uint32_t i = 0; i < phi->input_count; i++) {
    web->has_constant |= node_is_constant(phi->inputs[i]);
    web->is_needed |= !node_is_constant(phi->inputs[i]) && !is_member(phi->inputs[i]);
  }
}

static void survey_node(Graph *graph, Web *webs, const Node *node) {
  if (is_member(node)) web_of(webs, node)->has_box = true;
  for (uint32_t i = 0; i < node->input_count; i++) {
    if (is_member(node->inputs[i])) web_of(webs, node->inputs[i])->is_needed = true;
  }
  const Snapshot *snapshot = node->snapshot;
  if (!graph_first_visit(graph, node->snapshot)) return;
  for (uint32_t i = 0; i < snapshot->value_count; i++) {
    const Node *value = snapshot->values[i];
    if (!is_member(value)) continue;
    Web *web = web_of(webs, value);
    web->is_needed |= web->seen_in == snapshot && web->seen != value;
    web->seen_in = snapshot;
    web->seen = value;
  }
}

// Arithmetic never answers a signalling NaN, but memory may hold one.
static bool may_look_like_a_hole(const Node *node) {
  return node->representation == REP_FLOAT && node_info(node)->attribute == ATTRIBUTE_ACCESS;
}

static bool can_go(Web *webs, const Node *node, bool allows_holes) {
  if (!is_member(node)) return false;
  const Web *web = web_of(webs, node);
  return web->has_box && !web->is_needed && (allows_holes || !web->has_constant);
}

static void unbox_phi(Graph *graph, Node *phi) {
  phi->representation = REP_FLOAT;
  for (uint32_t i = 0; i < phi->input_count; i++) {
    if (!node_is_constant(phi->inputs[i])) continue;
    graph->has_holes = true;
    phi->inputs[i] =
        graph_constant(graph, REP_FLOAT, FLOAT_HOLE + graph_pool_index(graph, phi->inputs[i]));
  }
}

void pass_boxes(Graph *graph) {
  bool has_boxes = false;
  bool allows_holes = true;
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(node, block->first) {
      has_boxes = has_boxes || is_member(node);
      allows_holes = allows_holes && !may_look_like_a_hole(node);
    }
  }
  if (!has_boxes) return;
  Web *webs = ARENA_NEW(graph->arena, Web, graph->nodes_made);
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(phi, block->phis) {
      if (is_member(phi)) join_inputs(webs, phi);
    }
  }
  graph_begin_visit(graph);
  FOR_EACH_BLOCK(block, graph) {
    block->entry_snapshot = NULL;
    FOR_EACH_NODE(phi, block->phis) {
      if (is_member(phi)) survey_phi(webs, phi);
    }
    FOR_EACH_NODE(node, block->first) survey_node(graph, webs, node);
  }
  FOR_EACH_BLOCK(block, graph) {
    FOR_EACH_NODE(phi, block->phis) {
      if (can_go(webs, phi, allows_holes)) unbox_phi(graph, phi);
    }
    FOR_EACH_NODE(node, block->first) {
      if (can_go(webs, node, allows_holes)) node->replacement = node->inputs[0];
    }
  }
  graph_apply_replacements(graph);
}
