// The state of the walk that codegen.h describes.
#ifndef VM_COGIT_OPTIMIZER_CODEGEN_EMITTER_H_
#define VM_COGIT_OPTIMIZER_CODEGEN_EMITTER_H_

#include "vm/cogit/objects/objects.h"
#include "vm/cogit/optimizer/codegen/codegen.h"
#include "vm/cogit/optimizer/codegen/sets.h"

typedef struct Allocation {
  Node *holders[LIR_REGISTER_LIMIT];
  uint64_t in_slot[];  // The values whose word of the frame is up to date.
} Allocation;

typedef struct SlotOwner {
  struct SlotOwner *next;
  const Node *value;
} SlotOwner;

typedef struct Emitter {
  const Broker *broker;
  Graph *graph;
  Arena *arena;
  Lir *lir;
  Code *code;
  const Stubs *stubs;
  const Optimizer *optimizer;
  Block *block;
  Node *node;
  uint32_t position;
  LirLabel entry;        // For the code's calls of itself,
  bool is_entry_direct;  // which then pass their operands in registers too.
  // The link is pending, REG_FRAME is the caller's, and REG_CALLEE is kept for this one's.
  bool is_frameless;
  LirLabel frameless_exit;       // LIR_NO_LABEL until it is needed.
  uint32_t allocated_ahead;      // How many of the next nodes have their room already.
  const Node *done_ahead;        // The last of the next nodes that need no code any more; or NULL.
  const Instruction *described;  // By the listing's last comment.

  Allocation *now;
  uint64_t generals, floats;  // That can be allocated.
  uint64_t locked;            // In use by the current node.
  LirReg scratch, float_scratch, second_float_scratch;
  SlotOwner *slot_owners[MAX_FRAME_WORDS];

  VECTOR(Safepoint) safepoints;  // Until assembly, return_offset is a label.
  VECTOR(Location) locations;
  VECTOR(CodeScope) scopes;
  VECTOR(Stretch) stretches;  // Until assembly, offset is a label.
  const Scope *stretch_scope;
  const Snapshot *last_snapshot;
  uint32_t last_location;
} Emitter;

static inline uint64_t register_bit(LirReg reg) { return UINT64_C(1) << reg; }
static inline LirReg frame_register(const Emitter *e) {
  return e->is_frameless ? REG_CALLEE : REG_FRAME;
}
static inline LirOperand frame_word(const Emitter *e, int64_t word) {
  return lir_mem(frame_register(e), word * (int64_t)sizeof(Oop));
}
static inline LirType storage_type(const Node *node) {
  return node->representation == REP_FLOAT ? LIR_F64 : LIR_I64;
}

#endif  // VM_COGIT_OPTIMIZER_CODEGEN_EMITTER_H_
