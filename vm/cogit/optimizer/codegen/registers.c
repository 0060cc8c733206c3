#include "vm/cogit/optimizer/codegen/registers.h"

#include "vm/cogit/optimizer/codegen/liveness.h"

#define FOR_EACH_REGISTER(reg, set)    \
  for (uint64_t rest = (set), reg = 0; \
       rest != 0 && ((reg) = (uint64_t)__builtin_ctzll(rest), true); rest &= rest - 1)

Allocation *registers_new_allocation(Emitter *e) {
  return arena_allocate(e->arena, sizeof(Allocation) + e->graph->set_words * sizeof(uint64_t));
}

void registers_start(Emitter *e) {
  e->scratch = LIR_R(lir_machine.general_count - 1);
  e->float_scratch = LIR_F(lir_machine.float_count - 1);
  e->second_float_scratch = LIR_F(lir_machine.float_count - 2);
  e->generals = register_bit(e->scratch) - register_bit(LIR_R(0));
  e->floats = register_bit(e->second_float_scratch) - register_bit(LIR_F(0));
  e->now = registers_new_allocation(e);
  e->graph->order[0]->allocation = registers_new_allocation(e);
}

static void release(Emitter *e, LirReg reg) {
  if (e->now->holders[reg] != NULL) e->now->holders[reg]->reg = LIR_NO_REG;
  e->now->holders[reg] = NULL;
}

void registers_assign(Emitter *e, LirReg reg, Node *value) {
  release(e, reg);
  e->now->holders[reg] = value;
  value->reg = reg;
  e->locked |= register_bit(reg);
}

void registers_clobber(Emitter *e, uint64_t registers) {
  FOR_EACH_REGISTER(reg, registers) release(e, (LirReg)reg);
}

static void note_uses(Node *const *values, uint32_t count, uint32_t position) {
  for (uint32_t i = 0; i < count; i++) {
    if (values[i] != NULL && values[i]->last_use < position) values[i]->last_use = position;
  }
}

void registers_enter_block(Emitter *e, Block *block) {
  registers_clobber(e, e->generals | e->floats);
  memcpy(e->now, block->allocation, sizeof(Allocation) + e->graph->set_words * sizeof(uint64_t));
  FOR_EACH_REGISTER(reg, e->generals | e->floats) {
    if (e->now->holders[reg] != NULL) e->now->holders[reg]->reg = (LirReg)reg;
  }
  e->block = block;
  const Snapshot *previous = NULL;
  for (uint32_t position = block->last_position; position >= block->first_position; position--) {
    const Node *node = e->graph->nodes[position];
    note_uses(node->inputs, node->input_count, position);
    if (node->snapshot != NULL && node->snapshot != previous) {
      previous = node->snapshot;
      note_uses(previous->values, previous->value_count, position);
    }
  }
}

bool registers_loop_keeps(const Loop *loop, const Node *constant) {
  return loop != NULL && constant->reg != LIR_NO_REG && loop->header->allocation != NULL &&
         loop->header->allocation->holders[constant->reg] == constant;
}

bool registers_is_live_after(const Emitter *e, const Node *value) {
  return value->last_use > e->position ||
         (node_is_variable(value) ? set_has(e->block->live_out, value->id)
                                  : registers_loop_keeps(e->block->loop, value));
}

static bool is_live_now(const Emitter *e, const Node *value) {
  return value->last_use == e->position || registers_is_live_after(e, value);
}

static uint32_t first_use_from(const Node *value, uint32_t position) {
  uint32_t low = 0;
  uint32_t high = value->use_count;
  while (low < high) {
    const uint32_t middle = (low + high) / 2;
    if (value->uses[middle] < position) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < value->use_count ? value->uses[low] : UINT32_MAX;
}

uint32_t registers_distance(const Node *value, uint32_t position, const Loop *loop) {
  const uint32_t next = first_use_from(value, position);
  if (loop == NULL || position > loop->last_position) return next - position;
  if (next <= loop->last_position) return next - position;
  const uint32_t start = loop->header->first_position;
  const uint32_t again = first_use_from(value, start);
  if (again < position && set_has(loop->header->live_in, value->id))
    return loop->last_position - position + again - start;
  return next == UINT32_MAX ? next - position : next - start + loop->last_position - position;
}

static bool is_word_free(const Emitter *e, uint32_t word, Node *value) {
  for (const SlotOwner *owner = e->slot_owners[word]; owner != NULL; owner = owner->next) {
    FOR_EACH_SHARER(each, value) {
      if (owner->value->last_position >= each->first_position &&
          owner->value->first_position <= each->last_position)
        return false;
    }
  }
  return true;
}

int32_t registers_slot(Emitter *e, Node *value) {
  if (value->slot != 0) return value->slot;
  uint32_t word = e->graph->first_spill_slot;
  while (word < MAX_FRAME_WORDS && !is_word_free(e, word, value)) word++;
  if (word >= MAX_FRAME_WORDS) arena_refuse(e->arena, "too large a frame");
  FOR_EACH_SHARER(each, value) {
    SlotOwner *added = ARENA_NEW(e->arena, SlotOwner, 1);
    *added = (SlotOwner){e->slot_owners[word], each};
    e->slot_owners[word] = added;
    each->slot = (int32_t)word;
  }
  return value->slot;
}

static void spill(Emitter *e, Node *value) {
  if (!node_is_variable(value) || set_has(e->now->in_slot, value->id)) return;
  lir_store(e->lir, storage_type(value), value->reg, frame_word(e, registers_slot(e, value)));
  set_add(e->now->in_slot, value->id);
}

static bool is_free(const Emitter *e, LirReg reg) {
  const Node *holder = e->now->holders[reg];
  return (e->locked & register_bit(reg)) == 0 && (holder == NULL || !is_live_now(e, holder));
}

// The register that the loop or merge ahead wants this value in.
static LirReg wanted_register(const Emitter *e, const Node *value) {
  if (!node_is_variable(value)) return LIR_NO_REG;
  if (value->phi != NULL && value->phi->phi_register != 0) return value->phi->phi_register;
  const Loop *loop = e->block->loop;
  if (loop == NULL || !set_has(loop->header->live_in, value->id)) return LIR_NO_REG;
  FOR_EACH_REGISTER(reg, e->generals | e->floats) {
    if (loop->header->allocation->holders[reg] == value) return (LirReg)reg;
  }
  return LIR_NO_REG;
}

// Whether taking it costs nothing in this turn of the loop.
static bool can_be_had(const Emitter *e, LirReg reg) {
  if (reg == LIR_NO_REG || is_free(e, reg)) return reg != LIR_NO_REG;
  const Node *holder = e->now->holders[reg];
  const Loop *loop = e->block->loop;
  return (e->locked & register_bit(reg)) == 0 && loop != NULL && node_is_variable(holder) &&
         set_has(e->now->in_slot, holder->id) &&
         first_use_from(holder, e->position) > loop->last_position;
}

// The registers that the loop's header has a use for come last, as does a constant that is left
// where it is, since it may serve again.
static LirReg free_register(const Emitter *e, uint64_t candidates) {
  const Loop *loop = e->block->loop;
  LirReg found = LIR_NO_REG;
  FOR_EACH_REGISTER(reg, candidates) {
    if (!is_free(e, (LirReg)reg)) continue;
    const Node *holder = e->now->holders[reg];
    if ((holder == NULL || node_is_variable(holder)) &&
        (loop == NULL || loop->header->allocation->holders[reg] == NULL))
      return (LirReg)reg;
    found = (LirReg)reg;
  }
  return found;
}

static LirReg take_register(Emitter *e, uint64_t candidates, LirReg wanted) {
  if (can_be_had(e, wanted)) return wanted;
  LirReg victim = free_register(e, candidates);
  if (victim != LIR_NO_REG) return victim;
  uint32_t furthest = 0;
  FOR_EACH_REGISTER(reg, candidates & ~e->locked) {
    const Node *holder = e->now->holders[reg];
    const uint32_t distance = node_is_variable(holder)
                                  ? registers_distance(holder, e->position, e->block->loop)
                                  : UINT32_MAX / 2;
    if (distance >= furthest) {
      furthest = distance;
      victim = (LirReg)reg;
    }
  }
  spill(e, e->now->holders[victim]);
  return victim;
}

static uint64_t candidates_for(const Emitter *e, const Node *value) {
  return value->representation == REP_FLOAT ? e->floats : e->generals;
}

static bool is_immediate(const Node *value) {
  return node_is_constant(value) &&
         (value->representation == REP_RAW ||
          (value->representation == REP_TAGGED && oop_is_immediate((Oop)value->bits)));
}

static bool is_in_pool(const Node *value) {
  return node_is_constant(value) && value->representation == REP_TAGGED &&
         value->type.kinds == KIND_OBJECT;
}

static LirOperand pool_operand(Emitter *e, Node *constant) {
  return lir_pool(codegen_pool_offset(e->graph) +
                  graph_pool_index(e->graph, constant) * (uint32_t)sizeof(Oop));
}

static bool is_nil(const Node *value) {
  return node_is_constant(value) && value->type.kinds == KIND_NIL;
}

void registers_load(Emitter *e, LirReg reg, Node *value) {
  Lir *lir = e->lir;
  if (value->reg != LIR_NO_REG) {
    if (lir_is_float(reg)) {
      lir_fmove(lir, reg, value->reg);
    } else {
      lir_move(lir, reg, lir_reg(value->reg));
    }
  } else if (node_is_variable(value)) {
    lir_load(lir, storage_type(value), reg, frame_word(e, value->slot));
  } else if (value->operation == NODE_FRAME_ADDRESS) {
    lir_add(lir, reg, REG_FRAME, lir_imm(TAG_SMALL_INTEGER));
  } else if (value->representation == REP_FLOAT) {
    lir_fconstant(lir, reg, double_from_bits((uint64_t)value->bits));
  } else if (is_immediate(value)) {
    lir_move(lir, reg, lir_imm(value->bits));
  } else if (is_in_pool(value)) {
    lir_load(lir, LIR_I64, reg, pool_operand(e, value));
  } else {
    lir_add(lir, reg, REG_NIL, lir_imm(value->bits - (int64_t)e->graph->nil));
  }
}

void registers_store(Emitter *e, Node *value, LirOperand memory) {
  LirReg reg = is_nil(value) ? REG_NIL : value->reg;
  if (reg == LIR_NO_REG && is_immediate(value)) {
    lir_store_immediate(e->lir, LIR_I64, value->bits, memory);
    return;
  }
  if (reg == LIR_NO_REG) {
    reg = value->representation == REP_FLOAT ? e->float_scratch : e->scratch;
    registers_load(e, reg, value);
  }
  lir_store(e->lir, storage_type(value), reg, memory);
}

LirReg registers_use(Emitter *e, Node *value) {
  if (is_nil(value)) return REG_NIL;
  if (value->reg == LIR_NO_REG) {
    const LirReg reg = take_register(e, candidates_for(e, value), wanted_register(e, value));
    registers_load(e, reg, value);
    registers_assign(e, reg, value);
  }
  e->locked |= register_bit(value->reg);
  return value->reg;
}

LirOperand registers_use_operand(Emitter *e, Node *value) {
  if (is_immediate(value) && !(value->reg != LIR_NO_REG && registers_is_wide(value->bits)))
    return lir_imm(value->bits);
  if (value->reg == LIR_NO_REG && lir_machine.two_address) {
    if (is_in_pool(value)) return pool_operand(e, value);
    if (node_is_constant(value) && value->representation == REP_TAGGED &&
        type_is(value->type, KIND_BOOLEAN))
      return value->type.kinds == KIND_TRUE ? VM_FIELD(heap.true_object)
                                            : VM_FIELD(heap.false_object);
    if (node_is_variable(value) && registers_distance(value, e->position + 1, NULL) > 4)
      return frame_word(e, value->slot);
  }
  return lir_reg(registers_use(e, value));
}

LirOperand registers_use_word(Emitter *e, int64_t word) {
  if (!registers_is_wide(word)) return lir_imm(word);
  Node *constant = graph_constant(e->graph, REP_RAW, (uint64_t)word);
  return constant->reg != LIR_NO_REG || free_register(e, e->generals) != LIR_NO_REG
             ? lir_reg(registers_use(e, constant))
             : lir_imm(word);
}

void registers_offer(Emitter *e, Node *value) {
  if (node_is_constant(value) && value->representation == REP_TAGGED &&
      type_is(value->type, KIND_BOOLEAN) && free_register(e, e->generals) != LIR_NO_REG)
    registers_use(e, value);
}

void registers_define_as(Emitter *e, LirReg reg) {
  registers_assign(e, reg, e->node);
  set_remove(e->now->in_slot, e->node->id);
}

LirReg registers_define(Emitter *e, uint32_t reusable_inputs) {
  const Node *node = e->node;
  const uint64_t candidates = candidates_for(e, node);
  const LirReg wanted = wanted_register(e, node);
  LirReg reg = LIR_NO_REG;
  if (!can_be_had(e, wanted)) {
    for (uint32_t i = (uint32_t)smaller_of(node->input_count, reusable_inputs); i-- > 0;) {
      const Node *input = node->inputs[i];
      if (input->reg == LIR_NO_REG || (candidates & register_bit(input->reg)) == 0 ||
          registers_is_live_after(e, input))
        continue;
      if (reg == LIR_NO_REG || reg != wanted) reg = input->reg;
    }
  }
  if (reg == LIR_NO_REG) reg = take_register(e, candidates, wanted);
  registers_define_as(e, reg);
  return reg;
}

LirReg registers_temporary(Emitter *e) {
  const LirReg reg = take_register(e, e->generals, LIR_NO_REG);
  release(e, reg);
  e->locked |= register_bit(reg);
  return reg;
}

void registers_spill_live(Emitter *e) {
  FOR_EACH_REGISTER(reg, e->generals | e->floats) {
    Node *holder = e->now->holders[reg];
    if (holder != NULL && registers_is_live_after(e, holder)) spill(e, holder);
  }
  const Snapshot *snapshot = e->node->snapshot;
  for (uint32_t i = 0; snapshot != NULL && i < snapshot->value_count; i++)
    spill(e, snapshot->values[i]);
}
