#include "vm/insight/heap/census.h"

#include <stdlib.h>

#include "vm/insight/heap/holders.h"
#include "vm/insight/heap/paths.h"
#include "vm/runtime/sends/names.h"

// Below this depth, the classes of a chain become siblings.
enum { DEEPEST_NODE = 16 };
enum { MANY_OBJECTS = 8 };

// Where the last instance of a class went. Most go where the one before did.
typedef struct ClassMemo {
  uint32_t name, parent, node;
} ClassMemo;

typedef struct Analysis {
  Census *census;
  Vm *vm;
  Holders holders;
  Graph graph;
  Paths paths;
  uint32_t *nodes;     // By object.
  ClassMemo *memos;    // By class index.
  uint32_t *examples;  // By node: one of its objects.
} Analysis;

static uint32_t holder_number(const Analysis *analysis, size_t index) {
  return graph_number_of(&analysis->graph, analysis->holders.objects.words[index]);
}

// Without the holders of one node, unless that is TREE_ROOT.
static void search_paths(Analysis *analysis, uint32_t left_out, uint32_t goal) {
  paths_begin(&analysis->paths);
  for (size_t i = 0; i < analysis->holders.objects.count; i++) {
    if (left_out == TREE_ROOT || analysis->holders.nodes.words[i] != left_out)
      paths_add_root(&analysis->paths, holder_number(analysis, i));
  }
  paths_search(&analysis->paths, goal);
}

// ---- The tree

static void assign_nearest_holders(Analysis *analysis) {
  const Paths *paths = &analysis->paths;
  for (size_t i = analysis->holders.objects.count; i-- > 0;)
    analysis->nodes[holder_number(analysis, i)] = (uint32_t)analysis->holders.nodes.words[i];
  search_paths(analysis, TREE_ROOT, GRAPH_TOP);
  for (uint32_t i = 0; i < paths->reached; i++)
    analysis->nodes[paths->queue[i]] = analysis->nodes[paths->referrers[paths->queue[i]]];
}

// The links of a list would make a node each, so a class is not repeated twice.
static uint32_t node_under(Tree *tree, uint32_t parent, uint32_t name) {
  const TreeNode *node = &tree->nodes[parent];
  const bool repeats = node->name == name && tree->nodes[node->parent].name == name;
  return tree_child(tree, repeats || node->depth == DEEPEST_NODE ? node->parent : parent, name);
}

static void place_instance(Analysis *analysis, uint32_t number, uint32_t parent, ClassMemo *memo) {
  Tree *tree = &analysis->census->tree;
  if (memo->name == 0) {
    const Oop object = graph_object(&analysis->graph, number);
    char text[NAME_SIZE] =
        "[class]";  // Each has a class of its own, which would merge with nothing.
    if (!names_is_class(analysis->vm, object))
      names_of_class(analysis->vm, heap_class_of(&analysis->vm->heap, object), text, sizeof text);
    memo->name = tree_name(tree, text);
  }
  memo->parent = parent;
  memo->node = node_under(tree, parent, memo->name);
  if (analysis->examples[memo->node] == 0) analysis->examples[memo->node] = number;
}

static void grow_tree(Analysis *analysis) {
  enum { LOOK_AHEAD = 24 };
  Tree *tree = &analysis->census->tree;
  const Graph graph = analysis->graph;
  uint32_t *nodes = analysis->nodes;
  for (uint32_t number = 1; number < graph.end; number++) {
    if (number + LOOK_AHEAD < graph.end)
      __builtin_prefetch(words_at(graph_object(&graph, number + LOOK_AHEAD)));
    const Oop object = graph_object(&graph, number);
    const uint32_t dominator = graph.dominators[number];
    uint32_t parent = nodes[dominator != GRAPH_TOP ? dominator : number];
    if (dominator == GRAPH_TOP && analysis->paths.referrers[number] != number)
      parent = tree_child(tree, parent, analysis->census->shared_name);
    ClassMemo *memo = &analysis->memos[object_class_index(object)];
    if (memo->parent != parent) place_instance(analysis, number, parent, memo);
    TreeNode *node = &tree->nodes[nodes[number] = memo->node];
    node->objects++;
    node->own[0] += object_bytes_for_slots(object_slot_count(object));
  }
  analysis->census->objects = graph.end - 1;
}

static void subtract_earlier(Census *census, const Census *earlier, uint32_t *counterparts) {
  const Tree *tree = &census->tree;
  census->nodes[TREE_ROOT].growth -= (int64_t)earlier->nodes[TREE_ROOT].bytes;
  for (uint32_t node = 1; node < tree->node_count; node++) {
    const uint32_t parent = tree->nodes[node].parent;
    if (parent != TREE_ROOT && counterparts[parent] == TREE_ROOT) continue;
    counterparts[node] = tree_find_child(&earlier->tree, counterparts[parent],
                                         tree_find_name(&earlier->tree, tree_name_at(tree, node)));
    if (counterparts[node] != TREE_ROOT)
      census->nodes[node].growth -= (int64_t)earlier->nodes[counterparts[node]].bytes;
  }
}

static bool sum_up(Census *census, const Census *earlier) {
  const Tree *tree = &census->tree;
  NodeFigures *figures = census->nodes = calloc(tree->node_count, sizeof(NodeFigures));
  census->classes = calloc(tree->name_count, sizeof(ClassFigures));
  uint32_t *counterparts = calloc(tree->node_count, sizeof(uint32_t));
  const bool has_memory = figures != NULL && census->classes != NULL && counterparts != NULL;
  for (uint32_t node = tree->node_count; has_memory && node-- > 0;) {
    const TreeNode *each = &tree->nodes[node];
    census->classes[each->name].objects += each->objects;
    census->classes[each->name].bytes += each->own[0];
    figures[node].bytes += each->own[0];
    figures[node].growth = (int64_t)figures[node].bytes;
    if (node != TREE_ROOT) figures[each->parent].bytes += figures[node].bytes;
  }
  if (has_memory && earlier != NULL) subtract_earlier(census, earlier, counterparts);
  for (uint32_t node = 1; has_memory && node < tree->node_count; node++) {
    uint32_t *chief = &figures[tree->nodes[node].parent].chief;
    if (*chief == TREE_ROOT || figures[node].growth > figures[*chief].growth) *chief = node;
  }
  free(counterparts);
  return has_memory;
}

// ---- Findings

static void rank_holder(Census *census, uint32_t holder) {
  uint32_t place = census->finding_count;
  for (; place > 0 &&
         census->nodes[census->findings[place - 1].holder].growth < census->nodes[holder].growth;
       place--) {
    if (place < CENSUS_MOST_FINDINGS) census->findings[place] = census->findings[place - 1];
  }
  if (place < CENSUS_MOST_FINDINGS) census->findings[place] = (Finding){.holder = holder};
  census->finding_count += census->finding_count < CENSUS_MOST_FINDINGS;
}

// Goes down through the few objects that make up a structure, and through the associations of a
// dictionary.
static uint32_t bulk_of(const Census *census, uint32_t holder) {
  uint32_t node = holder;
  for (uint32_t chief; (chief = census->nodes[node].chief) != TREE_ROOT; node = chief) {
    const uint32_t objects = census->tree.nodes[node].objects;
    const bool is_many =
        objects >= MANY_OBJECTS && strstr(tree_name_at(&census->tree, node), "Association") == NULL;
    if (is_many || (objects != 0 && census->nodes[chief].growth < census->nodes[node].growth / 4))
      break;
  }
  return node;
}

static uint32_t ancestor_at(const Tree *tree, uint32_t node, uint32_t depth) {
  while (tree->nodes[node].depth > depth) node = tree->nodes[node].parent;
  return node;
}

static char *path_to(const Analysis *analysis, uint32_t number) {
  const Tree *tree = &analysis->census->tree;
  const uint32_t root = paths_root_of(&analysis->paths, number);
  if (root == GRAPH_TOP) return NULL;
  const uint32_t holder = ancestor_at(tree, analysis->nodes[root], 1);
  return paths_describe(&analysis->paths, analysis->vm, tree_name_at(tree, holder), number);
}

// A second path takes a search of its own, so in a large image only the first finding gets one.
static void make_findings(Analysis *analysis) {
  enum { MOST_EFFORT = 20 * 1000 * 1000, SLIGHT_FRACTION = 1000 };
  Census *census = analysis->census;
  const uint32_t first = census->nodes[TREE_ROOT].chief;
  const int64_t slight =
      census->nodes[first].growth > 0 ? census->nodes[first].growth / SLIGHT_FRACTION : 0;
  const Tree *tree = &census->tree;
  for (uint32_t node = 1; node < tree->node_count; node++) {
    if (tree->nodes[node].parent == TREE_ROOT && census->nodes[node].growth > slight)
      rank_holder(census, node);
  }
  Finding *end = census->findings + census->finding_count;
  for (Finding *finding = census->findings; finding < end; finding++) {
    finding->bulk = bulk_of(census, finding->holder);
    finding->path = path_to(analysis, analysis->examples[finding->bulk]);
  }
  const uint32_t tangled = analysis->paths.reached;
  uint64_t effort = 0;
  for (Finding *finding = census->findings; finding < end; finding++) {
    if (tree->nodes[ancestor_at(tree, finding->bulk, 2)].name != census->shared_name) continue;
    effort += tangled;
    if (effort > MOST_EFFORT && finding != census->findings) break;
    search_paths(analysis, finding->holder, analysis->examples[finding->bulk]);
    finding->other_path = path_to(analysis, analysis->examples[finding->bulk]);
  }
}

// False if memory is short.
static bool analyse(Analysis *analysis, const Census *earlier) {
  Census *census = analysis->census;
  analysis->memos = calloc(heap_class_index_end(&analysis->vm->heap), sizeof(ClassMemo));
  analysis->examples = calloc(TREE_MOST_NODES, sizeof(uint32_t));
  if (analysis->memos == NULL || analysis->examples == NULL || !tree_create(&census->tree))
    return false;
  census->shared_name = tree_name(&census->tree, "[shared]");
  analysis->holders = holders_find(analysis->vm, &census->tree);
  if (!graph_search(&analysis->graph, &analysis->holders.objects)) return false;
  uint32_t **spare = analysis->graph.spare;
  analysis->paths = (Paths){.graph = &analysis->graph, .queue = spare[0], .referrers = spare[1]};
  analysis->nodes = spare[2];
  assign_nearest_holders(analysis);
  grow_tree(analysis);
  if (!sum_up(census, earlier)) return false;
  make_findings(analysis);
  return true;
}

static bool fail(SnapshotError *error, const char *problem) {
  snprintf(error->message, sizeof error->message, "%s", problem);
  return false;
}

static bool load_and_analyse(Analysis *analysis, const char *path, ChecksumUse checksum_use,
                             const Census *earlier, SnapshotError *error) {
  Vm *vm = analysis->vm;
  if (!snapshot_load_file(&vm->heap, &(HeapOptions){.eden_bytes = 1}, path, checksum_use,
                          &vm->settings, error))
    return false;
  const char *problem = graph_create(&analysis->graph, &vm->heap);
  if (problem != NULL) return fail(error, problem);
  return snapshot_verify(&vm->heap, error) &&
         (analyse(analysis, earlier) || fail(error, GRAPH_NO_MEMORY));
}

bool census_take(Census *census, const char *path, ChecksumUse checksum_use, const Census *earlier,
                 SnapshotError *error) {
  *census = (Census){0};
  Analysis analysis = {.census = census, .vm = vm_create(&(VmOptions){0})};
  if (analysis.vm == NULL) return fail(error, "not enough memory or descriptors to start");
  const bool is_taken = load_and_analyse(&analysis, path, checksum_use, earlier, error);
  free(analysis.examples);
  free(analysis.memos);
  graph_destroy(&analysis.graph);
  holders_destroy(&analysis.holders);
  vm_destroy(analysis.vm);
  return is_taken;
}

void census_destroy(Census *census) {
  for (uint32_t i = 0; i < census->finding_count; i++) {
    free(census->findings[i].path);
    free(census->findings[i].other_path);
  }
  free(census->nodes);
  free(census->classes);
  tree_destroy(&census->tree);
}
