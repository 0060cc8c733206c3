#include "vm/cogit/optimizer/codegen/edges.h"
#include "vm/cogit/optimizer/codegen/emit_floats.h"
#include "vm/cogit/optimizer/codegen/frames.h"

// Registers are their own numbers; words of the frame follow.
typedef int32_t Home;
enum {
  FIRST_WORD_HOME = LIR_REGISTER_LIMIT + LOCATION_SLOT_BIAS,
  NO_HOME = -1,
  LOOP_SPARE_REGISTERS = 2
};

typedef struct Move {
  Home to, from;  // `from` is NO_HOME for a constant.
  Node *value;
} Move;

typedef VECTOR(Move) Moves;

static bool is_register(Home home) { return home < LIR_REGISTER_LIMIT; }
static LirOperand word_of(const Emitter *e, Home home) {
  return frame_word(e, home - FIRST_WORD_HOME);
}

static uint64_t class_of(const Emitter *e, const Node *value) {
  return value->representation == REP_FLOAT ? e->floats : e->generals;
}

// ---- Choosing where values are at the start of a block

typedef struct Placement {
  Emitter *e;
  Allocation *allocation;
  uint64_t free;
} Placement;

// Takes the register that `like` is in, or if `may_move` any other, as long as `spare` remain.
static bool place(Placement *c, Node *value, const Node *like, bool may_move, int spare) {
  uint64_t free = c->free & class_of(c->e, value);
  if (__builtin_popcountll(free) <= spare) return false;
  LirReg reg = like->reg;
  if (reg == LIR_NO_REG || (free & register_bit(reg)) == 0) {
    if (!may_move) return false;
    reg = (LirReg)(63 - __builtin_clzll(free));
  }
  c->allocation->holders[reg] = value;
  c->free &= ~register_bit(reg);
  if (value->operation == NODE_PHI && value != like) value->phi_register = reg;
  return true;
}

static bool has_register(const Allocation *allocation, const Node *value) {
  for (uint32_t reg = 0; reg < LIR_REGISTER_LIMIT; reg++) {
    if (allocation->holders[reg] == value) return true;
  }
  return false;
}

static bool is_used_in(const Node *value, const Loop *loop) {
  const uint32_t start = loop->header->first_position;
  return registers_distance(value, start, NULL) <= loop->last_position - start;
}

static void choose_for_merge(Placement *c, Block *target, uint32_t index) {
  Emitter *e = c->e;
  for (int reg = 0; reg < LIR_REGISTER_LIMIT; reg++) {
    Node *holder = e->now->holders[reg];
    if (node_is_variable(holder) ? set_has(target->live_in, holder->id)
                                 : holder != NULL && (target->predecessor_count == 1 ||
                                                      registers_loop_keeps(target->loop, holder)))
      place(c, holder, holder, false, 0);
  }
  for (uint32_t word = 0; word < e->graph->set_words; word++)
    c->allocation->in_slot[word] = e->now->in_slot[word] & target->live_in[word];
  for (Node *phi = target->phis; phi != NULL; phi = phi->next) {
    phi->phi_register = 0;
    place(c, phi, phi->inputs[index], false, 0);
  }
  for (Node *phi = target->phis; phi != NULL; phi = phi->next) {
    if (phi->phi_register == 0 &&
        (phi->use_count == 0 || !place(c, phi, phi->inputs[index], true, 0)))
      set_add(c->allocation->in_slot, phi->id);
  }
}

static int pressure_on(const Loop *loop, const Node *value) {
  return (int)loop->pressures[value->representation == REP_FLOAT];
}

static bool needs_register(const Node *node, const Node *constant) {
  if (constant->representation == REP_FLOAT) return true;
  if (constant->representation == REP_RAW || oop_is_immediate((Oop)constant->bits))
    return registers_is_wide(constant->bits) && node_has(node, REPEATABLE);
  return constant->type.kinds != KIND_NIL &&
         !(lir_machine.two_address && node->operation == NODE_CHECK);
}

static void place_constant(Placement *c, const Loop *loop, Node *constant) {
  if (!has_register(c->allocation, constant))
    place(c, constant, constant, true, pressure_on(loop, constant));
}

static void place_word(Placement *c, const Loop *loop, int64_t word) {
  if (registers_is_wide(word))
    place_constant(c, loop, graph_constant(c->e->graph, REP_RAW, (uint64_t)word));
}

// Those that the node's code has besides its operands.
static void place_implied_words(Placement *c, const Loop *loop, const Node *node) {
  if (node_info(node)->attribute == ATTRIBUTE_SUBJECT)
    place_word(c, loop, node->subject.class_index);
  int64_t words[2];
  for (uint32_t i = floats_implied_words(c->e->graph, node, words); i-- > 0;)
    place_word(c, loop, words[i]);
}

// Those that no instruction can hold get the registers that are left over.
static void place_constants(Placement *c, const Loop *loop) {
  Graph *graph = c->e->graph;
  for (uint32_t position = loop->header->first_position; position <= loop->last_position;
       position++) {
    const Node *node = graph->nodes[position];
    place_implied_words(c, loop, node);
    for (uint32_t i = 0; i < node->input_count; i++) {
      Node *input = node->inputs[i];
      if (node_is_constant(input) && needs_register(node, input)) place_constant(c, loop, input);
    }
  }
}

// With more, loading the registers again after each call costs more than they save.
static const float most_calls_per_turn = 0.4F;

// Registers go to what the loop uses. What it only passes through, or may have to give up, goes to
// the frame once, before the loop.
static void choose_for_loop(Placement *c, Block *header) {
  Emitter *e = c->e;
  const Loop *loop = header->loop;
  const uint32_t words = e->graph->set_words;
  const bool has_calls = loop->calls_per_turn > most_calls_per_turn;
  for (Node *phi = header->phis; phi != NULL; phi = phi->next) phi->phi_register = 0;
  for (int may_move = 0; may_move <= 1; may_move++) {
    for (Node *phi = header->phis; phi != NULL; phi = phi->next) {
      if (phi->phi_register == 0 && is_used_in(phi, loop))
        place(c, phi, phi->inputs[0], may_move, LOOP_SPARE_REGISTERS);
    }
    if (has_calls) continue;
    SET_FOR_EACH(id, header->live_in, words) {
      Node *value = e->graph->values[id];
      if (is_used_in(value, loop) && !has_register(c->allocation, value))
        place(c, value, value, may_move, LOOP_SPARE_REGISTERS + 1);
    }
  }
  FOR_EACH_NODE(phi, header->phis) {
    if (phi->phi_register == 0 &&
        (loop->calls_per_turn > 0 || !place(c, phi, phi->inputs[0], true, pressure_on(loop, phi))))
      set_add(c->allocation->in_slot, phi->id);
  }
  SET_FOR_EACH(id, header->live_in, words) {
    Node *value = e->graph->values[id];
    const int pressure = pressure_on(loop, value);
    if (!has_calls && !has_register(c->allocation, value)) place(c, value, value, false, pressure);
    const bool may_lose_register =
        loop->calls_per_turn > 0 || __builtin_popcountll(c->free & class_of(e, value)) < pressure;
    if (may_lose_register || set_has(e->now->in_slot, id) || !has_register(c->allocation, value))
      set_add(c->allocation->in_slot, id);
  }
  if (loop->calls_per_turn == 0 && !loop->has_inner_loops) place_constants(c, loop);
}

static Allocation *choose(Emitter *e, Block *target, uint32_t index) {
  Placement placement = {e, registers_new_allocation(e), e->generals | e->floats};
  if (target->is_frameless) placement.free &= ~register_bit(REG_CALLEE);
  if (target->is_loop_header) {
    choose_for_loop(&placement, target);
  } else {
    choose_for_merge(&placement, target, index);
  }
  return placement.allocation;
}

// ---- Moving them there

static void add_move(Emitter *e, Moves *moves, Home to, Node *value) {
  const bool is_variable = node_is_variable(value);
  if (is_variable && value->slot != 0 && to == FIRST_WORD_HOME + value->slot &&
      set_has(e->now->in_slot, value->id))
    return;
  if (is_register(to) && value->reg == to) return;
  const Home from = !is_variable               ? NO_HOME
                    : value->reg != LIR_NO_REG ? value->reg
                                               : FIRST_WORD_HOME + value->slot;
  if (from != to) VECTOR_ADD(e->arena, *moves, (Move){to, from, value});
}

static Node *incoming(const Block *target, uint32_t index, Node *value) {
  return value->operation == NODE_PHI && !set_has(target->live_in, value->id) ? value->inputs[index]
                                                                              : value;
}

static Moves list_moves(Emitter *e, const Block *target, const Allocation *wanted, uint32_t index) {
  Moves moves = {0};
  for (Home reg = 0; reg < LIR_REGISTER_LIMIT; reg++) {
    if (wanted->holders[reg] != NULL)
      add_move(e, &moves, reg, incoming(target, index, wanted->holders[reg]));
  }
  SET_FOR_EACH(id, wanted->in_slot, e->graph->set_words) {
    Node *value = e->graph->values[id];
    add_move(e, &moves, FIRST_WORD_HOME + registers_slot(e, value), incoming(target, index, value));
  }
  return moves;
}

static void emit_move(Emitter *e, Home to, Home from) {
  Lir *lir = e->lir;
  if (!is_register(from)) {
    const LirReg reg = is_register(to) ? (LirReg)to : e->float_scratch;
    lir_load(lir, lir_is_float(reg) ? LIR_F64 : LIR_I64, reg, word_of(e, from));
    if (!is_register(to)) lir_store(lir, LIR_F64, reg, word_of(e, to));
  } else if (!is_register(to)) {
    lir_store(lir, lir_is_float((LirReg)from) ? LIR_F64 : LIR_I64, (LirReg)from, word_of(e, to));
  } else if (lir_is_float((LirReg)to)) {
    lir_fmove(lir, (LirReg)to, (LirReg)from);
  } else {
    lir_move(lir, (LirReg)to, lir_reg((LirReg)from));
  }
}

static bool is_read(const Moves *moves, Home home) {
  for (uint32_t i = 0; i < moves->count; i++) {
    if (moves->items[i].from == home) return true;
  }
  return false;
}

// Makes the moves between homes as if all at once. Answers false when only constants are left.
static bool emit_some_moves(Emitter *e, Moves *moves) {
  const Move *blocked = NULL;
  const uint32_t count = moves->count;
  for (uint32_t i = moves->count; i-- > 0;) {
    const Move move = moves->items[i];
    if (move.from == NO_HOME) continue;
    if (is_read(moves, move.to)) {
      blocked = &moves->items[i];
      continue;
    }
    emit_move(e, move.to, move.from);
    moves->items[i] = moves->items[--moves->count];
  }
  if (blocked == NULL || moves->count != count) return blocked != NULL;
  // Only cycles remain; one is broken, and unwinds completely before the next is.
  const Home from = blocked->from;
  const Home spare =
      blocked->value->representation == REP_FLOAT ? e->second_float_scratch : e->scratch;
  emit_move(e, spare, from);
  for (uint32_t i = 0; i < moves->count; i++) {
    if (moves->items[i].from == from) moves->items[i].from = spare;
  }
  return true;
}

void edges_move_to(Emitter *e, Block *target) {
  const uint32_t index = block_predecessor_index(target, e->block);
  if (!target->is_frameless) frames_ensure(e);
  if (target->allocation == NULL) target->allocation = choose(e, target, index);
  Moves moves = list_moves(e, target, target->allocation, index);
  while (emit_some_moves(e, &moves)) {
  }
  registers_clobber(e, e->generals | e->floats);
  for (uint32_t i = 0; i < moves.count; i++) {
    const Move *move = &moves.items[i];
    if (is_register(move->to)) {
      registers_load(e, (LirReg)move->to, move->value);
    } else {
      registers_store(e, move->value, word_of(e, move->to));
    }
  }
}

LirLabel edges_label(Emitter *e, Block *block) {
  if (block->label == LIR_NO_LABEL) block->label = lir_new_label(e->lir);
  return block->label;
}

// A block that only jumps on is skipped if no value has to move, and then gets no allocation.
LirLabel edges_branch_label(Emitter *e, Block *successor) {
  const Block *from = e->block;
  Block *target = successor;
  while (target->first->operation == NODE_GOTO && target->predecessor_count == 1) {
    from = target;
    target = target->successors[0];
  }
  const bool may_choose = target->is_cold || !from->is_cold;
  if (target != successor && target->is_frameless == e->is_frameless &&
      (target->allocation != NULL || (may_choose && !target->is_loop_header))) {
    const uint32_t index = block_predecessor_index(target, from);
    Allocation *wanted = target->allocation != NULL ? target->allocation : choose(e, target, index);
    if (list_moves(e, target, wanted, index).count == 0) {
      target->allocation = wanted;
      return edges_label(e, target);
    }
  }
  successor->allocation = choose(e, successor, 0);
  return edges_label(e, successor);
}
