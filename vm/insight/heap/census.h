// Where the memory of one image is.
//
// The tree is the tree of dominators, with objects of one class merged. The root's children are the
// holders (holders.h). What several holders lead to is retained by none; it is charged, under the
// name "[shared]", to the one that reaches it in the fewest steps. That matters, because what leaks
// is often still in some cache too.
#ifndef VM_INSIGHT_HEAP_CENSUS_H_
#define VM_INSIGHT_HEAP_CENSUS_H_

#include "vm/insight/report/tree.h"
#include "vm/snapshot/snapshot.h"

enum { CENSUS_MOST_FINDINGS = 10 };

// One of the largest holders, or of those that grew most.
typedef struct Finding {
  uint32_t holder;
  uint32_t bulk;     // Where its memory fans out: the node of the many objects that it holds.
  char *path;        // From the holder to one of those. Both may be NULL.
  char *other_path;  // From another holder, if they are shared.
} Finding;

typedef struct NodeFigures {
  uint64_t bytes;  // With all below it.
  int64_t growth;  // Of that; all of it, where there is nothing to compare with.
  uint32_t chief;  // The child that grew most, or TREE_ROOT.
} NodeFigures;

typedef struct ClassFigures {
  uint64_t objects, bytes;
} ClassFigures;

typedef struct Census {
  Tree tree;
  NodeFigures *nodes;
  ClassFigures *classes;  // By the tree's names.
  uint32_t shared_name;
  uint64_t objects;
  Finding findings[CENSUS_MOST_FINDINGS];
  uint32_t finding_count;
} Census;

// `earlier` may be NULL. Either way census_destroy is due.
bool census_take(Census *census, const char *path, ChecksumUse checksum_use, const Census *earlier,
                 SnapshotError *error);
void census_destroy(Census *census);

#endif  // VM_INSIGHT_HEAP_CENSUS_H_
