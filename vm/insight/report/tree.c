#include "vm/insight/report/tree.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/xxh3/xxh3.h"

enum { MOST_NAMES = 1 << 20, LONGEST_NAME = 512 };

const char *const part_names[PART_COUNT] = {"interpreter", "baseline", "optimized", "VM"};

bool tree_create(Tree *tree) {
  *tree = (Tree){.nodes = calloc(1, sizeof(TreeNode)), .names = malloc(sizeof(char *))};
  if (tree->nodes == NULL || tree->names == NULL) return false;
  tree->names[0] = strdup("?");
  tree->node_count = tree->name_count = 1;
  return tree->names[0] != NULL;
}

void tree_destroy(Tree *tree) {
  for (uint32_t i = 0; i < tree->name_count; i++) free(tree->names[i]);
  free(tree->names);
  free(tree->nodes);
  map_clear(&tree->children);
  map_clear(&tree->names_by_hash);
}

// Names whose hashes collide take the next keys.
static uint64_t key_of_name(const Tree *tree, const char *text) {
  for (uint64_t key = platform_xxh3(text, strlen(text), 0);; key++) {
    const uint32_t name = map_get(&tree->names_by_hash, key);
    if (name == 0 || strcmp(tree->names[name], text) == 0) return key;
  }
}

uint32_t tree_find_name(const Tree *tree, const char *text) {
  return map_get(&tree->names_by_hash, key_of_name(tree, text));
}

uint32_t tree_name(Tree *tree, const char *text) {
  const uint64_t key = key_of_name(tree, text);
  const uint32_t known = map_get(&tree->names_by_hash, key);
  if (known != 0 || tree->name_count == MOST_NAMES) return known;
  char *copy = strdup(text);
  if (copy == NULL || !array_make_room(&tree->names, tree->name_count, sizeof(char *)) ||
      !map_add(&tree->names_by_hash, key, tree->name_count)) {
    free(copy);
    return 0;
  }
  tree->names[tree->name_count] = copy;
  return tree->name_count++;
}

uint32_t tree_name_printed(Tree *tree, const char *format, ...) {
  char text[LONGEST_NAME];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  return tree_name(tree, text);
}

uint32_t tree_add_child(Tree *tree, uint32_t parent, uint32_t name) {
  if (tree->node_count == TREE_MOST_NODES ||
      !array_make_room(&tree->nodes, tree->node_count, sizeof(TreeNode)) ||
      (parent + 1 != tree->node_count &&
       !map_add(&tree->children, (uint64_t)parent << 32 | name, tree->node_count))) {
    return parent;
  }
  tree->nodes[tree->node_count] =
      (TreeNode){.parent = parent, .name = name, .depth = tree->nodes[parent].depth + 1};
  return tree->node_count++;
}
