// From the graph to abstract instructions. Registers are allocated in the same single walk: a value
// gets one when it is made or needed, and loses it to the frame when its next use is the furthest.
// The first edge into a block settles where the values are there; later edges move them to match.
#ifndef VM_COGIT_OPTIMIZER_EMITTER_H_
#define VM_COGIT_OPTIMIZER_EMITTER_H_

#include "vm/cogit/optimizer/graph.h"

typedef struct Allocation {
  Node *holders[LIR_REGISTER_LIMIT];
  uint64_t in_slot[];  // The values whose word of the frame is up to date.
} Allocation;

typedef struct SlotOwner {
  struct SlotOwner *next;
  const Node *value;
} SlotOwner;

typedef struct Emitter {
  Graph *graph;
  Arena *arena;
  Lir *lir;
  Code *code;
  const Stubs *stubs;
  Optimizer *optimizer;
  Block *block;
  Node *node;
  uint32_t position;
  LirLabel entry;
  const Instruction *described;  // By the listing's last comment.

  Allocation *now;
  uint64_t generals, floats;  // That can be allocated.
  uint64_t locked;            // In use by the current node.
  LirReg scratch, float_scratch, second_float_scratch;
  SlotOwner *slot_owners[MAX_FRAME_WORDS];

  VECTOR(Safepoint) safepoints;  // Until assembly, return_offset is a label.
  VECTOR(Location) locations;
  VECTOR(CodeScope) scopes;
  const Snapshot *last_snapshot;
  uint32_t last_location, last_location_count;
} Emitter;

static inline uint64_t register_bit(LirReg reg) { return UINT64_C(1) << reg; }
static inline LirOperand frame_word(int64_t word) {
  return lir_mem(REG_FRAME, word * (int64_t)sizeof(Oop));
}
static inline LirType storage_type(const Node *node) {
  return node->representation == REP_FLOAT ? LIR_F64 : LIR_I64;
}

// ---- registers.c

Allocation *registers_new_allocation(Emitter *e);
void registers_start(Emitter *e);
void registers_enter_block(Emitter *e, Block *block);
// Whether a constant is in the register that the loop has set aside for it.
bool registers_loop_keeps(const Loop *loop, const Node *constant);
// Whether anything after the current node needs the value.
bool registers_is_live_after(const Emitter *e, const Node *value);
// How far off the value's next use is, seen from `position` in `loop`.
uint32_t registers_distance(const Node *value, uint32_t position, const Loop *loop);
// The value's word of the frame, assigned on first need.
int32_t registers_slot(Emitter *e, Node *value);
// Brings an input into a register, which keeps it during this node.
LirReg registers_use(Emitter *e, Node *value);
// The same, or an immediate or memory operand where that is as good.
LirOperand registers_use_operand(Emitter *e, Node *value);
// A register for the current node's result. If `may_reuse`, it may be that of an input that dies.
LirReg registers_define(Emitter *e, bool may_reuse);
// Says that the current node's result is in `reg`.
void registers_define_as(Emitter *e, LirReg reg);
// A register for the current node to work in.
LirReg registers_temporary(Emitter *e);
// These two read a value from wherever it is, and change no allocation. Storing may use `scratch`.
void registers_load(Emitter *e, LirReg reg, Node *value);
void registers_store(Emitter *e, Node *value, LirOperand memory);
// Brings the frame up to date with what is needed after this node, or during it by its snapshot.
void registers_spill_live(Emitter *e);
// Forgets the contents of these registers.
void registers_clobber(Emitter *e, uint64_t registers);

// ---- edges.c

// Moves the values to where `target` wants them, coming from the current block.
void edges_move_to(Emitter *e, Block *target);
// Where to branch for a successor of the current block, which has two.
LirLabel edges_branch_label(Emitter *e, Block *successor);
LirLabel edges_label(Emitter *e, Block *block);

// ---- safepoints.c

// Where the current node goes if it fails. Ask once its registers are settled.
LirLabel safepoints_failure_label(Emitter *e);
// The first word of the frame that a callee of the current node may have.
uint32_t safepoints_first_free_word(Emitter *e);
// Describes the frame at the return address of the call just emitted.
void safepoints_record_call(Emitter *e);
// Installs the code, and gives it its pool and tables. False if there is no room.
bool safepoints_finish(Emitter *e);

// ---- emit_objects.c

// Of any value, which may be a forwarder. The registers differ.
void objects_load_any_class_index(Emitter *e, LirReg result, LirReg value);
void objects_emit_box_float(Emitter *e);
void objects_emit_unbox_float(Emitter *e);
void objects_emit_class_index(Emitter *e);
void objects_emit_check_class(Emitter *e);
void objects_emit_follow(Emitter *e);
void objects_emit_size(Emitter *e);
void objects_emit_compare_bytes(Emitter *e);
void objects_emit_load(Emitter *e);
void objects_emit_store(Emitter *e);
void objects_emit_allocate(Emitter *e);
void objects_emit_allocate_filled(Emitter *e);
void objects_emit_ensure_context(Emitter *e);

#endif  // VM_COGIT_OPTIMIZER_EMITTER_H_
