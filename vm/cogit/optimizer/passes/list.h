// The passes, in their order. Each is a function pass_NAME in NAME.c, and can be left out.
#ifndef VM_COGIT_OPTIMIZER_PASSES_LIST_H_
#define VM_COGIT_OPTIMIZER_PASSES_LIST_H_

#define OPTIMIZER_PASSES(X) \
  X(leaf_entry)             \
  X(phis)                   \
  X(direct_entry)           \
  X(hoisting)               \
  X(numbering)              \
  X(ranges)                 \
  X(promotion)              \
  X(targets)                \
  X(tags)                   \
  X(bounds)                 \
  X(dead_code)              \
  X(untagging)              \
  X(boxes)                  \
  X(float_slots)            \
  X(frameless)

typedef enum Pass {
#define X(name) PASS_##name,
  OPTIMIZER_PASSES(X)
#undef X
      PASS_COUNT
} Pass;

#endif  // VM_COGIT_OPTIMIZER_PASSES_LIST_H_
