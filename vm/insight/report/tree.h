// What a profile and a heap report both come to: a tree of names with weights. In a profile a path
// is a stack; in a heap it is a chain of classes whose instances keep each other alive.
//
// It grows inside a server, so it is bounded and never fails: where there is no room for a node,
// the weight goes to its parent.
#ifndef VM_INSIGHT_REPORT_TREE_H_
#define VM_INSIGHT_REPORT_TREE_H_

#include "vm/insight/report/map.h"

// Who spent a weight: the three tiers, in their order, or the VM's own code.
typedef enum Part { PART_INTERPRETER, PART_BASELINE, PART_OPTIMIZED, PART_VM, PART_COUNT } Part;
extern const char *const part_names[PART_COUNT];

// The name is "?", and the parent its own.
enum { TREE_ROOT = 0 };
enum { TREE_MOST_NODES = 1 << 20 };

typedef struct TreeNode {
  uint32_t parent;  // It always comes earlier.
  uint32_t name;
  uint32_t depth;
  uint32_t objects;  // In a heap.
  uint64_t own[PART_COUNT];
} TreeNode;

typedef struct Tree {
  TreeNode *nodes;
  char **names;
  uint32_t node_count, name_count;
  Map children, names_by_hash;
} Tree;

// False if memory is short; tree_destroy is then still due.
bool tree_create(Tree *tree);
void tree_destroy(Tree *tree);

// The number of a name, which it copies if it is new. Name 0 is "?".
uint32_t tree_name(Tree *tree, const char *text);
__attribute__((format(printf, 2, 3))) uint32_t tree_name_printed(Tree *tree, const char *format,
                                                                 ...);
// 0 if there is no such name.
uint32_t tree_find_name(const Tree *tree, const char *text);

// TREE_ROOT if there is none. A new branch is added all at once, so most nodes lie right after
// their parent. Those are left out of the map, where each would cost a miss in the cache.
static inline uint32_t tree_find_child(const Tree *tree, uint32_t parent, uint32_t name) {
  const uint32_t next = parent + 1;
  if (next == tree->node_count) return TREE_ROOT;
  if (tree->nodes[next].parent == parent && tree->nodes[next].name == name) return next;
  return map_get(&tree->children, (uint64_t)parent << 32 | name);
}
uint32_t tree_add_child(Tree *tree, uint32_t parent, uint32_t name);
static inline uint32_t tree_child(Tree *tree, uint32_t parent, uint32_t name) {
  const uint32_t child = tree_find_child(tree, parent, name);
  return child != TREE_ROOT ? child : tree_add_child(tree, parent, name);
}

static inline const char *tree_name_at(const Tree *tree, uint32_t node) {
  return tree->names[tree->nodes[node].name];
}

static inline uint64_t tree_own_weight(const Tree *tree, uint32_t node) {
  uint64_t weight = 0;
  for (int part = 0; part < PART_COUNT; part++) weight += tree->nodes[node].own[part];
  return weight;
}

#endif  // VM_INSIGHT_REPORT_TREE_H_
