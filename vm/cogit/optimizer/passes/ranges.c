// Induction ranges. A loop's counter goes one way, from its first value to a limit that the loop
// tests. So a check of bounds or of overflow that holds at those two ends holds in every turn, and
// is made of them, before the loop.
//
//   b0: goto -> b1                        b0: check(le) v1 v2 [b1's entry]
//   b1: v3 = phi 1 v4                         v5 = checked(add_overflow) v1 #8 [b1's entry]
//       check(le) v3 v1 -> b2 b3              goto -> b1
//   b2: check(le) v3 v2 [...]             b1: v3 = phi 1 v4
//       v4 = checked(add_overflow) v3 #8      check(le) v3 v1 -> b2 b3
//                                         b2: v4 = binary(add) v3 #8
//
// The builder needs none of this where the limit is the size itself. A loop that ends early may
// never have reached the limit, so the new checks can fail as those of hoisting.c can.
//
// An element at the counter plus a constant is addressed from the counter itself.
#include "vm/cogit/optimizer/passes/passes.h"

enum { LARGEST_OFFSET = 1 << 24, ONE = 1 << TAG_BITS };
static const float least_turns = 3;

// The word `base` + `offset`.
typedef struct Sum {
  Node *base;
  int64_t offset;
} Sum;

typedef struct Counter {
  Graph *graph;
  Block **homes;  // By Node.number.
  const Loop *loop;
  Node *phi;
  Sum lowest, highest;
} Counter;

// 1 if the node adds its second operand to its first, -1 if it subtracts it, otherwise 0.
static int sign_of(const Node *node) {
  if (node_info(node)->attribute != ATTRIBUTE_OPCODE) return 0;
  if (node->opcode == LIR_ADD || node->opcode == LIR_ADD_OVERFLOW) return 1;
  return node->opcode == LIR_SUB || node->opcode == LIR_SUB_OVERFLOW ? -1 : 0;
}

static Sum as_sum(Node *value) {
  Sum sum = {value, 0};
  while (sign_of(sum.base) != 0 && sum.base->inputs[1]->representation == REP_RAW &&
         node_is_constant(sum.base->inputs[1]) && sum.base->inputs[1]->bits > -LARGEST_OFFSET &&
         sum.base->inputs[1]->bits < LARGEST_OFFSET) {
    sum.offset += sign_of(sum.base) * sum.base->inputs[1]->bits;
    sum.base = sum.base->inputs[0];
  }
  return sum;
}

// Only the step from a SmallInteger to its word is looked through, which cannot wrap.
static Sum as_sum_of_integer(Node *value) {
  const Sum sum = as_sum(value);
  return sum.offset == -TAG_SMALL_INTEGER && sum.base->representation == REP_TAGGED
             ? sum
             : (Sum){value, 0};
}

// ---- Nodes before the loop

static Node *guard(const Counter *c, const Node *origin, NodeOperation operation, Node *left,
                   Node *right) {
  Node *node = graph_derive(c->graph, origin, operation,
                            operation == NODE_CHECK ? REP_NONE : REP_RAW, left, right);
  node->snapshot = c->loop->header->entry_snapshot;
  node->reason = REASON_HOISTED;
  node->is_unstable = true;
  block_insert(c->loop->header->predecessors[0], node);
  return node;
}

static Node *checked_sum(const Counter *c, const Node *origin, Node *left, Node *right) {
  Node *sum = guard(c, origin, NODE_CHECKED, left, right);
  sum->opcode = LIR_ADD_OVERFLOW;
  return sum;
}

// The least and the greatest word that a sum can be, as far as types tell.
typedef struct Span {
  __int128 least, greatest;
} Span;

static Span span_of(Sum sum) {
  const Node *base = sum.base;
  Span span = {INT64_MIN, INT64_MAX};
  if (node_is_constant(base)) {
    span = (Span){base->bits, base->bits};
  } else if (base->representation == REP_TAGGED && base->type.kinds == KIND_INTEGER) {
    span = (Span){(int64_t)small_integer_from(base->type.min),
                  (int64_t)small_integer_from(base->type.max)};
  }
  return (Span){span.least + sum.offset, span.greatest + sum.offset};
}

static bool may_overflow(Sum sum) {
  return span_of(sum).least < INT64_MIN || span_of(sum).greatest > INT64_MAX;
}

static Sum plus(Sum sum, int64_t offset) { return (Sum){sum.base, sum.offset + offset}; }

static Node *word(const Counter *c, int64_t bits) {
  return graph_constant(c->graph, REP_RAW, (uint64_t)bits);
}

// It is checked not to overflow.
static Node *value_of(const Counter *c, const Node *origin, Sum sum) {
  if (sum.offset == 0) return sum.base;
  if (node_is_constant(sum.base) && !may_overflow(sum)) return word(c, sum.base->bits + sum.offset);
  return checked_sum(c, origin, sum.base, word(c, sum.offset));
}

static void require_at_most(const Counter *c, const Node *origin, Sum lesser, Sum greater) {
  if (span_of(lesser).greatest <= span_of(greater).least ||
      (lesser.base == greater.base && lesser.offset <= greater.offset))
    return;
  // A constant takes both offsets.
  const bool is_turned = node_is_constant(lesser.base);
  const Sum variable = is_turned ? greater : lesser;
  const Sum other = plus(is_turned ? lesser : greater, -variable.offset);
  guard(c, origin, NODE_CHECK, variable.base, value_of(c, origin, other))->condition =
      is_turned ? LIR_GE : LIR_LE;
}

// ---- Finding the counter

static bool is_integer_or_variable(const Node *value) {
  return node_is_variable(value) || value->type.kinds == KIND_INTEGER;
}

// What every back edge gives the phi, or NULL.
static Node *next_value(const Node *phi) {
  for (uint32_t i = 2; i < phi->input_count; i++) {
    if (phi->inputs[i] != phi->inputs[1]) return NULL;
  }
  return phi->inputs[1];
}

// Whether it adds to the counter what the loop does not change, and is not known to be positive.
static bool is_variable_step(const Counter *c, const Node *node) {
  return sign_of(node) == 1 && node->inputs[0] == c->phi && node_is_variable(node->inputs[1]) &&
         flow_is_invariant(c->homes, c->loop, node->inputs[1]) && !node->is_unstable;
}

// The loop goes on while `phi` stands in `condition` to `limit`.
static bool counts_towards(Counter *c, Node *phi, LirCondition condition, Node *limit) {
  if (phi->operation != NODE_PHI || c->homes[phi->number] != c->loop->header ||
      phi->representation != REP_TAGGED || limit->representation != REP_TAGGED ||
      !flow_is_invariant(c->homes, c->loop, limit) || !is_integer_or_variable(limit) ||
      !is_integer_or_variable(phi->inputs[0]))
    return false;
  Node *next = next_value(phi);
  if (next == NULL) return false;
  c->phi = phi;
  const Sum step = as_sum(next);
  const Sum first = {phi->inputs[0], 0};
  if (condition == LIR_GE || condition == LIR_GT) {
    c->lowest = (Sum){limit, condition == LIR_GT ? ONE : 0};
    c->highest = first;
    return step.base == phi && step.offset < 0;
  }
  c->lowest = first;
  c->highest = (Sum){limit, condition == LIR_LT ? -ONE : 0};
  if (condition != LIR_LE && condition != LIR_LT) return false;
  if (step.base == phi) return step.offset > 0;
  if (!is_variable_step(c, next)) return false;
  require_at_most(c, next, (Sum){word(c, 0), 0}, as_sum_of_integer(next->inputs[1]));
  return true;
}

// Whether the block tests a counter, and goes on to `stay` only while that is in its range.
static bool tests_counter(Counter *c, const Block *block, const Block *stay) {
  const Node *test = block->last;
  if (block->successor_count != 2 || test->operation != NODE_CHECK || test->condition > LIR_LE ||
      block->loop != c->loop)
    return false;
  const LirCondition condition =
      stay == block->successors[0] ? test->condition : lir_negate(test->condition);
  return counts_towards(c, test->inputs[0], condition, test->inputs[1]) ||
         counts_towards(c, test->inputs[1], lir_commute(condition), test->inputs[0]);
}

// ---- Using it

static bool move_bounds_check(const Counter *c, const Node *check) {
  const Sum index = as_sum(check->inputs[0]);
  const Sum bound = {check->inputs[1], 0};
  if (index.base != c->phi || !flow_is_invariant(c->homes, c->loop, bound.base)) return false;
  const Sum lowest = plus(c->lowest, index.offset);
  const Sum highest = plus(c->highest, index.offset);
  switch (check->condition) {
    case LIR_GE:
      require_at_most(c, check, bound, lowest);
      return true;
    case LIR_BELOW:
      require_at_most(c, check, (Sum){word(c, 0), 0}, lowest);
      require_at_most(c, check, highest, plus(bound, -1));
      return true;
    case LIR_LE:
      require_at_most(c, check, highest, bound);
      return true;
    default:
      return false;
  }
}

static void move_overflow_check(const Counter *c, Node *node) {
  const Sum sum = as_sum(node);
  if (sum.base == c->phi && node->inputs[0] == c->phi) {
    const Sum end = plus(sum.offset > 0 ? c->highest : c->lowest, sum.offset);
    if (may_overflow(end)) value_of(c, node, end);
  } else if (node == next_value(c->phi) && is_variable_step(c, node)) {
    checked_sum(c, node, c->highest.base, node->inputs[1]);
  } else {
    return;
  }
  node->operation = NODE_BINARY;
  node->opcode = sign_of(node) > 0 ? LIR_ADD : LIR_SUB;
  node->snapshot = NULL;
}

// The counter is in a register anyway, and the sum may then be dead.
static void fold_offset(const Counter *c, Node *access) {
  const uint32_t operand = access->operation == NODE_STORE_ELEMENT ? 2 : 1;
  if (access->input_count <= operand || access->inputs[operand] == next_value(c->phi)) return;
  const Sum index = as_sum(access->inputs[operand]);
  const int64_t offset =
      access->access.offset + index.offset * (INT64_C(1) << access->access.shift);
  if (index.base != c->phi || offset != (int32_t)offset) return;
  access->inputs[operand] = c->phi;
  access->access.offset = (int32_t)offset;
}

static void use_range(const Counter *c, Block *block) {
  for (Node **link = &block->first; *link != block->last;) {
    Node *node = *link;
    if (node->operation == NODE_LOAD_ELEMENT || node->operation == NODE_STORE_ELEMENT)
      fold_offset(c, node);
    if (!node->is_unstable && node->operation == NODE_CHECKED) move_overflow_check(c, node);
    if (!node->is_unstable && node->operation == NODE_CHECK && node->reason == REASON_BOUNDS &&
        move_bounds_check(c, node)) {
      *link = node->next;
    } else {
      link = &node->next;
    }
  }
}

// Only the blocks of every turn are looked at: a check in another may be there because it would
// fail at an end.
static void use_counter(Counter *c) {
  Block *header = c->loop->header;
  Block *latch = header->predecessors[1];
  for (uint32_t i = 2; i < header->predecessor_count; i++) {
    while (!block_dominates(latch, header->predecessors[i])) latch = latch->dominator;
  }
  VECTOR(Block *) chain = {0};
  for (Block *block = latch; block != header->dominator; block = block->dominator)
    VECTOR_ADD(c->graph->arena, chain, block);
  uint32_t rest = chain.count - 1;
  while (rest > 0 && !(chain.items[rest - 1]->predecessor_count == 1 &&
                       tests_counter(c, chain.items[rest], chain.items[rest - 1])))
    rest--;
  while (rest-- > 0) use_range(c, chain.items[rest]);
}

// Outer loops come first, so that none meets a node that was made for another.
void pass_ranges(Graph *graph) {
  Counter c = {.graph = graph};
  FOR_EACH_BLOCK(header, graph) {
    if (!header->is_loop_header || header->entry_snapshot == NULL ||
        header->loop->turns < least_turns)
      continue;
    if (c.homes == NULL) c.homes = flow_blocks_of_nodes(graph);
    c.loop = header->loop;
    use_counter(&c);
  }
}
