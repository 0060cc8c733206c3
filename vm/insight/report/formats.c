// A large tree as one JSON value would take many times its own memory, so each node is printed by
// itself.
#include "vm/insight/report/formats.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

extern const char page_html[], page_js[];

Format format_of_path(const char *path) {
  static const char *const extensions[FORMAT_NONE] = {".html", ".folded", ".cpuprofile"};
  const char *extension = strrchr(path, '.');
  for (Format format = 0; extension != NULL && format < FORMAT_NONE; format++) {
    if (strcasecmp(extension, extensions[format]) == 0) return format;
  }
  return FORMAT_NONE;
}

// Deletes the value. With every '<' escaped, nothing in it can end a page's script.
static bool put_json(const char *before, cJSON *value, FILE *out) {
  char *text = json.cJSON_PrintUnformatted(value);
  json.cJSON_Delete(value);
  if (text == NULL) return false;
  fputs(before, out);
  for (const char *rest = text; *rest != '\0';) {
    rest += fwrite(rest, 1, strcspn(rest, "<"), out);
    if (*rest == '\0' || ferror(out)) break;
    fputs("\\u003c", out);
    rest++;
  }
  free(text);
  return true;
}

// ---- Folded stacks

// The format has no escape for its separator.
static void put_folded_stack(const Tree *tree, uint32_t node, FILE *out) {
  if (tree->nodes[node].parent != TREE_ROOT) {
    put_folded_stack(tree, tree->nodes[node].parent, out);
    fputc(';', out);
  }
  for (const char *rest = tree_name_at(tree, node); *rest != '\0'; rest++) {
    const size_t length = strcspn(rest, ";");
    fwrite(rest, 1, length, out);
    rest += length;
    if (*rest == '\0') break;
    fputs("\\x3b", out);
  }
}

bool folded_write(const Tree *tree, FILE *out) {
  for (uint32_t node = 0; node < tree->node_count; node++) {
    if (tree_own_weight(tree, node) == 0) continue;
    put_folded_stack(tree, node, out);
    fprintf(out, " %" PRIu64 "\n", tree_own_weight(tree, node));
  }
  return true;
}

// ---- V8's profiles, whose nodes count from 1

typedef struct Family {
  uint32_t first_child, next_sibling, samples;
} Family;

static cJSON *cpuprofile_node(const Tree *tree, const Family *families, uint32_t node) {
  cJSON *value = json.cJSON_CreateObject();
  json.cJSON_AddNumberToObject(value, "id", node + 1);
  cJSON *frame = json.cJSON_AddObjectToObject(value, "callFrame");
  json.cJSON_AddStringToObject(frame, "functionName",
                               node == TREE_ROOT ? "(root)" : tree_name_at(tree, node));
  json.cJSON_AddStringToObject(frame, "scriptId", "0");
  json.cJSON_AddStringToObject(frame, "url", "");
  json.cJSON_AddNumberToObject(frame, "lineNumber", -1);
  json.cJSON_AddNumberToObject(frame, "columnNumber", -1);
  json.cJSON_AddNumberToObject(value, "hitCount", families[node].samples);
  cJSON *children = json.cJSON_AddArrayToObject(value, "children");
  for (uint32_t child = families[node].first_child; child != 0;
       child = families[child].next_sibling)
    json.cJSON_AddItemToArray(children, json.cJSON_CreateNumber(child + 1));
  return value;
}

bool cpuprofile_write(const Tree *tree, const Run *runs, size_t run_count,
                      uint32_t microseconds_per_sample, FILE *out) {
  Family *families = calloc(tree->node_count, sizeof(Family));
  if (families == NULL) return false;
  for (uint32_t node = tree->node_count; node-- > 1;) {
    families[node].next_sibling = families[tree->nodes[node].parent].first_child;
    families[tree->nodes[node].parent].first_child = node;
  }
  for (size_t i = 0; i < run_count; i++) families[runs[i].node].samples += runs[i].samples;
  bool has_memory = true;
  for (uint32_t node = 0; node < tree->node_count; node++)
    has_memory &=
        put_json(node == 0 ? "{\"nodes\":[\n" : ",\n", cpuprofile_node(tree, families, node), out);
  free(families);

  uint64_t samples = 0;
  fputs("],\n\"samples\":[", out);
  for (size_t i = 0; i < run_count; i++) {
    for (uint32_t n = 0; n < runs[i].samples; n++)
      fprintf(out, "%s%" PRIu32, samples++ == 0 ? "" : ",", runs[i].node + 1);
  }
  fputs("],\n\"timeDeltas\":[", out);
  for (uint64_t i = 0; i < samples; i++)
    fprintf(out, "%s%" PRIu32, i == 0 ? "" : ",", microseconds_per_sample);
  fprintf(out, "],\n\"startTime\":0,\"endTime\":%" PRIu64 "}\n",
          (samples + 1) * microseconds_per_sample);
  return has_memory;
}

// ---- The page

static cJSON *page_node(const TreeNode *node) {
  double numbers[3 + PART_COUNT] = {node->parent, node->name, node->objects};
  int count = 3;
  for (int part = 0; part < PART_COUNT; part++) {
    numbers[3 + part] = (double)node->own[part];
    if (node->own[part] != 0) count = 4 + part;
  }
  return json.cJSON_CreateDoubleArray(numbers, count);
}

bool page_write(const Tree *tree, cJSON *about, FILE *out) {
  fputs(page_html, out);
  bool has_memory =
      put_json("<script id=\"data\" type=\"application/json\">{\"about\":", about, out);
  has_memory &=
      put_json(",\n\"parts\":", json.cJSON_CreateStringArray(part_names, PART_COUNT), out);
  has_memory &= put_json(
      ",\n\"names\":",
      json.cJSON_CreateStringArray((const char *const *)tree->names, (int)tree->name_count), out);
  for (uint32_t node = 0; node < tree->node_count; node++)
    has_memory &= put_json(node == 0 ? ",\n\"nodes\":[" : ",", page_node(&tree->nodes[node]), out);
  fprintf(out, "]}</script>\n<script>\n%s</script>\n", page_js);
  return has_memory;
}
